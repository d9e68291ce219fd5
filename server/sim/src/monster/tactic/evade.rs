//! The tactic `evade`: run from every enemy that it senses.

use pincer_nav::{DistanceField, Layer};
use pincer_protocol::{State, TILE, Tile, Vec2};

use super::{Behaviour, Hunt, Params};
use crate::body::Body;
use crate::monster::Actor;
use crate::monster::foothold::own_node;
use crate::monster::intent::{Goal, Intent};
use crate::rules::Route;

/// The nearest so many enemies are run from.
const MAX_THREATS: usize = 8;
/// How far ahead it looks for a refuge, and how far round it follows its enemies' ways, in tiles.
const HORIZON: i32 = 18;
const WINDOW: i32 = 22;
const RETHINK_MS: u32 = 500;
/// What a refuge gains, in distance from enemies, with no wall within 0, 1, 2 or 3 tiles.
const OPEN_GROUND: [i32; 4] = [0, 6 * TILE, 8 * TILE, 9 * TILE];
/// What it is worth to carry on as it is.
const STEADINESS: i32 = 2 * TILE;

#[derive(Default)]
pub(super) struct Evade {
    refuge: Option<Vec2>,
    rethink: u32,
}

impl Behaviour for Evade {
    fn intent(&mut self, _: Params, hunt: &mut Hunt) -> Intent {
        let actor = hunt.actor;
        let run_to = |refuge| Intent::go(State::Flee, Goal::point(refuge)).without_attacking();
        if actor.brain.route == Route::Direct {
            return run_to(*self.refuge.insert(straight_away(actor, &threats(hunt))));
        }
        if actor.world.tick >= self.rethink
            && let Some(refuge) = find_refuge(&threats(hunt), hunt)
        {
            self.refuge = Some(refuge);
            self.rethink = actor.world.next_beat(actor.body, RETHINK_MS);
        }
        match self.refuge {
            Some(refuge) if !actor.has_reached(refuge) => run_to(refuge),
            _ => Intent::stand(State::Flee).without_attacking(),
        }
    }
}

/// Where its target and the other enemies that it senses are, the nearest first.
fn threats(hunt: &Hunt) -> Vec<Vec2> {
    let Hunt { actor, target, .. } = *hunt;
    let (world, me) = (actor.world, actor.body);
    let range = actor
        .brain
        .sight
        .max(actor.brain.hearing)
        .min(me.at.distance(target.at) + 2 * WINDOW * TILE);
    let mut near = vec![target];
    world.spatial.members_near(
        world.rules().teams[usize::from(me.side.team)].hostile,
        me.at,
        range,
        |proxy| {
            near.extend(
                (proxy.slot != target.handle.slot && proxy.slot != me.handle.slot)
                    .then(|| &world.bodies[proxy.slot]),
            );
        },
    );
    near.sort_unstable_by_key(|enemy| (me.at.distance(enemy.at), enemy.handle));
    let sensed = near
        .into_iter()
        .take(2 * MAX_THREATS)
        .filter(|enemy| enemy.handle == target.handle || actor.senses(enemy));
    let believed = |enemy: &Body| hunt.lost_at.filter(|_| enemy.handle == target.handle);
    sensed.take(MAX_THREATS).map(|enemy| believed(enemy).unwrap_or(enemy.at)).collect()
}

/// The mirror of a chase. Of several enemies, the nearer count for more.
fn straight_away(actor: &Actor, threats: &[Vec2]) -> Vec2 {
    let at = actor.origin();
    let nearest = threats.first().map_or(1, |&threat| at.distance(threat).max(1));
    let away = threats.iter().fold(Vec2::ZERO, |sum, &threat| {
        let distance = at.distance(threat).max(1);
        sum + (at - threat).scaled(nearest, distance).scaled(nearest, distance)
    });
    // Between two, whose pulls cancel, the way out is sideways.
    let away = match threats {
        [threat, _, ..] if away.length() < nearest / 4 => {
            let sideways = (at - *threat).perpendicular();
            if sideways.dot(away + actor.body.drift) < 0 { -sideways } else { sideways }
        }
        _ if away == Vec2::ZERO => actor.body.facing,
        _ => away,
    };
    at + away.with_length(away.length().max(TILE))
}

/// The best of the tiles that it can reach before any enemy. `None` if this tick has no time left.
fn find_refuge(threats: &[Vec2], hunt: &mut Hunt) -> Option<Vec2> {
    let Hunt { actor, idle, .. } = *hunt;
    let (layer, here) = (actor.layer(), own_node(actor)?);
    let ([mine, theirs], budget) = hunt.navigator.sole()?.scratch()?;
    let window = layer.nodes_in(WINDOW * TILE).min(DistanceField::MAX_REACH);
    let is_on_field = |threat: &Vec2| {
        threat.is_within(layer.point_of(here), (window - 1) * layer.pitch())
            && layer.is_open(layer.node_at(*threat))
    };
    let (near, far): (Vec<Vec2>, Vec<Vec2>) =
        threats.iter().partition(|threat| is_on_field(threat));
    mine.reset(&[here], here, window);
    theirs.reset(
        &near.iter().map(|&threat| layer.node_at(threat)).collect::<Vec<_>>(),
        here,
        window,
    );

    let course = actor.body.drift.with_length(TILE);
    let mut best = (i32::MIN, here);
    for nth in 0.. {
        let Some((node, walk)) =
            mine.nth_nearest(layer, nth, budget).filter(|(_, walk)| *walk <= HORIZON * TILE)
        else {
            break;
        };
        let point = layer.point_of(node);
        let as_the_crow_flies = |threats: &[Vec2]| {
            threats.iter().map(|&threat| threat.distance(point)).min().unwrap_or(i32::MAX / 4)
        };
        let on_foot = theirs
            .distance(layer, node, budget)
            .unwrap_or_else(|| as_the_crow_flies(&near) + WINDOW * TILE);
        let safety = on_foot.min(as_the_crow_flies(&far));
        let head_start = safety - walk;
        let score = safety + head_start.min(4 * TILE) / 2;
        if (nth == 0 || (head_start > 0 && !idle.is_past_leash(actor, point)))
            && score + OPEN_GROUND[3] + STEADINESS > best.0
        {
            let onward = course.dot((point - actor.body.at).with_length(STEADINESS));
            let stays_put = course == Vec2::ZERO && nth == 0;
            let steadiness =
                if stays_put { STEADINESS / 2 } else { (onward / i64::from(TILE)) as i32 };
            let score = score + OPEN_GROUND[open_tiles(layer, node)] + steadiness;
            if score > best.0 {
                best = (score, node);
            }
        }
    }
    Some(layer.point_of(best.1))
}

/// For how many tiles all round a node there is no wall.
fn open_tiles(layer: &Layer, node: Tile) -> usize {
    (1..OPEN_GROUND.len() as i32)
        .take_while(|&tiles| {
            let nodes = layer.nodes_in(tiles * TILE);
            layer.nodes().is_open(node.offset(-nodes, -nodes), node.offset(nodes, nodes))
        })
        .count()
}
