//! Shares out places on rings round a target.
//!
//! The nearest take the inner ring and fight, the next take the outer ring, and the rest wait
//! behind. Places on a ring are given in the order in which the monsters already stand round the
//! target, so no two cross on the way.

use pincer_protocol::{Angle, TILE, Vec2};

use super::Part;
use super::roles::MELEE;
use super::stretch::{SAMPLES, Stretch, TURN, find_stretches};
use crate::body::{Body, Handle};
use crate::monster::tactic::workable_bearing;
use crate::monster::{Actor, Minds};
use crate::world_view::WorldView;

/// The standoff of one on tiles whose reach is enough to strike from a corner.
const DIAGONAL: i32 = TILE * 5 / 4;
/// How much nearer one that has a place seems, when places are given out again.
const TENURE: i32 = TILE * 3 / 2;
/// How far beyond those that wait a monster is given a place.
const APPROACH: i32 = 3 * TILE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::monster) enum Ring {
    Inner,
    Outer,
    /// No place: it stays where it is once it is near.
    Behind,
}

#[derive(Clone, Copy)]
pub(in crate::monster) struct RingPlace {
    pub(in crate::monster) ring: Ring,
    pub(in crate::monster) radius: i32,
    /// From the target.
    offset: Vec2,
    bearing: Angle,
    /// The stretch of ring and the number that shared it when the place was given.
    layout: (Stretch, u16),
}

impl RingPlace {
    pub(in crate::monster) fn point(&self, actor: &Actor, target: &Body) -> Option<Vec2> {
        let mut offset = self.offset;
        match self.ring {
            Ring::Behind => return None,
            // On tiles, only those straight beside a target are sure to reach it.
            Ring::Inner if actor.is_on_tiles() && self.radius < DIAGONAL => {
                offset = offset.major_axis().with_length(self.radius.max(TILE))
            }
            Ring::Inner => {
                let bearing = workable_bearing(actor, target, offset);
                offset = bearing.with_length(actor.standoff(target, bearing));
            }
            Ring::Outer => {}
        }
        let point = target.at + offset;
        Some(if actor.is_on_tiles() {
            actor.layer().point_of(actor.layer().node_at(point))
        } else {
            point
        })
    }
}

#[derive(Clone, Copy)]
struct Hunter {
    body: Handle,
    /// In its pack.
    nth: u32,
    distance: i32,
    bearing: Angle,
    standoff: i32,
    girth: i32,
    on_tiles: bool,
    held: Option<RingPlace>,
    given: Option<RingPlace>,
    /// The stretch that it is let onto, and how much of it that takes.
    seat: Option<(usize, i32)>,
}

impl Hunter {
    fn behind(&self) -> RingPlace {
        let radius = waiting_radius(self.standoff, self.girth);
        RingPlace {
            ring: Ring::Behind,
            radius,
            offset: Vec2::ZERO,
            bearing: self.bearing,
            layout: Default::default(),
        }
    }
}

#[derive(Default)]
pub(super) struct Rings {
    hunters: Vec<Hunter>,
    stretches: Vec<Stretch>,
}

impl Rings {
    /// Adds a place, or none, to `places` for each of the pack.
    pub(super) fn share_out(
        &mut self,
        world: &WorldView,
        target: &Body,
        pack: impl ExactSizeIterator<Item = Handle> + Clone,
        minds: &Minds,
        places: &mut Vec<Option<RingPlace>>,
    ) {
        self.gather(world, target, pack.clone(), minds);
        self.fill_rings(world, target);
        let first = places.len();
        places.resize(first + pack.len(), None);
        let places = &mut places[first..];
        for hunter in &self.hunters {
            places[hunter.nth as usize] = hunter.given;
        }
        // With the inner ring full, those still on their way must not push past those that wait.
        let waits = |hunter: &&Hunter| hunter.given.is_some_and(|place| place.ring != Ring::Inner);
        let Some(waiter) = self.hunters.iter().find(waits) else { return };
        for (body, place) in pack.zip(places) {
            if !world.bodies[body.slot].at.is_within(target.at, waiter.distance) {
                place.get_or_insert(waiter.behind());
            }
        }
    }

