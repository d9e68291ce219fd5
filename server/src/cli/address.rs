//! `--listen`, for the commands that serve pages.

use std::fmt::Display;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use tokio::net::TcpListener;

use super::Error;
use crate::http;

const USUAL_PORT: u16 = 7777;

/// A host alone takes its port from `PORT`, which hosting platforms set.
pub(super) fn resolve_with_port(address: &str) -> Result<SocketAddr, String> {
    if address.contains(':') && !address.ends_with(']') {
        return resolve(address);
    }
    let port = match std::env::var("PORT").ok().filter(|port| !port.is_empty()) {
        Some(port) => port.parse().map_err(|_| format!("PORT is {port:?}, which is no port"))?,
        None => USUAL_PORT,
    };
    // A resolver would take a lone number for an IPv4 address.
    if address.parse::<u32>().is_ok() {
        return Err(format!("a host is needed; try 127.0.0.1:{address}"));
    }
    resolve(&format!("{address}:{port}"))
}

pub(super) fn resolve(address: &str) -> Result<SocketAddr, String> {
    let hint = |cause: &dyn Display| format!("{cause}; try 127.0.0.1:7777");
    let found = address.to_socket_addrs().map_err(|error| hint(&error))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| hint(&"that host has no address"))
}

pub(super) fn listen(address: SocketAddr) -> Result<TcpListener, Error> {
    http::bind(address).map_err(|error| {
        Error::failed(match error.kind() {
            ErrorKind::AddrInUse => format!(
                "{address} is already in use. Stop the program that has it, or pick another port \
                 with --listen."
            ),
            _ => format!("cannot listen on {address}: {error}"),
        })
    })
}

/// Browsers refuse `0.0.0.0`.
pub(super) fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}
