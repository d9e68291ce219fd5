//! The route `shortest`.
//!
//! A route is a list of corners. The monster cuts to a later corner as soon as it can walk there,
//! and the tail is mended as the goal moves. A new route is looked for only when the goal has
//! drifted far, and is taken only if it is clearly shorter, so a monster does not dither.
//!
//! Lengths are [times](pincer_nav::Layer), so slow ground counts for more.

use std::collections::VecDeque;

use pincer_nav::{Progress, Query, TileRect};
use pincer_protocol::{TILE, Tile, Vec2};

use super::Heading;
use crate::monster::foothold::{Foothold, foothold, foothold_by, own_node};
use crate::monster::intent::Goal;
use crate::monster::map_changes::Relevance;
use crate::monster::navigator::Access;
use crate::monster::{Actor, Navigator, gait};
use crate::rules::Gait;

const REVIEW_MS: u32 = 300;
/// A goal that moves this far at once is another goal.
const JUMP: i32 = 4 * TILE;
/// The least drift of the goal that calls for a new search; on a long route, an eighth of it.
const DRIFT: i32 = 2 * TILE;
/// The most corners that are cut, at either end, in one review.
const MAX_CUTS: usize = 4;
/// The time that a shortcut may seem to lose, by rounding.
const LEEWAY: i32 = TILE / 32;
const MAX_SECOND_WAY: i32 = 256 * TILE;

#[derive(Default)]
pub(super) struct Shortest {
    status: Status,
    corners: VecDeque<Vec2>,
    /// The length of the way from the first corner to the last.
    length: i32,
    /// The first corner and the length of the way on from it, so that most ticks read no list.
    next: Option<(Vec2, i32)>,
    /// Where the goal was at the last review, and the nearest to it that the body can stand.
    goal: Vec2,
    end: Option<Foothold>,
    /// The goal has slipped out of the last corner's sight.
    is_broken: bool,
    /// Where the goal was at the last search.
    searched_for: Vec2,
    avoid: Option<TileRect>,
    next_review: u32,
    map_version: u32,
    /// What has changed on the map since the last review.
    news: Relevance,
    /// Whether no wall is between it and the end, though a way round slow ground may be quicker.
    has_line: bool,
    is_in_line: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unknown,
    Searching,
    Known,
    Lost,
}

impl Shortest {
    pub(super) fn forget(&mut self) {
        if self.status != Status::Unknown {
            self.drop_corners(Status::Unknown);
        }
    }

    pub(super) fn is_lost(&self) -> bool {
        self.status == Status::Lost
    }

    pub(super) fn is_detouring(&self) -> bool {
        self.status == Status::Searching || !self.corners.is_empty()
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().copied().chain((!self.corners.is_empty()).then_some(self.goal))
    }

    pub(super) fn steer(
        &mut self,
        actor: &Actor,
        goal: &Goal,
        navigator: &mut Access,
    ) -> Option<Heading> {
        if goal.avoid != self.avoid || !goal.at.is_within(self.goal, JUMP) {
            self.forget();
        }
        if self.map_version != navigator.map_version() {
            self.read_news(actor, navigator);
        }
        let is_due = self.status == Status::Unknown
            || self.next_review <= actor.world.tick
            || self.news != Relevance::None
            || !goal.at.is_within(self.goal, TILE * 3 / 2);
        if is_due {
            self.review(actor, goal, navigator);
            self.note_next();
        } else if self
            .next
            .is_some_and(|(corner, _)| actor.origin().is_within(corner, TILE + actor.body.step))
        {
            self.cut_corners(actor);
            self.note_next();
        }
        self.heading(actor, goal)
    }

    /// The rest of steering, for one that the navigator refused.
    pub(super) fn resume(
        &mut self,
        actor: &Actor,
        goal: &Goal,
        navigator: &mut Access,
    ) -> Option<Heading> {
        self.seek(actor, goal, navigator);
        self.note_next();
        self.heading(actor, goal)
    }

