//! What passes between the desk, the rooms and the tasks that drive them. `C` is a connection.

use std::net::IpAddr;
use std::sync::Arc;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::{Blueprint, Character, JsonText, Opening, SeatId};
use pincer_store::{Epoch, Replied, Request};
use serde_json::Value;

use super::RoomId;

/// Who a player is, for as long as its saves last.
pub(crate) type PlayerId = Arc<str>;

/// One of a player's characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CharacterId {
    pub(crate) player: PlayerId,
    pub(crate) slot: u8,
}

/// The right to write a character, and what it last was.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lease {
    pub(super) epoch: Epoch,
    pub(super) character: Option<Arc<Character>>,
    /// The room that it was last in, unless it came from storage.
    pub(super) room: Option<RoomId>,
    /// Whether storage has a save of it, or is owed one.
    pub(super) is_kept: bool,
}

impl Lease {
    pub(crate) fn new(epoch: Epoch, character: Option<Character>) -> Self {
        Self { epoch, is_kept: character.is_some(), character: character.map(Arc::new), room: None }
    }
}

/// One join of a player who has signed in. It outlasts lost connections and moves between rooms.
#[derive(Debug)]
pub(crate) struct Visit {
    /// Random, so that a `resume` fits this visit and no other, even after a restart.
    pub(crate) id: u64,
    pub(crate) character: CharacterId,
    pub(crate) is_guest: bool,
    pub(crate) claims: Value,
    pub(crate) token: String,
    pub(crate) address: Option<IpAddr>,
    pub(crate) name: String,
    pub(crate) class: Option<String>,
    pub(crate) data: JsonText,
    pub(crate) wish: Wish,
}

/// Where a client asks to be.
#[derive(Clone, Debug)]
pub(crate) enum Wish {
    /// In the room with this code.
    Room(String),
    /// In any public room of this mode, or of the default one.
    Any(Option<String>),
}

/// What the desk needs done, in order.
pub(crate) enum Effect<C> {
    /// Start a room.
    Open(RoomId, Arc<Blueprint>, Opening),
    Tell(RoomId, Order<C>),
    Refuse(C, Refusal),
    /// Claim a character from storage, and answer with [`Desk::loaded`](super::Desk::loaded).
    Load(CharacterId),
    /// Give up the claim of a character that had nothing to keep.
    Release(CharacterId, Epoch),
    /// There is something for [`Desk::begin_round`](super::Desk::begin_round).
    Write,
}

/// To a room.
pub(crate) enum Order<C> {
    Admit(Arrival<C>),
    Spectate {
        seat: SeatId,
        visit: Arc<Visit>,
        client: C,
        is_operator: bool,
    },
    /// Give the seat to this connection, in place of any that has it.
    Resume {
        seat: SeatId,
        client: C,
    },
    Evict {
        seat: SeatId,
        why: Refusal,
    },
    /// Give up the hero with its connection, which have a seat in another room.
    Move(SeatId),
    MoveFailed {
        seats: Vec<SeatId>,
        why: String,
    },
    /// End the room, and tell all who are in it this.
    Close(Refusal),
    Announce(String),
    Reload(Arc<Blueprint>),
    ReloadFailed(String),
    /// From storage, for the room's script, by ticket.
    Answers(Vec<(u32, Replied)>),
}

/// A player with a seat and a character, on its way in.
pub(crate) struct Arrival<C> {
    pub(crate) seat: SeatId,
    pub(crate) visit: Arc<Visit>,
    pub(crate) saved: Option<Arc<Character>>,
    /// `None` for a member of a party who is away.
    pub(crate) client: Option<C>,
    pub(crate) entry: Entry,
}

/// How a player came by its seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// It asked, and is turned away if the room has been locked since.
    Ordinary,
    /// The room was opened for it, or it replaces its own hero there.
    Entitled,
    /// A script sent it, so it keeps the class that it has by now.
    Party,
}

/// From a room.
pub(crate) enum Report<C> {
    Seated {
        seat: SeatId,
        hero: EntityId,
    },
    Away {
        seat: SeatId,
        is_away: bool,
    },
    Checkpoint(Checkpoint<C>),
    /// Calls to the store that need no checkpoint, by ticket.
    Reads(Vec<(u32, Request)>),
    Party(Party),
    Locked(bool),
    /// What it runs after an [`Order::Reload`].
    Reloaded(Arc<Blueprint>),
    Closing,
}

/// A room at one moment. A seat comes back only along with the saves of all who could have traded
/// with its hero.
pub(crate) struct Checkpoint<C> {
    /// The characters that differ from the last checkpoint, the departed included.
    pub(crate) changed: Vec<Change>,
    /// The script's calls to the store until that moment, by ticket.
    pub(crate) calls: Vec<(u32, Request)>,
    pub(crate) departures: Vec<(SeatId, Departure<C>)>,
}

/// What a seat's character has become.
pub(crate) struct Change {
    pub(crate) seat: SeatId,
    pub(crate) character: Arc<Character>,
    /// Whether a new character would be just as good.
    pub(crate) is_blank: bool,
}

/// Why a seat is empty.
pub(crate) enum Departure<C> {
    /// The visit is over, and the room sees the connection off.
    Left,
    /// On [`Order::Move`].
    Moved(Option<C>),
    /// The room was locked or closed while the player was on its way.
    TurnedAway(Option<C>, ErrorCode),
}

/// Heroes that a script sends to another room.
pub(crate) struct Party {
    pub(crate) seats: Vec<SeatId>,
    pub(crate) mode: String,
    pub(crate) is_public: bool,
    pub(crate) data: Value,
}
