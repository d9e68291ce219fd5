//! A game as clients are told it: in tiles, seconds and names.

use pincer_content::{Game, MapId, Mode};
use pincer_protocol::message::{
    Ability, Affects, Blocks, Effect, Gait, Kind, Label, Map, Origin, Pickup, Portal, Shape,
    Stacking, Team, Terrain, Welcome, Zone,
};
use pincer_protocol::movement::HeroGait;
use pincer_protocol::{Surface, Surfaces, to_tiles};
use pincer_sim::level::Door;
use pincer_sim::rules::{self, AbilityId, HERO, KindId, Role, Rules, TeamId};

/// The part of a welcome that is the same for everyone in a mode.
pub(crate) fn welcome(game: &Game, mode: &Mode, allows_inspect: bool) -> Welcome {
    let rules = &*game.rules;
    let mut welcome = Welcome::default();
    welcome.game.clone_from(&game.name);
    welcome.mode.clone_from(&mode.name);
    welcome.maps = mode.maps.iter().map(|&map| map_name(game, map).to_owned()).collect();
    welcome.tick_rate = rules.tick_rate;
    welcome.view = to_tiles(rules.view);
    welcome.rewind = seconds(rules, rules.rewind);
    welcome.reach = to_tiles(game.reach);
    welcome.kinds = kinds(game);
    welcome.abilities = (0..).zip(&rules.abilities).map(|(id, it)| ability(game, id, it)).collect();
    welcome.effects = (0..rules.effects.len()).map(|index| effect(game, index)).collect();
    welcome.teams = (0..rules.teams.len()).map(|id| team(rules, id as TeamId)).collect();
    welcome.terrains = (0..rules.terrains.len()).map(|index| terrain(game, index)).collect();
    welcome.inspect = allows_inspect;
    welcome.fog = mode.fog;
    welcome.look.clone_from(&game.extra.look);
    welcome.assets.clone_from(&game.assets);
    welcome
}

/// Portals that lead out of the mode do nothing, and zones with no look are the script's secret.
pub(crate) fn map(game: &Game, mode: &Mode, id: MapId) -> Map {
    let level = game.maps[id].stage.level();
    let blocking = game.rules.blocking(|blocks| blocks.walk).without(game.rules.kind(HERO).crosses);
    let mut map = Map::with_ground(&level.name, &level.ground, blocking);
    map.pixels = game.maps[id].report.pixels;
    map.art = game.maps[id].report.art.as_ref().map(|art| art.asset.clone());
    map.doors = level.doors.iter().flat_map(Door::tiles).map(|it| [it.column, it.row]).collect();
    map.labels = level.labels.iter().map(|label| Label::new(label.at, &label.text)).collect();
    let portals = level.portals.iter().filter(|portal| mode.maps.contains(&portal.to));
    map.portals = portals
        .map(|it| Portal::new(&it.name, it.area.corner, it.area.size, map_name(game, it.to)))
        .collect();
    let zones = level.zones.iter().zip(&game.maps[id].zones).filter(|(_, it)| !it.look.is_empty());
    map.zones = zones
        .map(|(it, extra)| Zone::new(&it.name, it.area.corner, it.area.size, extra.look.clone()))
        .collect();
    map.look.clone_from(&game.maps[id].extra.look);
    map
}

pub(crate) fn map_name(game: &Game, map: MapId) -> &str {
    &game.maps[map].stage.level().name
}

pub(crate) fn kinds(game: &Game) -> Vec<Kind> {
    (0..game.rules.kinds.len()).map(|id| kind(game, id as KindId)).collect()
}

