//! Network emulation: added latency, jitter and stalls.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tokio::time::Instant;

use crate::options::Network;
use crate::rng::Rng;

/// More than the longest delay holds at the highest tick rate.
const MAX_HELD: usize = 8192;

/// One direction of a connection. It keeps order, as TCP does.
pub(crate) struct Delay<T> {
    latency: Duration,
    jitter: Duration,
    rng: Rng,
    held: VecDeque<(Instant, T)>,
}

impl<T> Delay<T> {
    pub(crate) fn new(network: &Network, rng: Rng) -> Self {
        let (latency, jitter) = (network.latency / 2, network.jitter / 2);
        Self { latency, jitter, rng, held: VecDeque::new() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.held.len() < MAX_HELD
    }

    pub(crate) fn push(&mut self, now: Instant, message: T) {
        self.held.push_back((now + self.latency + self.rng.time_up_to(self.jitter), message));
    }

    pub(crate) fn next_due(&self) -> Option<Instant> {
        self.held.front().map(|&(due, _)| due)
    }

    pub(crate) fn pop(&mut self, now: Instant) -> Option<T> {
        self.held.pop_front_if(|(due, _)| *due <= now).map(|(_, message)| message)
    }
}

/// The times at which a bot neither reads nor writes.
pub(crate) struct Stalls {
    network: Network,
    rng: Rng,
    next: Range<Instant>,
}

impl Stalls {
    pub(crate) fn new(network: Network, mut rng: Rng, now: Instant) -> Self {
        let start = now + rng.time_up_to(network.stall_every);
        Self { network, rng, next: start..start + network.stall }
    }

    /// If a stall has begun, when it ends. Each is given once.
    pub(crate) fn begun(&mut self, now: Instant) -> Option<Instant> {
        if self.network.stall.is_zero() || now < self.next.start {
            return None;
        }
        let end = self.next.end;
        let start = end + self.rng.time_about(self.network.stall_every);
        self.next = start..start + self.network.stall;
        Some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn messages_are_late_by_half_the_round_trip_and_stay_in_order() {
        let network = Network { latency: 100 * MS, jitter: 80 * MS, ..Network::default() };
        let (mut delay, start) = (Delay::new(&network, Rng::new(1, 0)), Instant::now());
        let mut arrivals = Vec::new();
        for now in 0..1100 {
            if now < 1000 && now % 10 == 0 {
                delay.push(start + now * MS, now);
            }
            while let Some(sent) = delay.pop(start + now * MS) {
                arrivals.push((sent, now - sent));
            }
        }
        assert!(arrivals.len() == 100 && arrivals.is_sorted());
        assert!(arrivals.iter().all(|(_, late)| (50..=90).contains(late)));
        assert!(arrivals.iter().any(|it| it.1 < 70) && arrivals.iter().any(|it| it.1 > 80));
    }

    #[test]
    fn stalls_come_about_as_often_as_asked() {
        let start = Instant::now();
        let count = |stall| {
            let network = Network { stall, stall_every: 700 * MS, ..Network::default() };
            let mut stalls = Stalls::new(network, Rng::new(1, 0), start);
            (0..100_000).filter_map(|now| stalls.begun(start + now * MS)).count()
        };
        assert!((90..110).contains(&count(300 * MS)));
        assert_eq!(count(Duration::ZERO), 0);
    }
}
