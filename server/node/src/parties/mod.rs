//! Parties, their invitations and the queue, for a whole cluster.
//!
//! One node at a time has the [`Coordinator`]. Every node sends it [`Report`]s, and it answers with
//! news for single players. Either may be lost: each node sends its whole roster now and then, with
//! a digest of what each player last heard, and whatever differs is told again.
//!
//! Times are seconds since 1970, so that they mean the same to the next coordinator.

mod actions;
mod handles;
mod matching;
mod queue;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;

use pincer_content::Game;
use pincer_records::{Invitation, Ticket};
use pincer_room::{PartyCall, PartyNews, PartyView, Person};
use pincer_sim::StableHasher;
use serde::{Deserialize, Serialize};

use self::handles::{Handles, handle};
pub use self::queue::{Booking, Match};

/// Players that are known at once, connected or not. Any more have no party.
const MAX_PLAYERS: usize = 200_000;
/// Seconds for which a leader may be gone before a member who is connected takes over. A party
/// keeps its place in the queue as long.
const ABSENCE: u64 = 30;
/// Seconds for which a member may be gone before it is dropped.
const LONG_ABSENCE: u64 = 300;
/// Seconds between a node's rosters.
pub const ROSTER_SECONDS: u64 = 10;
/// Seconds without a report, after which a node is taken for dead.
const SILENCE: u64 = ROSTER_SECONDS * 5 / 2;

const UNAVAILABLE: &str = "Parties are not available just now. Try again.";

type PartyId = u64;

/// What a node tells the coordinator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// All who are connected to the node.
    Roster(Vec<Online>),
    Online(Online),
    Offline(String),
    Call {
        player: String,
        call: PartyCall,
    },
}

impl Report {
    /// What to tell a player, if this could reach no coordinator.
    pub fn undelivered(self) -> Option<(String, PartyNews)> {
        let Self::Call { player, call: PartyCall::Act { action, request, .. } } = self else {
            return None;
        };
        Some((player, PartyNews::Outcome { action, request, error: Some(UNAVAILABLE.into()) }))
    }
}

/// A player who is connected to a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Online {
    pub player: String,
    pub name: String,
    pub room: String,
    /// The [`digest`] of the last view that its connection was given.
    pub heard: Option<u64>,
}

pub struct Coordinator {
    game: Arc<Game>,
    /// When each last reported.
    nodes: BTreeMap<Arc<str>, u64>,
    players: BTreeMap<String, Player>,
    /// Each player is in exactly one.
    parties: BTreeMap<PartyId, Party>,
    /// Those who are connected.
    handles: Handles,
    /// Of parties and tickets alike.
    last_id: u64,
    /// Those whose view may have changed since news was last taken.
    outdated: BTreeSet<String>,
    news: Vec<(String, PartyNews)>,
    is_unsaved: bool,
}

struct Player {
    name: String,
    presence: Presence,
    party: PartyId,
    /// The parties whose invitations are open to it, the latest last.
    invited_by: Vec<PartyId>,
}

#[derive(PartialEq)]
enum Presence {
    Online { node: Arc<str>, room: String },
    Offline { since: u64 },
}

#[derive(Default)]
struct Party {
    /// The leader, and then the others as they joined.
    members: Vec<String>,
    invitations: Vec<Invitation>,
    ticket: Option<Ticket>,
}

impl Coordinator {
    pub fn new(game: Arc<Game>, now: u64) -> Self {
        let (nodes, players, parties, handles, outdated, news) = Default::default();
        // So that no answer to an earlier coordinator's ready check fits one of this one's.
        let last_id = now << 20;
        Self { game, nodes, players, parties, handles, last_id, outdated, news, is_unsaved: false }
    }

    /// A party that is too large for the new version stays as it is.
    pub fn set_game(&mut self, game: Arc<Game>) {
        self.game = game;
    }

