//! What a monster does with no target: go home, stroll, patrol, or follow its owner.

use pincer_protocol::{State, TILE, Vec2};

use super::Actor;
use super::intent::{Goal, Intent};
use crate::body::{Body, Handle};
use crate::dice::Dice;

/// The leash of a pet whose kind has none, so that it never loses its owner.
const PET_LEASH: i32 = 12 * TILE;
/// A pet sets off when its owner is this far away, edge to edge, and stops at half of it.
const HEEL: i32 = 2 * TILE;
/// How far it lets itself be shoved from its post before it walks back.
const SHOVED: i32 = TILE * 3 / 2;
const STROLL_PACE: u32 = 500;
const REST_MS: [u32; 2] = [500, 2500];
/// How long it pushes toward a spot that is taken.
const PATIENCE_MS: u32 = 1000;

pub(super) struct Errand {
    /// Where it spawned, or where it left its patrol.
    post: Vec2,
    owner: Option<Handle>,
    whereabouts: Whereabouts,
    stroll: Option<Vec2>,
    rest_until: u32,
    next_patrol_point: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    Home,
    /// Hunting, or on its way back and ready to hunt again.
    Away,
    /// It passed its leash, and heeds nobody until it is home.
    Recalled,
}

impl Errand {
    pub(super) fn new(post: Vec2, owner: Option<Handle>) -> Self {
        Self {
            post,
            owner,
            whereabouts: Whereabouts::Home,
            stroll: None,
            rest_until: 0,
            next_patrol_point: 0,
        }
    }

    pub(super) fn owner(&self) -> Option<Handle> {
        self.owner
    }

    pub(super) fn is_home(&self) -> bool {
        self.whereabouts == Whereabouts::Home
    }

    pub(super) fn is_recalled(&self) -> bool {
        self.whereabouts == Whereabouts::Recalled
    }

    pub(super) fn leave(&mut self) {
        (self.whereabouts, self.stroll) = (Whereabouts::Away, None);
    }

    pub(super) fn recall(&mut self) {
        self.whereabouts = Whereabouts::Recalled;
    }

    pub(super) fn is_past_leash(&self, actor: &Actor, point: Vec2) -> bool {
        match self.master(actor) {
            Some(owner) => !owner.at.is_within(point, actor.brain.leash.unwrap_or(PET_LEASH)),
            None => actor.brain.leash.is_some_and(|leash| !self.post.is_within(point, leash)),
        }
    }

    /// `is_lost` says that there was no way to the last goal.
    pub(super) fn intent(&mut self, actor: &Actor, is_lost: bool, dice: &mut Dice) -> Intent {
        let is_walking = actor.body.footwork.stride.wish != Vec2::ZERO;
        if let Some(owner) = self.master(actor) {
            return self.follow(actor, owner, is_walking);
        }
        if !self.is_home() {
            let is_taken = actor.has_been_stalled(PATIENCE_MS)
                && actor.body.at.is_within(self.post, actor.body.radius * 2 + SHOVED);
            let is_shut_out = is_lost && actor.body.stance == State::Return;
            if !(actor.has_reached(self.post) || is_taken || is_shut_out) {
                return Intent::go(State::Return, Goal::point(self.post));
            }
            self.whereabouts = Whereabouts::Home;
        }
        let is_hopeless =
            actor.has_been_stalled(PATIENCE_MS) || (is_lost && actor.body.stance == State::Idle);
        if actor.brain.patrol.is_empty() {
            self.linger(actor, is_hopeless, dice)
        } else {
            self.patrol(actor, is_hopeless)
        }
    }

    fn master<'a>(&self, actor: &Actor<'a>) -> Option<&'a Body> {
        actor.scene.bodies.get(self.owner?)
    }

    fn follow(&mut self, actor: &Actor, owner: &Body, is_walking: bool) -> Intent {
        let gap = actor.contact(owner) + if is_walking { HEEL / 2 } else { HEEL };
        if actor.body.at.is_within(owner.at, gap) && actor.can_see(owner) {
            self.whereabouts = Whereabouts::Home;
            return Intent::stand(State::Idle);
        }
        Intent::go(if self.is_home() { State::Idle } else { State::Return }, Goal::body(owner, 0))
    }

    fn patrol(&mut self, actor: &Actor, is_hopeless: bool) -> Intent {
        let points = &actor.brain.patrol;
        self.post = actor.origin();
        if actor.scene.tick < self.rest_until {
            return Intent::stand(State::Idle);
        }
        if is_hopeless || actor.has_reached(points[self.next_patrol_point]) {
            self.next_patrol_point = (self.next_patrol_point + 1) % points.len();
        }
        if is_hopeless {
            self.rest_until = actor.scene.after(REST_MS[0]);
            return Intent::stand(State::Idle);
        }
        Intent::go(State::Idle, Goal::point(points[self.next_patrol_point]))
    }

    fn linger(&mut self, actor: &Actor, is_hopeless: bool, dice: &mut Dice) -> Intent {
        if self.stroll.take_if(|spot| is_hopeless || actor.has_reached(*spot)).is_some() {
            self.rest_until = actor.scene.after(dice.between(REST_MS[0], REST_MS[1]));
        }
        if self.stroll.is_none() && actor.scene.tick >= self.rest_until {
            self.stroll = self.choose_spot(actor, dice);
            self.rest_until = actor.scene.next_beat(actor.body, REST_MS[0]);
        }
        self.stroll.map_or(Intent::stand(State::Idle), |spot| {
            Intent::go(State::Idle, Goal { pace: STROLL_PACE, ..Goal::point(spot) })
        })
    }

    fn choose_spot(&self, actor: &Actor, dice: &mut Dice) -> Option<Vec2> {
        let wander = actor.brain.wander.min(actor.brain.leash.unwrap_or(i32::MAX));
        if !actor.body.at.is_within(self.post, wander + SHOVED) {
            return Some(self.post);
        }
        let corner = Vec2::new(wander, wander);
        let spot = (wander > 0).then(|| self.post - corner + dice.point(corner * 2))?;
        (self.post.is_within(spot, wander)
            && actor.fits(spot)
            && actor.can_walk(actor.origin(), spot))
        .then_some(spot)
    }
}
