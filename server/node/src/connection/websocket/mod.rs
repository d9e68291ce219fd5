//! Websocket framing.

mod outbox;

use std::io::{self, Read, Write};

use bytes::Bytes;
use pincer_protocol::limits::{MAX_CLIENT_MESSAGE, MAX_JOIN_MESSAGE};
use pincer_protocol::message::ErrorCode;
use tungstenite::Message;
use tungstenite::error::{Error, ProtocolError};
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};

use self::outbox::Outbox;
use crate::close::CloseReason;
use crate::transport::{Transport, is_not_ready};

/// The close code of a deliberate leave.
const NORMAL_CLOSE: u16 = 1000;
/// tungstenite zeroes this much before every read, so it is kept small.
const READ_BUFFER: usize = 512;
/// A client with this much waiting is not reading, and is not sent pings or pongs.
const MAX_PIECES: usize = 32;

/// Which protocol a client speaks, and so whether messages are text frames or binary ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    Json,
}

/// The server's end of a websocket. No method waits.
pub(crate) struct WebSocket<T: ?Sized = dyn Transport> {
    parser: WebSocketContext,
    outbox: Outbox,
    /// In place, since a box of its own would cost each client a cache miss in every tick.
    pub(crate) transport: T,
}

impl WebSocket {
    /// `early` is what was read along with the HTTP request.
    pub(crate) fn new(transport: impl Transport, early: Vec<u8>) -> Box<Self> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_frame_size(Some(MAX_JOIN_MESSAGE))
            .max_message_size(Some(MAX_JOIN_MESSAGE));
        let parser = WebSocketContext::from_partially_read(early, Role::Server, Some(config));
        Box::new(WebSocket { parser, outbox: Outbox::default(), transport })
    }

    /// The next message, or `None`, which ends this turn. Pings are answered as well as returned.
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, CloseReason> {
        match self.parser.read(&mut ReadOnly(&mut self.transport)) {
            Ok(Message::Close(Some(frame))) if frame.code == NORMAL_CLOSE.into() => {
                Err(CloseReason::Left)
            }
            Ok(Message::Close(_)) => Err(CloseReason::Closed),
            Ok(message) => {
                if let Message::Ping(payload) = &message {
                    self.send_control(Control::Pong, payload)?;
                }
                Ok(Some(message))
            }
            Err(Error::Io(error)) if is_not_ready(&error) => Ok(None),
            Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                Err(CloseReason::Lost)
            }
            Err(Error::Capacity(_)) => Err(CloseReason::refused(
                ErrorCode::TooLarge,
                format!(
                    "a message may have at most {MAX_CLIENT_MESSAGE} bytes, and a join {MAX_JOIN_MESSAGE}"
                ),
            )),
            Err(error) => Err(CloseReason::refused(ErrorCode::BadMessage, error.to_string())),
        }
    }

    /// Sends a message. The caller bounds the queue, by minding [`Self::is_backed_up`].
    pub(crate) fn send(&mut self, encoding: Encoding, payload: &[u8]) -> io::Result<()> {
        self.outbox.send(&mut self.transport, opcode(encoding), payload)
    }

    /// Queues one message made of `parts`, which other sockets may share, for [`Self::flush`].
    pub(crate) fn queue(&mut self, encoding: Encoding, parts: &[Bytes]) {
        self.outbox.queue(opcode(encoding), parts);
    }

    pub(crate) fn ping(&mut self) -> io::Result<()> {
        self.send_control(Control::Ping, &[])
    }

    /// Adds the close frame to what is queued, and leaves all that with the transport.
    pub(crate) fn close(&mut self, reason: CloseReason) {
        let (code, name) = match &reason {
            CloseReason::Refused(refusal) => (refusal.code.close_code(), refusal.code.name()),
            CloseReason::Redirected(_) => (NORMAL_CLOSE, "redirect"),
            CloseReason::Left | CloseReason::Closed | CloseReason::Lost => (NORMAL_CLOSE, ""),
        };
        let payload = [&code.to_be_bytes(), name.as_bytes()].concat();
        self.outbox.queue(OpCode::Control(Control::Close), &[payload.into()]);
        self.transport.close(self.outbox.take(), reason);
    }

    /// Writes what it can of the queue, and says whether that was anything.
    pub(crate) fn flush(&mut self) -> io::Result<bool> {
        let before = self.transport.traffic().sent;
        self.transport.flush()?;
        self.outbox.flush(&mut self.transport)?;
        Ok(self.transport.traffic().sent > before)
    }

    /// Whether the kernel has yet to take part of an earlier message.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.outbox.pieces() > 0 || self.transport.holds_bytes()
    }

    fn send_control(&mut self, control: Control, payload: &[u8]) -> io::Result<()> {
        if self.outbox.pieces() < MAX_PIECES {
            self.outbox.send(&mut self.transport, OpCode::Control(control), payload)?;
        }
        Ok(())
    }
}

fn opcode(encoding: Encoding) -> OpCode {
    OpCode::Data(if encoding == Encoding::Json { Data::Text } else { Data::Binary })
}

/// The transport as the parser sees it. The parser's own replies are dropped: they could land in the
/// middle of a half-sent frame.
struct ReadOnly<'a>(&'a mut dyn Read);

impl Read for ReadOnly<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for ReadOnly<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests;
