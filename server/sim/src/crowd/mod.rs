//! Moves monsters as near to their wishes as walls and other bodies allow.
//!
//! Each neighbour is a limit on a monster's move: the two share the gap between them. Overlap is
//! so prevented rather than repaired, which is why a packed crowd stands still. Where two want
//! the same ground, the one nearer its goal has the right of way and the other backs off, passing
//! that right on to move those behind it. Some monster in a jam is always first, so jams clear,
//! even in a door that is used in both directions. Behind bodies that stand, pushing is of
//! no use, and monsters queue.
//!
//! All moves are worked out from where bodies stood, so the order of bodies does not matter.

mod neighbour;
mod solver;

use pincer_protocol::movement::{advance, nearest_wall, slide};
use pincer_protocol::{TILE, Tile, Vec2};

use self::neighbour::{Hindrance, Presence};
use self::solver::{Limit, Move, Solver};
use crate::bodies::Bodies;
use crate::body::steering::{Footing, Outcome, Swerve};
use crate::scene::{Backdrop, Scene};

/// How much faster than its walk a monster can be jostled.
const TOP_SPEED: f32 = 1.4;
/// How long a monster keeps to a swerve.
const SWERVE_MS: u32 = 300;
/// Bodies that one monster heeds. More than this touch it only when they are piled up.
const MAX_CONTACTS: usize = 16;

#[derive(Default)]
pub(crate) struct Crowd {
    solver: Solver,
    /// The living, in the census's order, so that neighbours on the map are neighbours in memory.
    presences: Vec<Presence>,
    /// By slot: where in `presences` each is, and what becomes of it.
    places: Vec<u32>,
    outcomes: Vec<Option<Outcome>>,
}

impl Crowd {
    pub(crate) fn step(&mut self, backdrop: Backdrop, bodies: &mut Bodies) {
        let (tick, second) = (backdrop.tick, backdrop.stage.rules().tick_rate);
        self.take_presences(backdrop, bodies);
        let scene = backdrop.with(bodies);
        let give_way_until = scene.after(SWERVE_MS / 2);
        self.outcomes.resize(bodies.slot_count(), None);
        for (place, slot) in scene.census.in_spatial_order().enumerate() {
            if self.presences[place].is_active {
                self.outcomes[slot as usize] = Some(self.find_move(&scene, place, give_way_until));
            }
        }
        for body in bodies.iter_mut() {
            let Some(outcome) = &self.outcomes[body.handle.slot as usize].take() else { continue };
            let (from, offset, walls) =
                (body.at, body.footwork.braked(outcome, tick), backdrop.terrain.walls());
            body.at = match body.footwork.stride.footing {
                _ if offset == Vec2::ZERO => from,
                Footing::Free => slide(walls, from, body.radius, offset),
                _ => advance(walls, from, body.radius, offset),
            };
            body.footwork.bound_for.take_if(|centre| *centre == body.at);
            body.footwork.record(body.at - from, outcome, tick, second);
        }
    }

    fn take_presences(&mut self, backdrop: Backdrop, bodies: &Bodies) {
        self.places.resize(bodies.slot_count(), 0);
        self.presences.resize(bodies.slot_count(), Presence::default());
        for (slot, place) in backdrop.census.in_spatial_order().zip(0..) {
            self.places[slot as usize] = place;
        }
        for body in bodies.iter().filter(|body| body.is_alive()) {
            let place = self.places[body.handle.slot as usize] as usize;
            self.presences[place] =
                Presence::of(body, backdrop.tick, backdrop.stage.rules().tick_rate);
        }
    }

    fn find_move(&mut self, scene: &Scene, place: usize, give_way_until: u32) -> Outcome {
        let me = &{ self.presences[place] };
        let (mut contacts, mut count) = ([0; MAX_CONTACTS], 0);
        scene.census.near(me.at, me.radius + 2 * me.step, |marker| {
            contacts[count] = self.places[marker.slot as usize] as usize;
            count += usize::from(contacts[count] != place && count + 1 < MAX_CONTACTS);
        });
        let neighbours = contacts[..count].iter().map(|&place| &self.presences[place]);
        if !neighbours.clone().fold(false, |any, other| any | me.may_meet(other)) {
            return Outcome { offset: me.wish, ..Outcome::default() };
        }
        self.solver.clear();
        let mut hindrance = Hindrance::default();
        for limit in neighbours.filter_map(|other| hindrance.heed(me, other, give_way_until)) {
            self.solver.add(limit);
        }
        let offset = self.jostle(scene, me);
        let swerve = hindrance.give_way.or_else(|| self.way_round(scene, me, hindrance.obstacle?));
        let Hindrance { is_held_up, is_hemmed_in, .. } = hindrance;
        Outcome { offset, swerve, is_pushed: self.solver.is_pushed(), is_held_up, is_hemmed_in }
    }

