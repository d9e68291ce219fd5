//! `pincer test`: runs a game's own tests.

use std::fmt::Write;
use std::path::PathBuf;

use pincer_protocol::message::plain_line;
use pincer_room::testing::{Outcome, Suite};

use super::Error;
use super::offline::{self, counted};

/// How many of a failed test's errors are shown, and how many of the last lines that it printed.
const MAX_LINES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game's folder, or its game file
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Run only the tests that have this text in their name or their file's
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Decides all random numbers
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also show what passing tests have printed
    #[arg(long)]
    verbose: bool,
}

pub(super) fn run(Args { game: path, only, seed, verbose }: Args) -> Result<(), Error> {
    let game = offline::load(&path)?;
    let files = pincer_content::read_tests(&game).map_err(Error::bad_input)?;
    let suite = Suite::new(game, &files, seed).map_err(Error::bad_input)?;
    suite.blueprint().unmatched_listeners().iter().for_each(offline::warn);
    let wanted = only.as_deref().unwrap_or_default().to_lowercase();
    let (mut passed, mut failed) = (0, 0);
    for file in files.keys() {
        let names = suite.names(file).unwrap_or_else(|error| {
            failed += 1;
            show(&format!("FAIL  {}\n      {error}\n", plain_line(file)));
            Vec::new()
        });
        for name in names {
            let title = plain_line(&format!("{file}: {name}"));
            if title.to_lowercase().contains(&wanted) {
                let outcome = suite.run(file, &name);
                *if outcome.failures.is_empty() { &mut passed } else { &mut failed } += 1;
                show(&report(&title, &outcome, verbose));
            }
        }
    }
    if passed + failed == 0 {
        return Err(Error::bad_input(match only {
            Some(text) if !files.is_empty() => format!("no test has {text:?} in its name"),
            _ => format!("{} has no tests; they go in files named *.test.luau", path.display()),
        }));
    }
    offline::print(|out| {
        writeln!(out, "\n{passed} passed, {failed} failed, with the seed {seed}")
    })?;
    match failed {
        0 => Ok(()),
        _ => Err(Error::failed(counted(failed, "test has failed", "tests have failed"))),
    }
}

/// The exit status tells the result even if nobody reads this.
fn show(text: &str) {
    let _ = offline::print(|out| out.write_all(text.as_bytes()));
}

fn report(title: &str, Outcome { failures, printed, seconds }: &Outcome, verbose: bool) -> String {
    let mut text = match failures[..] {
        [] => format!("ok    {title}\n"),
        _ => format!("FAIL  {title}, after {seconds:.2} s of play\n"),
    };
    let shown = if verbose {
        usize::MAX
    } else if failures.is_empty() {
        0
    } else {
        MAX_LINES
    };
    for failure in failures.iter().take(MAX_LINES) {
        let _ = writeln!(text, "      {failure}");
    }
    for line in &printed[printed.len().saturating_sub(shown)..] {
        let _ = writeln!(text, "      printed: {line}");
    }
    text
}
