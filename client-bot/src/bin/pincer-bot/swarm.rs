//! One run: the bots join, play while they are measured, and leave.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use pincer_protocol::message::Welcome;
use pincer_protocol::{DecodeError, EntityId};
use tokio::sync::{Notify, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use crate::bot;
use crate::dice::Dice;
use crate::game::Game;
use crate::options::Options;
use crate::players::Players;
use crate::private::PrivateRooms;
use crate::report::Run;
use crate::roster::{Entrance, Mishap, Roster};
use crate::tally::{Tally, ratio};
use crate::watch::Watch;

/// Handshakes under way at once: below the usual listen backlog of 128.
const MAX_JOINING: usize = 100;
/// How often a bot that waits looks whether the run is over.
const DOZE: Duration = Duration::from_millis(250);

/// What the bots of one run share.
pub(crate) struct Swarm {
    pub(crate) options: Arc<Options>,
    /// How many have heroes. The spectators are numbered after them.
    pub(crate) size: u32,
    pub(crate) players: Arc<Players>,
    pub(crate) private_rooms: PrivateRooms,
    pub(crate) joining: Semaphore,
    /// Set if a join finds no server before any has succeeded, so that the rest need not try.
    pub(crate) unreachable: OnceLock<String>,
    over: AtomicBool,
    roster: Mutex<Roster>,
    pub(crate) roster_changed: Notify,
    /// Several, so that threads seldom wait for each other.
    tallies: Vec<Mutex<Tally>>,
    last_game: Mutex<Option<Arc<Game>>>,
    /// The room and the hero that each bot had last, for spectators to watch.
    whereabouts: Mutex<BTreeMap<u32, (String, EntityId)>>,
}

impl Swarm {
    fn new(options: &Arc<Options>, players: &Arc<Players>, size: u32, start: Instant) -> Self {
        Self {
            options: Arc::clone(options),
            size,
            players: Arc::clone(players),
            private_rooms: PrivateRooms::default(),
            joining: Semaphore::new(MAX_JOINING),
            unreachable: OnceLock::new(),
            over: AtomicBool::new(false),
            roster: Mutex::new(Roster::new(start)),
            roster_changed: Notify::new(),
            tallies: (0..2 * options.threads() - 1).map(|_| Mutex::default()).collect(),
            last_game: Mutex::new(None),
            whereabouts: Mutex::default(),
        }
    }

    /// Bots look at this whenever they wake, which is at least once a tick.
    pub(crate) fn is_over(&self) -> bool {
        self.over.load(Ordering::Relaxed)
    }

    /// Sleeps until `end`, or until the run is over.
    pub(crate) async fn doze_until(&self, end: Instant) {
        while Instant::now() < end && !self.is_over() {
            sleep_until(end.min(Instant::now() + DOZE)).await;
        }
    }

    /// Counts a bot as kept waiting, from now until this is dropped or the run is over.
    pub(crate) async fn count_wait(&self, bot: u32) -> Infallible {
        let since = Instant::now();
        while !self.is_over() {
            self.tally(bot).waited(since.elapsed());
            sleep_until(Instant::now() + DOZE).await;
        }
        std::future::pending().await
    }

    pub(crate) fn size_with_spectators(&self) -> u32 {
        self.size + self.options.spectators
    }

    pub(crate) fn is_spectator(&self, bot: u32) -> bool {
        bot >= self.size
    }

    pub(crate) fn name_of(&self, bot: u32) -> String {
        match bot.checked_sub(self.size) {
            Some(spectator) => format!("spectator-{}", spectator + 1),
            None => format!("bot-{}", bot + 1),
        }
    }

    /// The room of a bot that is picked at random.
    pub(crate) fn some_room(&self, dice: &mut Dice) -> Option<String> {
        let whereabouts = lock(&self.whereabouts);
        whereabouts.values().nth(dice.below(whereabouts.len())).map(|(room, _)| room.clone())
    }

    pub(crate) fn hero_in(&self, room: &str) -> Option<EntityId> {
        lock(&self.whereabouts).values().find(|(its, _)| its == room).map(|&(_, hero)| hero)
    }

    pub(crate) fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }

    pub(crate) fn tally(&self, bot: u32) -> MutexGuard<'_, Tally> {
        lock(&self.tallies[bot as usize % self.tallies.len()])
    }

    /// All that has been counted since the last call.
    pub(crate) fn take_tallies(&self) -> Tally {
        let mut total = Tally::default();
        for tally in &self.tallies {
            let taken = std::mem::take(&mut *lock(tally));
            total.add(&taken);
        }
        total
    }

    pub(crate) fn joined(
        &self,
        bot: u32,
        entrance: Entrance,
        asked: Instant,
        room: &str,
        was_redirected: bool,
    ) {
        let mut roster = self.roster();
        roster.joined(Instant::now(), entrance, self.is_spectator(bot));
        roster.stop_waiting_for(bot);
        roster.join_times.record(asked.elapsed());
        roster.count.redirects += u64::from(was_redirected);
        if entrance == Entrance::First {
            roster.rooms.insert(room.to_owned());
        }
        self.roster_changed.notify_one();
    }

    /// Notes who and where a welcome says that a bot is.
    pub(crate) fn welcomed(&self, bot: u32, welcome: &Welcome) {
        if self.players.note(self.name_of(bot), welcome) {
            self.roster().count.changed_players += 1;
        }
        if let Some(hero) = welcome.hero {
            lock(&self.whereabouts).insert(bot, (welcome.room.clone(), hero));
        }
    }

    pub(crate) fn ended(&self, bot: u32, mishap: Mishap, cause: &str) {
        self.roster().stop_waiting_for(bot);
        self.roster().ended(mishap, cause);
        self.roster_changed.notify_one();
    }

    pub(crate) fn game(&self, welcome: &Welcome) -> Result<Arc<Game>, DecodeError> {
        let mut last = lock(&self.last_game);
        match &*last {
            Some(game) if game.is_same(welcome) => Ok(Arc::clone(game)),
            _ => Ok(Arc::clone(last.insert(Arc::new(Game::new(welcome)?)))),
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) async fn run(
    options: &Arc<Options>,
    players: &Arc<Players>,
    size: u32,
    interrupt: &CancellationToken,
) -> Run {
    let (start, date) = (Instant::now(), SystemTime::now());
    let swarm = Arc::new(Swarm::new(options, players, size, start));
    let mut bots = tokio::spawn(launch(Arc::clone(&swarm), start));
    let mut watch = Watch::new(&swarm, start, interrupt);

    watch.until_all_have_joined().await;
    // Before the line below, on which a crash test may act.
    let saved_early = players.save();
    let connected = swarm.roster().count.connected;
    if connected > 0 {
        let seconds = start.elapsed().as_secs_f64();
        watch.progress.say(&format!("joined: {connected} of {size} bots in {seconds:.1} s"));
    }
    watch.for_time("warming up", options.warmup()).await;
    let measured_from = watch.elapsed();
    let mut measured = watch.for_time("measuring", options.duration).await;

    swarm.over.store(true, Ordering::Relaxed);
    if timeout(2 * bot::CLOSE_WAIT, &mut bots).await.is_err() {
        bots.abort();
    }
    swarm.roster().close();
    // What bots count as they leave is the waits that the end cut short.
    let last_words = watch.take_span().tally;
    measured.tally.ack.add(&last_words.ack);
    measured.tally.gap.add(&last_words.gap);

    let tick_rate = lock(&swarm.last_game).as_ref().map(|game| game.tick_rate);
    let mut run = Run::new(options, date, size, tick_rate, &swarm.roster(), &measured);
    run.measured_from = ratio(measured_from.as_secs_f64(), 1.0);
    run.timeline = watch.timeline;
    run.faults.extend(saved_early.and(players.save()).err());
    if interrupt.is_cancelled() {
        run.faults.push("the run was interrupted".into());
    }
    run
}

/// Starts each bot at its time on the ramp, and waits for them all.
async fn launch(swarm: Arc<Swarm>, start: Instant) {
    let mut bots = JoinSet::new();
    for index in 0..swarm.size {
        let due = start + swarm.options.ramp.mul_f64(f64::from(index) / f64::from(swarm.size));
        if due > Instant::now() && swarm.unreachable.get().is_none() {
            sleep_until(due).await;
        }
        if swarm.is_over() {
            break;
        }
        bots.spawn(bot::run(Arc::clone(&swarm), index));
    }
    if swarm.options.spectators > 0 {
        // Only now are there rooms to watch.
        while swarm.roster().settled < swarm.size && !swarm.is_over() {
            sleep_until(Instant::now() + DOZE / 5).await;
        }
        for spectator in 0..swarm.options.spectators {
            bots.spawn(bot::run(Arc::clone(&swarm), swarm.size + spectator));
        }
    }
    while let Some(outcome) = bots.join_next().await {
        if let Err(panic) = outcome {
            swarm.roster().ended(Mishap::Failed, &format!("pincer-bot has a bug: {panic}"));
        }
    }
}
