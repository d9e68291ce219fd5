//! Lost connections, second joins and parties.

use pincer_node::refusal;
use pincer_protocol::message::{ErrorCode, NoticeCode};
use serde_json::Value;

use crate::scripted::{ANY, GRACE, TICK, Test, mode};

#[test]
fn a_lost_connections_hero_is_held_for_the_grace_period_and_no_longer() {
    let mut test = Test::new(9);
    let first = test.enter("p0", ANY);
    let is_away = |test: &Test| test.node.matchmaker.players("").next().unwrap().away;
    test.cut(first);
    test.run(GRACE - TICK);
    assert!(is_away(&test));

    let second = test.resume(first);
    test.run(GRACE * 2);
    assert!(!is_away(&test), "the first deadline no longer counts");

    test.cut(second);
    test.run(GRACE + TICK * 2);
    let late = test.resume(second);
    assert_eq!((test.heroes(), test.error(late)), (0, Some(ErrorCode::BadResume)));
}

#[test]
fn of_several_resumes_at_once_the_last_wins() {
    let mut test = Test::new(9);
    let first = test.enter("p0", ANY);
    let [second, third] = [(); 2].map(|()| test.resume(first));
    test.run(TICK * 3);
    assert_eq!([first, second].map(|it| test.error(it)), [Some(ErrorCode::Replaced); 2]);
    assert_eq!((test.is_seated(third), test.heroes()), (true, 1));
}

#[test]
fn a_join_that_fails_leaves_the_players_hero_alone() {
    let mut test = Test::new(9);
    let (first, other) = (test.enter("p0", ANY), test.enter("p1", mode("cell")));
    let full = test.join("p0", 0, test.beside(other));
    let unreadable = test.join("p0", 1, ANY);
    test.load(false);
    test.run(TICK * 5);
    assert_eq!(test.error(full), Some(ErrorCode::RoomFull));
    assert_eq!(test.error(unreadable), Some(ErrorCode::SaveUnavailable));
    assert_eq!(test.node.matchmaker.room(&test.code(first)).unwrap().heroes, 1);
}

#[test]
fn a_second_join_takes_the_only_seat_of_the_only_room_and_ends_the_first_ones_resume() {
    let mut test = Test::new(1);
    let first = test.enter("p0", mode("cell"));
    let second = test.join("p0", 0, mode("cell"));
    test.run_rooms(TICK * 5);
    let (third, stranger) =
        (test.join("p0", 0, test.beside(second)), test.join("p1", 0, mode("cell")));
    test.run_rooms(TICK * 5);
    let resumed = test.resume(first);
    assert_eq!([first, second].map(|it| test.error(it)), [Some(ErrorCode::Replaced); 2]);
    assert_eq!(test.error(stranger), Some(ErrorCode::ServerFull));
    assert_eq!(test.error(resumed), Some(ErrorCode::BadResume));
    assert_eq!((test.is_seated(third), test.heroes(), test.node.loads.len()), (true, 1, 0));
}

#[test]
fn two_joins_that_wait_for_storage_share_one_claim() {
    let mut test = Test::new(9);
    let [first, second] = [(); 2].map(|()| test.join("p0", 0, ANY));
    assert_eq!((test.node.loads.len(), test.error(first)), (1, Some(ErrorCode::Replaced)));
    test.run(TICK * 2);
    assert!(test.is_seated(second));
}

#[test]
fn a_room_that_locks_or_closes_turns_away_those_on_the_way() {
    for (act, error) in [("lock", ErrorCode::RoomLocked), ("close", ErrorCode::RoomClosed)] {
        let mut test = Test::new(9);
        let inside = test.enter("p0", ANY);
        let room = test.code(inside);
        let (by_code, quick) = (test.join("p1", 0, test.beside(inside)), test.join("p2", 0, ANY));
        test.say(inside, act, Value::Null);
        test.run(TICK * 6);
        assert_eq!(test.error(by_code), Some(error));
        assert_ne!(test.code(quick), room);
        assert_eq!(test.node.matchmaker.rooms().len(), if act == "lock" { 2 } else { 1 });
    }
}

#[test]
fn a_party_takes_along_those_who_are_away_or_resuming() {
    let mut test = Test::new(9);
    let [leader, away, resuming] = ["p0", "p1", "p2"].map(|player| test.enter(player, ANY));
    let old_room = test.code(leader);
    test.cut(away);
    test.say(leader, "party", "town".into());
    test.run(TICK);
    let resumed = test.resume(resuming);
    test.run(TICK * 5);
    let back = test.resume(away);
    test.run(TICK);

    let new_room = test.code(leader);
    assert!(new_room != old_room && test.node.matchmaker.room(&new_room).unwrap().private);
    assert_eq!([resumed, back].map(|client| test.code(client)), [new_room.clone(), new_room]);
    assert_eq!(test.error(resuming), Some(ErrorCode::Replaced));
}

#[test]
fn a_party_that_cannot_be_seated_stays_and_is_told() {
    for (max_rooms, to) in [(9, "cell"), (1, "town")] {
        let mut test = Test::new(max_rooms);
        let clients = ["p0", "p1"].map(|player| test.enter(player, ANY));
        test.say(clients[0], "party", to.into());
        test.run(TICK * 5);
        assert_eq!(test.notices, clients.map(|client| (client, NoticeCode::MoveFailed)));
        assert_eq!((test.node.matchmaker.rooms().len(), test.heroes()), (1, 2));
    }
}

#[test]
fn a_kick_reaches_a_player_between_two_rooms() {
    for ticks in 1..5 {
        let mut test = Test::new(9);
        let client = test.enter("p0", ANY);
        test.say(client, "party", "cell".into());
        test.run(TICK * ticks);
        assert!(test.update(|it, now| it.kick("p0", refusal(ErrorCode::Kicked), now)));
        test.run(TICK * 5);
        assert_eq!((test.error(client), test.heroes()), (Some(ErrorCode::Kicked), 0));
        assert!(test.node.matchmaker.rooms().iter().all(|room| room.heroes == 0));
    }
}
