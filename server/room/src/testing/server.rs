//! A stand-in for all that is round a room: its host, the matchmaker and the other nodes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use pincer_records::{Character, Request};
use serde_json::json;

use super::player::{Player, Recent};
use super::store::Store;
use crate::limits::{MAX_TEST_CALLS, MAX_TEST_SECONDS};
use crate::{
    Blueprint, Command, Destination, Entrant, HttpCall, Image, Opening, Output, PartyCall,
    PartyNews, PartyView, Person, Room, SeatId, Target, Tick,
};

/// When every test begins, in milliseconds since 1970: the start of Tuesday 1 January 2030, UTC.
const FIRST_DATE: u64 = 1_893_456_000_000;

/// What came of one test.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Why it failed, each with a file and a line: the test's own error, and the script's.
    pub failures: Vec<String>,
    /// The latest of what the script and the test have printed.
    pub printed: Vec<String>,
    /// How much play there was.
    pub seconds: f64,
}

pub(super) struct Server {
    pub(super) blueprint: Arc<Blueprint>,
    seed: u64,
    /// `None` until a test needs one.
    room: Option<Room>,
    pub(super) hosting: Hosting,
    /// Everyone who has asked to join, by seat.
    pub(super) players: Vec<Player>,
    /// Each has its leader first. Anyone else plays alone.
    pub(super) parties: Vec<Vec<SeatId>>,
    /// By player and slot.
    pub(super) characters: BTreeMap<(String, u8), Character>,
    pub(super) store: Store,
    pub(super) seen: Seen,
    rooms_opened: u64,
    ticks: u64,
    /// The test's, since the last tick.
    calls: u32,
    /// Until there is a room to keep it.
    date: u64,
}

/// What goes when the room does.
#[derive(Default)]
pub(super) struct Hosting {
    opening: Opening,
    is_locked: bool,
    pub(super) last_tick: Option<Tick>,
    /// For the room, before its next tick.
    pub(super) inbox: VecDeque<Command>,
    /// The calls that the test has yet to answer.
    pub(super) calls: Vec<HttpCall>,
    /// Its answers, by the tick at which they come.
    answers: BTreeMap<u64, Vec<Command>>,
}

/// What has come out of rooms.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) published: Recent,
    pub(super) told: Recent,
    pub(super) departures: Recent,
    pub(super) party_calls: Recent,
    pub(super) printed: Recent,
    pub(super) errors: Recent,
}

impl Server {
    pub(super) fn new(blueprint: Arc<Blueprint>, seed: u64) -> Self {
        let (room, hosting, players, parties, characters, store, seen, rooms_opened, ticks) =
            Default::default();
        let date = FIRST_DATE;
        Self {
            blueprint,
            seed,
            room,
            hosting,
            players,
            parties,
            characters,
            store,
            seen,
            rooms_opened,
            ticks,
            calls: 0,
            date,
        }
    }

    pub(super) fn room(&mut self) -> &mut Room {
        if self.room.is_none() {
            self.open(Opening {
                mode: self.blueprint.game().modes[0].name.clone(),
                ..Opening::default()
            });
        }
        self.room.as_mut().expect("it has been opened")
    }

    /// Ends the room that there is, and opens another.
    pub(super) fn open(&mut self, opening: Opening) {
        for seat in self.present() {
            self.apply(Command::Leave { seat });
        }
        self.rooms_opened += 1;
        let (code, date) = (format!("TEST{:02}", self.rooms_opened), self.date());
        let seed = self.seed.wrapping_add((self.rooms_opened - 1) << 32);
        let opening = Opening { code, seed, date, ..opening };
        self.host(Room::new(self.blueprint.clone(), opening.clone()), opening);
    }

    /// Does what a deploy does to the room and its players.
    pub(super) fn restart(&mut self) -> Result<(), String> {
        // A server that stops lets the store's last answers in.
        self.deliver();
        let (seats, opening) = (self.present(), self.hosting.opening.clone());
        let modes = &self.blueprint.game().modes;
        if !modes.iter().any(|mode| mode.name == opening.mode && mode.persist) {
            self.open(Opening { mode: opening.mode, ..Opening::default() });
            return seats.into_iter().try_for_each(|seat| self.seat(seat));
        }
        let image = self.room().image().and_then(|image| Image::parse(image.as_str()));
        let image = image.map_err(|error| error.to_string())?;
        self.handle_outputs();
        let opening = Opening { date: self.date(), ..image.opening() };
        let room = Room::restore(self.blueprint.clone(), opening.clone(), &image);
        self.host(room.map_err(|error| error.to_string())?, opening);
        for seat in seats {
            if !self.player(seat).is_away {
                self.apply(Command::Resume { seat });
            }
            self.show_party(seat);
        }
        Ok(())
    }

