//! What abilities leave for a client to see: areas, named effects, and the own hero's mana.

use crate::{Angle, EntityId, Vec2};

/// Where an ability lands, unless that is simply round its user: a burst, a pool or a beam.
///
/// It is a warning in the ticks `began..lands`, and hits in `lands..=ends`. It may go earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Area {
    /// Its id.
    pub id: EntityId,
    /// Whose it is, if the client may know.
    pub by: Option<EntityId>,
    /// An index into the game's abilities. That ability's shape is the area's.
    pub ability: u16,
    /// Its centre, or where a line starts.
    pub at: Vec2,
    /// The way that it points.
    pub aim: Angle,
    /// The radius of a circle or an arc, or the length of a line as walls cut it.
    pub reach: i32,
    /// The width of a line.
    pub width: i32,
    /// Whether it is to be drawn from wherever its user is, as a channelled beam is.
    pub follows: bool,
    /// Its first tick.
    pub began: u32,
    /// The first tick in which it hits.
    pub lands: u32,
    /// Its last tick.
    pub ends: u32,
}

/// One of the game's named effects, at work on one entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Status {
    /// The entity.
    pub on: EntityId,
    /// An index into the game's effects.
    pub effect: u16,
    /// How many times it is stacked, from 1.
    pub stacks: u16,
    /// The last tick in which it works, or [`Status::NEVER`].
    pub ends: u32,
}

impl Status {
    /// The `ends` of one that lasts until it is removed.
    pub const NEVER: u32 = u32::MAX;

    /// Those of one entity, out of a sorted list.
    #[cfg(feature = "encode")]
    #[inline]
    pub(crate) fn on(id: EntityId, sorted: &[Self]) -> &[Self] {
        let rest = &sorted[sorted.partition_point(|it| it.on < id)..];
        &rest[..rest.iter().take_while(|it| it.on == id).count()]
    }
}

/// A store of mana. It stays the same while it only refills, so that costs no bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mana {
    /// The thousandths that there were in the tick `since`.
    pub amount: u32,
    /// When it was last spent or set.
    pub since: u32,
    /// The most that it holds, in whole mana. It is 0 for a hero who has no mana.
    pub max: u32,
    /// The thousandths that come back in a second.
    pub regen: u32,
}

impl Mana {
    /// The thousandths that there are in `tick`, if none is spent before.
    pub fn at(&self, tick: u32, tick_rate: u32) -> u32 {
        let ticks = u64::from(tick.saturating_sub(self.since));
        let regained = u64::from(self.regen) * ticks / u64::from(tick_rate.max(1));
        (u64::from(self.amount) + regained).min(self.max.saturating_mul(1000).into()) as u32
    }
}

/// What is already settled of the own hero's next ticks, so that a client need not wait to hear of
/// it. A tick of 0 means that there is no such thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outlook {
    /// The first tick in which it is no longer stunned.
    pub stun_ends: u32,
    /// The last tick of the ability that it channels.
    pub channel_ends: u32,
    /// The next changes of its step as effects run out, the earliest first.
    pub paces: [Pace; 4],
}

/// A change of a hero's step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pace {
    /// The first tick whose inputs move the hero by `step`.
    pub from: u32,
    /// How far one input moves it.
    pub step: i32,
}

impl Pace {
    /// From a tick, and the step from then on.
    pub fn new(from: u32, step: i32) -> Self {
        Self { from, step }
    }
}
