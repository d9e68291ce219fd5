//! Tells the drawn part of a map from the emptiness round it, where nothing should appear.

use std::cmp::Reverse;
use std::collections::VecDeque;

use pincer_protocol::{Grid, Ground, Surfaces, Tile, Vec2};
use pincer_sim::level::{Area, Level, Place};

use crate::map::{block_bounds, blocks, has_any, tiles};

/// Rectangles that stand for the drawn floor. The smallest are left out.
const MAX_AREAS: usize = 256;
/// Fewer tiles than this are a decoration, and no room.
const SMALLEST_ROOM: usize = 4;
/// In a field of one tile, a smaller room than this is a hut or a pond.
const SMALLEST_ROOM_IN_FILLER: usize = 16;

/// What the tiles show that do not count as drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Emptiness {
    Blank,
    /// All the same tile. That may as well be a lawn, so it takes more to be sure.
    Filler,
}

/// Open tiles that are joined.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Room {
    /// How many of them show anything.
    drawn: usize,
    /// How many more of its edges are against walls than against emptiness.
    walled: i32,
}

/// Sets [`Level::anywhere`], if the map has tiles that show nothing and that reach its edge.
/// `blocking` is what stops a hero.
pub(super) fn leave_out(level: &mut Level, drawn: &Grid, blocking: Surfaces, emptiness: Emptiness) {
    let ground = &level.ground;
    let is_open = |tile| !has_any(ground, tile, blocking);
    let is_at_edge = |tile| ground.tiling().neighbours(tile).any(|it| !drawn.contains(it));
    let is_empty = |tile| !drawn.is_wall(tile) && is_open(tile);
    let edge = || tiles(ground).filter(|&tile| is_at_edge(tile) && is_empty(tile));
    if drawn.wall_count() == 0 || edge().next().is_none() {
        return;
    }
    let Some(blank) = Grid::new(drawn.width(), drawn.height()) else { return };
    let mut void = blank.clone();
    edge().for_each(|tile| flood(ground, &mut void, tile, is_empty, |_| {}));
    // If heroes enter there, the floor is simply not made of tiles.
    let is_in_void = |entry: &Place| match *entry {
        Place::At(point) => void.is_wall(ground.tiling().tile_at(point)),
        Place::Area(area) => void.is_wall(ground.tiling().tile_at(area.corner + area.size / 2)),
        Place::Anywhere => false,
    };
    if level.entries.iter().any(is_in_void) {
        return;
    }

    let is_floor = |tile| !void.is_wall(tile) && is_open(tile);
    // Filler is walled off, and has nothing on it.
    if emptiness == Emptiness::Filler {
        let is_way_in = |tile| {
            void.is_wall(tile)
                && ground.tiling().neighbours(tile).any(|it| drawn.contains(it) && is_floor(it))
        };
        if level.spawns.iter().any(|it| is_in_void(&it.place)) || tiles(ground).any(is_way_in) {
            return;
        }
    }
    let mut floor = blank.clone();
    let rooms = tiles(ground).map(|start| {
        let mut room = Room::default();
        flood(ground, &mut floor, start, is_floor, |tile| {
            room.drawn += usize::from(drawn.is_wall(tile));
            for next in ground
                .tiling()
                .neighbours(tile)
                .filter(|&next| drawn.contains(next) && !is_floor(next))
            {
                room.walled += if is_open(next) { -1 } else { 1 };
            }
        });
        (room, Reverse(start))
    });
    let Some((room, Reverse(start))) = rooms.max() else { return };
    // One patch among many, with no wall round it, is a decoration on a floor that has no tiles.
    let all_drawn = tiles(ground).filter(|&tile| drawn.is_wall(tile) && is_open(tile)).count();
    if room.drawn < SMALLEST_ROOM || room.walled < 0 && 2 * room.drawn < all_drawn {
        return;
    }
    // Far more wall than floor is a wood round a hut.
    let walls = || tiles(ground).filter(|&tile| !is_open(tile)).count();
    if emptiness == Emptiness::Filler
        && (room.drawn < SMALLEST_ROOM_IN_FILLER || walls() > 2 * all_drawn)
    {
        return;
    }
    if level.entries.is_empty() {
        floor = blank;
        flood(ground, &mut floor, start, is_floor, |_| {});
    }
    let mut rectangles: Vec<_> = blocks(floor).collect();
    rectangles.sort_by_key(|&[_, _, columns, rows]| Reverse(columns * rows));
    let area = |block| {
        let [x, y, width, height] = block_bounds(ground.tiling(), block);
        Area { corner: Vec2::from_tiles(x, y), size: Vec2::from_tiles(width, height) }
    };
    level.anywhere = rectangles.into_iter().take(MAX_AREAS).map(area).collect();
}

/// Marks the tiles that pass a test and are joined to `start`, and visits the new ones.
fn flood(
    ground: &Ground,
    marked: &mut Grid,
    start: Tile,
    test: impl Fn(Tile) -> bool,
    mut visit: impl FnMut(Tile),
) {
    let mut pending = VecDeque::new();
    let mut reach = |tile, pending: &mut VecDeque<_>| {
        if !marked.is_wall(tile) && test(tile) {
            marked.set_wall(tile, true);
            pending.push_back(tile);
        }
    };
    reach(start, &mut pending);
    while let Some(tile) = pending.pop_front() {
        visit(tile);
        ground.tiling().neighbours(tile).for_each(|next| reach(next, &mut pending));
    }
}
