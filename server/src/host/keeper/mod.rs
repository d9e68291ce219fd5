//! A room with its seats: connections, grace periods and checkpoints. No I/O and no clock.
//!
//! Everything that enters the room passes through [`Keeper::apply`], [`Keeper::step`] or
//! [`Keeper::reload`]. What must then be done waits in [`Keeper::take_effects`].

mod checkpoint;
mod seats;
mod store;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, Notice, NoticeCode, Refusal};
use pincer_replay::{Chunk, Header, Recorder};
use pincer_room::{Blueprint, Command, Opening, Output, Phase, Room, SeatId, Tick};
use pincer_store::Replied;

use crate::connection::HasLine;
use crate::desk::{Arrival, Entry, Order, Party, Report, Visit};
use crate::session::{Ending, refusal};
use checkpoint::Pending;
use seats::Seat;

/// What the operator chose.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// How long a hero is held after its connection is lost.
    pub(crate) grace: Duration,
    /// How old a save may be.
    pub(crate) save_interval: Duration,
}

/// What the keeper needs done, in order. `C` is a connection.
pub(crate) enum Effect<C> {
    /// Serve this connection from the next tick that is written. A seat has one at a time.
    Attach { seat: SeatId, client: C, visit: Arc<Visit>, has_hero: bool },
    /// After that tick, give the seat's connection to [`Keeper::parted`].
    Recall(SeatId),
    /// After that tick's mail, send the seat this.
    Notify(SeatId, Notice),
    /// See a connection off.
    End(C, Ending),
    /// For the desk.
    Report(Report<C>),
    /// From the script, or about it.
    Log { is_error: bool, text: String },
}

pub(crate) struct Keeper<C> {
    room: Room,
    recorder: Option<Recorder>,
    timing: Timing,
    seats: BTreeMap<SeatId, Seat<C>>,
    /// When each hero that is away leaves.
    deadlines: BTreeSet<(Instant, SeatId)>,
    /// What to tell the connections of empty seats, once they are back.
    dismissed: BTreeMap<SeatId, Refusal>,
    pending: Pending<C>,
    /// From the store, by ticket. The room bounds the calls that wait for one.
    answers: VecDeque<(u32, Replied)>,
    is_locked: bool,
    /// What all who come are told, once the room has ended.
    closed: Option<Refusal>,
    reload_error: Option<String>,
    effects: Vec<Effect<C>>,
}

impl<C> Keeper<C> {
    pub(crate) fn new(
        game: Arc<Blueprint>,
        opening: Opening,
        timing: Timing,
        now: Instant,
    ) -> Self {
        let mut keeper = Self {
            room: Room::new(game, opening),
            recorder: None,
            timing,
            seats: BTreeMap::new(),
            deadlines: BTreeSet::new(),
            dismissed: BTreeMap::new(),
            pending: Pending::new(now),
            answers: VecDeque::new(),
            is_locked: false,
            closed: None,
            reload_error: None,
            effects: Vec::new(),
        };
        keeper.absorb();
        keeper
    }

    /// Must be called before the room is given anything.
    pub(crate) fn start_recording(&mut self, header: &Header) {
        self.recorder = Some(Recorder::start(&mut self.room, header));
    }

    /// What has been recorded since this was last called.
    pub(crate) fn take_recorded(&mut self) -> Vec<Chunk> {
        self.recorder.as_mut().map(Recorder::take_chunks).unwrap_or_default()
    }

    /// Returns the rest of the recording, with the mark that it is whole.
    pub(crate) fn stop_recording(&mut self) -> Vec<Chunk> {
        let Some(mut recorder) = self.recorder.take() else { return Vec::new() };
        self.room.film(false);
        recorder.finish();
        recorder.take_chunks()
    }

    pub(crate) fn room(&self) -> &Room {
        &self.room
    }

    /// Whether leaves should wait for the next tick.
    pub(crate) fn is_busy(&self) -> bool {
        self.closed.is_none() && self.room.is_busy()
    }

