//! The rules that hold for one body: its kind's, until a script changes them.

mod clamp;
mod interner;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use self::interner::Interner;
use crate::rules::{Ability, AbilityId, Kind, Rules, Tactic};

/// A kind, with what follows from it. Bodies share their kind's, and get a copy on a change.
#[derive(Clone, PartialEq)]
pub(crate) struct Profile {
    pub(crate) kind: Kind,
    /// The ability that decides how near it goes: its shortest against enemies.
    pub(crate) closest_attack: Option<AbilityId>,
    /// The ability that decides how far off it can stay.
    pub(crate) farthest_attack: Option<AbilityId>,
    /// Its first roll that is no attack.
    pub(crate) dodge: Option<AbilityId>,
    /// Those of its abilities that a hero uses unasked.
    pub(crate) auto_abilities: Vec<AbilityId>,
    changed_abilities: Vec<(AbilityId, Arc<Ability>)>,
    pub(crate) choices: Choices,
}

/// What a monster's brain has chosen in place of its kind's tactic and abilities.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choices {
    pub(crate) tactic: Option<Tactic>,
    pub(crate) abilities: Option<Vec<AbilityId>>,
}

/// An ability as one body had it at one moment. A wind-up or a bolt keeps this, because its user
/// may be changed or gone by the time that it hits.
#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub(crate) id: AbilityId,
    changed: Option<Arc<Ability>>,
}

impl Weapon {
    /// As the game file has it.
    pub(crate) fn plain(id: AbilityId) -> Self {
        Self { id, changed: None }
    }

    pub(crate) fn ability<'a>(&'a self, rules: &'a Rules) -> &'a Ability {
        self.changed.as_deref().unwrap_or_else(|| rules.ability(self.id))
    }
}

impl Profile {
    pub(crate) fn new(kind: &Kind, rules: &Rules) -> Self {
        let mut profile = Self {
            kind: kind.clone(),
            closest_attack: None,
            farthest_attack: None,
            dodge: None,
            auto_abilities: Vec::new(),
            changed_abilities: Vec::new(),
            choices: Choices::default(),
        };
        profile.sort_abilities(rules);
        profile
    }

    #[inline]
    pub(crate) fn ability<'a>(&'a self, id: AbilityId, rules: &'a Rules) -> &'a Ability {
        self.changed_ability(id).map_or_else(|| rules.ability(id), |ability| &**ability)
    }

    /// The abilities that a monster uses unasked, the preferred first.
    #[inline]
    pub(crate) fn repertoire(&self) -> &[AbilityId] {
        self.choices.abilities.as_deref().unwrap_or(&self.kind.abilities)
    }

    pub(crate) fn choose(&mut self, choices: Choices, rules: &Rules) {
        self.choices = choices;
        self.sort_abilities(rules);
    }

    pub(crate) fn weapon(&self, id: AbilityId) -> Weapon {
        Weapon { id, changed: self.changed_ability(id).cloned() }
    }

    pub(crate) fn change_kind(&mut self, rules: &Rules, change: impl FnOnce(&mut Kind)) {
        let mut wished = self.kind.clone();
        change(&mut wished);
        clamp::adopt_kind(&mut self.kind, wished, rules);
        self.sort_abilities(rules);
    }

    pub(crate) fn change_ability(
        &mut self,
        id: AbilityId,
        rules: &Rules,
        change: impl FnOnce(&mut Ability),
    ) {
        let mut ability = self.ability(id, rules).clone();
        change(&mut ability);
        // The game file's chains are known to have no loop.
        ability.on_end = rules.ability(id).on_end;
        clamp::limit_ability(&mut ability, rules);
        self.changed_abilities.retain(|(other, _)| *other != id);
        self.changed_abilities.push((id, Arc::new(ability)));
        self.sort_abilities(rules);
    }

    #[inline]
    fn changed_ability(&self, id: AbilityId) -> Option<&Arc<Ability>> {
        self.changed_abilities.iter().find(|(other, _)| *other == id).map(|(_, ability)| ability)
    }

    fn sort_abilities(&mut self, rules: &Rules) {
        if let Some(chosen) = &mut self.choices.abilities {
            chosen.retain(|id| self.kind.abilities.contains(id));
        }
        let abilities = self.repertoire().iter().copied();
        let auto_abilities = abilities.clone().filter(|&id| self.ability(id, rules).auto).collect();
        let attacks = abilities.filter(|&id| self.ability(id, rules).is_attack());
        let range = |id: &AbilityId| {
            let ability = self.ability(*id, rules);
            ability.own_box().map_or(ability.reach(self.kind.radius), |size| size.x.min(size.y) / 2)
        };
        (self.closest_attack, self.farthest_attack) =
            (attacks.clone().min_by_key(range), attacks.max_by_key(range));
        self.auto_abilities = auto_abilities;
        self.dodge =
            self.repertoire().iter().copied().find(|&id| self.ability(id, rules).only_dodges());
    }
}

/// All that a script can change.
impl Hash for Profile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let kind = &self.kind;
        kind.crosses.hash(state);
        (kind.team, kind.step, kind.health, &kind.abilities, kind.max_attackers).hash(state);
        (kind.mana, kind.mana_regen).hash(state);
        (kind.brain(), kind.hero().map(|hero| hero.respawn), &self.changed_abilities).hash(state);
        self.choices.hash(state);
    }
}
