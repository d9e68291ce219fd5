//! Rooms, over the server's HTTP API.

use std::fmt;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::header::{AUTHORIZATION, CONNECTION, CONTENT_TYPE, HOST};
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::{NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Endpoint, Error};

/// Far more than a page of rooms.
const MAX_ANSWER: usize = 4 << 20;

/// A server's HTTP API. It lies beside the websocket: `wss://host/game/ws` has it under
/// `https://host/game/api`.
///
/// ```no_run
/// use pincer_bot::protocol::message::Join;
/// use pincer_bot::{Api, Client, Endpoint, NewRoom};
///
/// # async fn host() -> Result<(), pincer_bot::Error> {
/// let server: Endpoint = "ws://127.0.0.1:7777/ws".parse()?;
/// let room = Api::new(server.clone()).create_room(&NewRoom::default()).await?;
/// println!("Friends can join at {}", room.invite);
///
/// let mut join = Join::new("ada");
/// join.room = Some(room.code);
/// let client = Client::connect_to(&server, join).await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Api {
    endpoint: Endpoint,
    token: Option<String>,
}

/// Leaves the token out.
impl fmt::Debug for Api {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Api").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}

/// A room, and how full it is.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct RoomListing {
    /// What a join gives as its `room`.
    pub code: String,
    /// The kind of room.
    pub mode: String,
    /// The seats that are taken.
    pub heroes: u32,
    /// The seats that it has.
    pub max_heroes: u32,
    /// How many watch.
    pub spectators: u32,
    /// Whether it takes no more heroes.
    pub locked: bool,
}

/// Which public rooms to list. The default is the first page of them all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomQuery {
    /// Only this kind of room.
    pub mode: Option<String>,
    /// The [`next`](RoomPage::next) of the page before.
    pub after: Option<String>,
    /// At most so many, in place of the server's default.
    pub limit: Option<u32>,
}

/// Some of the public rooms.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct RoomPage {
    /// The rooms.
    pub rooms: Vec<RoomListing>,
    /// What to give as [`after`](RoomQuery::after) for the next page, unless this is the last.
    pub next: Option<String>,
}

/// A room to create.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NewRoom {
    /// The kind of room; without it, the game's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Whether it is unlisted, and joined only by its code. It is by default.
    pub private: bool,
    /// Any text. A request that is repeated with the same key gets the same room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Default for NewRoom {
    fn default() -> Self {
        Self { mode: None, private: true, key: None }
    }
}

/// A room that has just been created.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct CreatedRoom {
    /// What a join gives as its `room`.
    pub code: String,
    /// The kind of room.
    pub mode: String,
    /// Whether it is unlisted.
    pub private: bool,
    /// A link that opens it in a browser.
    pub invite: String,
}

impl Api {
    /// The API of the server that has this websocket.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, token: None }
    }

    /// Presents a player's token, which a server that takes no guests wants for creating a room.
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// A page of the public rooms.
    pub async fn rooms(&self, query: &RoomQuery) -> Result<RoomPage, Error> {
        let limit = query.limit.map(|limit| limit.to_string());
        let mut route = "rooms".to_owned();
        for (key, value) in [("mode", &query.mode), ("after", &query.after), ("limit", &limit)] {
            let Some(value) = value else { continue };
            let separator = if route.contains('?') { '&' } else { '?' };
            route += &format!("{separator}{key}={}", escaped(value));
        }
        self.call(Method::GET, &route, Vec::new()).await
    }

    /// The room with this code, public or private.
    pub async fn room(&self, code: &str) -> Result<RoomListing, Error> {
        self.call(Method::GET, &format!("rooms/{}", escaped(code)), Vec::new()).await
    }

    /// Opens a room.
    pub async fn create_room(&self, room: &NewRoom) -> Result<CreatedRoom, Error> {
        let body = serde_json::to_vec(room).expect("a room has only strings as keys");
        self.call(Method::POST, "rooms", body).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &str,
        body: Vec<u8>,
    ) -> Result<T, Error> {
        #[derive(Deserialize)]
        struct Fault {
            code: String,
            message: String,
        }
        let (status, answer) = self.exchange(self.request(method, route, body)?).await?;
        let failed = |code, message| Error::Api { status: status.as_u16(), code, message };
        if status.is_success() {
            return serde_json::from_slice(&answer)
                .map_err(|error| failed(None, format!("it is not Pincer's JSON: {error}")));
        }
        Err(match serde_json::from_slice(&answer) {
            Ok(Fault { code, message }) => failed(Some(code), message),
            // A proxy's own page, most likely.
            Err(_) => failed(None, status.canonical_reason().unwrap_or_default().into()),
        })
    }

    fn request(
        &self,
        method: Method,
        route: &str,
        body: Vec<u8>,
    ) -> Result<Request<Full<Bytes>>, Error> {
        let uri = &self.endpoint.uri;
        let folder = uri.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default().0;
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{folder}/api/{route}"))
            .header(HOST, uri.authority().map_or("", |authority| authority.as_str()))
            .header(CONNECTION, "close")
            .header(CONTENT_TYPE, "application/json");
        if let Some(token) = &self.token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        request.body(body.into()).map_err(|error| Error::NotSent(error.to_string()))
    }

    async fn exchange(&self, request: Request<Full<Bytes>>) -> Result<(StatusCode, Bytes), Error> {
        let stream = TokioIo::new(self.endpoint.connect().await?);
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(stream).await.map_err(Error::lost)?;
        let answer = async move {
            let (head, body) =
                sender.send_request(request).await.map_err(Error::lost)?.into_parts();
            let body = Limited::new(body, MAX_ANSWER).collect().await.map_err(Error::lost)?;
            Ok((head.status, body.to_bytes()))
        };
        // The connection ends once `answer` has dropped the sender, and its faults show there.
        tokio::join!(answer, connection).0
    }
}

fn escaped(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, NON_ALPHANUMERIC)
}
