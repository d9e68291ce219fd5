//! The entities that a script has hidden, and from whom.

use std::collections::BTreeMap;

use pincer_protocol::EntityId;
use serde::{Deserialize, Serialize};

use crate::rules::{Rules, TeamId};

/// A veil outlasts all that names its entity by this many sweeps, since a script may yet do so.
const SWEEPS_KEPT: u8 = 10;

/// Who may know of an entity. A hero always knows of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VisibleTo {
    /// Anyone, unless fog hides it.
    #[default]
    All,
    /// The heroes and monsters of its team.
    Team,
    /// These heroes, and the monsters of its team.
    Heroes(Vec<EntityId>),
}

/// Hidden entities, each with the name of its team.
pub(crate) type VeilsImage = Vec<(EntityId, String, VisibleTo)>;

#[derive(Default, Hash)]
pub(crate) struct Veils(BTreeMap<EntityId, Veil>);

#[derive(Clone, Hash)]
struct Veil {
    /// Never `All`. A list is in order.
    visible_to: VisibleTo,
    team: TeamId,
    /// How many sweeps in a row have not found it needed.
    absences: u8,
}

impl Veils {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn image(&self, rules: &Rules) -> VeilsImage {
        let team = |veil: &Veil| rules.teams[usize::from(veil.team)].name.clone();
        self.0.iter().map(|(&id, veil)| (id, team(veil), veil.visible_to.clone())).collect()
    }

    pub(crate) fn read(image: &VeilsImage, rules: &Rules) -> Self {
        let mut veils = Self::default();
        for (id, team, visible_to) in image {
            // One whose team is gone is hidden all the same.
            veils.set(*id, rules.team_named(team).unwrap_or(0), visible_to.clone());
        }
        veils
    }

    pub(crate) fn of(&self, id: EntityId) -> &VisibleTo {
        self.0.get(&id).map_or(&VisibleTo::All, |veil| &veil.visible_to)
    }

    pub(crate) fn set(&mut self, id: EntityId, team: TeamId, mut visible_to: VisibleTo) {
        match &mut visible_to {
            VisibleTo::All => return drop(self.0.remove(&id)),
            VisibleTo::Team => {}
            VisibleTo::Heroes(heroes) => {
                heroes.sort_unstable();
                heroes.dedup();
            }
        }
        self.0.insert(id, Veil { visible_to, team, absences: 0 });
    }

    pub(crate) fn set_team(&mut self, id: EntityId, team: TeamId) {
        self.0.entry(id).and_modify(|veil| veil.team = team);
    }

    /// Whether the players of `team` may know of an entity, or that `hero` among them.
    #[inline]
    pub(crate) fn shows(&self, id: EntityId, team: Option<TeamId>, hero: Option<EntityId>) -> bool {
        self.0.get(&id).is_none_or(|veil| match &veil.visible_to {
            VisibleTo::Heroes(heroes) => {
                hero.is_some_and(|hero| hero == id || heroes.binary_search(&hero).is_ok())
            }
            _ => team == Some(veil.team),
        })
    }

    /// Whether the monsters of `team` may know of an entity.
    #[inline]
    pub(crate) fn shows_monsters(&self, id: EntityId, team: TeamId) -> bool {
        self.0.get(&id).is_none_or(|veil| veil.team == team)
    }

    /// The entities that are visible to a list of heroes, each with its list.
    pub(crate) fn lists(&self) -> impl Iterator<Item = (EntityId, &[EntityId])> {
        self.0.iter().filter_map(|(&id, veil)| match &veil.visible_to {
            VisibleTo::Heroes(heroes) => Some((id, &heroes[..])),
            _ => None,
        })
    }

    /// Puts one hero in place of another in every list.
    pub(crate) fn replace(&mut self, old: EntityId, new: EntityId) {
        for veil in self.0.values_mut() {
            if let VisibleTo::Heroes(heroes) = &mut veil.visible_to
                && let Ok(index) = heroes.binary_search(&old)
            {
                heroes[index] = new;
                heroes.sort_unstable();
            }
        }
    }

    /// A copy of those of some entities.
    pub(crate) fn select(&self, ids: impl Iterator<Item = EntityId>) -> Self {
        Self(ids.filter_map(|id| Some((id, self.0.get(&id)?.clone()))).collect())
    }

    /// Takes on another map's veils over entities that are not here.
    pub(crate) fn adopt(&mut self, others: &Self, is_here: impl Fn(EntityId) -> bool) {
        let absent = others.0.iter().filter(|(id, _)| !is_here(**id));
        self.0.extend(absent.map(|(&id, veil)| (id, Veil { absences: 0, ..veil.clone() })));
    }

    /// Forgets the veils that have long been of no use.
    pub(crate) fn sweep(&mut self, is_needed: impl Fn(EntityId) -> bool) {
        self.0.retain(|&id, veil| {
            veil.absences = if is_needed(id) { 0 } else { veil.absences + 1 };
            veil.absences <= SWEEPS_KEPT
        });
    }
}
