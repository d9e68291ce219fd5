//! The gait `four_way`: one axis at a time.

use pincer_nav::is_clear;
use pincer_protocol::movement::on_axis;
use pincer_protocol::{TILE, Tiling, Vec2};

use super::pace;
use crate::monster::Actor;
use crate::monster::route::Heading;
use crate::rng::Rng;
use crate::rules::{Axis, Route};

pub(in crate::monster) struct FourWay {
    first: Axis,
    /// The axis that it keeps to because a body was in its way, so that it does not line up
    /// behind that body again.
    resumed: Option<Axis>,
}

impl FourWay {
    pub(super) fn new(first: Option<Axis>, rng: &mut Rng) -> Self {
        Self {
            first: first.unwrap_or_else(|| if rng.chance(500) { Axis::X } else { Axis::Y }),
            resumed: None,
        }
    }

    pub(super) fn wish(&mut self, actor: &Actor, heading: &Heading) -> Vec2 {
        let (at, step, steering) = (actor.body.at, pace(actor, heading), &actor.body.steering);
        let offset = heading.toward - at;
        let [last_axis, other_axis] =
            if steering.request.wish.y == 0 { [Axis::X, Axis::Y] } else { [Axis::Y, Axis::X] };
        if steering.is_swerving() && steering.request.wish != Vec2::ZERO {
            self.resumed = Some(last_axis);
        } else if steering.stalled % 8 == 2 {
            self.resumed = Some(other_axis);
        }
        let gets_anywhere =
            |leg: &Vec2| on_axis(actor.walls(), at, actor.body.radius, leg.at_most(step)) != at;
        self.resumed.take_if(|axis| {
            along(offset, *axis).length() < step || !gets_anywhere(&along(offset, *axis))
        });
        let first = along(offset, self.resumed.unwrap_or(self.first));
        let second = offset - first;
        // A gap of less than a step waits until last, so it never trembles across the line.
        let legs = if first.length() < step && second.length() > first.length() {
            [second, first]
        } else {
            [first, second]
        };
        let legs = legs.into_iter().filter(|&leg| leg != Vec2::ZERO);

        let leads_there = |leg: &Vec2| {
            self.resumed.is_none()
                && actor.brain.route != Route::Direct
                && is_elbow_clear(actor, at, at + *leg, heading.toward)
        };
        let leg = legs
            .clone()
            .find(leads_there)
            .or_else(|| legs.clone().find(gets_anywhere))
            .or(legs.clone().next());
        let left = if heading.short_by == 0 { step } else { offset.length() - heading.short_by };
        leg.unwrap_or_default().at_most(step.min(left).max(0))
    }
}

fn along(offset: Vec2, axis: Axis) -> Vec2 {
    match axis {
        Axis::X => Vec2::new(offset.x, 0),
        Axis::Y => Vec2::new(0, offset.y),
    }
}

pub(super) fn can_walk(actor: &Actor, from: Vec2, to: Vec2) -> bool {
    [Axis::X, Axis::Y]
        .into_iter()
        .any(|axis| is_elbow_clear(actor, from, from + along(to - from, axis), to))
        // Passages between hexagons or triangles have no room for an elbow, and it slides there.
        || actor.layer().tiling() != Tiling::Square
            && from.is_within(to, TILE * 3 / 2)
            && is_clear(actor.walls(), from, to, actor.body.radius)
}

fn is_elbow_clear(actor: &Actor, from: Vec2, elbow: Vec2, to: Vec2) -> bool {
    // It cannot slide off a corner, so the line test's allowance for grazing one is taken back.
    let (walls, radius) = (actor.walls(), actor.body.radius + TILE / 64);
    is_clear(walls, from, elbow, radius) && is_clear(walls, elbow, to, radius)
}
