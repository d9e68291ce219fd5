//! What a Pincer server and its clients have in common: units, the wall grid, the hero's
//! movement step, and the messages. Nothing here does I/O or reads a clock.

mod grid;
mod input;
pub mod limits;
pub mod movement;
mod units;
mod view;

pub use grid::{Grid, Tile};
pub use input::Input;
pub use units::{Angle, TILE, Vec2, to_tiles, to_units};
pub use view::{Bolt, DoorTile, Effects, Entity, EntityId, Event, EventKind, OwnHero, State};
