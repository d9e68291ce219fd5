//! A server's URL, and the way to it.

use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, io};

use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::MaybeTlsStream;
use tokio_tungstenite::tungstenite::http::Uri;

use crate::{Error, trust};

pub(crate) type Stream = MaybeTlsStream<TcpStream>;

/// A checked `ws://` or `wss://` URL. With no path, it means `/ws`.
///
/// ```
/// let endpoint: pincer_bot::Endpoint = "wss://play.example.com".parse()?;
/// assert_eq!(endpoint.to_string(), "wss://play.example.com/ws");
/// # Ok::<(), pincer_bot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub(crate) uri: Uri,
    /// The host and port.
    address: String,
    /// Whom to trust, if not the system's authorities.
    trust: Option<Arc<ClientConfig>>,
}

impl Endpoint {
    /// Trusts the certificate authorities in this text of a PEM file, in place of the system's.
    pub fn trusting(self, pem: &[u8]) -> Result<Self, Error> {
        Ok(Self { trust: Some(trust::only(pem)?), ..self })
    }

    /// Where a redirect from here leads, or the `url` of a refusal. The same authorities are trusted.
    pub fn redirected(&self, url: &str) -> Result<Self, Error> {
        let target: Self = url.parse().map_err(|error| Error::Redirect(format!("{error}")))?;
        if self.is_secure() && !target.is_secure() {
            return Err(Error::Redirect("it leads from wss:// to ws://".into()));
        }
        Ok(Self { trust: self.trust.clone(), ..target })
    }

    pub(crate) async fn connect(&self) -> Result<Stream, Error> {
        let connect = async {
            let stream = TcpStream::connect(&self.address).await?;
            stream.set_nodelay(true)?;
            if !self.is_secure() {
                return Ok(Stream::Plain(stream));
            }
            let host = self.uri.host().unwrap_or_default().trim_matches(['[', ']']);
            let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
            let connector = TlsConnector::from(self.trust.clone().unwrap_or_else(trust::system));
            connector.connect(name, stream).await.map(Stream::Rustls)
        };
        connect.await.map_err(|cause| Error::Connect { address: self.address.clone(), cause })
    }

    fn is_secure(&self) -> bool {
        self.uri.scheme_str() == Some("wss")
    }
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self, Error> {
        let not_a_url = || Error::url("it is not a URL");
        let uri: Uri = url.parse().map_err(|_| not_a_url())?;
        let (scheme, port) = match uri.scheme_str() {
            Some("ws") => ("ws", 80),
            Some("wss") => ("wss", 443),
            _ => return Err(Error::url("it does not start with ws:// or wss://")),
        };
        let (Some(authority), Some(host @ [_, ..])) =
            (uri.authority(), uri.host().map(str::as_bytes))
        else {
            return Err(Error::url("it has no host"));
        };
        let address = match uri.port_u16() {
            _ if authority.as_str().contains('@') => return Err(Error::url("it has a user name")),
            Some(_) => authority.to_string(),
            None if authority.as_str().as_bytes() == host => format!("{authority}:{port}"),
            None => return Err(Error::url("its port is not a number up to 65535")),
        };
        let path = if uri.path() == "/" { "/ws" } else { uri.path() };
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let uri =
            format!("{scheme}://{authority}{path}{query}").parse().map_err(|_| not_a_url())?;
        Ok(Self { uri, address, trust: None })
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
            ("wss://localhost", "wss://localhost/ws", "localhost:443"),
            ("ws://[::1]:7777/?seat=1", "ws://[::1]:7777/ws?seat=1", "[::1]:7777"),
            ("ws://127.0.0.1:7777/game/ws", "ws://127.0.0.1:7777/game/ws", "127.0.0.1:7777"),
        ] {
            let endpoint: Endpoint = given.parse().unwrap();
            assert_eq!((endpoint.to_string().as_str(), endpoint.address.as_str()), (url, address));
        }
    }

    #[test]
    fn a_redirect_may_not_shed_tls() {
        let [plain, secure] = ["ws://a", "wss://a"].map(|url| url.parse::<Endpoint>().unwrap());
        assert!(plain.redirected("wss://b").is_ok() && secure.redirected("wss://b").is_ok());
        assert!(matches!(secure.redirected("ws://b"), Err(Error::Redirect(_))));
    }

    #[test]
    fn bad_urls_name_their_fault() {
        for (url, cause) in [
            ("ws://a b", "not a URL"),
            ("localhost:7777", "does not start with ws://"),
            ("http://localhost:7777", "does not start with ws://"),
            ("ws://:7777/ws", "no host"),
            ("ws://ada@localhost/ws", "user name"),
            ("ws://localhost:77777/ws", "its port"),
        ] {
            let error = url.parse::<Endpoint>().unwrap_err().to_string();
            assert!(error.contains(cause), "{url}: {error}");
        }
    }
}
