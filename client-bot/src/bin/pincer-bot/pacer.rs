//! When each input is due, and how long its ack took.
//!
//! Input n is due n − 1 ticks after the first, whatever became of the others, and its wait is
//! counted from then. So a stall, here or in the server, shows in every input that it held up.

use std::ops::Range;
use std::time::Duration;

use tokio::time::Instant;

pub(crate) struct Pacer {
    /// When the input `first` is due.
    start: Instant,
    first: u32,
    tick_rate: u32,
    /// The first `seq` that has not come due.
    next: u32,
    /// The first `seq` that has not been acked.
    oldest: u32,
}

impl Pacer {
    pub(crate) fn new(start: Instant, tick_rate: u32) -> Self {
        Self { start, first: 1, tick_rate, next: 1, oldest: 1 }
    }

    /// Goes on at another rate. The inputs that are still waiting are then not timed.
    pub(crate) fn set_rate(&mut self, tick_rate: u32) {
        if tick_rate != self.tick_rate {
            let (start, next) = (self.next_due(), self.next);
            *self = Self { start, first: next, tick_rate, next, oldest: next };
        }
    }

    pub(crate) fn due(&self, seq: u32) -> Instant {
        self.start + Duration::from_secs((seq - self.first).into()) / self.tick_rate
    }

    pub(crate) fn next_due(&self) -> Instant {
        self.due(self.next)
    }

    /// When the first input that has no ack was due, or will be.
    pub(crate) fn oldest_due(&self) -> Instant {
        self.due(self.oldest)
    }

    /// The inputs to send now. Like a real client it sends no backlog older than a second, of
    /// which a server would use none. The next ack answers for those too.
    pub(crate) fn take_due(&mut self, now: Instant) -> Range<u32> {
        let first = self.next;
        while self.next_due() <= now {
            self.next += 1;
        }
        first.max(self.next.saturating_sub(self.tick_rate))..self.next
    }

    /// The waits of the inputs that this ack is the first to answer.
    pub(crate) fn acked(&mut self, ack: u32, now: Instant) -> impl Iterator<Item = Duration> {
        let answered = self.oldest..ack.saturating_add(1).clamp(self.oldest, self.next);
        self.oldest = answered.end;
        answered.map(move |seq| now - self.due(seq))
    }

    /// The waits so far of the inputs that have no ack.
    pub(crate) fn unanswered(&mut self, now: Instant) -> impl Iterator<Item = Duration> {
        self.take_due(now);
        self.acked(u32::MAX, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(waits: impl Iterator<Item = Duration>) -> Vec<u128> {
        waits.map(|wait| wait.as_millis()).collect()
    }

    #[test]
    fn a_stall_shows_in_every_input_that_it_held_up() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut pacer = Pacer::new(start, 20);
        assert_eq!(pacer.take_due(at(0)), 1..2);
        assert_eq!(pacer.take_due(at(49)), 2..2);
        assert_eq!(pacer.take_due(at(160)), 2..5);
        assert_eq!(millis(pacer.acked(3, at(170))), [170, 120, 70]);
        assert!(millis(pacer.acked(2, at(180))).is_empty(), "an old ack answers nothing");
        assert_eq!(millis(pacer.unanswered(at(210))), [60, 10]);
    }

    #[test]
    fn a_long_backlog_is_not_sent_but_is_counted() {
        let start = Instant::now();
        let mut pacer = Pacer::new(start, 20);
        let now = start + Duration::from_secs(5);
        assert_eq!(pacer.take_due(now), 82..102);
        let waits = millis(pacer.acked(9999, now));
        assert_eq!((waits.len(), waits[0]), (101, 5000));
    }

    #[test]
    fn seq_goes_on_when_the_rate_changes() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut pacer = Pacer::new(start, 20);
        assert_eq!(pacer.take_due(at(60)), 1..3);
        pacer.set_rate(10);
        assert_eq!(pacer.take_due(at(299)), 3..5);
        assert_eq!(millis(pacer.acked(4, at(300))), [200, 100]);
    }

    #[test]
    fn the_schedule_does_not_drift() {
        let start = Instant::now();
        assert_eq!(Pacer::new(start, 30).due(108_001), start + Duration::from_secs(3600));
    }
}
