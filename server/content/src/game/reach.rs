//! Warns of monsters that no hero can walk to, even with every door open.

use std::collections::HashSet;

use pincer_nav::{Region, Size, Terrain, TileRect};
use pincer_protocol::{Tile, Vec2};
use pincer_sim::level::Place;
use pincer_sim::rules::Kind;
use pincer_sim::scenario::Scenario;

use super::maps::Site;
use crate::problem::quoted;

/// Tiles that are looked at in all. Spawns past it get the benefit of the doubt.
const BUDGET: usize = 1 << 25;

pub(super) fn check(site: &Site<'_>, kinds: &[Kind], scenario: Option<&Scenario>) {
    let level = &site.level;
    if level.walls.wall_count() == 0 {
        return;
    }
    let terrain = Terrain::new(level.walls.clone(), &[], &[]);
    let layer = terrain.layer(Size::ONE);
    let regions = |place| tiles(place).filter_map(|tile| layer.region(tile));

    let mut starts = level.entries.clone();
    starts.extend(scenario.iter().flat_map(|it| &it.heroes).map(|hero| Place::At(hero.at)));
    let mut reached: HashSet<Region> = starts.into_iter().flat_map(regions).collect();
    if reached.is_empty() {
        reached.extend(layer.largest_region());
    }

    let mut budget = BUDGET;
    for (spawn, table) in level.spawns.iter().zip(&site.spawn_tables) {
        let Some(left) = budget.checked_sub(tiles(spawn.place).count()) else { return };
        budget = left;
        // With no floor in its place, a spawn moves, and only the simulation knows where to.
        let mut regions = regions(spawn.place).peekable();
        if regions.peek().is_some() && !regions.any(|region| reached.contains(&region)) {
            let name = quoted(&kinds[usize::from(spawn.kind)].name);
            table.warn(format!("this {name} is sealed off: no way leads to it from the heroes"));
        }
    }
}

/// The tiles that a place touches; none for anywhere.
fn tiles(place: Place) -> impl Iterator<Item = Tile> {
    let corners = match place {
        Place::At(point) => Some([point, point]),
        Place::Area { corner, size } => Some([corner, corner + size - Vec2::new(1, 1)]),
        Place::Anywhere => None,
    };
    corners.into_iter().flat_map(|corners| {
        let [first, last] = corners.map(Tile::at);
        TileRect { first, last }.tiles()
    })
}
