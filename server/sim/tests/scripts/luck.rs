//! Random arguments for any call, now and then wild.

use std::ops::RangeInclusive;

use pincer_protocol::{Angle, TILE, Vec2};
use pincer_sim::level::{Area, Place};
use pincer_sim::rules::limits::{MAX_DISTANCE, MAX_SECONDS};
use pincer_sim::rules::{
    Ability, Kind, Origin, Permille, Role, Route, Shape, Tactic, TacticOptions,
};
use rand_core::RngCore;
use rand_pcg::Pcg32;

pub(crate) struct Luck(pub(crate) Pcg32);

impl Luck {
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound.max(1)
    }

    pub(crate) fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N as u32) as usize]
    }

    /// Mostly below `usual`, and sometimes wild.
    pub(crate) fn count(&mut self, usual: u32) -> u32 {
        let wild = [0, 1, 1 << 31, u32::MAX >> 1, u32::MAX, self.0.next_u32()];
        if self.one_in(12) { self.pick(wild) } else { self.below(usual) }
    }

    pub(crate) fn length(&mut self, usual_tiles: u32) -> i32 {
        self.count(usual_tiles * TILE as u32) as i32
    }

    pub(crate) fn angle(&mut self) -> Angle {
        Angle(self.0.next_u32() as u16)
    }

    pub(crate) fn point(&mut self) -> Vec2 {
        Vec2::new(self.length(26), self.length(14))
    }

    pub(crate) fn place(&mut self) -> Option<Place> {
        let (corner, size) = (self.point(), self.point());
        let places = [Place::At(corner), Place::Area(Area { corner, size }), Place::Anywhere];
        Some(self.pick(places)).filter(|_| !self.one_in(4))
    }

    pub(crate) fn change_kind(&mut self, kind: &mut Kind) {
        match (self.below(10), &mut kind.role) {
            (0, _) => kind.step = self.length(1),
            (1, _) => kind.health = self.count(100),
            (2, _) => kind.team = self.count(3) as u8,
            (3, _) => kind.abilities = (0..self.below(11)).map(|_| self.count(8) as u16).collect(),
            (4, _) => (kind.radius, kind.max_attackers) = (self.length(2), Some(self.count(3))),
            (_, Role::Hero(hero)) => {
                hero.respawn = Some(self.count(20)).filter(|_| !self.one_in(4))
            }
            (5, Role::Monster(brain)) => {
                (brain.sight, brain.hearing) = (self.length(20), self.length(20));
                (brain.memory, brain.call) = (self.count(100), self.length(9));
            }
            (6, Role::Monster(brain)) => {
                (brain.wander, brain.flee_below) = (self.length(9), self.count(1000));
                brain.leash = self.one_in(2).then(|| self.length(9));
                brain.patrol = (0..self.below(4)).map(|_| self.point()).collect();
            }
            (_, Role::Monster(brain)) => {
                let (_, read) = Tactic::ALL[self.below(Tactic::ALL.len() as u32) as usize];
                brain.tactic = read(self);
                brain.route = self.pick([Route::Direct, Route::Survey, Route::Shortest]);
            }
            (_, Role::Item(_)) => panic!("an item has no rules of its own"),
        }
    }

    pub(crate) fn change_ability(&mut self, ability: &mut Ability) {
        let (step, spread) = (self.length(2), self.length(16));
        let shapes = [
            Shape::Arc { half_angle: self.length(8) },
            Shape::Circle { radius: self.one_in(2).then(|| self.length(4)) },
            Shape::Line { width: self.length(2) },
            Shape::Box { size: self.point() },
            Shape::Bolt {
                step,
                count: self.count(4),
                spread,
                pierce: self.count(3),
                homing: self.length(1),
            },
            Shape::Dash { step, dodge: self.one_in(2) },
        ];
        ability.shape = self.pick(shapes);
        (ability.range, ability.knockback) = (self.length(6), self.length(3));
        (ability.damage, ability.heal) = (self.count(20), self.count(5));
        (ability.windup, ability.cooldown) = (self.count(6), self.count(20));
        (ability.active, ability.stagger) = (self.count(6), self.count(6));
        ability.effects.iter_mut().for_each(|effect| effect.ticks = self.count(40));
        let mut rarely = |most| if self.one_in(4) { self.count(most) } else { 0 };
        (ability.delay, ability.linger, ability.channel) = (rarely(8), rarely(20), rarely(20));
        (ability.every, ability.turn) = (self.count(6), self.length(4));
        ability.origin = self.pick([Origin::User, Origin::User, Origin::Aim]);
        (ability.auto, ability.include_self) = (self.one_in(4), self.one_in(4));
    }
}

/// Anything that a game file could say.
impl TacticOptions for Luck {
    fn flag(&mut self, _: &'static str, _: &str, _: bool) -> bool {
        self.one_in(2)
    }

    fn ratio(&mut self, _: &'static str, _: &str, range: RangeInclusive<f64>, _: f64) -> Permille {
        let [least, most] = [range.start(), range.end()].map(|end| (end * 1000.0) as Permille);
        self.count(most).clamp(least, most)
    }

    fn time(&mut self, _: &'static str, _: &str, _: f64) -> u32 {
        self.count(20).min(MAX_SECONDS * 20)
    }

    fn distance(&mut self, _: &'static str, _: &str, _: f64) -> i32 {
        self.length(9).clamp(0, MAX_DISTANCE * TILE)
    }

    fn distances(&mut self, key: &'static str, about: &str, defaults: [f64; 2]) -> [i32; 2] {
        let [one, other] = defaults.map(|default| self.distance(key, about, default));
        [one.min(other), one.max(other)]
    }
}
