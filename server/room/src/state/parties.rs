//! What the room has last heard of its players' parties.

use std::collections::BTreeMap;

use pincer_protocol::message::{Party, PartyMember, QueueMode};
use serde_json::{Value, json};

use super::chat::Rate;
use super::{Checked, RoomState, UndoEntry};
use crate::{Output, PartyCall, PartyView, Person, RateLimiter, SeatId};

/// For one player, by its client and the script together.
const ACTION_RATE: Rate = Rate { per_minute: 60, burst: 50 };

/// It is no part of a room's image, since each player's party is told afresh when they are back.
pub(crate) type Memberships = BTreeMap<SeatId, Membership>;

#[derive(Default)]
pub(crate) struct Membership {
    pub(crate) view: Option<Box<PartyView>>,
    actions: RateLimiter<u64>,
}

impl RoomState {
    /// Counts an action against its player's limit.
    pub(crate) fn check_may_act_on_party(&mut self, seat: SeatId) -> Checked<()> {
        if !self.game().has_parties() {
            return Err("the game has neither [parties] nor a mode with a `queue`".into());
        }
        let (tick, tick_rate) = (self.tick, self.info.tick_rate());
        let limiter = &mut self.parties.entry(seat).or_default().actions;
        match ACTION_RATE.allows(limiter, tick, tick_rate) {
            true => Ok(()),
            false => Err("That is too many changes to a party. Wait a moment.".into()),
        }
    }

    pub(crate) fn call_party(&mut self, seat: SeatId, call: PartyCall) {
        self.outputs.push(Output::PartyCall { seat, call });
        self.log_change(UndoEntry::PartyCall);
    }

    /// A party as a client is sent it, with no player's id and no room's code.
    pub(crate) fn party_for_client(&self, view: &PartyView) -> Party {
        let handles = |people: &[Person]| people.iter().map(|it| it.handle.clone()).collect();
        let member = |it: &Person| PartyMember::new(&it.handle, &it.name, it.room.is_some());
        let queues = self.game().modes.iter().filter_map(|mode| {
            let label = mode.extra.look.get("label").and_then(Value::as_str).map(String::from);
            Some(QueueMode::new(&mode.name, label, mode.queue?.size))
        });
        let mut party = Party::default();
        party.handle.clone_from(&view.handle);
        party.members = view.members.iter().map(member).collect();
        (party.invited, party.invitations) = (handles(&view.invited), handles(&view.invitations));
        party.queue.clone_from(&view.queue);
        (party.max_size, party.queues) = (self.game().party_size, queues.collect());
        party
    }

    /// A seat's party as the script is given it, or null if the room has yet to hear of it.
    pub(crate) fn party_for_script(&self, seat: SeatId) -> Value {
        let Some(view) = self.parties.get(&seat).and_then(|it| it.view.as_deref()) else {
            return Value::Null;
        };
        let mut party = json!(view);
        party["leader"] = json!(view.members.first().map(|leader| &leader.player));
        for (index, member) in view.members.iter().enumerate() {
            let mut players = self.seats.iter().filter_map(|(_, seat)| seat.player());
            let hero = players.find(|it| it.id == member.player).map(|it| it.hero);
            party["members"][index]["hero"] = json!(hero);
        }
        party
    }
}
