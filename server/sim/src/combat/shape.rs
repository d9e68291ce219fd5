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
}

/// The farthest apart that two centres can be along `direction` for the ability to land.
pub(crate) fn reach(ability: &Ability, user: &Body, target_radius: i32, direction: Vec2) -> i32 {
    let Shape::Box { size } = ability.shape else {
        return user.radius + ability.range + target_radius + SLACK;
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

/// How far from the user's centre the edge of a body that it touches can be, at most.
pub(super) fn extent(ability: &Ability, user: &Body, largest_radius: i32) -> i32 {
    match ability.shape {
        // The corner of a bounding square sticks out of its body.
        Shape::Box { size } => size.length() / 2 + largest_radius / 2,
        _ => user.radius + ability.range + SLACK,
    }
}

/// Whether the ability would land on `target` if aimed straight at it.
#[inline]
pub(crate) fn is_in_reach(ability: &Ability, user: &Body, target: &Pose) -> bool {
    let offset = target.at - user.at;
    match ability.shape {
        Shape::Box { size } => {
            offset.x.abs() <= size.x / 2 + target.radius
                && offset.y.abs() <= size.y / 2 + target.radius
        }
        _ => user.at.is_within(target.at, reach(ability, user, target.radius, offset)),
    }
}

/// Whether a blow toward `aim` touches `target` in this tick.
pub(super) fn touches(ability: &Ability, user: &Body, aim: Vec2, target: &Pose) -> bool {
    match ability.shape {
        Shape::Circle | Shape::Box { .. } => is_in_reach(ability, user, target),
        Shape::Arc { half_angle } => {
            is_in_reach(ability, user, target)
                && is_in_wedge(aim, half_angle, target.at - user.at, target.radius)
        }
        Shape::Dash { .. } => {
            meeting(user.was_at, user.at, user.radius + TILE / 16, target).is_some()
        }
        Shape::Bolt { .. } => false,
    }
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
