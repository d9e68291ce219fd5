//! What a body asks of the ground.

use pincer_protocol::{Surface, Surfaces, TILE};

/// All about a body that decides its ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walker {
    /// The size of its round body.
    pub radius: i32,
    /// Whether it keeps to the centres of tiles.
    pub on_tiles: bool,
    /// Whether a diagonal saves it any time. Only routes over slow or fast ground heed this.
    pub has_diagonals: bool,
    /// What it cannot walk on, besides walls.
    pub blocked_by: Surfaces,
    /// What the rest costs it.
    pub weights: Weights,
}

impl Walker {
    /// A body that only walls stop, and that nothing slows.
    pub fn new(radius: i32) -> Self {
        Self {
            radius,
            on_tiles: false,
            has_diagonals: true,
            blocked_by: Surfaces::WALL,
            weights: Weights::default(),
        }
    }
}

/// The largest body that fits on one tile.
impl Default for Walker {
    fn default() -> Self {
        Self::new(TILE / 2)
    }
}

/// For each surface, the time that a step on it takes, against one on plain floor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    times: [u16; Surface::COUNT],
    /// The surfaces whose corners it must not even clip. Make them slow as well.
    pub harmful: Surfaces,
}

impl Weights {
    /// The weight of plain floor.
    pub(crate) const PLAIN: u16 = 256;

    /// Has routes count a surface as one on which the body keeps so many thousandths of its speed.
    pub fn set_speed(&mut self, surface: Surface, thousandths: u32) {
        let weight = u32::from(Self::PLAIN) * 1000 / thousandths.max(1);
        self.times[usize::from(surface.0)] = weight.clamp(1, u16::MAX.into()) as u16;
    }

    #[inline]
    pub(crate) fn of(&self, surface: Surface) -> u16 {
        self.times[usize::from(surface.0) % Surface::COUNT]
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self { times: [Self::PLAIN; Surface::COUNT], harmful: Surfaces::NONE }
    }
}
