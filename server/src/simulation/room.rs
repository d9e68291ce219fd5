//! Stands in for a room's [host](crate::host) and its one relay, and checks every tick.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::message::ErrorCode;
use pincer_replay::{Chunk, Header};
use pincer_room::{Blueprint, Character, Credentials, Opening, SeatId};

use super::checks::bodies::{self, Speedometer};
use super::checks::replay;
use super::checks::views::{Promises, Truth};
use super::fate::{Fate, Fault};
use super::peer::Peer;
use crate::desk::{Order, Report, RoomId, Visit};
use crate::host::keeper::{Effect, Keeper, Timing};
use crate::host::relay::roster::{Errands, Inbound, Outbound, Roster, Seated};
use crate::host::schedule::Schedule;
use crate::session::{Dialect, refusal};

/// What the log may say: the game has listeners that fail on purpose.
const MEANT_ERRORS: [&str; 5] =
    ["a party could not", "fumbled", "running too long", "run away", "at `luck`"];

pub(super) struct Room {
    id: RoomId,
    code: Rc<str>,
    keeper: Keeper<Peer>,
    pub(super) orders: VecDeque<Order<Peer>>,
    pub(super) reports: Vec<Report<Peer>>,
    roster: Roster<Peer>,
    newcomers: Vec<Seated<Peer>>,
    errands: Errands,
    /// Read too late for the last tick.
    late: Inbound<Peer>,
    schedule: Schedule,
    stalled_until: Instant,
    recording: Vec<Chunk>,
    promises: BTreeMap<SeatId, Promises>,
    speedometer: Speedometer,
    /// Its heroes, as of the last tick.
    pub(super) characters: Vec<(SeatId, Character)>,
}

impl Room {
    pub(super) fn open(
        id: RoomId,
        game: Arc<Blueprint>,
        opening: Opening,
        timing: Timing,
        now: Instant,
    ) -> Self {
        let schedule = Schedule::new(now, id.ordinal(), game.tick_rate(), now);
        let code = opening.code.as_str().into();
        let mut keeper = Keeper::new(game, opening.clone(), timing, now);
        keeper.start_recording(&Header { opening, ..Header::default() });
        Self {
            id,
            code,
            keeper,
            orders: VecDeque::new(),
            reports: Vec::new(),
            roster: Roster::new(),
            newcomers: Vec::new(),
            errands: Errands::default(),
            late: Inbound::default(),
            schedule,
            stalled_until: now,
            recording: Vec::new(),
            promises: BTreeMap::new(),
            speedometer: Speedometer::default(),
            characters: Vec::new(),
        }
    }

    /// Runs a tick if one is due, and says whether it did.
    pub(super) fn step(&mut self, fate: &mut Fate) -> bool {
        if fate.strikes_every(Fault::RoomStall, 20.0) {
            self.stalled_until = fate.within(2_000);
        }
        let is_due = fate.now >= self.schedule.due().max(self.stalled_until);
        if is_due {
            self.tick(fate);
        } else {
            self.roster.drain();
        }
        is_due
    }

    /// Sends everyone away, as at a stop or when the room is idle.
    pub(super) fn close(&mut self, why: ErrorCode, now: Instant) {
        self.keeper.close(refusal(why));
        self.take_orders(now);
        self.checkpoint(now);
        self.late.append(self.roster.recall_all());
        self.late.deliver(&mut self.keeper, now);
        self.checkpoint(now);
    }

    pub(super) fn checkpoint(&mut self, now: Instant) {
        self.keeper.checkpoint(now);
        self.perform();
    }

    pub(super) fn check_replay(mut self, fate: &mut Fate) {
        self.recording.extend(self.keeper.stop_recording());
        replay::check(&self.recording, fate);
    }

    fn tick(&mut self, fate: &mut Fate) {
        let (now, game) = (fate.now, self.keeper.room().blueprint().clone());
        let mut inbound = take(&mut self.late);
        match fate.strikes(Fault::LateRelay, 0.1) {
            true => self.late = self.roster.read(now),
            false => inbound.append(self.roster.read(now)),
        }
        inbound.deliver(&mut self.keeper, now);
        inbound.append(take(&mut self.late));
        self.late = inbound;
        self.take_orders(now);
        let heroes_before = self.keeper.room().hero_count();
        let tick = self.keeper.step(now, |_| {});
        self.perform();

        let room = self.keeper.room();
        let (game_now, dialect) = (room.blueprint(), Dialect::of(room.blueprint()));
        if !Arc::ptr_eq(&game, game_now) {
            self.schedule = Schedule::new(now, self.id.ordinal(), game_now.tick_rate(), now);
            self.speedometer = Speedometer::default();
        }
        bodies::check_walls(room);
        self.speedometer.check(room);
        // A hero whom the script sends away leaves the world after the tick has been encoded.
        let truth = (room.hero_count() == heroes_before).then(|| Truth::of(room));
        for (&seat, promises) in &self.promises {
            if let Some(view) = tick.seat(seat) {
                promises.add(&self.code, view, truth.clone());
            }
        }
        self.characters = self.keeper.characters();

        self.roster.add(take(&mut self.newcomers));
        self.roster.write(&Outbound { tick, dialect, errands: take(&mut self.errands) });
        fate.add("skipped snapshots", self.roster.take_counts().skipped_snapshots);
        self.recording.extend(self.keeper.take_recorded());
        self.keeper.checkpoint_if_due(now);
        self.perform();
        self.schedule.advance(now);
        fate.count("ticks");
    }

    fn take_orders(&mut self, now: Instant) {
        self.keeper.take_orders(|| self.orders.pop_front(), now);
    }

    fn perform(&mut self) {
        for effect in self.keeper.take_effects() {
            match effect {
                Effect::Attach { seat, client, visit, .. } => {
                    self.promises.insert(seat, client.promises.clone());
                    self.newcomers.push(Seated::new(seat, client, credentials(&visit)));
                }
                Effect::Recall(seat) => self.errands.recall(seat),
                Effect::Notify(seat, notice) => self.errands.notify(seat, notice),
                Effect::End(client, ending) => client.end(ending),
                Effect::Report(report) => self.reports.push(report),
                Effect::Log { text, .. } => {
                    let is_meant = MEANT_ERRORS.iter().any(|error| text.contains(error));
                    assert!(is_meant, "the script works: {text}");
                }
            }
        }
    }
}

/// Nothing is signed: a token is the player's id, and a resume adds the visit's.
fn credentials(visit: &Visit) -> Credentials {
    let player = &visit.character.player;
    let (token, resume) = (Some(player.to_string()), Some(format!("{player} {}", visit.id)));
    Credentials { token, resume, ..Credentials::default() }
}
