//! What can go wrong.

use std::io;

use pincer_protocol::DecodeError;
use pincer_protocol::message::Refusal;
use tokio_tungstenite::tungstenite;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The URL is not one that this client can use, for the reason given.
    #[error("{0}; a server's URL looks like ws://127.0.0.1:7777/ws")]
    Url(String),
    /// What was given as a certificate authority is not one, for the reason given.
    #[error("not a certificate authority: {0}")]
    Authority(String),
    /// No socket could be opened, or the server's certificate is not trusted.
    #[error("cannot connect to {address}: {cause}")]
    #[non_exhaustive]
    Connect {
        /// The host and port.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Something answered, but not as Pincer's websocket does.
    #[error("no Pincer websocket at that URL: {0}")]
    Handshake(String),
    /// A redirect was not followed, for the reason given.
    #[error("bad redirect: {0}")]
    Redirect(String),
    /// A message was not sent, because the server would refuse it. The session goes on.
    #[error("not sent: {0}")]
    NotSent(String),
    /// The HTTP API gave no answer that could be used.
    #[error("the API answered HTTP {status}: {message}")]
    #[non_exhaustive]
    Api {
        /// The answer's status.
        status: u16,
        /// The cause, for programs, if the server gave one.
        code: Option<String>,
        /// The cause, for people.
        message: String,
    },
    /// The server ended the session, and said why.
    #[error("the server refused: {0}")]
    Refused(Refusal),
    /// The connection ended with no word from the server.
    #[error("the connection was lost: {0}")]
    Lost(String),
    /// The server sent what could not be used, or the replica went wrong.
    #[error("out of sync: {0}")]
    Decode(#[from] DecodeError),
}

// The types of the websocket and HTTP libraries stay out of the API, so that they can be upgraded.
impl Error {
    pub(crate) fn url(reason: &str) -> Self {
        Self::Url(reason.into())
    }

    pub(crate) fn lost(error: impl ToString) -> Self {
        Self::Lost(error.to_string())
    }

    pub(crate) fn handshake(error: tungstenite::Error) -> Self {
        Self::Handshake(match error {
            tungstenite::Error::Http(answer) => format!("the answer was HTTP {}", answer.status()),
            other => other.to_string(),
        })
    }
}
