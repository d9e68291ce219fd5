//! `pincer serve`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::BoolishValueParser;
use clap::value_parser;
use pincer_node::{HostSettings, Limits, Matchmaker};
use pincer_room::Blueprint;
use pincer_sim::pool::{Pool, lend_core, reclaim_core};
use pincer_store::journal;
use tokio::runtime;

use super::address::{listen, reachable, resolve_with_port};
use super::data::Storage;
use super::{Error, signals};
use crate::admission::Admission;
use crate::cluster::{self, Cluster};
use crate::endpoints::{self, Endpoints};
use crate::firewall::{self, Firewall};
use crate::http::{self, Admin, AdminArgs, App};
use crate::identity::{self, Identity};
use crate::node::Node;
use crate::recording::{self, Recordings};
use crate::reload::{self, Reloader, Source, Watch};
use crate::rooms::CLIENTS_PER_WORKER;
use crate::server::Server;
use crate::tasks::{MAX_DRAIN_SECONDS, Tasks};
use crate::{logging, tls};

/// Threads that read files for the main one. Tokio's 512 would take a gigabyte for their stacks.
const MAX_FILE_THREADS: usize = 16;
const YEAR: f64 = 366.0 * 24.0 * 3600.0;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a bare map
    #[arg(env = "PINCER_GAME")]
    game: Option<PathBuf>,

    /// The address to listen on. With no port it is $PORT, or else 7777; 0 picks a free one
    #[arg(long, env = "PINCER_LISTEN", value_name = "HOST[:PORT]")]
    #[arg(default_value = "127.0.0.1", value_parser = resolve_with_port)]
    listen: SocketAddr,

    /// Reload running rooms whenever the game's files change, and show players its errors
    #[arg(long, env = "PINCER_WATCH", value_parser = BoolishValueParser::new())]
    watch: bool,

    /// Let any player see the monsters' targets and routes
    #[arg(long, env = "PINCER_ALLOW_INSPECT", value_parser = BoolishValueParser::new())]
    allow_inspect: bool,

    /// Websockets open at one time
    #[arg(long, env = "PINCER_MAX_CONNECTIONS", value_name = "N", default_value_t = 16_384)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    max_connections: u32,

    /// Rooms open at one time
    #[arg(long, env = "PINCER_MAX_ROOMS", value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_rooms: u32,

    /// The most resident memory, in MiB [default: the container's limit, or the machine's]
    #[arg(long, env = "PINCER_MAX_MEMORY_MIB", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(32..))]
    max_memory_mib: Option<u32>,

    /// Spectators in one room, apart from the operator
    #[arg(long, env = "PINCER_MAX_SPECTATORS", value_name = "N", default_value_t = 32)]
    #[arg(value_parser = value_parser!(u16).range(0..=10_000))]
    max_spectators: u16,

    /// How long an empty room stays open, unless its mode says
    #[arg(long, env = "PINCER_EMPTY_ROOM_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value = "30", value_parser = seconds(0.0..=YEAR))]
    empty_room_timeout: Duration,

    /// How long a room that the API has opened waits for its first player
    #[arg(long, env = "PINCER_NEW_ROOM_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value = "60", value_parser = seconds(0.0..=YEAR))]
    new_room_timeout: Duration,

    /// How long a hero is held after its connection is lost
    #[arg(long, env = "PINCER_GRACE", value_name = "SECONDS")]
    #[arg(default_value = "20", value_parser = seconds(0.0..=3600.0))]
    grace: Duration,

    /// How much play a crash may lose, up to 10
    #[arg(long, env = "PINCER_SAVE_INTERVAL", value_name = "SECONDS")]
    #[arg(default_value = "5", value_parser = seconds(0.1..=10.0))]
    save_interval: Duration,

    /// On Ctrl-C or SIGTERM, how long rooms that do not persist may take to finish
    #[arg(long, env = "PINCER_DRAIN_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value = "0", value_parser = seconds(0.0..=MAX_DRAIN_SECONDS))]
    drain_timeout: Duration,

    /// How long a stop may take
    #[arg(long, env = "PINCER_STOP_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value = "8", value_parser = seconds(1.0..=3600.0))]
    stop_timeout: Duration,

    /// Threads that run the rooms and their sockets [default: one for each core]
    #[arg(long, env = "PINCER_THREADS", value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    storage: Storage,

    #[command(flatten)]
    identity: identity::Args,

    #[command(flatten)]
    endpoints: endpoints::Args,

    #[command(flatten)]
    cluster: cluster::Args,

    #[command(flatten)]
    tls: tls::Args,

    #[command(flatten)]
    firewall: firewall::Args,

    #[command(flatten)]
    admin: AdminArgs,

    #[command(flatten)]
    recording: recording::Args,

    #[command(flatten)]
    logging: logging::Args,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    #[cfg(target_os = "linux")]
    crate::memory::fit_allocator();
    let source = Source::new(args.game.clone(), args.allow_inspect, args.watch);
    let game = source.load().map_err(Error::bad_input)?;
    let mut main = runtime::Builder::new_current_thread();
    let main = main.enable_all().max_blocking_threads(MAX_FILE_THREADS).build();
    let main = main.map_err(cannot_start)?;
    main.block_on(async { signals::survive_large_files() }).map_err(cannot_start)?;
    let _log = logging::start(&args.logging);
    reload::log_warnings(&game);

    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = |name, count| {
        let mut builder = runtime::Builder::new_multi_thread();
        builder.worker_threads(count).thread_name(name);
        builder
    };
    let workers = args.threads.map_or(cores, usize::from);
    // The spare threads are for rooms whose scripts are running away.
    let mut rooms = threads("pincer-room", workers);
    rooms.max_blocking_threads(workers);
    // A large world borrows the cores of the workers that have nothing to do.
    let helpers = Pool::new(workers.min(cores), workers);
    rooms.on_thread_start(move || helpers.attach());
    let pool = rooms.on_thread_park(lend_core).on_thread_unpark(reclaim_core).build();
    let storage = threads("pincer-storage", 1).enable_all().build();
    let (pool, storage) = (pool.map_err(cannot_start)?, storage.map_err(cannot_start)?);

    let handles = [&main, &pool, &storage].map(|it| it.handle().clone());
    let tasks = Tasks::new(handles, args.drain_timeout, args.stop_timeout);
    let outcome = main.block_on(serve(args, source, game, tasks));
    // Nothing that is stuck, in a tick or on a disk, may keep the process alive.
    for runtime in [pool, storage, main] {
        runtime.shutdown_background();
    }
    outcome
}

