//! Turns a player's inputs into what its hero does.

use std::collections::VecDeque;

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::movement::{Motion, walk};
use pincer_protocol::{EntityId, Input, Outlook, OwnHero, Pace, TILE, Vec2};

use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::buttons::Buttons;
use crate::combat::{self, Combat, Target};
use crate::rules::{Ability, Rules, Shape};
use crate::world_view::TickContext;

/// How much movement a hero can save up while its inputs are late.
const BANK_MS: u32 = 500;

pub(crate) struct Hero {
    pub(crate) body: Handle,
    /// The last input that was applied or dropped.
    pub(crate) ack: u32,
    last_received: u32,
    queue: VecDeque<Input>,
    /// How many inputs it may apply now.
    pub(crate) credit: u32,
    /// For how many ticks no input has come.
    silence: u32,
    /// How many ticks behind its player's screen is; `None` unless the last input had `seen`.
    pub(crate) lag: Option<u32>,
    /// The serial of the last use that an input began.
    last_use: u64,
    pub(crate) buttons: Buttons,
    /// The points that a burst of inputs took it through in this tick, but for the last.
    pub(crate) trail: Vec<Vec2>,
    pub(crate) contacts: Contacts,
}

/// What a hero is in or on, each list in order.
#[derive(Default)]
pub(crate) struct Contacts {
    pub(crate) zones: Vec<usize>,
    pub(crate) portals: Vec<usize>,
    pub(crate) items: Vec<EntityId>,
}

impl Hero {
    pub(crate) fn new(body: Handle, rules: &Rules) -> Self {
        Self {
            body,
            ack: 0,
            last_received: 0,
            queue: VecDeque::new(),
            credit: rules.ticks(BANK_MS),
            silence: 0,
            lag: None,
            last_use: 0,
            buttons: Buttons::default(),
            trail: Vec::new(),
            contacts: Contacts::default(),
        }
    }

    pub(crate) fn receive(&mut self, input: Input, rules: &Rules) {
        self.last_received = input.seq;
        self.lag = input.seen.map(|_| self.lag.unwrap_or(0));
        self.buttons.set(input.buttons, self.credit + 1);
        if self.queue.len() < rules.ticks(BANK_MS) as usize {
            self.queue.push_back(input);
        }
    }

    /// For a new connection. Its credit stays, or connecting again would buy speed.
    pub(crate) fn restart(&mut self) {
        (self.ack, self.last_received, self.lag) = (0, 0, None);
        self.queue.clear();
        self.buttons.set(0, self.credit + 1);
    }

    /// Drops and acks the inputs that have come.
    pub(crate) fn idle(&mut self, rules: &Rules) {
        self.earn(rules);
        self.queue.clear();
        self.ack = self.last_received;
    }

    /// Applies the inputs that it has earned and drops the rest, so no delay builds up.
    pub(crate) fn apply_inputs(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        combat: &mut Combat,
    ) {
        let rules = context.stage.rules();
        self.earn(rules);
        self.trail.clear();
        self.silence = if self.queue.is_empty() { self.silence.saturating_add(1) } else { 0 };
        // A step between tiles is finished unasked. A client that predicts sends inputs for the
        // whole step, and they may only be late.
        let patience = if self.lag.is_some() { rules.ticks(BANK_MS) } else { 1 };
        if self.silence >= patience && bodies[self.body.slot].steering.bound_for.is_some() {
            self.queue.push_back(Input::default());
        }
        self.queue.truncate(self.credit as usize);
        while let Some(input) = self.queue.pop_front() {
            self.credit -= 1;
            self.apply(&input, context, bodies, combat);
            if !self.queue.is_empty() {
                self.trail.push(bodies[self.body.slot].at);
            }
        }
        self.ack = self.last_received;
    }

    fn earn(&mut self, rules: &Rules) {
        self.credit = (self.credit + 1).min(rules.ticks(BANK_MS));
    }

    fn apply(
        &mut self,
        input: &Input,
        context: TickContext,
        bodies: &mut Bodies,
        combat: &mut Combat,
    ) {
        let (rules, tick) = (context.stage.rules(), context.tick);
        let lag = input.seen.map_or(0, |seen| tick.saturating_sub(seen).min(rules.rewind));
        if input.seen.is_some() {
            self.lag = self.lag.and(Some(lag));
        }
        let target = input.target.and_then(|id| bodies.find(id));
        let target =
            target.filter(|it| context.with(bodies).can_aim_at(&bodies[self.body.slot], it));
        let target_at = target.map(|target| combat.history.viewpoint(tick, lag).position(target));
        let target = target.map(|target| target.handle);

        let body = &mut bodies[self.body.slot];
        let Some(hero) = body.stats().hero().filter(|_| body.can_act(tick)) else { return };
        let walls = context.map.walls(body.layer);
        let step = rules.step_at(body.stats(), body.step, context.map.ground(), body.at);
        let moved = walk(walls, motion(body), hero.gait, body.radius, step, input.movement);
        (body.at, body.steering.bound_for) = (moved.at, moved.bound_for);
        body.face(aim(body.at, input, target_at));
        if let Some(id) = body.winding_up.filter(|_| body.is_channelling()) {
            let channel = body.profile.ability(id, rules);
            if channel.hold && input.ability != Some(id) {
                body.stop_channel();
            } else if target.is_some() || input.at.is_some() || input.aim.is_some() {
                combat.aim_again(body, self.last_use, mark(body, channel, input, target));
            }
        }
        let Some(id) = input.ability.filter(|&id| body.is_ready(id, tick)) else { return };
        let ability = body.profile.ability(id, rules);
        let has_hands = body.winding_up.is_none() || (body.is_channelling() && ability.is_dash());
        if has_hands && body.can_begin(ability, rules, tick) {
            let mark = mark(body, ability, input, target);
            self.last_use = combat.begin(body, id, mark, lag, rules, tick);
        }
    }

