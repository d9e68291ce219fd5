//! The task that owns a room and keeps its time.
//!
//! Each tick it has its [relays](relay) read their sockets, applies what they read, steps the room
//! and hands them the result to write. Relays are tasks in the same pool, so a large room's sockets
//! are served by every core, and a small room's whole tick stays on one thread.

mod player;
mod relay;
mod schedule;

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_room::{Command, Phase, Room, Tick};
use tokio::sync::mpsc;

use crate::connection::Connection;
use crate::lobby::RoomId;
use crate::metrics::{Metrics, Share};
use crate::server::{Seat, Server};
use player::Player;
use relay::{Relay, RelayFailed, Seated};
use schedule::Schedule;

/// Players let in on one tick, so that a rush does not delay those who are playing.
const JOINS_PER_TICK: usize = 256;

/// The way into a room.
pub(crate) type Door = mpsc::Sender<Arrival>;

/// A client with a seat, on its way in.
pub(crate) struct Arrival {
    pub(crate) seat: Seat,
    pub(crate) connection: Connection,
    pub(crate) name: String,
}

/// Starts a room. Its world is made in the pool, since the caller holds the lobby's lock.
pub(crate) fn open(server: &Arc<Server>, id: RoomId, code: &str) -> Door {
    let (door, arrivals) = mpsc::channel(server.seats_per_room);
    let (owned, code) = (server.clone(), code.to_owned());
    server.spawn_on_pool(async move {
        let mut host = Host { server: owned, id, code, arrivals, relays: Vec::new(), failed: true };
        host.failed = host.run().await.is_err();
    });
    door
}

/// However it ends, a panic included, its room is unlisted and each connection tells its client.
struct Host {
    server: Arc<Server>,
    id: RoomId,
    code: String,
    arrivals: mpsc::Receiver<Arrival>,
    relays: Vec<Relay>,
    failed: bool,
}

impl Host {
    async fn run(&mut self) -> Result<(), RelayFailed> {
        let server = self.server.clone();
        let metrics = &server.metrics;
        let seed = rand::random();
        tracing::info!(room = %self.code, seed, "room opened");
        let _listed = Share::new(&metrics.rooms, 1);
        let mut room = Room::new(
            server.blueprint.clone(),
            pincer_room::Opening { code: self.code.clone(), seed, ..Default::default() },
        );
        let mut heroes = Share::new(&metrics.heroes, 0);
        let mut monsters = Share::new(&metrics.monsters, 0);

        let tick_rate = server.blueprint.tick_rate();
        let patience = Duration::from_secs(1) / tick_rate / 4;
        let mut schedule =
            Schedule::new(server.started, self.id.ordinal(), tick_rate, Instant::now());
        let mut commands = Vec::new();
        while self.stays_open(&room) {
            let due = schedule.due();
            self.sleep_until(due).await;
            self.gather(&mut commands, due + patience).await?;

            let mut watch = Stopwatch::start(metrics, due);
            for command in commands.drain(..) {
                room.apply(command);
            }
            self.admit(&mut room);
            let tick = Arc::new(room.step(|phase| watch.lap(phase)));
            let ended = watch.stop();
            for output in room.take_outputs() {
                if let pincer_room::Output::Log { text, .. } = output {
                    tracing::info!(text, "script");
                }
            }

            heroes.set(room.hero_count());
            monsters.set(room.monster_count());
            self.publish(&tick).await?;
            metrics.skipped_ticks.inc_by(schedule.advance(ended));
        }
        Ok(())
    }

    fn stays_open(&self, room: &Room) -> bool {
        let is_empty = room.hero_count() == 0;
        !(self.server.is_stopping()
            || is_empty && self.server.lobby().close_if_idle(self.id, Instant::now()))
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
    async fn gather(
        &mut self,
        commands: &mut Vec<Command>,
        deadline: Instant,
    ) -> Result<(), RelayFailed> {
        for relay in &mut self.relays {
            relay.collect(commands).await?;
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
                relay.collect(commands).await?;
            }
            Ok(())
        };
        tokio::select! {
            biased;
            outcome = all => outcome,
            () = self.server.sleep_until(deadline) => Ok(()),
        }
    }

    fn admit(&mut self, room: &mut Room) {
        // A seat can be taken again before the leave that freed it has been collected.
        let space = self.server.seats_per_room - room.hero_count();
        for _ in 0..space.min(JOINS_PER_TICK) {
            let Ok(Arrival { seat, connection, name }) = self.arrivals.try_recv() else {
                break;
            };
            let id = pincer_room::SeatId(rand::random());
            room.apply(Command::Join {
                seat: id,
                entrant: Box::new(pincer_room::Entrant { name, ..Default::default() }),
            });
            let player = Player::new(id, self.server.blueprint.tick_rate());
            let seated = Seated { seat, connection, player };
            match self.relays.iter_mut().find(|relay| relay.has_space()) {
                Some(relay) => relay.add(seated),
                None => self.relays.push(Relay::start(&self.server, seated)),
            }
        }
    }

    async fn publish(&mut self, tick: &Arc<Tick>) -> Result<(), RelayFailed> {
        for relay in &mut self.relays {
            relay.write(tick.clone()).await?;
        }
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.server.lobby().close(self.id);
        if self.failed {
            self.server.metrics.room_failures.inc();
            tracing::error!(room = %self.code, "room failed");
        } else {
            tracing::info!(room = %self.code, "room closed");
        }
    }
}

/// Times one tick and its phases.
struct Stopwatch<'a> {
    metrics: &'a Metrics,
    began: Instant,
    last_lap: Instant,
}

impl<'a> Stopwatch<'a> {
    fn start(metrics: &'a Metrics, due: Instant) -> Self {
        let began = Instant::now();
        metrics.tick_delay_seconds.observe((began - due).as_secs_f64());
        Self { metrics, began, last_lap: began }
    }

    fn lap(&mut self, phase: Phase) {
        let now = Instant::now();
        self.metrics.add_phase_time(phase, (now - self.last_lap).as_secs_f64());
        self.last_lap = now;
    }

    fn stop(self) -> Instant {
        self.metrics.ticks.inc();
        self.metrics.tick_seconds.observe((self.last_lap - self.began).as_secs_f64());
        self.last_lap
    }
}
