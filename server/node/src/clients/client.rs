//! One seated client: its messages become commands, and ticks become its mail and snapshots.

use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::{ClientMessage, ErrorCode};
use pincer_room::{Command, Mail, SeatId, SeatView};

use super::Disconnect;
use crate::close::CloseReason;
use crate::connection::{Connection, Encoding, InputSchema};
use crate::join::JoinRequest;

/// Messages, requests, lines of chat and interactions that one client may put in one tick. The
/// rest stay in its socket, so none is lost and their order is kept.
const MAX_MESSAGES: usize = 16;
/// How many more of its ticks a client may fill than leave short.
const MAX_BUSY_TICKS: u32 = 64;

/// How much of a snapshot the kernel took.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Sent {
    Whole,
    /// The rest waits for [`Connection::drain`].
    Part,
    /// An earlier message still waits, so this tick was skipped.
    Nothing,
}

/// Buffers that the clients of one group use in turn.
#[derive(Default)]
pub(super) struct Scratch {
    binary: Vec<u8>,
    json: String,
}

pub(super) struct Client {
    pub(super) seat: SeatId,
    pub(super) connection: Connection,
    join: Arc<JoinRequest>,
    cursor: Cursor,
    busy_ticks: u32,
}

impl Client {
    pub(super) fn new(seat: SeatId, connection: Connection, join: Arc<JoinRequest>) -> Self {
        Self { seat, connection, join, cursor: Cursor::default(), busy_ticks: 0 }
    }

    pub(super) fn disconnect(self, reason: Option<CloseReason>) -> Disconnect {
        Disconnect { seat: self.seat, connection: self.connection, reason }
    }

    /// Adds what the client has sent, which is a bounded number of commands however much it is.
    pub(super) fn read(
        &mut self,
        now: Instant,
        commands: &mut Vec<Command>,
    ) -> Result<(), CloseReason> {
        let (seat, first) = (self.seat, commands.len());
        // More than a hero can bank, so that it is the world that decides what a burst is worth.
        let max_inputs = self.connection.session.tick_rate() as usize + 1;
        let (mut inputs, mut messages, mut inspect, mut look) = (0, 0, None, None);
        while messages < MAX_MESSAGES
            && let Some(message) = self.connection.receive(now)?
        {
            match command(seat, message) {
                Some(input @ Command::Input { .. }) => {
                    inputs += 1;
                    if inputs > max_inputs {
                        // The newest are kept, so the ack covers those that are dropped.
                        let is_input = |it: &mut Command| matches!(it, Command::Input { .. });
                        commands.extract_if(first.., is_input).next();
                    }
                    commands.push(input);
                }
                latest @ Some(Command::Inspect { .. }) => inspect = latest,
                latest @ Some(Command::Look { .. }) => look = latest,
                message => {
                    messages += 1;
                    commands.extend(message);
                }
            }
        }
        commands.extend(inspect.into_iter().chain(look));
        self.busy_ticks =
            self.busy_ticks.saturating_add_signed(if messages < MAX_MESSAGES { -1 } else { 1 });
        if self.busy_ticks > MAX_BUSY_TICKS {
            return Err(CloseReason::because(ErrorCode::RateLimited));
        }
        Ok(())
    }

    /// Posts a tick's mail. `schema` is that of the game which the room plays now.
    pub(super) fn post(&mut self, mail: &[Mail], schema: &InputSchema) {
        for mail in mail {
            if !matches!(mail, Mail::Message(_)) {
                self.cursor = Cursor::default();
            }
            let parts = match mail {
                Mail::Welcome(welcome) => {
                    self.connection.session.adopt(schema);
                    let mut welcome = welcome.clone();
                    welcome.is_private = self.connection.is_in_private_room;
                    welcome.parts(&self.join.credentials)
                }
                Mail::Map(message) | Mail::Message(message) => vec![message.clone()],
            };
            self.connection.post(parts);
        }
    }

    /// Sends the mail and then the view, unless the client has yet to take an earlier one. So a
    /// client that stops reading costs one tick's messages and its mailbox, and when it reads again
    /// it gets all its mail and a whole view.
    pub(super) fn write(
        &mut self,
        view: &SeatView,
        scratch: &mut Scratch,
    ) -> Result<Sent, CloseReason> {
        const WATCHED: &str = "every seat's view is encoded";
        if self.connection.socket.is_backed_up() {
            return self.connection.check_mailbox().map(|()| Sent::Nothing);
        }
        let has_mail = self.connection.queue_mail();
        let (encoding, socket) = (self.connection.session.encoding(), &mut self.connection.socket);
        let snapshot = match encoding {
            Encoding::Binary => {
                self.cursor.write(&view.frame, &view.viewer, &mut scratch.binary).expect(WATCHED);
                &scratch.binary
            }
            Encoding::Json => {
                view.frame.write_json(&view.viewer, &mut scratch.json).expect(WATCHED);
                scratch.json.as_bytes()
            }
        };
        socket.send(encoding, snapshot)?;
        if let Some(inspection) = &view.inspection {
            socket.send(encoding, inspection.as_bytes())?;
        }
        if has_mail {
            socket.flush()?;
        }
        Ok(if socket.is_backed_up() { Sent::Part } else { Sent::Whole })
    }
}

fn command(seat: SeatId, message: ClientMessage) -> Option<Command> {
    Some(match message {
        ClientMessage::Input(input) => Command::Input { seat, input },
        ClientMessage::Inspect { on } => Command::Inspect { seat, on },
        ClientMessage::Look(look) => Command::Look { seat, look },
        ClientMessage::Message { name, data } => Command::Message { seat, name, data: data.into() },
        ClientMessage::Request { id, name, data } => {
            Command::Request { seat, id, name, data: data.into() }
        }
        ClientMessage::Chat { text, to } => Command::Chat { seat, text, to },
        ClientMessage::Interact { target } => Command::Interact { seat, target },
        ClientMessage::Party(request) => Command::Party { seat, request },
        _ => return None,
    })
}
