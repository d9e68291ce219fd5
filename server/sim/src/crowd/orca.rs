//! The linear program of ORCA: the velocity nearest to a wish that keeps within some half-planes.
//!
//! It is solved incrementally. When a limit is broken, the best velocity lies on that limit's
//! line, and the earlier limits cut an interval from it.

use pincer_protocol::Vec2;

/// In units. It lets a move that lies on a limit count as keeping to it.
const TOLERANCE: f32 = 0.5;
/// Two lines are taken as parallel if the sine of their angle is no more than this.
const PARALLEL: f32 = 1e-4;
/// The most limits that may be added between two clearings.
pub(super) const MAX_LIMITS: usize = 20;
/// The numbers in a vector register, on every target.
const LANES: usize = 4;
/// Each limit is a barrier, and one that pushes may become a second.
const MAX_BARRIERS: usize = (2 * MAX_LIMITS).next_multiple_of(LANES);

#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub(super) struct Velocity(pub(super) f32, pub(super) f32);

impl Velocity {
    pub(super) fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    pub(super) fn to_units(self) -> Vec2 {
        Vec2::new(self.0 as i32, self.1 as i32)
    }
}

impl From<Vec2> for Velocity {
    fn from(offset: Vec2) -> Self {
        Self(offset.x as f32, offset.y as f32)
    }
}

/// A move must go at least `least` along the unit vector `away`. With a negative `least`, that
/// is how near it may come.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfPlane {
    pub(super) away: Velocity,
    pub(super) least: f32,
}

impl HalfPlane {
    fn allows(&self, candidate: Velocity) -> bool {
        candidate.dot(self.away) >= self.least - TOLERANCE
    }
}

/// Half-planes, laid out for vector instructions.
struct Barriers {
    x: [f32; MAX_BARRIERS],
    y: [f32; MAX_BARRIERS],
    least: [f32; MAX_BARRIERS],
    count: usize,
}

impl Barriers {
    fn push(&mut self, HalfPlane { away, least }: HalfPlane) {
        let index = self.count;
        (self.x[index], self.y[index], self.least[index]) = (away.0, away.1, least);
        self.count += 1;
    }

    fn iter(&self) -> impl Iterator<Item = HalfPlane> {
        let rows = self.x.iter().zip(&self.y).zip(&self.least).take(self.count);
        rows.map(|((&x, &y), &least)| HalfPlane { away: Velocity(x, y), least })
    }

    /// The point of `limit`'s line that is nearest to `wish` and keeps to the first `count`.
    ///
    /// Which end a barrier cuts is a coin toss, so the loop has no branch. Each lane keeps its own
    /// interval, and since the least and the greatest are exact, lanes change no bit of the result.
    #[inline(never)]
    fn nearest_on(
        &self,
        limit: HalfPlane,
        count: usize,
        wish: Velocity,
        top_speed: f32,
    ) -> Option<Velocity> {
        let origin = limit.away.times(limit.least);
        let along = Velocity(-limit.away.1, limit.away.0);
        let half_chord = (top_speed * top_speed - limit.least * limit.least).max(0.0).sqrt();
        let (mut low, mut high) = ([-half_chord; LANES], [half_chord; LANES]);
        let [x, y, least] = [&self.x, &self.y, &self.least].map(|it| it.as_chunks::<LANES>().0);
        for chunk in 0..count.min(MAX_BARRIERS).div_ceil(LANES) {
            let left = (count - chunk * LANES) as i32;
            for lane in 0..LANES {
                let away = Velocity(x[chunk][lane], y[chunk][lane]);
                let slope = along.dot(away);
                let shortfall = least[chunk][lane] - TOLERANCE / 2.0 - origin.dot(away);
                let (cut, counts) = (shortfall / slope, (lane as i32) < left);
                // A barrier that runs alongside leaves all of the line, or none.
                let alongside = if shortfall > 0.0 { f32::INFINITY } else { f32::NEG_INFINITY };
                let from = if slope > PARALLEL { cut } else { alongside };
                let cuts_the_top = slope < -PARALLEL;
                let from = if counts & !cuts_the_top { from } else { f32::NEG_INFINITY };
                let to = if counts & cuts_the_top { cut } else { f32::INFINITY };
                (low[lane], high[lane]) = (greater(low[lane], from), lesser(high[lane], to));
            }
        }
        let (low, high) = (low.into_iter().reduce(greater)?, high.into_iter().reduce(lesser)?);
        (low <= high).then(|| {
            let slide = along.times(lesser(greater(wish.dot(along), low), high));
            Velocity(origin.0 + slide.0, origin.1 + slide.1)
        })
    }
}

