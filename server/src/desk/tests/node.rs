//! A whole node in virtual time: the desk, its rooms' keepers, and a stand-in for storage. Nothing
//! happens unless the test says so.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, NoticeCode};
use pincer_room::{Blueprint, Character, Command, Options, SeatId};
use pincer_store::{Epoch, Error, Saved};
use serde_json::{Value, json};

use crate::desk::{Batch, CharacterId, Desk, Effect, Lease, Limits, Order, RoomId, Visit, Wish};
use crate::host::keeper::{self, Keeper, Timing};
use crate::session::{Ending, refusal};

pub(super) const TICK: Duration = Duration::from_millis(50);
pub(super) const GRACE: Duration = Duration::from_secs(2);
pub(super) const SAVE_INTERVAL: Duration = Duration::from_secs(1);
pub(super) const KEEP_EMPTY: Duration = Duration::from_secs(3);
pub(super) const KEEP_NEW: Duration = Duration::from_secs(5);

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    rooms = { mode = "town", spectators = true }
    modes.town.max_heroes = 3
    modes.cell.max_heroes = 1
    modes.world = { max_heroes = 3, keep_alive = true }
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
    pincer.on.message("go", function(event)
        pincer.send_party({ event.hero }, "town", { public = true })
    end)
    pincer.on.message("party", function(event) pincer.send_party(pincer.heroes(), event.data) end)
    pincer.on.message("rename", function(event) pincer.set(event.hero, { name = "other" }) end)
    pincer.on.message("read", function() pincer.store.get("key", "answer") end)
    pincer.on.message("write", function() pincer.store.add("key", 1) end)
    pincer.on.message("lock", function() pincer.lock(true) end)
    pincer.on.message("close", function() pincer.close() end)
"#;

/// A connection is a number, which no code under test can copy.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Numbered(pub(super) u64);

pub(super) struct Room {
    pub(super) keeper: Keeper<Numbered>,
    pub(super) code: String,
    orders: VecDeque<Order<Numbered>>,
    lines: BTreeMap<SeatId, Numbered>,
    parted: Vec<(SeatId, Numbered, Option<Ending>)>,
}

pub(super) struct Node {
    pub(super) desk: Desk<Numbered>,
    pub(super) rooms: BTreeMap<RoomId, Room>,
    pub(super) now: Instant,
    /// Whose each connection is, and the visit that it belongs to.
    pub(super) visits: Vec<(String, u64)>,
    /// The connections that are over, with the error that each was given.
    pub(super) endings: BTreeMap<u64, Option<ErrorCode>>,
    pub(super) notices: Vec<(u64, NoticeCode)>,
    pub(super) disk: BTreeMap<CharacterId, Character>,
    pub(super) loads: VecDeque<CharacterId>,
    pub(super) round: Vec<Batch>,
    /// Players whom another node has claimed since this one did.
    pub(super) claimed_elsewhere: BTreeSet<String>,
}

impl Node {
    pub(super) fn new(max_rooms: usize) -> Self {
        let game = pincer_content::parse_with(GAME, &[("main.luau", SCRIPT)]).unwrap();
        let game = Arc::new(Blueprint::new(Arc::new(game), Options::default()).unwrap());
        let limits = Limits {
            rooms: max_rooms,
            spectators_per_room: 1,
            keep_empty: KEEP_EMPTY,
            keep_new: KEEP_NEW,
        };
        Self {
            desk: Desk::new(game, limits, [7; 32]),
            rooms: BTreeMap::new(),
            now: Instant::now(),
            visits: Vec::new(),
            endings: BTreeMap::new(),
            notices: Vec::new(),
            disk: BTreeMap::new(),
            loads: VecDeque::new(),
            round: Vec::new(),
            claimed_elsewhere: BTreeSet::new(),
        }
    }

    /// Asks for a seat, and returns the connection.
    pub(super) fn join(&mut self, player: &str, slot: u8, wish: Wish) -> u64 {
        let visit = self.visit(player, slot, wish);
        let line = visit.id;
        self.desk.join(visit, Numbered(line), None, self.now);
        self.perform();
        line
    }

