//! Which web pages may connect.
//!
//! Only browsers are bound to send an honest `Origin`. So this keeps other sites from using the
//! server through their visitors, and is no sign-in: a request with none is always let through.

use std::net::IpAddr;
use std::str::FromStr;

/// One item of `--allow-origin`.
#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Any,
    Exactly(String),
    Subdomains { scheme: String, suffix: String },
}

impl Pattern {
    fn matches(&self, origin: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exactly(allowed) => origin == allowed,
            Self::Subdomains { scheme, suffix } => origin
                .split_once("://")
                .is_some_and(|(its_scheme, host)| its_scheme == scheme && host.ends_with(suffix)),
        }
    }
}

impl FromStr for Pattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HINT: &str = "expected an origin with no path, such as https://example.com, \
                            http://localhost:5173 or https://*.example.com; or * or null";
        let text = text.trim().to_ascii_lowercase();
        match text.as_str() {
            "*" => return Ok(Self::Any),
            "null" | "file://" => return Ok(Self::Exactly(text)),
            _ => {}
        }
        let (scheme, host) = text.trim_end_matches('/').split_once("://").ok_or(HINT)?;
        // Browsers leave the usual port out.
        let host = match scheme {
            "http" => host.trim_end_matches(":80"),
            "https" => host.trim_end_matches(":443"),
            _ => host,
        };
        let domain = host.strip_prefix("*.");
        if domain.unwrap_or(host).contains(['/', '*', '?', '#', ' ']) {
            return Err(HINT);
        }
        Ok(match domain {
            Some(domain) => {
                Self::Subdomains { scheme: scheme.into(), suffix: format!(".{domain}") }
            }
            None => Self::Exactly(format!("{scheme}://{host}")),
        })
    }
}

/// `host` is the request's `Host`: the name by which the page reached the server.
pub(super) fn is_allowed(patterns: &[Pattern], origin: &str, host: &str) -> bool {
    let (origin, host) = (origin.to_ascii_lowercase(), host.to_ascii_lowercase());
    let page = origin.split_once("://").map(|(_, page)| page);
    if !patterns.is_empty() {
        return page == Some(&host) || patterns.iter().any(|pattern| pattern.matches(&origin));
    }
    // A page under development is on another port, of localhost or of the server's own machine.
    let is_near = |name| name == without_port(&host) || is_localhost(name);
    origin == "file://" || page.map(without_port).is_some_and(is_near)
}

pub(super) fn without_port(host: &str) -> &str {
    match host.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => host,
    }
}

fn is_localhost(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse();
    name == "localhost"
        || name.ends_with(".localhost")
        || address.is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_only_local_pages_and_the_servers_own_host_are_allowed() {
        let allows = |origin| is_allowed(&[], origin, "game.example:7777");
        for origin in [
            "http://game.example:7777",
            "https://Game.example",
            "http://localhost:5173",
            "http://127.0.0.1:3000",
            "http://[::1]",
            "http://tauri.localhost",
            "capacitor://localhost",
            "file://",
        ] {
            assert!(allows(origin), "{origin}");
        }
        for origin in ["https://other.example", "http://localhost.other.example", "null", ""] {
            assert!(!allows(origin), "{origin}");
        }
    }

    #[test]
    fn a_list_replaces_the_default_but_for_the_servers_own_pages() {
        let list = ["https://Play.example:443/", "https://*.cdn.example"];
        let list = list.map(|pattern| pattern.parse().unwrap());
        let allows = |origin| is_allowed(&list, origin, "game.example");
        for origin in ["https://game.example", "https://play.example", "https://a.b.cdn.example"] {
            assert!(allows(origin), "{origin}");
        }
        for origin in [
            "http://play.example",
            "https://game.example:8443",
            "https://notcdn.example",
            "https://a.cdn.example.other.example",
            "http://localhost:5173",
        ] {
            assert!(!allows(origin), "{origin}");
        }
        for bad in ["example.com", "https://example.com/play", "https://*example.com", "https://"] {
            assert!(bad.parse::<Pattern>().is_err(), "{bad}");
        }
    }
}
