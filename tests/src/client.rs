//! A blocking client of either form, which can also break every rule.

use std::collections::{BTreeMap, VecDeque};
use std::net::TcpStream;

use pincer_protocol::message::{BINARY_SUBPROTOCOL, ClientMessage, Map, Welcome};
use pincer_protocol::{EventKind, Replica, SnapshotHeader};
use serde::Deserialize;
use serde_json::{Value, json};
use tungstenite::protocol::CloseFrame;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::{Server, eventually};

/// A form of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `pincer.v1`.
    Binary,
    /// No subprotocol.
    Json,
}

/// Both of them.
pub const FORMS: [Form; 2] = [Form::Binary, Form::Json];

/// An entity, as far as both forms tell it alike.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[expect(missing_docs, reason = "the fields are the protocol's")]
pub struct Seen {
    pub id: u32,
    pub x: f64,
    pub y: f64,
    pub health: u32,
    pub name: Option<String>,
}

/// What a client knows after a snapshot.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the fields are the protocol's")]
pub struct View {
    pub tick: u32,
    pub ack: u32,
    pub entities: BTreeMap<u32, Seen>,
    /// How many `attack` events the snapshot had.
    pub attacks: usize,
}

/// One websocket.
pub struct Client {
    /// The socket itself, for what a good client never does.
    pub socket: WebSocket<TcpStream>,
    /// The latest, which is empty until it has joined.
    pub welcome: Welcome,
    /// The last snapshot.
    pub view: View,
    /// The messages that came while it was reading snapshots, for [`Self::message`].
    pub mail: VecDeque<Value>,
    form: Form,
    replica: Option<Replica>,
    seq: u32,
}

impl Client {
    /// Opens a websocket, and says nothing.
    pub fn connect(server: &Server, form: Form) -> Self {
        Self::connect_to(server, &server.url(), form)
    }

    /// The same, at a URL of that server's that a redirect gave.
    pub fn connect_to(server: &Server, url: &str, form: Form) -> Self {
        let mut request = ClientRequestBuilder::new(url.parse().unwrap());
        if form == Form::Binary {
            request = request.with_sub_protocol(BINARY_SUBPROTOCOL);
        }
        let (socket, _) = tungstenite::client(request, server.connect()).unwrap();
        let (welcome, view, mail) = Default::default();
        Self { socket, welcome, view, mail, form, replica: None, seq: 0 }
    }

    /// Joins any room, and reads the first snapshot.
    pub fn join(server: &Server, form: Form) -> Self {
        Self::try_join(server, form, json!({})).unwrap()
    }

    /// Joins with these fields, or gives the code of the error.
    pub fn try_join(server: &Server, form: Form, fields: Value) -> Result<Self, String> {
        let mut client = Self::connect(server, form);
        let mut join = json!({"type": "join", "name": "ada"});
        join.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        client.say(&join.to_string());
        let answer = client.message();
        if answer["type"] != "welcome" {
            return Err(answer["code"].as_str().unwrap().to_owned());
        }
        client.snapshot();
        Ok(client)
    }

    /// Sends text in this form's kind of frame.
    pub fn say(&mut self, text: &str) {
        let frame = match self.form {
            Form::Binary => Message::binary(text.to_owned()),
            Form::Json => Message::text(text),
        };
        self.socket.send(frame).unwrap();
    }

    /// Sends an input with these JSON fields, and returns its `seq`.
    pub fn input(&mut self, mut fields: Value) -> u32 {
        self.seq += 1;
        (fields["type"], fields["seq"]) = ("input".into(), self.seq.into());
        let text = fields.to_string();
        if self.form == Form::Json {
            self.say(&text);
        } else {
            let abilities = Vec::from_iter(self.welcome.abilities.iter().map(|it| it.name.clone()));
            let input = ClientMessage::from_json(text.as_bytes(), &abilities).unwrap();
            self.socket.send(Message::binary(input.to_binary())).unwrap();
        }
        self.seq
    }

    /// Shows the server that it is still there, as a client that reads does by answering pings.
    pub fn keep_alive(&mut self) {
        self.socket.send(Message::Pong("".into())).unwrap();
    }

    /// Sends `count` such inputs, each once the last has been applied.
    pub fn play(&mut self, count: u32, fields: &Value) {
        for _ in 0..count {
            let seq = self.input(fields.clone());
            self.until("an ack", |view| view.ack == seq);
        }
    }

    /// Reads up to the next snapshot. In the binary form, that checks its checksum.
    pub fn snapshot(&mut self) -> &View {
        while let Some(message) = self.read() {
            assert_ne!(message["type"], "error", "{message}");
            self.mail.push_back(message);
        }
        &self.view
    }

