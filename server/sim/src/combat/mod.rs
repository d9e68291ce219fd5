//! Abilities from wind-up to blow, the same for heroes and monsters.

mod affliction;
mod bolt;
mod outcome;
pub(crate) mod shape;

use pincer_protocol::{Bolt, EntityId, Event, EventKind, Vec2};

pub(crate) use self::affliction::{Affliction, visible_effects};
use self::bolt::Bolts;
use self::outcome::Hit;
pub(crate) use self::outcome::{Outcome, Wound};
use crate::body::{Bodies, Body, Handle, Rush};
use crate::rules::{Ability, AbilityId, Affects, Rules, Shape, TeamId};
use crate::scene::{Backdrop, Scene};

#[derive(Default)]
pub(crate) struct Combat {
    by_heroes: Vec<Cast>,
    by_monsters: Vec<Cast>,
    bolts: Bolts,
    hits: Vec<Hit>,
    outcome: Outcome,
}

/// One use of an ability.
struct Cast {
    user: Handle,
    /// The user's count when it began; see [`Body::interruptions`].
    interruptions: u32,
    ability: AbilityId,
    /// Whom to aim at when the blow falls; otherwise it goes the way that the user faces.
    target: Option<Handle>,
    falls: u32,
    /// The last tick in which it hits.
    ends: u32,
    aim: Vec2,
    struck: Vec<EntityId>,
}

impl Combat {
    /// Starts a wind-up. The caller has checked [`is_ready`].
    pub(crate) fn begin(
        &mut self,
        user: &mut Body,
        id: AbilityId,
        target: Option<Handle>,
        rules: &Rules,
        tick: u32,
    ) {
        let ability = rules.ability(id);
        let falls = tick + ability.windup;
        set_ready_at(user, id, (falls + ability.cooldown).max(falls + 1), rules);
        // A hero's automatic abilities leave its hands free.
        if !(user.is_hero() && ability.auto) {
            user.winding_up = Some(id);
        }
        let casts = if user.is_hero() { &mut self.by_heroes } else { &mut self.by_monsters };
        let (interruptions, ends) = (user.interruptions, falls + ability.active);
        casts.push(Cast {
            user: user.handle,
            interruptions,
            ability: id,
            target,
            falls,
            ends,
            aim: user.facing,
            struck: Vec::new(),
        });
    }

    /// The target of each wind-up that a monster has under way.
    pub(crate) fn monsters_marks(&self, scene: &Scene) -> impl Iterator<Item = Handle> {
        let is_attack =
            |cast: &Cast| scene.rules().ability(cast.ability).affects == Affects::Enemies;
        self.by_monsters
            .iter()
            .filter(move |cast| scene.tick <= cast.falls && is_attack(cast))
            .filter_map(|cast| cast.target)
    }

    pub(crate) fn bolts(&self) -> impl Iterator<Item = Bolt> {
        self.bolts.iter()
    }

    pub(crate) fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Lands this tick's blows. Heroes' land first, so a hero wins a clash. Within a side they
    /// land together, so that no hero is quicker for having joined earlier.
    ///
    /// `is_immune` is asked of each target and its attacker.
    pub(crate) fn resolve(
        &mut self,
        backdrop: Backdrop,
        bodies: &mut Bodies,
        is_immune: impl Fn(&Scene, Handle, Handle) -> bool,
    ) {
        let (rules, tick) = (backdrop.stage.rules(), backdrop.tick);
        self.outcome.clear();
        for body in bodies.iter_mut().filter(|body| !body.afflictions.is_empty()) {
            affliction::suffer(body, rules, tick, &mut self.outcome);
        }
        self.bolts.fly(&backdrop.with(bodies), &mut self.hits, &mut self.outcome.events);
        for heroes in [true, false] {
            let mut casts =
                std::mem::take(if heroes { &mut self.by_heroes } else { &mut self.by_monsters });
            casts.retain_mut(|cast| self.carry_on(cast, backdrop, bodies));
            *(if heroes { &mut self.by_heroes } else { &mut self.by_monsters }) = casts;
            self.hits.retain(|hit| !is_immune(&backdrop.with(bodies), hit.target, hit.by));
            for hit in self.hits.drain(..) {
                if let Some(target) = bodies.get_mut(hit.target).filter(|target| target.is_alive())
                {
                    self.outcome.land(hit, target, rules, tick);
                }
            }
        }
    }

    /// Takes a cast through this tick, and returns whether it lasts into the next.
    fn carry_on(&mut self, cast: &mut Cast, backdrop: Backdrop, bodies: &mut Bodies) -> bool {
        let (rules, tick) = (backdrop.stage.rules(), backdrop.tick);
        let Some(user) = bodies.get_mut(cast.user) else { return false };
        if user.interruptions != cast.interruptions {
            if tick <= cast.falls {
                set_ready_at(user, cast.ability, tick, rules);
            }
            return false;
        }
        if tick < cast.falls {
            return true;
        }
        if tick == cast.falls {
            self.fall(cast, backdrop, bodies);
        }
        cast.sweep(&backdrop.with(bodies), &mut self.hits);
        tick < cast.ends
    }

