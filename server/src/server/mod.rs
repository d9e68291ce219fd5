//! What every task of a running server shares.
//!
//! The main thread accepts connections, speaks HTTP, waits for each `join`, sees clients off and
//! keeps time. A pool runs the rooms (see [`crate::host`]) and the sockets of their players. One
//! more thread talks to the database. They meet at the [`Desk`], which is held only for a moment.

mod operator;
mod stop;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use pincer_room::Blueprint;
use pincer_store::Store;
use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore, watch};
use tokio::time::Sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::admin::Admin;
use crate::cluster::Cluster;
use crate::connection::Connection;
use crate::desk::{Desk, Effect, Limits, Order, RoomId};
use crate::guard::Guard;
use crate::host::keeper::Timing;
use crate::host::{self, Inbox};
use crate::identity::Identity;
use crate::memory::Memory;
use crate::metrics::Metrics;
use crate::recording::Recordings;
use crate::reload::Source;
use crate::session::Ending;
use crate::storage;
use crate::tls::Tls;

/// What the operator chose.
pub(crate) struct Settings {
    pub(crate) source: Source,
    pub(crate) max_connections: usize,
    /// In bytes. With none, the system says.
    pub(crate) max_memory: Option<u64>,
    pub(crate) limits: Limits,
    pub(crate) timing: Timing,
    pub(crate) stop_timeout: Duration,
    pub(crate) store: Store,
    /// Where a stop leaves what the database has not taken.
    pub(crate) data_folder: PathBuf,
    pub(crate) identity: Identity,
    pub(crate) cluster: Option<Cluster>,
    pub(crate) guard: Guard,
    pub(crate) admin: Admin,
    pub(crate) recordings: Option<Recordings>,
    pub(crate) tls: Option<Tls>,
}

/// Where tasks run, other than on the main thread.
pub(crate) struct Runtimes {
    pub(crate) pool: Handle,
    pub(crate) storage: Handle,
}

pub(crate) struct Server {
    pub(crate) source: Source,
    pub(crate) timing: Timing,
    pub(crate) started: Instant,
    pub(crate) metrics: Metrics,
    pub(crate) memory: Arc<Memory>,
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) identity: Identity,
    pub(crate) guard: Guard,
    pub(crate) admin: Admin,
    pub(crate) recordings: Option<Recordings>,
    pub(crate) tls: Option<Tls>,
    /// A permit for each websocket that may yet open.
    pub(crate) connections: Arc<Semaphore>,
    store: Store,
    data_folder: PathBuf,
    front: Mutex<Front>,
    has_saves: Notify,
    /// Follows [`Ledger::settled`](crate::desk::Ledger::settled).
    settled: watch::Sender<u64>,
    stopping: CancellationToken,
    stop_timeout: Duration,
    stop_began: OnceLock<Instant>,
    /// A stop waits for the rooms, for their saves, and then for the other tasks.
    rooms: TaskTracker,
    tasks: TaskTracker,
    main: Handle,
    runtimes: Runtimes,
}

/// The desk, and the way into each room that it lists.
struct Front {
    desk: Desk<Connection>,
    inboxes: HashMap<RoomId, Inbox>,
}

