//! From seconds to ticks.

use pincer_protocol::to_units;

/// Converts what depends on the tick rate.
#[derive(Clone, Copy)]
pub struct Clock {
    /// Ticks a second.
    pub tick_rate: u32,
}

impl Clock {
    /// A positive time is at least one tick.
    pub fn ticks(self, seconds: f64) -> u32 {
        ((seconds * f64::from(self.tick_rate)).round() as u32).max(u32::from(seconds > 0.0))
    }

    /// Tiles a second as units a tick. A positive speed is at least one unit.
    pub fn units_per_tick(self, speed: f64) -> i32 {
        to_units(speed / f64::from(self.tick_rate)).max(i32::from(speed > 0.0))
    }
}
