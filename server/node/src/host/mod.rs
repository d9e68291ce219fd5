//! Hosts one room: its whole tick, its seats' connections, and its checkpoints.
//!
//! A driver does this whenever a tick is [due](RoomHost::due):
//!
//! 1. It has each [`ClientGroup`](crate::ClientGroup) read, and [collects](RoomHost::collect) that.
//! 2. It [delivers](RoomHost::deliver) what the matchmaker has sent.
//! 3. It runs the [tick](RoomHost::tick), and gives each group its [`Outbound`] to write.
//! 4. It [ends the tick](RoomHost::end_tick), and gives the matchmaker the
//!    [reports](RoomHost::take_reports).

mod answers;
mod backend;
mod checkpoint;
mod parking;
mod schedule;
mod seats;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, Notice, NoticeCode, Refusal};
use pincer_records::Replied;
use pincer_replay::{Chunk, Header, Recorder};
use pincer_room::{
    Blueprint, Character, Command, ListenerId, Opening, Output, Phase, Room, SeatId, Usage,
};

use self::backend::Backend;
use self::checkpoint::NextCheckpoint;
use self::parking::Reunion;
use self::schedule::Schedule;
use self::seats::Participant;
use crate::clients::{Disconnect, Inbound, Outbound, Router};
use crate::close::refusal;
use crate::connection::InputSchema;
use crate::messages::{FromRoom, Party, Relay, RoomId, Shutdown, ToRoom};

/// So that a rush of joins does not delay those who are playing.
const MESSAGES_PER_TICK: usize = 256;

#[derive(Clone, Copy)]
pub struct HostSettings {
    /// When the node started. Every room's ticks are timed from it.
    pub started: Instant,
    /// How long a hero is held after its connection is lost.
    pub grace: Duration,
    /// How old a save may be.
    pub save_interval: Duration,
    pub clients_per_group: usize,
}

/// From the script, or about it.
pub struct LogLine {
    pub is_error: bool,
    pub text: String,
}

pub struct RoomHost {
    room: Room,
    recorder: Option<Recorder>,
    settings: HostSettings,
    schedule: Schedule,
    participants: BTreeMap<SeatId, Participant>,
    /// When each hero that is away leaves.
    deadlines: BTreeSet<(Instant, SeatId)>,
    /// What to tell the connections of empty seats, once they are back from their groups.
    dismissed: BTreeMap<SeatId, Refusal>,
    router: Router,
    /// What waits for a tick: from clients, from the matchmaker, and from the store.
    commands: Vec<Command>,
    disconnects: VecDeque<Disconnect>,
    inbox: VecDeque<ToRoom>,
    answers: VecDeque<(u32, Replied)>,
    backend: Backend,
    next_checkpoint: NextCheckpoint,
    is_locked: bool,
    /// What all who come are told, once the room has ended.
    closed: Option<Refusal>,
    /// One more tick replies to the last requests, and gives the script the store's last answers.
    stop_after_tick: Option<Refusal>,
    shutdown: Option<Shutdown>,
    /// It is past its last tick of play, and waits only for what is under way.
    is_winding_down: bool,
    is_parked: bool,
    is_stopped: bool,
    reunion: Option<Reunion>,
    reload_error: Option<String>,
    reports: Vec<FromRoom>,
    log: Vec<LogLine>,
}

impl RoomHost {
    /// With a `header`, the room is recorded.
    pub fn new(
        id: RoomId,
        game: Arc<Blueprint>,
        opening: Opening,
        header: Option<&Header>,
        settings: HostSettings,
        now: Instant,
    ) -> Self {
        let mut room = Room::new(game, opening);
        let recorder = header.map(|header| Recorder::start(&mut room, header));
        let mut host = Self::of(id, room, recorder, settings, now);
        host.handle_outputs();
        host
    }

    fn of(
        id: RoomId,
        room: Room,
        recorder: Option<Recorder>,
        settings: HostSettings,
        now: Instant,
    ) -> Self {
        let schedule = Schedule::new(settings.started, id.0, room.blueprint().tick_rate(), now);
        let router = Router::new(settings.clients_per_group, InputSchema::of(room.blueprint()));
        Self {
            recorder,
            room,
            settings,
            schedule,
            participants: BTreeMap::new(),
            deadlines: BTreeSet::new(),
            dismissed: BTreeMap::new(),
            router,
            commands: Vec::new(),
            disconnects: VecDeque::new(),
            inbox: VecDeque::new(),
            answers: VecDeque::new(),
            backend: Backend::default(),
            next_checkpoint: NextCheckpoint::new(now),
            is_locked: false,
            closed: None,
            stop_after_tick: None,
            shutdown: None,
            is_winding_down: false,
            is_parked: false,
            is_stopped: false,
            reunion: None,
            reload_error: None,
            reports: Vec::new(),
            log: Vec::new(),
        }
    }