impl Server {
    /// Must be called on the main runtime.
    pub(crate) fn new(game: Arc<Blueprint>, settings: Settings, runtimes: Runtimes) -> Arc<Self> {
        let desk = Desk::new(game, settings.limits, rand::random());
        let metrics = Metrics::new();
        let server = Arc::new(Self {
            source: settings.source,
            timing: settings.timing,
            started: Instant::now(),
            memory: Arc::new(Memory::new(settings.max_memory, metrics.memory.clone())),
            metrics,
            identity: settings.identity,
            cluster: settings.cluster.map(Arc::new),
            guard: settings.guard,
            admin: settings.admin,
            recordings: settings.recordings,
            tls: settings.tls,
            connections: Arc::new(Semaphore::new(settings.max_connections)),
            store: settings.store,
            data_folder: settings.data_folder,
            front: Mutex::new(Front { desk, inboxes: HashMap::new() }),
            has_saves: Notify::new(),
            settled: watch::Sender::new(0),
            stopping: CancellationToken::new(),
            stop_timeout: settings.stop_timeout,
            stop_began: OnceLock::new(),
            rooms: TaskTracker::new(),
            tasks: TaskTracker::new(),
            main: Handle::current(),
            runtimes,
        });
        server.runtimes.storage.spawn(storage::write_saves(server.clone()));
        server.runtimes.storage.spawn(storage::release_abandoned_claims(server.store.clone()));
        server.main.spawn(server.memory.clone().keep_watch());
        server
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// What a new room would play.
    pub(crate) fn blueprint(&self) -> Arc<Blueprint> {
        self.read_desk(|desk| desk.blueprint().clone())
    }

    pub(crate) fn read_desk<T>(&self, read: impl FnOnce(&Desk<Connection>) -> T) -> T {
        read(&self.front().desk)
    }

    /// Brings an event to the desk, with the time, and sets going all that follows from it. That is
    /// done under the lock, so that each room gets its orders in the order that they were given.
    pub(crate) fn at_desk<T>(
        self: &Arc<Self>,
        event: impl FnOnce(&mut Desk<Connection>, Instant) -> T,
    ) -> T {
        let front = &mut *self.front();
        front.desk.set_short_of_memory(self.memory.is_full());
        let outcome = event(&mut front.desk, Instant::now());
        for effect in front.desk.take_effects() {
            match effect {
                Effect::Open(room, game, opening) => {
                    front.inboxes.insert(room, host::open(self, room, game, opening));
                    self.cluster.iter().for_each(|cluster| cluster.hurry());
                }
                Effect::Tell(room, order) => front.tell(room, order),
                Effect::Refuse(client, why) => client.end(Ending::Refused(why)),
                Effect::Load(id) => {
                    drop(self.runtimes.storage.spawn(storage::load(self.clone(), id)))
                }
                Effect::Release(id, epoch) => {
                    self.spawn_on_storage(storage::release(self.store.clone(), id, epoch));
                }
                Effect::Write => self.has_saves.notify_one(),
            }
        }
        let ledger = front.desk.ledger();
        self.metrics.unsaved.set(ledger.unsaved() as i64);
        self.metrics.unwritten.set(ledger.unwritten() as i64);
        self.settled.send_if_modified(|it| std::mem::replace(it, ledger.settled()) != *it);
        outcome
    }

    pub(crate) fn room_ended(self: &Arc<Self>, room: RoomId) {
        self.at_desk(|desk, now| desk.room_ended(room, now));
        self.front().inboxes.remove(&room);
    }

    pub(crate) async fn until_there_are_saves(&self) {
        self.has_saves.notified().await;
    }

    /// Waits, however long it takes, until each save that rooms have handed over so far has been
    /// written or given up.
    pub(crate) async fn until_saves_settle(&self) {
        let added = self.read_desk(|desk| desk.ledger().added());
        let _ = self.settled.subscribe().wait_for(|&settled| settled >= added).await;
    }

    pub(crate) fn spawn_on_main(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.main);
    }

    pub(crate) fn spawn_on_pool(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.runtimes.pool);
    }

    pub(crate) fn spawn_on_storage(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.runtimes.storage);
    }

    pub(crate) fn spawn_room(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.rooms.spawn_on(task, &self.runtimes.pool);
    }

    /// A timer for a task in the pool. The main thread drives it: a thread of the pool would leave
    /// every other room's timer waiting while it ran a long tick.
    pub(crate) fn sleep_until(&self, deadline: Instant) -> Sleep {
        let _main = self.main.enter();
        tokio::time::sleep_until(deadline.into())
    }

    fn front(&self) -> MutexGuard<'_, Front> {
        // A room that panics while it reports must not take every other room with it.
        self.front.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Front {
    /// If the room has ended, any connection in the order tells its client so as it is dropped.
    fn tell(&self, room: RoomId, order: Order<Connection>) {
        if let Some(inbox) = self.inboxes.get(&room) {
            let _ = inbox.send(order);
        }
    }
}

#[cfg(test)]
mod tests;
