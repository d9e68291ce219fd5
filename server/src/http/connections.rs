//! The connections that are speaking HTTP, by age, so that one can make way for a newcomer.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::task::JoinHandle;

use super::activity::Activity;
use crate::firewall::Peer;

/// No connection is closed for another until it has been open, or idle, for this long.
const FAIR_TURN: Duration = Duration::from_secs(1);
const FIRST_SWEEP: usize = 64;

#[derive(Default)]
pub(super) struct Connections {
    by_age: VecDeque<Connection>,
    /// Twice what the last sweep kept, so that sweeping costs a constant for each connection.
    sweep_at: usize,
}

struct Connection {
    peer: Peer,
    activity: Activity,
    began: Instant,
    task: JoinHandle<()>,
}

impl Connections {
    pub(super) fn spawn(
        &mut self,
        peer: Peer,
        activity: Activity,
        now: Instant,
        serve: impl Future<Output = ()> + Send + 'static,
    ) {
        if self.by_age.len() >= self.sweep_at {
            self.by_age.retain(|it| !it.task.is_finished());
            self.sweep_at = FIRST_SWEEP.max(2 * self.by_age.len());
        }
        self.by_age.push_back(Connection { peer, activity, began: now, task: tokio::spawn(serve) });
    }

    /// Closes the oldest idle connection of such a peer, and says whether there was one.
    pub(super) async fn close_idle(&mut self, now: Instant, of: impl Fn(Peer) -> bool) -> bool {
        let is_idle =
            |it: &Connection| it.activity.idle_since().is_some_and(|at| now >= at + FAIR_TURN);
        self.close_first(|it| of(it.peer) && is_idle(it)).await
    }

    /// Closes the oldest, whatever it is doing, and says whether one had had its turn.
    pub(super) async fn close_oldest(&mut self, now: Instant) -> bool {
        self.close_first(|it| now >= it.began + FAIR_TURN).await
    }

    /// All that the connection held is free by the time this returns.
    async fn close_first(&mut self, may_go: impl Fn(&Connection) -> bool) -> bool {
        let place = self.by_age.iter().position(|it| may_go(it) && !it.task.is_finished());
        let Some(Connection { task, .. }) = place.and_then(|it| self.by_age.remove(it)) else {
            return false;
        };
        task.abort();
        let _ = task.await;
        true
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::sync::{Arc, Weak};

    use tokio::task::yield_now;

    use super::*;
    use crate::http::activity::Event;

    fn peer(host: u8) -> Peer {
        Peer::new([192, 0, 2, host].into())
    }

    /// A connection that lasts, and something that it holds.
    fn open(connections: &mut Connections, host: u8, events: &[Event], now: Instant) -> Weak<()> {
        let (activity, held) = (Activity::new(now), Arc::new(()));
        events.iter().for_each(|&event| activity.note(event, now));
        let watched = Arc::downgrade(&held);
        connections.spawn(peer(host), activity, now, async move {
            let _held = held;
            pending().await
        });
        watched
    }

    fn are_open<const N: usize>(connections: &[Weak<()>; N]) -> [bool; N] {
        connections.each_ref().map(|it| it.strong_count() > 0)
    }

    #[tokio::test]
    async fn the_oldest_that_is_open_is_closed_but_not_before_it_has_had_its_turn() {
        let (mut connections, start) = (Connections::default(), Instant::now());
        let later = start + FAIR_TURN;
        connections.spawn(peer(1), Activity::new(start), start, async {});
        let all = [start, start, later].map(|at| open(&mut connections, 1, &[], at));
        yield_now().await;
        assert!(!connections.close_oldest(start).await);
        assert!(connections.close_oldest(later).await);
        assert_eq!(are_open(&all), [false, true, true]);
        assert!(connections.close_oldest(later).await && !connections.close_oldest(later).await);
        assert_eq!(are_open(&all), [false, false, true]);
    }

    #[tokio::test]
    async fn only_an_idle_connection_of_the_right_peer_is_closed_as_idle() {
        let (mut connections, start) = (Connections::default(), Instant::now());
        let (busy, idle) = (&[Event::Response][..], &[Event::Response, Event::Flushed][..]);
        let all = [(1, busy), (2, idle), (1, idle)];
        let all = all.map(|(host, events)| open(&mut connections, host, events, start));
        let first = |it: Peer| it.shares_limits_with(peer(1));
        assert!(!connections.close_idle(start, first).await);
        assert!(connections.close_idle(start + FAIR_TURN, first).await);
        assert!(!connections.close_idle(start + FAIR_TURN, first).await);
        assert_eq!(are_open(&all), [true, true, false]);
    }

    #[tokio::test]
    async fn those_that_have_ended_are_forgotten_behind_one_that_lasts() {
        let (mut connections, now) = (Connections::default(), Instant::now());
        open(&mut connections, 1, &[], now);
        for _ in 0..1000 {
            connections.spawn(peer(1), Activity::new(now), now, async {});
            yield_now().await;
        }
        assert!(connections.by_age.len() <= FIRST_SWEEP);
    }
}
