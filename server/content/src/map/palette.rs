//! A game's terrains, and what marks each in a map.

use std::cell::RefCell;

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
    /// Those that the game does not define follow its own, and only once a map has them.
    added: RefCell<Vec<Barrier>>,
}

impl Palette {
    pub(crate) fn new(paints: Vec<Paint>) -> Self {
        Self { paints, added: RefCell::default() }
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
        let is_barrier = |it| Barrier::ALL.iter().any(|&barrier| self.find(barrier) == Some(it));
        match (is_barrier(old), is_barrier(new)) {
            (true, true) => Surface::WALL,
            (true, false) if !self.blocks_walk(new) => old,
            (false, true) if self.blocks_walk(old) => old,
            _ => new,
        }
    }

    /// The terrain that a name such as `Water`, `pits` or `water layer 2` is the name of.
    pub(super) fn named(&self, name: &str) -> Option<Surface> {
        if self.paints.is_empty() {
            return None;
        }
        let find = |words: Vec<String>, must_block: bool| {
            let mut paints = self.paints().filter(|(_, it)| it.sources.is_none());
            let forms: Vec<_> = singulars(&words.concat()).collect();
            let is_meant = |paint: &Paint| {
                (paint.blocks_walk || !must_block) && forms.contains(&key(&paint.name))
            };
            paints.find(|(_, paint)| is_meant(paint)).map(|(surface, _)| surface)
        };
        let mut bare = terrain_words(name);
        find(words(name), false).or_else(|| find(bare.clone(), false)).or_else(|| {
            bare.retain(|word| !is_in(word, "collision collider"));
            find(bare, true)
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

fn key(name: &str) -> String {
    words(name).concat()
}
