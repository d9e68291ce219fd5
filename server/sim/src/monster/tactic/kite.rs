//! The tactic `kite`: keep a distance and a clear shot.

use pincer_nav::{Region, ray_end};
use pincer_protocol::{Angle, State, TILE, Vec2};

use super::approach::close_in;
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::body::Body;
use crate::monster::Actor;
use crate::monster::foothold::own_node;
use crate::monster::intent::{Goal, Intent};

const DIRECTIONS: u16 = 24;
/// A spot farther round than this, 150 degrees, is reached by brushing past the target.
const PAST_TARGET: i32 = 65_536 * 5 / 12;
/// It looks for a spot only when it is no more than this beyond its distance.
const NEARBY: i32 = 4 * TILE;
const RETHINK_MS: u32 = 400;

#[derive(Default)]
pub(super) struct Kite {
    /// Where it is walking to, in order to shoot from there.
    spot: Option<Vec2>,
    rethink: u32,
}

/// The distances from its target, centre to centre, that it keeps between.
#[derive(Clone, Copy)]
struct Band {
    near: i32,
    far: i32,
}

impl Behaviour for Kite {
    fn read(options: &mut dyn TacticOptions) -> Params {
        let about = "The nearest and farthest that it wants to be.";
        let [near, far] = options.distances("distance", about, [4.0, 7.0]);
        [near, far, 0, 0]
    }

    fn intent(&mut self, [near, far, ..]: Params, hunt: &mut Hunt) -> Intent {
        let Hunt { actor, target, .. } = *hunt;
        let reach = actor.reach(actor.farthest_attack(), target, actor.body.at - target.at);
        if reach > near {
            return Band { near, far: far.min(reach) }.keep_distance(self, actor, target);
        }
        // With a short weapon it darts in to strike, and backs off while that cools.
        let is_ready = |weapon| actor.body.is_ready(weapon, actor.world.tick);
        if actor.body.profile.closest_attack.is_some_and(is_ready) {
            self.spot = None;
            return close_in(hunt);
        }
        Band { near, far }.keep_distance(self, actor, target)
    }
}

impl Band {
    fn keep_distance(self, kite: &mut Kite, actor: &Actor, target: &Body) -> Intent {
        let distance = actor.body.at.distance(target.at);
        let is_nearby = distance <= self.far + NEARBY;
        let has_shot = is_nearby && actor.has_clear_shot(actor.body.at, target);
        if has_shot && distance > self.far {
            let in_range = (self.far - TILE * 3 / 4).max(self.far / 2);
            let in_range = target.at + (actor.origin() - target.at).with_length(in_range);
            // A route to the target itself might lead away, to a bridge.
            if actor.can_walk(actor.origin(), in_range) {
                kite.spot = None;
                return Intent::go(State::Chase, Goal::plain(in_range));
            }
        }
        // On its way to a spot it may have to go far round.
        if is_nearby || kite.spot.is_some() {
            self.review_spot(kite, actor, target, has_shot);
        }
        match kite.spot {
            Some(spot) => {
                let backs_off = distance < spot.distance(target.at);
                Intent::go(if backs_off { State::Flee } else { State::Flank }, Goal::point(spot))
            }
            None if has_shot && distance <= self.far => Intent::stand(State::Chase),
            None => Intent::go(State::Chase, Goal::body(target, 0)),
        }
    }

    /// Chooses again where to shoot from, now and then and when its walk there is over.
    fn review_spot(self, kite: &mut Kite, actor: &Actor, target: &Body, has_shot: bool) {
        let distance = actor.body.at.distance(target.at);
        // Others may have had the same idea.
        let makes_do = actor.body.steering.is_hindered()
            && (self.near..=self.far).contains(&distance)
            && has_shot;
        let has_stopped = kite.spot.take_if(|spot| makes_do || actor.has_reached(*spot)).is_some();
        if !has_stopped && actor.world.tick < kite.rethink {
            return;
        }
        kite.rethink = actor.world.after(RETHINK_MS);
        // It starts back a little early, because it stands still for each shot.
        let is_well_placed =
            distance >= self.near + (self.far - self.near) / 6 && distance <= self.far && has_shot;
        if !is_well_placed || kite.spot.is_some() {
            kite.spot = self.best_spot(kite.spot, actor, target);
        }
    }

    /// The best place to shoot from, or `None` if that is where it stands.
    fn best_spot(self, present: Option<Vec2>, actor: &Actor, target: &Body) -> Option<Vec2> {
        let (at, wanted) = (actor.origin(), (self.near + self.far) / 2);
        let region = actor.layer().region(own_node(actor)?)?;
        let own_bearing = (at - target.at).angle();
        let cost = |spot: Vec2| {
            let distance = spot.distance(target.at);
            let too_near = (wanted - distance).max(0) + (self.near - distance).max(0);
            let passes_target = (spot - target.at).angle().turn_to(own_bearing).abs() > PAST_TARGET;
            let walk = at.distance(spot) * if actor.can_walk(at, spot) { 1 } else { 2 };
            walk + 3 * too_near + if passes_target { wanted } else { 0 }
        };
        let has_shot = |spot: &Vec2| {
            spot.is_within(target.at, self.far) && actor.has_clear_shot(*spot, target)
        };
        let stay = Some(at).filter(has_shot).map(|at| (cost(at) - TILE, None));
        let carry_on = present.filter(has_shot).map(|spot| (cost(spot) - TILE, Some(spot)));
        let others = (0..DIRECTIONS)
            .map(|nth| own_bearing.turned(i32::from(nth * (u16::MAX / DIRECTIONS))))
            .filter_map(|bearing| {
                let spot = |distance| farthest_spot(actor, region, target, bearing, distance);
                spot(wanted).or_else(|| spot(self.far - TILE / 4))
            })
            .filter(has_shot)
            .map(|spot| (cost(spot), Some(spot)));
        let (_, best) = stay.into_iter().chain(carry_on).chain(others).min_by_key(|it| it.0)?;
        best
    }
}

/// The point at `distance` from the target, or as far out toward it as there is room.
fn farthest_spot(
    actor: &Actor,
    region: Region,
    target: &Body,
    bearing: Angle,
    distance: i32,
) -> Option<Vec2> {
    let end = ray_end(
        actor.world.shots(),
        target.at,
        target.at + bearing.offset(distance + actor.body.radius),
    );
    let spot = end - bearing.offset(actor.body.radius + TILE / 16);
    let node = actor.layer().node_at(spot);
    let spot =
        if actor.fits(spot) && !actor.is_on_tiles() { spot } else { actor.layer().point_of(node) };
    let can_get_there =
        actor.layer().region(node) == Some(region) && !actor.layer().is_harmful(spot);
    (can_get_there && !spot.is_within(target.at, actor.contact(target))).then_some(spot)
}
