//! A session as frames.

use std::ops::Deref;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use pincer_protocol::DecodeError;
use pincer_protocol::limits::MAX_SERVER_MESSAGE;
use pincer_protocol::message::{BINARY_SUBPROTOCOL, ClientMessage, Join, ServerMessage, Welcome};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};

use crate::endpoint::Stream;
use crate::{Endpoint, Error};

/// The websocket library zeroes this much before every read, and most snapshots fit in it.
const READ_BUFFER: usize = 4096;
/// The first byte of a snapshot.
const SNAPSHOT: u8 = 0x02;

/// A session in the binary form, with snapshots left undecoded.
///
/// Dropping it is a lost connection, after which the server holds the hero for a while.
/// [`leave`](Self::leave) frees its seat at once.
#[derive(Debug)]
pub struct Connection {
    socket: WebSocketStream<Stream>,
    bytes_received: u64,
    was_redirected: bool,
}

/// What the server sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Incoming {
    /// One tick's changes.
    Snapshot(SnapshotFrame),
    /// A JSON message other than an error.
    Message(ServerMessage),
}

/// The bytes of a snapshot, to give to [`Replica::apply`](pincer_protocol::Replica::apply).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SnapshotFrame(Bytes);

impl Deref for SnapshotFrame {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Connection {
    /// Connects, joins, and waits for the welcome. It follows one redirect.
    pub async fn open(endpoint: &Endpoint, join: Join) -> Result<(Self, Welcome), Error> {
        let join = ClientMessage::Join(Box::new(join));
        let mut connection = Self::connect(endpoint).await?;
        connection.send(&join).await?;
        loop {
            match connection.receive().await? {
                Incoming::Message(ServerMessage::Welcome(welcome)) => {
                    return Ok((connection, *welcome));
                }
                Incoming::Message(ServerMessage::Redirect { .. }) if connection.was_redirected => {
                    return Err(Error::Redirect("it led to another".into()));
                }
                Incoming::Message(ServerMessage::Redirect { url }) => {
                    drop(connection);
                    connection = Self::connect(&endpoint.redirected(&url)?).await?;
                    connection.was_redirected = true;
                    connection.send(&join).await?;
                }
                Incoming::Message(_) => {}
                Incoming::Snapshot(_) => {
                    return Err(DecodeError::Malformed("a snapshot came before the welcome").into());
                }
            }
        }
    }

    async fn connect(endpoint: &Endpoint) -> Result<Self, Error> {
        let stream = endpoint.connect().await?;
        let request =
            ClientRequestBuilder::new(endpoint.uri.clone()).with_sub_protocol(BINARY_SUBPROTOCOL);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .write_buffer_size(0)
            .max_frame_size(Some(MAX_SERVER_MESSAGE))
            .max_message_size(Some(MAX_SERVER_MESSAGE));
        let (socket, _) =
            tokio_tungstenite::client_async_with_config(request, stream, Some(config))
                .await
                .map_err(Error::handshake)?;
        Ok(Self { socket, bytes_received: 0, was_redirected: false })
    }

    /// Whether the join was sent on to another node.
    pub fn was_redirected(&self) -> bool {
        self.was_redirected
    }

    /// Sends a message at once. If that fails because the server has ended the session, the
    /// error is the server's reason, where it gave one.
    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        let Err(error) = self.socket.send(Message::binary(message.to_binary())).await else {
            return Ok(());
        };
        loop {
            match self.receive().await {
                Ok(_) => {}
                Err(refused @ Error::Refused(_)) => return Err(refused),
                Err(_) => return Err(Error::lost(error)),
            }
        }
    }

    /// Waits for the next snapshot or message, and skips frames of unknown types. Dropping the
    /// future loses nothing, so it may be a branch of `select!`.
    pub async fn receive(&mut self) -> Result<Incoming, Error> {
        loop {
            let message = match self.socket.next().await {
                Some(message) => message.map_err(Error::lost)?,
                None => return Err(Error::Lost("the socket is closed".into())),
            };
            self.bytes_received += framed_size(message.len());
            match message {
                Message::Binary(frame) => match frame.first() {
                    Some(&SNAPSHOT) => return Ok(Incoming::Snapshot(SnapshotFrame(frame))),
                    Some(b'{') => match ServerMessage::from_json(&frame)? {
                        ServerMessage::Error(refusal) => return Err(Error::Refused(refusal)),
                        message => return Ok(Incoming::Message(message)),
                    },
                    _ => {}
                },
                Message::Close(Some(close)) => {
                    return Err(Error::Lost(format!("closed with code {}", close.code)));
                }
                _ => {}
            }
        }
    }

    /// The bytes of all that has been received, with pings and websocket framing.
    pub fn bytes_received(&self) -> u64 {
        self.bytes_received
    }

    /// Leaves the room, and waits until the server has closed its side.
    pub async fn leave(mut self) {
        let leave = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        if self.socket.close(Some(leave)).await.is_ok() {
            while let Some(Ok(_)) = self.socket.next().await {}
        }
    }
}

/// A server's frame has no mask, and its length takes 0, 2 or 8 bytes beyond the first two.
fn framed_size(payload: usize) -> u64 {
    let header = match payload {
        0..126 => 2,
        126..65_536 => 4,
        _ => 10,
    };
    header + payload as u64
}
