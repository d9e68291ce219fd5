//! A script's changes to one entity's abilities.

use pincer_protocol::{EntityId, Vec2, to_tiles, to_units};
use pincer_sim::rules::limits::{
    MAX_AREA_SECONDS, MAX_AREA_SIZE, MAX_BOLT_SPEED, MAX_BOLTS_A_SHOT, MAX_HOMING, MAX_MANA,
    MAX_PIERCE,
};
use pincer_sim::rules::{Ability, AbilityId, Affects, Shape};

use super::patch::{patch, set};
use super::units::{MAX_DISTANCE, MAX_SPEED, amount, distance, step, ticks, turn, whole, within};
use super::{Checked, RoomState};
use crate::describe;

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
        cost: f64,
        upkeep: f64,
        delay: f64,
        linger: f64,
        channel: f64,
        every: f64,
        turn: f64,
        radius: f64,
        width: f64,
        homing: f64,
        angle: f64,
        size: [f64; 2],
        speed: f64,
        count: f64,
        spread: f64,
        pierce: f64,
    }
}

impl RoomState {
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
        let seconds = |ticks| Some(describe::seconds(self.rules(), ticks));
        let degrees = |turn: i32| (f64::from(turn) * 3600.0 / 65_536.0).round() / 10.0;
        let (radius, width, homing) = match own.shape {
            Shape::Circle { radius } => (radius.map(to_tiles), None, None),
            Shape::Line { width } => (None, Some(to_tiles(width)), None),
            Shape::Bolt { homing, .. } => {
                (None, None, Some(degrees(homing * self.rules().tick_rate as i32).round()))
            }
            _ => (None, None, None),
        };
        Some(AbilityNumbers {
            damage: Some(own.damage.into()),
            heal: Some(own.heal.into()),
            range: Some(told.range),
            windup: Some(told.windup),
            cooldown: Some(told.cooldown),
            active: Some(told.active),
            stagger: seconds(own.stagger),
            knockback: Some(to_tiles(own.knockback)),
            cost: Some(own.cost.into()),
            upkeep: Some(own.upkeep.into()),
            delay: seconds(own.delay),
            linger: seconds(own.linger),
            channel: seconds(own.channel),
            every: seconds(own.every),
            turn: Some(degrees(own.turn)),
            radius,
            width,
            homing,
            angle: told.angle,
            size: told.size,
            speed: told.speed,
            count: told.count.map(f64::from),
            spread: told.spread,
            pierce: told.pierce.map(f64::from),
        })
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
        set(&mut ability.cost, self.cost, |it| whole("cost", it, 0..=MAX_MANA))?;
        set(&mut ability.upkeep, self.upkeep, |it| whole("upkeep", it, 0..=MAX_MANA))?;
        self.apply_times(ability, rate)?;
        self.apply_to_shape(ability, rate)
    }

    fn apply_times(&self, ability: &mut Ability, rate: u32) -> Checked<()> {
        let time =
            |key, least, it| ticks(key, within(key, it, least..=MAX_AREA_SECONDS.into())?, rate);
        set(&mut ability.delay, self.delay, |it| time("delay", 0.0, it))?;
        set(&mut ability.linger, self.linger, |it| time("linger", 0.0, it))?;
        set(&mut ability.channel, self.channel, |it| time("channel", 0.0, it))?;
        set(&mut ability.every, self.every, |it| time("every", 0.001, it))?;
        set(&mut ability.turn, self.turn, |it| turn("turn", it, -360.0))?;
        if ability.is_placed() && (ability.is_dash() || ability.affects == Affects::User) {
            return Err(format!(
                "{:?} stays with its user: it has no `delay` or `linger`",
                ability.name
            ));
        }
        if ability.channel > 0 && ability.is_dash() {
            return Err("a dash cannot be channelled".into());
        }
        Ok(())
    }

    fn apply_to_shape(&self, ability: &mut Ability, rate: u32) -> Checked<()> {
        let size = |key, least, it| within(key, it, least..=MAX_AREA_SIZE.into()).map(to_units);
        let mut left = self.clone();
        match &mut ability.shape {
            Shape::Circle { radius } => {
                set(radius, left.radius.take(), |it| size("radius", 0.01, it).map(Some))?;
            }
            Shape::Line { width } => {
                set(width, left.width.take(), |it| size("width", 0.0, it))?;
            }
            Shape::Arc { half_angle } => {
                set(half_angle, left.angle.take(), |it| Ok(turn("angle", it, 1.0)? / 2))?;
            }
            Shape::Box { size } => {
                let side = |it| within("size", it, 0.01..=MAX_DISTANCE);
                set(size, left.size.take(), |[x, y]| Ok(Vec2::from_tiles(side(x)?, side(y)?)))?;
            }
            Shape::Bolt { step: own, count, spread, pierce, homing } => {
                set(homing, left.homing.take(), |it| {
                    let per_tick = within("homing", it, 0.0..=MAX_HOMING.into())? / f64::from(rate);
                    turn("homing", per_tick.min(180.0), 0.0)
                })?;
                set(own, left.speed.take(), |it| step(it, 0.1..=MAX_BOLT_SPEED.into(), rate))?;
                set(count, left.count.take(), |it| whole("count", it, 1..=MAX_BOLTS_A_SHOT))?;
                set(spread, left.spread.take(), |it| turn("spread", it, 0.0))?;
                set(pierce, left.pierce.take(), |it| whole("pierce", it, 0..=MAX_PIERCE))?;
            }
            Shape::Dash { step: own, .. } => {
                set(own, left.speed.take(), |it| step(it, 0.1..=MAX_SPEED, rate))?;
            }
        }
        let unused = [
            ("radius", left.radius),
            ("width", left.width),
            ("homing", left.homing),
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
