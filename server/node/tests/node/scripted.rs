//! A node with clients and a database that do only what a test tells them to.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_node::pipe::{End, ends};
use pincer_node::{
    Batch, CharacterId, Connection, Encoding, HostSettings, Limits, Matchmaker, RoomQuery, refusal,
};
use pincer_protocol::message::{ErrorCode, Join, NoticeCode, ServerMessage};
use pincer_room::{Blueprint, Options};
use pincer_store::{Character, Claim, Epoch, Error, Saved};
use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role};

use crate::driver::Node;

pub(crate) const TICK: Duration = Duration::from_millis(50);
pub(crate) const GRACE: Duration = Duration::from_secs(2);
pub(crate) const SAVE_INTERVAL: Duration = Duration::from_secs(1);
pub(crate) const KEEP_EMPTY: Duration = Duration::from_secs(3);
pub(crate) const KEEP_NEW: Duration = Duration::from_secs(5);
pub(crate) const ANY: RoomQuery = RoomQuery::Mode(None);

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    rooms = { mode = "town", spectators = true }
    modes.town.max_heroes = 3
    modes.cell.max_heroes = 1
    modes.world = { max_heroes = 3, keep_alive = true }
    modes.run = { max_heroes = 3, keep_alive = true, persist = true }
"#;

/// There is one coin in the whole game, which `p0` starts with.
const SCRIPT: &str = r#"
    pincer.on.join(function(event)
        if event.new and event.name == "p0" then pincer.saved(event.hero).coin = true end
    end)
    pincer.on.message("give", function(event)
        for _, other in pincer.heroes() do
            if other ~= event.hero and pincer.saved(event.hero).coin then
                pincer.saved(event.hero).coin = nil
                pincer.saved(other).coin = true
            end
        end
    end)
    pincer.on.message("party", function(event) pincer.send_party(pincer.heroes(), event.data) end)
    pincer.on.message("rename", function(event) pincer.set(event.hero, { name = "other" }) end)
    pincer.on.message("read", function() pincer.store.get("key", "answer") end)
    pincer.on.message("write", function() pincer.store.add("key", 1) end)
    pincer.on.message("add", function() pincer.store.add("key", 1, "answer") end)
    pincer.on.message("greet", function(event) pincer.send(event.hero, "hello") end)
    pincer.on.message("lock", function() pincer.lock(true) end)
    pincer.on.message("close", function() pincer.close() end)
"#;

/// One connection, as its client knows it.
struct Client {
    socket: WebSocket<End>,
    room: Option<String>,
    resume: Option<String>,
    error: Option<ErrorCode>,
}

/// A client is known by its index.
pub(crate) struct Test {
    pub(crate) node: Node,
    pub(crate) now: Instant,
    clients: Vec<Client>,
    pub(crate) notices: Vec<(usize, NoticeCode)>,
    /// The names of the script's messages, to any client.
    pub(crate) messages: Vec<String>,
    pub(crate) disk: BTreeMap<CharacterId, Character>,
    pub(crate) round: Vec<Batch>,
    /// Players whom another node has claimed since this one did.
    pub(crate) claimed_elsewhere: BTreeSet<String>,
}

pub(crate) fn mode(name: &str) -> RoomQuery {
    RoomQuery::Mode(Some(name.into()))
}

impl Test {
    pub(crate) fn new(rooms: usize) -> Self {
        let game = pincer_content::parse_with(GAME, &[("main.luau", SCRIPT)]).unwrap();
        let game = Arc::new(Blueprint::new(Arc::new(game), Options::default()).unwrap());
        let limits =
            Limits { rooms, spectators_per_room: 1, keep_empty: KEEP_EMPTY, keep_new: KEEP_NEW };
        let (now, save_interval) = (Instant::now(), SAVE_INTERVAL);
        let settings =
            HostSettings { started: now, grace: GRACE, save_interval, clients_per_group: 2 };
        let (clients, notices, messages, disk, round, claimed_elsewhere) = Default::default();
        let node = Node::new(game, limits, settings, [7; 32]);
        Self { node, now, clients, notices, messages, disk, round, claimed_elsewhere }
    }

    pub(crate) fn update<T>(&mut self, event: impl FnOnce(&mut Matchmaker, Instant) -> T) -> T {
        let outcome = self.node.update(self.now, |matchmaker| event(matchmaker, self.now));
        self.read_sockets();
        outcome
    }

    pub(crate) fn join(&mut self, player: &str, slot: u8, query: RoomQuery) -> usize {
        self.connect(|join| {
            (join.token, join.slot) = (Some(player.into()), slot);
            match query {
                RoomQuery::Code(code) => join.room = Some(code),
                RoomQuery::Mode(mode) => join.mode = mode,
            }
        })
    }

    /// Joins, and runs the node until that is settled.
    pub(crate) fn enter(&mut self, player: &str, query: RoomQuery) -> usize {
        let client = self.join(player, 0, query);
        self.run(TICK * 5);
        client
    }

    pub(crate) fn spectate(&mut self) -> usize {
        self.connect(|join| join.spectate = true)
    }

    /// Presents the `resume` that a client was given, on a new connection.
    pub(crate) fn resume(&mut self, old: usize) -> usize {
        let resume = self.clients[old].resume.clone();
        let client = self.connect(|join| join.resume.clone_from(&resume));
        self.clients[client].resume = resume;
        client
    }

