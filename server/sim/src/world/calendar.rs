//! What is due to appear or to go, and when.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::EntityId;

use crate::body::Handle;
use crate::monster::Origin;
use crate::rules::KindId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Appointment {
    Bury(Handle),
    Revive(Handle),
    /// Replaces the monster or the item of that id.
    Spawn(Origin, EntityId),
    Expire(EntityId),
}

/// It has at most two entries for each entity, because those of one that leaves are cancelled.
#[derive(Default, Hash)]
pub(super) struct Calendar {
    by_tick: BTreeSet<(u32, Appointment)>,
    by_appointment: BTreeMap<Appointment, u32>,
}

impl Calendar {
    pub(super) fn len(&self) -> usize {
        self.by_tick.len()
    }

    /// With no tick it never happens. Either way an earlier plan for the same appointment is dropped.
    pub(super) fn plan(&mut self, tick: Option<u32>, appointment: Appointment) {
        self.cancel(appointment);
        if let Some(tick) = tick {
            self.by_tick.insert((tick, appointment));
            self.by_appointment.insert(appointment, tick);
        }
    }

    pub(super) fn due(&self, appointment: Appointment) -> Option<u32> {
        self.by_appointment.get(&appointment).copied()
    }

    /// Returns when it was due.
    pub(super) fn cancel(&mut self, appointment: Appointment) -> Option<u32> {
        let tick = self.by_appointment.remove(&appointment)?;
        self.by_tick.remove(&(tick, appointment));
        Some(tick)
    }

    /// Cancels the return of a hero's dead pets, and lists each with its tick and its old id.
    pub(super) fn cancel_pets(&mut self, owner: Handle) -> Vec<(u32, KindId, EntityId)> {
        let pet = |kind, id| Appointment::Spawn(Origin::Pet { owner, kind }, id);
        let planned =
            self.by_appointment.range(pet(0, EntityId(0))..=pet(KindId::MAX, EntityId(u32::MAX)));
        let pets: Vec<_> = planned
            .filter_map(|(&appointment, &tick)| match appointment {
                Appointment::Spawn(Origin::Pet { kind, .. }, id) => Some((tick, kind, id)),
                _ => None,
            })
            .collect();
        for &(_, kind, id) in &pets {
            self.cancel(pet(kind, id));
        }
        pets
    }

    /// Takes the next appointment that is due by `tick`.
    pub(super) fn take_due(&mut self, tick: u32) -> Option<Appointment> {
        let &(_, appointment) = self.by_tick.first().filter(|(due, _)| *due <= tick)?;
        self.cancel(appointment);
        Some(appointment)
    }
}
