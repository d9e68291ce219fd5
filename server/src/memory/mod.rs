//! The bound on the whole process's memory. Each room keeps an [`Account`] of its size; the
//! [policy] sets those beside the system's figures, and says which rooms must close.

mod policy;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pincer_node::RoomId;
use policy::{Gauge, Held, Pressure};
#[cfg(target_os = "linux")]
pub(crate) use system::fit_allocator;

use crate::metrics::MemoryMetrics;

/// A room reports a change in its size of this many bytes.
const REPORT_STEP: u64 = 64 << 10;
/// The system is asked whenever rooms have grown by this many,
const REVIEW_STEP: u64 = 1 << 20;
/// and this often, for growth outside them and for a limit that has changed.
const REVIEW_PERIOD: Duration = Duration::from_millis(500);
/// No room opens so soon after one was closed, whose players would only open its like.
const RESPITE: Duration = Duration::from_secs(3);

pub(crate) struct Memory {
    /// The operator's limit on resident memory, in place of the system's.
    chosen_capacity: Option<u64>,
    books: Mutex<Books>,
    is_full: AtomicBool,
    is_awaiting_closures: AtomicBool,
    metrics: MemoryMetrics,
}

#[derive(Default)]
struct Books {
    capacity: Option<u64>,
    gauges: [Gauge; 3],
    rooms: BTreeMap<RoomId, Entry>,
    /// How much rooms have grown since the last review.
    growth: u64,
    last_closure: Option<Instant>,
}

#[derive(Default)]
struct Entry {
    size: u64,
    must_close: Arc<AtomicBool>,
}

/// One room's part. It must be dropped after the room, whose memory then counts as free.
pub(crate) struct Account<'a> {
    memory: &'a Memory,
    room: RoomId,
    reported: u64,
    must_close: Arc<AtomicBool>,
}

impl Memory {
    pub(crate) fn new(chosen_capacity: Option<u64>, metrics: MemoryMetrics) -> Self {
        let (books, is_full, is_awaiting_closures) = Default::default();
        let memory = Self { chosen_capacity, books, is_full, is_awaiting_closures, metrics };
        memory.refresh();
        memory
    }

    pub(crate) async fn keep_watch(&self) {
        loop {
            tokio::time::sleep(REVIEW_PERIOD).await;
            self.refresh();
        }
    }

    pub(crate) fn account(&self, room: RoomId) -> Account<'_> {
        let must_close = self.books().rooms.entry(room).or_default().must_close.clone();
        Account { memory: self, room, reported: 0, must_close }
    }

    /// Whether new rooms are refused.
    pub(crate) fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    fn refresh(&self) {
        let capacity = self.chosen_capacity.or_else(system::capacity);
        let books = &mut *self.books();
        books.capacity = capacity.or(books.capacity);
        self.review(books);
    }

    fn review(&self, books: &mut Books) {
        books.growth = 0;
        let Some(readings) = system::readings(books.capacity.unwrap_or(u64::MAX)) else {
            // There is no descriptor to spare for them, and rooms must not wait on that.
            return self.is_awaiting_closures.store(false, Relaxed);
        };
        let mut held = Held::default();
        for room in books.rooms.values() {
            *if room.is_open() { &mut held.open } else { &mut held.closing } += room.size;
        }
        let pressure = (books.gauges.iter_mut().zip(&readings))
            .map(|(gauge, &reading)| gauge.judge(reading, held))
            .fold(Pressure::default(), Pressure::max);

        let open = books.rooms.iter().filter(|(_, room)| room.is_open());
        let victims = pressure.victims(open.map(|(&id, room)| (room.size, id)));
        for victim in &victims {
            books.rooms[victim].must_close.store(true, Relaxed);
            books.last_closure = Some(Instant::now());
        }
        let is_closing = held.closing > 0 || !victims.is_empty();
        self.is_awaiting_closures.store(pressure.is_at_brink && is_closing, Relaxed);

        let tightest = readings.iter().min_by_key(|it| it.limit.saturating_sub(it.used));
        let (used, limit) = tightest.map_or((0, 0), |it| (it.used, it.limit));
        self.metrics.used.set(used as i64);
        self.metrics.limit.set(limit.try_into().unwrap_or(i64::MAX));
        self.metrics.in_rooms.set((held.open + held.closing) as i64);

        let is_full =
            pressure.is_full || books.last_closure.is_some_and(|it| it.elapsed() < RESPITE);
        self.metrics.is_full.set(is_full.into());
        let (used_mib, limit_mib) = (used >> 20, limit >> 20);
        match (self.is_full.swap(is_full, Relaxed), is_full) {
            (false, true) => {
                tracing::warn!(used_mib, limit_mib, "memory is short, so no room opens")
            }
            (true, false) => tracing::info!(used_mib, limit_mib, "there is memory for new rooms"),
            _ => {}
        }
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry {
    fn is_open(&self) -> bool {
        !self.must_close.load(Relaxed)
    }
}

impl Account<'_> {
    /// To be called after each tick. It costs a comparison unless the size has changed much.
    pub(crate) fn set(&mut self, size: usize) {
        let size = size as u64;
        if size.abs_diff(self.reported) < REPORT_STEP {
            return;
        }
        let books = &mut *self.memory.books();
        books.rooms.entry(self.room).or_default().size = size;
        books.growth = (books.growth + size).saturating_sub(self.reported);
        self.reported = size;
        if books.growth >= REVIEW_STEP {
            self.memory.review(books);
        }
    }

    pub(crate) fn must_close(&self) -> bool {
        self.must_close.load(Relaxed)
    }

    /// Whether the room should put off its script until others have closed. Every room could
    /// otherwise grow once more before they do.
    pub(crate) fn must_wait(&self) -> bool {
        self.memory.is_awaiting_closures.load(Relaxed) && !self.must_close()
    }
}

impl Drop for Account<'_> {
    fn drop(&mut self) {
        let books = &mut *self.memory.books();
        books.rooms.remove(&self.room);
        if self.must_close() {
            self.memory.metrics.closures.inc();
            self.memory.review(books);
        }
    }
}
