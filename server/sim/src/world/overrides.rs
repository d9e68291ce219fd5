//! One entity's own rules and orders.

use std::sync::Arc;

use pincer_protocol::EntityId;

use super::World;
use crate::body::{Body, Handle};
use crate::monster::MonsterOrder::{self, Attack, Follow, Go};
use crate::placement::{nearest_floor, nearest_floor_for, on_map};
use crate::profile::Profile;
use crate::rules::{Ability, AbilityId, Kind, KindId, Rules};

impl World {
    /// Gives a living monster an order in place of its last, or with `None` leaves it to itself.
    /// It fails if the order names the monster itself, or nobody that it could follow or attack.
    pub fn order(&mut self, id: EntityId, order: Option<MonsterOrder>) -> bool {
        let Some(monster) = self.bodies.find_living(id) else { return false };
        let Some(order) = order else {
            return self.monsters.assign(&mut self.bodies[monster.slot], None);
        };
        let checked = match order {
            Follow(other) | Attack(other) if other == id => None,
            Follow(leader) => self.bodies.handle_of(leader).map(Follow),
            Attack(foe) => {
                let (bodies, me) = (&self.bodies, &self.bodies[monster.slot]);
                let foe = bodies.find_living(foe);
                foe.filter(|foe| !bodies.is_hidden_from(&bodies[foe.slot], me)).map(Attack)
            }
            Go(to) => {
                let to = on_map(to, self.ground());
                nearest_floor_for(&self.view(), &self.bodies[monster.slot], to).map(Go)
            }
        };
        checked.is_some() && self.monsters.assign(&mut self.bodies[monster.slot], checked)
    }

    /// An entity's kind, with any changes of its own.
    pub fn kind_of(&self, id: EntityId) -> Option<&Kind> {
        let of_body = self.bodies.find(id).map(|body| body.stats());
        of_body.or_else(|| self.items.get(id).map(|item| self.stage.rules().kind(item.kind)))
    }

    /// Changes one body's copy of its kind, which outlives a hero's death. Its name, radius, gait,
    /// drops, pets and role stay as they are, and numbers are cut to the ranges of a game file's.
    pub fn change_kind(&mut self, id: EntityId, change: impl FnOnce(&mut Kind)) -> bool {
        let Some(&Body { handle, layer, .. }) = self.bodies.find(id) else { return false };
        self.refit(handle, |profile, rules| Arc::make_mut(profile).change_kind(rules, change));
        self.choose_layer(handle);
        if self.bodies[handle.slot].layer != layer {
            self.monsters.forget_route(handle);
            self.free_if_caught(handle);
        }
        true
    }

    /// Any of the game's abilities, as this body would use it.
    pub fn ability_of(&self, id: EntityId, ability: AbilityId) -> Option<&Ability> {
        let (body, rules) = (self.bodies.find(id)?, self.stage.rules());
        (usize::from(ability) < rules.abilities.len()).then(|| body.profile.ability(ability, rules))
    }

    /// Changes one body's copy of an ability, from its next use on. Numbers are cut to the ranges
    /// of a game file's.
    pub fn change_ability(
        &mut self,
        id: EntityId,
        ability: AbilityId,
        change: impl FnOnce(&mut Ability),
    ) -> bool {
        let Some(handle) = self.ability_of(id, ability).and(self.bodies.handle_of(id)) else {
            return false;
        };
        self.refit(handle, |profile, rules| {
            Arc::make_mut(profile).change_ability(ability, rules, change);
        });
        true
    }

    /// Makes a hero one of another class, or of the same class afresh, with that class's pets. It
    /// loses its changes and keeps its shares of health and mana. It fails if the class fits nowhere.
    pub fn set_class(&mut self, hero: EntityId, kind: KindId) -> bool {
        let stage = self.stage.clone();
        let class = stage.rules().kinds.get(usize::from(kind)).filter(|kind| kind.hero().is_some());
        let (Some(class), Some(body)) = (class, self.bodies.find(hero).filter(|it| it.is_hero()))
        else {
            return false;
        };
        let Some(at) = nearest_floor(&self.view(), kind, body.at) else { return false };
        let pets = |kind: &Kind| kind.hero().map(|hero| hero.pets.clone());
        let (handle, keeps_pets) = (body.handle, pets(body.stats()) == pets(class));
        let share = u64::from(body.health) * u64::from(class.health);
        let health = share.div_ceil(u64::from(body.stats().health)) as u32;
        let mana = u64::from(body.mana_at(stage.rules(), self.tick)) * u64::from(class.mana);
        let mana = mana.checked_div(body.stats().mana.into()).map_or(u32::MAX, |it| it as u32);

        self.refit(handle, |profile, _| *profile = stage.profile(kind).clone());
        let body = &mut self.bodies[handle.slot];
        (body.kind, body.layer, body.health) = (kind, stage.layer(kind), health);
        body.set_mana(mana, self.tick);
        self.combat.disarm(body, stage.rules(), self.tick);
        self.relocate(handle, at);
        if !keeps_pets {
            self.remove_pets(handle);
            self.add_pets(handle);
        }
        true
    }

    /// Changes a body's profile, and all that was worked out from it.
    fn refit(&mut self, handle: Handle, change: impl FnOnce(&mut Arc<Profile>, &Rules)) {
        let respawn = self.respawn_of(handle);
        let (body, rules) = (&mut self.bodies[handle.slot], self.stage.rules());
        let (team, mana) = (body.side.team, body.mana_at(rules, self.tick));
        body.refit(|profile| change(profile, rules));
        if !body.is_hero() {
            self.profiles.intern(&mut body.profile);
        }
        body.set_mana(mana, self.tick);
        self.spatial.allow_for(body.stats(), rules);
        self.monsters.wake(body);
        let (is_down, has_turned) = (!body.is_alive(), body.side.team != team);
        if has_turned {
            self.bodies.veils.set_team(handle.id, self.bodies[handle.slot].side.team);
            (self.bodies.has_lost_targets, self.bodies.has_team_changes) = (true, true);
        }
        if is_down && self.respawn_of(handle) != respawn {
            self.plan_revival(handle);
        }
    }
}
