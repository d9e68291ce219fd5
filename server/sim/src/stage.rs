//! What every room of a game shares.

use std::sync::Arc;

use pincer_nav::{LayerId, NavMap, PlaneId};
use pincer_protocol::Tile;

use crate::area_index::AreaIndex;
use crate::level::{Door, Level};
use crate::profile::Profile;
use crate::rules::{Blocks, KindId, Rules};

/// Rules and a level, with all that can be worked out from them before a room opens.
pub struct Stage {
    rules: Arc<Rules>,
    level: Level,
    /// The map as a room starts with it.
    pub(crate) map: NavMap,
    pub(crate) sight: PlaneId,
    pub(crate) shots: PlaneId,
    /// What stops both bodies and shots, and so also a blow.
    pub(crate) solid: PlaneId,
    /// By kind.
    layers: Vec<LayerId>,
    profiles: Vec<Arc<Profile>>,
    pub(crate) zones: AreaIndex,
    pub(crate) portals: AreaIndex,
    pub(crate) largest_body: i32,
    /// The largest radius of an item that is taken by touch, if the game has any.
    pub(crate) largest_pickup: Option<i32>,
}

impl Stage {
    /// Labels the level's regions for each kind of walker, which takes a moment on a large map.
    pub fn new(rules: impl Into<Arc<Rules>>, level: Level) -> Self {
        let rules: Arc<Rules> = rules.into();
        let profiles: Vec<_> =
            rules.kinds.iter().map(|kind| Arc::new(Profile::new(kind, &rules))).collect();

        let door_tiles: Vec<Tile> = level.doors.iter().flat_map(Door::tiles).collect();
        let mut map = NavMap::new(level.ground.clone(), &door_tiles);
        let layers = rules.kinds.iter().map(|kind| map.add_layer(&rules.walker(kind))).collect();
        let mut plane = |stops: fn(Blocks) -> bool| map.add_plane(rules.blocking(stops), 0);
        let (sight, shots) = (plane(|it| it.sight), plane(|it| it.shots));
        let solid = plane(|it| it.walk && it.shots);
        map.set_doors(level.doors.iter().filter(|door| !door.open).flat_map(Door::tiles), false);

        let bodies = rules.kinds.iter().filter(|kind| kind.item().is_none());
        let pickups = rules.kinds.iter().filter(|kind| kind.item().is_some_and(|it| it.by_touch));
        Self {
            zones: AreaIndex::new(level.zones.iter().map(|zone| zone.area), &level.ground),
            portals: AreaIndex::new(level.portals.iter().map(|portal| portal.area), &level.ground),
            largest_body: bodies.map(|kind| kind.radius).max().unwrap_or(0),
            largest_pickup: pickups.map(|kind| kind.radius).max(),
            rules,
            level,
            map,
            sight,
            shots,
            solid,
            layers,
            profiles,
        }
    }

    /// The game's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The map.
    pub fn level(&self) -> &Level {
        &self.level
    }

    pub(crate) fn layer(&self, kind: KindId) -> LayerId {
        self.layers[usize::from(kind)]
    }

    pub(crate) fn profile(&self, kind: KindId) -> &Arc<Profile> {
        &self.profiles[usize::from(kind)]
    }
}
