//! Modes, classes, items, and what tables carry for scripts and clients.

use std::time::Duration;

use pincer_content::{Entrance, Game, parse, tactic};
use pincer_protocol::{TILE, Vec2, to_units};
use pincer_sim::level::Place;
use pincer_sim::rules::Tactic;
use serde_json::json;

const MAPS: &str = "maps.cave.size = [5, 5]\nmaps.main.size = [9, 9]\nmaps.pit.size = [3, 3]";

fn game(text: &str) -> Game {
    parse(&format!("{MAPS}\n{text}")).unwrap()
}

/// Each mode with its maps, the default first.
fn modes(text: &str) -> Vec<String> {
    let game = parse(text).unwrap();
    let name = |&map: &usize| format!(" {}", game.maps[map].stage.level().name);
    let maps = |maps: &[usize]| maps.iter().map(name).collect::<String>();
    game.modes.iter().map(|mode| format!("{}:{}", mode.name, maps(&mode.maps))).collect()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = parse(&format!("{MAPS}\n{text}")).unwrap_err();
    let is_right = matches!(&error.problems[..], [only] if only.message.starts_with(cause));
    assert!(is_right, "{error}");
}

#[test]
fn a_mode_may_give_its_maps_in_several_ways() {
    for (keys, wanted) in [
        ("", "arena: main cave pit"),
        ("maps = ['pit', 'main']", "arena: pit main"),
        ("maps = 'pit'", "arena: pit"),
        ("map = 'pit'", "arena: pit main cave"),
        ("maps = ['cave', 'pit']\nmap = 'pit'", "arena: pit cave"),
        ("maps.ring.size = [4, 4]", "arena: ring"),
        ("maps.ring.size = [4, 4]\nmaps.main.size = [4, 4]", "arena: arena.main ring"),
    ] {
        let found = modes(&format!("{MAPS}\n[modes.arena]\n{keys}"));
        assert_eq!(found, ["default: main cave pit", wanted], "{keys}");
    }
}

#[test]
fn the_default_mode_is_named_implicit_or_first() {
    let two = "modes.a.maps = 'cave'\nmodes.b.maps = 'pit'";
    assert_eq!(modes(&format!("{MAPS}\n{two}\nrooms.mode = 'b'")), ["b: pit", "a: cave"]);
    assert_eq!(modes(&format!("{MAPS}\n{two}\nmodes.default.maps = 'main'"))[0], "default: main");
    let no_main = "maps.cave.size = [5, 5]\nmaps.pit.size = [3, 3]";
    assert_eq!(modes(&format!("{no_main}\n{two}")), ["a: cave", "b: pit"]);
    assert_eq!(modes(&format!("{no_main}\n[modes.pit]")), ["pit: pit cave"]);
    assert_eq!(parse(&format!("{no_main}\n{two}")).unwrap().stage.level().name, "cave");
    let own = "modes.a.maps.main.size = [3, 3]\nmodes.b.maps.main.size = [4, 4]";
    assert_eq!(modes(own), ["a: main", "b: b.main"]);
}

#[test]
fn a_mode_takes_what_it_lacks_from_rooms() {
    let game = game(
        "rooms = { max_heroes = 9, keep_alive = 1.5 }\nmodes.a = {}
         modes.b = { max_heroes = 2, keep_alive = true }\nmodes.c.keep_alive = false",
    );
    let found: Vec<_> =
        game.modes.iter().map(|it| (it.max_heroes, it.keep_alive.unwrap())).collect();
    let usual = (9, Duration::from_millis(1500));
    assert_eq!(found, [usual, usual, (2, Duration::MAX), (9, Duration::ZERO)]);
    assert_eq!(self::game("modes.a = {}").modes[1].keep_alive, None);
}

#[test]
fn bad_modes_classes_and_items_are_told_why() {
    assert_refused("modes.a.maps = ['moon']", "unknown map `moon` (valid: cave, main, pit)");
    assert_refused("modes.a.maps = []", "a mode needs at least one map");
    assert_refused("modes.a.maps = ['pit', 'Pit']", "`pit` is listed twice");
    assert_refused("modes.a = { maps = 'pit', map = 'cave' }", "unknown map `cave` (valid: pit)");
    assert_refused("modes.a = {}\nrooms.mode = 'b'", "unknown mode `b` (valid: a)");
    assert_refused("hero.speed = -1\nclasses.a = {}", "`speed` must be a number");
    assert_refused("classes.Hero = {}", "`Hero` is reserved");
    assert_refused("classes.giant.radius = 5", "`giant` fits nowhere");
    assert_refused("monsters.key = {}\nitems.Key = {}", "`Key` is a monster");
    assert_refused("items.a = {}\nitems.A = {}", "`A` and `a` differ only in letter case");
    assert_refused("monsters.rat.drops = [{ item = 'rat' }]", "unknown item `rat`");
    assert_refused("items.key = {}\nhero.pets = ['key']", "unknown monster `key`");
    assert_refused("data.odds = [nan]", "this item of `odds` must be a finite number");
    assert_refused("view = 3\nView = 4", "`view` is given twice");
}

