//! Maps drawn as rows of characters.

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Grid, Tile};

use super::{Map, filled_lines};
use crate::problem::{LineError, quoted};

/// Bad rows that are reported. A file of the wrong kind has thousands.
const MAX_BAD_ROWS: usize = 5;

/// The characters of one format.
pub(super) struct Legend {
    pub(super) floor: &'static str,
    pub(super) wall: &'static str,
}

const PLAIN: Legend = Legend { floor: ".0", wall: "#1" };

/// Reads a plain grid. Indentation and blank lines do not count.
pub(crate) fn parse_map(text: &str) -> Result<Map, Vec<LineError>> {
    let rows = filled_lines(text);
    let Some((line, first)) = rows.clone().next() else {
        return Err(vec![LineError::new(1, "the map has no rows")]);
    };
    let size = [first.chars().count(), rows.clone().count()];
    let mut walls = open_field(size).map_err(|message| vec![LineError::new(line, message)])?;
    paint(&mut walls, rows, &PLAIN, "the first row has")?;
    Ok(Map::new(walls, vec!["grid".into()]))
}

pub(super) fn open_field([width, height]: [usize; 2]) -> Result<Grid, String> {
    let side = |length| i32::try_from(length).unwrap_or(i32::MAX);
    Grid::new(side(width), side(height)).ok_or_else(|| {
        format!("the map is {width} x {height}, but each side must be from 1 to {MAX_MAP_SIDE}")
    })
}

/// Sets the walls that `rows` draw. `width_from` tells the user what set the width.
pub(super) fn paint<'a>(
    walls: &mut Grid,
    rows: impl Iterator<Item = (usize, &'a str)>,
    legend: &Legend,
    width_from: &str,
) -> Result<(), Vec<LineError>> {
    let width = walls.width() as usize;
    let mut paint_row = |row, text: &str| {
        for (column, character) in (0..).zip(text.chars()) {
            if legend.wall.contains(character) {
                walls.set_wall(Tile::new(column, row), true);
            } else if !legend.floor.contains(character) {
                return Err(format!(
                    "{} at tile [{column}, {row}] is neither floor ({}) nor wall ({})",
                    quoted(&character.to_string()),
                    spaced(legend.floor),
                    spaced(legend.wall),
                ));
            }
        }
        match text.len() {
            length if length == width => Ok(()),
            length => Err(format!("this row has {length} tiles, but {width_from} {width}")),
        }
    };
    let errors: Vec<_> = (0..)
        .zip(rows)
        .filter_map(|(row, (line, text))| Some(LineError::new(line, paint_row(row, text).err()?)))
        .take(MAX_BAD_ROWS)
        .collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn spaced(characters: &str) -> String {
    characters.chars().map(String::from).collect::<Vec<_>>().join(" ")
}