    #[inline]
    fn heading(&self, actor: &Actor, goal: &Goal) -> Option<Heading> {
        let end = self.end.map(|end| end.at).filter(|&end| end != self.goal);
        match (self.status, self.next, end) {
            // A step on tiles cannot be taken back, so it waits to hear where to.
            (Status::Unknown | Status::Searching, ..) if !self.has_line || actor.is_on_tiles() => {
                None
            }
            (_, Some((corner, beyond)), _) => Some(Heading::at_corner(corner, beyond, goal)),
            (_, None, Some(end)) if !goal.at.is_within(actor.body.at, goal.short_by) => {
                Some(Heading::at_corner(end, end.distance(goal.at), goal))
            }
            // With no way there, it goes as near as it can.
            _ => Some(Heading::at_goal(goal)),
        }
    }

    fn read_news(&mut self, actor: &Actor, navigator: &Navigator) {
        let since = std::mem::replace(&mut self.map_version, navigator.map_version());
        let length = match self.status {
            Status::Known => self.remaining(actor).saturating_add(2 * actor.body.radius),
            _ => i32::MAX,
        };
        let ends = [actor.origin(), self.goal];
        self.news = self.news.max(navigator.changes.relevance_to(since, ends, length));
    }

    fn review(&mut self, actor: &Actor, goal: &Goal, navigator: &mut Access) {
        self.next_review = actor.world.next_beat(actor.body, REVIEW_MS);
        let news = std::mem::take(&mut self.news);
        let last_end = self.end;
        (self.goal, self.avoid) = (goal.at, goal.avoid);
        self.end = match goal.quarry.and_then(|quarry| actor.world.bodies.get(quarry)) {
            Some(quarry) => foothold_by(actor, quarry),
            None => foothold(actor, goal.at, || actor.body.radius + TILE),
        };
        let (Some(end), Some(from)) = (self.end, own_node(actor)) else {
            self.has_line = false;
            return self.drop_corners(Status::Lost);
        };
        self.has_line = self.is_clear(actor, actor.origin(), end.at);
        if from == end.node || (self.has_line && gait::may_go_straight(actor, end.at)) {
            self.searched_for = end.at;
            return self.drop_corners(Status::Known);
        }
        if news != Relevance::None {
            self.length = length_of(actor, self.corners.iter().copied());
        }
        if self.status == Status::Known {
            self.mend(actor, last_end.map(|end| end.at), end.at);
            self.cut_corners(actor);
            self.pull_taut(actor);
        }
        if self.status != Status::Known || !self.is_walkable(actor, news != Relevance::None) {
            self.drop_corners(Status::Searching);
        }
        let remaining = self.remaining(actor);
        let has_drifted = !end.at.is_within(self.searched_for, DRIFT.max(remaining / 8));
        if self.status == Status::Searching
            || has_drifted
            || news == Relevance::MayShorten
            || (self.is_broken && remaining < 8 * DRIFT)
        {
            self.searched_for = end.at;
            self.seek(actor, goal, navigator);
        }
    }

    /// Takes a route from its quarry's field, or else queues for a search.
    fn seek(&mut self, actor: &Actor, goal: &Goal, navigator: &mut Access) {
        let shared = goal.quarry.filter(|_| goal.avoid.is_none());
        let descend = |quarry| navigator.descend(actor, quarry, own_node(actor)?, self.end?.node);
        if let Some(turns) = shared.and_then(descend) {
            self.consider(actor, &turns);
        } else if !self.is_in_line
            && let Some(navigator) = navigator.sole()
        {
            navigator.queue_search(actor.body.handle);
            self.is_in_line = true;
        }
    }

