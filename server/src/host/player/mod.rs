//! One seated client: its messages become commands, and ticks become its snapshots.

use std::io::{Read, Write};
use std::time::Instant;

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::ClientMessage;
use pincer_room::{Command, Credentials, Mail, SeatId, Tick};

use crate::connection::Line;
use crate::session::Ending;
use crate::socket::Form;

/// How much of a snapshot the kernel took.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Sent {
    Whole,
    /// The rest waits for [`Player::drain`].
    Part,
    /// An earlier message still waits, so this tick was skipped.
    Nothing,
}

/// Buffers that the players of one relay use in turn.
#[derive(Default)]
pub(super) struct Scratch {
    binary: Vec<u8>,
    json: String,
}

pub(super) struct Player {
    seat: SeatId,
    cursor: Cursor,
    /// More than a hero can bank, so that it is the world that decides what a burst is worth.
    max_inputs: usize,
}

impl Player {
    pub(super) fn new(seat: SeatId, tick_rate: u32) -> Self {
        Self { seat, cursor: Cursor::default(), max_inputs: tick_rate as usize + 1 }
    }

    /// Adds what the client has sent, which is a bounded number of commands however much it is.
    pub(super) fn read(
        &self,
        line: &mut Line<impl Read + Write>,
        now: Instant,
        commands: &mut Vec<Command>,
    ) -> Result<(), Ending> {
        let (seat, first) = (self.seat, commands.len());
        let mut inspect = None;
        while let Some(message) = line.receive(now)? {
            match message {
                ClientMessage::Input(input) => commands.push(Command::Input { seat, input }),
                ClientMessage::Inspect { on } => inspect = Some(Command::Inspect { seat, on }),
                ClientMessage::Message { name, data } => {
                    commands.push(Command::Message { seat, name, data })
                }
                ClientMessage::Request { id, name, data } => {
                    commands.push(Command::Request { seat, id, name, data })
                }
                ClientMessage::Chat { text, to } => commands.push(Command::Chat { seat, text, to }),
                ClientMessage::Interact { target } => {
                    commands.push(Command::Interact { seat, target })
                }
                _ => {}
            }
            // The newest are kept, so the ack covers those that are dropped.
            if commands.len() - first > self.max_inputs {
                commands.remove(first);
            }
        }
        commands.extend(inspect);
        Ok(())
    }

    /// Sends the client's view of `tick`, unless it has yet to take an earlier one. So a client that
    /// stops reading costs one message here, and when it reads again it gets a whole view.
    pub(super) fn write(
        &mut self,
        line: &mut Line<impl Read + Write>,
        tick: &Tick,
        scratch: &mut Scratch,
    ) -> Result<Sent, Ending> {
        const WATCHED: &str = "every seat's view is encoded";
        let (form, socket) = (line.session.form(), &mut line.socket);
        let seat = tick.seat(self.seat).ok_or(Ending::Closed)?;
        for mail in &seat.mail {
            if !matches!(mail, Mail::Message(_)) {
                self.cursor = Cursor::default();
            }
            match mail {
                Mail::Welcome(welcome) => {
                    socket.queue(form, &welcome.parts(&Credentials::default()))
                }
                Mail::Map(text) | Mail::Message(text) => {
                    socket.queue(form, std::slice::from_ref(text))
                }
            }
            socket.flush()?;
        }
        if socket.is_backed_up() {
            return Ok(Sent::Nothing);
        }
        let snapshot = match form {
            Form::Binary => {
                self.cursor.write(&seat.frame, &seat.viewer, &mut scratch.binary).expect(WATCHED);
                &scratch.binary
            }
            Form::Json => {
                seat.frame.write_json(&seat.viewer, &mut scratch.json).expect(WATCHED);
                scratch.json.as_bytes()
            }
        };
        socket.send(form, snapshot)?;
        if let Some(inspection) = &seat.inspection {
            socket.send(form, inspection.as_bytes())?;
        }
        Ok(if socket.is_backed_up() { Sent::Part } else { Sent::Whole })
    }

    /// Writes more of what waits. Says whether that helped and there is still more.
    pub(super) fn drain(line: &mut Line<impl Read + Write>) -> Result<bool, Ending> {
        Ok(line.socket.flush()? && line.socket.is_backed_up())
    }

    pub(super) fn leave(self) -> Command {
        Command::Leave { seat: self.seat }
    }
}

#[cfg(test)]
mod tests;
