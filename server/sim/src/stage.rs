//! What every room of a game shares.

use std::sync::Arc;

use pincer_nav::{Size, Terrain};
use pincer_protocol::{TILE, Tile};

use crate::level::{Door, Level};
use crate::rules::{Ability, AbilityId, Affects, Kind, KindId, Rules, Shape};

/// A client's view runs on to the edge of a cell, and a hero covers ground between two looks.
const WAKE_MARGIN: i32 = 14 * TILE;

/// Rules and a level, with all that can be worked out from them before a room opens.
pub struct Stage {
    rules: Arc<Rules>,
    level: Level,
    terrain: Terrain,
    traits: Vec<Traits>,
    hunted_teams: u64,
    largest_radius: i32,
}

/// What follows from a kind's rules.
pub(crate) struct Traits {
    pub(crate) size: Size,
    /// The ability that decides how near it goes: its shortest against enemies.
    pub(crate) closest_attack: Option<AbilityId>,
    /// The ability that decides how far off it can stay.
    pub(crate) farthest_attack: Option<AbilityId>,
    /// With no hero this near, it has nothing to sense, nobody to call it and nobody to see it.
    pub(crate) wake_distance: i32,
}

impl Stage {
    /// Labels the level's regions for each size of body, which takes a moment on a large map.
    pub fn new(rules: impl Into<Arc<Rules>>, level: Level) -> Self {
        let rules: Arc<Rules> = rules.into();
        let brains = || rules.kinds.iter().filter_map(|kind| Some((kind, kind.brain()?)));
        let callers = brains().filter(|(_, brain)| brain.call > 0);
        let farthest_call = callers
            .map(|(_, brain)| brain.sight.max(brain.hearing) + brain.call)
            .max()
            .unwrap_or(0);
        let traits: Vec<_> =
            rules.kinds.iter().map(|kind| Traits::new(&rules, kind, farthest_call)).collect();
        let hunted_teams = brains()
            .fold(0, |teams, (kind, _)| teams | rules.teams[usize::from(kind.team)].hostile);

        let mut sizes: Vec<Size> = traits.iter().map(|traits| traits.size).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let door_tiles: Vec<Tile> = level.doors.iter().flat_map(Door::tiles).collect();
        let mut terrain = Terrain::new(level.walls.clone(), &door_tiles, &sizes);
        terrain
            .set_doors(level.doors.iter().filter(|door| !door.open).flat_map(Door::tiles), false);
        let largest_radius = rules.kinds.iter().map(|kind| kind.radius).max().unwrap_or(0);
        Self { rules, level, terrain, traits, hunted_teams, largest_radius }
    }

    /// The game's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The map.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The map as a room starts with it.
    pub(crate) fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub(crate) fn traits(&self, kind: KindId) -> &Traits {
        &self.traits[usize::from(kind)]
    }

    pub(crate) fn largest_radius(&self) -> i32 {
        self.largest_radius
    }

    /// One bit for each team that some monster looks out for.
    pub(crate) fn hunted_teams(&self) -> u64 {
        self.hunted_teams
    }
}

impl Traits {
    fn new(rules: &Rules, kind: &Kind, farthest_call: i32) -> Self {
        let attacks = || {
            kind.abilities
                .iter()
                .copied()
                .filter(|&id| rules.ability(id).affects == Affects::Enemies)
        };
        let range = |id: &AbilityId| match rules.ability(*id) {
            Ability { shape: Shape::Box { size }, .. } => size.x.min(size.y) / 2 - kind.radius,
            ability => ability.range,
        };
        let senses = kind.brain().map_or(0, |brain| brain.sight.max(brain.hearing));
        Self {
            size: Size::of(kind.radius),
            closest_attack: attacks().min_by_key(range),
            farthest_attack: attacks().max_by_key(range),
            wake_distance: rules.view.max(senses).max(farthest_call) + WAKE_MARGIN,
        }
    }
}
