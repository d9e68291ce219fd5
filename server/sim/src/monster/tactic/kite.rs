//! The tactic `kite`: keep a distance and a clear shot.

use pincer_nav::ray_end;
use pincer_protocol::{Angle, State, TILE, Vec2};

use super::Hunt;
use super::approach::close_in;
use crate::body::Body;
use crate::monster::Actor;
use crate::monster::intent::{Goal, Intent};

const DIRECTIONS: u16 = 24;
/// A spot farther round than this, 150 degrees, is reached by brushing past the target.
const PAST_TARGET: i32 = 65_536 * 5 / 12;
/// It looks for a spot only when it is no more than this beyond its distance.
const NEARBY: i32 = 4 * TILE;
const RETHINK_MS: u32 = 400;

pub(in crate::monster) struct Kite {
    near: i32,
    far: i32,
    spot: Option<Vec2>,
    rethink: u32,
}

impl Kite {
    pub(super) fn new(near: i32, far: i32) -> Self {
        Self { near, far, spot: None, rethink: 0 }
    }

    pub(super) fn intent(&mut self, hunt: &mut Hunt) -> Intent {
        let Hunt { actor, target, .. } = *hunt;
        let body = actor.body;
        let reach = actor.reach(actor.farthest_attack(), target, body.at - target.at);
        let can_shoot_from_afar = reach > self.near;
        // With a short weapon it darts in to strike, and backs off while that cools.
        let is_ready = |weapon| body.is_ready(weapon, actor.scene.tick);
        if !can_shoot_from_afar && body.profile.closest_attack.is_some_and(is_ready) {
            self.spot = None;
            return close_in(hunt);
        }

        let far = if can_shoot_from_afar { self.far.min(reach) } else { self.far };
        let distance = body.at.distance(target.at);
        let is_near = distance <= far + NEARBY;
        let has_shot = is_near && actor.has_clear_shot(body.at, target);
        if !is_near || (distance > far && has_shot) {
            self.spot = None;
        } else {
            self.review_spot(actor, target, far, has_shot);
        }
        match self.spot {
            Some(spot) if distance < spot.distance(target.at) => {
                Intent::go(State::Flee, Goal::point(spot))
            }
            Some(spot) => Intent::go(State::Flank, Goal::point(spot)),
            None if has_shot && distance <= far => Intent::stand(State::Chase),
            None => Intent::go(State::Chase, Goal::body(target, 0)),
        }
    }

    /// Chooses again where to shoot from, now and then and when its walk there is over.
    fn review_spot(&mut self, actor: &Actor, target: &Body, far: i32, has_shot: bool) {
        let distance = actor.body.at.distance(target.at);
        // Others may have had the same idea.
        let makes_do = actor.body.footwork.is_hindered() && distance >= self.near && has_shot;
        let has_stopped = self.spot.take_if(|spot| makes_do || actor.has_reached(*spot)).is_some();
        if !has_stopped && actor.scene.tick < self.rethink {
            return;
        }
        self.rethink = actor.scene.after(RETHINK_MS);
        // It starts back a little early, because it stands still for each shot.
        let is_well_placed = distance >= self.near + (far - self.near) / 6 && has_shot;
        if !is_well_placed || self.spot.is_some() {
            self.spot = self.best_spot(actor, target, (self.near + far) / 2);
        }
    }

    /// The best place to shoot from, or `None` if that is where it stands.
    fn best_spot(&self, actor: &Actor, target: &Body, wanted: i32) -> Option<Vec2> {
        let at = actor.origin();
        let cost = |spot: Vec2| {
            let distance = spot.distance(target.at);
            let too_near = (wanted - distance).max(0) + (self.near - distance).max(0);
            let passes_target =
                (spot - target.at).angle().turn_to((at - target.at).angle()).abs() > PAST_TARGET;
            let walk = at.distance(spot) * if actor.can_walk(at, spot) { 1 } else { 2 };
            walk + 3 * too_near + if passes_target { wanted } else { 0 }
        };
        let first = (at - target.at).angle();
        let spots = (0..DIRECTIONS).filter_map(|nth| {
            farthest_spot(
                actor,
                target,
                first.turned(i32::from(nth * (u16::MAX / DIRECTIONS))),
                wanted,
            )
        });
        let has_shot = |spot: &Vec2| actor.has_clear_shot(*spot, target);
        let stay = Some(at).filter(has_shot).map(|at| (cost(at) - TILE, None));
        let carry_on = self.spot.filter(has_shot).map(|spot| (cost(spot) - TILE, Some(spot)));
        let choices = stay
            .into_iter()
            .chain(carry_on)
            .chain(spots.filter(has_shot).map(|spot| (cost(spot), Some(spot))));
        choices.min_by_key(|(cost, _)| *cost)?.1
    }
}

/// The point at `distance` from the target, or as far out toward it as there is room.
fn farthest_spot(actor: &Actor, target: &Body, bearing: Angle, distance: i32) -> Option<Vec2> {
    let end = ray_end(
        actor.scene.walls(),
        target.at,
        target.at + bearing.offset(distance + actor.body.radius),
    );
    let spot = end - bearing.offset(actor.body.radius + TILE / 16);
    let node = actor.layer().node_at(spot);
    let spot =
        if actor.fits(spot) && !actor.is_on_tiles() { spot } else { actor.layer().point_of(node) };
    (actor.layer().is_open(node) && !spot.is_within(target.at, actor.contact(target)))
        .then_some(spot)
}