    /// When the next tick should run.
    pub fn due(&self) -> Instant {
        self.schedule.due()
    }

    /// Whether the group of this index has any client to read.
    pub fn has_clients(&self, group: usize) -> bool {
        self.router.has_clients(group)
    }

    /// Keeps what a group has read for the next tick.
    pub fn collect(&mut self, Inbound { group, commands, disconnects }: Inbound) {
        self.router.remove(group, disconnects.len());
        self.commands.extend(commands);
        self.disconnects.extend(disconnects);
    }

    /// Keeps a message for the next tick. A stop does not wait its turn behind the others.
    pub fn deliver(&mut self, message: ToRoom) {
        match message {
            ToRoom::Stop(why) => self.stop_after_tick = Some(why),
            // Nothing else bounds these, so they wait in a queue that does.
            ToRoom::Envelope(to, envelope) => self.keep_envelope(to, envelope),
            ToRoom::Shutdown(shutdown) => self.shutdown = Some(shutdown),
            message => self.inbox.push_back(message),
        }
    }

    /// Runs a tick, calling `finished` after each phase so that the caller can time it.
    pub fn tick(&mut self, now: Instant, finished: impl FnMut(Phase)) -> Vec<Outbound> {
        self.handle_clients(now);
        self.handle_messages(MESSAGES_PER_TICK, now);
        self.end_grace_periods(now);
        self.await_players(now);
        self.give_answers();
        self.give_backend_events();
        let tick = self.room.step(finished);
        if let Some(recorder) = &mut self.recorder {
            recorder.note_tick(&self.room, &tick);
        }
        self.handle_outputs();
        self.router.route(tick)
    }

    /// Does what need not delay the tick's snapshots. Says how many ticks are given up as too late.
    pub fn end_tick(&mut self, now: Instant) -> u64 {
        if let Some(why) = self.stop_after_tick.take() {
            self.stop(why);
        }
        self.wind_down(now);
        self.checkpoint_if_due(now);
        if self.room.hero_count() == 0 {
            self.reports.push(FromRoom::Empty);
        }
        self.schedule.advance(self.room.blueprint().tick_rate(), now)
    }

    /// Sends everyone away at once, with no further tick.
    pub fn stop(&mut self, why: Refusal) {
        self.evacuate(why);
        self.is_stopped = true;
    }

    /// If so, the driver [flushes](Self::flush), collects each group's
    /// [`recall_all`](crate::ClientGroup::recall_all), and flushes again.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Deals with all that waits, with no tick, and makes a checkpoint.
    pub fn flush(&mut self, now: Instant) {
        self.disconnects.extend(self.router.recall_newcomers());
        self.handle_clients(now);
        self.handle_messages(usize::MAX, now);
        self.checkpoint(now);
    }

    /// For the matchmaker, in order.
    pub fn take_reports(&mut self) -> Vec<FromRoom> {
        take(&mut self.reports)
    }

    pub fn take_log(&mut self) -> Vec<LogLine> {
        take(&mut self.log)
    }

    /// What has been recorded since this was last called.
    pub fn take_recorded(&mut self) -> Vec<Chunk> {
        self.recorder.as_mut().map(Recorder::take_chunks).unwrap_or_default()
    }

    /// Returns the rest of the recording, with the mark that it is whole.
    pub fn stop_recording(&mut self) -> Vec<Chunk> {
        let Some(mut recorder) = self.recorder.take() else { return Vec::new() };
        self.room.record_views(false);
        recorder.finish();
        recorder.take_chunks()
    }

