//! Maps drawn as rows of characters.

use pincer_protocol::{Ground, Surface, Tile, Tiling};

use super::canvas::Canvas;
use super::{Map, Options, filled_lines};
use crate::problem::{LineError, quoted};

/// Bad rows that are reported. A file of the wrong kind has thousands.
const MAX_BAD_ROWS: usize = 5;

/// The characters of one format.
pub(super) struct Alphabet {
    pub(super) floor: &'static str,
    pub(super) wall: &'static str,
}

const PLAIN: Alphabet = Alphabet { floor: ".0", wall: "#1" };

/// Reads a plain grid. Indentation and blank lines do not count.
pub(crate) fn parse_map(text: &str, options: &Options<'_>) -> Result<Map, Vec<LineError>> {
    let rows = filled_lines(text);
    let Some((line, first)) = rows.clone().next() else {
        return Err(vec![LineError::new(1, "the map has no rows")]);
    };
    let size = [characters(first, options).count(), rows.clone().count()];
    let canvas = canvas(size, options).map_err(|message| vec![LineError::new(line, message)])?;
    let ground = paint(canvas, rows, &PLAIN, options, "the first row has")?;
    Ok(Map::new(ground, vec!["grid".into()]))
}

/// A map that is all floor.
pub(crate) fn open_field(size: [usize; 2], options: &Options<'_>) -> Result<Map, String> {
    Ok(Map::new(canvas(size, options)?.finish(), Vec::new()))
}

pub(super) fn canvas<'a>(size: [usize; 2], options: &Options<'a>) -> Result<Canvas<'a>, String> {
    Canvas::new(options.tiling.unwrap_or_default(), size, options)
}

/// Hexagons and triangles may be spaced out, so that the text looks like the map.
fn characters(row: &str, options: &Options<'_>) -> impl Iterator<Item = char> {
    let is_square = options.tiling.unwrap_or_default() == Tiling::Square;
    row.chars().filter(move |&character| is_square || character != ' ')
}

/// Draws `rows`. `width_from` tells the user what set the width.
pub(super) fn paint<'a>(
    mut canvas: Canvas<'_>,
    rows: impl Iterator<Item = (usize, &'a str)>,
    alphabet: &Alphabet,
    options: &Options<'_>,
    width_from: &str,
) -> Result<Ground, Vec<LineError>> {
    let width = canvas.ground().columns();
    let mut paint_row = |row, text: &str| {
        let mut column = 0;
        for character in characters(text, options) {
            let tile = Tile::new(column, row);
            match options.in_legend(character) {
                Some(surface) => canvas.set(tile, surface),
                None if alphabet.floor.contains(character) => {}
                None if alphabet.wall.contains(character) => canvas.set(tile, Surface::WALL),
                None => return Err(unknown(character, tile, alphabet, options)),
            }
            column += 1;
        }
        match column {
            length if length == width => Ok(()),
            length => Err(format!("this row has {length} tiles, but {width_from} {width}")),
        }
    };
    let errors: Vec<_> = (0..)
        .zip(rows)
        .filter_map(|(row, (line, text))| Some(LineError::new(line, paint_row(row, text).err()?)))
        .take(MAX_BAD_ROWS)
        .collect();
    if errors.is_empty() { Ok(canvas.finish()) } else { Err(errors) }
}

fn unknown(character: char, tile: Tile, alphabet: &Alphabet, options: &Options<'_>) -> String {
    let spaced = |characters: &str| Vec::from_iter(characters.chars().map(String::from)).join(" ");
    let name = |surface| match options.setting.palette.paints().find(|it| it.0 == surface) {
        Some((_, paint)) => paint.name.as_str(),
        None if surface == Surface::WALL => "wall",
        None => "floor",
    };
    let legend =
        options.legend.iter().map(|&(key, surface)| format!("{key} for {}", name(surface)));
    let legend = match Vec::from_iter(legend).join(", ") {
        none if none.is_empty() => "; a `legend` can add it".into(),
        keys => format!(", nor in the `legend` ({keys})"),
    };
    format!(
        "{} at tile [{}, {}] is neither floor ({}) nor wall ({}){legend}",
        quoted(&character.to_string()),
        tile.column,
        tile.row,
        spaced(alphabet.floor),
        spaced(alphabet.wall),
    )
}
