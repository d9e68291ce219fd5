//! One use of an ability: its wind-up, its blows, and the time for which those go on hitting.

use pincer_protocol::{Angle, EntityId, EventKind, Vec2};

use super::aim::{Mark, Target};
use super::blow::{Blow, Struck};
use super::fray::Fray;
use super::lag_compensation::History;
use super::limit_rush;
use super::shape::Pose;
use crate::body::{Body, Handle, Rush};
use crate::rules::{AbilityId, Affects, Origin, Rules, Shape};
use crate::world_view::WorldView;

/// A monster that is refused an ability tries its others meanwhile.
const RETRY_MS: u32 = 500;

/// A use of an ability that has just begun, and can yet be [cancelled](crate::World::cancel_use).
#[derive(Clone, Copy, Debug)]
pub struct Use {
    /// Its user.
    pub by: EntityId,
    /// What it uses.
    pub ability: AbilityId,
    /// The body that it is aimed at.
    pub target: Option<EntityId>,
    /// The point that it is aimed at, held to its range and to a clear line.
    pub at: Vec2,
    /// The way that it is aimed.
    pub aim: Angle,
    pub(super) serial: u64,
}

pub(super) struct Cast {
    /// Rises with each cast of a world.
    pub(super) serial: u64,
    /// Whether a script that vets uses has yet to see it.
    pub(super) is_new: bool,
    pub(super) aim_at: Target,
    blow: Blow,
    /// The user's count when it began; see [`Body::interruptions`].
    interruptions: u32,
    /// A hero's automatic abilities leave its hands free.
    takes_hands: bool,
    paid: u32,
    progress: Progress,
    struck: Struck,
}

enum Progress {
    WindingUp { falls: u32 },
    Fallen(Fallen),
    Cancelled,
}

#[derive(Clone, Copy)]
struct Fallen {
    /// The ticks of its first blow and its latest, and its own last tick.
    first: u32,
    latest: u32,
    ends: u32,
    blows: u32,
    first_aim: Vec2,
    /// The id under which clients see a line.
    beam: Option<EntityId>,
}

impl Cast {
    /// Starts the user's cooldown and takes its mana, if the ability is one of its own.
    pub(super) fn begin(
        user: &mut Body,
        blow: Blow,
        aim_at: Target,
        serial: u64,
        rules: &Rules,
        tick: u32,
    ) -> Self {
        let (id, ability) = (blow.weapon.id, blow.ability(rules));
        let (falls, takes_hands) = (tick + ability.windup, !(user.is_hero() && ability.auto));
        let paid = if ability.cost > 0 && user.has_ability(id) { ability.cost } else { 0 };
        user.add_mana(-(paid as i32), rules, tick);
        user.set_ready_at(id, falls + ability.channel + ability.cooldown.max(1));
        if ability.is_dash() {
            user.stop_channel();
        }
        if takes_hands {
            user.winding_up.get_or_insert(id);
        }
        Self {
            serial,
            is_new: true,
            blow,
            aim_at,
            interruptions: user.interruptions,
            takes_hands,
            paid,
            progress: Progress::WindingUp { falls },
            struck: Struck::default(),
        }
    }

    pub(super) fn user(&self) -> Handle {
        self.blow.owner
    }

    /// Its ability and the mana that it has taken, until it falls.
    pub(super) fn wind_up(&self) -> Option<(AbilityId, u32)> {
        matches!(self.progress, Progress::WindingUp { .. })
            .then_some((self.blow.weapon.id, self.paid))
    }

    /// Its target, while it is an attack that has yet to fall.
    pub(super) fn threatens(&self, rules: &Rules) -> Option<Handle> {
        let (Target::Body(target), Progress::WindingUp { .. }) = (self.aim_at, &self.progress)
        else {
            return None;
        };
        self.blow.ability(rules).is_attack().then_some(target)
    }

    /// `None` if it has been interrupted already.
    pub(super) fn report(&self, world: &WorldView, history: &History) -> Option<Use> {
        let user =
            world.bodies.get(self.user()).filter(|it| it.interruptions == self.interruptions)?;
        let mark = self.mark(world, history);
        Some(Use {
            by: user.handle.id,
            ability: self.blow.weapon.id,
            target: mark.body.map(|body| body.id),
            at: mark.within_reach(world, user, self.blow.ability(world.rules())),
            aim: mark.direction.angle(),
            serial: self.serial,
        })
    }

