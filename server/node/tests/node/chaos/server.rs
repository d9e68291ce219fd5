//! One life of a node, in which anything that can be late may be. It checks every tick.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_node::pipe::End;
use pincer_node::{
    Batch, CharacterId, CloseReason, Comeback, Connection, HostSettings, Limits, Outcome, Relay,
    RoomId, refusal,
};
use pincer_protocol::message::{ErrorCode, Join};
use pincer_room::{Character, SeatId};
use pincer_store::{Epoch, Store};
use rand::RngExt;

use super::checks::bodies::{self, Speedometer};
use super::checks::coins::Purses;
use super::checks::replay;
use super::checks::views::{Promises, Truth};
use super::database::{Database, Saves, saves_in};
use super::faults::{Fate, Fault};
use super::game::{self, EDITIONS, MOST_HEROES};
use crate::driver::{Node, credentials};

const SECOND: Duration = Duration::from_secs(1);
const LIMITS: Limits =
    Limits { rooms: 4, spectators_per_room: 1, keep_empty: SECOND, keep_new: SECOND };
/// What the log may say: the game has listeners that fail on purpose. One that is costly on purpose
/// is throttled when a player leaves with many calls of it waiting.
const MEANT_ERRORS: [&str; 6] =
    ["a party could not", "fumbled", "running too long", "run away", "in one tick", "at `luck`"];

/// Why a stored room may fail to come back whatever the faults: nothing here makes a join wait.
const OUTDATED: [&str; 3] = ["has changed since", "has joined again", "has no image"];

/// Something that takes a while.
enum Task {
    SignIn(Connection, Box<Join>),
    Load(CharacterId),
    /// The batch with this index in the round.
    Write(usize),
    Release(CharacterId, Epoch),
    /// The stored room with this id.
    Restore(String),
}

/// What is known of a room, to check its next tick by.
#[derive(Default)]
struct Observed {
    stalled_until: Option<Instant>,
    promises: BTreeMap<SeatId, Promises>,
    speedometer: Speedometer,
    characters: Vec<(SeatId, Character)>,
}

pub(super) struct Server {
    node: Node,
    pub(super) store: Store,
    /// Connections whose join has yet to arrive.
    accepted: Vec<Connection>,
    /// Each connection's, by [`identity`].
    promises: BTreeMap<usize, Promises>,
    observed: BTreeMap<RoomId, Observed>,
    tasks: Vec<(Instant, Task)>,
    round: Vec<(Batch, Option<Outcome>)>,
    is_stopping: bool,
    /// The data of each character, as it was last handed to storage.
    pub(super) last_saves: Saves,
}

impl Server {
    pub(super) fn start(store: Store, edition: usize, fate: &mut Fate) -> Self {
        // Small groups, so that a room has several.
        let (started, grace) = (fate.now, 2 * SECOND);
        let settings = HostSettings { started, grace, save_interval: SECOND, clients_per_group: 2 };
        let node = Node::new(game::edition(edition), LIMITS, settings, fate.random.random());
        let (accepted, promises, observed, tasks, round, last_saves) = Default::default();
        Self {
            node,
            store,
            accepted,
            promises,
            observed,
            tasks,
            round,
            is_stopping: false,
            last_saves,
        }
    }

    pub(super) fn accept(&mut self, mut connection: Connection, promises: Promises) {
        self.promises.insert(identity(connection.transport()), promises);
        self.accepted.push(connection);
    }

    pub(super) fn codes(&self) -> Vec<String> {
        self.node.matchmaker.rooms().into_iter().map(|room| room.code).collect()
    }

    pub(super) fn step(&mut self, database: &mut Database, other: Option<&Self>, fate: &mut Fate) {
        let now = fate.now;
        self.poll_joins(fate);
        for (_, task) in Vec::from_iter(self.tasks.extract_if(.., |(due, _)| *due <= now)) {
            self.finish(task, database, fate);
        }
        if fate.strikes_every(Fault::Reload, 6.0) {
            self.reload(fate);
        }
        if !self.is_stopping && fate.every(0.1) {
            self.look_for_rooms(database, fate);
        }
        for id in Vec::from_iter(self.node.rooms.keys().copied()) {
            self.step_room(id, fate);
        }
        self.turn_round(fate);
        // As the directory has it, a load waits until the other node has let go of the player.
        let is_held = |id: &_| other.is_some_and(|it| it.has_player_of(id));
        let (held, loads) = take(&mut self.node.loads).into_iter().partition(is_held);
        self.node.loads = held;
        let loads = loads.into_iter().map(Task::Load);
        let releases = take(&mut self.node.releases).into_iter();
        for task in loads.chain(releases.map(|(id, epoch)| Task::Release(id, epoch))) {
            self.tasks.push((Database::due(fate), task));
        }
        self.node.recordings.drain(..).for_each(|chunks| replay::check(&chunks, fate));
        for line in self.node.log.drain(..) {
            assert!(MEANT_ERRORS.iter().any(|it| line.contains(it)), "the script works: {line}");
        }
    }

