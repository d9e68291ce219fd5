//! Tactics: where a monster wants to be. A tactic reads the world and moves nothing.

mod approach;
mod chase;
mod circling;
mod evade;
mod kite;
mod pincer;
mod sidestep;
mod surround;

pub(super) use self::approach::workable_bearing;
pub(super) use self::circling::Circling;
use self::evade::Evade;
use self::kite::Kite;
use self::sidestep::Sidestep;
use super::errand::Errand;
use super::intent::Intent;
use super::pack::Orders;
use super::{Actor, Navigator};
use crate::body::Body;
use crate::dice::Dice;
use crate::rules::Tactic;

/// All that a tactic has to go on.
pub(super) struct Hunt<'a> {
    pub(super) actor: &'a Actor<'a>,
    pub(super) target: &'a Body,
    /// What the pack asks of it.
    pub(super) orders: Orders,
    pub(super) errand: &'a Errand,
    /// The tick in which it last began a wind-up.
    pub(super) last_attack: u32,
    pub(super) circling: &'a mut Circling,
    pub(super) dice: &'a mut Dice,
    pub(super) navigator: &'a mut Navigator,
}

/// A tactic, with what it remembers of the present hunt.
pub(super) enum Tactician {
    Chase { lead: bool },
    Sidestep(Sidestep),
    Surround,
    Pincer,
    Kite(Kite),
    Evade(Evade),
}

impl Tactician {
    pub(super) fn new(tactic: Tactic) -> Self {
        match tactic {
            Tactic::Chase { lead } => Self::Chase { lead },
            Tactic::Sidestep { chance, give_up } => Self::Sidestep(Sidestep::new(chance, give_up)),
            Tactic::Surround => Self::Surround,
            Tactic::Pincer { .. } => Self::Pincer,
            Tactic::Kite { near, far } => Self::Kite(Kite::new(near, far)),
            Tactic::Evade => Self::Evade(Evade::default()),
        }
    }

    /// Its kind's tactic, unless it is hurt enough to run.
    pub(super) fn suited_to(actor: &Actor) -> Tactic {
        let is_beaten = actor.body.health * 1000 < actor.kind().health * actor.brain.flee_below;
        if is_beaten { Tactic::Evade } else { actor.brain.tactic }
    }

    pub(super) fn intent(&mut self, hunt: &mut Hunt) -> Intent {
        match self {
            Self::Chase { lead } => chase::intent(hunt, *lead),
            Self::Sidestep(tactic) => tactic.intent(hunt),
            Self::Surround => surround::intent(hunt),
            Self::Pincer => pincer::intent(hunt),
            Self::Kite(tactic) => tactic.intent(hunt),
            Self::Evade(tactic) => tactic.intent(hunt),
        }
    }

    /// Call while the monster is staggered.
    pub(super) fn interrupt(&mut self, tick: u32) {
        if let Self::Sidestep(tactic) = self {
            tactic.interrupt(tick);
        }
    }
}
