//! Where a use of an ability is aimed.

use pincer_nav::ray_end;
use pincer_protocol::Vec2;

use super::{Viewpoint, shape};
use crate::body::{Body, Handle};
use crate::rules::{Ability, Origin, Shape};
use crate::world_view::WorldView;

/// The leads that a monster tries in turn, in sixteenths of the one for a straight course. Most
/// are short, since a target that keeps turning does not get far.
const LEADS: [i8; 7] = [0, -6, 6, 16, -3, 3, -11];

/// What to aim at when the blow falls.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The way that the user then faces, as with a body that has died or gone by then.
    Facing,
    /// Where a player pointed as it began. Only what lands at its aim keeps to that point.
    Cursor(Vec2),
    Body(Handle),
    Point(Vec2),
    Direction(Vec2),
}

/// A [`Target`], as things stand.
pub(super) struct Mark {
    /// From the user, and never zero.
    pub(super) direction: Vec2,
    /// `None` if it is only a direction.
    point: Option<Vec2>,
    pub(super) body: Option<Handle>,
}

impl Target {
    pub(super) fn mark(
        self,
        world: &WorldView,
        viewpoint: Viewpoint,
        user: &Body,
        ability: &Ability,
    ) -> Mark {
        let toward = |point: Vec2| (point - user.at, Some(point), None);
        let (direction, point, body) = match self {
            Self::Facing => (Vec2::ZERO, None, None),
            Self::Direction(direction) => (direction, None, None),
            Self::Cursor(point) if ability.origin == Origin::User => {
                (Vec2::ZERO, Some(point), None)
            }
            Self::Cursor(point) | Self::Point(point) => toward(point),
            Self::Body(target) => {
                match world.bodies.get(target).filter(|it| world.can_aim_at(user, it)) {
                    Some(target) if target.is_alive() => {
                        let point = match user.is_hero() {
                            true if target.handle == user.handle => user.at,
                            true => viewpoint.position(target),
                            false => lead(world, user, ability, target),
                        };
                        (point - user.at, Some(point), Some(target.handle))
                    }
                    corpse => (Vec2::ZERO, corpse.map(|corpse| corpse.at), None),
                }
            }
        };
        Mark {
            direction: if direction == Vec2::ZERO { user.facing } else { direction },
            point,
            body,
        }
    }
}

impl Mark {
    /// The point, held to the ability's range and to a clear line from the user.
    pub(super) fn within_reach(&self, world: &WorldView, user: &Body, ability: &Ability) -> Vec2 {
        let limit = ability.reach(user.radius);
        let offset = match self.point {
            Some(point) => (point - user.at).at_most(limit),
            None => self.direction.with_length(limit),
        };
        ray_end(world.shots(), user.at, user.at + offset)
    }

    /// From the user's edge to that of a mark that is a body.
    pub(super) fn gap(&self, world: &WorldView, user: &Body) -> Option<i32> {
        Some(user.at.distance(self.point?) - user.radius - world.bodies.get(self.body?)?.radius)
    }
}

/// A monster shoots or dashes at where its target will be, so a hero dodges by turning, not by
/// walking on. After two misses it varies its lead, so that no rhythm of turns dodges for ever.
fn lead(world: &WorldView, user: &Body, ability: &Ability, target: &Body) -> Vec2 {
    let (Shape::Bolt { step, .. } | Shape::Dash { step, .. }) = ability.shape else {
        return target.at;
    };
    let flight = shape::time_to_meet(target.at - user.at, target.drift, step)
        .filter(|&ticks| ticks * f64::from(step) < f64::from(2 * ability.range));
    let varied = user.vain_attacks.checked_sub(3).map(|nth| LEADS[usize::from(nth) % LEADS.len()]);
    let sixteenths = f64::from(varied.unwrap_or(16));
    let ahead =
        flight.map(|ticks| target.at + target.drift.scaled((ticks * sixteenths) as i32, 16));
    ahead.filter(|&ahead| world.can_hit(user.at, ahead)).unwrap_or(target.at)
}