async fn serve(
    args: Args,
    source: Source,
    game: Arc<Blueprint>,
    tasks: Tasks,
) -> Result<(), Error> {
    // What can be wrong with the flags is found before a database is made.
    let admin = Admin::new(args.admin).map_err(Error::bad_input)?;
    let endpoints = Arc::new(Endpoints::new(&args.endpoints).map_err(Error::bad_input)?);
    let tls = tls::Tls::start(args.tls).map_err(Error::bad_input)?;
    let recordings = Recordings::open(args.recording).map_err(Error::bad_input)?;
    let watch = args.watch.then(|| Watch::new(game.game(), &args.storage.data));
    let watch = watch.transpose().map_err(Error::bad_input)?;
    let listener = listen(args.listen)?;
    let address = listener.local_addr().map_err(cannot_start)?;

    cluster::warn_if_unshared(&args.cluster, &args.storage.location()?);
    let data_folder = args.storage.data.clone();
    let store = tasks.storage.spawn(async move {
        let store = args.storage.open().await?;
        journal::replay(&args.storage.data, &store).await.map_err(cannot_start)?;
        Ok::<_, Error>(store)
    });
    let store = store.await.map_err(cannot_start)??;
    let identity = Identity::new(&args.identity, store.signing_key()).await;
    let identity = Arc::new(identity.map_err(Error::bad_input)?);

    let threads = tasks.pool.metrics().num_workers();
    let limits = Limits {
        rooms: args.max_rooms as usize,
        spectators_per_room: args.max_spectators.into(),
        keep_empty: args.empty_room_timeout,
        keep_new: args.new_room_timeout,
    };
    let matchmaker = Matchmaker::new(game.clone(), limits, rand::random());
    let max_sockets = http::fit_websockets(args.max_connections.into()) as usize;
    let max_memory = args.max_memory_mib.map(|mib| u64::from(mib) << 20);
    let (node, jobs) = Node::new(matchmaker, tasks, max_sockets, max_memory);
    let cluster = Cluster::new(&args.cluster, store.signing_key(), &node, &identity);
    let cluster = cluster.map_err(Error::bad_input)?;
    tracing::info!(game = game.game().name, %address, threads, "serving");
    drop(game);
    if let Some(cluster) = &cluster {
        cluster.join().await.map_err(cannot_start)?;
    }

    let (started, grace, save_interval) = (Instant::now(), args.grace, args.save_interval);
    let rooms =
        HostSettings { started, grace, save_interval, clients_per_group: CLIENTS_PER_WORKER };
    let app = Arc::new(App {
        admission: Admission { node: node.clone(), identity, store, cluster, grace },
        reloader: Reloader::new(node.clone(), source),
        firewall: Arc::new(Firewall::new(args.firewall)),
        node,
        admin,
        tls,
        started,
    });

    // Before the address is printed, so that a signal sent right after it is heeded.
    let stop = drain_first(signals::stop().map_err(cannot_start)?, app.node.clone());
    #[cfg(unix)]
    app.reloader.clone().on_hangup().map_err(cannot_start)?;
    if let Some(watch) = watch {
        tokio::spawn(app.reloader.clone().on_change(watch));
    }
    let scheme = if app.tls.is_some() { "https" } else { "http" };
    let _ = writeln!(io::stdout(), "Open {scheme}://{}/ to play.", reachable(address));
    let server = Server {
        app: app.clone(),
        jobs,
        rooms,
        recordings: recordings.clone(),
        endpoints,
        data_folder,
    };
    let outcome = server.run(listener, stop).await;
    app.admin.outcome.tell(&outcome).await;
    recordings.iter().for_each(Recordings::wait);
    outcome.map_err(Error::Failed)
}

/// The first signal begins a drain, and one that comes during a drain ends it.
async fn drain_first(signal: impl Future, node: Arc<Node>) {
    signal.await;
    if let (false, Ok(again)) = (node.tasks.is_draining(), signals::stop()) {
        node.drain(node.tasks.drain_timeout);
        again.await;
    }
}

fn cannot_start(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot start: {error}"))
}

fn seconds(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    move |text| match text.parse() {
        Ok(seconds) if range.contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected a number of seconds from {} to {}", range.start(), range.end())),
    }
}
