//! What a script's calls do, and what they say when they are misused.

use std::collections::BTreeSet;

use pincer_protocol::State;
use serde_json::json;

use crate::table::{ADA, FIELD, Table, compile, entrant};

/// Runs `body` in Ada's `join`, where `hero` is her id.
fn on_join(game: &str, body: &str) -> Table {
    Table::with_ada(game, &format!("pincer.on.join(function(it) local hero = it.hero {body} end)"))
}

#[test]
fn the_definitions_for_editors_name_exactly_what_there_is() {
    let mut table = on_join(
        FIELD,
        r#"local names = {}
        for _, group in { pincer, pincer.on, pincer.store, pincer.party, pincer.game } do
            for name in group do table.insert(names, name) end
        end
        print(table.concat(names, " "))"#,
    );
    let printed = table.printed().concat();
    let definitions = include_str!("../../pincer.d.luau");
    let (_, declared) = definitions.split_once("declare pincer: {").unwrap();
    let names = declared.lines().filter(|line| !line.trim().starts_with("--"));
    let names: BTreeSet<_> =
        names.filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
    assert_eq!(names, printed.split(' ').collect());

    // Only an editor takes `declare`. The rest is Luau's own syntax for types.
    let types = definitions.replace("declare pincer:", "type Pincer =");
    assert_eq!(compile(FIELD, &[("types.luau", &types)]).err(), None);
}

#[test]
fn searches_narrow_and_put_the_nearest_first() {
    let game = format!("{FIELD}zones = [{{ name = 'east', area = [20, 0, 20, 20] }}]");
    let mut table = on_join(
        &game,
        r#"local far, near = pincer.spawn("dummy", { at = { 12, 5.5 } }), pincer.spawn("wolf", { at = { 8, 5.5 } })
        local dead, coin = pincer.spawn("wolf", { at = { 5, 9 } }), pincer.spawn("coin", { zone = "east" })
        pincer.damage(dead, 30)
        local names = { [hero] = "hero", [far] = "far", [near] = "near", [dead] = "dead", [coin] = "coin" }
        for _, search in {
            { near = hero, radius = 10 },
            { near = hero, radius = 10, dead = true, limit = 2 },
            { at = { 12, 5 }, radius = 10, team = "heroes" },
            { kind = "wolf" },
            { zone = "east" },
            { type = "monster", area = { 10, 0, 5, 20 } },
            { near = 999, radius = 10 },
        } do
            local found = {}
            for _, id in pincer.find(search) do table.insert(found, names[id]) end
            print(table.concat(found, " "))
        end"#,
    );
    assert_eq!(table.printed(), ["near far", "near dead", "hero", "near", "coin", "far", ""]);
}

#[test]
fn what_is_spawned_near_stays_on_this_side_of_a_wall() {
    let game =
        "maps.main.grid = '......#......'\nhero.at = [5.5, 0.5]\nitems.coin.pickup = 'interact'";
    let spawn = "for _ = 1, 40 do pincer.spawn('coin', { near = hero, radius = 4 }) end";
    let coins = on_join(game, spawn).seen("coin");
    let columns: BTreeSet<_> = coins.iter().map(|coin| coin.at.to_tiles()[0] as u32).collect();
    assert!(coins.len() == 40 && columns.len() > 2 && columns.last() <= Some(&5), "{columns:?}");
}

