//! One room: commands go in, and each step gives one [`Tick`] for all its connections to share.
//!
//! A [`Room`] drives its maps and calls the game's script between the parts of a tick. `state` is
//! the state that both change, and `script` is the only module that knows Luau.
//!
//! There is no I/O here, and the same blueprint, opening and commands always give the same bytes.
//! This crate is internal to the Pincer server, and its API may change in any release.

mod backend;
mod blueprint;
mod broadcast;
mod command;
mod describe;
mod game_info;
mod image;
mod inspection;
mod json_text;
pub mod limits;
mod output;
mod party;
mod rate_limiter;
mod room;
mod script;
mod state;
pub mod testing;
mod tick;

pub use backend::{Envelope, HttpAnswer, HttpCall, is_endpoint_name};
pub use blueprint::Blueprint;
pub use command::{Command, Entrant, Opening, SeatId, Spectator, StoreAnswer};
pub use game_info::{Credentials, Options, Welcome};
pub use image::{Image, ImageError, ImageSeat};
pub use json_text::JsonText;
pub use output::Output;
pub use party::{Asker, Destination, PartyCall, PartyNews, PartyView, Person, Target};
pub use pincer_records::{Character, Position, Request as StoreRequest, Score};
pub use rate_limiter::RateLimiter;
pub use room::{Phase, Room};
pub use script::{ListenerId, ScriptError, Usage};
pub use state::NO_DATA;
pub use tick::{Mail, RecordedView, SeatView, Tick};

/// The API of scripts and of their tests, as a definition file for Luau editors.
pub const TYPE_DEFINITIONS: &str =
    concat!(include_str!("../pincer.d.luau"), include_str!("../pincer-test.d.luau"));