    pub fn report(&mut self, node: &Arc<str>, report: Report, now: u64) {
        self.nodes.insert(node.clone(), now);
        match report {
            Report::Roster(roster) => {
                let listed = BTreeSet::from_iter(roster.iter().map(|it| it.player.as_str()));
                self.disconnect_all(now, |id, on| on == &**node && !listed.contains(id));
                roster.into_iter().for_each(|online| self.connect(node, online, now));
            }
            Report::Online(online) => self.connect(node, online, now),
            // It may have reached another node already.
            Report::Offline(id) => {
                if self.players.get(&id).and_then(Player::node) == Some(node) {
                    self.set_presence(&id, None, Presence::Offline { since: now });
                }
            }
            Report::Call { player, call: PartyCall::Act { action, target, request } } => {
                let error = self.act(&player, action, target.as_ref(), now).err();
                if request.is_some() || error.is_some() {
                    self.news.push((player, PartyNews::Outcome { action, request, error }));
                }
            }
            Report::Call { player, call: PartyCall::Ready { ticket, answer } } => {
                self.note_ready(&player, ticket, answer);
            }
        }
    }

    /// Due once a second. Each match needs a room, and then a call of [`Self::placed`].
    pub fn tick(&mut self, now: u64) -> Vec<Match> {
        let silent = self.nodes.extract_if(.., |_, heard| now.saturating_sub(*heard) >= SILENCE);
        for (node, _) in Vec::from_iter(silent) {
            self.disconnect_all(now, |_, on| on == &*node);
        }
        for id in Vec::from_iter(self.parties.keys().copied()) {
            self.withdraw_invitations(id, |invitation| invitation.expires <= now);
            self.review_ticket(id, now);
            self.review_members(id, now);
        }
        self.find_matches(now)
    }

    /// What to tell whom, in order. Views come first, so that a reply finds its party changed.
    pub fn take_news(&mut self) -> Vec<(String, PartyNews)> {
        let views = take(&mut self.outdated).into_iter().filter_map(|id| {
            self.players.get(&id)?.node()?;
            let view = Box::new(self.view(&id)?);
            Some((id, PartyNews::View(view)))
        });
        let mut news = Vec::from_iter(views);
        news.append(&mut self.news);
        news
    }

    pub fn view(&self, id: &str) -> Option<PartyView> {
        let player = self.players.get(id)?;
        let party = &self.parties[&player.party];
        let person = |id: &String| {
            let name = self.players[id].name.clone();
            Person { player: id.clone(), handle: handle(id, &name), name, room: None }
        };
        let member = |id| Person { room: self.players[id].room().map(String::from), ..person(id) };
        let invited = party.invitations.iter().filter(|it| it.is_open);
        Some(PartyView {
            handle: handle(id, &player.name),
            members: party.members.iter().map(member).collect(),
            invited: invited.map(|it| person(&it.to)).collect(),
            invitations: player.invited_by.iter().map(|&it| person(self.leader(it))).collect(),
            queue: party.ticket.as_ref().map(|ticket| ticket.mode.clone()),
        })
    }

    fn connect(&mut self, node: &Arc<str>, online: Online, now: u64) {
        let Online { player: id, name, room, heard } = online;
        if !self.admit(&id, &name, now) {
            return;
        }
        self.set_presence(&id, Some(name), Presence::Online { node: node.clone(), room });
        if heard != self.view(&id).as_ref().map(digest) {
            self.outdated.insert(id.clone());
        }
        self.check_ready(&id);
    }

    /// Gives a player who is not yet known a party of one, and says whether it is known now.
    fn admit(&mut self, id: &str, name: &str, now: u64) -> bool {
        if !self.players.contains_key(id) && self.players.len() < MAX_PLAYERS {
            let (party, presence) = (self.found_party(id), Presence::Offline { since: now });
            let player = Player { name: name.into(), presence, party, invited_by: Vec::new() };
            self.players.insert(id.into(), player);
        }
        self.players.contains_key(id)
    }

    fn disconnect_all(&mut self, now: u64, is_gone: impl Fn(&str, &str) -> bool) {
        let gone =
            self.players.iter().filter(|(id, it)| it.node().is_some_and(|on| is_gone(id, on)));
        for id in Vec::from_iter(gone.map(|(id, _)| id.clone())) {
            self.set_presence(&id, None, Presence::Offline { since: now });
        }
    }

