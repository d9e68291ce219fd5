//! Literal bytes, worked out from the protocol's page.

use pincer_protocol::encode::{Encoder, Texts, View};
use pincer_protocol::message::ClientMessage;
use pincer_protocol::movement::Rush;
use pincer_protocol::*;

use crate::replication::Client;
use crate::toy::{COIN, entity, writer};
use crate::{hex, unhex};

/// The worked example in `docs/protocol.md`.
pub(crate) const EXAMPLE: [&str; 4] = [
    "02 00  01 00  00 00 01 01  03  15
     01 0c  01 70 50 10 64  07 a0 50 54 20 1e 01
     02 05  01 03 61 64 61
     01 09 80 70 80 50 80 08 00 00 00  02 04 67 10 bf f2",
    "02 02  01  4c 01 10  3d 08
     01 0a 80 78 80 50 80 08 00 80 10 00",
    "02 02  02  c4 10 19 04  08  11 06 96 50 01 07 05 00",
    "02 02  02  44  12  05 10 07 0e 7b226e616d65223a22526578227d
     01 0a 80 88 01 80 50 00 00 80 10 00  03 05 80 80 01 00 02  04 02 01 18
     05 16 15 7b226669656c6473223a7b2277617665223a327d7d",
];

/// Two snapshots from a later release, with a field, a state, records and bytes that are unknown.
pub(crate) const FROM_THE_FUTURE: [&str; 2] = [
    "02 00  01 00  00 00 01 01  03  19
     63 02 aa bb
     01 0a  07 10 20 d8 20 09 1e 01 ac 02
     14 07  10 20 01 07 cc dd ee
     63 01 00  01 08 01 02 03 00 00 00 aa bb",
    "02 01  02  4c 80 20 05  0e 63 00  05 0a 07 07 7b2278223a317d aa
     03 04 02 00 01 aa  04 05 81 02 09 0a aa  05 04 02 7b7d aa",
];

/// Frames that a new replica of a 16×8 map must refuse, each with the cause.
pub(crate) const BAD: [(&str, &str); 17] = [
    ("01 01 00 00 00", "the frame is not a snapshot"),
    ("02 00 01 00 00 00 02 01 0f 00", "the frame ends too soon"),
    ("02 00 01 00 00 00 01 01 03 04 01 05 07 00", "the frame ends too soon"),
    ("02 ff ff ff ff 7f", "a varint is over 32 bits"),
    ("02 00 01 00 01 00 02 01 0f 00 00", "the view is not on the map"),
    ("02 00 01 00 00 00 ff ff ff ff 0f ff ff ff ff 0f", "the view is not on the map"),
    ("02 01", "a view is kept before it was sent"),
    ("02 00 01 00 00 00 01 01 00", "a cell changes before it was sent whole"),
    (
        "02 00 01 00 00 00 01 01 03 0a 01 08 07000000 07000000",
        "an entity is added to its cell twice",
    ),
    ("02 00 01 00 00 00 01 01 03 05 02 03 07 01 61", "a name or details are nobody's"),
    ("02 00 01 00 00 00 01 01 03 06 05 04 07 02 7b7d", "a name or details are nobody's"),
    ("02 00 01 00 00 00 01 01 03 00 05 03 02 5b5d", "details are not a JSON object"),
    (
        "02 00 01 00 00 00 01 01 03 00 06 02 01 7b",
        "bad JSON: EOF while parsing an object at line 1 column 1",
    ),
    ("02 00 01 00 00 00 01 01 03 00 03 06 82808010 00 01", "the hero is on no map"),
    ("02 00 01 00 00 00 01 01 03 04 03 02 40 00", "a door is in no tile"),
    ("02 00 01 00 00 00 01 01 03 00 01 09 81808008 00 00 00 00 00", "the hero is on no map"),
    (
        "02 00 01 00 00 00 01 01 03 00 02 04 01 00 00 00",
        "the replica's checksum is 0x00000000, and the server's is 0x00000001",
    ),
];

