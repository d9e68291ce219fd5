//! What a bot does with each tick. Nothing here knows of sockets or the clock.

mod fight;
mod survey;

use pincer_protocol::{EntityId, Input, Replica, TILE, Vec2};

use crate::dice::Dice;
use crate::game::Game;
use crate::options::Style;
use crate::terrain::Terrain;
use fight::Fighter;

pub(crate) struct Brain {
    dice: Dice,
    fighter: Option<Fighter>,
    heading: Vec2,
    turn_at: u32,
}

impl Brain {
    pub(crate) fn new(style: Style, hero: EntityId, dice: Dice) -> Self {
        let fighter = (style == Style::Fight).then(|| Fighter::new(hero));
        Self { dice, fighter, heading: Vec2::ZERO, turn_at: 0 }
    }

    /// A bot with no replica sees nothing to fight, and wanders.
    pub(crate) fn input(
        &mut self,
        seq: u32,
        game: &Game,
        terrain: &Terrain,
        replica: Option<&Replica>,
    ) -> Input {
        if let (Some(fighter), Some(replica)) = (&mut self.fighter, replica) {
            return fighter.input(seq, game, terrain, replica, &mut self.dice);
        }
        if seq >= self.turn_at {
            self.heading = self.dice.angle().offset(TILE);
            self.turn_at = seq + self.dice.about(game.tick_rate);
        }
        Input::new(seq, self.heading)
    }
}

#[cfg(test)]
mod tests;
