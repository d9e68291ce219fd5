//! The signs that a request came from afar, which a proxy or a forwarded port leaves even as it
//! hides the client's address. A client can forge them only to its own cost.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};

use super::origins::without_port;

/// The endings of names that the public DNS does not have.
const PRIVATE_DOMAINS: [&str; 8] =
    [".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa", ".svc", ".test"];
const PROXY_HEADERS: [&str; 5] =
    ["forwarded", "via", "x-real-ip", "x-forwarded-host", "x-forwarded-proto"];

pub(super) fn is_proxied(headers: &HeaderMap) -> bool {
    PROXY_HEADERS.into_iter().any(|name| headers.contains_key(name))
}

/// Whether the server was called by a public name, or from a page that has one.
pub(super) fn has_public_name(headers: &HeaderMap) -> bool {
    let is_public_page =
        |origin: &str| origin.split_once("://").is_none_or(|(_, host)| is_public_host(host));
    headers.get_all(HOST).iter().any(|it| it.to_str().ok().is_none_or(is_public_host))
        || headers.get_all(ORIGIN).iter().any(|it| it.to_str().ok().is_none_or(is_public_page))
}

pub(super) fn is_public_address(address: IpAddr) -> bool {
    let is_private = match address.to_canonical() {
        IpAddr::V4(it) => it.is_private() || it.is_link_local() || it.is_loopback(),
        IpAddr::V6(it) => it.is_unique_local() || it.is_unicast_link_local() || it.is_loopback(),
    };
    !is_private && !address.is_unspecified()
}

fn is_public_host(host: &str) -> bool {
    let name = without_port(host).trim_end_matches('.').to_ascii_lowercase();
    match name.trim_matches(['[', ']']).parse() {
        Ok(address) => is_public_address(address),
        Err(_) => name.contains('.') && !PRIVATE_DOMAINS.iter().any(|it| name.ends_with(it)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_public_unless_only_a_private_network_can_have_it() {
        let near = "localhost:7777 LOCALHOST. 127.0.0.1 [::1]:80 0.0.0.0:1 192.168.1.5 [fd00::1] \
                    node1:7777 laptop.local host.docker.internal";
        for host in near.split(' ') {
            assert!(!is_public_host(host), "{host}");
        }
        for host in
            "example.com example.com.:443 localhost.example 192.0.2.1:80 [2001:db8::1]".split(' ')
        {
            assert!(is_public_host(host), "{host}");
        }
    }
}
