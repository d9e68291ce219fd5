//! The aggro table: each enemy's threat, and how much that draws a monster.

use pincer_protocol::Vec2;

use crate::body::{Body, Handle};

/// Enemies that a monster keeps in mind.
const MAX_ENEMIES: usize = 16;
/// How much nearer an enemy seems when it has all of the threat.
const FULL_PULL: i64 = 9;
/// Threat is kept in sixteenths of a point of damage, so that small sums can fade.
const POINT: u32 = 16;

#[derive(Default)]
pub(super) struct AggroTable(Vec<Aggro>);

#[derive(Clone, Copy)]
struct Aggro {
    against: Handle,
    threat: u32,
    last_hit: u32,
    /// Where it stood when it last gave itself away.
    from: Vec2,
}

impl AggroTable {
    pub(super) fn add(&mut self, enemy: &Body, points: u32, is_revealed: bool, tick: u32) {
        let (against, earlier) = (enemy.handle, self.find(enemy.handle));
        let from = earlier.filter(|_| !is_revealed).map_or(enemy.at, |aggro| aggro.from);
        let earlier = earlier.map_or(0, |aggro| aggro.threat);
        self.remove(against);
        if self.0.len() == MAX_ENEMIES
            && let Some(least) = self.0.iter().min_by_key(|aggro| aggro.threat)
        {
            self.remove(least.against);
        }
        let threat = earlier.saturating_add(points.saturating_mul(POINT));
        self.0.push(Aggro { against, threat, last_hit: tick, from });
    }

    pub(super) fn remove(&mut self, against: Handle) {
        self.0.retain(|aggro| aggro.against != against);
    }

    /// Call at each look. At four looks a second, threat halves in about five seconds.
    pub(super) fn fade(&mut self, tick: u32, memory: u32) {
        self.0.retain_mut(|aggro| {
            aggro.threat -= aggro.threat.div_ceil(32);
            aggro.threat > 0 || tick - aggro.last_hit <= memory.max(1)
        });
    }

    /// Those who have struck since that tick.
    pub(super) fn since(&self, tick: u32) -> impl Iterator<Item = Handle> {
        self.0.iter().filter(move |aggro| aggro.last_hit >= tick).map(|aggro| aggro.against)
    }

    /// Each enemy's threat, in points of damage.
    pub(super) fn threats(&self) -> impl Iterator<Item = (Handle, u32)> {
        self.0.iter().map(|aggro| (aggro.against, aggro.threat.div_ceil(POINT)))
    }

    /// Shrinks a distance by `enemy`'s share of the threat. A scratch counts for little, and more
    /// threat than the monster has health counts for that many times more.
    pub(super) fn weigh(&self, enemy: Handle, distance: i32, full_health: u32) -> i32 {
        let Some(own) = self.find(enemy).map(|aggro| i64::from(aggro.threat)) else {
            return distance;
        };
        let scratch = i64::from((full_health / 10).clamp(1, 10) * POINT);
        let all = scratch + self.0.iter().map(|aggro| i64::from(aggro.threat)).sum::<i64>();
        let lives = (own / i64::from(POINT) / i64::from(full_health.max(1))).max(1);
        let share = own * 1024 / all;
        (i64::from(distance) * 1024 / (1024 + (FULL_PULL - 1) * share * lives)).max(1) as i32
    }

    /// Where `enemy` last struck from, and when.
    pub(super) fn last_blow(&self, enemy: Handle) -> Option<(Vec2, u32)> {
        self.find(enemy).map(|aggro| (aggro.from, aggro.last_hit))
    }

    fn find(&self, enemy: Handle) -> Option<Aggro> {
        self.0.iter().find(|aggro| aggro.against == enemy).copied()
    }
}
