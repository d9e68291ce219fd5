//! What a room that persists finishes before it is stored, and whom it waits for afterwards.

use std::time::Duration;

use pincer_node::{Comeback, NewRoom};
use pincer_protocol::message::{ErrorCode, NoticeCode};
use pincer_store::{Batch, Claim, Reply, Saved, TakenRoom, TakenSeat};
use serde_json::Value;

use crate::driver::credentials;
use crate::scripted::{ANY, GRACE, TICK, Test, mode};

const PATIENCE: Duration = Duration::from_secs(1);

fn stop(test: &mut Test) {
    test.update(|matchmaker, now| matchmaker.stop(PATIENCE, now));
}

/// All that storage has not been given, once the rooms have ended.
fn unwritten(test: &mut Test) -> Vec<Batch> {
    test.run_rooms(PATIENCE + TICK);
    assert!(test.node.rooms.is_empty());
    test.node.matchmaker.close_save_queue().iter().map(|it| it.transaction()).collect()
}

/// Stops the node, and gives its one room to the next. `banned` has been banned meanwhile.
fn restart(test: &mut Test, banned: &str) {
    let comeback = replace_node(test, banned);
    test.update(|matchmaker, now| matchmaker.restore(comeback, now)).unwrap();
}

fn replace_node(test: &mut Test, banned: &str) -> Comeback {
    stop(test);
    let Batch { entries, mut rooms, .. } = unwritten(test).remove(0);
    let room = rooms.remove(0);
    let seats = room.seats.into_iter().map(|seat| {
        let saved = entries.iter().find(|it| it.player == seat.player).map(|it| it.save.clone());
        let (claim, is_banned) = (Claim { epoch: seat.epoch, saved }, seat.player == banned);
        TakenSeat { player: seat.player, slot: seat.slot, claim, request: seat.request, is_banned }
    });
    let (image, seats) = (Ok(room.image.to_string()), seats.collect());
    let taken = TakenRoom { id: room.id, code: room.code, listing: room.listing, image, seats };
    test.node = Test::new(9).node;
    let game = test.node.matchmaker.blueprint().clone();
    Comeback::new(taken, game, Duration::ZERO, credentials)
}

#[test]
fn a_player_who_stops_watching_one_room_keeps_their_hero_in_a_restored_one() {
    let mut test = Test::new(9);
    // It takes the code that the next node will give its own first room.
    let first = NewRoom { mode: None, is_private: true, key: None };
    test.update(|matchmaker, now| matchmaker.create_room(first, now)).unwrap();
    let [_, hero] = ["p0", "p1"].map(|player| test.enter(player, mode("run")));
    let comeback = replace_node(&mut test, "");
    // Both nodes give p1 their second seat.
    test.enter("p2", ANY);
    let watcher = test.connect(|join| (join.spectate, join.token) = (true, Some("p1".into())));
    test.run(TICK);
    assert_eq!(test.error(watcher), None);
    test.update(|matchmaker, now| matchmaker.restore(comeback, now)).unwrap();
    test.leave(watcher);
    test.run(TICK * 3);
    let hero = test.resume(hero);
    test.run(TICK);
    assert!(test.is_seated(hero));
}

#[test]
fn a_party_that_is_on_its_way_is_stored_whole_in_one_room() {
    for ticks in 0..6 {
        let mut test = Test::new(9);
        let [leader, _] = ["p0", "p1"].map(|player| test.enter(player, mode("run")));
        test.say(leader, "party", "run".into());
        test.run_rooms(TICK * ticks);
        stop(&mut test);
        let rooms = unwritten(&mut test).into_iter().flat_map(|batch| batch.rooms);
        let sizes = Vec::from_iter(rooms.map(|room| room.seats.len()).filter(|&size| size > 0));
        assert_eq!(sizes, [2], "after {ticks} ticks");
    }
}

#[test]
fn a_room_waits_for_the_stores_answer_but_not_for_ever() {
    for is_answered in [true, false] {
        let mut test = Test::new(9);
        let client = test.enter("p0", mode("run"));
        test.say(client, "add", Value::Null);
        stop(&mut test);
        test.run_rooms(PATIENCE / 2);
        assert_eq!(test.error(client), None);
        if is_answered {
            let saved = || Saved::Written { deleted: Vec::new(), replies: vec![Ok(Reply::Sum(1))] };
            let round = test.node.matchmaker.begin_round().into_iter();
            test.update(|it, now| it.end_round(round.map(|it| (it, Ok(saved()))).collect(), now));
            test.run_rooms(TICK);
            assert_eq!(test.error(client), Some(ErrorCode::ShuttingDown));
        }
        let [Batch { entries, calls, rooms, .. }] = &unwritten(&mut test)[..] else { panic!() };
        assert_eq!([entries.len(), rooms.len(), calls.len()], [1, 1, usize::from(!is_answered)]);
    }
}

#[test]
fn nobody_waits_for_a_player_who_was_away_at_the_stop_or_is_banned() {
    for (is_away, banned, waits) in [(false, "", true), (true, "", false), (false, "p1", false)] {
        let mut test = Test::new(9);
        let [first, second] = ["p0", "p1"].map(|player| test.enter(player, mode("run")));
        if is_away {
            test.cut(second);
            test.run(TICK * 2);
        }
        restart(&mut test, banned);
        let first = test.resume(first);
        test.run(GRACE * 3 / 4);
        assert_eq!(test.notices.contains(&(first, NoticeCode::Waiting)), waits);
        let second = test.resume(second);
        test.run(TICK);
        assert_eq!(test.is_seated(second), banned.is_empty());
    }
}

#[test]
fn an_empty_room_that_is_kept_alive_still_is_after_a_restart() {
    let mut test = Test::new(9);
    let client = test.enter("p0", mode("run"));
    let code = test.code(client);
    test.leave(client);
    test.run(TICK * 5);
    restart(&mut test, "");
    test.run(Duration::from_secs(10));
    let next = test.enter("p1", mode("run"));
    assert_eq!(test.code(next), code);
}
