//! Which room a join gets, and when rooms close.

use pincer_node::{NewRoom, RoomQuery};
use pincer_protocol::message::ErrorCode;

use crate::scripted::{ANY, KEEP_EMPTY, KEEP_NEW, TICK, Test, mode};

fn create(test: &mut Test, mode: &str, key: Option<&str>) -> Result<String, ErrorCode> {
    let new = NewRoom { mode: Some(mode.into()), is_private: true, key: key.map(String::from) };
    let room = test.update(|matchmaker, now| matchmaker.create_room(new, now));
    room.map(|room| room.code).map_err(|why| why.code)
}

#[test]
fn the_oldest_room_of_the_mode_with_a_free_seat_fills_first() {
    let mut test = Test::new(9);
    test.enter("town", ANY);
    let clients = ["p0", "p1", "p2"].map(|player| test.enter(player, mode("cell")));
    let codes = clients.map(|client| test.code(client));
    test.leave(clients[2]);
    test.leave(clients[1]);
    test.run(TICK);
    for (player, expected) in ["p3", "p4"].into_iter().zip(&codes[1..]) {
        let client = test.enter(player, mode("cell"));
        assert_eq!(test.code(client), *expected);
    }
}

#[test]
fn a_room_does_not_close_on_a_player_who_is_on_the_way() {
    let mut test = Test::new(9);
    let client = test.join("p0", 0, ANY);
    test.run_rooms(KEEP_NEW * 2);
    test.run(TICK);
    test.leave(client);
    test.run(KEEP_EMPTY - TICK);
    assert_eq!(test.node.rooms.len(), 1);
    test.run(TICK * 3);
    assert_eq!(test.node.rooms.len(), 0);
}

#[test]
fn a_mode_that_lasts_for_ever_keeps_only_its_public_rooms() {
    let mut test = Test::new(9);
    let (_unused, private) = (create(&mut test, "world", None), create(&mut test, "world", None));
    let clients =
        [test.enter("p0", mode("world")), test.enter("p1", RoomQuery::Code(private.unwrap()))];
    let public = test.code(clients[0]);
    clients.into_iter().for_each(|client| test.leave(client));
    assert_eq!(test.node.rooms.len(), 3);
    test.run(KEEP_NEW);
    assert_eq!(
        Vec::from_iter(test.node.matchmaker.rooms().into_iter().map(|room| room.code)),
        [public]
    );
}

#[test]
fn a_mode_that_lasts_for_ever_gives_back_its_overflow_and_its_locked_rooms() {
    let mut test = Test::new(9);
    let clients = Vec::from_iter((0..7).map(|n| test.enter(&format!("p{n}"), mode("world"))));
    let second = test.code(clients[3]);
    test.say(clients[0], "lock", serde_json::Value::Null);
    clients.into_iter().for_each(|client| test.leave(client));
    test.run(KEEP_EMPTY * 2);
    assert_eq!(
        Vec::from_iter(test.node.matchmaker.rooms().into_iter().map(|room| room.code)),
        [second]
    );
}

#[test]
fn a_key_names_its_room_for_as_long_as_that_lasts() {
    let mut test = Test::new(1);
    let first = create(&mut test, "town", Some("k"));
    assert_eq!(create(&mut test, "town", Some("k")), first);
    assert_eq!(create(&mut test, "cell", Some("k")), Err(ErrorCode::BadMessage));
    assert_eq!(create(&mut test, "town", Some("other")), Err(ErrorCode::ServerFull));
    test.run(KEEP_NEW);
    assert_ne!(create(&mut test, "town", Some("k")).unwrap(), first.unwrap());
}

#[test]
fn a_stop_first_answers_what_players_have_just_sent() {
    let mut test = Test::new(1);
    let client = test.enter("p0", ANY);
    test.say(client, "greet", serde_json::Value::Null);
    test.update(|matchmaker, now| matchmaker.stop(TICK, now));
    test.run(TICK);
    assert_eq!(test.messages, ["hello"]);
    assert_eq!(test.error(client), Some(ErrorCode::ShuttingDown));
}

#[test]
fn a_failed_room_frees_its_players_and_refuses_those_on_the_way() {
    let mut test = Test::new(1);
    test.enter("p0", ANY);
    let on_the_way = test.join("p1", 0, ANY);
    test.node.end_room(*test.node.rooms.keys().next().unwrap(), test.now);
    let again = test.enter("p0", ANY);
    assert_eq!(test.error(on_the_way), Some(ErrorCode::Internal));
    assert_eq!(test.node.matchmaker.room(&test.code(again)).unwrap().heroes, 1);
}

#[test]
fn a_spectator_is_told_whether_there_is_no_room_or_no_place_in_one() {
    let mut test = Test::new(9);
    let early = test.spectate();
    test.enter("p0", ANY);
    let clients = [early, test.spectate(), test.spectate()];
    let errors = clients.map(|client| test.error(client));
    assert_eq!(errors, [Some(ErrorCode::RoomNotFound), None, Some(ErrorCode::RoomFull)]);
}
