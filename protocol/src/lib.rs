//! What a Pincer server and its clients have in common: units, the wall grid, the hero's
//! movement step, and the messages. Nothing here does I/O or reads a clock.

mod codec;
mod details;
#[cfg(feature = "encode")]
pub mod encode;
mod error;
mod grid;
mod input;
pub mod json;
pub mod limits;
pub mod message;
pub mod movement;
mod replica;
mod units;
mod view;

pub use details::{Details, Fields, OwnDetails, RoomDetails};
pub use error::DecodeError;
pub use grid::{Grid, Tile};
pub use input::Input;
pub use replica::{Replica, SnapshotHeader};
pub use units::{Angle, TILE, Vec2, to_tiles, to_units};
pub use view::{Bolt, DoorTile, Effects, Entity, EntityId, Event, EventKind, OwnHero, State};
