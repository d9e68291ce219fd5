//! Packs: those that hunt one target share out places round it, and ways to it.

mod ring;
mod split;

use pincer_nav::TileRect;

use self::ring::Rings;
pub(super) use self::ring::{Place, Ring};
use self::split::Splits;
use super::{Minds, Navigator};
use crate::body::Handle;
use crate::rules::{Permille, Tactic};
use crate::scene::Scene;

/// How often a pack takes stock.
const REVIEW_MS: u32 = 250;

/// What the pack asks of one member. Orders lapse when it changes target.
#[derive(Clone, Copy, Default)]
pub(super) struct Orders {
    pub(super) place: Option<Place>,
    pub(super) role: Role,
}

impl Orders {
    /// Whether they leave it to come by the shortest way.
    pub(super) fn is_direct(&self) -> bool {
        !matches!(self.role, Role::Flank { .. })
    }
}

/// A member's part while its pack is split over two ways.
#[derive(Clone, Copy, Default)]
pub(super) enum Role {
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Gives new orders to the packs whose turn it is.
    pub(super) fn organise(&mut self, scene: &Scene, minds: &mut Minds, navigator: &mut Navigator) {
        let period = scene.rules().ticks(REVIEW_MS);
        self.members.clear();
        for body in scene.bodies.iter() {
            if let Some(target) = body
                .target
                .filter(|target| scene.tick.wrapping_add(target.id.0).is_multiple_of(period))
                && let Some(tactic @ (Tactic::Surround | Tactic::Pincer { .. })) =
                    minds.get(body.handle).and_then(|mind| mind.tactic_against(target))
            {
                self.members.push(Member {
                    target,
                    body: body.handle,
                    is_pincer: tactic != Tactic::Surround,
                });
            }
        }
        self.members.sort_unstable();
        self.splits.forget_old(scene);
        for pack in self.members.chunk_by(|a, b| a.target == b.target) {
            let Some(target) = scene.bodies.living(pack[0].target) else { continue };
            let pincers = pack.iter().filter(|member| member.is_pincer).map(|member| member.body);
            self.splits.review(scene, target, pincers, minds, navigator);
            self.rings.share_out(scene, target, pack.iter().map(|member| member.body), minds);
        }
    }
}
