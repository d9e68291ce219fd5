//! A distance field (a Dijkstra map) round a few sources, worked out only as far as it is asked.

mod dijkstra;
mod wave;
mod wavefront;

use pincer_protocol::{Tile, Tiling};

use crate::{Layer, TileRect};
use dijkstra::Dijkstra;
use wave::Wave;

/// Walking [times](Layer) to the nearest source, within a square window of one layer.
///
/// A diagonal step counts as about 1.4 straight ones. The first question after
/// [`reset`](Self::reset) may copy the window from the layer, so reset the field when that changes.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    sources: Vec<Tile>,
    window: TileRect,
    /// `None` until the first question.
    method: Option<Method>,
    wave: Wave,
    dijkstra: Dijkstra,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// Much the quicker, but only for plain squares.
    Wave,
    Dijkstra,
}

impl DistanceField {
    /// The largest `reach`, with which a window's nodes can be counted in 16 bits.
    pub const MAX_REACH: i32 = 96;

    /// Starts afresh, with a window of `reach` nodes each way of `centre`. Sources that are closed
    /// or outside it are ignored. No work is done until the first question.
    pub fn reset(&mut self, sources: &[Tile], centre: Tile, reach: i32) {
        self.sources.clear();
        self.sources.extend_from_slice(sources);
        (self.window, self.method) =
            (TileRect::around(centre, reach.clamp(0, Self::MAX_REACH)), None);
    }

    /// The time from a node to the nearest source, if there is a way inside the window. It always
    /// answers, and takes its work from `budget` down to zero.
    #[inline]
    pub fn distance(&mut self, layer: &Layer, node: Tile, budget: &mut u32) -> Option<i32> {
        let method = self.load(layer, budget);
        self.known(node).or_else(|| {
            // Without this, one body that is walled off would flood the whole window.
            let region = layer.region(node).filter(|_| self.window.contains(node))?;
            self.sources.iter().find(|&&source| layer.region(source) == Some(region))?;
            match method {
                Method::Wave => self.wave.reach(node, budget),
                Method::Dijkstra => self.dijkstra.reach(layer, node, budget),
            }
            self.known(node)
        })
    }

    /// The next node toward a source, from a node whose distance is known. `None` at a source.
    pub fn downhill(&self, layer: &Layer, node: Tile) -> Option<Tile> {
        match self.method? {
            Method::Wave => self.wave.downhill(layer, node),
            Method::Dijkstra => self.dijkstra.downhill(node),
        }
    }

    /// The node at place `n`, from 0, in order of distance, and that distance. `None` if fewer can
    /// be reached. It takes its work from `budget` as [`distance`](Self::distance) does.
    pub fn nth_nearest(
        &mut self,
        layer: &Layer,
        n: usize,
        budget: &mut u32,
    ) -> Option<(Tile, i32)> {
        match self.load(layer, budget) {
            Method::Wave => self.wave.nth_nearest(n, budget),
            Method::Dijkstra => self.dijkstra.nth_nearest(layer, n, budget),
        }
    }

    /// What [`distance`](Self::distance) would answer, if that takes no more work.
    #[inline]
    pub fn known(&self, node: Tile) -> Option<i32> {
        match self.method? {
            Method::Wave => self.wave.known(node),
            Method::Dijkstra => self.dijkstra.known(node),
        }
    }

    #[inline]
    fn load(&mut self, layer: &Layer, budget: &mut u32) -> Method {
        *self.method.get_or_insert_with(|| {
            let area = self.window.within(layer.nodes());
            *budget = budget.saturating_sub((area.len() / 56 + self.sources.len()) as u32);
            if layer.tiling() == Tiling::Square && layer.costs().is_plain(area) {
                self.wave.start(layer, area, &self.sources);
                Method::Wave
            } else {
                self.dijkstra.start(layer, area, &self.sources);
                Method::Dijkstra
            }
        })
    }
}
