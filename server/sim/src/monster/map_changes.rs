//! The latest changes to the map, so that each route heeds only those that could matter to it.

use std::collections::VecDeque;

use pincer_protocol::Vec2;

const KEPT: usize = 64;

/// A door that has moved, or ground that has changed, within a circle.
#[derive(Clone, Copy)]
pub(crate) struct MapChange {
    pub(crate) centre: Vec2,
    pub(crate) extent: i32,
    /// Whether it may have made some way quicker.
    pub(crate) may_open: bool,
}

/// What the changes since some moment mean for one route.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relevance {
    #[default]
    None,
    MayBlock,
    MayShorten,
}

#[derive(Default)]
pub(super) struct MapChanges {
    /// How many there have been.
    version: u32,
    latest: VecDeque<MapChange>,
}

impl MapChanges {
    pub(super) fn version(&self) -> u32 {
        self.version
    }

    pub(super) fn push(&mut self, change: MapChange) {
        self.version = self.version.wrapping_add(1);
        self.latest.truncate(KEPT - 1);
        self.latest.push_front(change);
    }

    /// The changes since a version, or `None` if there have been too many to keep.
    pub(super) fn since(&self, version: u32) -> Option<impl Iterator<Item = &MapChange>> {
        let count = self.version.wrapping_sub(version) as usize;
        (count <= self.latest.len()).then(|| self.latest.iter().take(count))
    }

    /// For a route of some length between two points. No way that is as short leaves the ellipse
    /// that those make, so only what touches the ellipse matters.
    pub(super) fn relevance_to(&self, since: u32, [from, to]: [Vec2; 2], length: i32) -> Relevance {
        let Some(changes) = self.since(since) else { return Relevance::MayShorten };
        let is_near = |change: &&MapChange| {
            from.distance(change.centre) + change.centre.distance(to) - 2 * change.extent <= length
        };
        let relevance =
            |it: &MapChange| if it.may_open { Relevance::MayShorten } else { Relevance::MayBlock };
        changes.filter(is_near).map(relevance).max().unwrap_or(Relevance::None)
    }
}
