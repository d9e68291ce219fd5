//! Deterministic simulation: a node, its successors and their players, with everything going wrong, from a seed.
//!
//! All of this crate, the rooms, the recorder and the SQLite store are the real ones. Only the
//! tasks, the network and the clock are stood in for. [`faults`] has what may go wrong, and
//! [`checks`] the rules that must hold.
//!
//! `PINCER_SIMULATION_SEEDS` names one seed, or a range such as `0..1000`.

mod checks;
mod client;
mod database;
mod faults;
mod game;
mod network;
mod player;
mod server;

use std::ops::Range;
use std::panic::catch_unwind;
use std::time::Duration;

use rand::RngExt;

use self::database::{Database, Saves};
use self::faults::{Fate, Fault, STEP, Tally};
use self::game::EDITIONS;
use self::player::Player;
use self::server::Server;

const SEEDS: &str = "PINCER_SIMULATION_SEEDS";
const USUAL_SEEDS: Range<u64> = 0..4;
const PLAYERS: usize = 7;
/// Long enough for pings to find a black hole.
const PLAY: Duration = Duration::from_secs(40);
/// For every connection, grace period and empty room to time out.
const WIND_DOWN: Duration = Duration::from_secs(60);

#[test]
fn every_rule_holds_whatever_goes_wrong() {
    let (mut total, mut failed) = (Tally::new(), Vec::new());
    for seed in chosen_seeds().unwrap_or(USUAL_SEEDS) {
        match catch_unwind(|| Simulation::new(seed).run(PLAY)) {
            Ok(tally) => {
                tally.into_iter().for_each(|(what, n)| *total.entry(what).or_default() += n);
            }
            Err(_) => {
                eprintln!(
                    "To see that again: {SEEDS}={seed} cargo test --workspace --test node chaos"
                );
                failed.push(seed);
            }
        }
    }
    println!("{total:#?}");
    assert_eq!(failed, [0; 0], "these seeds fail");
    if chosen_seeds().is_none() {
        check_nothing_was_left_out(&total);
    }
}

#[test]
fn a_seed_decides_the_whole_run() {
    let run = |seed| Simulation::new(seed).run(PLAY / 8);
    let first = run(1);
    assert_eq!(first, run(1));
    assert_ne!(first, run(2));
}

fn chosen_seeds() -> Option<Range<u64>> {
    let chosen = std::env::var(SEEDS).ok()?;
    let number = |text: &str| text.parse().expect("a seed, or a range such as 0..1000");
    Some(match chosen.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&chosen)..number(&chosen) + 1,
    })
}

/// A run in which nobody got in would break no rule.
fn check_nothing_was_left_out(total: &Tally) {
    let faults = Fault::ALL.map(|fault| format!("{fault:?}"));
    let events = [
        "changes of map",
        "coins fetched from the store",
        "letters delivered",
        "moves between rooms",
        "resumes",
        "rooms restored",
        "rooms set aside",
        "skipped snapshots",
        "snapshots checked",
        "ticks replayed",
        "transactions",
    ];
    for what in faults.iter().map(String::as_str).chain(events) {
        assert!(total.get(what) > Some(&0), "the usual seeds have no {what}");
    }
}

struct Simulation {
    fate: Fate,
    database: Database,
    server: Server,
    /// The node before it, until that has stopped.
    predecessor: Option<Server>,
    players: [Player; PLAYERS],
    /// From every life of the node.
    last_saves: Saves,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut fate = Fate::new(seed);
        let mut database = Database::new(&fate);
        let server = Server::start(database.connect(), 0, &mut fate);
        let (predecessor, players, last_saves) = Default::default();
        Self { fate, database, server, predecessor, players, last_saves }
    }

    fn run(mut self, play: Duration) -> Tally {
        let end = self.fate.now + play;
        while self.fate.now < end {
            self.step();
        }

        self.fate.is_calm = true;
        self.players.iter().for_each(Player::cut_every_link);
        while !self.server.is_idle() || self.predecessor.is_some() {
            assert!(
                self.fate.now < end + WIND_DOWN,
                "every seat comes back, and every room closes"
            );
            self.step();
        }
        self.last_saves.append(&mut self.server.last_saves);
        let stored = self.database.close();
        let may_lose_saves = [Fault::Crash, Fault::RivalClaim, Fault::Deletion];
        if !may_lose_saves.iter().any(|&fault| self.fate.has_struck(fault)) {
            assert_eq!(stored, self.last_saves, "no save is lost");
        }
        self.fate.tally
    }

    fn step(&mut self) {
        let Self { fate, database, server, predecessor, players, .. } = self;
        fate.now += STEP;
        database.step(fate);
        for player in players {
            player.step(server, fate);
            let Some(id) = &player.token else { continue };
            if fate.strikes_every(Fault::Kick, 60.0) {
                server.kick(id, fate.now);
            }
            if !fate.is_calm && fate.every(5.0) && database.post(id, fate) {
                server.tell_of_mail(id, fate.now);
            }
        }
        server.step(database, predecessor.as_ref(), fate);
        if let Some(old) = predecessor {
            old.step(database, None, fate);
        }

        if let Some(old) = predecessor.take_if(|old| old.has_stopped(fate)) {
            self.end(old, false);
        } else if fate.strikes_every(Fault::Crash, 40.0) {
            self.players.iter().for_each(Player::cut_every_link);
            self.predecessor.take().into_iter().for_each(|old| self.end(old, true));
            let old = self.replace_server();
            self.end(old, true);
        } else if predecessor.is_some() {
            // Nodes are restarted in turn.
        } else if server.has_stopped(fate) {
            let old = self.replace_server();
            self.end(old, false);
        } else if fate.strikes_every(Fault::Restart, 30.0) {
            server.stop(fate.now);
        } else if fate.strikes_every(Fault::HandOver, 15.0) {
            server.stop(fate.now);
            self.predecessor = Some(self.replace_server());
        }
    }

    /// Starts the next node, often with another edition of the game, and returns the last.
    fn replace_server(&mut self) -> Server {
        let fate = &mut self.fate;
        let edition = if fate.chance(0.5) { 0 } else { fate.random.random_range(0..EDITIONS) };
        std::mem::replace(&mut self.server, Server::start(self.database.connect(), edition, fate))
    }

    fn end(&mut self, mut old: Server, is_killed: bool) {
        let unwritten = if is_killed { Vec::new() } else { old.stop_waiting() };
        self.database.disconnect(&old.store, &unwritten, &mut self.fate);
        self.last_saves.append(&mut old.last_saves);
        old.kill(&mut self.fate);
    }
}
