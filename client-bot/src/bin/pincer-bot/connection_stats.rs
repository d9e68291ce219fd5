//! Who is connected, and what became of the rest.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::message::plain_line;
use serde::Serialize;
use tokio::time::Instant;

use crate::metrics::Latencies;

/// A server chooses the words of its errors, so there could be no end of them.
const MAX_CAUSES: usize = 16;
const MAX_CAUSE_CHARACTERS: usize = 300;

/// How a bot's run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    /// It never got in.
    Failed,
    /// It left on purpose, and could not get back in.
    FailedRejoin,
    Dropped,
    Desync,
}

/// How a bot got in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JoinKind {
    First,
    Resume,
    Rejoin,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Counters {
    pub(crate) connected: u32,
    pub(crate) failed: u32,
    pub(crate) dropped: u32,
    pub(crate) desyncs: u32,
    /// The spectators that got in, who are not among the `connected`.
    pub(crate) spectators: u32,
    /// Resumes and rejoins together.
    pub(crate) reconnects: u64,
    pub(crate) resumes: u64,
    pub(crate) refused_resumes: u64,
    pub(crate) rejoins: u64,
    pub(crate) redirects: u64,
    /// Those that churn made, and not those at the end of the run.
    pub(crate) leaves: u64,
    pub(crate) stalls: u64,
    /// Connections that the server ended during a long stall.
    pub(crate) stall_drops: u64,
    /// Welcomes that named another player than the bot's token had before.
    pub(crate) changed_players: u64,
    /// How many bots each cause ended.
    pub(crate) errors: BTreeMap<String, u32>,
}

impl Counters {
    pub(crate) fn ended(&self) -> u32 {
        self.failed + self.dropped + self.desyncs
    }
}

pub(crate) struct ConnectionStats {
    pub(crate) count: Counters,
    /// Bots whose first join is over, for better or worse.
    pub(crate) settled: u32,
    /// Without the spectators.
    pub(crate) online: u32,
    /// The bots that are trying to get back in, each with what last went wrong.
    pub(crate) reconnecting: BTreeMap<u32, String>,
    /// The rooms that first joins led to.
    pub(crate) rooms: BTreeSet<String>,
    pub(crate) join_times: Latencies,
    /// From the last play before a bot was forced out, to the first after.
    pub(crate) pauses: Latencies,
    bot_seconds: f64,
    counted_until: Instant,
}

impl ConnectionStats {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            count: Counters::default(),
            settled: 0,
            online: 0,
            reconnecting: BTreeMap::new(),
            rooms: BTreeSet::new(),
            join_times: Latencies::default(),
            pauses: Latencies::default(),
            bot_seconds: 0.0,
            counted_until: now,
        }
    }

    pub(crate) fn joined(&mut self, now: Instant, kind: JoinKind, is_spectator: bool) {
        self.count_time(now);
        self.online += u32::from(!is_spectator);
        let count = &mut self.count;
        match kind {
            JoinKind::First if is_spectator => count.spectators += 1,
            JoinKind::First => count.connected += 1,
            JoinKind::Resume => count.resumes += 1,
            JoinKind::Rejoin => count.rejoins += 1,
        }
        count.reconnects = count.resumes + count.rejoins;
        self.settled += u32::from(kind == JoinKind::First);
    }

    pub(crate) fn left(&mut self, now: Instant, is_spectator: bool) {
        self.count_time(now);
        self.online -= u32::from(!is_spectator);
    }

    /// Those that are still out at the end of the run count as dropped.
    pub(crate) fn close(&mut self) {
        for cause in std::mem::take(&mut self.reconnecting).into_values() {
            self.ended(FailureKind::Dropped, &format!("not back by the end: {cause}"));
        }
    }

    pub(crate) fn ended(&mut self, kind: FailureKind, cause: &str) {
        match kind {
            FailureKind::Failed | FailureKind::FailedRejoin => self.count.failed += 1,
            FailureKind::Dropped => self.count.dropped += 1,
            FailureKind::Desync => self.count.desyncs += 1,
        }
        self.settled += u32::from(kind == FailureKind::Failed);
        // The words may be the server's, and go to a terminal.
        let cause: String = plain_line(cause).chars().take(MAX_CAUSE_CHARACTERS).collect();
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
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_time_spent_connected_counts() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut stats = ConnectionStats::new(start);
        stats.joined(at(1), JoinKind::First, false);
        stats.joined(at(2), JoinKind::First, false);
        stats.joined(at(3), JoinKind::First, true);
        stats.left(at(4), false);
        assert_eq!([at(10), at(11)].map(|now| stats.take_bot_seconds(now)), [11.0, 1.0]);
    }

    #[test]
    fn causes_are_few_and_plain() {
        let mut stats = ConnectionStats::new(Instant::now());
        (0..100)
            .for_each(|number| stats.ended(FailureKind::Dropped, &format!("\x1b[2J\n{number}")));
        let errors = &stats.count.errors;
        assert_eq!((errors.len(), errors["[2J 0"], errors["other causes"]), (17, 1, 84));
    }
}
