//! One seated client: its messages become commands, and ticks become its snapshots.

use std::io::{Read, Write};
use std::time::Instant;

use pincer_protocol::EntityId;
use pincer_protocol::encode::Cursor;
use pincer_protocol::message::ClientMessage;
use pincer_room::{Command, Tick, Welcome};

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
    hero: EntityId,
    cursor: Cursor,
    /// More than a hero can bank, so that it is the world that decides what a burst is worth.
    max_inputs: usize,
}

impl Player {
    /// Queues the welcome, which goes out with the first snapshot.
    pub(super) fn new(
        line: &mut Line<impl Read + Write>,
        welcome: Welcome,
        tick_rate: u32,
    ) -> Self {
        line.socket.queue(line.session.form(), &welcome.parts);
        Self { hero: welcome.hero, cursor: Cursor::default(), max_inputs: tick_rate as usize + 1 }
    }

    /// Adds what the client has sent, which is a bounded number of commands however much it is.
    pub(super) fn read(
        &self,
        line: &mut Line<impl Read + Write>,
        now: Instant,
        commands: &mut Vec<Command>,
    ) -> Result<(), Ending> {
        let (hero, first) = (self.hero, commands.len());
        let mut inspect = None;
        while let Some(message) = line.receive(now)? {
            match message {
                ClientMessage::Input(input) => commands.push(Command::Input { hero, input }),
                ClientMessage::Inspect { on } => inspect = Some(Command::Inspect { hero, on }),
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
        if socket.is_backed_up() {
            return Ok(Sent::Nothing);
        }
        let seat = tick.seat(self.hero).expect("a player's hero is in the room");
        let snapshot = match form {
            Form::Binary => {
                self.cursor.write(tick.frame(), &seat.viewer, &mut scratch.binary).expect(WATCHED);
                &scratch.binary
            }
            Form::Json => {
                tick.frame().write_json(&seat.viewer, &mut scratch.json).expect(WATCHED);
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
        Command::Leave { hero: self.hero }
    }
}

#[cfg(test)]
mod tests;
