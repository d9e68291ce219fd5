//! Abilities: attacks, spells and dashes.

use pincer_protocol::TILE;

use super::{AbilityId, Effect};

/// An attack, a spell or a dash.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Ability {
    /// Its name in the game file.
    pub name: String,
    /// What it touches.
    pub shape: Shape,
    /// Where it lands.
    pub origin: Origin,
    /// How far it reaches, from the user's edge to the target's. A box round its user has none.
    pub range: i32,
    /// The mana that it takes as it begins.
    pub cost: u32,
    /// The mana that each blow of a channel takes, after the first.
    pub upkeep: u32,
    /// Health that a hit takes.
    pub damage: u32,
    /// Health that a hit gives back.
    pub heal: u32,
    /// The time from its start to the blow.
    pub windup: u32,
    /// The time from the blow to the next start.
    pub cooldown: u32,
    /// How long after a blow a shape that does not move goes on hitting.
    pub active: u32,
    /// The time from the blow to its landing.
    pub delay: u32,
    /// How long it stays where it landed.
    pub linger: u32,
    /// How long its user goes on repeating the blow.
    pub channel: u32,
    /// Whether a player must keep asking for a channel.
    pub hold: bool,
    /// The time between blows while it lingers or is channelled; at least 1.
    pub every: u32,
    /// How far each of those is turned from the last, in 65,536ths of a turn.
    pub turn: i32,
    /// What lands where it ends. No chain of these is a loop, and none is a dash.
    pub on_end: Option<AbilityId>,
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
    /// Whether it gives its own side health, at once or over time.
    pub(crate) fn heals(&self) -> bool {
        let heals_over_time = self.effects.iter().any(|effect| effect.heal > 0);
        self.affects != Affects::Enemies && (self.heal > 0 || heals_over_time)
    }

    /// Whether it is for use on enemies.
    pub(crate) fn is_attack(&self) -> bool {
        self.affects == Affects::Enemies && !self.only_dodges()
    }

    /// Whether it is a roll that does nothing to those in its way.
    pub(crate) fn only_dodges(&self) -> bool {
        matches!(self.shape, Shape::Dash { dodge: true, .. })
            && (self.damage, self.heal, self.stagger, self.knockback) == (0, 0, 0, 0)
            && self.effects.is_empty()
    }

    /// Whether its shape is a bolt.
    pub fn is_bolt(&self) -> bool {
        matches!(self.shape, Shape::Bolt { .. })
    }

    /// Whether what blocks shots keeps it from its target.
    pub(crate) fn flies(&self) -> bool {
        self.origin == Origin::Aim || matches!(self.shape, Shape::Bolt { .. } | Shape::Line { .. })
    }

    /// Whether its shape is a dash.
    pub fn is_dash(&self) -> bool {
        matches!(self.shape, Shape::Dash { .. })
    }

    /// Whether its blow leaves the user, and has a place of its own on the ground.
    pub fn is_placed(&self) -> bool {
        self.origin == Origin::Aim || self.delay > 0 || self.linger > 0
    }

    /// Whether it hits those whom a shape round its user touches.
    pub(crate) fn sweeps(&self) -> bool {
        !(self.is_bolt() || self.is_placed() || self.affects == Affects::User || self.only_dodges())
    }

    /// How far its shape reaches from the middle, when dealt from a body of this radius, or with 0
    /// from a point. Round its user, a circle that has both goes by `range`, and not by `radius`.
    pub(crate) fn size(&self, from: i32) -> i32 {
        match self.shape {
            Shape::Circle { radius: Some(radius) }
                if from == 0 || self.range == 0 || self.is_placed() =>
            {
                radius
            }
            // A round body does not fit into a corner, so a giant's swing crosses the gap that this
            // leaves to a hero there: (R - r) √2 - (R + r), and a little more.
            Shape::Arc { .. } | Shape::Circle { .. } => {
                from + self.range.max(from * 7 / 16 - TILE * 2 / 3)
            }
            _ => from + self.range,
        }
    }

    /// How far from the centre of a user of this radius a target's edge can be.
    pub(crate) fn reach(&self, user: i32) -> i32 {
        if self.origin == Origin::Aim { user + self.range } else { self.size(user) }
    }

    /// The size of a box that is round its user.
    pub(crate) fn own_box(&self) -> Option<pincer_protocol::Vec2> {
        match (self.shape, self.origin) {
            (Shape::Box { size }, Origin::User) => Some(size),
            _ => None,
        }
    }
}

/// Where an ability lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// At its user.
    User,
    /// At the aimed point or target, at most its range away.
    Aim,
}

/// The area that an ability touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A slice of a circle, toward the aim.
    Arc {
        /// Half its width, in 65,536ths of a turn.
        half_angle: i32,
    },
    /// All round.
    Circle {
        /// From its centre to a target's edge, in place of the range.
        radius: Option<i32>,
    },
    /// A strip toward the aim, as far as the range or the first wall.
    Line {
        /// Its whole width.
        width: i32,
    },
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
        /// How far one turns toward its prey in a tick, in 65,536ths of a turn.
        homing: i32,
    },
    /// The user rushes `range` toward the aim, and hits what it touches.
    Dash {
        /// How far it rushes in a tick; at least 1.
        step: i32,
        /// Whether the user cannot be hit meanwhile.
        dodge: bool,
    },
}

/// Whom an ability touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Affects {
    /// Those to whom the user's team is hostile.
    Enemies,
    /// The user's own team.
    Allies,
    /// The user alone.
    User,
}
