//! What is in the air and on the ground, as it is stored.
//!
//! It is only read under the rules that it was made under, but may be damaged.

use pincer_protocol::limits::{MAX_AREAS, MAX_BOLTS};
use serde::{Deserialize, Serialize};

use super::Combat;
use super::area::AreaImage;
use super::blow::BlowImage;
use super::bolt::BoltImage;
use crate::clock::Clock;
use crate::world_view::WorldView;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BlowsImage {
    bolts: Vec<BoltImage>,
    areas: Vec<AreaImage>,
    /// Those that a script has asked to land.
    orders: Vec<BlowImage>,
}

impl Combat {
    /// `clock` is the room's. What a world that lags behind it would skip is left out.
    pub(crate) fn image(&self, world: &WorldView, clock: Clock) -> BlowsImage {
        let (rules, is_running) = (world.rules(), world.tick == clock.tick);
        let orders = self.orders.iter().filter(|(ordered, _)| *ordered >= clock.tick);
        BlowsImage {
            bolts: if is_running { self.bolts.image(rules, clock) } else { Vec::new() },
            areas: self.areas.image(rules, clock),
            orders: orders.map(|(_, blow)| blow.image(rules)).collect(),
        }
    }

    /// Bolts and areas get new ids.
    pub(crate) fn resume(&mut self, image: &BlowsImage, world: &WorldView, clock: Clock) {
        for bolt in image.bolts.iter().take(MAX_BOLTS) {
            self.bolts.resume(bolt, &self.ids, world, clock);
        }
        for area in image.areas.iter().take(MAX_AREAS) {
            self.areas.resume(area, &self.ids, world, clock);
        }
        for blow in image.orders.iter().filter_map(|it| it.read(world)) {
            self.order(blow, clock.tick);
        }
    }
}