    pub(crate) fn say(&mut self, client: usize, name: &str, data: Value) {
        let message = json!({ "type": "message", "name": name, "data": data });
        self.clients[client].socket.send(message.to_string().into()).unwrap();
    }

    pub(crate) fn leave(&mut self, client: usize) {
        let frame = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        self.clients[client].socket.close(Some(frame)).unwrap();
    }

    pub(crate) fn cut(&mut self, client: usize) {
        self.clients[client].socket.get_ref().cut();
    }

    /// The error that ended a connection.
    pub(crate) fn error(&self, client: usize) -> Option<ErrorCode> {
        self.clients[client].error
    }

    pub(crate) fn is_seated(&self, client: usize) -> bool {
        self.clients[client].room.is_some() && self.error(client).is_none()
    }

    /// Of the room that a client is in.
    pub(crate) fn code(&self, client: usize) -> String {
        assert!(self.is_seated(client), "{:?}", self.error(client));
        self.clients[client].room.clone().unwrap()
    }

    pub(crate) fn beside(&self, client: usize) -> RoomQuery {
        RoomQuery::Code(self.code(client))
    }

    /// Runs rooms and storage, with no faults.
    pub(crate) fn run(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / TICK.as_millis() {
            while self.load(true) {}
            self.run_rooms(TICK);
            self.begin_round();
            self.end_round(true);
        }
    }

    /// Runs the rooms while storage says nothing.
    pub(crate) fn run_rooms(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / TICK.as_millis() {
            self.now += TICK;
            for id in Vec::from_iter(self.node.rooms.keys().copied()) {
                self.node.begin_tick(id, self.now, || false);
                let outbound = self.node.room(id).host.tick(self.now, |_| {});
                self.node.end_tick(id, outbound, self.now);
            }
            self.read_sockets();
        }
    }

    /// Answers the oldest claim, and says whether there was one.
    pub(crate) fn load(&mut self, works: bool) -> bool {
        let Some(id) = self.node.loads.pop_front() else { return false };
        let claim = works.then(|| {
            self.claimed_elsewhere.remove(&*id.player);
            Claim { epoch: Epoch::NEW, saved: self.disk.get(&id).cloned() }
        });
        self.update(|it, now| {
            it.loaded(&id, claim.ok_or(refusal(ErrorCode::SaveUnavailable)), now)
        });
        true
    }

    pub(crate) fn begin_round(&mut self) {
        self.round.extend(self.node.matchmaker.begin_round());
    }

    /// Commits the round's batches if storage `works`, checking the disk after each.
    pub(crate) fn end_round(&mut self, works: bool) {
        let outcomes = take(&mut self.round).into_iter().map(|batch| {
            let entries = batch.transaction().entries;
            let players = entries.iter().map(|entry| entry.player.clone());
            let players = Vec::from_iter(players.filter(|it| self.claimed_elsewhere.contains(it)));
            let outcome = if !works {
                Err(Error::Unavailable("it is down".into()).into())
            } else if players.is_empty() {
                for entry in entries {
                    let id = CharacterId { player: entry.player.into(), slot: entry.slot };
                    self.disk.insert(id, entry.save);
                }
                Ok(Saved::Written { deleted: Vec::new(), replies: Vec::new() })
            } else {
                Ok(Saved::Stale { players })
            };
            assert!(self.owners().len() <= 1, "the coin has doubled: {:?}", self.owners());
            (batch, outcome)
        });
        let outcomes = outcomes.collect();
        self.update(|matchmaker, now| matchmaker.end_round(outcomes, now));
    }

    /// Whose saves on the disk have the coin.
    pub(crate) fn owners(&self) -> Vec<&str> {
        let saves = self.disk.iter().filter(|(_, character)| character.data.contains("coin"));
        saves.map(|(id, _)| &*id.player).collect()
    }

    pub(crate) fn heroes(&self) -> usize {
        self.node.rooms.values().map(|room| room.host.room().hero_count()).sum()
    }

    pub(crate) fn connect(&mut self, fill: impl FnOnce(&mut Join)) -> usize {
        let ((own, servers), index) = (ends(), self.clients.len());
        let mut socket = WebSocket::from_raw_socket(own, Role::Client, None);
        socket.send(r#"{"type":"join","name":"someone"}"#.into()).unwrap();
        self.clients.push(Client { socket, room: None, resume: None, error: None });
        let mut connection = Connection::new(servers, Vec::new(), Encoding::Json, self.now);
        let mut join = connection.poll_join(self.now).unwrap().unwrap();
        fill(&mut join);
        self.node.sign_in(connection, join, index as u64, self.now);
        self.read_sockets();
        index
    }

    fn read_sockets(&mut self) {
        for (index, client) in self.clients.iter_mut().enumerate() {
            while let Ok(frame) = client.socket.read() {
                match ServerMessage::from_json(&frame.into_data()) {
                    Ok(ServerMessage::Welcome(it)) => {
                        (client.room, client.resume) = (Some(it.room), it.resume)
                    }
                    Ok(ServerMessage::Error(why)) => client.error = Some(why.code),
                    Ok(ServerMessage::Notice(notice)) => self.notices.push((index, notice.code)),
                    Ok(ServerMessage::Message { name, .. }) => self.messages.push(name),
                    _ => {}
                }
            }
        }
    }
}
