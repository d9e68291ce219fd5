//! The server's half of snapshots. **It is outside this crate's compatibility promise**, and
//! exists only with the `encode` feature.
//!
//! A room encodes each watched cell once a tick, into a [`Frame`]. Each connection, on whatever
//! thread, copies the cells in its view out of that frame with its own [`Cursor`].
//!
//! ```
//! use pincer_protocol::encode::{Cursor, Encoder, View, Viewer};
//! use pincer_protocol::{Entity, EntityId, Grid, Replica, TILE, Vec2, json};
//!
//! let grid = Grid::new(64, 64).unwrap();
//! let mut encoder = Encoder::new(&grid, 16 * TILE, json::Writer::new(20, ["hero"], ["strike"]));
//! let mut hero = Entity::default();
//! (hero.id, hero.at) = (EntityId(1), Vec2::from_tiles(3.5, 2.5));
//!
//! // Each tick, in the room:
//! let tick = encoder.begin(1, [View::Around(hero.at)]);
//! let watched = tick.watched();
//! let entities = [hero].into_iter().filter(|entity| watched.contains(entity.at));
//! let frame = tick.finish(entities, [(hero.id, "ada")], [], &[], [], []);
//!
//! // Then in each connection:
//! let (mut cursor, mut message) = (Cursor::default(), Vec::new());
//! cursor.write(&frame, &Viewer::new(View::Around(hero.at)), &mut message)?;
//!
//! let mut replica = Replica::new(grid);
//! replica.apply(&message)?;
//! assert_eq!(replica.name(hero.id), Some("ada"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bins;
mod changes;
mod cursor;
mod frame;
mod ground;
mod interest;
mod labels;
mod secrets;

use std::sync::Arc;

pub use cursor::{Cursor, Unwatched, View, Viewer};
pub use frame::Frame;
pub use ground::GroundPatches;
pub use interest::InterestSet;
pub use secrets::Secrets;

use crate::codec::{CellRect, Patch};
use crate::limits::{MAX_MAP_SIDE, MAX_VIEW};
use crate::{
    Area, Bolt, DoorTile, Entity, EntityId, Event, Grid, Ground, Status, TILE, Tiling, Vec2, json,
};
use bins::Sorter;
use frame::{Contents, Setup};
use secrets::Confidant;

/// Turns one map's ticks into frames. A tick costs in proportion to what is watched.
pub struct Encoder {
    watched: InterestSet,
    history: History,
}

/// All of an encoder that [`Tick::finish`] changes.
struct History {
    setup: Arc<Setup>,
    tiling: Tiling,
    last: Option<Arc<Frame>>,
    /// The frame before the last, whose memory is used again if every connection is done with it.
    spare: Option<Arc<Frame>>,
    entities: Sorter<Entity>,
    events: Sorter<Event>,
    bolts: Sorter<Bolt>,
    doors: Sorter<DoorTile>,
    areas: Sorter<Area>,
}

impl Encoder {
    /// For a map the size of `grid`, on which clients see `reach` units each way.
    pub fn new(grid: &Grid, reach: i32, json: json::Writer) -> Self {
        Self::with_size(Tiling::Square, grid.extent(), reach, json)
    }

    /// The same, for a map of any tiling.
    pub fn for_ground(ground: &Ground, reach: i32, json: json::Writer) -> Self {
        Self::with_size(ground.tiling(), ground.extent(), reach, json)
    }

    fn with_size(tiling: Tiling, extent: Vec2, reach: i32, json: json::Writer) -> Self {
        let map = CellRect::covering(extent);
        let history = History {
            setup: Arc::new(Setup::new(map, reach.clamp(0, MAX_VIEW * TILE), json)),
            tiling,
            last: None,
            spare: None,
            entities: Sorter::new(),
            events: Sorter::new(),
            bolts: Sorter::new(),
            doors: Sorter::new(),
            areas: Sorter::new(),
        };
        Self { watched: InterestSet::new(map), history }
    }

    /// Starts on a tick that has these views. If the last frame was not of the tick before,
    /// every client gets a whole view.
    pub fn begin(&mut self, tick: u32, views: impl IntoIterator<Item = View>) -> Tick<'_> {
        let setup = &self.history.setup;
        self.watched.set(views.into_iter().map(|view| setup.cells(view)));
        let (areas, statuses, patches, confidants) = Default::default();
        Tick {
            tick,
            watched: &self.watched,
            history: &mut self.history,
            areas,
            statuses,
            patches,
            confidants,
        }
    }

    /// Lets go of the frames so far, and gives every client a whole view in the next.
    pub fn forget(&mut self) {
        (self.history.last, self.history.spare) = (None, None);
    }
}

