//! A connection that sends frames as they are given.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use pincer_protocol::message::ClientMessage;
use pincer_tests::Server;
use serde_json::Value;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::listener::Listener;
use super::{BINARY, is_json, written};
use crate::facts::Facts;
use crate::parse;

const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Peer<'a> {
    socket: WebSocket<TcpStream>,
    is_binary: bool,
    listener: &'a mut Listener,
    inputs: u64,
}

impl<'a> Peer<'a> {
    pub(super) fn connect(server: &Server, protocol: &str, listener: &'a mut Listener) -> Self {
        let request = ClientRequestBuilder::new(server.url().parse().unwrap());
        let request = request.with_sub_protocol(protocol);
        let (socket, _) = tungstenite::client(request, server.connect()).unwrap();
        listener.reconnect();
        Self { socket, is_binary: protocol == BINARY, listener, inputs: 0 }
    }

    pub(super) fn encode(&self, message: &Value) -> Vec<u8> {
        let json = message.to_string().into_bytes();
        if self.is_binary && message["type"] == "input" {
            return ClientMessage::from_json(&json, &self.listener.abilities).unwrap().to_binary();
        }
        json
    }

    pub(super) fn send(&mut self, frame: &[u8]) {
        if !is_json(frame) || parse(&written(frame))["type"] == "input" {
            self.inputs += 1;
        }
        let message = match self.is_binary {
            true => Message::binary(frame.to_vec()),
            false => Message::text(written(frame)),
        };
        self.socket.send(message).unwrap();
    }

    /// Reads until every input is acked and nothing is `missing`, and returns the frames. A JSON
    /// snapshot stands alone, so one that shows nothing new is left out.
    pub(super) fn listen(&mut self, missing: impl Fn(&Facts) -> Option<String>) -> Vec<Vec<u8>> {
        let (began, mut frames) = (Instant::now(), Vec::new());
        loop {
            let unacked = || (self.listener.ack < self.inputs).then(|| "an ack".into());
            let Some(missing) = missing(&self.listener.facts).or_else(unacked) else {
                return frames;
            };
            assert!(began.elapsed() < PATIENCE, "the server never sent:\n{missing}");
            let frame = match self.socket.read() {
                Ok(Message::Binary(frame)) if self.is_binary => frame.to_vec(),
                Ok(Message::Text(frame)) if !self.is_binary => frame.as_bytes().to_vec(),
                Ok(Message::Ping(_)) => continue,
                other => panic!("{other:?} came in place of:\n{missing}"),
            };
            let known = self.listener.facts.len();
            self.listener.hear(&frame);
            if self.is_binary || self.listener.facts.len() > known {
                frames.push(frame);
            }
        }
    }
}
