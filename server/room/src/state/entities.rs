//! Spawning, moving and commanding entities, across a room's maps.

use pincer_protocol::{Entity, EntityId, State};
use pincer_sim::MonsterOrder;
use pincer_sim::level::Place;
use pincer_sim::rules::{AbilityId, KindId, Role, TeamId};
use serde::Deserialize;

use super::places::PlaceSpec;
use super::{Checked, MapId, RoomState, UndoEntry, named};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntityType {
    Hero,
    Monster,
    Item,
}

impl EntityType {
    pub(crate) fn name(self) -> &'static str {
        ["hero", "monster", "item"][self as usize]
    }
}

impl RoomState {
    pub(crate) fn type_of(&self, kind: KindId) -> EntityType {
        match self.rules().kind(kind).role {
            Role::Hero(_) => EntityType::Hero,
            Role::Monster(_) => EntityType::Monster,
            Role::Item(_) => EntityType::Item,
        }
    }

    /// A kind of monster or item.
    pub(crate) fn kind_named(&self, name: &str) -> Checked<KindId> {
        let kinds = (0..).zip(&self.rules().kinds).filter(|(_, kind)| kind.hero().is_none());
        named("monster or item", name, kinds.map(|(id, kind)| (id, kind.name.as_str())))
    }

    pub(crate) fn ability_named(&self, name: &str) -> Checked<AbilityId> {
        named("ability", name, (0..).zip(self.rules().abilities.iter().map(|it| it.name.as_str())))
    }

    pub(crate) fn team_named(&self, name: &str) -> Checked<TeamId> {
        named("team", name, (0..).zip(self.rules().teams.iter().map(|it| it.name.as_str())))
    }

    /// `None` if there is no room for it, or the entity to put it near has gone.
    pub(crate) fn spawn(
        &mut self,
        kind: &str,
        place: &PlaceSpec,
        may_overlap: bool,
    ) -> Checked<Option<EntityId>> {
        let kind = self.kind_named(kind)?;
        let Some((map, place)) = self.place(place, self.first_map())? else { return Ok(None) };
        let world = self.world(map);
        let id = if may_overlap {
            world.add_overlapping(kind, place)
        } else {
            world.add(kind, place, None)
        };
        Ok(id.inspect(|&id| {
            self.metadata.edit(id).is_scripted = true;
            self.log_change(UndoEntry::Spawn(map, id));
        }))
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Checked<bool> {
        if self.seats.seat_of(id).is_some() {
            return Err("a hero cannot be removed; use `pincer.kick`".into());
        }
        let Some((map, _)) = self.maps.find(id) else { return Ok(false) };
        let removed = self.world(map).withdraw(id);
        Ok(removed.map(|removed| self.log_change(UndoEntry::Removal(map, id, removed))).is_some())
    }

    pub(crate) fn teleport(&mut self, id: EntityId, place: &PlaceSpec) -> Checked<bool> {
        let Some((from, _)) = self.maps.find(id) else { return Ok(false) };
        Ok(self.place(place, from)?.is_some_and(|(to, place)| self.carry(id, from, to, place)))
    }

    /// With no place, the hero rises where it lies.
    pub(crate) fn revive(&mut self, hero: EntityId, place: Option<&PlaceSpec>) -> Checked<bool> {
        let Some(from) = self.seats.of_hero(hero).map(|seat| seat.map) else { return Ok(false) };
        let destination = place.map(|place| self.place(place, from)).transpose()?.flatten();
        let has_risen = self.world(from).revive(hero, None);
        if let Some((to, place)) = destination.filter(|_| has_risen) {
            self.carry(hero, from, to, place);
        }
        Ok(has_risen)
    }

    /// Moves an entity whole, within a map or to another. It stays if it fits nowhere there.
    pub(crate) fn carry(
        &mut self,
        id: EntityId,
        from: MapId,
        to: MapId,
        place: Option<Place>,
    ) -> bool {
        self.seats.reaching.retain(|&(hero, _), _| hero != id);
        if from == to {
            return self.world(to).teleport(id, place);
        }
        let Some(entity) = self.world(from).entity(id) else { return false };
        if !self.has_floor_for(entity.kind, to) {
            return false;
        }
        let Some(traveller) = self.world(from).take(id) else { return false };
        let has_arrived = self.world(to).put(traveller, place);
        if let Some(seat) = self.seats.of_hero_mut(id) {
            seat.map = to;
        }
        has_arrived
    }

    pub(crate) fn order(&mut self, monster: EntityId, order: Option<MonsterOrder>) -> bool {
        let obeys = self.world_of(monster).is_some_and(|world| world.order(monster, order));
        if obeys {
            self.metadata.edit(monster).order = order;
        }
        obeys
    }

    pub(crate) fn is_alive(&self, id: EntityId) -> bool {
        self.maps.find(id).is_some_and(|(_, entity)| entity.state != State::Dead)
    }

    /// The kind of `target`, if a living hero is near enough to it, with no wall between.
    pub(crate) fn within_reach(&self, hero: EntityId, target: EntityId) -> Option<KindId> {
        let world = self.maps.get(self.seats.of_hero(hero)?.map)?;
        let (me, it) = (world.entity(hero)?, world.entity(target)?);
        let radius = |entity: &Entity| self.rules().kind(entity.kind).radius;
        let is_near = me.at.is_within(it.at, radius(&me) + self.game().reach + radius(&it));
        let can_reach = is_near && world.can_hit(me.at, it.at) && self.perceives(hero, target);
        (hero != target && me.state != State::Dead && can_reach).then_some(it.kind)
    }
}
