//! How large a body a map has room for.

use pincer_protocol::{Grid, TILE, Tile};

pub(crate) struct Floor {
    /// The side of the largest square with no wall, in tiles.
    widest: i32,
}

impl Floor {
    pub(crate) fn new(walls: &Grid) -> Self {
        // For each column, the side of the largest square whose bottom right tile is there.
        let mut sides = vec![0; walls.width() as usize];
        let mut widest = 0;
        for row in 0..walls.height() {
            let (mut left, mut above_left) = (0, 0);
            for (column, side) in (0..).zip(&mut sides) {
                let above = *side;
                let is_wall = walls.is_wall(Tile::new(column, row));
                *side = if is_wall { 0 } else { 1 + above.min(left).min(above_left) };
                (left, above_left, widest) = (*side, above, widest.max(*side));
            }
        }
        Self { widest }
    }

    pub(crate) fn has_room(&self, radius: i32) -> bool {
        2 * radius <= self.widest * TILE
    }
}
