//! `[monsters.NAME]`.

use pincer_protocol::Angle;
use pincer_sim::rules::{Brain, Drop, Kind, Role};

use super::kinds::{Context, Defaults, body};
use super::units::{Bounds, distance, distance_or, share_or};
use super::{behaviour, teams};
use crate::reader::{Field, Table};

const DEFAULTS: Defaults = Defaults { team: teams::MONSTERS, speed: 3.0, health: 30 };
const MAX_DROPS: usize = 32;
const MAX_DROP_COUNT: u32 = 100;

/// The kind, and its `patrol`.
pub(super) fn read<'a>(
    name: &str,
    table: &mut Table<'a>,
    context: &Context<'_>,
) -> (Kind, Field<'a>) {
    let clock = context.clock;
    let patrol = table.get("patrol", "Points that it walks in a loop when idle.");
    let memory = table.get("memory", "Seconds it hunts what it no longer senses or cannot reach.");
    let flee_below = table.get("flee_below", "Below this share of its health, it evades.");
    let view = table.get("field_of_view", "The whole width of its sight, in degrees.");
    let view = view.number_or(0.0..=360.0, 360.0);
    let brain = Brain {
        sight: distance_or(table.get("sight", "How far it senses along a clear line."), 10.0),
        half_view: (view < 360.0).then(|| Angle::from_degrees(view / 2.0).0.into()),
        hearing: distance_or(table.get("hearing", "How far it senses through walls."), 3.0),
        memory: clock.time_or(memory, 5.0),
        wander: distance_or(table.get("wander", "How far from home it strolls when idle."), 0.0),
        leash: distance(table.get("leash", "How far from home it will go; no limit when absent.")),
        flee_below: share_or(flee_below, 0.0),
        patrol: Bounds::ANY_MAP.points(patrol),
        call: distance_or(table.get("call", "Within this, its team joins its fights."), 0.0),
        tactic: behaviour::read_tactic(table.get("tactic", "Where it wants to be."), clock),
        route: behaviour::route(table.get("route", "How it finds the way.")),
        gait: behaviour::gait(table.get("gait", "How its body moves."), clock),
    };
    let kind = body(name, Role::Monster(brain), table, context, &DEFAULTS);
    let drops = table.get("drops", "Items that it may leave where it dies.");
    let drops = drops.each(MAX_DROPS, |field| field.table(|table| loot(table, context)));
    (Kind { drops, ..kind }, patrol)
}

fn loot(table: &mut Table<'_>, context: &Context<'_>) -> Option<Drop> {
    let item = context.names.item(table.require("item", "The kind of item."));
    let chance = share_or(table.get("chance", "How often they fall, from 0 to 1."), 1.0);
    let count = table.get("count", "How many fall.").whole_or(1..=MAX_DROP_COUNT, 1);
    Some(Drop { item: item?, chance, count })
}
