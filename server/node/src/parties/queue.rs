//! A party's way through the queue: a ready check, the wait, and a room.

use std::collections::BTreeMap;

use pincer_records::Ticket;
use pincer_room::{Destination, PartyNews};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::actions::Outcome;
use super::matching::{Entry, matches};
use super::{ABSENCE, Coordinator, Party, PartyId};

/// Seconds in which each member's room must answer a ready check.
const READY_SECONDS: u64 = 10;
/// So that a rush opens its rooms over several seconds.
const MATCHES_PER_TICK: usize = 64;

/// Asks for seats in one room, for players who may be on any nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Booking {
    pub players: Vec<String>,
    pub to: Destination,
}

/// Parties that are to play together.
pub struct Match {
    /// The room that they need.
    pub booking: Booking,
    tickets: Vec<(PartyId, u64)>,
}

impl Coordinator {
    /// Sends a match to the room with this code. With no room, its parties wait on where they were.
    pub fn placed(&mut self, placed: &Match, code: Option<&str>) {
        for &(id, ticket) in &placed.tickets {
            let Some(ticket) = self.ticket(id, ticket) else { continue };
            ticket.is_matched = false;
            let Some(code) = code else { continue };
            let party = self.change(id);
            party.ticket = None;
            let travel = |member| (member, PartyNews::Travel(code.into()));
            let members = party.members.clone();
            self.news.extend(members.into_iter().map(travel));
        }
    }

    pub(super) fn enqueue(&mut self, party: PartyId, mode: &str, now: u64) -> Outcome {
        let mode = self.game.modes.iter().find(|it| it.name.eq_ignore_ascii_case(mode));
        let queue = mode.and_then(|mode| Some((mode.name.clone(), mode.queue?)));
        let (mode, queue) = queue.ok_or("No such mode has a queue.")?;
        let Party { members, ticket, .. } = &self.parties[&party];
        if ticket.as_ref().is_some_and(|ticket| ticket.mode == mode) {
            return Ok(());
        } else if members.len() > queue.size as usize {
            return Err(format!("That mode takes parties of up to {}.", queue.size));
        } else if let Some(gone) = members.iter().find(|&it| self.players[it].node().is_none()) {
            return Err(format!("{} is offline.", self.players[gone].name));
        }
        let (members, id, ratings) = (members.clone(), self.next_id(), BTreeMap::new());
        self.change(party).ticket =
            Some(Ticket { id, mode, since: now, ratings, is_matched: false });
        members.iter().for_each(|member| self.check_ready(member));
        Ok(())
    }

    /// Asks a player's room, if its party's ticket waits for that.
    pub(super) fn check_ready(&mut self, id: &str) {
        let ticket = self.parties[&self.players[id].party].ticket.as_ref();
        if let Some(ticket) = ticket.filter(|it| !it.ratings.contains_key(id)) {
            let check = PartyNews::ReadyCheck { ticket: ticket.id, mode: ticket.mode.clone() };
            self.news.push((id.into(), check));
        }
    }

    pub(super) fn note_ready(&mut self, id: &str, ticket: u64, answer: Outcome<Option<f64>>) {
        let Some(party) = self.players.get(id).map(|player| player.party) else { return };
        let Some(ticket) = self.ticket(party, ticket) else { return };
        match answer {
            Ok(rating) => drop(ticket.ratings.insert(id.into(), rating)),
            Err(why) => {
                let text = format!("{} cannot queue. {why}", self.players[id].name);
                self.cancel_ticket(party, None, &text);
            }
        }
    }

    pub(super) fn cancel_ticket(&mut self, party: PartyId, cause: Option<&str>, text: &str) {
        if self.parties[&party].ticket.is_some() {
            self.change(party).ticket = None;
            self.notify(party, cause, text);
        }
    }

    /// Takes a party out of the queue if it can get no match.
    pub(super) fn review_ticket(&mut self, id: PartyId, now: u64) {
        let Some(Party { members, ticket: Some(ticket), .. }) = self.parties.get(&id) else {
            return;
        };
        let queue =
            self.game.modes.iter().find(|it| it.name == ticket.mode).and_then(|it| it.queue);
        let is_late = now.saturating_sub(ticket.since) >= READY_SECONDS;
        let missing = members.iter().find(|&member| {
            self.players[member].absence(now) >= Some(ABSENCE)
                || is_late && !ticket.ratings.contains_key(member)
        });
        let text = match missing.map(|member| &self.players[member].name) {
            Some(name) => format!("{name} is not answering, so the party has left the queue."),
            None if queue.is_some_and(|queue| members.len() <= queue.size as usize) => return,
            None => "The game has changed, so the party has left the queue.".into(),
        };
        self.cancel_ticket(id, None, &text);
    }

    pub(super) fn find_matches(&mut self, now: u64) -> Vec<Match> {
        let mut waiting: BTreeMap<&str, Vec<(&Ticket, PartyId, Entry)>> = BTreeMap::new();
        for (&id, Party { members, ticket, .. }) in &self.parties {
            let is_ready = |it: &&Ticket| !it.is_matched && it.ratings.len() == members.len();
            if let Some(ticket) = ticket.as_ref().filter(is_ready)
                && members.iter().all(|member| self.players[member].node().is_some())
            {
                let (rating, waited) = (ticket.rating(), now.saturating_sub(ticket.since));
                let entry = Entry { size: members.len(), rating, waited };
                waiting.entry(&ticket.mode).or_default().push((ticket, id, entry));
            }
        }
        let mut found = Vec::new();
        for mode in &self.game.modes {
            let Some((queue, mut waiting)) = mode.queue.zip(waiting.remove(&*mode.name)) else {
                continue;
            };
            waiting.sort_by_key(|(ticket, ..)| (ticket.since, ticket.id));
            let entries = Vec::from_iter(waiting.iter().map(|&(.., entry)| entry));
            for group in matches(&entries, &queue, MATCHES_PER_TICK) {
                let group = group.into_iter().map(|index| (waiting[index].1, waiting[index].0));
                found.push(self.match_of(&mode.name, &Vec::from_iter(group)));
            }
        }
        for &(party, ticket) in found.iter().flat_map(|it| &it.tickets) {
            self.ticket(party, ticket).expect("it was just matched").is_matched = true;
        }
        found
    }

    fn match_of(&self, mode: &str, group: &[(PartyId, &Ticket)]) -> Match {
        let members = |party| &self.parties[party].members;
        let parties = group
            .iter()
            .map(|(party, ticket)| json!({ "players": members(party), "rating": ticket.rating() }));
        let data = json!({ "parties": Vec::from_iter(parties) });
        let booking = Booking {
            players: group.iter().flat_map(|(party, _)| members(party).clone()).collect(),
            to: Destination::Mode { mode: mode.into(), is_public: false, data },
        };
        Match { booking, tickets: group.iter().map(|&(party, it)| (party, it.id)).collect() }
    }

    fn ticket(&mut self, party: PartyId, id: u64) -> Option<&mut Ticket> {
        self.parties.get_mut(&party)?.ticket.as_mut().filter(|ticket| ticket.id == id)
    }
}