    /// Takes back a wind-up, as if it had never begun.
    pub(super) fn cancel(&mut self, user: &mut Body, rules: &Rules, tick: u32) {
        let id = self.blow.weapon.id;
        if matches!(self.progress, Progress::WindingUp { .. }) {
            self.refund(user, rules, tick);
            if self.takes_hands && !user.is_channelling() {
                user.winding_up.take_if(|winding_up| *winding_up == id);
            }
            if !user.is_hero() {
                user.set_ready_at(id, tick + rules.ticks(RETRY_MS));
            }
            self.progress = Progress::Cancelled;
        }
    }

    /// Takes it through this tick, and returns whether it lasts into the next.
    pub(super) fn carry_on(&mut self, fray: &mut Fray) -> bool {
        let (rules, tick) = (fray.rules(), fray.context.tick);
        let Some(user) = fray.bodies.get_mut(self.user()) else { return false };
        let is_interrupted = user.interruptions != self.interruptions;
        (self.blow.from, self.blow.side) = (Pose::of(user), user.side);
        let fallen = match self.progress {
            Progress::Cancelled => return false,
            Progress::WindingUp { .. } if is_interrupted => {
                self.refund(user, rules, tick);
                return false;
            }
            Progress::WindingUp { falls } if tick < falls => return true,
            Progress::WindingUp { .. } => Some(self.release(fray)),
            Progress::Fallen(fallen) if is_interrupted || tick > fallen.ends => None,
            Progress::Fallen(fallen) => self.go_on(fallen, fray),
        };
        if let Some(fallen) = fallen {
            self.progress = Progress::Fallen(fallen);
            self.sweep(fallen, fray);
            if tick < fallen.ends {
                return true;
            }
        }
        self.finish(fray);
        false
    }

    fn refund(&self, user: &mut Body, rules: &Rules, tick: u32) {
        user.set_ready_at(self.blow.weapon.id, tick);
        user.add_mana(self.paid as i32, rules, tick);
    }

    fn mark(&self, world: &WorldView, history: &History) -> Mark {
        let (user, ability) = (&world.bodies[self.user().slot], self.blow.ability(world.rules()));
        self.aim_at.mark(world, history.viewpoint(world.tick, self.blow.lag), user, ability)
    }

    /// Ends the wind-up: takes aim, and deals the first blow.
    fn release(&mut self, fray: &mut Fray) -> Fallen {
        let (world, tick) = (fray.context.with(fray.bodies), fray.context.tick);
        let mark = self.mark(&world, fray.history);
        let gap = mark.gap(&world, &world.bodies[self.user().slot]);
        (self.blow.aim, self.blow.prey) = (mark.direction, mark.body);
        let (id, ability) = (self.blow.weapon.id, self.blow.ability(fray.rules()));
        let user = &mut fray.bodies[self.blow.owner.slot];
        if user.winding_up.take_if(|winding_up| *winding_up == id).is_some() {
            user.face(mark.direction);
        }
        let ticks = match ability.shape {
            Shape::Dash { step, dodge } => {
                // Heroes pass through bodies; a monster pulls up at its target.
                let length = gap.filter(|_| !user.is_hero()).unwrap_or(ability.range);
                let length = limit_rush(length.clamp(0, ability.range));
                let length = if user.is_rooted() { 0 } else { length };
                let ticks = (length as u32).div_ceil(step as u32).max(1);
                user.rush = Some(Rush::new(mark.direction.with_length(length), ticks));
                user.is_rolling = dodge;
                ticks
            }
            _ if ability.channel > 0 => {
                if self.takes_hands {
                    (user.winding_up, user.channel_ends) = (Some(id), tick + ability.channel);
                }
                ability.channel
            }
            _ if ability.is_placed() => 0,
            _ => ability.active,
        };
        let is_beam = matches!(ability.shape, Shape::Line { .. }) && !ability.is_placed();
        let beam = is_beam.then(|| fray.ids.next());
        self.strike(&mark, fray);
        let first_aim = mark.direction;
        Fallen { first: tick, latest: tick, ends: tick + ticks, blows: 1, first_aim, beam }
    }

