//! Keeping a distance from something, and going round it.
//!
//! Both walk in short legs that the gait can take with no route, so they work on every tiling.

use pincer_protocol::{State, TILE, Vec2};

use crate::monster::Actor;
use crate::monster::foothold::foothold;
use crate::monster::idle::IdleBehaviour;
use crate::monster::intent::Goal;
use crate::rules::Gait;

const DEGREE: i32 = 182;
/// The length of a leg round a circle. It spans a tile of any shape.
const STRIDE: i32 = TILE * 5 / 4;
/// From farther than this outside its circle, it takes a route.
const NEARBY: i32 = 2 * TILE;
/// How long it keeps to a leg, and how long it leaves off when it has found none.
const RESOLVE_MS: u32 = 1500;
const RETRY_MS: u32 = 750;
const PATIENCE_MS: u32 = 400;

pub(super) enum Move {
    Stand,
    Walk(State, Goal),
}

pub(super) struct Circle<'a> {
    pub(super) actor: &'a Actor<'a>,
    pub(super) idle: &'a IdleBehaviour,
    pub(super) centre: Goal,
    /// Whether it may take a route toward the centre.
    pub(super) may_approach: bool,
}

#[derive(Default, Hash)]
pub(super) struct Circler {
    /// The end of the present leg, and where the centre was when it was chosen.
    leg: Option<(Vec2, Vec2)>,
    /// When to choose again.
    until: u32,
    /// When it last did.
    since: u32,
    /// It has met something, and turned back.
    is_reversed: bool,
}

impl Circler {
    /// `None` while it is cornered.
    pub(super) fn keep(&mut self, circle: &Circle, [near, far]: [i32; 2]) -> Option<Move> {
        let actor = circle.actor;
        // One on tiles must find a centre within the band.
        let slack = if actor.is_on_tiles() { (TILE * 3 / 4 - (far - near) / 2).max(0) } else { 0 };
        let (wanted, distance) = ((near + far) / 2, circle.distance());
        if distance > far + slack || (self.leg.is_none() && !circle.is_in_sight()) {
            return self.approach(circle, (wanted + far) / 2);
        }
        let is_backing_off = self.leg.is_some() && distance < (near + wanted) / 2;
        if distance >= near - slack && !is_backing_off {
            (self.leg, self.until) = (None, 0);
            return Some(Move::Stand);
        }
        if self.is_due(circle) {
            let way = if self.is_reversed { -1 } else { 1 };
            let turns = [0, 25, -25, 50, -50, 80, -80, 115, -115];
            // Once cornered it fights on until there is room for its whole distance, or it would waver.
            let is_cornered = self.leg.is_none() && self.until > 0;
            let part_way = (!is_cornered).then_some((near + distance + TILE) / 2);
            let radii = [wanted, near].into_iter().chain(part_way);
            let spots =
                radii.flat_map(|it| turns.map(|turn| circle.point(turn * way * DEGREE, it)));
            let mut gains =
                spots.filter(|spot| !spot.is_within(circle.centre.at, distance + TILE / 4));
            let leg = gains.find(|&spot| circle.is_open(spot));
            if leg.is_none() && distance >= near - slack {
                (self.leg, self.until) = (None, 0);
                return Some(Move::Stand);
            }
            self.set_off(circle, leg);
        }
        self.leg.map(|(end, _)| Move::Walk(State::Flee, Goal::plain(end)))
    }

    /// `None` while it has no room to go round either way.
    pub(super) fn orbit(&mut self, circle: &Circle, radius: i32, clockwise: bool) -> Option<Move> {
        let distance = circle.distance();
        if distance > radius + NEARBY || (self.leg.is_none() && !circle.is_in_sight()) {
            return self.approach(circle, radius);
        }
        if self.is_due(circle) {
            // A radian is 10,430 of an angle's steps.
            let stride = (10_430 * STRIDE / radius.max(1)).min(45 * DEGREE);
            let next = |is_reversed: bool| {
                let turn = if clockwise == is_reversed { -stride } else { stride };
                // It cuts inside what is in its way.
                let radii = [radius, radius - TILE, radius - 2 * TILE, distance];
                let radii = radii.into_iter().filter(|&it| it >= radius / 2);
                let spots = radii.flat_map(|it| [1, 2].map(|legs| circle.point(turn * legs, it)));
                // From close up to a pillar, the only way past begins straight inward.
                let is_on_circle = distance > radius - TILE / 2 && radius >= 2 * STRIDE;
                let inward = is_on_circle.then(|| circle.point(0, radius - STRIDE));
                spots.chain(inward).find(|&it| circle.is_open(it)).map(|spot| (spot, is_reversed))
            };
            let leg = next(self.is_reversed).or_else(|| next(!self.is_reversed));
            self.is_reversed = leg.map_or(self.is_reversed, |(_, is_reversed)| is_reversed);
            self.set_off(circle, leg.map(|(spot, _)| spot));
        }
        self.leg.map(|(end, _)| Move::Walk(State::Flank, Goal::plain(end)))
    }

