//! The coordinator of parties by itself: its rules one at a time, and then all at once from seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pincer_content::Game;
use pincer_node::parties::{Coordinator, Match, Online, ROSTER_SECONDS, Report, digest};
use pincer_protocol::message::PartyAction::{self, *};
use pincer_room::{Asker, PartyCall, PartyNews, PartyView, Target};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const GAME: &str = r#"
    maps.main.size = [8, 8]
    parties.size = 3
    modes.duel.queue = { size = 2, spread = 100, widen = 10 }
    modes.raid.queue = { size = 4, min_size = 2, patience = 20 }
"#;

/// A coordinator, and a node that answers its ready checks and opens its rooms at once.
struct World {
    game: Arc<Game>,
    coordinator: Coordinator,
    now: u64,
    /// What each player who is connected has last heard.
    views: BTreeMap<String, Option<PartyView>>,
    ratings: BTreeMap<String, Result<Option<f64>, String>>,
    notices: Vec<(String, String)>,
    /// The players of each match that has been sent to a room.
    matches: Vec<Vec<String>>,
    travellers: Vec<String>,
    outcome: Option<Option<String>>,
    has_rooms: bool,
    loses_news: bool,
}

impl World {
    fn new(players: &str) -> Self {
        let (game, now) = (Arc::new(pincer_content::parse(GAME).unwrap()), 1_800_000_000);
        let (views, ratings, notices, matches, travellers) = Default::default();
        let coordinator = Coordinator::new(game.clone(), now);
        let (outcome, has_rooms, loses_news) = (None, true, false);
        let mut world = Self {
            game,
            coordinator,
            now,
            views,
            ratings,
            notices,
            matches,
            travellers,
            outcome,
            has_rooms,
            loses_news,
        };
        players.split_whitespace().for_each(|player| world.connect(player));
        world
    }

    /// A player's name is its id, less any digits.
    fn online(&self, player: &str) -> Online {
        let name = player.trim_end_matches(char::is_numeric).into();
        let heard = self.views[player].as_ref().map(digest);
        Online { player: player.into(), name, room: "ROOM".into(), heard }
    }

    fn connect(&mut self, player: &str) {
        self.views.insert(player.into(), None);
        self.report(Report::Online(self.online(player)));
    }

    fn disconnect(&mut self, player: &str) {
        self.views.remove(player);
        self.report(Report::Offline(player.into()));
    }

    fn send_roster(&mut self) {
        self.report(Report::Roster(self.views.keys().map(|it| self.online(it)).collect()));
    }

    fn report(&mut self, report: Report) {
        self.coordinator.report(&"node".into(), report, self.now);
        self.deliver();
    }

    fn deliver(&mut self) {
        let mut answers = Vec::new();
        for (player, news) in self.coordinator.take_news() {
            let Some(view) = self.views.get_mut(&player).filter(|_| !self.loses_news) else {
                continue;
            };
            match news {
                PartyNews::View(new) => *view = Some(*new),
                PartyNews::Outcome { error, .. } => self.outcome = Some(error),
                PartyNews::Notice(text) => self.notices.push((player, text)),
                PartyNews::Travel(_) => self.travellers.push(player),
                PartyNews::ReadyCheck { ticket, .. } => {
                    let answer = self.ratings.get(&player).cloned().unwrap_or(Ok(None));
                    answers
                        .push(Report::Call { player, call: PartyCall::Ready { ticket, answer } });
                }
            }
        }
        answers.into_iter().for_each(|answer| self.report(answer));
    }

    /// The error, if there is one.
    fn attempt(&mut self, player: &str, action: PartyAction, target: &str) -> Option<String> {
        let target = (!target.is_empty()).then(|| Target::Name(target.into()));
        let request = Some(Asker { room: "ROOM".into(), number: 1 });
        let call = PartyCall::Act { action, target, request };
        self.report(Report::Call { player: player.into(), call });
        self.outcome.take().unwrap_or_else(|| Some("no answer".into()))
    }

