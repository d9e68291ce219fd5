//! What was taken from a map, for `pincer check` and for warnings.

use std::collections::BTreeSet;

use super::{Marker, Role};
use crate::problem::{MAX_PROBLEMS, Problem};

/// What was taken from a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapReport {
    /// What marked its walls.
    pub walls_from: Vec<String>,
    /// Which level of an LDtk project it is.
    pub level: Option<String>,
    /// The editor's column and row of its top left tile, which in an infinite map may be anywhere.
    pub origin: [i32; 2],
    /// The layers that gave entries and spawns.
    pub spawns_from: BTreeSet<String>,
    /// Tiles that it marks as walls, but that its own doors cover.
    pub walls_under_doors: usize,
    /// All its markers, used or not, each with what it was taken for.
    pub markers: Vec<(Marker, Option<Role>)>,
    /// What is allowed but probably not meant.
    pub(crate) warnings: Vec<Problem>,
    pub(crate) file: String,
    /// The line of each of the level's entries and spawns that came from a marker, by its index.
    pub(crate) entry_lines: Vec<(usize, usize)>,
    pub(crate) spawn_lines: Vec<(usize, usize)>,
}

impl MapReport {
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
