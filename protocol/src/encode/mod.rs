//! The server's half of snapshots. **It is outside this crate's compatibility promise**, and
//! exists only with the `encode` feature.
//!
//! A room encodes each watched cell once a tick, into a [`Frame`]. Each connection, on whatever
//! thread, copies the cells in its view out of that frame with its own [`Cursor`].
//!
//! ```
//! use pincer_protocol::encode::{Cursor, Encoder, Texts, View, Viewer};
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
//! let frame = tick.names(Texts::from_iter([(hero.id, "ada")])).finish(entities, &[], [], []);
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
mod blocks;
mod changes;
mod contents;
mod crop;
mod cursor;
mod frame;
mod ground;
mod interest;
mod labels;
mod secrets;

use std::sync::Arc;

pub use blocks::{Job, Share};
pub use cursor::{Cursor, Unwatched, View, Viewer};
pub use frame::Frame;
pub use ground::GroundPatches;
pub use interest::InterestSet;
pub use labels::Texts;
pub use secrets::Secrets;

use crate::codec::CellRect;
use crate::limits::{MAX_MAP_SIDE, MAX_VIEW};
use crate::{
    Area, Bolt, DoorTile, Entity, EntityId, Event, Grid, Ground, Status, TILE, Tiling, Vec2, json,
};
use bins::Bins;
use changes::Transition;
use contents::{Contents, Roster};
use crop::Crop;
use frame::{Cropping, Setup};
use labels::Statuses;
use secrets::Confidant;

/// A list of so many entities would come from the kernel afresh in every tick. A smaller one is best
/// freed, so that the next room is given memory that is still in the cache.
const LARGE: usize = 2048;

/// Turns one map's ticks into frames. A tick costs in proportion to what is watched.
pub struct Encoder {
    watched: InterestSet,
    history: History,
}

/// All of an encoder that [`Tick::finish`] changes.
struct History {
    setup: Arc<Setup>,
    tiling: Tiling,
    share: Share,
    last: Option<Arc<Contents>>,
    /// The last frame if it is large, whose memory is used again if every connection is done with it.
    spare: Option<Arc<Frame>>,
    is_cropping: bool,
}

impl Encoder {
    /// For a map the size of `grid`, on which clients see `reach` units each way.
    pub fn new(grid: &Grid, reach: i32, json: impl Into<Arc<json::Writer>>) -> Self {
        Self::with_size(Tiling::Square, grid.extent(), reach, json.into())
    }

    /// The same, for a map of any tiling.
    pub fn for_ground(ground: &Ground, reach: i32, json: impl Into<Arc<json::Writer>>) -> Self {
        Self::with_size(ground.tiling(), ground.extent(), reach, json.into())
    }

    fn with_size(tiling: Tiling, extent: Vec2, reach: i32, json: Arc<json::Writer>) -> Self {
        let map = CellRect::covering(extent);
        let history = History {
            setup: Arc::new(Setup::new(map, reach.clamp(0, MAX_VIEW * TILE), json)),
            tiling,
            share: |jobs| jobs.iter_mut().for_each(Job::run),
            last: None,
            spare: None,
            is_cropping: false,
        };
        Self { watched: InterestSet::new(map), history }
    }

    /// Has `share` run its jobs, of which a tick has one for every few thousand entities.
    pub fn sharing(mut self, share: Share) -> Self {
        self.history.share = share;
        self
    }

    /// Starts on a tick that has these views. If the last frame was not of the tick before,
    /// every client gets a whole view.
    pub fn begin(&mut self, tick: u32, views: impl IntoIterator<Item = View>) -> Tick<'_> {
        let (setup, mut viewed) = (&self.history.setup, 0);
        let views = views.into_iter().map(|view| setup.cells(view));
        self.watched.set(views.inspect(|view| viewed += (view.columns * view.rows) as usize));
        let mut cells = Vec::with_capacity(self.watched.count());
        self.watched.cells().for_each(|cell| cells.push(cell));
        let now = Contents { tick, cells, ..Contents::default() };
        let (areas, statuses, confidants) = Default::default();
        Tick {
            watched: &self.watched,
            history: &mut self.history,
            viewed,
            now,
            areas,
            statuses,
            confidants,
        }
    }

    /// Lets go of the frames so far, and gives every client a whole view in the next.
    pub fn forget(&mut self) {
        self.history.last = None;
    }
}

