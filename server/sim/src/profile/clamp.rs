//! Keeps a script's numbers within the ranges of a game file's, in which arithmetic is safe.

use pincer_protocol::limits::{MAX_ABILITIES_PER_KIND, MAX_HEALTH};
use pincer_protocol::{TILE, Vec2};

use crate::rules::limits::{
    MAX_AREA_SECONDS, MAX_AREA_SIZE, MAX_BOLT_SPEED, MAX_BOLTS_A_SHOT, MAX_DISTANCE, MAX_EFFECTS,
    MAX_MANA, MAX_PIERCE, MAX_SECONDS, MAX_SPEED,
};
use crate::rules::{Ability, Brain, Kind, Role, Rules, Shape};

const TURN: i32 = 1 << 16;

/// Takes from `wished` all that can change during a life, as near as is allowed.
pub(super) fn adopt_kind(kind: &mut Kind, wished: Kind, rules: &Rules) {
    if usize::from(wished.team) < rules.teams.len() {
        kind.team = wished.team;
    }
    kind.step = wished.step.clamp(0, step(MAX_SPEED, rules));
    kind.crosses = wished.crosses.iter().filter(|&it| rules.terrain(it).is_some()).collect();
    kind.health = wished.health.clamp(1, MAX_HEALTH);
    (kind.mana, kind.mana_regen) =
        (wished.mana.min(MAX_MANA), wished.mana_regen.min(MAX_MANA * 1000));
    kind.max_attackers = wished.max_attackers;
    kind.abilities.clear();
    for id in wished.abilities {
        if usize::from(id) < rules.abilities.len()
            && !kind.abilities.contains(&id)
            && kind.abilities.len() < MAX_ABILITIES_PER_KIND
        {
            kind.abilities.push(id);
        }
    }
    match (&mut kind.role, wished.role) {
        (Role::Hero(hero), Role::Hero(wished)) => {
            hero.respawn = wished.respawn.map(|ticks| time(ticks, rules));
        }
        (Role::Monster(brain), Role::Monster(wished)) => adopt_brain(brain, wished, rules),
        _ => {}
    }
}

fn adopt_brain(brain: &mut Brain, wished: Brain, rules: &Rules) {
    *brain = Brain {
        sight: distance(wished.sight),
        half_view: wished.half_view.map(|half| half.max(0)).filter(|&half| half < 1 << 15),
        hearing: distance(wished.hearing),
        memory: time(wished.memory, rules),
        wander: distance(wished.wander),
        leash: wished.leash.map(distance),
        flee_below: wished.flee_below.min(1000),
        patrol: wished.patrol.into_iter().map(extent).collect(),
        call: distance(wished.call),
        tactic: wished.tactic,
        route: wished.route,
        gait: brain.gait,
    };
}

pub(super) fn limit_ability(ability: &mut Ability, rules: &Rules) {
    ability.shape = shape(ability.shape, rules);
    (ability.range, ability.knockback) = (distance(ability.range), distance(ability.knockback));
    (ability.damage, ability.heal) = (ability.damage.min(MAX_HEALTH), ability.heal.min(MAX_HEALTH));
    let Ability { windup, cooldown, active, stagger, .. } = ability;
    for ticks in [windup, cooldown, active, stagger] {
        *ticks = time(*ticks, rules);
    }
    (ability.cost, ability.upkeep) = (ability.cost.min(MAX_MANA), ability.upkeep.min(MAX_MANA));
    let Ability { delay, linger, channel, every, .. } = ability;
    for ticks in [delay, linger, channel, every] {
        *ticks = (*ticks).min(MAX_AREA_SECONDS * rules.tick_rate);
    }
    ability.every = ability.every.max(1);
    ability.effects.truncate(MAX_EFFECTS);
    for effect in ability.effects.iter_mut().filter(|effect| effect.id.is_none()) {
        effect.ticks = time(effect.ticks, rules).max(1);
    }
}

fn shape(wished: Shape, rules: &Rules) -> Shape {
    match wished {
        Shape::Arc { half_angle } => Shape::Arc { half_angle: half_angle.clamp(0, TURN / 2) },
        Shape::Circle { radius } => Shape::Circle { radius: radius.map(area_size) },
        Shape::Line { width } => Shape::Line { width: area_size(width) },
        Shape::Box { size } => Shape::Box { size: extent(size) },
        Shape::Bolt { step: wished, count, spread, pierce, homing } => Shape::Bolt {
            step: wished.clamp(1, step(MAX_BOLT_SPEED, rules)),
            count: count.clamp(1, MAX_BOLTS_A_SHOT),
            spread: spread.clamp(0, TURN),
            pierce: pierce.min(MAX_PIERCE),
            homing: homing.clamp(0, TURN / 2),
        },
        Shape::Dash { step: wished, dodge } => {
            Shape::Dash { step: wished.clamp(1, step(MAX_SPEED, rules)), dodge }
        }
    }
}

fn distance(units: i32) -> i32 {
    units.clamp(0, MAX_DISTANCE * TILE)
}

fn area_size(units: i32) -> i32 {
    units.clamp(0, MAX_AREA_SIZE * TILE)
}

fn extent(size: Vec2) -> Vec2 {
    Vec2::new(distance(size.x), distance(size.y))
}

fn time(ticks: u32, rules: &Rules) -> u32 {
    ticks.min(MAX_SECONDS * rules.tick_rate)
}

/// Tiles a second as units a tick.
fn step(speed: u32, rules: &Rules) -> i32 {
    (speed * TILE as u32).div_ceil(rules.tick_rate) as i32
}