    fn set_presence(&mut self, id: &str, name: Option<String>, presence: Presence) {
        let Some(player) = self.players.get_mut(id) else { return };
        let name = name.filter(|name| *name != player.name);
        if name.is_none() && presence == player.presence {
            return;
        }
        self.handles.remove(id, &player.name);
        player.presence = presence;
        let mut parties = vec![player.party];
        if let Some(name) = name {
            player.name = name;
            parties.extend(&player.invited_by);
        }
        if player.node().is_some() {
            self.handles.insert(id, &player.name);
        }
        // One who is alone knows all there is to know, so a change of coordinator tells it nothing.
        for party in parties {
            if !self.parties[&party].is_trivial() {
                self.touch(party);
            }
        }
    }

    /// Passes on the lead, and drops those who have been gone too long.
    fn review_members(&mut self, id: PartyId, now: u64) {
        let Some(party) = self.parties.get(&id) else { return };
        let absence = |member: &String| self.players[member].absence(now);
        if party.is_trivial() {
            // Unless it is invited, there is nothing to keep for it.
            let only = &party.members[0];
            if absence(only).is_some() && self.players[only].invited_by.is_empty() {
                self.players.remove(only);
                self.parties.remove(&id);
            }
            return;
        }
        let is_gone = |member: &&String| absence(member) >= Some(LONG_ABSENCE);
        let gone = Vec::from_iter(party.members.iter().filter(is_gone).cloned());
        let heir = party.members.iter().position(|member| absence(member).is_none());
        if let Some(heir) = heir.filter(|_| absence(&party.members[0]) >= Some(ABSENCE)) {
            self.make_leader(id, heir);
        }
        gone.iter().for_each(|member| self.go_alone(member));
    }

    fn found_party(&mut self, leader: &str) -> PartyId {
        let id = self.next_id();
        self.parties.insert(id, Party { members: vec![leader.into()], ..Party::default() });
        id
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn leader(&self, party: PartyId) -> &String {
        &self.parties[&party].members[0]
    }

    /// A party to change. All who can see it are told afterwards.
    fn change(&mut self, id: PartyId) -> &mut Party {
        self.touch(id);
        self.parties.get_mut(&id).expect("a party lasts while anyone refers to it")
    }

    fn touch(&mut self, id: PartyId) {
        let party = &self.parties[&id];
        let invited = party.invitations.iter().filter(|it| it.is_open).map(|it| &it.to);
        self.outdated.extend(party.members.iter().chain(invited).cloned());
        self.is_unsaved = true;
    }

    /// Tells a party's members, but for the one who has caused it.
    fn notify(&mut self, party: PartyId, cause: Option<&str>, text: &str) {
        let members = self.parties[&party].members.iter().filter(|it| Some(it.as_str()) != cause);
        self.news.extend(members.map(|member| (member.clone(), PartyNews::Notice(text.into()))));
    }
}

impl Player {
    fn node(&self) -> Option<&Arc<str>> {
        match &self.presence {
            Presence::Online { node, .. } => Some(node),
            Presence::Offline { .. } => None,
        }
    }

    fn room(&self) -> Option<&str> {
        match &self.presence {
            Presence::Online { room, .. } => Some(room),
            Presence::Offline { .. } => None,
        }
    }

    /// Seconds for which it has been disconnected, if it is.
    fn absence(&self, now: u64) -> Option<u64> {
        match self.presence {
            Presence::Online { .. } => None,
            Presence::Offline { since } => Some(now.saturating_sub(since)),
        }
    }
}

impl Party {
    /// Whether it is what every player starts with.
    fn is_trivial(&self) -> bool {
        self.members.len() == 1 && self.invitations.is_empty() && self.ticket.is_none()
    }
}

/// Stands for a view in a roster.
pub fn digest(view: &PartyView) -> u64 {
    let mut hasher = StableHasher::default();
    view.hash(&mut hasher);
    hasher.finish()
}
