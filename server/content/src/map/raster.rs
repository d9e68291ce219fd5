//! From shapes to tiles, and back. Positions are in tiles.

use pincer_protocol::{Grid, Tile};

use super::Budget;

pub(super) type Point = [f64; 2];

/// Steps along a line for each tile of its length.
const STEPS: f64 = 16.0;

/// The `[x, y, width, height]` round some points.
pub(super) fn bounds(points: &[Point]) -> [f64; 4] {
    let [(x, width), (y, height)] = [0, 1].map(|axis| extent(points.iter().map(|it| it[axis])));
    [x, y, width, height]
}

/// The least of some values, and how far the greatest is from it.
fn extent(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    (least, values.fold(least, f64::max) - least)
}

/// Closes the tiles that a line crosses.
pub(super) fn stroke(walls: &mut Grid, line: &[Point], budget: &Budget) -> Result<(), String> {
    for (&[x, y], &[to_x, to_y]) in line.iter().zip(line.iter().skip(1)) {
        let steps = ((to_x - x).hypot(to_y - y) * STEPS).ceil();
        budget.spend(steps)?;
        for step in 0..steps as u32 {
            // Halfway along each step, so that a line that ends on a tile's edge stops there.
            let share = (f64::from(step) + 0.5) / steps;
            let (x, y) = (x + (to_x - x) * share, y + (to_y - y) * share);
            walls.set_wall(Tile::new(x.floor() as i32, y.floor() as i32), true);
        }
    }
    Ok(())
}

/// Closes the tiles whose centres are in a polygon. One that is thin enough to slip between
/// centres also closes the tiles that it crosses.
pub(super) fn fill(walls: &mut Grid, polygon: &[Point], budget: &Budget) -> Result<(), String> {
    let edges = || polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1));
    let centres = |from: f64, to: f64, side: i32| {
        ((from - 0.5).ceil() as i32).max(0)..((to - 0.5).ceil() as i32).min(side)
    };
    let [left, top, width, height] = bounds(polygon);
    for row in centres(top, top + height, walls.height()) {
        budget.spend(polygon.len() as f64 + width.min(walls.width().into()))?;
        let y = f64::from(row) + 0.5;
        let mut crossings: Vec<_> = edges()
            .filter(|(a, b)| (a[1] <= y) != (b[1] <= y))
            .map(|(a, b)| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]))
            .collect();
        crossings.sort_by(f64::total_cmp);
        for span in crossings.chunks_exact(2) {
            for column in centres(span[0], span[1], walls.width()) {
                walls.set_wall(Tile::new(column, row), true);
            }
        }
    }

    let length = |[x, y]: &Point| x.hypot(*y);
    let sides = edges().map(|(a, b)| [b[0] - a[0], b[1] - a[1]]);
    let Some(longest) = sides.max_by(|a, b| length(a).total_cmp(&length(b))) else { return Ok(()) };
    let (_, across) = extent(polygon.iter().map(|[x, y]| x * longest[1] - y * longest[0]));
    if across.min(width.min(height) * length(&longest)) >= 0.999 * length(&longest) {
        return Ok(());
    }
    // Drawn in a little, so that a side along a tile's edge does not close the tile beyond.
    let draw_in = |value: f64, middle: f64| value + (middle - value).clamp(-1e-3, 1e-3);
    let outline = (polygon.iter().chain(polygon.first()))
        .map(|&[x, y]| [draw_in(x, left + width / 2.0), draw_in(y, top + height / 2.0)]);
    stroke(walls, &outline.collect::<Vec<_>>(), budget)
}

/// Covers the set tiles of a grid with few rectangles, each `[x, y, width, height]`.
pub fn blocks(mut left: Grid) -> impl Iterator<Item = [i32; 4]> {
    let (columns, rows) = (left.width(), left.height());
    let is_left = |left: &Grid, tile| left.contains(tile) && left.is_wall(tile);
    (0..rows).flat_map(move |y| (0..columns).map(move |x| (x, y))).filter_map(move |(x, y)| {
        let width = (x..).take_while(|&column| is_left(&left, Tile::new(column, y))).count();
        let row_at = |row| (x..).take(width).map(move |column| Tile::new(column, row));
        (width > 0).then(|| {
            let height =
                (y..).take_while(|&row| row_at(row).all(|tile| is_left(&left, tile))).count();
            (y..).take(height).flat_map(row_at).for_each(|tile| left.set_wall(tile, false));
            [x, y, width as i32, height as i32]
        })
    })
}
