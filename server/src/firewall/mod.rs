//! Who may connect, from which pages, and how often.

mod afar;
mod caller;
mod networks;
mod origins;
mod screen;
mod usage;

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, HeaderName};

pub(crate) use caller::{Caller, Peer};
use networks::Networks;
use origins::Pattern;
pub(crate) use screen::screen;
use usage::{Act, Hold, Usage};

use crate::logging::Throttle;

/// A browser loads a page over several connections at once.
const HTTP_CONNECTIONS_PER_SOCKET: u32 = 4;
const WRONG_TOKENS_PER_MINUTE: u32 = 30;

#[derive(clap::Args)]
#[group(id = "firewall")]
#[command(next_help_heading = "Access")]
pub(crate) struct Args {
    /// Pages that may connect besides the server's own, such as https://example.com,
    /// https://*.example.com or * [default: pages on localhost or on the server's host name]
    #[arg(long, env = "PINCER_ALLOW_ORIGIN", value_name = "ORIGINS", value_delimiter = ',')]
    allow_origin: Vec<Pattern>,

    /// Proxies whose X-Forwarded-For is believed: addresses, ranges, loopback, private or none
    #[arg(long, env = "PINCER_TRUSTED_PROXIES", value_name = "NETWORKS", default_value = "none")]
    trusted_proxies: Networks,

    /// A header in which those proxies give the client's address, such as Fly-Client-IP
    #[arg(long, env = "PINCER_CLIENT_IP_HEADER", value_name = "NAME")]
    #[arg(requires = "trusted_proxies")]
    client_ip_header: Option<HeaderName>,

    /// Websockets open at one time from one address; 0 is no limit
    #[arg(long, env = "PINCER_CONNECTIONS_PER_ADDRESS", value_name = "N", default_value_t = 100)]
    connections_per_address: u32,

    /// Websockets opened in a minute from one address; 0 is no limit
    #[arg(long, env = "PINCER_JOINS_PER_MINUTE", value_name = "N", default_value_t = 200)]
    joins_per_minute: u32,

    /// Requests to /api in a minute from one address; 0 is no limit
    #[arg(long, env = "PINCER_API_CALLS_PER_MINUTE", value_name = "N", default_value_t = 600)]
    api_calls_per_minute: u32,

    /// Rooms created through /api in a minute from one address; 0 is no limit
    #[arg(long, env = "PINCER_ROOMS_PER_MINUTE", value_name = "N", default_value_t = 30)]
    rooms_per_minute: u32,

    /// Addresses to which those four limits do not apply
    #[arg(long, env = "PINCER_EXEMPT", value_name = "NETWORKS", default_value = "loopback")]
    exempt: Networks,

    /// Addresses that may read /metrics; any opens it and none closes it
    #[arg(long, env = "PINCER_METRICS_FROM", value_name = "NETWORKS", default_value = "loopback")]
    metrics_from: Networks,
}

/// The limit that a websocket would pass.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Excess {
    #[error("too many connections are open from your address")]
    Connections,
    #[error("too many joins from your address; try again in a moment")]
    Joins,
}

pub(crate) struct Firewall {
    args: Args,
    usage: SharedUsage,
    warnings: Throttle,
}

impl Firewall {
    pub(crate) fn new(args: Args) -> Self {
        Self { args, usage: SharedUsage::default(), warnings: Throttle::new() }
    }

    pub(crate) fn identify(&self, peer: Peer, headers: &HeaderMap) -> Caller {
        let Args { trusted_proxies, client_ip_header, .. } = &self.args;
        Caller::new(peer, headers, trusted_proxies, client_ip_header.as_ref())
    }

    /// Counts a connection that is about to speak HTTP. A proxy's are many clients', so it is free.
    pub(crate) fn admit_connection(&self, peer: Peer) -> Option<AddressPermit> {
        let Args { trusted_proxies, exempt, .. } = &self.args;
        let is_free = trusted_proxies.contains(peer.address()) || exempt.contains(peer.address());
        self.permit(peer.address(), Hold::Http, self.http_limit().filter(|_| !is_free))
    }

