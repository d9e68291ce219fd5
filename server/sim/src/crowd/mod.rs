//! Moves monsters as near to their wishes as walls and other bodies allow.
//!
//! Each neighbour is a limit on a monster's move: the two share the gap between them. Overlap is
//! so prevented rather than repaired, which is why a packed crowd stands still. Where two want
//! the same ground, the one nearer its goal has the right of way and the other backs off, passing
//! that right on to move those behind it. Some monster in a jam is always first, so jams clear,
//! even in a door that is used in both directions.
//!
//! All moves are worked out from where bodies stood, so the order of bodies does not matter.

mod footwork;
mod solver;

use pincer_protocol::movement::{advance, nearest_wall, slide};
use pincer_protocol::{TILE, Tile, Vec2};

use self::footwork::Swerve;
pub(crate) use self::footwork::{Footing, Footwork, Stride};
use self::solver::{Limit, Move, Solver};
use crate::body::{Bodies, Body, Slot};
use crate::buckets::Marker;
use crate::scene::{Backdrop, Scene};

/// How far into another's space one with the right of way may lean, as a share of their radii.
const LEAN: f32 = 0.15;
/// How much faster than its walk a monster can be jostled.
const TOP_SPEED: f32 = 1.4;
/// How long a monster keeps to a swerve.
const SWERVE_MS: u32 = 300;
/// One that has tried so often to get round those in its way waits before it tries again.
const TRIES: u8 = 5;
const PATIENCE_MS: u32 = 2500;
/// Bodies that one monster heeds. More than this touch it only when they are piled up.
const MAX_CONTACTS: usize = 16;

#[derive(Default)]
pub(crate) struct Crowd {
    solver: Solver,
    contacts: Vec<Marker>,
    moves: Vec<(Slot, Vec2, Option<Swerve>)>,
}

/// What a monster makes of its neighbours, besides the limits.
#[derive(Default)]
struct Hindrance {
    /// The way round a body ahead that will not move: positive to the right.
    obstacle: Option<i64>,
    give_way: Option<Swerve>,
}

impl Crowd {
    pub(crate) fn step(&mut self, backdrop: Backdrop, bodies: &mut Bodies) {
        let scene = backdrop.with(bodies);
        for body in scene
            .bodies
            .iter()
            .filter(|body| !body.asleep && body.footwork.stride.footing != Footing::Planted)
        {
            let (to, swerve) = self.find_move(&scene, body);
            self.moves.push((body.handle.slot, to, swerve));
        }
        for (slot, to, swerve) in self.moves.drain(..) {
            let body = &mut bodies[slot];
            body.footwork.record(to - body.at, swerve, backdrop.tick);
            body.at = to;
            body.footwork.bound_for.take_if(|centre| *centre == to);
        }
    }

    fn find_move(&mut self, scene: &Scene, me: &Body) -> (Vec2, Option<Swerve>) {
        let (wish, footing) = (me.footwork.wish(), me.footwork.stride.footing);
        self.contacts.clear();
        scene.census.near(me.at, me.radius + 2 * me.step, |marker| {
            if marker.slot != me.handle.slot && self.contacts.len() < MAX_CONTACTS {
                self.contacts.push(*marker);
            }
        });
        let (offset, swerve) =
            if self.contacts.is_empty() { (wish, None) } else { self.jostle(scene, me) };
        let offset = me.footwork.braked(offset);
        let to = match footing {
            _ if offset == Vec2::ZERO => me.at,
            Footing::Free => slide(scene.walls(), me.at, me.radius, offset),
            _ => advance(scene.walls(), me.at, me.radius, offset),
        };
        (to, swerve)
    }

    fn jostle(&mut self, scene: &Scene, me: &Body) -> (Vec2, Option<Swerve>) {
        self.solver.clear();
        let mut hindrance = Hindrance::default();
        for marker in &self.contacts {
            if let Some(limit) = limit_from(scene, me, &scene.bodies[marker.slot], &mut hindrance) {
                self.solver.add(limit);
            }
        }
        let (wish, top_speed) = (me.footwork.wish(), me.step as f32 * TOP_SPEED);
        if me.footwork.stride.footing == Footing::Railed {
            return (self.solver.shorten(wish), None);
        }
        if wish == Vec2::ZERO && !self.solver.is_pushed() {
            return (wish, hindrance.give_way);
        }
        self.heed_walls(scene, me, top_speed as i32);
        let offset = match me.footwork.stride.footing {
            Footing::OneAxis if !self.solver.is_pushed() => self.solver.shorten(wish),
            Footing::OneAxis => {
                let pushed = self.solver.solve(wish, top_speed);
                let [major, minor] = [pushed.major_axis(), pushed - pushed.major_axis()]
                    .map(|axis| self.solver.shorten(axis));
                if major.length() >= minor.length() { major } else { minor }
            }
            _ => self.solver.solve(wish, top_speed),
        };
        (offset, hindrance.give_way.or_else(|| self.way_round(scene, me, hindrance.obstacle?)))
    }

