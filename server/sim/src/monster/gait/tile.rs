//! The gait `tile`: from centre to centre, one monster to a tile.

use pincer_nav::Layer;
use pincer_protocol::{TILE, Tile, Vec2};

use super::{Step, pace};
use crate::body::Body;
use crate::body::steering::Mobility;
use crate::monster::Actor;
use crate::monster::navigator::{is_open_between, own_node};
use crate::monster::route::Heading;
use crate::rules::Route;

/// The longest walk that is checked step by step.
const MAX_STEPS: i32 = 64;
/// After this long behind others it takes a step that brings it no nearer.
const SIDESTEP_MS: u32 = 400;
/// After this long it squeezes past one that is not part of the same hunt.
const SQUEEZE_MS: u32 = 1500;
/// The eight directions, clockwise.
const COMPASS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

pub(in crate::monster) struct TileWalker {
    diagonals: bool,
    came_from: Option<Tile>,
    /// For how many ticks it has had no free tile to step to.
    waited: u32,
    /// Distance lost by stopping exactly on centres, which the next steps make up.
    owed: i32,
}

/// What stands on a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occupant {
    Nobody,
    /// The one that it is making for.
    Quarry,
    /// A monster with other business, that will not clear the way by itself.
    Stranger,
    Other,
}

impl TileWalker {
    pub(super) fn new(diagonals: bool) -> Self {
        Self { diagonals, came_from: None, waited: 0, owed: 0 }
    }

    pub(super) fn step(&mut self, actor: &Actor, heading: Option<&Heading>) -> Step {
        let body = actor.body;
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

    fn toward(&self, actor: &Actor, here: Tile, point: Vec2) -> Option<Tile> {
        let (layer, rules) = (actor.layer(), actor.world.rules());
        let there = layer.node_at(point);
        let wished = self.best_direction(actor, here, there)?;
        let ahead = here.offset(COMPASS[wished].0, COMPASS[wished].1);
        let in_the_way = self.is_legal(layer, here, ahead).then(|| occupant(actor, here, ahead));
        if in_the_way == Some(Occupant::Nobody)
            && (Some(ahead) != self.came_from || !self.has_alternative(actor, here, there))
        {
            return Some(ahead);
        }
        let gap = |node: Tile| layer.point_of(node).distance(layer.point_of(there));
        // A hero that stands off centre may be out of reach from every free tile.
        let may_lean_in = in_the_way == Some(Occupant::Quarry)
            && wished % 2 == 0
            && actor.target().is_some_and(|target| target.at.is_within(point, TILE * 3 / 4));
        let is_impatient =
            in_the_way.is_some() && !may_lean_in && self.waited >= rules.ticks(SIDESTEP_MS);
        let turns = [1, 7, 2, 6]
            .map(|turn| COMPASS[(wished + turn) % 8])
            .map(|(columns, rows)| here.offset(columns, rows));
        let free = turns
            .into_iter()
            .filter(|&node| self.is_free(actor, here, node) && Some(node) != self.came_from);
        let detour = free
            .filter(|&node| gap(node) < gap(here) || is_impatient)
            .min_by_key(|&node| gap(node));
        detour.or(match in_the_way {
            Some(Occupant::Nobody) => Some(ahead),
            Some(Occupant::Quarry) if may_lean_in => Some(ahead),
            Some(Occupant::Stranger) if self.waited >= rules.ticks(SQUEEZE_MS) => Some(ahead),
            _ => None,
        })
    }

    /// Whether, having stepped aside, it can get nearer by another way than straight back.
    fn has_alternative(&self, actor: &Actor, here: Tile, there: Tile) -> bool {
        let along_each_axis = [
            here.offset((there.column - here.column).signum(), 0),
            here.offset(0, (there.row - here.row).signum()),
        ];
        along_each_axis.into_iter().any(|node| {
            node != here && Some(node) != self.came_from && self.is_free(actor, here, node)
        })
    }

    /// An index into [`COMPASS`].
    fn best_direction(&self, actor: &Actor, here: Tile, there: Tile) -> Option<usize> {
        let (columns, rows) = (there.column - here.column, there.row - here.row);
        let step = if self.diagonals || columns == 0 || rows == 0 {
            (columns.signum(), rows.signum())
        } else {
            let is_clear = |elbow| {
                actor.brain.route == Route::Direct
                    || is_elbow_open(actor.layer(), here, elbow, there)
            };
            let (across, down) =
                (is_clear(here.offset(columns, 0)), is_clear(here.offset(0, rows)));
            let goes_across = if across == down { columns.abs() >= rows.abs() } else { across };
            if goes_across { (columns.signum(), 0) } else { (0, rows.signum()) }
        };
        COMPASS.iter().position(|&direction| direction == step)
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
        let mut neighbours =
            [0, 2, 4, 6].into_iter().map(|index| here.offset(COMPASS[index].0, COMPASS[index].1));
        is_trodden_on.then(|| neighbours.find(|&node| self.is_free(actor, here, node))).flatten()
    }

    fn is_legal(&self, layer: &Layer, from: Tile, to: Tile) -> bool {
        (self.diagonals || from.column == to.column || from.row == to.row)
            && is_open_between(layer, from, to)
    }

    fn is_free(&self, actor: &Actor, from: Tile, to: Tile) -> bool {
        self.is_legal(actor.layer(), from, to) && occupant(actor, from, to) == Occupant::Nobody
    }
}

/// Who has `node`, is on the way to it, or is crossing the way there.
fn occupant(actor: &Actor, from: Tile, node: Tile) -> Occupant {
    let (me, centre) = (actor.body, actor.layer().point_of(node));
    let midway = (actor.layer().point_of(from) + centre) / 2;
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
                target if !other.is_hero() && (target.is_none() || target != me.target) => {
                    Occupant::Stranger
                }
                _ => Occupant::Other,
            });
        }
    });
    worst
}

pub(super) fn can_walk(layer: &Layer, from: Vec2, to: Vec2, diagonals: bool) -> bool {
    let (mut here, there) = (layer.node_at(from), layer.node_at(to));
    if !diagonals {
        let elbows = [Tile::new(there.column, here.row), Tile::new(here.column, there.row)];
        return elbows.into_iter().any(|elbow| is_elbow_open(layer, here, elbow, there));
    }
    for _ in 0..MAX_STEPS {
        if is_open_between(layer, here, there) {
            return true;
        }
        let next =
            here.offset((there.column - here.column).signum(), (there.row - here.row).signum());
        if here.column == there.column
            || here.row == there.row
            || !is_open_between(layer, here, next)
        {
            return false;
        }
        here = next;
    }
    false
}

fn is_elbow_open(layer: &Layer, from: Tile, elbow: Tile, to: Tile) -> bool {
    is_open_between(layer, from, elbow) && is_open_between(layer, elbow, to)
}
