//! A server's URL.

use std::fmt;
use std::str::FromStr;

use tokio_tungstenite::tungstenite::http::Uri;

use crate::Error;

/// A checked `ws://` URL. With no path, it means `/ws`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub(crate) uri: Uri,
    /// The host and port.
    pub(crate) address: String,
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self, Error> {
        let not_a_url = || Error::Url("it is not a URL");
        let uri: Uri = url.parse().map_err(|_| not_a_url())?;
        match uri.scheme_str() {
            Some("ws") => {}
            Some("wss") => return Err(Error::Url("this client has no TLS")),
            _ => return Err(Error::Url("it does not start with ws://")),
        }
        let (Some(authority), Some(host @ [_, ..])) =
            (uri.authority(), uri.host().map(str::as_bytes))
        else {
            return Err(Error::Url("it has no host"));
        };
        let address = match uri.port_u16() {
            _ if authority.as_str().contains('@') => return Err(Error::Url("it has a user name")),
            Some(_) => authority.to_string(),
            None if authority.as_str().as_bytes() == host => format!("{authority}:80"),
            None => return Err(Error::Url("its port is not a number up to 65535")),
        };
        let path = if uri.path() == "/" { "/ws" } else { uri.path() };
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let uri = format!("ws://{authority}{path}{query}").parse().map_err(|_| not_a_url())?;
        Ok(Self { uri, address })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uri.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_and_the_port_have_defaults() {
        for (given, url, address) in [
            ("ws://localhost", "ws://localhost/ws", "localhost:80"),
            ("ws://[::1]:7777/?seat=1", "ws://[::1]:7777/ws?seat=1", "[::1]:7777"),
            ("ws://127.0.0.1:7777/game/ws", "ws://127.0.0.1:7777/game/ws", "127.0.0.1:7777"),
        ] {
            let endpoint: Endpoint = given.parse().unwrap();
            assert_eq!((endpoint.to_string().as_str(), endpoint.address.as_str()), (url, address));
        }
    }

    #[test]
    fn bad_urls_name_their_fault() {
        for (url, cause) in [
            ("ws://a b", "not a URL"),
            ("localhost:7777", "does not start with ws://"),
            ("http://localhost:7777", "does not start with ws://"),
            ("wss://localhost/ws", "no TLS"),
            ("ws://:7777/ws", "no host"),
            ("ws://ada@localhost/ws", "user name"),
            ("ws://localhost:77777/ws", "its port"),
        ] {
            let error = url.parse::<Endpoint>().unwrap_err().to_string();
            assert!(error.contains(cause), "{url}: {error}");
        }
    }
}