    /// Lists those that are near enough to be given a place.
    fn gather(
        &mut self,
        world: &WorldView,
        target: &Body,
        pack: impl Iterator<Item = Handle>,
        minds: &Minds,
    ) {
        self.hunters.clear();
        for (nth, body) in (0..).zip(pack) {
            let (Some(actor), Some(mind)) = (Actor::new(world, body), minds.get(body)) else {
                continue;
            };
            let (held, offset) = (mind.assignment.place, actor.body.at - target.at);
            let (distance, girth, standoff) =
                (offset.length(), actor.body.radius, actor.standoff(target, offset));
            let is_near = distance <= waiting_radius(standoff, girth) + APPROACH;
            if is_near
                && matches!(mind.assignment.part, Part::None)
                && (held.is_some_and(|place| place.ring != Ring::Behind) || actor.can_hit(target))
            {
                self.hunters.push(Hunter {
                    body,
                    nth,
                    distance,
                    bearing: offset.angle(),
                    standoff,
                    girth,
                    on_tiles: actor.is_on_tiles(),
                    held,
                    given: None,
                    seat: None,
                });
            }
        }
    }

    fn fill_rings(&mut self, world: &WorldView, target: &Body) {
        let Self { hunters, stretches } = self;
        let is_ranged = |hunter: &Hunter| hunter.standoff - hunter.girth - target.radius > MELEE;
        hunters.sort_unstable_by_key(is_ranged);
        for hunters in hunters.chunk_by_mut(|a, b| is_ranged(a) == is_ranged(b)) {
            let standoff = hunters.iter().map(|hunter| hunter.standoff).fold(0, i32::max);
            let girth = hunters.iter().map(|hunter| hunter.girth).fold(0, i32::max);
            let seated = fill(Ring::Inner, None, world, target, hunters, stretches);
            let (latecomers, radius) = (&mut hunters[seated..], outer_radius(standoff, girth));
            let seated = fill(Ring::Outer, Some(radius), world, target, latecomers, stretches);
            let radius = waiting_radius(standoff, girth);
            for hunter in &mut latecomers[seated..] {
                hunter.given = Some(RingPlace { radius, ..hunter.behind() });
            }
        }
    }
}

/// Leaves a lane outside the inner ring, for walking round it.
fn outer_radius(standoff: i32, girth: i32) -> i32 {
    standoff + 4 * girth + TILE / 8
}

fn waiting_radius(standoff: i32, girth: i32) -> i32 {
    outer_radius(standoff, girth) + 3 * girth
}

/// Gives places on one ring to as many as fit, moves those to the front, and returns how many.
/// With no `radius`, each stands at its own standoff.
fn fill(
    ring: Ring,
    radius: Option<i32>,
    world: &WorldView,
    target: &Body,
    hunters: &mut [Hunter],
    stretches: &mut Vec<Stretch>,
) -> usize {
    let Some(smallest) = hunters.iter().min_by_key(|hunter| (hunter.girth, hunter.standoff)) else {
        return 0;
    };
    let hunter = &world.bodies[smallest.body.slot];
    find_stretches(world, hunter, target, radius.unwrap_or(smallest.standoff), stretches);
    let holds_one = |hunter: &Hunter| hunter.held.is_some_and(|place| place.ring == ring);
    hunters.sort_unstable_by_key(|hunter| {
        (hunter.distance - if holds_one(hunter) { TENURE } else { 0 }, hunter.body)
    });

    let mut taken = [0; SAMPLES as usize];
    for hunter in hunters.iter_mut() {
        // Walls part the stretches, so it can walk only to the nearest.
        let nearest = stretches
            .iter()
            .enumerate()
            .min_by_key(|(_, stretch)| stretch.distance_to(hunter.bearing));
        let width = width(hunter, ring, radius.unwrap_or(hunter.standoff));
        let has_room = |&(index, stretch): &(usize, &Stretch)| {
            taken[index] + if stretch.length == TURN { width } else { 0 } <= stretch.length
        };
        hunter.seat = nearest.filter(has_room).map(|(index, _)| (index, width));
        if let Some((index, width)) = hunter.seat {
            taken[index] += width;
        }
    }
    if stretches.is_empty() && ring == Ring::Inner {
        // There is no room anywhere, so the nearest goes straight in with no place.
        return 1;
    }
    hunters.sort_unstable_by_key(|hunter| {
        (
            hunter.seat.map_or((usize::MAX, 0), |(index, _)| {
                (index, stretches[index].along(hunter.bearing))
            }),
            hunter.body,
        )
    });
    let seated = hunters.partition_point(|hunter| hunter.seat.is_some());
    let index = |hunter: &Hunter| hunter.seat.map_or(0, |(index, _)| index);
    for company in hunters[..seated].chunk_by_mut(|a, b| index(a) == index(b)) {
        spread(ring, radius, stretches[index(&company[0])], company);
    }
    seated
}

