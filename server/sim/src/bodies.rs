//! Every body in a world.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::slice::ChunksMut;

use pincer_protocol::{EntityId, Vec2};

use crate::body::steering::Steering;
use crate::body::{Body, Dose, Handle, Slot, Source};
use crate::rules::{Effect, Rules};
use crate::sightings::Sightings;
use crate::sparse_grid::SparseGrid;
use crate::veils::Veils;

#[derive(Default)]
pub(crate) struct Bodies {
    slots: Vec<Option<Body>>,
    vacant: Vec<Slot>,
    by_id: BTreeMap<EntityId, Slot>,
    /// Those that have appeared or been teleported since the spatial index was built.
    unindexed: SparseGrid<Slot>,
    /// Whether a body has died, left, vanished or changed sides since targets were last checked.
    pub(crate) has_lost_targets: bool,
    /// Whether one has vanished or changed sides, which cannot wait for the end of the next tick.
    pub(crate) has_team_changes: bool,
    /// Whether any may have a timed effect. Most games can so skip a pass over all.
    pub(crate) has_effects: bool,
    /// Those of items too.
    pub(crate) veils: Veils,
    /// `None` unless the map has fog.
    pub(crate) sightings: Option<Sightings>,
}

impl Bodies {
    /// Gives a body a slot, at `at`.
    pub(crate) fn insert(&mut self, mut body: Body, at: Vec2, tick: u32) -> Handle {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            let slot = self.slots.len();
            add_slots(&mut self.slots, slot + 1);
            slot as Slot
        });
        let handle = Handle { slot, ..body.handle };
        body.handle = handle;
        self.has_effects |= !body.effects.is_empty();
        self.slots[slot as usize] = Some(body);
        self.by_id.insert(handle.id, slot);
        self.teleport(slot, at, tick);
        handle
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Option<Body> {
        let body = self.slots.get_mut(handle.slot as usize)?.take_if(|it| it.handle == handle)?;
        self.by_id.remove(&handle.id);
        self.unindexed.remove(handle.id, body.at);
        self.vacant.push(handle.slot);
        self.has_lost_targets |= body.is_alive();
        Some(body)
    }

    /// Moves a body without its having walked there.
    pub(crate) fn teleport(&mut self, slot: Slot, to: Vec2, tick: u32) {
        let body = &mut self[slot];
        let (id, from) = (body.handle.id, body.at);
        (body.at, body.was_at, body.drift, body.rush) = (to, to, Vec2::ZERO, None);
        (body.steering, body.placed, body.is_unindexed) = (Steering::default(), tick, true);
        self.unindexed.remove(id, from);
        self.unindexed.insert(id, to, slot);
    }

    /// Lays an effect on a living body; see [`Body::add_effect`].
    pub(crate) fn add_effect(
        &mut self,
        on: Handle,
        effect: Effect,
        dose: Dose,
        source: Source,
        tick: u32,
    ) -> bool {
        self.has_effects = true;
        self.get_mut(on)
            .is_some_and(|it| it.is_alive() && it.add_effect(effect, dose, source, tick))
    }

    pub(crate) fn has_unindexed(&self) -> bool {
        !self.unindexed.is_empty()
    }

    /// The unindexed bodies within `distance` of `at` each way, and some that are a little farther.
    pub(crate) fn unindexed_around(&self, at: Vec2, distance: i32) -> impl Iterator<Item = &Body> {
        self.unindexed.around(at, distance).map(|&slot| &self[slot])
    }

    /// Call when the spatial index is rebuilt.
    pub(crate) fn mark_indexed(&mut self) {
        for slot in self.unindexed.drain() {
            self[slot].is_unindexed = false;
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.slots.len() + self.unindexed.len()
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn find(&self, id: EntityId) -> Option<&Body> {
        self.in_slot(*self.by_id.get(&id)?)
    }

    pub(crate) fn handle_of(&self, id: EntityId) -> Option<Handle> {
        self.find(id).map(|body| body.handle)
    }

    pub(crate) fn find_living(&self, id: EntityId) -> Option<Handle> {
        self.find(id).filter(|body| body.is_alive()).map(|body| body.handle)
    }

    /// Any slot will do, even one of another world.
    #[inline]
    pub(crate) fn in_slot(&self, slot: Slot) -> Option<&Body> {
        self.slots.get(slot as usize)?.as_ref()
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Option<&Body> {
        self.in_slot(handle.slot).filter(|body| body.handle == handle)
    }

    #[inline]
    pub(crate) fn living(&self, handle: Handle) -> Option<&Body> {
        self.get(handle).filter(|body| body.is_alive())
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Body> {
        self.slots.get_mut(handle.slot as usize)?.as_mut().filter(|body| body.handle == handle)
    }

    /// What each slot holds.
    pub(crate) fn by_slot(&self) -> impl Iterator<Item = Option<&Body>> {
        self.slots.iter().map(Option::as_ref)
    }

    /// In order of slot.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Body> {
        self.slots.iter().flatten()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.slots.iter_mut().flatten()
    }

    /// What each slot holds, in runs of `length` slots.
    pub(crate) fn runs(&mut self, length: usize) -> ChunksMut<'_, Option<Body>> {
        self.slots.chunks_mut(length)
    }

    /// Whether a script has hidden `body` from `viewer`.
    #[inline]
    pub(crate) fn is_hidden_from(&self, body: &Body, viewer: &Body) -> bool {
        let (veils, id, team) = (&self.veils, body.handle.id, viewer.side.team);
        !veils.is_empty()
            && !match viewer.is_hero() {
                true => veils.shows(id, Some(team), Some(viewer.handle.id)),
                false => veils.shows_monsters(id, team),
            }
    }

    /// A body's target, unless that has died, left, vanished or stopped being an enemy.
    #[inline]
    pub(crate) fn target_of(&self, body: &Body, rules: &Rules) -> Option<Handle> {
        let is_enemy = |other: &Body| {
            body.side.is_hostile_to(other, rules) && !self.is_hidden_from(other, body)
        };
        body.target.filter(|&it| !self.has_lost_targets || self.living(it).is_some_and(is_enemy))
    }

    /// Makes everyone forget the targets that are lost. It takes one pass however many are.
    pub(crate) fn drop_lost_targets(&mut self, rules: &Rules) {
        if !self.has_lost_targets {
            return;
        }
        for slot in 0..self.slots.len() as Slot {
            if let Some(body) = self.in_slot(slot).filter(|body| body.target.is_some())
                && self.target_of(body, rules).is_none()
            {
                self[slot].drop_target();
            }
        }
        (self.has_lost_targets, self.has_team_changes) = (false, false);
    }
}

/// Lengthens a table of large records. It grows by an eighth, where doubling would waste more than
/// all else that a small world holds.
pub(crate) fn add_slots<T>(slots: &mut Vec<Option<T>>, count: usize) {
    if count > slots.capacity() {
        slots.reserve_exact(count + count / 8 - slots.len());
    }
    slots.resize_with(count, || None);
}

/// For slots that are known to be taken.
impl Index<Slot> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, slot: Slot) -> &Body {
        self.in_slot(slot).expect("the slot holds a body")
    }
}

impl IndexMut<Slot> for Bodies {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Body {
        self.slots[slot as usize].as_mut().expect("the slot holds a body")
    }
}
