//! The log, which goes to stderr from a thread of its own.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// Lines that may wait for a slow stderr. Later ones are lost, and no tick waits.
const QUEUE: usize = 4096;
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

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
        .finish(Lines::new(io::stderr()));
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

/// Keeps a warning that anyone can cause, again and again, from filling the log.
pub(crate) struct Throttle(Mutex<Option<Instant>>);

impl Throttle {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// True the first time, and then at most once in [`BETWEEN_WARNINGS`].
    pub(crate) fn is_due(&self) -> bool {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = last.is_none_or(|last| last.elapsed() >= BETWEEN_WARNINGS);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

/// Writes one line at each call. When an output that failed works again, as a disk that was full
/// does, it ends the line that was cut short and says how many were lost.
struct Lines<W> {
    output: W,
    is_mid_line: bool,
    lost: u64,
}

impl<W: Write> Lines<W> {
    fn new(output: W) -> Self {
        Self { output, is_mid_line: false, lost: 0 }
    }

    fn write_line(&mut self, mut rest: &[u8]) -> io::Result<()> {
        if self.is_mid_line {
            self.output.write_all(b"\n")?;
            self.is_mid_line = false;
        }
        while !rest.is_empty() {
            match self.output.write(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => rest = &rest[written..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            }
            self.is_mid_line = !rest.is_empty();
        }
        Ok(())
    }
}

impl<W: Write> Write for Lines<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.write_line(line).is_err() {
            self.lost += 1;
        } else if let lost @ 1.. = std::mem::take(&mut self.lost) {
            tracing::error!(lost, "some lines of this log could not be written");
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
