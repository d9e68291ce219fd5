//! The task that serves the sockets of some of a room's players.
//!
//! Input matters only when a tick begins, so nothing wakes for it. A relay reads each socket once
//! just before the tick, and writes it once just after: two system calls for a client, and no
//! polling of readiness, task switch or thread switch.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use pincer_room::{Command, SeatId, Tick};
use tokio::sync::{mpsc, oneshot};

use super::player::{Player, Scratch, Sent};
use crate::connection::{Connection, Line};
use crate::server::Server;
use crate::session::{Dialect, Ending};
use crate::socket::Traffic;

/// Enough to make a task's own cost vanish, and few enough to share a room between cores.
const MAX_PLAYERS: usize = 128;
/// A room collects each read before it asks for another, so at most write, read, write wait.
const MAX_ORDERS: usize = 4;
/// How soon a message that the kernel did not take whole is tried again, while that helps.
const RETRY: Duration = Duration::from_millis(3);

/// The relay's task has panicked.
pub(super) struct RelayFailed;

/// A player with its connection.
pub(super) struct Seated {
    pub(super) connection: Connection,
    pub(super) player: Player,
}

/// What all of a room's relays are given after a tick.
pub(super) struct Dispatch {
    pub(super) tick: Tick,
    pub(super) dialect: Dialect,
    pub(super) errands: Errands,
}

/// What the host, rather than the room, has for some seats.
#[derive(Default)]
pub(super) struct Errands {
    pub(super) notices: BTreeMap<SeatId, Vec<Bytes>>,
    /// These connections go back to the room once the tick is written.
    pub(super) recalls: BTreeSet<SeatId>,
}

/// What relays have for the room's next tick.
#[derive(Default)]
pub(super) struct Heard {
    pub(super) commands: Vec<Command>,
    /// Connections that have ended or, with no ending, were recalled. No more comes from them.
    pub(super) parted: Vec<(SeatId, Connection, Option<Ending>)>,
}

enum Order {
    Read(oneshot::Sender<Heard>),
    Write { dispatch: Arc<Dispatch>, newcomers: Vec<Seated> },
    RecallAll(oneshot::Sender<Heard>),
}

/// A room's handle on a relay. Dropping it ends the relay and its connections.
pub(super) struct Relay {
    orders: mpsc::Sender<Order>,
    reading: Option<oneshot::Receiver<Heard>>,
    newcomers: Vec<Seated>,
    players: usize,
}

impl Relay {
    pub(super) fn start(server: &Arc<Server>, first: Seated) -> Self {
        let (orders, inbox) = mpsc::channel(MAX_ORDERS);
        let task = Task { server: server.clone(), players: Vec::new(), heard: Heard::default() };
        server.spawn_on_pool(task.run(inbox));
        Self { orders, reading: None, newcomers: vec![first], players: 1 }
    }

    pub(super) fn has_space(&self) -> bool {
        self.players < MAX_PLAYERS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players == 0
    }

    /// Adds a player, whose first snapshot is the next that is written.
    pub(super) fn add(&mut self, player: Seated) {
        self.newcomers.push(player);
        self.players += 1;
    }

    /// Has the sockets read. [`Self::collect`] must finish before this is called again.
    pub(super) async fn read(&mut self) -> Result<(), RelayFailed> {
        self.ask(Order::Read).await
    }

    /// Waits for the read that is under way, if any. Nothing is lost if this is cancelled.
    pub(super) async fn collect(&mut self, heard: &mut Heard) -> Result<(), RelayFailed> {
        let Some(reading) = &mut self.reading else { return Ok(()) };
        let read = reading.await;
        self.reading = None;
        let Heard { commands, parted } = read.map_err(|_| RelayFailed)?;
        self.players -= parted.len();
        heard.commands.extend(commands);
        heard.parted.extend(parted);
        Ok(())
    }

    /// Has each player sent its part of a tick.
    pub(super) async fn write(&mut self, dispatch: Arc<Dispatch>) -> Result<(), RelayFailed> {
        let order = Order::Write { dispatch, newcomers: take(&mut self.newcomers) };
        self.orders.send(order).await.map_err(|_| RelayFailed)
    }

    /// Ends the relay, and takes back every connection.
    pub(super) async fn finish(mut self, heard: &mut Heard) -> Result<(), RelayFailed> {
        self.collect(heard).await?;
        self.ask(Order::RecallAll).await?;
        self.collect(heard).await
    }

