//! The ground: changes to it, and what it does to those who stand on it.

use std::hash::Hash;
use std::sync::Arc;

use pincer_nav::{LayerId, TileRect};
use pincer_protocol::movement::fits;
use pincer_protocol::{EntityId, Grid, Ground, Surface, TILE, Tile, Vec2};

use super::World;
use crate::body::{Body, Dose, Handle, Source};
use crate::items::Item;
use crate::level::Area;
use crate::monster::MapChange;
use crate::placement::{nearest_floor, nearest_floor_for};
use crate::rules::limits::MAX_EXTRA_LAYERS;
use crate::rules::{Kind, KindId};

/// How often a terrain lays its effects again on those who stay on it.
const EFFECT_MS: u32 = 500;

impl World {
    /// The ground as it is now, with shut doors as walls.
    pub fn ground(&self) -> &Ground {
        self.map.ground()
    }

    /// What stops a hero's or a monster's walk, shut doors included.
    pub fn walls_for(&self, id: EntityId) -> Option<&Grid> {
        self.bodies.find(id).map(|body| self.map.walls(body.layer))
    }

    /// Whether one who stands at `from` has `to` in sight, however far off.
    pub fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        self.view().can_see(from, to)
    }

    /// Whether nothing between two points would stop a blow or a hand.
    pub fn can_hit(&self, from: Vec2, to: Vec2) -> bool {
        self.view().can_hit(from, to)
    }

    /// The ground's cells whose centres are in an area, row by row.
    pub fn cells_in(&self, area: Area) -> impl Iterator<Item = Tile> + '_ {
        let ground = self.ground();
        let [first, last] = [area.corner, area.corner + area.size].map(|at| ground.cell_at(at));
        let near = TileRect { first: first.offset(-1, -1), last: last.offset(1, 1) };
        near.within(ground.walls()).tiles().filter(move |&cell| area.contains(ground.centre(cell)))
    }

    /// Changes cells of the ground, but for those of doors. What can no longer be there moves to
    /// the nearest floor. Returns whether that changed anything.
    pub fn set_ground(&mut self, cells: impl IntoIterator<Item = (Tile, Surface)>) -> bool {
        let rules = self.stage.rules();
        let exists =
            |surface: Surface| surface <= Surface::WALL || rules.terrain(surface).is_some();
        let cells = cells.into_iter().filter(|&(_, surface)| exists(surface));
        let cells = cells.inspect(|change| change.hash(&mut self.ground_changes));
        let Some([corner, far_corner]) = self.map.paint(cells) else { return false };
        let (centre, extent) = ((corner + far_corner) / 2, corner.distance(far_corner) / 2 + TILE);
        self.monsters.note_map_change(MapChange { centre, extent, may_open: true });
        self.clear_away(centre, extent);
        true
    }

    /// Moves to the nearest floor whatever is near `centre` and no longer fits where it is.
    pub(super) fn clear_away(&mut self, centre: Vec2, extent: i32) {
        let near =
            self.bodies.iter().filter(|body| body.at.is_within(centre, extent + body.radius));
        for handle in near.map(|body| body.handle).collect::<Vec<_>>() {
            self.free_if_caught(handle);
        }
        for item in self.items.around(centre, extent).copied().collect::<Vec<_>>() {
            let at = nearest_floor(&self.view(), item.kind, item.at).unwrap_or(item.at);
            self.items.insert(Item { at, ..item });
        }
    }

    pub(super) fn free_if_caught(&mut self, handle: Handle) {
        let body = &self.bodies[handle.slot];
        if !fits(self.map.walls(body.layer), body.at, body.radius)
            && let Some(floor) = nearest_floor_for(&self.view(), body, body.at)
        {
            self.relocate(handle, floor);
        }
    }

    /// Whether the map can keep routes for a body of this kind, if it had these rules.
    pub fn has_layer_for(&mut self, kind: KindId, stats: &Kind) -> bool {
        self.layer_for(kind, stats).is_some()
    }

    /// The layer for a body with the rules that it has now. `None` if that would be one too many.
    pub(super) fn layer_for(&mut self, body_kind: KindId, stats: &Kind) -> Option<LayerId> {
        let rules = self.stage.rules();
        if stats.crosses == rules.kind(body_kind).crosses {
            return Some(self.stage.layer(body_kind));
        }
        let mut map = self.map.clone();
        let layer = map.add_layer(&rules.walker(stats));
        (map.layer_count() <= self.stage.map.layer_count() + MAX_EXTRA_LAYERS).then(|| {
            self.map = map;
            layer
        })
    }

    /// Puts a body on the map.
    pub(super) fn insert_body(&mut self, body: Body, at: Vec2) -> Handle {
        let handle = self.bodies.insert(body, at, self.tick);
        self.choose_layer(handle);
        handle
    }

    /// Call when a body is new, or what it crosses may have changed. If the map has no room for
    /// another layer, it goes back to crossing what its kind does.
    pub(super) fn choose_layer(&mut self, handle: Handle) {
        let Body { kind, ref profile, .. } = self.bodies[handle.slot];
        let layer = self.layer_for(kind, &profile.clone().kind);
        let body = &mut self.bodies[handle.slot];
        body.layer = layer.unwrap_or_else(|| {
            Arc::make_mut(&mut body.profile).kind.crosses = self.stage.rules().kind(kind).crosses;
            self.stage.layer(kind)
        });
    }

    /// Lays each terrain's effects on those who stand on it, and gives each waking monster its
    /// speed. A hero's is worked out for each of its inputs instead.
    pub(super) fn feel_ground(&mut self) {
        let (ground, rules, tick) = (self.map.ground(), self.stage.rules(), self.tick);
        if !ground.has_terrain() {
            return;
        }
        let (is_due, mut has_laid) = (tick.is_multiple_of(rules.ticks(EFFECT_MS)), false);
        for body in self.bodies.iter_mut().filter(|body| !body.asleep && body.is_alive()) {
            let surface = ground.surface_at(body.at);
            let is_new = std::mem::replace(&mut body.surface, surface) != surface;
            let terrain = rules.terrain_for(body.stats(), surface);
            let footing = terrain.filter(|_| !body.is_hero()).map_or(1000, |it| it.speed as u16);
            if std::mem::replace(&mut body.footing, footing) != footing {
                body.update_speed();
            }
            for effect in
                terrain.filter(|_| is_new || is_due).into_iter().flat_map(|it| &it.effects)
            {
                has_laid |= body.add_effect(*effect, Dose::of(effect), Source::default(), tick);
            }
        }
        self.bodies.has_effects |= has_laid;
    }
}