    pub(super) fn kick(&mut self, player: &str, now: Instant) {
        self.node
            .update(now, |matchmaker| matchmaker.kick(player, refusal(ErrorCode::Kicked), now));
    }

    pub(super) fn tell_of_mail(&mut self, player: &str, now: Instant) {
        self.node.update(now, |it| it.relay(Relay::Mail { player: player.into() }, now));
    }

    pub(super) fn stop(&mut self, now: Instant) {
        self.is_stopping = true;
        self.node.update(now, |matchmaker| matchmaker.stop(SECOND / 2, now));
    }

    /// Whether it has nothing left to do for anybody.
    pub(super) fn is_idle(&self) -> bool {
        let has_nothing_under_way = self.accepted.is_empty() && self.tasks.is_empty();
        has_nothing_under_way && self.node.rooms.is_empty() && self.node.matchmaker.has_nobody()
    }

    /// Whether a stop is over, or has run out of time to wait for storage.
    pub(super) fn has_stopped(&self, fate: &mut Fate) -> bool {
        self.has_closed_every_connection() && (self.is_idle() || fate.every(0.5))
    }

    fn has_player_of(&self, id: &CharacterId) -> bool {
        self.node.matchmaker.has_player(&id.player)
    }

    fn has_closed_every_connection(&self) -> bool {
        let is_signing_in = self.tasks.iter().any(|(_, it)| matches!(it, Task::SignIn(..)));
        self.is_stopping && !is_signing_in && self.accepted.is_empty() && self.node.rooms.is_empty()
    }

    /// Ends a stop, and returns what storage may not have.
    pub(super) fn stop_waiting(&mut self) -> Vec<pincer_store::Batch> {
        let batches = self.node.matchmaker.close_save_queue();
        let batches = Vec::from_iter(batches.iter().map(Batch::transaction));
        self.last_saves.extend(batches.iter().flat_map(saves_in));
        batches
    }

    /// Ends the process. What was recorded until now must still replay.
    pub(super) fn kill(mut self, fate: &mut Fate) {
        self.node.rooms.values_mut().for_each(|it| replay::check(&it.host.stop_recording(), fate));
    }

    fn poll_joins(&mut self, fate: &mut Fate) {
        for mut connection in take(&mut self.accepted) {
            match connection.poll_join(fate.now) {
                Ok(Some(join)) => {
                    let longest = if fate.strikes(Fault::SlowSignIn, 0.2) { 2_000 } else { 0 };
                    self.tasks.push((fate.within(longest), Task::SignIn(connection, join.into())));
                }
                Ok(None) if self.is_stopping => {
                    connection.close(CloseReason::because(ErrorCode::ShuttingDown));
                }
                Ok(None) => self.accepted.push(connection),
                Err(reason) => connection.close(reason),
            }
        }
    }

    fn finish(&mut self, task: Task, database: &mut Database, fate: &mut Fate) {
        let now = fate.now;
        match task {
            Task::SignIn(connection, join) => {
                fate.count(if join.resume.is_some() { "resumes" } else { "joins" });
                self.node.sign_in(connection, *join, fate.random.random(), now);
            }
            Task::Load(id) => {
                let claim =
                    database.claim(&id, fate).map_err(|_| refusal(ErrorCode::SaveUnavailable));
                self.node.update(now, |matchmaker| matchmaker.loaded(&id, claim, now));
            }
            Task::Write(index) => {
                let (batch, outcome) = &mut self.round[index];
                *outcome = Some(database.save(&self.store, batch.transaction(), fate));
            }
            Task::Release(id, epoch) => database.release(&id, epoch, fate),
            Task::Restore(id) => self.restore(&id, database, fate),
        }
    }

    fn look_for_rooms(&mut self, database: &Database, fate: &mut Fate) {
        for id in database.waiting_rooms(fate) {
            if !self.tasks.iter().any(|(_, it)| matches!(it, Task::Restore(it) if *it == id)) {
                let is_late = fate.strikes(Fault::LateRestore, 0.3);
                let due = if is_late { fate.within(15_000) } else { Database::due(fate) };
                self.tasks.push((due, Task::Restore(id)));
            }
        }
    }

    fn restore(&mut self, id: &str, database: &mut Database, fate: &mut Fate) {
        let Some(room) = database.take_room(id, fate) else { return };
        let saves = room.seats.iter().map(|it| (it.player.clone(), it.claim.saved.clone()));
        let saves = BTreeMap::from_iter(saves.map(|(player, it)| (player, it.unwrap().data)));
        let (code, game) = (room.code.clone(), self.node.matchmaker.blueprint().clone());
        let comeback = Comeback::new(room, game, Duration::ZERO, credentials);
        if let Err(why) = self.node.update(fate.now, |it| it.restore(comeback, fate.now)) {
            let is_damaged = why.contains("damaged") && fate.has_struck(Fault::DamagedImage);
            let is_outdated = OUTDATED.iter().any(|it| why.contains(it));
            assert!(is_damaged || is_outdated, "a stored room comes back: {why}");
            return fate.count("rooms set aside");
        }
        let room = self.node.rooms.values_mut().find(|room| room.code == code).unwrap();
        let heroes = room.host.characters().into_iter().map(|(_, it)| (it.name, it.data));
        assert_eq!(BTreeMap::from_iter(heroes), saves, "an image is as old as its saves");
        fate.count("rooms restored");
    }

