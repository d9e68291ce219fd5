//! `pincer-bot`: a load tester. `docs/bots.md` is its manual.

mod behaviour;
mod bot;
mod churn;
mod connection_stats;
mod find_max;
mod game;
mod metrics;
mod netem;
mod options;
mod pacer;
mod pause;
mod private_rooms;
mod progress;
mod report;
mod retry;
mod rng;
mod runner;
mod sampler;
mod session;
mod site;
mod swarm;
mod tokens;

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::FromArgMatches;
use clap_complete::Shell;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use options::Options;
use report::Report;
use runner::Runner;
use tokens::TokenStore;

const BAD_USAGE: u8 = 2;
/// Open files beyond one socket for each bot.
const SPARE_FILES: u64 = 64;

fn main() -> ExitCode {
    let matches = options::command().get_matches();
    match matches.subcommand().and_then(|(_, it)| it.get_one("SHELL")) {
        Some(&shell) => print_completions(shell),
        None => run(Options::from_arg_matches(&matches).unwrap_or_else(|it| it.exit())),
    }
}

fn print_completions(shell: Shell) -> ExitCode {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut options::command(), "pincer-bot", &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the completions: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(options: Options) -> ExitCode {
    // Found out now, and not after an hour's run.
    let (runner, runtime, html) = match prepare(options) {
        Ok(prepared) => prepared,
        Err(fault) => {
            eprintln!("error: {fault}");
            return ExitCode::from(BAD_USAGE);
        }
    };
    let report = if runner.options.find_max {
        runtime.block_on(find_max::find_max(&runner))
    } else {
        Report { run: runtime.block_on(runner.run(runner.options.bots)), find_max: None }
    };
    // A look-up of a host name may still be hanging.
    runtime.shutdown_background();

    let faults = report.faults();
    let published = publish(&report, runner.options.json, html);
    for fault in faults.iter().chain(published.as_ref().err()) {
        eprintln!("error: {fault}");
    }
    if faults.is_empty() && published.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn prepare(mut options: Options) -> Result<(Runner, Runtime, Option<File>), String> {
    options.check_and_load()?;
    allow_sockets(&options)?;
    let create = |path: &std::path::PathBuf| {
        File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))
    };
    let tokens = Arc::new(TokenStore::open(options.tokens.as_deref())?);
    let html = options.html.as_ref().map(create).transpose()?;
    let runtime = match options.threads() {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    };
    let runtime = runtime.map_err(|error| format!("cannot start threads: {error}"))?;
    let interrupt = runtime.block_on(async { interrupt() });
    let interrupt = interrupt.map_err(|error| format!("cannot listen for signals: {error}"))?;
    Ok((Runner { options: Arc::new(options), tokens, interrupt }, runtime, html))
}

/// Is cancelled by Ctrl-C, or by the signal with which CI jobs and containers are stopped.
fn interrupt() -> io::Result<CancellationToken> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    let interrupt = CancellationToken::new();
    for mut signal in signals {
        let interrupt = interrupt.clone();
        tokio::spawn(async move { signal.recv().await.map(|()| interrupt.cancel()) });
    }
    Ok(interrupt)
}

/// Raises the limit on open files to what the bots need.
fn allow_sockets(options: &Options) -> Result<(), String> {
    let (most, flag) =
        if options.find_max { (options.max_bots, "--max-bots") } else { (options.bots, "--bots") };
    // A bot that takes its own hero over has two sockets for a moment.
    let sockets = most + options.spectators + options.network.churn.map_or(0, |_| most / 4);
    let needed = u64::from(sockets) + SPARE_FILES;
    match rlimit::increase_nofile_limit(needed) {
        Ok(allowed) if allowed < needed => Err(format!(
            "{most} bots need more open files than the hard limit of {allowed}: \
             raise it (ulimit -Hn), or lower {flag}"
        )),
        _ => Ok(()),
    }
}

fn publish(report: &Report, json: bool, html: Option<File>) -> Result<(), String> {
    let written = html.map_or(Ok(()), |mut file| file.write_all(report.html().as_bytes()));
    let text = if json { report.json() } else { report.summary() };
    let printed = io::stdout().write_all(text.as_bytes());
    written.and(printed).map_err(|error| format!("cannot write the report: {error}"))
}
