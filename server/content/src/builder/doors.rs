//! What a new door must keep to, whether it is from the game file or from a map.

use pincer_nav::TileRect;
use pincer_protocol::limits::MAX_DOOR_TILES;
use pincer_protocol::{Ground, Surface, Tile, Tiling, Vec2};
use pincer_sim::level::Door;

use super::{area_on, point_on};

/// A door that is this many times as long as it is thick plainly lies along a wall.
const OBLONG: f64 = 1.25;

pub(crate) fn have_room(doors: &[Door], new: &Door) -> bool {
    let tiles = |Door { first, last, .. }: &Door| {
        ((last.column - first.column + 1) * (last.row - first.row + 1)) as usize
    };
    doors.iter().chain([new]).map(tiles).sum::<usize>() <= MAX_DOOR_TILES
}

pub(crate) fn overlap(doors: &[Door], new: &Door) -> bool {
    let precedes = |a: &Door, b: &Door| a.last.column < b.first.column || a.last.row < b.first.row;
    doors.iter().any(|door| !precedes(door, new) && !precedes(new, door))
}

/// Makes floor of whatever the map has under a door.
pub(crate) fn clear(ground: &mut Ground, door: &Door) {
    for tile in door.tiles() {
        ground.cells_of(tile).for_each(|cell| ground.set(cell, Surface::FLOOR));
    }
}

/// The first and last tile of a door that was drawn as `[x, y, width, height]`, if it is on the map.
pub(super) fn corners(ground: &Ground, bounds: [f64; 4]) -> Option<[Tile; 2]> {
    let ([x, y, width, height], tiling) = (bounds, ground.tiling());
    let tile_at = |point| Some(tiling.tile_at(point_on(ground, point)?));
    let corners = if tiling == Tiling::Square {
        // The tiles whose centres it covers, or else the one that its own centre is in. Between
        // fine walls it reaches as far as its cells do, so that no gap is left at its ends.
        let span = |start: f64, length: f64, other: f64| {
            let cells = if other > OBLONG * length { 1.0 } else { ground.cells_per_tile().into() };
            let [first, end] = [start, start + length].map(|edge| (edge * cells - 0.5).ceil());
            let centres = [first + 0.5, end - 0.5].map(|cell| cell / cells);
            if first < end { centres } else { [start + length / 2.0; 2] }
        };
        let ([left, right], [top, bottom]) = (span(x, width, height), span(y, height, width));
        [tile_at([left, top])?, tile_at([right, bottom])?]
    } else {
        let middle = tile_at([x + width / 2.0, y + height / 2.0])?;
        hexagons_in(ground, bounds).unwrap_or([middle; 2])
    };
    let is_on_map = |tile: &Tile| {
        (0..ground.columns()).contains(&tile.column) && (0..ground.rows()).contains(&tile.row)
    };
    corners.iter().all(is_on_map).then_some(corners)
}

/// The first and last column and row in which a rectangle covers the centre of a tile.
fn hexagons_in(ground: &Ground, bounds: [f64; 4]) -> Option<[Tile; 2]> {
    let (area, tiling) = (area_on(ground, bounds)?, ground.tiling());
    let far = area.corner + area.size - Vec2::new(1, 1);
    let near_corners = [area.corner, far].map(|corner| TileRect::around(tiling.tile_at(corner), 2));
    let covered = near_corners.into_iter().flat_map(TileRect::tiles);
    let covered =
        covered.filter(|&tile| ground.walls().contains(tile) && area.contains(tiling.centre(tile)));
    covered.map(|tile| [tile; 2]).reduce(|[first, last], [tile, _]| {
        let pick = |end: Tile, best: fn(i32, i32) -> i32| {
            Tile::new(best(end.column, tile.column), best(end.row, tile.row))
        };
        [pick(first, i32::min), pick(last, i32::max)]
    })
}
