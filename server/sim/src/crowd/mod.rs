//! Moves monsters as near to their wishes as walls and other bodies allow.
//!
//! This is a variant of ORCA (optimal reciprocal collision avoidance) that looks one tick ahead.
//! Each neighbour is a half-plane that limits a move: the two share the gap between them. Overlap
//! is so prevented rather than repaired, which is why a packed crowd stands still. Where two want
//! the same ground, the one nearer its goal has the right of way and the other backs off, passing
//! that right on to move those behind it. Some monster in a jam is always first, so jams clear,
//! even in a door that is used in both directions. Behind bodies that stand, pushing is of
//! no use, and monsters queue, or [squeeze past](crate::body::passing) those that are not in the queue.
//!
//! All moves are worked out from where bodies stood, so the order of bodies does not matter.

mod agent;
mod orca;

use pincer_protocol::movement::{advance, nearest_wall, on_axis, slide};
use pincer_protocol::{TILE, Vec2};

use self::agent::{Agent, Blockers};
use self::orca::{HalfPlane, Solver, Velocity};
use crate::bodies::Bodies;
use crate::body::steering::{Mobility, Outcome, Swerve};
use crate::spatial_hash::Place;
use crate::world_view::{TickContext, WorldView};

/// How much faster than its walk a monster can be jostled.
const TOP_SPEED: f32 = 1.4;
/// How long a monster keeps to a swerve.
const SWERVE_MS: u32 = 300;
/// Bodies that one monster heeds. More than this touch it only when they are piled up.
const MAX_CONTACTS: usize = 16;

#[derive(Default)]
pub(crate) struct Crowd {
    solver: Solver,
    /// The living by place, so that a body's neighbours are in the cache already.
    agents: Vec<Agent>,
    /// By slot: the same agents, and what becomes of each.
    by_slot: Vec<Agent>,
    outcomes: Vec<Option<Outcome>>,
}

impl Crowd {
    pub(crate) fn step(&mut self, context: TickContext, bodies: &mut Bodies) {
        let (tick, second) = (context.tick, context.stage.rules().tick_rate);
        self.gather_agents(context, bodies);
        let world = context.with(bodies);
        let give_way_until = world.after(SWERVE_MS / 2);
        self.outcomes.resize(bodies.slot_count(), None);
        for (place, slot) in world.spatial.in_spatial_order().enumerate() {
            if self.agents[place].is_active {
                self.outcomes[slot as usize] = Some(self.find_move(&world, place, give_way_until));
            }
        }
        for body in bodies.iter_mut() {
            let Some(outcome) = &self.outcomes[body.handle.slot as usize].take() else { continue };
            let (from, offset, walls) =
                (body.at, body.steering.braked(outcome, tick), context.map.walls(body.layer));
            body.at = match body.steering.request.mobility {
                _ if offset == Vec2::ZERO => from,
                Mobility::Free => slide(walls, from, body.radius, offset),
                Mobility::OneAxis => on_axis(walls, from, body.radius, offset),
                _ => advance(walls, from, body.radius, offset),
            };
            body.steering.bound_for.take_if(|centre| *centre == body.at);
            body.steering.record(body.at - from, outcome, tick, second);
        }
    }

    fn gather_agents(&mut self, context: TickContext, bodies: &Bodies) {
        self.by_slot.resize(bodies.slot_count(), Agent::default());
        for body in bodies.iter().filter(|body| body.is_alive()) {
            let agent = Agent::of(body, context.tick, context.stage.rules().tick_rate);
            self.by_slot[body.handle.slot as usize] = agent;
        }
        // A loop this short misses the cache for many agents at once.
        self.agents.clear();
        self.agents.extend(context.spatial.in_spatial_order().map(|it| self.by_slot[it as usize]));
    }

