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

mod footwork;
mod neighbour;
mod solver;

use pincer_protocol::movement::{advance, nearest_wall, slide};
use pincer_protocol::{TILE, Tile, Vec2};

pub(crate) use self::footwork::{Footing, Footwork, Stride};
use self::footwork::{Outcome, Swerve};
use self::neighbour::Hindrance;
use self::solver::{Limit, Move, Solver};
use crate::body::{Bodies, Body, Slot};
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
    outcomes: Vec<(Slot, Outcome)>,
}

impl Crowd {
    pub(crate) fn step(&mut self, backdrop: Backdrop, bodies: &mut Bodies) {
        let scene = backdrop.with(bodies);
        for body in scene
            .bodies
            .iter()
            .filter(|body| !body.asleep && body.footwork.stride.footing != Footing::Planted)
        {
            let outcome = self.find_move(&scene, body);
            self.outcomes.push((body.handle.slot, outcome));
        }
        for (slot, outcome) in self.outcomes.drain(..) {
            let body = &mut bodies[slot];
            body.at += outcome.moved;
            body.footwork.bound_for.take_if(|centre| *centre == body.at);
            body.footwork.record(outcome, backdrop.tick, backdrop.stage.rules().tick_rate);
        }
    }

    fn find_move(&mut self, scene: &Scene, me: &Body) -> Outcome {
        self.solver.clear();
        let (mut hindrance, mut contacts) = (Hindrance::default(), 0);
        scene.census.near(me.at, me.radius + 2 * me.step, |marker| {
            if marker.slot != me.handle.slot && contacts < MAX_CONTACTS {
                contacts += 1;
                if let Some(limit) = hindrance.heed(scene, me, &scene.bodies[marker.slot]) {
                    self.solver.add(limit);
                }
            }
        });
        let offset = if contacts == 0 { me.footwork.wish() } else { self.jostle(scene, me) };
        let offset = me.footwork.braked(offset, self.solver.is_pushed(), scene.tick);
        let to = match me.footwork.stride.footing {
            _ if offset == Vec2::ZERO => me.at,
            Footing::Free => slide(scene.walls(), me.at, me.radius, offset),
            _ => advance(scene.walls(), me.at, me.radius, offset),
        };
        let swerve = hindrance.give_way.or_else(|| self.way_round(scene, me, hindrance.obstacle?));
        let Hindrance { is_held_up, is_hemmed_in, .. } = hindrance;
        Outcome { moved: to - me.at, swerve, is_held_up, is_hemmed_in }
    }

    fn jostle(&mut self, scene: &Scene, me: &Body) -> Vec2 {
        let (wish, footing) = (me.footwork.wish(), me.footwork.stride.footing);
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
    fn heed_walls(&mut self, scene: &Scene, me: &Body, top_speed: i32) {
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
                self.solver.add(Limit { away, least: (me.radius - distance).min(0) as f32 });
            }
        }
    }

    /// A swerve past a standing body, for a monster that sliding has not got anywhere.
    fn way_round(&self, scene: &Scene, me: &Body, nearer_side: i64) -> Option<Swerve> {
        let footwork = &me.footwork;
        if !footwork.may_swerve(scene.tick) {
            return None;
        }
        let ahead = footwork.stride.wish.with_length(me.step);
        let side = if footwork.side != 0 {
            footwork.side
        } else if nearer_side < 0 {
            -1
        } else {
            1
        };
        // Out of the notch between two bodies, the way round starts a little backward.
        let slants: &[i32] =
            if footwork.stride.footing == Footing::OneAxis { &[0] } else { &[2, 0, -2, -3] };
        let mut ways = [side, -side]
            .into_iter()
            .flat_map(|side| slants.iter().map(move |&slant| (side, slant)));
        ways.find_map(|(side, slant)| {
            let wish = (ahead.perpendicular() * (4 * side) + ahead * slant).with_length(me.step);
            let is_open = self.solver.shorten(wish).length() * 4 >= me.step * 3;
            // Far enough to pass a body of its own size, however slow it is.
            let until =
                scene.after(SWERVE_MS).max(scene.tick + (2 * me.radius / me.step.max(1)) as u32);
            is_open.then_some(Swerve { wish, until, rank: None, side })
        })
    }
}
