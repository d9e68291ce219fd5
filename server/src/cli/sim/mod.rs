//! `pincer sim`: runs a scenario with no network, as fast as it can.

mod ground;
mod legend;
mod shapes;
mod summary;
mod svg;
mod trace;
mod trails;

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::value_parser;
use pincer_content::Game;
use pincer_sim::World;
use pincer_sim::pool::Pool;
use pincer_sim::scenario::Playback;

use self::summary::Summary;
use self::svg::Picture;
use self::trace::Trace;
use self::trails::Trails;
use super::{Error, offline};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game file that has a [scenario] table, or its folder
    file: PathBuf,
    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write one JSON line per tick to FILE, or to stdout with -
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw the map and every trail in FILE, or on stdout with -
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Threads that share a large world's ticks. The result is the same [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub(super) const STDOUT: &str = "-";

pub(super) fn run(args: Args) -> Result<(), Error> {
    let game = offline::load(&args.file)?;
    let scenario = game.scenario.clone().ok_or_else(|| {
        let file = args.file.display();
        Error::bad_input(format!("{file}: there is no [scenario] table to run"))
    })?;
    if game.script.is_some() {
        offline::warn("a scenario runs the monsters alone, without the game's script");
    }
    if args.trace.is_some() && args.trace == args.svg {
        return Err(Error::bad_input("--trace and --svg must go to different places"));
    }
    // Opened first, so that a bad path does not waste a long run.
    let open =
        |path: &Option<PathBuf>| path.as_deref().map(|it| create(it, &args.file)).transpose();
    let (trace_file, svg_file) = (open(&args.trace)?, open(&args.svg)?);
    let takes_stdout = |path: &Option<PathBuf>| path.as_deref() == Some(Path::new(STDOUT));
    let has_summary = !takes_stdout(&args.trace) && !takes_stdout(&args.svg);

    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    Pool::new(args.threads.map_or(cores, usize::from), 1).attach();
    let seed = args.seed.unwrap_or(scenario.seed);
    let mut playback = Playback::new(game.stage.clone(), scenario, seed);
    let mut summary = Summary::new(playback.world());
    let mut trace = trace_file.map(|out| Trace::new(out, playback.world()));
    let mut trails = svg_file.is_some().then(Trails::default);
    let mut traced = Ok(());
    loop {
        let world = playback.world();
        summary.record(world);
        if let Some(trails) = &mut trails {
            trails.record(world);
        }
        if let Some(trace) = trace.as_mut().filter(|_| traced.is_ok()) {
            traced = trace.record(world);
        }
        let is_unread = traced.is_err() && trails.is_none() && !has_summary;
        if is_unread || !playback.step() {
            break;
        }
    }

    let world = playback.world();
    if let Some((trace, path)) = trace.zip(args.trace) {
        offline::written(path.display(), traced.and_then(|()| trace.finish()))?;
    }
    if let (Some(trails), Some(mut out), Some(path)) = (trails, svg_file, args.svg) {
        if let Some(tick) = trails.full_at {
            offline::warn(format!("the picture is full, so its trails end at tick {tick}"));
        }
        draw(&Picture { game: &game, world, trails: &trails }.to_string(), &mut out, &path)?;
    }
    if has_summary {
        offline::print(|out| summary.write(&game.name, seed, world, out))?;
    }
    Ok(())
}

/// Draws a game's maps as they stand, in the file at `path`. `input` is what the game came from.
pub(super) fn draw_stills<'a>(
    game: &Game,
    worlds: impl Iterator<Item = &'a World>,
    path: &Path,
    input: &Path,
) -> Result<(), Error> {
    let trails = Trails::default();
    let pictures: Vec<_> = worlds.map(|world| Picture { game, world, trails: &trails }).collect();
    draw(&svg::stack(&pictures), &mut create(path, input)?, path)
}

fn draw(picture: &str, out: &mut dyn Write, path: &Path) -> Result<(), Error> {
    offline::written(path.display(), out.write_all(picture.as_bytes()).and_then(|()| out.flush()))
}

fn create(path: &Path, input: &Path) -> Result<Box<dyn Write>, Error> {
    if path == Path::new(STDOUT) {
        return Ok(Box::new(io::stdout().lock()));
    }
    let refuse = |cause| Error::bad_input(format!("cannot write to {}: {cause}", path.display()));
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|it| it == path)) {
        return Err(refuse("it is the input itself".into()));
    }
    Ok(Box::new(File::create(path).map_err(|error| refuse(error.to_string()))?))
}
