//! From shapes to cells, and back.

use std::ops::Range;

use pincer_protocol::{Grid, Tile, Tiling, Vec2};

use crate::budget::Budget;

pub(super) type Point = [f64; 2];

/// Steps along a line for each tile of its length.
const STEPS: f64 = 16.0;
/// Lines to a tile along which a shape on hexagons is searched for thin parts.
const HEX_SCANS: f64 = 4.0;
/// How far a corner may be from a tile's, and still cover the same quarter tiles.
const SLACK: f64 = 0.12;

/// A polygon, or a line with no width.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) points: Vec<Point>,
    pub(super) is_line: bool,
}

impl Shape {
    pub(super) fn rectangle([x, y]: Point, [width, height]: Point) -> Self {
        let points = vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
        Self { points, is_line: false }
    }

    pub(super) fn map(&self, moved: impl Fn(Point) -> Point) -> Self {
        Self { points: self.points.iter().copied().map(moved).collect(), ..*self }
    }

    pub(super) fn is_point(&self) -> bool {
        self.points.iter().all(|point| *point == self.points[0])
    }

    /// Whether it covers whole square tiles, or none, as nearly as a hand draws them.
    pub(super) fn is_whole(&self) -> bool {
        let is_on_grid = |point: Point| point.iter().all(|it| (it - it.round()).abs() < SLACK);
        let follows_grid = |(from, to): (Point, Point)| {
            let moves = [0, 1].map(|axis| from[axis].round() != to[axis].round());
            is_on_grid(from) && (from == to || moves[0] != moves[1])
        };
        let [_, _, width, height] = bounds(&self.points);
        self.is_point()
            || !self.is_line && width.min(height) > 0.5 && self.edges().all(follows_grid)
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| !self.is_line));
        self.points.iter().copied().zip(ends.copied())
    }

    /// The stretches along `axis` that are inside it, where the other coordinate is `level`.
    fn spans(&self, axis: usize, level: f64) -> Vec<[f64; 2]> {
        let other = 1 - axis;
        let mut crossings: Vec<_> = (self.edges())
            .filter(|(a, b)| (a[other] <= level) != (b[other] <= level))
            .map(|(a, b)| {
                a[axis] + (b[axis] - a[axis]) * (level - a[other]) / (b[other] - a[other])
            })
            .collect();
        crossings.sort_by(f64::total_cmp);
        crossings.as_chunks().0.to_vec()
    }
}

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

/// Finds the cells that shapes cover, which are those whose centres they hold. Where a shape is so
/// thin that it slips between centres, it covers the cells along its middle, as in a font's dropout
/// control. So nothing vanishes or has a hole, and no edge moves by more than half a cell.
pub(super) struct Raster<'a> {
    pub(super) tiling: Tiling,
    pub(super) cells_per_tile: i32,
    /// The columns and rows of cells that matter.
    pub(super) clip: [Range<i32>; 2],
    pub(super) budget: &'a Budget,
}

