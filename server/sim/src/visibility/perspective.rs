//! A world as one side, one hero or the public may know it.

use std::sync::Arc;

use pincer_protocol::{DoorTile, EntityId, Vec2};

use super::Fog;
use super::sight::{Sight, gives_heroes_away};
use crate::body::Body;
use crate::doors::Doors;
use crate::items::{Item, Items};
use crate::rules::TeamId;
use crate::sightings::{Observer, Seen, holds};
use crate::world_view::WorldView;

/// Answers what some clients may be told. It is cheap to clone.
#[derive(Clone)]
pub struct Perspective<'a> {
    world: WorldView<'a>,
    items: &'a Items,
    doors: &'a Doors,
    /// Under fog, the sides that must all see a thing. With none, nothing is seen.
    sides: Option<Arc<[Side<'a>]>>,
    /// Whose veils it sees through.
    team: Option<TeamId>,
    hero: Option<EntityId>,
}

/// An observer, which has no sight unless it has a hero on this map.
type Side<'a> = (Observer, Option<(&'a Sight, &'a Seen)>);

impl<'a> Perspective<'a> {
    pub(crate) fn new(
        world: WorldView<'a>,
        (items, doors, fog): (&'a Items, &'a Doors, Option<&'a Fog>),
        observers: &[Observer],
        team: Option<TeamId>,
    ) -> Self {
        let sides = fog.zip(world.bodies.sightings.as_ref()).map(|(fog, sightings)| {
            observers
                .iter()
                .map(|it| (*it, fog.sights.get(it).zip(sightings.seen.get(it))))
                .collect()
        });
        Self { world, items, doors, sides, team, hero: None }
    }

    /// The same, with what is visible to this one of its heroes.
    pub fn with_hero(&self, hero: EntityId) -> Self {
        Self { hero: Some(hero), ..self.clone() }
    }

    /// Whether it is sent an entity. Under fog, one that has gone is not known.
    pub fn knows(&self, id: EntityId) -> bool {
        match (self.world.bodies.find(id), self.items.get(id)) {
            (Some(body), _) => self.shows_body(body),
            (_, Some(item)) => self.shows_item(item),
            _ => self.sides.is_none() && self.is_unveiled(id),
        }
    }

    /// Whether it may be told of what has just befallen an entity at `at`, which may since have
    /// gone.
    pub fn witnessed(&self, id: EntityId, at: Vec2) -> bool {
        match self.position(id) {
            Some(_) => self.knows(id),
            None => self.is_unveiled(id) && self.sees(at),
        }
    }

    /// As [`Self::knows`], in the middle of a tick: also one that has only just come into sight.
    pub fn perceives(&self, id: EntityId) -> bool {
        self.knows(id) || self.is_unveiled(id) && self.position(id).is_some_and(|at| self.sees(at))
    }

    /// Whether fog could hide this entity, wherever it is now.
    pub fn must_see(&self, id: EntityId) -> bool {
        let team = self.world.bodies.find(id).map(|body| body.side.team);
        !self.all_sides(|&(observer, _)| !self.is_fogged(observer, id, team))
    }

    /// Whether a point is out of the fog.
    pub fn sees(&self, point: Vec2) -> bool {
        self.all_sides(|(_, it)| it.is_some_and(|(sight, _)| sight.eyes.see(&self.world, point)))
    }

    /// Every tile of every door, as it was when last seen.
    pub fn door_tiles(&self) -> impl Iterator<Item = DoorTile> {
        self.world.stage.level().doors.iter().enumerate().flat_map(|(index, door)| {
            let is_open = match self.sides.is_some() && gives_heroes_away(door) {
                true => self.all_sides(|(_, it)| it.map_or(door.open, |it| it.0.doors[index])),
                false => self.doors.is_open(index),
            };
            door.tiles().map(move |tile| DoorTile::new(tile, is_open))
        })
    }

    #[inline]
    pub(crate) fn shows_body(&self, body: &Body) -> bool {
        self.shows(body.handle.id, Some(body.side.team), body.at)
    }

    pub(crate) fn shows_item(&self, item: &Item) -> bool {
        self.shows(item.id, None, item.at)
    }

    #[inline]
    fn shows(&self, id: EntityId, team: Option<TeamId>, at: Vec2) -> bool {
        let is_known_to = |(observer, sight): &Side| {
            !self.is_fogged(*observer, id, team)
                || sight.is_some_and(|(_, seen)| holds(seen, id, at))
        };
        self.all_sides(is_known_to) && self.is_unveiled(id)
    }

    #[inline]
    fn is_fogged(&self, observer: Observer, id: EntityId, team: Option<TeamId>) -> bool {
        let sightings = self.world.bodies.sightings.as_ref();
        sightings.is_some_and(|it| it.leaders.must_see(observer, (id, team), self.world.rules()))
    }

    #[inline]
    fn is_unveiled(&self, id: EntityId) -> bool {
        self.world.bodies.veils.shows(id, self.team, self.hero)
    }

    #[inline]
    fn all_sides(&self, test: impl Fn(&Side) -> bool) -> bool {
        self.sides.as_ref().is_none_or(|sides| !sides.is_empty() && sides.iter().all(test))
    }

    fn position(&self, id: EntityId) -> Option<Vec2> {
        let of_body = self.world.bodies.find(id).map(|body| body.at);
        of_body.or_else(|| self.items.get(id).map(|item| item.at))
    }
}
