//! What `/metrics` reports.

mod listeners;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use pincer_node::Traffic;
use pincer_protocol::message::ErrorCode;
use pincer_room::Phase;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use self::listeners::ListenerMetrics;

const TICK_BUCKETS: [f64; 14] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.1, 0.25, 1.0];

const SAVE_BUCKETS: [f64; 10] = [0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0];

type Seconds = Counter<f64, AtomicU64>;
/// These label values are never a user's text, so their number is bounded.
type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

/// The whole server's figures. Each is described where it is registered.
pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) rooms: Gauge,
    pub(crate) heroes: Gauge,
    pub(crate) monsters: Gauge,
    pub(crate) connections: Gauge,
    pub(crate) ticks: Counter,
    pub(crate) skipped_ticks: Counter,
    tick_seconds: Histogram,
    /// In nanoseconds, since the console last took it.
    slowest_tick: AtomicU64,
    pub(crate) tick_delay_seconds: Histogram,
    pub(crate) checkpoint_seconds: Histogram,
    pub(crate) read_seconds: Seconds,
    pub(crate) write_seconds: Seconds,
    received_bytes: Counter,
    sent_bytes: Counter,
    pub(crate) snapshots: Counter,
    pub(crate) skipped_snapshots: Counter,
    pub(crate) room_failures: Counter,
    pub(crate) rooms_restored: Counter,
    pub(crate) rooms_set_aside: Counter,
    pub(crate) memory: MemoryMetrics,
    pub(crate) saves: Counter,
    pub(crate) unsaved: Gauge,
    pub(crate) unwritten: Gauge,
    pub(crate) save_seconds: Histogram,
    pub(crate) save_failures: Counter,
    pub(crate) stale_saves: Counter,
    pub(crate) rollbacks: Counter,
    pub(crate) load_failures: Counter,
    pub(crate) cluster_nodes: Gauge,
    pub(crate) redirects: Counter,
    pub(crate) store_requests: Counter,
    pub(crate) store_request_failures: Counter,
    pub(crate) endpoint_calls: Counter,
    pub(crate) endpoint_failures: Counter,
    pub(crate) listeners: ListenerMetrics,
    phase_seconds: Vec<(Phase, Seconds)>,
    errors: Labelled<Counter>,
}

#[derive(Clone)]
pub(crate) struct MemoryMetrics {
    pub(crate) used: Gauge,
    pub(crate) limit: Gauge,
    pub(crate) in_rooms: Gauge,
    pub(crate) is_full: Gauge,
    pub(crate) closures: Counter,
}

