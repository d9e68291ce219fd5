//! The log, which goes to stderr from a thread of its own.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// Lines that may wait for a slow stderr. Later ones are lost, and no tick waits.
const QUEUE: usize = 4096;

#[derive(clap::Args)]
#[group(id = "logging")]
#[command(next_help_heading = "Logging")]
pub(crate) struct Args {
    /// What to log: off, error, warn, info or debug
    #[arg(long, env = "PINCER_LOG", value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,

    /// Lines for people, or one JSON object on each
    #[arg(long, env = "PINCER_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Starts the log. Dropping the guard writes the lines that still wait.
pub(crate) fn start(args: &Args) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(QUEUE)
        .thread_name("pincer-log")
        .finish(io::stderr());
    let log = tracing_subscriber::fmt().with_writer(writer).with_max_level(args.log);
    let log = log.with_target(false);
    match args.log_format {
        Format::Text => {
            let is_set = |variable| std::env::var_os(variable).is_some();
            // Windows's old console would print the codes themselves.
            let has_colours = !cfg!(windows) || is_set("WT_SESSION") || is_set("TERM");
            let colour = io::stderr().is_terminal() && has_colours && !is_set("NO_COLOR");
            log.with_ansi(colour).init();
        }
        Format::Json => {
            log.json().flatten_event(true).with_span_list(false).init();
            // The standard hook would put lines among them that are not JSON.
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        }
    }
    guard
}
