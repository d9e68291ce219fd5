//! The script's timers. They hold names and data rather than functions, so they outlive a reload.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Checked, JsonText, counter};
use crate::limits::MAX_TIMERS;

#[derive(Default)]
pub(crate) struct Timers {
    by_id: BTreeMap<u64, Timer>,
    /// Each timer's due tick and id, so that those due together ring in the order they were set.
    queue: BTreeSet<(u32, u64)>,
    last_id: u64,
    memory: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TimersImage {
    last_id: u64,
    set: Vec<Timer>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub(crate) id: u64,
    pub(crate) name: String,
    pub(crate) data: JsonText,
    due: u32,
    period: Option<u32>,
}

impl Timer {
    /// Its entries are in trees, whose nodes are about half full.
    fn memory(&self) -> usize {
        2 * size_of::<Self>() + self.name.len() + self.data.len()
    }
}

impl Timers {
    /// Sets a timer to ring at `due`, and again after each `period`.
    pub(crate) fn set(
        &mut self,
        due: u32,
        period: Option<u32>,
        name: String,
        data: JsonText,
    ) -> Checked<u64> {
        if self.by_id.len() >= MAX_TIMERS {
            return Err(format!("a room may have {MAX_TIMERS} timers"));
        }
        self.last_id += 1;
        self.insert(Timer { id: self.last_id, name, data, due, period });
        Ok(self.last_id)
    }

    pub(crate) fn next_due(&mut self, now: u32) -> Option<Timer> {
        let (_, id) = self.queue.first().filter(|(due, _)| *due <= now).copied()?;
        let timer = self.cancel(id)?;
        if let Some(period) = timer.period {
            self.insert(Timer { due: now.saturating_add(period), ..timer.clone() });
        }
        Some(timer)
    }

    /// Sets a timer that has just fallen due again, unless it repeats anyway.
    pub(crate) fn defer(&mut self, timer: Timer, due: u32) {
        if timer.period.is_none() {
            self.insert(Timer { due, ..timer });
        }
    }

    /// Keeps each timer's seconds when the tick rate changes.
    pub(super) fn change_rate(&mut self, now: u32, from: u32, to: u32) {
        let convert =
            |ticks: u32| (u64::from(ticks) * u64::from(to) / u64::from(from)).max(1) as u32;
        self.queue.clear();
        self.memory = 0;
        for (_, timer) in std::mem::take(&mut self.by_id) {
            let due = now.saturating_add(convert(timer.due.saturating_sub(now)));
            self.insert(Timer { due, period: timer.period.map(convert), ..timer });
        }
    }

    pub(super) fn image(&self) -> TimersImage {
        TimersImage { last_id: self.last_id, set: self.by_id.values().cloned().collect() }
    }

    pub(super) fn restore(&mut self, image: &TimersImage) -> Checked<()> {
        self.last_id = counter("timers", image.last_id)?;
        for timer in &image.set {
            if timer.id > self.last_id
                || timer.period == Some(0)
                || self.by_id.contains_key(&timer.id)
            {
                return Err(format!("the timer {} was never set", timer.id));
            }
            self.insert(timer.clone());
        }
        Ok(())
    }

    pub(crate) fn memory(&self) -> usize {
        self.memory
    }

    pub(crate) fn cancel(&mut self, id: u64) -> Option<Timer> {
        let timer = self.by_id.remove(&id)?;
        self.queue.remove(&(timer.due, id));
        self.memory -= timer.memory();
        Some(timer)
    }

    pub(super) fn insert(&mut self, timer: Timer) {
        self.memory += timer.memory();
        self.queue.insert((timer.due, timer.id));
        self.by_id.insert(timer.id, timer);
    }
}