    fn reload(&mut self, fate: &mut Fate) {
        self.node.update(fate.now, |matchmaker| {
            if fate.chance(0.1) {
                return matchmaker.reload_failed("the game file has a mistake");
            }
            matchmaker.set_blueprint(game::edition(fate.random.random_range(0..EDITIONS)));
            if fate.chance(0.8) {
                matchmaker.reload_rooms();
            }
        });
    }

    fn step_room(&mut self, id: RoomId, fate: &mut Fate) {
        let (now, room) = (fate.now, self.node.room(id));
        if fate.strikes_every(Fault::RoomFailure, 60.0) {
            if fate.chance(0.5) {
                room.host.checkpoint(now);
            }
            return self.node.end_room(id, now);
        }
        let stalled_until = &mut self.observed.entry(id).or_default().stalled_until;
        if fate.strikes_every(Fault::RoomStall, 20.0) {
            *stalled_until = Some(fate.within(2_000));
        }
        if Some(now) < Some(room.host.due()).max(*stalled_until) {
            room.groups.iter_mut().for_each(|group| _ = group.drain());
        } else {
            self.node.begin_tick(id, now, || fate.strikes(Fault::LateRead, 0.1));
            self.tick(id, fate);
            self.check_heroes();
        }
    }

    fn tick(&mut self, id: RoomId, fate: &mut Fate) {
        let (room, observed) = (self.node.room(id), self.observed.entry(id).or_default());
        let (code, host) = (Rc::from(room.code.as_str()), &mut room.host);
        let game = host.room().blueprint().clone();
        let heroes_before = host.room().hero_count();
        let mut outbound = host.tick(fate.now, |_| {});
        if !Arc::ptr_eq(&game, host.room().blueprint()) {
            observed.speedometer = Speedometer::default();
        }
        bodies::check_walls(host.room());
        observed.speedometer.check(host.room());

        for (seat, end) in outbound.iter_mut().flat_map(|it| it.newcomers()) {
            observed.promises.insert(seat, self.promises[&identity(end)].clone());
        }
        let tick = outbound.first().map(|it| it.tick());
        let views =
            observed.promises.iter().filter_map(|(&seat, it)| Some((it, tick?.seat(seat)?)));
        // A hero whom the script sends away leaves the world after the tick has been encoded.
        let seated = views.clone().filter(|(_, view)| view.viewer.own.is_some()).count();
        let is_whole = host.room().hero_count() >= heroes_before.max(seated);
        let truth = is_whole.then(|| Truth::of(host.room()));
        views.for_each(|(promises, view)| promises.add(&code, view, truth.clone()));
        observed.characters = host.characters();

        self.node.end_tick(id, outbound, fate.now);
        for group in self.node.rooms.get_mut(&id).into_iter().flat_map(|room| &mut room.groups) {
            fate.add("skipped snapshots", group.take_stats().skipped_snapshots);
        }
        fate.count("ticks");
    }

    /// Ends the round of writes if every batch has its outcome, and begins the next.
    fn turn_round(&mut self, fate: &mut Fate) {
        if self.round.iter().any(|(_, outcome)| outcome.is_none()) {
            return;
        }
        let outcomes = self.round.drain(..).map(|(batch, outcome)| (batch, outcome.unwrap()));
        let stats = self.node.update(fate.now, |it| it.end_round(outcomes.collect(), fate.now));
        fate.add("rollbacks", stats.rollbacks);
        for batch in self.node.matchmaker.begin_round() {
            self.last_saves.extend(saves_in(&batch.transaction()));
            self.tasks.push((Database::due(fate), Task::Write(self.round.len())));
            self.round.push((batch, None));
        }
    }

    fn check_heroes(&self) {
        let (mut players, mut purses) = (BTreeSet::new(), Purses::default());
        for (id, room) in &self.node.rooms {
            let characters = self.observed.get(id).map_or(&[][..], |it| &it.characters);
            assert!(characters.len() <= MOST_HEROES, "a room keeps to its seats");
            let heroes = characters.iter().map(|(_, it)| (&*it.name, &*it.data));
            for (player, _) in heroes.clone() {
                assert!(players.insert(player), "there is one hero per player: {player} has two");
            }
            // For its last moments, such a room holds coins that are back in older saves.
            if !room.is_unsaveable {
                purses.add_all(heroes, "play");
            }
        }
    }
}

/// Tells one open connection from another.
fn identity(end: &End) -> usize {
    Arc::as_ptr(&end.incoming).addr()
}
