//! Dijkstra's algorithm over an array of cells, with two savings.
//!
//! It needs no heap, because cells whose costs lie within one straight step cannot improve each
//! other, and so a whole *band* of them is expanded in any order. And of equally short routes it
//! follows only the one that takes its diagonal steps first, so that most cells pass a cost on to
//! one neighbour instead of eight.

/// Step costs. This ratio is within 1% of √2.
pub(super) const STRAIGHT: u16 = 5;
pub(super) const DIAGONAL: u16 = 7;

/// A cell holds a cost, counted from `SOURCE`, or one of the other two. No cost is below `CLOSED`,
/// so a step into a wall fails as any step that improves nothing does.
pub(super) const CLOSED: u16 = 0;
pub(super) const SOURCE: u16 = STRAIGHT;
pub(super) const UNSEEN: u16 = u16::MAX;

/// Only a window that is all one winding passage has a walk so long.
const MAX_COST: u16 = UNSEEN - 4 * DIAGONAL;

/// The tips of the routes that are still growing. The cells must have a closed border.
#[derive(Clone, Debug, Default)]
pub(super) struct Wavefront {
    /// These go `ahead`, one step a band.
    rays: Vec<Tip>,
    /// These go `ahead + aside`, and send out a ray along each of the two at every step.
    fans: Vec<Tip>,
    horizon: u16,
}

/// `ahead` and `aside` are straight steps at right angles, as offsets between cells.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
struct Tip {
    cell: u16,
    cost: u16,
    ahead: i16,
    aside: i16,
}

impl Wavefront {
    pub(super) fn clear(&mut self) {
        self.rays.clear();
        self.fans.clear();
        self.horizon = SOURCE + STRAIGHT;
    }

    /// Does nothing if the cell is closed, or is a source already.
    pub(super) fn add_source(&mut self, cells: &mut [u16], cell: usize, stride: usize) {
        if cells[cell] == UNSEEN {
            cells[cell] = SOURCE;
            let (cell, down) = (cell as u16, stride as i16);
            let quarters = [(1, down), (down, -1), (-1, -down), (-down, 1)];
            self.fans.extend(quarters.map(|(ahead, aside)| Tip {
                cell,
                cost: SOURCE,
                ahead,
                aside,
            }));
        }
    }

    /// Where the costs of the next band end. Every cost below this is final.
    #[inline]
    pub(super) fn horizon(&self) -> u16 {
        self.horizon
    }

    /// Expands one band, unless none is left.
    pub(super) fn advance(&mut self, cells: &mut [u16], budget: &mut u32) -> bool {
        let tips = self.rays.len() + self.fans.len();
        if tips == 0 || self.horizon > MAX_COST {
            return false;
        }
        *budget = budget.saturating_sub(2 + tips as u32 / 2);
        self.advance_rays(cells);
        self.advance_fans(cells);
        self.horizon += STRAIGHT;
        true
    }

    fn advance_rays(&mut self, cells: &mut [u16]) {
        let (rays, mut kept) = (self.rays.as_mut_slice(), 0);
        for index in 0..rays.len() {
            let ray = rays[index];
            if ray.is_beaten(cells) {
                continue;
            }
            // A straight route turns only where a wall beside it has just ended.
            for aside in [ray.aside, -ray.aside] {
                if !ray.is_open(cells, aside - ray.ahead) && ray.is_open(cells, aside) {
                    self.fans.push(Tip { aside, ..ray });
                }
            }
            // Written even if it has ended, since a branch here could not be predicted.
            let next = ray.stepped(ray.ahead, STRAIGHT);
            rays[kept] = next;
            kept += usize::from(next.improves(cells));
        }
        self.rays.truncate(kept);
    }

    fn advance_fans(&mut self, cells: &mut [u16]) {
        self.fans.retain_mut(|fan| {
            if fan.cost >= self.horizon {
                return true;
            }
            if fan.is_beaten(cells) {
                return false;
            }
            for ray in [*fan, Tip { ahead: fan.aside, aside: fan.ahead, ..*fan }] {
                let ray = ray.stepped(ray.ahead, STRAIGHT);
                if ray.improves(cells) {
                    self.rays.push(ray);
                }
            }
            let cuts_no_corner = fan.is_open(cells, fan.ahead) & fan.is_open(cells, fan.aside);
            *fan = fan.stepped(fan.ahead + fan.aside, DIAGONAL);
            cuts_no_corner && fan.improves(cells)
        });
    }
}

impl Tip {
    #[inline]
    fn stepped(self, step: i16, cost: u16) -> Self {
        Self { cell: self.cell.wrapping_add_signed(step), cost: self.cost + cost, ..self }
    }

    #[inline]
    fn is_open(self, cells: &[u16], step: i16) -> bool {
        cells[usize::from(self.cell.wrapping_add_signed(step))] != CLOSED
    }

    /// Whether a shorter route has reached its cell since it did.
    #[inline]
    fn is_beaten(self, cells: &[u16]) -> bool {
        cells[usize::from(self.cell)] != self.cost
    }

    /// Lowers its cell's cost to its own, and says whether that changed anything.
    #[inline]
    fn improves(self, cells: &mut [u16]) -> bool {
        let known = cells[usize::from(self.cell)];
        cells[usize::from(self.cell)] = known.min(self.cost);
        self.cost < known
    }
}
