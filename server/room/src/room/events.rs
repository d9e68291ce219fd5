//! What happens in the worlds: the script hears of it, and may stop some of it.

use pincer_content::{GameMap, MapId};
use pincer_protocol::EntityId;
use pincer_sim::ScriptEvent;
use pincer_sim::rules::KindId;

use super::Room;
use crate::describe;
use crate::game_info::GameInfo;
use crate::script::{Field, Hook, Script, ScriptValue};

impl Room {
    pub(super) fn step_map(&mut self, map: MapId, mut finished: impl FnMut(pincer_sim::Phase)) {
        let (clock, info) = (self.state.clock, self.state.info.clone());
        let Some(world) = self.state.maps.get_mut(map) else { return };
        world.set_thinking_kinds(self.script.as_ref().map_or(&[], Script::thinking_kinds));
        world.advance(clock, &mut finished);
        self.vet_uses(&info, map);
        while let Some(hit) = self.state.world(map).next_hit() {
            self.land(&info, map, hit);
        }
        self.state.world(map).finish_tick(finished);
        if self.listens_to(Hook::MonsterEnterZone) || self.listens_to(Hook::MonsterLeaveZone) {
            self.state.world(map).check_monster_zones();
        }
    }

    /// Goes on until the hooks have set off nothing more. A throttle ends any cycle.
    pub(super) fn dispatch_events(&mut self) {
        let info = self.state.info.clone();
        loop {
            self.report_save_failures();
            while let Some(map) = self.state.maps.next_started() {
                let name = describe::map_name(&info.game, map);
                self.fire(Hook::MapStart, name, &[("map", name.into())]);
            }
            let events = self.state.maps.take_script_events();
            if events.is_empty() {
                return;
            }
            for (map, event) in events {
                self.dispatch_event(&info, map, event);
            }
        }
    }

    /// Gives an item to a hero, unless another has it or the script objects.
    pub(super) fn offer(&mut self, hero: EntityId, item: EntityId, kind: &str) {
        let can_take = self.state.maps.find(item).is_some() && self.state.is_alive(hero);
        if !can_take || !self.state.may_take(hero, item) {
            return;
        }
        let fields = [("hero", hero.into()), ("item", item.into()), ("kind", kind.into())];
        if !self.fire(Hook::Pickup, kind, &fields).allows() {
            return;
        }
        // The script has paid out, so the item goes even if the hook has moved or killed the hero.
        if let Some(world) = self.state.world_of(item)
            && !world.pick_up(hero, item)
        {
            world.remove(item);
        }
    }

    pub(super) fn fire_for_hero(&mut self, hook: Hook, hero: EntityId) {
        if self.is_seated(hero) {
            self.fire(hook, "", &[("hero", hero.into())]);
        }
    }

    fn dispatch_event(&mut self, info: &GameInfo, map: MapId, event: ScriptEvent) {
        use ScriptEvent::*;
        let game_map = &info.game.maps[map];
        match event {
            Appeared { id, kind } => self.fire_for_entity(Hook::Spawn, info, id, kind),
            Arrived { id, kind } => self.fire_for_entity(Hook::Arrive, info, id, kind),
            Gone { id } => {
                self.state.metadata.forget(id);
                self.script.iter().for_each(|script| script.forget_monster(id));
            }
            Hit(hit) => {
                self.fire_for_hit(Hook::Hit, info, hit);
            }
            Dealt(hit) => self.land_dealt(info, hit),
            BoltEnd(end) => self.fire_for_bolt(info, map, end),
            Death { by, target, kind } => {
                let kind = info.kind_name(kind);
                let fields = [("by", by.into()), ("target", target.into()), ("kind", kind.into())];
                self.fire(Hook::Death, kind, &fields);
            }
            Revived { hero } => self.fire_for_hero(Hook::Respawn, hero),
            Touched { hero, item, kind } => self.offer(hero, item, info.kind_name(kind)),
            EnteredZone { hero, zone } if self.is_seated(hero) => {
                self.fire_for_zone(Hook::EnterZone, &[("hero", hero.into())], game_map, zone);
            }
            LeftZone { hero, zone } if self.is_seated(hero) => {
                self.fire_for_zone(Hook::LeaveZone, &[("hero", hero.into())], game_map, zone);
            }
            MonsterEnteredZone { id, kind, zone } => {
                self.fire_for_zone(
                    Hook::MonsterEnterZone,
                    &subject(info, id, kind),
                    game_map,
                    zone,
                );
            }
            MonsterLeftZone { id, kind, zone } => {
                self.fire_for_zone(
                    Hook::MonsterLeaveZone,
                    &subject(info, id, kind),
                    game_map,
                    zone,
                );
            }
            EnteredPortal { hero, portal } => self.enter_portal(info, hero, map, portal),
            Buttons { hero, buttons, pressed, released } if self.is_seated(hero) => {
                let fields = [
                    ("hero", hero.into()),
                    ("buttons", buttons.into()),
                    ("pressed", pressed.into()),
                    ("released", released.into()),
                ];
                self.fire(Hook::Buttons, "", &fields);
            }
            EnteredZone { .. } | LeftZone { .. } | Buttons { .. } => {}
        }
    }

    /// Nothing is told of a hero after its `leave`.
    fn is_seated(&self, hero: EntityId) -> bool {
        self.state.seats.seat_of(hero).is_some()
    }

    fn fire_for_entity(&mut self, hook: Hook, info: &GameInfo, id: EntityId, kind: KindId) {
        self.fire(hook, info.kind_name(kind), &subject(info, id, kind));
    }

    fn fire_for_zone(&mut self, hook: Hook, who: &[Field], map: &GameMap, zone: usize) {
        let level = map.stage.level();
        let name = level.zones[zone].name.as_str();
        let fields = [
            ("zone", name.into()),
            ("map", level.name.as_str().into()),
            ("data", ScriptValue::Data(&map.zones[zone].data)),
        ];
        self.fire(hook, name, &[who, &fields].concat());
    }

    fn enter_portal(&mut self, info: &GameInfo, hero: EntityId, from: MapId, portal: usize) {
        let game = &info.game;
        let portal = &game.maps[from].stage.level().portals[portal];
        let is_there =
            |room: &Self| room.state.seats.of_hero(hero).is_some_and(|it| it.map == from);
        if !is_there(self) || !self.state.mode().maps.contains(&portal.to) {
            return;
        }
        let fields = [
            ("hero", hero.into()),
            ("portal", portal.name.as_str().into()),
            ("from", describe::map_name(game, from).into()),
            ("to", describe::map_name(game, portal.to).into()),
        ];
        let response = self.fire(Hook::Portal, &portal.name, &fields);
        if response.allows() && is_there(self) {
            self.state.carry(hero, from, portal.to, portal.arrival);
        }
    }
}

/// The fields of an event that say which monster or item it is about.
fn subject(info: &GameInfo, id: EntityId, kind: KindId) -> [Field<'_>; 2] {
    [("entity", id.into()), ("kind", info.kind_name(kind).into())]
}
