//! One use of an ability: its wind-up, its blow, and the time for which that goes on hitting.

use pincer_protocol::{EntityId, EventKind, Vec2};

use super::bolt::Bolts;
use super::lag_compensation::History;
use super::reach::for_each_candidate;
use super::{Hit, limit_rush, shape};
use crate::bodies::Bodies;
use crate::body::{Body, Handle, Rush};
use crate::events::EventQueue;
use crate::profile::Weapon;
use crate::rules::{Ability, Affects, Rules, Shape};
use crate::world_view::{TickContext, WorldView};

/// What to aim at when the blow falls.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The way that the user then faces, as with a body that has died or gone by then.
    Facing,
    Body(Handle),
    Point(Vec2),
    Direction(Vec2),
}

pub(super) struct Cast {
    pub(super) user: Handle,
    pub(super) weapon: Weapon,
    /// How many ticks in the past it is judged.
    pub(super) lag: u32,
    pub(super) aim: Vec2,
    /// The user's count when it began; see [`Body::interruptions`].
    interruptions: u32,
    aim_at: Target,
    progress: Progress,
    struck: Vec<EntityId>,
}

#[derive(Clone, Copy)]
enum Progress {
    WindingUp {
        falls: u32,
    },
    /// `ends` is the last tick in which it hits.
    Fallen {
        ends: u32,
    },
}

/// All that a cast reads and changes.
pub(super) struct CastContext<'a> {
    pub(super) context: TickContext<'a>,
    pub(super) bodies: &'a mut Bodies,
    pub(super) bolts: &'a mut Bolts,
    pub(super) history: &'a History,
    pub(super) hits: &'a mut Vec<Hit>,
    pub(super) events: &'a mut EventQueue,
}

impl Cast {
    pub(super) fn new(user: &Body, weapon: Weapon, aim_at: Target, lag: u32, falls: u32) -> Self {
        Self {
            user: user.handle,
            weapon,
            lag,
            aim: user.facing,
            interruptions: user.interruptions,
            aim_at,
            progress: Progress::WindingUp { falls },
            struck: Vec::new(),
        }
    }

    /// Its target, while it is an attack that has yet to fall.
    pub(super) fn threatens(&self, rules: &Rules) -> Option<Handle> {
        let (Target::Body(target), Progress::WindingUp { .. }) = (self.aim_at, self.progress)
        else {
            return None;
        };
        (self.weapon.ability(rules).affects == Affects::Enemies).then_some(target)
    }

    /// Takes it through this tick, and returns whether it lasts into the next.
    pub(super) fn carry_on(&mut self, cx: &mut CastContext) -> bool {
        let (rules, tick) = (cx.context.stage.rules(), cx.context.tick);
        let Some(user) = cx.bodies.get_mut(self.user) else { return false };
        let is_interrupted = user.interruptions != self.interruptions;
        let ends = match self.progress {
            Progress::WindingUp { .. } if is_interrupted => {
                user.set_ready_at(self.weapon.id, tick);
                return false;
            }
            Progress::WindingUp { falls } if tick < falls => return true,
            Progress::WindingUp { .. } => self.release(cx),
            Progress::Fallen { ends } => {
                // A teleport ends a dash.
                let is_dash = matches!(self.weapon.ability(rules).shape, Shape::Dash { .. });
                if is_interrupted || tick > ends || (is_dash && user.rush.is_none()) {
                    return false;
                }
                ends
            }
        };
        self.progress = Progress::Fallen { ends };
        self.sweep(cx, tick < ends);
        tick < ends
    }

