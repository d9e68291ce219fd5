//! Hiding entities, and asking who may know of them.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use pincer_protocol::{Entity, EntityId, Vec2};

use super::queries::show_item;
use super::{World, context};
use crate::body::Body;
use crate::rules::TeamId;
use crate::sightings::Observer;
use crate::veils::{Veils, VisibleTo};
use crate::visibility::Perspective;

impl World {
    /// Covers the map in fog, in which nothing is seen until [`World::update_sight`].
    pub fn spread_fog(&mut self) {
        (self.fog, self.bodies.sightings) = (Some(Box::default()), Some(Default::default()));
    }

    /// Whether anyone may have to be told less than everything.
    pub fn has_secrets(&self) -> bool {
        self.fog.is_some() || !self.bodies.veils.is_empty()
    }

    /// Works out what each side sees. Call it once in each of the room's ticks, paused or not,
    /// when all has moved.
    pub fn update_sight(&mut self, rooms_tick: u32) {
        if !self.bodies.veils.is_empty() && rooms_tick.is_multiple_of(self.stage.rules().tick_rate)
        {
            self.sweep_veils();
        }
        let (Some(fog), Some(mut sightings)) = (&mut self.fog, self.bodies.sightings.take()) else {
            return;
        };
        if self.heroes.is_empty() {
            return self.spread_fog();
        }
        let leaders = self.monsters.followers().filter_map(|(leader, member)| {
            Some((member.id, (leader.id, self.bodies.get(leader)?.side.team)))
        });
        sightings.leaders.0 = leaders.collect();
        fog.update(&context!(self).with(&self.bodies), &self.items, &self.doors, &mut sightings);
        self.bodies.sightings = Some(sightings);
    }

    /// Who may know of an entity, even one that has just gone.
    pub fn visible_to(&self, id: EntityId) -> &VisibleTo {
        self.bodies.veils.of(id)
    }

    /// Hides or shows an entity. Monsters that may no longer know of it let it go at once.
    pub fn set_visible_to(&mut self, id: EntityId, visible_to: VisibleTo) -> bool {
        let Some(team) = self.kind_of(id).map(|kind| kind.team) else { return false };
        if visible_to != VisibleTo::All && self.bodies.find(id).is_some() {
            (self.bodies.has_lost_targets, self.bodies.has_team_changes) = (true, true);
        }
        self.bodies.veils.set(id, team, visible_to);
        true
    }

    /// The entities that are visible to a list of heroes, each with its list, in order of id.
    pub fn private_entities(&self) -> impl Iterator<Item = (EntityId, &[EntityId])> {
        self.bodies.veils.lists()
    }

    /// Makes all that is visible to one hero visible to another in its place.
    pub fn replace_viewer(&mut self, old: EntityId, new: EntityId) {
        self.bodies.veils.replace(old, new);
    }

    /// Those with whom a hero shares what it sees.
    pub fn observer(&self, hero: EntityId) -> Option<Observer> {
        let body = &self.bodies[self.heroes.get(&hero)?.body.slot];
        Some(match self.fog {
            Some(_) => Observer::of(body, self.stage.rules()),
            None => Observer::team(body.side.team),
        })
    }

    /// What all the players of one side may know.
    pub fn perspective(&self, observer: Observer) -> Perspective<'_> {
        self.perspective_of(&[observer], Some(observer.team))
    }

    /// What one hero's player may know.
    pub fn own_perspective(&self, hero: EntityId) -> Option<Perspective<'_>> {
        Some(self.perspective(self.observer(hero)?).with_hero(hero))
    }

    /// What anyone may know, because it would tell none of these sides anything new.
    pub fn public_perspective(&self, observers: &[Observer]) -> Perspective<'_> {
        self.perspective_of(observers, None)
    }

    /// As [`World::entities_where`], less the entities and the targets that are not known.
    pub fn entities_known<'a>(
        &'a self,
        perspective: &'a Perspective,
        wanted: impl Fn(Vec2) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = Entity> + 'a {
        let items = self.items.iter().filter(move |it| wanted(it.at) && perspective.shows_item(it));
        let bodies = self.bodies.iter();
        let bodies = bodies.filter(move |it| wanted(it.at) && perspective.shows_body(it));
        bodies.map(|body| self.show_body_to(body, perspective)).chain(items.map(show_item))
    }

    /// Likewise for one entity.
    pub fn entity_known(&self, perspective: &Perspective, id: EntityId) -> Option<Entity> {
        match self.bodies.find(id) {
            Some(it) => perspective.shows_body(it).then(|| self.show_body_to(it, perspective)),
            None => self.items.get(id).filter(|item| perspective.shows_item(item)).map(show_item),
        }
    }

    /// Call when effects come from another map, with the veils that were over their sources there.
    pub(super) fn adopt_veils(&mut self, others: &Veils) {
        let mut veils = std::mem::take(&mut self.bodies.veils);
        veils.adopt(others, |id| self.contains(id));
        self.bodies.veils = veils;
    }

    /// One that has gone stays hidden for as long as its bolts, areas and effects name it.
    fn sweep_veils(&mut self) {
        let mut veils = std::mem::take(&mut self.bodies.veils);
        let named = LazyCell::new(|| {
            let sources = self.bodies.iter().flat_map(Body::effect_sources);
            sources.chain(self.combat.owners()).collect::<BTreeSet<_>>()
        });
        veils.sweep(|id| self.contains(id) || named.contains(&id));
        drop(named);
        self.bodies.veils = veils;
    }

    fn show_body_to(&self, body: &Body, perspective: &Perspective) -> Entity {
        let mut entity = self.show_body(body);
        let target = body.target.and_then(|target| self.bodies.get(target));
        entity.target.take_if(|_| !target.is_some_and(|target| perspective.shows_body(target)));
        entity
    }

    fn perspective_of(&self, observers: &[Observer], team: Option<TeamId>) -> Perspective<'_> {
        let rest = (&self.items, &self.doors, self.fog.as_deref());
        Perspective::new(self.view(), rest, observers, team)
    }
}
