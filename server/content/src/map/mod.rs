//! Maps. Each format is a module that turns a file into a [`Map`].

mod art;
mod canvas;
mod csv;
mod document;
mod ldtk;
mod marker;
pub mod moving_ai;
mod options;
mod palette;
mod raster;
mod report;
mod role;
mod rule;
mod survey;
pub(crate) mod text;
mod tiled;
mod vocabulary;

use std::path::Path;

use pincer_protocol::{Ground, Surface, Surfaces, Tile};

pub(crate) use self::canvas::has_any;
pub use self::canvas::tiles;
use self::document::Node;
pub use self::marker::Marker;
pub(crate) use self::options::{Options, Setting};
pub(crate) use self::palette::{Barrier, Paint, Palette, Sources};
pub(crate) use self::raster::block_bounds;
pub use self::raster::blocks;
pub use self::report::{ArtReport, MapReport, Unused};
pub use self::role::Role;
pub(crate) use self::role::kinds_named;
pub(crate) use self::vocabulary::words;
use crate::problem::{Error, Problem};
use crate::source::{MAX_MAP_MIB, Source};

/// A map, whatever it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// Its walls and terrain.
    pub ground: Ground,
    /// What else was taken from its file.
    pub report: MapReport,
}

impl Map {
    /// Reads a map file in any format that this version knows, as a hero finds it: collision for
    /// heroes alone is wall, and that for monsters alone is floor.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let setting = Setting::default();
        let mut map =
            Self::from_source(&Source::read(path, MAX_MAP_MIB)?, &Options::new(&setting))?;
        if map.ground.has_terrain() {
            let blocking = Surfaces::from_iter(setting.palette.find(Barrier::Heroes));
            let (width, height) = (map.ground.width(), map.ground.height());
            for cell in (0..height).flat_map(|row| (0..width).map(move |it| Tile::new(it, row))) {
                let is_wall = blocking.with(Surface::WALL).contains(map.ground.surface(cell));
                map.ground.set(cell, if is_wall { Surface::WALL } else { Surface::FLOOR });
            }
        }
        Ok(map)
    }

    pub(crate) fn new(ground: Ground, walls_from: Vec<String>) -> Self {
        Self { ground, report: MapReport { walls_from, ..MapReport::default() } }
    }

    pub(crate) fn from_source(source: &Source, options: &Options<'_>) -> Result<Self, Error> {
        let parse = match Format::of(source) {
            Format::Editor => return document::open(source, |root| from_editor(&root, options)),
            Format::MovingAi => moving_ai::parse_map,
            Format::Csv => csv::parse_map,
            Format::Text => text::parse_map,
        };
        let in_file = |message| Problem::in_file(&source.name, message);
        options.only(&["legend", "tiling"], "a grid").map_err(in_file)?;
        let mut map = parse(&source.text, options).map_err(|faults| source.error(faults))?;
        for warning in &mut map.report.warnings {
            *warning = Problem::in_file(&source.name, &warning.message);
        }
        map.report.file.clone_from(&source.name);
        Ok(map)
    }
}

fn from_editor(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Error> {
    let source = root.source();
    let in_file = |message| Problem::in_file(&source.name, message);
    let (mut map, advice) = if ldtk::recognises(root) {
        let keys = ["level", "wall_layer", "wall_property", "wall_values"];
        options.only(&keys, "an LDtk map").map_err(in_file)?;
        (ldtk::read(root, options)?, "paint them on an IntGrid layer named `Collisions`")
    } else {
        options
            .only(&["wall_layer", "wall_property", "wall_shapes"], "a Tiled map")
            .map_err(in_file)?;
        (tiled::read(root, options)?, "draw them on a layer named `collision`")
    };
    if map.ground.walls().wall_count() == map.report.padding(&map.ground) {
        let message = format!("the map has no walls: {advice}, or set `wall_layer`");
        map.report.warnings.push(in_file(message));
    }
    Ok(map)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    MovingAi,
    Text,
    Csv,
    /// Tiled or LDtk, which only the content tells apart.
    Editor,
}

impl Format {
    pub(crate) fn of(source: &Source) -> Self {
        let extension = Path::new(&source.name).extension().unwrap_or_default();
        match extension.to_ascii_lowercase().to_str() {
            Some("tmx" | "tmj" | "json" | "ldtk" | "ldtkl") => Self::Editor,
            Some("csv" | "tsv") if source.text.contains(csv::SEPARATORS) => Self::Csv,
            _ if source.text.trim_start().starts_with(['<', '{']) => Self::Editor,
            _ if moving_ai::has_header(&source.text) => Self::MovingAi,
            _ if csv::recognises(&source.text) => Self::Csv,
            _ => Self::Text,
        }
    }
}

/// The lines that are not blank, trimmed, with their numbers.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
