//! What a client is told of the game, and that the same commands give the same bytes.

use pincer_protocol::message::{Gait, Pickup, ServerMessage, Shape};
use pincer_protocol::{Angle, TILE};
use pincer_room::{Command, Credentials, Mail, Opening, Phase, Room, Welcome};

use crate::table::{ADA, Table, blueprint, entrant};

const GAME: &str = r##"
    tick_rate = 10
    maps.main.size = [20, 12]
    hero = { health = 1000000, respawn = 2.5, abilities = ["strike", "arrow"] }
    classes.scout = { speed = 7.5, look.color = "#00ff00" }
    abilities.arrow = { shape = "bolt", speed = 10, range = 8, windup = 0.3, count = 3, spread = 40 }
    monsters.frog = { gait = "hop", speed = 2.5, hearing = 30 }
    items.key.pickup = "interact"
    spawns = [{ kind = "frog", count = 6 }]
"##;

fn first_welcome(mut room: Room) -> Welcome {
    room.apply(Command::Join { seat: ADA, entrant: Box::new(entrant("ada")) });
    match &room.step(|_| {}).seat(ADA).unwrap().mail[..] {
        [Mail::Welcome(welcome)] => welcome.clone(),
        other => panic!("{other:?} is not a welcome"),
    }
}

#[test]
fn a_welcome_tells_the_game_in_tiles_and_seconds() {
    let mut table = Table::with_ada(GAME, "");
    let welcome = &table.client(ADA).welcome;
    assert_eq!((welcome.tick, welcome.tick_rate, welcome.view), (0, 10, 16.0));
    assert_eq!((welcome.map.width, welcome.map.height, &*welcome.map.walls), (20, 12, &[240][..]));

    let kind = |name| welcome.kinds.iter().find(|it| it.name == name).unwrap();
    let (hero, frog, key) = (kind("hero"), kind("frog"), kind("item"));
    assert_eq!((hero.speed, &hero.class, hero.respawn), (5.0, &None, Some(2.5)));
    assert_eq!(hero.abilities, ["strike", "arrow"]);
    assert_eq!((&*frog.team, frog.speed, frog.gait), ("monsters", 2.5, Gait::Hop));
    assert_eq!((key.item.as_deref(), key.pickup), (Some("key"), Some(Pickup::Interact)));
    let scout = welcome.kinds.iter().find(|it| it.class.as_deref() == Some("scout")).unwrap();
    assert_eq!(
        (&*scout.name, scout.speed, scout.look["color"].as_str()),
        ("hero", 7.5, Some("#00ff00"))
    );

    let ability = |name| welcome.abilities.iter().find(|it| it.name == name).unwrap();
    let (strike, arrow) = (ability("strike"), ability("arrow"));
    assert_eq!((strike.shape, strike.angle, strike.cooldown), (Shape::Arc, Some(120.0), 1.0));
    assert_eq!((arrow.shape, arrow.speed, arrow.windup), (Shape::Bolt, Some(10.0), 0.3));
    assert_eq!((arrow.count, arrow.spread, strike.count), (Some(3), Some(40.0), None));
    let heroes = welcome.teams.iter().find(|team| team.name == "heroes").unwrap();
    assert_eq!(heroes.hostile, ["monsters"]);
}

