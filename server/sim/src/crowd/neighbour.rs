//! What one body means for another's move: a limit, an obstacle, or a reason to give way.

use pincer_protocol::{TILE, Vec2};

use super::SWERVE_MS;
use super::footwork::{Footing, Footwork, Swerve};
use super::solver::{Limit, Move};
use crate::body::Body;
use crate::scene::Scene;

/// How far into another's space one with the right of way may lean, as a share of their radii.
const LEAN: f32 = 0.15;
const WEDGED_MS: u32 = 500;

/// What a monster makes of its neighbours, besides the limits.
#[derive(Default)]
pub(super) struct Hindrance {
    /// The nearer way round a body ahead that will not move: positive to the right.
    pub(super) obstacle: Option<i64>,
    pub(super) is_held_up: bool,
    pub(super) is_hemmed_in: bool,
    pub(super) give_way: Option<Swerve>,
}

impl Hindrance {
    /// Takes note of `other`, and returns the limit that it sets on my move.
    pub(super) fn heed(&mut self, scene: &Scene, me: &Body, other: &Body) -> Option<Limit> {
        let (mine, theirs) = (&me.footwork, &other.footwork);
        let apart = match me.at - other.at {
            Vec2::ZERO => Vec2::new(if me.handle < other.handle { 1 } else { -1 }, 0),
            apart => apart,
        };
        let distance = (apart.dot(apart) as f32).sqrt();
        let (away, contact) =
            (Move::from(apart).times(1.0 / distance), (me.radius + other.radius) as f32);
        let gap = distance - contact;
        let limit = |least| Some(Limit { away, least });
        if mine.stride.footing == Footing::Railed {
            // Tiles are claimed before they are walked to, and those that can give way do.
            return if other.is_hero() { limit(-gap) } else { None };
        }

        let is_movable = matches!(theirs.stride.footing, Footing::Free | Footing::OneAxis);
        let goes_first = is_movable && (mine.rank(), me.handle) < (theirs.rank(), other.handle);
        // Only those who are after the same target form a queue.
        let are_strangers = me.target.is_none() || me.target != other.target;
        let pushes = |footwork: &Footwork| {
            are_strangers || footwork.is_giving_way() || !footwork.is_queueing()
        };

        if goes_first && pushes(mine) {
            return limit(-(gap + contact * LEAN).max(0.0));
        }

        let their_wish =
            if theirs.stride.footing == Footing::Planted { Vec2::ZERO } else { theirs.wish() };
        let is_in_front = mine.stride.wish.dot(apart) < 0 && gap < me.step as f32;
        if is_in_front && !goes_first && (their_wish == Vec2::ZERO || theirs.is_queueing()) {
            self.is_held_up = true;
            self.is_hemmed_in |= are_strangers && is_movable;
            // One that cannot slide past the end of a queue has to step out of it.
            if their_wish == Vec2::ZERO || mine.stride.footing == Footing::OneAxis {
                self.obstacle.get_or_insert(mine.stride.wish.cross(apart));
            }
        }

        let their_approach = Move::from(their_wish).dot(away);
        if goes_first || (is_movable && !pushes(theirs)) {
            return limit(if their_approach > 0.0 || gap < 0.0 { -gap / 2.0 } else { -gap });
        }
        let is_in_their_way =
            their_approach > gap && their_approach * 2.0 > their_wish.length() as f32;
        // Two that wedge each other in a door may well want to go the same way.
        let is_wedging_them =
            is_movable && their_approach > gap && theirs.stalled >= scene.rules().ticks(WEDGED_MS);
        if is_wedging_them || (is_in_their_way && mine.stride.wish.dot(their_wish) <= 0) {
            let swerve = give_way(scene, me, other, apart);
            if self.give_way.is_none_or(|earlier| swerve.rank < earlier.rank) {
                self.give_way = Some(swerve);
            }
        }
        let least = their_approach.max(0.0) - gap;
        // One that is only leant on eases off, so that a press of bodies settles.
        limit(if least > 0.0 && !is_in_their_way { least / 2.0 } else { least })
    }
}

/// Steps aside and back for `other`, with its right of way over those behind.
fn give_way(scene: &Scene, me: &Body, other: &Body, apart: Vec2) -> Swerve {
    let course = other.footwork.wish();
    let side = if course.cross(apart) < 0 { -1 } else { 1 };
    let wish = (course.perpendicular() * side).with_length(TILE) + apart.with_length(TILE);
    let wish =
        if me.footwork.stride.footing == Footing::OneAxis { wish.major_axis() } else { wish };
    // A shove is passed on a tick late and a little weaker, so it ends soon after the first.
    let passed_on = other.footwork.swerve.filter(|_| other.footwork.is_giving_way());
    let until = passed_on.map_or(scene.after(SWERVE_MS / 2), |swerve| swerve.until + 1);
    Swerve {
        wish: wish.with_length(me.step),
        until,
        rank: Some(other.footwork.rank().saturating_add(TILE / 16)),
        side,
    }
}
