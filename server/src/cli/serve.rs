//! `pincer serve`.

use std::path::PathBuf;

use super::Error;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a bare map
    #[arg(env = "PINCER_GAME")]
    game: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    match args.game {
        Some(game) => Err(Error::bad_input(format!("cannot load {} yet", game.display()))),
        None => Err(Error::failed("this build cannot serve yet")),
    }
}
