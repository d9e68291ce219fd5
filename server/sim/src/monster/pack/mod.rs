//! Packs: those that hunt one target share out places round it, and ways to it.

mod ring;
mod split;
mod stretch;

use pincer_nav::TileRect;

use self::ring::Rings;
pub(super) use self::ring::{Ring, RingPlace};
use self::split::Splits;
use super::{Minds, Navigator};
use crate::body::Handle;
use crate::rules::Permille;
use crate::world_view::WorldView;

/// How often a pack takes stock.
const REVIEW_MS: u32 = 250;

/// What the pack asks of one member. It lapses when it changes target.
#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub(super) place: Option<RingPlace>,
    pub(super) part: Part,
}

impl Assignment {
    /// Whether it is left to come by the shortest way.
    pub(super) fn is_direct(&self) -> bool {
        !matches!(self.part, Part::Flank { .. })
    }
}

/// A member's part while its pack is split over two ways.
#[derive(Clone, Copy, Default)]
pub(super) enum Part {
    #[default]
    None,
    /// Comes by the shortest way, slowly enough not to be early.
    Lead { pace: Permille },
    /// Comes by the second way: the shortest that does not pass this gate.
    Flank { avoid: TileRect },
    /// Runs abreast of the others after a target that flees, to leave it no way back. The share
    /// of its distance that it keeps to the target's right, or left if negative.
    Wing { spread: i32 },
}

struct Member {
    target: Handle,
    body: Handle,
    is_pincer: bool,
}

#[derive(Default)]
pub(super) struct Packs {
    members: Vec<Member>,
    rings: Rings,
    splits: Splits,
}

impl Packs {
    /// Gives new assignments to the packs whose turn it is.
    pub(super) fn organise(
        &mut self,
        world: &WorldView,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) {
        let period = world.rules().ticks(REVIEW_MS);
        self.members.clear();
        for body in world.bodies.iter() {
            if let Some(target) = body
                .target
                .filter(|target| world.tick.wrapping_add(target.id.0).is_multiple_of(period))
                && let Some(tactic) =
                    minds.get(body.handle).and_then(|it| it.tactic_against(target))
                && tactic.takes_a_place()
            {
                self.members.push(Member {
                    target,
                    body: body.handle,
                    is_pincer: tactic.pincer_detour().is_some(),
                });
            }
        }
        // One number compares much faster than a pair.
        self.members
            .sort_unstable_by_key(|it| u64::from(it.target.id.0) << 32 | u64::from(it.body.id.0));
        self.splits.forget_old(world);
        for pack in self.members.chunk_by(|a, b| a.target == b.target) {
            let Some(target) = world.bodies.living(pack[0].target) else { continue };
            let pincers = pack.iter().filter(|member| member.is_pincer).map(|member| member.body);
            self.splits.review(world, target, pincers, minds, navigator);
            self.rings.share_out(world, target, pack.iter().map(|member| member.body), minds);
        }
    }
}
