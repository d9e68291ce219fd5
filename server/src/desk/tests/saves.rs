use pincer_protocol::message::ErrorCode;
use serde_json::Value;

use super::node::{Node, SAVE_INTERVAL, TICK};
use super::{ANY, mode};
use crate::session::Ending;

/// `p0` and `p1` in one room, both saved.
fn two_players() -> (Node, [u64; 2]) {
    let mut node = Node::new(9);
    let lines = ["p0", "p1"].map(|player| node.enter(player, ANY));
    node.run(SAVE_INTERVAL);
    assert_eq!((node.owners(), node.disk.len()), (vec!["p0"], 2));
    (node, lines)
}

#[test]
fn a_change_is_written_within_the_interval_and_nothing_else_is() {
    let (mut node, lines) = two_players();
    node.enter("idle", mode("cell"));
    node.run(SAVE_INTERVAL * 3);
    let before = node.desk.ledger().added();
    for (line, owner) in [(lines[0], "p1"), (lines[1], "p0")] {
        node.say(line, "give", Value::Null);
        node.run(SAVE_INTERVAL);
        assert_eq!(node.owners(), [owner]);
    }
    assert_eq!((before, node.desk.ledger().added()), (3, 7));
}

#[test]
fn one_who_leaves_is_saved_at_once_with_the_rest_of_the_room() {
    let (mut node, lines) = two_players();
    node.say(lines[0], "give", Value::Null);
    node.hang_up(lines[1], Ending::Left);
    node.run_rooms(TICK);
    node.begin_round();
    assert_eq!(Vec::from_iter(node.round.iter().map(|batch| batch.saves.len())), [2]);
}

#[test]
fn an_outage_keeps_one_save_for_each_character() {
    let (mut node, lines) = two_players();
    for turn in 0..21 {
        node.say(lines[turn % 2], "give", Value::Null);
        node.run_rooms(SAVE_INTERVAL);
        node.begin_round();
        node.end_round(|| false);
    }
    let ledger = node.desk.ledger();
    assert!(ledger.unsaved() == 2 && ledger.settled() < ledger.added());
    node.run(TICK);
    let ledger = node.desk.ledger();
    assert_eq!((node.owners(), ledger.settled()), (vec!["p1"], ledger.added()));
}

#[test]
fn rooms_are_written_apart_unless_an_unsaved_character_has_gone_between_them() {
    let (mut node, lines) = two_players();
    node.join("other", 0, mode("cell"));
    node.load(true);
    node.say(lines[0], "give", Value::Null);
    node.join("p1", 0, mode("world"));
    node.run_rooms(SAVE_INTERVAL * 2);
    node.join("p2", 0, mode("world"));
    node.load(true);
    node.run_rooms(SAVE_INTERVAL * 2);
    node.begin_round();
    let players = |batch: &crate::desk::Batch| {
        Vec::from_iter(batch.saves.iter().map(|it| it.0.player.to_string()))
    };
    assert_eq!(
        Vec::from_iter(node.round.iter().map(players)),
        [&["other"][..], &["p0", "p1", "p2"]]
    );
}

#[test]
fn a_stale_hero_that_has_traded_takes_its_room_back_to_the_last_save() {
    let (mut node, lines) = two_players();
    let bystander = node.enter("other", mode("cell"));
    node.claimed_elsewhere.insert("p0".into());
    node.say(lines[0], "give", Value::Null);
    node.run(SAVE_INTERVAL * 2);
    assert_eq!(node.endings[&lines[0]], Some(ErrorCode::Replaced));
    assert_eq!(node.endings[&lines[1]], Some(ErrorCode::ShuttingDown));
    assert_eq!((node.owners(), node.rooms.len()), (vec!["p0"], 1));
    assert!(node.room_of(bystander).is_some());
}

#[test]
fn a_stale_hero_that_has_not_traded_goes_alone() {
    let (mut node, lines) = two_players();
    let third = node.join("p2", 0, ANY);
    node.load(true);
    node.claimed_elsewhere.insert("p2".into());
    node.say(lines[0], "give", Value::Null);
    node.run(SAVE_INTERVAL * 2);
    assert_eq!(node.endings[&third], Some(ErrorCode::Replaced));
    assert_eq!((node.owners(), node.heroes()), (vec!["p1"], 2));
}

#[test]
fn a_write_to_the_store_takes_along_those_who_have_traded_and_a_read_takes_nobody() {
    let (mut node, lines) = two_players();
    let third = node.enter("p2", ANY);
    node.run(SAVE_INTERVAL);
    let now = node.now;
    node.rooms.values_mut().for_each(|room| room.keeper.checkpoint(now));
    node.say(third, "rename", Value::Null);
    node.say(lines[0], "give", Value::Null);
    let mut sizes_after = |name| {
        node.say(lines[0], name, Value::Null);
        node.run_rooms(TICK);
        node.begin_round();
        let sizes = Vec::from_iter(node.round.iter().map(|it| (it.saves.len(), it.calls.len())));
        node.end_round(|| true);
        sizes
    };
    assert_eq!([sizes_after("read"), sizes_after("write")], [[(0, 1)], [(2, 1)]]);
    node.run(SAVE_INTERVAL);
    assert!(node.disk.values().any(|character| character.name == "other"));
}

#[test]
fn a_room_that_has_been_rolled_back_writes_nothing_more_to_the_store() {
    let (mut node, lines) = two_players();
    node.claimed_elsewhere.insert("p0".into());
    node.say(lines[0], "give", Value::Null);
    node.run_rooms(SAVE_INTERVAL);
    node.begin_round();
    node.say(lines[1], "write", Value::Null);
    node.run_rooms(TICK);
    assert_eq!(node.desk.ledger().unwritten(), 1);
    node.end_round(|| true);
    node.say(lines[1], "write", Value::Null);
    node.run_rooms(SAVE_INTERVAL);
    assert_eq!(node.desk.ledger().unwritten(), 0);
}
