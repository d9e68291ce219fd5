//! Finds free floor for a body that is about to appear.

use std::collections::HashMap;

use pincer_nav::{Layer, Region};
use pincer_protocol::movement::{HeroGait, fits};
use pincer_protocol::{Grid, TILE, Vec2};

use crate::dice::Dice;
use crate::level::Place;
use crate::rules::{Gait, HERO, KindId, Role};
use crate::scene::Scene;

const RANDOM_TRIES: u32 = 32;
/// Enough to lay out the largest horde round one point.
const MAX_RINGS: i32 = 512;
/// For this many rings, an overflow stays on its own side of the walls.
const RINGS_IN_REGION: i32 = 12;
const NEWCOMER_CELL: i32 = 2 * TILE;

/// Places the bodies that appear between one census and the next.
#[derive(Default)]
pub(crate) struct Placement {
    /// Centres and radii that the census does not know yet, under each cell that they touch.
    newcomers: HashMap<(i32, i32), Vec<(Vec2, i32)>>,
    /// The last search, which the next of the same group carries on.
    spiral: Option<Spiral>,
    /// Set when a search has found no room anywhere, so that the rest do not repeat it.
    full: bool,
}

impl Placement {
    /// Call after each census.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }

    /// A point in `place` or as near to it as there is room. On a full map bodies overlap, and
    /// the crowd sorts them out. `None` if the body fits nowhere at all.
    pub(crate) fn place(
        &mut self,
        scene: &Scene,
        kind: KindId,
        place: Place,
        dice: &mut Dice,
    ) -> Option<Vec2> {
        let footprint = Footprint::of(scene, kind);
        let at = self.find(scene, &footprint, place, dice).or_else(|| footprint.any_floor())?;
        for cell in cells(at, footprint.radius) {
            self.newcomers.entry(cell).or_default().push((at, footprint.radius));
        }
        Some(at)
    }

    fn find(
        &mut self,
        scene: &Scene,
        footprint: &Footprint,
        place: Place,
        dice: &mut Dice,
    ) -> Option<Vec2> {
        let map = Vec2::new(scene.walls().width(), scene.walls().height()) * TILE;
        let (corner, size) = match place {
            Place::At(point) => return self.nearest(scene, footprint, point, None),
            Place::Area { corner, size } => (corner, size),
            Place::Anywhere => (Vec2::ZERO, map),
        };
        let region = footprint
            .layer
            .largest_region()
            .filter(|_| place == Place::Anywhere && footprint.kind == HERO);
        let mut drawn =
            (0..RANDOM_TRIES).filter_map(|_| footprint.stand(corner + dice.point(size), region));
        drawn.find(|&at| self.is_free(scene, at, footprint.radius)).or_else(|| {
            let centre = if place == Place::Anywhere { dice.point(map) } else { corner + size / 2 };
            self.nearest(scene, footprint, centre, region)
        })
    }

    fn nearest(
        &mut self,
        scene: &Scene,
        footprint: &Footprint,
        wish: Vec2,
        region: Option<Region>,
    ) -> Option<Vec2> {
        let carried_on = self
            .spiral
            .take()
            .filter(|spiral| (spiral.centre, spiral.kind) == (wish, footprint.kind));
        let mut spiral =
            carried_on.filter(|_| !self.full).unwrap_or_else(|| Spiral::new(footprint, wish));
        let own_region = footprint.layer.region(footprint.layer.node_at(wish));
        while let Some(point) = spiral.next() {
            let region = region.or(own_region.filter(|_| spiral.ring <= RINGS_IN_REGION));
            if let Some(at) = footprint
                .stand(point, region)
                .filter(|&at| self.is_free(scene, at, footprint.radius))
            {
                self.spiral = Some(spiral);
                return Some(at);
            }
        }
        if std::mem::replace(&mut self.full, true) {
            None
        } else {
            self.nearest(scene, footprint, wish, region)
        }
    }

    fn is_free(&self, scene: &Scene, at: Vec2, radius: i32) -> bool {
        if self.full {
            return true;
        }
        let overlaps =
            |other: Vec2, other_radius: i32| at.is_within(other, radius + other_radius - 1);
        let mut free = true;
        scene.census.maybe_near(at, radius, |marker| {
            free &= !scene
                .bodies
                .in_slot(marker.slot)
                .is_some_and(|body| body.is_alive() && overlaps(body.at, body.radius));
        });
        let mut newcomers =
            cells(at, radius).filter_map(|cell| self.newcomers.get(&cell)).flatten();
        free && !newcomers.any(|&(other, other_radius)| overlaps(other, other_radius))
    }
}

