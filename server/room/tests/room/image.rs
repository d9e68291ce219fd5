//! What outlives a restart.

use pincer_room::{Command, Entrant, Image, Output, Room, SeatId, StoreAnswer, StoreRequest};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, EVE, FIELD, Table, blueprint, entrant};

const GAME: &str = include_str!("images/game.toml");
const SCRIPT: &str = include_str!("images/main.luau");
/// Made by `staged`, in the first release of each version of the format. They are never edited.
const STORED: [&str; Image::VERSION as usize] = [include_str!("images/1.json")];

/// Says what it finds, and then all that it hears.
const WITNESS: &str = r#"
    local function first(kind) return pincer.find({ kind = kind })[1] end
    pincer.on.reload(function()
        local state, ada, bob, wolf = pincer.state, pincer.heroes()[1], pincer.heroes()[2], first("wolf")
        local odd, it = state.odd, pincer.get(ada)
        state.purse.gold += 1
        print(pincer.time(), state.wave, state.itself == state, state.list, pincer.saved(ada).gold)
        print(odd[1], odd[2] == "\255", odd[3].z, buffer.tostring(odd[4]), #odd[5])
        print(it.health, it.max_health, it.mana, pincer.ability(ada, "chill").damage, pincer.effects(ada).ward.shield)
        print(pincer.get(bob).map, pincer.get(bob).class, pincer.player(bob).away, pincer.player(bob).claims)
        local sore = pincer.effects(wolf).sore
        print(sore.stacks, sore.seconds, sore.by == ada, pincer.memory(wolf), pincer.field(wolf, "label"))
        print(pincer.ground({ 21.5, 3.5 }), pincer.is_wall({ 3.5, 1.5 }), pincer.get(first("gem")).visible_to[1] == bob)
    end)
    for _, hook in { "start", "map_start", "join", "away", "resume", "respawn", "spawn", "arrive",
        "enter_zone", "monster_enter_zone", "timer", "store", "http" } do
        pincer.on[hook](function(it) print(pincer.time(), hook, it.kind or it.name, it.error or it.value) end)
    end
"#;
const FOUND: [&str; 7] = [
    r#"1 4 true ["a",true,2.5] 10"#,
    "inf true 3 hi 40",
    "150 200 15 3 6",
    r#"cave hunter false {"rank":1}"#,
    r#"2 1.1 true {"bones":3} Rex"#,
    "mud false true",
    "1 http bought the server restarted before the answer came",
];

/// One second into the script's room.
fn staged() -> Table {
    let mut table = Table::with_ada(GAME, SCRIPT);
    let (class, claims) = (Some("hunter".into()), json!({ "rank": 1 }));
    table.join(BOB, Entrant { class, claims, ..entrant("bob") });
    table.send(ADA, "prepare");
    let chill = table.ability("chill");
    table.queue_input(ADA, |input| input.ability = Some(chill));
    table.run(17);
    assert_eq!(table.printed(), [""; 0]);
    table
}

fn restore(text: &str, game: &str, script: &str) -> Table {
    let image = Image::parse(text).unwrap();
    let mut table =
        Table::of(Room::restore(blueprint(game, script), image.opening(), &image).unwrap());
    image.seats().for_each(|it| table.room.apply(Command::Resume { seat: it.seat }));
    table
}

fn restart(table: &mut Table, game: &str, script: &str) -> Table {
    restore(table.room.image().unwrap().as_str(), game, script)
}

#[test]
fn a_room_goes_on_as_it_was_from_this_image_and_from_each_stored_one() {
    let mut before = staged();
    let image = before.room.image().unwrap();
    for text in STORED.into_iter().chain([image.as_str()]) {
        let mut table = restore(text, GAME, WITNESS);
        assert_eq!(table.printed(), FOUND);
        let read = Output::Store { ticket: 1, request: StoreRequest::Get { key: "motd".into() } };
        assert_eq!(table.outputs(), [Output::Locked(true), read]);
        table.apply(Command::Answer { ticket: 1, answer: Ok(StoreAnswer::Value("hi".into())) });

        let (ada, dummies) = (table.hero(ADA), table.seen("dummy"));
        assert_eq!((ada.id, ada.at), (before.hero(ADA).id, before.hero(ADA).at));
        let old = before.seen("dummy")[0];
        assert_eq!((dummies.len(), dummies[0].id, dummies[0].health), (1, old.id, 27));
        assert!(dummies[0].effects == old.effects && old.effects != Default::default());
        assert_eq!((table.seen("coin"), table.seen("gem")), (before.seen("coin"), vec![]));
        let replica = &table.client(ADA).replica;
        assert_eq!(
            json!([replica.room().fields, replica.own_details().fields]),
            json!([{ "hud": "wave 4" }, { "secret": 7 }])
        );
        assert_eq!(
            replica.own_hero().unwrap().ready_at,
            before.client(ADA).replica.own_hero().unwrap().ready_at
        );

        table.run(90);
        let heard = [
            "1 store read hi",
            "1 store paid the server restarted before the answer came",
            "3 timer alarm nil",
            "3.1 spawn dummy nil",
            "3.1 monster_enter_zone dummy nil",
            "4.1 respawn nil nil",
        ];
        let mut printed = table.printed();
        assert_eq!(printed.extract_if(.., |line| line.ends_with("arrive wolf nil")).count(), 1);
        assert_eq!(printed, heard);
        let kinds = |world: &pincer_sim::World| world.entities().count();
        // The gem has expired, and the hunter has one dog.
        assert_eq!(Vec::from_iter(table.room.worlds().map(|(_, it)| kinds(it))), [5, 2]);
    }
}

#[test]
fn a_changed_game_takes_an_image_as_it_would_a_reload() {
    // Every kind, ability, effect, terrain and map gets another index.
    let game = format!("tick_rate = 40\n{GAME}\n[maps.attic]\nsize = [4, 4]\n[terrain.ice]\n")
        .replace(
            "[monsters]",
            "[abilities.bite]\n[effects.ache]\nseconds = 1\nspeed = 0.9\n[monsters]\nant = {}",
        );
    let mut reloaded = staged();
    let mut restored = restart(&mut reloaded, &game, WITNESS);
    reloaded.room.reload(blueprint(&game, WITNESS)).unwrap();
    // The game file's spawns and the pet start afresh.
    let afresh = ["spawn dummy", "spawn dummy", "spawn coin", "enter_zone nil", "spawn dog"];
    let afresh = afresh.map(|it| format!("1 {it} nil"));
    let afresh = afresh.each_ref().map(String::as_str);
    assert_eq!(restored.printed(), [&FOUND[..6], &afresh, &FOUND[6..]].concat());
    assert_eq!(reloaded.printed(), [&FOUND[..6], &afresh].concat());

    for table in [&mut reloaded, &mut restored] {
        table.run(80);
        assert!(table.printed().contains(&"3 timer alarm nil".into()));
        assert_eq!(Vec::from_iter(table.seen("dummy").iter().map(|it| it.health)), [30, 30]);
        assert_eq!(table.hero(BOB).health, 100);
    }
}

#[test]
fn spells_that_are_under_way_land_as_they_would_have() {
    let game = format!(
        "{FIELD}monsters.post = {{ speed = 0, health = 1000, abilities = [] }}
        abilities.burst = {{ shape = 'circle', radius = 2, damage = 7 }}
        abilities.ball = {{ shape = 'bolt', range = 20, speed = 4, homing = 90, on_end = 'burst' }}
        abilities.pool = {{ shape = 'circle', origin = 'aim', delay = 0.5, linger = 2, every = 0.4, on_end = 'burst' }}"
    );
    let script = "pincer.on.message(function(it)
        pincer.spawn('post', { at = { 15, 9 } })
        pincer.land(it.hero, 'ball', { at = { 8, 8 }, aim = 0 })
        pincer.land(it.hero, 'pool', { at = { 15, 9 } })
    end)
    pincer.on.hit(function(it) print(math.round(pincer.time() * 20), it.ability, it.by, it.damage) end)";
    let play = |restart_after: Option<u32>| {
        let mut table = Table::with_ada(&game, script);
        table.room.apply(Command::Message {
            seat: ADA,
            name: "cast".into(),
            data: Value::Null.into(),
        });
        table.run(restart_after.unwrap_or(0));
        let mut hits = table.printed();
        if restart_after.is_some() {
            table = restart(&mut table, &game, script);
        }
        table.run(80 - restart_after.unwrap_or(0));
        hits.extend(table.printed());
        hits
    };
    let unbroken = play(None);
    let count = |ability| unbroken.iter().filter(|it| it.contains(ability)).count();
    assert_eq!(["ball", "pool", "burst"].map(count), [1, 5, 2]);
    for ticks in 0..55 {
        assert_eq!(play(Some(ticks)), unbroken, "restarted after {ticks} ticks");
    }
}

