//! The steps that the gait `tile` can take: eight or four on squares, six on hexagons, and three
//! on triangles.

use pincer_nav::Layer;
use pincer_protocol::{Tile, Tiling};

use crate::monster::navigator::is_open_between;

/// The longest walk that is checked step by step.
const MAX_STEPS: i32 = 64;
/// The eight directions, clockwise.
const COMPASS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    pub(super) layer: &'a Layer,
    pub(super) diagonals: bool,
}

impl Steps<'_> {
    /// The step from `here` toward `there`, open or not. With `heeds_walls`, one with four ways
    /// begins with the axis that is clear.
    pub(super) fn toward(self, here: Tile, there: Tile, heeds_walls: bool) -> Option<Tile> {
        if here == there {
            return None;
        }
        if !self.is_square() {
            let gap = |node: &Tile| self.gap(*node, there);
            return self.layer.tiling().neighbours(here).min_by_key(gap);
        }
        let (columns, rows) = (there.column - here.column, there.row - here.row);
        if self.diagonals || columns == 0 || rows == 0 {
            return Some(here.offset(columns.signum(), rows.signum()));
        }
        let is_clear = |elbow| !heeds_walls || self.is_elbow_open(here, elbow, there);
        let (across, down) = (is_clear(here.offset(columns, 0)), is_clear(here.offset(0, rows)));
        let goes_across = if across == down { columns.abs() >= rows.abs() } else { across };
        Some(if goes_across {
            here.offset(columns.signum(), 0)
        } else {
            here.offset(0, rows.signum())
        })
    }

    /// The steps to either side of the one to `ahead`, as far round as is not straight back.
    pub(super) fn beside(self, here: Tile, ahead: Tile) -> impl Iterator<Item = Tile> {
        let step = (ahead.column - here.column, ahead.row - here.row);
        let wished = COMPASS.iter().position(|&it| it == step).filter(|_| self.is_square());
        let on_squares = wished.into_iter().flat_map(move |wished| {
            [1, 7, 2, 6].map(|turn| COMPASS[(wished + turn) % 8]).map(|(x, y)| here.offset(x, y))
        });
        let is_aside = move |&node: &Tile| {
            !self.is_square()
                && node != ahead
                && self.gap(node, ahead) < self.layer.pitch() * 15 / 8
        };
        on_squares.chain(self.layer.tiling().neighbours(here).filter(is_aside))
    }

    /// The steps across an edge that lead nearer to `there`.
    pub(super) fn nearer(self, here: Tile, there: Tile) -> impl Iterator<Item = Tile> {
        let neighbours = self.layer.tiling().neighbours(here);
        neighbours.filter(move |&node| self.gap(node, there) < self.gap(here, there))
    }

    /// Whether a step crosses an edge, and not a corner.
    pub(super) fn is_straight(self, from: Tile, to: Tile) -> bool {
        !self.is_square() || from.column == to.column || from.row == to.row
    }

    pub(super) fn is_legal(self, from: Tile, to: Tile) -> bool {
        if self.is_square() {
            let corners = [Tile::new(from.column, to.row), Tile::new(to.column, from.row)];
            let clips_harm = || corners.into_iter().any(|corner| self.leads_to_harm(from, corner));
            (self.is_straight(from, to) || (self.diagonals && !clips_harm()))
                && is_open_between(self.layer, from, to)
        } else {
            self.layer.is_open(to)
        }
    }

    /// Whether it is safe on one node, and would not be on the other.
    pub(super) fn leads_to_harm(self, from: Tile, to: Tile) -> bool {
        let is_harmful = |node| self.layer.is_harmful(self.layer.point_of(node));
        is_harmful(to) && !is_harmful(from)
    }

    /// Whether stepping [toward](Self::toward) `there` gets there.
    pub(super) fn lead(self, mut here: Tile, there: Tile) -> bool {
        if self.is_square() && !self.diagonals {
            let elbows = [Tile::new(there.column, here.row), Tile::new(here.column, there.row)];
            return elbows.into_iter().any(|elbow| self.is_elbow_open(here, elbow, there));
        }
        for _ in 0..MAX_STEPS {
            if self.is_square() {
                if is_open_between(self.layer, here, there) {
                    return true;
                } else if self.is_straight(here, there) {
                    return false;
                }
            }
            match self.toward(here, there, true) {
                Some(next) if self.is_legal(here, next) => here = next,
                next => return next.is_none() && self.layer.is_open(there),
            }
        }
        false
    }

    pub(super) fn gap(self, a: Tile, b: Tile) -> i32 {
        self.layer.point_of(a).distance(self.layer.point_of(b))
    }

    fn is_square(self) -> bool {
        self.layer.tiling() == Tiling::Square
    }

    fn is_elbow_open(self, from: Tile, elbow: Tile, to: Tile) -> bool {
        is_open_between(self.layer, from, elbow) && is_open_between(self.layer, elbow, to)
    }
}
