//! A game's terrains, and what marks each in a map.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pincer_protocol::Surface;

use super::vocabulary::{is_in, is_number, singulars, words};

/// Words beside a terrain's name that do not change what is meant.
const FILLER: &str = "layer tile area terrain object is";

/// What a map needs to know of one terrain.
pub(crate) struct Paint {
    pub(crate) name: String,
    pub(crate) blocks_walk: bool,
    /// `None` for whatever has its name.
    pub(crate) sources: Option<Sources>,
}

/// What a game says is a terrain.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) layers: Vec<String>,
    pub(crate) classes: Vec<String>,
    pub(crate) properties: Vec<String>,
    /// IntGrid values, by number or by name.
    pub(crate) values: Vec<String>,
}

/// A terrain that every game may have: collision for one side alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Barrier {
    Monsters,
    Heroes,
}

impl Barrier {
    pub(crate) const ALL: [Self; 2] = [Self::Monsters, Self::Heroes];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Monsters => "monster_wall",
            Self::Heroes => "hero_wall",
        }
    }
}

#[derive(Default)]
pub(crate) struct Palette {
    paints: Vec<Paint>,
    /// Those that go by their names, each by the words of its name run together.
    by_name: BTreeMap<String, Surface>,
    /// Those that the game does not define follow its own, and only once a map has them.
    added: RefCell<Vec<Barrier>>,
}

impl Palette {
    pub(crate) fn new(paints: Vec<Paint>) -> Self {
        let named = paints.iter().enumerate().rev().filter(|(_, paint)| paint.sources.is_none());
        let by_name =
            named.map(|(index, it)| (words(&it.name).concat(), Surface::terrain(index))).collect();
        Self { paints, by_name, added: RefCell::default() }
    }

    /// The game's own terrains.
    pub(crate) fn paints(&self) -> impl Iterator<Item = (Surface, &Paint)> {
        self.paints.iter().enumerate().map(|(index, paint)| (Surface::terrain(index), paint))
    }

    /// The barriers that maps have added, in the order of their surfaces.
    pub(crate) fn added(&self) -> Vec<Barrier> {
        self.added.borrow().clone()
    }

    /// A barrier's surface, if the game or a map has it.
    pub(crate) fn find(&self, barrier: Barrier) -> Option<Surface> {
        let own = self.paints.iter().position(|it| it.name.eq_ignore_ascii_case(barrier.name()));
        let added = || self.added.borrow().iter().position(|&it| it == barrier);
        own.or_else(|| Some(self.paints.len() + added()?)).map(Surface::terrain)
    }

    pub(super) fn barrier(&self, barrier: Barrier) -> Surface {
        self.find(barrier).unwrap_or_else(|| {
            let mut added = self.added.borrow_mut();
            added.push(barrier);
            Surface::terrain(self.paints.len() + added.len() - 1)
        })
    }

    pub(super) fn is_barrier(&self, surface: Surface) -> bool {
        Barrier::ALL.iter().any(|&barrier| self.find(barrier) == Some(surface))
    }

    pub(super) fn blocks_walk(&self, surface: Surface) -> bool {
        let terrain = |index| self.paints.get(index).is_none_or(|it: &Paint| it.blocks_walk);
        surface.terrain_index().map_or(surface == Surface::WALL, terrain)
    }

    /// What a cell becomes when `new` is drawn over `old`. The upper terrain shows, as a bridge over
    /// water must, but no collision is lost.
    pub(super) fn blend(&self, old: Surface, new: Surface) -> Surface {
        if old == Surface::WALL || new == Surface::WALL {
            return Surface::WALL;
        } else if old == Surface::FLOOR || old == new {
            return new;
        }
        match (self.is_barrier(old), self.is_barrier(new)) {
            (true, true) => Surface::WALL,
            (true, false) if !self.blocks_walk(new) => old,
            (false, true) if self.blocks_walk(old) => old,
            _ => new,
        }
    }

    /// The terrain that a name such as `Water`, `pits` or `water layer 2` is the name of.
    pub(super) fn named(&self, name: &str) -> Option<Surface> {
        if self.by_name.is_empty() {
            return None;
        }
        let find = |words: &[String]| {
            singulars(&words.concat()).find_map(|it| self.by_name.get(&it).copied())
        };
        let mut bare = terrain_words(name);
        find(&words(name)).or_else(|| find(&bare)).or_else(|| {
            bare.retain(|word| !is_in(word, "collision collider"));
            find(&bare).filter(|&surface| self.blocks_walk(surface))
        })
    }

    /// The first terrain whose sources pass a test.
    pub(super) fn listed<T>(&self, test: impl Fn(&Sources) -> Option<T>) -> Option<(Surface, T)> {
        self.paints().find_map(|(surface, paint)| Some((surface, test(paint.sources.as_ref()?)?)))
    }
}

/// The words of the terrain that would take a layer, class or property of this name.
pub(super) fn terrain_words(name: &str) -> Vec<String> {
    words(name).into_iter().filter(|word| !is_number(word) && !is_in(word, FILLER)).collect()
}
