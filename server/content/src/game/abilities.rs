//! `[abilities.NAME]`.

use pincer_protocol::Vec2;
use pincer_protocol::limits::{MAX_EFFECTS, MAX_KINDS};
use pincer_sim::rules::{Ability, AbilityId, Affects, Effect, EffectKind, Shape};

use super::measures::{Clock, MAX_SPEED, amount, distance_or, length, share};
use super::with_built_in;
use crate::reader::{Field, Reader, Table};

/// The ability that every game has.
pub(super) const STRIKE: AbilityId = 0;

const MAX_BOLT_SPEED: f64 = 500.0;
const MAX_BOLTS_A_SHOT: u32 = 64;
const MAX_PIERCE: u32 = 1000;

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

pub(super) fn read(top: &mut Table<'_>, clock: Clock) -> Vec<Ability> {
    with_built_in(top.get("abilities"), &["strike"], MAX_KINDS)
        .into_iter()
        .map(|(name, field)| field.table(|table| ability(name, table, clock)))
        .collect()
}

fn ability(name: &str, table: &mut Table<'_>, clock: Clock) -> Ability {
    let shape = shape(table, clock);
    let sides = [("enemies", Affects::Enemies), ("allies", Affects::Allies)];
    let affects = table.get("affects").choice("side", &sides).unwrap_or(Affects::Enemies);
    let (range, active) = (table.get("range"), table.get("active"));
    let ability = Ability {
        name: name.into(),
        shape,
        affects,
        range: distance_or(range, 0.5),
        damage: amount(table.get("damage")).unwrap_or(match affects {
            Affects::Enemies => 5,
            Affects::Allies => 0,
        }),
        heal: amount(table.get("heal")).unwrap_or(0),
        windup: clock.time_or(table.get("windup"), 0.2),
        cooldown: clock.time_or(table.get("cooldown"), 1.0),
        active: clock.time_or(active, 0.0),
        include_self: table.get("include_self").flag().unwrap_or(false),
        auto: table.get("auto").flag().unwrap_or(false),
        stagger: clock.time_or(table.get("stagger"), 0.0),
        knockback: distance_or(table.get("knockback"), 0.0),
        effects: table.get("effects").each(MAX_EFFECTS, |field| effect(field, clock)),
    };
    table.get("data").free_table();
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
    let field = table.get("shape");
    let names: Vec<_> = SHAPES.iter().map(|&(name, _)| name).collect();
    let index = if field.is_present() { field.index_in("shape", &names) } else { Some(0) };
    for (key, owners) in SHAPE_KEYS {
        if let (Some(stray), Some(index)) = (table.set_aside(key), index)
            && !owners.contains(&names[index])
        {
            let (owners, name) = (owners.join("` or `"), names[index]);
            stray.error(format!("`{key}` belongs to the shape `{owners}`, but this is `{name}`"));
        }
    }
    index.map_or(Shape::Circle, |index| SHAPES[index].1(table, clock))
}

fn arc(table: &mut Table<'_>, _: Clock) -> Shape {
    Shape::Arc { half_angle: turn(table.get("angle").number(1.0..=360.0).unwrap_or(120.0) / 2.0) }
}

fn circle(_: &mut Table<'_>, _: Clock) -> Shape {
    Shape::Circle
}

fn rectangle(table: &mut Table<'_>, _: Clock) -> Shape {
    let [width, height] = table.require("size").pair("[width, height]", length).unwrap_or_default();
    Shape::Box { size: Vec2::new(width, height) }
}

fn bolt(table: &mut Table<'_>, clock: Clock) -> Shape {
    Shape::Bolt {
        step: clock.step(table.get("speed"), 0.1..=MAX_BOLT_SPEED, 12.0),
        count: table.get("count").whole(1..=MAX_BOLTS_A_SHOT).unwrap_or(1),
        spread: turn(table.get("spread").number(0.0..=360.0).unwrap_or(0.0)),
        pierce: table.get("pierce").whole(0..=MAX_PIERCE).unwrap_or(0),
    }
}

fn dash(table: &mut Table<'_>, clock: Clock) -> Shape {
    Shape::Dash { step: clock.step(table.get("speed"), 0.1..=MAX_SPEED, 12.0) }
}

/// Degrees as 65,536ths of a turn. Unlike an `Angle`, a whole turn is not zero.
fn turn(degrees: f64) -> i32 {
    (degrees / 360.0 * 65_536.0).round() as i32
}

fn effect(field: Field<'_>, clock: Clock) -> Option<Effect> {
    let kinds: [(&str, Reader<(), Option<EffectKind>>); 3] = [
        ("slow", |table, ()| share(table.require("speed")).map(EffectKind::Slow)),
        ("damage", |table, ()| amount(table.require("amount")).map(EffectKind::Damage)),
        ("heal", |table, ()| amount(table.require("amount")).map(EffectKind::Heal)),
    ];
    field.table(|table| {
        let Some(read_kind) = table.require("type").choice("effect", &kinds) else {
            table.give_up();
            return None;
        };
        let (kind, ticks) = (read_kind(table, ()), clock.positive_time(table.require("seconds")));
        Some(Effect { kind: kind?, ticks: ticks? })
    })
}
