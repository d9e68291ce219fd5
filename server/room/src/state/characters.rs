//! From a saved character to a hero, and back.
//!
//! A save may name a class or a map that this version of the game lacks. The hero then does
//! without it, but the save keeps it for the version that has it again.

use std::collections::BTreeMap;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_records::{Character, Position};
use pincer_sim::level::Place;
use pincer_sim::rules::{HERO, KindId, Rules};
use pincer_sim::{CombatImage, CombatState};

use super::{Checked, MapId, RoomState, named};
use crate::{Entrant, SeatId};

/// Positions in one save. Each map that is renamed for good leaves one behind.
const MAX_POSITIONS: usize = 8;
/// Heroes whose combat state a room remembers. Past it, the one that left first is forgotten.
const MAX_DEPARTED: usize = 65_536;

/// The parts of a save that this version cannot use.
#[derive(Default)]
pub(crate) struct Unknown {
    pub(super) class: Option<String>,
    positions: Vec<Position>,
}

/// What a save comes to in this version.
pub(super) struct Resolved {
    pub(super) class: KindId,
    pub(super) position: Option<Position>,
    pub(super) unknown: Unknown,
}

/// The combat state in which heroes left this room, by player and slot.
#[derive(Default)]
pub(crate) struct Departed {
    combat_states: BTreeMap<(String, u8), (u64, CombatState)>,
    by_age: BTreeMap<u64, (String, u8)>,
}

impl Departed {
    /// The first to have left comes first.
    pub(super) fn image(&self, rules: &Rules, tick: u32) -> Vec<(String, u8, CombatImage)> {
        let image = |character: &(String, u8)| self.combat_states[character].1.image(rules, tick);
        self.by_age.values().map(|it| (it.0.clone(), it.1, image(it))).collect()
    }

    pub(super) fn restore(
        &mut self,
        image: &[(String, u8, CombatImage)],
        rules: &Rules,
        tick: u32,
    ) {
        for (player, slot, state) in image {
            self.set((player.clone(), *slot), Some(CombatState::from_image(state, rules, tick)));
        }
    }

    fn set(&mut self, character: (String, u8), combat_state: Option<CombatState>) {
        if let Some((age, _)) = self.combat_states.remove(&character) {
            self.by_age.remove(&age);
        }
        let Some(combat_state) = combat_state else { return };
        let age = self.by_age.last_key_value().map_or(0, |(age, _)| age + 1);
        self.by_age.insert(age, character.clone());
        self.combat_states.insert(character, (age, combat_state));
        if self.by_age.len() > MAX_DEPARTED {
            self.by_age.pop_first().map(|(_, oldest)| self.combat_states.remove(&oldest));
        }
    }
}

impl RoomState {
    /// Puts an entrant's hero in the world.
    pub(super) fn add_hero(
        &mut self,
        entrant: &Entrant,
    ) -> Result<(MapId, EntityId, Unknown), Refusal> {
        let chosen = entrant.class.as_ref().map(|class| self.class_named(class)).transpose();
        let chosen = chosen.map_err(|why| Refusal::new(ErrorCode::UnknownClass, why))?;
        let Resolved { class, position, unknown } = self.resolve(entrant.saved.as_ref(), chosen);

        let kept = position.filter(|_| self.game().keep_position[usize::from(class)]);
        let kept = kept.and_then(|it| self.locate(&it)).map(|(map, place)| (map, Some(place)));
        let entrance = self.game().entrances[usize::from(class)].as_ref();
        let entrance = entrance.filter(|it| self.mode().maps.contains(&it.map));
        let entrance = entrance.map(|it| (it.map, it.at.map(Place::At)));
        let mut choices = [kept, entrance, Some((self.first_map(), None))].into_iter().flatten();
        let Some((map, place)) = choices.find(|&(map, _)| self.has_floor_for(class, map)) else {
            return Err(Refusal::new(ErrorCode::Refused, "The map has no floor for this hero."));
        };
        let hero = self.world(map).add(class, place, None).expect("the map has floor for it");
        Ok((map, hero, unknown))
    }

