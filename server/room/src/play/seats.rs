//! Who is in the room.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytes::Bytes;
use pincer_protocol::message::{ErrorCode, Look, Refusal};
use pincer_protocol::{EntityId, Input, Vec2};
use pincer_sim::level::Place;
use pincer_sim::rules::{HERO, KindId};
use serde_json::Value;

use super::{Allowance, MapId, Mistake, Play, named};
use crate::{Character, Entrant, SeatId};

/// What a character has saved before any script has written to it.
pub const NO_DATA: &str = "{}";

#[derive(Default)]
pub(crate) struct Seats {
    all: BTreeMap<SeatId, Seat>,
    by_hero: BTreeMap<EntityId, SeatId>,
    /// Those whom the script has sent away. They go when it has finished.
    pub(crate) kicked: BTreeMap<SeatId, String>,
    /// Those whom the script has put in a party in this tick.
    pub(crate) departing: BTreeSet<SeatId>,
    /// The tick until which a room that is closing waits for its host to move the last party.
    pub(crate) party_leaves_by: u32,
    /// Whether a hero has been renamed in this tick.
    pub(crate) has_new_name: bool,
}

pub(crate) struct Seat {
    pub(crate) occupant: Occupant,
    /// The map that its hero or its view is on.
    pub(crate) map: MapId,
    /// The map that its client has, or `None` if that needs a welcome.
    pub(crate) shown: Option<MapId>,
    pub(crate) is_away: bool,
    pub(crate) is_inspecting: bool,
    pub(crate) mail: VecDeque<Bytes>,
}

pub(crate) enum Occupant {
    Player(Box<Player>),
    Spectator(Gaze),
}

pub(crate) struct Player {
    pub(crate) hero: EntityId,
    pub(crate) id: String,
    pub(crate) is_guest: bool,
    pub(crate) claims: Value,
    pub(crate) name: String,
    /// The script's table as JSON, when it was last read.
    pub(crate) data: String,
    /// What was wrong with that table.
    pub(crate) complaint: Option<String>,
    pub(crate) chat: Allowance,
}

/// Where a spectator looks.
pub(crate) struct Gaze {
    pub(crate) centre: Vec2,
    leader: Leader,
}

#[derive(Clone, Copy)]
enum Leader {
    Nobody,
    /// The oldest hero, until the spectator chooses.
    Anybody,
    Entity(EntityId),
}

impl Seat {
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

    fn add(&mut self, id: SeatId, occupant: Occupant, map: MapId) {
        let mail = VecDeque::new();
        let seat = Seat { occupant, map, shown: None, is_away: false, is_inspecting: false, mail };
        self.by_hero.extend(seat.hero().map(|hero| (hero, id)));
        self.all.insert(id, seat);
    }
}

impl Play {
    /// Gives an entrant a hero.
    pub(crate) fn seat_player(
        &mut self,
        seat: SeatId,
        entrant: &Entrant,
    ) -> Result<EntityId, Refusal> {
        let saved = entrant.saved.as_ref();
        let kind = match &entrant.class {
            Some(class) => {
                self.class_named(class).map_err(|why| Refusal::new(ErrorCode::UnknownClass, why))?
            }
            // A class that the game has since dropped must not lock a character out.
            None => saved.and_then(|it| self.class_named(it.class.as_ref()?).ok()).unwrap_or(HERO),
        };
        let kept = saved.filter(|_| self.game().keep_position[usize::from(kind)]).and_then(|it| {
            let map = self.map_named(&it.map).ok()?;
            Some((map, Some(Place::At(self.point_on(map, it.at)))))
        });
        let entrance = self.game().entrances[usize::from(kind)].as_ref();
        let entrance = entrance.filter(|it| self.mode().maps.contains(&it.map));
        let entrance = entrance.map(|it| (it.map, it.at.map(Place::At)));
        let mut choices = [kept, entrance, Some((self.first_map(), None))].into_iter().flatten();
        let Some((map, place)) = choices.find(|&(map, _)| self.has_floor_for(kind, map)) else {
            return Err(Refusal::new(ErrorCode::Refused, "The map has no floor for this hero."));
        };
        let hero = self.world(map).add(kind, place, None).expect("the map has floor for it");
        let player = Player {
            hero,
            id: entrant.player.clone(),
            is_guest: entrant.is_guest,
            claims: entrant.claims.clone(),
            name: entrant.name.clone(),
            data: saved.map_or(NO_DATA, |saved| &saved.data).to_owned(),
            complaint: None,
            chat: Allowance::default(),
        };
        self.seats.add(seat, Occupant::Player(Box::new(player)), map);
        Ok(hero)
    }

