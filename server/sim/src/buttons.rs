//! The changes in a player's buttons that are still to be reported.

use pincer_protocol::EntityId;

use crate::events::{EventQueue, ScriptEvent};

#[derive(Default)]
pub(crate) struct Buttons {
    held: u32,
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
struct Change {
    buttons: u32,
    pressed: u32,
    released: u32,
}

impl Buttons {
    /// Notes an input's buttons. Past `most` changes, the rest are folded into the last, so that a
    /// flood of inputs gains nothing and loses no press.
    pub(crate) fn set(&mut self, buttons: u32, most: u32) {
        let held = std::mem::replace(&mut self.held, buttons);
        if buttons == held {
            return;
        }
        let (pressed, released) = (buttons & !held, held & !buttons);
        let is_full = self.changes.len() >= most as usize;
        match self.changes.last_mut().filter(|_| is_full) {
            Some(last) => {
                let (pressed, released) = (last.pressed | pressed, last.released | released);
                *last = Change { buttons, pressed, released };
            }
            None => self.changes.push(Change { buttons, pressed, released }),
        }
    }

    /// Those that were last reported as held.
    pub(crate) fn reported(&self) -> u32 {
        self.changes.first().map_or(self.held, |it| it.buttons ^ it.pressed ^ it.released)
    }

    /// Takes these to be held, and known to be.
    pub(crate) fn resume(&mut self, held: u32) {
        self.held = held;
    }

    #[inline]
    pub(crate) fn report(&mut self, hero: EntityId, events: &mut EventQueue) {
        if self.changes.is_empty() {
            return;
        }
        for Change { buttons, pressed, released } in self.changes.drain(..) {
            events.raise(ScriptEvent::Buttons { hero, buttons, pressed, released });
        }
    }
}
