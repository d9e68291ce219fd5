//! What every room of a game shares.

use std::sync::Arc;

use pincer_nav::{Size, Terrain};
use pincer_protocol::Tile;

use crate::area_index::AreaIndex;
use crate::level::{Door, Level};
use crate::profile::Profile;
use crate::rules::{KindId, Rules};

/// Rules and a level, with all that can be worked out from them before a room opens.
pub struct Stage {
    rules: Arc<Rules>,
    level: Level,
    /// The map as a room starts with it.
    pub(crate) terrain: Terrain,
    profiles: Vec<Arc<Profile>>,
    pub(crate) zones: AreaIndex,
    pub(crate) portals: AreaIndex,
    pub(crate) largest_body: i32,
    /// The largest radius of an item that is taken by touch, if the game has any.
    pub(crate) largest_pickup: Option<i32>,
}

impl Stage {
    /// Labels the level's regions for each size of body, which takes a moment on a large map.
    pub fn new(rules: impl Into<Arc<Rules>>, level: Level) -> Self {
        let rules: Arc<Rules> = rules.into();
        let profiles: Vec<_> =
            rules.kinds.iter().map(|kind| Arc::new(Profile::new(kind, &rules))).collect();

        let sizes: Vec<Size> = profiles.iter().map(|profile| profile.size).collect();
        let door_tiles: Vec<Tile> = level.doors.iter().flat_map(Door::tiles).collect();
        let mut terrain = Terrain::new(level.walls.clone(), &door_tiles, &sizes);
        terrain
            .set_doors(level.doors.iter().filter(|door| !door.open).flat_map(Door::tiles), false);

        let bodies = rules.kinds.iter().filter(|kind| kind.item().is_none());
        let pickups = rules.kinds.iter().filter(|kind| kind.item().is_some_and(|it| it.by_touch));
        Self {
            zones: AreaIndex::new(level.zones.iter().map(|zone| zone.area), &level.walls),
            portals: AreaIndex::new(level.portals.iter().map(|portal| portal.area), &level.walls),
            largest_body: bodies.map(|kind| kind.radius).max().unwrap_or(0),
            largest_pickup: pickups.map(|kind| kind.radius).max(),
            rules,
            level,
            terrain,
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

    pub(crate) fn profile(&self, kind: KindId) -> &Arc<Profile> {
        &self.profiles[usize::from(kind)]
    }
}
