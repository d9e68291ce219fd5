//! A session with a replica.

use pincer_protocol::message::{Chat, ChatReach, ClientMessage, Inspection, Join, Look};
use pincer_protocol::message::{Notice, Refusal, Reply, ServerMessage, Welcome};
use pincer_protocol::{Entity, EntityId, Input, Replica};
use serde_json::Value;

use crate::{Connection, Endpoint, Error, Incoming};

/// One player or spectator in a room, and a copy of what it sees.
///
/// Dropping it is a lost connection, after which the server holds the hero for a while.
/// [`leave`](Self::leave) frees its seat at once.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    /// Where a node that stopped said that the room has gone.
    successor: Option<Endpoint>,
    connection: Connection,
    welcome: Welcome,
    replica: Replica,
    seq: u32,
    last_request: u32,
}

/// What [`Client::next_update`] waited for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// A snapshot has been applied to the replica.
    Snapshot,
    /// There is a new [`Client::welcome`], and the replica is empty until the next snapshot.
    Welcome,
    /// The welcome has a new `map`, and the replica is empty until the next snapshot.
    Map,
    /// From the game's script.
    #[non_exhaustive]
    Message {
        /// What it is about.
        name: String,
        /// Anything.
        data: Value,
    },
    /// The answer to a [`Client::request`].
    Reply(Reply),
    /// A line that a hero said.
    Chat(Chat),
    /// Something that the player should know.
    Notice(Notice),
    /// What the monsters have in mind, after [`Client::inspect`].
    Inspection(Inspection),
}

impl Client {
    /// Joins the server at a URL such as `ws://127.0.0.1:7777/ws`. It follows one redirect.
    pub async fn connect(url: &str, join: Join) -> Result<Self, Error> {
        Self::connect_to(&url.parse()?, join).await
    }

    /// The same, for an endpoint that may have a certificate authority of its own.
    pub async fn connect_to(endpoint: &Endpoint, join: Join) -> Result<Self, Error> {
        let (connection, welcome) = Connection::open(endpoint, join).await?;
        let (endpoint, replica) = (endpoint.clone(), Replica::for_map(&welcome, &welcome.map)?);
        Ok(Self {
            endpoint,
            successor: None,
            connection,
            welcome,
            replica,
            seq: 0,
            last_request: 0,
        })
    }

    /// Takes the same hero back on a new connection. Requests that had no reply get none.
    ///
    /// After `shutting_down`, this finds a room that persists on its next server. Try again while
    /// nothing answers, or the answer is `shutting_down`.
    pub async fn resume(&mut self) -> Result<(), Error> {
        if self.welcome.resume.is_none() {
            return Err(Error::NotSent("the welcome had no resume".into()));
        }
        let mut join = Join::default();
        join.resume.clone_from(&self.welcome.resume);
        let successor = self.successor.take();
        let resumed = Self::connect_to(successor.as_ref().unwrap_or(&self.endpoint), join).await?;
        *self =
            Self { endpoint: self.endpoint.clone(), last_request: self.last_request, ..resumed };
        Ok(())
    }

    /// What the server last said of the hero, the room, the map and the game.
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
    pub async fn send_input(&mut self, mut input: Input) -> Result<u32, Error> {
        self.seq += 1;
        input.seq = self.seq;
        self.connection.send(&ClientMessage::Input(input)).await?;
        Ok(self.seq)
    }

    /// Sends a message to the game's script.
    pub async fn message(&mut self, name: &str, data: Value) -> Result<(), Error> {
        self.send_checked(ClientMessage::Message { name: name.into(), data }).await
    }

    /// Asks the game's script, and returns the id that its [`Update::Reply`] will have.
    pub async fn request(&mut self, name: &str, data: Value) -> Result<u32, Error> {
        self.last_request = self.last_request.wrapping_add(1);
        let id = self.last_request;
        self.send_checked(ClientMessage::Request { id, name: name.into(), data }).await?;
        Ok(id)
    }

    /// Says a line. One that is too long or too soon gets an [`Update::Notice`] instead.
    pub async fn chat(&mut self, text: &str, to: ChatReach) -> Result<(), Error> {
        self.send_checked(ClientMessage::Chat { text: text.into(), to }).await
    }

    /// Uses or picks up an entity within reach.
    pub async fn interact(&mut self, target: EntityId) -> Result<(), Error> {
        self.send_checked(ClientMessage::Interact { target }).await
    }

    /// Moves a spectator's view.
    pub async fn look(&mut self, look: Look) -> Result<(), Error> {
        self.send_checked(ClientMessage::Look(look)).await
    }

    /// Starts or stops [`Update::Inspection`]s, where the server allows them.
    pub async fn inspect(&mut self, on: bool) -> Result<(), Error> {
        self.send_checked(ClientMessage::Inspect { on }).await
    }

    /// Waits for the next update. Dropping the future loses nothing.
    pub async fn next_update(&mut self) -> Result<Update, Error> {
        loop {
            let incoming = self.connection.receive().await;
            if let Err(Error::Refused(Refusal { url: Some(url), .. })) = &incoming {
                self.successor = self.endpoint.redirected(url).ok();
            }
            let message = match incoming? {
                Incoming::Snapshot(frame) => {
                    self.replica.apply(&frame)?;
                    return Ok(Update::Snapshot);
                }
                Incoming::Message(message) => message,
            };
            return Ok(match message {
                ServerMessage::Welcome(welcome) => {
                    (self.replica, self.welcome) =
                        (Replica::for_map(&welcome, &welcome.map)?, *welcome);
                    Update::Welcome
                }
                ServerMessage::Map { map } => {
                    (self.replica, self.welcome.map) =
                        (Replica::for_map(&self.welcome, &map)?, *map);
                    Update::Map
                }
                ServerMessage::Message { name, data } => Update::Message { name, data },
                ServerMessage::Reply(reply) => Update::Reply(reply),
                ServerMessage::Chat(chat) => Update::Chat(chat),
                ServerMessage::Notice(notice) => Update::Notice(notice),
                ServerMessage::Inspection(inspection) => Update::Inspection(inspection),
                _ => continue,
            });
        }
    }

    /// Waits for the reply to the request with this id, passing over other updates.
    pub async fn wait_for_reply(&mut self, id: u32) -> Result<Reply, Error> {
        loop {
            if let Update::Reply(reply) = self.next_update().await?
                && reply.id == id
            {
                return Ok(reply);
            }
        }
    }

    /// Waits for the next snapshot and applies it, passing over other updates.
    pub async fn next_snapshot(&mut self) -> Result<&Replica, Error> {
        while self.next_update().await? != Update::Snapshot {}
        Ok(&self.replica)
    }

    /// Leaves the room, and waits until the server has closed its side.
    pub async fn leave(self) {
        self.connection.leave().await;
    }

    /// Reads a message as the server will, so that one over a limit does not end the session.
    async fn send_checked(&mut self, message: ClientMessage) -> Result<(), Error> {
        ClientMessage::from_binary(&message.to_binary(), &[])
            .map_err(|refusal| Error::NotSent(refusal.message))?;
        self.connection.send(&message).await
    }
}