    /// Ends the wind-up: takes aim, and shoots or sets off. Returns the last tick in which it hits.
    fn release(&mut self, cx: &mut CastContext) -> u32 {
        let (rules, tick) = (cx.context.stage.rules(), cx.context.tick);
        let (id, ability) = (self.weapon.id, self.weapon.ability(rules));
        let (aim, target_radius) = self.take_aim(ability, cx);
        let user = &mut cx.bodies[self.user.slot];
        self.aim = if aim == Vec2::ZERO { user.facing } else { aim };
        if user.winding_up.take_if(|winding_up| *winding_up == id).is_some() {
            user.face(self.aim);
        }
        let attack = EventKind::Attack { by: self.user.id, ability: id, aim: self.aim.angle() };
        cx.events.emit(user.at, attack);
        if ability.include_self {
            cx.hits.push(Hit::blow(self.user, user, &self.weapon, -self.aim, rules));
        }
        match ability.shape {
            Shape::Bolt { .. } => cx.bolts.shoot(user, self, rules, tick),
            Shape::Dash { step } => {
                // Heroes pass through bodies; a monster pulls up at its target.
                let gap = target_radius
                    .filter(|_| !user.is_hero())
                    .map(|radius| aim.length() - user.radius - radius);
                let length = limit_rush(gap.unwrap_or(ability.range).clamp(0, ability.range));
                let ticks = (length as u32).div_ceil(step as u32).max(1);
                user.rush = Some(Rush::new(self.aim.with_length(length), ticks));
                return tick + ticks;
            }
            Shape::Arc { .. } | Shape::Circle | Shape::Box { .. } => {}
        }
        tick + ability.active
    }

    /// The offset to its mark, or zero with none, and the radius of a mark that is a body.
    fn take_aim(&self, ability: &Ability, cx: &CastContext) -> (Vec2, Option<i32>) {
        let (world, user) = (cx.context.with(cx.bodies), &cx.bodies[self.user.slot]);
        match self.aim_at {
            Target::Facing => (Vec2::ZERO, None),
            Target::Point(point) => (point - user.at, None),
            Target::Direction(direction) => (direction, None),
            Target::Body(target) => {
                world.bodies.living(target).map_or((Vec2::ZERO, None), |target| {
                    let point = match user.is_hero() {
                        true if target.handle == self.user => user.at,
                        true => cx.history.viewpoint(world.tick, self.lag).position(target),
                        false => lead(&world, user, ability, target),
                    };
                    (point - user.at, Some(target.radius))
                })
            }
        }
    }

    /// Finds whom the shape touches for the first time.
    fn sweep(&mut self, cx: &mut CastContext, goes_on: bool) {
        let (world, hits) = (cx.context.with(cx.bodies), &mut *cx.hits);
        let (user, ability) = (&world.bodies[self.user.slot], self.weapon.ability(world.rules()));
        if matches!(ability.shape, Shape::Bolt { .. }) {
            return;
        }
        let (first, viewpoint) = (hits.len(), cx.history.viewpoint(world.tick, self.lag));
        for_each_candidate(&world, viewpoint, user, ability, |target, poses| {
            let touched = poses.iter().find(|pose| {
                shape::touches(ability, user, self.aim, pose)
                    && self.struck.binary_search(&target.handle.id).is_err()
                    && world.can_hit(user.at, pose.at)
            });
            if let Some(pose) = touched {
                let direction = if pose.at == user.at { self.aim } else { pose.at - user.at };
                hits.push(Hit::blow(self.user, target, &self.weapon, direction, world.rules()));
            }
        });
        hits[first..].sort_unstable_by_key(|hit| hit.target);
        if goes_on {
            self.struck.extend(hits[first..].iter().map(|hit| hit.target));
            self.struck.sort_unstable();
        }
    }
}

/// A monster shoots or dashes at where its target will be, so a hero dodges by turning, not by
/// walking on.
fn lead(world: &WorldView, user: &Body, ability: &Ability, target: &Body) -> Vec2 {
    let (Shape::Bolt { step, .. } | Shape::Dash { step }) = ability.shape else { return target.at };
    let flight = shape::time_to_meet(target.at - user.at, target.drift, step)
        .filter(|&ticks| ticks * f64::from(step) < f64::from(2 * ability.range));
    let ahead = flight.map(|ticks| target.at + target.drift.scaled((ticks * 16.0) as i32, 16));
    ahead.filter(|&ahead| world.can_hit(user.at, ahead)).unwrap_or(target.at)
}
