//! Parties and the queue, as a client knows them. A player is named by a *handle*, such as
//! `ada#48210`, so that no client learns another player's id.

use serde::{Deserialize, Serialize};

use crate::EntityId;

/// Asks for a change to the player's party, and is answered by a reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct PartyRequest {
    /// The client's number for it, counted along with those of its other requests.
    pub id: u32,
    /// What to do.
    pub action: PartyAction,
    /// Whom to do it to, or the mode to queue for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PartyTarget>,
}

impl PartyRequest {
    /// From its three parts.
    pub fn new(id: u32, action: PartyAction, target: Option<PartyTarget>) -> Self {
        Self { id, action, target }
    }
}

/// What a player can do about its party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PartyAction {
    /// As the leader, asks a player to join.
    Invite,
    /// Joins the party that the target leads, or else the one that invited last.
    Accept,
    /// Turns down such an invitation.
    Decline,
    /// Leaves the party.
    Leave,
    /// As the leader, removes a member or takes back an invitation.
    Kick,
    /// As the leader, makes another member the leader.
    Promote,
    /// As the leader, puts the party in a mode's queue.
    Queue,
    /// Takes the party out of the queue.
    Unqueue,
}

impl PartyAction {
    /// Every action, with its name on the wire.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Invite, "invite"),
        (Self::Accept, "accept"),
        (Self::Decline, "decline"),
        (Self::Leave, "leave"),
        (Self::Kick, "kick"),
        (Self::Promote, "promote"),
        (Self::Queue, "queue"),
        (Self::Unqueue, "unqueue"),
    ];

    /// The action as it is written on the wire.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// A hero in the same room, or else a player's handle or name, or a mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "a target is a hero's id or text")]
#[non_exhaustive]
pub enum PartyTarget {
    /// A hero in the same room.
    Hero(EntityId),
    /// A handle, a name or a mode.
    Name(String),
}

/// The player's party. One who plays alone leads a party of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Party {
    /// The player's own handle.
    pub handle: String,
    /// Everyone in it, the leader first.
    pub members: Vec<PartyMember>,
    /// The handles of those whom it has invited.
    pub invited: Vec<String>,
    /// The handles of the leaders who have invited the player, the latest last.
    pub invitations: Vec<String>,
    /// The mode that it is queuing for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    /// The most members that it may have.
    pub max_size: u32,
    /// The modes that have a queue.
    pub queues: Vec<QueueMode>,
}

/// One of a party's players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PartyMember {
    /// Its name, `#` and five digits.
    pub handle: String,
    /// Its name. Show it as text, never as markup.
    pub name: String,
    /// Whether it is connected to any room.
    pub online: bool,
}

impl PartyMember {
    /// From its three parts.
    pub fn new(handle: impl Into<String>, name: impl Into<String>, online: bool) -> Self {
        Self { handle: handle.into(), name: name.into(), online }
    }
}

/// A mode that has a queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct QueueMode {
    /// The mode's name.
    pub name: String,
    /// The `label` of its `look`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The players in a full match.
    pub size: u32,
}

impl QueueMode {
    /// From its three parts.
    pub fn new(name: impl Into<String>, label: Option<String>, size: u32) -> Self {
        Self { name: name.into(), label, size }
    }
}
