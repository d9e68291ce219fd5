//! Requests and websockets over any stream, with any headers.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;
use tungstenite::{ClientRequestBuilder, HandshakeError, Message, WebSocket};

pub(crate) type Headers<'a> = &'a [(&'a str, &'a str)];
pub(crate) type Encrypted = StreamOwned<ClientConnection, TcpStream>;

/// A connection from 127.0.0.`host`. Only Linux has more than the first.
pub(crate) fn connect_from(host: u8, to: SocketAddr) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, host], 0)).into()).unwrap();
    socket.connect(&to.into()).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    socket.into()
}

/// It is `game.test` unless the headers say otherwise.
fn host<'a>(headers: Headers<'a>) -> &'a str {
    headers.iter().find(|(name, _)| *name == "Host").map_or("game.test", |(_, host)| host)
}

fn others<'a>(headers: Headers<'a>) -> impl Iterator<Item = &'a (&'a str, &'a str)> {
    headers.iter().filter(|(name, _)| *name != "Host")
}

/// The status and the whole response. `line` is a method and a path.
pub(crate) fn request(
    mut stream: impl Read + Write,
    line: &str,
    headers: Headers,
    body: &str,
) -> (u16, String) {
    let host = host(headers);
    let headers: String = others(headers).map(|(name, it)| format!("{name}: {it}\r\n")).collect();
    let length = body.len();
    let request = format!(
        "{line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\
         Content-Length: {length}\r\n{headers}\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response)
}

/// Opens a JSON websocket, or gives the status that refused it.
pub(crate) fn open<S: Read + Write>(stream: S, headers: Headers) -> Result<WebSocket<S>, u16> {
    let request = ClientRequestBuilder::new(format!("ws://{}/ws", host(headers)).parse().unwrap());
    let request = others(headers).fold(request, |it, &(name, value)| it.with_header(name, value));
    match tungstenite::client(request, stream) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(no))) => Err(no.status().as_u16()),
        Err(error) => panic!("{error}"),
    }
}

/// Joins any room, or gives the code of the error.
pub(crate) fn join<S: Read + Write>(stream: S, headers: Headers) -> Result<WebSocket<S>, String> {
    let mut socket = open(stream, headers).unwrap();
    socket.send(r#"{"type":"join","name":"ada"}"#.into()).unwrap();
    match next(&mut socket) {
        answer if answer["type"] == "welcome" => Ok(socket),
        answer => Err(answer["code"].as_str().unwrap().to_owned()),
    }
}

/// The next message. Pings are answered on the way.
pub(crate) fn next(socket: &mut WebSocket<impl Read + Write>) -> Value {
    loop {
        if let Message::Text(text) = socket.read().unwrap() {
            return serde_json::from_str(&text).unwrap();
        }
    }
}

/// Sends an input, and waits for its ack.
pub(crate) fn step(socket: &mut WebSocket<impl Read + Write>, seq: u32) {
    socket.send(format!(r#"{{"type":"input","seq":{seq},"move":[1,0]}}"#).into()).unwrap();
    pincer_tests::eventually("an ack", || (next(socket)["ack"] == seq).then_some(()));
}

/// A new certificate for `game.test`, in files named as certbot names them.
pub(crate) struct Certificate {
    pub(crate) folder: TempDir,
    root: CertificateDer<'static>,
}

impl Certificate {
    pub(crate) fn new() -> Self {
        let made = rcgen::generate_simple_self_signed(["game.test".into()]).unwrap();
        let certificate = Self { folder: TempDir::new().unwrap(), root: made.cert.der().clone() };
        std::fs::write(certificate.chain(), made.cert.pem()).unwrap();
        std::fs::write(certificate.key(), made.signing_key.serialize_pem()).unwrap();
        certificate
    }

    pub(crate) fn chain(&self) -> PathBuf {
        self.folder.path().join("fullchain.pem")
    }

    pub(crate) fn key(&self) -> PathBuf {
        self.folder.path().join("privkey.pem")
    }

    /// Does a handshake as a client that trusts this certificate alone.
    pub(crate) fn secure(&self, mut stream: TcpStream) -> std::io::Result<Encrypted> {
        let mut roots = RootCertStore::empty();
        roots.add(self.root.clone()).unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let name = "game.test".try_into().unwrap();
        let mut session = ClientConnection::new(Arc::new(config), name).unwrap();
        session.complete_io(&mut stream)?;
        Ok(StreamOwned::new(session, stream))
    }
}
