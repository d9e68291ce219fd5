//! The task that owns a room and keeps its time.
//!
//! Each tick it has its [relays](relay) read their sockets, gives what they read and what the desk
//! has ordered to the room's [keeper], steps it, and hands the relays the result to write. Relays
//! are tasks in the same pool, so a large room's sockets are served by every core, and a small
//! room's whole tick stays on one thread.

pub(crate) mod keeper;
mod player;
pub(crate) mod relay;
pub(crate) mod schedule;
mod stopwatch;

use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::{Blueprint, Opening};
use tokio::sync::mpsc;

use crate::admission;
use crate::connection::Connection;
use crate::desk::{Order, Report, RoomId};
use crate::memory::Account;
use crate::metrics::Share;
use crate::recording::{self, RecordingFile};
use crate::server::Server;
use crate::session::{Dialect, refusal};
use keeper::{Effect, Keeper};
use relay::roster::{Errands, Inbound, Outbound, Seated};
use relay::{Relay, RelayFailed};
use schedule::Schedule;
use stopwatch::Stopwatch;

/// A room waits no longer than this for others to give back their memory,
const MEMORY_PATIENCE: Duration = Duration::from_secs(1);
/// and looks this often.
const MEMORY_POLL: Duration = Duration::from_millis(2);

/// The way into a room. It needs no bound of its own: every order stands for a connection, a seat,
/// a script's request or an act of the operator.
pub(crate) type Inbox = mpsc::UnboundedSender<Order<Connection>>;

/// Starts a room. Its world is made in the pool, since the caller holds the desk's lock.
pub(crate) fn open(
    server: &Arc<Server>,
    id: RoomId,
    game: Arc<Blueprint>,
    opening: Opening,
) -> Inbox {
    let (inbox, orders) = mpsc::unbounded_channel();
    server.spawn_room(live(server.clone(), id, game, opening, orders));
    inbox
}

/// A room's whole life. However it ends, the room is unlisted and each connection is told why.
async fn live(
    server: Arc<Server>,
    id: RoomId,
    game: Arc<Blueprint>,
    opening: Opening,
    orders: mpsc::UnboundedReceiver<Order<Connection>>,
) {
    let code = opening.code.clone();
    tracing::info!(room = %code, mode = opening.mode, seed = opening.seed, "room opened");
    let _listed = Share::new(&server.metrics.rooms, 1);
    let account = server.memory.account(id);
    wait_for_memory(&server, &account).await;
    // Outside the future, so that a room which has panicked can still be saved.
    let mut host = None;
    let run =
        async { host.insert(Host::new(&server, id, game, opening, orders, account)).run().await };
    if let Ok(Ok(())) = AssertUnwindSafe(run).catch_unwind().await {
        tracing::info!(room = %code, "room closed");
    } else {
        server.metrics.room_failures.inc();
        tracing::error!(room = %code, "room failed");
        // If the room is too broken for this, its last checkpoint stands.
        let _ = catch_unwind(AssertUnwindSafe(|| host.as_mut().map(Host::checkpoint)));
    }
    if let Some(host) = &mut host {
        host.end_recording();
    }
    server.room_ended(id);
}

async fn wait_for_memory(server: &Server, account: &Account<'_>) {
    let mut waited = Duration::ZERO;
    while account.must_wait() && waited < MEMORY_PATIENCE {
        server.sleep_until(Instant::now() + MEMORY_POLL).await;
        waited += MEMORY_POLL;
    }
}

/// Runs a room's script. If that may take long, the thread's other rooms first move to a new one.
fn isolate<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    if is_heavy { tokio::task::block_in_place(work) } else { work() }
}

struct Host<'a> {
    server: &'a Arc<Server>,
    id: RoomId,
    code: String,
    orders: mpsc::UnboundedReceiver<Order<Connection>>,
    keeper: Keeper<Connection>,
    relays: Vec<Relay>,
    inbound: Inbound<Connection>,
    errands: Errands,
    recording: Option<RecordingFile>,
    /// Last, so that it is dropped after the room.
    account: Account<'a>,
}

