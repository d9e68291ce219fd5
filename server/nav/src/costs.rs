//! What the ground under each of a layer's nodes costs its walkers.

use std::sync::Arc;

use pincer_protocol::{Grid, Paged, Surface, TILE, Tile};

use crate::{TileRect, Weights};

#[derive(Clone, Debug)]
pub(crate) struct Costs {
    pub(crate) weights: Weights,
    /// `None` for as long as every node is plain.
    table: Option<Arc<Table>>,
    /// No node has ever had a lower weight.
    pub(crate) lightest: u16,
}

#[derive(Clone, Debug)]
struct Table {
    /// The nodes that are not plain, as walls.
    uneven: Grid,
    surfaces: Paged<Surface, 4096>,
}

impl Costs {
    pub(crate) fn new(weights: Weights) -> Self {
        Self { weights, table: None, lightest: Weights::PLAIN }
    }

    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        self.table.is_none()
    }

    /// Whether every node of an area on the map is plain.
    #[inline]
    pub(crate) fn is_plain(&self, area: TileRect) -> bool {
        self.table
            .as_ref()
            .is_none_or(|table| area.len() == 0 || table.uneven.is_open(area.first, area.last))
    }

    #[inline]
    pub(crate) fn weight(&self, node: Tile) -> u16 {
        self.weights.of(self.surface(node))
    }

    #[inline]
    pub(crate) fn is_harmful(&self, node: Tile) -> bool {
        self.weights.harmful.contains(self.surface(node))
    }

    #[inline]
    fn surface(&self, node: Tile) -> Surface {
        let table = self.table.as_ref().filter(|table| table.uneven.contains(node));
        table.map_or(Surface::FLOOR, |table| table.surfaces[index(&table.uneven, node)])
    }

    /// The time that the quickest ground takes, as a share of plain floor's.
    pub(crate) fn least_share(&self) -> f64 {
        f64::from(self.lightest) / f64::from(Weights::PLAIN)
    }

    /// The farthest that a body could walk in a time.
    pub(crate) fn farthest_in(&self, time: i32) -> i32 {
        (f64::from(time) / self.least_share()) as i32
    }

    /// Notes what is under one of `nodes`.
    pub(crate) fn set(&mut self, nodes: &Grid, node: Tile, surface: Surface) {
        let weight = self.weights.of(surface);
        if weight == self.weight(node)
            && self.weights.harmful.contains(surface) == self.is_harmful(node)
        {
            return;
        }
        let table = Arc::make_mut(self.table.get_or_insert_with(|| {
            let (width, height) = (nodes.width(), nodes.height());
            let uneven = Grid::of_cells(width, height, TILE / nodes.cell()).expect("a map's size");
            let surfaces = Paged::filled(Surface::FLOOR, (width * height) as usize);
            Arc::new(Table { uneven, surfaces })
        }));
        table.uneven.set_wall(node, weight != Weights::PLAIN);
        table.surfaces.set(index(nodes, node), surface);
        self.lightest = self.lightest.min(weight);
    }
}

#[inline]
fn index(nodes: &Grid, node: Tile) -> usize {
    (node.row * nodes.width() + node.column) as usize
}
