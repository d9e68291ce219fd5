//! Directions in a few steps, for sums over many of them.

use std::sync::LazyLock;

use pincer_protocol::Vec2;

pub(super) const POINTS: usize = 32;
const QUARTER: usize = POINTS / 4;

/// One of the compass's points. They are evenly spaced round a diamond, which takes no trigonometry.
#[derive(Clone, Copy, Default)]
pub(super) struct Point(u8);

static COSINES: LazyLock<[[f32; POINTS]; POINTS]> = LazyLock::new(|| {
    let unit = |point: usize| {
        let (along, across) = ((QUARTER - point % QUARTER) as f32, (point % QUARTER) as f32);
        let length = (along * along + across * across).sqrt();
        (0..point / QUARTER).fold((along / length, across / length), |(x, y), _| (-y, x))
    };
    std::array::from_fn(|a| std::array::from_fn(|b| unit(a).0 * unit(b).0 + unit(a).1 * unit(b).1))
});

impl Point {
    pub(super) fn of(direction: Vec2) -> Self {
        let rise = direction.y as f32 / (direction.x.abs() + direction.y.abs()).max(1) as f32;
        let quarters = if direction.x < 0 { 2.0 - rise } else { 4.0 + rise };
        Self(((quarters * QUARTER as f32 + 0.5) as usize % POINTS) as u8)
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.0) % POINTS
    }

    /// The cosine of the angle to each point, by index.
    pub(super) fn cosines(self) -> &'static [f32; POINTS] {
        &COSINES[self.index()]
    }
}

/// The cosine of the angle from a course to each point, or zeros for one who stands still.
pub(super) fn along(course: Vec2) -> &'static [f32; POINTS] {
    if course == Vec2::ZERO { &[0.0; POINTS] } else { Point::of(course).cosines() }
}
