//! What the commands that work on files have in common.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use pincer_content::Game;

use super::Error;

/// Loads a game, and prints its warnings.
pub(super) fn load(path: &Path) -> Result<Game, Error> {
    let game = pincer_content::load(Some(path)).map_err(Error::bad_input)?;
    game.warnings.iter().for_each(warn);
    Ok(game)
}

pub(super) fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// Writes a result to stdout.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    written("stdout", write(&mut out).and_then(|()| out.flush()))
}

/// A reader that stops early, as `head` does, is no failure.
pub(super) fn written(name: impl Display, outcome: io::Result<()>) -> Result<(), Error> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write to {name}: {error}")))
        }
        _ => Ok(()),
    }
}

/// A number with its noun, such as "1 door" or "2 doors".
pub(super) fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {}", if count == 1 { one } else { many })
}
