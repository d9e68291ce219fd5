//! What an ability's shape touches. Walls are not considered here.

use pincer_protocol::{TILE, Vec2};

use crate::body::Body;
use crate::rules::{Ability, Shape};

/// Bodies that the crowd has brought into contact are a rounding error apart.
const SLACK: i32 = TILE / 256;

/// Where a target is, or where a player saw it.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(super) at: Vec2,
    /// Where it was a tick before that.
    pub(super) was_at: Vec2,
    pub(super) radius: i32,
}

impl Pose {
    #[inline]
    pub(crate) fn of(body: &Body) -> Self {
        Self { at: body.at, was_at: body.was_at, radius: body.radius }
    }

    #[inline]
    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { at: self.at + by, was_at: self.was_at + by, ..self }
    }

    pub(crate) fn still(at: Vec2, radius: i32) -> Self {
        Self { at, was_at: at, radius }
    }
}

/// A shape in its place.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(super) shape: Shape,
    pub(super) from: Pose,
    pub(super) aim: Vec2,
    /// The radius of a circle or an arc, or the length of a line.
    pub(super) reach: i32,
}

impl Footprint {
    /// How far from its middle the edge of a body that it touches can be, at most.
    pub(crate) fn extent(&self, largest_radius: i32) -> i32 {
        match self.shape {
            Shape::Box { size } => box_extent(size, largest_radius),
            Shape::Line { width } => self.reach + width / 2,
            _ => self.reach + SLACK,
        }
    }

    /// The far end of a line, and the middle of anything else.
    pub(super) fn end(&self) -> Vec2 {
        let length = if matches!(self.shape, Shape::Line { .. }) { self.reach } else { 0 };
        // Rounding must not carry it into the wall that cut it.
        self.from.at + self.aim.with_length((length - SLACK).max(0))
    }

    /// Whether it touches `target` in this tick.
    #[inline]
    pub(crate) fn touches(&self, target: &Pose) -> bool {
        let (from, offset) = (self.from, target.at - self.from.at);
        let is_near = || from.at.is_within(target.at, self.reach + target.radius + SLACK);
        match self.shape {
            Shape::Circle { .. } => is_near(),
            Shape::Arc { half_angle } => {
                is_near() && is_in_wedge(self.aim, half_angle, offset, target.radius)
            }
            Shape::Box { size } => is_in_box(size, offset, target.radius),
            Shape::Line { width } => {
                let unit = self.aim.with_length(1 << 16);
                let [along, aside] =
                    [unit.dot(offset), unit.cross(offset)].map(|it| (it >> 16) as i32);
                let nearest =
                    Vec2::new(along.clamp(0, self.reach), aside.clamp(-width / 2, width / 2));
                along >= 0 && nearest.is_within(Vec2::new(along, aside), target.radius + SLACK)
            }
            Shape::Dash { .. } => {
                meeting(from.was_at, from.at, from.radius + TILE / 16, target).is_some()
            }
            Shape::Bolt { .. } => false,
        }
    }
}

/// The farthest apart that two centres can be along `direction` for the ability to land.
pub(crate) fn reach(ability: &Ability, user: &Body, target_radius: i32, direction: Vec2) -> i32 {
    let Some(size) = ability.own_box() else {
        // A bolt that ends just at the target's edge misses it.
        let slack = if ability.is_bolt() && !user.is_hero() { -16 * SLACK } else { SLACK };
        return ability.reach(user.radius) + target_radius + slack;
    };
    let length = i64::from(direction.length());
    let to_side = |side: i32, part: i32| match i64::from(part.abs()) {
        0 => i64::MAX,
        part => i64::from(side / 2 + target_radius) * length / part,
    };
    to_side(size.x, direction.x)
        .min(to_side(size.y, direction.y))
        .min(i64::from(size.x + size.y + 2 * target_radius)) as i32
}

/// How far from the user's centre the edge of a body in its reach can be, at most.
pub(crate) fn extent(ability: &Ability, user: &Body, largest_radius: i32) -> i32 {
    let of_box = ability.own_box().map(|size| box_extent(size, largest_radius));
    of_box.unwrap_or(ability.reach(user.radius) + SLACK)
}

/// The corner of a bounding square sticks out of its body.
fn box_extent(size: Vec2, largest_radius: i32) -> i32 {
    size.length() / 2 + largest_radius / 2
}

/// Whether the ability would land on `target` if aimed straight at it.
#[inline]
pub(crate) fn is_in_reach(ability: &Ability, user: &Body, target: &Pose) -> bool {
    let offset = target.at - user.at;
    match ability.own_box() {
        Some(size) => is_in_box(size, offset, target.radius),
        None => user.at.is_within(target.at, reach(ability, user, target.radius, offset)),
    }
}

fn is_in_box(size: Vec2, offset: Vec2, radius: i32) -> bool {
    offset.x.abs() <= size.x / 2 + radius && offset.y.abs() <= size.y / 2 + radius
}

/// Whether any part of a body at `offset` is within `half_angle` of `aim`.
fn is_in_wedge(aim: Vec2, half_angle: i32, offset: Vec2, radius: i32) -> bool {
    let turn = aim.angle().turn_to(offset.angle());
    turn.abs() <= half_angle || {
        let edge = aim.angle().turned(half_angle * turn.signum()).offset(TILE);
        let nearest = edge.with_length((edge.dot(offset) / i64::from(TILE)).max(0) as i32);
        nearest.is_within(offset, radius)
    }
}

/// The share of this tick after which a circle going from `from` to `to` first touches `target`.
/// The target's own movement counts, so the two cannot pass through each other unseen.
pub(super) fn meeting(from: Vec2, to: Vec2, radius: i32, target: &Pose) -> Option<f64> {
    let (start, end) = (from - target.was_at, to - target.at);
    let (course, contact) = (end - start, f64::from(radius + target.radius));
    let outside = start.dot(start) as f64 - contact * contact;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let (speed, closing) = (course.dot(course) as f64, -(start.dot(course) as f64));
    let discriminant = closing * closing - speed * outside;
    (closing > 0.0 && discriminant >= 0.0)
        .then(|| (closing - discriminant.sqrt()) / speed)
        .filter(|&share| share <= 1.0)
}

/// The ticks that something moving at `step` needs to meet a body at `offset` that keeps `course`.
pub(crate) fn time_to_meet(offset: Vec2, course: Vec2, step: i32) -> Option<f64> {
    // The least t for which |offset + course × t| = step × t.
    let a = course.dot(course) as f64 - f64::from(step) * f64::from(step);
    let (b, c) = (offset.dot(course) as f64, offset.dot(offset) as f64);
    let root = (b * b - a * c).sqrt();
    (root > b).then(|| c / (root - b))
}
