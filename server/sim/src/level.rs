//! One map, and what a game puts on it.

use pincer_nav::TileRect;
use pincer_protocol::{Grid, Tile, Vec2};

use crate::rules::KindId;

/// A map with its spawns and doors, already validated.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its name in the game file.
    pub name: String,
    /// Its walls, with every door as floor.
    pub walls: Grid,
    /// Where heroes enter. One is drawn each time; with none, anywhere in the largest region.
    pub entries: Vec<Place>,
    /// Its monsters.
    pub spawns: Vec<Spawn>,
    /// Its doors, of which no two share a tile.
    pub doors: Vec<Door>,
    /// Words for clients to write on the floor.
    pub labels: Vec<Label>,
}

/// Where something appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At a point, or on the nearest free floor.
    At(Vec2),
    /// Somewhere in a rectangle.
    Area {
        /// Its top left corner.
        corner: Vec2,
        /// Its width and height.
        size: Vec2,
    },
    /// Anywhere on the floor.
    Anywhere,
}

/// A group of monsters.
#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    /// Their kind.
    pub kind: KindId,
    /// How many.
    pub count: u32,
    /// Where each appears.
    pub place: Place,
    /// Ticks from a death until a new one appears; `None` for never.
    pub respawn: Option<u32>,
}

/// A rectangle of tiles that is floor or wall by turns.
#[derive(Clone, Debug)]
pub struct Door {
    /// Its name in the game file; may be empty.
    pub name: String,
    /// Its top left tile.
    pub first: Tile,
    /// Its bottom right tile.
    pub last: Tile,
    /// Whether it starts open.
    pub open: bool,
    /// What moves it.
    pub trigger: DoorTrigger,
}

impl Door {
    /// Its tiles, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        TileRect::spanning(self.first, self.last).tiles()
    }
}

/// What opens and shuts a [`Door`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorTrigger {
    /// Only [`World::set_door`](crate::World::set_door).
    Command,
    /// It is open while a living hero's centre is within this distance of it.
    HeroWithin(i32),
    /// It opens and shuts by turns.
    Cycle {
        /// Ticks that it stays open; at least 1.
        open: u32,
        /// Ticks that it stays shut; at least 1.
        shut: u32,
    },
}

/// Words on the floor.
#[derive(Clone, Debug)]
pub struct Label {
    /// Their centre.
    pub at: Vec2,
    /// The words.
    pub text: String,
}
