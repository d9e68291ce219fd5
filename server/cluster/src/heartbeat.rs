//! Keeping this node's part of the directory true. A heartbeat sends what has changed since the
//! last one, or everything if Redis does not have the last one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::directory::{Listed, player_name, room_name};
use crate::redis_client::script;
use crate::{Directory, Error, Listing, Node, Reservation};

/// What others need to know to send players to a node.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    /// Whether it takes players at all.
    pub is_open: bool,
    /// Whether it is below its limit of rooms.
    pub can_open_rooms: bool,
    /// In players.
    pub load: usize,
    /// For each mode, the seats that a quick join could have.
    pub free_seats: BTreeMap<String, usize>,
}

/// All that a node has.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// For placing players.
    pub status: Status,
    /// Its rooms.
    pub rooms: Vec<Listing>,
    /// Codes to claim or to keep, for rooms that it has yet to open.
    pub spare_codes: Vec<String>,
    /// The players that it has heroes or unwritten saves of.
    pub players: Vec<Arc<str>>,
    /// Players on their way in. Those that it has taken stay its own, and the rest are not claimed.
    pub awaited: Vec<Arc<str>>,
    /// Reservations whose players have come since the last report, and so count in `status`.
    pub arrived: Vec<Reservation>,
}

/// The directory's answer to a heartbeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// Every live node.
    pub nodes: Vec<Node>,
    /// Whether everything had to be sent.
    pub was_whole: bool,
    /// Reported codes that are another node's.
    pub lost_codes: Vec<String>,
    /// Reported players that are another node's.
    pub lost_players: Vec<String>,
}

#[derive(Serialize)]
struct HeartbeatRequest<'a> {
    beat: u64,
    is_whole: bool,
    was_listed: bool,
    lease_ms: u128,
    settle_ms: u128,
    status: &'a str,
    claimed: Vec<&'a String>,
    released: Vec<String>,
    listings: Vec<&'a Listing>,
    arrived: &'a [Reservation],
}

#[derive(Deserialize)]
struct HeartbeatReply {
    nodes: Vec<Node>,
    #[serde(default)]
    lost: Vec<String>,
}

impl Directory {
    /// Renews this node's lease, and makes the directory agree with `report`. Whatever is no
    /// longer in the report is released.
    pub async fn heartbeat(&self, report: impl FnOnce() -> Report) -> Result<Pulse, Error> {
        self.redis.reconnect().await?;
        let _alone = self.gate.write().await;
        let report = report();
        let mut names = self.names(&report);
        let mut status = json!(report.status);
        status["url"] = json!(self.me.url);
        let status = status.to_string();

        let mut is_whole = std::mem::replace(&mut self.listed().is_doubtful, true);
        let answer = loop {
            let request = self.request(&report, &names, &status, is_whole);
            match self.redis.ask::<Option<HeartbeatReply>>(script!("heartbeat"), &request).await? {
                Some(answer) => break answer,
                None if is_whole => return Err(Error::Unavailable("it refused a listing".into())),
                None => is_whole = true,
            }
        };

        // What was lost is not noted as listed, so the next heartbeat tries again.
        for name in &answer.lost {
            names.remove(name);
        }
        let rooms = report.rooms.into_iter().filter(|room| names.contains(&room_name(&room.code)));
        let listings = rooms.map(|room| (room.code.clone(), room)).collect();
        let mut listed = self.listed();
        let beat = listed.beat;
        *listed = Listed { beat, names, listings, was_listed: true, is_doubtful: false };
        let lost = |kind: String| {
            answer.lost.iter().filter_map(|name| Some(name.strip_prefix(&kind)?.into())).collect()
        };
        let (lost_codes, lost_players) = (lost(room_name("")), lost(player_name("")));
        Ok(Pulse { nodes: answer.nodes, was_whole: is_whole, lost_codes, lost_players })
    }

    /// Lists a room now. It stays listed for as long as reports have it.
    pub async fn list(&self, room: Listing) -> Result<(), Error> {
        let _no_heartbeat = self.gate.read().await;
        let is_listed = self.redis.ask(script!("list"), &room).await;
        let mut listed = self.listed();
        listed.is_doubtful |= is_listed.is_err();
        if is_listed? {
            listed.names.insert(room_name(&room.code));
            listed.listings.insert(room.code.clone(), room);
        }
        Ok(())
    }

    /// Takes this node and all that it owns out of the directory, without waiting for its lease.
    pub async fn leave(&self) -> Result<(), Error> {
        let _alone = self.gate.write().await;
        self.redis.ask(script!("leave"), &()).await
    }

    fn names(&self, report: &Report) -> HashSet<String> {
        let listed = self.listed();
        let codes = report.rooms.iter().map(|room| &room.code).chain(&report.spare_codes);
        let players = report.players.iter().map(|player| player_name(player));
        let awaited = report.awaited.iter().map(|player| player_name(player));
        let taken = awaited.filter(|name| listed.names.contains(name));
        codes.map(|code| room_name(code)).chain(players).chain(taken).collect()
    }

    fn request<'a>(
        &self,
        report: &'a Report,
        names: &'a HashSet<String>,
        status: &'a str,
        is_whole: bool,
    ) -> HeartbeatRequest<'a> {
        let mut listed = self.listed();
        listed.beat += 1;
        let is_news = |room: &&Listing| is_whole || listed.listings.get(&room.code) != Some(room);
        HeartbeatRequest {
            beat: listed.beat,
            is_whole,
            was_listed: listed.was_listed,
            lease_ms: self.lease.as_millis(),
            settle_ms: self.settling_time().as_millis(),
            status,
            claimed: names
                .iter()
                .filter(|name| is_whole || !listed.names.contains(*name))
                .collect(),
            released: listed.names.difference(names).cloned().collect(),
            listings: report.rooms.iter().filter(is_news).collect(),
            arrived: &report.arrived,
        }
    }
}
