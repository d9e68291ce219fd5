//! A Rust client for Pincer, which speaks the binary protocol on tokio.
//!
//! A [`Client`] joins a room, keeps a checked [`Replica`](protocol::Replica) of what its hero
//! sees, and sends inputs. This one walks at the nearest monster and strikes it:
//!
//! ```no_run
//! use pincer_bot::Client;
//! use pincer_bot::protocol::message::Join;
//! use pincer_bot::protocol::{Input, State, TILE};
//!
//! # async fn play() -> Result<(), pincer_bot::Error> {
//! let mut client = Client::connect("ws://127.0.0.1:7777/ws", Join::new("ada")).await?;
//! let strike = client.ability("strike");
//! loop {
//!     client.next_snapshot().await?;
//!     let Some(hero) = client.hero() else { continue };
//!     let living = client.replica().entities().filter(|entity| entity.state != State::Dead);
//!     let monsters = living.filter(|entity| entity.kind != hero.kind);
//!     if let Some(monster) = monsters.min_by_key(|monster| hero.at.distance(monster.at)) {
//!         let mut input = Input::default();
//!         input.movement = (monster.at - hero.at).with_length(TILE);
//!         (input.ability, input.target) = (strike, Some(monster.id));
//!         client.send_input(input).await?;
//!     }
//! }
//! # }
//! ```
//!
//! A [`Connection`] is the layer below: frames in and out, with no replica. [`Api`] lists and
//! creates rooms.
//!
//! Nothing here has a deadline of its own; wrap calls in [`tokio::time::timeout`]. The socket is
//! read, and the server's pings are answered, only while a call waits for a message.

mod api;
mod client;
mod connection;
mod endpoint;
mod error;
mod trust;

pub use api::{Api, CreatedRoom, NewRoom, RoomListing, RoomPage, RoomQuery};
pub use client::{Client, Update};
pub use connection::{Connection, Incoming, SnapshotFrame};
pub use endpoint::Endpoint;
pub use error::Error;
pub use pincer_protocol as protocol;
pub use serde_json;
