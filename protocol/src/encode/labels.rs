//! What goes with entities: heroes' names, and anyone's details and named effects.

use std::ops::Range;
use std::sync::Arc;

use crate::{EntityId, Status};

/// The heroes' names.
#[derive(Default)]
pub(super) struct Names {
    text: String,
    by_id: Vec<(EntityId, Range<usize>)>,
}

impl Names {
    pub(super) fn set<'a>(&mut self, names: impl IntoIterator<Item = (EntityId, &'a str)>) {
        self.text.clear();
        self.by_id.clear();
        for (id, name) in names {
            self.by_id.push((id, self.text.len()..self.text.len() + name.len()));
            self.text.push_str(name);
        }
        self.by_id.sort_unstable_by_key(|(id, _)| *id);
    }

    pub(super) fn of(&self, id: EntityId) -> Option<&str> {
        let index = self.by_id.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(&self.text[self.by_id[index].1.clone()])
    }
}

/// The details of the entities that have any, each a JSON object.
#[derive(Default)]
pub(super) struct DetailsById(Vec<(EntityId, Arc<str>)>);

impl DetailsById {
    pub(super) fn set(&mut self, details: impl IntoIterator<Item = (EntityId, Arc<str>)>) {
        self.0.clear();
        self.0.extend(details);
        self.0.sort_unstable_by_key(|(id, _)| *id);
    }

    #[inline]
    pub(super) fn of(&self, id: EntityId) -> Option<&str> {
        let index = self.0.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(&self.0[index].1)
    }

    /// The rising ids of the entities whose details are new, different or gone since `before`.
    pub(super) fn changed_since(&self, before: &Self) -> Vec<EntityId> {
        let mut changed = Vec::new();
        let mut old = before.0.iter().peekable();
        for (id, json) in &self.0 {
            while let Some((gone, _)) = old.next_if(|(old_id, _)| old_id < id) {
                changed.push(*gone);
            }
            // Text that has not changed is most often the same allocation, and need not be read.
            let is_same = |(_, held): &(_, Arc<str>)| Arc::ptr_eq(held, json) || held == json;
            if !old.next_if(|(old_id, _)| old_id == id).is_some_and(is_same) {
                changed.push(*id);
            }
        }
        changed.extend(old.map(|(gone, _)| *gone));
        changed
    }
}

/// The named effects of the entities that have any.
#[derive(Default)]
pub(super) struct Statuses(Vec<Status>);

impl Statuses {
    pub(super) fn set(&mut self, statuses: impl IntoIterator<Item = Status>) {
        self.0.clear();
        self.0.extend(statuses);
        self.0.sort_unstable();
    }

    #[inline]
    pub(super) fn of(&self, id: EntityId) -> &[Status] {
        Status::on(id, &self.0)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
