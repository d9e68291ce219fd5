//! `[effects.NAME]`, and the lists of effects that other tables have.

use pincer_protocol::limits::MAX_KINDS;
use pincer_sim::rules::limits::{MAX_DAMAGE_FACTOR, MAX_EFFECTS, MAX_HASTE, MAX_STACKS};
use pincer_sim::rules::{Effect, EffectId, NamedEffect, Permille, Stacking};

use super::extra;
use super::units::{amount, amount_or, permille_or, share};
use crate::reader::{Field, Reader, Table};
use crate::{Clock, Extra};

/// The effects that need no name, by their `type`.
const UNNAMED: &[(&str, Reader<(), Option<Effect>>)] = &[
    ("slow", |table, ()| {
        let speed = share(table.require("speed", "The share of its speed that the target keeps."));
        Some(Effect { speed: speed?, ..Effect::NONE })
    }),
    ("damage", |table, ()| Some(Effect { damage: total(table)?, ..Effect::NONE })),
    ("heal", |table, ()| Some(Effect { heal: total(table)?, ..Effect::NONE })),
];

pub(super) fn read(top: &mut Table<'_>, clock: Clock) -> (Vec<NamedEffect>, Vec<Extra>) {
    let tables =
        top.get("effects", "What can stay on a body for a time, by name.").named(MAX_KINDS);
    let read = |(id, (name, field)): (EffectId, (&str, Field<'_>))| {
        field.table(|table| {
            (NamedEffect { name: name.into(), effect: named(id, table, clock) }, extra::read(table))
        })
    };
    (0..).zip(tables).map(read).unzip()
}

/// A list of which each item is the name of one of `known`, or a table with a `type`.
pub(super) fn list(field: Field<'_>, known: &[NamedEffect], clock: Clock) -> Vec<Effect> {
    let names: Vec<_> = known.iter().map(|it| it.name.as_str()).collect();
    field.each(MAX_EFFECTS, |item| {
        let by_name = item.form(item.is_text()).index_in("effect", &names);
        let unnamed = item.form(!item.is_text()).table(|table| {
            let effect = table.by_type("effect", (), UNNAMED);
            let ticks = clock.positive_time(table.require("seconds", "How long it lasts."));
            Some(Effect { ticks: ticks?, ..effect?? })
        });
        by_name.map(|index| known[index].effect).or(unnamed)
    })
}

fn named(id: EffectId, table: &mut Table<'_>, clock: Clock) -> Effect {
    let seconds = table.require("seconds", "How long it lasts, or false for until it is removed.");
    let mut factor = |key, about, most: Permille| {
        permille_or(table.get(key, about), 0.0..=f64::from(most) / 1000.0, 1.0)
    };
    let effect = Effect {
        id: Some(id),
        ticks: clock.delay_or(seconds, None).map_or(Effect::FOR_GOOD, |ticks| ticks.max(1)),
        speed: factor("speed", "Multiplies the body's speed.", MAX_HASTE),
        dealt: factor("damage_dealt", "Multiplies the damage that it deals.", MAX_DAMAGE_FACTOR),
        taken: factor("damage_taken", "Multiplies the damage that it takes.", MAX_DAMAGE_FACTOR),
        damage: amount_or(table.get("damage", "Health lost in all, spread over the time."), 0),
        heal: amount_or(table.get("heal", "Health gained in all, spread over the time."), 0),
        shield: amount_or(table.get("shield", "Damage that it absorbs, after which it ends."), 0),
        stun: table.get("stun", "Whether the body can do nothing.").flag_or(false),
        root: table.get("root", "Whether the body can neither walk nor dash.").flag_or(false),
        taunt: table.get("taunt", "Whether a monster hunts whoever laid it.").flag_or(false),
        stacking: stacking(table),
    };
    if seconds.is_flag() && (effect.damage > 0 || effect.heal > 0) {
        seconds.error("`damage` and `heal` are spread over `seconds`, which must be a number");
    }
    effect
}

fn stacking(table: &mut Table<'_>) -> Stacking {
    let rule = table.get("stacking", "What comes of laying it on a body that has it.");
    let limit = table.get("max_stacks", "How many times it can `stack` or `extend`.");
    let most = limit.whole_or(1..=MAX_STACKS, 5);
    let rules = [
        ("refresh", Stacking::Refresh),
        ("extend", Stacking::Extend(most)),
        ("stack", Stacking::Stack(most)),
        ("ignore", Stacking::Ignore),
    ];
    let stacking = rule.choice("rule for stacking", &rules, Some("refresh"));
    if limit.is_present() && matches!(stacking, Some(Stacking::Refresh | Stacking::Ignore)) {
        limit.error("`max_stacks` needs a `stacking` of \"stack\" or \"extend\"");
    }
    stacking.unwrap_or(Stacking::Refresh)
}

fn total(table: &mut Table<'_>) -> Option<u32> {
    amount(table.require("amount", "Health in all, spread over the time."))
}
