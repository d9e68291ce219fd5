//! A blocking client of either form, which can also break every rule.

use std::collections::VecDeque;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use pincer_protocol::message::{BINARY_SUBPROTOCOL, ClientMessage, Map, Welcome};
use pincer_protocol::{Replica, SnapshotHeader};
use serde::Deserialize;
use serde_json::{Value, json};
use tungstenite::protocol::CloseFrame;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::{Seen, Server, View, retry};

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

/// Runs a test in both forms at once.
pub fn in_both_forms(test: impl Fn(Form) + Sync) {
    std::thread::scope(|scope| {
        for form in FORMS {
            let test = &test;
            let thread = std::thread::Builder::new().name(format!("{form:?}"));
            thread.spawn_scoped(scope, move || test(form)).unwrap();
        }
    });
}

/// The fields of a join as the player whom this client was.
pub fn as_player(client: &Client) -> Value {
    json!({"token": client.welcome.token})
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
        let answer = client.send_join(&fields);
        if answer["type"] != "welcome" {
            return Err(answer["code"].as_str().unwrap().to_owned());
        }
        client.snapshot();
        Ok(client)
    }

    /// Sends a join with these fields, and returns the first answer.
    pub fn send_join(&mut self, fields: &Value) -> Value {
        let mut join = json!({"type": "join", "name": "ada"});
        join.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.say(&join.to_string());
        self.message()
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
    pub fn input(&mut self, fields: Value) -> u32 {
        self.burst(1, fields)
    }

    /// Sends `count` such inputs in one write, and returns the last one's `seq`.
    pub fn burst(&mut self, count: u32, mut fields: Value) -> u32 {
        let abilities = Vec::from_iter(self.welcome.abilities.iter().map(|it| it.name.clone()));
        for _ in 0..count {
            self.seq += 1;
            (fields["type"], fields["seq"]) = ("input".into(), self.seq.into());
            let text = fields.to_string();
            let frame = match self.form {
                Form::Json => Message::text(text),
                Form::Binary => {
                    let input = ClientMessage::from_json(text.as_bytes(), &abilities).unwrap();
                    Message::binary(input.to_binary())
                }
            };
            self.socket.write(frame).unwrap();
        }
        self.socket.flush().unwrap();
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
        retry(what, Duration::ZERO, || wanted(self.snapshot()).then_some(()));
        &self.view
    }

    /// Reads snapshots until this many seconds of ticks have passed.
    pub fn idle(&mut self, seconds: u32) {
        let end = self.view.tick + seconds * self.welcome.tick_rate;
        while self.snapshot().tick < end {}
    }

    /// When tick 0 was due, to judge by the promptest of the snapshots of the next `seconds`.
    /// A busy machine delays some snapshots, but only a tick that is lost for good moves this.
    pub fn tick_zero(&mut self, seconds: u32) -> Instant {
        let rate = self.welcome.tick_rate;
        let estimates = (0..seconds * rate).map(|_| {
            let since_zero = Duration::from_secs(self.snapshot().tick.into()) / rate;
            Instant::now() - since_zero
        });
        estimates.min().unwrap()
    }

    /// Its own hero in the last snapshot.
    pub fn hero(&self) -> Seen {
        self.view.entities[&self.welcome.hero.unwrap().0].clone()
    }

    /// The next message that is not a snapshot.
    pub fn message(&mut self) -> Value {
        self.mail.pop_front().unwrap_or_else(|| retry("a message", Duration::ZERO, || self.read()))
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
            self.view = View::of_replica(replica);
            return None;
        }
        let message: Value = serde_json::from_slice(&frame).unwrap();
        match message["type"].as_str().unwrap() {
            "snapshot" => {
                self.view = View::of_json(message);
                return None;
            }
            "welcome" => self.welcome = Welcome::deserialize(&message).unwrap(),
            "map" => self.welcome.map = Map::deserialize(&message["map"]).unwrap(),
            _ => return Some(message),
        }
        self.replica = Some(Replica::for_map(&self.welcome, &self.welcome.map).unwrap());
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
