//! Each monster's mind, found by its body's slot.

use super::mind::Mind;
use crate::body::Handle;

#[derive(Default)]
pub(super) struct Minds {
    minds: Vec<Mind>,
    /// By slot. A mind is large, so a pass skips those that have nothing to do by this alone.
    agenda: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Into `minds`, and past its end for a slot with no monster.
    index: u32,
    due: Due,
}

/// What a mind had to do when a pass last left it.
#[derive(Clone, Copy)]
struct Due {
    next_look: u32,
    is_asleep: bool,
}

impl Entry {
    const VACANT: Self = Self { index: u32::MAX, due: Due::NEVER };
}

impl Due {
    const NEVER: Self = Self { next_look: u32::MAX, is_asleep: true };
    /// For one that may have been changed since, which has the next pass ask the mind itself.
    const UNKNOWN: Self = Self { next_look: 0, is_asleep: false };

    fn of(mind: &Mind) -> Self {
        Self { next_look: mind.senses.next_look(), is_asleep: mind.asleep }
    }
}

impl Minds {
    /// How many slots there are, in use or not.
    pub(super) fn capacity(&self) -> usize {
        self.agenda.len()
    }

    pub(super) fn insert(&mut self, mind: Mind) {
        let slot = mind.body.slot as usize;
        if self.agenda.len() <= slot {
            self.agenda.resize(slot + 1, Entry::VACANT);
        }
        self.agenda[slot] = Entry { index: self.minds.len() as u32, due: Due::UNKNOWN };
        self.minds.push(mind);
    }

    pub(super) fn remove(&mut self, monster: Handle) -> Option<Mind> {
        self.get(monster)?;
        let entry = std::mem::replace(&mut self.agenda[monster.slot as usize], Entry::VACANT);
        let mind = self.minds.swap_remove(entry.index as usize);
        if let Some(moved) = self.minds.get(entry.index as usize) {
            self.agenda[moved.body.slot as usize].index = entry.index;
        }
        Some(mind)
    }

    pub(super) fn get(&self, monster: Handle) -> Option<&Mind> {
        let entry = self.agenda.get(monster.slot as usize)?;
        self.minds.get(entry.index as usize).filter(|mind| mind.body == monster)
    }

    pub(super) fn get_mut(&mut self, monster: Handle) -> Option<&mut Mind> {
        let entry = self.agenda.get_mut(monster.slot as usize)?;
        let mind = self.minds.get_mut(entry.index as usize)?;
        entry.due = Due::UNKNOWN;
        (mind.body == monster).then_some(mind)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Mind> {
        self.agenda.iter().filter_map(|entry| self.minds.get(entry.index as usize))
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
        for entry in &mut self.agenda {
            if is_wanted(entry.due)
                && let Some(mind) = self.minds.get_mut(entry.index as usize)
            {
                if is_wanted(Due::of(mind)) {
                    visit(mind);
                }
                entry.due = Due::of(mind);
            }
        }
    }
}
