//! What each address holds open and has lately done. No I/O and no clock.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use pincer_room::RateLimiter;

/// Addresses that are remembered only for their rates. Past it they are forgiven: whoever has so
/// many is not held back by a limit on each, and refusing newcomers would shut everyone out.
const MAX_REMEMBERED: usize = 50_000;
const FIRST_SWEEP: usize = 1024;
const MINUTE: Duration = Duration::from_secs(60);

/// What an address may have only so many of.
#[derive(Clone, Copy)]
pub(super) enum Hold {
    Http,
    Socket,
}

/// What an address may do only so often.
#[derive(Clone, Copy)]
pub(super) enum Act {
    Join,
    Call,
    Open,
    Guess,
}

#[derive(Default)]
pub(super) struct Usage {
    accounts: HashMap<IpAddr, Account>,
    /// Twice what the last sweep kept, so that sweeping costs a constant for each new address.
    sweep_at: usize,
}

struct Account {
    held: [u32; 2],
    limiters: [RateLimiter<Instant>; 4],
}

impl Account {
    fn holds_any(&self) -> bool {
        self.held != [0, 0]
    }
}

impl Usage {
    pub(super) fn take(&mut self, address: IpAddr, hold: Hold, limit: u32, now: Instant) -> bool {
        let held = &mut self.account(address, now).held[hold as usize];
        let is_allowed = *held < limit;
        *held += u32::from(is_allowed);
        is_allowed
    }

    pub(super) fn give_back(&mut self, address: IpAddr, hold: Hold) {
        if let Some(account) = self.accounts.get_mut(&subscriber(address)) {
            account.held[hold as usize] -= 1;
        }
    }

    /// A minute's worth may be spent at once. The error is how long to wait.
    pub(super) fn spend(
        &mut self,
        address: IpAddr,
        act: Act,
        per_minute: u32,
        now: Instant,
    ) -> Result<(), Duration> {
        self.account(address, now).limiters[act as usize].spend(MINUTE / per_minute, MINUTE, now)
    }

    /// What [`Self::spend`] would say, with nothing spent.
    pub(super) fn afford(
        &self,
        address: IpAddr,
        act: Act,
        per_minute: u32,
        now: Instant,
    ) -> Result<(), Duration> {
        let Some(account) = self.accounts.get(&subscriber(address)) else { return Ok(()) };
        let mut copy = account.limiters[act as usize];
        copy.spend(MINUTE / per_minute, MINUTE, now)
    }

    fn account(&mut self, address: IpAddr, now: Instant) -> &mut Account {
        if self.accounts.len() >= self.sweep_at {
            self.sweep(now);
        }
        let blank = Account { held: [0; 2], limiters: [RateLimiter::new(now); 4] };
        self.accounts.entry(subscriber(address)).or_insert(blank)
    }

    fn sweep(&mut self, now: Instant) {
        let is_in_debt = |account: &Account| !account.limiters.iter().all(|it| it.is_full(now));
        self.accounts.retain(|_, account| account.holds_any() || is_in_debt(account));
        if self.accounts.values().filter(|account| !account.holds_any()).count() > MAX_REMEMBERED {
            self.accounts.retain(|_, account| account.holds_any());
        }
        self.sweep_at = FIRST_SWEEP.max(2 * self.accounts.len());
        self.accounts.shrink_to(self.sweep_at);
    }
}

/// One IPv6 subscriber has a whole /64 to choose addresses from.
pub(super) fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn a_minutes_worth_goes_at_once_and_then_comes_back_evenly() {
        let (mut usage, start) = (Usage::default(), Instant::now());
        let mut join_at = |seconds| {
            usage.spend(ip("192.0.2.1"), Act::Join, 6, start + Duration::from_secs(seconds))
        };
        assert!((0..6).all(|_| join_at(0).is_ok()));
        assert_eq!(join_at(3), Err(Duration::from_secs(7)));
        assert_eq!((join_at(10), join_at(10)), (Ok(()), Err(Duration::from_secs(10))));
        assert_eq!((0..20).filter(|_| join_at(3600).is_ok()).count(), 6);
    }

    #[test]
    fn an_ipv6_subscriber_is_its_first_64_bits() {
        let (mut usage, now) = (Usage::default(), Instant::now());
        assert!(usage.take(ip("2001:db8:0:1::1"), Hold::Socket, 1, now));
        assert!(!usage.take(ip("2001:db8:0:1:ffff::2"), Hold::Socket, 1, now));
        assert!(usage.take(ip("2001:db8:0:2::1"), Hold::Socket, 1, now));
        usage.give_back(ip("2001:db8:0:1::1"), Hold::Socket);
        assert!(usage.take(ip("2001:db8:0:1:ffff::2"), Hold::Socket, 1, now));
    }

    #[test]
    fn a_flood_of_addresses_takes_bounded_room_and_frees_no_held_connection() {
        let (mut usage, now) = (Usage::default(), Instant::now());
        assert!(usage.take(ip("192.0.2.1"), Hold::Socket, 1, now));
        for address in 0..5 * MAX_REMEMBERED as u32 {
            assert!(usage.spend(Ipv4Addr::from_bits(address).into(), Act::Call, 1, now).is_ok());
            assert!(usage.accounts.len() <= 2 * (MAX_REMEMBERED + 1));
        }
        assert!(!usage.take(ip("192.0.2.1"), Hold::Socket, 1, now));
    }

    #[test]
    fn a_sweep_forgets_only_those_who_owe_nothing() {
        let (mut usage, start) = (Usage::default(), Instant::now());
        let later = start + MINUTE;
        usage.spend(ip("192.0.2.1"), Act::Join, 1, start).unwrap();
        usage.spend(ip("192.0.2.2"), Act::Join, 1, later).unwrap();
        usage.sweep(later);
        assert_eq!(Vec::from_iter(usage.accounts.keys()), [&ip("192.0.2.2")]);
    }
}