#[test]
fn a_wind_up_is_given_back() {
    let game = "maps.main.size = [9, 9]
        hero = { mana = 20, mana_regen = 0, abilities = ['nova'] }
        abilities.nova = { shape = 'circle', cost = 15, windup = 1, cooldown = 60 }";
    let script = "pincer.on.message(function(it) print(pincer.get(it.hero).mana) end)";
    let cast = |table: &mut Table| {
        table.send(ADA, "mana");
        let nova = table.ability("nova");
        table.queue_input(ADA, |input| input.ability = Some(nova));
        table.run(2);
        table.send(ADA, "mana");
        assert_eq!(table.printed(), ["20", "5"]);
    };
    let mut table = Table::with_ada(game, script);
    cast(&mut table);
    cast(&mut restart(&mut table, game, script));
}

#[test]
fn the_pool_of_a_hidden_hero_who_has_left_still_names_nobody() {
    let game =
        format!("{FIELD}abilities.pool = {{ shape = 'circle', origin = 'aim', linger = 60 }}");
    let script = "pincer.on.message(function(it)
        pincer.set(it.hero, { visible_to = {} })
        pincer.land(it.hero, 'pool', { at = { 9, 9 } })
    end)";
    let mut table = Table::with_ada(&game, script);
    table.join(BOB, entrant("bob"));
    table.send(BOB, "cast");
    table.leave(BOB);
    let mut table = restart(&mut table, &game, script);
    table.run(1);
    assert_eq!(Vec::from_iter(table.client(ADA).replica.areas().map(|it| it.by)), [None]);
}