fn kind(game: &Game, id: KindId) -> Kind {
    let (rules, from) = (&*game.rules, game.rules.kind(id));
    let mut kind = Kind::default();
    kind.team.clone_from(&rules.teams[usize::from(from.team)].name);
    kind.radius = to_tiles(from.radius);
    kind.speed = speed(rules, from.step);
    kind.health = from.health;
    kind.mana = used(from.mana);
    kind.mana_regen = kind.mana.and(used(from.mana_regen)).map(thousandths);
    kind.abilities = from.abilities.iter().map(|&id| rules.ability(id).name.clone()).collect();
    kind.crosses = terrain_names(rules, from.crosses);
    kind.look.clone_from(&game.kinds[usize::from(id)].look);
    kind.sprite.clone_from(&game.kinds[usize::from(id)].sprite);
    match &from.role {
        Role::Hero(hero) => {
            (kind.name, kind.class) = (Kind::HERO.into(), (id != HERO).then(|| from.name.clone()));
            (kind.gait, kind.diagonals) = hero_gait(hero.gait);
            kind.respawn = hero.respawn.map(|ticks| seconds(rules, ticks));
        }
        Role::Monster(brain) => {
            kind.name.clone_from(&from.name);
            (kind.gait, kind.diagonals) = monster_gait(brain.gait);
        }
        Role::Item(item) => {
            (kind.name, kind.item) = (Kind::ITEM.into(), Some(from.name.clone()));
            kind.pickup = Some(if item.by_touch { Pickup::Touch } else { Pickup::Interact });
        }
    }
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

/// `from` is the game's ability of that id, or one entity's own version of it.
pub(crate) fn ability(game: &Game, id: AbilityId, from: &rules::Ability) -> Ability {
    let rules = &*game.rules;
    let mut ability = Ability::default();
    ability.look.clone_from(&game.abilities[usize::from(id)].look);
    ability.sprite.clone_from(&game.abilities[usize::from(id)].sprite);
    ability.damage = from.damage;
    ability.name.clone_from(&from.name);
    ability.range = to_tiles(from.range);
    ability.windup = seconds(rules, from.windup);
    ability.cooldown = seconds(rules, from.cooldown);
    ability.active = seconds(rules, from.active);
    ability.auto = from.auto;
    (ability.cost, ability.upkeep, ability.hold) = (used(from.cost), used(from.upkeep), from.hold);
    ability.origin = (from.origin == rules::Origin::Aim).then_some(Origin::Aim);
    let every = if from.linger > 0 || from.channel > 0 { from.every } else { 0 };
    [ability.delay, ability.linger, ability.channel, ability.every] =
        [from.delay, from.linger, from.channel, every].map(|it| Some(seconds(rules, used(it)?)));
    ability.turn = used(from.turn).map(|turn| degrees(turn.into()));
    ability.on_end = from.on_end.map(|id| rules.ability(id).name.clone());
    let named = from.effects.iter().filter_map(|effect| effect.id);
    ability.effects = named.map(|id| rules.effects[usize::from(id)].name.clone()).collect();
    ability.include_self = from.include_self && !ability.effects.is_empty();
    ability.affects = match from.affects {
        rules::Affects::Enemies => Affects::Enemies,
        rules::Affects::Allies => Affects::Allies,
        rules::Affects::User => Affects::User,
    };
    match from.shape {
        rules::Shape::Arc { half_angle } => {
            (ability.shape, ability.angle) =
                (Shape::Arc, Some(degrees(2.0 * f64::from(half_angle))));
        }
        rules::Shape::Circle { radius } => {
            (ability.shape, ability.radius) = (Shape::Circle, radius.map(to_tiles));
        }
        rules::Shape::Line { width } => {
            (ability.shape, ability.width) = (Shape::Line, Some(to_tiles(width)));
        }
        rules::Shape::Box { size } => {
            (ability.shape, ability.size) = (Shape::Box, Some(size.to_tiles()));
        }
        rules::Shape::Bolt { step, count, spread, pierce, homing } => {
            ability.homing =
                used(homing).map(|it| degrees(f64::from(it) * f64::from(rules.tick_rate)));
            ability.pierce = Some(pierce);
            (ability.count, ability.spread) = (Some(count), Some(degrees(spread.into())));
            (ability.shape, ability.speed) = (Shape::Bolt, Some(speed(rules, step)));
        }
        rules::Shape::Dash { step, dodge } => {
            ability.dodge = dodge;
            (ability.shape, ability.speed) = (Shape::Dash, Some(speed(rules, step)));
        }
    }
    ability
}

fn effect(game: &Game, index: usize) -> Effect {
    let rules::NamedEffect { name, effect: from } = &game.rules.effects[index];
    let mut effect = Effect::default();
    effect.name.clone_from(name);
    effect.look.clone_from(&game.effects[index].look);
    effect.sprite.clone_from(&game.effects[index].sprite);
    effect.seconds =
        (from.ticks != rules::Effect::FOR_GOOD).then(|| seconds(&game.rules, from.ticks));
    (effect.stacking, effect.max_stacks) = match from.stacking {
        rules::Stacking::Refresh => (Stacking::Refresh, 1),
        rules::Stacking::Extend(most) => (Stacking::Extend, most.into()),
        rules::Stacking::Stack(most) => (Stacking::Stack, most.into()),
        rules::Stacking::Ignore => (Stacking::Ignore, 1),
    };
    [effect.speed, effect.damage_dealt, effect.damage_taken] =
        [from.speed, from.dealt, from.taken].map(|it| (it != 1000).then(|| thousandths(it)));
    [effect.damage, effect.heal, effect.shield] = [from.damage, from.heal, from.shield].map(used);
    (effect.stun, effect.root, effect.taunt) = (from.stun, from.root, from.taunt);
    effect
}

/// A number that is 0 unless a game uses it, and is then left out.
fn used<T: Default + PartialEq>(number: T) -> Option<T> {
    (number != T::default()).then_some(number)
}

fn thousandths(number: u32) -> f64 {
    f64::from(number) / 1000.0
}

fn terrain(game: &Game, index: usize) -> Terrain {
    let from = &game.rules.terrains[index];
    let rules::Blocks { walk, sight, shots } = from.blocks;
    let blocks = [(walk, Blocks::Walk), (sight, Blocks::Sight), (shots, Blocks::Shots)];
    let mut terrain = Terrain::default();
    terrain.name.clone_from(&from.name);
    terrain.blocks = blocks.into_iter().filter_map(|(does, what)| does.then_some(what)).collect();
    terrain.speed = f64::from(from.speed) / 1000.0;
    terrain.look.clone_from(&game.terrains[index].look);
    terrain
}

pub(crate) fn terrain_names(rules: &Rules, surfaces: Surfaces) -> Vec<String> {
    let terrains = rules.terrains.iter().enumerate();
    let named = terrains.filter(|&(index, _)| surfaces.contains(Surface::terrain(index)));
    named.map(|(_, terrain)| terrain.name.clone()).collect()
}

fn team(rules: &Rules, id: TeamId) -> Team {
    let hostile = rules.teams.iter().zip(0..).filter(|&(_, other)| rules.is_hostile(id, other));
    let name = &rules.teams[usize::from(id)].name;
    Team::new(name, hostile.map(|(team, _)| team.name.clone()).collect())
}

pub(crate) fn seconds(rules: &Rules, ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(rules.tick_rate)
}

/// From 65,536ths of a turn. To a tenth, so that the 120 of a game file is not told as 120.004.
pub(crate) fn degrees(angle: f64) -> f64 {
    (angle * 3600.0 / 65_536.0).round() / 10.0
}

pub(crate) fn speed(rules: &Rules, step: i32) -> f64 {
    to_tiles(step) * f64::from(rules.tick_rate)
}
