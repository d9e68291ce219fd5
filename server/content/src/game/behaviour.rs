//! Tactics, routes and gaits, each with its options.

use pincer_protocol::movement::HeroGait;
use pincer_protocol::to_units;
use pincer_sim::rules::{Axis, Gait, Hop, Route, Tactic, limits};
use serde_json::Value;

use super::measures::{Clock, MAX_DISTANCE, MAX_SECONDS, permille_or, share_or, span_or};
use crate::reader::{self, Field, Reader, Table};
use crate::source::Source;

const MAX_DETOUR: f64 = limits::MAX_DETOUR as f64 / 1000.0;
const MAX_HOP_HEIGHT: f64 = 16.0;
const MAX_HOP_SECONDS: f64 = 10.0;

/// Reads a tactic that a script gives as the game file would: a name, or a table with a `type`.
pub fn tactic(value: &Value, tick_rate: u32) -> Result<Tactic, String> {
    // A tactic's options are names, numbers, flags and lists, which JSON writes as TOML does.
    let member = |(key, value): (&String, &Value)| format!("{} = {value}", Value::from(&key[..]));
    let text = match value {
        Value::Object(table) => {
            format!("{{{}}}", Vec::from_iter(table.iter().map(member)).join(","))
        }
        _ => value.to_string(),
    };
    let source = Source::new("", &format!("tactic = {text}"));
    let read = |top: &mut Table<'_>| Some(read_tactic(top.get("tactic", ""), Clock { tick_rate }));
    reader::read(&source, read).map(|(tactic, _)| tactic).map_err(|error| {
        let first = error.problems.into_iter().next().map(|problem| problem.message);
        let cause = first.filter(|message| !message.starts_with(reader::BAD_TOML));
        cause.unwrap_or("a tactic must be a name, or a table with a `type` and its options".into())
    })
}

pub(super) fn read_tactic(field: Field<'_>, clock: Clock) -> Tactic {
    const TACTICS: &[(&str, Reader<Clock, Tactic>)] = &[
        ("chase", |table, _| {
            let lead = table.get("lead", "Whether it heads for where a moving target will be.");
            Tactic::Chase { lead: lead.flag_or(false) }
        }),
        ("sidestep", |table, clock| Tactic::Sidestep {
            chance: share_or(table.get("chance", "How often it moves after an attack."), 0.5),
            give_up: clock.time_or(table.get("give_up", "Seconds that it tries to line up."), 0.8),
        }),
        ("surround", |_, _| Tactic::Surround),
        ("pincer", |table, _| {
            let detour = table.get("detour", "The longest second way, as a multiple of the first.");
            Tactic::Pincer { detour: permille_or(detour, 1.0..=MAX_DETOUR, 2.0) }
        }),
        ("kite", |table, _| {
            let distance = table.get("distance", "The nearest and farthest that it wants to be.");
            let [near, far] = span_or(distance, MAX_DISTANCE, [4.0, 7.0]).map(to_units);
            Tactic::Kite { near, far }
        }),
        ("evade", |_, _| Tactic::Evade),
    ];
    field.variant("tactic", "surround", clock, TACTICS)
}

pub(super) fn route(field: Field<'_>) -> Route {
    const ROUTES: &[(&str, Reader<(), Route>)] = &[
        ("shortest", |_, ()| Route::Shortest),
        ("survey", |_, ()| Route::Survey),
        ("direct", |_, ()| Route::Direct),
    ];
    field.variant("route", "shortest", (), ROUTES)
}

pub(super) fn gait(field: Field<'_>, clock: Clock) -> Gait {
    const GAITS: &[(&str, Reader<Clock, Gait>)] = &[
        ("free", |_, _| Gait::Free),
        ("four_way", |table, _| {
            let axes = [("x", Some(Axis::X)), ("y", Some(Axis::Y)), ("random", None)];
            let first = table.get("first", "The axis that it closes first.");
            Gait::FourWay { first: first.choice("axis", &axes, Some("random")).flatten() }
        }),
        ("tile", |table, _| Gait::Tile { diagonals: diagonals(table) }),
        ("hop", hop),
    ];
    field.variant("gait", "free", clock, GAITS)
}

pub(super) fn hero_gait(field: Field<'_>) -> HeroGait {
    const GAITS: &[(&str, Reader<(), HeroGait>)] = &[
        ("free", |_, ()| HeroGait::Free),
        ("four_way", |_, ()| HeroGait::FourWay),
        ("tile", |table, ()| if diagonals(table) { HeroGait::Tile } else { HeroGait::TileFourWay }),
    ];
    field.variant("hero gait", "free", (), GAITS)
}

fn diagonals(table: &mut Table<'_>) -> bool {
    table.get("diagonals", "Whether it has eight directions rather than four.").flag_or(true)
}

fn hop(table: &mut Table<'_>, clock: Clock) -> Gait {
    let height = table.get("height", "The top of a hop.").number_or(0.0..=MAX_HOP_HEIGHT, 1.0);
    let air = table.get("air", "Seconds in the air.").number_or(0.01..=MAX_HOP_SECONDS, 1.1);
    let rest = table.get("rest", "The fewest and the most seconds between hops.");
    Gait::Hop(Hop {
        height: to_units(height),
        air: clock.ticks(air).max(2),
        rest: span_or(rest, MAX_SECONDS, [0.65, 1.2]).map(|seconds| clock.ticks(seconds)),
        ground: share_or(table.get("ground", "The share of its speed between hops."), 0.0),
    })
}