#[test]
fn loot_outlives_a_change_of_the_game() {
    let game = format!("{FIELD}monsters.rat.drops = [{{ item = 'coin' }}]");
    let script = "pincer.on.join(function() pincer.damage(pincer.spawn('rat', { at = { 9, 9 } }), 1000) end)";
    let mut table = Table::with_ada(&game, script);
    let coins = table.seen("coin");
    let mut table = restart(&mut table, &format!("{game}\nhero.health = 5"), script);
    table.run(1);
    assert_eq!((coins.len(), table.seen("coin")), (1, coins));
}

#[test]
fn monsters_go_on_hunting_and_then_go_home() {
    let script = "pincer.on.message('hunt', function(it) pincer.set_threat(pincer.find({ kind = 'wolf' })[1], it.hero, 50) end)
        pincer.on.message('hide', function(it) pincer.set(it.hero, { visible_to = 'team' }) end)";
    let game = format!("{FIELD}spawns = [{{ kind = 'wolf', at = [16.5, 5.5] }}]");
    let mut table = Table::with_ada(&game, script);
    let home = table.seen("wolf")[0].at;
    table.send(ADA, "hunt");
    table.run(20);
    let mut table = restart(&mut table, &game, script);
    table.run(15);
    assert_eq!(table.seen("wolf")[0].target, Some(table.hero(ADA).id));
    table.send(ADA, "hide");
    table.run(300);
    assert!(table.seen("wolf")[0].at.is_within(home, 4096));
}

#[test]
fn one_who_left_wounded_comes_back_wounded_and_to_their_own_loot() {
    let script = "pincer.on.message(function(it)
        pincer.damage(it.hero, 40)
        pincer.set(pincer.spawn('coin', { at = { 9, 9 } }), { visible_to = { it.hero } })
    end)";
    let mut table = Table::with_ada(FIELD, script);
    table.send(ADA, "hurt");
    table.leave(ADA);
    let mut table = restart(&mut table, FIELD, script);
    table.join(ADA, entrant("ada"));
    assert_eq!((table.hero(ADA).health, table.seen("coin").len()), (60, 1));
}

#[test]
fn a_seat_keeps_its_messages_until_it_resumes_and_lets_go_of_its_buttons() {
    let script = "pincer.on.reload(function() pincer.send_all('hello') end)
        pincer.on.away(function() pincer.send_all('away') end)
        pincer.on.resume(function(it) print('resume', pincer.player(it.hero).name) end)
        pincer.on.buttons(function(it) print(it.pressed, it.released) end)";
    let mut table = Table::with_ada(FIELD, script);
    table.join(BOB, entrant("bob"));
    table.queue_input(ADA, |input| input.buttons = 2);
    table.apply(Command::Away { seat: BOB });
    let image = table.room.image().unwrap().with_seats(|seat| SeatId(seat.0 + 1));
    let mut table =
        Table::of(Room::restore(blueprint(FIELD, script), image.opening(), &image).unwrap());
    let tick = table.room.step(|_| {});
    assert!(tick.number() == 4 && [ADA, BOB, EVE].iter().all(|&seat| tick.seat(seat).is_none()));

    [BOB, EVE].into_iter().for_each(|seat| table.apply(Command::Resume { seat }));
    let names = |inbox: Vec<Value>| Vec::from_iter(inbox.into_iter().map(|it| it["name"].clone()));
    assert_eq!(
        [BOB, EVE].map(|seat| names(table.inbox(seat))),
        [vec!["hello"], vec!["away", "hello"]]
    );
    assert_eq!(table.printed(), ["0 2", "resume bob"]);
}

