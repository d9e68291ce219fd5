//! One bot: one task, one socket and one timer.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use pincer_bot::{Connection, Error, Incoming};
use pincer_protocol::message::{ClientMessage, Join};
use pincer_protocol::{EntityId, EventKind, Input, Replica, SnapshotHeader};
use tokio::time::{Instant, sleep_until, timeout};

use crate::brain::Brain;
use crate::dice::Dice;
use crate::game::Game;
use crate::link::{Delay, Stalls};
use crate::pace::Pace;
use crate::roster::Mishap;
use crate::swarm::Swarm;
use crate::tally::Tally;

/// How long a bot that leaves waits for the server to close its side.
pub(crate) const CLOSE_WAIT: Duration = Duration::from_secs(2);
/// How often a stalled bot looks whether the run is over.
const DOZE: Duration = Duration::from_millis(250);

/// Joins and plays, and with churn does so again and again, until the run is over or it fails.
pub(crate) async fn run(swarm: Arc<Swarm>, index: u32) {
    let mut dice = Dice::new(swarm.options.seed, index);
    for first in (0..).map(|joins: u64| joins == 0) {
        // Boxed, or the handshake's state would be part of the task for good.
        let joined = Box::pin(join(&swarm, index, first)).await;
        let (mut connection, hero, game) = match joined {
            Ok(joined) => joined,
            Err(_) if swarm.is_over() => return,
            Err(cause) => {
                return swarm
                    .ended(if first { Mishap::Failed } else { Mishap::FailedAgain }, &cause);
            }
        };
        let mut session = Session::new(&swarm, index, hero, game, &mut dice);
        session.bytes_counted = connection.bytes_received();
        let outcome = session.play(&mut connection).await;
        session.count_unanswered(Instant::now());
        swarm.roster().left(Instant::now());
        match outcome {
            Ok(()) => drop(timeout(CLOSE_WAIT, connection.close()).await),
            Err(error @ Error::Decode(_)) => {
                return swarm.ended(Mishap::Desync, &error.to_string());
            }
            Err(error) => return swarm.ended(Mishap::Dropped, &error.to_string()),
        }
        if swarm.is_over() {
            return;
        }
    }
}

async fn join(
    swarm: &Swarm,
    index: u32,
    first: bool,
) -> Result<(Connection, EntityId, Arc<Game>), String> {
    let _turn = swarm.joining.acquire().await;
    if let Some(cause) = swarm.unreachable.get().filter(|_| first) {
        return Err(cause.clone());
    }
    let (options, start) = (&swarm.options, Instant::now());
    let mut join = Join::new(format!("bot-{}", index + 1));
    join.room.clone_from(&options.room);
    let cause = match timeout(options.timeout, Connection::open(&options.url, join)).await {
        Ok(Ok((connection, welcome))) => {
            let (hero, room) = (welcome.hero.unwrap_or_default(), welcome.room.clone());
            let game = swarm.game(welcome).map_err(|error| format!("bad welcome: {error}"))?;
            swarm.joined(start, &room, first);
            return Ok((connection, hero, game));
        }
        Ok(Err(refused @ Error::Refused(_))) => return Err(refused.to_string()),
        Ok(Err(error)) => error.to_string(),
        Err(_) => format!("no welcome from {} within {:?}", options.url, options.timeout),
    };
    if swarm.roster().count.connected == 0 {
        swarm.unreachable.get_or_init(|| cause.clone());
    }
    Err(cause)
}

/// A bot's state from one join to the leave that follows.
struct Session<'a> {
    swarm: &'a Swarm,
    index: u32,
    hero: EntityId,
    game: Arc<Game>,
    /// `None` outside the decode sample.
    replica: Option<Replica>,
    brain: Brain,
    pace: Pace,
    inbound: Delay<Bytes>,
    outbound: Delay<Input>,
    stalls: Stalls,
    /// When it joined, or last came out of a stall. It is not late for what was due before.
    awake_since: Instant,
    heard_at: Instant,
    leave_at: Option<Instant>,
    last_snapshot: Option<(SnapshotHeader, Instant)>,
    bytes_counted: u64,
}

impl<'a> Session<'a> {
    fn new(swarm: &'a Swarm, index: u32, hero: EntityId, game: Arc<Game>, dice: &mut Dice) -> Self {
        let (options, now) = (&swarm.options, Instant::now());
        // Players' clocks are not in step with each other, or with the server's.
        let phase = dice.time_up_to(Duration::from_secs(1) / game.tick_rate);
        let decodes = index < options.decoding(swarm.size);
        Self {
            swarm,
            index,
            hero,
            replica: decodes.then(|| Replica::new(Arc::clone(&game.grid))),
            brain: Brain::new(options.style, hero, dice.split()),
            pace: Pace::new(now + phase, game.tick_rate),
            inbound: Delay::new(&options.network, dice.split()),
            outbound: Delay::new(&options.network, dice.split()),
            stalls: Stalls::new(options.network, dice.split(), now),
            awake_since: now,
            heard_at: now,
            leave_at: options.network.churn.map(|mean| now + dice.time_about(mean)),
            last_snapshot: None,
            bytes_counted: 0,
            game,
        }
    }