impl Raster<'_> {
    /// `shape` is in tiles. A cell may be visited more than once.
    pub(super) fn cover(&self, shape: &Shape, mut visit: impl FnMut(Tile)) -> Result<(), String> {
        if shape.is_point() {
            return Ok(());
        }
        let mut is_seen = false;
        let mut note = |cell| {
            is_seen = true;
            visit(cell);
        };
        match self.tiling {
            _ if shape.is_line => self.stroke(shape, &mut note)?,
            Tiling::Square => self.fill_squares(shape, &mut note)?,
            _ => self.fill_hexagons(shape, &mut note)?,
        }
        let [x, y, width, height] = bounds(&shape.points);
        if !is_seen && width.max(height) * f64::from(self.cells_per_tile) <= 1.0 {
            visit(self.cell_at([x + width / 2.0, y + height / 2.0]));
        }
        Ok(())
    }

    fn cell_at(&self, [x, y]: Point) -> Tile {
        let cells = |tiles: f64| (tiles * f64::from(self.cells_per_tile)).floor() as i32;
        match self.tiling {
            Tiling::Square => Tile::new(cells(x), cells(y)),
            tiling => tiling.tile_at(Vec2::from_tiles(x, y)),
        }
    }

    fn stroke(&self, line: &Shape, visit: &mut impl FnMut(Tile)) -> Result<(), String> {
        let mut last = None;
        for ([x, y], [to_x, to_y]) in line.edges() {
            let steps = (libm::hypot(to_x - x, to_y - y) * STEPS).ceil();
            self.budget.spend(steps)?;
            for step in 0..steps as u32 {
                // Halfway along each step, so that a line that ends on a cell's edge stops there.
                let share = (f64::from(step) + 0.5) / steps;
                let cell = self.cell_at([x + (to_x - x) * share, y + (to_y - y) * share]);
                if last.replace(cell) != Some(cell) {
                    visit(cell);
                }
            }
        }
        Ok(())
    }

    fn fill_squares(&self, shape: &Shape, visit: &mut impl FnMut(Tile)) -> Result<(), String> {
        let shape = shape.map(|point| point.map(|it| it * f64::from(self.cells_per_tile)));
        let centres = |[from, to]: [f64; 2]| (from - 0.5).ceil() as i32..(to - 0.5).ceil() as i32;
        let clipped = |cells: Range<i32>, axis: usize| {
            cells.start.max(self.clip[axis].start)..cells.end.min(self.clip[axis].end)
        };
        let [x, y, width, height] = bounds(&shape.points);
        for (axis, across) in [[y, y + height], [x, x + width]].into_iter().enumerate() {
            for line in clipped(centres(across), 1 - axis) {
                self.budget.spend(shape.points.len() as f64)?;
                for span @ [from, to] in shape.spans(axis, f64::from(line) + 0.5) {
                    let (cells, middle) = (centres(span), ((from + to) / 2.0).floor() as i32);
                    match axis {
                        0 if cells.is_empty() => visit(Tile::new(middle, line)),
                        _ if cells.is_empty() => visit(Tile::new(line, middle)),
                        0 => {
                            let columns = clipped(cells, axis);
                            self.budget.spend(columns.len() as f64)?;
                            columns.for_each(|column| visit(Tile::new(column, line)));
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn fill_hexagons(&self, shape: &Shape, visit: &mut impl FnMut(Tile)) -> Result<(), String> {
        let [x, y, width, height] = bounds(&shape.points);
        let (first, last) = (self.cell_at([x, y]), self.cell_at([x + width, y + height]));
        let near = |first: i32, last: i32, axis: usize| {
            (first - 1).max(self.clip[axis].start)..(last + 2).min(self.clip[axis].end)
        };
        for row in near(first.row, last.row, 1) {
            for column in near(first.column, last.column, 0) {
                self.budget.spend(shape.points.len() as f64)?;
                let [x, y] = self.tiling.centre(Tile::new(column, row)).to_tiles();
                if shape.spans(0, y).iter().any(|&[from, to]| (from..to).contains(&x)) {
                    visit(Tile::new(column, row));
                }
            }
        }
        for (axis, (start, length)) in [(y, height), (x, width)].into_iter().enumerate() {
            let scans = (length * HEX_SCANS).ceil();
            self.budget.spend(scans * shape.points.len() as f64)?;
            for scan in 0..scans as u32 {
                let level = start + length * (f64::from(scan) + 0.5) / scans;
                for [from, to] in shape.spans(axis, level).into_iter().filter(|[a, b]| b - a < 1.0)
                {
                    let middle = (from + to) / 2.0;
                    visit(self.cell_at(if axis == 0 { [middle, level] } else { [level, middle] }));
                }
            }
        }
        Ok(())
    }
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

/// The `[x, y, width, height]` on the ground of a block of tiles. For hexagons, which have no
/// straight edge, it is a little more than the box round their centres.
pub(crate) fn block_bounds(
    tiling: Tiling,
    block @ [column, row, columns, rows]: [i32; 4],
) -> [f64; 4] {
    if tiling == Tiling::Square {
        return block.map(f64::from);
    }
    let corners = [Tile::new(column, row), Tile::new(column + columns - 1, row + rows - 1)];
    let [x, y, width, height] = bounds(&corners.map(|tile| tiling.centre(tile).to_tiles()));
    [x - 0.25, y - 0.25, width + 0.5, height + 0.5]
}
