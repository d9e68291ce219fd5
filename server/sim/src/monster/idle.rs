//! What a monster does with no target: go home, stroll, patrol, follow, or go where it is sent.

use pincer_protocol::{Angle, State, TILE, Vec2};

use super::Actor;
use super::intent::{Goal, Intent};
use crate::body::{Body, Handle};
use crate::image::{PostImage, Standing};
use crate::rng::Rng;

/// The leash of a pet whose kind has none, so that it never loses its owner.
pub(crate) const PET_LEASH: i32 = 12 * TILE;
/// A pet sets off when its owner is this far away, edge to edge, and stops at half of it.
const HEEL: i32 = 2 * TILE;
/// How far it lets itself be shoved from its post before it walks back.
const SHOVED: i32 = TILE * 3 / 2;
const STROLL_PACE: u32 = 500;
const REST_MS: [u32; 2] = [500, 2500];
/// How long it pushes toward a spot that is taken.
const PATIENCE_MS: u32 = 1000;
/// The farthest from where it is sent that the crowd there can be, for it to count as arrived.
const THRONG: i32 = 16 * TILE;

#[derive(Hash)]
pub(super) struct IdleBehaviour {
    /// Where it spawned or was sent, or where it left its patrol or its leader.
    post: Vec2,
    /// It was sent to its post, and so does not patrol.
    is_posted: bool,
    /// The way that it looks when it stands at its post.
    facing: Option<Angle>,
    leader: Option<Handle>,
    home_state: HomeState,
    stroll: Option<Vec2>,
    rest_until: u32,
    next_patrol_point: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum HomeState {
    Home,
    /// Hunting, or on its way back and ready to hunt again.
    Away,
    /// It passed its leash, and heeds nobody until it is home.
    Recalled,
    /// It has been sent to a new home, and heeds nobody until it is there.
    Marching {
        /// For how many ticks others have held it up in sight of the spot.
        jostled: u32,
    },
}

impl IdleBehaviour {
    pub(super) fn new(post: Vec2, leader: Option<Handle>) -> Self {
        Self {
            post,
            is_posted: false,
            facing: None,
            leader,
            home_state: HomeState::Home,
            stroll: None,
            rest_until: 0,
            next_patrol_point: 0,
        }
    }

    pub(super) fn image(&self) -> PostImage {
        PostImage {
            at: self.post.to_tiles(),
            facing: self.facing,
            is_posted: self.is_posted,
            standing: match self.home_state {
                HomeState::Home => Standing::Home,
                HomeState::Away => Standing::Away,
                HomeState::Recalled => Standing::Recalled,
                HomeState::Marching { .. } => Standing::Marching,
            },
            patrol_point: self.next_patrol_point as u16,
        }
    }

    pub(super) fn resume(&mut self, post: Vec2, image: &PostImage) {
        (self.post, self.facing, self.is_posted) = (post, image.facing, image.is_posted);
        self.next_patrol_point = image.patrol_point.into();
        self.home_state = match image.standing {
            Standing::Home => HomeState::Home,
            Standing::Away => HomeState::Away,
            Standing::Recalled => HomeState::Recalled,
            Standing::Marching => HomeState::Marching { jostled: 0 },
        };
    }

    pub(super) fn leader(&self) -> Option<Handle> {
        self.leader
    }

    pub(super) fn home_state(&self) -> HomeState {
        self.home_state
    }

    pub(super) fn keep_facing(&mut self, facing: Angle) {
        self.facing = Some(facing);
    }

    /// Sends it to a new home.
    pub(super) fn march(&mut self, to: Vec2) {
        let home_state = HomeState::Marching { jostled: 0 };
        *self = Self { is_posted: true, home_state, ..Self::new(to, None) };
    }

    /// Ends a march or a recall, and has it follow `leader`. If it had no fixed home, that is now
    /// `here`.
    pub(super) fn reassign(&mut self, here: Vec2, leader: Option<Handle>) {
        if self.is_marching() || self.leader.is_some() {
            *self = Self::new(here, leader);
        }
        if self.home_state == HomeState::Recalled {
            self.home_state = HomeState::Away;
        }
        (self.leader, self.is_posted) = (leader, false);
    }

    /// Makes the spot that it was teleported to its home, unless it is marching to another.
    pub(super) fn move_home(&mut self, to: Vec2) {
        if !self.is_marching() {
            (self.post, self.stroll, self.home_state) = (to, None, HomeState::Home);
        }
    }

    pub(super) fn is_marching_to(&self, point: Vec2) -> bool {
        self.is_marching() && self.post == point
    }

    fn is_marching(&self) -> bool {
        matches!(self.home_state, HomeState::Marching { .. })
    }

    pub(super) fn is_home(&self) -> bool {
        self.home_state == HomeState::Home
    }

    pub(super) fn is_recalled(&self) -> bool {
        self.home_state == HomeState::Recalled
    }

    pub(super) fn is_patrolling(&self, actor: &Actor) -> bool {
        self.is_home() && self.leader.is_none() && !self.is_posted && !actor.brain.patrol.is_empty()
    }

    pub(super) fn heeds_nobody(&self) -> bool {
        matches!(self.home_state, HomeState::Recalled | HomeState::Marching { .. })
    }

    pub(super) fn leave(&mut self) {
        (self.home_state, self.stroll) = (HomeState::Away, None);
    }

    pub(super) fn recall(&mut self) {
        self.home_state = HomeState::Recalled;
    }

