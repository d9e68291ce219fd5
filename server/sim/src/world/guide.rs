//! Finding a hero's way, for a player who is only a test.

use pincer_nav::{NavMap, Progress, Query, Search};
use pincer_protocol::movement::{self, HeroGait};
use pincer_protocol::{EntityId, TILE, Vec2};

use super::World;
use crate::body::Body;
use crate::level::{Door, DoorTrigger};

/// How near a hero who walks freely can be sure to get to a point.
const NEAR_ENOUGH: i32 = TILE / 16;
/// How far from a point the floor that stands for it may be.
const SNAP: i32 = TILE;

/// What a hero's player should do to get somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guidance {
    /// Nothing, since it is there.
    Arrived,
    /// Send this as an input's movement.
    Move(Vec2),
    /// There is no way.
    Lost,
}

impl World {
    /// The next move toward being `within` some distance of `goal`, or on tiles, on its tile.
    pub fn guide(&self, hero: EntityId, goal: Vec2, within: i32) -> Option<Guidance> {
        let body = self.bodies.find(hero)?;
        let gait = body.stats().hero()?.gait;
        let is_on_tiles = matches!(gait, HeroGait::Tile | HeroGait::TileFourWay);
        let tiling = self.ground().tiling();
        let goal = if is_on_tiles { tiling.centre(tiling.tile_at(goal)) } else { goal };
        if body.steering.bound_for.is_some() {
            return Some(Guidance::Move(Vec2::ZERO));
        }
        if body.at.is_within(goal, within.max(NEAR_ENOUGH)) && self.can_hit(body.at, goal) {
            return Some(Guidance::Arrived);
        }
        let waypoint = waypoint(&self.map, body, goal, is_on_tiles)
            .or_else(|| waypoint(&self.with_doors_that_open(), body, goal, is_on_tiles));
        Some(waypoint.map_or(Guidance::Lost, |to| match is_on_tiles {
            // At full tilt it would run on past the next centre.
            true => Guidance::Move((to - body.at).with_length(TILE * 7 / 8)),
            false => {
                Guidance::Move((to - body.at).at_most(body.step).scaled(TILE, body.step.max(1)))
            }
        }))
    }

    /// The map as it would be to one who waits at each door.
    fn with_doors_that_open(&self) -> NavMap {
        let (mut map, doors) = (self.map.clone(), self.stage.level().doors.iter());
        map.set_doors(
            doors.filter(|it| it.trigger != DoorTrigger::Command).flat_map(Door::tiles),
            true,
        );
        map
    }
}

/// The farthest point on the route that the body can walk straight to.
fn waypoint(map: &NavMap, body: &Body, goal: Vec2, is_on_tiles: bool) -> Option<Vec2> {
    let (layer, walls) = (map.layer(body.layer), map.walls(body.layer));
    let is_clear = |to: Vec2| movement::advance(walls, body.at, body.radius, to - body.at) == to;
    if !is_on_tiles && is_clear(goal) {
        return Some(goal);
    }
    let from =
        layer.nearest_node(body.at, SNAP, |it| layer.is_open(it) && is_clear(layer.point_of(it)));
    let to = layer.nearest_node(goal, SNAP, |it| layer.is_open(it))?;
    let mut search = Search::default();
    search.start(Query::new(from?, to));
    while search.advance(layer, &mut { u32::MAX }) == Progress::Pending {}
    let points = || search.path().iter().map(|&node| layer.point_of(node));
    let next = points().skip(1).take(if is_on_tiles { 1 } else { usize::MAX });
    let farthest = next.take_while(|&point| is_clear(point)).last();
    // At the route's end, it still tries for a goal that lies against a wall.
    farthest.or(points().next().map(|first| if first == body.at { goal } else { first }))
}
