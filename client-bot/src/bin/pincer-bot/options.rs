//! The command line.

use std::fmt::Display;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args, Command, CommandFactory, Parser, ValueEnum, value_parser};
use clap_complete::Shell;
use pincer_bot::Endpoint;
use serde::Serialize;

const DAY: f64 = 86_400.0;
const EXAMPLES: &str = "\
Examples:
  pincer-bot ws://127.0.0.1:7777/ws                               100 bots fight for 10 s
  pincer-bot URL --bots 500 --duration 60 --html report.html      A longer run, with plots
  pincer-bot URL --find-max --style wander --decode 100           Find the most that it holds
  pincer-bot URL --latency 150 --jitter 40                        Play over a bad network
  pincer-bot URL --duration 1800 --churn 30 --churn-stall 45      Leave, resume and stall
  pincer-bot URL --min-snapshots 19.5 --max-ack-p99 100 --json    Gate a release";

/// A test has no command of its own, so `completions` stands in place of the URL.
pub(crate) fn command() -> Command {
    let shell = Arg::new("SHELL").required(true).value_parser(value_parser!(Shell));
    let completions = Command::new("completions").about("Print completions for a shell");
    Options::command()
        .subcommand(completions.arg(shell.help("The shell")))
        .args_conflicts_with_subcommands(true)
        .subcommand_negates_reqs(true)
        .disable_help_subcommand(true)
}

/// Puts a Pincer server under load, and checks what it sends back.
///
/// Exits with 1 if a bot failed to join, was dropped or lost sync, or if a threshold was missed. By
/// default those fail a server whose snapshots fall clearly short, or whose acks stall.
#[derive(Debug, Parser)]
#[command(name = "pincer-bot", version, after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The server, such as ws://127.0.0.1:7777/ws
    pub(crate) url: Endpoint,
    /// How many bots; with --find-max, how many to try first
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = bot_count())]
    pub(crate) bots: u32,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = some_seconds)]
    pub(crate) duration: Duration,
    /// How the bots play
    #[arg(long, default_value = "fight")]
    pub(crate) style: Style,
    /// Join this room, and not whichever has a seat
    #[arg(long, value_name = "CODE")]
    pub(crate) room: Option<String>,
    /// The kind of room to join or create
    #[arg(long, value_name = "NAME", conflicts_with = "room")]
    pub(crate) mode: Option<String>,
    /// Create private rooms, and fill one after another
    #[arg(long, conflicts_with = "room")]
    pub(crate) private: bool,
    /// The heroes' class
    #[arg(long, value_name = "NAME")]
    pub(crate) class: Option<String>,
    /// This many more watch the bots' rooms
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000_000))]
    pub(crate) spectators: u32,
    /// Resume a lost connection, or else join afresh as the same player
    #[arg(long)]
    pub(crate) reconnect: bool,
    /// Keep the bots' tokens in this file, so that the next run has the same players
    #[arg(long, value_name = "FILE")]
    pub(crate) tokens: Option<PathBuf>,
    /// For wss://, trust the authorities in this PEM file in place of the system's
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Spread the joins over this time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    pub(crate) ramp: Duration,
    /// Play for this long between the last join and the measurement [default: 0, or 1 in a search]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    warmup: Option<Duration>,
    /// Only this many bots decode snapshots; the rest wander, and read only the ack [default: all]
    #[arg(long, value_name = "N")]
    pub(crate) decode: Option<u32>,
    /// Give up on a join, or on a silent server, after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = some_seconds)]
    pub(crate) timeout: Duration,
    /// Seeds the bots' choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Threads to run bots on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Run again and again, to find the most bots that the server holds
    #[arg(long, help_heading = "Search")]
    pub(crate) find_max: bool,
    /// Where --find-max stops
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = bot_count())]
    #[arg(requires = "find_max", help_heading = "Search")]
    pub(crate) max_bots: u32,

    #[command(flatten, next_help_heading = "A bad network")]
    pub(crate) network: Network,
    #[command(flatten, next_help_heading = "Thresholds")]
    pub(crate) thresholds: Thresholds,

    /// Print the result as one JSON object
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,
    /// Also write a report with plots
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(crate) html: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    /// Find the way to the nearest enemy and attack it
    Fight,
    /// Only walk, turning about once a second
    Wander,
}