    /// Uses each `auto` ability that is ready and has a target in reach.
    pub(crate) fn use_auto_abilities(
        &self,
        context: TickContext,
        bodies: &mut Bodies,
        combat: &mut Combat,
    ) {
        let (rules, tick, lag) = (context.stage.rules(), context.tick, self.lag.unwrap_or(0));
        for index in 0..bodies[self.body.slot].profile.auto_abilities.len() {
            let body = &bodies[self.body.slot];
            let id = body.profile.auto_abilities[index];
            let ability = body.profile.ability(id, rules);
            if !(body.can_act(tick)
                && body.is_ready(id, tick)
                && body.can_begin(ability, rules, tick))
            {
                continue;
            }
            let (world, viewpoint) = (context.with(bodies), combat.history.viewpoint(tick, lag));
            if let Some(target) = combat::nearest_in_reach(&world, viewpoint, body, ability) {
                let body = &mut bodies[self.body.slot];
                combat.begin(body, id, Target::Body(target), lag, rules, tick);
            }
        }
    }
}

/// What a player needs to predict the tick after `tick`.
pub(crate) fn own_view(body: &Body, tick: u32) -> OwnHero {
    let mut own = OwnHero::default();
    own.motion = motion(body);
    own.rush = body.rush.filter(|rush| rush.ticks > 0);
    let can_walk = body.is_alive() && !body.is_staggered(tick + 1) && own.rush.is_none();
    own.step = if can_walk { body.step } else { 0 };
    own.ready_at = body.ready_at.to_array();
    own.mana = body.mana();
    own.outlook = outlook(body, own.rush.is_some());
    own
}

/// Effects with no name are left out unless a named one is at work, as they cost a game no bytes.
fn outlook(body: &Body, is_rushing: bool) -> Outlook {
    let mut outlook = Outlook::default();
    outlook.channel_ends = body.channel_ends;
    if body.effects.iter().all(|active| active.effect.id.is_none()) {
        return outlook;
    }
    let stuns = body.effects.iter().filter(|active| active.effect.stun);
    outlook.stun_ends = stuns.map(|stun| stun.ends.saturating_add(1)).max().unwrap_or(0);
    let mut changes: Vec<u32> =
        body.effects.iter().filter_map(|it| it.ends.checked_add(1)).collect();
    changes.sort_unstable();
    let step_in = |tick| if tick < outlook.stun_ends { 0 } else { body.step_in(tick) };
    let mut step = step_in(0);
    let paces = changes.into_iter().map(|from| Pace::new(from, step_in(from)));
    let paces = paces.filter(|pace| std::mem::replace(&mut step, pace.step) != pace.step);
    // A rush hides the present step, which a client needs for the ticks after it.
    let present = is_rushing.then(|| Pace::new(1, step_in(0)));
    outlook
        .paces
        .iter_mut()
        .zip(present.into_iter().chain(paces))
        .for_each(|(slot, pace)| *slot = pace);
    outlook
}

/// What an input aims an ability at. A roll goes the way that the hero walks.
fn mark(body: &Body, ability: &Ability, input: &Input, target: Option<Handle>) -> Target {
    if matches!(ability.shape, Shape::Dash { dodge: true, .. }) && input.movement != Vec2::ZERO {
        return Target::Direction(input.movement.at_most(TILE));
    }
    let cursor = |at| Target::Cursor(body.at + offset(body.at, at).at_most(MAX_MAP_SIDE * TILE));
    target.map(Target::Body).or(input.at.map(cursor)).unwrap_or(Target::Facing)
}

/// A client may name any point.
fn offset(from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y))
}

fn motion(body: &Body) -> Motion {
    let mut motion = Motion::new(body.at);
    motion.bound_for = body.steering.bound_for;
    motion
}

fn aim(from: Vec2, input: &Input, target: Option<Vec2>) -> Vec2 {
    let toward = |to| offset(from, to);
    let aim = target.or(input.at).map(toward).or(input.aim.map(|angle| angle.offset(TILE)));
    aim.unwrap_or(input.movement).at_most(TILE)
}
