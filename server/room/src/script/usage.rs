//! What each listener costs. A call only adds to its own listener's sums, which the host collects.

use std::time::Duration;

use super::{Hook, Script};

/// The cost of some calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// How many there were.
    pub calls: u64,
    /// As the limits count them.
    pub steps: u64,
    /// By the clock.
    pub time: Duration,
}

/// What tells one listener from another, in every room.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListenerId {
    /// As in `pincer.on`.
    pub hook: &'static str,
    /// The name that it asked for, or nothing.
    pub name: String,
    /// The file and line that added it.
    pub source: String,
}

impl Usage {
    pub(super) fn add_call(&mut self, steps: u64, time: Duration) {
        self.calls += 1;
        self.steps += steps;
        self.time += time;
    }
}

impl Script {
    /// The listeners that have run since this was last called.
    pub(crate) fn take_usage(&mut self) -> Vec<(ListenerId, Usage)> {
        let mut taken = Vec::new();
        for hook in Hook::all() {
            for listener in self.listeners.of_mut(hook).iter_mut().filter(|it| it.usage.calls > 0) {
                let name = listener.only.clone().unwrap_or_default();
                let id =
                    ListenerId { hook: hook.name(), name, source: listener.location.to_string() };
                taken.push((id, std::mem::take(&mut listener.usage)));
            }
        }
        taken
    }
}
