//! What a client asks for with its `join`, once the server knows who it is.

use std::net::IpAddr;
use std::sync::Arc;

use pincer_protocol::message::Join;
use pincer_room::{Credentials, JsonText};
use serde_json::Value;

/// Who a player is, for as long as its saves last.
pub type PlayerId = Arc<str>;

/// One of a player's characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CharacterId {
    pub player: PlayerId,
    pub slot: u8,
}

pub enum Intent {
    /// A guest who `is_new` was made for this join, and so has nothing in storage.
    Play {
        join: JoinRequest,
        is_new: bool,
    },
    /// Take back the hero of an earlier join.
    Resume {
        player: String,
        join_id: u64,
    },
    Spectate {
        join: JoinRequest,
        is_operator: bool,
    },
}

/// One join. It outlasts lost connections and moves between rooms.
#[derive(Debug)]
pub struct JoinRequest {
    /// Random, so that a `resume` fits this join and no other, even after a restart.
    pub id: u64,
    pub character: CharacterId,
    pub is_guest: bool,
    pub claims: Value,
    /// What its welcomes tell the client of itself.
    pub credentials: Credentials,
    pub address: Option<IpAddr>,
    pub query: RoomQuery,
    pub(crate) name: String,
    pub(crate) class: Option<String>,
    pub(crate) data: JsonText,
}

/// Where a client asks to be.
#[derive(Clone, Debug)]
pub enum RoomQuery {
    /// In the room with this code.
    Code(String),
    /// In any public room of this mode, or of the default one.
    Mode(Option<String>),
}

impl JoinRequest {
    /// A guest's, with no credentials. Signing in fills in the rest.
    pub fn new(id: u64, player: &str, join: Join) -> Self {
        Self {
            id,
            character: CharacterId { player: player.into(), slot: join.slot },
            is_guest: true,
            claims: Value::Null,
            credentials: Credentials::default(),
            address: None,
            query: join.room.map_or(RoomQuery::Mode(join.mode), RoomQuery::Code),
            name: join.name,
            class: join.class,
            data: join.data.unwrap_or_default().into(),
        }
    }
}
