//! One live hero for each player.
//!
//! A player has at most one stay, which is a hero in a room, and one candidate, which has a seat
//! and waits to become the stay. A candidate first gets its character, and only then has the stay
//! evicted, so a join that fails costs the player nothing. If both are the same character, it is
//! handed over in memory, and storage is not asked.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::Epoch;
use serde::Serialize;

use super::party::Move;
use super::{
    Arrival, Change, CharacterId, Departure, Desk, Effect, Entry, Lease, Order, PlayerId, RoomId,
    RoomSeat, Save, Visit, Wish,
};
use crate::session::refusal;

/// Rooms that a quick join tries, when each locks or closes before it gets there.
const MAX_ATTEMPTS: u8 = 3;

/// A player as the operator sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PlayerSummary {
    pub(crate) player: String,
    pub(crate) name: String,
    pub(crate) guest: bool,
    pub(crate) slot: u8,
    pub(crate) hero: Option<EntityId>,
    pub(crate) away: bool,
    /// Where it joined from.
    pub(crate) address: Option<IpAddr>,
}

pub(super) struct Presence<C> {
    stay: Option<Stay<C>>,
    candidate: Option<Candidate<C>>,
    /// One claim at a time: two could finish in either order, and the later would fence us.
    is_loading: bool,
}

pub(super) struct Stay<C> {
    place: RoomSeat,
    pub(super) visit: Arc<Visit>,
    /// `None` once nothing more of it may be saved.
    lease: Option<Lease>,
    attempts: u8,
    pub(super) eviction: Option<Refusal>,
    pub(super) moving: Option<Move<C>>,
    pub(super) hero: Option<EntityId>,
    pub(super) is_away: bool,
}

struct Candidate<C> {
    place: RoomSeat,
    entry: Entry,
    visit: Arc<Visit>,
    client: Option<C>,
    lease: Option<Lease>,
    attempts: u8,
}

impl<C> Presence<C> {
    pub(super) fn has_character(&self) -> bool {
        self.stay.is_some() || self.candidate.as_ref().is_some_and(|it| it.lease.is_some())
    }
}

impl<C> Stay<C> {
    /// Notes what the character is now, and returns the save, if it is still ours to write. A guest
    /// gets none until it has something to keep, since most never come back.
    pub(super) fn record(&mut self, change: Change) -> Option<(CharacterId, Save)> {
        let lease = self.lease.as_mut()?;
        let before = lease.character.replace(change.character.clone());
        let may_have_traded =
            before.as_ref().map_or(pincer_room::NO_DATA, |it| &it.data) != change.character.data;
        let is_worth_keeping = lease.is_kept || !self.visit.is_guest || !change.is_blank;
        is_worth_keeping.then(|| self.save(may_have_traded))?
    }

    fn save(&mut self, may_have_traded: bool) -> Option<(CharacterId, Save)> {
        let (lease, room) = (self.lease.as_mut()?, self.place.room);
        let character = lease.character.clone()?;
        lease.is_kept = true;
        let save = Save { epoch: lease.epoch, character, room, may_have_traded };
        Some((self.visit.character.clone(), save))
    }

    fn evict(&mut self, why: Refusal) -> Option<Effect<C>> {
        let RoomSeat { room, seat } = self.place;
        let is_new = self.eviction.is_none();
        let why = self.eviction.get_or_insert(why).clone();
        is_new.then_some(Effect::Tell(room, Order::Evict { seat, why }))
    }
}

impl<C> Desk<C> {
    /// Seats a player, in place of any hero that it has. A `lease` spares the trip to storage, for
    /// a guest who was made for this join.
    pub(crate) fn join(
        &mut self,
        visit: Arc<Visit>,
        client: C,
        lease: Option<Lease>,
        now: Instant,
    ) {
        let player = visit.character.player.clone();
        let presence = self.players.get(&player);
        let own = [
            presence.and_then(|it| it.stay.as_ref()).map(|stay| stay.place.room),
            presence.and_then(|it| it.candidate.as_ref()).map(|candidate| candidate.place.room),
        ];
        match self.reserve(&visit, own, now) {
            Ok((place, entry)) => {
                self.refuse_candidate(&player, refusal(ErrorCode::Replaced), now);
                let client = Some(client);
                self.propose(Candidate { place, entry, visit, client, lease, attempts: 1 }, now);
            }
            Err(why) => self.refuse(Some(client), why),
        }
    }

    /// Gives a visit's hero to a new connection, in whichever room it is by now.
    pub(crate) fn resume(&mut self, player: &str, visit: u64, client: C) {
        if let Err(why) = self.check_is_open() {
            return self.refuse(Some(client), why);
        }
        let stay = self.players.get_mut(player).and_then(|presence| presence.stay.as_mut());
        match stay.filter(|stay| stay.visit.id == visit && stay.eviction.is_none()) {
            Some(Stay { moving: Some(moving), .. }) => {
                let earlier = moving.resumer.replace(client);
                self.refuse(earlier, refusal(ErrorCode::Replaced));
            }
            Some(&mut Stay { place: RoomSeat { room, seat }, .. }) => {
                self.tell(room, Order::Resume { seat, client });
            }
            None => self.refuse(Some(client), refusal(ErrorCode::BadResume)),
        }
    }

