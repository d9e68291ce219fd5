//! What a brain is told, and what it answers.

use pincer_protocol::{Angle, EntityId, Vec2};

use crate::rules::{AbilityId, KindId, Permille, Tactic};

/// What a monster knows when it thinks.
#[derive(Clone, Debug)]
pub struct Situation {
    /// Its kind.
    pub kind: KindId,
    /// Where it is.
    pub at: Vec2,
    /// The way that it faces.
    pub facing: Angle,
    /// Its health.
    pub health: u32,
    /// Its full health.
    pub max_health: u32,
    /// Whom it hunts, and where it takes that one to be.
    pub target: Option<(EntityId, Vec2)>,
    /// Whether that one is in sight.
    pub sees_target: bool,
    /// Where it lost that one, or heard a noise.
    pub search: Option<Vec2>,
    /// Whether it has got to where its intent [sent](Movement::Go) it.
    pub has_arrived: bool,
    /// Whether walls or its leash rule out its intent's movement.
    pub is_blocked: bool,
    /// Its abilities that are not cooling down.
    pub ready: Vec<AbilityId>,
}

/// What a monster does until it next thinks. The default leaves it to its own ways.
#[derive(Clone, Debug, Default)]
pub struct StandingIntent {
    /// Where it wants to be.
    pub movement: Movement,
    /// The share of its speed for that, if not all of it. A tactic sets its own.
    pub pace: Option<Permille>,
    /// Where it looks.
    pub face: Option<Bearing>,
    /// Those of its abilities that it may use, the preferred first. `None` allows them all.
    pub abilities: Option<Vec<AbilityId>>,
    /// Has it begin the first of `abilities` that is ready, whether or not anyone is in reach.
    pub aim: Option<Bearing>,
}

/// Where a brain wants its monster to be. Distances are between centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Movement {
    /// Wherever its own tactic says.
    #[default]
    Own,
    /// Wherever this tactic says.
    Tactic(Tactic),
    /// Where it stands.
    Hold,
    /// At the floor nearest to a point.
    Go(Vec2),
    /// In sight of something, and within a band of distances from it.
    Keep {
        /// What it keeps its distance from.
        from: Anchor,
        /// The least and the greatest distance.
        band: [i32; 2],
    },
    /// On the move round something.
    Orbit {
        /// What it goes round.
        centre: Anchor,
        /// How far out.
        radius: i32,
        /// The way that it sets off, as seen on the screen.
        clockwise: bool,
    },
}

/// What a distance is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// The monster's target.
    Target,
    /// A hero or a monster.
    Body(EntityId),
    /// A point.
    Point(Vec2),
}

/// A way to look or to aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bearing {
    /// At the monster's target.
    Target,
    /// At a point.
    Point(Vec2),
    /// In a direction.
    Angle(Angle),
}
