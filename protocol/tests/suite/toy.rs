//! A world with no rules, in which everything that a snapshot can carry happens at random.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::encode::{Encoder, Frame, Texts, View};
use pincer_protocol::json::KindLabel;
use pincer_protocol::*;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) const TICK_RATE: u32 = 20;
pub(crate) const KINDS: [KindLabel; 5] = [
    KindLabel { name: "hero", class: None, item: None },
    KindLabel { name: "grunt", class: None, item: None },
    KindLabel { name: "archer", class: None, item: None },
    KindLabel { name: "hero", class: Some("mage"), item: None },
    KindLabel { name: "item", class: None, item: Some("coin") },
];
pub(crate) const COIN: u16 = 4;
pub(crate) const ABILITIES: [&str; 2] = ["strike", "arrow"];
pub(crate) const EFFECTS: [&str; 2] = ["swift", "cursed"];
const NAMES: [&str; 3] = ["ada", "<b>\"Ω\"</b>", "蟹🦀"];
const STATES: [State; 8] = {
    use State::*;
    [Idle, Chase, Flank, Attack, Stagger, Flee, Return, Dead]
};

pub(crate) fn writer() -> json::Writer {
    json::Writer::new(TICK_RATE, KINDS, ABILITIES).with_effects(EFFECTS)
}

pub(crate) fn entity(id: u32, kind: u16, x: f64, y: f64) -> Entity {
    let mut entity = Entity::default();
    (entity.id, entity.kind, entity.at) = (EntityId(id), kind, Vec2::from_tiles(x, y));
    entity
}

pub(crate) fn name_of(entity: &Entity) -> Option<&'static str> {
    (KINDS[usize::from(entity.kind)].name == "hero")
        .then(|| NAMES[entity.id.0 as usize % NAMES.len()])
}

/// What a replica should make of an object, or of none.
pub(crate) fn parsed<T: Default + serde::de::DeserializeOwned>(json: Option<&Arc<str>>) -> T {
    json.map(|json| serde_json::from_str(json).unwrap()).unwrap_or_default()
}

/// What a client should hold, with each list in a set order.
#[derive(Debug, PartialEq)]
pub(crate) struct Seen {
    pub(crate) entities: Vec<(Entity, Option<String>)>,
    pub(crate) details: BTreeMap<EntityId, Details>,
    pub(crate) events: Vec<Event>,
    pub(crate) bolts: Vec<Bolt>,
    pub(crate) doors: Vec<DoorTile>,
    pub(crate) areas: Vec<Area>,
    pub(crate) statuses: Vec<Status>,
}

impl Seen {
    pub(crate) fn of(replica: &Replica) -> Self {
        let named = |entity: Entity| (entity, replica.name(entity.id).map(str::to_owned));
        let details = |entity: Entity| Some((entity.id, replica.details(entity.id)?.clone()));
        Self {
            details: replica.entities().filter_map(details).collect(),
            entities: replica.entities().map(named).collect(),
            events: replica.events().to_vec(),
            bolts: replica.bolts().to_vec(),
            doors: replica.doors().collect(),
            areas: replica.areas().collect(),
            statuses: replica.entities().flat_map(|it| replica.statuses(it.id)).copied().collect(),
        }
        .sorted()
    }

    fn sorted(mut self) -> Self {
        self.entities.sort_by_key(|(entity, _)| entity.id);
        self.events.sort_by_key(|event| (event.at.y / (8 * TILE), event.at.x / (8 * TILE)));
        self.bolts.sort_by_key(|bolt| bolt.id);
        self.doors.sort_by_key(|door| door.tile);
        self.areas.sort_by_key(|area| area.id);
        self.statuses.sort();
        self
    }
}

pub(crate) struct Toy {
    pub(crate) grid: Grid,
    pub(crate) tick: u32,
    /// Each with its step.
    pub(crate) entities: Vec<(Entity, Vec2)>,
    details: BTreeMap<EntityId, Arc<str>>,
    events: Vec<Event>,
    bolts: Vec<Bolt>,
    doors: Vec<DoorTile>,
    areas: Vec<Area>,
    statuses: Vec<Status>,
    pub(crate) encoder: Encoder,
    reach: i32,
    last_id: u32,
    random: Pcg32,
}

