use pincer_protocol::message::{ErrorCode, NoticeCode};
use serde_json::Value;

use super::node::{GRACE, Node, TICK};
use super::{ANY, beside, code, mode};
use crate::session::{Ending, refusal};

#[test]
fn a_lost_connections_hero_is_held_for_the_grace_period_and_no_longer() {
    let mut node = Node::new(9);
    let first = node.enter("p0", ANY);
    let room = code(&node, first);
    node.hang_up(first, Ending::Lost);
    node.run(GRACE - TICK);
    assert!(node.desk.players(&room).unwrap()[0].away);

    let second = node.resume(first);
    node.run(GRACE * 2);
    assert!(!node.desk.players(&room).unwrap()[0].away, "the first deadline no longer counts");

    node.hang_up(second, Ending::Closed);
    node.run(GRACE + TICK * 2);
    let late = node.resume(second);
    assert_eq!((node.heroes(), node.endings[&late]), (0, Some(ErrorCode::BadResume)));
}

#[test]
fn of_several_resumes_at_once_the_last_wins() {
    let mut node = Node::new(9);
    let first = node.enter("p0", ANY);
    let [second, third] = [(); 2].map(|()| node.resume(first));
    node.run(TICK * 3);
    assert_eq!([first, second].map(|it| node.endings[&it]), [Some(ErrorCode::Replaced); 2]);
    assert_eq!((node.room_of(third).is_some(), node.heroes()), (true, 1));
}

#[test]
fn a_join_that_fails_leaves_the_players_hero_alone() {
    let mut node = Node::new(9);
    let (first, other) = (node.enter("p0", ANY), node.enter("p1", mode("cell")));
    let full = node.join("p0", 0, beside(&node, other));
    let unreadable = node.join("p0", 1, ANY);
    node.load(false);
    node.run(TICK * 5);
    assert_eq!(node.endings[&full], Some(ErrorCode::RoomFull));
    assert_eq!(node.endings[&unreadable], Some(ErrorCode::SaveUnavailable));
    assert_eq!(node.desk.room(&code(&node, first)).unwrap().heroes, 1);
}

#[test]
fn a_second_join_takes_the_only_seat_of_the_only_room_and_ends_the_first_ones_resume() {
    let mut node = Node::new(1);
    let first = node.enter("p0", mode("cell"));
    let second = node.join("p0", 0, mode("cell"));
    node.run_rooms(TICK * 5);
    let (third, stranger) =
        (node.join("p0", 0, beside(&node, second)), node.join("p1", 0, mode("cell")));
    node.run_rooms(TICK * 5);
    let resumed = node.resume(first);
    assert_eq!([first, second].map(|it| node.endings[&it]), [Some(ErrorCode::Replaced); 2]);
    assert_eq!(node.endings[&stranger], Some(ErrorCode::ServerFull));
    assert_eq!(node.endings[&resumed], Some(ErrorCode::BadResume));
    assert_eq!((node.room_of(third).is_some(), node.heroes(), node.loads.len()), (true, 1, 0));
}

#[test]
fn two_joins_that_wait_for_storage_share_one_claim() {
    let mut node = Node::new(9);
    let [first, second] = [(); 2].map(|()| node.join("p0", 0, ANY));
    assert_eq!((node.loads.len(), node.endings[&first]), (1, Some(ErrorCode::Replaced)));
    node.run(TICK * 2);
    assert!(node.room_of(second).is_some());
}

#[test]
fn a_room_that_locks_or_closes_turns_away_those_on_the_way() {
    for (act, error) in [("lock", ErrorCode::RoomLocked), ("close", ErrorCode::RoomClosed)] {
        let mut node = Node::new(9);
        let inside = node.enter("p0", ANY);
        let room = code(&node, inside);
        let (by_code, quick) = (node.join("p1", 0, beside(&node, inside)), node.join("p2", 0, ANY));
        node.say(inside, act, Value::Null);
        node.run(TICK * 6);
        assert_eq!(node.endings[&by_code], Some(error));
        assert_ne!(code(&node, quick), room);
        assert_eq!(node.desk.rooms().len(), if act == "lock" { 2 } else { 1 });
    }
}

#[test]
fn a_party_takes_along_those_who_are_away_or_resuming() {
    let mut node = Node::new(9);
    let [leader, away, resuming] = ["p0", "p1", "p2"].map(|player| node.enter(player, ANY));
    let old_room = code(&node, leader);
    node.hang_up(away, Ending::Lost);
    node.say(leader, "party", "town".into());
    node.run(TICK);
    let resumed = node.resume(resuming);
    node.run(TICK * 5);
    let back = node.resume(away);
    node.run(TICK);

    let new_room = code(&node, leader);
    assert!(new_room != old_room && node.desk.room(&new_room).unwrap().private);
    assert_eq!([resumed, back].map(|line| code(&node, line)), [new_room.clone(), new_room]);
    assert_eq!(node.endings[&resuming], Some(ErrorCode::Replaced));
}

#[test]
fn a_party_that_cannot_be_seated_stays_and_is_told() {
    for (max_rooms, to) in [(9, "cell"), (1, "town")] {
        let mut node = Node::new(max_rooms);
        let lines = ["p0", "p1"].map(|player| node.enter(player, ANY));
        node.say(lines[0], "party", to.into());
        node.run(TICK * 5);
        assert_eq!(node.notices, lines.map(|line| (line, NoticeCode::MoveFailed)));
        assert_eq!((node.desk.rooms().len(), node.heroes()), (1, 2));
    }
}

#[test]
fn a_kick_reaches_a_player_between_two_rooms() {
    for ticks in 1..5 {
        let mut node = Node::new(9);
        let line = node.enter("p0", ANY);
        node.say(line, "party", "cell".into());
        node.run(TICK * ticks);
        assert!(node.desk.kick("p0", refusal(ErrorCode::Kicked), node.now));
        node.perform();
        node.run(TICK * 5);
        assert_eq!((node.endings[&line], node.heroes()), (Some(ErrorCode::Kicked), 0));
        assert!(node.desk.rooms().iter().all(|room| room.heroes == 0));
    }
}
