//! Who is connected, and what became of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;

use crate::tally::Times;

/// A server chooses the words of its errors, so there could be no end of them.
const MAX_CAUSES: usize = 16;
const MAX_CAUSE_CHARACTERS: usize = 300;

/// How a bot's run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    /// It never got in.
    Failed,
    /// It left on purpose, and could not get back in.
    FailedAgain,
    Dropped,
    Desync,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Headcount {
    pub(crate) connected: u32,
    pub(crate) failed: u32,
    pub(crate) dropped: u32,
    pub(crate) desyncs: u32,
    pub(crate) reconnects: u64,
    /// How many bots each cause ended.
    pub(crate) errors: BTreeMap<String, u32>,
}

impl Headcount {
    pub(crate) fn ended(&self) -> u32 {
        self.failed + self.dropped + self.desyncs
    }
}

pub(crate) struct Roster {
    pub(crate) count: Headcount,
    /// Bots whose first join is over, for better or worse.
    pub(crate) settled: u32,
    pub(crate) online: u32,
    /// The rooms that first joins led to.
    pub(crate) rooms: BTreeSet<String>,
    pub(crate) join_times: Times,
    bot_seconds: f64,
    counted_until: Instant,
}

impl Roster {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            count: Headcount::default(),
            settled: 0,
            online: 0,
            rooms: BTreeSet::new(),
            join_times: Times::default(),
            bot_seconds: 0.0,
            counted_until: now,
        }
    }

    pub(crate) fn joined(&mut self, now: Instant, took: Duration, room: &str, first: bool) {
        self.count_time(now);
        self.online += 1;
        self.join_times.record(took);
        if first {
            self.count.connected += 1;
            self.settled += 1;
            self.rooms.insert(room.to_owned());
        } else {
            self.count.reconnects += 1;
        }
    }

    pub(crate) fn left(&mut self, now: Instant) {
        self.count_time(now);
        self.online -= 1;
    }

    pub(crate) fn ended(&mut self, mishap: Mishap, cause: &str) {
        match mishap {
            Mishap::Failed | Mishap::FailedAgain => self.count.failed += 1,
            Mishap::Dropped => self.count.dropped += 1,
            Mishap::Desync => self.count.desyncs += 1,
        }
        self.settled += u32::from(mishap == Mishap::Failed);
        // The words may be the server's, and go to a terminal.
        let plain = |letter: char| if letter.is_control() { ' ' } else { letter };
        let cause: String = cause.chars().take(MAX_CAUSE_CHARACTERS).map(plain).collect();
        let errors = &mut self.count.errors;
        let is_listed = errors.len() < MAX_CAUSES || errors.contains_key(&cause);
        *errors.entry(if is_listed { cause } else { "other causes".into() }).or_default() += 1;
    }

    /// The time that each bot has been connected since the last call, summed.
    pub(crate) fn take_bot_seconds(&mut self, now: Instant) -> f64 {
        self.count_time(now);
        std::mem::take(&mut self.bot_seconds)
    }

    fn count_time(&mut self, now: Instant) {
        self.bot_seconds += f64::from(self.online) * (now - self.counted_until).as_secs_f64();
        self.counted_until = self.counted_until.max(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_spent_connected_counts() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut roster = Roster::new(start);
        roster.joined(at(1), Duration::ZERO, "A", true);
        roster.joined(at(2), Duration::ZERO, "A", true);
        roster.left(at(4));
        assert_eq!([at(10), at(11)].map(|now| roster.take_bot_seconds(now)), [11.0, 1.0]);
    }

    #[test]
    fn causes_are_few_and_plain() {
        let mut roster = Roster::new(Instant::now());
        (0..100).for_each(|number| roster.ended(Mishap::Dropped, &format!("\x1b[2J\n{number}")));
        let errors = &roster.count.errors;
        assert_eq!((errors.len(), errors[" [2J 0"], errors["other causes"]), (17, 1, 84));
    }
}
