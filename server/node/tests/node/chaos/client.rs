//! One connection of a player: a real websocket client, which plays at random and checks all that
//! it is sent.

use std::time::{Duration, Instant};

use pincer_node::pipe::End;
use pincer_node::{Connection, Encoding};
use pincer_protocol::message::{ClientMessage, ErrorCode, Join, Refusal, ServerMessage, Welcome};
use pincer_protocol::{Input, Vec2};
use rand::RngExt;
use serde_json::{Value, json};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::checks::views::{Promises, Sight};
use super::faults::{Fate, Fault};
use super::network::Link;

/// The messages that the script knows, and the mean seconds between a client's uses of each.
const DEEDS: [(&str, f64); 15] = [
    ("give", 0.7),
    ("haggle", 0.5),
    ("fumble", 3.0),
    ("stall", 10.0),
    ("spoil", 6.0),
    ("drop", 3.0),
    ("stash", 1.5),
    ("fetch", 1.0),
    ("write", 3.0),
    ("travel", 8.0),
    ("party", 60.0),
    ("lock", 60.0),
    ("pause", 90.0),
    ("quit", 90.0),
    ("close", 200.0),
];

pub(super) struct Client {
    socket: WebSocket<End>,
    pub(super) link: Link,
    encoding: Encoding,
    sight: Sight,
    pub(super) welcome: Option<Box<Welcome>>,
    /// The last of the room's numbered messages.
    count: Option<u64>,
    reads_from: Instant,
    next_input: Instant,
    inputs_per_tick: u32,
    seq: u32,
    heading: Vec2,
    has_sent_garbage: bool,
    has_left: bool,
    pub(super) is_over: bool,
}

impl Client {
    /// Sends a join, and returns the server's end too.
    pub(super) fn connect(join: Join, fate: &mut Fate) -> (Self, Connection, Promises) {
        let (link, own_end, servers_end) = Link::new(fate);
        let encoding = if fate.chance(0.2) { Encoding::Json } else { Encoding::Binary };
        let promises = Promises::default();
        let connection = Connection::new(servers_end, Vec::new(), encoding, fate.now);
        let config = WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(0);
        let mut client = Self {
            socket: WebSocket::from_raw_socket(own_end, Role::Client, Some(config)),
            link,
            encoding,
            sight: Sight::new(promises.clone()),
            welcome: None,
            count: None,
            reads_from: fate.now,
            next_input: fate.now,
            inputs_per_tick: if fate.strikes(Fault::Flood, 0.2) { 10 } else { 1 },
            seq: 0,
            heading: Vec2::ZERO,
            has_sent_garbage: false,
            has_left: false,
            is_over: false,
        };
        client.send(ClientMessage::Join(Box::new(join)).to_binary());
        (client, connection, promises)
    }

    pub(super) fn step(&mut self, fate: &mut Fate) {
        if fate.strikes_every(Fault::ClientStall, 15.0) {
            let longest = fate.pick(&[500, 3_000, 10_000]).unwrap();
            self.reads_from = fate.within(longest);
        }
        if fate.now >= self.reads_from {
            self.read(fate);
        }
        if !(self.is_over || self.has_left) {
            self.play(fate);
        }
        let _ = self.socket.flush();
    }