    /// The answer to [`Effect::Load`].
    pub(crate) fn loaded(&mut self, id: &CharacterId, lease: Result<Lease, Refusal>, now: Instant) {
        let Some(presence) = self.players.get_mut(&id.player) else { return };
        presence.is_loading = false;
        match (presence.candidate.as_mut().filter(|it| it.visit.character == *id), lease) {
            (Some(candidate), Ok(lease)) => candidate.lease = Some(lease),
            (Some(_), Err(why)) => self.refuse_candidate(&id.player, why, now),
            (None, _) => {}
        }
        self.advance(&id.player, now);
    }

    /// Ends a player's visit, and says whether it had one.
    pub(crate) fn kick(&mut self, player: &str, why: Refusal, now: Instant) -> bool {
        let Some(presence) = self.players.get_mut(player) else { return false };
        let was_here = presence.stay.is_some() || presence.candidate.is_some();
        self.effects.extend(presence.stay.as_mut().and_then(|stay| stay.evict(why.clone())));
        self.refuse_candidate(player, why, now);
        was_here
    }

    /// The players whose heroes are in the room with this code.
    pub(crate) fn players(&self, code: &str) -> Option<Vec<PlayerSummary>> {
        let (_, room) = self.lobby.find(code).ok()?;
        let summaries = room.heroes.iter().filter_map(|(&seat, player)| {
            let stay = self.players.get(player)?.stay.as_ref()?;
            (stay.place.seat == seat).then(|| PlayerSummary {
                player: player.to_string(),
                name: stay.visit.name.clone(),
                guest: stay.visit.is_guest,
                slot: stay.visit.character.slot,
                hero: stay.hero,
                away: stay.is_away,
                address: stay.visit.address,
            })
        });
        Some(summaries.collect())
    }

    /// Calls `change` on the stay that has this seat, if one does.
    pub(super) fn change_stay<T>(
        &mut self,
        place: RoomSeat,
        change: impl FnOnce(&mut Stay<C>) -> T,
    ) -> Option<T> {
        let player = self.lobby.get(place.room)?.heroes.get(&place.seat)?;
        self.players.get_mut(player)?.stay.as_mut().filter(|stay| stay.place == place).map(change)
    }

    /// A guest with a score is worth keeping, however blank its character.
    pub(super) fn keep_scorer(&mut self, player: &str, room: RoomId) {
        if let Some(stay) = self.players.get_mut(player).and_then(|it| it.stay.as_mut())
            && stay.place.room == room
            && stay.lease.as_ref().is_some_and(|lease| !lease.is_kept)
            && let Some((id, save)) = stay.save(false)
        {
            self.ledger.add(id, save);
        }
    }

    /// A hero is out of its room, and its last save is in the ledger.
    pub(super) fn end_stay(
        &mut self,
        player: &PlayerId,
        place: RoomSeat,
        departure: Departure<C>,
        now: Instant,
    ) {
        let Some(presence) = self.players.get_mut(player) else { return };
        let Some(stay) = presence.stay.take_if(|stay| stay.place == place) else { return };
        let Stay { visit, lease, attempts, mut eviction, moving, .. } = stay;
        let lease = lease.map(|lease| Lease { room: Some(place.room), ..lease });
        let mut is_handed_on = false;
        if let Some(candidate) = &mut presence.candidate {
            eviction.get_or_insert_with(|| refusal(ErrorCode::Replaced));
            if candidate.visit.character == visit.character {
                (candidate.lease, is_handed_on) = (lease.clone(), true);
            }
        }
        match (departure, moving, eviction) {
            (Departure::Moved(client), Some(moving), None) => {
                let (place, client) = self.finish_move(moving, client);
                let entry = Entry::Party;
                self.propose(Candidate { place, entry, visit, client, lease, attempts }, now);
            }
            (Departure::TurnedAway(client, code), None, None) => {
                self.try_elsewhere(visit, client, lease, attempts, code, now);
            }
            (departure, moving, eviction) => {
                let why = eviction.unwrap_or_else(|| refusal(ErrorCode::BadResume));
                if let Some(Move { to, resumer }) = moving {
                    self.lobby.free(to, now);
                    self.refuse(resumer, why.clone());
                }
                if let Departure::Moved(client) | Departure::TurnedAway(client, _) = departure {
                    self.refuse(client, why);
                }
                self.release(&visit, lease.filter(|_| !is_handed_on));
            }
        }
        self.advance(player, now);
    }

    /// Removes the hero that plays a character under this claim.
    pub(super) fn evict_writer(&mut self, id: &CharacterId, epoch: Epoch, why: Refusal) {
        let stay = self.players.get_mut(&id.player).and_then(|presence| presence.stay.as_mut());
        let writer = stay.filter(|stay| {
            stay.visit.character == *id && stay.lease.as_ref().is_some_and(|it| it.epoch == epoch)
        });
        self.effects.extend(writer.and_then(|stay| stay.evict(why)));
    }

