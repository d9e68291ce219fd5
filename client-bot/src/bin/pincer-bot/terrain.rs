//! One map, and the way to its portals. All the bots on it share one copy.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use pincer_protocol::message::{Map, Portal};
use pincer_protocol::{DecodeError, Grid, TILE, Tile, Vec2};

pub(crate) const NEIGHBOURS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const UNREACHED: u32 = u32::MAX;

pub(crate) struct Terrain {
    pub(crate) grid: Arc<Grid>,
    /// Whether heroes enter the game here.
    pub(crate) is_first: bool,
    /// The portals worth taking, each as its first and its last point.
    exits: Vec<[Vec2; 2]>,
    /// Row by row, the steps from each tile to the nearest exit.
    steps: OnceLock<Vec<u32>>,
    source: Map,
}

impl Terrain {
    pub(crate) fn new(map: &Map, first_map: &str) -> Result<Self, DecodeError> {
        let grid = map.grid().ok_or(DecodeError::Malformed("the map does not add up"))?;
        let leads_on = |portal: &Portal| portal.to != first_map;
        let any_leads_on = map.portals.iter().any(leads_on);
        let exits = map.portals.iter().filter(|portal| leads_on(portal) == any_leads_on);
        let point = |x: f64, y: f64| {
            Vec2::from_tiles(x.clamp(0.0, map.width.into()), y.clamp(0.0, map.height.into()))
        };
        let corners = |&Portal { area: [x, y, width, height], .. }| {
            [point(x, y), point(x + width, y + height) - Vec2::new(1, 1)]
        };
        Ok(Self {
            grid: Arc::new(grid),
            is_first: map.name == first_map,
            exits: exits.map(corners).collect(),
            steps: OnceLock::new(),
            source: map.clone(),
        })
    }

    pub(crate) fn is_of(&self, map: &Map) -> bool {
        self.source == *map
    }

    /// The walk from a tile to the nearest exit with every door open, if there is one.
    pub(crate) fn steps_to_exit(&self, tile: Tile) -> Option<u32> {
        if self.exits.is_empty() || !self.grid.contains(tile) {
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
        let mut steps = vec![UNREACHED; (self.grid.width() * self.grid.height()) as usize];
        let mut queue = VecDeque::new();
        let mut reach = |tile: Tile, count: u32, queue: &mut VecDeque<_>| {
            if !self.grid.is_wall(tile) && steps[self.index_of(tile)] == UNREACHED {
                steps[self.index_of(tile)] = count;
                queue.push_back((tile, count));
            }
        };
        for [first, last] in &self.exits {
            for row in first.y / TILE..=last.y / TILE {
                for column in first.x / TILE..=last.x / TILE {
                    reach(Tile::new(column, row), 0, &mut queue);
                }
            }
        }
        while let Some((tile, count)) = queue.pop_front() {
            for (across, down) in NEIGHBOURS {
                reach(tile.offset(across, down), count + 1, &mut queue);
            }
        }
        steps
    }

    fn index_of(&self, tile: Tile) -> usize {
        (tile.row * self.grid.width() + tile.column) as usize
    }
}
