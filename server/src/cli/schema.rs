//! `pincer schema`: the files that teach an editor about a game.

use super::{Error, offline};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the type definitions of the script API instead
    #[arg(long)]
    luau: bool,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let text = if args.luau { pincer_room::TYPE_DEFINITIONS.into() } else { json() };
    offline::print(|out| out.write_all(text.as_bytes()))
}

pub(super) fn json() -> String {
    format!("{:#}\n", pincer_content::schema())
}
