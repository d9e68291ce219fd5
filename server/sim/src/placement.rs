//! Finds free floor for a body that is about to appear.

use std::collections::HashMap;

use pincer_nav::{Layer, LayerId, Region, TileRect};
use pincer_protocol::movement::fits;
use pincer_protocol::{Grid, Ground, TILE, Vec2};

use crate::body::{Body, Handle};
use crate::level::{Area, Place, Spawn};
use crate::rng::Rng;
use crate::rules::KindId;
use crate::world_view::WorldView;

const RANDOM_TRIES: u32 = 32;
/// Enough to lay out the largest horde round one point.
const MAX_RINGS: i32 = 512;
/// For this many rings, an overflow stays on its own side of the walls.
const RINGS_IN_REGION: i32 = 12;
const MAX_SPIRALS: usize = 16;
const PROMISE_CELL: i32 = 2 * TILE;

/// Places the bodies that appear between two rebuilds of the spatial index.
#[derive(Default)]
pub(crate) struct Placement {
    /// Centres and radii promised to the group that is being placed, under each cell that they touch.
    promised: HashMap<(i32, i32), Vec<(Vec2, i32)>>,
    /// The last few searches, which the next of the same kind at the same point carries on.
    spirals: Vec<Spiral>,
    /// Set when a search has found no room anywhere, so that the rest do not repeat it.
    full: bool,
}

impl Placement {
    /// For what may lie under a body, or stand where one does.
    pub(crate) fn ignoring_bodies() -> Self {
        Self { full: true, ..Self::default() }
    }

    /// Call when the spatial index has been rebuilt.
    pub(crate) fn forget(&mut self) {
        self.spirals.clear();
        self.full = false;
    }

    /// Call when a body leaves its spot, which a search may have passed over.
    pub(crate) fn note_vacancy(&mut self, body: &Body) {
        self.spirals.retain(|it| !it.centre.is_within(body.at, it.extent() + body.radius));
    }

    /// A point in `place` or as near to it as there is room, where `mover` itself is not in the
    /// way. On a full map bodies overlap, and the crowd sorts them out. `None` if the body fits
    /// nowhere at all.
    pub(crate) fn place(
        &mut self,
        world: &WorldView,
        kind: KindId,
        place: Place,
        mover: Option<Handle>,
        rng: &mut Rng,
    ) -> Option<Vec2> {
        let layer = mover.map_or(world.stage.layer(kind), |it| world.bodies[it.slot].layer);
        let footprint = Footprint { mover, ..Footprint::on(layer, world, kind) };
        self.find(world, &footprint, place, rng).or_else(|| footprint.any_floor())
    }

    /// Points for all of a spawn, clear of each other.
    pub(crate) fn place_group(
        &mut self,
        world: &WorldView,
        spawn: &Spawn,
        rng: &mut Rng,
    ) -> Vec<Vec2> {
        let radius = world.rules().kind(spawn.kind).radius;
        let spots = (0..spawn.count).map_while(|_| {
            let at = self.place(world, spawn.kind, spawn.place, None, rng)?;
            for cell in cells(at, radius) {
                self.promised.entry(cell).or_default().push((at, radius));
            }
            Some(at)
        });
        let spots = spots.collect();
        self.promised = HashMap::new();
        spots
    }

    fn find(
        &mut self,
        world: &WorldView,
        footprint: &Footprint,
        place: Place,
        rng: &mut Rng,
    ) -> Option<Vec2> {
        let map = world.ground().extent();
        let place = if place == Place::Anywhere { anywhere(world, rng) } else { place };
        let (corner, size) = match place {
            Place::At(point) => return self.nearest(world, footprint, point, None),
            Place::Area(Area { corner, size }) => (corner, size),
            Place::Anywhere => (Vec2::ZERO, map),
        };
        let region = footprint.layer.largest_region().filter(|_| {
            place == Place::Anywhere && world.rules().kind(footprint.kind).hero().is_some()
        });
        let mut drawn =
            (0..RANDOM_TRIES).filter_map(|_| footprint.stand(corner + rng.point(size), region));
        let is_safe =
            |at| !world.rules().harms(world.rules().kind(footprint.kind), world.ground(), at);
        drawn.find(|&at| is_safe(at) && self.is_free(world, at, footprint)).or_else(|| {
            let centre = if place == Place::Anywhere { rng.point(map) } else { corner + size / 2 };
            self.nearest(world, footprint, centre, region)
        })
    }

    fn nearest(
        &mut self,
        world: &WorldView,
        footprint: &Footprint,
        wish: Vec2,
        region: Option<Region>,
    ) -> Option<Vec2> {
        let is_same = |spiral: &Spiral| (spiral.centre, spiral.kind) == (wish, footprint.kind);
        let carried_on = self.spirals.iter().position(is_same).map(|it| self.spirals.remove(it));
        let mut spiral =
            carried_on.filter(|_| !self.full).unwrap_or_else(|| Spiral::new(footprint, wish));
        let own_region = footprint.layer.region(footprint.layer.node_at(wish));
        while let Some(point) = spiral.next() {
            let region = region.or(own_region.filter(|_| spiral.ring <= RINGS_IN_REGION));
            if let Some(at) =
                footprint.stand(point, region).filter(|&at| self.is_free(world, at, footprint))
            {
                if self.spirals.len() == MAX_SPIRALS {
                    self.spirals.remove(0);
                }
                self.spirals.push(spiral);
                return Some(at);
            }
        }
        if std::mem::replace(&mut self.full, true) {
            None
        } else {
            self.nearest(world, footprint, wish, region)
        }
    }

