//! Kinds of ground.

use pincer_nav::{Walker, Weights};
use pincer_protocol::movement::{HeroGait, step_on};
use pincer_protocol::{Ground, Surface, Surfaces, TILE, Vec2};

use super::{Effect, Gait, Kind, Permille, Role, Rules};

/// How many times as far a monster will walk to keep off ground that harms it.
const DREAD: Permille = 10;

/// A kind of ground besides floor and wall. Its [`Surface`] follows from its place in the rules.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// Its name in the game file.
    pub name: String,
    /// What it stops.
    pub blocks: Blocks,
    /// The share of its speed that a body keeps while its centre is on it; above zero.
    pub speed: Permille,
    /// What it lays on those who stand on it.
    pub effects: Vec<Effect>,
}

impl Terrain {
    /// One that is like floor in all but name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), blocks: Blocks::default(), speed: 1000, effects: Vec::new() }
    }

    /// Whether those who can would rather keep off it.
    fn is_harmful(&self) -> bool {
        self.effects.iter().any(|effect| effect.damage > 0 || effect.stun)
    }

    /// The speed that routes count on.
    fn planning_speed(&self) -> Permille {
        let slowest = self.effects.iter().map(|effect| effect.speed).fold(1000, Permille::min);
        self.speed * slowest / 1000 / if self.is_harmful() { DREAD } else { 1 }
    }
}

/// What a [`Terrain`] stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blocks {
    /// Bodies that do not cross it.
    pub walk: bool,
    /// Lines of sight.
    pub sight: bool,
    /// Bolts.
    pub shots: bool,
}

impl Rules {
    /// `None` for floor and wall.
    pub fn terrain(&self, surface: Surface) -> Option<&Terrain> {
        self.terrains.get(surface.terrain_index()?)
    }

    /// Wall, and the terrains that stop something.
    pub fn blocking(&self, stops: impl Fn(Blocks) -> bool) -> Surfaces {
        let terrains = self.terrains.iter().enumerate().filter(|(_, it)| stops(it.blocks));
        terrains.map(|(index, _)| Surface::terrain(index)).chain([Surface::WALL]).collect()
    }

    /// The terrain that acts on a kind when it stands on a surface: none that it crosses.
    #[inline]
    pub fn terrain_for(&self, kind: &Kind, surface: Surface) -> Option<&Terrain> {
        self.terrain(surface).filter(|_| !kind.crosses.contains(surface))
    }

    /// What the ground at a point leaves of a kind's `step`.
    #[inline]
    pub(crate) fn step_at(&self, kind: &Kind, step: i32, ground: &Ground, at: Vec2) -> i32 {
        let terrain = ground.has_terrain().then(|| self.terrain_for(kind, ground.surface_at(at)));
        terrain.flatten().map_or(step, |terrain| step_on(step, terrain.speed))
    }

    /// Whether the ground at a point harms a kind.
    pub(crate) fn harms(&self, kind: &Kind, ground: &Ground, at: Vec2) -> bool {
        self.terrain_for(kind, ground.surface_at(at)).is_some_and(Terrain::is_harmful)
    }

    /// What a kind asks of the ground.
    pub fn walker(&self, kind: &Kind) -> Walker {
        let mut walker = Walker {
            on_tiles: kind.is_on_tiles(),
            blocked_by: self.blocking(|blocks| blocks.walk).without(kind.crosses),
            ..Walker::new(kind.footprint())
        };
        // Only monsters look for routes.
        for surface in (0..self.terrains.len()).map(Surface::terrain) {
            if let (Some(terrain), Some(_)) = (self.terrain_for(kind, surface), kind.brain()) {
                walker.weights.set_speed(surface, terrain.planning_speed());
                if terrain.is_harmful() {
                    walker.weights.harmful = walker.weights.harmful.with(surface);
                }
            }
        }
        let has_four_ways = kind.brain().is_some_and(|brain| brain.gait.has_four_ways());
        // On ground of one speed it shares the layer of those with diagonals.
        walker.has_diagonals = !has_four_ways || walker.weights == Weights::default();
        walker
    }
}

impl Gait {
    pub(crate) fn has_four_ways(self) -> bool {
        matches!(self, Self::FourWay { .. } | Self::Tile { diagonals: false })
    }
}

impl Kind {
    /// The radius that must be clear of walls. An item needs only to be within reach, so however
    /// large it is, one tile will do.
    pub(crate) fn footprint(&self) -> i32 {
        if self.item().is_some() { self.radius.min(TILE / 2) } else { self.radius }
    }

    /// Whether it walks from tile centre to tile centre.
    pub fn is_on_tiles(&self) -> bool {
        match &self.role {
            Role::Monster(brain) => matches!(brain.gait, Gait::Tile { .. }),
            Role::Hero(hero) => matches!(hero.gait, HeroGait::Tile | HeroGait::TileFourWay),
            Role::Item(_) => false,
        }
    }
}
