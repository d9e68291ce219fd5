//! What one body means for another's move: a limit, an obstacle, or a reason to give way.

use pincer_nav::LayerId;
use pincer_protocol::{EntityId, TILE, Vec2};

use super::orca::{HalfPlane, Velocity};
use crate::body::Body;
use crate::body::passing::Claim;
use crate::body::steering::{Mobility, Swerve};
use crate::rng::Rng;
use crate::rules::Rules;

/// How far into another's space one with the right of way may lean, as a share of their radii.
const LEAN: f32 = 0.15;

/// All that the crowd reads of a body, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Agent {
    pub(super) at: Vec2,
    pub(super) radius: i32,
    pub(super) step: i32,
    pub(super) layer: LayerId,
    pub(super) mobility: Mobility,
    /// Whether the crowd moves it in this tick.
    pub(super) is_active: bool,
    /// Where it is trying to go now, and where its gait would have it go.
    pub(super) wish: Vec2,
    pub(super) course: Vec2,
    /// If it may swerve round an obstacle: the side that it took last, or zero.
    pub(super) swerve_side: Option<i8>,
    rank: (i32, EntityId),
    /// Zero for none.
    target: EntityId,
    /// While it gives way, the tick until which it does; otherwise zero.
    gives_way_until: u32,
    is_hero: bool,
    is_queueing: bool,
    is_wedged: bool,
    claim: Claim,
    pub(super) is_squeezing: bool,
}

impl Agent {
    /// `second` is the ticks in one.
    pub(super) fn of(body: &Body, tick: u32, second: u32) -> Self {
        let steering = &body.steering;
        let mobility = steering.request.mobility;
        let is_active = mobility != Mobility::Fixed && !body.asleep;
        Self {
            at: body.at,
            radius: body.radius,
            step: body.step,
            layer: body.layer,
            mobility,
            is_active,
            wish: if is_active { steering.wish() } else { Vec2::ZERO },
            course: steering.request.wish,
            swerve_side: steering.may_swerve(tick).then_some(steering.side),
            rank: (steering.rank().saturating_add(handicap(body, tick, second)), body.handle.id),
            target: body.target.map(|target| target.id).unwrap_or_default(),
            gives_way_until: steering.gives_way_until().unwrap_or(0),
            is_hero: body.is_hero(),
            is_queueing: steering.is_queueing(),
            is_wedged: steering.stalled > second / 2,
            claim: Claim::of(body),
            is_squeezing: steering.is_squeezing,
        }
    }

    /// Whether the two would overlap if either had its wish, or both.
    pub(super) fn may_meet(&self, other: &Self) -> bool {
        let (apart, contact) = (self.at - other.at, i64::from(self.radius + other.radius));
        let squared = |Vec2 { x, y }| i64::from(x).pow(2) + i64::from(y).pow(2);
        squared(apart + self.wish)
            .min(squared(apart - other.wish))
            .min(squared(apart + self.wish - other.wish))
            < contact * contact
    }

    /// Of two that are alike, as most in a jam are, neither may pass the other.
    #[inline]
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.claim == other.claim
    }

    #[inline]
    pub(super) fn may_pass(&self, other: &Self, rules: &Rules) -> bool {
        self.claim.passes(other.claim, rules) && self.target != other.rank.1
    }

    /// Whether one is squeezing past the other, so that neither sets the other a limit.
    #[inline]
    pub(super) fn slips_by(&self, other: &Self, rules: &Rules) -> bool {
        (self.is_squeezing && self.may_pass(other, rules))
            || (other.is_squeezing && other.wish != Vec2::ZERO && other.may_pass(self, rules))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.at.is_within(other.at, self.radius + other.radius)
    }

    /// Whether `other` is within a step, and within so many tenths of straight ahead.
    pub(super) fn is_behind(&self, other: &Self, tenths: i64) -> bool {
        let toward = other.at - self.at;
        toward.length() < self.radius + other.radius + self.step
            && self.course.dot(toward) * 10
                > i64::from(self.course.length()) * i64::from(toward.length()) * tenths
    }
}

