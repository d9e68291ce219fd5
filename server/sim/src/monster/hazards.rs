//! Keeping out of pools and warnings: a monster steps out of one, and walks round one in its way.
//!
//! Hazards come and go too fast to be worth a search, so this only bends the route's next heading.
//! Where that leads nowhere, a monster loses patience and wades in. So no pool is a safe place from
//! which to kill it.

use pincer_protocol::{TILE, Vec2};

use super::Actor;
use super::attack::Attack;
use super::intent::Goal;
use super::route::Heading;
use super::worth;
use crate::body::Body;
use crate::combat::Areas;
use crate::combat::shape::{Footprint, Pose};
use crate::rules::Gait;

/// How far ahead it looks along its way, and the room that it leaves beside a hazard.
const AHEAD: i32 = TILE * 3 / 2;
const MARGIN: i32 = TILE / 4;
/// The farthest that it runs to get out.
const MAX_ESCAPE: i32 = 8 * TILE;
/// The hazards that it heeds at once.
const MAX_HEEDED: usize = 8;
/// It tries so many directions, each a turn of `NOTCH` from the last.
const DIRECTIONS: i32 = 16;
const NOTCH: i32 = (1 << 16) / DIRECTIONS;
/// To get round, it turns a little past a right angle at most.
const MAX_NOTCHES: i32 = 5;
/// With a clear way for this long, it has got round.
const CLEAR_MS: u32 = 1500;
/// How long it waits for a way, besides the time that going round would take.
const PATIENCE_MS: u32 = 1000;
/// How often it thinks again about the way out.
const RETRY_MS: u32 = 500;

/// What a monster remembers of the hazards near it. Most never have any.
#[derive(Default)]
pub(super) struct Caution(Option<Box<Memory>>);

#[derive(Default)]
struct Memory {
    /// Where it is running to, out of a hazard.
    exit: Option<Vec2>,
    /// When it next looks for an exit, or sees whether it is getting to the one that it has.
    reconsiders: u32,
    detour: Option<Detour>,
    /// Until then it heeds warnings, but no pools.
    wades_until: u32,
}

struct Detour {
    /// The way that it turns: 1 or -1.
    side: i32,
    gives_up: u32,
    last_barred: u32,
    /// Whether a warning was near it then.
    has_warning: bool,
}

impl Detour {
    fn is_over(&self, actor: &Actor) -> bool {
        self.last_barred + actor.world.rules().ticks(CLEAR_MS) < actor.world.tick
    }
}

/// The hazards that a monster can see near it.
struct Nearby<'a> {
    actor: &'a Actor<'a>,
    /// Each with whether it is still a warning.
    hazards: Vec<(Footprint, bool)>,
}

impl Caution {
    /// Bends its route's heading.
    #[inline]
    pub(super) fn steer(&mut self, actor: &Actor, areas: &Areas, heading: &mut Option<Heading>) {
        if areas.has_hazards() || self.0.is_some() {
            self.look_out(actor, areas, heading);
        }
    }

    #[inline(never)]
    fn look_out(&mut self, actor: &Actor, areas: &Areas, heading: &mut Option<Heading>) {
        let nearby = Nearby::look(actor, areas);
        let is_going_round = |it: &Memory| it.detour.as_ref().is_some_and(|it| !it.is_over(actor));
        if nearby.hazards.is_empty() && !self.0.as_deref().is_some_and(is_going_round) {
            self.0 = None;
        } else {
            *heading = self.0.get_or_insert_default().steer(nearby, *heading);
        }
    }

    /// Whether only a pool holds it up, which is no reason to give up a hunt.
    pub(super) fn will_wade(&self) -> bool {
        self.0.as_ref().and_then(|it| it.detour.as_ref()).is_some_and(|it| !it.has_warning)
    }

    /// A roll if one is called for. Otherwise `attack`, unless it is running out of a hazard.
    #[inline]
    pub(super) fn vet(&self, actor: &Actor, attack: Option<Attack>) -> Option<Attack> {
        let exit = self.0.as_ref().and_then(|memory| memory.exit);
        let roll = worth::dodge(actor, exit).map(|(id, way)| Attack::toward(actor.body, id, way));
        roll.or(attack.filter(|_| exit.is_none()))
    }
}