    pub fn take_usage(&mut self) -> Vec<(ListenerId, Usage)> {
        self.room.take_usage()
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    /// Every hero as it is now.
    pub fn characters(&mut self) -> Vec<(SeatId, Character)> {
        self.apply(Command::CheckSaves);
        let characters = self.room.characters();
        self.handle_outputs();
        characters
    }

    /// Commands go first, so that a player's last words count.
    fn handle_clients(&mut self, now: Instant) {
        let mut commands = take(&mut self.commands);
        if self.is_winding_down {
            commands.clear();
        }
        commands.drain(..).for_each(|command| self.apply(command));
        self.commands = commands;
        while !self.is_busy()
            && let Some(disconnect) = self.disconnects.pop_front()
        {
            self.take_back(disconnect, now);
        }
    }

    fn handle_messages(&mut self, most: usize, now: Instant) {
        for _ in 0..most {
            let is_free = !self.is_busy();
            let Some(message) = self.inbox.pop_front_if(|_| is_free) else { return };
            self.handle(message, now);
        }
    }

    /// Whether joins and leaves wait for the next tick. There may be none after a room has closed.
    fn is_busy(&self) -> bool {
        self.closed.is_none() && self.room.is_busy()
    }

    fn handle(&mut self, message: ToRoom, now: Instant) {
        match message {
            ToRoom::Admit(assignment) => self.seat_player(assignment, now),
            ToRoom::Spectate { seat, join, connection, is_operator } => {
                self.seat_spectator(seat, join, connection, is_operator)
            }
            ToRoom::Resume { seat, connection } => self.resume(seat, connection),
            ToRoom::Evict { seat, why } => self.evict(seat, why),
            ToRoom::Move(seat) => self.begin_move(seat),
            ToRoom::MoveFailed { seats, why } => {
                self.router.notify(seats, Notice::new(NoticeCode::MoveFailed, &why));
                self.log_error(format!("a party could not be sent: {why}"));
            }
            ToRoom::Evacuate(why) | ToRoom::Stop(why) => self.evacuate(why),
            ToRoom::Shutdown(_) => unreachable!("it does not wait in the inbox"),
            ToRoom::Announce(text) => {
                self.apply(Command::Notice { code: NoticeCode::Announcement, text });
            }
            ToRoom::Party(seat, news) => self.apply(Command::PartyNews { seat, news }),
            ToRoom::Reload(_) if self.is_parked => {}
            ToRoom::Reload(blueprint) => self.reload(blueprint),
            ToRoom::ReloadFailed(error) => self.show_reload_error(error),
            ToRoom::Answers(answers) => self.answers.extend(answers),
            ToRoom::HttpAnswer(ticket, answer) => self.backend.answered(ticket, answer),
            ToRoom::Envelope(to, envelope) => self.keep_envelope(to, envelope),
            ToRoom::TopicDropped => self.note_dropped_topic(),
            ToRoom::CheckMail(seat) => self.apply(Command::CheckMail { seat }),
        }
    }

    /// The one way in which the room is given a command, so that each is recorded.
    fn apply(&mut self, command: Command) {
        if self.is_parked {
            return;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.note_command(&self.room, &command);
        }
        self.room.apply(command);
        self.handle_outputs();
    }

    /// Makes everyone leave, and lets nobody else in.
    fn evacuate(&mut self, why: Refusal) {
        self.reports.push(FromRoom::Closing);
        let why = self.closed.get_or_insert(why).clone();
        for seat in Vec::from_iter(self.participants.keys().copied()) {
            self.evict(seat, why.clone());
        }
    }

    fn reload(&mut self, blueprint: Arc<Blueprint>) {
        let outcome = self.room.reload(blueprint.clone());
        if let (Some(recorder), Ok(())) = (&mut self.recorder, &outcome) {
            recorder.note_game(&blueprint);
        }
        self.handle_outputs();
        self.router.schema = InputSchema::of(self.room.blueprint());
        self.reports.push(FromRoom::Reloaded(self.room.blueprint().clone()));
        match outcome {
            Ok(()) => {
                self.reload_error = None;
                let text = "the game was reloaded".to_owned();
                self.apply(Command::Notice { code: NoticeCode::Reloaded, text });
            }
            Err(error) => {
                self.log_error(format!("the room keeps the old version: {error}"));
                if blueprint.options().show_script_errors {
                    self.show_reload_error(error.to_string());
                }
            }
        }
    }

    fn show_reload_error(&mut self, error: String) {
        let notice = Notice::new(NoticeCode::ReloadFailed, &error);
        self.router.notify(self.participants.keys().copied(), notice);
        self.reload_error = Some(error);
    }

    fn handle_outputs(&mut self) {
        for output in self.room.take_outputs() {
            match output {
                Output::Joined { seat, hero } => self.note_joined(seat, hero),
                Output::Gone { seat, character, why } => self.vacate(seat, character, why),
                Output::Party { seats, to } => {
                    let members = seats.into_iter().filter_map(|it| self.occupant(it)).collect();
                    self.reports.push(FromRoom::Party(Party { members, to }));
                }
                Output::PartyCall { seat, call } => {
                    self.reports
                        .extend(self.occupant(seat).map(|it| FromRoom::PartyCall(it, call)));
                }
                Output::Store { ticket, request } => self.call_store(ticket, request),
                Output::Http(call) => self.call_endpoint(call),
                Output::Publish(topic) => self.reports.push(FromRoom::Relay(Relay::Topic(topic))),
                Output::Tell { player, envelope } => {
                    self.reports.push(FromRoom::Relay(Relay::Tell { player, envelope }));
                }
                Output::Locked(is_locked) => {
                    self.is_locked = is_locked;
                    self.reports.push(FromRoom::Locked(is_locked));
                }
                Output::Closed => {
                    self.closed.get_or_insert(refusal(ErrorCode::RoomClosed));
                    self.reports.push(FromRoom::Closing);
                }
                Output::Unsaveable => self.next_checkpoint.is_void = true,
                Output::Log { is_error, text } => self.log.push(LogLine { is_error, text }),
            }
        }
        if self.next_checkpoint.is_void && self.closed.is_none() {
            self.evacuate(crate::close::unsaveable());
        }
    }

    fn log_error(&mut self, text: String) {
        self.log.push(LogLine { is_error: true, text });
    }
}
