//! From the file's tiles and seconds to the simulation's units and ticks. The ranges here keep
//! its 32-bit arithmetic from overflowing.

use std::ops::RangeInclusive;

use pincer_protocol::limits::{MAX_HEALTH, MAX_MAP_SIDE};
use pincer_protocol::{Ground, TILE, Vec2, to_units};
use pincer_sim::level::Area;
use pincer_sim::rules::{Permille, limits};

use crate::Clock;
use crate::reader::Field;

pub(super) const MAX_DISTANCE: f64 = limits::MAX_DISTANCE as f64;
pub(super) const MAX_SPEED: f64 = limits::MAX_SPEED as f64;
pub(super) const MAX_SECONDS: f64 = limits::MAX_SECONDS as f64;
/// Points in a patrol or a walk.
const MAX_POINTS: usize = 10_000;

impl Clock {
    pub(super) fn time(self, field: Field<'_>) -> Option<u32> {
        field.number(0.0..=MAX_SECONDS).map(|seconds| self.ticks(seconds))
    }

    pub(super) fn time_or(self, field: Field<'_>, seconds: f64) -> u32 {
        self.ticks(field.number_or(0.0..=MAX_SECONDS, seconds))
    }

    /// A time, or `false` for never.
    pub(super) fn delay_or(self, field: Field<'_>, default: Option<f64>) -> Option<u32> {
        let time = self.time(field.form(!field.is_flag()));
        let is_never = field.form(field.is_flag()).is_false("seconds");
        let default = default.map(|seconds| self.ticks(field.or_default(seconds, None)));
        time.or(default).filter(|_| !is_never)
    }

    pub(super) fn positive_time(self, field: Field<'_>) -> Option<u32> {
        field.number(0.001..=MAX_SECONDS).map(|seconds| self.ticks(seconds))
    }

    pub(super) fn step(self, field: Field<'_>, range: RangeInclusive<f64>, default: f64) -> i32 {
        self.units_per_tick(field.number_or(range, default))
    }
}

pub(super) fn distance(field: Field<'_>) -> Option<i32> {
    field.number(0.0..=MAX_DISTANCE).map(to_units)
}

pub(super) fn distance_or(field: Field<'_>, tiles: f64) -> i32 {
    to_units(field.number_or(0.0..=MAX_DISTANCE, tiles))
}

pub(super) fn length(field: Field<'_>) -> Option<i32> {
    field.number(0.01..=MAX_DISTANCE).map(to_units)
}

pub(super) fn permille_or(field: Field<'_>, range: RangeInclusive<f64>, default: f64) -> Permille {
    thousandths(field.number_or(range, default))
}

pub(super) fn share(field: Field<'_>) -> Option<Permille> {
    field.number(0.0..=1.0).map(thousandths)
}

pub(super) fn share_or(field: Field<'_>, default: f64) -> Permille {
    permille_or(field, 0.0..=1.0, default)
}

fn thousandths(share: f64) -> Permille {
    (share * 1000.0).round() as Permille
}

/// An amount of damage or healing.
pub(super) fn amount(field: Field<'_>) -> Option<u32> {
    field.whole(0..=MAX_HEALTH)
}

pub(super) fn amount_or(field: Field<'_>, default: u32) -> u32 {
    field.or_default(default, amount(field))
}

/// Two numbers from 0 to `limit`, of which the first is not the greater.
pub(super) fn span_or(field: Field<'_>, limit: f64, default: [f64; 2]) -> [f64; 2] {
    let span = field.pair("[least, most]", |number| number.number(0.0..=limit));
    if span.is_some_and(|[least, most]| least > most) {
        field.error(format!("{} must give the smaller number first", field.name()));
    }
    field.or_default(default, span)
}

/// The size of a map, within which points must lie.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) columns: i32,
    pub(super) rows: i32,
    extent: Vec2,
}

impl Bounds {
    /// For points whose map is not known.
    pub(super) const ANY_MAP: Self = Self {
        columns: MAX_MAP_SIDE,
        rows: MAX_MAP_SIDE,
        extent: Vec2::new(MAX_MAP_SIDE * TILE, MAX_MAP_SIDE * TILE),
    };

    pub(super) fn of(ground: &Ground) -> Self {
        Self { columns: ground.columns(), rows: ground.rows(), extent: ground.extent() }
    }

    pub(super) fn point(self, field: Field<'_>) -> Option<Vec2> {
        let [x, y] = field.pair("[x, y]", coordinate)?;
        self.check_point(field, x, y)
    }

    pub(super) fn points(self, field: Field<'_>) -> Vec<Vec2> {
        field.each(MAX_POINTS, |point| self.point(point))
    }

    /// An area, cut to the map.
    pub(super) fn area(self, field: Field<'_>) -> Option<Area> {
        let [x, y, width, height] = field.tuple("[x, y, width, height]")?;
        let (x, y, width, height) = (coordinate(x), coordinate(y), length(width), length(height));
        let (corner, size) = (self.check_point(field, x?, y?)?, Vec2::new(width?, height?));
        let room = self.last_point() + Vec2::new(1, 1) - corner;
        // Two decimals that add up to the edge may each have been rounded up.
        if size.x > room.x + 1 || size.y > room.y + 1 {
            field.warn(format!("the area runs off the {self} map, and is cut to fit"));
        }
        Some(Area { corner, size: Vec2::new(size.x.min(room.x), size.y.min(room.y)) })
    }

    fn check_point(self, field: Field<'_>, x: f64, y: f64) -> Option<Vec2> {
        let [width, height] = self.extent.to_tiles().map(|side| (side * 100.0).round() / 100.0);
        if !(0.0..=width).contains(&x) || !(0.0..=height).contains(&y) {
            return field.fail(format!(
                "[{x}, {y}] is off the map: x must be from 0 to {width}, and y from 0 to {height}"
            ));
        }
        let (point, last) = (Vec2::from_tiles(x, y), self.last_point());
        Some(Vec2::new(point.x.min(last.x), point.y.min(last.y)))
    }

    fn last_point(self) -> Vec2 {
        self.extent - Vec2::new(1, 1)
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} x {}", self.columns, self.rows)
    }
}

pub(super) fn coordinate(field: Field<'_>) -> Option<f64> {
    field.number(-MAX_DISTANCE..=MAX_DISTANCE)
}