    fn is_free(&self, world: &WorldView, at: Vec2, footprint: &Footprint) -> bool {
        if self.full {
            return true;
        }
        let radius = footprint.radius;
        let overlaps =
            |other: Vec2, other_radius: i32| at.is_within(other, radius + other_radius - 1);
        let mut free = true;
        world.for_each_near(at, radius, |body| {
            let is_solid = body.is_alive() && Some(body.handle) != footprint.mover;
            free &= !(is_solid && overlaps(body.at, body.radius));
        });
        let mut promised = cells(at, radius).filter_map(|cell| self.promised.get(&cell)).flatten();
        free && !promised.any(|&(other, other_radius)| overlaps(other, other_radius))
    }
}

/// One of the level's areas for what appears anywhere, with a chance in proportion to its size.
fn anywhere(world: &WorldView, rng: &mut Rng) -> Place {
    let areas = &world.stage.level().anywhere;
    if areas.is_empty() {
        return Place::Anywhere;
    }
    let size = |area: &Area| (area.size.x / TILE).max(1) * (area.size.y / TILE).max(1);
    let mut left = rng.below(areas.iter().map(size).sum::<i32>() as u32) as i32;
    let drawn = areas.iter().find(|area| {
        left -= size(area);
        left < 0
    });
    drawn.copied().map_or(Place::Anywhere, Place::Area)
}

/// The nearest point to `at` where one of this kind is clear of walls.
pub(crate) fn nearest_floor(world: &WorldView, kind: KindId, at: Vec2) -> Option<Vec2> {
    Footprint::on(world.stage.layer(kind), world, kind).nearest_floor(at)
}

/// The same for one body, which may cross what its kind does not.
pub(crate) fn nearest_floor_for(world: &WorldView, body: &Body, at: Vec2) -> Option<Vec2> {
    Footprint::on(body.layer, world, body.kind).nearest_floor(at)
}

/// The part of a place that is on the map, or else the nearest point that is.
pub(crate) fn confine(place: Place, ground: &Ground) -> Place {
    match place {
        Place::At(point) => Place::At(on_map(point, ground)),
        Place::Area(Area { corner, size }) => {
            let far = |start: i32, length: i32| start.saturating_add(length.max(0));
            let far_corner =
                on_map(Vec2::new(far(corner.x, size.x), far(corner.y, size.y)), ground);
            let corner = on_map(corner, ground);
            Place::Area(Area { corner, size: far_corner - corner })
        }
        Place::Anywhere => place,
    }
}

/// The nearest point that is on the map.
pub(crate) fn on_map(point: Vec2, ground: &Ground) -> Vec2 {
    let Vec2 { x: width, y: height } = ground.extent();
    Vec2::new(point.x.clamp(0, width - 1), point.y.clamp(0, height - 1))
}

fn cells(at: Vec2, radius: i32) -> impl Iterator<Item = (i32, i32)> {
    let span =
        move |centre: i32| (centre - radius) / PROMISE_CELL..=(centre + radius) / PROMISE_CELL;
    span(at.y).flat_map(move |row| span(at.x).map(move |column| (column, row)))
}

/// What a kind asks of the ground that it stands on.
struct Footprint<'a> {
    kind: KindId,
    radius: i32,
    on_tiles: bool,
    walls: &'a Grid,
    layer: &'a Layer,
    /// The body itself, if it is already on the map.
    mover: Option<Handle>,
}

impl<'a> Footprint<'a> {
    fn on(layer: LayerId, world: &WorldView<'a>, kind: KindId) -> Self {
        let stats = world.rules().kind(kind);
        let (walls, layer) = (world.map.walls(layer), world.map.layer(layer));
        Self {
            kind,
            radius: stats.footprint(),
            on_tiles: stats.is_on_tiles(),
            walls,
            layer,
            mover: None,
        }
    }

    /// `point` itself if the body can stand there, or else its node.
    fn stand(&self, point: Vec2, region: Option<Region>) -> Option<Vec2> {
        let (layer, node) = (self.layer, self.layer.node_at(point));
        let as_it_is = || !self.on_tiles && fits(self.walls, point, self.radius);
        let is_wanted =
            |node| layer.region(node).is_some_and(|it| region.is_none_or(|wanted| wanted == it));
        if layer.is_open(node) {
            return is_wanted(node).then(|| if as_it_is() { point } else { layer.point_of(node) });
        }
        // A round body can stand closer to a corner or a slanted wall than any node.
        (as_it_is() && TileRect::around(node, 1).tiles().any(is_wanted)).then_some(point)
    }

    fn nearest_floor(&self, at: Vec2) -> Option<Vec2> {
        Spiral::new(self, at).find_map(|point| self.stand(point, None)).or_else(|| self.any_floor())
    }

    fn any_floor(&self) -> Option<Vec2> {
        let node = TileRect::of(self.layer.nodes()).tiles().find(|&node| self.layer.is_open(node));
        node.map(|node| self.layer.point_of(node))
    }
}

/// The points of a square lattice, in order of distance from its centre.
struct Spiral {
    centre: Vec2,
    kind: KindId,
    radius: i32,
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
        let diagonal = footprint.walls.extent().length();
        let last_ring = (diagonal / spacing + 1).min(MAX_RINGS);
        Self {
            centre,
            kind: footprint.kind,
            radius: footprint.radius,
            spacing,
            ring: 0,
            last_ring,
            pending: vec![Vec2::ZERO],
        }
    }

    /// How far out a body at a point so far tried can reach, even if moved to a tile's centre.
    fn extent(&self) -> i32 {
        self.ring * self.spacing + TILE + self.radius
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
