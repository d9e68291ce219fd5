//! Where everyone went and where blows landed, kept as few points as a picture needs.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::{Entity, EntityId, EventKind, State, TILE, Vec2};
use pincer_sim::World;
use pincer_sim::rules::HERO;

/// Points and hits in one picture. No more are recorded past it.
const MAX_MARKS: usize = 1_000_000;
/// How far a drawn line may stray from the true one.
const TOLERANCE: i32 = TILE / 40;
/// Hits are rounded to this, so that those on one spot are drawn once.
const HIT_GRAIN: i32 = TILE / 10;

#[derive(Default)]
pub(super) struct Trails {
    by_entity: BTreeMap<EntityId, Trail>,
    /// The `[x, y]` of a hit's source, and of the place where it landed.
    pub(super) hits: BTreeSet<[[i32; 2]; 2]>,
    /// The tick at which recording stopped, if it did.
    pub(super) full_at: Option<u32>,
    points: usize,
}

struct Trail {
    /// The entity as it was last seen.
    last: Entity,
    legs: Vec<Leg>,
}

/// A stretch of a trail in one state.
struct Leg {
    /// `None` for a hero's.
    state: Option<State>,
    points: Vec<Vec2>,
    /// The direction in which the last line set out.
    heading: Vec2,
}

impl Trails {
    pub(super) fn record(&mut self, world: &World) {
        if self.points + self.hits.len() >= MAX_MARKS {
            self.full_at.get_or_insert(world.tick());
            return;
        }
        let rules = world.stage().rules();
        for entity in world.entities().filter(|it| rules.kind(it.kind).item().is_none()) {
            let trail = self.by_entity.entry(entity.id);
            self.points += trail.or_insert(Trail { last: entity, legs: Vec::new() }).extend(entity);
        }
        for event in world.events() {
            if let EventKind::Hit { by, target, .. } = event.kind
                && let (Some(by), Some(target)) = (self.last_seen(by), self.last_seen(target))
            {
                let radius = world.stage().rules().kind(target.kind).radius;
                let edge = target.at + (by.at - target.at).with_length(radius);
                let round = |part: i32| (part + HIT_GRAIN / 2) / HIT_GRAIN * HIT_GRAIN;
                self.hits.insert([by.at, edge].map(|point| [point.x, point.y].map(round)));
            }
        }
    }

    /// Where each entity first appeared.
    pub(super) fn starts(&self) -> impl Iterator<Item = Vec2> {
        self.by_entity.values().map(|trail| trail.legs[0].points[0])
    }

    /// What monsters walked in a state, or with `None` what heroes walked.
    pub(super) fn lines(&self, state: Option<State>) -> impl Iterator<Item = &[Vec2]> {
        let legs = self.by_entity.values().flat_map(|trail| &trail.legs);
        legs.filter(move |leg| leg.state == state && leg.points.len() > 1).map(|leg| &*leg.points)
    }

    fn last_seen(&self, id: EntityId) -> Option<Entity> {
        self.by_entity.get(&id).map(|trail| trail.last)
    }
}

impl Trail {
    /// Returns the number of points that were added.
    fn extend(&mut self, now: Entity) -> usize {
        let before = std::mem::replace(&mut self.last, now);
        let state = (now.kind != HERO).then_some(now.state);
        let respawned = before.state == State::Dead && now.state != State::Dead;
        if let Some(leg) = self.legs.last_mut().filter(|leg| leg.state == state && !respawned) {
            return usize::from(leg.extend(drawn_at(now)));
        }
        let start = drawn_at(if respawned { now } else { before });
        let mut leg = Leg { state, points: vec![start], heading: Vec2::ZERO };
        let added = 1 + usize::from(leg.extend(drawn_at(now)));
        self.legs.push(leg);
        added
    }
}

/// Height is drawn upward, at half its size, so that a hop shows as an arc.
fn drawn_at(entity: Entity) -> Vec2 {
    entity.at - Vec2::new(0, entity.z / 2)
}

impl Leg {
    /// Stretches the last line to `point` if that is on its way. Returns whether it added a point.
    fn extend(&mut self, point: Vec2) -> bool {
        match &mut self.points[..] {
            [.., last] if last.is_within(point, TOLERANCE) => false,
            [.., start, last] if is_ahead(*start, self.heading, *last, point) => {
                *last = point;
                false
            }
            points => {
                self.heading = points.last().map_or(Vec2::ZERO, |&last| point - last);
                self.points.push(point);
                true
            }
        }
    }
}

/// Whether `point` lies beyond `last` on the line from `start`.
fn is_ahead(start: Vec2, heading: Vec2, last: Vec2, point: Vec2) -> bool {
    let stray = heading.cross(point - start).abs();
    heading.dot(point - last) > 0 && stray <= i64::from(TOLERANCE) * i64::from(heading.length())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leg_through(tiles: &[(f64, f64)]) -> Vec<[f64; 2]> {
        let mut leg = Leg { state: None, points: Vec::new(), heading: Vec2::ZERO };
        for &(x, y) in tiles {
            leg.extend(Vec2::from_tiles(x, y));
        }
        leg.points.into_iter().map(Vec2::to_tiles).collect()
    }

    #[test]
    fn only_turning_points_are_kept() {
        let walk = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.0), (2.0, 0.0), (2.0, 1.0), (2.0, 2.0)];
        assert_eq!(leg_through(&walk), [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0]]);
    }

    #[test]
    fn an_about_turn_is_kept() {
        let walk = [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (1.0, 0.0)];
        assert_eq!(leg_through(&walk), [[0.0, 0.0], [2.0, 0.0], [1.0, 0.0]]);
    }
}
