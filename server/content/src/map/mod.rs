//! Maps. Each format is a module that turns a file into a [`Map`].

mod csv;
mod document;
mod ldtk;
mod marker;
pub mod moving_ai;
mod raster;
mod report;
pub(crate) mod text;
mod tiled;

use std::path::Path;

use pincer_protocol::Grid;

use self::document::Node;
pub(crate) use self::marker::words;
pub use self::marker::{Marker, Role};
pub use self::raster::blocks;
pub use self::report::MapReport;
use crate::budget::Budget;
use crate::problem::{Error, Problem};
use crate::source::{MAX_MAP_MIB, Source};

/// Markers on one map.
const MAX_MARKERS: usize = 100_000;

/// A map, whatever it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// Its walls.
    pub walls: Grid,
    /// What else was taken from its file.
    pub report: MapReport,
}

/// What a game file says about how to read a map. Any key for walls replaces the conventions.
#[derive(Default)]
pub(crate) struct Options<'a> {
    pub(crate) level: Option<&'a str>,
    pub(crate) wall_layer: Option<&'a str>,
    pub(crate) wall_property: Option<&'a str>,
    pub(crate) wall_values: Vec<u32>,
}

impl Options<'_> {
    /// Refuses the keys that mean nothing to a format.
    fn only(&self, known: &[&str], format: &str, source: &Source) -> Result<(), Problem> {
        let given = [
            ("level", self.level.is_some()),
            ("wall_layer", self.wall_layer.is_some()),
            ("wall_property", self.wall_property.is_some()),
            ("wall_values", !self.wall_values.is_empty()),
        ];
        match given.into_iter().find(|(key, is_given)| *is_given && !known.contains(key)) {
            Some((key, _)) => {
                Err(Problem::in_file(&source.name, format!("`{key}` does not apply to {format}")))
            }
            None => Ok(()),
        }
    }
}

impl Map {
    /// Reads a map file in any format that this version knows.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::read(path, MAX_MAP_MIB)?, &Options::default())
    }

    pub(crate) fn new(walls: Grid, walls_from: Vec<String>) -> Self {
        Self { walls, report: MapReport { walls_from, ..MapReport::default() } }
    }

    pub(crate) fn from_source(source: &Source, options: &Options<'_>) -> Result<Self, Error> {
        let parse = match Format::of(source) {
            Format::Editor => return document::open(source, |root| from_editor(&root, options)),
            Format::MovingAi => moving_ai::parse_map,
            Format::Csv => csv::parse_map,
            Format::Text => text::parse_map,
        };
        options.only(&[], "a grid", source)?;
        let mut map = parse(&source.text).map_err(|faults| source.error(faults))?;
        for warning in &mut map.report.warnings {
            *warning = Problem::in_file(&source.name, &warning.message);
        }
        map.report.file.clone_from(&source.name);
        Ok(map)
    }

    fn add_marker(&mut self, marker: Marker, budget: &Budget) -> Result<(), String> {
        if self.report.markers.len() == MAX_MARKERS {
            return Err(format!("a map may have {MAX_MARKERS} objects"));
        }
        budget.keep(marker.footprint())?;
        self.report.markers.push((marker, None));
        Ok(())
    }
}

fn from_editor(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Error> {
    let source = root.source();
    let (mut map, advice) = if ldtk::recognises(root) {
        options.only(&["level", "wall_layer", "wall_values"], "an LDtk map", source)?;
        (ldtk::read(root, options)?, "paint them on an IntGrid layer named `Collisions`")
    } else {
        options.only(&["wall_layer", "wall_property"], "a Tiled map", source)?;
        (tiled::read(root, options)?, "draw them on a layer named `collision`")
    };
    if map.walls.wall_count() == 0 {
        let message = format!("the map has no walls: {advice}, or set `wall_layer`");
        map.report.warnings.push(Problem::in_file(&source.name, message));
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
