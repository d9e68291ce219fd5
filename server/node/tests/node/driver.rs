//! Does what the binary's tasks do, when a test says so: it carries messages between the
//! matchmaker, the rooms' hosts and their client groups.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use pincer_node::{
    CharacterId, ClientGroup, Connection, Effect, HostSettings, Inbound, Intent, JoinRequest,
    Limits, Matchmaker, Outbound, RoomHost, RoomId, ToRoom,
};
use pincer_protocol::message::Join;
use pincer_replay::{Chunk, Header};
use pincer_room::{Blueprint, Credentials};
use pincer_store::Epoch;

pub(crate) struct Node {
    pub(crate) matchmaker: Matchmaker,
    pub(crate) rooms: BTreeMap<RoomId, Room>,
    /// What waits for storage.
    pub(crate) loads: VecDeque<CharacterId>,
    pub(crate) releases: Vec<(CharacterId, Epoch)>,
    /// Of the rooms that have ended.
    pub(crate) recordings: Vec<Vec<Chunk>>,
    pub(crate) log: Vec<String>,
    settings: HostSettings,
}

pub(crate) struct Room {
    pub(crate) code: String,
    pub(crate) host: RoomHost,
    pub(crate) groups: Vec<ClientGroup>,
    /// Whether it has been told that nothing more of it can be saved.
    pub(crate) is_unsaveable: bool,
    inbox: Vec<ToRoom>,
    /// Read too late for the last tick.
    late: Vec<Inbound>,
}

pub(crate) fn credentials(join: &JoinRequest) -> Credentials {
    let player = &join.character.player;
    let (token, resume) = (Some(player.to_string()), Some(format!("{player} {}", join.id)));
    Credentials { token, resume, ..Credentials::default() }
}

impl Node {
    pub(crate) fn new(
        game: Arc<Blueprint>,
        limits: Limits,
        settings: HostSettings,
        seed: [u8; 32],
    ) -> Self {
        let (rooms, loads, releases, recordings, log) = Default::default();
        let matchmaker = Matchmaker::new(game, limits, seed);
        Self { matchmaker, rooms, loads, releases, recordings, log, settings }
    }

    /// Nothing is signed: a token is the player's id, and a resume adds the join's. A client with
    /// no token is a new guest.
    pub(crate) fn sign_in(
        &mut self,
        connection: Connection,
        mut join: Join,
        id: u64,
        now: Instant,
    ) {
        let (token, is_spectator) = (join.token.take(), join.spectate);
        let intent =
            if let Some((player, id)) = join.resume.as_ref().and_then(|it| it.split_once(' ')) {
                Intent::Resume { player: player.into(), join_id: id.parse().unwrap() }
            } else {
                let player = token.clone().unwrap_or_else(|| format!("guest:{:x}", id as u32));
                // So that a hero's name says whose it is.
                join.name.clone_from(&player);
                let mut join = JoinRequest::new(id, &player, join);
                join.is_guest = token.is_none();
                join.credentials = credentials(&join);
                match is_spectator {
                    true => Intent::Spectate { join, is_operator: false },
                    false => Intent::Play { join, is_new: token.is_none() },
                }
            };
        self.update(now, |matchmaker| matchmaker.dispatch(intent, connection, now));
    }

    pub(crate) fn update<T>(
        &mut self,
        now: Instant,
        event: impl FnOnce(&mut Matchmaker) -> T,
    ) -> T {
        let outcome = event(&mut self.matchmaker);
        for effect in self.matchmaker.take_effects() {
            match effect {
                Effect::Open(id, game, opening, restored) => {
                    let (code, header) =
                        (opening.code.clone(), Header { opening, ..Header::default() });
                    let opening = header.opening.clone();
                    let (header, settings) = (Some(&header), self.settings);
                    let host = match restored {
                        Some(restored) => RoomHost::restore(id, *restored, header, settings, now),
                        None => RoomHost::new(id, game, opening, header, settings, now),
                    };
                    let (groups, is_unsaveable, inbox, late) = Default::default();
                    self.rooms.insert(id, Room { code, host, groups, is_unsaveable, inbox, late });
                }
                Effect::Send(id, message) => {
                    if let Some(room) = self.rooms.get_mut(&id) {
                        room.is_unsaveable |= matches!(message, ToRoom::Evacuate(_));
                        room.inbox.push(message);
                    }
                }
                Effect::Load(id) => self.loads.push_back(id),
                Effect::Release(id, epoch) => self.releases.push((id, epoch)),
                Effect::Party(_)
                | Effect::Book(_)
                | Effect::Write
                | Effect::Http(..)
                | Effect::Relay(_) => {}
                Effect::Close(connection, reason) => connection.close(reason),
            }
        }
        outcome
    }

    /// Reads a room's sockets and its messages.
    pub(crate) fn begin_tick(
        &mut self,
        id: RoomId,
        now: Instant,
        mut is_late: impl FnMut() -> bool,
    ) {
        let Room { host, groups, inbox, late, .. } = self.room(id);
        late.drain(..).for_each(|inbound| host.collect(inbound));
        for inbound in groups.iter_mut().map(|group| group.read(now)) {
            if is_late() { late.push(inbound) } else { host.collect(inbound) }
        }
        inbox.drain(..).for_each(|message| host.deliver(message));
    }

    fn close_room(&mut self, id: RoomId, now: Instant) {
        let Room { host, groups, inbox, late, .. } = self.room(id);
        inbox.drain(..).for_each(|message| host.deliver(message));
        host.flush(now);
        late.drain(..).for_each(|inbound| host.collect(inbound));
        groups.iter_mut().for_each(|group| host.collect(group.recall_all()));
        host.flush(now);
        self.end_room(id, now);
    }

    /// Writes what [`RoomHost::tick`] has given, and ends the tick.
    pub(crate) fn end_tick(&mut self, id: RoomId, outbound: Vec<Outbound>, now: Instant) {
        self.report(id, now);
        let Room { host, groups, .. } = self.room(id);
        for outbound in outbound {
            if outbound.group == groups.len() {
                groups.push(ClientGroup::new(outbound.group));
            }
            groups[outbound.group].write(outbound);
        }
        host.end_tick(now);
        self.report(id, now);
        if self.room(id).host.is_stopped() {
            self.close_room(id, now);
        }
    }

    /// If the room has not stopped, this is as after a panic.
    pub(crate) fn end_room(&mut self, id: RoomId, now: Instant) {
        self.report(id, now);
        self.recordings.push(self.rooms.remove(&id).unwrap().host.stop_recording());
        self.update(now, |matchmaker| matchmaker.room_ended(id, now));
    }

    pub(crate) fn room(&mut self, id: RoomId) -> &mut Room {
        self.rooms.get_mut(&id).unwrap()
    }

    fn report(&mut self, id: RoomId, now: Instant) {
        let host = &mut self.room(id).host;
        let (reports, log) = (host.take_reports(), host.take_log());
        self.log.extend(log.into_iter().map(|line| line.text));
        for report in reports {
            self.update(now, |matchmaker| matchmaker.report(id, report, now));
        }
    }
}