    fn approach(&mut self, circle: &Circle, distance: i32) -> Option<Move> {
        (self.leg, self.until) = (None, 0);
        let (actor, centre) = (circle.actor, circle.centre);
        let short_by = if circle.is_in_sight() { distance } else { 0 };
        if circle.may_approach {
            return Some(Move::Walk(State::Chase, Goal { short_by, ..centre }));
        }
        // The centre may be a pillar, or past its leash, while the circle is not.
        let rim = circle.point(0, distance);
        (!actor.has_reached(rim) && circle.allows(rim))
            .then(|| Move::Walk(State::Chase, Goal::point(rim)))
    }

    /// Whether it is time for another leg. If bodies have stopped it, it tries the other way.
    fn is_due(&mut self, circle: &Circle) -> bool {
        let (actor, tick) = (circle.actor, circle.actor.world.tick);
        let Some((end, centre)) = self.leg else { return tick >= self.until };
        // A free body rounds the bend; one on four ways must turn at the corner itself.
        let slack = match actor.brain.gait {
            Gait::FourWay { .. } | Gait::Tile { .. } => TILE / 16,
            Gait::Free | Gait::Hop(_) => actor.body.step.max(TILE / 3),
        };
        let is_stuck = actor.has_been_stalled(PATIENCE_MS)
            && tick >= self.since + actor.world.rules().ticks(PATIENCE_MS);
        self.is_reversed ^= is_stuck;
        is_stuck
            || tick >= self.until
            || actor.origin().is_within(end, slack)
            || !circle.centre.at.is_within(centre, TILE * 3 / 4)
    }

    fn set_off(&mut self, circle: &Circle, end: Option<Vec2>) {
        let world = circle.actor.world;
        self.leg = end.map(|end| (end, circle.centre.at));
        self.since = world.tick;
        self.until = world.after(if end.is_some() { RESOLVE_MS } else { RETRY_MS });
    }
}

impl Circle<'_> {
    fn distance(&self) -> i32 {
        self.actor.origin().distance(self.centre.at)
    }

    fn is_in_sight(&self) -> bool {
        self.shows_from(self.actor.body.at)
    }

    /// A body must be kept in sight. A point may be behind a wall, or in one.
    fn shows_from(&self, spot: Vec2) -> bool {
        let (world, centre) = (self.actor.world, self.centre);
        centre.quarry.is_none()
            || (world.can_see(spot, centre.at) && world.can_hit(spot, centre.at))
    }

    /// Where it could stand at `radius`, a turn on from its present bearing.
    fn point(&self, turn: i32, radius: i32) -> Vec2 {
        let (actor, layer) = (self.actor, self.actor.layer());
        let bearing = (actor.origin() - self.centre.at).angle().turned(turn);
        let point = self.centre.at + bearing.offset(radius);
        if actor.is_on_tiles() { layer.point_of(layer.node_at(point)) } else { point }
    }

    fn allows(&self, spot: Vec2) -> bool {
        self.actor.would_stand(spot) && may_visit(self.actor, self.idle, spot)
    }

    /// Whether a leg can end there.
    fn is_open(&self, spot: Vec2) -> bool {
        let origin = self.actor.origin();
        !spot.is_within(origin, TILE / 16)
            && self.allows(spot)
            && self.shows_from(spot)
            && self.actor.can_walk(origin, spot)
    }
}

/// Stopping short at a wall or at its leash would leave it standing there to be shot.
pub(super) fn may_visit(actor: &Actor, idle: &IdleBehaviour, point: Vec2) -> bool {
    !idle.is_past_leash(actor, point)
        && foothold(actor, point, || actor.body.radius + TILE).is_some()
}
