//! The world as a client sees it.

use crate::limits::MAX_ABILITIES_PER_KIND;
use crate::movement::{Motion, Rush};
use crate::{Angle, Mana, Outlook, Tile, Vec2};

/// Names one entity, bolt or area. Ids start at 1, and a room never uses one twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntityId(pub u32);

/// What an entity is doing. Heroes are only ever idle, attacking, staggered or dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// Has no target: stands, strolls, patrols or follows its owner.
    #[default]
    Idle,
    /// Closes on its target, or waits beside it for the next attack.
    Chase,
    /// Goes round its target.
    Flank,
    /// Winds up.
    Attack,
    /// Can do nothing.
    Stagger,
    /// Runs away.
    Flee,
    /// Walks home.
    Return,
    /// Is down.
    Dead,
    /// A state from a later release.
    Unknown,
}

/// What the effects and abilities at work on an entity do to it, as a bit mask. A later release may set other bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(pub u32);

impl Effects {
    /// It moves more slowly.
    pub const SLOW: Self = Self(1);
    /// It takes damage over time.
    pub const DAMAGE: Self = Self(2);
    /// It heals over time.
    pub const HEAL: Self = Self(4);
    /// It moves faster.
    pub const HASTE: Self = Self(1 << 3);
    /// It can do nothing.
    pub const STUN: Self = Self(1 << 4);
    /// It can neither walk nor dash.
    pub const ROOT: Self = Self(1 << 5);
    /// A shield takes damage for it.
    pub const SHIELD: Self = Self(1 << 6);
    /// It must fight whoever taunted it.
    pub const TAUNT: Self = Self(1 << 7);
    /// It is in a roll, and cannot be hit.
    pub const DODGE: Self = Self(1 << 8);
    /// It is channelling its [`ability`](Entity::ability).
    pub const CHANNEL: Self = Self(1 << 9);

    /// Whether these include all of `others`.
    pub fn contains(self, others: Self) -> bool {
        self.0 & others.0 == others.0
    }
}

/// A hero, a monster or an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entity {
    /// Its id.
    pub id: EntityId,
    /// An index into the game's kinds.
    pub kind: u16,
    /// Its centre.
    pub at: Vec2,
    /// Its height above the ground.
    pub z: i32,
    /// Where it looks.
    pub facing: Angle,
    /// What it is doing.
    pub state: State,
    /// The health that it has left.
    pub health: u32,
    /// Whom it hunts or flees.
    pub target: Option<EntityId>,
    /// What it is winding up or channelling, as an index into the game's abilities.
    pub ability: Option<u16>,
    /// The timed effects on it.
    pub effects: Effects,
}

/// What only a hero's own player is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnHero {
    /// The exact state from which [`walk`](crate::movement::walk) goes on.
    pub motion: Motion,
    /// How far one input moves it now; zero while it cannot walk.
    pub step: i32,
    /// The dash or knock-back under way, from which [`rush`](crate::movement::rush) goes on.
    pub rush: Option<Rush>,
    /// For each of its abilities in order, the first tick in which that can be begun. A later
    /// release may make the array longer.
    pub ready_at: [u32; MAX_ABILITIES_PER_KIND],
    /// Its mana.
    pub mana: Mana,
    /// When its stun, its channel and its changes of speed end.
    pub outlook: Outlook,
}

/// A projectile in straight flight, so a client works out where it is. A homing one is sent again
/// at each turn, as if it had been launched there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bolt {
    /// Its id.
    pub id: EntityId,
    /// Who shot it.
    pub by: EntityId,
    /// An index into the game's abilities.
    pub ability: u16,
    /// The tick at whose end it was at `from`.
    pub launched: u32,
    /// Where it started.
    pub from: Vec2,
    /// How far it flies in a tick.
    pub step: Vec2,
    /// For how many ticks it flies, unless it is stopped.
    pub ticks: u32,
}

impl Bolt {
    /// Where it is at the end of `tick`.
    pub fn at(&self, tick: u32) -> Vec2 {
        let flown = tick.saturating_sub(self.launched).min(self.ticks) as i32;
        let along = |from: i32, step: i32| from.saturating_add(step.saturating_mul(flown));
        Vec2::new(along(self.from.x, self.step.x), along(self.from.y, self.step.y))
    }
}

/// One tile of a door. A shut one is a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DoorTile {
    /// Where it is.
    pub tile: Tile,
    /// Whether it is floor now.
    pub open: bool,
}

impl DoorTile {
    /// From a tile and its state.
    pub fn new(tile: Tile, open: bool) -> Self {
        Self { tile, open }
    }
}

/// Something that happened in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Where it happened, which decides who is told.
    pub at: Vec2,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// From a place and what happened there.
    pub fn new(at: Vec2, kind: EventKind) -> Self {
        Self { at, kind }
    }
}

/// The kinds of [`Event`]. `by` did it, to `target`, with the `ability` of that index.
/// What a script or an item does may have neither a `by` nor an `ability`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are described once, above")]
pub enum EventKind {
    /// A blow fell toward `aim`, whether or not it hit.
    Attack { by: EntityId, ability: u16, aim: Angle },
    /// A blow or a bolt landed.
    Hit { by: EntityId, target: EntityId, damage: u32, ability: u16 },
    /// Damage that was no blow: over time, or by a script.
    Hurt { by: Option<EntityId>, target: EntityId, damage: u32, ability: Option<u16> },
    /// Health came back.
    Heal { by: Option<EntityId>, target: EntityId, amount: u32, ability: Option<u16> },
    /// Health ran out.
    Death { by: Option<EntityId>, target: EntityId },
    /// A wall or a body stopped a bolt.
    BoltEnd { bolt: EntityId },
    /// A hero took an item, which is the `target` and was of that `kind`.
    Pickup { by: EntityId, target: EntityId, kind: u16 },
}
