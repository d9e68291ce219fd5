//! What was taken from a map, for `pincer check` and for warnings.

use std::collections::BTreeSet;

use pincer_protocol::{Grid, Ground, Surface};

use super::marker::Marker;
use super::role::Role;
use crate::budget::Budget;
use crate::problem::{MAX_PROBLEMS, Problem};

/// Markers on one map.
const MAX_MARKERS: usize = 100_000;
/// Sources of walls and terrain that are named.
const MAX_CREDITS: usize = 256;

/// What was taken from a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapReport {
    /// What marked its walls.
    pub walls_from: Vec<String>,
    /// What marked each of its terrains.
    pub terrain_from: Vec<(Surface, String)>,
    /// What looks like collision or terrain, and was not used.
    pub unused: Vec<Unused>,
    /// The Tiled project that its classes are from.
    pub project: Option<String>,
    /// Where a point is among the pixels that Tiled draws: `[a, b, c, d, e, f]` puts `[x, y]` at
    /// `[a x + c y + e, b x + d y + f]`. `None` unless it is hexagonal or staggered.
    pub pixels: Option<[f64; 6]>,
    /// `None` unless it is drawn from its own images.
    pub art: Option<ArtReport>,
    /// The editor's columns and rows, if it is staggered and so is played on a larger grid.
    pub staggered: Option<[i32; 2]>,
    /// Which level of an LDtk project it is.
    pub level: Option<String>,
    /// The editor's column and row of its top left tile, which in an infinite map may be anywhere.
    pub origin: [i32; 2],
    /// The layers that gave entries and spawns.
    pub spawns_from: BTreeSet<String>,
    /// Tiles that it marks as walls, but that its own doors cover.
    pub(crate) walls_under_doors: usize,
    /// All its markers, used or not, each with what it was taken for.
    pub markers: Vec<(Marker, Option<Role>)>,
    /// What is allowed but probably not meant.
    pub(crate) warnings: Vec<Problem>,
    pub(crate) file: String,
    /// The tiles on which the editor shows anything; `None` if that may be all of them.
    pub(crate) drawn: Option<Grid>,
    /// The same, but for the tile in its top left corner, with which emptiness may be painted.
    pub(crate) drawn_but_filler: Option<Grid>,
    /// The line of each of the level's entries and spawns that came from a marker, by its index.
    pub(crate) entry_lines: Vec<(usize, usize)>,
    pub(crate) spawn_lines: Vec<(usize, usize)>,
}

/// What is drawn of a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArtReport {
    /// The asset that describes its layers.
    pub asset: String,
    /// The names of the layers that are drawn, the lowest first.
    pub layers: Vec<String>,
    /// Those of them that cover every body.
    pub above: Vec<String>,
    /// The layers that the editor shows, but that only mark collision or spawns.
    pub left_out: Vec<String>,
}

/// Something in a map that looks like collision or terrain, and was not used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unused {
    /// A phrase such as "object layer `Water`".
    pub what: String,
    /// Its line in the map's file.
    pub line: usize,
    /// The lines of a game file that would use it: a `[terrain]` table, or keys of the map's table.
    pub lines: Vec<String>,
}

impl MapReport {
    /// The cells of a staggered map's grid that are wall because they are outside it.
    pub(crate) fn padding(&self, ground: &Ground) -> usize {
        let tiles = self.staggered.map(|[width, height]| width * height);
        let own = tiles.map(|tiles| tiles * ground.cells_per_tile().pow(2));
        own.map_or(0, |own| ground.width() * ground.height() - own) as usize
    }

    pub(super) fn add_marker(&mut self, marker: Marker, budget: &Budget) -> Result<(), String> {
        if self.markers.len() == MAX_MARKERS {
            return Err(format!("a map may have {MAX_MARKERS} objects"));
        }
        budget.keep(marker.footprint())?;
        self.markers.push((marker, None));
        Ok(())
    }

    /// Notes that something marked walls or terrain.
    pub(super) fn credit(&mut self, surface: Surface, source: String) {
        if self.walls_from.len() + self.terrain_from.len() == MAX_CREDITS {
            return;
        }
        if surface == Surface::WALL && !self.walls_from.contains(&source) {
            self.walls_from.push(source);
        } else if surface.terrain_index().is_some() {
            let credit = (surface, source);
            if !self.terrain_from.contains(&credit) {
                self.terrain_from.push(credit);
            }
        }
    }

    /// A problem on a line of the map's file.
    pub(crate) fn problem(&self, line: usize, message: String) -> Problem {
        Problem { line: Some(line), ..Problem::in_file(&self.file, message) }
    }

    pub(crate) fn warn(&mut self, line: usize, message: String) {
        let problem = self.problem(line, message);
        if self.warnings.len() < MAX_PROBLEMS && !self.warnings.contains(&problem) {
            self.warnings.push(problem);
        }
    }
}
