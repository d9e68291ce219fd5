//! The `.map` and `.scen` files of the Moving AI pathfinding benchmarks. [`Map::read`] reads the
//! first, and [`read_trips`] the second.

use std::path::Path;

use pincer_protocol::Tile;

use super::text::{Alphabet, canvas, paint};
use super::{Map, Options, filled_lines};
use crate::problem::{Error, LineError, MAX_PROBLEMS, Problem, quoted};
use crate::source::{MAX_MAP_MIB, Source};

const TERRAIN: Alphabet = Alphabet { floor: ".GS", wall: "@OTW#" };

/// One row of a `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The width and height of the map that it was made for.
    pub map_size: [i32; 2],
    /// Where it starts, which may be off the map.
    pub start: Tile,
    /// Where it ends, likewise.
    pub goal: Tile,
    /// The published shortest length, if that is a number.
    pub length: Option<f64>,
}

/// Reads a `.scen` file.
pub fn read_trips(path: &Path) -> Result<Vec<Trip>, Error> {
    let source = Source::read(path, MAX_MAP_MIB)?;
    if source.text.trim().is_empty() {
        return Err(Problem::in_file(&source.name, "the file is empty").into());
    }
    let (mut trips, mut errors) = (Vec::new(), Vec::new());
    for (line, text) in filled_lines(&source.text).filter(|(_, text)| !has_keyword(text, "version"))
    {
        match parse_trip(text) {
            Ok(trip) => trips.push(trip),
            Err(message) if errors.len() < MAX_PROBLEMS => {
                errors.push(LineError::new(line, message))
            }
            Err(_) => break,
        }
    }
    if errors.is_empty() { Ok(trips) } else { Err(source.error(errors)) }
}

fn parse_trip(text: &str) -> Result<Trip, String> {
    // Counted from the end, because the map's name may hold spaces.
    let fields: Vec<_> = text.split_whitespace().rev().take(9).collect();
    let [length, goal_y, goal_x, start_y, start_x, height, width, _map, _bucket] = fields[..]
    else {
        return Err(format!(
            "a row has 9 fields (bucket, map, width, height, start x and y, goal x and y, \
             length), but this has {}",
            fields.len()
        ));
    };
    let whole = |name, field: &str| {
        let cause = |_| format!("the {name} must be a whole number, not {}", quoted(field));
        field.parse::<i64>().map(|number| i32::try_from(number).unwrap_or(i32::MAX)).map_err(cause)
    };
    Ok(Trip {
        map_size: [whole("width", width)?, whole("height", height)?],
        start: Tile::new(whole("start's x", start_x)?, whole("start's y", start_y)?),
        goal: Tile::new(whole("goal's x", goal_x)?, whole("goal's y", goal_y)?),
        length: length.parse().ok(),
    })
}

pub(super) fn has_header(text: &str) -> bool {
    let opens = |line| ["type", "height", "width"].iter().any(|word| has_keyword(line, word));
    filled_lines(text).next().is_some_and(|(_, line)| opens(line))
}

fn has_keyword(line: &str, keyword: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
}

pub(super) fn parse_map(text: &str, options: &Options<'_>) -> Result<Map, Vec<LineError>> {
    let mut rows = filled_lines(text);
    let (header_end, size) = parse_header(&mut rows).map_err(|fault| vec![fault])?;
    let canvas = canvas(size, options).map_err(|why| vec![LineError::new(header_end, why)])?;
    let ground = paint(canvas, rows.clone(), &TERRAIN, options, "the header's width is")?;
    let (count, height) = (rows.clone().count(), size[1]);
    if count != height {
        let line = rows.take(height + 1).last().map_or(header_end, |(line, _)| line);
        let message = format!("the map has {count} rows, but the header's height is {height}");
        return Err(vec![LineError::new(line, message)]);
    }
    Ok(Map::new(ground, vec!["terrain".into()]))
}

/// Reads up to the line `map`, and returns its number with the width and height.
fn parse_header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(usize, [usize; 2]), LineError> {
    let (mut width, mut height, mut last) = (None, None, 1);
    for (line, text) in lines {
        last = line;
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let side = || {
            let message = format!("`{keyword}` must be a whole number, not {}", quoted(rest));
            rest.trim().parse().map_err(|_| LineError::new(line, message))
        };
        match (keyword.to_ascii_lowercase().as_str(), width, height) {
            ("type", ..) => {}
            ("width", ..) => width = Some(side()?),
            ("height", ..) => height = Some(side()?),
            ("map", Some(width), Some(height)) => return Ok((line, [width, height])),
            ("map", None, _) => return Err(LineError::new(line, "the header gives no `width`")),
            ("map", ..) => return Err(LineError::new(line, "the header gives no `height`")),
            _ => break,
        }
    }
    Err(LineError::new(
        last,
        "a Moving AI header has the lines `type`, `height`, `width` and `map`",
    ))
}
