//! One client's connection, from its upgrade to its end.

mod mailbox;
mod session;
pub(crate) mod websocket;

use std::any::Any;
use std::time::Instant;

use bytes::Bytes;
use pincer_protocol::message::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage};
use tungstenite::Message;

use self::mailbox::Mailbox;
pub(crate) use self::session::InputSchema;
use self::session::{Received, Session};
pub use self::websocket::Encoding;
use self::websocket::WebSocket;
use crate::close::CloseReason;
use crate::transport::Transport;

/// Bytes from which a message is announced with `incoming`, to a client that asks.
const LONG_MESSAGE: usize = 32 << 10;

/// One that is dropped tells its client that its room failed, so that no path, not even a panic,
/// ends it in silence.
pub struct Connection {
    pub(crate) session: Box<Session>,
    pub(crate) socket: Box<WebSocket>,
    /// Whether the room that it was last sent to is private, which its welcomes say.
    pub(crate) is_in_private_room: bool,
    mailbox: Mailbox,
    /// A frame that was read before there was a room to read it for.
    early: Option<Message>,
    reason: Option<CloseReason>,
}

impl Connection {
    /// `read` is what came along with the HTP request.
    pub fn new(transport: impl Transport, read: Vec<u8>, encoding: Encoding, now: Instant) -> Self {
        Self {
            session: Box::new(Session::new(encoding, now)),
            socket: WebSocket::new(transport, read),
            is_in_private_room: false,
            mailbox: Mailbox::default(),
            early: None,
            reason: None,
        }
    }

    /// For the driver that made the connection, and so knows its transport's type.
    pub fn transport<T: Transport>(&mut self) -> &mut T {
        let transport: &mut dyn Any = &mut self.socket.transport;
        transport.downcast_mut().expect("a driver has one type of transport")
    }

    /// The client's first message, if it has come. By [`Self::join_deadline`] it must have.
    pub fn poll_join(&mut self, now: Instant) -> Result<Option<Join>, CloseReason> {
        Ok(match self.receive(now)? {
            Some(ClientMessage::Join(join)) => Some(*join),
            _ => None,
        })
    }

    pub fn join_deadline(&self) -> Instant {
        self.session.deadline()
    }

    /// Sends the mail, then the reason, then the close frame.
    pub fn close(mut self, reason: CloseReason) {
        self.reason = Some(reason);
    }

    pub(crate) fn refuse(self, why: Refusal) {
        self.close(CloseReason::Refused(why));
    }

    /// The client's next message, or `None` when it has no more for now.
    pub(crate) fn receive(&mut self, now: Instant) -> Result<Option<ClientMessage>, CloseReason> {
        while let Some(frame) = self.next_frame(now)? {
            match self.session.on_message(&frame, now)? {
                Received::Message(message) => return Ok(Some(message)),
                Received::Declined(reply) => {
                    self.post(vec![ServerMessage::Reply(reply).to_json().into()]);
                }
                Received::Nothing => {}
            }
        }
        if self.session.is_ping_due(now)? {
            self.socket.ping()?;
            if !self.socket.is_backed_up() {
                self.session.on_ping_sent();
            }
        }
        Ok(None)
    }

    /// Fails if the client has given up since its join. It loses nothing that the client has sent.
    pub(crate) fn check_still_there(&mut self, now: Instant) -> Result<(), CloseReason> {
        self.early = self.next_frame(now)?;
        Ok(())
    }

    /// Adds a message that may not be skipped, for [`Self::queue_mail`].
    pub(crate) fn post(&mut self, parts: Vec<Bytes>) {
        self.mailbox.add(parts);
    }

    /// Fails if more mail waits than a client that is behind may have.
    pub(crate) fn check_mailbox(&mut self) -> Result<(), CloseReason> {
        if self.mailbox.is_overflowing() {
            self.mailbox.take();
            return Err(CloseReason::because(ErrorCode::TooSlow));
        }
        Ok(())
    }

    /// Hands the mail to the socket, and says whether there was any.
    pub(crate) fn queue_mail(&mut self) -> bool {
        let (mail, encoding) = (self.mailbox.take(), self.session.encoding());
        for parts in &mail {
            let bytes = parts.iter().map(Bytes::len).sum();
            if bytes >= LONG_MESSAGE && self.session.wants_incoming() {
                let incoming = ServerMessage::Incoming { bytes: bytes as u32 };
                self.socket.queue(encoding, &[incoming.to_json().into()]);
            }
            self.socket.queue(encoding, parts);
            self.session.on_mail(bytes);
        }
        !mail.is_empty()
    }

    /// Writes more of what waits. Says whether that helped and there is still more.
    pub(crate) fn drain(&mut self) -> Result<bool, CloseReason> {
        let has_helped = self.socket.flush()?;
        if has_helped {
            self.session.on_progress();
        }
        Ok(has_helped && self.socket.is_backed_up())
    }

    fn next_frame(&mut self, now: Instant) -> Result<Option<Message>, CloseReason> {
        if self.early.is_some() {
            return Ok(self.early.take());
        }
        let before = self.socket.transport.traffic().received;
        let frame = self.socket.receive()?;
        let bytes = self.socket.transport.traffic().received - before;
        self.session.on_bytes(bytes, now)?;
        Ok(frame)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let reason =
            self.reason.take().unwrap_or_else(|| CloseReason::because(ErrorCode::Internal));
        self.queue_mail();
        let last_words = match &reason {
            CloseReason::Refused(refusal) => Some(ServerMessage::Error(refusal.clone())),
            CloseReason::Redirected(url) => Some(ServerMessage::Redirect { url: url.clone() }),
            CloseReason::Left | CloseReason::Closed | CloseReason::Lost => None,
        };
        if let Some(message) = last_words {
            self.socket.queue(self.session.encoding(), &[message.to_json().into()]);
        }
        self.socket.close(reason);
    }
}

#[cfg(test)]
mod tests;
