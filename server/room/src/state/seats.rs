//! Who is in the room.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytes::Bytes;
use pincer_protocol::message::{ErrorCode, Look, Refusal};
use pincer_protocol::{EntityId, Input, Vec2};
use serde_json::Value;

use super::characters::Unknown;
use super::{MapId, RoomState, Throttle, Vantages};
use crate::{Entrant, RateLimiter, SeatId};

/// What a character has saved before any script has written to it.
pub const NO_DATA: &str = "{}";

/// How many of the oldest heroes a spectator's view may follow, if the others are hidden.
const MAX_LEADERS_TRIED: usize = 16;

#[derive(Default)]
pub(crate) struct Seats {
    all: BTreeMap<SeatId, Seat>,
    by_hero: BTreeMap<EntityId, SeatId>,
    /// Those who have been sent away. They go at the end of the tick.
    pub(crate) kicked: BTreeMap<SeatId, Refusal>,
    /// Those whom the script has put in a party in this tick.
    pub(crate) departing: BTreeSet<SeatId>,
    /// The tick until which a room that is closing waits for its host to move the last party.
    pub(crate) party_leaves_by: u32,
    /// Whether a hero has been renamed in this tick.
    pub(crate) has_new_name: bool,
    /// Interactions that wait for their heroes to walk into reach, by hero and target.
    pub(crate) reaching: BTreeMap<(EntityId, EntityId), Reaching>,
}

pub(crate) struct Reaching {
    pub(crate) seat: SeatId,
    /// Where the hero was when it came.
    pub(crate) from: Vec2,
    /// The last tick in which it counts.
    pub(crate) until: u32,
}

pub(crate) struct Seat {
    pub(crate) occupant: Occupant,
    /// The map that its hero or its view is on.
    pub(crate) map: MapId,
    /// The map that its client has, or `None` if that needs a welcome.
    pub(crate) shown: Option<MapId>,
    pub(crate) is_away: bool,
    /// It has had no connection since a restart, which the script does not count as being away.
    pub(crate) awaits_resume: bool,
    pub(crate) is_inspecting: bool,
    pub(crate) mail: VecDeque<Bytes>,
}

pub(crate) enum Occupant {
    Player(Box<Player>),
    Spectator(Camera),
}

#[derive(Default)]
pub(crate) struct Player {
    pub(crate) hero: EntityId,
    pub(crate) id: String,
    pub(super) slot: u8,
    pub(crate) is_guest: bool,
    pub(crate) claims: Value,
    pub(crate) name: String,
    /// The script's table as JSON, when it was last read.
    pub(crate) data: String,
    pub(super) unknown: Unknown,
    pub(crate) chat: RateLimiter<u64>,
    pub(crate) throttle: Throttle,
    /// Until this tick, a leave is taken for the move of a party that the script put it in.
    pub(super) sent_on_until: u32,
}

/// Where a spectator looks.
pub(crate) struct Camera {
    pub(crate) centre: Vec2,
    leader: Leader,
    pub(super) access: Access,
}

/// How much a spectator is shown of what is hidden.
pub(crate) enum Access {
    /// What every side in the room knows already.
    Public,
    /// What the team of this name knows.
    Team(String),
    All,
}

#[derive(Clone, Copy)]
enum Leader {
    Nobody,
    /// The oldest hero that it is shown, until the spectator chooses.
    Anybody,
    Entity(EntityId),
}

impl Seat {
    pub(crate) fn is_connected(&self) -> bool {
        !(self.is_away || self.awaits_resume)
    }

    pub(crate) fn player(&self) -> Option<&Player> {
        match &self.occupant {
            Occupant::Player(player) => Some(player),
            Occupant::Spectator(_) => None,
        }
    }

    pub(crate) fn player_mut(&mut self) -> Option<&mut Player> {
        match &mut self.occupant {
            Occupant::Player(player) => Some(player),
            Occupant::Spectator(_) => None,
        }
    }

    pub(crate) fn hero(&self) -> Option<EntityId> {
        self.player().map(|player| player.hero)
    }
}

impl Seats {
    pub(crate) fn get(&self, seat: SeatId) -> Option<&Seat> {
        self.all.get(&seat)
    }