    /// Asks to watch, and returns the connection.
    pub(super) fn spectate(&mut self, wish: Wish) -> u64 {
        let visit = self.visit("watcher", 0, wish);
        let line = visit.id;
        self.desk.spectate(visit, Numbered(line), false);
        self.perform();
        line
    }

    fn visit(&mut self, player: &str, slot: u8, wish: Wish) -> Arc<Visit> {
        let id = self.visits.len() as u64;
        self.visits.push((player.to_owned(), id));
        Arc::new(Visit {
            id,
            character: CharacterId { player: player.into(), slot },
            is_guest: false,
            claims: json!({}),
            token: String::new(),
            address: None,
            name: player.to_owned(),
            class: None,
            data: Value::Null.into(),
            wish,
        })
    }

    /// Joins, and runs the node until that is settled.
    pub(super) fn enter(&mut self, player: &str, wish: Wish) -> u64 {
        let line = self.join(player, 0, wish);
        self.run(TICK * 5);
        line
    }

    /// Presents the `resume` that a connection was given, on a new one.
    pub(super) fn resume(&mut self, old: u64) -> u64 {
        let (line, (player, visit)) = (self.visits.len() as u64, self.visits[old as usize].clone());
        self.desk.resume(&player, visit, Numbered(line));
        self.visits.push((player, visit));
        self.perform();
        line
    }

    /// The room that is serving a connection.
    pub(super) fn room_of(&self, line: u64) -> Option<&Room> {
        self.rooms.values().find(|room| room.seat_of(line).is_some())
    }

    pub(super) fn say(&mut self, line: u64, name: &str, data: Value) {
        for room in self.rooms.values_mut() {
            if let Some(seat) = room.seat_of(line) {
                room.keeper.apply(Command::Message {
                    seat,
                    name: name.into(),
                    data: data.clone().into(),
                });
            }
        }
    }

    pub(super) fn hang_up(&mut self, line: u64, ending: Ending) {
        let found = self.rooms.values_mut().find_map(|room| Some((room.seat_of(line)?, room)));
        if let Some((seat, room)) = found {
            room.parted.push((seat, room.lines.remove(&seat).unwrap(), Some(ending)));
        }
    }

    /// Runs rooms and storage, with no faults.
    pub(super) fn run(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / TICK.as_millis() {
            while self.load(true) {}
            self.run_rooms(TICK);
            self.begin_round();
            self.end_round(|| true);
        }
    }

    /// Runs the rooms while storage says nothing.
    pub(super) fn run_rooms(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / TICK.as_millis() {
            self.now += TICK;
            Vec::from_iter(self.rooms.keys().copied()).into_iter().for_each(|id| self.tick(id));
        }
    }

    pub(super) fn tick(&mut self, id: RoomId) {
        let (room, now) = (self.rooms.get_mut(&id).unwrap(), self.now);
        for (seat, line, ending) in take(&mut room.parted) {
            room.keeper.parted(seat, line, ending, now);
        }
        for order in take(&mut room.orders) {
            room.keeper.obey(order, now);
        }
        room.keeper.step(now, |_| {});
        room.keeper.checkpoint_if_due(now);
        for effect in room.keeper.take_effects() {
            self.perform_for_room(id, effect);
        }
        let room = &self.rooms[&id];
        if room.lines.is_empty() && room.parted.is_empty() && self.desk.close_if_idle(id, now) {
            self.rooms.remove(&id);
        }
    }

    /// Ends a room with no last checkpoint, as the worst of panics would.
    pub(super) fn crash(&mut self, id: RoomId) {
        self.rooms.remove(&id);
        self.desk.room_ended(id, self.now);
        self.perform();
    }

