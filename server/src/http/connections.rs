//! The connections that are speaking HTTP, by age, so that the oldest can make way for a newcomer.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

/// A connection that is younger has not had its turn, and is never closed for another.
const FAIR_TURN: Duration = Duration::from_secs(1);
const FIRST_SWEEP: usize = 64;

#[derive(Default)]
pub(super) struct Connections {
    /// When each began, and a token that is cancelled to close it or because it has ended.
    by_age: VecDeque<(Instant, CancellationToken)>,
    /// Twice what the last sweep kept, so that sweeping costs a constant for each connection.
    sweep_at: usize,
}

impl Connections {
    /// The connection must close when its token is cancelled, and cancel it when it ends.
    pub(super) fn add(&mut self, now: Instant) -> CancellationToken {
        if self.by_age.len() >= self.sweep_at {
            self.by_age.retain(|(_, closed)| !closed.is_cancelled());
            self.sweep_at = FIRST_SWEEP.max(2 * self.by_age.len());
        }
        let closed = CancellationToken::new();
        self.by_age.push_back((now, closed.clone()));
        closed
    }

    /// Says whether there was one that has had its turn.
    pub(super) fn close_oldest(&mut self, now: Instant) -> bool {
        let has_had_its_turn = |(began, _): &mut (Instant, _)| now >= *began + FAIR_TURN;
        while let Some((_, closed)) = self.by_age.pop_front_if(has_had_its_turn) {
            if !closed.is_cancelled() {
                closed.cancel();
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_that_is_open_is_closed_but_not_before_it_has_had_its_turn() {
        let (mut connections, start) = (Connections::default(), Instant::now());
        let [ended, oldest, next] = [(); 3].map(|()| connections.add(start));
        let young = connections.add(start + FAIR_TURN);
        ended.cancel();
        assert!(!connections.close_oldest(start));
        assert!(connections.close_oldest(start + FAIR_TURN));
        assert!(oldest.is_cancelled() && !next.is_cancelled());
        assert!(connections.close_oldest(start + FAIR_TURN));
        assert!(!connections.close_oldest(start + FAIR_TURN) && !young.is_cancelled());
    }

    #[test]
    fn those_that_have_ended_are_forgotten_behind_one_that_lasts() {
        let (mut connections, now) = (Connections::default(), Instant::now());
        let _lasting = connections.add(now);
        (0..1000).for_each(|_| connections.add(now).cancel());
        assert!(connections.by_age.len() <= FIRST_SWEEP);
    }
}
