//! What is due to appear or to go, and when.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::EntityId;

use crate::body::Handle;
use crate::monster::SpawnSource;
use crate::rules::KindId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Task {
    RemoveCorpse(Handle),
    Revive(Handle),
    /// Replaces the monster or the item of that id.
    Spawn(SpawnSource, EntityId),
    Expire(EntityId),
}

/// It has at most two entries for each entity, because those of one that leaves are cancelled.
#[derive(Default, Hash)]
pub(super) struct Schedule {
    by_tick: BTreeSet<(u32, Task)>,
    by_task: BTreeMap<Task, u32>,
}

impl Schedule {
    pub(super) fn len(&self) -> usize {
        self.by_tick.len()
    }

    /// With no tick it never happens. Either way an earlier plan for the same task is dropped.
    pub(super) fn plan(&mut self, tick: Option<u32>, task: Task) {
        self.cancel(task);
        if let Some(tick) = tick {
            self.by_tick.insert((tick, task));
            self.by_task.insert(task, tick);
        }
    }

    pub(super) fn due(&self, task: Task) -> Option<u32> {
        self.by_task.get(&task).copied()
    }

    /// Each replacement that is to come: when, why, and for which id.
    pub(super) fn spawns(&self) -> impl Iterator<Item = (u32, SpawnSource, EntityId)> {
        self.by_tick.iter().filter_map(|&(tick, task)| match task {
            Task::Spawn(source, id) => Some((tick, source, id)),
            _ => None,
        })
    }

    /// Returns when it was due.
    pub(super) fn cancel(&mut self, task: Task) -> Option<u32> {
        let tick = self.by_task.remove(&task)?;
        self.by_tick.remove(&(tick, task));
        Some(tick)
    }

    /// Cancels the return of a hero's dead pets, and lists each with its tick and its old id.
    pub(super) fn cancel_pets(&mut self, owner: Handle) -> Vec<(u32, KindId, EntityId)> {
        let pet = |kind, id| Task::Spawn(SpawnSource::Pet { owner, kind }, id);
        let planned =
            self.by_task.range(pet(0, EntityId(0))..=pet(KindId::MAX, EntityId(u32::MAX)));
        let pets: Vec<_> = planned
            .filter_map(|(&task, &tick)| match task {
                Task::Spawn(SpawnSource::Pet { kind, .. }, id) => Some((tick, kind, id)),
                _ => None,
            })
            .collect();
        for &(_, kind, id) in &pets {
            self.cancel(pet(kind, id));
        }
        pets
    }

    /// Takes the next task that is due by `tick`.
    pub(super) fn take_due(&mut self, tick: u32) -> Option<Task> {
        let &(_, task) = self.by_tick.first().filter(|(due, _)| *due <= tick)?;
        self.cancel(task);
        Some(task)
    }
}
