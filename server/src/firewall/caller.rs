//! Where a request comes from.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, HeaderName};

use super::afar;
use super::networks::Networks;
use super::usage::subscriber;

/// Longer than any real chain of proxies.
const MAX_HOPS: usize = 16;
static FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

/// The other end of a TCP connection.
#[derive(Clone, Copy)]
pub(crate) struct Peer(IpAddr);

impl Peer {
    pub(crate) fn new(address: IpAddr) -> Self {
        // A listener on `[::]` sees IPv4 clients as IPv6 ones, all in one /64.
        Self(address.to_canonical())
    }

    pub(crate) fn shares_limits_with(self, other: Self) -> bool {
        subscriber(self.0) == subscriber(other.0)
    }

    pub(super) fn address(self) -> IpAddr {
        self.0
    }
}

/// The sender of a request. Every request carries one as an extension.
#[derive(Clone)]
pub(crate) struct Caller {
    address: IpAddr,
    /// Whom that address says it speaks for, with `None` for what is no address. It is not
    /// believed, so it can lose the caller a privilege and never gain it one.
    claims: Vec<Option<IpAddr>>,
    /// The request shows that it came from afar, however near its address is.
    is_from_afar: bool,
}

impl Caller {
    pub(super) fn direct(peer: Peer) -> Self {
        Self { address: peer.0, claims: Vec::new(), is_from_afar: false }
    }

    /// Each proxy adds its peer to the end of `X-Forwarded-For`, and a client can put anything at
    /// the start. So it is read from the end, for as long as the writer is trusted.
    ///
    /// `client_header` takes its place in a request that has both it and a trusted peer.
    pub(super) fn new(
        peer: Peer,
        headers: &HeaderMap,
        proxies: &Networks,
        client_header: Option<&HeaderName>,
    ) -> Self {
        let name = client_header
            .filter(|&name| proxies.contains(peer.0) && headers.contains_key(name))
            .unwrap_or(&FORWARDED_FOR);
        let lines = headers.get_all(name).iter().rev();
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.take(MAX_HOPS).map(parse_hop).peekable();
        let mut address = peer.0;
        while proxies.contains(address)
            && let Some(hop) = hops.next_if(Option::is_some).flatten()
        {
            address = hop;
        }
        let hides_its_client = !headers.contains_key(name) && afar::is_proxied(headers);
        let is_from_afar = hides_its_client || afar::has_public_name(headers);
        Self { address, claims: hops.collect(), is_from_afar }
    }

    pub(crate) fn address(&self) -> IpAddr {
        self.address
    }

    /// A proxy or a forwarded port on this machine does not make its clients local.
    pub(super) fn is_within(&self, networks: &Networks) -> bool {
        let has = |address| match self.is_from_afar {
            true => networks.names(address),
            false => networks.contains(address),
        };
        let has_claim = |claim: &Option<IpAddr>| claim.map_or(networks.is_everything(), has);
        has(self.address) && self.claims.iter().all(has_claim)
    }

    pub(super) fn is_behind_unknown_proxy(&self) -> bool {
        !self.claims.is_empty() || self.is_from_afar && !afar::is_public_address(self.address)
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()));
    address.ok().map(|address| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The address, and whether it counts as loopback.
    fn seen(peer: &str, lines: &[&str], proxies: &str) -> (String, bool) {
        let mut headers = HeaderMap::new();
        for line in lines {
            headers.append("x-forwarded-for", line.parse().unwrap());
        }
        let peer = Peer::new(peer.parse().unwrap());
        let caller = Caller::new(peer, &headers, &proxies.parse().unwrap(), None);
        (caller.address.to_string(), caller.is_within(&"loopback".parse().unwrap()))
    }

    #[test]
    fn only_named_proxies_are_believed() {
        let chain = "loopback, 10.0.0.0/8";
        for (peer, lines, proxies, address, is_local) in [
            ("127.0.0.1", &[][..], "none", "127.0.0.1", true),
            ("::ffff:192.0.2.1", &[], "none", "192.0.2.1", false),
            ("192.0.2.1", &["127.0.0.1"], "loopback", "192.0.2.1", false),
            ("127.0.0.1", &["192.0.2.1"], "loopback", "192.0.2.1", false),
            ("127.0.0.1", &["192.0.2.1"], "none", "127.0.0.1", false),
            ("127.0.0.1", &["127.0.0.1"], "none", "127.0.0.1", true),
            ("127.0.0.1", &["127.0.0.1"], "loopback", "127.0.0.1", true),
            ("127.0.0.1", &["127.0.0.1, 192.0.2.1"], "loopback", "192.0.2.1", false),
            ("127.0.0.1", &["127.0.0.1", "192.0.2.1:80, 10.0.0.2"], chain, "192.0.2.1", false),
            ("127.0.0.1", &["[2001:db8::1]:80"], "loopback", "2001:db8::1", false),
            ("127.0.0.1", &["192.0.2.1, unknown"], "loopback", "127.0.0.1", false),
        ] {
            assert_eq!(seen(peer, lines, proxies), (address.into(), is_local), "{peer} {lines:?}");
        }
    }
}
