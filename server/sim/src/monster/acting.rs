//! The pass in which monsters decide on a move or an attack.

use super::attack::{self, Attack};
use super::decision::{Decision, Milestone, Motion, Progress};
use super::mind::Mind;
use super::navigator::{Access, Navigator};
use super::senses::Lookout;
use super::{Actor, Monsters};
use crate::bodies::Bodies;
use crate::body::{Body, Handle, Slot};
use crate::combat::{Areas, Combat, Target};
use crate::events::{EventQueue, ScriptEvent};
use crate::pool;
use crate::world_view::{TickContext, WorldView};

/// The slots in one part of a large world's pass.
const PART: usize = 512;

/// What one part of a large world has decided, in order of slot.
#[derive(Default)]
pub(super) struct Decisions {
    awake: usize,
    /// Most decisions touch only the monster's own body.
    motions: Vec<(Slot, Motion)>,
    /// The others, which are finished one at a time.
    leftovers: Vec<(Handle, Progress)>,
}

impl Monsters {
    /// Gives each waking monster a move request, or starts its wind-up.
    pub(crate) fn act(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        combat: &mut Combat,
        events: &mut EventQueue,
    ) {
        if context.is_large {
            self.decide_at_once(&context.with(bodies), &combat.areas);
            self.apply_motions(bodies);
        }
        let Self { minds, lookout, navigator, attacks, .. } = self;
        let areas = &combat.areas;
        let mut turns = Turns { context, bodies, areas, lookout, navigator, attacks, events };
        self.awake = if context.is_large {
            let leftovers = self.decisions.iter_mut().flat_map(|part| part.leftovers.drain(..));
            for (monster, progress) in leftovers {
                if let Some(mind) = minds.all().get_mut(monster) {
                    turns.finish(mind, progress);
                }
            }
            self.decisions.iter().map(|part| part.awake).sum()
        } else {
            minds.all().for_each_awake(|mind| {
                let is_awake = !turns.bodies[mind.body.slot].asleep;
                if is_awake {
                    turns.decide(mind);
                }
                is_awake
            })
        };
        self.begin_attacks(context, bodies, combat);
    }

    /// All decide from the world as it stands, as far as they can with no turn of their own.
    fn decide_at_once(&mut self, world: &WorldView, areas: &Areas) {
        pool::share(self.minds.runs_with(PART, &mut self.decisions), |(minds, part)| {
            part.motions.clear();
            part.awake = minds.for_each_awake(|mind| {
                let body = &world.bodies[mind.body.slot];
                if !body.asleep {
                    part.decide(mind, body, world, areas, &self.navigator);
                }
                !body.asleep
            });
        });
    }

    fn apply_motions(&self, bodies: &mut Bodies) {
        pool::share(bodies.runs(PART).zip(&self.decisions), |(bodies, part)| {
            for (slot, motion) in &part.motions {
                if let Some(body) = &mut bodies[*slot as usize % PART] {
                    motion.apply(body);
                }
            }
        });
    }

    fn begin_attacks(&mut self, context: TickContext, bodies: &mut Bodies, combat: &mut Combat) {
        let (rules, tick) = (context.stage.rules(), context.tick);
        for attack in attack::grant(&mut self.attacks, &context.with(bodies), combat) {
            let body = &mut bodies[attack.by.slot];
            let aim_at = attack.way.map_or(Target::Body(attack.target), Target::Direction);
            combat.begin(body, attack.ability, aim_at, 0, rules, tick);
            body.steering.request_move(Default::default());
            if let Some(mind) = self.minds.get_mut(attack.by) {
                mind.last_attack = tick;
                if body.profile.ability(attack.ability, rules).is_attack() {
                    mind.senses.patience.strike(tick);
                }
            }
        }
    }
}

impl Decisions {
    fn decide(
        &mut self,
        mind: &mut Mind,
        body: &Body,
        world: &WorldView,
        areas: &Areas,
        navigator: &Navigator,
    ) {
        let Some(actor) = Actor::new(world, body.handle) else { return };
        if mind.has_lost_target(body) {
            return self.leftovers.push((body.handle, Progress::None));
        }
        match mind.decide(&actor, areas, &mut Access::shared(navigator)) {
            Progress::Decided(Decision { motion, attack: None, milestone: None }) => {
                self.motions.push((body.handle.slot, motion));
            }
            progress => self.leftovers.push((body.handle, progress)),
        }
    }
}

/// What monsters use and change one at a time.
struct Turns<'a> {
    context: TickContext<'a>,
    bodies: &'a mut Bodies,
    areas: &'a Areas,
    lookout: &'a mut Lookout,
    navigator: &'a mut Navigator,
    attacks: &'a mut Vec<Attack>,
    events: &'a mut EventQueue,
}

impl Turns<'_> {
    #[inline]
    fn decide(&mut self, mind: &mut Mind) {
        let slot = mind.body.slot;
        // It looks for another at once, so that it does not turn for home in between.
        if mind.has_lost_target(&self.bodies[slot]) {
            let world = self.context.with(self.bodies);
            self.bodies[slot].target = Actor::new(&world, mind.body)
                .and_then(|actor| mind.look_again(&actor, self.lookout, self.navigator));
        }
        let world = self.context.with(self.bodies);
        if let Some(actor) = Actor::new(&world, mind.body)
            && let Progress::Decided(decision) =
                &mind.decide(&actor, self.areas, &mut Access::Sole(self.navigator))
        {
            self.apply(slot, decision);
        }
    }

    fn finish(&mut self, mind: &mut Mind, progress: Progress) {
        let decision = match progress {
            Progress::None => return self.decide(mind),
            Progress::Planned(plan) => {
                let world = self.context.with(self.bodies);
                let Some(actor) = Actor::new(&world, mind.body) else { return };
                mind.resume(plan, &actor, self.areas, &mut Access::Sole(self.navigator))
            }
            Progress::Decided(decision) => decision,
        };
        self.apply(mind.body.slot, &decision);
    }

    #[inline]
    fn apply(&mut self, slot: Slot, decision: &Decision) {
        let body = &mut self.bodies[slot];
        decision.motion.apply(body);
        self.attacks.extend(decision.attack);
        match decision.milestone {
            Some(Milestone::GivesUp) => body.drop_target(),
            Some(Milestone::Arrives) => {
                self.events.raise(ScriptEvent::Arrived { id: body.handle.id, kind: body.kind });
            }
            None => {}
        }
    }
}
