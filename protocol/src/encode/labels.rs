//! What goes with entities: heroes' names, and anyone's details and named effects.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{EntityId, Status};

/// A text for each of some entities. Frames share it, so it costs a tick nothing unless it changes.
#[derive(Clone, Debug, Default)]
pub struct Texts(Option<Arc<BTreeMap<EntityId, Arc<str>>>>);

impl Texts {
    /// An entity's text.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&str> {
        self.0.as_ref()?.get(&id).map(|text| &**text)
    }

    /// Gives an entity a text, or takes its text away.
    pub fn set(&mut self, id: EntityId, text: Option<&str>) {
        if self.get(id) != text {
            let texts = Arc::make_mut(self.0.get_or_insert_default());
            match text {
                Some(text) => texts.insert(id, text.into()),
                None => texts.remove(&id),
            };
        }
    }

    /// The entities that have one, by rising id.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.iter().map(|(&id, _)| id)
    }

    fn iter(&self) -> impl Iterator<Item = (&EntityId, &Arc<str>)> {
        self.0.iter().flat_map(|texts| texts.iter())
    }

    /// The rising ids of the entities whose text is new, different or gone since `before`.
    pub(super) fn changed_since(&self, before: &Self) -> Vec<EntityId> {
        let mut changed = Vec::new();
        if self.0.as_ref().map(Arc::as_ptr) == before.0.as_ref().map(Arc::as_ptr) {
            return changed;
        }
        let mut old = before.iter().peekable();
        for (id, text) in self.iter() {
            while let Some((gone, _)) = old.next_if(|&(old_id, _)| old_id < id) {
                changed.push(*gone);
            }
            // Text that has not changed is most often the same allocation, and need not be read.
            let is_same = |(_, held): (_, &Arc<str>)| Arc::ptr_eq(held, text) || held == text;
            if !old.next_if(|&(old_id, _)| old_id == id).is_some_and(is_same) {
                changed.push(*id);
            }
        }
        changed.extend(old.map(|(gone, _)| *gone));
        changed
    }
}

impl<T: Into<Arc<str>>> FromIterator<(EntityId, T)> for Texts {
    fn from_iter<I: IntoIterator<Item = (EntityId, T)>>(texts: I) -> Self {
        Self(Some(Arc::new(texts.into_iter().map(|(id, text)| (id, text.into())).collect())))
    }
}

/// The named effects of the entities that have any.
#[derive(Default)]
pub(super) struct Statuses(Vec<Status>);

impl Statuses {
    pub(super) fn new(mut statuses: Vec<Status>) -> Self {
        statuses.sort_unstable();
        Self(statuses)
    }

    #[inline]
    pub(super) fn of(&self, id: EntityId) -> &[Status] {
        Status::on(id, &self.0)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