impl Toy {
    /// Ticks and ids count on from `start`.
    pub(crate) fn new(seed: u64, size: [i32; 2], reach: i32, count: usize, start: u32) -> Self {
        let grid = Grid::new(size[0], size[1]).unwrap();
        let mut toy = Self {
            encoder: Encoder::new(&grid, reach, writer()),
            grid,
            tick: start,
            entities: Vec::new(),
            details: BTreeMap::new(),
            events: Vec::new(),
            bolts: Vec::new(),
            doors: Vec::new(),
            areas: Vec::new(),
            statuses: Vec::new(),
            reach,
            last_id: start,
            random: Pcg32::seed_from_u64(seed),
        };
        toy.entities = (0..count).map(|_| toy.spawn()).collect();
        let tiles: std::collections::BTreeSet<_> = (0..6).map(|_| Tile::at(toy.point())).collect();
        toy.doors = tiles.into_iter().map(|tile| DoorTile::new(tile, toy.one_in(2))).collect();
        toy
    }

    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        self.random.next_u32() % limit
    }

    pub(crate) fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn point(&mut self) -> Vec2 {
        let [x, y] = [self.grid.width(), self.grid.height()].map(|side| (side * TILE) as u32);
        Vec2::new(self.below(x) as i32, self.below(y) as i32)
    }

    pub(crate) fn offset(&mut self, most: i32) -> Vec2 {
        let mut part = || self.below(2 * most as u32 + 1) as i32 - most;
        Vec2::new(part(), part())
    }

    pub(crate) fn on_map(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        let (width, height) = (self.grid.width() * TILE, self.grid.height() * TILE);
        Vec2::new(x.clamp(0, width - 1), y.clamp(0, height - 1))
    }

    pub(crate) fn step(&mut self) {
        self.tick += 1;
        self.events.clear();
        for index in 0..self.entities.len() {
            self.entities[index] = self.changed(self.entities[index]);
        }
        for index in 0..self.doors.len() {
            self.doors[index].open ^= self.one_in(12);
        }
        self.step_areas();
        self.step_statuses();
        for mut bolt in std::mem::take(&mut self.bolts) {
            let at = bolt.at(self.tick);
            if self.one_in(25) || self.on_map(at) != at {
                let end = EventKind::BoltEnd { bolt: bolt.id };
                // Short of where it would have been, which may be in another cell.
                self.events.push(Event::new(bolt.at(self.tick - 1), end));
            } else if self.tick - bolt.launched < bolt.ticks {
                if self.one_in(8) {
                    bolt.ticks -= self.tick - bolt.launched;
                    (bolt.launched, bolt.from, bolt.step) = (self.tick, at, self.offset(TILE));
                }
                self.bolts.push(bolt);
            }
        }
        if self.one_in(3) {
            let mut bolt = Bolt::default();
            (bolt.id, bolt.by, bolt.ability) = (self.new_id(), self.some_id(), 1);
            (bolt.from, bolt.step) = (self.point(), self.offset(TILE));
            (bolt.launched, bolt.ticks) = (self.tick, 1 + self.below(20));
            self.bolts.push(bolt);
        }
        while self.one_in(2) {
            let event = Event::new(self.point(), self.event_kind());
            self.events.push(event);
        }
    }

    fn step_areas(&mut self) {
        for mut area in std::mem::take(&mut self.areas) {
            if self.one_in(10) {
                area.at = self.point();
            }
            if self.tick <= area.ends && !self.one_in(20) {
                self.areas.push(area);
            }
        }
        if self.one_in(3) {
            let mut area = Area::default();
            (area.id, area.by) = (self.new_id(), self.one_in(2).then(|| self.some_id()));
            (area.at, area.aim) = (self.point(), Angle(self.below(65_536) as u16));
            (area.reach, area.width) = (self.below(40_000) as i32, self.below(4096) as i32);
            (area.ability, area.follows) = (self.below(2) as u16, self.one_in(2));
            (area.began, area.lands) = (self.tick, self.tick + self.below(6));
            area.ends = area.lands + self.below(10);
            self.areas.push(area);
        }
    }

    fn step_statuses(&mut self) {
        self.statuses.retain(|status| self.tick <= status.ends);
        let (index, mut status) = (self.below(self.entities.len() as u32), Status::default());
        (status.on, status.effect) = (self.entities[index as usize].0.id, self.below(2) as u16);
        status.stacks = 1 + self.below(3) as u16;
        status.ends = if self.one_in(5) { Status::NEVER } else { self.tick + self.below(10) };
        self.statuses.retain(|old| (old.on, old.effect) != (status.on, status.effect));
        if self.one_in(2) {
            self.statuses.push(status);
        }
    }

    pub(crate) fn encode(&mut self, centres: &[Vec2]) -> Arc<Frame> {
        let mut tick = self.encoder.begin(self.tick, centres.iter().copied().map(View::Around));
        tick.areas(self.areas.clone());
        tick.statuses(self.statuses.clone());
        let watched = tick.watched();
        let all = self.entities.iter().map(|&(entity, _)| entity);
        let names = all.clone().filter_map(|entity| Some((entity.id, name_of(&entity)?)));
        let entities = all.filter(|entity| watched.contains(entity.at));
        let details = self.details.clone();
        tick.names(Texts::from_iter(names)).details(Texts::from_iter(details)).finish(
            entities,
            &self.events,
            self.bolts.clone(),
            self.doors.clone(),
        )
    }

    /// What the protocol's page says that a client with this centre holds.
    pub(crate) fn view(&self, centre: Vec2) -> Seen {
        self.view_where(centre, |_| true)
    }

    /// The same, with only the entities and their events at points that pass a test.
    pub(crate) fn view_where(&self, centre: Vec2, is_shown: impl Fn(Vec2) -> bool) -> Seen {
        let sees = |at: Vec2| {
            [(at.x, centre.x), (at.y, centre.y)].into_iter().all(|(at, centre)| {
                let cell = |units: i32| units.div_euclid(8 * TILE);
                (cell(centre - self.reach)..=cell(centre + self.reach)).contains(&cell(at))
            })
        };
        let shows = |at: Vec2| sees(at) && is_shown(at);
        let is_told = |it: &&Event| match it.kind {
            EventKind::BoltEnd { .. } => sees(it.at),
            _ => shows(it.at),
        };
        let entity = |&(mut entity, _): &(Entity, Vec2)| {
            (entity.at, entity.z) = (entity.at / 128 * 128, entity.z / 128 * 128);
            entity.facing = Angle(entity.facing.0.wrapping_add(512) / 1024 * 1024);
            (entity, name_of(&entity).map(str::to_owned))
        };
        let event = |event: &Event| Event::new(event.at / 128 * 128, event.kind);
        let details = |(entity, _): &(Entity, Vec2)| {
            Some((entity.id, parsed(Some(self.details.get(&entity.id)?))))
        };
        let area = |&(mut area): &Area| {
            area.at = area.at / 128 * 128;
            area
        };
        let is_seen = |id| self.entities.iter().any(|it| it.0.id == id && shows(it.0.at));
        Seen {
            areas: self.areas.iter().filter(|it| sees(it.at)).map(area).collect(),
            statuses: self.statuses.iter().filter(|it| is_seen(it.on)).copied().collect(),
            details: self.entities.iter().filter(|it| shows(it.0.at)).filter_map(details).collect(),
            entities: self.entities.iter().filter(|it| shows(it.0.at)).map(entity).collect(),
            events: self.events.iter().filter(is_told).map(event).collect(),
            bolts: self.bolts.iter().filter(|it| sees(it.at(self.tick))).copied().collect(),
            doors: self.doors.iter().filter(|it| sees(it.tile.centre())).copied().collect(),
        }
        .sorted()
    }

    fn new_id(&mut self) -> EntityId {
        self.last_id += 1;
        EntityId(self.last_id)
    }

    fn some_id(&mut self) -> EntityId {
        EntityId(1 + self.below(self.last_id))
    }

    fn spawn(&mut self) -> (Entity, Vec2) {
        let mut entity = entity(self.new_id().0, self.below(KINDS.len() as u32) as u16, 0.0, 0.0);
        (entity.at, entity.health) = (self.point(), 30);
        (entity, self.offset(TILE / 2))
    }

    fn changed(&mut self, (mut entity, mut step): (Entity, Vec2)) -> (Entity, Vec2) {
        match self.below(60) {
            0 => return self.spawn(),
            1 => entity.at = self.point(),
            2 => entity.at += self.offset(3 * TILE),
            3 | 4 => step = self.offset(TILE / 2),
            5 | 6 => step = Vec2::ZERO,
            7..=14 => entity.facing = Angle(self.below(65_536) as u16),
            15 => entity.state = STATES[self.below(8) as usize],
            16 => entity.health = self.below(limits::MAX_HEALTH),
            17 => entity.target = self.one_in(2).then(|| self.some_id()),
            18 => entity.z = self.below(2 * TILE as u32) as i32,
            19 => entity.ability = self.one_in(2).then(|| self.below(2) as u16),
            20 => entity.effects = Effects(self.below(1024)),
            21 | 22 => {
                let details = self.some_details(&entity);
                self.details.insert(entity.id, details);
            }
            23 => drop(self.details.remove(&entity.id)),
            _ => {}
        }
        entity.at = self.on_map(entity.at + step);
        (entity, step)
    }

    fn some_details(&mut self, entity: &Entity) -> Arc<str> {
        match self.below(4) {
            0 if name_of(entity).is_none() => r#"{"name":"Rex","team":"heroes"}"#.into(),
            1 => format!(r#"{{"max_health":{}}}"#, 1 + self.below(500)).into(),
            _ => self.some_fields(),
        }
    }

    /// There are few enough that the same text often comes again in a new allocation.
    pub(crate) fn some_fields(&mut self) -> Arc<str> {
        format!(r#"{{"fields":{{"label":"蟹 \"}}","level":{}}}}}"#, self.below(3)).into()
    }

    fn event_kind(&mut self) -> EventKind {
        let (by, target) = (self.some_id(), self.some_id());
        let (amount, ability) = (self.below(300), self.below(2) as u16);
        let (maybe_by, maybe_ability) =
            (self.one_in(2).then_some(by), self.one_in(2).then_some(ability));
        match self.below(6) {
            0 => EventKind::Attack { by, ability, aim: Angle(self.below(65_536) as u16) },
            1 => EventKind::Hit { by, target, damage: amount, ability },
            2 => EventKind::Hurt { by: maybe_by, target, damage: amount, ability: maybe_ability },
            3 => EventKind::Heal { by: maybe_by, target, amount, ability: maybe_ability },
            4 => EventKind::Pickup { by, target, kind: COIN },
            _ => EventKind::Death { by: maybe_by, target },
        }
    }
}
