//! A room's worlds. Each is built when it is first needed, and steps only while it has a hero.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use pincer_content::MapId;
use pincer_protocol::encode::GroundPatches;
use pincer_protocol::{Entity, EntityId};
use pincer_sim::rules::KindId;
use pincer_sim::{Ids, ScriptEvent, Stage, World};

use super::{Checked, RoomState, named};
use crate::describe;

pub(crate) struct Maps {
    seed: u64,
    pub(super) ids: Ids,
    worlds: BTreeMap<MapId, Box<World>>,
    /// Those in play. A world that only a spectator has looked at is not.
    started: BTreeSet<MapId>,
    /// Those whose start the script has yet to hear of.
    unannounced: VecDeque<MapId>,
    /// The script's word on doors, by map and name, to say again after a reload.
    pub(super) doors: BTreeMap<(String, String), bool>,
    /// Where the script has changed the ground.
    pub(crate) patches: BTreeMap<MapId, GroundPatches>,
    /// Entities that a reload has just brought over, which the script must not take for new.
    pub(super) returned: BTreeSet<EntityId>,
}

impl Maps {
    pub(super) fn new(seed: u64) -> Self {
        let (ids, worlds, started, unannounced, doors, patches, returned) = Default::default();
        Self { seed, ids, worlds, started, unannounced, doors, patches, returned }
    }

    pub(crate) fn get(&self, map: MapId) -> Option<&World> {
        self.worlds.get(&map).map(Box::as_ref)
    }

    pub(crate) fn get_mut(&mut self, map: MapId) -> Option<&mut World> {
        self.worlds.get_mut(&map).map(Box::as_mut)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (MapId, &World)> {
        self.worlds.iter().map(|(&map, world)| (map, &**world))
    }

    pub(crate) fn worlds_mut(&mut self) -> impl Iterator<Item = &mut World> {
        self.worlds.values_mut().map(Box::as_mut)
    }

    pub(crate) fn in_play(&self) -> impl Iterator<Item = (MapId, &World)> {
        self.iter().filter(|(map, _)| self.started.contains(map))
    }

    pub(crate) fn with_heroes(&self) -> Vec<MapId> {
        self.iter().filter(|(_, world)| world.hero_count() > 0).map(|(map, _)| map).collect()
    }

    pub(crate) fn find(&self, id: EntityId) -> Option<(MapId, Entity)> {
        self.iter().find_map(|(map, world)| Some((map, world.entity(id)?)))
    }

    pub(crate) fn next_started(&mut self) -> Option<MapId> {
        self.unannounced.pop_front()
    }

    /// Everything that has happened since this was last called, map by map.
    pub(crate) fn take_script_events(&mut self) -> Vec<(MapId, ScriptEvent)> {
        let (mut all, mut some) = (Vec::new(), Vec::new());
        for (&map, world) in self.worlds.iter_mut().filter(|(map, _)| self.started.contains(map)) {
            world.take_script_events(&mut some);
            all.extend(some.drain(..).map(|event| (map, event)));
        }
        let returned = std::mem::take(&mut self.returned);
        all.retain(
            |(_, it)| !matches!(it, ScriptEvent::Appeared { id, .. } if returned.contains(id)),
        );
        all
    }

    pub(crate) fn clear_events(&mut self) {
        self.worlds_mut().for_each(World::clear_events);
    }

    /// Forgets every world. Ids go on from where they were.
    pub(super) fn clear(&mut self) {
        (self.worlds, self.started, self.patches) = Default::default();
    }
}

impl RoomState {
    /// Puts a map back in play, without telling the script that it has started.
    pub(super) fn restart_map(&mut self, map: MapId, is_vacant: bool) {
        self.maps.started.insert(map);
        self.build(map, if is_vacant { World::vacant } else { World::in_room });
    }

    /// A map's world, which is in play from now on.
    pub(crate) fn world(&mut self, map: MapId) -> &mut World {
        if self.maps.started.insert(map) {
            self.maps.unannounced.push_back(map);
        }
        self.world_to_view(map)
    }

    /// A map's world, to look at.
    pub(crate) fn world_to_view(&mut self, map: MapId) -> &mut World {
        let clock = self.clock;
        let world = self.build(map, World::in_room);
        // One that has had no hero has not been stepped.
        world.skip_to(clock);
        world
    }

    fn build(&mut self, map: MapId, make: fn(Arc<Stage>, u64, Ids, u32) -> World) -> &mut World {
        let has_fog = self.mode().fog;
        let Maps { worlds, seed, ids, .. } = &mut self.maps;
        worlds.entry(map).or_insert_with(|| {
            let stage = self.info.game.maps[map].stage.clone();
            let mut world = make(stage, seed.wrapping_add(map as u64), ids.clone(), self.clock);
            if has_fog {
                world.spread_fog();
            }
            Box::new(world)
        })
    }

    /// Whether one of a kind fits anywhere on a map. Asking does not put the map in play.
    pub(super) fn has_floor_for(&mut self, kind: KindId, map: MapId) -> bool {
        self.world_to_view(map).has_floor_for(kind)
    }

    /// The world that holds an entity.
    pub(crate) fn world_of(&mut self, id: EntityId) -> Option<&mut World> {
        let (map, _) = self.maps.find(id)?;
        Some(self.world(map))
    }

    /// The map that heroes enter.
    pub(crate) fn first_map(&self) -> MapId {
        self.mode().maps[0]
    }

    pub(crate) fn map_name(&self, map: MapId) -> &str {
        describe::map_name(self.game(), map)
    }

    /// One of this mode's maps.
    pub(crate) fn map_named(&self, name: &str) -> Checked<MapId> {
        let maps = self.mode().maps.iter().map(|&map| (map, self.map_name(map)));
        named("map in this mode called", name, maps)
    }

    /// The map of that name, or with no name all of the mode's.
    pub(crate) fn maps_named(&self, name: Option<&str>) -> Checked<Vec<MapId>> {
        name.map_or_else(|| Ok(self.mode().maps.clone()), |name| Ok(vec![self.map_named(name)?]))
    }

    /// Opens or shuts every door of that name, on one map or on all.
    pub(crate) fn set_door(&mut self, name: &str, open: bool, map: Option<&str>) -> Checked<()> {
        let info = self.info.clone();
        let maps = self.maps_named(map)?;
        let doors = maps.iter().flat_map(|&map| {
            let doors = info.game.maps[map].stage.level().doors.iter().enumerate();
            doors.map(move |(index, door)| ((map, index), door.name.as_str()))
        });
        let name = named("door", name, doors.clone().map(|(_, name)| (name, name)))?;
        for ((map, index), _) in doors.filter(|&(_, other)| other == name) {
            self.world(map).set_door(index, open);
            self.maps.doors.insert((self.map_name(map).into(), name.into()), open);
        }
        Ok(())
    }
}