    pub(super) fn join(&mut self, entrant: Entrant) -> Result<SeatId, String> {
        let (heroes, name) = (self.room().hero_count(), &entrant.name);
        let mut modes = self.blueprint.game().modes.iter();
        let mode = modes.find(|mode| mode.name == self.hosting.opening.mode);
        if self.seat_of(&entrant.player).is_some() {
            return Err(format!("{name} is in the room already"));
        } else if self.hosting.is_locked {
            return Err(format!("{name} was refused: the room is locked"));
        } else if mode.is_some_and(|mode| heroes >= mode.max_heroes as usize) {
            return Err(format!("{name} was refused: the room is full"));
        }
        self.players.push(Player::new(entrant));
        let seat = SeatId(self.players.len() as u64 - 1);
        self.seat(seat).map(|()| seat)
    }

    pub(super) fn apply(&mut self, command: Command) {
        self.room().apply(command);
        self.handle_outputs();
    }

    /// Gives the room a command before the tick that is so many seconds away.
    pub(super) fn apply_after(&mut self, seconds: f64, command: Command) {
        let ticks = (seconds * f64::from(self.blueprint.tick_rate())).round() as u64;
        self.hosting.answers.entry(self.ticks + ticks).or_default().push(command);
    }

    pub(super) fn step(&mut self) -> Result<(), String> {
        if self.ticks >= MAX_TEST_SECONDS * u64::from(self.blueprint.tick_rate()) {
            return Err(format!("a test may play for {} hours", MAX_TEST_SECONDS / 3600));
        }
        self.deliver();
        let tick = self.room().step(|_| {});
        (self.ticks, self.calls) = (self.ticks + 1, 0);
        for view in &tick.seats {
            self.player(view.seat).receive(view);
        }
        self.hosting.last_tick = Some(tick);
        self.handle_outputs();
        Ok(())
    }

    /// Ends a loop that waits for something and never lets time pass.
    pub(super) fn count_calls(&mut self, calls: u32) -> Result<(), String> {
        self.calls = self.calls.saturating_add(calls);
        match self.calls <= MAX_TEST_CALLS {
            true => Ok(()),
            false => Err("stopped for making too many calls while no time passes; a loop that \
                waits needs server.advance"
                .into()),
        }
    }

    /// In milliseconds since 1970.
    pub(super) fn date(&self) -> u64 {
        self.room.as_ref().map_or(self.date, Room::date)
    }

    pub(super) fn set_date(&mut self, date: u64) {
        self.date = date;
        self.room.iter_mut().for_each(|room| room.apply(Command::Date(date)));
    }

    /// Tells the room of new mail, if its player is there.
    pub(super) fn announce_mail(&mut self, player: &str) {
        self.hosting.inbox.extend(self.seat_of(player).map(|seat| Command::CheckMail { seat }));
    }

    /// Tells the room who is in a player's party, as the coordinator of parties would.
    pub(super) fn show_party(&mut self, seat: SeatId) {
        if !self.blueprint.game().has_parties() {
            return;
        }
        let person = |seat: &SeatId| {
            let Player { entrant, gone, .. } = &self.players[seat.0 as usize];
            let (player, name) = (entrant.player.clone(), entrant.name.clone());
            let room = gone.is_none().then(|| self.hosting.opening.code.clone());
            Person { handle: format!("{name}#{:05}", seat.0), player, name, room }
        };
        let party = self.parties.iter().find(|party| party.contains(&seat));
        let members = party.map_or(&[seat][..], |party| party).iter().map(person).collect();
        let view = PartyView { handle: person(&seat).handle, members, ..PartyView::default() };
        self.apply(Command::PartyNews { seat, news: PartyNews::View(view.into()) });
    }

    /// Saves the characters of those who are in the room.
    pub(super) fn save(&mut self) {
        for (seat, character) in self.room.as_mut().map(Room::characters).unwrap_or_default() {
            let key = self.player(seat).character();
            self.characters.insert(key, character);
        }
        self.handle_outputs();
    }

    pub(super) fn finish(&mut self) -> Outcome {
        self.save();
        let (mut failures, mut known) = (self.seen.errors.take_lines(), BTreeSet::new());
        failures.retain(|error| known.insert(error.clone()));
        Outcome {
            failures,
            printed: self.seen.printed.take_lines(),
            seconds: self.ticks as f64 / f64::from(self.blueprint.tick_rate()),
        }
    }

