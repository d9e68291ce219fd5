//! The aggro table: who has hurt a monster, and how much that draws it.

use crate::body::Handle;

/// Attackers that a monster keeps in mind.
const MAX_ATTACKERS: usize = 3;
/// How much nearer an enemy seems when it has done all of the damage.
const FULL_PULL: i64 = 9;

#[derive(Default)]
pub(super) struct AggroTable([Option<Aggro>; MAX_ATTACKERS]);

#[derive(Clone, Copy)]
struct Aggro {
    against: Handle,
    /// In sixteenths of a point, so that small sums can fade.
    damage: u32,
    last_hit: u32,
}

impl AggroTable {
    pub(super) fn add(&mut self, against: Handle, damage: u32, tick: u32) {
        let weight = |aggro: &&mut Option<Aggro>| {
            aggro
                .map(|aggro| if aggro.against == against { -1 } else { i64::from(aggro.damage) })
                .unwrap_or(0)
        };
        if let Some(entry) = self.0.iter_mut().min_by_key(weight) {
            let earlier =
                entry.filter(|aggro| aggro.against == against).map_or(0, |aggro| aggro.damage);
            *entry = Some(Aggro {
                against,
                damage: earlier.saturating_add(damage.saturating_mul(16)),
                last_hit: tick,
            });
        }
    }

    /// Call at each look. At four looks a second, aggro halves in about five seconds.
    pub(super) fn fade(&mut self) {
        for entry in &mut self.0 {
            *entry = entry
                .filter(|aggro| aggro.damage > 0)
                .map(|aggro| Aggro { damage: aggro.damage - aggro.damage.div_ceil(32), ..aggro });
        }
    }

    /// Those who have struck since that tick.
    pub(super) fn since(&self, tick: u32) -> impl Iterator<Item = Handle> {
        self.0
            .iter()
            .flatten()
            .filter(move |aggro| aggro.last_hit >= tick)
            .map(|aggro| aggro.against)
    }

    /// Shrinks a distance by `enemy`'s share of the damage. A scratch counts for little.
    pub(super) fn weigh(&self, enemy: Handle, distance: i32, full_health: u32) -> i32 {
        let Some(own) = self.0.iter().flatten().find(|aggro| aggro.against == enemy) else {
            return distance;
        };
        let scratch = i64::from((full_health / 10).clamp(1, 10) * 16);
        let all =
            scratch + self.0.iter().flatten().map(|aggro| i64::from(aggro.damage)).sum::<i64>();
        (i64::from(distance) * all / (all + (FULL_PULL - 1) * i64::from(own.damage))) as i32
    }
}
