//! A bot while it is connected: one socket and one timer.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use pincer_bot::{Connection, Error, Incoming};
use pincer_protocol::message::{ClientMessage, Look, ServerMessage, Welcome};
use pincer_protocol::{DecodeError, EntityId, EventKind, Input, Replica, SnapshotHeader};
use tokio::time::{Instant, sleep_until};

use crate::behaviour::Behaviour;
use crate::churn::{Churn, Disconnect, Disruption};
use crate::game::Game;
use crate::metrics::Metrics;
use crate::netem::{Delay, Stalls};
use crate::pacer::Pacer;
use crate::pause::Pause;
use crate::rng::Rng;
use crate::site::Site;
use crate::swarm::Swarm;

/// A server is within its rights to drop a client that stalls for longer.
const LONG_STALL: Duration = Duration::from_secs(10);

/// What a bot keeps of a welcome.
pub(crate) struct Seat {
    hero: Option<EntityId>,
    /// For a spectator, the hero that it has yet to ask to follow.
    to_follow: Option<EntityId>,
    resume: Option<Resume>,
    game: Arc<Game>,
    site: Arc<Site>,
}

pub(crate) struct Resume {
    pub(crate) secret: String,
    pub(crate) grace: Duration,
}

impl Seat {
    pub(crate) fn new(swarm: &Swarm, index: u32, welcome: &Welcome) -> Result<Self, DecodeError> {
        const DAY: f64 = 86_400.0;
        let game = swarm.game(welcome)?;
        let site = game.site(&welcome.map)?;
        swarm.welcomed(index, welcome);
        let grace = Duration::from_secs_f64(welcome.grace.clamp(0.0, DAY));
        Ok(Self {
            hero: welcome.hero,
            to_follow: welcome.hero.is_none().then(|| swarm.hero_in(&welcome.room)).flatten(),
            resume: welcome.resume.clone().map(|secret| Resume { secret, grace }),
            game,
            site,
        })
    }
}

pub(crate) struct Session<'a> {
    swarm: &'a Swarm,
    index: u32,
    rng: Rng,
    seat: Seat,
    /// `None` outside the decode sample.
    replica: Option<Replica>,
    /// `None` for a spectator.
    behaviour: Option<Behaviour>,
    pacer: Pacer,
    inbound: Delay<Incoming>,
    outbound: Delay<Input>,
    stalls: Stalls,
    churn: Option<Churn>,
    /// When it joined, or last came out of a stall. It is not late for what was due before.
    awake_since: Instant,
    /// Since when it has gone without the ack that it is owed, put off by its own stalls.
    waiting_since: Instant,
    /// When it last came out of a long stall.
    long_stall_ended: Option<Instant>,
    heard_at: Instant,
    last_snapshot: Option<(SnapshotHeader, Instant)>,
    bytes_counted: u64,
    pub(crate) pause: Pause,
}

impl<'a> Session<'a> {
    pub(crate) fn new(swarm: &'a Swarm, index: u32, seat: Seat, rng: &mut Rng) -> Self {
        let (network, now) = (swarm.options.network, Instant::now());
        // Players' clocks are not in step with each other, or with the server's.
        let phase = rng.time_up_to(Duration::from_secs(1) / seat.game.tick_rate);
        let mut session = Self {
            swarm,
            index,
            rng: rng.split(),
            replica: None,
            behaviour: None,
            pacer: Pacer::new(now + phase, seat.game.tick_rate),
            inbound: Delay::new(&network, rng.split()),
            outbound: Delay::new(&network, rng.split()),
            stalls: Stalls::new(network, rng.split(), now),
            churn: Churn::new(&network, rng.split(), now),
            awake_since: now,
            waiting_since: now,
            long_stall_ended: None,
            heard_at: now,
            last_snapshot: None,
            bytes_counted: 0,
            pause: Pause::default(),
            seat,
        };
        session.start_afresh();
        session
    }

