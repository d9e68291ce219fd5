//! One monster's move among its neighbours and the walls.

use pincer_protocol::movement::nearest_wall;
use pincer_protocol::{TILE, Vec2};

use super::agent::{Agent, Blockers};
use super::orca::{HalfPlane, MAX_LIMITS, Solver, Velocity};
use crate::body::steering::{Mobility, Outcome, Swerve};
use crate::spatial_hash::Place;
use crate::world_view::WorldView;

/// How much faster than its walk a monster can be jostled.
const TOP_SPEED: f32 = 1.4;
/// How long a monster keeps to a swerve.
const SWERVE_MS: u32 = 300;
/// Bodies that one monster heeds, besides four walls. More touch it only when they are piled up.
const MAX_CONTACTS: usize = MAX_LIMITS - 4;

pub(super) struct Mover<'a> {
    world: &'a WorldView<'a>,
    /// By place.
    agents: &'a [Agent],
    give_way_until: u32,
    solver: Solver,
}

impl<'a> Mover<'a> {
    pub(super) fn new(world: &'a WorldView<'a>, agents: &'a [Agent]) -> Self {
        Self { world, agents, give_way_until: world.after(SWERVE_MS / 2), solver: Solver::new() }
    }

    /// Changes the outcome of an agent from its wish, if any other is in the way.
    #[inline]
    pub(super) fn avoid_others(&mut self, place: usize, outcome: &mut Outcome) {
        let Self { world, agents, give_way_until, .. } = *self;
        let me = &agents[place];
        let mut contacts = [0; MAX_CONTACTS];
        let contacts =
            world.spatial.neighbours(me.at, me.radius + 2 * me.step, place as Place, &mut contacts);
        let neighbours = contacts.iter().map(|&place| &agents[place as usize]);
        if !neighbours.clone().fold(false, |any, other| any | me.may_meet(other)) {
            return;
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
        let offset = self.solve_velocity(me);
        let swerve = blockers.give_way.or_else(|| self.way_round(me, blockers.obstacle?));
        let Blockers { is_held_up, is_hemmed_in, .. } = blockers;
        let is_pushed = self.solver.is_pushed();
        *outcome =
            Outcome { offset, swerve, is_pushed, is_held_up, is_hemmed_in, is_plugged, is_passing };
    }

    fn solve_velocity(&mut self, me: &Agent) -> Vec2 {
        let (wish, mobility) = (me.wish, me.mobility);
        if mobility == Mobility::Railed || (wish == Vec2::ZERO && !self.solver.is_pushed()) {
            return self.solver.shorten(wish);
        }
        let top_speed = me.step as f32 * TOP_SPEED;
        // A move along one axis is stopped by walls, not turned, so it needs no limits from them.
        let unturned = (mobility == Mobility::OneAxis && !self.solver.is_pushed())
            .then(|| self.solver.shorten(wish));
        self.add_wall_limits(me, top_speed as i32);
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
    fn add_wall_limits(&mut self, me: &Agent, top_speed: i32) {
        let walls = self.world.map.walls(me.layer);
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
    fn way_round(&self, me: &Agent, nearer_side: i64) -> Option<Swerve> {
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
                let until = self
                    .world
                    .after(SWERVE_MS)
                    .max(self.world.tick + (2 * me.radius / me.step.max(1)) as u32);
                Swerve { wish, until, rank: None, side }
            })
        })
    }
}
