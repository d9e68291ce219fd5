//! The task that serves the sockets of some of a room's players.
//!
//! Input matters only when a tick begins, so nothing wakes for it. A relay reads each socket once
//! just before the tick, and writes it once just after: two system calls for a client, and no
//! polling of readiness, task switch or thread switch.

use std::mem::take;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_room::{Command, Tick};
use tokio::sync::{mpsc, oneshot};

use super::player::{Player, Scratch, Sent};
use crate::connection::{Connection, Line};
use crate::server::{Seat, Server};
use crate::session::Ending;
use crate::socket::Traffic;

/// Enough to make a task's own cost vanish, and few enough to share a room between cores.
const MAX_PLAYERS: usize = 128;
/// A room collects each read before it asks for another, so at most write, read, write wait.
const MAX_ORDERS: usize = 4;
/// How soon a message that the kernel did not take whole is tried again, while that helps.
const RETRY: Duration = Duration::from_millis(3);

/// The relay's task has panicked.
pub(super) struct RelayFailed;

/// A player with all that it holds.
pub(super) struct Seated {
    pub(super) seat: Seat,
    pub(super) connection: Connection,
    pub(super) player: Player,
}

enum Order {
    Read(oneshot::Sender<Vec<Command>>),
    Write { tick: Arc<Tick>, newcomers: Vec<Seated> },
}

/// A room's handle on a relay. Dropping it ends the relay and its connections.
pub(super) struct Relay {
    orders: mpsc::Sender<Order>,
    reading: Option<oneshot::Receiver<Vec<Command>>>,
    newcomers: Vec<Seated>,
    players: usize,
}

impl Relay {
    pub(super) fn start(server: &Arc<Server>, first: Seated) -> Self {
        let (orders, inbox) = mpsc::channel(MAX_ORDERS);
        let task = Task { server: server.clone(), players: Vec::new(), commands: Vec::new() };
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
        let (reply, reading) = oneshot::channel();
        self.reading = Some(reading);
        self.orders.send(Order::Read(reply)).await.map_err(|_| RelayFailed)
    }

    /// Waits for the read that is under way, if any. Nothing is lost if this is cancelled.
    pub(super) async fn collect(&mut self, commands: &mut Vec<Command>) -> Result<(), RelayFailed> {
        let Some(reading) = &mut self.reading else { return Ok(()) };
        let read = reading.await.map_err(|_| RelayFailed)?;
        self.reading = None;
        self.players -= read.iter().filter(|each| matches!(each, Command::Leave { .. })).count();
        commands.extend(read);
        Ok(())
    }

    /// Has each player sent its view of `tick`.
    pub(super) async fn write(&mut self, tick: Arc<Tick>) -> Result<(), RelayFailed> {
        let order = Order::Write { tick, newcomers: take(&mut self.newcomers) };
        self.orders.send(order).await.map_err(|_| RelayFailed)
    }
}

struct Task {
    server: Arc<Server>,
    players: Vec<Seated>,
    /// For the room's next tick.
    commands: Vec<Command>,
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
                Some(Order::Write { tick, newcomers }) => {
                    self.players.extend(newcomers);
                    is_draining = self.write(&tick);
                }
                None => return,
            }
        }
    }

    fn read(&mut self) -> Vec<Command> {
        let began = Instant::now();
        self.commands.reserve(self.players.len());
        self.serve_each(|player, line, commands| player.read(line, began, commands));
        self.server.metrics.read_seconds.inc_by(began.elapsed().as_secs_f64());
        take(&mut self.commands)
    }

    /// Says whether some socket is taking bytes but has more to take.
    fn write(&mut self, tick: &Tick) -> bool {
        let began = Instant::now();
        let (mut sent, mut skipped, mut is_draining) = (0, 0, false);
        let mut scratch = Scratch::default();
        self.serve_each(|player, line, _| {
            is_draining |= Player::drain(line)?;
            match player.write(line, tick, &mut scratch)? {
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

    /// Runs `serve` on each player, and sees off those for whom it fails.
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
        while let Some(Seated { player, connection, .. }) = self.players.get_mut(index) {
            let line = connection.line();
            let outcome = serve(player, line, &mut self.commands);
            traffic += line.socket.take_traffic();
            match outcome {
                Ok(()) => index += 1,
                Err(ending) => {
                    let Seated { seat, connection, player } = self.players.swap_remove(index);
                    // The seat first: a client that has seen the close can have it again.
                    drop(seat);
                    connection.end(ending);
                    self.commands.push(player.leave());
                }
            }
        }
        self.server.metrics.count_traffic(traffic);
    }
}
