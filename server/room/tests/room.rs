//! A room as its connections see it.

use std::sync::Arc;

use pincer_protocol::encode::Cursor;
use pincer_protocol::message::{self, Gait, ServerMessage, Shape};
use pincer_protocol::{Angle, EntityId, Input, Replica, TILE};
use pincer_room::{Blueprint, Command, Phase, Room, Welcome};

const GAME: &str = r#"
    tick_rate = 10
    maps.main.size = [20, 12]
    hero = { health = 1000000, respawn = 2.5, abilities = ["strike", "arrow"] }
    abilities.arrow = { shape = "bolt", speed = 10, range = 8, windup = 0.3, count = 3, spread = 40 }
    monsters.frog = { gait = "hop", speed = 2.5, hearing = 30 }
    spawns = [{ kind = "frog", count = 6 }]
"#;

fn blueprint(allows_inspect: bool) -> Arc<Blueprint> {
    Arc::new(Blueprint::new(pincer_content::parse(GAME).unwrap().stage, allows_inspect))
}

fn join(room: &mut Room, name: &str) -> Welcome {
    room.apply(Command::Join { name: name.into() }).unwrap()
}

fn read(welcome: &Welcome) -> Box<message::Welcome> {
    match ServerMessage::from_json(&welcome.parts.concat()).unwrap() {
        ServerMessage::Welcome(welcome) => welcome,
        other => panic!("{other:?} is not a welcome"),
    }
}

#[test]
fn a_welcome_tells_the_game_in_tiles_and_seconds() {
    let mut room = Room::new(blueprint(true), "K7QF2M".into(), 1);
    room.step(|_| {});
    let joined = join(&mut room, "ada");
    let welcome = read(&joined);
    assert_eq!((welcome.hero, &*welcome.room, welcome.tick), (Some(joined.hero), "K7QF2M", 1));
    assert_eq!((welcome.tick_rate, welcome.view, welcome.inspect), (10, 16.0, true));
    assert_eq!((welcome.map.width, welcome.map.height, &*welcome.map.walls), (20, 12, &[240][..]));

    let [hero, frog] = &welcome.kinds[..] else { panic!("{:?}", welcome.kinds) };
    assert_eq!((&*hero.name, hero.speed), ("hero", 5.0));
    assert_eq!((hero.respawn, frog.respawn), (Some(2.5), None));
    assert_eq!(hero.abilities, ["strike", "arrow"]);
    assert_eq!((&*frog.team, frog.speed, frog.gait), ("monsters", 2.5, Gait::Hop));

    let ability = |name| welcome.abilities.iter().find(|it| it.name == name).unwrap();
    let (strike, arrow) = (ability("strike"), ability("arrow"));
    assert_eq!((strike.shape, strike.angle, strike.cooldown), (Shape::Arc, Some(120.0), 1.0));
    assert_eq!((arrow.shape, arrow.speed, arrow.windup), (Shape::Bolt, Some(10.0), 0.3));
    assert_eq!((arrow.count, arrow.spread, strike.count), (Some(3), Some(40.0), None));
    let heroes = welcome.teams.iter().find(|team| team.name == "heroes").unwrap();
    assert_eq!(heroes.hostile, ["monsters"]);
}

#[test]
fn every_welcome_of_a_game_shares_one_copy_of_the_map() {
    let game = blueprint(false);
    let [a, b] = ["A", "B"].map(|code| join(&mut Room::new(game.clone(), code.into(), 1), "ada"));
    assert_eq!(a.parts[1].as_ptr(), b.parts[1].as_ptr());
    assert!(a.parts[0].len() < 64);
}

#[test]
fn phases_are_reported_in_order() {
    let mut phases = Vec::new();
    Room::new(blueprint(false), "A".into(), 1).step(|phase| phases.push(phase));
    assert_eq!(phases, Vec::from_iter(Phase::all()));
}

#[test]
fn commands_for_a_hero_who_has_left_change_nothing() {
    let mut room = Room::new(blueprint(true), "A".into(), 1);
    let (hero, other) = (join(&mut room, "ada").hero, join(&mut room, "bob").hero);
    room.apply(Command::Leave { hero });
    room.apply(Command::Input { hero, input: Input::default() });
    room.apply(Command::Inspect { hero, on: true });
    for stranger in [hero, EntityId(other.0 + 100)] {
        room.apply(Command::Leave { hero: stranger });
    }
    let tick = room.step(|_| {});
    assert!(tick.seat(hero).is_none() && tick.seat(other).is_some());
    assert_eq!((room.hero_count(), room.monster_count()), (1, 6));
}

#[test]
fn inspections_go_to_those_who_ask_where_they_are_allowed() {
    for allowed in [false, true] {
        let mut room = Room::new(blueprint(allowed), "A".into(), 1);
        let (asker, other) = (join(&mut room, "ada").hero, join(&mut room, "bob").hero);
        room.apply(Command::Inspect { hero: asker, on: true });
        let tick = room.step(|_| {});
        assert_eq!(tick.seat(other).unwrap().inspection, None);
        let monsters =
            tick.seat(asker).unwrap().inspection.as_ref().map(
                |json| match ServerMessage::from_json(json.as_bytes()).unwrap() {
                    ServerMessage::Inspection(inspection) => inspection.monsters.len(),
                    other => panic!("{other:?} is not an inspection"),
                },
            );
        assert_eq!(monsters.map(|count| count > 0), allowed.then_some(true));
    }
}

/// Plays a fight from `first_seq` on, checking a replica as it goes, and returns the last snapshot.
fn play(seed: u64, first_seq: u32, ticks: u32) -> Vec<u8> {
    let mut room = Room::new(blueprint(false), "A".into(), seed);
    let welcome = read(&join(&mut room, "ada"));
    let (hero, mut replica) = (welcome.hero.unwrap(), Replica::new(welcome.map.grid().unwrap()));
    let (mut cursor, mut snapshot) = (Cursor::default(), Vec::new());
    for number in 1..=ticks {
        let seq = first_seq + number - 1;
        let input = Input::new(seq, Angle((number * 700) as u16).offset(TILE));
        room.apply(Command::Input { hero, input });
        let tick = room.step(|_| {});
        cursor.write(tick.frame(), &tick.seat(hero).unwrap().viewer, &mut snapshot).unwrap();
        replica.apply(&snapshot).unwrap();
        assert_eq!((replica.tick(), replica.ack()), (number, seq));
    }
    assert_eq!(replica.name(hero), Some("ada"));
    snapshot
}

#[test]
fn the_same_seed_and_commands_give_the_same_bytes() {
    assert_eq!(play(1, 1, 100), play(1, 1, 100));
    assert_ne!(play(1, 1, 100), play(2, 1, 100));
}

#[test]
fn nothing_changes_past_tick_and_input_65536() {
    play(1, 1, 66_000);
    play(1, u32::MAX - 100, 100);
}