    /// Returns when it is time to leave.
    async fn play(&mut self, connection: &mut Connection) -> Result<(), Error> {
        let mut timer = pin!(sleep_until(self.pace.next_due()));
        loop {
            let incoming = tokio::select! {
                biased;
                incoming = connection.receive(), if self.inbound.has_room() => Some(incoming?),
                () = &mut timer => None,
            };
            let now = Instant::now();
            if self.swarm.is_over() || self.leave_at.is_some_and(|leave| leave <= now) {
                return Ok(());
            }
            if let Some(Incoming::Snapshot(frame)) = incoming {
                self.heard_at = now;
                self.inbound.push(now, frame);
            }
            self.check_silence(now)?;
            while let Some(frame) = self.inbound.pop(now) {
                self.read_snapshot(&frame, now, connection.bytes_received())?;
            }
            self.think(now);
            while let Some(input) = self.outbound.pop(now) {
                connection.send(&ClientMessage::Input(input)).await?;
            }
            if let Some(end) = self.stalls.begun(now) {
                self.stall_until(end).await;
            }
            let held = self.inbound.next_due().into_iter().chain(self.outbound.next_due());
            let wake = held.fold(self.pace.next_due(), Instant::min);
            if wake != timer.deadline() {
                timer.as_mut().reset(wake);
            }
        }
    }

    fn check_silence(&self, now: Instant) -> Result<(), Error> {
        let limit = self.swarm.options.timeout;
        if now - self.heard_at.max(self.awake_since) > limit {
            return Err(Error::Lost(format!("no snapshot for {limit:?}")));
        }
        Ok(())
    }

    fn read_snapshot(&mut self, frame: &[u8], now: Instant, bytes: u64) -> Result<(), Error> {
        let last = self.last_snapshot.map(|(header, _)| header).unwrap_or_default();
        let Some(header) = SnapshotHeader::read(frame, last)? else { return Ok(()) };
        self.replica.as_mut().map(|replica| replica.apply(frame)).transpose()?;

        let mut tally = self.swarm.tally(self.index);
        tally.snapshots += 1;
        tally.bytes += bytes - std::mem::replace(&mut self.bytes_counted, bytes);
        self.pace.acked(header.ack, now).for_each(|wait| tally.ack.record(wait));
        if let Some((_, at)) = self.last_snapshot.replace((header, now)) {
            tally.skipped_ticks +=
                u64::from(header.tick.saturating_sub(last.tick).saturating_sub(1));
            tally.gap.record(now - at);
        }
        if let Some(replica) = &self.replica {
            count_seen(replica, self.hero, &mut tally);
        }
        Ok(())
    }

    fn think(&mut self, now: Instant) {
        let due = self.pace.take_due(now);
        for seq in due.clone() {
            self.outbound.push(now, self.brain.input(seq, &self.game, self.replica.as_ref()));
        }
        if !due.is_empty() {
            let mut tally = self.swarm.tally(self.index);
            tally.inputs += due.len() as u64;
            due.for_each(|seq| tally.lag.record(now - self.pace.due(seq).max(self.awake_since)));
        }
    }

    async fn stall_until(&mut self, end: Instant) {
        while Instant::now() < end && !self.swarm.is_over() {
            sleep_until(end.min(Instant::now() + DOZE)).await;
        }
        self.awake_since = end;
    }

    /// Counts the waits that are still going on, or a server that hangs at the end would look
    /// perfect. Those short enough to be ordinary are left out.
    fn count_unanswered(&mut self, now: Instant) {
        let network = &self.swarm.options.network;
        let ordinary = Duration::from_secs(2) / self.game.tick_rate + network.latency;
        let mut tally = self.swarm.tally(self.index);
        let waits = self.pace.unanswered(now).filter(|&wait| wait > ordinary);
        waits.for_each(|wait| tally.ack.record(wait));
        if let Some(gap) = self.last_snapshot.map(|(_, at)| now - at).filter(|&gap| gap > ordinary)
        {
            tally.gap.record(gap);
        }
    }
}

fn count_seen(replica: &Replica, hero: EntityId, tally: &mut Tally) {
    tally.checksums += u64::from(replica.is_verified());
    for event in replica.events() {
        match event.kind {
            EventKind::Hit { by, .. } if by == hero => tally.hits += 1,
            EventKind::Death { target, .. } if target == hero => tally.deaths += 1,
            EventKind::Death { by, .. } if by == Some(hero) => tally.kills += 1,
            _ => {}
        }
    }
}
