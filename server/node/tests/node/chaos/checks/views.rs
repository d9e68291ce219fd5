//! Each replica equals the server's view.
//!
//! A snapshot reaches its client late, if at all. So on each tick the server leaves a promise of
//! what the client should then hold, and the client looks it up when the snapshot comes. A replica
//! is held to the world itself, which shares no code with the encoder; and, for all that a world
//! does not know, to a fresh replica of the whole view.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use pincer_protocol::encode::{Cursor, View, Viewer};
use pincer_protocol::message::{Map, Welcome};
use pincer_protocol::{Entity, EntityId, Grid, Replica, TILE, Vec2, to_units};
use pincer_room::{Room, SeatView};
use serde::Deserialize;

use crate::chaos::faults::Fate;

const RULE: &str = "each replica equals the server's view";
/// Snapshots round positions to within this.
const GRAIN: i32 = TILE / 32;

/// Every entity on each of a room's maps.
#[derive(Clone)]
pub(crate) struct Truth(Rc<BTreeMap<String, BTreeMap<EntityId, Entity>>>);

impl Truth {
    pub(crate) fn of(room: &Room) -> Self {
        let maps = room.worlds().map(|(map, world)| {
            (map.to_owned(), world.entities().map(|entity| (entity.id, entity)).collect())
        });
        Self(Rc::new(maps.collect()))
    }
}

struct Promise {
    room: Rc<str>,
    tick: u32,
    viewer: Viewer,
    whole: Vec<u8>,
    truth: Option<Truth>,
}

/// For one connection, oldest first. The server and the client each hold it.
#[derive(Clone, Default)]
pub(crate) struct Promises(Rc<RefCell<VecDeque<Promise>>>);

impl Promises {
    pub(crate) fn add(&self, room: &Rc<str>, view: &SeatView, truth: Option<Truth>) {
        let (tick, viewer, mut whole) = (view.frame.tick(), view.viewer.clone(), Vec::new());
        Cursor::default().write(&view.frame, &viewer, &mut whole).unwrap();
        self.0.borrow_mut().push_back(Promise { room: room.clone(), tick, viewer, whole, truth });
    }

    /// Those before it were for ticks that the server skipped.
    fn redeem(&self, room: &str, tick: u32) -> Promise {
        let mut promises = self.0.borrow_mut();
        let mut oldest_first = std::iter::from_fn(|| promises.pop_front());
        let promise = oldest_first.find(|promise| (&*promise.room, promise.tick) == (room, tick));
        promise.unwrap_or_else(|| panic!("{RULE}: tick {tick} of {room} came out of turn"))
    }
}

/// What a client sees.
pub(crate) struct Sight {
    promises: Promises,
    room: String,
    /// How far from its centre a view must reach.
    reach: i32,
    map: String,
    grid: Arc<Grid>,
    replica: Replica,
    tick: Option<u32>,
}

#[derive(Deserialize)]
struct JsonSnapshot {
    tick: u32,
    ack: u32,
    entities: Vec<JsonEntity>,
}

#[derive(Deserialize)]
struct JsonEntity {
    id: EntityId,
    x: f64,
    y: f64,
    health: u32,
}

impl Sight {
    pub(crate) fn new(promises: Promises) -> Self {
        let grid = Arc::new(Grid::new(1, 1).unwrap());
        let (room, reach, map, tick) = Default::default();
        Self { promises, room, reach, map, replica: Replica::new(grid.clone()), grid, tick }
    }

    pub(crate) fn tick(&self) -> Option<u32> {
        self.tick
    }

    pub(crate) fn enter_room(&mut self, welcome: &Welcome) {
        (self.room, self.reach, self.tick) = (welcome.room.clone(), to_units(welcome.view), None);
        self.enter_map(&welcome.map);
    }

    pub(crate) fn enter_map(&mut self, map: &Map) {
        (self.map, self.grid) = (map.name.clone(), Arc::new(map.grid().unwrap()));
        self.replica = Replica::new(self.grid.clone());
    }

    pub(crate) fn check_binary(&mut self, frame: &[u8], fate: &mut Fate) {
        self.replica.apply(frame).unwrap_or_else(|error| panic!("{RULE}: {error}"));
        let promise = self.redeem(self.replica.tick(), self.replica.ack(), fate);
        let (held, mut whole) = (&self.replica, Replica::new(self.grid.clone()));
        whole.apply(&promise.whole).unwrap_or_else(|error| panic!("{RULE}: {error}"));

        let entities = |it: &Replica| {
            let entities = it.entities_with_details();
            Vec::from_iter(entities.map(|(entity, details)| {
                (entity, details.cloned(), it.name(entity.id).map(String::from))
            }))
        };
        assert_eq!(entities(held), entities(&whole), "{RULE}");
        assert_eq!((held.bolts(), held.events()), (whole.bolts(), whole.events()), "{RULE}");
        assert!(held.doors().eq(whole.doors()), "{RULE}: its doors differ");
        assert_eq!(
            (held.room(), held.own_details()),
            (whole.room(), whole.own_details()),
            "{RULE}"
        );
        assert_eq!(held.own_hero(), promise.viewer.own, "{RULE}");

        let Some(world) = self.world(&promise) else { return };
        let exact = |it: &Entity| (it.kind, it.state, it.target, it.ability, it.effects);
        for entity in held.entities() {
            assert_eq!(Some(exact(&entity)), world.get(&entity.id).map(exact), "{RULE}");
        }
        self.check_entities(&promise, held.entities().map(|it| (it.id, it.at, it.health)));
    }

    pub(crate) fn check_json(&mut self, frame: &[u8], fate: &mut Fate) {
        let JsonSnapshot { tick, ack, entities } = serde_json::from_slice(frame).unwrap();
        let promise = self.redeem(tick, ack, fate);
        let seen = entities.iter().map(|it| (it.id, Vec2::from_tiles(it.x, it.y), it.health));
        self.check_entities(&promise, seen);
    }

    fn redeem(&mut self, tick: u32, ack: u32, fate: &mut Fate) -> Promise {
        fate.count("snapshots checked");
        self.tick = Some(tick);
        let promise = self.promises.redeem(&self.room, tick);
        assert_eq!(ack, promise.viewer.ack, "{RULE}");
        promise
    }

    fn world<'a>(&self, promise: &'a Promise) -> Option<&'a BTreeMap<EntityId, Entity>> {
        promise.truth.as_ref().map(|truth| &truth.0[&self.map])
    }

    /// All that is seen is in the world, and all that is within reach is seen.
    fn check_entities(&self, promise: &Promise, seen: impl Iterator<Item = (EntityId, Vec2, u32)>) {
        let Some(world) = self.world(promise) else { return };
        let is_within = |offset: Vec2, most| offset.x.abs() <= most && offset.y.abs() <= most;
        let mut unseen = world.clone();
        for (id, at, health) in seen {
            let real = unseen.remove(&id);
            let is_true =
                real.is_some_and(|it| is_within(it.at - at, GRAIN) && it.health == health);
            assert!(is_true, "{RULE}: {id:?} is seen at {at:?} with {health}, and is {real:?}");
        }
        let View::Around(centre) = promise.viewer.view else {
            panic!("a seat's view has a centre")
        };
        let missed = unseen.values().find(|entity| is_within(entity.at - centre, self.reach));
        assert_eq!(missed, None, "{RULE}: this is not seen");
    }
}