    pub(super) fn player(&mut self, seat: SeatId) -> &mut Player {
        &mut self.players[seat.0 as usize]
    }

    pub(super) fn handle_outputs(&mut self) {
        for output in self.room.as_mut().map(Room::take_outputs).unwrap_or_default() {
            self.handle(output);
        }
    }

    fn handle(&mut self, output: Output) {
        match output {
            Output::Joined { seat, hero } => self.player(seat).hero = hero,
            Output::Gone { seat, character, why } => {
                let player = &mut self.players[seat.0 as usize];
                player.gone.get_or_insert(why.map_or("It has left.".into(), |why| why.message));
                self.characters.extend(character.map(|it| (player.character(), it)));
            }
            Output::Party { seats, to } => {
                let mut departure = match to {
                    Destination::Mode { mode, is_public, data } => {
                        json!({ "mode": mode, "public": is_public, "data": data })
                    }
                    Destination::Room { code, mode } => json!({ "mode": mode, "room": code }),
                };
                departure["players"] =
                    seats.iter().map(|&it| self.player(it).entrant.player.clone()).collect();
                self.seen.departures.push(departure);
                self.hosting.inbox.extend(seats.into_iter().map(|seat| Command::Leave { seat }));
            }
            Output::PartyCall { seat, call } => {
                let player = &mut self.players[seat.0 as usize];
                match call {
                    PartyCall::Ready { answer, .. } => player.readiness = Some(answer),
                    PartyCall::Act { action, target, .. } => {
                        let target = target.map(|(Target::Player(it) | Target::Name(it))| it);
                        let call = json!({ "player": player.entrant.player, "action": action, "target": target });
                        self.seen.party_calls.push(call);
                    }
                }
            }
            Output::Store { ticket, request } => {
                if let Request::SendMail(mail) = &request {
                    self.announce_mail(&mail.player);
                }
                let answer = self.store.answer(request, self.date() as i64 / 1000);
                self.hosting.inbox.push_back(Command::Answer { ticket, answer });
            }
            Output::Http(call) => self.hosting.calls.push(call),
            Output::Publish(envelope) => {
                self.seen.published.push(json!({ "name": envelope.name, "data": envelope.data }));
                self.hosting.inbox.push_back(Command::Topic(envelope));
            }
            Output::Tell { player, envelope } => {
                let (name, data) = (&envelope.name, &envelope.data);
                self.seen.told.push(json!({ "player": player, "name": name, "data": data }));
                let command = self.seat_of(&player).map(|seat| Command::Tell { seat, envelope });
                self.hosting.inbox.extend(command);
            }
            Output::Locked(is_locked) => self.hosting.is_locked = is_locked,
            Output::Log { is_error: true, text } => self.seen.errors.push(text),
            Output::Log { is_error: false, text } => self.seen.printed.push(text),
            // The first empties the seats by itself, and the second comes with an error.
            Output::Closed | Output::Unsaveable => {}
        }
    }

    fn host(&mut self, room: Room, opening: Opening) {
        (self.room, self.hosting) = (Some(room), Hosting { opening, ..Hosting::default() });
        self.handle_outputs();
    }

    fn seat(&mut self, seat: SeatId) -> Result<(), String> {
        let player = &mut self.players[seat.0 as usize];
        (player.gone, player.is_away) = (None, false);
        let saved = self.characters.get(&player.character()).cloned();
        let entrant = Box::new(Entrant { saved, ..player.entrant.clone() });
        self.apply(Command::Join { seat, entrant });
        self.show_party(seat);
        let Player { entrant, gone, .. } = self.player(seat);
        gone.as_ref().map_or(Ok(()), |why| Err(format!("{} was refused: {why}", entrant.name)))
    }

    /// Applies what is due. What that sets off waits for the next tick.
    fn deliver(&mut self) {
        let answers = self.hosting.answers.remove(&self.ticks).unwrap_or_default();
        for command in std::mem::take(&mut self.hosting.inbox).into_iter().chain(answers) {
            self.apply(command);
        }
    }

    pub(super) fn present(&self) -> Vec<SeatId> {
        (0..)
            .zip(&self.players)
            .filter(|(_, it)| it.gone.is_none())
            .map(|(seat, _)| SeatId(seat))
            .collect()
    }

    fn seat_of(&self, player: &str) -> Option<SeatId> {
        self.present()
            .into_iter()
            .find(|seat| self.players[seat.0 as usize].entrant.player == player)
    }
}
