//! A script's changes to one entity's stats and abilities.

use pincer_protocol::limits::{MAX_ABILITIES_PER_KIND, MAX_NAME};
use pincer_protocol::message::check_name;
use pincer_protocol::{EntityId, Vec2, to_tiles};
use pincer_sim::rules::limits::{MAX_BOLT_SPEED, MAX_BOLTS_A_SHOT, MAX_PIERCE};
use pincer_sim::rules::{Ability, AbilityId, Brain, Kind, Role, Shape};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::units::{
    MAX_DISTANCE, MAX_SPEED, amount, distance, step, ticks, turn, unless_false, whole, within,
};
use super::{Checked, RoomState};
use crate::describe;

/// Defines a struct of optional fields, of which a later one's fill in over an earlier one's.
macro_rules! patch {
    ($(#[$meta:meta])* $name:ident { $($vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($vis $field: Option<$type>,)*
        }

        impl $name {
            fn merge(&mut self, later: Self) {
                $(self.$field = later.$field.or(self.$field.take());)*
            }
        }
    };
}

patch! {
    /// What `pincer.set` takes.
    Stats {
        pub(super) name: String,
        class: String,
        health: f64,
        max_health: f64,
        speed: f64,
        team: String,
        pub(super) abilities: Vec<String>,
        pub(super) crosses: Vec<String>,
        respawn: Value,
        tactic: Value,
        sight: f64,
        hearing: f64,
        memory: f64,
        wander: f64,
        leash: Value,
        flee_below: f64,
    }
}

patch! {
    /// What `pincer.set_ability` takes, and `pincer.ability` gives.
    AbilityNumbers {
        damage: f64,
        heal: f64,
        range: f64,
        windup: f64,
        cooldown: f64,
        active: f64,
        stagger: f64,
        knockback: f64,
        angle: f64,
        size: [f64; 2],
        speed: f64,
        count: f64,
        spread: f64,
        pierce: f64,
    }
}

