//! Tactics: where a monster wants to be. A tactic reads the world and moves nothing.
//!
//! A new one is a file here with a [`Behaviour`], its `mod` line, and a row in `tactics!`.

mod approach;
mod chase;
mod circling;
mod evade;
mod kite;
mod list;
mod pincer;
mod sidestep;
mod support;
mod surround;

use pincer_protocol::Vec2;

pub(super) use self::approach::{shorten_the_range, workable_bearing};
pub(super) use self::circling::Circling;
use super::Actor;
use super::idle::IdleBehaviour;
use super::intent::Intent;
use super::navigator::Access;
use super::pack::Assignment;
use crate::body::Body;
use crate::rng::Rng;
use crate::rules::{Params, Permille, Tactic, TacticOptions};

list::tactics! {
    chase::Chase,
    sidestep::Sidestep,
    surround::Surround,
    pincer::Pincer,
    kite::Kite,
    evade::Evade,
    support::Support,
}

/// A tactic. Its fields are what it remembers between ticks, which each new target starts afresh.
trait Behaviour: Default {
    /// Whether its pack gives it a place on a ring round the target.
    const TAKES_A_PLACE: bool = false;

    fn read(_options: &mut dyn TacticOptions) -> Params {
        Params::default()
    }

    /// Called in each tick in which the monster has a target and can act.
    fn intent(&mut self, params: Params, hunt: &mut Hunt) -> Intent;

    /// Called in each tick in which it is staggered.
    fn interrupt(&mut self, _tick: u32) {}
}

/// All that a tactic has to go on.
pub(super) struct Hunt<'a, 'n> {
    pub(super) actor: &'a Actor<'a>,
    pub(super) target: &'a Body,
    /// Where it last sensed the target, if it has lost it. Only `evade` is asked then.
    pub(super) lost_at: Option<Vec2>,
    /// What the pack asks of it.
    pub(super) assignment: &'a Assignment,
    /// Whether it is being worn down, with no reply.
    pub(super) is_provoked: bool,
    pub(super) idle: &'a IdleBehaviour,
    /// The tick in which it last began a wind-up.
    pub(super) last_attack: u32,
    pub(super) circling: &'a mut Circling,
    pub(super) rng: &'a mut Rng,
    pub(super) navigator: &'a mut Access<'n>,
}

/// A tactic, with what it remembers of the present hunt.
pub(super) struct TacticState {
    running: Running,
    params: Params,
}

impl Tactic {
    /// What any monster turns to when it is hurt enough to run.
    pub const EVADE: Self = Self { id: Id::Evade as u8, params: [0; _] };

    fn is_support(self) -> bool {
        self.id == Id::Support as u8
    }

    /// The `detour` of the tactic `pincer`, and `None` for any other.
    pub(super) fn pincer_detour(self) -> Option<Permille> {
        (self.id == Id::Pincer as u8).then_some(self.params[0] as Permille)
    }
}

impl std::fmt::Debug for Tactic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {:?}", Self::ALL[usize::from(self.id)].0, self.params)
    }
}
