//! One map, and what a game puts on it.

use pincer_nav::TileRect;
use pincer_protocol::{Angle, Ground, Tile, Vec2};

use crate::rules::KindId;

/// A map with its spawns and doors, already validated.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its name in the game file.
    pub name: String,
    /// Its ground, with every door open.
    pub ground: Ground,
    /// Where heroes enter. One is drawn each time; with none, anywhere in the largest region.
    pub entries: Vec<Place>,
    /// What [`Place::Anywhere`] means, if that is less than the whole map.
    pub anywhere: Vec<Area>,
    /// Its monsters and items.
    pub spawns: Vec<Spawn>,
    /// Its doors, of which no two share a tile.
    pub doors: Vec<Door>,
    /// Words for clients to write on the floor.
    pub labels: Vec<Label>,
    /// Its ways to other maps.
    pub portals: Vec<Portal>,
    /// The parts of it that scripts watch.
    pub zones: Vec<Zone>,
}

/// A rectangle on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its top left corner.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl Area {
    /// Whether a point is inside. As with a tile, the right and bottom edges are not.
    pub fn contains(&self, point: Vec2) -> bool {
        let offset = point - self.corner;
        (0..self.size.x).contains(&offset.x) && (0..self.size.y).contains(&offset.y)
    }
}

/// Ground that takes a hero who walks onto it to another map, or elsewhere on this one.
#[derive(Clone, Debug)]
pub struct Portal {
    /// Its name in the game file; may be empty.
    pub name: String,
    /// The ground.
    pub area: Area,
    /// An index into the game's maps.
    pub to: usize,
    /// Where the hero arrives; `None` for one of that map's entries.
    pub arrival: Option<Place>,
}

/// Ground that tells when a hero enters or leaves it.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Its name in the game file.
    pub name: String,
    /// The ground.
    pub area: Area,
}

/// Where something appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At a point, or on the nearest free floor.
    At(Vec2),
    /// Somewhere in a rectangle.
    Area(Area),
    /// Anywhere on the floor.
    Anywhere,
}

/// A group of monsters or items.
#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    /// Their kind.
    pub kind: KindId,
    /// How many.
    pub count: u32,
    /// Where each appears.
    pub place: Place,
    /// Ticks from a death or a pickup until a new one appears; `None` for never.
    pub respawn: Option<u32>,
    /// The way that a monster looks when it stands at home.
    pub facing: Option<Angle>,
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
    /// Only `World::set_door`.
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
