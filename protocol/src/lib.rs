//! What a Pincer server and its clients have in common: units, the ground, the hero's
//! movement step, and the messages. Nothing here does I/O or reads a clock.
//!
//! A client sends [`message::ClientMessage`]s. Of the frames that it is sent, those that begin with
//! `{` are [`message::ServerMessage`]s, and snapshots keep up its [`Replica`]. With [`movement`] it
//! can work out where its inputs will take its hero.
//!
//! # Compatibility
//!
//! The crate follows semantic versioning, with these rules for what a compatible release may do:
//!
//! - It may add fields and variants to the types that are `non_exhaustive`. Make such a struct
//!   with `new` or `default`, and then set its fields. A variant never gains a field.
//! - It may raise the constants in [`limits`], and so lengthen [`OwnHero::ready_at`].
//! - It may reword any error's text.
//! - **It may change anything that needs the `encode` feature**, which is the server's half.
//!
//! `serde` 1 and `serde_json` 1 are the only dependencies whose types the API has.

mod codec;
mod details;
#[cfg(feature = "encode")]
pub mod encode;
mod error;
mod grid;
mod ground;
mod input;
#[cfg(feature = "encode")]
pub mod json;
pub mod limits;
pub mod message;
pub mod movement;
mod paged;
mod replica;
mod spell;
mod tiling;
mod units;
mod view;

pub use details::{Details, Fields, OwnDetails, RoomDetails};
pub use error::DecodeError;
pub use grid::{Grid, Tile};
pub use ground::{Ground, Surface, Surfaces};
pub use input::Input;
// For the server's own tables of a map. It is outside the compatibility promise.
#[doc(hidden)]
pub use paged::Paged;
pub use replica::{Replica, SnapshotHeader};
pub use spell::{Area, Mana, Outlook, Pace, Status};
pub use tiling::Tiling;
pub use units::{Angle, TILE, Vec2, to_tiles, to_units};
pub use view::{Bolt, DoorTile, Effects, Entity, EntityId, Event, EventKind, OwnHero, State};
