//! The linear program of ORCA: the velocity nearest to a wish that keeps within some half-planes.
//!
//! It is solved incrementally. When a limit is broken, the best velocity lies on that limit's
//! line, and the earlier limits cut an interval from it.

use pincer_protocol::Vec2;

/// In units. It lets a move that lies on a limit count as keeping to it.
const TOLERANCE: f32 = 0.5;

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

#[derive(Default)]
pub(super) struct Solver {
    /// Limits that standing still keeps to.
    barriers: Vec<HalfPlane>,
    /// Limits that ask for a move, and are met as far as the barriers allow.
    pushes: Vec<HalfPlane>,
}

impl Solver {
    pub(super) fn clear(&mut self) {
        self.barriers.clear();
        self.pushes.clear();
    }

    pub(super) fn add(&mut self, limit: HalfPlane) {
        self.barriers.push(HalfPlane { least: limit.least.min(0.0), ..limit });
        if limit.least > TOLERANCE {
            self.pushes.push(limit);
        }
    }

    pub(super) fn is_pushed(&self) -> bool {
        !self.pushes.is_empty()
    }

    /// The allowed move nearest to `wish`, no longer than `top_speed`.
    pub(super) fn solve(&mut self, wish: Vec2, top_speed: f32) -> Vec2 {
        let (wish, barriers) = (Velocity::from(wish), self.barriers.len());
        let mut best = wish;
        for (index, limit) in self.barriers.iter().enumerate() {
            if !limit.allows(best) {
                best = nearest_on(*limit, &self.barriers[..index], wish, top_speed)
                    .unwrap_or_default();
            }
        }
        for push in &self.pushes {
            for share in [1.0, 0.5, 0.2] {
                let limit = HalfPlane { least: push.least.min(top_speed * 0.95) * share, ..*push };
                let met = if limit.allows(best) {
                    Some(best)
                } else {
                    nearest_on(limit, &self.barriers, wish, top_speed)
                };
                if let Some(met) = met {
                    best = met;
                    self.barriers.push(limit);
                    break;
                }
            }
        }
        self.barriers.truncate(barriers);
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

/// The point of `limit`'s line that is nearest to `wish` and keeps to `others`.
fn nearest_on(
    limit: HalfPlane,
    others: &[HalfPlane],
    wish: Velocity,
    top_speed: f32,
) -> Option<Velocity> {
    let (origin, along) = (limit.away.times(limit.least), Velocity(-limit.away.1, limit.away.0));
    let half_chord = (top_speed * top_speed - limit.least * limit.least).max(0.0).sqrt();
    let (mut low, mut high) = (-half_chord, half_chord);
    for other in others {
        let (slope, shortfall) =
            (along.dot(other.away), other.least - TOLERANCE / 2.0 - origin.dot(other.away));
        if slope > 1e-4 {
            low = low.max(shortfall / slope);
        } else if slope < -1e-4 {
            high = high.min(shortfall / slope);
        } else if shortfall > 0.0 {
            return None;
        }
    }
    (low <= high).then(|| {
        let slide = along.times(wish.dot(along).clamp(low, high));
        Velocity(origin.0 + slide.0, origin.1 + slide.1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solver(limits: &[(f32, f32, f32)]) -> Solver {
        let mut solver = Solver::default();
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
