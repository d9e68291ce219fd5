//! What bots need from a welcome. Thousands share one copy.

use std::sync::Arc;

use parking_lot::Mutex;
use pincer_protocol::limits::{MAX_MAP_SIDE, MAX_TICK_RATE};
use pincer_protocol::message::{Ability, Affects, Kind, Map, Shape, Team, Welcome};
use pincer_protocol::{
    DecodeError, Details, Entity, EntityId, OwnHero, Replica, State, TILE, to_units,
};

use crate::site::Site;

/// Maps that are kept for the next bot to enter them.
const MAX_SITES: usize = 32;

pub(crate) struct Game {
    pub(crate) tick_rate: u32,
    kinds: Vec<Kind>,
    abilities: Vec<Ability>,
    teams: Vec<Team>,
    /// As much of a welcome as it takes to read a map.
    for_maps: Welcome,
    sites: Mutex<Vec<Arc<Site>>>,
}

/// A hero as it is now, with its class and whatever a script has changed.
#[derive(Default)]
pub(crate) struct Build {
    pub(crate) radius: i32,
    /// The abilities that it fights with: those that hurt enemies, and its own boons.
    pub(crate) weapons: Vec<Weapon>,
    /// An index into the game's teams.
    team: Option<usize>,
}

pub(crate) struct Weapon {
    pub(crate) ability: u16,
    /// From the hero's centre to the target's edge.
    pub(crate) reach: i32,
    /// In thousandths of mana.
    pub(crate) cost: u32,
    /// For a channel that must be held, its place among the hero's abilities.
    held_slot: Option<usize>,
}

impl Weapon {
    /// Whether it is a channel that must be held, and is ready or under way.
    pub(crate) fn wants_holding(&self, hero: EntityId, own: &OwnHero, seen: &Replica) -> bool {
        self.held_slot.and_then(|slot| own.ready_at.get(slot)).is_some_and(|&ready_at| {
            ready_at <= seen.tick()
                || seen.entity(hero).is_some_and(|it| it.ability == Some(self.ability))
        })
    }
}

impl Game {
    pub(crate) fn new(welcome: &Welcome) -> Result<Self, DecodeError> {
        if welcome.kinds.is_empty() {
            return Err(DecodeError::Malformed("the game has no hero"));
        }
        let mut for_maps = Welcome::default();
        (for_maps.maps, for_maps.kinds) = (welcome.maps.clone(), welcome.kinds.clone());
        for_maps.terrains.clone_from(&welcome.terrains);
        Ok(Self {
            tick_rate: welcome.tick_rate.clamp(1, MAX_TICK_RATE),
            kinds: welcome.kinds.clone(),
            abilities: welcome.abilities.clone(),
            teams: welcome.teams.clone(),
            for_maps,
            sites: Mutex::default(),
        })
    }

    pub(crate) fn is_same(&self, welcome: &Welcome) -> bool {
        (self.tick_rate, self.for_maps.maps.first()) == (welcome.tick_rate, welcome.maps.first())
            && self.for_maps.terrains == welcome.terrains
            && (&self.kinds, &self.teams) == (&welcome.kinds, &welcome.teams)
            && self.abilities == welcome.abilities
    }

    pub(crate) fn site(&self, map: &Map) -> Result<Arc<Site>, DecodeError> {
        let mut sites = self.sites.lock();
        if let Some(known) = sites.iter().find(|known| known.is_of(map)) {
            return Ok(Arc::clone(known));
        }
        let site = Arc::new(Site::new(&self.for_maps, map)?);
        sites.truncate(MAX_SITES - 1);
        sites.insert(0, Arc::clone(&site));
        Ok(site)
    }

    pub(crate) fn build(&self, hero: EntityId, seen: &Replica) -> Build {
        let kind = seen.entity(hero).and_then(|it| self.kinds.get(usize::from(it.kind)));
        let kind = kind.unwrap_or(&self.kinds[0]);
        let weapon = |ability: &Ability| {
            let index = self.abilities.iter().position(|known| known.name == ability.name)?;
            let reach = match (ability.shape, ability.size) {
                (Shape::Box, Some([width, height])) => width.min(height) / 2.0,
                // A boon is used in any fight, and is no reason to come closer.
                _ if ability.affects == Affects::User => MAX_MAP_SIDE.into(),
                _ => kind.radius + ability.range,
            };
            let reach = to_units(reach).clamp(0, MAX_MAP_SIDE * TILE);
            let cost = ability.cost.unwrap_or(0).saturating_mul(1000);
            let is_weapon = matches!(ability.affects, Affects::Enemies | Affects::User);
            let slot = match &seen.own_details().abilities {
                Some(own) => own.iter().position(|it| it.name == ability.name),
                None => kind.abilities.iter().position(|name| *name == ability.name),
            };
            let held_slot = slot.filter(|_| ability.hold);
            let weapon = Weapon { ability: index as u16, reach, cost, held_slot };
            (is_weapon && !ability.dodge).then_some(weapon)
        };
        let of_kind = self.abilities.iter().filter(|it| kind.abilities.contains(&it.name));
        let weapons = match &seen.own_details().abilities {
            Some(own) => own.iter().filter_map(weapon).collect(),
            None => of_kind.filter_map(weapon).collect(),
        };
        let team = team_of(kind, seen.details(hero));
        Build {
            radius: radius(kind),
            weapons,
            team: self.teams.iter().position(|it| it.name == *team),
        }
    }

    /// An entity's radius, if it is alive and a hero of this build can hurt it.
    pub(crate) fn enemy_radius(
        &self,
        build: &Build,
        entity: &Entity,
        details: Option<&Details>,
    ) -> Option<i32> {
        let kind = self.kinds.get(usize::from(entity.kind))?;
        let is_hostile = self.teams[build.team?].hostile.contains(team_of(kind, details));
        (is_hostile && kind.item.is_none() && entity.state != State::Dead).then(|| radius(kind))
    }
}

fn team_of<'a>(kind: &'a Kind, details: Option<&'a Details>) -> &'a String {
    details.and_then(|details| details.team.as_ref()).unwrap_or(&kind.team)
}

fn radius(kind: &Kind) -> i32 {
    to_units(kind.radius).clamp(TILE / 16, 8 * TILE)
}
