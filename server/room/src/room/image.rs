//! Leaving one process as an image, and going on in another.

use std::sync::Arc;

use super::Room;
use crate::image::Contents;
use crate::script::Script;
use crate::state::RoomState;
use crate::{Blueprint, Command, HttpAnswer, Image, ImageError, Opening, SeatId};

const INTERRUPTED: &str = "the server restarted before the answer came";

impl Room {
    /// Whether its mode asks that it be stored at a stop.
    pub fn persists(&self) -> bool {
        self.state.mode().persist
    }

    /// The room as it is between two ticks. Made straight after [`Room::characters`], it holds
    /// exactly those.
    pub fn image(&mut self) -> Result<Image, ImageError> {
        self.note_saves();
        if self.state.closing.is_some() {
            return Err(ImageError("the room is closing".into()));
        }
        let script = self.script.as_ref().map(Script::image).transpose();
        let script = script.map_err(|it| ImageError(format!("the room has no image: {it}")))?;
        let mut room = self.state.image();
        for seat in &mut room.seats {
            let text = |command| serde_json::to_string(command).expect("keys are strings");
            seat.backlog = self.backlog.waiting(seat.seat).map(text).collect();
        }
        Image::new(Contents { version: Image::VERSION, room, script })
    }

    /// Goes on from an image, under any version of the game, as a [reload](Room::reload) would.
    /// `opening` is [the image's](Image::opening).
    ///
    /// Each seat is sent nothing until its `Command::Resume`. The script is not told that its
    /// player is away, since that is none of the player's doing.
    pub fn restore(
        blueprint: Arc<Blueprint>,
        opening: Opening,
        image: &Image,
    ) -> Result<Self, ImageError> {
        let Contents { room: stored, script, .. } = image.contents();
        if blueprint.game().modes.iter().all(|mode| mode.name != opening.mode) {
            return Err(ImageError(format!("the game no longer has the mode {:?}", opening.mode)));
        }
        let script = blueprint.load_script(script.as_ref()).map_err(|error| {
            ImageError(format!("the script cannot take over the room's state: {error}"))
        })?;
        let mut state = RoomState::new(blueprint.info.clone(), &opening);
        state.restore(stored).map_err(ImageError::damaged)?;
        let mut room = Self::assemble(blueprint, state, script);
        for seat in &stored.seats {
            for command in seat.backlog.iter().filter_map(|it| waiting(it, seat.seat)) {
                room.backlog.push(seat.seat, command);
            }
            room.backlog.forget_replies(seat.seat);
        }
        let calls = Vec::from_iter(room.state.backend.callbacks.keys().copied());
        room.open_missing_saves();
        room.announce_reload();
        for ticket in calls {
            room.apply(Command::HttpAnswer { ticket, answer: HttpAnswer::failed(INTERRUPTED) });
        }
        room.take_steps();
        Ok(room)
    }

    /// Whether the script is owed an answer. An image that is made now cannot hold it, so after a
    /// restart the script gets an error in its place.
    pub fn awaits_answers(&self) -> bool {
        let backend = &self.state.backend;
        self.state.pending.awaits_answers()
            || !backend.callbacks.is_empty()
            || !backend.outgoing.is_empty()
    }

    /// Fails the calls that were cut off by a restart, unless the host has answered them since.
    pub(super) fn fail_interrupted_calls(&mut self) {
        for ticket in std::mem::take(&mut self.state.pending.interrupted) {
            let answer = Err(INTERRUPTED.into());
            self.apply(Command::Answer { ticket, answer });
        }
    }
}

/// A player's message, as from its seat's present name.
fn waiting(json: &str, present: SeatId) -> Option<Command> {
    let mut command = serde_json::from_str(json).ok()?;
    let (Command::Message { seat, .. }
    | Command::Request { seat, .. }
    | Command::Chat { seat, .. }
    | Command::Interact { seat, .. }) = &mut command
    else {
        return None;
    };
    *seat = present;
    Some(command)
}