    /// Walls are limits too, or sliding along one would carry a monster into its neighbour.
    fn heed_walls(&mut self, scene: &Scene, me: &Body, top_speed: i32) {
        let extent = Vec2::new(me.radius + top_speed, me.radius + top_speed);
        if scene.walls().is_open(Tile::at(me.at - extent), Tile::at(me.at + extent)) {
            return;
        }
        // Probing to each side finds both walls of a corner or a corridor.
        let mut last = None;
        for side in [Vec2::new(1, 1), Vec2::new(1, -1), Vec2::new(-1, -1), Vec2::new(-1, 1)] {
            let probe = me.at + side * top_speed.min(me.radius / 2);
            let Some(wall) = nearest_wall(scene.walls(), probe, me.radius + top_speed) else {
                continue;
            };
            let corner = Tile::at(
                wall + Vec2::new((wall.x - probe.x).signum(), (wall.y - probe.y).signum()),
            )
            .corner();
            let point = Vec2::new(
                me.at.x.clamp(corner.x, corner.x + TILE),
                me.at.y.clamp(corner.y, corner.y + TILE),
            );
            if last.replace(point) != Some(point) {
                let distance = me.at.distance(point).max(1);
                let away = Move::from(me.at - point).times(1.0 / distance as f32);
                self.solver.add(Limit { away, least: (me.radius - distance).min(0) as f32 });
            }
        }
    }

    /// A swerve past a standing body, for a monster that sliding has not got anywhere.
    fn way_round(&self, scene: &Scene, me: &Body, nearer_side: i64) -> Option<Swerve> {
        let footwork = &me.footwork;
        let wait = if footwork.tries >= TRIES { scene.rules().ticks(PATIENCE_MS) } else { 1 };
        if footwork.swerve.is_some() || footwork.stalled < wait {
            return None;
        }
        let ahead = footwork.stride.wish.with_length(me.step);
        let side = if footwork.tries > 0 {
            footwork.side
        } else if nearer_side < 0 {
            -1
        } else {
            1
        };
        // Out of the notch between two bodies, the way round starts a little backward.
        let slants: &[i32] =
            if footwork.stride.footing == Footing::OneAxis { &[0] } else { &[2, 0, -2, -3] };
        let mut ways = [side, -side]
            .into_iter()
            .flat_map(|side| slants.iter().map(move |&slant| (side, slant)));
        ways.find_map(|(side, slant)| {
            let wish = (ahead.perpendicular() * (4 * side) + ahead * slant).with_length(me.step);
            let is_open = self.solver.shorten(wish).length() * 4 >= me.step * 3;
            // Far enough to pass a body of its own size, however slow it is.
            let until =
                scene.after(SWERVE_MS).max(scene.tick + (2 * me.radius / me.step.max(1)) as u32);
            is_open.then_some(Swerve { wish, until, rank: None, side })
        })
    }
}

/// The limit that `other` sets on my move.
fn limit_from(scene: &Scene, me: &Body, other: &Body, hindrance: &mut Hindrance) -> Option<Limit> {
    let (mine, theirs) = (&me.footwork, &other.footwork);
    let apart = match me.at - other.at {
        Vec2::ZERO => {
            if me.handle < other.handle {
                Vec2::new(1, 0)
            } else {
                Vec2::new(-1, 0)
            }
        }
        apart => apart,
    };
    let distance = (apart.dot(apart) as f32).sqrt();
    let (away, contact) =
        (Move::from(apart).times(1.0 / distance), (me.radius + other.radius) as f32);
    let gap = distance - contact;
    let is_movable = matches!(theirs.stride.footing, Footing::Free | Footing::OneAxis);
    if mine.stride.footing == Footing::Railed {
        // Tiles are claimed before they are walked to, and those that can give way do.
        return other.is_hero().then_some(Limit { away, least: -gap });
    }
    let their_wish =
        if theirs.stride.footing == Footing::Planted { Vec2::ZERO } else { theirs.wish() };
    let their_approach = Move::from(their_wish).dot(away);
    if is_movable && (mine.rank(), me.handle) < (theirs.rank(), other.handle) {
        return Some(Limit { away, least: -(gap + contact * LEAN).max(0.0) });
    }
    if their_wish == Vec2::ZERO && mine.stride.wish.dot(apart) < 0 && gap < me.step as f32 {
        hindrance.obstacle.get_or_insert(mine.stride.wish.cross(apart));
    }
    let is_in_their_way = their_approach > gap && their_approach * 2.0 > their_wish.length() as f32;
    if is_in_their_way && mine.stride.wish.dot(their_wish) <= 0 {
        let swerve = give_way(scene, me, other, apart);
        if hindrance.give_way.is_none_or(|earlier| swerve.rank < earlier.rank) {
            hindrance.give_way = Some(swerve);
        }
    }
    let least = their_approach.max(0.0) - gap;
    // One that is only leant on eases off, so that a press of bodies settles.
    Some(Limit { away, least: if least > 0.0 && !is_in_their_way { least / 2.0 } else { least } })
}

/// Steps aside and back for `other`, with its right of way over those behind.
fn give_way(scene: &Scene, me: &Body, other: &Body, apart: Vec2) -> Swerve {
    let course = other.footwork.wish();
    let side = if course.cross(apart) < 0 { -1 } else { 1 };
    let wish = (course.perpendicular() * side).with_length(TILE) + apart.with_length(TILE);
    let wish =
        if me.footwork.stride.footing == Footing::OneAxis { wish.major_axis() } else { wish };
    // A shove that is passed on ends with the first, so none can go round and round.
    let passed_on = other.footwork.swerve.filter(|swerve| swerve.rank.is_some());
    let until = passed_on.map_or(scene.after(SWERVE_MS / 2), |swerve| swerve.until);
    Swerve {
        wish: wish.with_length(me.step),
        until,
        rank: Some(other.footwork.rank().saturating_add(1)),
        side,
    }
}