    fn find_move(&mut self, world: &WorldView, place: usize, give_way_until: u32) -> Outcome {
        let me = &{ self.agents[place] };
        let mut contacts = [0; MAX_CONTACTS];
        let contacts =
            world.spatial.neighbours(me.at, me.radius + 2 * me.step, place as Place, &mut contacts);
        let neighbours = contacts.iter().map(|&place| &self.agents[place as usize]);
        if !neighbours.clone().fold(false, |any, other| any | me.may_meet(other)) {
            return Outcome { offset: me.wish, ..Outcome::default() };
        }
        self.solver.clear();
        let mut blockers = Blockers::default();
        let rules = world.rules();
        let is_mixed = neighbours.clone().any(|other| !me.is_like(other));
        let solid = neighbours.clone().filter(|other| !(is_mixed && me.slips_by(other, rules)));
        for limit in solid.filter_map(|other| blockers.avoid(me, other, give_way_until)) {
            self.solver.add(limit);
        }
        let mut plugs = neighbours.clone().filter(|other| me.may_pass(other, rules));
        let is_passing = is_mixed && me.is_squeezing && plugs.clone().any(|plug| me.overlaps(plug));
        let is_plugged = is_mixed
            && me.course != Vec2::ZERO
            && plugs.any(|plug| me.is_behind(plug, 0))
            && !neighbours
                .clone()
                .any(|other| !me.may_pass(other, rules) && me.is_behind(other, 8));
        let offset = self.solve_velocity(world, me);
        let swerve = blockers.give_way.or_else(|| self.way_round(world, me, blockers.obstacle?));
        let Blockers { is_held_up, is_hemmed_in, .. } = blockers;
        let is_pushed = self.solver.is_pushed();
        Outcome { offset, swerve, is_pushed, is_held_up, is_hemmed_in, is_plugged, is_passing }
    }

    fn solve_velocity(&mut self, world: &WorldView, me: &Agent) -> Vec2 {
        let (wish, mobility) = (me.wish, me.mobility);
        if mobility == Mobility::Railed || (wish == Vec2::ZERO && !self.solver.is_pushed()) {
            return self.solver.shorten(wish);
        }
        let top_speed = me.step as f32 * TOP_SPEED;
        // A move along one axis is stopped by walls, not turned, so it needs no limits from them.
        let unturned = (mobility == Mobility::OneAxis && !self.solver.is_pushed())
            .then(|| self.solver.shorten(wish));
        self.add_wall_limits(world, me, top_speed as i32);
        unturned.unwrap_or_else(|| {
            let best = self.solver.solve(wish, top_speed);
            if mobility == Mobility::Free {
                return best;
            }
            let [major, minor] =
                [best.major_axis(), best - best.major_axis()].map(|axis| self.solver.shorten(axis));
            if major.length() >= minor.length() { major } else { minor }
        })
    }

    /// Walls are limits too, or sliding along one would carry a monster into its neighbour.
    fn add_wall_limits(&mut self, world: &WorldView, me: &Agent, top_speed: i32) {
        let walls = world.map.walls(me.layer);
        if walls.is_open_around(me.at, me.radius + top_speed) {
            return;
        }
        // Probing to each side finds both walls of a corner or a corridor.
        let mut last = None;
        for side in [Vec2::new(1, 1), Vec2::new(1, -1), Vec2::new(-1, -1), Vec2::new(-1, 1)] {
            let probe = me.at + side * top_speed.min(me.radius / 2);
            let Some(wall) = nearest_wall(walls, probe, me.radius + top_speed) else {
                continue;
            };
            let inside = wall + Vec2::new((wall.x - probe.x).signum(), (wall.y - probe.y).signum());
            let point = walls.nearest_point(walls.cell_at(inside), me.at);
            if last.replace(point) != Some(point) {
                let distance = me.at.distance(point).max(1);
                let away = Velocity::from(me.at - point).times(1.0 / distance as f32);
                // A straight limit overstates a round corner, so it has some play.
                self.solver.add(HalfPlane {
                    away,
                    least: ((me.radius - distance).min(0) - TILE / 64) as f32,
                });
            }
        }
    }

    /// A swerve past a standing body, for a monster that sliding has not got anywhere.
    fn way_round(&self, world: &WorldView, me: &Agent, nearer_side: i64) -> Option<Swerve> {
        let side = match me.swerve_side? {
            0 if nearer_side < 0 => -1,
            0 => 1,
            side => side,
        };
        let ahead = me.course.with_length(me.step);
        // Out of the notch between two bodies, the way round starts a little backward.
        let slants: &[i32] = if me.mobility == Mobility::OneAxis { &[0] } else { &[2, 0, -2, -3] };
        let mut ways = [side, -side]
            .into_iter()
            .flat_map(|side| slants.iter().map(move |&slant| (side, slant)));
        ways.find_map(|(side, slant)| {
            let wish = (ahead.perpendicular() * (4 * i32::from(side)) + ahead * slant)
                .with_length(me.step);
            (self.solver.shorten(wish).length() * 4 >= me.step * 3).then(|| {
                // Far enough to pass a body of its own size, however slow it is.
                let until = world
                    .after(SWERVE_MS)
                    .max(world.tick + (2 * me.radius / me.step.max(1)) as u32);
                Swerve { wish, until, rank: None, side }
            })
        })
    }
}
