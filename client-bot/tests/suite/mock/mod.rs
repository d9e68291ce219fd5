//! A server with one tiny room for each connection, and many ways to end it.

mod room;

use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::{SinkExt, StreamExt};
use pincer_protocol::message::*;
use rustls::ServerConfig;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::{self, Message};

pub(crate) use self::room::MONSTER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Honest,
    /// Refuses a join beyond so many at once.
    Seats(u32),
    /// Redirects each join so many times.
    Redirects(usize),
    /// Sends another map before its third snapshot, and another welcome before its sixth.
    Travels,
    /// Sends a wrong checksum in its third snapshot.
    Corrupts,
    /// Does nothing at all after its third snapshot.
    Freezes,
    /// Does nothing for 3 s after its third snapshot, and then catches up on every tick.
    Pauses,
    /// Freezes, and answers no join that has a token or a resume.
    Hangs,
    /// Sends only every other snapshot.
    Limps,
    /// Sends every snapshot, and acks nothing.
    Ignores,
    /// Closes the socket, with no word, after its third snapshot.
    HangsUp,
    /// Hangs up, and then takes no resume and gives every join a new player.
    Forgets,
    /// Hangs up, and then answers no join that has a token or a resume.
    Dies,
    /// Sends this error after its third snapshot.
    Ends(ErrorCode),
}

pub(crate) struct Mock {
    pub(crate) url: String,
    pub(crate) runtime: Runtime,
    log: Arc<Mutex<Log>>,
}

/// What clients have done.
#[derive(Default)]
pub(crate) struct Log {
    /// The joins that were not redirected.
    pub(crate) joins: Vec<Join>,
    /// All else but inputs.
    pub(crate) messages: Vec<ClientMessage>,
    /// Closes with code 1000.
    pub(crate) leaves: u32,
    seated: u32,
}

struct Visit<S> {
    socket: WebSocketStream<S>,
    manner: Manner,
    log: Arc<Mutex<Log>>,
}

impl Mock {
    pub(crate) fn start(manner: Manner) -> Self {
        Self::listen(manner, None)
    }

    /// On `wss://`. Also gives the certificate, as PEM.
    pub(crate) fn secure(manner: Manner) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = made.signing_key.serialize_der().try_into().unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key)
            .unwrap();
        (Self::listen(manner, Some(Arc::new(config).into())), made.cert.pem())
    }

    pub(crate) fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap()
    }

    fn listen(manner: Manner, tls: Option<TlsAcceptor>) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let scheme = if tls.is_some() { "wss" } else { "ws" };
        let url = format!("{scheme}://{}/ws", listener.local_addr().unwrap());
        let mock = Self { url: url.clone(), runtime, log: Arc::default() };
        let log = Arc::clone(&mock.log);
        mock.runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (tls, url, log) = (tls.clone(), url.clone(), Arc::clone(&log));
                tokio::spawn(async move {
                    stream.set_nodelay(true)?;
                    match tls {
                        Some(tls) => serve(tls.accept(stream).await?, manner, &url, log).await,
                        None => serve(stream, manner, &url, log).await,
                    }
                });
            }
        });
        mock
    }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    manner: Manner,
    url: &str,
    log: Arc<Mutex<Log>>,
) -> tungstenite::Result<()> {
    let mut hops = 0;
    let answer = |request: &Request, mut response: Response| {
        if request.uri().path() != "/ws" {
            return Err(Response::builder().status(404).body(None).unwrap());
        }
        hops = request.uri().query().map_or(0, |hops| hops.parse().unwrap());
        let subprotocol = BINARY_SUBPROTOCOL.parse().unwrap();
        response.headers_mut().insert("sec-websocket-protocol", subprotocol);
        Ok(response)
    };
    let socket = tokio_tungstenite::accept_hdr_async(stream, answer).await?;
    let mut visit = Visit { socket, manner, log };
    let Some(ClientMessage::Join(join)) = visit.receive().await else { return Ok(()) };
    match manner {
        Manner::Redirects(times) if hops < times => {
            visit.send(ServerMessage::Redirect { url: format!("{url}?{}", hops + 1) }).await
        }
        Manner::Dies if join.token.is_some() || join.resume.is_some() => Ok(()),
        Manner::Hangs if join.token.is_some() || join.resume.is_some() => {
            std::future::pending().await
        }
        _ => visit.seat(*join).await,
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Visit<S> {
    /// A player's token and its resume are both just its id.
    async fn seat(&mut self, join: Join) -> tungstenite::Result<()> {
        let (others, new_player) = {
            let mut log = self.log.lock().unwrap();
            log.joins.push(join.clone());
            log.seated += 1;
            (log.seated - 1, format!("player-{}", log.joins.len()))
        };
        let refusal = match (&join.room, self.manner) {
            (Some(room), _) if room != "K7QF2M" => {
                Some(Refusal::new(ErrorCode::RoomNotFound, format!("no room {room}")))
            }
            (_, Manner::Seats(seats)) if others >= seats => {
                Some(Refusal::new(ErrorCode::ServerFull, "full"))
            }
            (_, Manner::Forgets) if join.resume.is_some() => {
                Some(Refusal::new(ErrorCode::BadResume, "gone"))
            }
            _ => None,
        };
        let known = join.resume.clone().or(join.token.clone());
        let player = known.filter(|_| self.manner != Manner::Forgets).unwrap_or(new_player);
        let outcome = match refusal {
            Some(refusal) => self.refuse(refusal).await,
            None => self.play(&join, player).await,
        };
        self.log.lock().unwrap().seated -= 1;
        outcome
    }

    /// Reads on until the client goes, or its unread inputs could reset the connection.
    async fn refuse(&mut self, refusal: Refusal) -> tungstenite::Result<()> {
        self.send(ServerMessage::Error(refusal)).await?;
        while self.receive().await.is_some() {}
        Ok(())
    }

    async fn send(&mut self, message: ServerMessage) -> tungstenite::Result<()> {
        self.socket.send(Message::binary(message.to_json())).await
    }

    async fn receive(&mut self) -> Option<ClientMessage> {
        match self.socket.next().await?.ok()? {
            Message::Binary(frame) => {
                Some(ClientMessage::from_binary(&frame, &["bite".into(), "strike".into()]).unwrap())
            }
            Message::Close(Some(close)) if u16::from(close.code) == 1000 => {
                self.log.lock().unwrap().leaves += 1;
                None
            }
            _ => None,
        }
    }
}
