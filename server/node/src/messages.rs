//! What the matchmaker and the rooms' hosts tell each other.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_records::{Replied, Request};
use pincer_room::{
    Blueprint, Character, Destination, Envelope, HttpAnswer, HttpCall, Image, PartyCall, PartyNews,
    SeatId,
};
use serde::{Deserialize, Serialize};

use crate::close::CloseReason;
use crate::connection::Connection;
use crate::join::{JoinRequest, PlayerId};

/// Names a room within this process. Older rooms have lower ids, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub(crate) u64);

/// A seat, and who is in it. No seat is used twice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occupant {
    pub(crate) seat: SeatId,
    pub(crate) player: PlayerId,
}

pub enum ToRoom {
    Admit(SeatAssignment),
    Spectate {
        seat: SeatId,
        join: Arc<JoinRequest>,
        connection: Connection,
        is_operator: bool,
    },
    /// Give the seat to this connection, in place of any that has it.
    Resume {
        seat: SeatId,
        connection: Connection,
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
    /// Send everyone away with this, and turn away those who are still to come.
    Evacuate(Refusal),
    /// Likewise, after one last tick.
    Stop(Refusal),
    /// The node is stopping. Be stored if the mode persists, and otherwise stop.
    Shutdown(Shutdown),
    Party(SeatId, PartyNews),
    Announce(String),
    Reload(Arc<Blueprint>),
    ReloadFailed(String),
    /// From storage, for the room's script, by ticket.
    Answers(Vec<(u32, Replied)>),
    HttpAnswer(u32, HttpAnswer),
    /// For one player, or on a topic.
    Envelope(Option<Occupant>, Arc<Envelope>),
    /// What the room published has gone nowhere, because the node is over its rate.
    TopicDropped,
    /// There is new mail in storage for this seat's player.
    CheckMail(SeatId),
}

pub struct Shutdown {
    /// Until when the room may wait for what is under way.
    pub(crate) by: Instant,
    /// The seats of parties that are on their way to it.
    pub(crate) expected: BTreeSet<SeatId>,
}

/// A player with a seat and a character, on its way in.
pub struct SeatAssignment {
    pub(crate) seat: SeatId,
    pub(crate) join: Arc<JoinRequest>,
    pub(crate) saved: Option<Arc<Character>>,
    /// `None` for a member of a party who is away.
    pub(crate) connection: Option<Connection>,
    pub(crate) seat_reason: SeatReason,
}

/// How a player came by its seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeatReason {
    /// It asked, and is turned away if the room has been locked since.
    Requested,
    /// The room was opened for it, or it replaces its own hero there.
    Entitled,
    /// A script sent it, so it keeps the class that it has by now.
    Party,
}

pub enum FromRoom {
    /// For the operator's list of players.
    Seated(Occupant, EntityId),
    /// Likewise.
    Away(Occupant, bool),
    Checkpoint(Checkpoint),
    /// Calls to the store that need no checkpoint, by ticket.
    Reads(Vec<(u32, Request)>),
    Http(HttpCall),
    Relay(Relay),
    Party(Party),
    PartyCall(Occupant, PartyCall),
    Locked(bool),
    /// What it runs after a [`ToRoom::Reload`].
    Reloaded(Arc<Blueprint>),
    /// A tick has ended with no hero in the room.
    Empty,
    /// It takes nobody else.
    Closing,
}

/// What goes to every room, or to wherever one player is, on any node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relay {
    Topic(Envelope),
    Tell {
        player: String,
        envelope: Envelope,
    },
    /// News that there is mail in storage.
    Mail {
        player: String,
    },
    Party {
        player: String,
        news: PartyNews,
    },
}

impl Relay {
    /// Who it is for, unless it is for every room.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Topic(_) => None,
            Self::Tell { player, .. } | Self::Mail { player } | Self::Party { player, .. } => {
                Some(player)
            }
        }
    }
}

/// A room at one moment. A seat comes back only along with the saves of all who could have traded
/// with its hero.
#[derive(Default)]
pub struct Checkpoint {
    /// The characters that differ from the last checkpoint, the departed included.
    pub(crate) changed: Vec<Change>,
    /// The script's calls to the store until that moment, by ticket.
    pub(crate) calls: Vec<(u32, Request)>,
    /// The room itself at that moment, if this is its last checkpoint on a node that stops.
    pub(crate) image: Option<Image>,
    pub(crate) departures: Vec<(Occupant, Departure)>,
    /// To be closed last, so that a client that has seen its connection end can have its seat again.
    pub(crate) closing: Vec<(Connection, CloseReason)>,
}

/// What a seat's character has become.
pub(crate) struct Change {
    pub(crate) occupant: Occupant,
    pub(crate) character: Arc<Character>,
    /// Whether a new character would be just as good.
    pub(crate) is_blank: bool,
}

/// Why a seat is empty.
pub(crate) enum Departure {
    /// The player has gone, and the room deals with its connection.
    Left,
    /// On [`ToRoom::Move`].
    Moved(Option<Connection>),
    /// The room was locked or closed while the player was on its way.
    TurnedAway(Option<Connection>, ErrorCode),
}

/// Heroes that a script sends to another room.
pub struct Party {
    pub(crate) members: Vec<Occupant>,
    pub(crate) to: Destination,
}
