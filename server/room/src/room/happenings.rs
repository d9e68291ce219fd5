//! What happens in the worlds: the script hears of it, and may stop some of it.

use pincer_content::MapId;
use pincer_protocol::EntityId;
use pincer_protocol::limits::MAX_HEALTH;
use pincer_sim::rules::KindId;
use pincer_sim::{Happening, Hit, HitReport};

use super::Room;
use crate::describe;
use crate::game_info::GameInfo;
use crate::script::{Datum, Hook, Response};

impl Room {
    pub(super) fn step_map(&mut self, map: MapId, mut finished: impl FnMut(pincer_sim::Phase)) {
        let (clock, info) = (self.play.clock, self.play.info.clone());
        let Some(world) = self.play.maps.get_mut(map) else { return };
        world.advance(clock, &mut finished);
        while let Some(hit) = self.play.world(map).next_hit() {
            if let Some(hit) = self.before_hit(&info, hit) {
                self.play.world(map).land(hit);
            }
        }
        self.play.world(map).settle(finished);
    }

    /// Goes on until the hooks have set off nothing more. A throttle ends any cycle.
    pub(super) fn tell_happenings(&mut self) {
        let info = self.play.info.clone();
        loop {
            self.tell_save_failures();
            while let Some(map) = self.play.maps.next_started() {
                let name = describe::map_name(&info.game, map);
                self.fire(Hook::MapStart, name, &[("map", name.into())]);
            }
            let happenings = self.play.maps.take_happenings();
            if happenings.is_empty() {
                return;
            }
            for (map, happening) in happenings {
                self.tell(&info, map, happening);
            }
        }
    }

    /// Gives an item to a hero, unless another has it or the script objects.
    pub(super) fn offer(&mut self, hero: EntityId, item: EntityId, kind: &str) {
        let can_take = self.play.maps.find(item).is_some() && self.play.is_alive(hero);
        if !can_take {
            return;
        }
        let fields = [("hero", hero.into()), ("item", item.into()), ("kind", kind.into())];
        if !self.fire(Hook::Pickup, kind, &fields).allows() {
            return;
        }
        // The script has paid out, so the item goes even if the hook has moved or killed the hero.
        if let Some(world) = self.play.world_of(item)
            && !world.pick_up(hero, item)
        {
            world.remove(item);
        }
    }

    pub(super) fn tell_of_hero(&mut self, hook: Hook, hero: EntityId) {
        if self.is_seated(hero) {
            self.fire(hook, "", &[("hero", hero.into())]);
        }
    }

    fn before_hit(&mut self, info: &GameInfo, mut hit: Hit) -> Option<Hit> {
        let response = self.tell_of_hit(Hook::BeforeHit, info, hit.report());
        let changed = response.number("damage").map(|it| it.round().clamp(0.0, MAX_HEALTH.into()));
        hit.damage = changed.map_or(hit.damage, |changed| changed as u32);
        hit.staggers = !response.is_false("stagger");
        response.allows().then_some(hit)
    }

    fn tell(&mut self, info: &GameInfo, map: MapId, happening: Happening) {
        match happening {
            Happening::Appeared { id, kind } => self.tell_of_entity(Hook::Spawn, info, id, kind),
            Happening::Arrived { id, kind } => self.tell_of_entity(Hook::Arrive, info, id, kind),
            Happening::Gone { id } => self.play.notes.forget(id),
            Happening::Hit(hit) => {
                self.tell_of_hit(Hook::Hit, info, hit);
            }
            Happening::Death { by, target, kind } => {
                let kind = info.kind_name(kind);
                let fields = [("by", by.into()), ("target", target.into()), ("kind", kind.into())];
                self.fire(Hook::Death, kind, &fields);
            }
            Happening::Revived { hero } => self.tell_of_hero(Hook::Respawn, hero),
            Happening::Touched { hero, item, kind } => self.offer(hero, item, info.kind_name(kind)),
            Happening::EnteredZone { hero, zone } => {
                self.tell_of_zone(Hook::EnterZone, info, hero, map, zone)
            }
            Happening::LeftZone { hero, zone } => {
                self.tell_of_zone(Hook::LeaveZone, info, hero, map, zone)
            }
            Happening::EnteredPortal { hero, portal } => self.enter_portal(info, hero, map, portal),
            Happening::Buttons { hero, buttons, pressed, released } if self.is_seated(hero) => {
                let fields = [
                    ("hero", hero.into()),
                    ("buttons", buttons.into()),
                    ("pressed", pressed.into()),
                    ("released", released.into()),
                ];
                self.fire(Hook::Buttons, "", &fields);
            }
            Happening::Buttons { .. } => {}
        }
    }

    /// Nothing is told of a hero after its `leave`.
    fn is_seated(&self, hero: EntityId) -> bool {
        self.play.seats.seat_of(hero).is_some()
    }

    fn tell_of_hit(&mut self, hook: Hook, info: &GameInfo, hit: HitReport) -> Response {
        if !self.listens_to(hook) {
            return Response::default();
        }
        let kind = info.kind_name(hit.kind);
        let ability = hit.ability.map(|id| info.ability_names[usize::from(id)].as_str());
        let fields = [
            ("by", hit.by.into()),
            ("target", hit.target.into()),
            ("kind", kind.into()),
            ("ability", ability.into()),
            ("damage", hit.damage.into()),
            ("over_time", hit.over_time.into()),
        ];
        self.fire(hook, kind, &fields)
    }

    fn tell_of_entity(&mut self, hook: Hook, info: &GameInfo, id: EntityId, kind: KindId) {
        let kind = info.kind_name(kind);
        self.fire(hook, kind, &[("entity", id.into()), ("kind", kind.into())]);
    }

    fn tell_of_zone(
        &mut self,
        hook: Hook,
        info: &GameInfo,
        hero: EntityId,
        map: MapId,
        zone: usize,
    ) {
        if !self.is_seated(hero) {
            return;
        }
        let map = &info.game.maps[map];
        let level = map.stage.level();
        let name = level.zones[zone].name.as_str();
        let fields = [
            ("hero", hero.into()),
            ("zone", name.into()),
            ("map", level.name.as_str().into()),
            ("data", Datum::Data(&map.zones[zone].data)),
        ];
        self.fire(hook, name, &fields);
    }

    fn enter_portal(&mut self, info: &GameInfo, hero: EntityId, from: MapId, portal: usize) {
        let game = &info.game;
        let portal = &game.maps[from].stage.level().portals[portal];
        let is_there = |room: &Self| room.play.seats.of_hero(hero).is_some_and(|it| it.map == from);
        if !is_there(self) || !self.play.mode().maps.contains(&portal.to) {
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
            self.play.carry(hero, from, portal.to, portal.arrival);
        }
    }
}
