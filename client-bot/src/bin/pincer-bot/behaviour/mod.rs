//! What a bot does with each tick. Nothing here knows of sockets or the clock.

mod distance_field;
mod fight;

use pincer_protocol::{EntityId, Input, Replica, TILE, Vec2};

use crate::game::Game;
use crate::options::Style;
use crate::rng::Rng;
use crate::site::Site;
use fight::Fighter;

pub(crate) struct Behaviour {
    rng: Rng,
    fighter: Option<Fighter>,
    heading: Vec2,
    turn_at: u32,
}

impl Behaviour {
    pub(crate) fn new(style: Style, hero: EntityId, rng: Rng) -> Self {
        let fighter = (style == Style::Fight).then(|| Fighter::new(hero));
        Self { rng, fighter, heading: Vec2::ZERO, turn_at: 0 }
    }

    /// A bot with no replica sees nothing to fight, and wanders.
    pub(crate) fn input(
        &mut self,
        seq: u32,
        game: &Game,
        site: &Site,
        replica: Option<&Replica>,
    ) -> Input {
        if let (Some(fighter), Some(replica)) = (&mut self.fighter, replica) {
            return fighter.input(seq, game, site, replica, &mut self.rng);
        }
        if seq >= self.turn_at {
            self.heading = self.rng.angle().offset(TILE);
            self.turn_at = seq + self.rng.about(game.tick_rate);
        }
        Input::new(seq, self.heading)
    }
}

#[cfg(test)]
mod tests;
