//! What a new door must keep to, whether it is from the game file or from a map.

use pincer_protocol::limits::MAX_DOOR_TILES;
use pincer_sim::level::Door;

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