    /// Answers the oldest claim, and says whether there was one.
    pub(super) fn load(&mut self, works: bool) -> bool {
        let Some(id) = self.loads.pop_front() else { return false };
        let lease = works.then(|| {
            self.claimed_elsewhere.remove(&*id.player);
            Lease::new(Epoch::NEW, self.disk.get(&id).cloned())
        });
        self.desk.loaded(&id, lease.ok_or(refusal(ErrorCode::SaveUnavailable)), self.now);
        self.perform();
        true
    }

    pub(super) fn begin_round(&mut self) {
        self.round.extend(self.desk.begin_round());
    }

    /// Commits those of the round's batches for which `works` says so, checking the disk after each.
    pub(super) fn end_round(&mut self, mut works: impl FnMut() -> bool) {
        let outcomes = take(&mut self.round).into_iter().map(|batch| {
            let players = batch.saves.iter().map(|(id, _)| id.player.to_string());
            let players = Vec::from_iter(players.filter(|it| self.claimed_elsewhere.contains(it)));
            let outcome = if !works() {
                Err(Error::Unavailable("it is down".into()))
            } else if players.is_empty() {
                self.disk.extend(
                    batch.saves.iter().map(|(id, it)| (id.clone(), (*it.character).clone())),
                );
                Ok(Saved::Written { deleted: Vec::new(), replies: Vec::new() })
            } else {
                Ok(Saved::Stale { players })
            };
            assert!(self.owners().len() <= 1, "the coin has doubled: {:?}", self.owners());
            (batch, outcome)
        });
        let outcomes = outcomes.collect();
        self.desk.end_round(outcomes, self.now);
        self.perform();
    }

    /// Whose saves on the disk have the coin.
    pub(super) fn owners(&self) -> Vec<&str> {
        let saves = self.disk.iter().filter(|(_, character)| character.data.contains("coin"));
        saves.map(|(id, _)| &*id.player).collect()
    }

    pub(super) fn heroes(&self) -> usize {
        self.rooms.values().map(|room| room.keeper.room().hero_count()).sum()
    }

    pub(super) fn perform(&mut self) {
        for effect in self.desk.take_effects() {
            match effect {
                Effect::Open(id, game, opening) => {
                    let timing = Timing { grace: GRACE, save_interval: SAVE_INTERVAL };
                    let code = opening.code.clone();
                    let keeper = Keeper::new(game, opening, timing, self.now);
                    let (orders, lines, parted) = Default::default();
                    self.rooms.insert(id, Room { keeper, code, orders, lines, parted });
                }
                Effect::Tell(id, order) => self.rooms.get_mut(&id).unwrap().orders.push_back(order),
                Effect::Refuse(line, why) => self.end(line, Ending::Refused(why)),
                Effect::Load(id) => self.loads.push_back(id),
                Effect::Write | Effect::Release(..) => {}
            }
        }
    }

    fn perform_for_room(&mut self, id: RoomId, effect: keeper::Effect<Numbered>) {
        let room = self.rooms.get_mut(&id).unwrap();
        match effect {
            keeper::Effect::Attach { seat, client, .. } => {
                assert_eq!(room.lines.insert(seat, client), None, "a seat has one connection");
            }
            keeper::Effect::Recall(seat) => {
                room.parted.extend(room.lines.remove(&seat).map(|line| (seat, line, None)));
            }
            keeper::Effect::Notify(seat, notice) => {
                self.notices.extend(room.lines.get(&seat).map(|line| (line.0, notice.code)));
            }
            keeper::Effect::End(line, ending) => self.end(line, ending),
            keeper::Effect::Report(report) => {
                self.desk.report(id, report, self.now);
                self.perform();
            }
            keeper::Effect::Log { text, .. } => assert!(text.contains("party"), "{text}"),
        }
    }

    fn end(&mut self, Numbered(line): Numbered, ending: Ending) {
        let code = if let Ending::Refused(why) = ending { Some(why.code) } else { None };
        self.endings.insert(line, code);
    }
}

impl Room {
    fn seat_of(&self, line: u64) -> Option<SeatId> {
        self.lines.iter().find(|(_, each)| each.0 == line).map(|(&seat, _)| seat)
    }
}
