//! The part of a hero or a monster that others can see and touch.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use pincer_protocol::limits::MAX_ABILITIES_PER_KIND;
pub(crate) use pincer_protocol::movement::Rush;
use pincer_protocol::{EntityId, State, TILE, Vec2};

use crate::combat::Affliction;
use crate::crowd::Footwork;
use crate::rules::{AbilityId, HERO, KindId, Rules, TeamId};

/// A body's place in [`Bodies`]. Slots are used again; ids are not.
pub(crate) type Slot = u32;

/// Refers to a body, and to nothing once that body has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub(crate) id: EntityId,
    pub(crate) slot: Slot,
}

pub(crate) struct Body {
    pub(crate) handle: Handle,
    pub(crate) kind: KindId,
    pub(crate) team: TeamId,
    pub(crate) radius: i32,
    /// How far it walks in a tick, timed effects included.
    pub(crate) step: i32,
    pub(crate) health: u32,
    pub(crate) at: Vec2,
    /// Where it was when this tick began.
    pub(crate) was_at: Vec2,
    /// Its recent movement in a tick, smoothed because a player's inputs come in bursts.
    pub(crate) drift: Vec2,
    pub(crate) z: i32,
    /// A direction, of any length.
    pub(crate) facing: Vec2,
    pub(crate) target: Option<Handle>,
    /// What its mind last chose to do; see [`Body::state`].
    pub(crate) stance: State,
    pub(crate) asleep: bool,
    pub(crate) winding_up: Option<AbilityId>,
    /// The first tick in which it can act again.
    pub(crate) staggered_until: u32,
    /// Counts staggers and deaths, each of which voids what it had begun.
    pub(crate) interruptions: u32,
    pub(crate) rush: Option<Rush>,
    pub(crate) footwork: Footwork,
    /// For each of its kind's abilities, the first tick in which it can be begun.
    pub(crate) ready_at: [u32; MAX_ABILITIES_PER_KIND],
    pub(crate) afflictions: Vec<Affliction>,
}

impl Body {
    pub(crate) fn new(handle: Handle, kind: KindId, rules: &Rules, at: Vec2) -> Self {
        let stats = rules.kind(kind);
        Self {
            handle,
            kind,
            team: stats.team,
            radius: stats.radius,
            step: stats.step,
            health: stats.health,
            at,
            was_at: at,
            drift: Vec2::ZERO,
            z: 0,
            facing: Vec2::new(TILE, 0),
            target: None,
            stance: State::Idle,
            asleep: false,
            winding_up: None,
            staggered_until: 0,
            interruptions: 0,
            rush: None,
            footwork: Footwork::default(),
            ready_at: [0; MAX_ABILITIES_PER_KIND],
            afflictions: Vec::new(),
        }
    }

    /// The state that the world shows. It is derived here and stored nowhere, so it cannot
    /// disagree with what the body does.
    pub(crate) fn state(&self, tick: u32) -> State {
        match self.stance {
            _ if !self.is_alive() => State::Dead,
            _ if self.is_staggered(tick) => State::Stagger,
            _ if self.winding_up.is_some() => State::Attack,
            State::Chase | State::Flank | State::Flee if self.target.is_none() => State::Idle,
            stance => stance,
        }
    }

    pub(crate) fn is_hero(&self) -> bool {
        self.kind == HERO
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub(crate) fn is_staggered(&self, tick: u32) -> bool {
        tick < self.staggered_until
    }

    /// Whether it is in command of its legs and arms.
    pub(crate) fn can_act(&self, tick: u32) -> bool {
        self.is_alive() && !self.is_staggered(tick) && self.rush.is_none()
    }

    pub(crate) fn face(&mut self, direction: Vec2) {
        if direction != Vec2::ZERO {
            self.facing = direction;
        }
    }

    /// Moves it without its having walked there.
    pub(crate) fn teleport(&mut self, to: Vec2) {
        (self.at, self.was_at, self.drift, self.rush) = (to, to, Vec2::ZERO, None);
        self.footwork = Footwork::default();
    }
}

/// Every body in a world.
#[derive(Default)]
pub(crate) struct Bodies {
    slots: Vec<Option<Body>>,
    vacant: Vec<Slot>,
    by_id: BTreeMap<EntityId, Slot>,
    last_id: u32,
    /// Whether a living body has gone since targets were last checked.
    has_lost_one: bool,
}

impl Bodies {
    /// An id that has never been used, for a body or a bolt.
    pub(crate) fn new_id(&mut self) -> EntityId {
        self.last_id = self.last_id.checked_add(1).expect("the room has used all its ids");
        EntityId(self.last_id)
    }

    pub(crate) fn add(&mut self, kind: KindId, rules: &Rules, at: Vec2) -> Handle {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as Slot - 1
        });
        let handle = Handle { id: self.new_id(), slot };
        self.slots[slot as usize] = Some(Body::new(handle, kind, rules, at));
        self.by_id.insert(handle.id, slot);
        handle
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        if self.by_id.remove(&handle.id).is_some() {
            self.has_lost_one |=
                self.slots[handle.slot as usize].take().is_some_and(|body| body.is_alive());
            self.vacant.push(handle.slot);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn find(&self, id: EntityId) -> Option<&Body> {
        self.in_slot(*self.by_id.get(&id)?)
    }

    pub(crate) fn in_slot(&self, slot: Slot) -> Option<&Body> {
        self.slots[slot as usize].as_ref()
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Body> {
        self.in_slot(handle.slot).filter(|body| body.handle == handle)
    }

    pub(crate) fn living(&self, handle: Handle) -> Option<&Body> {
        self.get(handle).filter(|body| body.is_alive())
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Body> {
        self.slots[handle.slot as usize].as_mut().filter(|body| body.handle == handle)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Body> {
        self.slots.iter().flatten()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.slots.iter_mut().flatten()
    }

    /// Makes everyone forget a target that has died or left. It takes one pass however many have.
    pub(crate) fn drop_lost_targets(&mut self, any_have_died: bool) {
        if !(std::mem::take(&mut self.has_lost_one) || any_have_died) {
            return;
        }
        for slot in 0..self.slots.len() as Slot {
            let target = self.in_slot(slot).and_then(|body| body.target);
            if target.is_some_and(|target| self.living(target).is_none()) {
                self[slot].target = None;
            }
        }
    }
}

/// For slots that are known to be taken.
impl Index<Slot> for Bodies {
    type Output = Body;

    fn index(&self, slot: Slot) -> &Body {
        self.in_slot(slot).expect("the slot holds a body")
    }
}

impl IndexMut<Slot> for Bodies {
    fn index_mut(&mut self, slot: Slot) -> &mut Body {
        self.slots[slot as usize].as_mut().expect("the slot holds a body")
    }
}
