//! `pincer serve`.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::value_parser;
use tokio::runtime;

use super::Error;
use crate::server::{Server, Settings};
use crate::{admin, guard, http, logging, tls};

/// Descriptors that players may not use up, so that `/healthz` and refusals still get through.
const SPARE_DESCRIPTORS: u64 = 128;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a bare map
    #[arg(env = "PINCER_GAME")]
    game: Option<PathBuf>,

    /// The address to listen on; port 0 picks a free one
    #[arg(long, env = "PINCER_LISTEN", value_name = "HOST:PORT")]
    #[arg(default_value = "127.0.0.1:7777", value_parser = resolve)]
    listen: SocketAddr,

    /// The folder for what the server keeps; nothing is stored yet
    #[arg(long, env = "PINCER_DATA", value_name = "DIR")]
    data: Option<PathBuf>,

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

    /// How long an empty room stays open
    #[arg(long, env = "PINCER_EMPTY_ROOM_TIMEOUT", value_name = "SECONDS")]
    #[arg(default_value = "30", value_parser = seconds)]
    empty_room_timeout: Duration,

    /// Threads that run the rooms and their sockets [default: one for each core]
    #[arg(long, env = "PINCER_THREADS", value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    tls: tls::Args,

    #[command(flatten)]
    guard: guard::Args,

    #[command(flatten)]
    admin: admin::Args,

    #[command(flatten)]
    logging: logging::Args,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let game = pincer_content::load(args.game.as_deref()).map_err(Error::bad_input)?;
    let _log = logging::start(&args.logging);
    for warning in &game.warnings {
        tracing::warn!("{warning}");
    }
    let settings = Settings {
        allow_inspect: args.allow_inspect,
        max_connections: fit_descriptor_limit(args.max_connections.into()) as usize,
        max_rooms: args.max_rooms as usize,
        keep_empty_rooms: args.empty_room_timeout,
        guard: guard::Guard::new(args.guard),
        admin: admin::Admin::new(args.admin).map_err(Error::bad_input)?,
        tls: tls::Tls::start(args.tls).map_err(Error::bad_input)?,
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = args.threads.map_or(cores, usize::from);

    let cannot_start = |error| Error::failed(format!("cannot start: {error}"));
    let main = runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let pool = runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .thread_name("pincer-room")
        .build()
        .map_err(cannot_start)?;

    let outcome = main.block_on(async {
        // Before the address is printed, so that a signal sent right after it stops us cleanly.
        let stop = stop_signal().map_err(cannot_start)?;
        let listener =
            http::bind(args.listen).map_err(|error| cannot_listen(args.listen, error))?;
        let address = listener.local_addr().map_err(cannot_start)?;
        let server = Server::new(&game, settings, pool.handle().clone());
        tracing::info!(game = ?game.name, %address, threads, "serving");
        let scheme = if server.tls.is_some() { "https" } else { "http" };
        let _ = writeln!(io::stdout(), "Open {scheme}://{}/ to play.", reachable(address));
        server.run(listener, stop).await;
        Ok(())
    });
    // A room that is stuck in a tick must not keep the process alive.
    pool.shutdown_background();
    outcome
}

fn resolve(address: &str) -> Result<SocketAddr, String> {
    let hint = |cause: &dyn std::fmt::Display| format!("{cause}; try 127.0.0.1:7777");
    let found = address.to_socket_addrs().map_err(|error| hint(&error))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| hint(&"that host has no address"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, 0 or more")
}

fn cannot_listen(address: SocketAddr, error: io::Error) -> Error {
    Error::failed(match error.kind() {
        ErrorKind::AddrInUse => format!(
            "{address} is already in use. Stop the program that has it, or pick another port \
             with --listen."
        ),
        _ => format!("cannot listen on {address}: {error}"),
    })
}

/// Browsers refuse `0.0.0.0`.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(std::net::Ipv6Addr::LOCALHOST.into()),
    }
    address
}

/// Raises the limit on open files as far as it goes, and returns how many connections fit in it.
fn fit_descriptor_limit(wanted: u64) -> u64 {
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let fitting = limit - SPARE_DESCRIPTORS.min(limit / 2);
    if fitting < wanted {
        tracing::warn!(limit, "the limit on open files leaves room for {fitting} connections");
    }
    fitting.min(wanted)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