    /// `chosen` outranks the saved class.
    pub(super) fn resolve(&self, saved: Option<&Character>, chosen: Option<KindId>) -> Resolved {
        let saved_class = saved.and_then(|it| it.class.as_ref()).filter(|_| chosen.is_none());
        let class = chosen.or_else(|| self.class_named(saved_class?).ok());
        let unknown_class = saved_class.filter(|_| class.is_none()).cloned();

        let mut positions = saved.map_or(Vec::new(), Character::positions);
        // The first position is the missing class's own, so another hero's moves go after it.
        let reserved = usize::from(unknown_class.is_some());
        let is_known = |(name, _): &Position| {
            self.game().maps.iter().any(|map| map.stage.level().name.eq_ignore_ascii_case(name))
        };
        let used = (reserved..positions.len()).find(|&index| is_known(&positions[index]));
        let position = positions.get(used.unwrap_or(0)).cloned();
        positions.truncate(used.unwrap_or(usize::MAX));
        positions.drain(..positions.len().saturating_sub(MAX_POSITIONS - 1));
        let unknown = Unknown { class: unknown_class, positions };
        Resolved { class: class.unwrap_or(HERO), position, unknown }
    }

    /// `None` if this room lacks the map.
    pub(super) fn locate(&self, (map, at): &Position) -> Option<(MapId, Place)> {
        let map = self.map_named(map).ok()?;
        Some((map, Place::At(self.point_on(map, *at))))
    }

    /// What to save of a seat's hero.
    pub(crate) fn character(&self, seat: SeatId) -> Option<Character> {
        let seat = self.seats.get(seat)?;
        let player = seat.player()?;
        let hero = self.maps.get(seat.map)?.entity(player.hero)?;
        let here = (self.map_name(seat.map).to_owned(), hero.at.to_tiles());
        let mut positions = player.unknown.positions.iter().cloned().chain([here]);
        let (map, at) = positions.next()?;
        Some(Character {
            name: player.name.clone(),
            class: self.class_of(hero.kind).map(String::from).or(player.unknown.class.clone()),
            map,
            at,
            fallbacks: positions.collect(),
            data: player.data.clone(),
        })
    }

    /// Remembers how a hero is as it leaves, unless the script is sending it on.
    pub(crate) fn note_combat_state(&mut self, seat: SeatId) {
        let Some(seat) = self.seats.get(seat) else { return };
        let Some(player) = seat.player() else { return };
        let world = self.maps.get(seat.map).filter(|_| self.tick >= player.sent_on_until);
        let character = (player.id.clone(), player.slot);
        let earlier = self.departed.combat_states.get(&character).map(|(_, state)| state);
        let combat_state = world.and_then(|world| world.combat_state(player.hero, earlier));
        self.departed.set(character, combat_state);
    }

    /// Makes a hero as it was when it left this room. One that the script has since revived or
    /// killed stays so, if `heeds_script`.
    pub(crate) fn restore_combat_state(&mut self, seat: SeatId, heeds_script: bool) {
        let Some(seat) = self.seats.get(seat) else { return };
        let Some(player) = seat.player() else { return };
        let Some((_, left)) = self.departed.combat_states.get(&(player.id.clone(), player.slot))
        else {
            return;
        };
        if (!heeds_script || self.is_alive(player.hero) == left.is_alive())
            && let Some(world) = self.maps.get_mut(seat.map)
        {
            world.set_combat_state(player.hero, left);
        }
    }

    pub(crate) fn class_named(&self, name: &str) -> Checked<KindId> {
        let kinds = (0..).zip(&self.rules().kinds).filter(|(_, kind)| kind.hero().is_some());
        named("class", name, kinds.map(|(id, kind)| (id, kind.name.as_str())))
    }

    pub(crate) fn class_of(&self, id: KindId) -> Option<&str> {
        let kind = self.rules().kind(id);
        (id != HERO && kind.hero().is_some()).then_some(&kind.name)
    }
}
