//! What a world has to tell: events for clients, and events for the script.

use pincer_protocol::{EntityId, Event, EventKind, Vec2};

use crate::rules::limits::MAX_EVENTS;
use crate::rules::{AbilityId, EffectId, KindId};

/// Something that a room's script may want to know. `by` did it, to `target`; a `kind` is that of
/// the entity before it; and a `zone` or a `portal` is an index into the level's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are described once, above")]
pub enum ScriptEvent {
    /// A monster or an item came into being.
    Appeared { id: EntityId, kind: KindId },
    /// A monster or an item is no more. One that travels to another map has not gone.
    Gone { id: EntityId },
    /// A hit landed, or damage was dealt with no ability.
    Hit(HitReport),
    /// A script has asked for a hit, which is for the caller to [make](crate::World::hit_for).
    Dealt(HitReport),
    /// A bolt is no more.
    BoltEnd(BoltEnd),
    /// Health ran out.
    Death { by: Option<EntityId>, target: EntityId, kind: KindId },
    /// A dead hero is up again.
    Revived { hero: EntityId },
    /// A living hero came into contact with an item that is taken by touch.
    Touched { hero: EntityId, item: EntityId, kind: KindId },
    /// A hero's centre came into a zone, by whatever means.
    EnteredZone { hero: EntityId, zone: usize },
    /// A hero's centre left a zone, by whatever means.
    LeftZone { hero: EntityId, zone: usize },
    /// A living monster's centre came into a zone.
    MonsterEnteredZone { id: EntityId, kind: KindId, zone: usize },
    /// A monster left a zone, or died or went while it was there.
    MonsterLeftZone { id: EntityId, kind: KindId, zone: usize },
    /// A living hero walked into a portal. Arriving inside one does not count.
    EnteredPortal { hero: EntityId, portal: usize },
    /// A player's buttons changed. A button may be both in `pressed` and in `released`.
    Buttons { hero: EntityId, buttons: u32, pressed: u32, released: u32 },
    /// A monster got to where it was ordered to go.
    Arrived { id: EntityId, kind: KindId },
}

/// The end of a bolt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoltEnd {
    /// Who shot it, and may since have gone.
    pub by: EntityId,
    /// What it was shot with.
    pub ability: AbilityId,
    /// Where it ended.
    pub at: Vec2,
    /// The way that it was flying.
    pub aim: Vec2,
    /// Why it ended.
    pub stop: Stop,
}

/// What ended a bolt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It hit this body, and could pierce no more.
    Body(EntityId),
    /// It met something that blocks shots.
    Wall,
    /// It flew as far as it could.
    Range,
}

/// What a script is told of a hit, before it lands or after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HitReport {
    /// Who dealt it, if anyone did.
    pub by: Option<EntityId>,
    /// Whom it found.
    pub target: EntityId,
    /// The target's kind.
    pub kind: KindId,
    /// What dealt it, or laid the effect that did. A script and the ground need no ability.
    pub ability: Option<AbilityId>,
    /// The named effect of which it is a pulse.
    pub effect: Option<EffectId>,
    /// The health that it takes.
    pub damage: u32,
    /// Whether it is a pulse of damage over time.
    pub over_time: bool,
}

/// Each list takes no more once it holds [`MAX_EVENTS`].
pub(crate) struct EventQueue {
    pub(crate) for_clients: Vec<Event>,
    pub(crate) for_script: Vec<ScriptEvent>,
    /// Whether anyone takes the script events.
    pub(crate) has_listener: bool,
}

impl EventQueue {
    pub(crate) fn new(has_listener: bool) -> Self {
        Self { for_clients: Vec::new(), for_script: Vec::new(), has_listener }
    }

    pub(crate) fn emit(&mut self, at: Vec2, event: EventKind) {
        if self.for_clients.len() < MAX_EVENTS {
            self.for_clients.push(Event::new(at, event));
        }
    }

    pub(crate) fn raise(&mut self, event: ScriptEvent) {
        if self.has_listener && self.for_script.len() < MAX_EVENTS {
            self.for_script.push(event);
        }
    }

    /// Takes back the latest script event that matches.
    pub(crate) fn retract(&mut self, matches: impl Fn(&ScriptEvent) -> bool) {
        if let Some(index) = self.for_script.iter().rposition(matches) {
            self.for_script.remove(index);
        }
    }
}
