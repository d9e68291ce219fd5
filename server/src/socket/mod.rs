//! One websocket over a stream that never blocks.

mod outbox;
mod watched;

use std::io::{self, ErrorKind, Read, Write};
use std::ops::AddAssign;

use bytes::Bytes;
use pincer_protocol::limits::MAX_CLIENT_MESSAGE;
use tungstenite::Message;
use tungstenite::error::{Error, ProtocolError};
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};

use outbox::Outbox;
pub(crate) use watched::Watched;

/// tungstenite zeroes this much before every read, so it is kept small.
const READ_BUFFER: usize = 512;
/// Bytes read from one client in one turn. The rest wait in the kernel, and hold up no one else.
const READ_PER_TURN: usize = 32 << 10;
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
    Closed,
    /// The connection broke.
    Lost,
    /// A message is over [`MAX_CLIENT_MESSAGE`].
    TooLarge,
    /// The bytes are not websocket frames.
    Malformed(String),
}

impl From<io::Error> for Fault {
    fn from(_: io::Error) -> Self {
        Self::Lost
    }
}

/// Bytes moved, framing included.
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
    stream: S,
    parser: WebSocketContext,
    /// What this turn may still read.
    read_budget: usize,
    outbox: Outbox,
    traffic: Traffic,
}

impl<S: Read + Write> Socket<S> {
    /// `early` is what was read along with the HTTP request.
    pub(crate) fn new(stream: S, early: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_frame_size(Some(MAX_CLIENT_MESSAGE))
            .max_message_size(Some(MAX_CLIENT_MESSAGE));
        Self {
            stream,
            parser: WebSocketContext::from_partially_read(early, Role::Server, Some(config)),
            read_budget: READ_PER_TURN,
            outbox: Outbox::default(),
            traffic: Traffic::default(),
        }
    }

    /// The next message, or `None`, which ends this turn. Pings are answered as well as returned.
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, Fault> {
        let mut turn = Turn {
            stream: &mut self.stream,
            budget: &mut self.read_budget,
            received: &mut self.traffic.received,
        };
        match self.parser.read(&mut turn) {
            Ok(Message::Close(_)) => Err(Fault::Closed),
            Ok(message) => {
                if let Message::Ping(payload) = &message {
                    self.send_control(Control::Pong, payload)?;
                }
                Ok(Some(message))
            }
            Err(Error::Io(error)) if is_not_ready(&error) => {
                self.read_budget = READ_PER_TURN;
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
        self.traffic.sent += self.outbox.send(&mut self.stream, opcode(form), payload)?;
        Ok(())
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
        let written = self.outbox.flush(&mut self.stream)?;
        self.traffic.sent += written;
        Ok(written > 0)
    }

    /// Whether the kernel has yet to take part of an earlier message.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.outbox.pieces() > 0
    }

    /// The bytes moved since [`Self::take_traffic`].
    pub(crate) fn traffic(&self) -> Traffic {
        self.traffic
    }

    pub(crate) fn take_traffic(&mut self) -> Traffic {
        std::mem::take(&mut self.traffic)
    }

    fn send_control(&mut self, control: Control, payload: &[u8]) -> io::Result<()> {
        if self.outbox.pieces() < MAX_PIECES {
            let opcode = OpCode::Control(control);
            self.traffic.sent += self.outbox.send(&mut self.stream, opcode, payload)?;
        }
        Ok(())
    }

    fn map_stream<T>(self, convert: impl FnOnce(S) -> io::Result<T>) -> io::Result<Socket<T>> {
        let Self { stream, parser, outbox, traffic, .. } = self;
        Ok(Socket { stream: convert(stream)?, parser, read_budget: READ_PER_TURN, outbox, traffic })
    }
}

fn opcode(form: Form) -> OpCode {
    OpCode::Data(if form == Form::Json { Data::Text } else { Data::Binary })
}

fn is_not_ready(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// The stream as the parser sees it during one turn.
struct Turn<'a, S> {
    stream: &'a mut S,
    budget: &'a mut usize,
    received: &'a mut usize,
}

impl<S: Read> Read for Turn<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if *self.budget == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        let read = self.stream.read(buffer)?;
        *self.received += read;
        // A short read emptied the kernel's buffer: spare the system call that would say so.
        *self.budget = if read < buffer.len() { 0 } else { self.budget.saturating_sub(read) };
        Ok(read)
    }
}

/// The parser's own replies are dropped: they could land in the middle of a half-sent frame.
impl<S> Write for Turn<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests;
