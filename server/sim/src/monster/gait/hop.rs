//! The gait `hop`: a parabola, then a rest of a length drawn for each hop.

use super::{Step, straight};
use crate::body::steering::Mobility;
use crate::monster::Actor;
use crate::monster::route::Heading;
use crate::rng::Rng;
use crate::rules::Hop;

pub(in crate::monster) struct Hopper {
    hop: Hop,
    rest_until: u32,
    /// How many ticks of the present hop have passed; zero on the ground.
    airborne: u32,
}

impl Hopper {
    pub(super) fn new(hop: Hop, rng: &mut Rng, tick: u32) -> Self {
        Self { hop, rest_until: tick + rng.between(hop.rest[0], hop.rest[1]), airborne: 0 }
    }

    pub(super) fn is_on_ground(&self) -> bool {
        self.airborne == 0
    }

    pub(super) fn step(&mut self, actor: &Actor, heading: Option<&Heading>, rng: &mut Rng) -> Step {
        let was_airborne = !self.is_on_ground();
        let z = self.rise(actor.world.tick, true, rng);
        let share = if was_airborne || !self.is_on_ground() { 1000 } else { self.hop.ground };
        Step { z, ..Step::new(straight(actor, heading, share), Mobility::Free) }
    }

    /// Takes the hop through one tick, and returns the height.
    pub(super) fn rise(&mut self, tick: u32, may_take_off: bool, rng: &mut Rng) -> i32 {
        if !self.is_on_ground() || (may_take_off && tick > self.rest_until) {
            self.airborne = (self.airborne + 1) % self.hop.air;
            if self.is_on_ground() {
                self.rest_until = tick + rng.between(self.hop.rest[0], self.hop.rest[1]);
            }
        }
        let share = f64::from(self.airborne) / f64::from(self.hop.air);
        (4.0 * f64::from(self.hop.height) * share * (1.0 - share)).ceil() as i32
    }
}
