//! Tactics, routes and gaits, each with its options.

use pincer_protocol::movement::HeroGait;
use pincer_protocol::to_units;
use pincer_sim::rules::{Axis, Gait, Hop, Route, Tactic};

use super::measures::{Clock, distance, permille, share, span};
use crate::reader::{Field, Reader, Table};

const MAX_DETOUR: f64 = 10.0;
const MAX_HOP_HEIGHT: f64 = 16.0;
const MAX_HOP_SECONDS: f64 = 10.0;

pub(super) fn tactic(field: Field<'_>, clock: Clock) -> Tactic {
    const TACTICS: &[(&str, Reader<Clock, Tactic>)] = &[
        ("chase", |table, _| Tactic::Chase { lead: table.get("lead").flag().unwrap_or(false) }),
        ("sidestep", |table, clock| Tactic::Sidestep {
            chance: share(table.get("chance")).unwrap_or(500),
            give_up: clock.time_or(table.get("give_up"), 0.8),
        }),
        ("surround", |_, _| Tactic::Surround),
        ("pincer", |table, _| Tactic::Pincer {
            detour: permille(table.get("detour"), 1.0..=MAX_DETOUR).unwrap_or(2000),
        }),
        ("kite", |table, _| {
            let [near, far] =
                span(table.get("distance"), distance).unwrap_or([4.0, 7.0].map(to_units));
            Tactic::Kite { near, far }
        }),
        ("evade", |_, _| Tactic::Evade),
    ];
    field.variant("tactic", clock, TACTICS).unwrap_or(Tactic::Surround)
}

pub(super) fn route(field: Field<'_>) -> Route {
    const ROUTES: &[(&str, Reader<(), Route>)] = &[
        ("shortest", |_, ()| Route::Shortest),
        ("survey", |_, ()| Route::Survey),
        ("direct", |_, ()| Route::Direct),
    ];
    field.variant("route", (), ROUTES).unwrap_or(Route::Shortest)
}

pub(super) fn gait(field: Field<'_>, clock: Clock) -> Gait {
    const GAITS: &[(&str, Reader<Clock, Gait>)] = &[
        ("free", |_, _| Gait::Free),
        ("four_way", |table, _| {
            let axes = [("x", Some(Axis::X)), ("y", Some(Axis::Y)), ("random", None)];
            Gait::FourWay { first: table.get("first").choice("axis", &axes).flatten() }
        }),
        ("tile", |table, _| Gait::Tile { diagonals: diagonals(table) }),
        ("hop", hop),
    ];
    field.variant("gait", clock, GAITS).unwrap_or(Gait::Free)
}

pub(super) fn hero_gait(field: Field<'_>) -> HeroGait {
    const GAITS: &[(&str, Reader<(), HeroGait>)] = &[
        ("free", |_, ()| HeroGait::Free),
        ("four_way", |_, ()| HeroGait::FourWay),
        ("tile", |table, ()| if diagonals(table) { HeroGait::Tile } else { HeroGait::TileFourWay }),
    ];
    field.variant("hero gait", (), GAITS).unwrap_or_default()
}

fn diagonals(table: &mut Table<'_>) -> bool {
    table.get("diagonals").flag().unwrap_or(true)
}

fn hop(table: &mut Table<'_>, clock: Clock) -> Gait {
    let air = table.get("air").number(0.01..=MAX_HOP_SECONDS).unwrap_or(1.1);
    Gait::Hop(Hop {
        height: to_units(table.get("height").number(0.0..=MAX_HOP_HEIGHT).unwrap_or(1.0)),
        air: clock.ticks(air).max(2),
        rest: span(table.get("rest"), |time| clock.time(time))
            .unwrap_or([0.65, 1.2].map(|seconds| clock.ticks(seconds))),
        ground: share(table.get("ground")).unwrap_or(0),
    })
}
