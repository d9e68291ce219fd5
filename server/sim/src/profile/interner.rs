//! Lets monsters that a script has changed alike share one profile, as those of one wave often are.
//! A tick reads each waking monster's profile, so copies cost time as well as memory.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::Profile;

const KEPT: usize = 16;

/// The profiles that were made last, the latest first.
#[derive(Default)]
pub(crate) struct Interner(VecDeque<Weak<Profile>>);

impl Interner {
    /// Swaps a profile that has just been changed for an equal one, if there is one.
    pub(crate) fn intern(&mut self, profile: &mut Arc<Profile>) {
        self.0.retain(|known| known.strong_count() > 0);
        match self.0.iter().filter_map(Weak::upgrade).find(|known| known == profile) {
            Some(known) => *profile = known,
            None => {
                self.0.truncate(KEPT - 1);
                self.0.push_front(Arc::downgrade(profile));
            }
        }
    }
}
