//! Integer positions and angles.
//!
//! Floating point is used only in ways that give the same bits everywhere: IEEE 754's basic
//! operations and square root, and `libm` for trigonometry.

use std::f32::consts::TAU;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// Units to a tile. Every position and distance in this crate is in these units.
pub const TILE: i32 = 4096;

/// Converts tiles to the nearest unit. Values out of range saturate, and NaN is zero.
pub fn to_units(tiles: f64) -> i32 {
    (tiles * f64::from(TILE)).round() as i32
}

/// Converts units to tiles, exactly.
pub fn to_tiles(units: i32) -> f64 {
    f64::from(units) / f64::from(TILE)
}

/// A point or an offset, in units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vec2 {
    /// Grows to the right.
    pub x: i32,
    /// Grows downward.
    pub y: i32,
}

impl Vec2 {
    /// The origin, or no offset.
    pub const ZERO: Self = Self::new(0, 0);

    /// From units.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// From tiles, as [`to_units`] converts them.
    pub fn from_tiles(x: f64, y: f64) -> Self {
        Self::new(to_units(x), to_units(y))
    }

    /// `[x, y]` in tiles.
    pub fn to_tiles(self) -> [f64; 2] {
        [to_tiles(self.x), to_tiles(self.y)]
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        (i64::from(self.x) * i64::from(other.x))
            .saturating_add(i64::from(self.y) * i64::from(other.y))
    }

    /// Positive when `other` lies clockwise of `self` on the screen.
    #[inline]
    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    /// The length, rounded down.
    #[inline]
    pub fn length(self) -> i32 {
        (self.dot(self) as f64).sqrt() as i32
    }

