//! Straight lines against walls: thin ones for sight and bolts, and wide ones for bodies.

mod ray;
mod sweep;

pub use ray::{can_see, ray_end};
pub use sweep::{first_wall, is_clear};

use pincer_protocol::Grid;

use crate::TileRect;

/// The shortcut for most lines: their whole box is floor. A wide box is not tried, because
/// following the line is then cheaper.
#[inline]
fn is_small_and_open(grid: &Grid, area: TileRect) -> bool {
    area.last.column - area.first.column < 64 && grid.is_open(area.first, area.last)
}
