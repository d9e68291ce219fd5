//! One websocket over a stream that never blocks.

mod link;
mod outbox;
mod watched;

use std::io::{self, ErrorKind, Read, Write};
use std::net::IpAddr;
use std::ops::AddAssign;

use bytes::Bytes;
use pincer_protocol::limits::MAX_JOIN_MESSAGE;
use rustls::ServerConnection;
use tungstenite::Message;
use tungstenite::error::{Error, ProtocolError};
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};

use link::Link;
use outbox::Outbox;
pub(crate) use watched::Watched;

use crate::guard::AddressPermit;

/// tungstenite zeroes this much before every read, so it is kept small.
const READ_BUFFER: usize = 512;
/// A client with this much waiting is not reading, and is not sent pings or pongs.
const MAX_PIECES: usize = 32;

/// The form of the protocol, which decides whether messages are text frames or binary ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Binary,
    Json,
}

/// Why a socket can be read no further.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The client sent a close frame.
    Closed { code: Option<u16> },
    /// The connection broke.
    Lost,
    /// A message is over [`MAX_JOIN_MESSAGE`].
    TooLarge,
    /// The bytes are not websocket frames.
    Malformed(String),
}

impl From<io::Error> for Fault {
    fn from(_: io::Error) -> Self {
        Self::Lost
    }
}

/// Bytes moved, framing and TLS included.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traffic {
    pub(crate) received: usize,
    pub(crate) sent: usize,
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.received += other.received;
        self.sent += other.sent;
    }
}

/// The server's end of a websocket. No method waits.
pub(crate) struct Socket<S> {
    link: Link<S>,
    parser: WebSocketContext,
    outbox: Outbox,
    /// Counts it against its address for as long as it is open.
    permit: Option<AddressPermit>,
}

impl<S: Read + Write> Socket<S> {
    /// `early` is what was read along with the HTTP request.
    pub(crate) fn new(stream: S, tls: Option<Box<ServerConnection>>, early: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_frame_size(Some(MAX_JOIN_MESSAGE))
            .max_message_size(Some(MAX_JOIN_MESSAGE));
        Self {
            link: Link::new(stream, tls),
            parser: WebSocketContext::from_partially_read(early, Role::Server, Some(config)),
            outbox: Outbox::default(),
            permit: None,
        }
    }

    pub(crate) fn hold(&mut self, permit: AddressPermit) {
        self.permit = Some(permit);
    }

    /// The client's own address, if a trusted proxy gave it, or else the peer's.
    pub(crate) fn address(&self) -> Option<IpAddr> {
        self.permit.as_ref().map(AddressPermit::address)
    }

    /// The next message, or `None`, which ends this turn. Pings are answered as well as returned.
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, Fault> {
        match self.parser.read(&mut ReadOnly(&mut self.link)) {
            Ok(Message::Close(frame)) => {
                Err(Fault::Closed { code: frame.map(|it| it.code.into()) })
            }
            Ok(message) => {
                if let Message::Ping(payload) = &message {
                    self.send_control(Control::Pong, payload)?;
                }
                Ok(Some(message))
            }
            Err(Error::Io(error)) if is_not_ready(&error) => {
                self.link.end_turn();
                Ok(None)
            }
            Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                Err(Fault::Lost)
            }
            Err(Error::Capacity(_)) => Err(Fault::TooLarge),
            Err(error) => Err(Fault::Malformed(error.to_string())),
        }
    }

    /// Sends a message. The caller bounds the queue, by minding [`Self::is_backed_up`].
    pub(crate) fn send(&mut self, form: Form, payload: &[u8]) -> io::Result<()> {
        self.outbox.send(&mut self.link, opcode(form), payload)
    }

    /// Queues one message made of `parts`, which other sockets may share, for [`Self::flush`].
    pub(crate) fn queue(&mut self, form: Form, parts: &[Bytes]) {
        self.outbox.queue(opcode(form), parts);
    }

    pub(crate) fn ping(&mut self) -> io::Result<()> {
        self.send_control(Control::Ping, &[])
    }

    /// Queues the close frame, after which nothing may be sent.
    pub(crate) fn queue_close(&mut self, code: u16, reason: &str) {
        let payload = [&code.to_be_bytes(), reason.as_bytes()].concat();
        self.outbox.queue(OpCode::Control(Control::Close), &[payload.into()]);
    }

    /// Writes what it can of the queue, and says whether that was anything.
    pub(crate) fn flush(&mut self) -> io::Result<bool> {
        let before = self.traffic().sent;
        self.link.push()?;
        self.outbox.flush(&mut self.link)?;
        Ok(self.traffic().sent > before)
    }

    /// Whether the kernel has yet to take part of an earlier message.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.outbox.pieces() > 0 || self.link.holds_bytes()
    }

    /// The bytes moved since [`Self::take_traffic`].
    pub(crate) fn traffic(&self) -> Traffic {
        self.link.wire.traffic
    }

    pub(crate) fn take_traffic(&mut self) -> Traffic {
        std::mem::take(&mut self.link.wire.traffic)
    }

    fn send_control(&mut self, control: Control, payload: &[u8]) -> io::Result<()> {
        if self.outbox.pieces() < MAX_PIECES {
            self.outbox.send(&mut self.link, OpCode::Control(control), payload)?;
        }
        Ok(())
    }

    fn map_stream<T>(self, convert: impl FnOnce(S) -> io::Result<T>) -> io::Result<Socket<T>> {
        let Self { link, parser, outbox, permit } = self;
        Ok(Socket { link: link.map_stream(convert)?, parser, outbox, permit })
    }
}

fn opcode(form: Form) -> OpCode {
    OpCode::Data(if form == Form::Json { Data::Text } else { Data::Binary })
}

fn is_not_ready(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// The link as the parser sees it. The parser's own replies are dropped: they could land in the
/// middle of a half-sent frame.
struct ReadOnly<'a, S>(&'a mut Link<S>);

impl<S: Read> Read for ReadOnly<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<S> Write for ReadOnly<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests;
#[cfg(test)]
mod tls_tests;
