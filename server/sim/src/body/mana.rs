//! A body's mana. It is worked out when asked for, so refilling takes no work in a tick.

use pincer_protocol::Mana;

use super::Body;
use crate::rules::{Kind, Rules};

/// The thousandths that there were in the tick `since`.
#[derive(Clone, Copy, Hash)]
pub(crate) struct ManaPool {
    amount: u32,
    since: u32,
}

impl ManaPool {
    pub(super) fn full(kind: &Kind) -> Self {
        Self { amount: kind.mana * 1000, since: 0 }
    }
}

impl Body {
    /// As its player is told it. The dead have none.
    pub(crate) fn mana(&self) -> Mana {
        let mut mana = Mana::default();
        mana.max = self.stats().mana;
        if mana.max > 0 && self.is_alive() {
            let ManaPool { amount, since } = self.mana;
            (mana.amount, mana.since, mana.regen) = (amount, since, self.stats().mana_regen);
        }
        mana
    }

    /// In thousandths.
    pub(crate) fn mana_at(&self, rules: &Rules, tick: u32) -> u32 {
        self.mana().at(tick, rules.tick_rate)
    }

    pub(crate) fn set_mana(&mut self, thousandths: u32, tick: u32) {
        self.mana = ManaPool { amount: thousandths.min(self.stats().mana * 1000), since: tick };
    }

    #[inline]
    pub(crate) fn can_afford(&self, cost: u32, rules: &Rules, tick: u32) -> bool {
        cost == 0 || self.mana_at(rules, tick) >= cost * 1000
    }

    /// Adds whole mana, or takes it.
    #[inline]
    pub(crate) fn add_mana(&mut self, amount: i32, rules: &Rules, tick: u32) {
        if amount != 0 {
            self.set_mana(self.mana_at(rules, tick).saturating_add_signed(amount * 1000), tick);
        }
    }
}
