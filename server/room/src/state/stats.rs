//! A script's changes to one entity's stats.

use pincer_protocol::limits::{MAX_ABILITIES_PER_KIND, MAX_NAME};
use pincer_protocol::message::check_name;
use pincer_protocol::{Angle, EntityId};
use pincer_sim::rules::limits::MAX_EXTRA_LAYERS;
use pincer_sim::rules::{AbilityId, Brain, Kind, Role};
use serde_json::Value;

use super::patch::{patch, set};
use super::units::{MAX_SPEED, amount, distance, mana, step, ticks, turn, unless_false, within};
use super::{Checked, RoomState};

patch! {
    /// What `pincer.set` takes.
    Stats {
        pub(super) name: String,
        class: String,
        health: f64,
        max_health: f64,
        mana: f64,
        max_mana: f64,
        mana_regen: f64,
        speed: f64,
        team: String,
        facing: f64,
        pub(super) abilities: Vec<String>,
        pub(super) crosses: Vec<String>,
        visible_to: Value,
        respawn: Value,
        tactic: Value,
        sight: f64,
        field_of_view: f64,
        hearing: f64,
        memory: f64,
        wander: f64,
        leash: Value,
        flee_below: f64,
    }
}

impl RoomState {
    /// Changes everything that it is asked to, or nothing: on an error, or for a class that fits
    /// nowhere on the map.
    pub(crate) fn set_stats(&mut self, id: EntityId, mut stats: Stats) -> Checked<bool> {
        let Some((map, entity)) = self.maps.find(id) else { return Ok(false) };
        let Some(own) = self.maps.get(map).and_then(|world| world.kind_of(id)) else {
            return Ok(false);
        };
        let class = stats.class.take().map(|name| self.class_named(&name)).transpose()?;
        if class.is_some() && own.hero().is_none() {
            return Err("only a hero has a `class`".into());
        }
        let mut kind = class.map_or(own, |class| self.rules().kind(class)).clone();
        let has_changed = self.change(&mut kind, &stats)?;
        let health = stats.health.take().map(|health| amount("health", health)).transpose()?;
        let new_mana = stats.mana.take().map(|it| mana("mana", it.max(0.0))).transpose()?;
        let visible_to =
            stats.visible_to.take().map(|it| self.read_visible_to(own, &it)).transpose()?;
        if let Some(name) = &stats.name {
            check_name(name, MAX_NAME).map_err(|fault| format!("`name` {fault}"))?;
        }
        if stats.crosses.is_some()
            && !self.world(map).has_layer_for(class.unwrap_or(entity.kind), &kind)
        {
            return Err(format!(
                "a script may give {MAX_EXTRA_LAYERS} different `crosses` on one map"
            ));
        }

        if let Some(class) = class {
            if !self.world(map).set_class(id, class) {
                return Ok(false);
            }
            if let Some(player) = self.seats.of_hero_mut(id).and_then(|seat| seat.player_mut()) {
                player.unknown.class = None;
            }
            let meta = self.metadata.edit(id);
            (meta.stats, meta.abilities) = Default::default();
        }
        if has_changed {
            self.world(map).change_kind(id, |own| *own = kind);
        }
        if let Some(visible_to) = visible_to {
            self.set_visible_to(id, visible_to);
        }
        if let Some(health) = health {
            self.world(map).set_health(id, health.max(1));
        }
        if let Some(thousandths) = new_mana {
            self.set_mana(id, thousandths);
        }
        if let Some(degrees) = stats.facing {
            self.world(map).set_facing(id, Angle::from_degrees(degrees));
            // A monster turns back that way at home, so a reload must say it again.
            stats.facing.take_if(|_| self.seats.seat_of(id).is_some());
        }
        if let Some(player) = self.seats.of_hero_mut(id).and_then(|seat| seat.player_mut())
            && let Some(name) = stats.name.take()
        {
            self.seats.has_new_name |= std::mem::replace(&mut player.name, name.clone()) != name;
        }
        self.metadata.edit(id).stats.merge(stats);
        Ok(true)
    }

