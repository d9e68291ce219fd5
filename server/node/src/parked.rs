//! A room between two servers: what the node stores beside its image, and how both are read back.
//!
//! The JSON here is a stored format. Add only fields that have a default.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use pincer_content::Identity;
use pincer_protocol::message::Join;
use pincer_records::{Claim, TakenRoom, TakenSeat};
use pincer_room::{Blueprint, Character, Credentials, Image, Opening, Room, SeatId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::join::JoinRequest;

/// No server hands out this many, and the next one's count goes on from an image's.
const MAX_SEAT: SeatId = SeatId(1 << 62);

/// What the matchmaker knows of a room. One that cannot be read gives a private room.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredListing {
    pub(crate) mode: String,
    pub(crate) is_public: bool,
    /// If not, it still waits for its first player.
    pub(crate) was_played: bool,
    pub(crate) key: Option<String>,
    /// What it was opened with, in case another must be in its place.
    pub(crate) data: Value,
    pub(crate) game: Option<Identity>,
}

/// A join, without the credentials: a sign-in's token is not ours to keep.
#[derive(Serialize, Deserialize)]
struct StoredJoin {
    id: u64,
    is_guest: bool,
    claims: Value,
    address: Option<IpAddr>,
    name: String,
    data: Value,
}

/// A room that has been taken from storage, for [`Matchmaker::restore`](crate::Matchmaker::restore).
pub struct Comeback {
    pub(crate) code: String,
    pub(crate) listing: StoredListing,
    pub(crate) players: Vec<Returner>,
    /// Or why they must have a new one.
    pub(crate) room: Result<Rebuilt, String>,
}

pub(crate) struct Rebuilt {
    pub(crate) room: Room,
    pub(crate) image: Image,
    pub(crate) opening: Opening,
    /// Each player's in turn.
    pub(crate) seats: Vec<SeatId>,
}

pub(crate) struct Returner {
    pub(crate) join: Arc<JoinRequest>,
    pub(crate) claim: Claim,
    pub(crate) is_banned: bool,
}

/// A room that is ready for [`RoomHost::restore`](crate::RoomHost::restore).
pub struct Restored {
    pub(crate) room: Room,
    pub(crate) image: Image,
    pub(crate) players: BTreeMap<SeatId, (Arc<JoinRequest>, Option<Arc<Character>>)>,
}

impl Comeback {
    /// Builds the room in this version of the game, which takes as long as a reload does. `vouch`
    /// gives each join the credentials for its welcomes.
    pub fn new(
        taken: TakenRoom,
        game: Arc<Blueprint>,
        since_1970: Duration,
        vouch: impl Fn(&JoinRequest) -> Credentials,
    ) -> Self {
        let TakenRoom { code, listing, image, seats, .. } = taken;
        let players = Vec::from_iter(seats.into_iter().filter_map(|it| Returner::new(it, &vouch)));
        let listing: StoredListing = serde_json::from_str(&listing).unwrap_or_default();
        let room = image.and_then(|text| {
            let is_other = |stored: &&Identity| !stored.is_same_game(&game.game().identity);
            if let Some(name) = listing.game.as_ref().filter(is_other).map(Identity::name) {
                return Err(format!("it is of another game, {name:?}; give each its own database"));
            }
            let image = Image::parse(&text).map_err(|error| error.to_string())?;
            let seats = seats_of(&players, &image).filter(|_| image.code() == code);
            let seats = seats.ok_or("the image is not of the room that it was stored with")?;
            let opening = Opening { date: since_1970.as_millis() as u64, ..image.opening() };
            let room = Room::restore(game, opening.clone(), &image).map_err(|it| it.to_string())?;
            Ok(Rebuilt { room, image, opening, seats })
        });
        Self { code, listing, players, room }
    }
}

impl Returner {
    fn new(seat: TakenSeat, vouch: impl Fn(&JoinRequest) -> Credentials) -> Option<Self> {
        let TakenSeat { player, slot, claim, request, is_banned } = seat;
        let StoredJoin { id, is_guest, claims, address, name, data } =
            serde_json::from_str(&request).ok()?;
        let mut asked = Join::new(name);
        (asked.slot, asked.data) = (slot, Some(data));
        let mut join = JoinRequest::new(id, &player, asked);
        (join.is_guest, join.claims, join.address) = (is_guest, claims, address);
        join.credentials = vouch(&join);
        Some(Self { join: Arc::new(join), claim, is_banned })
    }
}

impl JoinRequest {
    pub(crate) fn to_stored(&self) -> String {
        let join = StoredJoin {
            id: self.id,
            is_guest: self.is_guest,
            claims: self.claims.clone(),
            address: self.address,
            name: self.name.clone(),
            data: self.data.to_value(),
        };
        serde_json::json!(join).to_string()
    }
}

/// Each player's seat, if the image has these characters and no others.
fn seats_of(players: &[Returner], image: &Image) -> Option<Vec<SeatId>> {
    let seats = BTreeMap::from_iter(image.seats().map(|it| ((it.player, it.slot), it.seat)));
    let seat_of = |Returner { join, .. }: &Returner| {
        let seat = seats.get(&(&*join.character.player, join.character.slot));
        seat.copied().filter(|&seat| seat < MAX_SEAT)
    };
    let is_whole = image.seats().count() == players.len();
    players.iter().map(seat_of).collect::<Option<_>>().filter(|_| is_whole)
}
