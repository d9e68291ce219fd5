//! What a reload keeps.

use serde_json::json;

use crate::table::{ADA, FIELD, Table, blueprint};

const SCRIPT: &str = r#"
    pincer.on.start(function()
        pincer.state.wave, pincer.state.itself, pincer.state.code = 4, pincer.state, print
        pincer.after(2, "alarm", "kept")
    end)
    pincer.on.map_start(function() pincer.state.starts = (pincer.state.starts or 0) + 1 end)
    pincer.on.join(function(it)
        pincer.saved(it.hero).gold = 9
        pincer.state.purse = pincer.saved(it.hero)
        pincer.set(it.hero, { max_health = 200, health = 50 })
        pincer.set_ability(it.hero, "strike", { damage = 11 })
        pincer.set_field(pincer.spawn("wolf", { at = { 9.5, 9.5 } }), "label", "Rex")
        pincer.spawn("coin", { at = { 12.5, 9.5 } })
        pincer.set_door("gate", true)
    end)
    pincer.on.timer(function(it) print(it.data, pincer.time()) end)
"#;

fn game(more: &str) -> String {
    let fixtures = "spawns = [{ kind = 'dummy', at = [3, 9] }]\ndoors = [{ name = 'gate', area = [1, 1, 1, 1] }]";
    format!("{more}\n{FIELD}{fixtures}")
}

#[test]
fn a_new_script_keeps_the_world_the_state_the_saves_and_the_timers() {
    let mut table = Table::with_ada(&game(""), SCRIPT);
    let (hero, dummies) = (table.hero(ADA), table.seen("dummy"));
    let script = r#"
        local wave = pincer.state.wave
        pincer.on.start(function() print("not again") end)
        pincer.on.reload(function()
            local state = pincer.state
            state.purse.gold += 1
            print(wave, state.itself == state, state.code)
        end)
        pincer.on.timer(function(it) print("new", it.data, pincer.time()) end)"#;
    table.room.reload(blueprint(&game(""), script)).unwrap();
    table.run(40);
    assert_eq!(table.printed(), ["4 true nil", "new kept 2"]);
    assert_eq!((table.hero(ADA), table.seen("dummy")), (hero, dummies));
    assert_eq!(table.leave(ADA).data, r#"{"gold":10}"#);
}

#[test]
fn new_rules_keep_heroes_and_what_the_script_made() {
    let mut table = Table::with_ada(&game(""), SCRIPT);
    table.walk(ADA, [1.0, 0.0], 19);
    let (hero, wolf, dummy) = (table.hero(ADA), table.seen("wolf")[0], table.seen("dummy")[0]);

    // Every kind and ability gets another index, and the coin goes.
    let rules = game("tick_rate = 40\nmonsters.ant = {}\nabilities.bite = {}");
    let rules = rules.replace("speed = 6", "health = 75").replace("items.coin = {}", "");
    let script =
        format!("{SCRIPT} pincer.on.spawn(function(it) print(it.kind, pincer.state.starts) end)");
    table.room.reload(blueprint(&rules, &script)).unwrap();
    table.run(40);

    assert_eq!(table.printed(), ["dummy 1", "kept 2"]);
    let (new_hero, new_wolf) = (table.hero(ADA), table.seen("wolf")[0]);
    assert_eq!((new_hero.id, new_hero.at, new_hero.health), (hero.id, hero.at, 50));
    assert_eq!((new_wolf.id, new_wolf.at, new_wolf.health), (wolf.id, wolf.at, 75));
    assert_eq!(table.details(ADA, wolf.id), json!({ "fields": { "label": "Rex" } }));
    assert!(table.seen("dummy")[0].id > dummy.id && table.seen("coin").is_empty());
    let client = table.client(ADA);
    assert_eq!(client.replica.own_details().abilities.as_ref().unwrap()[0].damage, 11);
    assert!(client.welcome.tick_rate == 40 && client.replica.doors().all(|door| door.open));
}

#[test]
fn a_hero_whose_floor_or_map_has_gone_is_put_on_what_is_left() {
    for map in ["maps.main.grid = '..##'", "maps.other.grid = '..##'"] {
        let mut table = Table::with_ada(FIELD, "");
        table.room.reload(blueprint(map, "")).unwrap();
        table.walk(ADA, [1.0, 0.0], 20);
        let [x, y] = table.hero(ADA).at.to_tiles();
        assert!((1.6..1.7).contains(&x) && y < 1.0, "{x}, {y}");
    }
}

#[test]
fn a_script_that_fails_on_the_rooms_state_leaves_the_old_one_running() {
    let mut table = Table::with_ada(&game(""), SCRIPT);
    let error = table.room.reload(blueprint(&game(""), "assert(pincer.state.wave ~= 4, 'no')"));
    assert_eq!(error.unwrap_err().to_string(), "main.luau:1: no");
    table.run(40);
    assert_eq!(table.printed(), ["kept 2"]);
}

#[test]
fn saves_outlive_a_script_that_goes_and_comes_back() {
    let mut table = Table::with_ada(&game(""), SCRIPT);
    table.room.reload(blueprint(&game(""), "")).unwrap();
    let script = "pincer.on.reload(function() print(pincer.saved(pincer.heroes()[1])) end)";
    table.room.reload(blueprint(&game(""), script)).unwrap();
    assert_eq!(table.printed(), [r#"{"gold":9}"#]);
}
