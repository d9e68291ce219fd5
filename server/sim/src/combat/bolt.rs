//! Projectiles in flight.

use pincer_nav::{can_see, ray_end};
use pincer_protocol::limits::MAX_BOLTS;
use pincer_protocol::{Bolt, EntityId, EventKind, TILE, Vec2};
use serde::{Deserialize, Serialize};

use super::blow::{Blow, BlowImage};
use super::lag_compensation::History;
use super::{Hit, Viewpoint, shape};
use crate::body::{Body, Handle};
use crate::clock::Clock;
use crate::events::{BoltEnd, EventQueue, ScriptEvent, Stop};
use crate::ids::Ids;
use crate::placement::on_map;
use crate::rules::{Rules, Shape};
use crate::world_view::WorldView;

/// A homing bolt turns only this often, since each turn is sent to clients.
const STEER_MS: u32 = 100;
/// How far a homing bolt looks for prey, when it has none.
const SEEK: i32 = 12 * TILE;
/// No bolt flies more tiles than this in a tick.
const MAX_STEP: f64 = 500.0;

#[derive(Default)]
pub(super) struct Bolts {
    flights: Vec<Flight>,
    /// Whom one bolt meets in one tick, and when.
    met: Vec<(f64, Handle)>,
}

struct Flight {
    bolt: Bolt,
    blow: Blow,
    /// The length of its step, which turning must not wear down.
    speed: i32,
    hits_left: u32,
    struck: Vec<EntityId>,
}

/// A stored [`Flight`], as if it had been launched from where it is.
#[derive(Serialize, Deserialize)]
pub(super) struct BoltImage {
    blow: BlowImage,
    at: [f64; 2],
    /// In tiles a tick.
    step: [f64; 2],
    /// In seconds.
    ends_in: f64,
    hits_left: u32,
    struck: Vec<EntityId>,
}

impl Bolts {
    pub(super) fn iter(&self) -> impl Iterator<Item = Bolt> {
        self.flights.iter().map(|flight| flight.bolt)
    }

    pub(super) fn clear(&mut self) {
        self.flights.clear();
    }

    /// Shoots a blow's bolts from its centre, so that none starts beyond a wall.
    pub(super) fn shoot(&mut self, blow: &Blow, ids: &Ids, rules: &Rules, tick: u32) {
        let ability = blow.ability(rules);
        let Shape::Bolt { count, spread, .. } = ability.shape else { return };
        // In a full circle the first and the last would be the same bolt.
        let gaps = if spread >= 1 << 16 { count } else { count.saturating_sub(1) }.max(1) as i32;
        for nth in 0..count.min((MAX_BOLTS - self.flights.len()) as u32) as i32 {
            let turn =
                spread * nth / gaps - if count > 1 && spread < 1 << 16 { spread / 2 } else { 0 };
            let heading = blow.aim.angle().turned(turn);
            self.flights.extend(Flight::new(
                blow.clone(),
                |speed| heading.offset(speed),
                ids,
                rules,
                tick,
            ));
        }
    }

    pub(super) fn image(&self, rules: &Rules, clock: Clock) -> Vec<BoltImage> {
        let image = |it: &Flight| BoltImage {
            blow: it.blow.image(rules),
            at: it.bolt.at(clock.tick).to_tiles(),
            step: it.bolt.step.to_tiles(),
            ends_in: clock.seconds(it.ticks_left(clock.tick)),
            hits_left: it.hits_left,
            struck: it.struck.clone(),
        };
        self.flights.iter().map(image).collect()
    }

    pub(super) fn resume(&mut self, image: &BoltImage, ids: &Ids, world: &WorldView, clock: Clock) {
        let [x, y] = image.step.map(|it| it.clamp(-MAX_STEP, MAX_STEP));
        let step = Vec2::from_tiles(x, y);
        let launch = |blow| Flight::new(blow, |_| step, ids, world.rules(), clock.tick);
        let Some(mut flight) = image.blow.read(world).and_then(launch) else { return };
        flight.bolt.from = on_map(Vec2::from_tiles(image.at[0], image.at[1]), world.ground());
        flight.bolt.ticks = (clock.after(image.ends_in) - clock.tick).clamp(1, flight.bolt.ticks);
        (flight.hits_left, flight.struck) = (image.hits_left.max(1), image.struck.clone());
        self.flights.push(flight);
    }

    /// Sweeps each bolt along this tick's part of its line.
    pub(super) fn fly(
        &mut self,
        world: &WorldView,
        history: &History,
        hits: &mut Vec<Hit>,
        events: &mut EventQueue,
        landings: &mut Vec<Blow>,
    ) {
        self.flights.retain_mut(|flight| {
            let (bolt, viewpoint) = (flight.bolt, history.viewpoint(world.tick, flight.blow.lag));
            if bolt.launched == world.tick {
                return true;
            }
            let Some((at, stop)) = flight.sweep(world, viewpoint, &mut self.met, hits) else {
                flight.steer(world, viewpoint);
                return true;
            };
            if stop != Stop::Range {
                events.emit(at, EventKind::BoltEnd { bolt: bolt.id });
            }
            let (by, ability, aim) = (bolt.by, bolt.ability, bolt.step);
            events.raise(ScriptEvent::BoltEnd(BoltEnd { by, ability, at, aim, stop }));
            let sequel = flight.blow.sequel(at, world.bodies, world.rules());
            landings.extend(sequel.map(|sequel| sequel.moved(at, aim)));
            false
        });
    }
}

