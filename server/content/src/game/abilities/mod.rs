//! `[abilities.NAME]`.

mod chain;
mod shape;

use pincer_protocol::TILE;
use pincer_protocol::limits::MAX_KINDS;
use pincer_sim::rules::limits::{MAX_AREA_SECONDS, MAX_MANA};
use pincer_sim::rules::{Ability, AbilityId, Affects, NamedEffect, Origin, Shape};

use super::units::{amount_or, distance_or};
use super::{effects, extra, with_built_in};
use crate::reader::{Field, Table};
use crate::{Clock, Extra};

/// The ability that every game has.
pub(super) const STRIKE: AbilityId = 0;

/// What an ability's keys may refer to.
#[derive(Clone, Copy)]
struct Context<'a> {
    clock: Clock,
    names: &'a [&'a str],
    effects: &'a [NamedEffect],
}

pub(super) fn read(
    top: &mut Table<'_>,
    effects: &[NamedEffect],
    clock: Clock,
) -> Vec<(Ability, Extra)> {
    let field = top.get("abilities", "Attacks, spells and dashes, by name. `strike` is built in.");
    let tables = with_built_in(field, &["strike"], MAX_KINDS);
    let names: Vec<_> = tables.iter().map(|&(name, _)| name).collect();
    let (mut abilities, mut extras, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for (name, field) in tables {
        field.table(|table| {
            let (ability, link) = ability(name, table, Context { clock, names: &names, effects });
            abilities.push(ability);
            links.push(link);
            extras.push(extra::read(table));
        });
    }
    chain::check(&abilities, &links);
    abilities.into_iter().zip(extras).collect()
}

/// Also returns its `on_end`, which can be checked only when all are read.
fn ability<'a>(name: &str, table: &mut Table<'a>, context: Context) -> (Ability, Field<'a>) {
    let clock = context.clock;
    let mut shape = shape::read(table, clock);
    let sides =
        [("enemies", Affects::Enemies), ("allies", Affects::Allies), ("self", Affects::User)];
    let side = table.get("affects", "Whom it touches.");
    let affects = side.choice("side", &sides, Some("enemies")).unwrap_or(Affects::Enemies);
    let place = table.get("origin", "Where it lands: at its user, or at the aimed point.");
    let places = [("user", Origin::User), ("aim", Origin::Aim)];
    let origin = place.choice("origin", &places, Some("user")).unwrap_or(Origin::User);
    let range = table.get("range", "From the user's edge to the target's.");
    let active = table.get("active", "Seconds for which it goes on hitting, each target once.");
    let damage = table.get("damage", "Health that a hit takes; on allies, none by default.");
    let windup = table.get("windup", "Seconds from its start to the blow.");
    let auto = table.get("auto", "Whether a hero uses it on the nearest target when it is ready.");
    let effects = table.get("effects", "What a hit leaves on its target for a time.");
    let delay = table.get("delay", "Seconds from the blow to its landing, with a warning.");
    let linger = table.get("linger", "Seconds for which it stays where it landed.");
    let channel = table.get("channel", "Seconds for which its user goes on repeating the blow.");
    let every = table.get("every", "Seconds between blows, while it lingers or is channelled.");
    let turn = table.get("turn", "Degrees by which each of those blows is turned from the last.");
    let hold = table.get("hold", "Whether a channel ends when its player lets go.");
    let upkeep = table.get("upkeep", "Mana for each blow of a channel, after the first.");
    let on_end = table.get("on_end", "Another ability, which lands where this one ends.");

    if let (Shape::Circle { radius }, Origin::Aim) = (&mut shape, origin) {
        radius.get_or_insert(TILE);
    }
    let is_dodge = matches!(shape, Shape::Dash { dodge: true, .. });
    let has_radius = matches!(shape, Shape::Circle { radius: Some(_) }) && origin == Origin::User;
    let time = |field: Field<'_>, least, default| {
        clock.ticks(field.number_or(least..=MAX_AREA_SECONDS.into(), default))
    };
    let ability = Ability {
        name: name.into(),
        shape,
        origin,
        affects,
        range: distance_or(range, if has_radius { 0.0 } else { 0.5 }),
        cost: table.get("cost", "Mana that it takes as it begins.").whole_or(0..=MAX_MANA, 0),
        upkeep: upkeep.whole_or(0..=MAX_MANA, 0),
        damage: amount_or(damage, if affects == Affects::Enemies && !is_dodge { 5 } else { 0 }),
        heal: amount_or(table.get("heal", "Health that a hit gives back."), 0),
        windup: clock.time_or(windup, if is_dodge { 0.0 } else { 0.2 }),
        cooldown: clock.time_or(table.get("cooldown", "Seconds from a blow to the next use."), 1.0),
        active: clock.time_or(active, 0.0),
        delay: time(delay, 0.0, 0.0),
        linger: time(linger, 0.0, 0.0),
        channel: time(channel, 0.0, 0.0),
        hold: hold.flag_or(false),
        every: time(every, 0.001, 0.5),
        turn: shape::turn(turn.number_or(-360.0..=360.0, 0.0)),
        on_end: on_end.index_in("ability", context.names).map(|id| id as AbilityId),
        include_self: table
            .get("include_self", "Whether it also lands on its user.")
            .flag_or(false),
        auto: auto.flag_or(false),
        stagger: clock.time_or(table.get("stagger", "Seconds that the target can't act."), 0.0),
        knockback: distance_or(table.get("knockback", "How far the target is thrown."), 0.0),
        effects: effects::list(effects, context.effects, clock),
    };

    let is_self = affects == Affects::User;
    let away =
        [(place, origin == Origin::Aim), (delay, ability.delay > 0), (linger, ability.linger > 0)];
    for (field, _) in away.into_iter().filter(|&(_, is_set)| is_set) {
        if ability.is_dash() || is_self {
            let what = if is_self { "an ability that affects \"self\"" } else { "a dash" };
            field.error(format!(
                "{what} stays with its user, so it cannot have this {}",
                field.name()
            ));
        }
    }
    if ability.is_dash() && ability.channel > 0 {
        channel.error("a dash cannot be channelled");
    }
    if is_self && (ability.is_bolt() || matches!(shape, Shape::Line { .. })) {
        side.error("a bolt or a line cannot affect \"self\"");
    }
    for field in [every, turn].into_iter().filter(|_| ability.linger + ability.channel == 0) {
        warn_if_present(field, "`linger` or `channel`");
    }
    for field in [hold, upkeep].into_iter().filter(|_| ability.channel == 0) {
        warn_if_present(field, "`channel`");
    }
    check_reach(&ability, range, active);
    (ability, on_end)
}

fn warn_if_present(field: Field<'_>, needed: &str) {
    if field.is_present() {
        field.warn(format!("{} does nothing without {needed}", field.name()));
    }
}

fn check_reach(ability: &Ability, range: Field<'_>, active: Field<'_>) {
    let is_aimed = ability.origin == Origin::Aim;
    let goes = is_aimed
        || !matches!(ability.shape, Shape::Arc { .. } | Shape::Circle { .. } | Shape::Box { .. });
    match ability.shape {
        Shape::Box { .. } if range.is_present() && !is_aimed => {
            range.warn("a box reaches as far as its `size`, so `range` does nothing");
        }
        Shape::Bolt { .. } | Shape::Dash { .. } if ability.active > 0 => {
            active.warn("a bolt or a dash hits while it moves, so `active` does nothing");
        }
        _ if goes && !range.is_present() => {
            range.warn(format!("`{}` has no `range`, so it goes only half a tile", ability.name));
        }
        _ => {}
    }
}
