//! A player's seat as it is stored, and back.

use pincer_protocol::EntityId;
use pincer_protocol::message::Refusal;
use pincer_records::Character;
use serde::{Deserialize, Serialize};

use super::seats::Player;
use super::{Checked, Occupant, RoomState};
use crate::SeatId;

/// What came from outside is held as text, since it may nest too deep to be read inside an image.
#[derive(Serialize, Deserialize)]
pub(crate) struct SeatImage {
    pub(crate) seat: SeatId,
    pub(crate) hero: EntityId,
    pub(crate) player: String,
    pub(crate) slot: u8,
    pub(crate) is_guest: bool,
    pub(crate) is_away: bool,
    claims: String,
    character: Character,
    kicked: Option<Refusal>,
    /// The messages that wait for the player.
    unsent: Vec<String>,
    /// The player's commands that wait for the script. The room fills these in, and reads them.
    pub(crate) backlog: Vec<String>,
}

impl RoomState {
    /// `None` for a spectator.
    pub(super) fn seat_image(&self, id: SeatId) -> Option<SeatImage> {
        let seat = self.seats.get(id)?;
        let player = seat.player()?;
        Some(SeatImage {
            seat: id,
            hero: player.hero,
            player: player.id.clone(),
            slot: player.slot,
            is_guest: player.is_guest,
            is_away: seat.is_away,
            claims: player.claims.to_string(),
            character: self.character(id)?,
            kicked: self.seats.kicked.get(&id).cloned(),
            unsent: seat.mail.iter().map(|it| String::from_utf8_lossy(it).into()).collect(),
            backlog: Vec::new(),
        })
    }

    /// Seats a player whose hero has yet to be put on a map, and gives its character.
    pub(super) fn restore_seat(&mut self, image: &SeatImage) -> Checked<Character> {
        let claims = serde_json::from_str(&image.claims);
        let player = Player {
            hero: image.hero,
            id: image.player.clone(),
            slot: image.slot,
            is_guest: image.is_guest,
            claims: claims.map_err(|error| format!("a player's claims cannot be read: {error}"))?,
            name: image.character.name.clone(),
            data: image.character.data.clone(),
            ..Player::default()
        };
        self.seats.kicked.extend(image.kicked.clone().map(|why| (image.seat, why)));
        let map = self.first_map();
        let seat = self.seats.add(image.seat, Occupant::Player(Box::new(player)), map);
        (seat.is_away, seat.awaits_resume) = (image.is_away, true);
        image.unsent.iter().for_each(|message| seat.send(message.clone().into()));
        Ok(image.character.clone())
    }
}
