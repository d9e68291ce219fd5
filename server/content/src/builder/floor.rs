//! How large a body a map has room for.

use std::collections::BTreeMap;

use pincer_protocol::{Ground, Surfaces, TILE, Tiling, Vec2};
use pincer_sim::rules::{KindId, Rules};

use crate::map::tiles;

/// What has been found of one map.
#[derive(Default)]
pub(crate) struct Floor {
    /// By what blocks, the side of the largest clear square so far, and whether none is larger.
    widest: BTreeMap<Surfaces, (i32, bool)>,
}

impl Floor {
    pub(crate) fn has_room(&mut self, ground: &Ground, rules: &Rules, kind: KindId) -> bool {
        let walker = rules.walker(rules.kind(kind));
        self.has_room_for(ground, walker.blocked_by, rules.kind(kind).radius)
    }

    pub(crate) fn has_room_for(
        &mut self,
        ground: &Ground,
        blocking: Surfaces,
        radius: i32,
    ) -> bool {
        let (widest, is_final) = self.widest.entry(blocking).or_default();
        if *widest < 2 * radius && !*is_final {
            *widest = widest_square(ground, blocking, 2 * radius);
            *is_final = *widest < 2 * radius;
        }
        *widest >= 2 * radius
    }
}

/// The side of the largest clear square, or of one that is `enough`.
fn widest_square(ground: &Ground, blocking: Surfaces, enough: i32) -> i32 {
    let (pitch, mut widest) = match ground.tiling() {
        Tiling::Square => (TILE / ground.cells_per_tile(), 0),
        // On the other tilings, any tile holds a body that is a tile wide.
        _ if tiles(ground).any(|tile| !blocking.contains(ground.surface(tile))) => (TILE / 4, TILE),
        _ => return 0,
    };
    // For each column, the side of the largest square whose bottom right corner is there.
    let mut sides = vec![0; (ground.extent().x / pitch) as usize];
    for y in (pitch / 2..ground.extent().y).step_by(pitch as usize) {
        if widest >= enough {
            break;
        }
        let (mut left, mut above_left) = (0, 0);
        for (x, side) in (pitch / 2..).step_by(pitch as usize).zip(&mut sides) {
            let above = *side;
            let is_blocked = blocking.contains(ground.surface_at(Vec2::new(x, y)));
            *side = if is_blocked { 0 } else { pitch + above.min(left).min(above_left) };
            (left, above_left, widest) = (*side, above, widest.max(*side));
        }
    }
    widest
}