#[test]
fn messages_that_wait_for_a_busy_script_are_kept() {
    let script = "pincer.on.message(function(it) for _ = 1, 300000 do end print(it.name) end)";
    let mut table = Table::with_ada(FIELD, script);
    for name in ["a", "b", "c", "d"] {
        table.room.apply(Command::Message {
            seat: ADA,
            name: name.into(),
            data: Value::Null.into(),
        });
    }
    assert_eq!(table.printed(), ["a", "b"]);
    let mut table = restart(&mut table, FIELD, script);
    table.run(3);
    assert_eq!(table.printed(), ["c", "d"]);
}

#[test]
fn a_read_is_not_made_again_after_a_write_that_followed_it() {
    let script = r#"
        pincer.on.message("empty", function()
            pincer.store.get("chest", "chest")
            pincer.store.get("motd", "motd")
            pincer.store.set("chest", nil)
        end)
        pincer.on.store(function(it) print(it.name, it.error) end)
    "#;
    let mut table = Table::with_ada(GAME, script);
    table.send(ADA, "empty");
    table.run(1);
    assert!(table.room.awaits_answers());
    let mut table = restart(&mut table, GAME, script);
    table.run(1);
    assert_eq!(table.printed(), ["chest the server restarted before the answer came"]);
    let read = Output::Store { ticket: 2, request: StoreRequest::Get { key: "motd".into() } };
    assert_eq!(table.outputs(), [read]);
}

#[test]
fn what_cannot_be_restored_says_why() {
    let refusal = |text: &str, game: &str, script: &str| {
        let restore = |it: Image| Room::restore(blueprint(game, script), it.opening(), &it);
        Image::parse(text).and_then(restore).err().map_or(String::new(), |it| it.to_string())
    };
    let text = STORED[0];
    for (error, expected) in [
        (refusal("", GAME, ""), "the room's image is damaged: EOF"),
        (refusal(&text[..text.len() / 2], GAME, ""), "the room's image is damaged: EOF"),
        (refusal(r#"{"version":99}"#, GAME, ""), "has version 99, and this release reads up to"),
        (
            refusal(&text.replace("\"slot\"", "\"s\""), GAME, ""),
            "room.seats[0]: missing field `slot`",
        ),
        (
            refusal(text, &format!("rooms.mode = 'duel'\n{GAME}\n[modes.duel]"), ""),
            "no longer has the mode \"default\"",
        ),
        (refusal(text, GAME, "assert(not pincer.state.wave, 'no')"), "state: main.luau:1: no"),
    ] {
        assert!(error.contains(expected), "{error:?} lacks {expected:?}");
    }
}

/// The JSON pointer of every value.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(n, it)| pointers(it, format!("{path}/{n}"), all));
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| pointers(it, format!("{path}/{key}"), all));
        }
        _ => {}
    }
    all.push(path);
}

#[test]
fn no_damage_to_an_image_causes_a_panic() {
    let (whole, mut paths) = (STORED[0].parse::<Value>().unwrap(), Vec::new());
    pointers(&whole, String::new(), &mut paths);
    let games = [GAME.into(), format!("tick_rate = 30\n{GAME}")].map(|it| blueprint(&it, SCRIPT));
    let (mut restored, mut refused) = (0, 0);
    for path in paths {
        let others = match whole.pointer(&path).unwrap() {
            Value::Number(it) if it.is_f64() => vec![json!(-1e300), json!(1e300)],
            Value::Number(_) => {
                vec![json!(0), json!(4), json!(u16::MAX), json!(u32::MAX), json!(u64::MAX)]
            }
            Value::String(_) => vec![json!("coin"), json!("dog")],
            Value::Array(it) => vec![json!([]), json!([it.clone(), it.clone()].concat())],
            _ => vec![],
        };
        for other in others {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(&path).unwrap() = other;
            for game in &games {
                let restore = |it: Image| Room::restore(game.clone(), it.opening(), &it);
                let Ok(mut room) = Image::parse(&damaged.to_string()).and_then(restore) else {
                    refused += 1;
                    break;
                };
                room.apply(Command::Resume { seat: ADA });
                (0..3).for_each(|_| drop(room.step(|_| {})));
                room.image().unwrap();
                room.apply(Command::Leave { seat: BOB });
                restored += 1;
            }
        }
    }
    assert!(restored > 100 && refused > 100, "{restored}, {refused}");
}
