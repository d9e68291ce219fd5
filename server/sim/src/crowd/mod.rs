//! Moves monsters as near to their wishes as walls and other bodies allow.
//!
//! This is a variant of ORCA (optimal reciprocal collision avoidance) that looks one tick ahead.
//! Each neighbour is a half-plane that limits a move: the two share the gap between them. Overlap
//! is so prevented rather than repaired, which is why a packed crowd stands still. Where two want
//! the same ground, the one nearer its goal has the right of way and the other backs off, passing
//! that right on to move those behind it. Some monster in a jam is always first, so jams clear,
//! even in a door that is used in both directions. Behind bodies that stand, pushing is of
//! no use, and monsters queue, or [squeeze past](crate::body::passing) those that are not in the queue.
//!
//! All moves are worked out from where bodies stood, so the order of bodies does not matter.

mod agent;
mod mover;
mod orca;

use pincer_protocol::Vec2;
use pincer_protocol::movement::{advance, on_axis, slide};

use self::agent::Agent;
use self::mover::Mover;
use crate::bodies::Bodies;
use crate::body::Body;
use crate::body::steering::{Mobility, Outcome};
use crate::pool;
use crate::spatial_hash::Place;
use crate::world_view::TickContext;

/// The bodies in one part of a large world: to find their moves, and to copy or move them.
const PART: usize = 512;
const LIGHT_PART: usize = 2048;
/// Outcomes are fetched so many at a time, so that their cache misses overlap.
const BATCH: usize = 32;

#[derive(Default)]
pub(crate) struct Crowd {
    /// The living by place, so that a body's neighbours are in the cache already, and what becomes
    /// of each.
    agents: Vec<Agent>,
    outcomes: Vec<Option<Outcome>>,
    /// By slot. It is past the end for an empty slot and for the dead.
    places: Vec<Place>,
    /// Where there are many, the same agents by slot.
    by_slot: Vec<Agent>,
}

impl Crowd {
    pub(crate) fn step(&mut self, context: TickContext, bodies: &mut Bodies) {
        self.gather_agents(context, bodies);
        self.find_moves(context, bodies);
        self.places.clear();
        self.places.resize(bodies.slot_count(), Place::MAX);
        for (place, slot) in (0..).zip(context.spatial.in_spatial_order(0)) {
            self.places[slot as usize] = place;
        }
        let length = context.part(LIGHT_PART);
        pool::share(bodies.runs(length).zip(self.places.chunks(length)), |(bodies, places)| {
            for (bodies, places) in bodies.chunks_mut(BATCH).zip(places.chunks(BATCH)) {
                let mut outcomes = [None; BATCH];
                for (outcome, &place) in outcomes.iter_mut().zip(places) {
                    *outcome = *self.outcomes.get(place as usize).unwrap_or(&None);
                }
                for (outcome, body) in outcomes.iter().zip(bodies) {
                    if let Some(outcome) = outcome
                        && let Some(body) = body
                    {
                        make_move(context, body, outcome);
                    }
                }
            }
        });
    }

    fn gather_agents(&mut self, context: TickContext, bodies: &mut Bodies) {
        let (tick, second) = (context.tick, context.stage.rules().tick_rate);
        if bodies.slot_count() <= LIGHT_PART {
            let slots = context.spatial.in_spatial_order(0);
            self.agents.clear();
            return self.agents.extend(slots.map(|slot| Agent::of(&bodies[slot], tick, second)));
        }
        // Bodies that do not fit in the cache are best read in order. The second loop is so short
        // that it misses the cache for many agents at once.
        let length = context.part(LIGHT_PART);
        self.by_slot.resize(bodies.slot_count(), Agent::default());
        pool::share(bodies.runs(length).zip(self.by_slot.chunks_mut(length)), |part| {
            for (body, agent) in std::iter::zip(part.0, part.1) {
                if let Some(body) = body {
                    *agent = Agent::of(body, tick, second);
                }
            }
        });
        self.agents.resize(context.spatial.living(), Agent::default());
        pool::share(self.agents.chunks_mut(length).enumerate(), |(nth, agents)| {
            let slots = context.spatial.in_spatial_order(nth * length);
            for (agent, slot) in agents.iter_mut().zip(slots) {
                *agent = self.by_slot[slot as usize];
            }
        });
    }

    fn find_moves(&mut self, context: TickContext, bodies: &Bodies) {
        let (world, length) = (context.with(bodies), context.part(PART));
        self.outcomes.resize(self.agents.len(), None);
        pool::share(self.outcomes.chunks_mut(length).enumerate(), |(nth, outcomes)| {
            // This brings the whole part into the cache at once, and so most of its neighbours.
            for (outcome, agent) in outcomes.iter_mut().zip(&self.agents[nth * length..]) {
                *outcome =
                    agent.is_active.then(|| Outcome { offset: agent.wish, ..Outcome::default() });
            }
            let mut mover = Mover::new(&world, &self.agents);
            for (place, outcome) in (nth * length..).zip(outcomes) {
                if let Some(outcome) = outcome {
                    mover.avoid_others(place, outcome);
                }
            }
        });
    }
}

#[inline]
fn make_move(context: TickContext, body: &mut Body, outcome: &Outcome) {
    let (from, walls) = (body.at, context.map.walls(body.layer));
    let offset = body.steering.braked(outcome, context.tick);
    body.at = match body.steering.request.mobility {
        _ if offset == Vec2::ZERO => from,
        Mobility::Free => slide(walls, from, body.radius, offset),
        Mobility::OneAxis => on_axis(walls, from, body.radius, offset),
        _ => advance(walls, from, body.radius, offset),
    };
    body.steering.bound_for.take_if(|centre| *centre == body.at);
    body.steering.record(body.at - from, outcome, context.tick, context.stage.rules().tick_rate);
}
