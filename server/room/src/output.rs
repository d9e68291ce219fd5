//! What a room tells its host, and asks of it.

use pincer_protocol::EntityId;
use pincer_protocol::message::Refusal;
use pincer_records::{Character, Request as StoreRequest};

use crate::{Destination, Envelope, HttpCall, PartyCall, SeatId};

/// Something that the host must know or do.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum Output {
    /// A join was accepted.
    Joined { seat: SeatId, hero: EntityId },
    /// A seat is empty. There is no `character` for a spectator or a refused join, and no `why` if
    /// the host asked for it.
    Gone { seat: SeatId, character: Option<Character>, why: Option<Refusal> },
    /// The script asks that these players be moved to another room.
    Party { seats: Vec<SeatId>, to: Destination },
    /// For the coordinator of parties.
    PartyCall { seat: SeatId, call: PartyCall },
    /// Must be answered by a `Command::Answer`, with an error if need be.
    Store { ticket: u32, request: StoreRequest },
    /// Must be answered by a `Command::HttpAnswer`, with an error if need be.
    Http(HttpCall),
    /// For every room, this one too, as a `Command::Topic`.
    Publish(Envelope),
    /// For the room that this player is in, if any, as a `Command::Tell`.
    Tell { player: String, envelope: Envelope },
    /// The script has shut the room to new players, or opened it again.
    Locked(bool),
    /// The script has ended the room. Every seat will be gone within about a second.
    Closed,
    /// The heroes may hold an item twice. Nothing since they were last saved may be, and the host
    /// must end the room.
    Unsaveable,
    /// A line that the script printed, or an error in it.
    Log { is_error: bool, text: String },
}
