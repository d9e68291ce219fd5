//! Splits a pack over two ways to a target that keeps to one place, timed to arrive together.
//!
//! A second way is found by shutting a gate on the first: a line from wall to wall across it.
//! The shortest way that is left must pass on the other side of some obstacle.

use std::collections::BTreeMap;

use pincer_nav::{Layer, Query, TileRect};
use pincer_protocol::{TILE, Tile, Vec2, to_units};

use super::Part;
use super::quarry::{Conduct, HAUNT};
use crate::body::{Body, Handle};
use crate::monster::foothold::{foothold_by, own_node};
use crate::monster::{Actor, Minds, Navigator};
use crate::rules::{Permille, Route};
use crate::world_view::WorldView;

/// A pack that is nearer than this has arrived, and one that is farther splits later.
const ARRIVED: i32 = 3 * TILE;
const TOO_FAR: i32 = 96 * TILE;
/// The near group slows down only within this distance, and stops at half of it.
const HOLD_BACK: i32 = 10 * TILE;
const RETRY_MS: u32 = 1000;
/// How far a gate may run each way, and how near the way must pass to a wall for one.
const MAX_GATE: i32 = 64 * TILE;
const HUGGING: i32 = 3 * TILE;

#[derive(Default)]
pub(super) struct Splits {
    /// The last attempt against each target.
    plans: BTreeMap<Handle, Plan>,
    runners: Vec<Runner>,
}

#[derive(Default)]
struct Plan {
    target_at: Vec2,
    /// When to give up; after a failed attempt, when to try again.
    deadline: u32,
    is_under_way: bool,
    /// Whether the target was moving already. If not, the plan ends once it sets off.
    allows_milling: bool,
}

/// A member of the pack that is on `pincer`.
#[derive(Clone, Copy)]
struct Runner {
    body: Handle,
    /// The way that is left to the target, and the ticks that it will take.
    walk: i32,
    ticks: i32,
    part: Part,
    detour: Permille,
}

impl Splits {
    pub(super) fn forget_old(&mut self, world: &WorldView) {
        let patience = world.rules().ticks(RETRY_MS);
        if world.tick.is_multiple_of(patience) {
            self.plans.retain(|_, plan| plan.deadline + patience > world.tick);
        }
    }

    /// Returns false if it leaves the pack to cut its target off instead.
    pub(super) fn review(
        &mut self,
        world: &WorldView,
        target: &Body,
        conduct: Conduct,
        pack: impl Iterator<Item = Handle>,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) -> bool {
        let is_milling = conduct == Conduct::Milling;
        let is_outdated = |plan: &Plan| is_milling && !plan.allows_milling;
        if conduct == Conduct::Running || self.plans.get(&target.handle).is_some_and(is_outdated) {
            self.plans.remove(&target.handle);
            return false;
        }
        self.runners.clear();
        self.runners.extend(pack.filter_map(|body| {
            let actor = Actor::new(world, body)?;
            let detour = actor.tactic().pincer_detour()?;
            let mind = minds.get(body).filter(|_| actor.brain.route != Route::Direct)?;
            let walk = mind.router.remaining().max(actor.body.at.distance(target.at));
            let part = if mind.router.is_lost() { Part::None } else { mind.assignment.part };
            Some(Runner { body, walk, ticks: walk / actor.body.step.max(1), part, detour })
        }));
        self.runners.sort_unstable_by_key(|runner| (runner.walk, runner.body));

        let plan = self.plans.entry(target.handle).or_default();
        let is_current = world.tick < plan.deadline && target.at.is_within(plan.target_at, HAUNT);
        if plan.is_under_way && !(is_current && keep_time(&mut self.runners)) {
            (plan.is_under_way, plan.deadline) = (false, world.tick);
        }
        if !plan.is_under_way {
            self.runners.iter_mut().for_each(|runner| runner.part = Part::None);
            let nearest = self.runners.first().map(|runner| &world.bodies[runner.body.slot]);
            if world.tick >= plan.deadline && nearest.is_some_and(|it| !is_fleeing(target, it)) {
                // One that mills about could slip out by a far door at any time.
                let leeway = if is_milling { 2 * HAUNT } else { 0 };
                let ticks = divide(world, target, &mut self.runners, leeway, navigator);
                let deadline = world.after(RETRY_MS) + 3 * ticks.unwrap_or(0);
                let (is_under_way, allows_milling) = (ticks.is_some(), is_milling);
                *plan = Plan { target_at: target.at, deadline, is_under_way, allows_milling };
            }
        }
        if is_milling && !plan.is_under_way {
            return false;
        }
        for runner in &self.runners {
            if let Some(mind) = minds.get_mut(runner.body) {
                mind.assignment.part = runner.part;
                if plan.is_under_way {
                    mind.senses.remind(world.tick);
                }
            }
        }
        true
    }
}

/// Whether the target is drawing away so fast that a longer way to it would never end.
fn is_fleeing(target: &Body, hunter: &Body) -> bool {
    let away = (target.at - hunter.at).with_length(TILE);
    target.drift.dot(away) / i64::from(TILE) * 3 > i64::from(hunter.step)
}