#[test]
fn a_class_inherits_each_key_that_it_lacks() {
    let game = game(
        "hero = { speed = 10, health = 7, keep_position = true, data = { gold = 1, mana = 0 } }
         classes.mage = { health = 3, respawn = false, data.mana = 5, look.color = 'blue' }
         classes.miner = { map = 'cave', at = [1, 2], keep_position = false }",
    );
    let mage = game.rules.kind(1);
    assert_eq!((mage.name.as_str(), mage.step, mage.health), ("mage", TILE / 2, 3));
    assert_eq!((mage.hero().unwrap().respawn, game.rules.kind(2).health), (None, 7));
    assert_eq!(game.kinds[1].data, json!({ "gold": 1, "mana": 5 }));
    assert_eq!(game.kinds[1].look["color"], "blue");
    assert_eq!(game.keep_position, [true, true, false]);
    let cave = Entrance { map: 0, at: Some(Vec2::from_tiles(1.0, 2.0)) };
    assert_eq!(game.entrances, [None, None, Some(cave)]);
}

#[test]
fn items_are_spawned_and_dropped() {
    let game = game(
        "classes.mage = {}\nitems.coin = {}\nitems.pie = { heal = 9, lifetime = 2, pickup = 'interact' }
         monsters.rat.drops = [{ item = 'coin' }, { item = 'pie', chance = 0.25, count = 3 }]
         spawns = [{ kind = 'pie', map = 'pit', at = [1, 1] }]",
    );
    let drops = &game.rules.kind(2).drops;
    let [coin, pie] = [0, 1].map(|index| game.rules.kind(drops[index].item));
    assert_eq!(
        drops.iter().map(|it| (it.chance, it.count)).collect::<Vec<_>>(),
        [(1000, 1), (250, 3)]
    );
    assert_eq!((coin.name.as_str(), coin.radius), ("coin", to_units(0.3)));
    let rules = [coin, pie].map(|it| it.item().map(|it| (it.heal, it.lifetime, it.by_touch)));
    assert_eq!(rules, [Some((0, None, true)), Some((9, Some(40), false))]);
    let spawn = game.maps[2].stage.level().spawns[0];
    assert_eq!((spawn.kind, spawn.place), (drops[1].item, Place::At(Vec2::new(TILE, TILE))));
}

#[test]
fn data_is_any_toml() {
    let game = game("data = { n = 0x10, x = 1.5, day = 2020-01-02, Deep = [{ a = [true, ''] }] }");
    let wanted = json!({ "n": 16, "x": 1.5, "day": "2020-01-02", "Deep": [{ "a": [true, ""] }] });
    assert_eq!((&game.extra.data, &game.abilities[0].data), (&wanted, &json!({})));
    let deep = format!("data.a = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(parse(&deep).is_err());
    assert!(parse(&format!("[data{}]", ".a".repeat(100_000))).is_err());
}

#[test]
fn a_game_in_capitals_is_the_same_game() {
    let summary = |text: &str| {
        let game = parse(text).unwrap();
        let levels: Vec<_> = game.maps.iter().map(|map| map.stage.level()).collect();
        format!("{:?}", (&game.rules, levels, &game.modes, &game.scenario)).to_lowercase()
    };
    let sample = include_str!("sample.toml");
    // These are TOML's own words, and not the game's.
    let capitals = sample.to_uppercase().replace("TRUE", "true").replace("FALSE", "false");
    let capitals = format!("\u{feff}{}", capitals.replace("\\N", "\\n").replace('\n', "\r\n"));
    assert_eq!(summary(&capitals), summary(sample));
    let mixed =
        sample.replace("= \"cave\"", "= \"Cave\"").replace("monsters.frog", "monsters.Frog");
    assert_eq!(summary(&mixed), summary(sample));
}

#[test]
fn a_script_gives_a_tactic_as_the_file_does() {
    assert_eq!(tactic(&json!("Evade"), 20), Ok(Tactic::EVADE));
    let kite = tactic(&json!({ "type": "kite", "distance": [1, 2.5] }), 20);
    assert_eq!(format!("{kite:?}"), "Ok(kite [4096, 10240, 0, 0])");
    for (value, cause) in [
        (json!("run"), "unknown tactic `run`"),
        (json!({ "type": "chase", "led\"\n": true }), "unknown key `led"),
        (json!({ "type": "chase", "lead": { "a": null } }), "a tactic must be a name"),
        (json!(3), "`tactic` must be a name"),
    ] {
        assert!(tactic(&value, 20).unwrap_err().starts_with(cause), "{value}");
    }
}

#[test]
fn only_a_mode_that_asks_for_spectators_has_them() {
    let asks = |text| Vec::from_iter(game(text).modes.iter().map(|mode| mode.spectators));
    assert_eq!(asks("modes.duel.spectators = true\nmodes.raid = {}"), [false, true, false]);
    let text = "rooms.spectators = true\nmodes.duel.spectators = false\nmodes.raid = {}";
    assert_eq!(asks(text), [true, false, true]);
}

#[test]
fn a_mode_persists_as_it_says_or_else_as_all_rooms_do() {
    let asks = |text| Vec::from_iter(game(text).modes.iter().map(|mode| mode.persist));
    assert_eq!(asks("modes.duel.persist = true"), [false, true]);
    let text = "rooms.persist = true\nmodes.duel.persist = false\nmodes.raid = {}";
    assert_eq!(asks(text), [true, false, true]);
}