    /// A tick after the first blow. `None` if it has been cut short.
    fn go_on(&mut self, mut fallen: Fallen, fray: &mut Fray) -> Option<Fallen> {
        let (rules, tick) = (fray.rules(), fray.context.tick);
        let (id, ability) = (self.blow.weapon.id, self.blow.ability(rules));
        let user = &fray.bodies[self.user().slot];
        if ability.channel == 0 {
            // A teleport ends a dash.
            return (!ability.is_dash() || user.rush.is_some()).then_some(fallen);
        }
        let mark = self.mark(&fray.context.with(fray.bodies), fray.history);
        let has_lost_prey = !user.is_hero() && self.blow.prey.is_some() && mark.body.is_none();
        if has_lost_prey || (self.takes_hands && !user.channels(id)) {
            return None;
        }
        if ability.turn == 0 {
            fallen.first_aim = mark.direction;
        }
        let is_due = tick >= fallen.latest + ability.every && tick < fallen.ends;
        let upkeep = if is_due && user.has_ability(id) { ability.upkeep } else { 0 };
        if !user.can_afford(upkeep, rules, tick) {
            return None;
        }
        fallen.blows += u32::from(is_due);
        self.blow.turn_from(fallen.first_aim, fallen.blows - 1, rules);
        if is_due {
            fray.bodies[self.user().slot].add_mana(-(upkeep as i32), rules, tick);
            fallen.latest = tick;
            self.struck.clear();
            self.strike(&mark, fray);
        }
        Some(fallen)
    }

    /// Deals a blow. What is round its user is left to [`Cast::sweep`].
    fn strike(&self, mark: &Mark, fray: &mut Fray) {
        let (world, blow) = (fray.context.with(fray.bodies), &self.blow);
        let (user, ability) = (&world.bodies[blow.owner.slot], blow.ability(world.rules()));
        let (by, aim) = (blow.owner.id, blow.aim.angle());
        fray.events.emit(user.at, EventKind::Attack { by, ability: blow.weapon.id, aim });
        if ability.origin == Origin::Aim {
            let at = mark.within_reach(&world, user, ability);
            return fray.landings.push(blow.clone().moved(at, blow.aim));
        }
        if ability.is_placed() {
            return fray.landings.push(blow.clone());
        }
        if ability.include_self || ability.affects == Affects::User {
            fray.hits.push(blow.hit(user, -blow.aim, world.rules()));
        }
        if ability.is_bolt() {
            fray.shoot(blow);
        }
    }

    /// Finds whom a shape round its user touches for the first time since the latest blow.
    fn sweep(&mut self, fallen: Fallen, fray: &mut Fray) {
        let (world, blow) = (fray.context.with(fray.bodies), &self.blow);
        let ability = blow.ability(world.rules());
        if let Some(id) = fallen.beam {
            let mut beam = blow.show(id, &world);
            (beam.began, beam.lands, beam.ends) = (fallen.first, fallen.first, fallen.ends);
            beam.follows = true;
            fray.beams.push(beam);
        }
        let last = if ability.is_dash() { fallen.ends } else { fallen.latest + ability.active };
        if world.tick > last || !ability.sweeps() {
            return;
        }
        let first = fray.hits.len();
        let is_due = |body: &Body| blow.affects(body, world.rules()) && !self.struck.has(body);
        blow.sweep(&world, fray.history, is_due, fray.hits);
        if world.tick < last {
            self.struck.add(&fray.hits[first..]);
        }
    }

    fn finish(&self, fray: &mut Fray) {
        let (id, ability) = (self.blow.weapon.id, self.blow.ability(fray.rules()));
        if ability.channel > 0 {
            let user = &mut fray.bodies[self.user().slot];
            user.set_ready_at(id, fray.context.tick + ability.cooldown.max(1));
            if user.channels(id) {
                user.stop_channel();
            }
        }
        // Bolts and areas have ends of their own.
        if !ability.is_bolt() && !ability.is_placed() {
            fray.end(&self.blow);
        }
    }
}