    fn jostle(&mut self, scene: &Scene, me: &Presence) -> Vec2 {
        let (wish, footing) = (me.wish, me.footing);
        if footing == Footing::Railed || (wish == Vec2::ZERO && !self.solver.is_pushed()) {
            return self.solver.shorten(wish);
        }
        let top_speed = me.step as f32 * TOP_SPEED;
        // A move along one axis is stopped by walls, not turned, so it needs no limits from them.
        let unturned = (footing == Footing::OneAxis && !self.solver.is_pushed())
            .then(|| self.solver.shorten(wish));
        self.heed_walls(scene, me, top_speed as i32);
        unturned.unwrap_or_else(|| {
            let best = self.solver.solve(wish, top_speed);
            if footing == Footing::Free {
                return best;
            }
            let [major, minor] =
                [best.major_axis(), best - best.major_axis()].map(|axis| self.solver.shorten(axis));
            if major.length() >= minor.length() { major } else { minor }
        })
    }

    /// Walls are limits too, or sliding along one would carry a monster into its neighbour.
    fn heed_walls(&mut self, scene: &Scene, me: &Presence, top_speed: i32) {
        let extent = Vec2::new(me.radius + top_speed, me.radius + top_speed);
        if scene.walls().is_open(Tile::at(me.at - extent), Tile::at(me.at + extent)) {
            return;
        }
        // Probing to each side finds both walls of a corner or a corridor.
        let mut last = None;
        for side in [Vec2::new(1, 1), Vec2::new(1, -1), Vec2::new(-1, -1), Vec2::new(-1, 1)] {
            let probe = me.at + side * top_speed.min(me.radius / 2);
            let Some(wall) = nearest_wall(scene.walls(), probe, me.radius + top_speed) else {
                continue;
            };
            let corner = Tile::at(
                wall + Vec2::new((wall.x - probe.x).signum(), (wall.y - probe.y).signum()),
            )
            .corner();
            let point = Vec2::new(
                me.at.x.clamp(corner.x, corner.x + TILE),
                me.at.y.clamp(corner.y, corner.y + TILE),
            );
            if last.replace(point) != Some(point) {
                let distance = me.at.distance(point).max(1);
                let away = Move::from(me.at - point).times(1.0 / distance as f32);
                // A straight limit overstates a round corner, so it has some play.
                self.solver
                    .add(Limit { away, least: ((me.radius - distance).min(0) - TILE / 64) as f32 });
            }
        }
    }

    /// A swerve past a standing body, for a monster that sliding has not got anywhere.
    fn way_round(&self, scene: &Scene, me: &Presence, nearer_side: i64) -> Option<Swerve> {
        let side = match me.swerve_side? {
            0 if nearer_side < 0 => -1,
            0 => 1,
            side => side,
        };
        let ahead = me.course.with_length(me.step);
        // Out of the notch between two bodies, the way round starts a little backward.
        let slants: &[i32] = if me.footing == Footing::OneAxis { &[0] } else { &[2, 0, -2, -3] };
        let mut ways = [side, -side]
            .into_iter()
            .flat_map(|side| slants.iter().map(move |&slant| (side, slant)));
        ways.find_map(|(side, slant)| {
            let wish = (ahead.perpendicular() * (4 * i32::from(side)) + ahead * slant)
                .with_length(me.step);
            (self.solver.shorten(wish).length() * 4 >= me.step * 3).then(|| {
                // Far enough to pass a body of its own size, however slow it is.
                let until = scene
                    .after(SWERVE_MS)
                    .max(scene.tick + (2 * me.radius / me.step.max(1)) as u32);
                Swerve { wish, until, rank: None, side }
            })
        })
    }
}
