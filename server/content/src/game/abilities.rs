//! `[abilities.NAME]`.

use pincer_protocol::Vec2;
use pincer_protocol::limits::MAX_KINDS;
use pincer_sim::rules::limits::{MAX_BOLT_SPEED, MAX_BOLTS_A_SHOT, MAX_PIERCE};
use pincer_sim::rules::{Ability, AbilityId, Affects, NamedEffect, Shape};

use super::units::{MAX_SPEED, amount_or, distance_or, length};
use super::{effects, extra, with_built_in};
use crate::reader::{Reader, Table, Tag};
use crate::{Clock, Extra};

/// The ability that every game has.
pub(super) const STRIKE: AbilityId = 0;

const SHAPES: &[(&str, Reader<Clock, Shape>)] =
    &[("arc", arc), ("circle", circle), ("box", rectangle), ("bolt", bolt), ("dash", dash)];

/// The keys that only some shapes take.
const SHAPE_KEYS: [(&str, &[&str]); 6] = [
    ("angle", &["arc"]),
    ("size", &["box"]),
    ("speed", &["bolt", "dash"]),
    ("count", &["bolt"]),
    ("spread", &["bolt"]),
    ("pierce", &["bolt"]),
];

pub(super) fn read(
    top: &mut Table<'_>,
    named: &[NamedEffect],
    clock: Clock,
) -> Vec<(Ability, Extra)> {
    let field = top.get("abilities", "Attacks, spells and dashes, by name. `strike` is built in.");
    with_built_in(field, &["strike"], MAX_KINDS)
        .into_iter()
        .map(|(name, field)| {
            field.table(|table| (ability(name, table, named, clock), extra::read(table)))
        })
        .collect()
}

fn ability(name: &str, table: &mut Table<'_>, named: &[NamedEffect], clock: Clock) -> Ability {
    let shape = shape(table, clock);
    let sides = [("enemies", Affects::Enemies), ("allies", Affects::Allies)];
    let affects = table.get("affects", "Whom it touches.").choice("side", &sides, Some("enemies"));
    let affects = affects.unwrap_or(Affects::Enemies);
    let range = table.get("range", "From the user's edge to the target's.");
    let active = table.get("active", "Seconds for which it goes on hitting, each target once.");
    let damage = table.get("damage", "Health that a hit takes; on allies, none by default.");
    let auto = table.get("auto", "Whether a hero uses it on the nearest target when it is ready.");
    let effects = table.get("effects", "What a hit leaves on its target for a time.");
    let ability = Ability {
        name: name.into(),
        shape,
        affects,
        range: distance_or(range, 0.5),
        damage: amount_or(damage, if affects == Affects::Enemies { 5 } else { 0 }),
        heal: amount_or(table.get("heal", "Health that a hit gives back."), 0),
        windup: clock.time_or(table.get("windup", "Seconds from its start to the blow."), 0.2),
        cooldown: clock.time_or(table.get("cooldown", "Seconds from a blow to the next use."), 1.0),
        active: clock.time_or(active, 0.0),
        include_self: table
            .get("include_self", "Whether it also lands on its user.")
            .flag_or(false),
        auto: auto.flag_or(false),
        stagger: clock.time_or(table.get("stagger", "Seconds that the target can't act."), 0.0),
        knockback: distance_or(table.get("knockback", "How far the target is thrown."), 0.0),
        effects: effects::list(effects, named, clock),
    };
    match shape {
        Shape::Box { .. } if range.is_present() => {
            range.warn("a box reaches as far as its `size`, so `range` does nothing");
        }
        Shape::Bolt { .. } | Shape::Dash { .. } if ability.active > 0 => {
            active.warn("a bolt or a dash hits while it moves, so `active` does nothing");
        }
        Shape::Bolt { .. } | Shape::Dash { .. } if !range.is_present() => {
            range.warn(format!("`{name}` has no `range`, so it goes only half a tile"));
        }
        _ => {}
    }
    ability
}

fn shape(table: &mut Table<'_>, clock: Clock) -> Shape {
    const DEFAULT: &str = "arc";
    let field = table.get("shape", "The area that it touches.");
    let tag = Tag { key: "shape", field, what: "shape", default: Some(DEFAULT) };
    let shape = table.case(tag, clock, SHAPES);
    let name = field.text().unwrap_or(DEFAULT).to_lowercase();
    for (key, owners) in SHAPE_KEYS {
        if let Some(stray) = table.set_aside(key)
            && shape.is_some()
            && !owners.contains(&name.as_str())
        {
            let owners = owners.join("` or `");
            stray.error(format!("`{key}` belongs to the shape `{owners}`, but this is `{name}`"));
        }
    }
    shape.unwrap_or(Shape::Circle)
}

fn arc(table: &mut Table<'_>, _: Clock) -> Shape {
    let angle = table.get("angle", "An arc's whole width, in degrees.");
    Shape::Arc { half_angle: turn(angle.number_or(1.0..=360.0, 120.0) / 2.0) }
}

fn circle(_: &mut Table<'_>, _: Clock) -> Shape {
    Shape::Circle
}

fn rectangle(table: &mut Table<'_>, _: Clock) -> Shape {
    let size = table.require("size", "[width, height] of a box, centred on its user.");
    let [width, height] = size.pair("[width, height]", length).unwrap_or_default();
    Shape::Box { size: Vec2::new(width, height) }
}

fn bolt(table: &mut Table<'_>, clock: Clock) -> Shape {
    let spread = table.get("spread", "Degrees between the outermost two bolts.");
    let pierce = table.get("pierce", "Bodies that a bolt passes through.");
    Shape::Bolt {
        step: step(table, clock, MAX_BOLT_SPEED.into()),
        count: table.get("count", "Bolts in one shot.").whole_or(1..=MAX_BOLTS_A_SHOT, 1),
        spread: turn(spread.number_or(0.0..=360.0, 0.0)),
        pierce: pierce.whole_or(0..=MAX_PIERCE, 0),
    }
}

fn dash(table: &mut Table<'_>, clock: Clock) -> Shape {
    Shape::Dash { step: step(table, clock, MAX_SPEED) }
}

fn step(table: &mut Table<'_>, clock: Clock, fastest: f64) -> i32 {
    clock.step(table.get("speed", "Tiles a second, for a bolt or a dash."), 0.1..=fastest, 12.0)
}

/// Degrees as 65,536ths of a turn. Unlike an `Angle`, a whole turn is not zero.
fn turn(degrees: f64) -> i32 {
    (degrees / 360.0 * 65_536.0).round() as i32
}
