//! Who in a room may know of what.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::EntityId;
use pincer_sim::rules::Kind;
use pincer_sim::{Observer, Perspective, VisibleTo};
use serde::Deserialize;
use serde_json::Value;

use super::seats::Player;
use super::{Access, Checked, MapId, Occupant, RoomState, Seat, UndoEntry};

/// Players whose private entities a room keeps for them while they are gone.
const MAX_FORMER_HEROES: usize = 65_536;

/// The last hero of each character that left while something was visible to it by name.
pub(super) type FormerHeroes = BTreeMap<(String, u8), EntityId>;

/// What a seat is shown of a map. Seats with the same one share a frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Vantage {
    All,
    Side(Observer),
    /// What every side in the room knows already.
    Public,
}

/// Turns vantages into perspectives, for one tick.
pub(crate) struct Vantages {
    /// Under fog and with spectators, every side that has a hero on any map.
    sides: Vec<Observer>,
}

impl Vantages {
    pub(crate) fn new(state: &RoomState) -> Self {
        let mut sides = BTreeSet::new();
        if state.mode().fog && state.seats.count() > state.seats.heroes().len() {
            let side = |(_, seat): (_, &Seat)| state.maps.get(seat.map)?.observer(seat.hero()?);
            sides.extend(state.seats.iter().filter_map(side));
        }
        Self { sides: sides.into_iter().collect() }
    }

    /// `None` if nothing is hidden from it.
    pub(crate) fn perspective<'a>(
        &self,
        state: &'a RoomState,
        map: MapId,
        vantage: Vantage,
    ) -> Option<Perspective<'a>> {
        let world = state.maps.get(map)?;
        match vantage {
            Vantage::All => None,
            Vantage::Side(observer) => Some(world.perspective(observer)),
            Vantage::Public => Some(world.public_perspective(&self.sides)),
        }
    }
}

impl RoomState {
    /// What a seat is shown of a map, which for a player is the one that its hero is on.
    pub(crate) fn vantage(&self, seat: &Seat, map: MapId) -> Vantage {
        let world = self.maps.get(map);
        if !world.map_or(self.mode().fog, |world| world.has_secrets()) {
            return Vantage::All;
        }
        let observer = match &seat.occupant {
            Occupant::Player(player) => world.and_then(|world| world.observer(player.hero)),
            Occupant::Spectator(camera) => match &camera.access {
                Access::All => return Vantage::All,
                Access::Team(name) => self.team_named(name).ok().map(Observer::team),
                Access::Public => None,
            },
        };
        observer.map_or(Vantage::Public, Vantage::Side)
    }

    /// Whether a hero's player may know of an entity on its map.
    pub(crate) fn perceives(&self, hero: EntityId, id: EntityId) -> bool {
        let world = self.seats.of_hero(hero).and_then(|seat| self.maps.get(seat.map));
        let world = world.filter(|world| world.has_secrets());
        world.is_none_or(|world| world.own_perspective(hero).is_some_and(|it| it.perceives(id)))
    }

    /// Whether an item is not hidden from a hero, wherever either is by now.
    pub(crate) fn may_take(&self, hero: EntityId, item: EntityId) -> bool {
        match self.maps.find(item).and_then(|(map, _)| Some(self.maps.get(map)?.visible_to(item))) {
            Some(VisibleTo::Heroes(heroes)) => heroes.contains(&hero),
            _ => true,
        }
    }

    /// A script's `visible_to` for an entity of this kind.
    pub(super) fn read_visible_to(&self, kind: &Kind, value: &Value) -> Checked<VisibleTo> {
        const EXPECTED: &str = r#"`visible_to` must be "all", "team" or a list of heroes"#;
        let heroes = match value {
            Value::String(word) if word == "all" => return Ok(VisibleTo::All),
            Value::String(word) if word == "team" && kind.item().is_some() => {
                return Err("an item has no team, so list the heroes that it is visible to".into());
            }
            Value::String(word) if word == "team" => return Ok(VisibleTo::Team),
            Value::Object(table) if table.is_empty() => Vec::new(),
            list => Vec::<EntityId>::deserialize(list).map_err(|_| EXPECTED)?,
        };
        // One that has left is no mistake, and may come back.
        let is_other = |&&id: &&_| self.seats.seat_of(id).is_none() && self.maps.find(id).is_some();
        match heroes.iter().find(is_other) {
            Some(other) => Err(format!("{EXPECTED}, and {} is not a hero", other.0)),
            None => Ok(VisibleTo::Heroes(heroes)),
        }
    }

    pub(super) fn set_visible_to(&mut self, id: EntityId, visible_to: VisibleTo) {
        let Some(world) = self.world_of(id) else { return };
        let old = world.visible_to(id).clone();
        world.set_visible_to(id, visible_to);
        self.log_change(UndoEntry::Visibility(id, old));
    }

    /// Call as a player leaves, so that its loot is still its own if it joins again.
    pub(super) fn bequeath_visibility(&mut self, player: &Player) {
        let mut lists = self.maps.iter().flat_map(|(_, world)| world.private_entities());
        if lists.any(|(id, heroes)| id != player.hero && heroes.contains(&player.hero)) {
            if self.former_heroes.len() >= MAX_FORMER_HEROES {
                self.former_heroes.pop_first();
            }
            self.former_heroes.insert((player.id.clone(), player.slot), player.hero);
        }
    }

    pub(super) fn inherit_visibility(&mut self, player: &Player) {
        if let Some(former) = self.former_heroes.remove(&(player.id.clone(), player.slot)) {
            self.maps.worlds_mut().for_each(|world| world.replace_viewer(former, player.hero));
        }
    }
}