/// A tick whose views are known, and whose contents are still to come.
pub struct Tick<'a> {
    tick: u32,
    watched: &'a InterestSet,
    history: &'a mut History,
    areas: Vec<Area>,
    statuses: Vec<Status>,
    patches: Vec<Option<Arc<Patch>>>,
    confidants: Vec<Confidant>,
}

impl<'a> Tick<'a> {
    /// The cells that some view covers, so that the caller need not gather the rest.
    pub fn watched(&self) -> &'a InterestSet {
        self.watched
    }

    /// Adds the changes to the map's ground.
    pub fn ground(&mut self, patches: &GroundPatches) {
        self.patches = patches.by_slot(self.watched);
    }

    /// Adds areas, in any order.
    pub fn areas(&mut self, areas: impl IntoIterator<Item = Area>) {
        let map = self.history.setup.map;
        self.areas.extend(areas.into_iter().map(|it| Area { at: map.clamp(it.at), ..it }));
    }

    /// Adds named effects, in any order. Each is sent only with its entity.
    pub fn statuses(&mut self, statuses: impl IntoIterator<Item = Status>) {
        self.statuses.extend(statuses);
    }

    /// Tells one player, who has that view and whose [`Viewer`] names `hero`, what the others are
    /// not told. Call it at most once for each hero.
    pub fn confide(&mut self, hero: EntityId, view: View, secrets: Secrets) {
        self.confidants.push((hero, self.history.setup.cells(view), secrets));
    }

    /// Encodes the tick. All may come in any order, and what is not watched is left out.
    /// `names` are those of heroes. `details` are those of every entity that has any, each a
    /// [`Details`](crate::Details) as JSON; keep the `Arc` for as long as they stay the same.
    pub fn finish<'n>(
        self,
        entities: impl IntoIterator<Item = Entity>,
        names: impl IntoIterator<Item = (EntityId, &'n str)>,
        details: impl IntoIterator<Item = (EntityId, Arc<str>)>,
        events: &[Event],
        bolts: impl IntoIterator<Item = Bolt>,
        doors: impl IntoIterator<Item = DoorTile>,
    ) -> Arc<Frame> {
        let Self { tick, watched, history, areas, statuses, patches, confidants } = self;
        let map = history.setup.map;
        let spare = history.spare.take().and_then(Arc::into_inner);
        let mut now = spare.map_or_else(Contents::default, Frame::into_contents);
        now.tick = tick;
        now.cells.clear();
        now.cells.extend(watched.cells());
        now.names.set(names);
        now.details.set(details);
        now.patches = patches;
        now.statuses.set(statuses);

        // A blow on the map's outer wall can lie just past it.
        let entities = entities.into_iter().map(|it| Entity { at: map.clamp(it.at), ..it });
        let events = events.iter().map(|it| Event { at: map.clamp(it.at), ..*it });
        let bolts = bolts.into_iter().filter(|it| tick.saturating_sub(it.launched) < it.ticks);
        let door_place = |it: &DoorTile| {
            let key = it.tile.row * MAX_MAP_SIDE + it.tile.column;
            (history.tiling.centre(it.tile), key as u32)
        };
        history.entities.sort(entities, |it| (it.at, it.id.0), watched, &mut now.entities);
        history.events.sort(events, |it| (it.at, 0), watched, &mut now.events);
        history.bolts.sort(bolts, |it| (it.at(tick), it.id.0), watched, &mut now.bolts);
        history.doors.sort(doors, door_place, watched, &mut now.doors);
        history.areas.sort(areas, |it| (it.at, it.id.0), watched, &mut now.areas);
        secrets::add_variants(&mut now, confidants, watched, map);

        let before = history.last.as_deref().filter(|last| last.tick().wrapping_add(1) == tick);
        changes::encode(before.map(Frame::contents), &mut now, &history.setup.json);
        let frame = Arc::new(Frame::new(Arc::clone(&history.setup), now));
        history.spare = history.last.replace(Arc::clone(&frame));
        frame
    }
}
