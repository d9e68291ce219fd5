//! What bots need from a welcome. Thousands share one copy.

use std::sync::Arc;

use pincer_protocol::limits::{MAX_MAP_SIDE, MAX_TICK_RATE};
use pincer_protocol::message::{Ability, Affects, Kind, Shape, Welcome};
use pincer_protocol::{DecodeError, Entity, Grid, State, TILE, to_units};

pub(crate) struct Game {
    pub(crate) tick_rate: u32,
    pub(crate) grid: Arc<Grid>,
    pub(crate) hero_radius: i32,
    /// The hero's abilities that hurt enemies.
    pub(crate) weapons: Vec<Weapon>,
    /// For each kind that the hero can hurt, its radius.
    enemies: Vec<Option<i32>>,
    source: Welcome,
}

pub(crate) struct Weapon {
    pub(crate) ability: u16,
    /// From the hero's centre to the target's edge.
    pub(crate) reach: i32,
}

impl Game {
    pub(crate) fn new(welcome: Welcome) -> Result<Self, DecodeError> {
        let grid = welcome.map.grid().ok_or(DecodeError::Malformed("the map does not add up"))?;
        let hero = welcome.kinds.first().ok_or(DecodeError::Malformed("the game has no hero"))?;
        let radius = |kind: &Kind| to_units(kind.radius).clamp(TILE / 16, 8 * TILE);
        let team = welcome.teams.iter().find(|team| team.name == hero.team);
        let is_enemy = |kind: &Kind| team.is_some_and(|team| team.hostile.contains(&kind.team));
        let weapon = |(index, ability): (u16, &Ability)| {
            let reach = match (ability.shape, ability.size) {
                (Shape::Box, Some([width, height])) => width.min(height) / 2.0,
                _ => hero.radius + ability.range,
            };
            (hero.abilities.contains(&ability.name) && ability.affects == Affects::Enemies).then(
                || Weapon { ability: index, reach: to_units(reach).clamp(0, MAX_MAP_SIDE * TILE) },
            )
        };
        Ok(Self {
            tick_rate: welcome.tick_rate.clamp(1, MAX_TICK_RATE),
            grid: Arc::new(grid),
            hero_radius: radius(hero),
            weapons: (0..=u16::MAX).zip(&welcome.abilities).filter_map(weapon).collect(),
            enemies: welcome.kinds.iter().map(|it| is_enemy(it).then(|| radius(it))).collect(),
            source: welcome,
        })
    }

    pub(crate) fn is_same(&self, welcome: &Welcome) -> bool {
        let Welcome { tick_rate, map, kinds, abilities, teams, .. } = &self.source;
        (tick_rate, map, kinds) == (&welcome.tick_rate, &welcome.map, &welcome.kinds)
            && (abilities, teams) == (&welcome.abilities, &welcome.teams)
    }

    /// An entity's radius, if it is alive and the hero can hurt it.
    pub(crate) fn enemy_radius(&self, entity: &Entity) -> Option<i32> {
        self.enemies.get(usize::from(entity.kind))?.filter(|_| entity.state != State::Dead)
    }
}
