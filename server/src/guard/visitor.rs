//! Where a request comes from.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;

use super::networks::Networks;

/// Longer than any real chain of proxies.
const MAX_HOPS: usize = 16;

/// The other end of a TCP connection.
#[derive(Clone, Copy)]
pub(crate) struct Peer(IpAddr);

impl Peer {
    pub(crate) fn new(address: IpAddr) -> Self {
        // A listener on `[::]` sees IPv4 clients as IPv6 ones, all in one /64.
        Self(address.to_canonical())
    }

    pub(super) fn address(self) -> IpAddr {
        self.0
    }
}

/// The sender of a request. Every request carries one as an extension.
#[derive(Clone)]
pub(crate) struct Visitor {
    address: IpAddr,
    /// Whom that address says it speaks for, with `None` for what is no address. It is not
    /// believed, so it can lose the visitor a privilege and never gain it one.
    claims: Vec<Option<IpAddr>>,
}

impl Visitor {
    pub(super) fn direct(peer: Peer) -> Self {
        Self { address: peer.0, claims: Vec::new() }
    }

    /// Each proxy adds its peer to the end of `X-Forwarded-For`, and a client can put anything at
    /// the start. So it is read from the end, for as long as the writer is trusted.
    pub(super) fn new(peer: Peer, headers: &HeaderMap, proxies: &Networks) -> Self {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.take(MAX_HOPS).map(parse_hop).peekable();
        let mut address = peer.0;
        while proxies.contains(address)
            && let Some(hop) = hops.next_if(Option::is_some).flatten()
        {
            address = hop;
        }
        Self { address, claims: hops.collect() }
    }

    pub(crate) fn address(&self) -> IpAddr {
        self.address
    }

    /// A proxy on this machine that was not named does not make its clients local.
    pub(super) fn is_within(&self, networks: &Networks) -> bool {
        let is_within = |claim: &Option<IpAddr>| match *claim {
            Some(address) => networks.contains(address),
            None => networks.is_everything(),
        };
        networks.contains(self.address) && self.claims.iter().all(is_within)
    }

    pub(super) fn is_behind_unknown_proxy(&self) -> bool {
        !self.claims.is_empty()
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
        let visitor = Visitor::new(peer, &headers, &proxies.parse().unwrap());
        (visitor.address.to_string(), visitor.is_within(&"loopback".parse().unwrap()))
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
