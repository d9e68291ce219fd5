//! `pincer-bot`: a load tester. `docs/bots.md` is its manual.

mod bot;
mod brain;
mod dice;
mod display;
mod game;
mod link;
mod options;
mod pace;
mod players;
mod private;
mod report;
mod roster;
mod search;
mod session;
mod setback;
mod swarm;
mod tally;
mod terrain;

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use options::Options;
use players::Players;
use report::Outcome;

const BAD_USAGE: u8 = 2;
/// Open files beyond one socket for each bot.
const SPARE_FILES: u64 = 64;

fn main() -> ExitCode {
    let mut options = Options::parse();
    // Found out now, and not after an hour's run.
    let (html, players, runtime) = match prepare(&mut options) {
        Ok(prepared) => prepared,
        Err(fault) => {
            eprintln!("error: {fault}");
            return ExitCode::from(BAD_USAGE);
        }
    };
    let options = Arc::new(options);
    let outcome = runtime.block_on(test(&options, &Arc::new(players)));
    // A look-up of a host name may still be hanging.
    runtime.shutdown_background();

    let faults = outcome.faults();
    let published = publish(&outcome, options.json, html);
    for fault in faults.iter().chain(published.as_ref().err()) {
        eprintln!("error: {fault}");
    }
    if faults.is_empty() && published.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn prepare(options: &mut Options) -> Result<(Option<File>, Players, Runtime), String> {
    options.settle()?;
    let most = if options.find_max { options.max_bots } else { options.bots };
    // A bot that takes its own hero over has two sockets for a moment.
    let sockets = most + options.spectators + options.network.churn.map_or(0, |_| most / 4);
    let allowed = rlimit::increase_nofile_limit(u64::from(sockets) + SPARE_FILES);
    if let Some(allowed) = allowed.ok().filter(|&files| files < u64::from(sockets) + SPARE_FILES) {
        let flag = if options.find_max { "--max-bots" } else { "--bots" };
        return Err(format!(
            "{most} bots need more open files than the hard limit of {allowed}: \
             raise it (ulimit -Hn), or lower {flag}"
        ));
    }
    let create = |path: &std::path::PathBuf| {
        File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))
    };
    let players = Players::open(options.tokens.as_deref())?;
    let html = options.html.as_ref().map(create).transpose()?;
    let runtime = match options.threads() {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    };
    Ok((html, players, runtime.map_err(|error| format!("cannot start threads: {error}"))?))
}

async fn test(options: &Arc<Options>, players: &Arc<Players>) -> Outcome {
    let interrupt = CancellationToken::new();
    let on_ctrl_c = interrupt.clone();
    tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            on_ctrl_c.cancel();
        }
    });
    if options.find_max {
        search::find_max(options, players, &interrupt).await
    } else {
        Outcome {
            run: swarm::run(options, players, options.bots, &interrupt).await,
            find_max: None,
        }
    }
}

fn publish(outcome: &Outcome, json: bool, html: Option<File>) -> Result<(), String> {
    let written = html.map_or(Ok(()), |mut file| file.write_all(outcome.html().as_bytes()));
    let text = if json { outcome.json() } else { outcome.summary() };
    let printed = io::stdout().write_all(text.as_bytes());
    written.and(printed).map_err(|error| format!("cannot write the report: {error}"))
}
