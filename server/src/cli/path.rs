//! `pincer path`: shortest routes for the rows of a Moving AI scenario file.

use std::path::PathBuf;

use pincer_content::{Map, moving_ai};
use pincer_nav::{Layer, Progress, Query, Search};
use serde::Serialize;

use super::{Error, offline};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A map, in any format
    map: PathBuf,
    /// A Moving AI scenario file, with a start and a goal on each row
    #[arg(long, value_name = "FILE")]
    scen: PathBuf,
}

#[derive(Serialize)]
struct Answer {
    length: Option<f64>,
    path: Vec<[i32; 2]>,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let walls = Map::read(&args.map).map_err(Error::bad_input)?.walls;
    let trips = moving_ai::read_trips(&args.scen).map_err(Error::bad_input)?;
    let size @ [width, height] = [walls.width(), walls.height()];
    if let Some([x, y]) = trips.iter().map(|trip| trip.map_size).find(|&other| other != size) {
        let scen = args.scen.display();
        offline::warn(format!("{scen} is for a {x} x {y} map, but this one is {width} x {height}"));
    }

    let layer = Layer::of_walls(walls);
    let mut search = Search::default();
    offline::print(|out| {
        trips.iter().try_for_each(|trip| {
            let answer = answer(&mut search, &layer, Query::new(trip.start, trip.goal));
            serde_json::to_writer(&mut *out, &answer)?;
            writeln!(out)
        })
    })
}

fn answer(search: &mut Search, layer: &Layer, query: Query) -> Answer {
    search.start(query);
    let progress = loop {
        match search.advance(layer, &mut { u32::MAX }) {
            Progress::Pending => {}
            done => break done,
        }
    };
    Answer {
        length: (progress == Progress::Found).then(|| (search.length() * 1e3).round() / 1e3),
        path: search.path().iter().map(|tile| [tile.column, tile.row]).collect(),
    }
}