    #[track_caller]
    fn act(&mut self, player: &str, action: PartyAction, target: &str) {
        assert_eq!(self.attempt(player, action, target), None);
    }

    #[track_caller]
    fn refuses(&mut self, player: &str, action: PartyAction, target: &str, why: &str) {
        let error = self.attempt(player, action, target).expect("it is refused");
        assert!(error.contains(why), "{error}");
    }

    /// The first leads.
    fn form(&mut self, players: &str) {
        let (leader, others) = players.split_once(' ').unwrap();
        for other in others.split(' ') {
            self.act(leader, Invite, other);
            self.act(other, Accept, "");
        }
    }

    fn tick(&mut self) -> Vec<Match> {
        self.now += 1;
        if self.now.is_multiple_of(ROSTER_SECONDS) {
            self.send_roster();
        }
        let found = self.coordinator.tick(self.now);
        self.deliver();
        found
    }

    fn place(&mut self, found: &Match) {
        self.coordinator.placed(found, self.has_rooms.then_some("NEW"));
        self.matches.extend(self.has_rooms.then(|| found.booking.players.clone()));
        self.deliver();
    }

    fn wait(&mut self, seconds: u64) {
        for _ in 0..seconds {
            self.tick().iter().for_each(|found| self.place(found));
        }
    }

    fn restart(&mut self, is_crash: bool) {
        let new = Coordinator::new(self.game.clone(), self.now);
        let mut old = std::mem::replace(&mut self.coordinator, new);
        old.snapshot_failed();
        let json = if is_crash { old.take_snapshot() } else { old.into_snapshot() };
        self.coordinator =
            Coordinator::restore(self.game.clone(), &json.unwrap(), self.now).unwrap();
        self.send_roster();
    }

    fn view(&self, player: &str) -> &PartyView {
        self.views[player].as_ref().unwrap()
    }

    fn members(&self, player: &str) -> String {
        Vec::from_iter(self.view(player).members.iter().map(|it| it.player.as_str())).join(" ")
    }

    fn matched(&self) -> Vec<String> {
        self.matches.iter().map(|players| players.join(" ")).collect()
    }
}