    /// Returns when it is time to go, and says how.
    pub(crate) async fn play(&mut self, connection: &mut Connection) -> Result<Disconnect, Error> {
        self.bytes_counted = connection.bytes_received();
        let mut timer = pin!(sleep_until(self.pacer.next_due()));
        loop {
            let incoming = tokio::select! {
                biased;
                incoming = connection.receive(), if self.inbound.has_room() => Some(incoming?),
                () = &mut timer => None,
            };
            let now = Instant::now();
            if self.swarm.is_over() {
                return Ok(Disconnect::Leave);
            }
            if let Some(incoming) = incoming {
                if let Incoming::Snapshot(_) = incoming {
                    self.heard_at = now;
                }
                self.inbound.push(now, incoming);
            }
            self.check_silence(now)?;
            while let Some(incoming) = self.inbound.pop(now) {
                self.read(incoming, now, connection.bytes_received())?;
            }
            if let Some(hero) = self.seat.to_follow.take() {
                let mut look = Look::default();
                look.follow = Some(hero);
                connection.send(&ClientMessage::Look(look)).await?;
            }
            self.think(now);
            while let Some(input) = self.outbound.pop(now) {
                connection.send(&ClientMessage::Input(input)).await?;
            }
            if let Some(end) = self.stalls.begun(now) {
                self.stall_until(end).await;
            }
            match self.churn.as_mut().and_then(|churn| churn.due(now)) {
                Some(Disruption::Disconnect(how)) => return Ok(how),
                Some(Disruption::Stall(time)) => self.stall_until(now + time).await,
                None => {}
            }
            let held = self.inbound.next_due().into_iter().chain(self.outbound.next_due());
            let wake = held.fold(self.pacer.next_due(), Instant::min);
            if wake != timer.deadline() {
                timer.as_mut().reset(wake);
            }
        }
    }

    /// Whether it has only just come out of a long stall, which would explain a lost connection.
    pub(crate) fn has_just_stalled(&self) -> bool {
        self.long_stall_ended.is_some_and(|end| end.elapsed() < self.swarm.options.timeout)
    }

    /// Gives what would take the hero back.
    pub(crate) fn finish(mut self) -> Option<Resume> {
        if self.seat.hero.is_some() {
            self.count_unanswered(Instant::now());
        }
        self.seat.resume
    }

    /// Forgets all that it has seen, as a welcome or another map requires.
    fn start_afresh(&mut self) {
        let (options, Seat { hero, site, .. }) = (&self.swarm.options, &self.seat);
        let decodes = hero.is_none() || self.index < options.decoding(self.swarm.size);
        self.replica = decodes.then(|| site.replica.empty_for(*hero));
        self.behaviour = hero.map(|hero| Behaviour::new(options.style, hero, self.rng.split()));
        self.last_snapshot = None;
    }

    fn check_silence(&self, now: Instant) -> Result<(), Error> {
        let limit = self.swarm.options.timeout;
        if now - self.heard_at.max(self.awake_since) > limit {
            return Err(Error::Lost(format!("no snapshot for {limit:?}")));
        }
        Ok(())
    }

    fn read(&mut self, incoming: Incoming, now: Instant, bytes: u64) -> Result<(), Error> {
        match incoming {
            Incoming::Snapshot(frame) => return self.read_snapshot(&frame, now, bytes),
            Incoming::Message(ServerMessage::Welcome(welcome)) => {
                self.seat = Seat::new(self.swarm, self.index, &welcome)?;
                self.pacer.set_rate(self.seat.game.tick_rate);
            }
            Incoming::Message(ServerMessage::Map { map }) => {
                self.seat.site = self.seat.game.site(&map)?;
            }
            _ => return Ok(()),
        }
        self.start_afresh();
        Ok(())
    }