#[derive(Args, Clone, Copy, Debug, Default)]
pub(crate) struct Network {
    /// Add this to each round trip, half each way
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    pub(crate) latency: Duration,
    /// Add up to this much more, at random, keeping messages in order
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    pub(crate) jitter: Duration,
    /// Now and then, neither read nor write for this long
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    pub(crate) stall: Duration,
    /// The mean time between one bot's stalls
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = some_seconds)]
    #[arg(requires = "stall")]
    pub(crate) stall_every: Duration,
    /// About this often, each bot leaves, drops, resumes or stalls, at random
    #[arg(long, value_name = "SECONDS", value_parser = some_seconds)]
    pub(crate) churn: Option<Duration>,
    /// The longest of those stalls; a bot that is dropped for one of over 10 s comes back
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    #[arg(requires = "churn")]
    pub(crate) churn_stall: Duration,
}

#[derive(Args, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Thresholds {
    /// Fail below this many snapshots a second for each bot [default: 90% of the tick rate]
    #[arg(long, value_name = "N", value_parser = threshold)]
    pub(crate) min_snapshots: Option<f64>,
    /// Fail if the 99th percentile of input-to-ack time is above this [default: about 1000]
    #[arg(long, value_name = "MS", value_parser = threshold)]
    pub(crate) max_ack_p99: Option<f64>,
    /// Fail if the server keeps any bot waiting for longer [default: about 2000]
    #[arg(long, value_name = "MS", value_parser = threshold)]
    pub(crate) max_wait: Option<f64>,
    /// Fail above this many bytes a second for each bot
    #[arg(long, value_name = "N", value_parser = threshold)]
    pub(crate) max_bytes: Option<f64>,
}

impl Options {
    /// Checks what clap cannot, and reads `--ca-file`.
    pub(crate) fn check_and_load(&mut self) -> Result<(), String> {
        if self.find_max && self.bots > self.max_bots {
            return Err(format!("--bots {} is above --max-bots {}", self.bots, self.max_bots));
        }
        if let Some(path) = &self.ca_file {
            let fault = |error: &dyn Display| format!("cannot use {}: {error}", path.display());
            let pem = std::fs::read(path).map_err(|error| fault(&error))?;
            self.url = self.url.clone().trusting(&pem).map_err(|error| fault(&error))?;
        }
        Ok(())
    }

    /// A search judges by narrow margins, which the rush of joins would use up.
    pub(crate) fn warmup(&self) -> Duration {
        self.warmup.unwrap_or(Duration::from_secs(self.find_max.into()))
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// The cores that the bots could keep busy.
    pub(crate) fn usable_cores(&self) -> usize {
        self.threads().min(cores())
    }

    pub(crate) fn decoding(&self, bots: u32) -> u32 {
        self.decode.unwrap_or(bots).min(bots)
    }
}

impl Network {
    /// The most that is added to a round trip.
    pub(crate) fn delay(&self) -> Duration {
        self.latency + self.jitter
    }

    /// The most by which one stall of each kind can put off an ack.
    pub(crate) fn longest_stall(&self) -> Duration {
        self.stall + self.churn.map_or(Duration::ZERO, |_| self.churn_stall)
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

fn bot_count() -> impl clap::builder::TypedValueParser<Value = u32> {
    value_parser!(u32).range(1..=1_000_000)
}

fn number(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn seconds(text: &str) -> Result<Duration, String> {
    number(text, 0.0, DAY).map(Duration::from_secs_f64)
}

fn some_seconds(text: &str) -> Result<Duration, String> {
    number(text, 0.1, DAY).map(Duration::from_secs_f64)
}

fn milliseconds(text: &str) -> Result<Duration, String> {
    number(text, 0.0, 60_000.0).map(|number| Duration::from_secs_f64(number / 1000.0))
}

fn threshold(text: &str) -> Result<f64, String> {
    number(text, 0.0, 1e9)
}
