//! Finds the zones or the portals at a point.

use pincer_protocol::{Ground, TILE, Vec2};

use crate::level::Area;

const BAND: i32 = 8 * TILE;

/// Areas, listed under each band of rows that they touch.
pub(crate) struct AreaIndex {
    bands: Vec<Vec<(usize, Area)>>,
}

impl AreaIndex {
    pub(crate) fn new(areas: impl Iterator<Item = Area>, ground: &Ground) -> Self {
        let height = ground.extent().y;
        let band = |y: i32| (y.clamp(0, height) / BAND) as usize;
        let mut bands: Vec<Vec<_>> = Vec::new();
        for (index, area) in areas.enumerate() {
            let (first, last) = (band(area.corner.y), band(area.corner.y + area.size.y.max(0)));
            bands.resize(bands.len().max(last + 1), Vec::new());
            bands[first..=last].iter_mut().for_each(|band| band.push((index, area)));
        }
        Self { bands }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bands.is_empty()
    }

    /// The indices of those that contain `point`, in order.
    pub(crate) fn at(&self, point: Vec2) -> Vec<usize> {
        let band = self.bands.get((point.y / BAND) as usize).into_iter().flatten();
        band.filter(|(_, area)| area.contains(point)).map(|&(index, _)| index).collect()
    }
}
