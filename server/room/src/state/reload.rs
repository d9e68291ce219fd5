//! Carries a room over to a new version of its game.
//!
//! Kinds, maps and abilities may have been added, dropped or reordered, so all go by name. What the
//! game file spawned starts afresh. Heroes, and what the script spawned, keep their ids.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::{Entity, EntityId, State};
use pincer_records::Character;
use pincer_sim::World;
use pincer_sim::level::Place;
use pincer_sim::rules::KindId;

use super::characters::{Departed, Resolved};
use super::{MapId, RoomState};
use crate::game_info::GameInfo;

impl RoomState {
    /// `mode` is the room's mode in the new game.
    pub(crate) fn adopt(&mut self, info: Arc<GameInfo>, mode: usize) {
        self.epoch = (self.clock, self.time());
        let characters =
            self.seats.iter().filter_map(|(seat, it)| it.hero().zip(self.character(seat)));
        let characters = characters.collect();
        let old = std::mem::replace(&mut self.info, info);
        (self.mode, self.last_error) = (mode, None);
        self.seats.iter_mut().for_each(|(_, seat)| seat.shown = None);
        if !old.game.files.same_but_for_scripts(&self.game().files) {
            self.timers.change_rate(self.clock, old.tick_rate(), self.info.tick_rate());
            self.rebuild(&old, &characters);
        }
    }

    fn rebuild(&mut self, old: &GameInfo, characters: &BTreeMap<EntityId, Character>) {
        self.departed = Departed::default();
        let successors: Vec<_> =
            old.game.maps.iter().map(|it| self.map_named(&it.stage.level().name).ok()).collect();
        let first = self.first_map();
        self.seats
            .iter_mut()
            .for_each(|(_, seat)| seat.map = successors[seat.map].unwrap_or(first));

        let worlds = self.maps.take_all();
        for map in worlds.iter().filter_map(|&(map, _)| successors[map]) {
            self.maps.restart(map);
        }
        for ((map, door), open) in std::mem::take(&mut self.maps.doors) {
            // The door may be gone.
            let _ = self.set_door(&door, open, Some(&map));
        }
        // All of the ground first, since a hero may be put on any map.
        let patches = std::mem::take(&mut self.maps.patches);
        for (map, world) in &worlds {
            if let Some((patches, map)) = patches.get(map).zip(successors[*map]) {
                self.bring_ground_over(map, world, patches.cells(world.ground()).collect());
            }
        }
        for (map, world) in &worlds {
            if let Some(map) = successors[*map] {
                self.world(map);
            }
            for entity in world.entities() {
                let destination = match characters.get(&entity.id) {
                    Some(character) => Some(self.reseat(entity.id, character)),
                    None => self.successor(&entity, old, successors[*map]),
                };
                if let Some((kind, map, place)) = destination {
                    self.bring_over(&entity, world, kind, map, place);
                }
            }
        }
        for id in self.metadata.ids() {
            match self.metadata.get(id).filter(|_| self.maps.find(id).is_some()).map(|it| it.order)
            {
                Some(order @ Some(_)) => drop(self.order(id, order)),
                Some(None) => {}
                None => self.metadata.forget(id),
            }
        }
    }

    /// What a hero is in the new game, and where.
    fn reseat(&mut self, hero: EntityId, character: &Character) -> (KindId, MapId, Option<Place>) {
        let Resolved { class, position, unknown } = self.resolve(Some(character), None);
        let spot = position.and_then(|position| self.locate(&position));
        // Every class fits on a mode's first map, or the game would not have loaded.
        let (map, place) = spot.filter(|&(map, _)| self.has_floor_for(class, map)).unzip();
        let map = map.unwrap_or(self.first_map());
        if let Some(seat) = self.seats.of_hero_mut(hero) {
            seat.map = map;
            seat.player_mut().expect("a hero has a player").unknown = unknown;
        }
        (class, map, place)
    }

    /// Likewise for a monster or an item, if it is kept.
    fn successor(
        &self,
        entity: &Entity,
        old: &GameInfo,
        map: Option<MapId>,
    ) -> Option<(KindId, MapId, Option<Place>)> {
        let is_scripted = self.metadata.get(entity.id).is_some_and(|meta| meta.is_scripted);
        let map = map.filter(|_| is_scripted && entity.state != State::Dead)?;
        let kind = self.kind_named(&old.game.rules.kind(entity.kind).name).ok()?;
        Some((kind, map, Some(Place::At(self.point_on(map, entity.at.to_tiles())))))
    }

    fn bring_over(
        &mut self,
        entity: &Entity,
        from: &World,
        kind: KindId,
        map: MapId,
        place: Option<Place>,
    ) {
        let id = entity.id;
        if self.world(map).add(kind, place, Some(id)).is_none() {
            return;
        }
        self.maps.returned.insert(id);
        self.world(map).set_visible_to(id, from.visible_to(id).clone());

        // A change that names something which is gone is dropped.
        let meta = self.metadata.edit(id);
        let (stats, abilities) =
            (std::mem::take(&mut meta.stats), std::mem::take(&mut meta.abilities));
        let has_own_ground = stats.crosses.is_some();
        let _ = self.set_stats(id, stats);
        // It was put where its kind can stand, which for one in a boat is the shore.
        if has_own_ground && place.is_some() {
            self.world(map).teleport(id, place);
        }
        for (ability, numbers) in abilities {
            let _ = self.set_ability(id, &ability, numbers);
        }
        let full =
            |world: &World| world.kind_of(id).map_or(1, |kind| u64::from(kind.health.max(1)));
        if entity.health > 0 {
            let world = self.world(map);
            let health = (u64::from(entity.health) * full(world)).div_ceil(full(from));
            world.set_health(id, health as u32);
            self.bring_condition_over(id, from, map);
        }
    }
}
