//! A room's state as it is stored, and back.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use pincer_content::Game;
use pincer_protocol::EntityId;
use pincer_protocol::limits::MAX_TICK_RATE;
use pincer_sim::{CombatImage, StableHasher};
use rand_core::RngCore;
use serde::{Deserialize, Serialize};

use super::backend::Backend;
use super::metadata::MetadataImage;
use super::pending::PendingImage;
use super::reload::{MapImage, Rebuild};
use super::seat_image::SeatImage;
use super::timers::TimersImage;
use super::{Checked, RoomState};
use crate::Opening;

/// Counters past these would soon run over. No room gets near them.
const MAX_TICK: u32 = 3 << 30;
const MAX_ID: u32 = u32::MAX - (1 << 24);

#[derive(Serialize, Deserialize)]
pub(crate) struct StateImage {
    pub(crate) code: String,
    pub(crate) mode: String,
    is_private: bool,
    /// The [fingerprint] of the game that it was made under.
    game: u64,
    /// For the room's luck from here on, which must not be what it had at its start.
    seed: u64,
    tick_rate: u32,
    tick: u32,
    clock: u32,
    /// Seconds played.
    time: f64,
    is_paused: bool,
    is_locked: bool,
    last_id: EntityId,
    pub(crate) seats: Vec<SeatImage>,
    maps: Vec<MapImage>,
    /// The script's word on doors: a map, a door, and whether it is open.
    doors: Vec<(String, String, bool)>,
    metadata: MetadataImage,
    timers: TimersImage,
    pending: PendingImage,
    backend: Backend,
    /// These two are of characters that have left, by player and slot.
    departed: Vec<(String, u8, CombatImage)>,
    former_heroes: Vec<(String, u8, EntityId)>,
}

impl StateImage {
    pub(crate) fn opening(&self) -> Opening {
        let (code, mode) = (self.code.clone(), self.mode.clone());
        Opening { code, mode, seed: self.seed, is_private: self.is_private, ..Opening::default() }
    }

    /// Whether its parts agree with each other, whatever the game.
    pub(crate) fn check(&self) -> Checked<()> {
        let must = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
        must((1..=MAX_TICK_RATE).contains(&self.tick_rate), "its tick rate is out of range")?;
        must(self.clock <= self.tick && self.tick <= MAX_TICK, "its ticks are out of range")?;
        must(self.last_id.0 <= MAX_ID, "it has used all its ids")?;
        let mut ids = BTreeSet::new();
        for entity in self.maps.iter().flat_map(|map| &map.world.entities) {
            must(
                (1..=self.last_id.0).contains(&entity.id.0),
                "an entity's id was never given out",
            )?;
            must(ids.insert(entity.id), "two entities have one id")?;
        }
        let mut seats = BTreeSet::new();
        for seat in &self.seats {
            must(ids.remove(&seat.hero), "a seat has no hero of its own")?;
            must(seats.insert(seat.seat), "two heroes have one seat")?;
        }
        Ok(())
    }
}

impl RoomState {
    /// The players' saved tables must be up to date.
    pub(crate) fn image(&self) -> StateImage {
        let doors = self.maps.doors.iter();
        let former_heroes = self.former_heroes.iter();
        StateImage {
            code: self.code.clone(),
            mode: self.mode().name.clone(),
            is_private: self.is_private,
            game: fingerprint(self.game()),
            seed: self.rng.clone().next_u64(),
            tick_rate: self.info.tick_rate(),
            tick: self.tick,
            clock: self.clock,
            time: self.time(),
            is_paused: self.is_paused,
            is_locked: self.is_locked,
            last_id: self.maps.ids.last(),
            seats: self.seats.iter().filter_map(|(seat, _)| self.seat_image(seat)).collect(),
            maps: self.map_images(),
            doors: doors.map(|((map, door), &open)| (map.clone(), door.clone(), open)).collect(),
            metadata: self.metadata.image(),
            timers: self.timers.image(),
            pending: self.pending.image(),
            backend: self.backend.clone(),
            departed: self.departed.image(self.rules(), self.clock),
            former_heroes: former_heroes.map(|((id, slot), &it)| (id.clone(), *slot, it)).collect(),
        }
    }

    /// Makes a new state into that of a [checked](StateImage::check) image.
    pub(crate) fn restore(&mut self, image: &StateImage) -> Checked<()> {
        (self.tick, self.clock, self.epoch) = (image.tick, image.clock, (image.clock, image.time));
        self.is_paused = image.is_paused;
        self.lock(image.is_locked);
        self.maps.ids.reserve(image.last_id);
        self.maps.doors.extend(
            image.doors.iter().map(|(map, door, open)| ((map.clone(), door.clone()), *open)),
        );
        self.former_heroes.extend(
            image.former_heroes.iter().map(|(id, slot, hero)| ((id.clone(), *slot), *hero)),
        );
        self.metadata.restore(&image.metadata);
        self.timers.restore(&image.timers)?;
        if image.tick_rate != self.info.tick_rate() {
            self.timers.change_rate(self.clock, image.tick_rate, self.info.tick_rate());
        }
        self.restore_pending(&image.pending)?;
        self.backend.restore(&image.backend);

        let mut characters = BTreeMap::new();
        for seat in &image.seats {
            characters.insert(seat.hero, self.restore_seat(seat)?);
        }
        if image.game == fingerprint(self.game()) {
            self.departed.restore(&image.departed, &self.info.game.rules, self.clock);
            self.rebuild(&image.maps, &characters, Rebuild::SameGame);
        } else {
            self.rebuild(&image.maps, &characters, Rebuild::NewGame);
        }
        match image.seats.iter().find(|seat| self.maps.find(seat.hero).is_none()) {
            Some(seat) => Err(format!("the hero of {:?} fits on no map", seat.player)),
            None => Ok(()),
        }
    }
}

/// Differs between two games whose game files or maps differ.
fn fingerprint(game: &Game) -> u64 {
    let mut hasher = StableHasher::default();
    for text in game.files.all_but_scripts() {
        hasher.write_usize(text.len());
        hasher.write(text.as_bytes());
    }
    hasher.finish()
}
