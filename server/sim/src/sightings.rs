//! What each side has lately seen through the fog.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasherDefault;

use pincer_protocol::{EntityId, TILE, Vec2};

use crate::body::{Body, Slot};
use crate::rules::{Rules, TeamId};
use crate::stable_hasher::StableHasher;

/// How far an entity may go from where it was last seen, and still be shown.
pub(crate) const HOLD_DISTANCE: i32 = TILE;

/// Those who share what they see: a team, or one hero of a team that is hostile to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observer {
    pub(crate) team: TeamId,
    pub(crate) loner: Option<EntityId>,
}

impl Observer {
    /// All the members of a team.
    pub fn team(team: TeamId) -> Self {
        Self { team, loner: None }
    }

    /// The one that a hero belongs to under fog.
    pub(crate) fn of(hero: &Body, rules: &Rules) -> Self {
        let team = hero.side.team;
        Self { team, loner: rules.is_hostile(team, team).then_some(hero.handle.id) }
    }

    /// Whether it sees through this body's eyes.
    #[inline]
    pub(crate) fn includes(self, body: &Body) -> bool {
        body.is_alive()
            && body.side.team == self.team
            && self.loner.is_none_or(|loner| loner == body.handle.id)
    }
}

/// The last time that an entity was seen.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    /// Counted in the fog's own rounds, which go on through a pause.
    pub(crate) round: u32,
    pub(crate) at: Vec2,
    /// Who saw it, and so most likely still does.
    pub(crate) witness: Slot,
}

/// The entities that one observer is shown, of those that it must see. Their order is never used.
pub(crate) type Seen = HashMap<EntityId, Sighting, BuildHasherDefault<StableHasher>>;

/// Whether an entity that is now at `at` is shown. One that has been teleported since is not.
#[inline]
pub(crate) fn holds(seen: &Seen, id: EntityId, at: Vec2) -> bool {
    seen.get(&id).is_some_and(|last| last.at.is_within(at, HOLD_DISTANCE))
}

/// The pets and followers, each with its leader and that one's team.
#[derive(Default)]
pub(crate) struct Leaders(pub(crate) BTreeMap<EntityId, (EntityId, TeamId)>);

impl Leaders {
    /// Whether an observer must see an entity to know of it: an enemy, a neutral that would lead
    /// to one, or an item, which has no team.
    #[inline]
    pub(crate) fn must_see(
        &self,
        observer: Observer,
        (id, team): (EntityId, Option<TeamId>),
        rules: &Rules,
    ) -> bool {
        let is_foe = |(id, team): (EntityId, TeamId)| {
            (rules.is_hostile(observer.team, team) || rules.is_hostile(team, observer.team))
                && observer.loner != Some(id)
        };
        team.is_none_or(|team| {
            is_foe((id, team))
                || team != observer.team && self.0.get(&id).copied().is_some_and(is_foe)
        })
    }
}

#[derive(Default)]
pub(crate) struct Sightings {
    pub(crate) seen: BTreeMap<Observer, Seen>,
    pub(crate) leaders: Leaders,
}
