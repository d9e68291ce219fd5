//! `pincer replay`.

mod viewer;

use std::fs::File;
use std::net::SocketAddr;
use std::path::PathBuf;

use pincer_replay::{Recording, Verdict};

use super::Error;
use super::address::resolve;
use super::offline::{print, warn};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A recording that `pincer serve --record` made
    file: PathBuf,

    /// Simulate it again, and name the first tick that differs
    #[arg(long)]
    verify: bool,

    /// The address to show it on; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "verify")]
    #[arg(default_value = "127.0.0.1:7778", value_parser = resolve)]
    listen: SocketAddr,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let bad_file =
        |error: pincer_replay::Error| Error::bad_input(format!("{}: {error}", args.file.display()));
    let file = File::open(&args.file).map_err(|error| bad_file(error.into()))?;
    let mut recording = Recording::open(file).map_err(bad_file)?;
    if recording.is_cut() {
        warn("the recording ends before its room did, and is read as far as it goes");
    }
    if !args.verify {
        recording.damage().iter().for_each(|damage| warn(format!("{damage}; the rest is shown")));
        return viewer::serve(recording, args.listen);
    }

    let version = &recording.header().version;
    if version != env!("CARGO_PKG_VERSION") {
        warn(format!("it was recorded by Pincer {version:?}, and only that is sure to verify it"));
    }
    match pincer_replay::verify(&mut recording).map_err(bad_file)? {
        Verdict::Same { ticks } => print(|out| writeln!(out, "Verified {ticks} ticks.")),
        Verdict::Differs { tick } => {
            Err(Error::failed(format!("tick {tick} differs from the recording")))
        }
    }
}
