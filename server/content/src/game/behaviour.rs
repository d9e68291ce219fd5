//! Tactics, routes and gaits, each with its options.

use std::ops::RangeInclusive;

use pincer_protocol::movement::HeroGait;
use pincer_protocol::to_units;
use pincer_sim::rules::{Axis, Gait, Hop, Permille, Route, Tactic, TacticOptions};
use serde_json::Value;

use super::units::{MAX_DISTANCE, MAX_SECONDS, distance_or, permille_or, share_or, span_or};
use crate::Clock;
use crate::reader::{self, Field, Reader, Table};
use crate::source::Source;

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
    let readers = Vec::from_iter(Tactic::ALL.iter().map(|&(name, read)| {
        (name, move |table: &mut Table<'_>, clock| read(&mut TacticTable { table, clock }))
    }));
    field.variant("tactic", "surround", clock, &readers)
}

/// Answers a tactic that asks for its options.
struct TacticTable<'a, 'file> {
    table: &'a mut Table<'file>,
    clock: Clock,
}

impl TacticOptions for TacticTable<'_, '_> {
    fn flag(&mut self, key: &'static str, about: &str, default: bool) -> bool {
        self.table.get(key, about).flag_or(default)
    }

    fn ratio(
        &mut self,
        key: &'static str,
        about: &str,
        range: RangeInclusive<f64>,
        default: f64,
    ) -> Permille {
        permille_or(self.table.get(key, about), range, default)
    }

    fn time(&mut self, key: &'static str, about: &str, default: f64) -> u32 {
        self.clock.time_or(self.table.get(key, about), default)
    }

    fn distance(&mut self, key: &'static str, about: &str, default: f64) -> i32 {
        distance_or(self.table.get(key, about), default)
    }

    fn distances(&mut self, key: &'static str, about: &str, default: [f64; 2]) -> [i32; 2] {
        span_or(self.table.get(key, about), MAX_DISTANCE, default).map(to_units)
    }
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
