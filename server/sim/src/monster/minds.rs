//! Each monster's mind, found by its body's slot.

use super::mind::Mind;
use crate::bodies::add_slots;
use crate::body::Handle;

#[derive(Default)]
pub(super) struct Minds {
    minds: Vec<Option<Mind>>,
    /// A mind is large, so a pass skips those that have nothing to do by this alone.
    agenda: Vec<Due>,
}

/// The minds of a run of slots, which one thread can work on.
pub(super) struct Run<'a> {
    first: usize,
    minds: &'a mut [Option<Mind>],
    agenda: &'a mut [Due],
}

/// What a mind had to do when a pass last left it.
#[derive(Clone, Copy)]
struct Due {
    next_look: u32,
    is_asleep: bool,
}

impl Due {
    const NEVER: Self = Self { next_look: u32::MAX, is_asleep: true };
    /// For one that may have been changed since, which has the next passes ask again.
    const UNKNOWN: Self = Self { next_look: 0, is_asleep: false };
}

impl Minds {
    /// How many slots there are, in use or not.
    pub(super) fn capacity(&self) -> usize {
        self.agenda.len()
    }

    pub(super) fn insert(&mut self, mind: Mind) {
        let slot = mind.body.slot as usize;
        if self.agenda.len() <= slot {
            self.agenda.resize(slot + 1, Due::NEVER);
            add_slots(&mut self.minds, slot + 1);
        }
        (self.minds[slot], self.agenda[slot]) = (Some(mind), Due::UNKNOWN);
    }

    pub(super) fn remove(&mut self, monster: Handle) -> Option<Mind> {
        let slot = monster.slot as usize;
        let mind = self.minds.get_mut(slot)?.take_if(|mind| mind.body == monster)?;
        self.agenda[slot] = Due::NEVER;
        Some(mind)
    }

    pub(super) fn get(&self, monster: Handle) -> Option<&Mind> {
        self.minds.get(monster.slot as usize)?.as_ref().filter(|mind| mind.body == monster)
    }

    pub(super) fn get_mut(&mut self, monster: Handle) -> Option<&mut Mind> {
        let mind = self.minds.get_mut(monster.slot as usize)?.as_mut()?;
        self.agenda[monster.slot as usize] = Due::UNKNOWN;
        (mind.body == monster).then_some(mind)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Mind> {
        self.minds.iter().flatten()
    }

    pub(super) fn all(&mut self) -> Run<'_> {
        Run { first: 0, minds: &mut self.minds, agenda: &mut self.agenda }
    }

    /// In runs of `length` slots, each with a scratch value that is kept from tick to tick.
    pub(super) fn runs_with<'a, T: Default + Send>(
        &'a mut self,
        length: usize,
        scratch: &'a mut Vec<T>,
    ) -> impl ExactSizeIterator<Item = (Run<'a>, &'a mut T)> + DoubleEndedIterator + Send {
        scratch.resize_with(self.minds.len().div_ceil(length), T::default);
        let chunks = self.minds.chunks_mut(length).zip(self.agenda.chunks_mut(length));
        let run = move |(nth, (minds, agenda))| Run { first: nth * length, minds, agenda };
        chunks.enumerate().map(run).zip(scratch)
    }
}

impl Run<'_> {
    pub(super) fn slots(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.minds.len()
    }

    /// For a change that neither wakes it nor moves its next look.
    pub(super) fn get_mut(&mut self, monster: Handle) -> Option<&mut Mind> {
        let mind = self.minds.get_mut((monster.slot as usize).checked_sub(self.first)?)?;
        mind.as_mut().filter(|mind| mind.body == monster)
    }

    /// Visits those whose turn it is to look round.
    #[inline]
    pub(super) fn for_each_due(self, tick: u32, mut visit: impl FnMut(&mut Mind)) {
        for (due, mind) in self.agenda.iter_mut().zip(self.minds) {
            if due.next_look <= tick
                && let Some(mind) = mind
            {
                if mind.senses.next_look() <= tick {
                    visit(mind);
                }
                *due = Due { next_look: mind.senses.next_look(), ..Due::UNKNOWN };
            }
        }
    }

    /// Visits those that may be awake, and returns how many are. `visit` says which.
    #[inline]
    pub(super) fn for_each_awake(self, mut visit: impl FnMut(&mut Mind) -> bool) -> usize {
        let mut awake = 0;
        for (due, mind) in self.agenda.iter_mut().zip(self.minds) {
            if !due.is_asleep
                && let Some(mind) = mind
            {
                due.is_asleep = !visit(mind);
                awake += usize::from(!due.is_asleep);
            }
        }
        awake
    }
}