    pub(super) fn is_past_leash(&self, actor: &Actor, point: Vec2) -> bool {
        let is_past = match self.master(actor) {
            Some(owner) => !owner.at.is_within(point, actor.brain.leash.unwrap_or(PET_LEASH)),
            None => actor.brain.leash.is_some_and(|leash| !self.post.is_within(point, leash)),
        };
        is_past && actor.body.side.foe.is_none()
    }

    /// Call when it gets no farther on its way home. It must not stay deaf and out of harm for good.
    pub(super) fn settle(&mut self) {
        if !self.is_marching() {
            self.home_state = HomeState::Home;
        }
    }

    /// `is_lost` says that there was no way to the last goal.
    pub(super) fn intent(&mut self, actor: &Actor, is_lost: bool, rng: &mut Rng) -> Intent {
        let is_walking = actor.body.steering.request.wish != Vec2::ZERO;
        if let Some(owner) = self.master(actor) {
            return self.follow(actor, owner, is_walking);
        }
        if self.is_marching() && !self.arrive(actor) {
            return Intent::go(State::Return, Goal::point(self.post));
        }
        if !self.is_home() {
            let is_taken = actor.has_been_stalled(PATIENCE_MS)
                && actor.body.at.is_within(self.post, actor.body.radius * 2 + SHOVED);
            let is_shut_out = is_lost && actor.body.stance == State::Return;
            if !(actor.has_reached(self.post) || is_taken || is_shut_out) {
                return Intent::go(State::Return, Goal::point(self.post));
            }
            self.home_state = HomeState::Home;
        }
        let is_hopeless =
            actor.has_been_stalled(PATIENCE_MS) || (is_lost && actor.body.stance == State::Idle);
        if self.is_patrolling(actor) {
            self.patrol(actor, is_hopeless)
        } else {
            self.linger(actor, is_hopeless, rng)
        }
    }

    /// Ends a march if it is there. Many may be sent to one spot, so for each second that it is
    /// held up, a tile farther off is near enough.
    fn arrive(&mut self, actor: &Actor) -> bool {
        let (HomeState::Marching { jostled }, body) = (&mut self.home_state, actor.body) else {
            return true;
        };
        let is_held_up = body.steering.is_hindered()
            && body.at.is_within(self.post, THRONG)
            && actor.world.can_hit(body.at, self.post);
        *jostled += u32::from(is_held_up);
        let near_enough = (*jostled / actor.world.rules().tick_rate) as i32 * TILE;
        if is_held_up && body.at.is_within(self.post, near_enough) {
            self.post = actor.origin();
        } else if !actor.has_reached(self.post) {
            return false;
        }
        self.home_state = HomeState::Home;
        true
    }

    fn master<'a>(&self, actor: &Actor<'a>) -> Option<&'a Body> {
        let bodies = actor.world.bodies;
        bodies.get(self.leader?).filter(|leader| !bodies.is_hidden_from(leader, actor.body))
    }

    fn follow(&mut self, actor: &Actor, owner: &Body, is_walking: bool) -> Intent {
        self.post = actor.origin();
        let gap = actor.contact(owner) + if is_walking { HEEL / 2 } else { HEEL };
        if actor.body.at.is_within(owner.at, gap) && actor.can_hit(owner) {
            self.home_state = HomeState::Home;
            return Intent::stand(State::Idle);
        }
        Intent::go(if self.is_home() { State::Idle } else { State::Return }, Goal::body(owner, 0))
    }

    fn patrol(&mut self, actor: &Actor, is_hopeless: bool) -> Intent {
        let points = &actor.brain.patrol;
        // A script may have shortened the list.
        self.next_patrol_point %= points.len();
        self.post = actor.origin();
        if actor.world.tick < self.rest_until {
            return Intent::stand(State::Idle);
        }
        if is_hopeless || actor.has_reached(points[self.next_patrol_point]) {
            self.next_patrol_point = (self.next_patrol_point + 1) % points.len();
        }
        if is_hopeless {
            self.rest_until = actor.world.after(REST_MS[0]);
            return Intent::stand(State::Idle);
        }
        Intent::go(State::Idle, Goal::point(points[self.next_patrol_point]))
    }

    fn linger(&mut self, actor: &Actor, is_hopeless: bool, rng: &mut Rng) -> Intent {
        if self.stroll.take_if(|spot| is_hopeless || actor.has_reached(*spot)).is_some() {
            self.rest_until = actor.world.after(rng.between(REST_MS[0], REST_MS[1]));
        }
        if self.stroll.is_none() && actor.world.tick >= self.rest_until {
            self.stroll = self.choose_spot(actor, rng);
            self.rest_until = actor.world.next_beat(actor.body, REST_MS[0]);
        }
        self.stroll.map_or(Intent { facing: self.facing, ..Intent::stand(State::Idle) }, |spot| {
            Intent::go(State::Idle, Goal { pace: STROLL_PACE, ..Goal::point(spot) })
        })
    }

    fn choose_spot(&self, actor: &Actor, rng: &mut Rng) -> Option<Vec2> {
        let wander = actor.brain.wander.min(actor.brain.leash.unwrap_or(i32::MAX));
        if !actor.body.at.is_within(self.post, wander + SHOVED) {
            return Some(self.post);
        }
        let corner = Vec2::new(wander, wander);
        let spot = (wander > 0).then(|| self.post - corner + rng.point(corner * 2))?;
        (self.post.is_within(spot, wander)
            && actor.would_stand(spot)
            && actor.can_walk(actor.origin(), spot))
        .then_some(spot)
    }
}