/// The nearest point to `at` where a body of this kind is clear of walls.
pub(crate) fn nearest_floor(scene: &Scene, kind: KindId, at: Vec2) -> Option<Vec2> {
    let footprint = Footprint::of(scene, kind);
    Spiral::new(&footprint, at).find_map(|point| footprint.stand(point, None))
}

fn cells(at: Vec2, radius: i32) -> impl Iterator<Item = (i32, i32)> {
    let span =
        move |centre: i32| (centre - radius) / NEWCOMER_CELL..=(centre + radius) / NEWCOMER_CELL;
    span(at.y).flat_map(move |row| span(at.x).map(move |column| (column, row)))
}

/// What a kind asks of the ground that it stands on.
struct Footprint<'a> {
    kind: KindId,
    radius: i32,
    on_tiles: bool,
    walls: &'a Grid,
    layer: &'a Layer,
}

impl<'a> Footprint<'a> {
    fn of(scene: &Scene<'a>, kind: KindId) -> Self {
        let stats = scene.rules().kind(kind);
        let on_tiles = match &stats.role {
            Role::Monster(brain) => matches!(brain.gait, Gait::Tile { .. }),
            Role::Hero(hero) => matches!(hero.gait, HeroGait::Tile | HeroGait::TileFourWay),
            Role::Item(_) => false,
        };
        let layer = scene.terrain.layer(scene.stage.traits(kind).size);
        Self { kind, radius: stats.radius, on_tiles, walls: scene.walls(), layer }
    }

    /// `point` itself if the body can stand there, or else the centre of its tile.
    fn stand(&self, point: Vec2, region: Option<Region>) -> Option<Vec2> {
        let node = self.layer.node_at(point);
        let found = self.layer.region(node)?;
        let as_it_is = !self.on_tiles && fits(self.walls, point, self.radius);
        region
            .is_none_or(|wanted| wanted == found)
            .then(|| if as_it_is { point } else { self.layer.point_of(node) })
    }

    fn any_floor(&self) -> Option<Vec2> {
        let mut corners = (0..self.walls.height())
            .flat_map(|row| (0..self.walls.width()).map(move |column| (column, row)));
        corners.find_map(|(column, row)| {
            self.stand(self.layer.point_of(pincer_protocol::Tile::new(column, row)), None)
        })
    }
}

/// The points of a square lattice, in order of distance from its centre.
struct Spiral {
    centre: Vec2,
    kind: KindId,
    spacing: i32,
    ring: i32,
    last_ring: i32,
    /// What is left of this ring, the nearest last.
    pending: Vec<Vec2>,
}

impl Spiral {
    fn new(footprint: &Footprint, centre: Vec2) -> Self {
        let spacing = if footprint.on_tiles {
            TILE
        } else {
            (2 * footprint.radius + TILE / 32).clamp(TILE / 4, TILE)
        };
        let diagonal =
            (Vec2::new(footprint.walls.width(), footprint.walls.height()) * TILE).length();
        let last_ring = (diagonal / spacing + 1).min(MAX_RINGS);
        Self {
            centre,
            kind: footprint.kind,
            spacing,
            ring: 0,
            last_ring,
            pending: vec![Vec2::ZERO],
        }
    }

    fn widen(&mut self) {
        let (inner, outer) = (self.ring * self.ring, (self.ring + 1) * (self.ring + 1));
        self.ring += 1;
        for y in -self.ring..=self.ring {
            let least = if inner < y * y { 0 } else { (inner - y * y).isqrt() + 1 };
            for x in least..=(outer - y * y).isqrt() {
                self.pending.push(Vec2::new(x, y));
                self.pending.extend((x > 0).then_some(Vec2::new(-x, y)));
            }
        }
        self.pending.sort_by_key(|point| -point.dot(*point));
    }
}

impl Iterator for Spiral {
    type Item = Vec2;

    fn next(&mut self) -> Option<Vec2> {
        if self.pending.is_empty() && self.ring < self.last_ring {
            self.widen();
        }
        Some(self.centre + self.pending.pop()? * self.spacing)
    }
}