    pub(crate) fn get_mut(&mut self, seat: SeatId) -> Option<&mut Seat> {
        self.all.get_mut(&seat)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (SeatId, &Seat)> {
        self.all.iter().map(|(&id, seat)| (id, seat))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (SeatId, &mut Seat)> {
        self.all.iter_mut().map(|(&id, seat)| (id, seat))
    }

    pub(crate) fn count(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn hero_in(&self, seat: SeatId) -> Option<EntityId> {
        self.get(seat)?.hero()
    }

    pub(crate) fn seat_of(&self, hero: EntityId) -> Option<SeatId> {
        self.by_hero.get(&hero).copied()
    }

    pub(crate) fn of_hero(&self, hero: EntityId) -> Option<&Seat> {
        self.get(self.seat_of(hero)?)
    }

    pub(crate) fn of_hero_mut(&mut self, hero: EntityId) -> Option<&mut Seat> {
        self.get_mut(self.seat_of(hero)?)
    }

    /// The oldest first.
    pub(crate) fn heroes(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.by_hero.keys().copied()
    }

    pub(crate) fn mark_sent_on(&mut self, seats: &[SeatId], until: u32) {
        for &seat in seats {
            if let Some(player) = self.get_mut(seat).and_then(Seat::player_mut) {
                player.sent_on_until = until;
            }
        }
    }

    pub(crate) fn kick(&mut self, seat: SeatId, why: &str) {
        self.kicked.insert(seat, Refusal::new(ErrorCode::Kicked, why));
    }

    pub(super) fn add(&mut self, id: SeatId, occupant: Occupant, map: MapId) -> &mut Seat {
        let (shown, is_away, awaits_resume, is_inspecting, mail) = Default::default();
        let seat = Seat { occupant, map, shown, is_away, awaits_resume, is_inspecting, mail };
        self.by_hero.extend(seat.hero().map(|hero| (hero, id)));
        self.all.entry(id).insert_entry(seat).into_mut()
    }
}

impl RoomState {
    /// Gives an entrant a hero.
    pub(crate) fn seat_player(
        &mut self,
        seat: SeatId,
        entrant: &Entrant,
    ) -> Result<EntityId, Refusal> {
        let (map, hero, unknown) = self.add_hero(entrant)?;
        let player = Player {
            hero,
            id: entrant.player.clone(),
            slot: entrant.slot,
            is_guest: entrant.is_guest,
            claims: entrant.claims.clone(),
            name: entrant.name.clone(),
            data: entrant.saved.as_ref().map_or(NO_DATA, |saved| &saved.data).to_owned(),
            unknown,
            ..Player::default()
        };
        self.inherit_visibility(&player);
        self.seats.add(seat, Occupant::Player(Box::new(player)), map);
        Ok(hero)
    }

    pub(crate) fn seat_spectator(&mut self, seat: SeatId, access: Access) {
        let map = self.first_map();
        let camera = Camera { centre: self.middle_of(map), leader: Leader::Anybody, access };
        self.seats.add(seat, Occupant::Spectator(camera), map);
    }

    /// Empties a seat, and takes its hero out of the world.
    pub(crate) fn unseat(&mut self, id: SeatId) {
        self.seats.kicked.remove(&id);
        let Some(seat) = self.seats.all.remove(&id) else { return };
        if let Some(player) = seat.player() {
            self.bequeath_visibility(player);
        }
        if let Some(hero) = seat.hero() {
            self.seats.by_hero.remove(&hero);
            self.world(seat.map).remove(hero);
            self.metadata.forget(hero);
        }
    }

    pub(crate) fn push_input(&mut self, seat: SeatId, mut input: Input) {
        input.seen = input.seen.map(|seen| seen.saturating_sub(self.paused_ticks()));
        if let Some(seat) = self.seats.get(seat)
            && let (Some(hero), Some(world)) = (seat.hero(), self.maps.get_mut(seat.map))
        {
            world.push_input(hero, input);
        }
    }

    /// Whether a hero's player has set off too many runaway calls to set off any now.
    pub(crate) fn is_resting(&self, hero: EntityId) -> bool {
        let player = self.seats.of_hero(hero).and_then(Seat::player);
        player.is_some_and(|player| player.throttle.is_resting(self.tick))
    }

    /// Moves a spectator's view. A map that the room lacks is ignored.
    pub(crate) fn look(&mut self, seat: SeatId, look: &Look) {
        let Some(now) = self.seats.get(seat).map(|seat| seat.map) else { return };
        let map = look.map.as_ref().and_then(|name| self.map_named(name).ok()).unwrap_or(now);
        let middle = (map != now).then(|| self.middle_of(map));
        let centre = look.at.map(|at| self.point_on(map, at.to_tiles())).or(middle);
        let Some(seat) = self.seats.get_mut(seat) else { return };
        let Occupant::Spectator(camera) = &mut seat.occupant else { return };
        camera.leader = look.follow.map_or(Leader::Nobody, Leader::Entity);
        camera.centre = centre.unwrap_or(camera.centre);
        seat.map = map;
    }

    /// Brings each spectator's view up to the one that it follows, while it may know of that one.
    pub(crate) fn move_cameras(&mut self) {
        if self.seats.all.len() == self.seats.by_hero.len() {
            return;
        }
        let (vantages, mut moves) = (Vantages::new(self), Vec::new());
        for (id, seat) in self.seats.iter() {
            let Occupant::Spectator(camera) = &seat.occupant else { continue };
            let find = |id| {
                let (map, leader) = self.maps.find(id)?;
                let perspective = vantages.perspective(self, map, self.vantage(seat, map));
                perspective.is_none_or(|it| it.knows(id)).then_some((map, leader.at))
            };
            let place = match camera.leader {
                Leader::Nobody => None,
                Leader::Anybody => self.seats.heroes().take(MAX_LEADERS_TRIED).find_map(find),
                Leader::Entity(id) => find(id),
            };
            moves.extend(place.map(|place| (id, place)));
        }
        for (id, place) in moves {
            if let Some(Seat { map, occupant: Occupant::Spectator(camera), .. }) =
                self.seats.get_mut(id)
            {
                (*map, camera.centre) = place;
            }
        }
    }

    fn middle_of(&self, map: MapId) -> Vec2 {
        self.size_of(map) / 2
    }
}
