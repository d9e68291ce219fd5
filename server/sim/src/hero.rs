//! Turns a player's inputs into what its hero does.

use std::collections::VecDeque;

use pincer_protocol::movement::{Motion, walk};
use pincer_protocol::{Grid, Input, OwnHero, TILE, Vec2};

use crate::body::{Bodies, Body, Handle};
use crate::combat::{self, Combat};
use crate::rules::{HERO, Rules};
use crate::scene::Backdrop;

/// How much movement a hero can save up while its inputs are late.
const BANK_MS: u32 = 500;

pub(crate) struct Hero {
    pub(crate) body: Handle,
    /// The last input dealt with.
    pub(crate) ack: u32,
    last_received: u32,
    queue: VecDeque<Input>,
    /// How many inputs it may apply now.
    credit: u32,
}

impl Hero {
    pub(crate) fn new(body: Handle, rules: &Rules) -> Self {
        Self {
            body,
            ack: 0,
            last_received: 0,
            queue: VecDeque::new(),
            credit: rules.ticks(BANK_MS),
        }
    }

    pub(crate) fn receive(&mut self, input: Input, rules: &Rules) {
        self.last_received = input.seq;
        if self.queue.len() < rules.ticks(BANK_MS) as usize {
            self.queue.push_back(input);
        }
    }

    /// Applies the inputs that it has earned and drops the rest, so no delay builds up.
    pub(crate) fn obey(
        &mut self,
        tick: u32,
        rules: &Rules,
        walls: &Grid,
        bodies: &mut Bodies,
        combat: &mut Combat,
    ) {
        let Some(gait) = rules.kind(HERO).hero().map(|hero| hero.gait) else { return };
        self.credit = (self.credit + 1).min(rules.ticks(BANK_MS));
        if self.queue.is_empty() && bodies[self.body.slot].footwork.bound_for.is_some() {
            // A step between tiles is finished unasked.
            self.queue.push_back(Input::default());
        }
        for input in self.queue.drain(..).take(self.credit as usize) {
            self.credit -= 1;
            let target = input
                .target
                .and_then(|id| bodies.find(id))
                .map(|target| (target.handle, target.at));
            let body = &mut bodies[self.body.slot];
            if !body.can_act(tick) {
                continue;
            }
            let moved = walk(walls, motion(body), gait, body.radius, body.step, input.movement);
            (body.at, body.footwork.bound_for) = (moved.at, moved.bound_for);
            body.face(aim(body.at, &input, target.map(|(_, at)| at)));
            if let Some(ability) =
                input.ability.filter(|&ability| combat::is_ready(body, ability, rules, tick))
                && body.winding_up.is_none()
            {
                combat.begin(body, ability, target.map(|(handle, _)| handle), rules, tick);
            }
        }
        self.ack = self.last_received;
    }

    /// Uses each `auto` ability that is ready and has a target in reach.
    pub(crate) fn use_auto_abilities(
        &self,
        backdrop: Backdrop,
        bodies: &mut Bodies,
        combat: &mut Combat,
    ) {
        let (rules, tick) = (backdrop.stage.rules(), backdrop.tick);
        for &ability in
            rules.kind(HERO).abilities.iter().filter(|&&ability| rules.ability(ability).auto)
        {
            let body = &bodies[self.body.slot];
            if body.can_act(tick)
                && combat::is_ready(body, ability, rules, tick)
                && let Some(target) =
                    combat::nearest_in_reach(&backdrop.with(bodies), body, rules.ability(ability))
            {
                combat.begin(&mut bodies[self.body.slot], ability, Some(target), rules, tick);
            }
        }
    }
}

/// What a player needs to predict the tick after `tick`.
pub(crate) fn own_view(body: &Body, tick: u32) -> OwnHero {
    let mut own = OwnHero::default();
    own.motion = motion(body);
    let is_rushing = body.rush.is_some_and(|rush| rush.ticks > 0);
    own.step =
        if body.is_alive() && !body.is_staggered(tick + 1) && !is_rushing { body.step } else { 0 };
    own
}

fn motion(body: &Body) -> Motion {
    let mut motion = Motion::new(body.at);
    motion.bound_for = body.footwork.bound_for;
    motion
}

fn aim(from: Vec2, input: &Input, target: Option<Vec2>) -> Vec2 {
    let toward = |to: Vec2| Vec2::new(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
    let aim = target.or(input.at).map(toward).or(input.aim.map(|angle| angle.offset(TILE)));
    aim.unwrap_or(input.movement).at_most(TILE)
}
