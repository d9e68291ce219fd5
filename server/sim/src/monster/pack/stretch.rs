//! The parts of a ring that walls leave free.

use std::sync::LazyLock;

use pincer_protocol::movement::fits;
use pincer_protocol::{Angle, TILE, Vec2};

use crate::body::Body;
use crate::world_view::WorldView;

/// A whole circle.
pub(super) const TURN: i32 = 1 << 16;
/// The directions that are tested for walls.
pub(super) const SAMPLES: i32 = 32;

/// A part of a ring that is free of walls: `length` clockwise from `start`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stretch {
    pub(super) start: Angle,
    pub(super) length: i32,
}

impl Stretch {
    /// How far along it a bearing is; outside it, before the start or past the end, as is nearer.
    pub(super) fn along(&self, bearing: Angle) -> i32 {
        self.length / 2 + self.start.turned(self.length / 2).turn_to(bearing)
    }

    pub(super) fn distance_to(&self, bearing: Angle) -> i32 {
        let along = self.along(bearing);
        (along - along.clamp(0, self.length)).abs()
    }
}

fn bearing(sample: i32) -> Angle {
    Angle::default().turned(sample * (TURN / SAMPLES))
}

static DIRECTIONS: LazyLock<[Vec2; SAMPLES as usize]> =
    LazyLock::new(|| std::array::from_fn(|sample| bearing(sample as i32).offset(TILE)));

/// Lists the parts of a ring round `target` on which `hunter` can stand unharmed and reach it.
pub(super) fn find_stretches(
    world: &WorldView,
    hunter: &Body,
    target: &Body,
    radius: i32,
    stretches: &mut Vec<Stretch>,
) {
    let (walls, layer, girth) = (world.walls_for(hunter), world.layer(hunter), hunter.radius);
    let is_free = |&sample: &i32| {
        let point = target.at + DIRECTIONS[sample as usize].scaled(radius, TILE);
        fits(walls, point, girth) && !layer.is_harmful(point) && world.can_hit(target.at, point)
    };
    let extent = Vec2::new(radius, radius);
    let is_open = walls.is_open_around(target.at, radius + girth)
        && layer.is_plain(target.at - extent, target.at + extent);
    let free = match is_open {
        true => u32::MAX,
        false => (0..SAMPLES).filter(is_free).fold(0, |mask, sample| mask | 1 << sample),
    };
    stretches.clear();
    if free == u32::MAX {
        return stretches.push(Stretch { start: Angle::default(), length: TURN });
    }
    let starts = free & !free.rotate_left(1);
    stretches.extend((0..SAMPLES).filter(|sample| starts >> sample & 1 == 1).map(|sample| {
        let samples = free.rotate_right(sample as u32).trailing_ones() as i32;
        Stretch { start: bearing(sample), length: (samples - 1) * (TURN / SAMPLES) }
    }));
}
