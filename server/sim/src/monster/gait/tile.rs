//! The gait `tile`: from centre to centre, one monster to a tile.

use pincer_nav::is_clear;
use pincer_protocol::{State, TILE, Tile, Vec2};

use super::steps::Steps;
use super::{Step, pace};
use crate::body::Body;
use crate::body::passing::Claim;
use crate::body::steering::Mobility;
use crate::monster::Actor;
use crate::monster::foothold::{foothold_by, own_node};
use crate::monster::route::Heading;
use crate::rules::Route;

/// After this long behind others it takes a step that brings it no nearer.
const SIDESTEP_MS: u32 = 400;
/// After this long it squeezes past one that is not part of the same hunt.
const SQUEEZE_MS: u32 = 1500;
/// For this long after it has tried to step round a bystander, it goes through instead.
const BAULKED_MS: u32 = 4000;
/// How far off centre it goes to reach a target.
const LEAN: i32 = TILE * 3 / 2;

pub(in crate::monster) struct TileWalker {
    diagonals: bool,
    came_from: Option<Tile>,
    /// For how many ticks it has had no free tile to step to.
    waited: u32,
    /// Distance lost by stopping exactly on centres, which the next steps make up.
    owed: i32,
    baulked_until: u32,
    /// While it leans off centre toward its target: the centre that it left.
    leans_from: Option<Vec2>,
}

/// What stands on a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occupant {
    Nobody,
    /// The one that it is making for.
    Quarry,
    /// One that it [passes](Claim::passes).
    Bystander,
    /// A monster with other business, that will not clear the way by itself.
    Stranger,
    Other,
}

impl TileWalker {
    pub(super) fn new(diagonals: bool) -> Self {
        Self { diagonals, came_from: None, waited: 0, owed: 0, baulked_until: 0, leans_from: None }
    }

    pub(super) fn step(&mut self, actor: &Actor, heading: Option<&Heading>) -> Step {
        let body = actor.body;
        if let Some(step) = self.lean(actor, heading) {
            return step;
        }
        let bound_for = match body.steering.bound_for.filter(|&centre| centre != body.at) {
            // A hero is in the way. Unless that is its target, it goes back.
            Some(_) if heading.is_some() && actor.has_been_stalled(SIDESTEP_MS) => {
                self.came_from.take().or(Some(actor.layer().node_at(body.at)))
            }
            Some(centre) => Some(actor.layer().node_at(centre)),
            None => self.next_node(actor, heading),
        };
        let bound_for = bound_for.map(|node| actor.layer().point_of(node));
        let length = heading.map_or(body.step, |heading| pace(actor, heading));
        let request = length + self.owed.min(length * 2 / 5);
        let wish = bound_for.map_or(Vec2::ZERO, |centre| (centre - body.at).at_most(request));
        self.owed =
            if bound_for.is_some() { (self.owed + length - wish.length()).min(length) } else { 0 };
        Step { bound_for, ..Step::new(wish, Mobility::Railed) }
    }

    /// Edges off centre toward a target that no free centre is near enough to.
    fn lean(&mut self, actor: &Actor, heading: Option<&Heading>) -> Option<Step> {
        let has_waited = self.waited > 1 && actor.body.steering.bound_for.is_none();
        if self.leans_from.is_none() && !has_waited {
            return None;
        }
        let (body, leans_from) = (actor.body, self.leans_from.take());
        let (target, attack) = (actor.target()?, actor.closest_attack());
        let (centre, offset) = (leans_from.unwrap_or(body.at), target.at - body.at);
        let is_near = centre.is_within(target.at, actor.reach(attack, target, offset) + LEAN);
        let must_leave = heading.is_some_and(|heading| heading.shuns_hazard);
        if must_leave || !is_near || body.stance != State::Chase || !body.at.is_within(centre, LEAN)
        {
            return None;
        }
        let can_strike = actor.can_strike(attack, target);
        let foothold = if can_strike { body.at } else { foothold_by(actor, target)?.at };
        let is_called_for = |heading: &Heading| {
            let ahead = centre + offset.with_length(TILE / 2);
            !can_strike
                && centre.is_within(heading.toward, actor.contact(target) + 2 * LEAN)
                && is_clear(actor.walls(), centre, foothold, body.radius * 3 / 4)
                && occupant(actor, centre, ahead) <= Occupant::Bystander
        };
        if leans_from.is_none() && !heading.is_some_and(is_called_for) {
            return None;
        }
        self.waited = 0;
        // One that has leant as far as it can in vain goes back, and tries another way.
        if !can_strike && (foothold == body.at || actor.has_been_stalled(SIDESTEP_MS)) {
            return None;
        }
        self.leans_from = Some(centre);
        let mobility = if can_strike { Mobility::Railed } else { Mobility::Free };
        Some(Step::new((foothold - body.at).at_most(body.step), mobility))
    }

    fn next_node(&mut self, actor: &Actor, heading: Option<&Heading>) -> Option<Tile> {
        let (layer, here) = (actor.layer(), own_node(actor)?);
        if layer.point_of(here) != actor.body.at {
            return Some(here);
        }
        let next = match heading
            .filter(|heading| !actor.body.at.is_within(heading.toward, heading.short_by))
        {
            Some(heading) => self.toward(actor, here, heading.toward),
            None => self.out_from_under(actor, here),
        };
        self.waited =
            if next.is_none() && heading.is_some() { self.waited.saturating_add(1) } else { 0 };
        self.came_from = next.map(|_| here).or(self.came_from);
        next
    }

