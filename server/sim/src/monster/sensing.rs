//! The pass in which monsters look round.

use super::mind::Mind;
use super::navigator::Access;
use super::senses::{CallForHelp, Candidates, Contest, Verdict};
use super::trail::Report;
use super::{Actor, Monsters};
use crate::bodies::Bodies;
use crate::body::Handle;
use crate::pool;
use crate::world_view::{TickContext, WorldView};

/// The slots in one part of a large world's pass. About one in five is due.
const PART: usize = 1024;

/// What a look means for the monster's body, and for its team.
struct Finding {
    by: Handle,
    target: Option<Handle>,
    sleeps: bool,
    heals: bool,
    call: Option<CallForHelp>,
}

/// What is left to do, in order of slot, when one part of a large world has looked round.
#[derive(Default)]
pub(super) struct Looks {
    candidates: Candidates,
    reports: Vec<Report>,
    findings: Vec<Finding>,
    /// Those that cannot choose a target until the navigator has measured a way.
    undecided: Vec<(Handle, Contest)>,
}

impl Monsters {
    /// Lets the monsters whose turn it is look round, choose a target, and call their packs.
    pub(crate) fn sense(&mut self, context: TickContext, bodies: &mut Bodies) {
        self.navigator.begin_tick(context.tick, context.stage.rules(), self.minds.capacity());
        let mut calls = Vec::new();
        if context.is_large {
            self.look_at_once(&context.with(bodies));
            self.finish_looks(context, bodies, &mut calls);
        } else {
            self.look_in_turn(context, bodies, &mut calls);
        }
        for call in calls {
            self.spread(call, context, bodies);
        }
    }

    fn look_in_turn(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        calls: &mut Vec<CallForHelp>,
    ) {
        self.minds.all().for_each_due(context.tick, |mind| {
            let world = context.with(bodies);
            let Some(actor) = Actor::new(&world, mind.body) else { return };
            let target = mind.look(&actor, &mut self.lookout, &mut self.navigator);
            Finding::of(mind, &actor, target, self.may_sleep).apply(bodies, calls);
        });
    }

    /// All look at the world as it stands, and hear what their teams had sighted before.
    fn look_at_once(&mut self, world: &WorldView) {
        let (navigator, reports) = (&self.navigator, &self.lookout.reports);
        pool::share(self.minds.runs_with(PART, &mut self.looks), |(minds, looks)| {
            minds.for_each_due(world.tick, |mind| {
                let Some(actor) = Actor::new(world, mind.body) else { return };
                let (verdict, sighted) = mind.glance(&actor, reports, navigator);
                if let Some(target) = sighted {
                    looks.reports.push(Report::of(&actor, target));
                }
                let target = match verdict {
                    Verdict::Settled(target) => target,
                    Verdict::Open(contest) => {
                        let access = &mut Access::shared(navigator);
                        let target = mind.choose(&actor, contest, &mut looks.candidates, access);
                        if access.was_refused() {
                            return looks.undecided.push((mind.body, contest));
                        }
                        target
                    }
                };
                let finding = Finding::of(mind, &actor, target, self.may_sleep);
                if finding.is_news(&actor) {
                    looks.findings.push(finding);
                }
            });
        });
    }

    fn finish_looks(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        calls: &mut Vec<CallForHelp>,
    ) {
        for Looks { candidates, reports, findings, undecided } in &mut self.looks {
            reports.drain(..).for_each(|report| self.lookout.reports.add(report));
            let world = context.with(bodies);
            findings.extend(undecided.drain(..).filter_map(|(monster, contest)| {
                let (mind, actor) = (self.minds.get_mut(monster)?, Actor::new(&world, monster)?);
                let access = &mut Access::Sole(&mut self.navigator);
                let target = mind.choose(&actor, contest, candidates, access);
                Some(Finding::of(mind, &actor, target, self.may_sleep))
            }));
            findings.drain(..).for_each(|finding| finding.apply(bodies, calls));
        }
    }

    fn spread(&mut self, call: CallForHelp, context: TickContext, bodies: &mut Bodies) {
        let Some(caller) = self.minds.get_mut(call.by) else { return };
        if !caller.senses.try_call(&context.with(bodies)) {
            return;
        }
        context.spatial.near(call.from, call.distance, |proxy| {
            let (world, handle) = (context.with(bodies), bodies[proxy.slot].handle);
            if let (Some(mind), Some(actor)) =
                (self.minds.get_mut(handle), Actor::new(&world, handle))
                && mind.senses.hear(&actor, &mind.idle, &call, &self.navigator)
            {
                let body = &mut bodies[proxy.slot];
                (body.target, body.asleep) = (Some(call.target), false);
            }
        });
    }
}

impl Finding {
    /// Ends a look that has left a mind with `target`.
    fn of(mind: &mut Mind, actor: &Actor, target: Option<Handle>, may_sleep: bool) -> Self {
        let call = mind.senses.call(actor, target);
        let heals = target.is_none() && mind.rest(actor.world.tick);
        let sleeps = may_sleep && target.is_none() && mind.may_sleep(actor);
        mind.senses.wait(actor, sleeps);
        Self { by: mind.body, target, sleeps, heals, call }
    }

    fn is_news(&self, Actor { body, .. }: &Actor) -> bool {
        (self.target, self.sleeps) != (body.target, body.asleep)
            || self.heals
            || self.call.is_some()
    }

    fn apply(self, bodies: &mut Bodies, calls: &mut Vec<CallForHelp>) {
        let body = &mut bodies[self.by.slot];
        (body.target, body.asleep) = (self.target, self.sleeps);
        if self.heals {
            body.recover();
        }
        calls.extend(self.call);
    }
}
