//! A join whose hero is in a room, and its right to save that character.

use std::sync::Arc;

use pincer_protocol::EntityId;
use pincer_protocol::message::Refusal;
use pincer_records::{Claim, Epoch};
use pincer_room::Character;

use super::Effect;
use super::lobby::Seat;
use super::party::Move;
use crate::join::{CharacterId, JoinRequest};
use crate::messages::{Change, RoomId, ToRoom};
use crate::save_queue::Save;

/// The right to write a character, and what it last was.
#[derive(Clone)]
pub(super) struct Lease {
    pub(super) epoch: Epoch,
    pub(super) character: Option<Arc<Character>>,
    /// The room that it was last in, unless it came from storage.
    pub(super) room: Option<RoomId>,
    /// Whether storage has a save of it, or is owed one.
    pub(super) is_kept: bool,
}

pub(super) struct Active {
    pub(super) seat: Seat,
    pub(super) join: Arc<JoinRequest>,
    /// `None` once nothing more of it may be saved.
    pub(super) lease: Option<Lease>,
    pub(super) attempts: u8,
    pub(super) eviction: Option<Refusal>,
    pub(super) moving: Option<Move>,
    pub(super) hero: Option<EntityId>,
    pub(super) is_away: bool,
}

impl From<Claim> for Lease {
    fn from(Claim { epoch, saved }: Claim) -> Self {
        Self { epoch, is_kept: saved.is_some(), character: saved.map(Arc::new), room: None }
    }
}

impl Active {
    pub(super) fn new(
        seat: Seat,
        join: Arc<JoinRequest>,
        lease: Option<Lease>,
        attempts: u8,
    ) -> Self {
        Self {
            seat,
            join,
            lease,
            attempts,
            eviction: None,
            moving: None,
            hero: None,
            is_away: false,
        }
    }

    /// Notes what the character is now, and returns the save, if it is still ours to write. A guest
    /// gets none until it has something to keep, since most never come back.
    pub(super) fn record(&mut self, change: &Change) -> Option<(CharacterId, Save)> {
        let lease = self.lease.as_mut()?;
        let before = lease.character.replace(change.character.clone());
        let may_have_traded =
            before.as_ref().map_or(pincer_room::NO_DATA, |it| &it.data) != change.character.data;
        let is_worth_keeping = lease.is_kept || !self.join.is_guest || !change.is_blank;
        is_worth_keeping.then(|| self.save(may_have_traded))?
    }

    pub(super) fn save(&mut self, may_have_traded: bool) -> Option<(CharacterId, Save)> {
        let (lease, room) = (self.lease.as_mut()?, self.seat.room);
        let character = lease.character.clone()?;
        lease.is_kept = true;
        let save = Save { epoch: lease.epoch, character, room, may_have_traded };
        Some((self.join.character.clone(), save))
    }

    pub(super) fn evict(&mut self, why: Refusal) -> Option<Effect> {
        let is_new = self.eviction.is_none();
        let why = self.eviction.get_or_insert(why).clone();
        is_new.then_some(Effect::Send(self.seat.room, ToRoom::Evict { seat: self.seat.id, why }))
    }
}
