//! `pincer-bot`: a load tester. `docs/bots.md` is its manual.

mod bot;
mod brain;
mod churn;
mod dice;
mod game;
mod link;
mod options;
mod pace;
mod players;
mod private;
mod progress;
mod report;
mod roster;
mod runner;
mod search;
mod session;
mod setback;
mod swarm;
mod tally;
mod terrain;
mod watch;

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::FromArgMatches;
use clap_complete::Shell;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use options::Options;
use players::Players;
use report::Outcome;
use runner::Runner;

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
    let outcome = if runner.options.find_max {
        runtime.block_on(search::find_max(&runner))
    } else {
        Outcome { run: runtime.block_on(runner.run(runner.options.bots)), find_max: None }
    };
    // A look-up of a host name may still be hanging.
    runtime.shutdown_background();

    let faults = outcome.faults();
    let published = publish(&outcome, runner.options.json, html);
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
    let players = Arc::new(Players::open(options.tokens.as_deref())?);
    let html = options.html.as_ref().map(create).transpose()?;
    let runtime = match options.threads() {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    };
    let runtime = runtime.map_err(|error| format!("cannot start threads: {error}"))?;
    let interrupt = runtime.block_on(async { interrupt() });
    let interrupt = interrupt.map_err(|error| format!("cannot listen for signals: {error}"))?;
    Ok((Runner { options: Arc::new(options), players, interrupt }, runtime, html))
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

fn publish(outcome: &Outcome, json: bool, html: Option<File>) -> Result<(), String> {
    let written = html.map_or(Ok(()), |mut file| file.write_all(outcome.html().as_bytes()));
    let text = if json { outcome.json() } else { outcome.summary() };
    let printed = io::stdout().write_all(text.as_bytes());
    written.and(printed).map_err(|error| format!("cannot write the report: {error}"))
}