    async fn ask(
        &mut self,
        order: impl FnOnce(oneshot::Sender<Heard>) -> Order,
    ) -> Result<(), RelayFailed> {
        let (reply, reading) = oneshot::channel();
        self.reading = Some(reading);
        self.orders.send(order(reply)).await.map_err(|_| RelayFailed)
    }
}

struct Task {
    server: Arc<Server>,
    players: Vec<Seated>,
    heard: Heard,
}

impl Task {
    async fn run(mut self, mut orders: mpsc::Receiver<Order>) {
        let mut is_draining = false;
        loop {
            let order = if is_draining {
                tokio::select! {
                    biased;
                    order = orders.recv() => order,
                    () = self.server.sleep_until(Instant::now() + RETRY) => {
                        is_draining = self.drain();
                        continue;
                    }
                }
            } else {
                orders.recv().await
            };
            match order {
                Some(Order::Read(reply)) => drop(reply.send(self.read())),
                Some(Order::Write { dispatch, newcomers }) => {
                    self.players.extend(newcomers);
                    is_draining = self.write(&dispatch);
                    self.recall(|seat| dispatch.errands.recalls.contains(&seat));
                }
                Some(Order::RecallAll(reply)) => {
                    self.recall(|_| true);
                    drop(reply.send(take(&mut self.heard)));
                }
                None => return,
            }
        }
    }

    fn read(&mut self) -> Heard {
        let began = Instant::now();
        self.heard.commands.reserve(self.players.len());
        self.serve_each(|player, line, commands| player.read(line, began, commands));
        self.server.metrics.read_seconds.inc_by(began.elapsed().as_secs_f64());
        take(&mut self.heard)
    }

    /// Says whether some socket is taking bytes but has more to take.
    fn write(&mut self, Dispatch { tick, dialect, errands }: &Dispatch) -> bool {
        let began = Instant::now();
        let (mut sent, mut skipped, mut is_draining) = (0, 0, false);
        let mut scratch = Scratch::default();
        self.serve_each(|player, line, _| {
            // A seat that has just been emptied has none, and is being recalled.
            let Some(view) = tick.seat(player.seat) else { return Ok(()) };
            player.post(line, &view.mail, dialect);
            for notice in errands.notices.get(&player.seat).into_iter().flatten() {
                line.post(vec![notice.clone()]);
            }
            is_draining |= Player::drain(line)?;
            match player.write(line, view, &mut scratch)? {
                Sent::Whole => sent += 1,
                Sent::Part => (sent, is_draining) = (sent + 1, true),
                Sent::Nothing => skipped += 1,
            }
            Ok(())
        });
        let metrics = &self.server.metrics;
        metrics.snapshots.inc_by(sent);
        metrics.skipped_snapshots.inc_by(skipped);
        metrics.write_seconds.inc_by(began.elapsed().as_secs_f64());
        is_draining
    }

    /// Says the same as [`Self::write`].
    fn drain(&mut self) -> bool {
        let began = Instant::now();
        let mut is_draining = false;
        self.serve_each(|_, line, _| Player::drain(line).map(|more| is_draining |= more));
        self.server.metrics.write_seconds.inc_by(began.elapsed().as_secs_f64());
        is_draining
    }

    fn recall(&mut self, is_wanted: impl Fn(SeatId) -> bool) {
        let recalled = self.players.extract_if(.., |seated| is_wanted(seated.player.seat));
        self.heard.parted.extend(recalled.map(|it| (it.player.seat, it.connection, None)));
    }

    /// Runs `serve` on each player, and parts with those for whom it fails.
    fn serve_each(
        &mut self,
        mut serve: impl FnMut(
            &mut Player,
            &mut Line<TcpStream>,
            &mut Vec<Command>,
        ) -> Result<(), Ending>,
    ) {
        let mut traffic = Traffic::default();
        let mut index = 0;
        while let Some(Seated { player, connection }) = self.players.get_mut(index) {
            let line = connection.line();
            let outcome = serve(player, line, &mut self.heard.commands);
            traffic += line.socket.take_traffic();
            match outcome {
                Ok(()) => index += 1,
                Err(ending) => {
                    let Seated { connection, player } = self.players.swap_remove(index);
                    self.heard.parted.push((player.seat, connection, Some(ending)));
                }
            }
        }
        self.server.metrics.count_traffic(traffic);
    }
}
