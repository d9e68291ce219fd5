//! Whether help pays. It does not when another program has the cores that seem idle, since a
//! helper that is put off its core keeps its caller waiting.
//!
//! The clock decides only which thread does a part, so it cannot change a result.

use std::time::{Duration, Instant};

/// What earlier gains can make up for, so that one hiccup costs no help.
const MAX_CREDIT: Duration = Duration::from_millis(20);
/// After a loss, callers work alone for so many times as long. So trying costs them a few percent.
const REST_PER_LOSS: u32 = 32;
const MAX_REST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Payoff {
    credit: Duration,
    rests_until: Option<Instant>,
}

impl Payoff {
    pub(super) fn is_worth_trying(&self, now: Instant) -> bool {
        self.rests_until.is_none_or(|until| until <= now)
    }

    /// Call with the time that helpers have saved a caller, and the time that it waited for them.
    pub(super) fn record(&mut self, saved: Duration, waited: Duration, now: Instant) {
        let credit = self.credit + saved;
        self.credit = credit.saturating_sub(waited).min(MAX_CREDIT);
        if waited > credit {
            self.rests_until = Some(now + ((waited - credit) * REST_PER_LOSS).min(MAX_REST));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_rests_for_a_while_once_it_has_lost_more_than_it_lately_gained() {
        let (mut payoff, now, ms) = (Payoff::default(), Instant::now(), Duration::from_millis);
        payoff.record(ms(500), ms(0), now);
        payoff.record(ms(0), ms(15), now);
        assert!(payoff.is_worth_trying(now));
        payoff.record(ms(1), ms(8), now);
        assert!(!payoff.is_worth_trying(now + ms(63)) && payoff.is_worth_trying(now + ms(64)));
        payoff.record(ms(0), ms(60_000), now);
        assert!(payoff.is_worth_trying(now + MAX_REST));
    }
}
