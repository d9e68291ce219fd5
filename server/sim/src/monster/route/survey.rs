//! The route `survey`: round one obstacle in three straight legs.

use std::collections::BTreeSet;

use pincer_nav::{first_wall, is_clear};
use pincer_protocol::{Grid, TILE, Tile, Vec2};

use super::Heading;
use crate::monster::Actor;
use crate::monster::intent::Goal;

/// A larger mass of wall is not an obstacle to walk round.
const MAX_OBSTACLE_TILES: usize = 1024;
const REVIEW_MS: u32 = 300;
/// How long it pushes against bodies on a leg before it surveys again.
const PATIENCE_MS: u32 = 500;

#[derive(Default)]
pub(super) struct Survey {
    /// The ends of the first two legs, as far as they are still to be walked.
    corners: Vec<Vec2>,
    /// Where the goal was when they were laid out.
    surveyed_for: Vec2,
    /// With no corners: until when the straight line is trusted.
    clear_until: u32,
    /// After a failed survey: until when it does not try again.
    baffled_until: u32,
}

impl Survey {
    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().copied().chain((!self.corners.is_empty()).then_some(self.surveyed_for))
    }

    /// `None` where three legs will not do.
    pub(super) fn steer(&mut self, actor: &Actor, goal: &Goal) -> Option<Heading> {
        let (tick, origin) = (actor.world.tick, actor.origin());
        if let Some(&corner) = self.corners.first() {
            let is_hindered = actor.body.steering.is_hindered();
            let leg_has_ended =
                origin.is_within(corner, if is_hindered { TILE } else { TILE / 64 });
            if leg_has_ended {
                self.corners.remove(0);
            }
            let has_goal_moved = |distance| !goal.at.is_within(self.surveyed_for, distance);
            let is_off_course = tick >= self.clear_until
                && self.corners.first().is_some_and(|&next| !actor.can_walk(origin, next));
            if (leg_has_ended && has_goal_moved(TILE / 2))
                || has_goal_moved(8 * TILE)
                || is_off_course
                || actor.has_been_stalled(PATIENCE_MS)
            {
                self.corners.clear();
            }
            self.clear_until = if self.corners.is_empty() {
                0
            } else if tick >= self.clear_until {
                actor.world.after(REVIEW_MS)
            } else {
                self.clear_until
            };
        }
        if self.corners.is_empty()
            && (tick >= self.clear_until || !goal.at.is_within(self.surveyed_for, TILE))
        {
            if tick < self.baffled_until {
                return None;
            }
            let Some(corners) = lay_out(actor, goal.at) else {
                (self.clear_until, self.baffled_until) = (0, actor.world.after(REVIEW_MS));
                return None;
            };
            (self.corners, self.surveyed_for, self.clear_until) =
                (corners, goal.at, actor.world.after(REVIEW_MS));
        }
        Some(match self.corners[..] {
            [] => Heading::at_goal(goal),
            [corner] => Heading::at_corner(corner, corner.distance(goal.at), goal),
            [corner, next, ..] => {
                Heading::at_corner(corner, corner.distance(next) + next.distance(goal.at), goal)
            }
        })
    }
}

/// The corners of the way to `goal`: none if the line is clear.
fn lay_out(actor: &Actor, goal: Vec2) -> Option<Vec<Vec2>> {
    let (walls, radius, origin) = (actor.walls(), actor.body.radius, actor.origin());
    let Some(wall) = first_wall(walls, origin, goal, radius) else {
        return actor.can_walk(origin, goal).then(Vec::new);
    };
    let (first, last) = bounding_box(walls, Tile::at(walls.centre(wall)))?;
    let (low, high) = (first.corner(), last.corner() + Vec2::new(TILE, TILE));

    // The legs are worked out as if the obstacle were passed along x, and swapped if it is not.
    let separates = |me: i32, goal: i32, low: i32, high: i32| {
        (me < low && goal > high) || (me > high && goal < low)
    };
    let along_x = match (
        separates(origin.x, goal.x, low.x, high.x),
        separates(origin.y, goal.y, low.y, high.y),
    ) {
        (true, false) => true,
        (false, true) => false,
        _ => (goal - origin).major_axis().y == 0,
    };
    let swap = |point: Vec2| if along_x { point } else { Vec2::new(point.y, point.x) };
    let (me, there, low, high) = (swap(origin), swap(goal), swap(low), swap(high));
    let berth = (2 * radius + TILE - 1) / TILE * TILE / 2;
    let lane =
        if (me.y - low.y).abs() <= (me.y - high.y).abs() { low.y - berth } else { high.y + berth };
    let mut corners = [Vec2::new(me.x, lane), Vec2::new(there.x, lane)].map(swap);
    if actor.is_on_tiles() {
        corners = corners.map(|corner| actor.layer().point_of(actor.layer().node_at(corner)));
    }
    let legs = [(origin, corners[0]), (corners[0], corners[1]), (corners[1], goal)];
    let are_clear = legs
        .into_iter()
        .all(|(from, to)| is_clear(walls, from, to, radius) && actor.can_walk(from, to));
    are_clear.then(|| {
        corners.into_iter().filter(|&corner| !origin.is_within(corner, TILE / 64)).collect()
    })
}

/// The box round the square tiles with any wall in them that are joined to `start`, unless they
/// reach the map's edge.
fn bounding_box(walls: &Grid, start: Tile) -> Option<(Tile, Tile)> {
    let has_wall = |tile: Tile| !walls.is_open_around(tile.centre(), TILE / 2 - 1);
    let (mut first, mut last) = (start, start);
    let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(tile) = pending.pop() {
        if !walls.contains(walls.cell_at(tile.centre())) || seen.len() > MAX_OBSTACLE_TILES {
            return None;
        }
        first = Tile::new(first.column.min(tile.column), first.row.min(tile.row));
        last = Tile::new(last.column.max(tile.column), last.row.max(tile.row));
        let neighbours = (0..9).map(|n| tile.offset(n % 3 - 1, n / 3 - 1));
        pending
            .extend(neighbours.filter(|&neighbour| has_wall(neighbour) && seen.insert(neighbour)));
    }
    Some((first, last))
}
