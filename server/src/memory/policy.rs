//! When memory is short, and which rooms must go. No I/O and no clock.
//!
//! The system's figure alone would mislead: an allocator keeps what a closed room has freed, so
//! the figure may never fall. The rooms' own sizes alone would too, since they are estimates and
//! leave much out. So what counts is the rooms' sizes, and whatever the figure has on top of the
//! most that rooms have held.

/// Percentages of the memory that was free at the start. From here no room opens,
const FULL: u64 = 75;
/// from here rooms are closed,
const OVER: u64 = 80;
/// and from here the system's figure may not rise, whatever should be free within it.
const BRINK: u64 = 90;
/// Rooms that hold less than this between them are not the cause of a shortage.
const BLAMELESS: u64 = 10;

/// One of the system's figures for this process, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) used: u64,
    pub(super) limit: u64,
}

/// The bytes that rooms hold, by their own estimates.
#[derive(Clone, Copy, Default)]
pub(super) struct Held {
    pub(super) open: u64,
    /// By those that have been told to close.
    pub(super) closing: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pressure {
    pub(super) is_full: bool,
    pub(super) is_at_brink: bool,
    /// Bytes that open rooms must give up,
    pub(super) excess: u64,
    /// and those that would let rooms open again.
    pub(super) relief: u64,
}

/// What has been learned from the readings of one figure.
#[derive(Default)]
pub(super) struct Gauge {
    /// The lowest reading, which is the server with no rooms.
    base: Option<u64>,
    /// The most that rooms have held, less what has gone back to the system since.
    peak: u64,
    /// Rooms have already been closed for the rise to here.
    paid_for: u64,
}

impl Gauge {
    pub(super) fn judge(&mut self, Reading { used, limit }: Reading, rooms: Held) -> Pressure {
        let base = *self.base.insert(self.base.map_or(used, |base| base.min(used)));
        let share = |percent| limit.saturating_sub(base) / 100 * percent;
        let mark = |percent| base + share(percent);

        let rise = used.saturating_sub(self.paid_for.max(mark(BRINK)));
        // With a little to spare, or each new page would cost a room.
        let allowed = used + share(1);
        self.paid_for = if rise > 0 { allowed } else { self.paid_for.min(allowed) };

        let held = rooms.open + rooms.closing;
        // Such a rise shows that not all of what was freed can be used again.
        let stranded = if rise > 0 { share(BRINK - OVER) } else { 0 };
        self.peak = self.peak.min(used - base).saturating_sub(stranded).max(held);
        let in_use = used.saturating_sub(self.peak - held).max(base);
        let staying = in_use.saturating_sub(rooms.closing);
        let blamed = rooms.open.saturating_sub(share(BLAMELESS));
        let above = |percent| staying.saturating_sub(mark(percent)).min(blamed);

        Pressure {
            is_full: in_use >= mark(if blamed > 0 { FULL } else { BRINK }),
            is_at_brink: used >= mark(BRINK),
            excess: above(OVER).max(rise),
            relief: above(FULL),
        }
    }
}

impl Pressure {
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            is_full: self.is_full || other.is_full,
            is_at_brink: self.is_at_brink || other.is_at_brink,
            excess: self.excess.max(other.excess),
            relief: self.relief.max(other.relief),
        }
    }

    /// The rooms to close, of these with their sizes: the largest, until the excess is covered.
    /// Others of their like follow until there is relief, but none much smaller.
    pub(super) fn victims<Id: Ord>(self, rooms: impl Iterator<Item = (u64, Id)>) -> Vec<Id> {
        if self.excess == 0 {
            return Vec::new();
        }
        let mut rooms = Vec::from_iter(rooms);
        rooms.sort_by(|a, b| b.cmp(a));
        let (largest, mut freed) = (rooms.first().map_or(0, |&(size, _)| size), 0);
        let must_go = |&(size, _): &(u64, Id)| {
            let is_needed = freed < self.excess || freed < self.relief && size > largest / 2;
            freed += size;
            is_needed
        };
        rooms.into_iter().take_while(must_go).map(|(_, id)| id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: u64 = 100;
    /// So a percentage is ten bytes.
    const LIMIT: u64 = BASE + 1000;

    fn started() -> Gauge {
        let mut gauge = Gauge::default();
        assert_eq!(judge(&mut gauge, 0, 0, 0), Pressure::default());
        gauge
    }

    fn judge(gauge: &mut Gauge, over_base: u64, open: u64, closing: u64) -> Pressure {
        gauge.judge(Reading { used: BASE + over_base, limit: LIMIT }, Held { open, closing })
    }

    #[test]
    fn rooms_are_refused_before_any_is_closed() {
        let mut gauge = started();
        let verdicts = [740, 760, 830].map(|size| judge(&mut gauge, size, size - 40, 0));
        assert_eq!(verdicts.map(|it| (it.is_full, it.excess)), [(false, 0), (true, 0), (true, 30)]);
    }

    #[test]
    fn what_is_being_freed_or_is_kept_by_the_allocator_costs_no_more_rooms() {
        let mut gauge = started();
        assert_eq!(judge(&mut gauge, 950, 950, 0).excess, 150);
        assert_eq!(judge(&mut gauge, 950, 700, 250).excess, 0);
        let freed = judge(&mut gauge, 955, 700, 0);
        assert_eq!((freed.is_full, freed.excess), (false, 0));
        // Rooms that grow into the gap are held to the same mark.
        assert_eq!(judge(&mut gauge, 955, 810, 0).excess, 15);
    }

    #[test]
    fn memory_that_went_back_to_the_system_is_not_taken_for_free_when_it_returns() {
        let mut gauge = started();
        judge(&mut gauge, 700, 700, 0);
        judge(&mut gauge, 200, 200, 0);
        assert_eq!(judge(&mut gauge, 850, 200, 0).excess, 50);
    }

    #[test]
    fn small_rooms_pay_for_other_growth_only_at_the_brink() {
        let mut gauge = started();
        assert_eq!(judge(&mut gauge, 880, 50, 0), Pressure::default());
        let at_brink = judge(&mut gauge, 920, 50, 0);
        assert_eq!((at_brink.is_full, at_brink.excess), (true, 20));
        assert_eq!(judge(&mut gauge, 920, 30, 0).excess, 0);
        assert_eq!(judge(&mut gauge, 940, 30, 0).excess, 10);
    }

    #[test]
    fn a_limit_below_the_empty_server_opens_no_room() {
        let reading = Reading { used: BASE, limit: BASE / 2 };
        assert!(Gauge::default().judge(reading, Held::default()).is_full);
    }

    #[test]
    fn the_largest_rooms_go_and_small_ones_only_if_they_must() {
        let rooms = [(2, 'a'), (60, 'b'), (50, 'c'), (3, 'd')];
        let victims = |excess, relief| {
            let pressure = Pressure { excess, relief, ..Pressure::default() };
            String::from_iter(pressure.victims(rooms.into_iter()))
        };
        let cases = [(0, 40), (1, 51), (1, 200), (111, 200)];
        assert_eq!(cases.map(|(excess, relief)| victims(excess, relief)), ["", "b", "bc", "bcd"]);
    }

    #[test]
    fn freed_memory_that_proves_unusable_is_counted_on_less() {
        let mut gauge = started();
        judge(&mut gauge, 790, 790, 0);
        assert!(!judge(&mut gauge, 890, 600, 0).is_full);
        judge(&mut gauge, 910, 620, 0);
        assert!(judge(&mut gauge, 910, 560, 0).is_full);
        assert!(!judge(&mut gauge, 910, 400, 0).is_full);
    }

    /// Rooms that leak without end, beside a healthy one, on an allocator that returns nothing.
    #[test]
    fn endless_leaks_stay_within_the_limit_and_spare_the_healthy_room() {
        let (mut gauge, mut sizes, mut used) = (started(), [5; 31], 0);
        for turn in 0..10_000 {
            sizes[1 + turn % 30] += 1 + turn as u64 % 40;
            let held: u64 = sizes.iter().sum();
            used = used.max(held + held / 10);
            assert!(BASE + used < LIMIT);
            for victim in judge(&mut gauge, used, held, 0).victims(sizes.into_iter().zip(0..)) {
                assert_ne!(victim, 0);
                sizes[victim] = 0;
            }
        }
        assert!(!judge(&mut gauge, used, sizes[0], 0).is_full);
    }
}
