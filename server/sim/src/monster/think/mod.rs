//! Monsters with a brain in the room's script.
//!
//! A tick cannot pause for a script. Between ticks, the room asks whose turn it is, tells each brain
//! its [`Situation`], and hands back a [`StandingIntent`]. A [`Thinker`] then stands in for the
//! monster's tactic until the next one.

mod circle;
mod standing;
mod thinker;

use std::collections::BTreeSet;

use pincer_protocol::EntityId;

pub use self::standing::{Anchor, Bearing, Movement, Situation, StandingIntent};
pub(super) use self::thinker::Thinker;
use super::{Actor, Monsters};
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::profile::Choices;
use crate::rules::{AbilityId, KindId, Rules};
use crate::world_view::WorldView;

/// An intent lapses when its brain's turn is this late.
const LAPSE_MS: u32 = 1000;

/// Which monsters have a brain.
#[derive(Default)]
pub(super) struct Roll {
    /// In order.
    kinds: Vec<KindId>,
    /// Some may have gone since the last [call](Monsters::call_thinkers).
    members: BTreeSet<Handle>,
}

/// A monster whose turn it is to think.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The monster.
    pub id: EntityId,
    /// For how many ticks its turn has been put off.
    pub waited: u32,
    /// Whether that is so long that it has gone back to its own ways.
    pub has_lapsed: bool,
}

impl Monsters {
    /// Gives a brain to each monster of these kinds, now and later, and takes away any other's.
    pub(crate) fn set_thinking_kinds(
        &mut self,
        kinds: &[KindId],
        bodies: &mut Bodies,
        rules: &Rules,
    ) {
        if self.roll.kinds == kinds {
            return;
        }
        self.roll = Roll { kinds: kinds.to_vec(), members: BTreeSet::new() };
        for body in bodies.iter_mut() {
            body.adopt(Choices::default(), rules);
            self.enrol(body);
        }
    }

    pub(super) fn enrol(&mut self, body: &Body) {
        let Some(mind) = self.minds.get_mut(body.handle) else { return };
        let thinks = self.roll.kinds.binary_search(&body.kind).is_ok();
        mind.thinker = thinks.then(Box::default);
        self.roll.members.extend(thinks.then_some(body.handle));
    }

    /// Call once a tick. A turn stays due until the monster is [steered](Self::steer).
    pub(crate) fn call_thinkers(
        &mut self,
        tick: u32,
        bodies: &mut Bodies,
        rules: &Rules,
    ) -> Vec<Turn> {
        let mut turns = Vec::new();
        self.roll.members.retain(|&member| {
            let Some(mind) = self.minds.get_mut(member) else { return false };
            if let Some(thinker) = &mut mind.thinker
                && let body = &mut bodies[member.slot]
                && !body.asleep
                && body.is_alive()
                && let Some(waited) = thinker.wait_for_turn(body, tick)
            {
                let has_lapsed = waited >= rules.ticks(LAPSE_MS);
                if has_lapsed {
                    thinker.lapse();
                    body.adopt(choices(body, &StandingIntent::default(), rules), rules);
                }
                turns.push(Turn { id: member.id, waited, has_lapsed });
            }
            true
        });
        turns
    }

    pub(crate) fn situation(&self, world: &WorldView, monster: Handle) -> Option<Situation> {
        let (mind, actor) = (self.minds.get(monster)?, Actor::new(world, monster)?);
        let (thinker, body) = (mind.thinker.as_ref()?, actor.body);
        let own = body.stats().abilities.iter().copied();
        let (target, search) = (actor.target(), mind.senses.search_spot());
        let is_visible =
            |it: &Body| body.at.is_within(it.at, actor.brain.sight) && actor.can_see(it);
        Some(Situation {
            kind: body.kind,
            at: body.at,
            facing: body.facing.angle(),
            health: body.health,
            max_health: body.stats().health,
            target: target.map(|target| (target.handle.id, search.unwrap_or(target.at))),
            sees_target: search.is_none() && target.is_some_and(is_visible),
            search,
            has_arrived: thinker.has_arrived(),
            is_blocked: thinker.is_blocked(),
            ready: own.filter(|&ability| actor.can_begin(ability)).collect(),
        })
    }

    /// Ends a monster's turn. Returns the ability that it should begin now, if its brain aims one.
    pub(crate) fn steer(
        &mut self,
        world: &WorldView,
        monster: Handle,
        intent: &StandingIntent,
    ) -> Option<AbilityId> {
        let (mind, actor) = (self.minds.get_mut(monster)?, Actor::new(world, monster)?);
        mind.thinker.as_mut()?.take_up(&actor, intent);
        let body = actor.body;
        let is_free = body.winding_up.is_none() && body.z == 0 && !mind.idle.heeds_nobody();
        let has_mark = match intent.aim? {
            Bearing::Target => mind.senses.search_spot().is_none(),
            Bearing::Point(_) | Bearing::Angle(_) => true,
        };
        let mut listed = intent.abilities.iter().flatten().copied();
        listed.find(|&it| is_free && has_mark && actor.can_begin(it))
    }
}

/// What an intent changes of a monster's rules.
pub(crate) fn choices(body: &Body, intent: &StandingIntent, rules: &Rules) -> Choices {
    let tactic = if let Movement::Tactic(tactic) = intent.movement { Some(tactic) } else { None };
    let abilities = match &intent.abilities {
        // Between fights it judges whom it can get at by the attacks that it last fought with. If
        // it counted a bolt that its brain then forbade, it would neither give up nor shoot.
        None if body.target.is_none() && body.profile.choices.abilities.is_some() => {
            let is_kept = |id: &AbilityId| {
                body.profile.repertoire().contains(id)
                    || !body.profile.ability(*id, rules).is_attack()
            };
            Some(body.stats().abilities.iter().copied().filter(is_kept).collect())
        }
        listed => listed.clone(),
    };
    Choices { tactic, abilities }
}
