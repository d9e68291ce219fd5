//! Projectiles in flight.

use pincer_nav::ray_end;
use pincer_protocol::limits::MAX_BOLTS;
use pincer_protocol::{Bolt, EntityId, EventKind, Vec2};

use super::cast::Cast;
use super::lag_compensation::History;
use super::reach::affects;
use super::{Hit, shape};
use crate::body::{Body, Handle, Side};
use crate::events::EventQueue;
use crate::ids::Ids;
use crate::profile::Weapon;
use crate::rules::{Rules, Shape};
use crate::world_view::WorldView;

pub(super) struct Bolts {
    ids: Ids,
    flights: Vec<Flight>,
    /// Whom one bolt meets in one tick, and when.
    met: Vec<(f64, Handle)>,
}

struct Flight {
    bolt: Bolt,
    shooter: Handle,
    side: Side,
    weapon: Weapon,
    /// How many ticks in the past it flies.
    lag: u32,
    hits_left: u32,
    struck: Vec<EntityId>,
}

impl Bolts {
    pub(super) fn new(ids: Ids) -> Self {
        Self { ids, flights: Vec::new(), met: Vec::new() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Bolt> {
        self.flights.iter().map(|flight| flight.bolt)
    }

    pub(super) fn clear(&mut self) {
        self.flights.clear();
    }

    /// Shoots an ability's bolts from the shooter's centre, so that none starts beyond a wall.
    pub(super) fn shoot(&mut self, shooter: &Body, cast: &Cast, rules: &Rules, tick: u32) {
        let ability = cast.weapon.ability(rules);
        let Shape::Bolt { step, count, spread, pierce } = ability.shape else { return };
        let length = (shooter.radius + ability.range) as u32;
        let ticks = length.div_ceil(step as u32);
        // In a full circle the first and the last would be the same bolt.
        let gaps = if spread >= 1 << 16 { count } else { count.saturating_sub(1) }.max(1) as i32;
        for nth in 0..count.min((MAX_BOLTS - self.flights.len()) as u32) as i32 {
            let turn =
                spread * nth / gaps - if count > 1 && spread < 1 << 16 { spread / 2 } else { 0 };
            let mut bolt = Bolt::default();
            (bolt.id, bolt.by, bolt.ability) = (self.ids.next(), shooter.handle.id, cast.weapon.id);
            (bolt.launched, bolt.ticks, bolt.from) = (tick, ticks, shooter.at);
            bolt.step = cast.aim.angle().turned(turn).offset(length.div_ceil(ticks) as i32);
            self.flights.push(Flight {
                bolt,
                shooter: shooter.handle,
                side: shooter.side,
                weapon: cast.weapon.clone(),
                lag: cast.lag,
                hits_left: pierce.saturating_add(1),
                struck: Vec::new(),
            });
        }
    }

    /// Sweeps each bolt along this tick's part of its line.
    pub(super) fn fly(
        &mut self,
        world: &WorldView,
        history: &History,
        hits: &mut Vec<Hit>,
        events: &mut EventQueue,
    ) {
        self.flights.retain_mut(|flight| {
            let bolt = flight.bolt;
            if bolt.launched == world.tick {
                return true;
            }
            let stopped_at = flight.sweep(world, history, &mut self.met, hits);
            if let Some(at) = stopped_at {
                events.emit(at, EventKind::BoltEnd { bolt: bolt.id });
            }
            stopped_at.is_none() && world.tick < bolt.launched + bolt.ticks
        });
    }
}

impl Flight {
    /// Returns where it was stopped, if it was.
    fn sweep(
        &mut self,
        world: &WorldView,
        history: &History,
        met: &mut Vec<(f64, Handle)>,
        hits: &mut Vec<Hit>,
    ) -> Option<Vec2> {
        let (from, unhindered) = (self.bolt.at(world.tick - 1), self.bolt.at(world.tick));
        let to = ray_end(world.shots(), from, unhindered);
        let (rules, viewpoint) = (world.rules(), history.viewpoint(world.tick, self.lag));
        let ability = self.weapon.ability(rules);
        met.clear();
        viewpoint.for_each_near(
            world,
            (from + to) / 2,
            from.distance(to) / 2 + 1,
            |body, poses| {
                if body.handle.id != self.shooter.id
                    && affects(rules, ability, self.side, body)
                    && !self.struck.contains(&body.handle.id)
                {
                    let meeting = poses.iter().find_map(|pose| shape::meeting(from, to, 0, pose));
                    met.extend(meeting.map(|share| (share, body.handle)));
                }
            },
        );
        met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(share, target) in met.iter() {
            let body = &world.bodies[target.slot];
            hits.push(Hit::blow(self.shooter, body, &self.weapon, self.bolt.step, rules));
            self.struck.push(target.id);
            self.hits_left -= 1;
            if self.hits_left == 0 {
                return Some(from + (to - from).scaled((share * 1024.0) as i32, 1024));
            }
        }
        (to != unhindered).then_some(to)
    }
}