#[test]
fn welcomes_share_the_map_and_take_the_hosts_credentials() {
    let game = blueprint(GAME, "");
    let credentials =
        Credentials { token: Some(r#""map":{"#.into()), grace: 20.0, ..Default::default() };
    let [a, b] = ["A", "B"].map(|code| {
        let room = Room::new(game.clone(), Opening { code: code.into(), ..Opening::default() });
        first_welcome(room).parts(&credentials)
    });
    assert_eq!((a[1].as_ptr(), a[2].as_ptr()), (b[1].as_ptr(), b[2].as_ptr()));
    let Ok(ServerMessage::Welcome(welcome)) = ServerMessage::from_json(&b.concat()) else {
        panic!()
    };
    assert_eq!((&*welcome.room, welcome.token, welcome.grace), ("B", credentials.token, 20.0));
}

#[test]
fn phases_are_reported_in_order() {
    let mut phases = Vec::new();
    Table::with_ada(GAME, "").room.step(|phase| phases.push(phase));
    assert_eq!(phases, Vec::from_iter(Phase::all()));
}

/// Plays a fight from `first_seq` on, and returns the last snapshot and the state's hash.
fn play(script: &str, seed: u64, first_seq: u32, ticks: u32) -> (Vec<u8>, u64) {
    let mut table = Table::open(blueprint(GAME, script), Opening { seed, ..Opening::default() });
    table.join(ADA, entrant("ada"));
    table.client(ADA).seq = first_seq - 1;
    for number in 1..=ticks {
        table.queue_input(ADA, |input| input.movement = Angle((number * 700) as u16).offset(TILE));
        table.run(1);
        let replica = &table.client(ADA).replica;
        assert_eq!((replica.tick(), replica.ack()), (number + 1, first_seq + (number - 1)));
    }
    assert_eq!(table.errors(), [""; 0]);
    (table.client(ADA).snapshot.clone(), table.room.state_hash())
}

#[test]
fn the_same_seed_and_commands_give_the_same_bytes() {
    let script = r#"
        pincer.on.hit(function(hit)
            local frog = pincer.spawn("frog", { near = hit.target, radius = math.random(1, 5) })
            pincer.set_field(frog, "luck", pincer.random())
            pincer.remove(hit.by)
        end)
    "#;
    assert_eq!(play(script, 1, 1, 100), play(script, 1, 1, 100));
    assert_ne!(play(script, 1, 1, 100).1, play(script, 2, 1, 100).1);
    assert_ne!(play(script, 1, 1, 100).1, play("", 1, 1, 100).1);
}

#[test]
fn nothing_changes_past_tick_and_input_65536() {
    play("", 1, 1, 66_000);
    play("", 1, u32::MAX - 100, 100);
}

const SPELLS: &str = r#"
    maps.main.size = [20, 12]
    hero = { at = [5, 5], mana = 25, mana_regen = 2.5, abilities = ["pool", "haste"] }
    abilities.pool = { shape = "circle", origin = "aim", range = 6, radius = 1.5, windup = 0, delay = 0.5, linger = 3, every = 0.5, cost = 10 }
    abilities.haste = { affects = "self", windup = 0, effects = ["swift"] }
    effects.swift = { speed = 1.5, seconds = 2 }
"#;

#[test]
fn a_welcome_tells_only_those_parts_of_a_spell_that_it_uses() {
    let mut table = Table::with_ada(SPELLS, "");
    let welcome = serde_json::json!(table.client(ADA).welcome);
    let swift =
        r#"[{"name":"swift","seconds":2.0,"stacking":"refresh","max_stacks":1,"speed":1.5}]"#;
    assert_eq!(welcome["effects"], swift.parse::<serde_json::Value>().unwrap());
    let abilities = welcome["abilities"].as_array().unwrap();
    let ability = |name: &str| abilities.iter().find(|it| it["name"] == name).unwrap();
    let numbers =
        ["radius", "delay", "linger", "every", "cost"].map(|key| ability("pool")[key].as_f64());
    assert_eq!(numbers, [1.5, 0.5, 3.0, 0.5, 10.0].map(Some));
    assert_eq!(
        (&ability("haste")["effects"][0], &ability("haste")["affects"]),
        (&"swift".into(), &"self".into())
    );
    assert_eq!(ability("strike").as_object().unwrap().len(), 10, "{}", ability("strike"));
}

#[test]
fn a_pause_stops_areas_effects_and_mana() {
    let script = r#"
        pincer.on.message("pause", function() pincer.pause(true) end)
        pincer.on.message("play", function() pincer.pause(false) end)
    "#;
    let mut table = Table::with_ada(SPELLS, script);
    for name in ["pool", "haste"] {
        let index = table.client(ADA).welcome.abilities.iter().position(|it| it.name == name);
        table.queue_input(ADA, |input| input.ability = index.map(|index| index as u16));
        table.run(1);
    }
    let hero = table.hero(ADA).id;
    let left = |table: &mut Table| {
        let replica = &table.client(ADA).replica;
        let (tick, own) = (replica.tick(), replica.own_hero().unwrap());
        let ends = [
            replica.areas().next().unwrap().lands,
            replica.statuses(hero)[0].ends,
            own.outlook.paces[0].from,
        ];
        (ends.map(|end| end - tick), own.mana.at(tick, 20))
    };
    assert_eq!(left(&mut table), ([9, 40, 41], 15_125));
    table.send(ADA, "pause");
    table.run(100);
    table.send(ADA, "play");
    assert_eq!(left(&mut table), ([8, 39, 40], 15_250));
}