    pub(super) fn take_turn(&mut self, actor: &Actor, navigator: &mut Navigator) {
        if let (Some(from), Some(end), true) = (own_node(actor), self.end, self.wants_search(actor))
        {
            // Region labels do not know of the barrier, so nothing else would stop a hopeless search.
            let max_length = self.avoid.map(|_| MAX_SECOND_WAY);
            // The map's changes do not stop a search, so the next review checks its answer.
            let is_dated = navigator.is_search_dated();
            match navigator.search(
                actor.layer(),
                Query { avoid: self.avoid, max_length, ..Query::new(from, end.node) },
            ) {
                (Progress::Pending, _) => return,
                (Progress::Found, turns) => self.consider(actor, turns),
                (Progress::NoPath, _) if is_dated => {}
                (Progress::NoPath, _) => self.drop_corners(Status::Lost),
            }
            if is_dated {
                self.news = self.news.max(Relevance::MayBlock);
            }
        }
        self.note_next();
        self.is_in_line = false;
        navigator.dequeue_search();
    }

    /// Whether the search that it queued for is still of use.
    fn wants_search(&self, actor: &Actor) -> bool {
        let is_slow = || !gait::may_go_straight(actor, self.goal);
        self.is_detouring() || (self.status == Status::Known && is_slow())
    }

    /// Takes a new route if the present one is of no use, or clearly longer.
    fn consider(&mut self, actor: &Actor, turns: &[Tile]) {
        let Some(end) = self.end else { return };
        let points = || turns.iter().map(|&node| actor.layer().point_of(node));
        let length =
            length_of(actor, [actor.origin()].into_iter().chain(points().skip(1)).chain([end.at]));
        if self.status == Status::Known
            && !self.is_broken
            && length > self.remaining(actor) / 10 * 9 - TILE / 2
        {
            return;
        }
        self.drop_corners(Status::Known);
        for pair in turns.windows(2) {
            let (columns, rows) = (pair[1].column - pair[0].column, pair[1].row - pair[0].row);
            let stairs = if !gait::takes_stairs(actor) || columns == 0 || rows == 0 {
                1
            } else {
                columns.abs()
            };
            let nodes = (0..stairs)
                .map(|stair| pair[0].offset(stair * columns.signum(), stair * rows.signum()));
            self.corners.extend(nodes.map(|node| actor.layer().point_of(node)));
        }
        self.corners.extend(points().next_back());
        self.mend(actor, None, end.at);
        self.cut_corners(actor);
        self.pull_taut(actor);
    }

    /// Makes the tail lead to `end`, by way of where the goal last was if need be.
    fn mend(&mut self, actor: &Actor, last_end: Option<Vec2>, end: Vec2) {
        if last_end != Some(end) || self.corners.is_empty() {
            self.corners.extend(last_end.filter(|_| !self.is_broken));
            let from_the_back = self.corners.iter().enumerate().rev().take(MAX_CUTS);
            let last_needed = from_the_back
                .take_while(|&(index, &corner)| match self.corners.get(index + 1) {
                    Some(&via) => self.is_shortcut(actor, [corner, via, end]),
                    None => self.is_clear(actor, corner, end),
                })
                .last();
            self.is_broken = last_needed.is_none()
                && self.corners.back().is_none_or(|&last| !last.is_within(end, TILE * 3 / 4));
            self.corners.truncate(last_needed.map_or(usize::MAX, |(index, _)| index + 1));
            self.length = length_of(actor, self.corners.iter().copied());
        }
    }

    fn cut_corners(&mut self, actor: &Actor) {
        let (origin, layer) = (actor.origin(), actor.layer());
        // A corner that the goal left behind may be off centre, where no step on tiles ends.
        let is_at = |corner| {
            origin == corner
                || (actor.is_on_tiles() && layer.node_at(origin) == layer.node_at(corner))
        };
        for _ in 0..MAX_CUTS {
            let (Some(&corner), Some(end)) = (self.corners.front(), self.end) else { return };
            let next = self.corners.get(1).copied();
            if !is_at(corner) && !self.is_shortcut(actor, [origin, corner, next.unwrap_or(end.at)])
            {
                return;
            }
            self.corners.pop_front();
            self.length -= next.map_or(0, |next| layer.time(corner, next));
        }
    }