    pub(crate) fn warn_of_refused_connection(&self, peer: Peer) {
        self.warn(&Caller::direct(peer), "an address has too many HTTP connections");
    }

    /// Counts a websocket, and its one join.
    pub(crate) fn admit_socket(&self, caller: &Caller) -> Result<AddressPermit, Excess> {
        let limit = self.limit(caller, self.args.connections_per_address);
        let Some(permit) = self.permit(caller.address(), Hold::Socket, limit) else {
            self.warn(caller, "an address has reached --connections-per-address");
            return Err(Excess::Connections);
        };
        if self.spend(caller, Act::Join, self.args.joins_per_minute).is_err() {
            self.warn(caller, "an address has reached --joins-per-minute");
            return Err(Excess::Joins);
        }
        Ok(permit)
    }

    /// Counts a websocket that stays open only to be told of its [`Excess`].
    pub(crate) fn admit_refused(&self, caller: &Caller) -> Option<AddressPermit> {
        self.permit(caller.address(), Hold::Http, self.http_limit())
    }

    /// Runs `is_right` on a secret that the caller gave, unless it has been wrong too often, in
    /// which case the error is how long it must wait. No address is exempt.
    pub(crate) fn try_secret(
        &self,
        caller: &Caller,
        is_right: impl FnOnce() -> bool,
    ) -> Result<bool, Duration> {
        let (address, now) = (caller.address(), Instant::now());
        let mut usage = self.usage.lock();
        usage.afford(address, Act::Guess, WRONG_TOKENS_PER_MINUTE, now)?;
        if is_right() {
            return Ok(true);
        }
        usage.spend(address, Act::Guess, WRONG_TOKENS_PER_MINUTE, now)?;
        self.warn(caller, "a wrong admin token");
        Ok(false)
    }

    fn limit(&self, caller: &Caller, flag: u32) -> Option<u32> {
        (flag > 0 && !caller.is_within(&self.args.exempt)).then_some(flag)
    }

    fn http_limit(&self) -> Option<u32> {
        let sockets = self.args.connections_per_address;
        // Or a small limit would keep one browser from loading the page.
        (sockets > 0).then_some(sockets.max(8).saturating_mul(HTTP_CONNECTIONS_PER_SOCKET))
    }

    fn spend(&self, caller: &Caller, act: Act, flag: u32) -> Result<(), Duration> {
        let Some(per_minute) = self.limit(caller, flag) else { return Ok(()) };
        self.usage.lock().spend(caller.address(), act, per_minute, Instant::now())
    }

    fn permit(&self, address: IpAddr, hold: Hold, limit: Option<u32>) -> Option<AddressPermit> {
        let Some(limit) = limit else { return Some(AddressPermit { address, counted: None }) };
        let is_taken = self.usage.lock().take(address, hold, limit, Instant::now());
        is_taken.then(|| AddressPermit { address, counted: Some((self.usage.clone(), hold)) })
    }

    fn warn(&self, caller: &Caller, what: &str) {
        let address = caller.address();
        if !self.warnings.is_due() {
            return tracing::debug!(%address, "{what}");
        }
        if caller.is_behind_unknown_proxy() {
            let hint = "have it send X-Forwarded-For, and name it in --trusted-proxies";
            tracing::warn!(%address, "{what}; if it is your proxy, {hint}");
        } else {
            tracing::warn!(%address, "{what}");
        }
    }
}

#[derive(Clone, Default)]
struct SharedUsage(Arc<Mutex<Usage>>);

impl SharedUsage {
    fn lock(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of an address's connections, until this is dropped.
pub(crate) struct AddressPermit {
    address: IpAddr,
    counted: Option<(SharedUsage, Hold)>,
}

impl Drop for AddressPermit {
    fn drop(&mut self) {
        if let Some((usage, hold)) = &self.counted {
            usage.lock().give_back(self.address, *hold);
        }
    }
}

#[cfg(test)]
impl Default for Firewall {
    fn default() -> Self {
        use clap::{Args as _, FromArgMatches};
        let matches = Args::augment_args(clap::Command::new("test")).get_matches_from(["test"]);
        Self::new(Args::from_arg_matches(&matches).unwrap())
    }
}
