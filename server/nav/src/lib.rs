//! How bodies find their way over a map's ground. Internal to Pincer: its API may change in any release.
//!
//! The tools, from the cheapest question to the dearest:
//!
//! | Question | Tool |
//! |---|---|
//! | Is there a way at all? | [`Layer::region`] |
//! | Is the straight way free? | [`is_clear`], [`can_see`] |
//! | Which way to a goal nearby, for many bodies? | [`DistanceField`] |
//! | Which way to a goal far off? | [`Search`] |
//! | Who gets where first, over a lot of ground? | [`Flood`] |
//!
//! Points and distances are in the protocol's units. On squares, routes go in eight directions and
//! cut no corner. Everything is deterministic, so budgets count work and never time; a unit of work is
//! very roughly 10 ns. Fields and searches keep their buffers, and stop allocating once warm.

mod coarse;
mod costs;
mod field;
mod lanes;
mod lattice;
mod layer;
mod line;
mod map;
mod rect;
mod regions;
mod search;
mod walker;

pub use coarse::{CoarseMap, Flood, Reached};
pub use field::DistanceField;
pub use layer::Layer;
pub use line::{can_see, first_wall, is_clear, ray_end};
pub use map::{LayerId, NavMap, PlaneId};
pub use rect::TileRect;
pub use regions::Region;
pub use search::{Progress, Query, Search};
pub use walker::{Walker, Weights};