impl Flight {
    /// `None` unless the blow is of a bolt.
    /// `step_at` gives its step, from its speed.
    fn new(
        blow: Blow,
        step_at: impl FnOnce(i32) -> Vec2,
        ids: &Ids,
        rules: &Rules,
        tick: u32,
    ) -> Option<Self> {
        let ability = blow.ability(rules);
        let Shape::Bolt { step, pierce, .. } = ability.shape else { return None };
        let length = ability.size(blow.from.radius).max(1) as u32;
        let ticks = length.div_ceil(step as u32);
        let (mut bolt, speed) = (Bolt::default(), length.div_ceil(ticks) as i32);
        (bolt.id, bolt.by, bolt.ability) = (ids.next(), blow.owner.id, blow.weapon.id);
        (bolt.launched, bolt.ticks) = (tick, ticks);
        (bolt.from, bolt.step) = (blow.from.at, step_at(speed));
        Some(Self { bolt, blow, speed, hits_left: pierce.saturating_add(1), struck: Vec::new() })
    }

    /// Returns where it ended and why, if it did.
    fn sweep(
        &mut self,
        world: &WorldView,
        viewpoint: Viewpoint,
        met: &mut Vec<(f64, Handle)>,
        hits: &mut Vec<Hit>,
    ) -> Option<(Vec2, Stop)> {
        let (from, unhindered) = (self.bolt.at(world.tick - 1), self.bolt.at(world.tick));
        let to = ray_end(world.shots(), from, unhindered);
        met.clear();
        viewpoint.for_each_near(
            world,
            (from + to) / 2,
            from.distance(to) / 2 + 1,
            |body, poses| {
                if self.can_strike(body, world.rules()) {
                    let meeting = poses.iter().find_map(|pose| shape::meeting(from, to, 0, pose));
                    met.extend(meeting.map(|share| (share, body.handle)));
                }
            },
        );
        met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(share, target) in met.iter() {
            hits.push(self.blow.hit(&world.bodies[target.slot], self.bolt.step, world.rules()));
            self.struck.push(target.id);
            self.hits_left -= 1;
            if self.hits_left == 0 {
                let at = from + (to - from).scaled((share * 1024.0) as i32, 1024);
                return Some((at, Stop::Body(target.id)));
            }
        }
        if to != unhindered {
            return Some((to, Stop::Wall));
        }
        (self.ticks_left(world.tick) == 0).then_some((to, Stop::Range))
    }

    #[inline]
    fn can_strike(&self, body: &Body, rules: &Rules) -> bool {
        self.blow.affects(body, rules) && !self.struck.contains(&body.handle.id)
    }

    fn ticks_left(&self, tick: u32) -> u32 {
        (self.bolt.launched + self.bolt.ticks).saturating_sub(tick)
    }

    /// Turns a homing bolt toward its prey, as if it had been launched from here.
    fn steer(&mut self, world: &WorldView, viewpoint: Viewpoint) {
        let Shape::Bolt { homing: homing @ 1.., .. } = self.blow.ability(world.rules()).shape
        else {
            return;
        };
        let (left, period) = (self.ticks_left(world.tick), world.rules().ticks(STEER_MS));
        if !left.is_multiple_of(period) {
            return;
        }
        let at = self.bolt.at(world.tick);
        let Some(prey) = self.prey(world, at, left) else { return };
        self.blow.prey = Some(prey.handle);
        let (heading, most) = (self.bolt.step.angle(), homing * period as i32);
        let turn = heading.turn_to((viewpoint.position(prey) - at).angle()).clamp(-most, most);
        // Less than this is rounding.
        if turn.abs() > 32 {
            self.bolt.step = heading.turned(turn).offset(self.speed);
            (self.bolt.from, self.bolt.launched, self.bolt.ticks) = (at, world.tick, left);
        }
    }

    /// The one that it was after, or else the nearest ahead. Either must be on a clear line, and
    /// known to its owner.
    fn prey<'a>(&self, world: &WorldView<'a>, at: Vec2, ticks_left: u32) -> Option<&'a Body> {
        let is_known = |body: &Body| match world.bodies.get(self.blow.owner) {
            Some(owner) => world.can_aim_at(owner, body),
            None => world.bodies.veils.shows(body.handle.id, None, None),
        };
        let is_fair = |body: &Body| {
            self.can_strike(body, world.rules())
                && is_known(body)
                && can_see(world.shots(), at, body.at)
        };
        self.blow.prey.and_then(|prey| world.bodies.get(prey)).filter(|it| is_fair(it)).or_else(
            || {
                let distance = self.speed.saturating_mul(ticks_left as i32).min(SEEK);
                let mut nearest = (distance + 1, Handle::LEAST);
                world.for_each_near(at, distance, |body| {
                    let rank = (at.distance(body.at), body.handle);
                    if rank < nearest && (body.at - at).dot(self.bolt.step) > 0 && is_fair(body) {
                        nearest = rank;
                    }
                });
                world.bodies.get(nearest.1)
            },
        )
    }
}