    /// Ends the wind-up: takes aim, and shoots or sets off.
    fn fall(&mut self, cast: &mut Cast, backdrop: Backdrop, bodies: &mut Bodies) {
        let (rules, tick) = (backdrop.stage.rules(), backdrop.tick);
        let ability = rules.ability(cast.ability);
        let scene = backdrop.with(bodies);
        let aim_at = |target: &Body| {
            (aiming_point(&scene, &scene.bodies[cast.user.slot], ability, target), target.radius)
        };
        let target = cast.target.and_then(|target| bodies.living(target)).map(aim_at);
        let user = &mut bodies[cast.user.slot];
        cast.aim = target
            .map(|(at, _)| at - user.at)
            .filter(|&aim| aim != Vec2::ZERO)
            .unwrap_or(user.facing);
        if user.winding_up.take_if(|id| *id == cast.ability).is_some() {
            user.face(cast.aim);
        }
        let attack =
            EventKind::Attack { by: cast.user.id, ability: cast.ability, aim: cast.aim.angle() };
        self.outcome.events.push(Event::new(user.at, attack));
        if ability.include_self {
            self.hits.push(Hit {
                by: cast.user,
                target: cast.user,
                ability: cast.ability,
                direction: -cast.aim,
            });
        }
        match ability.shape {
            Shape::Bolt { .. } => {
                self.bolts.shoot(bodies, cast.user, cast.ability, cast.aim, rules, tick)
            }
            Shape::Dash { step } => {
                // Heroes pass through bodies; a monster pulls up at its target.
                let gap = target
                    .filter(|_| !user.is_hero())
                    .map(|(at, radius)| user.at.distance(at) - user.radius - radius);
                let length = gap.map_or(ability.range, |gap| gap.clamp(0, ability.range));
                let ticks = (length as u32).div_ceil(step as u32).max(1);
                user.rush = Some(Rush { left: cast.aim.with_length(length), ticks });
                cast.ends = tick + ticks;
            }
            Shape::Arc { .. } | Shape::Circle | Shape::Box { .. } => {}
        }
    }
}

impl Cast {
    /// Finds whom the shape touches for the first time.
    fn sweep(&mut self, scene: &Scene, hits: &mut Vec<Hit>) {
        let (user, ability) = (&scene.bodies[self.user.slot], scene.rules().ability(self.ability));
        if matches!(ability.shape, Shape::Bolt { .. }) {
            return;
        }
        let first = hits.len();
        for_each_candidate(scene, user, ability, |target| {
            if shape::touches(ability, user, self.aim, target)
                && self.struck.binary_search(&target.handle.id).is_err()
                && scene.can_see(user.at, target.at)
            {
                let direction = if target.at == user.at { self.aim } else { target.at - user.at };
                hits.push(Hit {
                    by: self.user,
                    target: target.handle,
                    ability: self.ability,
                    direction,
                });
            }
        });
        hits[first..].sort_unstable_by_key(|hit| hit.target);
        if scene.tick < self.ends {
            self.struck.extend(hits[first..].iter().map(|hit| hit.target.id));
            self.struck.sort_unstable();
        }
    }
}

/// A monster shoots or dashes at where its target will be, so a hero dodges by turning, not by walking on.
fn aiming_point(scene: &Scene, user: &Body, ability: &Ability, target: &Body) -> Vec2 {
    let (Shape::Bolt { step, .. } | Shape::Dash { step }, false) = (ability.shape, user.is_hero())
    else {
        return target.at;
    };
    let flight = shape::time_to_meet(target.at - user.at, target.drift, step)
        .filter(|&ticks| ticks * f64::from(step) < f64::from(2 * ability.range));
    let ahead = flight.map(|ticks| target.at + target.drift.scaled((ticks * 16.0) as i32, 16));
    ahead.filter(|&ahead| scene.can_see(user.at, ahead)).unwrap_or(target.at)
}

/// Whether a body has this ability, and has waited out its cooldown.
pub(crate) fn is_ready(body: &Body, ability: AbilityId, rules: &Rules, tick: u32) -> bool {
    rules
        .kind(body.kind)
        .abilities
        .iter()
        .zip(body.ready_at)
        .any(|(&own, ready_at)| own == ability && ready_at <= tick)
}

fn set_ready_at(body: &mut Body, ability: AbilityId, tick: u32, rules: &Rules) {
    for (_, ready_at) in rules
        .kind(body.kind)
        .abilities
        .iter()
        .zip(&mut body.ready_at)
        .filter(|(own, _)| **own == ability)
    {
        *ready_at = tick;
    }
}

/// The nearest body that the ability is worth using on from here.
pub(crate) fn nearest_in_reach(scene: &Scene, user: &Body, ability: &Ability) -> Option<Handle> {
    let only_heals = ability.heals() && ability.damage == 0;
    let is_worthwhile =
        |body: &Body| !only_heals || body.health < scene.rules().kind(body.kind).health;
    let mut nearest = (ability.include_self && only_heals && is_worthwhile(user))
        .then_some((i32::MAX, user.handle));
    for_each_candidate(scene, user, ability, |target| {
        let rank = (user.at.distance(target.at), target.handle);
        if nearest.is_none_or(|best| rank < best)
            && is_worthwhile(target)
            && shape::is_in_reach(ability, user, target)
            && scene.can_see(user.at, target.at)
        {
            nearest = Some(rank);
        }
    });
    nearest.map(|(_, handle)| handle)
}

/// Visits the others that the ability affects and that may be near enough.
fn for_each_candidate(scene: &Scene, user: &Body, ability: &Ability, mut visit: impl FnMut(&Body)) {
    scene.census.maybe_near(
        user.at,
        shape::extent(ability, user, scene.stage.largest_radius()),
        |marker| {
            let body = &scene.bodies[marker.slot];
            if body.handle != user.handle && affects(scene.rules(), ability, user.team, body) {
                visit(body);
            }
        },
    );
}

fn affects(rules: &Rules, ability: &Ability, team: TeamId, target: &Body) -> bool {
    target.is_alive()
        && match ability.affects {
            Affects::Enemies => rules.is_hostile(team, target.team),
            Affects::Allies => team == target.team,
        }
}