/// Where walls keep one from giving way, the other must. So in a deadlock the right of way is
/// dealt again every second.
fn handicap(body: &Body, tick: u32, second: u32) -> i32 {
    let is_deadlocked = body.steering.stalled > 3 * second && !body.steering.is_queueing();
    if is_deadlocked {
        Rng::new(u64::from(tick / second), body.handle.id.0).below(4 * TILE as u32) as i32
    } else {
        0
    }
}

/// What a monster makes of its neighbours, besides the limits.
#[derive(Default)]
pub(super) struct Blockers {
    /// The nearer way round a body ahead that will not move: positive to the right.
    pub(super) obstacle: Option<i64>,
    pub(super) is_held_up: bool,
    pub(super) is_hemmed_in: bool,
    pub(super) give_way: Option<Swerve>,
}

impl Blockers {
    /// Takes note of `other`, and returns the limit that it sets on my move. If I must give way,
    /// that lasts `until` then.
    pub(super) fn avoid(&mut self, me: &Agent, other: &Agent, until: u32) -> Option<HalfPlane> {
        let apart = match me.at - other.at {
            Vec2::ZERO => Vec2::new(if me.rank < other.rank { 1 } else { -1 }, 0),
            apart => apart,
        };
        let distance = (apart.dot(apart) as f32).sqrt();
        let (away, contact) =
            (Velocity::from(apart).times(1.0 / distance), (me.radius + other.radius) as f32);
        let gap = distance - contact;
        let limit = |least| Some(HalfPlane { away, least });
        if me.mobility == Mobility::Railed {
            // Tiles are claimed before they are walked to, and those that can give way do.
            return if other.is_hero { limit(-gap) } else { None };
        }

        let is_movable = matches!(other.mobility, Mobility::Free | Mobility::OneAxis);
        let goes_first = is_movable && me.rank < other.rank;
        // Only those who are after the same target form a queue.
        let are_strangers = me.target == EntityId::default() || me.target != other.target;
        let pushes = |body: &Agent| are_strangers || body.gives_way_until > 0 || !body.is_queueing;
        if goes_first && pushes(me) {
            return limit(-(gap + contact * LEAN).max(0.0));
        }

        let stands = other.wish == Vec2::ZERO;
        if (stands || other.is_queueing)
            && !goes_first
            && me.course.dot(apart) < 0
            && gap < me.step as f32
        {
            self.is_held_up = true;
            self.is_hemmed_in |= are_strangers && is_movable;
            // A queue is an obstacle too, or it would grow into a line that reaches back for ever.
            self.obstacle.get_or_insert(me.course.cross(apart));
        }

        let approach = Velocity::from(other.wish).dot(away);
        if goes_first || (is_movable && !pushes(other)) {
            return limit(if approach > 0.0 || gap < 0.0 { -gap / 2.0 } else { -gap });
        }
        let least = approach.max(0.0) - gap;
        if least <= 0.0 {
            return limit(least);
        }
        let is_in_their_way = approach * 2.0 > other.wish.length() as f32;
        // Two that wedge each other in a door may well want to go the same way.
        let is_wedging_them = is_movable && other.is_wedged && approach > gap;
        if is_wedging_them || (is_in_their_way && me.course.dot(other.wish) <= 0) {
            let swerve = give_way(me, other, apart, until);
            if self.give_way.is_none_or(|earlier| swerve.rank < earlier.rank) {
                self.give_way = Some(swerve);
            }
        }
        // One that is only leant on eases off, so that a press of bodies settles.
        limit(if is_in_their_way { least } else { least / 2.0 })
    }
}

/// Steps aside and back for `other`, with its right of way over those behind.
fn give_way(me: &Agent, other: &Agent, apart: Vec2, until: u32) -> Swerve {
    let side = if other.wish.cross(apart) < 0 { -1 } else { 1 };
    let wish =
        (other.wish.perpendicular() * i32::from(side)).with_length(TILE) + apart.with_length(TILE);
    let wish = if me.mobility == Mobility::OneAxis { wish.major_axis() } else { wish };
    // A shove is passed on a tick late and a little weaker, so it ends soon after the first.
    let until = if other.gives_way_until > 0 { other.gives_way_until + 1 } else { until };
    Swerve {
        wish: wish.with_length(me.step),
        until,
        rank: Some(other.rank.0.saturating_add(TILE / 16)),
        side,
    }
}
