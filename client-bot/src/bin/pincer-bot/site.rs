//! One map, and the way to its portals. All the bots on it share one copy.

use std::collections::VecDeque;
use std::sync::OnceLock;

use pincer_protocol::message::{Blocks, Map, Portal, Welcome};
use pincer_protocol::movement::{advance, fits};
use pincer_protocol::{DecodeError, Grid, Replica, Surfaces, TILE, Tile, Vec2, to_units};

const UNREACHED: u32 = u32::MAX;

pub(crate) struct Site {
    /// An empty view, whose ground the bots' own replicas share.
    pub(crate) replica: Replica,
    stops_shots: Surfaces,
    /// That of the plain hero, but no more than fits on a tile.
    radius: i32,
    /// Whether heroes enter the game here.
    pub(crate) is_first: bool,
    /// The portals worth taking, each as its first and its last point.
    exits: Vec<[Vec2; 2]>,
    /// Row by row, the steps from each tile to the nearest exit.
    steps: OnceLock<Vec<u32>>,
    source: Map,
}

impl Site {
    pub(crate) fn new(game: &Welcome, map: &Map) -> Result<Self, DecodeError> {
        let replica = Replica::for_map(game, map)?;
        let first_map = game.maps.first().unwrap_or(&map.name).as_str();
        let leads_on = |portal: &Portal| portal.to != first_map;
        let any_leads_on = map.portals.iter().any(leads_on);
        let exits = map.portals.iter().filter(|portal| leads_on(portal) == any_leads_on);
        let [right, bottom] = replica.plane().extent().to_tiles();
        let point = |x: f64, y: f64| Vec2::from_tiles(x.clamp(0.0, right), y.clamp(0.0, bottom));
        let corners = |&Portal { area: [x, y, width, height], .. }| {
            [point(x, y), point(x + width, y + height) - Vec2::new(1, 1)]
        };
        Ok(Self {
            replica,
            stops_shots: Blocks::Shots.surfaces(&game.terrains),
            radius: game.kinds.first().map_or(1, |hero| to_units(hero.radius).clamp(1, TILE / 2)),
            is_first: map.name == first_map,
            exits: exits.map(corners).collect(),
            steps: OnceLock::new(),
            source: map.clone(),
        })
    }

    pub(crate) fn is_of(&self, map: &Map) -> bool {
        self.source == *map
    }

    /// Whether a shot would get from one point to another, over water for example.
    pub(crate) fn can_shoot(&self, seen: &Replica, from: Vec2, to: Vec2) -> bool {
        let Some(ground) = seen.ground() else { return true };
        let probes = from.distance(to) / (TILE / 8) + 1;
        let mut points = (1..probes).map(|probe| from + (to - from).scaled(probe, probes));
        points.all(|point| !self.stops_shots.contains(ground.surface_at(point)))
    }

    /// The walk from a tile to the nearest exit with every door open, if there is one.
    pub(crate) fn steps_to_exit(&self, tile: Tile) -> Option<u32> {
        if self.exits.is_empty() || !self.replica.grid().contains(tile) {
            return None;
        }
        let steps = self.steps.get_or_init(|| self.flood());
        Some(steps[self.index_of(tile)]).filter(|&steps| steps != UNREACHED)
    }

    /// The centre of an exit that comes within `margin` of a point.
    pub(crate) fn exit_near(&self, at: Vec2, margin: i32) -> Option<Vec2> {
        let is_near = |[first, last]: &&[Vec2; 2]| {
            (first.x - margin..=last.x + margin).contains(&at.x)
                && (first.y - margin..=last.y + margin).contains(&at.y)
        };
        self.exits.iter().find(is_near).map(|&[first, last]| (first + last) / 2)
    }

    fn flood(&self) -> Vec<u32> {
        let (grid, plane) = (self.replica.grid(), self.replica.plane());
        let tiling = plane.tiling();
        let mut steps = vec![UNREACHED; (grid.width() * grid.height()) as usize];
        let mut queue = VecDeque::new();
        let mut reach = |from: Tile, tile: Tile, count: u32, queue: &mut VecDeque<_>| {
            if grid.contains(tile)
                && steps[self.index_of(tile)] == UNREACHED
                && can_step(plane, tiling.centre(from), tile, self.radius)
            {
                steps[self.index_of(tile)] = count;
                queue.push_back((tile, count));
            }
        };
        for corners in &self.exits {
            let [first, last] = corners.map(|corner| tiling.tile_at(corner));
            for row in first.row..=last.row {
                for column in first.column.min(last.column)..=last.column.max(first.column) {
                    reach(Tile::new(column, row), Tile::new(column, row), 0, &mut queue);
                }
            }
        }
        while let Some((tile, count)) = queue.pop_front() {
            tiling.neighbours(tile).for_each(|next| reach(tile, next, count + 1, &mut queue));
        }
        steps
    }

    fn index_of(&self, tile: Tile) -> usize {
        (tile.row * self.replica.grid().width() + tile.column) as usize
    }
}

/// Whether a body can walk to the centre of a tile from the next one.
pub(crate) fn can_step(plane: &Grid, from: Vec2, to: Tile, radius: i32) -> bool {
    let centre = plane.tiling().centre(to);
    if plane.cell() == TILE {
        return !plane.is_wall(to) && (radius <= TILE / 2 || fits(plane, centre, radius));
    }
    fits(plane, centre, radius) && is_clear(plane, from, centre, radius)
}

pub(crate) fn is_clear(plane: &Grid, from: Vec2, to: Vec2, radius: i32) -> bool {
    advance(plane, from, radius, to - from) == to
}
