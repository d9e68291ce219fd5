//! Builds a room's worlds again from their images, at a reload or after a restart.
//!
//! Kinds, maps and abilities may have been added, dropped or reordered, so all go by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::EntityId;
use pincer_records::Character;
use pincer_sim::level::Place;
use pincer_sim::rules::KindId;
use pincer_sim::{EntityImage, WorldImage};
use serde::{Deserialize, Serialize};

use super::characters::{Departed, Resolved};
use super::ground::GroundImage;
use super::{MapId, RoomState};
use crate::game_info::GameInfo;

/// A map that is in play.
#[derive(Serialize, Deserialize)]
pub(super) struct MapImage {
    name: String,
    ground: Option<GroundImage>,
    pub(super) world: WorldImage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rebuild {
    /// The game file and the maps are as they were, so everything carries on.
    SameGame,
    /// What the game file spawned starts afresh. Heroes, loot and what the script spawned stay.
    NewGame,
}

/// What an entity is to be, and where.
type Destination = (KindId, MapId, Option<Place>);

impl RoomState {
    /// `mode` is the room's mode in the new game.
    pub(crate) fn adopt(&mut self, info: Arc<GameInfo>, mode: usize) {
        self.epoch = (self.clock, self.time());
        let characters =
            self.seats.iter().filter_map(|(seat, it)| it.hero().zip(self.character(seat)));
        let characters = characters.collect();
        let is_same = self.game().files.same_but_for_scripts(&info.game.files);
        let maps = (!is_same).then(|| self.map_images());
        let old = std::mem::replace(&mut self.info, info);
        (self.mode, self.last_error) = (mode, None);
        self.seats.iter_mut().for_each(|(_, seat)| seat.shown = None);
        let Some(maps) = maps else { return };

        self.timers.change_rate(self.clock, old.tick_rate(), self.info.tick_rate());
        self.departed = Departed::default();
        let successors: Vec<_> =
            old.game.maps.iter().map(|it| self.map_named(&it.stage.level().name).ok()).collect();
        let first = self.first_map();
        self.seats
            .iter_mut()
            .for_each(|(_, seat)| seat.map = successors[seat.map].unwrap_or(first));
        self.maps.clear();
        self.rebuild(&maps, &characters, Rebuild::NewGame);
    }

    pub(super) fn map_images(&self) -> Vec<MapImage> {
        let image = |(map, world): (_, &pincer_sim::World)| MapImage {
            name: self.map_name(map).into(),
            ground: self.ground_image(map),
            world: world.image(self.clock),
        };
        self.maps.in_play().map(image).collect()
    }

    /// The room must have no world.
    pub(super) fn rebuild(
        &mut self,
        images: &[MapImage],
        characters: &BTreeMap<EntityId, Character>,
        how: Rebuild,
    ) {
        let maps = Vec::from_iter(images.iter().map(|it| (self.map_named(&it.name).ok(), it)));
        let kept = || maps.iter().filter_map(|&(map, image)| Some((map?, image)));
        for (map, _) in kept() {
            self.restart_map(map, how == Rebuild::SameGame);
        }
        for ((map, door), open) in std::mem::take(&mut self.maps.doors) {
            // The door may be gone.
            let _ = self.set_door(&door, open, Some(&map));
        }
        // All of the ground first, since a hero may be put on any map.
        for (map, image) in kept() {
            if how == Rebuild::SameGame {
                self.world(map).resume_doors(&image.world);
            }
            image.ground.iter().for_each(|ground| self.bring_ground_over(map, ground));
        }

        let mut arrivals = Vec::new();
        for &(map, image) in &maps {
            for entity in &image.world.entities {
                let destination = match characters.get(&entity.id) {
                    Some(character) => Some(self.reseat(entity.id, character)),
                    None => map.and_then(|map| self.successor(entity, map, how)),
                };
                let arrived = destination.filter(|&to| self.bring_over(entity, to, how));
                arrivals.extend(arrived.map(|(_, map, _)| (map, entity)));
            }
        }
        // Effects and orders name others, so they come once all are there.
        match how {
            Rebuild::SameGame => kept().for_each(|(map, it)| self.world(map).resume(&it.world)),
            Rebuild::NewGame => {
                arrivals.into_iter().for_each(|(map, it)| self.world(map).inherit_condition(it));
            }
        }
        for id in self.metadata.ids() {
            if self.maps.find(id).is_none() {
                self.metadata.forget(id);
            } else if let Some(order) = self.metadata.get(id).and_then(|it| it.order)
                && how == Rebuild::NewGame
            {
                self.order(id, Some(order));
            }
        }
    }

    fn reseat(&mut self, hero: EntityId, character: &Character) -> Destination {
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

    /// `None` for a monster or an item that is not kept.
    fn successor(&self, entity: &EntityImage, map: MapId, how: Rebuild) -> Option<Destination> {
        let is_scripted = self.metadata.get(entity.id).is_some_and(|meta| meta.is_scripted);
        let is_kept = how == Rebuild::SameGame || is_scripted || entity.is_loose_item();
        let kind = self.kind_named(&entity.kind).ok().filter(|_| is_kept)?;
        Some((kind, map, Some(Place::At(self.point_on(map, entity.at)))))
    }

    /// Adds an entity with what the script has changed of it, if it fits.
    fn bring_over(&mut self, entity: &EntityImage, to: Destination, how: Rebuild) -> bool {
        let (id, (kind, map, place)) = (entity.id, to);
        let is_in = match how {
            Rebuild::SameGame => self.world(map).resume_entity(entity, kind, place),
            Rebuild::NewGame => self.world(map).add(kind, place, Some(id)).is_some(),
        };
        if !is_in {
            return false;
        }
        self.maps.returned.insert(id);
        self.world(map).set_visible_to(id, entity.visible_to.clone());
        if self.metadata.get(id).is_none() {
            return true;
        }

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
        true
    }
}
