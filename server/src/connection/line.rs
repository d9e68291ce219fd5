//! A session with its socket.

use std::io::{self, Read, Write};
use std::time::Instant;

use bytes::Bytes;
use pincer_protocol::message::{ClientMessage, ErrorCode, ServerMessage};
use tungstenite::Message;

use super::mailbox::Mailbox;
use crate::session::{Ending, Heard, NORMAL_CLOSE, Session};
use crate::socket::Socket;

/// Bytes from which a message is announced with `incoming`, to a client that asks.
const LONG_MESSAGE: usize = 32 << 10;

/// Whatever a room is handed as a client's connection.
pub(crate) trait HasLine {
    type Stream: Read + Write;

    fn line(&mut self) -> &mut Line<Self::Stream>;
}

pub(crate) struct Line<S> {
    pub(crate) session: Session,
    pub(crate) socket: Socket<S>,
    mailbox: Mailbox,
    /// A frame that was read before there was a room to read it for.
    early: Option<Message>,
}

impl<S: Read + Write> Line<S> {
    pub(crate) fn new(session: Session, socket: Socket<S>) -> Self {
        Self { session, socket, mailbox: Mailbox::default(), early: None }
    }

    /// The client's next message, or `None` when it has no more for now.
    pub(crate) fn receive(&mut self, now: Instant) -> Result<Option<ClientMessage>, Ending> {
        while let Some(frame) = self.next_frame(now)? {
            match self.session.on_message(&frame, now)? {
                Heard::Message(message) => return Ok(Some(message)),
                Heard::Declined(reply) => {
                    self.post(vec![ServerMessage::Reply(reply).to_json().into()]);
                }
                Heard::Nothing => {}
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
    pub(crate) fn check_still_there(&mut self, now: Instant) -> Result<(), Ending> {
        self.early = self.next_frame(now)?;
        Ok(())
    }

    /// Adds a message that may not be skipped, for [`Self::queue_mail`].
    pub(crate) fn post(&mut self, parts: Vec<Bytes>) {
        self.mailbox.add(parts);
    }

    /// Fails if more mail waits than a client that is behind may have.
    pub(crate) fn check_mailbox(&mut self) -> Result<(), Ending> {
        if self.mailbox.is_overflowing() {
            self.mailbox.take();
            return Err(Ending::because(ErrorCode::TooSlow));
        }
        Ok(())
    }

    /// Hands the mail to the socket, and says whether there was any.
    pub(crate) fn queue_mail(&mut self) -> bool {
        let (mail, form) = (self.mailbox.take(), self.session.form());
        for parts in &mail {
            let bytes = parts.iter().map(Bytes::len).sum();
            if bytes >= LONG_MESSAGE && self.session.wants_incoming() {
                let incoming = ServerMessage::Incoming { bytes: bytes as u32 };
                self.socket.queue(form, &[incoming.to_json().into()]);
            }
            self.socket.queue(form, parts);
            self.session.on_mail(bytes);
        }
        !mail.is_empty()
    }

    /// Writes more of what waits. Says whether that helped and there is still more.
    pub(crate) fn drain(&mut self) -> Result<bool, Ending> {
        let has_helped = self.socket.flush()?;
        if has_helped {
            self.session.on_progress();
        }
        Ok(has_helped && self.socket.is_backed_up())
    }

    /// Queues the mail, then why the connection ends, then the close frame.
    pub(crate) fn queue_farewell(&mut self, ending: Ending) {
        self.queue_mail();
        let (last_words, code, reason) = match ending {
            Ending::Refused(refusal) => {
                let code = refusal.code;
                (Some(ServerMessage::Error(refusal)), code.close_code(), code.name())
            }
            Ending::Redirected(url) => {
                (Some(ServerMessage::Redirect { url }), NORMAL_CLOSE, "redirect")
            }
            Ending::Left | Ending::Closed | Ending::Lost => (None, NORMAL_CLOSE, ""),
        };
        if let Some(message) = last_words {
            self.socket.queue(self.session.form(), &[message.to_json().into()]);
        }
        self.socket.queue_close(code, reason);
    }

    /// The same line, over its socket in another guise.
    pub(super) fn map_socket<T>(
        self,
        convert: impl FnOnce(Socket<S>) -> io::Result<Socket<T>>,
    ) -> io::Result<Line<T>> {
        let Self { session, socket, mailbox, early } = self;
        Ok(Line { session, socket: convert(socket)?, mailbox, early })
    }

    fn next_frame(&mut self, now: Instant) -> Result<Option<Message>, Ending> {
        if self.early.is_some() {
            return Ok(self.early.take());
        }
        let before = self.socket.traffic().received;
        let frame = self.socket.receive()?;
        self.session.on_bytes(self.socket.traffic().received - before, now)?;
        Ok(frame)
    }
}
