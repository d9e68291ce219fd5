//! The clock, the dice, and what may go wrong in one run.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// How far the clock moves at a time.
pub(super) const STEP: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A connection has up to 400 ms of latency and jitter, and small buffers.
    BadLink,
    /// A client stops reading.
    ClientStall,
    /// A connection breaks.
    Disconnect,
    /// A connection carries nothing more, and the server is not told.
    BlackHole,
    /// A player joins or resumes while its old connection is open.
    SecondTab,
    /// A client sends ten inputs a tick.
    Flood,
    /// A client sends a frame that means nothing.
    Garbage,
    SlowSignIn,
    /// A client group's read misses its room's tick.
    LateRead,
    /// A room's thread is held up.
    RoomStall,
    /// A room ends as after a panic, with or without a last checkpoint.
    RoomFailure,
    /// The game's files change, for running rooms or only for new ones.
    Reload,
    /// The operator removes a player.
    Kick,
    /// The operator deletes a player's data.
    Deletion,
    SlowStorage,
    StorageOutage,
    /// A call to storage takes effect, and is reported to have failed.
    LostAnswer,
    /// Another node claims a character.
    RivalClaim,
    /// The node stops as on SIGTERM, and starts again.
    Restart,
    /// The node stops, and another takes its rooms and players while it still does.
    HandOver,
    /// A stored room is not taken until its players have had time to play without it.
    LateRestore,
    /// A stored room's image is cut short.
    DamagedImage,
    /// The node is killed, and starts again.
    Crash,
}

impl Fault {
    pub(super) const ALL: [Self; 23] = [
        Self::BadLink,
        Self::ClientStall,
        Self::Disconnect,
        Self::BlackHole,
        Self::SecondTab,
        Self::Flood,
        Self::Garbage,
        Self::SlowSignIn,
        Self::LateRead,
        Self::RoomStall,
        Self::RoomFailure,
        Self::Reload,
        Self::Kick,
        Self::Deletion,
        Self::SlowStorage,
        Self::StorageOutage,
        Self::LostAnswer,
        Self::RivalClaim,
        Self::Restart,
        Self::HandOver,
        Self::LateRestore,
        Self::DamagedImage,
        Self::Crash,
    ];
}

/// How often each thing has happened, to show that the runs were not idle.
pub(super) type Tally = BTreeMap<String, u64>;

pub(super) struct Fate {
    pub(super) now: Instant,
    pub(super) random: Xoshiro256PlusPlus,
    /// A run has only some of them: with all at once, the drastic ones hide what the others do.
    faults: Vec<Fault>,
    /// The run is winding down, and nothing new goes wrong.
    pub(super) is_calm: bool,
    pub(super) tally: Tally,
}

impl Fate {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let faults = Fault::ALL.into_iter().filter(|_| random.random_bool(0.7)).collect();
        Self { now: Instant::now(), random, faults, is_calm: false, tally: Tally::new() }
    }

    /// True about once in so many seconds, if it is asked at every step.
    pub(super) fn every(&mut self, seconds: f64) -> bool {
        self.chance(STEP.as_secs_f64() / seconds)
    }

    pub(super) fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// As [`Self::every`], if the run has this fault.
    pub(super) fn strikes_every(&mut self, fault: Fault, seconds: f64) -> bool {
        self.strikes(fault, STEP.as_secs_f64() / seconds)
    }

    pub(super) fn strikes(&mut self, fault: Fault, chance: f64) -> bool {
        let strikes = !self.is_calm && self.faults.contains(&fault) && self.chance(chance);
        if strikes {
            self.count(format!("{fault:?}"));
        }
        strikes
    }

    pub(super) fn has_struck(&self, fault: Fault) -> bool {
        self.tally.contains_key(&format!("{fault:?}"))
    }

    pub(super) fn up_to(&mut self, milliseconds: u64) -> Duration {
        Duration::from_millis(self.random.random_range(0..=milliseconds))
    }

    /// A moment between now and so much later.
    pub(super) fn within(&mut self, milliseconds: u64) -> Instant {
        self.now + self.up_to(milliseconds)
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.choose(&mut self.random).cloned()
    }

    pub(super) fn count(&mut self, what: impl Into<String>) {
        self.add(what, 1);
    }

    pub(super) fn add(&mut self, what: impl Into<String>, times: u64) {
        *self.tally.entry(what.into()).or_default() += times;
    }
}
