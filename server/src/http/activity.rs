//! What an HTTP connection is doing, and for how long it may.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use tokio::time::sleep_until;

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
const HANDLER_TIMEOUT: Duration = Duration::from_secs(60);
/// A balancer must be the one to close, or it may send a request into a connection that is
/// closing. Google's keep theirs for 600 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(620);
/// A response of any size may go on while the client takes [`LEAST_PROGRESS`] bytes in this long.
const SEND_TIMEOUT: Duration = Duration::from_secs(30);
const LEAST_PROGRESS: usize = 128 << 10;

#[derive(Clone, Copy)]
pub(super) enum Event {
    /// The TLS handshake, if any, is over.
    Opened,
    Read,
    /// A request's header is whole.
    Request,
    /// Its route has answered.
    Response,
    Write {
        taken: usize,
    },
    Flushed,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Header,
    Handling,
    Sending,
    Idle,
}

struct State {
    phase: Phase,
    since: Instant,
    /// When the response last made enough progress, and the bytes that have been taken since.
    /// It is apart from the phase, since a connection is idle between the pieces of a file.
    progress: (Instant, usize),
}

#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

impl Activity {
    pub(super) fn new(now: Instant) -> Self {
        Self(Arc::new(Mutex::new(State { phase: Phase::Header, since: now, progress: (now, 0) })))
    }

    pub(super) fn note(&self, event: Event, now: Instant) {
        let mut state = self.state();
        state.phase = match (event, state.phase) {
            (Event::Opened, _) | (Event::Read, Phase::Idle) => Phase::Header,
            (Event::Request, _) => Phase::Handling,
            (Event::Response, _) => {
                state.progress = (now, 0);
                Phase::Sending
            }
            (Event::Write { taken }, phase) if phase != Phase::Handling => {
                state.progress.1 += taken;
                if state.progress.1 >= LEAST_PROGRESS {
                    state.progress = (now, 0);
                }
                Phase::Sending
            }
            (Event::Flushed, Phase::Sending) => Phase::Idle,
            _ => return,
        };
        state.since = now;
    }

    pub(super) fn idle_since(&self) -> Option<Instant> {
        let state = self.state();
        (state.phase == Phase::Idle).then_some(state.since)
    }

    /// Runs the connection until it ends or is late. Only polling it moves the deadline.
    pub(super) async fn limit(&self, connection: impl Future) {
        let mut connection = pin!(connection);
        let mut timer = pin!(sleep_until(self.deadline().into()));
        poll_fn(|context| {
            if connection.as_mut().poll(context).is_ready() {
                return Poll::Ready(());
            }
            timer.as_mut().reset(self.deadline().into());
            timer.as_mut().poll(context)
        })
        .await;
    }

    fn deadline(&self) -> Instant {
        let state = self.state();
        match state.phase {
            Phase::Header => state.since + HEADER_TIMEOUT,
            Phase::Handling => state.since + HANDLER_TIMEOUT,
            Phase::Sending => state.progress.0 + SEND_TIMEOUT,
            Phase::Idle => state.since + IDLE_TIMEOUT,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::Event::*;
    use super::*;

    /// The second at which a connection is closed, after these events at these seconds.
    fn closed_at(events: &[(u64, Event)]) -> u64 {
        let start = Instant::now();
        let activity = Activity::new(start);
        for &(second, event) in events {
            activity.note(event, start + Duration::from_secs(second));
        }
        (activity.deadline() - start).as_secs()
    }

    #[test]
    fn an_idle_connection_outlasts_ten_minutes_and_a_header_has_five_seconds() {
        assert_eq!(closed_at(&[]), 5);
        assert_eq!(closed_at(&[(1, Read), (2, Flushed), (4, Read)]), 5);
        let served =
            [Read, Request, Read, Response, Write { taken: 99 }, Flushed].map(|it| (1, it));
        assert_eq!(closed_at(&served), 621);
        assert_eq!(closed_at(&[&served[..], &[(300, Flushed)]].concat()), 621);
        assert_eq!(closed_at(&[&served[..], &[(600, Read), (604, Read)]].concat()), 605);
    }

    #[test]
    fn a_download_lasts_while_it_makes_progress() {
        let half = Write { taken: LEAST_PROGRESS / 2 };
        let trickle =
            [(0, Request), (0, Response), (10, half), (10, Flushed), (20, Write { taken: 1 })];
        assert_eq!(closed_at(&trickle), 30);
        assert_eq!(closed_at(&[&trickle[..], &[(25, half)]].concat()), 55);
    }
}
