//! Grids of separated values, as spreadsheets and the editors' exporters write them.

use pincer_protocol::{Surface, Tile};

use super::text::canvas;
use super::{Map, Options, filled_lines};
use crate::problem::{LineError, Problem, quoted};

pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// What Tiled exports for an empty tile. In such a file 0 is a tile like any other.
const EMPTY: f64 = -1.0;

/// Whether text with no telling extension starts like such a grid.
pub(super) fn recognises(text: &str) -> bool {
    filled_lines(text).next().is_some_and(|(_, row)| {
        row.contains(SEPARATORS) && cells(row).all(|cell| cell.parse::<f64>().is_ok())
    })
}

pub(super) fn parse_map(text: &str, options: &Options<'_>) -> Result<Map, Vec<LineError>> {
    let fault = |line, message: String| vec![LineError::new(line, message)];
    let mut rows = (1..).zip(text.lines()).filter(|(_, row)| {
        !row.trim().starts_with("sep=") && cells(row).any(|cell| !cell.is_empty())
    });
    let Some((line, first)) = rows.clone().next() else {
        return Err(fault(1, "the map has no rows".into()));
    };
    let width = cells(first).count();
    let mut canvas =
        canvas([width, rows.clone().count()], options).map_err(|why| fault(line, why))?;
    let is_export = rows.clone().any(|(_, row)| cells(row).any(|cell| cell.parse() == Ok(EMPTY)));
    let floor = if is_export { EMPTY } else { 0.0 };

    for (row, (line, text)) in (0..).zip(rows.clone()) {
        for (column, cell) in (0..).zip(cells(text)) {
            let tile = Tile::new(column, row);
            if let Some(surface) = cell.parse().ok().and_then(|key| options.in_legend(key)) {
                canvas.set(tile, surface);
                continue;
            }
            let is_wall = match (cell, cell.parse::<f64>()) {
                (".", _) => false,
                ("#", _) => true,
                (_, Ok(number)) if number.fract() == 0.0 => number != floor,
                _ => {
                    let cell = if cell.is_empty() { "the blank".into() } else { quoted(cell) };
                    let place = format!("{cell} at tile [{column}, {row}]");
                    return Err(fault(line, format!("{place} is not a whole number, `.` or `#`")));
                }
            };
            canvas.set(tile, if is_wall { Surface::WALL } else { Surface::FLOOR });
        }
        let length = cells(text).count();
        if length != width {
            let message = format!("this row has {length} tiles, but the first row has {width}");
            return Err(fault(line, message));
        }
    }
    let mut map = Map::new(canvas.finish(), vec![format!("values other than {floor}")]);
    if rows.all(|(_, row)| row.trim_end_matches([' ', '"']).ends_with(SEPARATORS)) {
        let warning = format!(
            "the last column is blank, so the map is {width} wide; to keep it, fill it with {floor}"
        );
        map.report.warnings.push(Problem::in_file("", warning));
    }
    Ok(map)
}

/// A row's cells. Separators at its end start no more of them.
fn cells(row: &str) -> impl Iterator<Item = &str> {
    let row = row.trim_end_matches(|it: char| it.is_whitespace() || "\",;".contains(it));
    row.split(SEPARATORS).map(|cell| cell.trim().trim_matches('"').trim())
}
