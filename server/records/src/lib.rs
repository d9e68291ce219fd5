//! What a Pincer server stores, as plain data. Rooms, the node and the store share these types, so
//! that only the store depends on a database. This crate is internal.

mod batch;
mod character;
mod mail;
mod parties;
mod request;
mod room;

pub use batch::{Batch, Entry, Failure, Saved};
pub use character::{Character, Claim, Epoch, Position};
pub use mail::{Letter, MAIL_PAGE, MAX_MAIL_BYTES, MAX_WAITING_MAIL, Mail, Mailbox, Sender};
pub use parties::{Invitation, StoredParties, StoredParty, Ticket};
pub use request::{Call, Replied, Reply, Request, Score, Subject};
pub use room::{StoredRoom, StoredSeat, TakenRoom, TakenSeat};