    fn toward(&mut self, actor: &Actor, here: Tile, point: Vec2) -> Option<Tile> {
        let (steps, rules) = (self.steps(actor), actor.world.rules());
        let there = steps.layer.node_at(point);
        let ahead = steps.toward(here, there, actor.brain.route != Route::Direct)?;
        let in_the_way = steps.is_legal(here, ahead).then(|| occupant_of(actor, here, ahead));
        if in_the_way == Some(Occupant::Nobody)
            && (Some(ahead) != self.came_from || !self.has_alternative(actor, here, there))
        {
            return Some(ahead);
        }
        let gap = |node: Tile| steps.gap(node, there);
        // A hero that stands off centre may be out of reach from every free tile.
        let may_lean_in = in_the_way == Some(Occupant::Quarry)
            && steps.is_straight(here, ahead)
            && actor.target().is_some_and(|target| target.at.is_within(point, TILE * 3 / 4));
        let is_impatient =
            in_the_way.is_some() && !may_lean_in && self.waited >= rules.ticks(SIDESTEP_MS);
        let is_baulked = actor.world.tick < self.baulked_until;
        if in_the_way == Some(Occupant::Bystander) && is_baulked {
            return Some(ahead);
        }
        let free = steps
            .beside(here, ahead)
            .filter(|&node| self.is_free(actor, here, node) && Some(node) != self.came_from);
        let detour = free
            .filter(|&node| gap(node) < gap(here) || is_impatient)
            .min_by_key(|&node| gap(node));
        if in_the_way == Some(Occupant::Bystander) && is_impatient {
            self.baulked_until = actor.world.after(BAULKED_MS);
        }
        detour.or(match in_the_way {
            Some(Occupant::Nobody) => Some(ahead),
            Some(Occupant::Quarry) if may_lean_in => Some(ahead),
            Some(Occupant::Stranger) if self.waited >= rules.ticks(SQUEEZE_MS) => Some(ahead),
            _ => None,
        })
    }

    /// Whether, having stepped aside, it can get nearer by another way than straight back.
    fn has_alternative(&self, actor: &Actor, here: Tile, there: Tile) -> bool {
        let mut nearer = self.steps(actor).nearer(here, there);
        nearer.any(|node| Some(node) != self.came_from && self.is_free(actor, here, node))
    }

    /// A free tile to step to when a hero has walked onto its own.
    fn out_from_under(&self, actor: &Actor, here: Tile) -> Option<Tile> {
        let me = actor.body;
        let mut is_trodden_on = false;
        actor.world.spatial.near(me.at, me.radius, |proxy| {
            let depth = me.radius + proxy.radius;
            is_trodden_on |= actor.world.bodies[proxy.slot].is_hero()
                && me.at.is_within(proxy.at, depth * 3 / 4);
        });
        let mut neighbours = actor.layer().tiling().neighbours(here);
        is_trodden_on.then(|| neighbours.find(|&node| self.is_free(actor, here, node))).flatten()
    }

    fn steps<'a>(&self, actor: &Actor<'a>) -> Steps<'a> {
        Steps { layer: actor.layer(), diagonals: self.diagonals }
    }

    fn is_free(&self, actor: &Actor, from: Tile, to: Tile) -> bool {
        let steps = self.steps(actor);
        steps.is_legal(from, to)
            && !steps.leads_to_harm(from, to)
            && occupant_of(actor, from, to) == Occupant::Nobody
    }
}

fn occupant_of(actor: &Actor, from: Tile, node: Tile) -> Occupant {
    occupant(actor, actor.layer().point_of(from), actor.layer().point_of(node))
}

/// Who has `centre`, is on the way to it, or is crossing the way there.
fn occupant(actor: &Actor, from: Vec2, centre: Vec2) -> Occupant {
    let (me, midway) = (actor.body, (from + centre) / 2);
    let is_in_the_way = |other: &Body| {
        let is_on_tiles = other.steering.bound_for.is_some()
            || other.steering.request.mobility == Mobility::Railed;
        let room = if is_on_tiles && !other.is_hero() {
            actor.contact(other).max(TILE * 5 / 8)
        } else {
            actor.contact(other)
        };
        let overlaps = |point: Vec2| centre.is_within(point, room - 1);
        let crosses = |bound_for: Vec2| {
            overlaps(bound_for) || midway.is_within((other.at + bound_for) / 2, TILE * 3 / 8)
        };
        overlaps(other.at) || other.steering.bound_for.is_some_and(crosses)
    };
    let mut worst = Occupant::Nobody;
    actor.world.spatial.near(centre, me.radius + TILE * 2, |proxy| {
        let other = &actor.world.bodies[proxy.slot];
        if other.handle != me.handle && is_in_the_way(other) {
            worst = worst.max(match other.target {
                _ if Some(other.handle) == me.target => Occupant::Quarry,
                _ if !other.is_hero()
                    && Claim::of(me).passes(Claim::of(other), actor.world.rules()) =>
                {
                    Occupant::Bystander
                }
                target if !other.is_hero() && (target.is_none() || target != me.target) => {
                    Occupant::Stranger
                }
                _ => Occupant::Other,
            });
        }
    });
    worst
}
