//! Checks that need a whole map: what fits on it, and what can be reached.

use pincer_protocol::limits::MAX_MONSTERS;
use pincer_protocol::{Grid, TILE, Tile, to_tiles};
use pincer_sim::rules::{HERO, KindId};
use pincer_sim::scenario::Scenario;

use super::kinds::Cast;
use super::maps::{Atlas, Site};
use super::measures::Bounds;
use super::reach::Reach;
use crate::problem::quoted;
use crate::reader::Field;

/// How large a body a map has room for.
pub(crate) struct Floor {
    /// The side of the largest square with no wall, in tiles.
    widest: i32,
}

impl Floor {
    pub(crate) fn new(walls: &Grid) -> Self {
        // For each column, the side of the largest square whose bottom right tile is there.
        let mut sides = vec![0; walls.width() as usize];
        let mut widest = 0;
        for row in 0..walls.height() {
            let (mut left, mut above_left) = (0, 0);
            for (column, side) in (0..).zip(&mut sides) {
                let above = *side;
                let is_wall = walls.is_wall(Tile::new(column, row));
                *side = if is_wall { 0 } else { 1 + above.min(left).min(above_left) };
                (left, above_left, widest) = (*side, above, widest.max(*side));
            }
        }
        Self { widest }
    }

    pub(crate) fn has_room(&self, radius: i32) -> bool {
        2 * radius <= self.widest * TILE
    }
}

pub(super) fn check(atlas: &Atlas<'_>, cast: &Cast<'_>, scenario: Option<&Scenario>) {
    for (index, site) in atlas.sites.iter().enumerate() {
        let Some(site) = site else { continue };
        let floor = Floor::new(&site.level.walls);
        let is_home = atlas.home == Some(index);
        if is_home && floor.widest == 0 {
            site.table.error("the map has no floor for heroes");
            continue;
        }
        let mut checked = vec![false; cast.kinds.len()];
        let mut check_kind = |kind: KindId, field| {
            check_fit(&floor, cast, kind, field);
            if kind != HERO && !std::mem::replace(&mut checked[usize::from(kind)], true) {
                cast.check_patrol(kind, Bounds::of(&site.level.walls));
            }
        };
        if is_home {
            check_kind(HERO, site.table);
            cast.hero.pets.iter().for_each(|&pet| check_kind(pet, cast.hero_pets));
            check_reach(site, cast, scenario);
        }
        for (spawn, &table) in site.level.spawns.iter().zip(&site.spawn_tables) {
            check_kind(spawn.kind, table);
        }
        check_count(site);
    }
}

fn check_fit(floor: &Floor, cast: &Cast<'_>, kind: KindId, field: Field<'_>) {
    let kind = &cast.kinds[usize::from(kind)];
    if !floor.has_room(kind.radius) {
        let (name, side) = (quoted(&kind.name), to_tiles(2 * kind.radius).ceil());
        field.error(format!(
            "{name} fits nowhere on the map: its radius needs a floor of {side} x {side} tiles"
        ));
    }
}

fn check_reach(site: &Site<'_>, cast: &Cast<'_>, scenario: Option<&Scenario>) {
    if site.level.walls.wall_count() == 0 {
        return;
    }
    let mut reach = Reach::new(&site.level, scenario);
    for (spawn, table) in site.level.spawns.iter().zip(&site.spawn_tables) {
        if reach.is_sealed(spawn.place) {
            table.warn(Reach::warning(&cast.kinds[usize::from(spawn.kind)]));
        }
    }
}

fn check_count(site: &Site<'_>) {
    let mut total = 0;
    for (spawn, table) in site.level.spawns.iter().zip(&site.spawn_tables) {
        total += spawn.count;
        if total > MAX_MONSTERS {
            return table.error(format!("the spawns of one map may total {MAX_MONSTERS} monsters"));
        }
    }
}
