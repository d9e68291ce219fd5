//! Abilities: attacks, spells and dashes.

use super::Effect;

/// An attack, a spell or a dash.
#[derive(Clone, Debug, Hash)]
pub struct Ability {
    /// Its name in the game file.
    pub name: String,
    /// What it touches.
    pub shape: Shape,
    /// How far it reaches, from the user's edge to the target's. A box does not use it.
    pub range: i32,
    /// Health that a hit takes.
    pub damage: u32,
    /// Health that a hit gives back.
    pub heal: u32,
    /// The time from its start to the blow.
    pub windup: u32,
    /// The time from the blow to the next start.
    pub cooldown: u32,
    /// How long after the blow an arc, a circle or a box goes on hitting.
    pub active: u32,
    /// Whom it touches.
    pub affects: Affects,
    /// Whether it also lands on its user.
    pub include_self: bool,
    /// Whether a hero uses it unasked.
    pub auto: bool,
    /// How long the target can do nothing.
    pub stagger: u32,
    /// How far the target is thrown.
    pub knockback: i32,
    /// What a hit leaves on the target.
    pub effects: Vec<Effect>,
}

impl Ability {
    /// Whether it gives allies health, at once or over time.
    pub(crate) fn heals(&self) -> bool {
        let heals_over_time = self.effects.iter().any(|effect| effect.heal > 0);
        self.affects == Affects::Allies && (self.heal > 0 || heals_over_time)
    }
}

/// The area that an ability touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A slice of a circle, toward the aim.
    Arc {
        /// Half its width, in 65,536ths of a turn.
        half_angle: i32,
    },
    /// All round the user.
    Circle,
    /// A rectangle centred on the user and never turned, against the target's bounding square.
    Box {
        /// Its whole width and height.
        size: pincer_protocol::Vec2,
    },
    /// Projectiles.
    Bolt {
        /// How far one flies in a tick; at least 1.
        step: i32,
        /// How many are shot at once.
        count: u32,
        /// The angle between the outermost two, in 65,536ths of a turn.
        spread: i32,
        /// How many bodies one passes through before the next stops it.
        pierce: u32,
    },
    /// The user rushes `range` toward the aim, and hits what it touches.
    Dash {
        /// How far it rushes in a tick; at least 1.
        step: i32,
    },
}

/// Whom an ability touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Affects {
    /// Those to whom the user's team is hostile.
    Enemies,
    /// The user's own team.
    Allies,
}
