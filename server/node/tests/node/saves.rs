//! What is written, when, and with what else.

use pincer_protocol::message::ErrorCode;
use serde_json::Value;

use crate::scripted::{ANY, SAVE_INTERVAL, TICK, Test, mode};

/// `p0` and `p1` in one room, both saved.
fn two_players() -> (Test, [usize; 2]) {
    let mut test = Test::new(9);
    let clients = ["p0", "p1"].map(|player| test.enter(player, ANY));
    test.run(SAVE_INTERVAL);
    assert_eq!((test.owners(), test.disk.len()), (vec!["p0"], 2));
    (test, clients)
}

#[test]
fn a_change_is_written_within_the_interval_and_nothing_else_is() {
    let (mut test, clients) = two_players();
    test.enter("idle", mode("cell"));
    test.run(SAVE_INTERVAL * 3);
    let before = test.node.matchmaker.save_queue().added();
    for (client, owner) in [(clients[0], "p1"), (clients[1], "p0")] {
        test.say(client, "give", Value::Null);
        test.run(SAVE_INTERVAL);
        assert_eq!(test.owners(), [owner]);
    }
    assert_eq!((before, test.node.matchmaker.save_queue().added()), (3, 7));
}

#[test]
fn one_who_leaves_is_saved_at_once_with_the_rest_of_the_room() {
    let (mut test, clients) = two_players();
    test.say(clients[0], "give", Value::Null);
    test.leave(clients[1]);
    test.run_rooms(TICK);
    test.begin_round();
    assert_eq!(
        Vec::from_iter(test.round.iter().map(|batch| batch.transaction().entries.len())),
        [2]
    );
}

#[test]
fn an_outage_keeps_one_save_for_each_character() {
    let (mut test, clients) = two_players();
    for turn in 0..21 {
        test.say(clients[turn % 2], "give", Value::Null);
        test.run_rooms(SAVE_INTERVAL);
        test.begin_round();
        test.end_round(false);
    }
    let save_queue = test.node.matchmaker.save_queue();
    assert!(save_queue.unsaved() == 2 && save_queue.settled() < save_queue.added());
    test.run(TICK);
    let save_queue = test.node.matchmaker.save_queue();
    assert_eq!((test.owners(), save_queue.settled()), (vec!["p1"], save_queue.added()));
}

#[test]
fn rooms_are_written_apart_unless_an_unsaved_character_has_gone_between_them() {
    let (mut test, clients) = two_players();
    test.join("other", 0, mode("cell"));
    test.load(true);
    test.say(clients[0], "give", Value::Null);
    test.join("p1", 0, mode("world"));
    test.run_rooms(SAVE_INTERVAL * 2);
    test.join("p2", 0, mode("world"));
    test.load(true);
    test.run_rooms(SAVE_INTERVAL * 2);
    test.begin_round();
    let players = |batch: &pincer_node::Batch| {
        Vec::from_iter(batch.transaction().entries.into_iter().map(|it| it.player))
    };
    assert_eq!(
        Vec::from_iter(test.round.iter().map(players)),
        [&["other"][..], &["p0", "p1", "p2"]]
    );
}

#[test]
fn a_stale_hero_that_has_traded_takes_its_room_back_to_the_last_save() {
    let (mut test, clients) = two_players();
    let bystander = test.enter("other", mode("cell"));
    test.claimed_elsewhere.insert("p0".into());
    test.say(clients[0], "give", Value::Null);
    test.run(SAVE_INTERVAL * 2);
    assert_eq!(test.error(clients[0]), Some(ErrorCode::Replaced));
    assert_eq!(test.error(clients[1]), Some(ErrorCode::ShuttingDown));
    assert_eq!((test.owners(), test.node.rooms.len()), (vec!["p0"], 1));
    assert!(test.is_seated(bystander));
}

#[test]
fn a_stale_hero_that_has_not_traded_goes_alone() {
    let (mut test, clients) = two_players();
    let third = test.join("p2", 0, ANY);
    test.load(true);
    test.claimed_elsewhere.insert("p2".into());
    test.say(clients[0], "give", Value::Null);
    test.run(SAVE_INTERVAL * 2);
    assert_eq!(test.error(third), Some(ErrorCode::Replaced));
    assert_eq!((test.owners(), test.heroes()), (vec!["p1"], 2));
}

#[test]
fn a_write_to_the_store_takes_along_those_who_have_traded_and_a_read_takes_nobody() {
    let (mut test, clients) = two_players();
    let third = test.enter("p2", ANY);
    test.run(SAVE_INTERVAL);
    let now = test.now;
    test.node.rooms.values_mut().for_each(|room| room.host.checkpoint(now));
    test.say(third, "rename", Value::Null);
    test.say(clients[0], "give", Value::Null);
    let mut sizes_after = |name| {
        test.say(clients[0], name, Value::Null);
        test.run_rooms(TICK);
        test.begin_round();
        let sizes = Vec::from_iter(
            test.round
                .iter()
                .map(|it| it.transaction())
                .map(|it| (it.entries.len(), it.calls.len())),
        );
        test.end_round(true);
        sizes
    };
    assert_eq!([sizes_after("read"), sizes_after("write")], [[(0, 1)], [(2, 1)]]);
    test.run(SAVE_INTERVAL);
    assert!(test.disk.values().any(|character| character.name == "other"));
}

#[test]
fn a_room_that_has_been_rolled_back_writes_nothing_more_to_the_store() {
    let (mut test, clients) = two_players();
    test.claimed_elsewhere.insert("p0".into());
    test.say(clients[0], "give", Value::Null);
    test.run_rooms(SAVE_INTERVAL);
    test.begin_round();
    test.say(clients[1], "write", Value::Null);
    test.run_rooms(TICK);
    assert_eq!(test.node.matchmaker.save_queue().unwritten(), 1);
    test.end_round(true);
    test.say(clients[1], "write", Value::Null);
    test.run_rooms(SAVE_INTERVAL);
    assert_eq!(test.node.matchmaker.save_queue().unwritten(), 0);
}
