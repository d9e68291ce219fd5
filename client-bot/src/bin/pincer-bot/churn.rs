//! What `--churn` makes bots do: leave, drop, resume and stall, as players on bad links do.

use std::time::Duration;

use tokio::time::Instant;

use crate::options::Network;
use crate::rng::Rng;

/// How a bot ends a connection of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disconnect {
    /// Closes it properly, and joins afresh.
    Leave,
    /// Cuts it, and resumes a little later.
    Drop,
    /// Cuts it, and joins afresh while the server still holds its hero.
    Abandon,
    /// Resumes while it is still open.
    TakeOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disruption {
    Disconnect(Disconnect),
    Stall(Duration),
}

/// When one connection is next disrupted, and how.
pub(crate) struct Churn {
    rng: Rng,
    mean_interval: Duration,
    longest_stall: Duration,
    next: Instant,
}

impl Churn {
    /// `None` without `--churn`.
    pub(crate) fn new(network: &Network, mut rng: Rng, now: Instant) -> Option<Self> {
        let mean_interval = network.churn?;
        let next = now + rng.time_about(mean_interval);
        Some(Self { rng, mean_interval, longest_stall: network.churn_stall, next })
    }

    pub(crate) fn due(&mut self, now: Instant) -> Option<Disruption> {
        if now < self.next {
            return None;
        }
        Some(match self.rng.below(5) {
            0 => Disruption::Disconnect(Disconnect::Leave),
            1 => Disruption::Disconnect(Disconnect::Drop),
            2 => Disruption::Disconnect(Disconnect::Abandon),
            3 => Disruption::Disconnect(Disconnect::TakeOver),
            _ => {
                // Squared, so that half are within a quarter of the longest.
                let stall = self.longest_stall.mul_f64(self.rng.fraction().powi(2));
                self.next = now + stall + self.rng.time_about(self.mean_interval);
                Disruption::Stall(stall)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// What each of a thousand bots does, if it first looks after this long.
    fn disruptions(after: Duration) -> Vec<Disruption> {
        let network =
            Network { churn: Some(2 * SECOND), churn_stall: 40 * SECOND, ..Network::default() };
        let start = Instant::now();
        let due = |bot| Churn::new(&network, Rng::new(1, bot), start)?.due(start + after);
        (0..1000).filter_map(due).collect()
    }

    #[test]
    fn churn_does_everything_and_nothing_early() {
        assert_eq!(disruptions(SECOND.mul_f64(0.99)), []);
        let all = disruptions(3 * SECOND);
        assert_eq!(all.len(), 1000);
        for how in [Disconnect::Leave, Disconnect::Drop, Disconnect::Abandon, Disconnect::TakeOver]
        {
            assert!(all.contains(&Disruption::Disconnect(how)), "{how:?}");
        }
    }

    #[test]
    fn most_stalls_are_brief_and_some_are_nearly_the_longest() {
        let seconds = |disruption| match disruption {
            Disruption::Stall(time) => Some(time.as_secs()),
            Disruption::Disconnect(_) => None,
        };
        let mut stalls = Vec::from_iter(disruptions(3 * SECOND).into_iter().filter_map(seconds));
        stalls.sort();
        assert!((5..15).contains(&stalls[stalls.len() / 2]), "{stalls:?}");
        assert!((35..=40).contains(&stalls[stalls.len() - 1]), "{stalls:?}");
    }
}
