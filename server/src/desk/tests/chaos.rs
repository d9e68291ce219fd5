//! Everything at once, in a random order.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use serde_json::Value;

use super::node::{GRACE, KEEP_NEW, Node, SAVE_INTERVAL, TICK};
use super::{ANY, mode};
use crate::desk::Wish;
use crate::session::{Ending, refusal};

const PLAYERS: [&str; 5] = ["p0", "p1", "p2", "p3", "p4"];

#[test]
fn the_coin_is_never_doubled_or_lost_and_every_connection_and_seat_is_accounted_for() {
    for seed in 0..20 {
        println!("seed {seed}");
        let (mut node, mut random) = (Node::new(4), StdRng::seed_from_u64(seed));
        node.enter("p0", ANY);
        node.run(SAVE_INTERVAL);
        for _ in 0..3000 {
            act(&mut node, &mut random);
            assert!(node.heroes() <= PLAYERS.len());
        }

        node.run(TICK * 10);
        (0..node.visits.len() as u64).for_each(|line| node.hang_up(line, Ending::Lost));
        node.run(GRACE + KEEP_NEW);
        assert_eq!((node.owners().len(), node.desk.ledger().unsaved()), (1, 0));
        assert_eq!(node.endings.len(), node.visits.len(), "a connection was dropped in silence");
        assert_eq!((node.desk.rooms(), node.desk.players.len()), (vec![], 0));
    }
}

fn act(node: &mut Node, random: &mut StdRng) {
    let player = *PLAYERS.choose(random).unwrap();
    let theirs = (0..).zip(&node.visits).filter(|(_, visit)| visit.0 == player);
    let line = theirs.map(|(line, _)| line).filter(|&line| node.room_of(line).is_some()).last();
    match (random.random_range(0..100), line) {
        (0..6, None) | (0, _) => {
            let room = node.rooms.values().choose(random).map(|it| Wish::Room(it.code.clone()));
            let wishes = [ANY, ANY, mode("cell"), room.unwrap_or(ANY)];
            // A second character of `p0` would start with a second coin.
            let slot = u8::from(player != "p0" && random.random_bool(0.1));
            node.join(player, slot, wishes.choose(random).unwrap().clone());
        }
        (1, Some(line)) => node.hang_up(line, Ending::Left),
        (2, Some(line)) => node.hang_up(line, Ending::Lost),
        (3..6, Some(line)) => node.say(line, "go", Value::Null),
        (6, Some(line)) => {
            node.say(line, ["party", "lock", "close"].choose(random).unwrap(), "town".into());
        }
        (7..9, _) => {
            let last = node.visits.iter().rposition(|visit| visit.0 == player);
            last.map(|line| node.resume(line as u64));
        }
        (9, _) if random.random_bool(0.3) => {
            node.desk.kick(player, refusal(pincer_protocol::message::ErrorCode::Kicked), node.now);
            node.perform();
        }
        (10..40, Some(line)) => node.say(line, "give", Value::Null),
        (40..50, _) => drop(node.load(random.random_bool(0.9))),
        (50..52, _) => node.begin_round(),
        (52..54, _) => node.end_round(|| random.random_bool(0.6)),
        _ => {
            node.now += TICK;
            node.rooms.keys().copied().choose(random).into_iter().for_each(|id| node.tick(id));
        }
    }
}