    fn read_snapshot(&mut self, frame: &[u8], now: Instant, bytes: u64) -> Result<(), Error> {
        let last = self.last_snapshot.map(|(header, _)| header).unwrap_or_default();
        let Some(header) = SnapshotHeader::read(frame, last)? else { return Ok(()) };
        self.replica.as_mut().map(|replica| replica.apply(frame)).transpose()?;
        // A restored room stands still until the others are back too.
        if !self.replica.as_ref().is_some_and(|replica| replica.room().paused)
            && let Some(pause) = self.pause.played(now)
        {
            self.swarm.stats().pauses.record(pause);
        }

        let mut metrics = self.swarm.metrics(self.index);
        let last_at = self.last_snapshot.replace((header, now)).map(|(_, at)| at);
        metrics.checksums += u64::from(self.replica.as_ref().is_some_and(Replica::is_verified));
        // The rates and the latencies are those of players.
        let Some(hero) = self.seat.hero else { return Ok(()) };
        metrics.snapshots += 1;
        metrics.bytes += bytes - std::mem::replace(&mut self.bytes_counted, bytes);
        let oldest_due = self.pacer.oldest_due();
        self.pacer.acked(header.ack, now).for_each(|wait| metrics.ack.record(wait));
        if self.pacer.oldest_due() > oldest_due {
            self.waiting_since = self.pacer.oldest_due().max(self.awake_since);
        }
        if let Some(at) = last_at {
            metrics.skipped_ticks +=
                u64::from(header.tick.saturating_sub(last.tick).saturating_sub(1));
            metrics.gap.record(now - at);
        }
        if let Some(replica) = &self.replica {
            count_combat(replica, hero, &mut metrics);
        }
        Ok(())
    }

    fn think(&mut self, now: Instant) {
        let due = self.pacer.take_due(now);
        let (Some(behaviour), Seat { game, site, .. }) = (&mut self.behaviour, &self.seat) else {
            return;
        };
        for seq in due.clone() {
            self.outbound.push(now, behaviour.input(seq, game, site, self.replica.as_ref()));
        }
        if !due.is_empty() {
            let mut metrics = self.swarm.metrics(self.index);
            let first_snapshot = self.awake_since
                + Duration::from_secs(1) / game.tick_rate
                + self.swarm.options.network.delay() / 2;
            let listened = due.clone().filter(|&seq| self.pacer.due(seq) >= first_snapshot);
            metrics.snapshots_due += listened.count() as u64;
            metrics.waited(now - self.waiting_since);
            metrics.inputs += due.len() as u64;
            due.for_each(|seq| metrics.lag.record(now - self.pacer.due(seq).max(self.awake_since)));
        }
    }

    async fn stall_until(&mut self, end: Instant) {
        self.swarm.stats().count.stalls += 1;
        let length = end - Instant::now();
        self.waiting_since += length;
        if length > LONG_STALL {
            self.long_stall_ended = Some(end);
        }
        self.swarm.sleep_until(end).await;
        self.awake_since = end;
    }

    /// Counts the waits that are still going on, or a server that hangs at the end would look
    /// perfect. Those short enough to be ordinary are left out.
    fn count_unanswered(&mut self, now: Instant) {
        let network = &self.swarm.options.network;
        let ordinary = Duration::from_secs(2) / self.seat.game.tick_rate + network.latency;
        let mut metrics = self.swarm.metrics(self.index);
        let waits = self.pacer.unanswered(now).filter(|&wait| wait > ordinary);
        waits.for_each(|wait| metrics.ack.record(wait));
        if let Some(gap) = self.last_snapshot.map(|(_, at)| now - at).filter(|&gap| gap > ordinary)
        {
            metrics.gap.record(gap);
        }
    }
}

fn count_combat(replica: &Replica, hero: EntityId, metrics: &mut Metrics) {
    for event in replica.events() {
        match event.kind {
            EventKind::Hit { by, .. } if by == hero => metrics.hits += 1,
            EventKind::Death { target, .. } if target == hero => metrics.deaths += 1,
            EventKind::Death { by, .. } if by == Some(hero) => metrics.kills += 1,
            _ => {}
        }
    }
}
