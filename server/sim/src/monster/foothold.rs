//! Where a monster can stand, to be at a point or to strike a body. It takes no search for a path.

use pincer_nav::{Layer, Region, is_clear};
use pincer_protocol::movement::slide;
use pincer_protocol::{Angle, TILE, Tile, Tiling, Vec2};

use super::Actor;
use crate::body::Body;

/// How far from a point that it does not fit a body looks for one that it does.
pub(super) const MAX_FOOTHOLD_DISTANCE: i32 = 14 * TILE;
/// How far it presses on from its last node, in how many steps.
const PRESS: i32 = TILE * 3 / 2;
const PRESS_STEPS: i32 = 6;
/// The lines out from a target along which a shooter looks for ground, and how far along each.
const RAYS: u32 = 64;
const MAX_RAY: i32 = 64 * TILE;

/// Where a body can stand in order to be at a point.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub(super) node: Tile,
    pub(super) at: Vec2,
}

/// The node that a monster's routes start from. A round body can stand closer to a corner than
/// its square of tiles, so for a large one this may not be the nearest.
#[inline]
pub(super) fn own_node(actor: &Actor) -> Option<Tile> {
    let nearest = actor.layer().node_at(actor.origin());
    if actor.layer().is_open(nearest) { Some(nearest) } else { node_nearby(actor) }
}

fn node_nearby(actor: &Actor) -> Option<Tile> {
    let (layer, at) = (actor.layer(), actor.origin());
    let is_usable = |node: Tile| {
        layer.is_open(node)
            && is_clear(actor.walls(), at, layer.point_of(node), actor.body.radius * 3 / 4)
    };
    layer.nearest_node(at, TILE * 3 / 2 + actor.body.radius / TILE * TILE, is_usable)
}

/// Where a monster can stand at `point`, or within `reach` and sight of it, if it can walk there.
pub(super) fn foothold(
    actor: &Actor,
    point: Vec2,
    reach: impl FnOnce() -> i32,
) -> Option<Foothold> {
    let layer = actor.layer();
    let (region, node) = (layer.region(own_node(actor)?)?, layer.node_at(point));
    if let Some(found) = layer.region(node) {
        if found == region {
            let at = if actor.fits(point) { point } else { layer.point_of(node) };
            return Some(Foothold { node, at });
        }
        if actor.body.radius <= layer.pitch() / 2 && layer.tiling() == Tiling::Square {
            return None;
        }
    }
    let (reach, is_in_wall) = (reach(), actor.world.solid().is_wall_at(point));
    let is_usable = |node: Tile| {
        let at = layer.point_of(node);
        layer.region(node) == Some(region)
            && at.is_within(point, reach)
            && (is_in_wall || actor.world.can_hit(at, point))
    };
    let node = layer.nearest_node(point, (reach + TILE).min(MAX_FOOTHOLD_DISTANCE), is_usable)?;
    Some(Foothold { node, at: layer.point_of(node) })
}

/// Where a monster can stand to strike `other`, if it can walk there. That may be across water.
pub(super) fn foothold_by(actor: &Actor, other: &Body) -> Option<Foothold> {
    let layer = actor.layer();
    let (region, node) = (layer.region(own_node(actor)?)?, layer.node_at(other.at));
    if layer.region(node) == Some(region) {
        return Some(if actor.fits(other.at) {
            Foothold { node, at: other.at }
        } else {
            press_toward(actor, node, other)
        });
    }
    let attack = actor.farthest_attack();
    let reach = actor.reach(attack, other, Vec2::new(1, 1));
    if reach > actor.contact(other) + 3 * TILE {
        return along_rays(actor, region, other, reach);
    }
    let is_usable = |node: Tile| {
        let at = layer.point_of(node);
        layer.region(node) == Some(region)
            && at.is_within(other.at, reach + PRESS)
            && actor.world.can_hit(at, other.at)
            && actor.can_strike_from(press_toward(actor, node, other).at, attack, other)
    };
    let node =
        layer.nearest_node(other.at, (reach + PRESS).min(MAX_FOOTHOLD_DISTANCE), is_usable)?;
    Some(press_toward(actor, node, other))
}

/// Nodes stand clear of walls. A round body gets farther into a corner, and nearer to a bank.
fn press_toward(actor: &Actor, node: Tile, other: &Body) -> Foothold {
    let mut at = actor.layer().point_of(node);
    for _ in 0..PRESS_STEPS {
        let offset = other.at - at;
        let gap = offset.length() - actor.standoff(other, offset).min(actor.contact(other) + TILE);
        if gap <= 0 {
            break;
        }
        let step = offset.with_length(gap.min(PRESS / PRESS_STEPS));
        at = slide(actor.walls(), at, actor.body.radius, step);
    }
    Foothold { node, at }
}

/// The nearest node from which a long attack lands. There are too many to try them all.
fn along_rays(actor: &Actor, region: Region, other: &Body, reach: i32) -> Option<Foothold> {
    let (layer, attack) = (actor.layer(), actor.farthest_attack());
    let along = |bearing: Angle, length: i32| {
        let nodes = nodes_on_ray(layer, other.at, bearing, length.min(MAX_RAY));
        let mut nearest = nodes.filter(|&node| layer.region(node) == Some(region)).take(2);
        nearest.find_map(|node| {
            let at = layer.point_of(node);
            actor.can_strike_from(at, attack, other).then_some(Foothold { node, at })
        })
    };
    let mut best: Option<(i32, Foothold)> = None;
    for bearing in (0..RAYS).map(|nth| Angle((nth * (1 << 16) / RAYS) as u16)) {
        let to_beat = best.map_or(reach + 1, |(distance, _)| distance);
        let found = along(bearing, to_beat).map(|it| (it.at.distance(other.at), it));
        best = found.filter(|(distance, _)| *distance < to_beat).or(best);
    }
    // A slit may lie between the rays, but not if the monster is being shot through it.
    best.map(|(_, foothold)| foothold).or_else(|| along((actor.body.at - other.at).angle(), reach))
}

fn nodes_on_ray(
    layer: &Layer,
    from: Vec2,
    bearing: Angle,
    length: i32,
) -> impl Iterator<Item = Tile> {
    let stride = bearing.offset(TILE * 3 / 4);
    (1..=length / (TILE * 3 / 4) + 1).map(move |nth| layer.node_at(from + stride * nth))
}
