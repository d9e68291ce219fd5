//! What a Pincer server keeps: characters, shared values, leaderboards, bans, rooms and its
//! signing key, in SQLite or Postgres. This crate is internal, and may change in any release.
//!
//! Calls need a tokio runtime with I/O and time. Each ends within [`TIMEOUT`], but for backups
//! and large batches.

mod backup;
mod bans;
mod calls;
mod characters;
mod database;
mod deliveries;
mod error;
mod file;
mod guests;
pub mod journal;
mod leaderboards;
mod limits;
mod location;
mod mail;
mod mail_desk;
mod ownership;
mod parties;
mod players;
mod postgres;
mod privileges;
mod random;
mod room_rows;
mod rooms;
mod schema;
mod store;
mod text;
mod tombstones;
mod values;
mod writer;

pub use backup::{backup, restore};
pub use bans::{Ban, BanTerms};
pub use error::Error;
pub use guests::MovedSlot;
pub use limits::{MAX_DATA, MAX_KEY, MAX_ROWS, ROOM_LIFE, TIMEOUT};
pub use location::Location;
pub use mail::Posted;
pub use parties::ExportedParty;
pub use pincer_records::{
    Batch, Call, Character, Claim, Entry, Epoch, Letter, MAX_MAIL_BYTES, MAX_WAITING_MAIL, Mail,
    Mailbox, Replied, Reply, Request, Saved, Score, StoredRoom, StoredSeat, TakenRoom, TakenSeat,
};
pub use players::{Export, ExportedCharacter, ExportedMail, ExportedScore, ExportedSeat};
pub use rooms::{Wanted, Whereabouts};
pub use store::Store;
