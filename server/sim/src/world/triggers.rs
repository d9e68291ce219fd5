//! What heroes meet on the ground: zones, portals and items.
//!
//! A burst of late inputs takes a hero several steps in one tick, so each step of its trail counts.

use pincer_protocol::{EntityId, EventKind, Vec2};

use super::{World, context};
use crate::body::Body;
use crate::events::{EventQueue, ScriptEvent};
use crate::hero::Hero;
use crate::items::{Item, Items};
use crate::stage::Stage;
use crate::world_view::WorldView;

impl World {
    /// Gives an item to a living hero, however far off. It is true for one call alone.
    pub fn pick_up(&mut self, hero: EntityId, item: EntityId) -> bool {
        let is_able = self.bodies.find(hero).is_some_and(|body| body.is_hero() && body.is_alive());
        let Some(&Item { kind, at, .. }) = self.items.get(item).filter(|_| is_able) else {
            return false;
        };
        self.events.emit(at, EventKind::Pickup { by: hero, target: item, kind });
        self.heal(hero, self.stage.rules().kind(kind).item().map_or(0, |item| item.heal), None);
        self.remove(item)
    }

    /// Call when a body has got somewhere without walking.
    pub(super) fn note_arrival(&mut self, id: EntityId) {
        let Some(hero) = self.heroes.get_mut(&id) else { return };
        let at = self.bodies[hero.body.slot].at;
        hero.trail.clear();
        hero.contacts.portals = self.stage.portals.at(at);
        cross_zones(hero, at, &self.stage, &mut self.events);
    }

    /// Tells of the zones and the portals that heroes have moved into or out of in this tick.
    pub(super) fn check_triggers(&mut self) {
        let (stage, events) = (&self.stage, &mut self.events);
        if !events.has_listener || (stage.zones.is_empty() && stage.portals.is_empty()) {
            return;
        }
        for (&id, hero) in &mut self.heroes {
            let body = &self.bodies[hero.body.slot];
            let mut entered = None;
            for step in 0..=hero.trail.len() {
                let at = hero.trail.get(step).copied().unwrap_or(body.at);
                cross_zones(hero, at, stage, events);
                let before = std::mem::replace(&mut hero.contacts.portals, stage.portals.at(at));
                entered = entered.or_else(|| added(&before, &hero.contacts.portals).next());
            }
            if let Some(portal) = entered.filter(|_| body.is_alive()) {
                events.raise(ScriptEvent::EnteredPortal { hero: id, portal });
            }
        }
    }

    /// Tells of the items that heroes have come into contact with, or with nobody to tell, takes them.
    pub(super) fn touch_items(&mut self) {
        let Some(largest) = self.stage.largest_pickup.filter(|_| self.items.len() > 0) else {
            return;
        };
        let (world, mut touches) = (context!(self).with(&self.bodies), Vec::new());
        for (&id, hero) in &mut self.heroes {
            let body = &self.bodies[hero.body.slot];
            let touched = |at| touched(&world, &self.items, body, at, largest);
            let before = std::mem::replace(&mut hero.contacts.items, touched(body.at));
            let mut met: Vec<EntityId> = hero.trail.iter().flat_map(|&at| touched(at)).collect();
            met.extend(&hero.contacts.items);
            let items = added(&before, &met).filter_map(|item| self.items.get(item));
            touches.extend(items.map(|item| (body.at.distance(item.at), id, item.id, item.kind)));
        }
        touches.sort_unstable();
        touches.dedup();
        for (_, hero, item, kind) in touches {
            if self.events.has_listener {
                self.events.raise(ScriptEvent::Touched { hero, item, kind });
            } else {
                self.pick_up(hero, item);
            }
        }
    }
}

fn cross_zones(hero: &mut Hero, at: Vec2, stage: &Stage, events: &mut EventQueue) {
    let before = std::mem::replace(&mut hero.contacts.zones, stage.zones.at(at));
    let (id, now) = (hero.body.id, &hero.contacts.zones);
    added(now, &before).for_each(|zone| events.raise(ScriptEvent::LeftZone { hero: id, zone }));
    added(&before, now).for_each(|zone| events.raise(ScriptEvent::EnteredZone { hero: id, zone }));
}

/// The items that a hero takes by touch when it is at `at`, in order of id.
fn touched(world: &WorldView, items: &Items, hero: &Body, at: Vec2, largest: i32) -> Vec<EntityId> {
    let is_touched = |item: &&Item| {
        let kind = world.rules().kind(item.kind);
        hero.is_alive()
            && at.is_within(item.at, hero.radius + kind.radius)
            && kind.item().is_some_and(|rules| rules.by_touch)
            && world.bodies.veils.shows(item.id, Some(hero.side.team), Some(hero.handle.id))
            && world.can_hit(at, item.at)
    };
    let near = items.around(at, hero.radius + largest);
    let mut touched: Vec<EntityId> = near.filter(is_touched).map(|item| item.id).collect();
    touched.sort_unstable();
    touched
}

/// What is in `now` and not in `before`, which is in order.
pub(super) fn added<'a, T: Copy + Ord>(
    before: &'a [T],
    now: &'a [T],
) -> impl Iterator<Item = T> + 'a {
    now.iter().copied().filter(|entry| before.binary_search(entry).is_err())
}
