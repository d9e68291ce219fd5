//! The answer to a join. Distances are tiles and times are seconds.

use serde::{Deserialize, Serialize};

use crate::movement::HeroGait;
use crate::{EntityId, Grid, Tile, Vec2};

/// All that a client needs to know before its first snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The client's hero.
    pub hero: EntityId,
    /// The room's code.
    pub room: String,
    /// The room's tick now.
    pub tick: u32,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The client is sent at least everything this far from its hero each way.
    pub view: f64,
    /// Takes the same hero back after a lost connection, where the server offers that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
    /// Says who the player is next time, where the server offers that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The map that the hero is on.
    pub map: Map,
    /// Every kind of entity. The first is `hero`.
    pub kinds: Vec<Kind>,
    /// Every ability.
    pub abilities: Vec<Ability>,
    /// Every team.
    pub teams: Vec<Team>,
    /// Whether the operator allows [`ClientMessage::Inspect`](super::ClientMessage::Inspect).
    #[serde(default)]
    pub inspect: bool,
}

/// A map as it is sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Map {
    /// Its name in the game.
    pub name: String,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
    /// The tiles row by row as run lengths, floor and wall by turns and floor first.
    pub walls: Vec<u32>,
    /// The column and row of each door tile. `walls` has these as floor.
    #[serde(default)]
    pub doors: Vec<[i32; 2]>,
    /// Words to write on the floor.
    #[serde(default)]
    pub labels: Vec<Label>,
}

impl Map {
    /// A map with these walls, and as yet no doors or labels.
    pub fn new(name: impl Into<String>, grid: &Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let (mut walls, mut run) = (Vec::new(), 0);
        for row in 0..height {
            for column in 0..width {
                if grid.is_wall(Tile::new(column, row)) != (walls.len() % 2 == 1) {
                    walls.push(std::mem::take(&mut run));
                }
                run += 1;
            }
        }
        walls.push(run);
        Self { name: name.into(), width, height, walls, ..Self::default() }
    }

    /// The walls, or `None` if the size is out of range or the runs do not add up to it.
    pub fn grid(&self) -> Option<Grid> {
        let mut grid = Grid::new(self.width, self.height)?;
        let tiles: u64 = self.walls.iter().copied().map(u64::from).sum();
        if tiles != (self.width * self.height) as u64 {
            return None;
        }
        let mut start = 0;
        for (index, &run) in self.walls.iter().enumerate() {
            let end = start + run as i32;
            if index % 2 == 1 {
                for tile in start..end {
                    grid.set_wall(Tile::new(tile % self.width, tile / self.width), true);
                }
            }
            start = end;
        }
        Some(grid)
    }
}

/// Words on the floor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The x of their centre.
    pub x: f64,
    /// The y of their centre.
    pub y: f64,
    /// The words.
    pub text: String,
}

impl Label {
    /// From a centre in units.
    pub fn new(at: Vec2, text: impl Into<String>) -> Self {
        let [x, y] = at.to_tiles();
        Self { x, y, text: text.into() }
    }
}

/// What the entities of one kind have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kind {
    /// Its name.
    pub name: String,
    /// The name of its team.
    pub team: String,
    /// The size of its round body.
    pub radius: f64,
    /// How far it walks in a second.
    pub speed: f64,
    /// Its full health.
    pub health: u32,
    /// The names of its abilities.
    pub abilities: Vec<String>,
    /// How its body moves.
    pub gait: Gait,
    /// With [`Gait::Tile`], whether it has eight directions rather than four.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagonals: Option<bool>,
    /// For the hero, how long it stays down. Without it, a hero stays down for good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn: Option<f64>,
}

impl Kind {
    /// The gait to give [`walk`](crate::movement::walk), if a hero can have this kind's.
    pub fn hero_gait(&self) -> Option<HeroGait> {
        match self.gait {
            Gait::Free => Some(HeroGait::Free),
            Gait::FourWay => Some(HeroGait::FourWay),
            Gait::Tile if self.diagonals == Some(false) => Some(HeroGait::TileFourWay),
            Gait::Tile => Some(HeroGait::Tile),
            Gait::Hop | Gait::Unknown => None,
        }
    }
}

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gait {
    /// In any direction.
    #[default]
    Free,
    /// Along one axis at a time.
    FourWay,
    /// From tile centre to tile centre.
    Tile,
    /// In jumps.
    Hop,
    /// A gait from a later release.
    #[serde(other)]
    Unknown,
}

/// An attack, a spell or a dash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ability {
    /// Its name.
    pub name: String,
    /// What it touches.
    pub shape: Shape,
    /// How far it reaches, from the user's edge to the target's.
    pub range: f64,
    /// The time from its start to the blow.
    pub windup: f64,
    /// The time from the blow to the next start.
    pub cooldown: f64,
    /// How long after the blow it goes on hitting.
    pub active: f64,
    /// Whom it touches.
    pub affects: Affects,
    /// Whether a hero uses it unasked.
    pub auto: bool,
    /// The width of an arc, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    /// The width and height of a box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[f64; 2]>,
    /// How far a bolt or a dash goes in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// How many bolts are shot at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The angle between the outermost two bolts, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
}

/// The area that an ability touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A slice of a circle, toward the aim.
    #[default]
    Arc,
    /// All round the user.
    Circle,
    /// A rectangle centred on the user.
    Box,
    /// Projectiles.
    Bolt,
    /// A rush toward the aim.
    Dash,
    /// A shape from a later release.
    #[serde(other)]
    Unknown,
}

/// Whom an ability touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affects {
    /// Those to whom the user's team is hostile.
    #[default]
    Enemies,
    /// The user's own team.
    Allies,
    /// A choice from a later release.
    #[serde(other)]
    Unknown,
}

/// A side in the fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Team {
    /// Its name.
    pub name: String,
    /// The names of the teams that it can hurt.
    pub hostile: Vec<String>,
}

impl Team {
    /// From a name, and those of the teams that it can hurt.
    pub fn new(name: impl Into<String>, hostile: Vec<String>) -> Self {
        Self { name: name.into(), hostile }
    }
}
