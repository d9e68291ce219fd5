use pincer_protocol::message::ErrorCode;

use super::node::{KEEP_EMPTY, KEEP_NEW, Node, TICK};
use super::{ANY, code, mode};
use crate::desk::{NewRoom, Wish};
use crate::session::Ending;

fn create(node: &mut Node, mode: &str, key: Option<&str>) -> Result<String, ErrorCode> {
    let new = NewRoom { mode: Some(mode.into()), is_private: true, key: key.map(String::from) };
    let room = node.desk.create_room(new, node.now);
    node.perform();
    room.map(|room| room.code).map_err(|why| why.code)
}

#[test]
fn the_oldest_room_of_the_mode_with_a_free_seat_fills_first() {
    let mut node = Node::new(9);
    node.enter("town", ANY);
    let lines = ["p0", "p1", "p2"].map(|player| node.enter(player, mode("cell")));
    let codes = lines.map(|line| code(&node, line));
    node.hang_up(lines[2], Ending::Left);
    node.hang_up(lines[1], Ending::Left);
    node.run(TICK);
    for (player, expected) in ["p3", "p4"].into_iter().zip(&codes[1..]) {
        let line = node.enter(player, mode("cell"));
        assert_eq!(code(&node, line), *expected);
    }
}

#[test]
fn a_room_does_not_close_on_a_player_who_is_on_the_way() {
    let mut node = Node::new(9);
    let line = node.join("p0", 0, ANY);
    node.run_rooms(KEEP_NEW * 2);
    node.run(TICK);
    node.hang_up(line, Ending::Left);
    node.run(KEEP_EMPTY - TICK);
    assert_eq!(node.rooms.len(), 1);
    node.run(TICK * 3);
    assert_eq!(node.rooms.len(), 0);
}

#[test]
fn a_mode_that_lasts_for_ever_keeps_only_its_public_rooms() {
    let mut node = Node::new(9);
    let (_unused, private) = (create(&mut node, "world", None), create(&mut node, "world", None));
    let lines = [node.enter("p0", mode("world")), node.enter("p1", Wish::Room(private.unwrap()))];
    let public = code(&node, lines[0]);
    lines.into_iter().for_each(|line| node.hang_up(line, Ending::Left));
    assert_eq!(node.rooms.len(), 3);
    node.run(KEEP_NEW);
    assert_eq!(Vec::from_iter(node.desk.rooms().into_iter().map(|room| room.code)), [public]);
}

#[test]
fn a_mode_that_lasts_for_ever_gives_back_its_overflow_and_its_locked_rooms() {
    let mut node = Node::new(9);
    let lines = Vec::from_iter((0..7).map(|n| node.enter(&format!("p{n}"), mode("world"))));
    let second = code(&node, lines[3]);
    node.say(lines[0], "lock", serde_json::Value::Null);
    lines.into_iter().for_each(|line| node.hang_up(line, Ending::Left));
    node.run(KEEP_EMPTY * 2);
    assert_eq!(Vec::from_iter(node.desk.rooms().into_iter().map(|room| room.code)), [second]);
}

#[test]
fn a_key_names_its_room_for_as_long_as_that_lasts() {
    let mut node = Node::new(1);
    let first = create(&mut node, "town", Some("k"));
    assert_eq!(create(&mut node, "town", Some("k")), first);
    assert_eq!(create(&mut node, "cell", Some("k")), Err(ErrorCode::BadMessage));
    assert_eq!(create(&mut node, "town", Some("other")), Err(ErrorCode::ServerFull));
    node.run(KEEP_NEW);
    assert_ne!(create(&mut node, "town", Some("k")).unwrap(), first.unwrap());
}

#[test]
fn a_failed_room_frees_its_players_and_refuses_those_on_the_way() {
    let mut node = Node::new(1);
    node.enter("p0", ANY);
    let on_the_way = node.join("p1", 0, ANY);
    node.crash(*node.rooms.keys().next().unwrap());
    let again = node.enter("p0", ANY);
    assert_eq!(node.endings[&on_the_way], Some(ErrorCode::Internal));
    assert_eq!(node.desk.room(&code(&node, again)).unwrap().heroes, 1);
}

#[test]
fn a_spectator_is_told_whether_there_is_no_room_or_no_place_in_one() {
    let mut node = Node::new(9);
    let early = node.spectate(ANY);
    node.enter("p0", ANY);
    let lines = [early, node.spectate(ANY), node.spectate(ANY)];
    let errors = lines.map(|line| node.endings.get(&line).copied().flatten());
    assert_eq!(errors, [Some(ErrorCode::RoomNotFound), None, Some(ErrorCode::RoomFull)]);
}