/// Never edit that file, since servers have stored its like.
#[test]
fn version_1_of_the_stored_parties_opens_whole() {
    let (mut world, stored) = (World::new(""), include_str!("parties-1.json"));
    let restore = |json: &str| Coordinator::restore(world.game.clone(), json, world.now);
    let newer = restore(&stored.replace(r#""version":1"#, r#""version":99"#));
    assert!(newer.err().unwrap().contains("version 99"));
    world.coordinator = restore(stored).unwrap();
    ["ada", "bob", "cy"].into_iter().for_each(|player| world.connect(player));
    world.wait(1);
    assert_eq!(world.members("ada"), "bob ada");
    assert_eq!(world.view("cy").invitations[0].player, "bob");
    assert_eq!(world.view("ada").queue.as_deref(), Some("raid"));
    world.wait(20);
    assert_eq!(world.matched(), ["bob ada"]);
}

#[test]
fn only_the_leader_invites_removes_and_hands_over() {
    let mut world = World::new("ada bob cy di");
    world.form("ada bob");
    for action in [Invite, Kick, Promote, Queue] {
        world.refuses("bob", action, "cy", "Only the party's leader");
    }
    world.refuses("cy", Accept, "ada", "expired");
    world.act("ada", Invite, " CY ");
    world.act("ada", Invite, "di");
    world.act("ada", Promote, "bob");
    world.act("cy", Accept, "bob");
    assert_eq!(world.members("ada"), "bob ada cy");
    world.refuses("di", Accept, "", "full");
    world.act("bob", Kick, "ada");
    world.act("bob", Leave, "");
    assert_eq!(
        [world.members("ada"), world.members("bob"), world.members("cy")],
        ["ada", "bob", "cy"]
    );
}

#[test]
fn a_handle_tells_players_of_one_name_apart() {
    let mut world = World::new("ada bob1 bob2");
    world.refuses("ada", Invite, "bob", "Several players");
    world.refuses("ada", Invite, "bob#1", "No such player");
    world.refuses("ada", Invite, "ada", "yourself");
    world.act("ada", Invite, &world.view("bob2").handle.clone());
    assert_eq!(
        [world.view("bob1").invitations.len(), world.view("bob2").invitations.len()],
        [0, 1]
    );
}

#[test]
fn an_invitation_expires_and_cannot_be_used_to_pester() {
    let mut world = World::new("ada bob cy");
    world.act("ada", Invite, "bob");
    world.act("ada", Invite, "cy");
    world.act("bob", Decline, "ada");
    assert_eq!(world.notices, [("ada".into(), "bob declined the invitation.".into())]);
    world.refuses("ada", Invite, "bob", "less than a minute ago");
    world.wait(59);
    assert_eq!(world.view("cy").invitations.len(), 1);
    world.wait(1);
    assert!(world.view("cy").invitations.is_empty() && world.view("ada").invited.is_empty());
    world.refuses("cy", Accept, "", "expired");
    world.act("ada", Invite, "bob");

    let crowd = Vec::from_iter(('a'..='l').map(String::from));
    let mut world = World::new(&format!("ada {}", crowd.join(" ")));
    let received = crowd.iter().filter(|it| world.attempt(it, Invite, "ada").is_none()).count();
    let sent = crowd.iter().filter(|it| world.attempt("ada", Invite, it).is_none()).count();
    assert_eq!((received, sent), (8, 11));
}

#[test]
fn one_who_stays_away_loses_the_queue_the_lead_and_then_the_party() {
    let mut world = World::new("ada bob");
    world.form("ada bob");
    world.act("ada", Queue, "raid");
    world.disconnect("ada");
    world.wait(29);
    assert_eq!((world.members("bob"), world.view("bob").queue.is_some()), ("ada bob".into(), true));
    assert!(world.matches.is_empty(), "nobody is matched while away");
    world.wait(1);
    assert_eq!(
        (world.members("bob"), world.view("bob").queue.is_some()),
        ("bob ada".into(), false)
    );
    world.refuses("bob", Queue, "raid", "ada is offline");
    world.wait(270);
    assert_eq!(world.members("bob"), "bob");
}

#[test]
fn a_node_that_falls_silent_takes_only_its_own_players_offline() {
    let mut world = World::new("ada bob");
    world.form("ada bob");
    world.coordinator.report(&"other".into(), Report::Online(world.online("bob")), world.now);
    world.disconnect("bob");
    let is_online = |world: &World| world.view("ada").members[1].room.is_some();
    world.wait(24);
    assert!(is_online(&world), "the node that bob has left does not speak for him");
    world.wait(1);
    assert!(!is_online(&world));
}

#[test]
fn a_match_is_filled_without_splitting_a_party() {
    let mut world = World::new("a b c d e f");
    world.form("b c");
    world.form("d e f");
    world.refuses("d", Queue, "duel", "up to 2");
    world.refuses("d", Queue, "default", "No such mode");
    ["a", "b", "d"].into_iter().for_each(|leader| world.act(leader, Queue, "RAID"));
    world.wait(19);
    assert_eq!(world.matched(), ["a d e f"], "taking b and c, who came first, would leave a gap");
    world.wait(1);
    assert_eq!(world.matched()[1..], ["b c"], "they have run out of patience");
    assert_eq!((world.members("e"), &world.view("e").queue), ("d e f".into(), &None));
}

#[test]
fn the_nearest_rating_is_chosen_and_the_spread_widens() {
    let mut world = World::new("a b c d");
    for (player, rating) in [("a", 1000.0), ("b", 1090.0), ("c", 1020.0), ("d", 1390.0)] {
        world.ratings.insert(player.into(), Ok(Some(rating)));
        world.act(player, Queue, "duel");
    }
    world.wait(19);
    assert_eq!(world.matched(), ["a c"]);
    world.wait(1);
    assert_eq!(world.matched()[1..], ["b d"], "300 is 100, and 10 for each of 20 seconds");
}

#[test]
fn any_members_room_may_refuse_and_one_that_is_silent_is_not_waited_for() {
    let mut world = World::new("ada bob");
    world.form("ada bob");
    world.ratings.insert("bob".into(), Err("Too low.".into()));
    world.act("ada", Queue, "duel");
    assert_eq!(world.notices[0], ("ada".into(), "bob cannot queue. Too low.".into()));
    world.loses_news = true;
    world.attempt("ada", Queue, "duel");
    world.wait(10);
    assert_eq!((world.coordinator.view("ada").unwrap().queue, world.matches.len()), (None, 0));
}

#[test]
fn a_match_that_gets_no_room_keeps_its_place() {
    let mut world = World::new("a b c");
    ["a", "b", "c"].into_iter().for_each(|player| world.act(player, Queue, "duel"));
    world.has_rooms = false;
    world.wait(3);
    world.has_rooms = true;
    world.wait(1);
    assert_eq!(world.travellers, ["a", "b"]);
}

#[test]
fn a_stop_keeps_everything_and_a_crash_all_but_the_queue() {
    for is_crash in [false, true] {
        let mut world = World::new("ada bob cy");
        world.form("ada bob");
        world.act("ada", Invite, "cy");
        world.act("ada", Queue, "raid");
        let mut before = world.view("bob").clone();
        world.restart(is_crash);
        before.queue.take_if(|_| is_crash);
        assert_eq!(world.view("bob"), &before);
        world.act("cy", Accept, "ada");
    }
}

#[test]
fn the_first_stored_format_opens_and_nonsense_does_not() {
    let stored = r#"{"version":1,"names":{"a":"Ada","b":"Bob","c":"Cy"},"parties":[{"members":["a","b"],
        "invitations":[{"to":"c","expires":60,"is_open":true}],
        "ticket":{"id":7,"mode":"raid","since":0,"ratings":{"a":1.5,"b":null}}}]}"#;
    let restore = |json: &str| Coordinator::restore(World::new("").game, json, 0);
    let view = restore(stored).unwrap().view("b").unwrap();
    assert_eq!((&*view.members[0].name, &*view.invited[0].name), ("Ada", "Cy"));
    assert_eq!(view.queue.as_deref(), Some("raid"));
    let second = r#"}]}"#;
    let twice = r#"},{"members":["c","b"],"invitations":[],"ticket":null}]}"#;
    for bad in [
        stored.replace(r#""version":1"#, r#""version":2"#),
        stored.replace(r#"["a","b"]"#, r#"["a","a"]"#),
        stored.replace(r#"["a","b"]"#, r#"["a","z"]"#),
        stored.replace(r#"["a","b"]"#, "[]"),
        format!("{}{twice}", stored.strip_suffix(second).unwrap()),
        "[]".into(),
    ] {
        assert!(restore(&bad).is_err(), "{bad}");
    }
}

#[test]
fn whatever_happens_all_agree_and_every_match_is_fair() {
    let players = Vec::from_iter(('a'..='j').map(String::from));
    let (mut matches, mut shared) = (0, 0);
    for seed in 0..16 {
        let (mut world, mut random) = (World::new(&players.join(" ")), StdRng::seed_from_u64(seed));
        for player in &players {
            let rating = random.random_bool(0.8).then(|| random.random_range(0..600).into());
            world.ratings.insert(player.clone(), Ok(rating));
        }
        let (mut placing, mut queued_at) = (Vec::new(), BTreeMap::new());
        for _ in 0..1200 {
            let [player, other] = [(); 2].map(|()| players.choose(&mut random).unwrap());
            (world.loses_news, world.has_rooms) =
                (random.random_bool(0.05), random.random_bool(0.8));
            match random.random_range(0..100) {
                0..3 => world.disconnect(player),
                3..12 => world.connect(player),
                12 => {
                    placing.clear();
                    world.restart(random.random());
                }
                13..22 => placing.drain(..).for_each(|found| world.place(&found)),
                22..40 => {
                    for found in world.tick() {
                        shared += usize::from(check_match(&world, &found, &queued_at));
                        matches += 1;
                        placing.push(found);
                    }
                }
                40..52 => drop(world.attempt(
                    player,
                    Queue,
                    ["duel", "raid"].choose(&mut random).unwrap(),
                )),
                52..66 => drop(world.attempt(player, Invite, other)),
                66..78 => drop(world.attempt(player, Accept, "")),
                _ => drop(world.attempt(
                    player,
                    PartyAction::ALL.choose(&mut random).unwrap().0,
                    other,
                )),
            }
            for player in &players {
                match world.coordinator.view(player).and_then(|view| view.queue) {
                    Some(_) => drop(queued_at.entry(player.clone()).or_insert(world.now)),
                    None => drop(queued_at.remove(player)),
                }
            }
            check_agreement(&world.coordinator, &players);
        }
        world.loses_news = false;
        world.send_roster();
        for (player, heard) in &world.views {
            assert_eq!(*heard, world.coordinator.view(player), "seed {seed}: a roster mends all");
        }
        players.iter().for_each(|player| world.disconnect(player));
        world.wait(302);
        assert!(players.iter().all(|it| world.coordinator.view(it).is_none()), "seed {seed} leaks");
    }
    assert!(matches > 200 && shared > 50, "{matches} matches, {shared} of several parties");
}

fn check_agreement(coordinator: &Coordinator, players: &[String]) {
    for (player, view) in players.iter().filter_map(|it| Some((it, coordinator.view(it)?))) {
        assert!(view.members.len() <= 3);
        assert_eq!(view.members.iter().filter(|it| it.player == *player).count(), 1);
        for member in &view.members {
            let theirs = coordinator.view(&member.player).unwrap();
            assert_eq!((&theirs.members, &theirs.queue), (&view.members, &view.queue));
        }
        for guest in &view.invited {
            let invitations = coordinator.view(&guest.player).unwrap().invitations;
            assert!(invitations.iter().any(|it| it.player == view.members[0].player));
        }
        for leader in &view.invitations {
            let invited = coordinator.view(&leader.player).unwrap().invited;
            assert!(invited.iter().any(|it| it.player == *player));
        }
    }
}

/// Says whether it is of more than one party.
fn check_match(world: &World, found: &Match, queued_at: &BTreeMap<String, u64>) -> bool {
    let players = &found.booking.players;
    let views = Vec::from_iter(players.iter().map(|it| world.coordinator.view(it).unwrap()));
    let parties = BTreeSet::from_iter(views.iter().map(|view| {
        assert!(view.members.iter().all(|it| it.room.is_some() && players.contains(&it.player)));
        assert_eq!(view.queue, views[0].queue);
        Vec::from_iter(view.members.iter().map(|it| &it.player))
    }));
    assert_eq!(parties.iter().map(Vec::len).sum::<usize>(), players.len(), "nobody is in it twice");
    let waited = world.now - players.iter().map(|it| queued_at[it]).min().unwrap();
    let sizes = match views[0].queue.as_deref().unwrap() {
        "duel" => 2..=2,
        _ if waited < 20 => 4..=4,
        _ => 2..=4,
    };
    assert!(sizes.contains(&players.len()), "{players:?} after {waited} s");
    let ratings = Vec::from_iter(parties.iter().filter_map(|party| {
        let rated =
            Vec::from_iter(party.iter().filter_map(|&it| world.ratings[it].clone().unwrap()));
        (!rated.is_empty()).then(|| rated.iter().sum::<f64>() / rated.len() as f64)
    }));
    let most = 100.0 + 10.0 * waited as f64;
    assert!(
        ratings.iter().all(|a| ratings.iter().all(|b| a - b <= most)),
        "{ratings:?}, {waited} s"
    );
    parties.len() > 1
}
