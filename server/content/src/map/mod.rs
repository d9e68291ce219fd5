//! Maps. Each format is a module that turns a file into a [`Map`].

pub mod moving_ai;
pub(crate) mod text;

use std::path::Path;

use pincer_protocol::Grid;

use crate::problem::{Error, Problem};
use crate::source::{MAX_MAP_MIB, Source};

/// A map, whatever it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// Its walls.
    pub walls: Grid,
    /// What in the file marked them.
    pub walls_from: Vec<String>,
}

impl Map {
    /// Reads a map file in any format that this version knows.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::read(path, MAX_MAP_MIB)?)
    }

    pub(crate) fn from_source(source: &Source) -> Result<Self, Error> {
        let unsupported = |editor| {
            let message = format!("{editor} maps are not supported by this version");
            Err(Problem::in_file(&source.name, message).into())
        };
        let map = match Format::of(source) {
            Format::MovingAi => moving_ai::parse_map(&source.text),
            Format::Text => text::parse_map(&source.text),
            Format::Tiled => return unsupported("Tiled"),
            Format::Ldtk => return unsupported("LDtk"),
        };
        map.map_err(|faults| source.error(faults))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    MovingAi,
    Text,
    Tiled,
    Ldtk,
}

impl Format {
    pub(crate) fn of(source: &Source) -> Self {
        let extension = Path::new(&source.name).extension().unwrap_or_default();
        match extension.to_ascii_lowercase().to_str() {
            Some("tmx" | "tmj" | "json") => Self::Tiled,
            Some("ldtk" | "ldtkl") => Self::Ldtk,
            _ if moving_ai::has_header(&source.text) => Self::MovingAi,
            _ => Self::Text,
        }
    }
}

/// The lines that are not blank, trimmed, with their numbers.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