    /// The distance to `other`, rounded down.
    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        (other - self).length()
    }

    /// Whether `other` is at most `distance` away.
    #[inline]
    pub fn is_within(self, other: Self, distance: i32) -> bool {
        let offset = other - self;
        distance >= 0 && offset.dot(offset) <= i64::from(distance) * i64::from(distance)
    }

    /// The same direction at another length, each part rounded toward zero. Zero stays zero.
    #[inline]
    pub fn with_length(self, length: i32) -> Self {
        if self == Self::ZERO {
            return self;
        }
        let (own, length) = ((self.dot(self) as f64).sqrt(), f64::from(length));
        Self::new(
            (f64::from(self.x) * length / own) as i32,
            (f64::from(self.y) * length / own) as i32,
        )
    }

    /// Cut to `length` if longer.
    #[inline]
    pub fn at_most(self, length: i32) -> Self {
        if Self::ZERO.is_within(self, length) { self } else { self.with_length(length) }
    }

    /// Multiplied by `numerator / denominator`, rounded toward zero.
    ///
    /// # Panics
    /// If `denominator` is zero.
    #[inline]
    pub fn scaled(self, numerator: i32, denominator: i32) -> Self {
        let scale = |part| (i64::from(part) * i64::from(numerator) / i64::from(denominator)) as i32;
        Self::new(scale(self.x), scale(self.y))
    }

    /// The nearest point on the segment from `a` to `b`, rounded toward `a`. The three must be
    /// within 256 tiles of each other.
    #[inline]
    pub fn nearest_between(self, a: Self, b: Self) -> Self {
        let (span, whole) = (b - a, (b - a).dot(b - a).max(1));
        let along = (self - a).dot(span).clamp(0, whole);
        let part = |part: i32| (i64::from(part) * along / whole) as i32;
        a + Self::new(part(span.x), part(span.y))
    }

    /// Turned a quarter clockwise on the screen.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The larger part alone; x on a tie.
    #[inline]
    pub fn major_axis(self) -> Self {
        if self.x.unsigned_abs() >= self.y.unsigned_abs() {
            Self::new(self.x, 0)
        } else {
            Self::new(0, self.y)
        }
    }

    /// The direction; zero for the zero vector.
    #[inline]
    pub fn angle(self) -> Angle {
        // A crowd takes many angles, and `atan2` guesses wrong at most of its branches.
        const ARCTANGENT: [f32; 7] =
            [79.775, -379.253, 867.04, -1402.663, 2072.729, -3475.994, 10_430.37];
        let (x, y) = (self.x.unsigned_abs(), self.y.unsigned_abs());
        let slope = x.min(y) as f32 / x.max(y).max(1) as f32;
        let series = ARCTANGENT.iter().fold(0.0, |sum, term| sum * (slope * slope) + term);
        let in_octant = (series * slope + 0.5) as u16;
        let in_quarter = if y > x { (1 << 14) - in_octant } else { in_octant };
        let in_half = if self.x < 0 { (1 << 15) - in_quarter } else { in_quarter };
        Angle(if self.y < 0 { in_half.wrapping_neg() } else { in_half })
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<i32> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<i32> for Vec2 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: i32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

/// A direction in 65,536ths of a turn: 0 is +x, and a quarter turn is +y.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Angle(pub u16);

impl Angle {
    const STEPS: f32 = 65_536.0;

    /// From any number of degrees. What is not finite is zero.
    pub fn from_degrees(degrees: f64) -> Self {
        Self((degrees.rem_euclid(360.0) / 360.0 * f64::from(Self::STEPS)).round() as i32 as u16)
    }

    /// In degrees, from 0 up to 360.
    pub fn to_degrees(self) -> f64 {
        f64::from(self.0) * 360.0 / f64::from(Self::STEPS)
    }

    /// The offset of `length` in this direction.
    pub fn offset(self, length: i32) -> Vec2 {
        let (sin, cos) = libm::sincosf(f32::from(self.0) * (TAU / Self::STEPS));
        let part = |share| (f64::from(share) * f64::from(length)).round() as i32;
        Vec2::new(part(cos), part(sin))
    }

    /// The shorter turn to `other`, clockwise on the screen being positive.
    pub fn turn_to(self, other: Self) -> i32 {
        i32::from(other.0.wrapping_sub(self.0) as i16)
    }

    /// Turned by so many 65,536ths.
    pub fn turned(self, turn: i32) -> Self {
        Self(self.0.wrapping_add(turn as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_points_down() {
        assert_eq!(Angle::from_degrees(90.0).offset(TILE), Vec2::new(0, TILE));
        assert_eq!(Vec2::new(0, 5).angle().to_degrees(), 90.0);
        assert_eq!(Vec2::new(0, -5).angle(), Angle::from_degrees(-90.0));
    }

    #[test]
    fn an_angle_is_the_nearest_step_to_the_arctangent() {
        let parts = (-300..=300).map(|n| n * 37).chain([i32::MIN, i32::MAX]);
        for (x, y) in parts.clone().flat_map(|x| parts.clone().map(move |y| (x, y))) {
            let exact = f64::from(y).atan2(x.into()).to_degrees();
            let error = (Vec2::new(x, y).angle().to_degrees() - exact + 180.0) % 360.0 - 180.0;
            assert!(error.abs() < 0.51 * Angle(1).to_degrees(), "({x}, {y}) is {error}° out");
        }
    }

    #[test]
    fn turns_take_the_short_way_round() {
        let (a, b) = (Angle::from_degrees(337.5), Angle::from_degrees(22.5));
        assert_eq!((a.turn_to(b), b.turn_to(a)), (8192, -8192));
        assert_eq!(a.turned(8192), b);
    }

    #[test]
    fn wild_numbers_stay_in_range() {
        assert_eq!(Angle::from_degrees(f64::INFINITY), Angle(0));
        assert_eq!(Vec2::from_tiles(f64::NAN, 1e39), Vec2::new(0, i32::MAX));
        assert_eq!(Vec2::new(i32::MIN, i32::MIN).at_most(TILE), Vec2::new(-2896, -2896));
    }
}
