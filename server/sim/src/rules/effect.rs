//! Effects: what stays on a body for a time.

use super::Permille;
use super::limits::MAX_HASTE;

/// An index into [`Rules::effects`](super::Rules::effects).
pub type EffectId = u16;

/// One of the game file's `[effects]`.
#[derive(Clone, Debug)]
pub struct NamedEffect {
    /// Its name in the game file.
    pub name: String,
    /// What it does.
    pub effect: Effect,
}

/// Something that stays on a body for a time. Its numbers are those of one stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    /// `None` for one that is written where it is used, and has no name.
    pub id: Option<EffectId>,
    /// How long it lasts: at least 1, or [`Effect::FOR_GOOD`].
    pub ticks: u32,
    /// What comes of laying it on a body that has it.
    pub stacking: Stacking,
    /// The body's speed, as a share of the usual.
    pub speed: Permille,
    /// Likewise, the damage that the body deals.
    pub dealt: Permille,
    /// Likewise, the damage that the body takes.
    pub taken: Permille,
    /// The health that the body loses over the whole time.
    pub damage: u32,
    /// The health that the body gains over the whole time.
    pub heal: u32,
    /// The damage that it absorbs, after which it ends.
    pub shield: u32,
    /// The body can do nothing.
    pub stun: bool,
    /// The body can neither walk nor dash.
    pub root: bool,
    /// A monster hunts whoever laid it.
    pub taunt: bool,
}

/// What comes of laying an [`Effect`] on a body that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stacking {
    /// Its time starts again.
    Refresh,
    /// Its time is added, up to so many times its own.
    Extend(u16),
    /// Its time starts again and it gains a stack, up to so many.
    Stack(u16),
    /// Nothing.
    Ignore,
}

impl Effect {
    /// The `ticks` of one that lasts until it is removed.
    pub const FOR_GOOD: u32 = u32::MAX;

    /// One that does nothing, to build others from.
    pub const NONE: Self = Self {
        id: None,
        ticks: 1,
        stacking: Stacking::Refresh,
        speed: 1000,
        dealt: 1000,
        taken: 1000,
        damage: 0,
        heal: 0,
        shield: 0,
        stun: false,
        root: false,
        taunt: false,
    };

    /// The most stacks that a body can have of it.
    pub fn max_stacks(&self) -> u16 {
        if let Stacking::Stack(most) = self.stacking { most } else { 1 }
    }

    /// `speed` with so many stacks.
    pub(crate) fn speed_with(&self, stacks: u16) -> Permille {
        if self.root { 0 } else { stacked(self.speed, stacks).min(MAX_HASTE) }
    }
}

/// Each stack adds the same: three of 1.1 make 1.3.
pub(crate) fn stacked(share: Permille, stacks: u16) -> Permille {
    (1000 + (share as i32 - 1000) * i32::from(stacks)).max(0) as Permille
}
