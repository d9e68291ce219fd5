//! One room: commands go in, and each step gives one [`Tick`] for all its connections to share.
//!
//! There is no I/O and no clock here. The same blueprint, seed and commands always give the same
//! bytes. This crate is internal to the Pincer server, and its API may change in any release.

mod blueprint;
mod describe;
mod room;
mod tick;

pub use blueprint::{Blueprint, Welcome};
pub use room::{Command, Phase, Room};
pub use tick::{SeatView, Tick};

/// The script API, as a definition file for Luau editors.
pub const TYPE_DEFINITIONS: &str = include_str!("../pincer.d.luau");