/// The counters that the console plots, which a histogram does not give back.
#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) ticks: u64,
    pub(crate) tick_seconds: f64,
    pub(crate) sent_bytes: u64,
    pub(crate) received_bytes: u64,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("pincer");
        let r = &mut registry;
        let mut histogram = |name, help| {
            let histogram = Histogram::new(TICK_BUCKETS);
            r.register(name, help, histogram.clone());
            histogram
        };
        let tick_seconds = histogram("tick_seconds", "Time to simulate and encode one tick");
        let tick_delay_seconds = histogram("tick_delay_seconds", "How late each tick began");
        let checkpoint_seconds =
            histogram("checkpoint_seconds", "Time to find and serialise a room's changed saves");
        let save_seconds = Histogram::new(SAVE_BUCKETS);
        r.register("save_seconds", "Time to write one round of saves", save_seconds.clone());
        let phases: Labelled<Seconds> = add(r, "tick_phase_seconds", "Time in each phase of ticks");
        let sockets: Labelled<Seconds> = add(r, "socket_seconds", "Time on players' sockets");
        let phase = |phase: Phase| phases.get_or_create_owned(&[("phase", phase.name())]);
        Self {
            rooms: add(r, "rooms", "Open rooms"),
            heroes: add(r, "heroes", "Heroes in all rooms"),
            monsters: add(r, "monsters", "Monsters in all rooms"),
            connections: add(r, "connections", "Open websockets"),
            ticks: add(r, "ticks", "Ticks run by all rooms"),
            skipped_ticks: add(r, "skipped_ticks", "Ticks given up for being over 1 s late"),
            tick_seconds,
            slowest_tick: AtomicU64::new(0),
            tick_delay_seconds,
            checkpoint_seconds,
            read_seconds: sockets.get_or_create_owned(&[("direction", "read")]),
            write_seconds: sockets.get_or_create_owned(&[("direction", "write")]),
            received_bytes: add(r, "received_bytes", "Bytes from players, framing included"),
            sent_bytes: add(r, "sent_bytes", "Bytes to players, framing included"),
            snapshots: add(r, "snapshots", "Snapshots sent"),
            skipped_snapshots: add(r, "skipped_snapshots", "Snapshots that slow readers missed"),
            room_failures: add(r, "room_failures", "Rooms ended by a fault in the server"),
            rooms_restored: add(r, "rooms_restored", "Stored rooms that came back"),
            rooms_set_aside: add(r, "rooms_set_aside", "Stored rooms that could not come back"),
            memory: MemoryMetrics {
                used: add(r, "memory_used_bytes", "What counts against the nearest limit"),
                limit: add(r, "memory_limit_bytes", "The nearest limit on memory"),
                in_rooms: add(r, "memory_in_rooms_bytes", "Roughly what all rooms hold"),
                is_full: add(r, "memory_full", "1 while new rooms are refused for memory"),
                closures: add(r, "memory_closures", "Rooms saved and closed to free memory"),
            },
            saves: add(r, "saves", "Characters written"),
            unsaved: add(r, "unsaved_characters", "Saves that wait for the database"),
            unwritten: add(r, "unsaved_store_writes", "Scripts' writes that wait for the database"),
            save_seconds,
            save_failures: add(r, "save_failures", "Transactions of saves that failed"),
            stale_saves: add(r, "stale_saves", "Saves refused because of a later claim"),
            rollbacks: add(r, "save_rollbacks", "Rooms put back to their last written saves"),
            load_failures: add(r, "load_failures", "Characters that could not be read"),
            cluster_nodes: add(r, "cluster_nodes", "Nodes that this one sees; 0 if it is cut off"),
            redirects: add(r, "redirects", "Joins sent on to another node"),
            store_requests: add(r, "store_requests", "Scripts' requests to the shared store"),
            store_request_failures: add(r, "store_request_failures", "Those that failed"),
            endpoint_calls: add(r, "endpoint_calls", "Scripts' calls to endpoints"),
            endpoint_failures: add(r, "endpoint_failures", "Those whose answer was an error"),
            listeners: ListenerMetrics::new(r),
            phase_seconds: Phase::all().map(|each| (each, phase(each))).collect(),
            errors: add(r, "errors", "Connections ended with an error"),
            registry,
        }
    }

    pub(crate) fn time_tick(&self, time: Duration) {
        self.tick_seconds.observe(time.as_secs_f64());
        self.slowest_tick.fetch_max(time.as_nanos() as u64, Ordering::Relaxed);
    }

    pub(crate) fn take_slowest_tick(&self) -> Duration {
        Duration::from_nanos(self.slowest_tick.swap(0, Ordering::Relaxed))
    }

    pub(crate) fn totals(&self) -> Totals {
        Totals {
            ticks: self.ticks.get(),
            tick_seconds: self.phase_seconds.iter().map(|(_, total)| total.get()).sum(),
            sent_bytes: self.sent_bytes.get(),
            received_bytes: self.received_bytes.get(),
        }
    }

    pub(crate) fn add_phase_time(&self, phase: Phase, seconds: f64) {
        if let Some((_, total)) = self.phase_seconds.iter().find(|(each, _)| *each == phase) {
            total.inc_by(seconds);
        }
    }

    pub(crate) fn count_traffic(&self, traffic: Traffic) {
        self.received_bytes.inc_by(traffic.received as u64);
        self.sent_bytes.inc_by(traffic.sent as u64);
    }

    pub(crate) fn count_error(&self, code: ErrorCode) {
        self.errors.get_or_create(&[("code", code.name())]).inc();
    }

    /// In the OpenMetrics text format.
    pub(crate) fn render(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// One owner's part of a gauge, taken back when the owner ends, even by a panic.
pub(crate) struct Share {
    gauge: Gauge,
    value: i64,
}

impl Share {
    pub(crate) fn new(gauge: &Gauge, value: usize) -> Self {
        let mut share = Self { gauge: gauge.clone(), value: 0 };
        share.set(value);
        share
    }

    pub(crate) fn set(&mut self, value: usize) {
        self.gauge.inc_by(value as i64 - self.value);
        self.value = value as i64;
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.set(0);
    }
}