#[test]
fn the_worked_example_is_what_the_encoder_writes() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, writer());
    let (mut hero, mut grunt) = (entity(1, 0, 3.5, 2.5), entity(7, 1, 5.0, 2.5));
    (hero.health, grunt.health, grunt.facing) = (100, 30, Angle::from_degrees(180.0));
    let mut client = Client::new(&grid, hero.at);
    for (tick, expected) in (1..).zip(EXAMPLE) {
        let mut events = Vec::new();
        if tick == 3 {
            grunt.health -= 5;
            let hit = EventKind::Hit { by: hero.id, target: grunt.id, damage: 5, ability: 0 };
            events.push(Event::new(grunt.at, hit));
        }
        let mut own = OwnHero::default();
        (own.motion.at, own.step) = (hero.at, TILE / 4);
        let details = (tick == 4).then_some((grunt.id, r#"{"name":"Rex"}"#));
        if tick == 4 {
            (own.step, own.ready_at[0]) = (0, 24);
            own.rush = Some(Rush::new(Vec2::new(2 * TILE, 0), 2));
            client.viewer.room = Some(r#"{"fields":{"wave":2}}"#.into());
        }
        (client.viewer.own, client.viewer.ack) = (Some(own), tick - 1);
        let names = [(hero.id, "ada")];
        client.receive(
            &encoder
                .begin(tick, [View::Around(hero.at)])
                .names(Texts::from_iter(names))
                .details(Texts::from_iter(details))
                .finish([grunt, hero], &events, [], []),
        );
        assert_eq!(hex(&client.message), hex(&unhex(expected)), "tick {tick}");
        assert_eq!(Vec::from_iter(client.replica.entities()), [hero, grunt]);
        hero.at.x += TILE / 4;
        grunt.at.x -= 5 * TILE / 32;
    }
}

#[test]
fn each_code_of_a_move_is_these_bytes() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    let mut crowd = Vec::from_iter((1..=27).map(|id| entity(id, 1, 4.0, 4.0)));
    client.receive(&encoder.begin(1, [View::Around(Vec2::ZERO)]).finish(
        crowd.clone(),
        &[],
        [],
        [],
    ));

    for (index, sixty_fourths) in [63, 1, 56, 8].into_iter().enumerate() {
        crowd[index].facing = Angle(sixty_fourths << 10);
    }
    crowd[0].at += Vec2::new(1, -1) * (TILE / 32);
    crowd[1].at += Vec2::new(-8, 7) * (TILE / 32);
    crowd.remove(4);
    client.receive(&encoder.begin(2, [View::Around(Vec2::ZERO)]).finish(
        crowd.clone(),
        &[],
        [],
        [],
    ));
    // Codes: 9 2, 10 13 0 15, 11 0 4, 12 (a list) 4, 14, then runs of 18 and 4.
    assert_eq!(hex(&client.message), hex(&unhex("02 01 01  29 da f0 0b c4 0408 e4 ff 1f")));
    assert_eq!(Vec::from_iter(client.replica.entities()), crowd);
}

#[test]
fn a_hero_that_walks_straight_is_not_sent_however_its_inputs_bunch() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    let mut has_record = Vec::new();
    for (tick, ack) in (1..).zip([0, 2, 3, 3, 6, 7]) {
        let mut own = OwnHero::default();
        own.motion.at = Vec2::new(TILE, TILE) + Vec2::new(701, -33) * ack;
        (client.viewer.own, client.viewer.ack) = ((tick < 6).then_some(own), ack as u32);
        client.receive(&encoder.begin(tick, [View::Around(Vec2::ZERO)]).finish([], &[], [], []));
        assert_eq!(client.replica.own_hero(), client.viewer.own);
        has_record.push(client.message.len() > 3);
    }
    assert_eq!(has_record, [true, true, false, false, false, true]);
}