    /// String pulling: slides the next corner along the leg after it, as far as the body can walk
    /// straight. A search turns anywhere, and this moves the turn up to the wall that calls for it.
    fn pull_taut(&mut self, actor: &Actor) {
        let (Some(&corner), Some(end), Gait::Free | Gait::Hop(_)) =
            (self.corners.front(), self.end, actor.brain.gait)
        else {
            return;
        };
        let Some(next) = self.corners.get(1).copied().or((!self.is_broken).then_some(end.at))
        else {
            return;
        };
        let (mut clear, mut hidden) = (corner, next);
        while !clear.is_within(hidden, TILE * 3 / 2) {
            let middle = (clear + hidden) / 2;
            if self.is_shortcut(actor, [actor.origin(), corner, middle]) {
                clear = middle;
            } else {
                hidden = middle;
            }
        }
        if self.corners.len() > 1 {
            self.length += actor.layer().time(clear, next) - actor.layer().time(corner, next);
        }
        self.corners[0] = clear;
    }

    /// Whether it can still get to the next corner, and if asked, on through all the others.
    fn is_walkable(&self, actor: &Actor, throughout: bool) -> bool {
        let mut legs = self.corners.iter().zip(self.corners.iter().skip(1));
        self.corners.front().map_or(self.has_line, |&next| {
            actor.origin().is_within(next, TILE * 3 / 4) || actor.can_walk(actor.origin(), next)
        }) && (!throughout || legs.all(|(&from, &to)| actor.can_walk(from, to)))
    }

    /// Whether it can leave out the middle one of three points, and lose no time by that.
    fn is_shortcut(&self, actor: &Actor, [from, via, to]: [Vec2; 3]) -> bool {
        let layer = actor.layer();
        let is_as_quick = || {
            let by_way_of = layer.time(from, via).saturating_add(layer.time(via, to));
            gait::keeps_to_the_line(actor, from, to) && layer.time(from, to) - LEEWAY <= by_way_of
        };
        // Others may keep it from the very corner.
        let is_near_enough = || actor.body.steering.is_hindered() && from.is_within(via, TILE / 2);
        (layer.is_uniform() || is_near_enough() || is_as_quick()) && self.is_clear(actor, from, to)
    }

    fn is_clear(&self, actor: &Actor, from: Vec2, to: Vec2) -> bool {
        let may_cross = |barrier: TileRect| {
            let (a, b) = (actor.layer().node_at(from), actor.layer().node_at(to));
            let overlaps =
                |a: i32, b: i32, first: i32, last: i32| a.min(b) <= last && first <= a.max(b);
            overlaps(a.column, b.column, barrier.first.column, barrier.last.column)
                && overlaps(a.row, b.row, barrier.first.row, barrier.last.row)
        };
        !self.avoid.is_some_and(may_cross) && actor.can_walk(from, to)
    }

    fn drop_corners(&mut self, status: Status) {
        self.corners.clear();
        (self.status, self.next, self.length, self.is_broken) = (status, None, 0, false);
    }

    fn note_next(&mut self) {
        self.next = self.corners.front().map(|&corner| (corner, self.beyond()));
    }

    fn beyond(&self) -> i32 {
        self.length.saturating_add(self.corners.back().map_or(0, |last| last.distance(self.goal)))
    }

    fn remaining(&self, actor: &Actor) -> i32 {
        let next = self.corners.front().copied().unwrap_or(self.goal);
        actor.layer().time(actor.origin(), next).saturating_add(self.beyond())
    }
}

fn length_of(actor: &Actor, mut points: impl Iterator<Item = Vec2>) -> i32 {
    let Some(mut last) = points.next() else { return 0 };
    points.fold(0, |length, point| {
        length.saturating_add(actor.layer().time(std::mem::replace(&mut last, point), point))
    })
}
