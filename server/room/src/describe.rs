//! A game as clients are told it: in tiles, seconds and names.

use pincer_protocol::message::{Ability, Affects, Gait, Kind, Label, Map, Shape, Team, Welcome};
use pincer_protocol::movement::HeroGait;
use pincer_protocol::to_tiles;
use pincer_sim::Stage;
use pincer_sim::level::{Door, Level};
use pincer_sim::rules::{self, Rules, TeamId};

/// A welcome that lacks only its hero, room and tick.
pub(crate) fn welcome(stage: &Stage, allows_inspect: bool) -> Welcome {
    let rules = stage.rules();
    let mut welcome = Welcome::default();
    welcome.tick_rate = rules.tick_rate;
    welcome.view = to_tiles(rules.view);
    welcome.map = map(stage.level());
    welcome.kinds = rules.kinds.iter().map(|each| kind(rules, each)).collect();
    welcome.abilities = rules.abilities.iter().map(|each| ability(rules, each)).collect();
    welcome.teams = (0..rules.teams.len()).map(|id| team(rules, id as TeamId)).collect();
    welcome.inspect = allows_inspect;
    welcome
}

fn map(level: &Level) -> Map {
    let mut map = Map::new(&level.name, &level.walls);
    map.doors = level.doors.iter().flat_map(Door::tiles).map(|it| [it.column, it.row]).collect();
    map.labels = level.labels.iter().map(|label| Label::new(label.at, &label.text)).collect();
    map
}

fn kind(rules: &Rules, from: &rules::Kind) -> Kind {
    let mut kind = Kind::default();
    kind.name.clone_from(&from.name);
    kind.team.clone_from(&rules.teams[usize::from(from.team)].name);
    kind.radius = to_tiles(from.radius);
    kind.speed = speed(rules, from.step);
    kind.health = from.health;
    kind.abilities = from.abilities.iter().map(|&id| rules.ability(id).name.clone()).collect();
    (kind.gait, kind.diagonals) = match &from.role {
        rules::Role::Monster(brain) => monster_gait(brain.gait),
        rules::Role::Hero(hero) => hero_gait(hero.gait),
        rules::Role::Item(_) => (Gait::Free, None),
    };
    kind.respawn = from.hero().and_then(|hero| hero.respawn).map(|it| seconds(rules, it));
    kind
}

fn monster_gait(gait: rules::Gait) -> (Gait, Option<bool>) {
    match gait {
        rules::Gait::Free => (Gait::Free, None),
        rules::Gait::FourWay { .. } => (Gait::FourWay, None),
        rules::Gait::Tile { diagonals } => (Gait::Tile, Some(diagonals)),
        rules::Gait::Hop(_) => (Gait::Hop, None),
    }
}

fn hero_gait(gait: HeroGait) -> (Gait, Option<bool>) {
    match gait {
        HeroGait::Free => (Gait::Free, None),
        HeroGait::FourWay => (Gait::FourWay, None),
        HeroGait::Tile => (Gait::Tile, Some(true)),
        HeroGait::TileFourWay => (Gait::Tile, Some(false)),
        _ => (Gait::Unknown, None),
    }
}

fn ability(rules: &Rules, from: &rules::Ability) -> Ability {
    let mut ability = Ability::default();
    ability.name.clone_from(&from.name);
    ability.range = to_tiles(from.range);
    ability.windup = seconds(rules, from.windup);
    ability.cooldown = seconds(rules, from.cooldown);
    ability.active = seconds(rules, from.active);
    ability.auto = from.auto;
    ability.affects = match from.affects {
        rules::Affects::Enemies => Affects::Enemies,
        rules::Affects::Allies => Affects::Allies,
    };
    match from.shape {
        rules::Shape::Arc { half_angle } => {
            (ability.shape, ability.angle) =
                (Shape::Arc, Some(degrees(2.0 * f64::from(half_angle))));
        }
        rules::Shape::Circle => ability.shape = Shape::Circle,
        rules::Shape::Box { size } => {
            (ability.shape, ability.size) = (Shape::Box, Some(size.to_tiles()));
        }
        rules::Shape::Bolt { step, count, spread, .. } => {
            (ability.count, ability.spread) = (Some(count), Some(degrees(spread.into())));
            (ability.shape, ability.speed) = (Shape::Bolt, Some(speed(rules, step)));
        }
        rules::Shape::Dash { step } => {
            (ability.shape, ability.speed) = (Shape::Dash, Some(speed(rules, step)));
        }
    }
    ability
}

fn team(rules: &Rules, id: TeamId) -> Team {
    let hostile = rules.teams.iter().zip(0..).filter(|&(_, other)| rules.is_hostile(id, other));
    let name = &rules.teams[usize::from(id)].name;
    Team::new(name, hostile.map(|(team, _)| team.name.clone()).collect())
}

fn seconds(rules: &Rules, ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(rules.tick_rate)
}

/// From 65,536ths of a turn. To a tenth, so that the 120 of a game file is not told as 120.004.
fn degrees(angle: f64) -> f64 {
    (angle * 3600.0 / 65_536.0).round() / 10.0
}

fn speed(rules: &Rules, step: i32) -> f64 {
    to_tiles(step) * f64::from(rules.tick_rate)
}
