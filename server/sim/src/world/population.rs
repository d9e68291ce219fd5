//! Who appears and who goes: joins, leaves, spawns, deaths and respawns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pincer_protocol::{EntityId, TILE, Tile, Vec2};

use super::World;
use crate::body::{Body, Handle};
use crate::dice::Dice;
use crate::hero::Hero;
use crate::level::Place;
use crate::monster::Origin;
use crate::placement::Placement;
use crate::rules::{HERO, KindId};
use crate::scene::Backdrop;

/// How long a dead monster lies, so that clients can show it fall.
const CORPSE_MS: u32 = 500;

pub(super) struct Population {
    pub(super) placement: Placement,
    dice: Dice,
    /// At most two entries for each hero and monster of the game.
    calendar: BinaryHeap<Reverse<(u32, Change)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Bury(Handle),
    Revive(Handle),
    Spawn(Origin),
}

impl Population {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            placement: Placement::default(),
            dice: Dice::new(seed, 0),
            calendar: BinaryHeap::new(),
        }
    }
}

impl World {
    /// Puts a hero at one of the level's entries, with its pets.
    pub fn add_hero(&mut self) -> EntityId {
        let entry = self.draw_entry();
        let hero = self.enter(entry);
        self.add_pets(hero);
        hero.id
    }

    /// Takes a hero and its pets out of the world.
    pub fn remove_hero(&mut self, id: EntityId) {
        let Some(hero) = self.heroes.remove(&id) else { return };
        self.bodies.remove(hero.body);
        if self.stage.rules().kind(HERO).hero().is_some_and(|hero| !hero.pets.is_empty()) {
            for pet in self.monsters.pets_of(hero.body) {
                self.remove_monster(pet);
            }
        }
    }

    /// For scenarios, whose heroes get their pets from [`World::populate`].
    pub(crate) fn add_hero_at(&mut self, at: Vec2) -> EntityId {
        self.enter(Place::At(at)).id
    }

    pub(crate) fn populate(&mut self) {
        for hero in self.heroes.values().map(|hero| hero.body).collect::<Vec<_>>() {
            self.add_pets(hero);
        }
        for (index, spawn) in self.stage.clone().level().spawns.iter().enumerate() {
            let mut spots: Vec<Vec2> =
                (0..spawn.count).map_while(|_| self.place(spawn.kind, spawn.place)).collect();
            // Neighbours on the map become neighbours in memory, and mostly stay so.
            spots.sort_by_key(|at| (at.y / (16 * TILE), at.x));
            for at in spots {
                self.add_monster(spawn.kind, at, Origin::Spawn(index));
            }
        }
    }

    /// Puts this tick's deaths in the calendar.
    pub(super) fn mourn(&mut self) {
        let (rules, deaths) = (self.stage.rules(), &self.combat.outcome().deaths);
        let hero_respawn = rules.kind(HERO).hero().and_then(|hero| hero.respawn);
        let mut plan = |delay: Option<u32>, change| {
            self.population
                .calendar
                .extend(delay.map(|delay| Reverse((self.tick + delay, change))));
        };
        for &dead in deaths {
            let Some(origin) = self.monsters.origin(dead) else {
                plan(hero_respawn.map(|delay| delay.max(1)), Change::Revive(dead));
                continue;
            };
            let respawn = match origin {
                Origin::Spawn(spawn) => self.stage.level().spawns[spawn].respawn,
                Origin::Pet { .. } => hero_respawn,
            };
            plan(Some(rules.ticks(CORPSE_MS)), Change::Bury(dead));
            plan(respawn, Change::Spawn(origin));
        }
        self.bodies.drop_lost_targets(!deaths.is_empty());
    }

    /// Does what the calendar holds for this tick.
    pub(super) fn renew(&mut self) {
        while let Some(&Reverse((_, change))) =
            self.population.calendar.peek().filter(|next| next.0.0 <= self.tick)
        {
            self.population.calendar.pop();
            match change {
                Change::Bury(monster) => self.remove_monster(monster),
                Change::Revive(hero) => self.revive(hero),
                Change::Spawn(origin) => self.spawn(origin),
            }
        }
    }

    fn enter(&mut self, place: Place) -> Handle {
        let at = self.place_hero(place);
        let hero = self.bodies.add(HERO, self.stage.rules(), at);
        self.heroes.insert(hero.id, Hero::new(hero, self.stage.rules()));
        hero
    }

    fn revive(&mut self, hero: Handle) {
        if let Some(interruptions) = self.bodies.get(hero).map(|body| body.interruptions) {
            let entry = self.draw_entry();
            let at = self.place_hero(entry);
            self.bodies[hero.slot] =
                Body { interruptions, ..Body::new(hero, HERO, self.stage.rules(), at) };
        }
    }

    fn add_pets(&mut self, owner: Handle) {
        let pets = self.stage.rules().kind(HERO).hero().map(|hero| hero.pets.clone());
        for kind in pets.unwrap_or_default() {
            self.spawn(Origin::Pet { owner, kind });
        }
    }

    fn spawn(&mut self, origin: Origin) {
        let (kind, place) = match origin {
            Origin::Spawn(spawn) => {
                let spawn = self.stage.level().spawns[spawn];
                (spawn.kind, spawn.place)
            }
            Origin::Pet { owner, kind } => match self.bodies.get(owner) {
                Some(owner) => (kind, Place::At(owner.at)),
                None => return,
            },
        };
        if let Some(at) = self.place(kind, place) {
            self.add_monster(kind, at, origin);
        }
    }

    fn add_monster(&mut self, kind: KindId, at: Vec2, origin: Origin) {
        let monster = self.bodies.add(kind, self.stage.rules(), at);
        self.monsters.add(&self.bodies[monster.slot], origin, self.stage.rules(), self.tick);
    }

    fn remove_monster(&mut self, monster: Handle) {
        self.monsters.remove(monster);
        self.bodies.remove(monster);
    }

    fn draw_entry(&mut self) -> Place {
        let entries = &self.stage.level().entries;
        entries
            .get(self.population.dice.below(entries.len() as u32) as usize)
            .copied()
            .unwrap_or(Place::Anywhere)
    }

    /// A level is validated to have floor for heroes, but all of it may be doors that are shut.
    fn place_hero(&mut self, place: Place) -> Vec2 {
        self.place(HERO, place).unwrap_or(Tile::default().centre())
    }

    fn place(&mut self, kind: KindId, place: Place) -> Option<Vec2> {
        let backdrop = Backdrop {
            tick: self.tick,
            stage: &self.stage,
            terrain: &self.terrain,
            census: &self.census,
        };
        self.population.placement.place(
            &backdrop.with(&self.bodies),
            kind,
            place,
            &mut self.population.dice,
        )
    }
}