    /// Gives up those of a player's leases that are lost. The test is also given a stay's room.
    pub(super) fn drop_leases(
        &mut self,
        player: &str,
        is_lost: impl Fn(Option<RoomId>, &Lease) -> bool,
        now: Instant,
    ) {
        let Some(presence) = self.players.get_mut(player) else { return };
        if let Some(stay) = &mut presence.stay {
            stay.lease.take_if(|lease| is_lost(Some(stay.place.room), lease));
        }
        if let Some(candidate) = &mut presence.candidate {
            candidate.lease.take_if(|lease| is_lost(None, lease));
        }
        self.advance(player, now);
    }

    pub(super) fn refuse_candidate(&mut self, player: &str, why: Refusal, now: Instant) {
        let Some(presence) = self.players.get_mut(player) else { return };
        if let Some(candidate) = presence.candidate.take() {
            self.lobby.free(candidate.place, now);
            self.refuse(candidate.client, why);
            self.release(&candidate.visit, candidate.lease);
            self.advance(player, now);
        }
    }

    /// Lets go of a claim under which nothing was saved. A new guest has none in storage.
    fn release(&mut self, visit: &Visit, lease: Option<Lease>) {
        if let Some(Lease { epoch, is_kept: false, .. }) = lease
            && epoch != Epoch::NEW
        {
            self.effects.push(Effect::Release(visit.character.clone(), epoch));
        }
    }

    fn propose(&mut self, candidate: Candidate<C>, now: Instant) {
        let player = candidate.visit.character.player.clone();
        let absent = Presence { stay: None, candidate: None, is_loading: false };
        self.players.entry(player.clone()).or_insert(absent).candidate = Some(candidate);
        self.advance(&player, now);
    }

    /// Takes the player's next step towards having a hero, if it need not wait.
    fn advance(&mut self, player: &str, now: Instant) {
        let Some(presence) = self.players.get_mut(player) else { return };
        let Some(candidate) = &mut presence.candidate else {
            if presence.stay.is_none() && !presence.is_loading {
                self.players.remove(player);
            }
            return;
        };
        let id = &candidate.visit.character;
        let is_in_play = presence.stay.as_ref().is_some_and(|stay| stay.visit.character == *id);
        if candidate.lease.is_none() && !is_in_play {
            let Some(Save { epoch, character, room, .. }) = self.ledger.latest(id).cloned() else {
                if !std::mem::replace(&mut presence.is_loading, true) {
                    self.effects.push(Effect::Load(id.clone()));
                }
                return;
            };
            let (character, room) = (Some(character), Some(room));
            candidate.lease = Some(Lease { epoch, character, room, is_kept: true });
        }
        if let Some(stay) = &mut presence.stay {
            self.effects.extend(stay.evict(refusal(ErrorCode::Replaced)));
        } else if let Some(candidate) = presence.candidate.take() {
            self.admit(candidate, now);
            self.advance(player, now);
        }
    }

    fn admit(&mut self, candidate: Candidate<C>, now: Instant) {
        let Candidate { place, entry, visit, client, lease, attempts } = candidate;
        if self.is_stopping || self.lobby.get(place.room).is_none() {
            self.lobby.free(place, now);
            let code = if self.is_stopping { ErrorCode::ShuttingDown } else { ErrorCode::Internal };
            return self.refuse(client, refusal(code));
        }
        if let Some(from) = lease.as_ref().and_then(|lease| lease.room) {
            self.ledger.tie(from, place.room);
        }
        let saved = lease.as_ref().and_then(|lease| lease.character.clone());
        let arrival = Arrival { seat: place.seat, visit: visit.clone(), saved, client, entry };
        self.tell(place.room, Order::Admit(arrival));
        if let Some(presence) = self.players.get_mut(&visit.character.player) {
            // A party is sent to one room, whatever its members first asked for.
            let attempts = if entry == Entry::Party { MAX_ATTEMPTS } else { attempts };
            let (eviction, moving, hero, is_away) = (None, None, None, false);
            let stay = Stay { place, visit, lease, attempts, eviction, moving, hero, is_away };
            presence.stay = Some(stay);
        }
    }

    /// Finds another room for a player whom one has turned away, if any would do.
    fn try_elsewhere(
        &mut self,
        visit: Arc<Visit>,
        client: Option<C>,
        lease: Option<Lease>,
        attempts: u8,
        code: ErrorCode,
        now: Instant,
    ) {
        let reserved = match visit.wish {
            Wish::Any(_) if attempts < MAX_ATTEMPTS => self.reserve(&visit, [None; 2], now),
            _ => Err(refusal(code)),
        };
        match reserved {
            Ok((place, entry)) => {
                let attempts = attempts + 1;
                self.propose(Candidate { place, entry, visit, client, lease, attempts }, now);
            }
            Err(why) => self.refuse(client, why),
        }
    }
}
