//! `pincer path`: shortest routes for the rows of a Moving AI scenario file.

use std::path::PathBuf;

use pincer_content::{Game, Map, moving_ai};
use pincer_nav::{Layer, Progress, Query, Search, Walker};
use pincer_protocol::{Ground, Surface, TILE, Tile, Tiling, to_tiles, to_units};
use serde::Serialize;
use serde_json::Value;

use super::{Error, offline};

/// That of the body which walks a bare map, as of a hero or a monster that gives none.
const RADIUS: f64 = 0.35;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A map, in any format; or a game, whose starting map is taken with its terrain
    map: PathBuf,
    /// A Moving AI scenario file, with a start and a goal on each row
    #[arg(long, value_name = "FILE")]
    scen: PathBuf,
    /// The game's monster or class that walks; by default its hero
    #[arg(long, value_name = "NAME")]
    kind: Option<String>,
}

#[derive(Default, Serialize)]
struct Answer {
    length: Option<f64>,
    /// The length of plain floor that would take as long.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    path: Vec<[Value; 2]>,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let is_toml = args.map.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let (ground, walker) = if is_toml || args.map.is_dir() || args.kind.is_some() {
        let game = offline::load(&args.map)?;
        (game.stage.level().ground.clone(), walker(&game, args.kind.as_deref())?)
    } else {
        (Map::read(&args.map).map_err(Error::bad_input)?.ground, Walker::new(to_units(RADIUS)))
    };
    let trips = moving_ai::read_trips(&args.scen).map_err(Error::bad_input)?;
    let size @ [width, height] = [ground.columns(), ground.rows()];
    if let Some([x, y]) = trips.iter().map(|trip| trip.map_size).find(|&other| other != size) {
        let scen = args.scen.display();
        offline::warn(format!("{scen} is for a {x} x {y} map, but this one is {width} x {height}"));
    }

    let (layer, mut search) = (Layer::new(&ground, &walker), Search::default());
    offline::print(|out| {
        trips.iter().try_for_each(|trip| {
            let ends = node(&ground, &layer, trip.start).zip(node(&ground, &layer, trip.goal));
            let found =
                ends.and_then(|(from, to)| answer(&mut search, &layer, Query::new(from, to)));
            serde_json::to_writer(&mut *out, &found.unwrap_or_default())?;
            writeln!(out)
        })
    })
}

fn walker(game: &Game, name: Option<&str>) -> Result<Walker, Error> {
    let (rules, name) = (&game.rules, name.unwrap_or("hero"));
    let bodies = || rules.kinds.iter().filter(|kind| kind.item().is_none());
    let kind = bodies().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let valid = Vec::from_iter(bodies().map(|kind| kind.name.as_str())).join(", ");
        Error::bad_input(format!("unknown kind `{name}` (valid: {valid})"))
    })?;
    let mut walker = rules.walker(kind);
    // The rules weigh the ground only for monsters, since heroes find their own way.
    for surface in (0..rules.terrains.len()).map(Surface::terrain).filter(|_| kind.hero().is_some())
    {
        let speed = rules.terrain_for(kind, surface).map_or(1000, |terrain| terrain.speed);
        walker.weights.set_speed(surface, speed);
    }
    Ok(walker)
}

/// The open node of a tile that is nearest to its centre.
fn node(ground: &Ground, layer: &Layer, tile: Tile) -> Option<Tile> {
    let is_on_map =
        (0..ground.columns()).contains(&tile.column) && (0..ground.rows()).contains(&tile.row);
    let centre = is_on_map.then(|| ground.tiling().centre(tile))?;
    let reach = if layer.pitch() < TILE { TILE / 2 } else { 0 };
    layer.nearest_node(centre, reach, |node| layer.is_open(node))
}

fn answer(search: &mut Search, layer: &Layer, query: Query) -> Option<Answer> {
    search.start(query);
    let progress = loop {
        match search.advance(layer, &mut { u32::MAX }) {
            Progress::Pending => {}
            done => break done,
        }
    };
    let path = (progress == Progress::Found).then(|| search.path())?;
    let legs = || path.windows(2).map(|leg| [leg[0], leg[1]].map(|node| layer.point_of(node)));
    let length = match layer.tiling() {
        Tiling::Square => {
            legs().map(|[from, to]| (to - from).to_tiles()).map(|[x, y]| x.hypot(y)).sum()
        }
        _ => legs().count() as f64,
    };
    let cost = (!layer.is_uniform())
        .then(|| legs().map(|[from, to]| to_tiles(layer.time(from, to))).sum());
    let rounded = |tiles: f64| (tiles * 1e3).round() / 1e3 + 0.0;
    // Between the centres of tiles, a column or a row has a fraction.
    let place = |&node: &Tile| match layer.tiling() {
        Tiling::Square => layer.point_of(node).to_tiles().map(|tiles| number(tiles - 0.5)),
        _ => [node.column, node.row].map(Value::from),
    };
    let path = path.iter().map(place).collect();
    Some(Answer { length: Some(rounded(length)), cost: cost.map(rounded), path })
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