    /// Returns whether `stats` had anything for the kind.
    fn change(&self, kind: &mut Kind, stats: &Stats) -> Checked<bool> {
        let rate = self.rules().tick_rate;
        let for_bodies = [
            set(&mut kind.health, stats.max_health, |it| Ok(amount("max_health", it)?.max(1)))?,
            set(&mut kind.mana, stats.max_mana, |it| Ok(mana("max_mana", it.round())? / 1000))?,
            set(&mut kind.mana_regen, stats.mana_regen, |it| mana("mana_regen", it))?,
            set(&mut kind.step, stats.speed, |it| step(it, 0.0..=MAX_SPEED, rate))?,
            set(&mut kind.team, stats.team.as_deref(), |name| self.team_named(name))?,
            set(&mut kind.abilities, stats.abilities.as_deref(), |it| self.abilities_named(it))?,
            set(&mut kind.crosses, stats.crosses.as_deref(), |it| self.terrains_named(it))?,
        ];
        let is_for_body = for_bodies.contains(&true);
        let is_for_hero = stats.respawn.is_some();
        match &mut kind.role {
            Role::Monster(brain) if !is_for_hero => Ok(stats.apply_to(brain, rate)? || is_for_body),
            _ if stats.is_for_monster() => {
                Err("only a monster has a `tactic`, senses, `wander`, `leash` and `flee_below`"
                    .into())
            }
            Role::Hero(hero) => {
                let delay = |it| unless_false("respawn", it, |it| ticks("respawn", it, rate));
                Ok(set(&mut hero.respawn, stats.respawn.as_ref(), delay)? || is_for_body)
            }
            Role::Monster(_) => Err("only a hero has `respawn`".into()),
            Role::Item(_) if is_for_body || is_for_hero || stats.facing.is_some() => {
                Err("an item has only a `name` and `visible_to`".into())
            }
            Role::Item(_) => Ok(false),
        }
    }

    fn abilities_named(&self, names: &[String]) -> Checked<Vec<AbilityId>> {
        if names.len() > MAX_ABILITIES_PER_KIND {
            return Err(format!("an entity may have {MAX_ABILITIES_PER_KIND} abilities"));
        }
        let mut abilities = Vec::new();
        for name in names {
            let ability = self.ability_named(name)?;
            if abilities.contains(&ability) {
                return Err(format!("{name:?} is listed twice"));
            }
            abilities.push(ability);
        }
        Ok(abilities)
    }
}

impl Stats {
    pub(crate) fn facing(degrees: f64) -> Self {
        Self { facing: Some(degrees), ..Self::default() }
    }

    fn is_for_monster(&self) -> bool {
        let numbers = [
            self.sight,
            self.field_of_view,
            self.hearing,
            self.memory,
            self.wander,
            self.flee_below,
        ];
        self.tactic.is_some() || self.leash.is_some() || numbers.iter().any(Option::is_some)
    }

    fn apply_to(&self, brain: &mut Brain, rate: u32) -> Checked<bool> {
        set(&mut brain.tactic, self.tactic.as_ref(), |it| pincer_content::tactic(it, rate))?;
        set(&mut brain.sight, self.sight, |it| distance("sight", it))?;
        set(&mut brain.half_view, self.field_of_view, |it| {
            Ok(Some(turn("field_of_view", it, 0.0)? / 2).filter(|_| it < 360.0))
        })?;
        set(&mut brain.hearing, self.hearing, |it| distance("hearing", it))?;
        set(&mut brain.memory, self.memory, |it| ticks("memory", it, rate))?;
        set(&mut brain.wander, self.wander, |it| distance("wander", it))?;
        set(&mut brain.leash, self.leash.as_ref(), |it| {
            unless_false("leash", it, |it| distance("leash", it))
        })?;
        set(&mut brain.flee_below, self.flee_below, |it| {
            Ok((within("flee_below", it, 0.0..=1.0)? * 1000.0).round() as u32)
        })?;
        Ok(self.is_for_monster())
    }
}
