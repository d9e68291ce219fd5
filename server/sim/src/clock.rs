//! Turns ticks into seconds from now, and back, for what is stored.

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) tick: u32,
    pub(crate) rate: u32,
}

impl Clock {
    pub(crate) fn seconds(self, ticks: u32) -> f64 {
        f64::from(ticks) / f64::from(self.rate)
    }

    pub(crate) fn until(self, tick: u32) -> f64 {
        self.seconds(tick.saturating_sub(self.tick))
    }

    pub(crate) fn since(self, tick: u32) -> f64 {
        self.seconds(self.tick.saturating_sub(tick))
    }

    pub(crate) fn after(self, seconds: f64) -> u32 {
        // Far enough for any rule, and it leaves room to add to.
        const MOST_TICKS: u32 = 1 << 29;
        self.tick.saturating_add(self.ticks(seconds).min(MOST_TICKS))
    }

    pub(crate) fn ago(self, seconds: f64) -> u32 {
        self.tick.saturating_sub(self.ticks(seconds))
    }

    fn ticks(self, seconds: f64) -> u32 {
        (seconds * f64::from(self.rate)).round() as u32
    }
}