impl Memory {
    fn steer(&mut self, mut nearby: Nearby, heading: Option<Heading>) -> Option<Heading> {
        let actor = nearby.actor;
        let (world, at) = (actor.world, actor.body.at);
        if world.tick < self.wades_until {
            let has_cause = heading.is_some()
                || actor.target().is_some_and(|target| !nearby.is_safe(target.at, MARGIN));
            if has_cause && !nearby.is_safe(at, MARGIN) {
                self.wades_until = self.wades_until.max(world.after(RETRY_MS));
            }
            nearby.hazards.retain(|&(_, is_warning)| is_warning);
        }
        // Once it has set off it goes on until it has room, or it would dither at the edge.
        if !nearby.is_safe(at, if self.exit.is_some() { MARGIN / 2 } else { 0 }) {
            return self.escape(&nearby, heading).map(toward).or(heading);
        }
        (self.exit, self.reconsiders) = (None, 0);
        let heading = heading?;
        let offset = heading.toward - at;
        let stretch = offset.with_length((offset.length() - heading.short_by).clamp(0, AHEAD));
        let legs = [Vec2::new(offset.x, 0), Vec2::new(0, offset.y)].map(|leg| leg.at_most(AHEAD));
        let are_legs_clear =
            || legs.into_iter().all(|leg| leg == Vec2::ZERO || nearby.is_clear(leg));
        if nearby.is_clear(stretch) && (!goes_by_axes(actor) || are_legs_clear()) {
            self.detour.take_if(|detour| detour.is_over(actor));
            // Left to itself, it might first close the very gap that it has just opened.
            let leg = offset.major_axis().at_most(AHEAD);
            let keeps_on = self.detour.is_some() && goes_by_axes(actor) && stretch.length() > TILE;
            return Some(if keeps_on && actor.can_walk(at, at + leg) {
                toward(at + leg)
            } else {
                heading
            });
        }
        let is_content = match actor.target() {
            Some(target) => actor.can_strike(actor.closest_attack(), target),
            None => !nearby.is_safe(heading.toward, 0),
        };
        if is_content {
            self.detour = None;
            return None;
        }
        self.go_round(&nearby, offset).map(toward)
    }

    fn escape(&mut self, nearby: &Nearby, heading: Option<Heading>) -> Option<Vec2> {
        let (actor, tick) = (nearby.actor, nearby.actor.world.tick);
        self.exit.take_if(|exit| !nearby.is_safe(*exit, MARGIN));
        if tick < self.reconsiders {
            return self.exit;
        }
        if self.exit.is_none() {
            let goal = heading.map(|it| it.toward).or(actor.target().map(|it| it.at));
            self.exit = nearby.exit(goal.unwrap_or(actor.body.at));
        } else if actor.has_been_stalled(RETRY_MS / 2) {
            // Hemmed in, it fights for a while.
            self.exit = None;
        }
        self.reconsiders = actor.world.after(RETRY_MS);
        self.exit
    }