    pub(super) fn leave(&mut self) {
        self.has_left = true;
        let _ = self.socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() }));
    }

    fn read(&mut self, fate: &mut Fate) {
        while !self.is_over {
            match self.socket.read() {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                    self.hear(&message.into_data(), fate);
                }
                Ok(Message::Close(_)) => self.is_over = true,
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => return,
                Err(Error::Io(_)) => self.is_over = true,
                Err(error) => panic!("the server's bytes are websocket frames: {error}"),
            }
        }
    }

    fn hear(&mut self, frame: &[u8], fate: &mut Fate) {
        if !frame.starts_with(b"{") {
            return self.sight.check_binary(frame, fate);
        }
        if frame.starts_with(br#"{"type":"snapshot""#) {
            return self.sight.check_json(frame, fate);
        }
        match ServerMessage::from_json(frame).unwrap() {
            ServerMessage::Welcome(welcome) => {
                if self.welcome.as_ref().is_some_and(|before| before.room != welcome.room) {
                    fate.count("moves between rooms");
                    self.count = None;
                }
                self.sight.enter_room(&welcome);
                self.welcome = Some(welcome);
            }
            ServerMessage::Map { map } => {
                fate.count("changes of map");
                self.sight.enter_map(&map);
            }
            ServerMessage::Message { data, .. } => {
                let count = data.as_u64().unwrap();
                let due = self.count.replace(count).map_or(count, |last| last + 1);
                assert_eq!(count, due, "no message is skipped");
            }
            ServerMessage::Error(refusal) => self.check_is_deserved(&refusal, fate),
            _ => {}
        }
    }

    fn check_is_deserved(&self, refusal: &Refusal, fate: &mut Fate) {
        let is_deserved = match refusal.code {
            ErrorCode::BadMessage => self.has_sent_garbage,
            ErrorCode::Internal => fate.has_struck(Fault::RoomFailure),
            ErrorCode::RateLimited => self.inputs_per_tick > 1,
            ErrorCode::Timeout | ErrorCode::TooSlow => fate.has_struck(Fault::ClientStall),
            _ => true,
        };
        assert!(is_deserved, "an error has a cause: {refusal:?}");
        fate.count(format!("error {}", refusal.code.name()));
    }

    fn play(&mut self, fate: &mut Fate) {
        let Some(welcome) = &self.welcome else { return };
        let period = Duration::from_secs(1) / welcome.tick_rate;
        if welcome.hero.is_none() {
            if fate.every(1.0) {
                let at = [(); 2].map(|()| fate.random.random_range(0..32));
                let look = json!({ "type": "look", "at": at, "map": fate.pick(&welcome.maps) });
                self.send_json(look);
            }
            return;
        }
        if fate.now >= self.next_input {
            self.next_input = (self.next_input + period).max(fate.now - period);
            (0..self.inputs_per_tick).for_each(|_| self.send_input(fate));
        }
        if fate.every(1.0) {
            // Some are far too long, and the server must cut them.
            let [x, y] = [(); 2].map(|()| fate.random.random_range(-3.0..3.0));
            self.heading = Vec2::from_tiles(x, y);
        }
        for (name, seconds) in DEEDS {
            if fate.every(seconds) {
                self.send_json(json!({ "type": "message", "name": name }));
            }
        }
        if fate.every(3.0) {
            self.send_json(json!({ "type": "chat", "text": "onward" }));
        }
        if fate.strikes_every(Fault::Garbage, 90.0) {
            self.has_sent_garbage = true;
            self.send(b"{nonsense".to_vec());
        }
    }

    fn send_input(&mut self, fate: &mut Fate) {
        self.seq += 1;
        let abilities = &self.welcome.as_ref().expect("it has a hero").abilities;
        let ability = fate.chance(0.5).then(|| fate.random.random_range(0..abilities.len()));
        let seen = self.sight.tick();
        if self.encoding == Encoding::Json {
            let (name, walk) = (ability.map(|it| &abilities[it].name), self.heading.to_tiles());
            let input = json!({ "type": "input", "seq": self.seq, "move": walk, "use": name, "seen": seen });
            return self.send_json(input);
        }
        let mut input = Input::new(self.seq, self.heading);
        (input.ability, input.seen) = (ability.map(|it| it as u16), seen);
        self.send(ClientMessage::Input(input).to_binary());
    }

    fn send_json(&mut self, message: Value) {
        self.send(message.to_string().into_bytes());
    }

    /// What the link does not take yet is kept for later.
    fn send(&mut self, frame: Vec<u8>) {
        let _ = self.socket.send(match self.encoding {
            Encoding::Binary => frame.into(),
            Encoding::Json => String::from_utf8(frame).unwrap().into(),
        });
    }
}
