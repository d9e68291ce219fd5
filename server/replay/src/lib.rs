//! Recordings of Pincer rooms. `docs/replays.md` describes the format.
//!
//! A [`Recorder`] turns a room's life into [`Chunk`]s, which any thread can write. A [`Recording`]
//! reads them back: to show its frames, which needs no simulation, or to [`verify`] it, which does.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.

mod assets;
mod chunk;
mod entry;
mod error;
mod heroes;
mod index;
mod recorder;
mod recording;
mod verify;

pub use chunk::{Chunk, Header, SIGNATURE};
pub use error::Error;
pub use heroes::HeroFinder;
pub use recorder::Recorder;
pub use recording::{Frame, Recording, Span};
pub use verify::{Verdict, verify};
