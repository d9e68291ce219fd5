//! Who may watch which room. A room's script has the last word.

use std::sync::Arc;

use pincer_content::Mode;
use pincer_protocol::message::{ErrorCode, Refusal};

use super::Matchmaker;
use crate::close::refusal;
use crate::connection::Connection;
use crate::join::{JoinRequest, RoomQuery};
use crate::messages::{RoomId, ToRoom};

impl Matchmaker {
    /// Lets a client watch. The operator is let in whatever the mode says, and however many do.
    pub(super) fn spectate(
        &mut self,
        join: Arc<JoinRequest>,
        connection: Connection,
        is_operator: bool,
    ) {
        match self.room_to_watch(&join.query, is_operator) {
            Ok(room) => {
                let seat = self.lobby.take_spectator_seat(room, is_operator);
                self.send(room, ToRoom::Spectate { seat, join, connection, is_operator });
            }
            Err(why) => connection.refuse(why),
        }
    }

    /// Whether a new room of this mode could be watched by others than the operator.
    pub fn takes_spectators(&self, mode: &Mode) -> bool {
        mode.spectators && self.lobby.allows_spectators()
    }

    pub(super) fn dismiss_unwelcome_spectators(&mut self, room: RoomId) {
        for seat in Vec::from_iter(self.lobby.get(room).into_iter().flat_map(|it| it.unwelcome())) {
            let why = Refusal::new(ErrorCode::Refused, "this room no longer takes spectators");
            self.send(room, ToRoom::Evict { seat, why });
        }
    }

    fn room_to_watch(&self, query: &RoomQuery, is_operator: bool) -> Result<RoomId, Refusal> {
        if is_operator { self.check_is_open() } else { self.check_takes_newcomers() }?;
        let (id, room) = match query {
            RoomQuery::Code(code) => self.lobby.find(code).map_err(refusal)?,
            RoomQuery::Mode(mode) => {
                let mode = self.mode(mode.as_deref())?;
                if !(mode.spectators || is_operator) {
                    return Err(not_asked_for(&mode.name));
                }
                let none =
                    || Refusal::new(ErrorCode::RoomNotFound, "there is no public room to watch");
                (self.lobby.all())
                    .filter(|(_, it)| it.mode == mode.name && !it.is_private && !it.is_closing)
                    .max_by_key(|(_, room)| room.summary().appeal(is_operator))
                    .ok_or_else(none)?
            }
        };
        if is_operator || room.has_space_to_watch() {
            Ok(id)
        } else if room.is_watchable {
            Err(Refusal::new(ErrorCode::RoomFull, "the room takes no more spectators"))
        } else {
            Err(not_asked_for(&room.mode))
        }
    }
}

fn not_asked_for(mode: &str) -> Refusal {
    let message = format!("the mode {mode:?} takes no spectators: it lacks `spectators = true`");
    Refusal::new(ErrorCode::Refused, message)
}