    /// The point that turns least from `offset`, to the side that it has chosen. `None` waits.
    fn go_round(&mut self, nearby: &Nearby, offset: Vec2) -> Option<Vec2> {
        let (actor, world) = (nearby.actor, nearby.actor.world);
        let body = actor.body;
        let walk = |distance: i32| (distance / body.step) as u32 + world.rules().ticks(PATIENCE_MS);
        let (ahead, stride) =
            if goes_by_axes(actor) { (offset.major_axis(), DIRECTIONS / 4) } else { (offset, 1) };
        let way = |side: i32| {
            let turned = |notches| ahead.angle().turned(side * notches * NOTCH).offset(AHEAD);
            let is_open = |it: Vec2| nearby.is_clear(it) && actor.can_walk(body.at, body.at + it);
            let turns = (0..=MAX_NOTCHES).step_by(stride as usize);
            turns.map(|notches| (turned(notches), notches)).find(|&(stretch, _)| is_open(stretch))
        };
        let detour = self.detour.get_or_insert_with(|| {
            let turn = |side| way(side).map_or(DIRECTIONS, |(_, notches)| notches);
            let side = if turn(1) <= turn(-1) { 1 } else { -1 };
            let girth = nearby.hazards.iter().map(|(it, _)| it.extent(0) + body.radius).max();
            Detour {
                side,
                gives_up: world.tick + walk(4 * girth.unwrap_or(0)),
                last_barred: 0,
                has_warning: false,
            }
        });
        detour.last_barred = world.tick;
        detour.has_warning = nearby.hazards.iter().any(|&(_, is_warning)| is_warning);
        if world.tick >= detour.gives_up {
            (self.detour, self.wades_until) = (None, world.tick + walk(AHEAD));
            return None;
        }
        let found = way(detour.side);
        if found.is_none() {
            detour.side = -detour.side;
        }
        found.map(|(stretch, _)| body.at + stretch)
    }
}

impl<'a> Nearby<'a> {
    fn look(actor: &'a Actor<'a>, areas: &Areas) -> Self {
        let (world, body, mut hazards) = (actor.world, actor.body, Vec::new());
        if body.step > 0 && actor.brain.sight > 0 {
            let distance = body.radius + actor.brain.sight.min(2 * AHEAD);
            areas.hazards_near(body.at, distance, |patch| {
                if hazards.len() < MAX_HEEDED
                    && let Some(footprint) = patch.threat_to(body, world)
                    && world.can_see(body.at, patch.shown.at)
                {
                    hazards.push((footprint, world.tick <= patch.shown.lands));
                }
            });
        }
        Self { actor, hazards }
    }

    fn is_safe(&self, at: Vec2, margin: i32) -> bool {
        let pose = Pose::still(at, self.actor.body.radius + margin);
        !self.hazards.iter().any(|(footprint, _)| footprint.touches(&pose))
    }

    /// Whether it can go so far. It may start within the margin, but must leave it.
    fn is_clear(&self, stretch: Vec2) -> bool {
        let at = |thirds| self.actor.body.at + stretch.scaled(thirds, 3);
        (1..=3).all(|thirds| self.is_safe(at(thirds), MARGIN * thirds / 3))
    }

    /// The nearest safe point, or one a little farther that is on the way to `goal`. Its target
    /// will not make way, so none lies beyond that.
    fn exit(&self, goal: Vec2) -> Option<Vec2> {
        let (actor, layer) = (self.actor, self.actor.layer());
        let (from, ahead) = (actor.body.at, actor.body.facing.angle());
        let stop = |it| if actor.is_on_tiles() { layer.point_of(layer.node_at(it)) } else { it };
        let is_barred_by = |target: &Body, way: Vec2| {
            let (offset, room) = (target.at - from, actor.contact(target) + MARGIN);
            let aside = way.with_length(TILE).cross(offset).abs() / i64::from(TILE);
            way.dot(offset) > 0 && offset.length() < way.length() + room && aside < room.into()
        };
        let along = |notches| {
            let point =
                |halves| stop(from + ahead.turned(notches * NOTCH).offset(halves * TILE / 2));
            let exit =
                (1..=MAX_ESCAPE * 2 / TILE).map(point).find(|&it| self.is_safe(it, MARGIN))?;
            let is_barred = actor.target().is_some_and(|target| is_barred_by(target, exit - from));
            (!is_barred && actor.can_walk(from, exit)).then_some(exit)
        };
        (0..DIRECTIONS)
            .filter_map(along)
            .min_by_key(|it| from.distance(*it) + it.distance(goal) / 4)
    }
}

/// Whether its gait may take a slanting way as two legs, either of them first.
fn goes_by_axes(actor: &Actor) -> bool {
    matches!(actor.brain.gait, Gait::FourWay { .. } | Gait::Tile { .. })
}

fn toward(point: Vec2) -> Heading {
    let mut heading = Heading::at_goal(&Goal::plain(point));
    heading.shuns_hazard = true;
    heading
}