    pub(crate) fn seat_spectator(&mut self, seat: SeatId) {
        let map = self.first_map();
        let gaze = Gaze { centre: self.middle_of(map), leader: Leader::Anybody };
        self.seats.add(seat, Occupant::Spectator(gaze), map);
    }

    /// Empties a seat, and takes its hero out of the world.
    pub(crate) fn unseat(&mut self, id: SeatId) {
        self.seats.kicked.remove(&id);
        let Some(seat) = self.seats.all.remove(&id) else { return };
        if let Some(hero) = seat.hero() {
            self.seats.by_hero.remove(&hero);
            self.world(seat.map).remove(hero);
            self.notes.forget(hero);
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

    /// What to save of a seat's hero.
    pub(crate) fn character(&self, seat: SeatId) -> Option<Character> {
        let seat = self.seats.get(seat)?;
        let player = seat.player()?;
        let hero = self.maps.get(seat.map)?.entity(player.hero)?;
        Some(Character {
            name: player.name.clone(),
            class: self.class_of(hero.kind).map(String::from),
            map: self.map_name(seat.map).to_owned(),
            at: hero.at.to_tiles(),
            data: player.data.clone(),
        })
    }

    pub(crate) fn class_named(&self, name: &str) -> Result<KindId, Mistake> {
        let kinds = (0..).zip(&self.rules().kinds).filter(|(_, kind)| kind.hero().is_some());
        named("class", name, kinds.map(|(id, kind)| (id, kind.name.as_str())))
    }

    pub(crate) fn class_of(&self, id: KindId) -> Option<&str> {
        let kind = self.rules().kind(id);
        (id != HERO && kind.hero().is_some()).then_some(&kind.name)
    }

    /// Moves a spectator's view. A map that the room lacks is ignored.
    pub(crate) fn look(&mut self, seat: SeatId, look: &Look) {
        let Some(now) = self.seats.get(seat).map(|seat| seat.map) else { return };
        let map = look.map.as_ref().and_then(|name| self.map_named(name).ok()).unwrap_or(now);
        let middle = (map != now).then(|| self.middle_of(map));
        let centre = look.at.map(|at| self.point_on(map, at.to_tiles())).or(middle);
        let Some(seat) = self.seats.get_mut(seat) else { return };
        let Occupant::Spectator(gaze) = &mut seat.occupant else { return };
        gaze.leader = look.follow.map_or(Leader::Nobody, Leader::Entity);
        gaze.centre = centre.unwrap_or(gaze.centre);
        seat.map = map;
    }

    /// Brings each spectator's view up to the one that it follows.
    pub(crate) fn turn_gazes(&mut self) {
        if self.seats.all.len() == self.seats.by_hero.len() {
            return;
        }
        let oldest = self.seats.heroes().next();
        for seat in self.seats.all.values_mut() {
            let Occupant::Spectator(gaze) = &mut seat.occupant else { continue };
            let leader = match gaze.leader {
                Leader::Nobody => None,
                Leader::Anybody => oldest,
                Leader::Entity(id) => Some(id),
            };
            if let Some((map, leader)) = leader.and_then(|id| self.maps.find(id)) {
                (seat.map, gaze.centre) = (map, leader.at);
            }
        }
    }

    fn middle_of(&self, map: MapId) -> Vec2 {
        self.size_of(map) / 2
    }
}