    /// Reads snapshots until one is `wanted`.
    #[track_caller]
    pub fn until(&mut self, what: &str, wanted: impl Fn(&View) -> bool) -> &View {
        eventually(what, || wanted(self.snapshot()).then_some(()));
        &self.view
    }

    /// Its own hero in the last snapshot.
    pub fn hero(&self) -> Seen {
        self.view.entities[&self.welcome.hero.unwrap().0].clone()
    }

    /// The next message that is not a snapshot.
    pub fn message(&mut self) -> Value {
        self.mail.pop_front().unwrap_or_else(|| eventually("a message", || self.read()))
    }

    /// The next message of this type. Those before it are dropped.
    #[track_caller]
    pub fn expect(&mut self, kind: &str) -> Value {
        loop {
            let message = self.message();
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "{message} came before a {kind}");
        }
    }

    /// Sends the game's script a message.
    pub fn tell(&mut self, name: &str, data: Value) {
        self.say(&json!({"type": "message", "name": name, "data": data}).to_string());
    }

    /// Sends the game's script a request, and returns the data of its reply.
    #[track_caller]
    pub fn ask(&mut self, name: &str, data: Value) -> Value {
        self.say(&json!({"type": "request", "id": 1, "name": name, "data": data}).to_string());
        let mut reply = self.expect("reply");
        assert_eq!(reply["error"], Value::Null);
        reply["data"].take()
    }

    /// Reads to the end, which must be an error and a close frame, and returns their codes.
    pub fn ending(mut self) -> (String, u16) {
        let error = self.expect("error");
        assert_ne!(error["message"], error["code"], "the message is for people");
        let close = self.socket.read().unwrap();
        let Message::Close(Some(close)) = close else { panic!("{close:?} follows the error") };
        (error["code"].as_str().unwrap().to_owned(), close.code.into())
    }

    /// Leaves on purpose, and waits for the server's.
    pub fn leave(mut self) {
        self.socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
        while !self.socket.read().unwrap().is_close() {}
    }

    /// Reads one frame, and returns it unless it is a snapshot.
    fn read(&mut self) -> Option<Value> {
        let frame = self.frame();
        if is_binary_snapshot(&frame) {
            let replica = self.replica.as_mut().unwrap();
            replica.apply(&frame).unwrap();
            self.view = replica_view(replica);
            return None;
        }
        let message: Value = serde_json::from_slice(&frame).unwrap();
        match message["type"].as_str().unwrap() {
            "snapshot" => {
                self.view = json_view(message);
                return None;
            }
            "welcome" => self.welcome = Welcome::deserialize(&message).unwrap(),
            "map" => self.welcome.map = Map::deserialize(&message["map"]).unwrap(),
            _ => return Some(message),
        }
        self.replica = Some(Replica::new(self.welcome.map.grid().unwrap()));
        Some(message)
    }

    fn frame(&mut self) -> Vec<u8> {
        loop {
            match (self.socket.read().unwrap(), self.form) {
                (Message::Ping(_) | Message::Pong(_), _) => {}
                (Message::Binary(bytes), Form::Binary) => return bytes.into(),
                (Message::Text(text), Form::Json) => return text.as_bytes().into(),
                (other, form) => panic!("{other:?} in the form {form:?}"),
            }
        }
    }
}

fn is_binary_snapshot(frame: &[u8]) -> bool {
    SnapshotHeader::read(frame, SnapshotHeader::default()).unwrap().is_some()
}

fn replica_view(replica: &Replica) -> View {
    let seen = replica.entities().map(|entity| {
        let ([x, y], name) = (entity.at.to_tiles(), replica.name(entity.id).map(str::to_owned));
        (entity.id.0, Seen { id: entity.id.0, x, y, health: entity.health, name })
    });
    let attacks = replica.events().iter().filter(|it| matches!(it.kind, EventKind::Attack { .. }));
    let (tick, ack) = (replica.tick(), replica.ack());
    View { tick, ack, entities: seen.collect(), attacks: attacks.count() }
}

fn json_view(mut snapshot: Value) -> View {
    let entities: Vec<Seen> = serde_json::from_value(snapshot["entities"].take()).unwrap();
    let events = snapshot["events"].as_array().unwrap();
    View {
        tick: snapshot["tick"].as_u64().unwrap() as u32,
        ack: snapshot["ack"].as_u64().unwrap() as u32,
        entities: entities.into_iter().map(|entity| (entity.id, entity)).collect(),
        attacks: events.iter().filter(|event| event["type"] == "attack").count(),
    }
}