impl<'a> Host<'a> {
    fn new(
        server: &'a Arc<Server>,
        id: RoomId,
        game: Arc<Blueprint>,
        opening: Opening,
        orders: mpsc::UnboundedReceiver<Order<Connection>>,
        mut account: Account<'a>,
    ) -> Self {
        let code = opening.code.clone();
        let mut keeper = Keeper::new(game, opening.clone(), server.timing, Instant::now());
        account.set(keeper.room().memory());
        let recording = server.recordings.as_ref().map(|recordings| {
            let header = recording::header(opening);
            keeper.start_recording(&header);
            recordings.create(&header)
        });
        let (relays, inbound, errands) = Default::default();
        Self { server, id, code, orders, keeper, relays, inbound, errands, recording, account }
    }

    async fn run(&mut self) -> Result<(), RelayFailed> {
        loop {
            if let Some(why) = self.play().await? {
                return self.close(why).await;
            }
        }
    }

    /// Runs ticks until the room must close, and says why; or until its game is reloaded.
    async fn play(&mut self) -> Result<Option<ErrorCode>, RelayFailed> {
        let (server, game) = (self.server, self.keeper.room().blueprint().clone());
        let metrics = &server.metrics;
        let room = self.keeper.room();
        let mut heroes = Share::new(&metrics.heroes, room.hero_count());
        let mut monsters = Share::new(&metrics.monsters, room.monster_count());
        let mut dialect = Dialect::of(&game);
        let patience = Duration::from_secs(1) / game.tick_rate() / 4;
        let mut schedule =
            Schedule::new(server.started, self.id.ordinal(), game.tick_rate(), Instant::now());
        loop {
            let due = schedule.due();
            self.sleep_until(due).await;
            self.gather(due + patience).await?;
            wait_for_memory(server, &self.account).await;
            if self.account.must_close() {
                self.give_up_memory();
                self.inbound.deliver(&mut self.keeper, Instant::now());
                return Ok(Some(ErrorCode::RoomClosed));
            }

            let mut watch = Stopwatch::start(metrics, due);
            let tick = isolate(self.keeper.room().is_heavy(), || {
                self.inbound.deliver(&mut self.keeper, watch.began);
                self.take_orders(watch.began);
                self.keeper.step(watch.began, |phase| watch.lap(phase))
            });
            let ended = watch.stop();

            let is_reloaded = !Arc::ptr_eq(&game, self.keeper.room().blueprint());
            if is_reloaded {
                dialect = Dialect::of(self.keeper.room().blueprint());
            }
            self.account.set(self.keeper.room().memory());
            heroes.set(self.keeper.room().hero_count());
            monsters.set(self.keeper.room().monster_count());
            self.perform();
            let errands = take(&mut self.errands);
            self.publish(Outbound { tick, dialect: dialect.clone(), errands }).await?;
            self.write_recording();
            self.checkpoint_if_due(ended).await;

            metrics.skipped_ticks.inc_by(schedule.advance(ended));
            let why = self.reason_to_close();
            if why.is_some() || is_reloaded {
                return Ok(why);
            }
        }
    }

    fn give_up_memory(&mut self) {
        let room = self.keeper.room();
        let (mib, heroes) = (room.memory() >> 20, room.hero_count());
        tracing::error!(room = %self.code, mib, heroes, "saving and closing a room to free memory");
        self.server.at_desk(|desk, now| desk.report(self.id, Report::Closing, now));
        let message = "the server ran short of memory, so it saved and closed this room";
        self.keeper.close(Refusal::new(ErrorCode::RoomClosed, message));
    }

    fn reason_to_close(&self) -> Option<ErrorCode> {
        if self.server.is_stopping() {
            return Some(ErrorCode::ShuttingDown);
        }
        let is_idle = self.keeper.room().hero_count() == 0
            && self.server.at_desk(|desk, now| desk.close_if_idle(self.id, now));
        is_idle.then_some(ErrorCode::RoomClosed)
    }