/// Paces the near group by the first of the far one. Returns false once that one has arrived.
fn keep_time(runners: &mut [Runner]) -> bool {
    let first_flanker = runners.iter().find(|runner| matches!(runner.part, Part::Flank { .. }));
    let Some(&Runner { ticks: due, .. }) = first_flanker.filter(|flanker| flanker.walk > ARRIVED)
    else {
        return false;
    };
    // Once one has stopped, those behind it stop too rather than push past.
    let mut has_stopped = false;
    for runner in runners.iter_mut().filter(|runner| !matches!(runner.part, Part::Flank { .. })) {
        runner.part = match runner.walk {
            ..=ARRIVED => Part::None,
            walk if walk > HOLD_BACK || runner.ticks >= due => Part::Lead { pace: 1000 },
            walk if walk > HOLD_BACK / 2 && !has_stopped => {
                Part::Lead { pace: (1000 * i64::from(runner.ticks) / i64::from(due)) as Permille }
            }
            _ => Part::Lead { pace: 0 },
        };
        has_stopped |= matches!(runner.part, Part::Lead { pace: 0 });
    }
    true
}

/// Sends the hindmost half by a second way, if there is one, and returns the ticks that it takes.
fn divide(
    world: &WorldView,
    target: &Body,
    runners: &mut [Runner],
    leeway: i32,
    navigator: &mut Navigator,
) -> Option<u32> {
    let half = runners.len().div_ceil(2);
    let flankers = &mut runners[half..];
    let scout = flankers.first().filter(|scout| (ARRIVED + 1..TOO_FAR).contains(&scout.walk))?;
    let actor = Actor::new(world, scout.body)?;
    let (avoid, length) = second_way(&actor, target, scout.detour, leeway, navigator)?;
    // One that is far from the scout has ways of its own.
    let is_with_scout = |runner: &&mut Runner| {
        world.bodies[runner.body.slot].at.is_within(actor.body.at, length / 2)
    };
    flankers
        .iter_mut()
        .filter(is_with_scout)
        .for_each(|runner| runner.part = Part::Flank { avoid });
    Some((length / actor.body.step.max(1)) as u32)
}

/// The gate whose closing makes the way arrive from the most different side, and that way's length.
fn second_way(
    actor: &Actor,
    target: &Body,
    detour: Permille,
    leeway: i32,
    navigator: &mut Navigator,
) -> Option<(TileRect, i32)> {
    let layer = actor.layer();
    let query = Query::new(own_node(actor)?, foothold_by(actor, target)?.node);
    let search = navigator.probe(layer, query)?;
    let (first, longest) = (
        nodes_along(search.path()),
        to_units(search.length() * f64::from(detour) / 1000.0) + leeway,
    );
    let arrival = |way: &[Tile]| {
        let last_stretch = layer.nodes_in(5 * TILE) as usize;
        (layer.point_of(way[way.len().saturating_sub(last_stretch)]) - layer.point_of(query.to))
            .angle()
    };

    let steps: Vec<(Tile, Tile)> =
        first.iter().copied().zip(first.iter().copied().skip(1)).skip(1).collect();
    let reach = layer.nodes_in((longest / 2 + TILE).min(MAX_GATE));
    let ways = steps.chunks(steps.len().div_ceil(3).max(1)).filter_map(|third| {
        let gates =
            third.iter().rev().flat_map(|&(node, next)| gates_across(layer, node, next, reach));
        let usable = gates.filter(|gate| !gate.contains(query.from) && !gate.contains(query.to));
        let gate = usable.min_by_key(|gate| {
            gate.last.column - gate.first.column + gate.last.row - gate.first.row
        })?;
        let search = navigator
            .probe(layer, Query { avoid: Some(gate), max_length: Some(longest), ..query })?;
        let difference = arrival(&first).turn_to(arrival(&nodes_along(search.path()))).abs();
        Some((difference / 4096, gate, to_units(search.length())))
    });
    ways.max_by_key(|&(difference, _, length)| (difference, -length))
        .map(|(_, gate, length)| (gate, length))
}

/// The lines from wall to wall through `node` that the step to `next` crosses.
fn gates_across(
    layer: &Layer,
    node: Tile,
    next: Tile,
    reach: i32,
) -> impl Iterator<Item = TileRect> {
    let directions =
        [(next.column != node.column).then_some((0, 1)), (next.row != node.row).then_some((1, 0))];
    directions.into_iter().flatten().filter_map(move |(columns, rows)| {
        let along = |tiles: i32| node.offset(columns * tiles, rows * tiles);
        let [back, on] = [-1, 1].map(|sign| {
            (1..=reach).take_while(|tiles| layer.is_open(along(sign * tiles))).count() as i32
        });
        let is_by_wall = |open: i32, sign: i32| {
            open < layer.nodes_in(HUGGING).min(reach)
                && layer.nodes().contains(along(sign * (open + 1)))
        };
        (is_by_wall(back, -1) || is_by_wall(on, 1))
            .then(|| TileRect { first: along(-back), last: along(on) })
    })
}

/// Every node of a path that is given by its turning points.
fn nodes_along(turns: &[Tile]) -> Vec<Tile> {
    let legs = turns.windows(2).flat_map(|leg| {
        let (columns, rows) = (leg[1].column - leg[0].column, leg[1].row - leg[0].row);
        (0..columns.abs().max(rows.abs()))
            .map(move |n| leg[0].offset(n * columns.signum(), n * rows.signum()))
    });
    legs.chain(turns.last().copied()).collect()
}
