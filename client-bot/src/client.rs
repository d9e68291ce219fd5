//! A session with a replica.

use pincer_protocol::message::{ClientMessage, Inspection, Join, ServerMessage, Welcome};
use pincer_protocol::{DecodeError, Entity, Input, Replica};

use crate::{Connection, Error, Incoming};

/// One player: a hero in a room, and a copy of what it sees.
#[derive(Debug)]
pub struct Client {
    connection: Connection,
    welcome: Welcome,
    replica: Replica,
    seq: u32,
}

/// What [`Client::update`] waited for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// A snapshot has been applied to the replica.
    Snapshot,
    /// What the monsters have in mind, after [`Client::inspect`].
    Inspection(Inspection),
}

impl Client {
    /// Joins the server at a URL such as `ws://127.0.0.1:7777/ws`.
    pub async fn connect(url: &str, join: Join) -> Result<Self, Error> {
        let (connection, welcome) = Connection::open(&url.parse()?, join).await?;
        let grid = welcome.map.grid().ok_or(DecodeError::Malformed("the map does not add up"))?;
        Ok(Self { connection, welcome, replica: Replica::new(grid), seq: 0 })
    }

    /// What the server said of the hero, the room and the game.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// The world as of the last snapshot.
    pub fn replica(&self) -> &Replica {
        &self.replica
    }

    /// The client's own hero, once a snapshot has come.
    pub fn hero(&self) -> Option<Entity> {
        self.replica.entity(self.welcome.hero?)
    }

    /// The index of the ability with this name, for [`Input::ability`].
    pub fn ability(&self, name: &str) -> Option<u16> {
        let index = self.welcome.abilities.iter().position(|ability| ability.name == name)?;
        index.try_into().ok()
    }

    /// Sends one tick of controls. It is given the next `seq`, which is returned.
    pub async fn send(&mut self, mut input: Input) -> Result<u32, Error> {
        self.seq += 1;
        input.seq = self.seq;
        self.connection.send(&ClientMessage::Input(input)).await?;
        Ok(self.seq)
    }

    /// Starts or stops [`Update::Inspection`]s, where the server allows them.
    pub async fn inspect(&mut self, on: bool) -> Result<(), Error> {
        self.connection.send(&ClientMessage::Inspect { on }).await
    }

    /// Waits for the next update. Dropping the future loses nothing.
    pub async fn update(&mut self) -> Result<Update, Error> {
        loop {
            match self.connection.receive().await? {
                Incoming::Snapshot(frame) => {
                    self.replica.apply(&frame)?;
                    return Ok(Update::Snapshot);
                }
                Incoming::Message(ServerMessage::Inspection(inspection)) => {
                    return Ok(Update::Inspection(inspection));
                }
                Incoming::Message(_) => {}
            }
        }
    }

    /// Waits for the next snapshot and applies it, passing over other updates.
    pub async fn snapshot(&mut self) -> Result<&Replica, Error> {
        while self.update().await? != Update::Snapshot {}
        Ok(&self.replica)
    }

    /// Leaves the room, and waits until the server has closed its side.
    pub async fn close(self) {
        self.connection.close().await;
    }
}
