//! Each monster's mind, at its body's slot.

use super::mind::Mind;
use crate::body::Handle;

#[derive(Default)]
pub(super) struct Minds {
    slots: Vec<Option<Mind>>,
    /// A mind is large, so the passes of a tick skip those that have nothing to do by this alone.
    agenda: Vec<Due>,
}

/// What a mind had to do when a pass last left it. The default, for one that has been changed
/// since, has the next pass ask the mind itself.
#[derive(Clone, Copy, Default)]
struct Due {
    next_look: u32,
    is_asleep: bool,
}

impl Minds {
    /// How many slots there are, in use or not.
    pub(super) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn insert(&mut self, mind: Mind) {
        let slot = mind.body.slot as usize;
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, || None);
            self.agenda.resize(slot + 1, Due::default());
        }
        (self.slots[slot], self.agenda[slot]) = (Some(mind), Due::default());
    }

    pub(super) fn remove(&mut self, monster: Handle) -> Option<Mind> {
        self.slots.get_mut(monster.slot as usize)?.take_if(|mind| mind.body == monster)
    }

    pub(super) fn get(&self, monster: Handle) -> Option<&Mind> {
        self.slots.get(monster.slot as usize)?.as_ref().filter(|mind| mind.body == monster)
    }

    pub(super) fn get_mut(&mut self, monster: Handle) -> Option<&mut Mind> {
        *self.agenda.get_mut(monster.slot as usize)? = Due::default();
        self.slots[monster.slot as usize].as_mut().filter(|mind| mind.body == monster)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Mind> {
        self.slots.iter().flatten()
    }

    /// Visits those whose turn it is to look round.
    pub(super) fn for_each_due(&mut self, tick: u32, visit: impl FnMut(&mut Mind)) {
        self.for_each(|due| due.next_look <= tick, visit);
    }

    pub(super) fn for_each_awake(&mut self, visit: impl FnMut(&mut Mind)) {
        self.for_each(|due| !due.is_asleep, visit);
    }

    #[inline]
    fn for_each(&mut self, is_wanted: impl Fn(Due) -> bool, mut visit: impl FnMut(&mut Mind)) {
        let due_of =
            |mind: &Mind| Due { next_look: mind.senses.next_look(), is_asleep: mind.asleep };
        for (slot, due) in self.slots.iter_mut().zip(&mut self.agenda) {
            if is_wanted(*due)
                && let Some(mind) = slot
            {
                if is_wanted(due_of(mind)) {
                    visit(mind);
                }
                *due = due_of(mind);
            }
        }
    }
}