    #[cfg(test)]
    pub(crate) fn characters(&mut self) -> Vec<(SeatId, pincer_room::Character)> {
        self.room.characters()
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect<C>> {
        std::mem::take(&mut self.effects)
    }

    /// Gives the room a command.
    pub(crate) fn apply(&mut self, command: Command) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_command(&self.room, &command);
        }
        self.room.apply(command);
        self.absorb();
    }

    /// Runs a tick, calling `finished` after each phase.
    pub(crate) fn step(&mut self, now: Instant, finished: impl FnMut(Phase)) -> Tick {
        self.end_grace_periods(now);
        self.give_answers();
        let tick = self.room.step(finished);
        if let Some(recorder) = &mut self.recorder {
            recorder.note_tick(&self.room, &tick);
        }
        self.absorb();
        tick
    }

    pub(crate) fn obey(&mut self, order: Order<C>, now: Instant) {
        match order {
            Order::Admit(arrival) => self.admit(arrival, now),
            Order::Spectate { seat, visit, client, is_operator } => {
                self.admit_spectator(seat, visit, client, is_operator)
            }
            Order::Resume { seat, client } => self.resume(seat, client),
            Order::Evict { seat, why } => self.evict(seat, why),
            Order::Move(seat) => self.begin_move(seat),
            Order::MoveFailed { seats, why } => {
                let notice = Notice::new(NoticeCode::MoveFailed, &why);
                self.effects.extend(seats.iter().map(|&seat| Effect::Notify(seat, notice.clone())));
                self.log_error(format!("a party could not be sent: {why}"));
            }
            Order::Close(why) => self.close(why),
            Order::Announce(text) => {
                self.apply(Command::Notice { code: NoticeCode::Announcement, text });
            }
            Order::Reload(blueprint) => self.reload(blueprint),
            Order::ReloadFailed(error) => self.show_reload_error(error),
            Order::Answers(answers) => self.answers.extend(answers),
        }
    }

    /// Makes everyone leave, and lets nobody else in.
    pub(crate) fn close(&mut self, why: Refusal) {
        let why = self.closed.get_or_insert(why).clone();
        for seat in Vec::from_iter(self.seats.keys().copied()) {
            self.evict(seat, why.clone());
        }
    }

    fn reload(&mut self, blueprint: Arc<Blueprint>) {
        let outcome = self.room.reload(blueprint.clone());
        if let (Some(recorder), Ok(())) = (&mut self.recorder, &outcome) {
            recorder.note_game(&blueprint);
        }
        self.absorb();
        self.report(Report::Reloaded(self.room.blueprint().clone()));
        match outcome {
            Ok(()) => {
                self.reload_error = None;
                let text = "the game was reloaded".to_owned();
                self.apply(Command::Notice { code: NoticeCode::Reloaded, text });
            }
            Err(error) => {
                self.log_error(format!("the room keeps the old version: {error}"));
                self.show_reload_error(error.to_string());
            }
        }
    }

    fn show_reload_error(&mut self, error: String) {
        let notice = Notice::new(NoticeCode::ReloadFailed, &error);
        self.effects.extend(self.seats.keys().map(|&seat| Effect::Notify(seat, notice.clone())));
        self.reload_error = Some(error);
    }

    /// Deals with all that the room has put out.
    fn absorb(&mut self) {
        for output in self.room.take_outputs() {
            match output {
                Output::Joined { seat, hero } => {
                    self.note_entrance(seat, hero);
                    self.report(Report::Seated { seat, hero });
                }
                Output::Gone { seat, character, why } => self.vacate(seat, character, why),
                Output::Party { seats, mode, public, data } => {
                    self.report(Report::Party(Party { seats, mode, is_public: public, data }));
                }
                Output::Store { ticket, request } => self.call_store(ticket, request),
                Output::Locked(is_locked) => {
                    self.is_locked = is_locked;
                    self.report(Report::Locked(is_locked));
                }
                Output::Closed => {
                    self.closed.get_or_insert(refusal(ErrorCode::RoomClosed));
                    self.report(Report::Closing);
                }
                Output::Unsaveable => self.pending.is_void = true,
                Output::Log { is_error, text } => self.effects.push(Effect::Log { is_error, text }),
            }
        }
        if self.pending.is_void && self.closed.is_none() {
            self.report(Report::Closing);
            // After this code, unlike the others, clients join again.
            self.close(Refusal::new(ErrorCode::ShuttingDown, "this room can no longer be saved"));
        }
    }

    fn report(&mut self, report: Report<C>) {
        self.effects.push(Effect::Report(report));
    }

    fn log_error(&mut self, text: String) {
        self.effects.push(Effect::Log { is_error: true, text });
    }
}

impl<C: HasLine> Keeper<C> {
    /// Obeys orders for as long as this tick has room, so that a rush of joins does not delay
    /// those who are playing.
    pub(crate) fn take_orders(&mut self, mut next: impl FnMut() -> Option<Order<C>>, now: Instant) {
        const ORDERS_PER_TICK: usize = 256;
        let mut taken = 0;
        while (taken < ORDERS_PER_TICK || self.closed.is_some())
            && !self.is_busy()
            && let Some(order) = next()
        {
            self.obey_unless_abandoned(order, now);
            taken += 1;
        }
    }

    /// One who gave up during a slow sign-in gets no hero to hold a seat for.
    fn obey_unless_abandoned(&mut self, mut order: Order<C>, now: Instant) {
        if let Order::Admit(Arrival { seat, client, entry, .. }) = &mut order
            && *entry != Entry::Party
            && let Some(Err(ending)) = client.as_mut().map(|it| it.line().check_still_there(now))
            && let Some(client) = client.take()
        {
            self.abandon(*seat, client, ending);
        } else {
            self.obey(order, now);
        }
    }
}