/// A tick whose views are known, and whose contents are still to come.
pub struct Tick<'a> {
    watched: &'a InterestSet,
    history: &'a mut History,
    /// The cells of all the views, counted once for each.
    viewed: usize,
    now: Contents,
    areas: Vec<Area>,
    statuses: Vec<Status>,
    confidants: Vec<Confidant>,
}

impl<'a> Tick<'a> {
    /// The cells that some view covers, so that the caller need not gather the rest.
    pub fn watched(&self) -> &'a InterestSet {
        self.watched
    }

    /// Adds the changes to the map's ground.
    pub fn ground(&mut self, patches: &GroundPatches) {
        self.now.patches = patches.by_slot(self.watched);
    }

    /// Adds the names of heroes. Each is sent only with its entity.
    pub fn names(mut self, names: Texts) -> Self {
        self.now.names = names;
        self
    }

    /// Adds [`Details`](crate::Details) as JSON. They are sent only with their entities.
    pub fn details(mut self, details: Texts) -> Self {
        self.now.details = details;
        self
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
    pub fn finish(
        self,
        entities: impl IntoIterator<Item = Entity>,
        events: &[Event],
        bolts: impl IntoIterator<Item = Bolt>,
        doors: impl IntoIterator<Item = DoorTile>,
    ) -> Arc<Frame> {
        let Self { watched, history, viewed, mut now, areas, statuses, confidants } = self;
        let (map, tick) = (history.setup.map, now.tick);
        let mut all = history.list_for_entities();
        entities.into_iter().for_each(|it| all.push(Entity { at: map.clamp(it.at), ..it }));
        let mut roster = Roster { by_slot: Bins::index(&all, |it| (it.at, it.id.0), watched), all };

        // A blow on the map's outer wall can lie just past it.
        let events = events.iter().map(|it| Event { at: map.clamp(it.at), ..*it });
        let bolts = bolts.into_iter().filter(|it| tick.saturating_sub(it.launched) < it.ticks);
        let door_place = |it: &DoorTile| {
            let key = it.tile.row * MAX_MAP_SIDE + it.tile.column;
            (history.tiling.centre(it.tile), key as u32)
        };
        now.events = Bins::sorted(events, |it| (it.at, 0), watched);
        now.bolts = Bins::sorted(bolts, |it| (it.at(tick), it.id.0), watched);
        now.doors = Bins::sorted(doors, door_place, watched);
        now.areas = Bins::sorted(areas, |it| (it.at, it.id.0), watched);
        now.statuses = Statuses::new(statuses);
        // Before the secrets are added, so that no one learns of them from how it is cropped.
        history.choose_cropping(watched.count(), viewed, roster.by_slot.items.len());
        secrets::add_variants(&mut now, &mut roster, confidants, watched, map);
        history.encode(now, roster)
    }
}

impl History {
    fn choose_cropping(&mut self, cells: usize, viewed: usize, entities: usize) {
        if crop::is_crowded(cells, viewed, entities, self.is_cropping) != self.is_cropping {
            (self.is_cropping, self.last) = (!self.is_cropping, None);
        }
    }

    /// An empty list with room for about as many entities as the last tick had.
    fn list_for_entities(&mut self) -> Vec<Entity> {
        let spare = self.spare.take().and_then(Arc::into_inner);
        let mut list = spare.map_or_else(Vec::new, |frame| frame.into_roster().all);
        list.clear();
        list.reserve(self.last.as_ref().map_or(0, |last| last.entities.items.len() * 9 / 8));
        list
    }

    fn encode(&mut self, mut now: Contents, roster: Roster) -> Arc<Frame> {
        let before = self.last.take().filter(|last| last.tick.wrapping_add(1) == now.tick);
        let (follows, before) = (before.is_some(), before.unwrap_or_default());
        let new_details = now.details.changed_since(&before.details);
        let transition = Transition {
            before: &before,
            now: &now,
            new_details: &new_details,
            json: &self.setup.json,
        };
        let crops = if self.is_cropping { &Crop::EACH[..] } else { &[Crop::All] };
        let blocks;
        (now.entities, blocks) = blocks::encode(&transition, &roster, crops, self.share);
        let (setup, now) = (Arc::clone(&self.setup), Arc::clone(self.last.insert(now.into())));
        let cropping = self.is_cropping.then_some(Cropping { before, new_details });
        let is_large = roster.all.len() >= LARGE;
        let frame = Arc::new(Frame::new(setup, now, roster, follows.then_some(blocks), cropping));
        self.spare = is_large.then(|| Arc::clone(&frame));
        frame
    }
}
