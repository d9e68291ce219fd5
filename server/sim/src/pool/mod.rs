//! Shares out a large world's work among the cores that have nothing else to do.
//!
//! The thread that calls [`share`] works through the parts itself. Helpers take parts from the
//! other end, but only while a core is idle, and they stop after the part in hand when it is wanted
//! back. So no room queues behind another's work, and none waits for a helper that is elsewhere.

mod payoff;

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Instant;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use self::payoff::Payoff;

/// A few hundred microseconds, on a core that nothing else wants.
const MAX_YIELDS: u32 = 1000;

thread_local! {
    static ATTACHED: RefCell<Option<Pool>> = const { RefCell::new(None) };
}

/// Helper threads, and a count of the cores that are free for them.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    cores: usize,
    /// Below zero while more threads are at work than there are cores.
    idle: AtomicIsize,
    /// Started at their first use. `None` if the system refused, which only costs time.
    helpers: OnceLock<Option<ThreadPool>>,
    helpers_called: AtomicU64,
    payoff: Mutex<Payoff>,
}

impl Pool {
    /// A pool for so many cores, on which the caller has `busy` threads of its own at work.
    pub fn new(cores: usize, busy: usize) -> Self {
        let idle = AtomicIsize::new(cores as isize - busy as isize);
        let (helpers, helpers_called, payoff) = Default::default();
        Self(Arc::new(Shared { cores, idle, helpers, helpers_called, payoff }))
    }

    /// Has this thread [share] its work with this pool from now on. With one core it works alone.
    pub fn attach(&self) {
        ATTACHED.set((self.0.cores > 1).then(|| self.clone()));
    }

    /// How many times a helper has been called to some work.
    pub fn helpers_called(&self) -> u64 {
        self.0.helpers_called.load(Relaxed)
    }
}

/// Tells this thread's pool that the thread is about to sleep, so a helper may have its core.
pub fn lend_core() {
    ATTACHED.with_borrow(|pool| pool.as_ref().map(|pool| pool.0.idle.fetch_add(1, Relaxed)));
}

/// Tells this thread's pool that the thread is at work again.
pub fn reclaim_core() {
    ATTACHED.with_borrow(|pool| pool.as_ref().map(|pool| pool.0.idle.fetch_sub(1, Relaxed)));
}

/// Runs `work` on a thread that its pool does not yet count as busy.
pub fn occupy_core<T>(work: impl FnOnce() -> T) -> T {
    let pool = ATTACHED.with_borrow(Option::clone);
    let _core = pool.as_ref().map(|pool| {
        pool.0.idle.fetch_sub(1, Relaxed);
        Core(&pool.0)
    });
    work()
}

/// Does `work` on each part, in any order and on any thread, and returns when all are done.
///
/// A part should take some 50 to 500 µs, since waking a helper takes nearly that long, and a core
/// is given back only between parts. A single part costs no more than a call.
#[inline]
pub fn share<P>(parts: P, work: impl Fn(P::Item) + Sync)
where
    P: ExactSizeIterator + DoubleEndedIterator + Send,
{
    match (parts.len() > 1).then(|| ATTACHED.with_borrow(Option::clone)).flatten() {
        Some(pool) => pool.0.share(parts, &work),
        None => parts.for_each(work),
    }
}

/// A core that is counted as busy until this is dropped.
struct Core<'a>(&'a Shared);

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.idle.fetch_add(1, Relaxed);
    }
}

impl Shared {
    fn share<P>(&self, parts: P, work: &(dyn Fn(P::Item) + Sync))
    where
        P: ExactSizeIterator + DoubleEndedIterator + Send,
    {
        let began = Instant::now();
        let Some(helpers) = self.helpers().filter(|_| lock(&self.payoff).is_worth_trying(began))
        else {
            return parts.for_each(work);
        };
        let (total, parts, helping) = (parts.len(), Mutex::new(parts), AtomicUsize::new(0));
        // From opposite ends, each core meets much the same data in every pass.
        let (first, last) = (|| lock(&parts).next(), || lock(&parts).next_back());
        let help = |_core: Core| {
            while self.idle.load(Relaxed) >= 0
                && let Some(part) = last()
            {
                work(part);
            }
            helping.fetch_sub(1, Relaxed);
        };
        let (mut own, mut called) = (0, 0);
        let finished = helpers.in_place_scope(|scope| {
            while let Some(part) = first() {
                let left = lock(&parts).len();
                for core in std::iter::from_fn(|| self.idle_core()).take(left) {
                    called += 1;
                    helping.fetch_add(1, Relaxed);
                    scope.spawn(|_| help(core));
                }
                work(part);
                own += 1;
            }
            let finished = Instant::now();
            // The scope would sleep, and waking takes about as long as a helper's last part.
            for _ in (0..MAX_YIELDS).take_while(|_| helping.load(Relaxed) > 0) {
                thread::yield_now();
            }
            finished
        });
        if called > 0 {
            self.helpers_called.fetch_add(called, Relaxed);
            let (saved, now) = ((finished - began) / own * (total as u32 - own), Instant::now());
            lock(&self.payoff).record(saved, now - finished, now);
        }
    }

    fn idle_core(&self) -> Option<Core<'_>> {
        let taken = self.idle.fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then(|| idle - 1));
        taken.ok().map(|_| Core(self))
    }

    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.cores - 1);
            builder.thread_name(|_| "pincer-helper".into()).build().ok()
        };
        self.helpers.get_or_init(start).as_ref()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;
    use std::sync::Barrier;

    use super::*;

    fn attached(cores: usize, busy: usize) -> Pool {
        let pool = Pool::new(cores, busy);
        pool.attach();
        pool
    }

    #[test]
    fn every_idle_core_takes_a_part_and_each_part_is_done_once() {
        let (pool, all_at_once, mut done) = (attached(4, 1), Barrier::new(4), [0; 4]);
        share(done.iter_mut(), |count| {
            all_at_once.wait();
            *count += 1;
        });
        assert_eq!((done, pool.helpers_called()), ([1; 4], 3));
    }

    #[test]
    fn with_no_idle_core_the_caller_works_alone() {
        let (pool, caller) = (attached(2, 2), thread::current().id());
        share(0..100, |_| assert_eq!(thread::current().id(), caller));
        lend_core();
        occupy_core(|| share(0..100, |_| assert_eq!(thread::current().id(), caller)));
        let both = Barrier::new(2);
        share(0..2, |_| _ = both.wait());
        assert_eq!(pool.helpers_called(), 1);
    }

    #[test]
    fn a_helper_stops_after_the_part_in_hand_when_its_core_is_wanted() {
        let (_pool, both, caller) = (attached(2, 1), Barrier::new(2), thread::current().id());
        share(0..100, |part| {
            assert_eq!(thread::current().id() == caller, part != 99);
            if part == 0 || part == 99 {
                both.wait();
                // As another room's thread would. A helper has no pool of its own to tell.
                reclaim_core();
                both.wait();
            }
        });
    }

    #[test]
    fn a_helpers_panic_reaches_the_caller_and_frees_its_core() {
        let (pool, both) = (attached(2, 1), Barrier::new(2));
        let fail_last = |part| {
            both.wait();
            assert_eq!(part, 0);
        };
        assert!(catch_unwind(|| share(0..2, fail_last)).is_err());
        assert_eq!(pool.0.idle.load(Relaxed), 1);
    }

    #[test]
    fn no_thread_is_started_for_single_parts() {
        let pool = attached(4, 1);
        share(0..1, |_| {});
        assert!(pool.0.helpers.get().is_none());
    }
}