// One instruction each, since unlike `f32::max` and `f32::min` they need not allow for NaN.
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub(super) struct Solver {
    /// Limits that standing still keeps to.
    barriers: Barriers,
    /// Limits that ask for a move, and are met as far as the barriers allow.
    pushes: [HalfPlane; MAX_LIMITS],
    push_count: usize,
}

impl Solver {
    pub(super) fn new() -> Self {
        let [x, y, least] = [[0.0; MAX_BARRIERS]; 3];
        let barriers = Barriers { x, y, least, count: 0 };
        Self { barriers, pushes: Default::default(), push_count: 0 }
    }

    pub(super) fn clear(&mut self) {
        (self.barriers.count, self.push_count) = (0, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, limit: HalfPlane) {
        self.barriers.push(HalfPlane { least: lesser(limit.least, 0.0), ..limit });
        self.pushes[self.push_count] = limit;
        self.push_count += usize::from(limit.least > TOLERANCE);
    }

    pub(super) fn is_pushed(&self) -> bool {
        self.push_count > 0
    }

    /// The allowed move nearest to `wish`, no longer than `top_speed`.
    pub(super) fn solve(&mut self, wish: Vec2, top_speed: f32) -> Vec2 {
        let (wish, barriers) = (Velocity::from(wish), &mut self.barriers);
        let (mut best, count) = (wish, barriers.count);
        for (index, limit) in barriers.iter().enumerate() {
            if !limit.allows(best) {
                best = barriers.nearest_on(limit, index, wish, top_speed).unwrap_or_default();
            }
        }
        for push in &self.pushes[..self.push_count] {
            for share in [1.0, 0.5, 0.2] {
                let limit = HalfPlane { least: push.least.min(top_speed * 0.95) * share, ..*push };
                let met = if limit.allows(best) {
                    Some(best)
                } else {
                    barriers.nearest_on(limit, barriers.count, wish, top_speed)
                };
                if let Some(met) = met {
                    best = met;
                    barriers.push(limit);
                    break;
                }
            }
        }
        barriers.count = count;
        best.to_units()
    }

    /// As much of `wish` as the barriers allow with no change of direction.
    pub(super) fn shorten(&self, wish: Vec2) -> Vec2 {
        let wish = Velocity::from(wish);
        let broken = self.barriers.iter().filter(|limit| !limit.allows(wish));
        wish.times(broken.map(|limit| limit.least / wish.dot(limit.away)).fold(1.0, f32::min))
            .to_units()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solver(limits: &[(f32, f32, f32)]) -> Solver {
        let mut solver = Solver::new();
        limits
            .iter()
            .for_each(|&(x, y, least)| solver.add(HalfPlane { away: Velocity(x, y), least }));
        solver
    }

    #[test]
    fn slides_along_one_barrier_and_stops_between_two() {
        let wish = Vec2::new(300, 400);
        assert_eq!(solver(&[(-1.0, 0.0, -100.0)]).solve(wish, 700.0), Vec2::new(100, 400));
        assert_eq!(
            solver(&[(-1.0, 0.0, -100.0), (0.0, -1.0, 0.0)]).solve(wish, 700.0),
            Vec2::new(100, 0)
        );
    }

    #[test]
    fn a_push_gives_way_to_a_barrier() {
        assert_eq!(solver(&[(1.0, 0.0, 200.0)]).solve(Vec2::ZERO, 700.0), Vec2::new(200, 0));
        assert_eq!(
            solver(&[(1.0, 0.0, 200.0), (-1.0, 0.0, -120.0)]).solve(Vec2::ZERO, 700.0),
            Vec2::new(100, 0)
        );
    }
}
