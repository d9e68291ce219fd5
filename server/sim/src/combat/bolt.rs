//! Projectiles in flight.

use pincer_nav::ray_end;
use pincer_protocol::limits::MAX_BOLTS;
use pincer_protocol::{Bolt, EntityId, Event, EventKind, Vec2};

use super::{Hit, affects, shape};
use crate::body::{Bodies, Handle};
use crate::rules::{AbilityId, Rules, Shape, TeamId};
use crate::scene::Scene;

#[derive(Default)]
pub(super) struct Bolts {
    flights: Vec<Flight>,
    /// Whom one bolt meets in one tick, and when.
    met: Vec<(f64, Handle)>,
}

struct Flight {
    bolt: Bolt,
    shooter: Handle,
    team: TeamId,
    hits_left: u32,
    struck: Vec<EntityId>,
}

impl Bolts {
    pub(super) fn iter(&self) -> impl Iterator<Item = Bolt> {
        self.flights.iter().map(|flight| flight.bolt)
    }

    /// Shoots an ability's bolts from the shooter's centre, so that none starts beyond a wall.
    pub(super) fn shoot(
        &mut self,
        bodies: &mut Bodies,
        shooter: Handle,
        id: AbilityId,
        aim: Vec2,
        rules: &Rules,
        tick: u32,
    ) {
        let ability = rules.ability(id);
        let Shape::Bolt { step, count, spread, pierce } = ability.shape else { return };
        let body = &bodies[shooter.slot];
        let (from, team, length) = (body.at, body.team, body.radius + ability.range);
        let ticks = (length as u32).div_ceil(step as u32);
        // In a full circle the first and the last would be the same bolt.
        let gaps = if spread >= 1 << 16 { count } else { count.saturating_sub(1) }.max(1) as i32;
        for nth in 0..count.min((MAX_BOLTS - self.flights.len()) as u32) as i32 {
            let turn =
                spread * nth / gaps - if count > 1 && spread < 1 << 16 { spread / 2 } else { 0 };
            let mut bolt = Bolt::default();
            (bolt.id, bolt.by, bolt.ability) = (bodies.new_id(), shooter.id, id);
            (bolt.launched, bolt.ticks, bolt.from) = (tick, ticks, from);
            bolt.step = aim.angle().turned(turn).offset((length as u32).div_ceil(ticks) as i32);
            self.flights.push(Flight {
                bolt,
                shooter,
                team,
                hits_left: pierce.saturating_add(1),
                struck: Vec::new(),
            });
        }
    }

    /// Sweeps each bolt along this tick's part of its line.
    pub(super) fn fly(&mut self, scene: &Scene, hits: &mut Vec<Hit>, events: &mut Vec<Event>) {
        self.flights.retain_mut(|flight| {
            let bolt = flight.bolt;
            if bolt.launched == scene.tick {
                return true;
            }
            let stopped_at = flight.sweep(scene, &mut self.met, hits);
            events
                .extend(stopped_at.map(|at| Event::new(at, EventKind::BoltEnd { bolt: bolt.id })));
            stopped_at.is_none() && scene.tick < bolt.launched + bolt.ticks
        });
    }
}

impl Flight {
    /// Returns where it was stopped, if it was.
    fn sweep(
        &mut self,
        scene: &Scene,
        met: &mut Vec<(f64, Handle)>,
        hits: &mut Vec<Hit>,
    ) -> Option<Vec2> {
        let (from, unhindered) = (self.bolt.at(scene.tick - 1), self.bolt.at(scene.tick));
        let to = ray_end(scene.walls(), from, unhindered);
        let ability = scene.rules().ability(self.bolt.ability);
        met.clear();
        scene.census.maybe_near((from + to) / 2, from.distance(to) / 2 + 1, |marker| {
            let body = &scene.bodies[marker.slot];
            if body.handle != self.shooter
                && affects(scene.rules(), ability, self.team, body)
                && !self.struck.contains(&body.handle.id)
            {
                met.extend(shape::meeting(from, to, 0, body).map(|share| (share, body.handle)));
            }
        });
        met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(share, target) in met.iter() {
            hits.push(Hit {
                by: self.shooter,
                target,
                ability: self.bolt.ability,
                direction: self.bolt.step,
            });
            self.struck.push(target.id);
            self.hits_left -= 1;
            if self.hits_left == 0 {
                return Some(from + (to - from).scaled((share * 1024.0) as i32, 1024));
            }
        }
        (to != unhindered).then_some(to)
    }
}
