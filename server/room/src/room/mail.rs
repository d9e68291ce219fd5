//! Delivering mail to the heroes who are here.
//!
//! The room reads their mailboxes from the store, and tells it of each letter that the script has
//! taken. That is a write like any other, so it shares a transaction with what the listener changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pincer_protocol::EntityId;
use pincer_protocol::message::parse_exactly;
use pincer_records::{Letter, Mail, Mailbox, Request as StoreRequest, Sender};
use serde_json::Value;

use super::Room;
use crate::limits::MAIL_POLL_SECONDS;
use crate::script::{Hook, ScriptValue};
use crate::{SeatId, StoreAnswer};

const MAILBOXES_PER_READ: usize = 256;
const RETRY_SECONDS: u32 = 1;

#[derive(Default)]
pub(super) struct Post {
    /// Those whose mailboxes are to be read.
    due: BTreeSet<SeatId>,
    /// There is one read at a time, and none while letters wait, so that no letter comes twice.
    reading: Option<Read>,
    letters: VecDeque<(SeatId, Letter)>,
    /// The letters that the script has not taken, by id. Reads leave them out.
    left: BTreeMap<SeatId, Vec<(String, Until)>>,
    /// The tick at which every mailbox is read, since news of a letter can be lost.
    next_poll: u32,
    /// The tick before which nothing is read, after a failure.
    next_read: u32,
}

struct Read {
    ticket: u32,
    seats: BTreeMap<String, SeatId>,
}

/// When a letter that was left is offered again, if its player stays here.
#[derive(PartialEq)]
enum Until {
    /// Its listener failed, or put it off.
    Poll,
    /// It has no listener.
    Reload,
}

impl Post {
    pub(super) fn forget(&mut self, seat: SeatId) {
        self.due.remove(&seat);
        self.left.remove(&seat);
        self.letters.retain(|&(other, _)| other != seat);
    }

    /// A new version of the script may take what the old one left.
    pub(super) fn offer_again(&mut self) {
        self.left.clear();
        self.next_poll = 0;
    }

    pub(super) fn is_reading(&self, ticket: u32) -> bool {
        self.reading.as_ref().is_some_and(|read| read.ticket == ticket)
    }
}

impl Room {
    pub(super) fn check_mail(&mut self, seat: SeatId) {
        if self.listens_to(Hook::Mail) && self.state.seats.hero_in(seat).is_some() {
            self.post.due.insert(seat);
        }
    }

    /// Delivers as many letters as this tick has room for, and then asks for more.
    pub(super) fn deliver_mail(&mut self) {
        if !self.listens_to(Hook::Mail) || self.state.closing.is_some() {
            return;
        }
        while !self.quotas.host.is_spent()
            && let Some((seat, letter)) = self.post.letters.pop_front()
        {
            self.deliver_letter(seat, letter);
            self.dispatch_events();
            let steps = self.take_steps();
            self.quotas.host.charge(steps);
        }
        let (post, tick) = (&mut self.post, self.state.tick);
        if post.reading.is_some() || !post.letters.is_empty() || tick < post.next_read {
            return;
        }
        // Not before the last round is over, or letters that keep failing would hold up the rest.
        if tick >= post.next_poll && post.due.is_empty() {
            post.next_poll = tick + MAIL_POLL_SECONDS * self.state.info.tick_rate();
            post.due.extend(self.state.seats.iter().map(|(seat, _)| seat));
            post.left.values_mut().for_each(|it| it.retain(|(_, until)| *until != Until::Poll));
        }
        self.read_mailboxes();
    }

    pub(super) fn receive_mail(&mut self, answer: Result<StoreAnswer, String>) {
        let post = &mut self.post;
        let Some(Read { seats, .. }) = post.reading.take() else { return };
        let Ok(StoreAnswer::Mail(letters)) = answer else {
            post.next_read = self.state.tick + RETRY_SECONDS * self.state.info.tick_rate();
            return post.due.extend(seats.into_values());
        };
        // It may be one page of several.
        if !letters.is_empty() {
            post.due.extend(seats.values());
        }
        let addressed = |letter: Letter| Some((*seats.get(&letter.mail.player)?, letter));
        post.letters.extend(letters.into_iter().filter_map(addressed));
    }

    /// Tells the script that the store has refused mail that it sent.
    pub(super) fn return_mail(&mut self, Mail { player, name, json, key }: Mail, error: &str) {
        let data = serde_json::from_str(&json).unwrap_or(Value::Null);
        let fields = [
            ("player", player.as_str().into()),
            ("name", name.as_str().into()),
            ("data", ScriptValue::Kept(&data)),
            ("key", key.as_deref().into()),
            ("error", error.into()),
        ];
        if !self.fire(Hook::MailFailed, &name, &fields).had_listeners() {
            self.state.log(&format!("the mail {name:?} to {player:?} was not sent: {error}"));
        }
    }

    fn read_mailboxes(&mut self) {
        let (mut seats, mut mailboxes) = (BTreeMap::new(), Vec::new());
        while seats.len() < MAILBOXES_PER_READ
            && let Some(seat) = self.post.due.pop_first()
        {
            if let Some(player) = self.state.seats.get(seat).and_then(|it| it.player()) {
                let left = self.post.left.get(&seat).into_iter().flatten();
                let skip = left.map(|(id, _)| id.clone()).collect();
                seats.insert(player.id.clone(), seat);
                mailboxes.push(Mailbox { player: player.id.clone(), skip });
            }
        }
        if !seats.is_empty() {
            let ticket = self.state.ask_store_for_room(StoreRequest::ReadMail(mailboxes));
            self.post.reading = Some(Read { ticket, seats });
        }
    }

    fn deliver_letter(&mut self, seat: SeatId, letter: Letter) {
        let Some(hero) = self.state.seats.hero_in(seat) else { return };
        match self.offer_letter(hero, &letter) {
            Ok(()) => {
                let (player, id) = (letter.mail.player, letter.id);
                self.state.ask_store_for_room(StoreRequest::TakeMail { player, id });
            }
            Err(until) => self.post.left.entry(seat).or_default().push((letter.id, until)),
        }
    }

    fn offer_letter(&mut self, hero: EntityId, letter: &Letter) -> Result<(), Until> {
        let Letter { mail: Mail { name, json, key, .. }, sender, sent_at, .. } = letter;
        if !self.has_listener(Hook::Mail, name) {
            return Err(Until::Reload);
        }
        let is_kept = *sender == Sender::Script;
        let data = if is_kept { serde_json::from_str(json) } else { parse_exactly(json) };
        let data = data.map_err(|_| Until::Reload)?;
        let fields = [
            ("hero", hero.into()),
            ("name", name.as_str().into()),
            ("data", if is_kept { ScriptValue::Kept(&data) } else { ScriptValue::Data(&data) }),
            ("key", key.as_deref().into()),
            ("from", sender.name().into()),
            ("sent_at", ScriptValue::Number(*sent_at as f64)),
        ];
        // A letter that fails comes again, so a change through a kept reference must go too.
        self.script.iter().for_each(|script| script.guard_save(hero));
        let response = self.fire(Hook::Mail, name, &fields);
        if response.has_failed || response.is_true("defer") { Err(Until::Poll) } else { Ok(()) }
    }
}
