//! What the examples share.

use std::sync::Arc;

use pincer_content::Game;
use pincer_room::{Blueprint, Command, Entrant, Opening, Options, Room, ScriptError, SeatId};

/// A room of this game with so many heroes, and their seats.
pub(crate) fn full_room(game: Game, heroes: u32) -> Result<(Room, Vec<SeatId>), ScriptError> {
    let blueprint = Blueprint::new(Arc::new(game), Options::default())?;
    let mut room = Room::new(Arc::new(blueprint), Opening { seed: 1, ..Opening::default() });
    let seats = Vec::from_iter((0..heroes.into()).map(SeatId));
    for &seat in &seats {
        let entrant = Box::new(Entrant { name: format!("bot-{}", seat.0), ..Entrant::default() });
        room.apply(Command::Join { seat, entrant });
    }
    Ok((room, seats))
}