impl RoomState {
    /// Changes everything that it is asked to, or nothing: on an error, or for a class that fits
    /// nowhere on the map.
    pub(crate) fn set_stats(&mut self, id: EntityId, mut stats: Stats) -> Checked<bool> {
        let Some((map, _)) = self.maps.find(id) else { return Ok(false) };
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
        if let Some(name) = &stats.name {
            check_name(name, MAX_NAME).map_err(|fault| format!("`name` {fault}"))?;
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
        if let Some(health) = health {
            self.world(map).set_health(id, health.max(1));
        }
        if let Some(player) = self.seats.of_hero_mut(id).and_then(|seat| seat.player_mut())
            && let Some(name) = stats.name.take()
        {
            self.seats.has_new_name |= std::mem::replace(&mut player.name, name.clone()) != name;
        }
        self.metadata.edit(id).stats.merge(stats);
        Ok(true)
    }

    pub(crate) fn set_ability(
        &mut self,
        id: EntityId,
        name: &str,
        numbers: AbilityNumbers,
    ) -> Checked<bool> {
        let (which, tick_rate) = (self.ability_named(name)?, self.rules().tick_rate);
        let Some(world) = self.world_of(id) else { return Ok(false) };
        let Some(mut ability) = world.ability_of(id, which).cloned() else { return Ok(false) };
        numbers.apply(&mut ability, tick_rate)?;
        let name = ability.name.clone();
        world.change_ability(id, which, |own| *own = ability);
        self.metadata.edit(id).abilities.entry(name).or_default().merge(numbers);
        Ok(true)
    }

    pub(crate) fn ability(&self, id: EntityId, which: AbilityId) -> Option<AbilityNumbers> {
        let own = self.maps.get(self.maps.find(id)?.0)?.ability_of(id, which)?;
        let told = describe::ability(self.game(), which, own);
        Some(AbilityNumbers {
            damage: Some(own.damage.into()),
            heal: Some(own.heal.into()),
            range: Some(told.range),
            windup: Some(told.windup),
            cooldown: Some(told.cooldown),
            active: Some(told.active),
            stagger: Some(describe::seconds(self.rules(), own.stagger)),
            knockback: Some(to_tiles(own.knockback)),
            angle: told.angle,
            size: told.size,
            speed: told.speed,
            count: told.count.map(f64::from),
            spread: told.spread,
            pierce: told.pierce.map(f64::from),
        })
    }

    /// Returns whether `stats` had anything for the kind.
    fn change(&self, kind: &mut Kind, stats: &Stats) -> Checked<bool> {
        let rate = self.rules().tick_rate;
        let for_bodies = [
            set(&mut kind.health, stats.max_health, |it| Ok(amount("max_health", it)?.max(1)))?,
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
            Role::Item(_) if is_for_body || is_for_hero => Err("an item has only a `name`".into()),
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
    fn is_for_monster(&self) -> bool {
        let numbers = [self.sight, self.hearing, self.memory, self.wander, self.flee_below];
        self.tactic.is_some() || self.leash.is_some() || numbers.iter().any(Option::is_some)
    }

    fn apply_to(&self, brain: &mut Brain, rate: u32) -> Checked<bool> {
        set(&mut brain.tactic, self.tactic.as_ref(), |it| pincer_content::tactic(it, rate))?;
        set(&mut brain.sight, self.sight, |it| distance("sight", it))?;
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

impl AbilityNumbers {
    fn apply(&self, ability: &mut Ability, rate: u32) -> Checked<()> {
        set(&mut ability.damage, self.damage, |it| amount("damage", it))?;
        set(&mut ability.heal, self.heal, |it| amount("heal", it))?;
        set(&mut ability.range, self.range, |it| distance("range", it))?;
        set(&mut ability.windup, self.windup, |it| ticks("windup", it, rate))?;
        set(&mut ability.cooldown, self.cooldown, |it| ticks("cooldown", it, rate))?;
        set(&mut ability.active, self.active, |it| ticks("active", it, rate))?;
        set(&mut ability.stagger, self.stagger, |it| ticks("stagger", it, rate))?;
        set(&mut ability.knockback, self.knockback, |it| distance("knockback", it))?;

        let mut left = self.clone();
        match &mut ability.shape {
            Shape::Circle => {}
            Shape::Arc { half_angle } => {
                set(half_angle, left.angle.take(), |it| Ok(turn("angle", it, 1.0)? / 2))?;
            }
            Shape::Box { size } => {
                let side = |it| within("size", it, 0.01..=MAX_DISTANCE);
                set(size, left.size.take(), |[x, y]| Ok(Vec2::from_tiles(side(x)?, side(y)?)))?;
            }
            Shape::Bolt { step: own, count, spread, pierce } => {
                set(own, left.speed.take(), |it| step(it, 0.1..=MAX_BOLT_SPEED.into(), rate))?;
                set(count, left.count.take(), |it| whole("count", it, 1..=MAX_BOLTS_A_SHOT))?;
                set(spread, left.spread.take(), |it| turn("spread", it, 0.0))?;
                set(pierce, left.pierce.take(), |it| whole("pierce", it, 0..=MAX_PIERCE))?;
            }
            Shape::Dash { step: own } => {
                set(own, left.speed.take(), |it| step(it, 0.1..=MAX_SPEED, rate))?;
            }
        }
        let unused = [
            ("angle", left.angle),
            ("size", left.size.map(|[width, _]| width)),
            ("speed", left.speed),
            ("count", left.count),
            ("spread", left.spread),
            ("pierce", left.pierce),
        ];
        match unused.into_iter().find(|(_, value)| value.is_some()) {
            Some((key, _)) => Err(format!("the shape of {:?} has no `{key}`", ability.name)),
            None => Ok(()),
        }
    }
}

/// Sets `field` if a value was given, and says whether one was.
fn set<Given, Field>(
    field: &mut Field,
    given: Option<Given>,
    convert: impl FnOnce(Given) -> Checked<Field>,
) -> Checked<bool> {
    let Some(given) = given else { return Ok(false) };
    *field = convert(given)?;
    Ok(true)
}