#[test]
fn state_is_sent_when_it_changes_and_costs_nothing_between() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    let grunt = entity(7, 1, 4.0, 4.0);
    let mut tick = 0;
    let mut send = |object: Option<&str>, ready_at: u32| {
        tick += 1;
        let mut own = OwnHero::default();
        own.ready_at[2] = ready_at;
        let viewer = &mut client.viewer;
        (viewer.own, viewer.room, viewer.own_details) =
            (Some(own), object.map(Into::into), object.map(Into::into));
        let details = object.map(|json| (grunt.id, json));
        client.receive(
            &encoder.begin(tick, [View::default()]).details(Texts::from_iter(details)).finish(
                [grunt],
                &[],
                [],
                [],
            ),
        );
        hex(&client.message)
    };
    let (object, quiet) = (Some(r#"{"a":1}"#), "020100");
    send(None, 0);
    assert_eq!(send(None, 0), quiet);
    let set = "02 01 02 04  0b 05 09 07 07 7b2261223a317d
               04 02 04 63  05 08 07 7b2261223a317d  06 08 07 7b2261223a317d";
    assert_eq!(send(object, 99), hex(&unhex(set)));
    assert_eq!(send(object, 99), quiet);
    let cleared = "02 01 02 04  06 05 04 07 02 7b7d  04 02 04 00  05 03 02 7b7d  06 03 02 7b7d";
    assert_eq!(send(None, 0), hex(&unhex(cleared)));
    assert_eq!(send(None, 0), quiet);
}

#[test]
fn pickups_and_events_by_nobody_are_these_bytes() {
    let (hero, target) = (EntityId(1), EntityId(7));
    for (kind, bytes) in [
        (EventKind::Hurt { by: None, target, damage: 5, ability: None }, "12 06 2040 00 07 05 00"),
        (
            EventKind::Heal { by: Some(hero), target, amount: 5, ability: Some(0) },
            "13 06 2040 01 07 05 01",
        ),
        (EventKind::Death { by: None, target }, "14 04 2040 00 07"),
        (EventKind::Pickup { by: hero, target, kind: COIN }, "16 05 2040 01 07 04"),
    ] {
        let grid = Grid::new(8, 8).unwrap();
        let mut encoder = Encoder::new(&grid, TILE, writer());
        let mut client = Client::new(&grid, Vec2::ZERO);
        let events = [Event::new(Vec2::from_tiles(1.0, 2.0), kind)];
        client.receive(&encoder.begin(1, [View::default()]).finish([], &events, [], []));
        let (start, checksum) = (10, client.message.len() - 6);
        assert_eq!(client.message[start..checksum], unhex(bytes), "{kind:?}");
        assert_eq!(client.replica.events(), events);
    }
}

#[test]
fn what_is_unknown_is_skipped() {
    let mut replica = Replica::new(Grid::new(8, 8).unwrap());
    let mut expected = entity(7, 1, 0.5, 1.0);
    (expected.state, expected.health) = (State::Unknown, 30);

    replica.apply(&unhex(FROM_THE_FUTURE[0])).unwrap();
    assert_eq!(Vec::from_iter(replica.entities()), [expected]);
    let death = EventKind::Death { by: Some(EntityId(1)), target: EntityId(7) };
    assert_eq!(replica.events(), [Event::new(expected.at, death)]);
    assert_eq!(replica.own_hero().unwrap().motion.at, Vec2::new(1, 2));

    replica.apply(&unhex(FROM_THE_FUTURE[1])).unwrap();
    assert_eq!(Vec::from_iter(replica.entities()), [expected], "unknown fields are no removal");
    let own = replica.own_hero().unwrap();
    assert_eq!(own.rush, Some(Rush::new(Vec2::new(1, 0), 1)));
    assert_eq!(own.ready_at[..10], [9, 0, 0, 0, 0, 0, 0, 0, 10, 0]);
    assert_eq!(replica.details(expected.id), None);
}

#[test]
fn bad_snapshots_name_their_fault() {
    for (frame, cause) in BAD {
        let error = Replica::new(Grid::new(16, 8).unwrap()).apply(&unhex(frame)).unwrap_err();
        assert_eq!(error.to_string(), cause, "{frame}");
    }
}

#[test]
fn a_view_cannot_grow_without_bound() {
    // Ids of three bytes, for as many entities as make the two lengths below.
    let entry = |id: u32| [id as u8 | 0x80, (id >> 7) as u8 | 0x80, (id >> 14) as u8, 0, 0, 0];
    let entities: Vec<u8> = (1..=1 << 19).flat_map(entry).collect();
    let block = [unhex("85 80 c0 01  01 80 80 c0 01"), entities].concat();
    let frame =
        |cells: u8| [vec![2, 0, 1, 0, 0, 0, cells, 1, 0xFF], block.repeat(cells.into())].concat();
    let mut replica = Replica::new(Grid::new(24, 8).unwrap());
    assert_eq!(replica.apply(&frame(2)), Ok(()));
    let error = replica.apply(&frame(3)).unwrap_err();
    assert_eq!(error.to_string(), "the view holds more than any server sends");
}

#[test]
fn inputs_are_these_bytes() {
    let walking = Input::new(1, Vec2::new(TILE, 0));
    let mut full = Input::new(70_000, Vec2::new(-1, 64));
    (full.aim, full.ability, full.at) = (Some(Angle(16_384)), Some(1), Some(Vec2::new(-2, 3)));
    (full.target, full.buttons, full.seen) = (Some(EntityId(7)), 5, Some(300));
    let abilities = ["strike".to_owned(), "arrow".to_owned()];
    for (input, bytes) in
        [(walking, "01 01 8040 00"), (full, "01 f0a204 01 8001 3f 808001 01 03 06 07 05 ac02")]
    {
        let (message, bytes) = (ClientMessage::Input(input), unhex(bytes));
        assert_eq!(message.to_binary(), bytes);
        assert_eq!(ClientMessage::from_binary(&bytes, &abilities), Ok(message));
    }
    let with_more = ClientMessage::from_binary(&unhex("01 01 8040 00 40 aabb"), &abilities);
    assert_eq!(with_more, Ok(ClientMessage::Input(walking)));
}
