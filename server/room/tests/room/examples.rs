//! The games in `examples/`, played as a client would.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;

use pincer_protocol::message::ChatReach;
use pincer_protocol::{State, TILE, Tile, Tiling, Vec2};
use pincer_room::{Blueprint, Command, Entrant, Opening, Options, Output, SeatId, StoreRequest};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, Table, entrant};

fn open(game: &str, mode: &str, data: Value) -> Table {
    open_as(game, Opening { mode: mode.into(), data, seed: 1, ..Opening::default() })
}

fn open_as(game: &str, opening: Opening) -> Table {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(game);
    let game = pincer_content::load(Some(&folder)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(game.warnings, [""; 0]);
    let blueprint = Blueprint::new(Arc::new(game), Options::default()).unwrap();
    assert_eq!(blueprint.unmatched_listeners(), []);
    let mut table = Table::open(blueprint.into(), opening);
    table.join(ADA, entrant("ada"));
    table
}

fn press(table: &mut Table, seat: SeatId) {
    table.queue_input(seat, |input| input.buttons = 1);
    table.queue_input(seat, |_| {});
    table.run(1);
}

fn own_field(table: &mut Table, seat: SeatId, key: &str) -> Value {
    json!(table.client(seat).replica.own_details().fields.get(key))
}

fn room_field(table: &mut Table, key: &str) -> Value {
    json!(table.client(ADA).replica.room().fields.get(key))
}

/// One tick's walk along the shortest way to a tile. Returns whether the hero is there.
fn step_toward(table: &mut Table, seat: SeatId, goal: Tile) -> bool {
    let replica = &table.client(seat).replica;
    let at = replica.own_hero().unwrap().motion.at;
    let key = |tile: Tile| (tile.column, tile.row);
    let (mut next, mut frontier) = (BTreeMap::from([(key(goal), goal)]), VecDeque::from([goal]));
    while let Some(tile) = frontier.pop_front() {
        for neighbour in [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| tile.offset(x, y)) {
            if !replica.grid().is_wall(neighbour) && !next.contains_key(&key(neighbour)) {
                next.insert(key(neighbour), tile);
                frontier.push_back(neighbour);
            }
        }
    }
    let has_arrived = Tile::at(at) == goal;
    let way = next
        .get(&key(Tile::at(at)))
        .filter(|_| !has_arrived)
        .map_or(Vec2::ZERO, |tile| tile.centre() - at);
    table.queue_input(seat, |input| input.movement = way.with_length(TILE * 7 / 8));
    table.run(1);
    has_arrived
}

fn go_to(table: &mut Table, seat: SeatId, column: i32, row: i32) {
    assert!((0..600).any(|_| step_toward(table, seat, Tile::new(column, row))), "{column}, {row}");
}

#[test]
fn survivors_leave_the_lobby_only_when_all_are_ready() {
    let mut table = open("survivors", "lobby", Value::Null);
    table.join(BOB, entrant("bob"));
    let parties = |table: &mut Table| {
        table.run(70);
        table
            .outputs()
            .into_iter()
            .filter(|it| matches!(it, Output::Party { .. }))
            .collect::<Vec<_>>()
    };
    for seat in [ADA, BOB, BOB] {
        press(&mut table, seat);
    }
    assert_eq!(parties(&mut table), []);
    press(&mut table, BOB);
    let party = Output::Party {
        seats: vec![ADA, BOB],
        to: pincer_room::Destination::Mode {
            mode: "run".into(),
            is_public: false,
            data: json!({ "size": 2, "private": false }),
        },
    };
    assert_eq!((parties(&mut table), table.errors()), (vec![party], vec![]));
}

#[test]
fn survivors_level_up_through_the_waves_and_go_home_with_a_score() {
    let mut table = open("survivors", "run", json!({ "size": 1 }));
    let (mut outputs, mut upgrades) = (Vec::new(), 0);
    for _ in 0..20 * 120 {
        let menu = own_field(&mut table, ADA, "menu");
        assert_eq!(table.client(ADA).replica.room().paused, !menu.is_null());
        if let Some(options) = menu["options"].as_array() {
            table.apply(Command::Message {
                seat: ADA,
                name: "choose".into(),
                data: json!("all of them").into(),
            });
            assert_eq!(own_field(&mut table, ADA, "menu"), menu);
            table.apply(Command::Message {
                seat: ADA,
                name: "choose".into(),
                data: options[0]["data"].clone().into(),
            });
            upgrades += 1;
        }
        let at = table.hero(ADA).at;
        let gem = table.seen("gem").into_iter().min_by_key(|gem| gem.at.distance(at));
        table.queue_input(ADA, |input| input.movement = gem.map_or(Vec2::ZERO, |gem| gem.at - at));
        table.run(1);
        outputs.extend(table.outputs());
    }
    assert_eq!(table.errors(), [""; 0]);
    assert!(
        upgrades >= 2 && table.client(ADA).replica.own_details().abilities.is_some(),
        "{upgrades}"
    );
    let [
        Output::Locked(true),
        Output::Store { request, .. },
        Output::Party { to: pincer_room::Destination::Mode { mode, is_public: true, .. }, .. },
    ] = &outputs[..]
    else {
        panic!("{outputs:?}")
    };
    assert!(
        matches!(request, StoreRequest::Submit { score, .. } if score.score >= 15)
            && mode == "lobby",
        "{request:?}"
    );
}

/// Ada gathers gems until the game pauses for an upgrade.
fn level_up(table: &mut Table) {
    for _ in 0..20 * 60 {
        if table.client(ADA).replica.room().paused {
            return;
        }
        let at = table.hero(ADA).at;
        let gem = table.seen("gem").into_iter().min_by_key(|gem| gem.at.distance(at));
        table.queue_input(ADA, |input| input.movement = gem.map_or(Vec2::ZERO, |gem| gem.at - at));
        table.run(1);
    }
    panic!("no level: {:?}", table.errors());
}

fn choose(table: &mut Table, seat: SeatId) {
    let choice = own_field(table, seat, "menu")["options"][0]["data"].clone();
    table.tell(seat, "choose", choice);
}

#[test]
fn a_survivors_upgrade_waits_for_a_player_who_is_away() {
    let is_paused = |table: &mut Table| table.client(ADA).replica.room().paused;
    let mut table = open("survivors", "run", json!({ "size": 1 }));
    table.join(BOB, entrant("bob"));
    level_up(&mut table);
    let menus = [ADA, BOB].map(|seat| own_field(&mut table, seat, "menu"));
    for seat in [ADA, BOB] {
        table.apply(Command::Away { seat });
    }
    table.apply(Command::Resume { seat: ADA });
    assert!(is_paused(&mut table) && own_field(&mut table, ADA, "menu") == menus[0]);
    choose(&mut table, ADA);
    assert!(!is_paused(&mut table), "Bob is not waited for");
    table.apply(Command::Resume { seat: BOB });
    assert!(is_paused(&mut table) && own_field(&mut table, BOB, "menu") == menus[1]);
    choose(&mut table, BOB);
    assert_eq!((is_paused(&mut table), table.errors()), (false, vec![]));
}

#[test]
fn fallen_survivors_do_not_hold_up_a_level() {
    let mut table = open("survivors", "run", json!({ "size": 1 }));
    table.join(BOB, entrant("bob"));
    // The same game, with a way to fall.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/survivors");
    let read = |file: &str| std::fs::read_to_string(folder.join(file)).unwrap();
    let fall = "pincer.on.message('fall', function(it) pincer.damage(it.hero, 1000) end)";
    let main = read("main.luau") + fall;
    let modules = ["lobby.luau", "run.luau", "upgrades.luau"].map(|file| (file, read(file)));
    let modules = modules.iter().map(|(file, text)| (*file, text.as_str()));
    let modules = Vec::from_iter(modules.chain([("main.luau", main.as_str())]));
    let game = pincer_content::parse_with(&read("game.toml"), &modules).unwrap();
    table.room.reload(Blueprint::new(game.into(), Options::default()).unwrap().into()).unwrap();

    table.send(BOB, "fall");
    level_up(&mut table);
    choose(&mut table, ADA);
    assert!(!table.client(ADA).replica.room().paused);
    assert_eq!((own_field(&mut table, BOB, "menu"), table.errors()), (Value::Null, vec![]));
}

#[test]
fn survivors_from_a_private_lobby_go_home_to_a_private_one() {
    let next_room = |table: &mut Table| loop {
        table.run(20);
        assert!(table.client(ADA).replica.tick() < 4000 && table.errors().is_empty());
        choose(table, ADA);
        if let Some(Output::Party {
            to: pincer_room::Destination::Mode { is_public, data, .. },
            ..
        }) = table.outputs().pop()
        {
            return (is_public, data);
        }
    };
    let mut lobby = open_as("survivors", Opening { is_private: true, ..Opening::default() });
    press(&mut lobby, ADA);
    let (_, data) = next_room(&mut lobby);
    let (public, _) = next_room(&mut open("survivors", "run", data));
    assert!(!public);
}

#[test]
fn the_towns_shop_sells_a_dog_that_follows_and_is_there_next_time() {
    let mut table = open("town", "", Value::Null);
    let buy = |table: &mut Table, ware: &str| {
        table.apply(Command::Request {
            seat: ADA,
            id: 1,
            name: "buy".into(),
            data: json!(ware).into(),
        });
        table.inbox(ADA).pop().unwrap()["error"].clone()
    };
    assert_eq!(buy(&mut table, "dog"), "You are too far from the shop.");
    go_to(&mut table, ADA, 14, 2);
    let target = table.seen("shopkeeper")[0].id;
    table.apply(Command::Interact { seat: ADA, target });
    assert_eq!(own_field(&mut table, ADA, "menu")["grids"][0]["items"][0]["data"], "dog");
    assert_eq!(
        ["boots", "dog", "dog"].map(|ware| buy(&mut table, ware).is_null()),
        [false, true, false]
    );

    go_to(&mut table, ADA, 28, 2);
    table.run(100);
    assert!(table.seen("dog")[0].at.is_within(table.hero(ADA).at, 3 * TILE));
    let saved = table.leave(ADA);
    let data: serde_json::Value = saved.data.parse().unwrap();
    assert_eq!(data, serde_json::json!({"coins": 2, "owned": {"dog": true}}));
    table.join(ADA, Entrant { saved: Some(saved), ..entrant("ada") });
    assert_eq!((table.seen("dog").len(), Tile::at(table.hero(ADA).at)), (1, Tile::new(28, 2)));
    assert_eq!(table.errors(), [""; 0]);
}

#[test]
fn the_towns_guards_kill_a_rat_that_follows_a_hero_out() {
    let mut table = open("town", "", Value::Null);
    let guards: Vec<_> = table.seen("guard").iter().map(|guard| guard.id).collect();
    go_to(&mut table, ADA, 7, 5);
    table.run(20);
    go_to(&mut table, ADA, 13, 5);
    let has_killed = (0..600).any(|_| {
        table.run(1);
        let events = table.client(ADA).replica.events();
        events.iter().any(|it| matches!(it.kind, pincer_protocol::EventKind::Death { by: Some(by), .. } if guards.contains(&by)))
    });
    assert!(has_killed);
}

#[test]
fn townsfolk_trade_anywhere_but_fight_only_in_the_arena() {
    let mut table = open("town", "", Value::Null);
    table.join(BOB, entrant("bob"));
    let attack = |table: &mut Table, blows| {
        let bob = table.hero(BOB).id;
        for _ in 0..blows {
            table.queue_input(ADA, |input| (input.ability, input.target) = (Some(1), Some(bob)));
            table.run(15);
        }
        table.hero(BOB).health
    };
    for text in ["/give bob 4", "/give bob 7"] {
        table.apply(Command::Chat { seat: ADA, text: text.into(), to: ChatReach::Room });
    }
    let coins = |table: &mut Table| {
        [ADA, BOB].map(|seat| own_field(table, seat, "hud")[0]["value"].clone())
    };
    assert_eq!(coins(&mut table), [6, 14]);
    for (row, health) in [(5, 100), (10, 0)] {
        [ADA, BOB].into_iter().for_each(|seat| go_to(&mut table, seat, 26, row));
        assert_eq!(attack(&mut table, 10), health);
    }
    assert_eq!((coins(&mut table), table.errors()), ([json!(9), json!(14)], vec![]));
}

#[test]
fn a_bomb_wins_the_key_that_opens_the_way_to_the_next_floor_of_tiles() {
    let mut table = open("tiles", "", Value::Null);
    let is_keeper = |table: &mut Table, id| table.details(ADA, id)["fields"]["label"] == "Key";
    for _ in 0..20 * 300 {
        if room_field(&mut table, "hud")[0]["value"] == 2 {
            assert_eq!(
                (Tile::at(table.hero(ADA).at), table.seen("ghost").len()),
                (Tile::new(1, 1), 3)
            );
            return assert_eq!(table.errors(), [""; 0]);
        }
        let keeper = table
            .seen("ghost")
            .into_iter()
            .find(|it| it.state != State::Dead && is_keeper(&mut table, it.id));
        let is_open = table.client(ADA).replica.doors().all(|door| door.open);
        let goal = match (keeper, table.seen("key").first()) {
            (Some(keeper), _) if keeper.at.is_within(table.hero(ADA).at, 2 * TILE) => {
                press(&mut table, ADA);
                continue;
            }
            (Some(it), _) | (None, Some(&it)) => Tile::at(it.at),
            (None, None) if is_open => Tile::new(15, 1),
            (None, None) => Tile::new(13, 5),
        };
        step_toward(&mut table, ADA, goal);
    }
    panic!("still on the first floor: {:?}", table.errors());
}

#[test]
fn a_bomb_lies_where_its_hero_stood() {
    let mut table = open("tiles", "", Value::Null);
    press(&mut table, ADA);
    let (bomb, stood) = (table.seen("bomb")[0], table.hero(ADA).at);
    assert_eq!(bomb.at, stood);
    table.walk(ADA, [1.0, 0.0], 10);
    assert_ne!(table.hero(ADA).at, stood);
    assert_eq!(table.seen("bomb")[0].at, stood);
}

#[test]
fn the_lever_on_hexagons_lays_a_bridge_to_the_crown() {
    let mut table = open("hexes", "", Value::Null);
    let walk = |table: &mut Table, tiles: &[(i32, i32)]| {
        tiles.iter().all(|&(column, row)| {
            let goal = Tiling::Hex.centre(Tile::new(column, row));
            (0..30).any(|_| {
                let at = table.hero(ADA).at;
                let is_there = Tiling::Hex.centre(Tiling::Hex.tile_at(at)) == goal;
                let way = if is_there { Vec2::ZERO } else { (goal - at).with_length(TILE * 7 / 8) };
                table.queue_input(ADA, |input| input.movement = way);
                table.run(1);
                at.is_within(goal, TILE / 16)
            })
        })
    };
    let to_bank = [(1, 5), (2, 6), (3, 6), (4, 6), (5, 6), (5, 5), (6, 4)];
    assert!(walk(&mut table, &to_bank) && !walk(&mut table, &[(7, 4)]));
    let by_lever = [(5, 5), (5, 6), (5, 7), (5, 8), (5, 7), (5, 6), (5, 5), (6, 4)];
    assert!(walk(&mut table, &by_lever) && walk(&mut table, &[(7, 4), (8, 4), (9, 4)]));
    assert!(walk(&mut table, &[(9, 3), (10, 3), (11, 3), (12, 3)]));
    walk(&mut table, &[(13, 4)]);
    assert!(table.inbox(ADA).iter().any(|message| message.to_string().contains("crown is taken")));
    assert!(table.hero(ADA).at.x < 7 * TILE && table.seen("crown").is_empty());
    assert_eq!(table.errors(), [""; 0]);
}

#[test]
fn in_the_arena_bushes_hide_wards_watch_and_a_rogue_vanishes_until_it_strikes() {
    let mut table = open("arena", "default", Value::Null);
    table.join(BOB, Entrant { class: Some("rogue".into()), ..entrant("bob") });
    let (ada, bob) = (table.hero(ADA).id, table.hero(BOB).id);
    let sent = |table: &mut Table| [table.is_sent(ADA, bob), table.is_sent(BOB, ada)];
    let walk = |table: &mut Table, seat, column, row| {
        while !step_toward(table, seat, Tile::new(column, row)) {
            table.run(1);
        }
        table.run(10);
    };
    let cast = |table: &mut Table, seat, name, target| {
        let ability = Some(table.ability(name));
        table.queue_input(seat, |input| (input.ability, input.target) = (ability, target));
        table.run(20);
    };
    assert_eq!(sent(&mut table), [false, false]);

    walk(&mut table, ADA, 12, 8);
    walk(&mut table, BOB, 16, 8);
    assert_eq!(sent(&mut table), [true, false]);
    cast(&mut table, ADA, "ward", None);
    walk(&mut table, ADA, 5, 8);
    assert_eq!(sent(&mut table), [true, false]);

    walk(&mut table, ADA, 14, 8);
    cast(&mut table, BOB, "vanish", None);
    walk(&mut table, BOB, 14, 8);
    assert_eq!(sent(&mut table), [false, true]);
    cast(&mut table, BOB, "stab", Some(ada));
    assert_eq!(sent(&mut table), [true, true]);
    for _ in 0..2 {
        cast(&mut table, BOB, "stab", Some(ada));
    }
    assert_eq!(room_field(&mut table, "hud")[1]["value"], 1);
    table.run(100);
    assert!(table.hero(ADA).at.x < 4 * TILE && !table.is_sent(BOB, ada));
    assert_eq!(table.printed(), [""; 0]);
}