#[test]
fn one_entitys_stats_change_and_clients_are_told() {
    let mut table = on_join(
        FIELD,
        r#"local friend = pincer.spawn("wolf", { near = hero })
        pincer.spawn("wolf", { near = hero })
        pincer.set(friend, { name = "Rex", team = "heroes", max_health = 90, health = 80, tactic = { type = "kite" } })
        pincer.set(hero, { speed = 10, name = "Ada II" })
        pincer.set_ability(hero, "strike", { damage = pincer.ability(hero, "strike").damage * 1.5, angle = 90 })
        local rex = pincer.get(friend)
        print(rex.name, rex.type, rex.team, rex.health, rex.max_health, rex.abilities)"#,
    );
    assert_eq!(table.printed(), [r#"Rex monster heroes 80 90 ["strike"]"#]);
    let [rex, other] = table.seen("wolf")[..] else { panic!() };
    assert_eq!(
        table.details(ADA, rex.id),
        json!({ "name": "Rex", "team": "heroes", "max_health": 90 })
    );
    assert_eq!((table.details(ADA, other.id), other.health), (json!(null), 30));

    table.walk(ADA, [0.0, 1.0], 10);
    let hero = table.hero(ADA);
    let replica = &table.client(ADA).replica;
    let strike = &replica.own_details().abilities.as_ref().unwrap()[0];
    assert_eq!((hero.at.to_tiles()[1], strike.damage, strike.angle), (10.5, 8, Some(90.0)));
    assert_eq!(replica.name(hero.id), Some("Ada II"));
}

#[test]
fn monsters_obey_orders() {
    let script = r#"
        pincer.on.join(function(it)
            local hunter, walker = pincer.spawn("wolf", { at = { 20, 5 } }), pincer.spawn("wolf", { at = { 20, 15 } })
            pincer.attack(hunter, pincer.spawn("dummy", { at = { 20, 2 } }))
            pincer.set(hunter, { team = "heroes" })
            pincer.go(walker, { 12.5, 15.5 })
            pincer.follow(pincer.spawn("wolf", { at = { 15, 10 } }), it.hero)
        end)
        pincer.on.arrive(function(it) print("arrived", math.round(pincer.get(it.entity).x * 2)) end)
        pincer.on.death(function(it) print("killed", it.kind) end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.run(200);
    assert_eq!(table.printed(), ["arrived 25", "killed dummy"]);
    assert!(table.seen("wolf")[2].at.distance(table.hero(ADA).at) < 3 * pincer_protocol::TILE);
}

#[test]
fn a_script_hurts_heals_revives_uses_abilities_and_works_doors() {
    let game = format!("{FIELD}doors = [{{ name = 'gate', area = [9, 9, 1, 1] }}]");
    let mut table = on_join(
        &game,
        r#"print(pincer.damage(hero, 1e9), pincer.heal(hero, 5), pincer.get(hero).state)
        print(pincer.revive(hero, { at = { 3.5, 3.5 } }), pincer.revive(hero), pincer.get(hero).x)
        pincer.damage(hero, 30.4) pincer.heal(hero, 10)
        local dummy = pincer.spawn("dummy", { at = { 3.5, 4.5 } })
        print(pincer.use(hero, "strike", { target = dummy }), pincer.use(hero, "strike"))
        print(pincer.is_wall({ 9.5, 9.5 }), pincer.is_wall({ -1, 3 }))
        pincer.set_door("gate", true)
        print(pincer.is_wall({ 9.5, 9.5 }), pincer.get(999), pincer.remove(999), pincer.set(999, {}))"#,
    );
    table.run(100);
    let expected =
        ["true false dead", "true false 3.5", "true false", "true true", "false nil false false"];
    assert_eq!(table.printed(), expected);
    let hero = table.hero(ADA);
    assert_eq!((hero.health, hero.state, table.seen("dummy")[0].health), (80, State::Idle, 25));
}

#[test]
fn killing_and_spawning_70000_times_reuses_and_inherits_nothing() {
    let script = r#"
        local last, count = 0, 0
        pincer.on.join(function() pincer.every(0, "churn") end)
        pincer.on.timer(function()
            for _ = 1, 500 do
                pincer.remove(last)
                local id = pincer.spawn("dummy", { at = { 9, 9 } })
                assert(id > last and pincer.field(id, "mark") == nil)
                pincer.set_field(id, "mark", id)
                last, count = id, count + 1
            end
            if count == 70000 then print(count) end
        end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.run(139);
    assert_eq!(table.printed(), ["70000"]);
    let [last] = table.seen("dummy")[..] else { panic!() };
    assert_eq!(table.details(ADA, last.id), json!({ "fields": { "mark": last.id } }));
}

#[test]
fn a_misused_call_names_its_line_and_the_cause() {
    for (call, cause) in [
        (
            "pincer.spawn('wolff')",
            r#"pincer.spawn: there is no monster or item "wolff"; try dummy, wolf, coin"#,
        ),
        ("pincer.spawn('wolf', { x = 1 })", "unknown field `x`, expected one of `map`, `at`"),
        ("pincer.spawn('wolf', { 3, 4 })", "expected a table with named keys, not [3,4]"),
        ("pincer.spawn('wolf', { at = { 0 / 0, 1 } })", "NaN is not a finite number, at `at.1`"),
        ("pincer.spawn('wolf', { at = { 1, 1 }, near = hero })", "give only one of"),
        ("pincer.teleport(hero, { map = 'moon' })", r#""moon"; try main"#),
        ("pincer.damage(nil, 1)", "pincer.damage: argument 1 must be an entity's id, not nil"),
        ("pincer.damage(hero, 0 / 0)", "argument 2 must be a number, not NaN"),
        ("pincer.set(hero, { speed = 1e39 })", "`speed` must be from 0 to 100"),
        ("pincer.set(hero, { speed = 'fast' })", "speed: invalid type"),
        ("pincer.set(hero, { tactic = 'kite' })", "only a monster has a `tactic`"),
        (
            "pincer.set_ability(hero, 'strike', { count = 2 })",
            r#"the shape of "strike" has no `count`"#,
        ),
        ("pincer.find({ near = hero })", "needs a `radius`"),
        ("pincer.find({ radius = 3 })", "a `radius` needs `at` or `near`"),
        ("pincer.spawn('dummy', {}, { overlaps = true })", "expected `overlap`"),
        ("pincer.set(hero, { name = ' ' })", "`name` is empty"),
        ("pincer.remove(hero)", "use `pincer.kick`"),
        ("pincer.pause()", "argument 1 must be true or false, not nil"),
        ("pincer.after(1, function() end)", "argument 2 must be a string, not this function"),
        ("pincer.send_all('x', string.rep('x', 1e5))", "the data is over 65536 bytes"),
        ("pincer.random(2, 1)", "there is no number from 2 to 1"),
        ("pincer.on.hit(print)", "add listeners as the script loads"),
        ("pincer.game.data.x = 1", "readonly"),
    ] {
        let mut table = Table::new(
            FIELD,
            &format!("pincer.on.join(function(it) local hero = it.hero\n{call}\nend)"),
        );
        table.join(ADA, entrant("ada"));
        let errors = table.errors().concat();
        assert!(errors.starts_with("main.luau:2: ") && errors.contains(cause), "{call}: {errors}");
    }
}

#[test]
fn modules_load_once_by_relative_path_with_globals_of_their_own() {
    let main = r#"
        local boss, shared = require("./foes/boss"), require("Shared")
        pincer.on.start(function() print(boss.shared == shared, shared.name, leaked, pincer.game.data.n) end)"#;
    let modules = [
        ("main.luau", main),
        ("foes/boss.luau", "leaked = 1 return { shared = require('../shared') }"),
        ("shared/init.lua", "return { name = 'shared' }"),
        ("unused.luau", "this is not Luau"),
    ];
    let game = compile(&format!("data.n = 7\n{FIELD}"), &modules).unwrap();
    assert_eq!(Table::open(game, Default::default()).printed(), ["true shared nil 7"]);
}