    async fn close(&mut self, why: ErrorCode) -> Result<(), RelayFailed> {
        isolate(self.keeper.room().is_heavy(), || self.keeper.close(refusal(why)));
        self.orders.close();
        self.take_orders(Instant::now());
        self.checkpoint();
        if why == ErrorCode::ShuttingDown {
            // A client that is told joins another node at once, and must find its save there.
            self.server.until_saves_settle_or_late().await;
        }
        for relay in take(&mut self.relays) {
            relay.finish(&mut self.inbound).await?;
        }
        self.inbound.deliver(&mut self.keeper, Instant::now());
        self.checkpoint();
        Ok(())
    }

    async fn sleep_until(&self, due: Instant) {
        if due > Instant::now() {
            self.server.sleep_until(due).await;
        } else if self.relays.is_empty() {
            // A late room with players gives other rooms their turn as it waits for its relays.
            tokio::task::yield_now().await;
        }
    }

    /// Collects what players have sent.
    ///
    /// A relay that misses `deadline` is not waited for, and its commands go into the next tick: a
    /// room that is short of time so simulates while other threads serve its sockets. The next tick
    /// does wait, which keeps relays from falling further behind. They never wait on a socket.
    async fn gather(&mut self, deadline: Instant) -> Result<(), RelayFailed> {
        let inbound = &mut self.inbound;
        for relay in &mut self.relays {
            relay.collect(inbound).await?;
        }
        self.relays.retain(|relay| !relay.is_empty());
        for relay in &mut self.relays {
            relay.read().await?;
        }
        if Instant::now() >= deadline {
            return Ok(());
        }
        let all = async {
            for relay in &mut self.relays {
                relay.collect(inbound).await?;
            }
            Ok(())
        };
        tokio::select! {
            biased;
            outcome = all => outcome,
            () = self.server.sleep_until(deadline) => Ok(()),
        }
    }

    fn take_orders(&mut self, now: Instant) {
        self.keeper.take_orders(|| self.orders.try_recv().ok(), now);
    }

    async fn checkpoint_if_due(&mut self, now: Instant) {
        let is_due = self.keeper.is_checkpoint_due(now);
        if is_due {
            // The relays may be queued behind this task, and the tick's snapshots go first.
            tokio::task::yield_now().await;
        }
        let began = Instant::now();
        self.keeper.checkpoint_if_due(now);
        self.perform();
        if is_due {
            self.server.metrics.checkpoint_seconds.observe(began.elapsed().as_secs_f64());
        }
    }

    fn write_recording(&mut self) {
        let Some(file) = &self.recording else { return };
        file.write(self.keeper.take_recorded());
        if file.has_stopped() {
            self.end_recording();
        }
    }

    fn end_recording(&mut self) {
        if let Some(file) = self.recording.take() {
            file.write(self.keeper.stop_recording());
        }
    }

    fn checkpoint(&mut self) {
        self.keeper.checkpoint(Instant::now());
        self.perform();
    }

    /// Does what the keeper needs done.
    fn perform(&mut self) {
        for effect in self.keeper.take_effects() {
            match effect {
                Effect::Attach { seat, client, visit, has_hero } => {
                    let credentials = admission::credentials(self.server, &visit, has_hero);
                    self.attach(Seated::new(seat, client, credentials));
                }
                Effect::Recall(seat) => self.errands.recall(seat),
                Effect::Notify(seat, notice) => self.errands.notify(seat, notice),
                Effect::End(client, ending) => client.end(ending),
                Effect::Report(report) => {
                    self.server.at_desk(|desk, now| desk.report(self.id, report, now));
                }
                // Quoted, since a script may print what a player has sent.
                Effect::Log { is_error: true, text } => {
                    tracing::error!(room = %self.code, text, "script");
                }
                Effect::Log { text, .. } => tracing::info!(room = %self.code, text, "script"),
            }
        }
    }

    fn attach(&mut self, seated: Seated<Connection>) {
        match self.relays.iter_mut().find(|relay| relay.has_space()) {
            Some(relay) => relay.add(seated),
            None => self.relays.push(Relay::start(self.server, seated)),
        }
    }

    async fn publish(&mut self, outbound: Outbound) -> Result<(), RelayFailed> {
        let outbound = Arc::new(outbound);
        for relay in &mut self.relays {
            relay.write(outbound.clone()).await?;
        }
        Ok(())
    }
}