/// The angle that a hunter takes up on a ring.
fn width(hunter: &Hunter, ring: Ring, radius: i32) -> i32 {
    let half = match ring {
        Ring::Inner if hunter.on_tiles && radius < DIAGONAL => return TURN / 4,
        Ring::Inner if hunter.on_tiles && radius < 2 * TILE => return TURN / 8,
        _ if hunter.on_tiles => hunter.girth.max(TILE * 3 / 4),
        Ring::Inner => hunter.girth + TILE / 32,
        _ => hunter.girth * 3 / 2,
    };
    let adjacent = (i64::from(radius).pow(2) - i64::from(half).pow(2)).max(0).isqrt() as i32;
    (2 * i32::from(Vec2::new(adjacent, half).angle().0)).max(TURN / 256)
}

/// Spreads a company evenly over its stretch, unless the places that it has are nearly as good.
fn spread(ring: Ring, radius: Option<i32>, stretch: Stretch, company: &mut [Hunter]) {
    let count = company.len() as i64;
    let width = |hunter: &Hunter| hunter.seat.map_or(0, |(_, width)| i64::from(width));
    let total: i64 = company.iter().map(width).sum();
    // At the ends of an open stretch, half a body may stick out past the last free bearing.
    let overhang = if stretch.length == TURN { 0 } else { total / count };
    let share = |before: i64, hunter: &Hunter| {
        (before + width(hunter) / 2) * (i64::from(stretch.length) + overhang) / total - overhang / 2
    };

    let (mut before, mut misfit) = (0, 0);
    for hunter in company.iter() {
        misfit += i64::from(stretch.along(hunter.bearing)) - share(before, hunter);
        before += width(hunter);
    }
    // A whole circle, or a lone hunter's place, is turned to where the company stands.
    let shift = if stretch.length == TURN || count == 1 { misfit / count } else { 0 };
    let layout = (stretch, count as u16);
    before = 0;
    for hunter in company.iter_mut() {
        let along = (share(before, hunter) + shift) as i32;
        let bearing = stretch.start.turned(if stretch.length == TURN {
            along
        } else {
            along.clamp(0, stretch.length)
        });
        let radius = radius.unwrap_or(hunter.standoff);
        hunter.given =
            Some(RingPlace { ring, radius, offset: bearing.offset(radius), bearing, layout });
        before += width(hunter);
    }

    let walking = |place: fn(&Hunter) -> Option<RingPlace>| -> Option<i32> {
        let turn = |hunter: &Hunter| {
            place(hunter)
                .filter(|place| (place.ring, place.layout) == (ring, layout))
                .map(|place| hunter.bearing.turn_to(place.bearing).abs())
        };
        company.iter().map(turn).sum()
    };
    if let (Some(held), Some(given), true) =
        (walking(|hunter| hunter.held), walking(|hunter| hunter.given), count > 1)
        && held <= given * 3 / 2 + count as i32 * TURN / 32
    {
        company.iter_mut().for_each(|hunter| hunter.given = hunter.held);
    }
}
