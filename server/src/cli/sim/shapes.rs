//! Pieces of SVG paths, in hundredths of a tile.

use std::fmt::{Formatter, Result};

use pincer_protocol::Vec2;

pub(super) fn polyline(out: &mut Formatter<'_>, points: &[Vec2]) -> Result {
    let mut pen = None;
    for [x, y] in points.iter().copied().map(hundredths) {
        match pen.replace([x, y]) {
            None => write!(out, "M{x} {y}l")?,
            Some([from_x, from_y]) => write!(out, "{:+}{:+}", x - from_x, y - from_y)?,
        }
    }
    Ok(())
}

pub(super) fn cross(x: i32, y: i32, arm: i32) -> String {
    let side = 2 * arm;
    format!("M{} {}l{side} {side}m0-{side}l-{side} {side}", x - arm, y - arm)
}

pub(super) fn hundredths(point: Vec2) -> [i32; 2] {
    point.to_tiles().map(|tiles| (tiles * 100.0).round() as i32)
}
