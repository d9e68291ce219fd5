//! The [`Matchmaker`], shared between threads. Its effects become messages to rooms and to tasks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pincer_node::parties::{Booking, Report};
use pincer_node::{CharacterId, Effect, Matchmaker, Relay, Restored, RoomId, ToRoom};
use pincer_protocol::message::Refusal;
use pincer_room::{Blueprint, HttpCall, Opening};
use pincer_store::Epoch;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{Notify, Semaphore, oneshot, watch};
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::memory::Memory;
use crate::metrics::Metrics;
use crate::tasks::Tasks;

/// How long a room may put off a stop, for its script's answers and for parties on their way.
const STOP_PATIENCE: Duration = Duration::from_secs(1);

/// None of its channels needs a bound: each message stands for a room, a connection, a seat, a
/// script's request or an act of the operator, and those have their own.
pub(crate) struct Node {
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) tasks: Arc<Tasks>,
    pub(crate) memory: Memory,
    /// A permit for each websocket that may yet open.
    pub(crate) sockets: Arc<Semaphore>,
    /// Notified when there is something to write to storage,
    pub(crate) has_saves: Notify,
    /// and when other nodes should hear from this one soon.
    pub(crate) has_news: Notify,
    state: Mutex<State>,
    jobs: UnboundedSender<Job>,
    /// Follows [`SaveQueue::settled`](pincer_node::SaveQueue::settled).
    settled: watch::Sender<u64>,
}

struct State {
    matchmaker: Matchmaker,
    inboxes: HashMap<RoomId, UnboundedSender<ToRoom>>,
}

/// An effect that needs a task of its own, which `server::start_jobs` starts.
pub(crate) enum Job {
    Open(RoomLaunch),
    Load(CharacterId),
    Release(CharacterId, Epoch),
    /// Restore the stored room with this code, and say whether there was one.
    Restore(String, oneshot::Sender<Result<bool, Refusal>>),
    /// With the node that it is from, unless that is this one.
    Party(Option<Arc<str>>, Report),
    Book(Booking),
    Http(RoomId, HttpCall),
    Relay(Relay),
}

pub(crate) struct RoomLaunch {
    pub(crate) id: RoomId,
    pub(crate) game: Arc<Blueprint>,
    pub(crate) opening: Opening,
    pub(crate) restored: Option<Box<Restored>>,
    pub(crate) inbox: UnboundedReceiver<ToRoom>,
    /// A stop waits for the room from the moment that it is listed.
    pub(crate) token: TaskTrackerToken,
}

impl Node {
    /// `max_memory` is in bytes. With none, the system says.
    pub(crate) fn new(
        matchmaker: Matchmaker,
        tasks: Tasks,
        max_sockets: usize,
        max_memory: Option<u64>,
    ) -> (Arc<Self>, UnboundedReceiver<Job>) {
        let (metrics, (jobs, queue)) = (Arc::new(Metrics::new()), unbounded_channel());
        let node = Self {
            memory: Memory::new(max_memory, metrics.memory.clone()),
            metrics,
            tasks: Arc::new(tasks),
            sockets: Arc::new(Semaphore::new(max_sockets)),
            has_saves: Notify::new(),
            has_news: Notify::new(),
            state: Mutex::new(State { matchmaker, inboxes: HashMap::new() }),
            jobs,
            settled: watch::Sender::new(0),
        };
        (Arc::new(node), queue)
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Matchmaker) -> T) -> T {
        read(&self.state().matchmaker)
    }

    /// Brings the matchmaker an event, with the time, and sets going all that follows from it. That
    /// is done under the lock, so that each room gets its messages in order.
    pub(crate) fn update<T>(&self, event: impl FnOnce(&mut Matchmaker, Instant) -> T) -> T {
        let (mut state, mut closing) = (self.state(), Vec::new());
        let State { matchmaker, inboxes } = &mut *state;
        matchmaker.set_short_of_memory(self.memory.is_full());
        let outcome = event(matchmaker, Instant::now());
        for effect in matchmaker.take_effects() {
            match effect {
                Effect::Open(id, game, opening, restored) => {
                    let ((sender, inbox), token) = (unbounded_channel(), self.tasks.rooms.token());
                    inboxes.insert(id, sender);
                    self.start(Job::Open(RoomLaunch { id, game, opening, restored, inbox, token }));
                    self.has_news.notify_one();
                }
                // If the room has ended, a connection in the message says so as it is dropped.
                Effect::Send(room, message) => {
                    if let Some(inbox) = inboxes.get(&room) {
                        let _ = inbox.send(message);
                    }
                }
                Effect::Load(id) => self.start(Job::Load(id)),
                Effect::Release(id, epoch) => self.start(Job::Release(id, epoch)),
                Effect::Party(report) => self.start(Job::Party(None, report)),
                Effect::Book(booking) => self.start(Job::Book(booking)),
                Effect::Close(connection, reason) => closing.push((connection, reason)),
                Effect::Write => self.has_saves.notify_one(),
                Effect::Http(room, call) => self.start(Job::Http(room, call)),
                Effect::Relay(relay) => self.start(Job::Relay(relay)),
            }
        }
        let queue = matchmaker.save_queue();
        self.metrics.unsaved.set(queue.unsaved() as i64);
        self.metrics.unwritten.set(queue.unwritten() as i64);
        self.settled.send_if_modified(|it| std::mem::replace(it, queue.settled()) != *it);
        // A large room closes thousands at once, which must not hold up the others.
        drop(state);
        closing.into_iter().for_each(|(connection, reason)| connection.close(reason));
        outcome
    }

    /// What a new room would play.
    pub(crate) fn blueprint(&self) -> Arc<Blueprint> {
        self.read(|matchmaker| matchmaker.blueprint().clone())
    }

    pub(crate) fn room_ended(&self, room: RoomId) {
        self.update(|matchmaker, now| matchmaker.room_ended(room, now));
        self.state().inboxes.remove(&room);
    }

    /// For a node that hands a room over.
    pub(crate) async fn restore(&self, code: String) -> Result<bool, Refusal> {
        let (tell, told) = oneshot::channel();
        self.start(Job::Restore(code, tell));
        told.await.unwrap_or(Ok(false))
    }

    /// Takes no new players, and stops when its rooms have finished, or after `time`.
    pub(crate) fn drain(&self, time: Duration) {
        self.update(|matchmaker, now| {
            matchmaker.drain();
            self.tasks.drain_by(now + time);
        });
        self.has_news.notify_one();
        if !time.is_zero() {
            tracing::info!(seconds = time.as_secs_f64(), "draining");
        }
    }

    /// Begins to stop: nobody else is let in, and each room is stored or ended within a few ticks.
    pub(crate) fn stop(&self) {
        self.tasks.begin_stop(|| {
            tracing::info!("stopping");
            let patience = STOP_PATIENCE.min(self.tasks.stop_timeout() / 4);
            self.update(|matchmaker, now| matchmaker.stop(patience, now));
        });
    }

    /// Waits, however long it takes, until each save that rooms have handed over so far has been
    /// written or given up.
    pub(crate) async fn until_saves_settle(&self) {
        let added = self.read(|matchmaker| matchmaker.save_queue().added());
        let _ = self.settled.subscribe().wait_for(|&settled| settled >= added).await;
    }

    pub(crate) fn start(&self, job: Job) {
        // Nothing takes jobs any more once the process is ending.
        let _ = self.jobs.send(job);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // A room that panics while it reports must not take every other room with it.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
