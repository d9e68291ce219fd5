//! Scripts that read and change the ground, and what clients are told of it.

use pincer_protocol::movement::{HeroGait, walk};
use pincer_protocol::{Surface, Tile, Vec2, to_units};
use pincer_room::Command;
use serde_json::json;

use crate::table::{ADA, BOB, Table, blueprint, entrant};

const WATER: Surface = Surface::terrain(0);

const RIVER: &str = r#"
    terrain.water = { blocks = ["walk"], data = { depth = 3 }, look = { color = "blue" } }
    terrain.mud.speed = 0.25
    maps.main.legend = { "~" = "water", "m" = "mud" }
    maps.main.grid = """
.....~~.....
.....~~...#.
..m..~~.....
.....~~.....
.....~~.....
"""
    hero.at = [1.5, 2.5]
    monsters.wolf = { sight = 0, hearing = 0, speed = 6 }
    monsters.bat.crosses = ["water"]
    zones = [{ name = "bridge", area = [5, 2, 2, 1] }, { name = "pen", area = [3, 0, 2, 1] }]
    doors = [{ name = "gate", area = [8, 2, 1, 1] }]
"#;

fn on_message(body: &str) -> String {
    format!("pincer.on.message(function(it) {body} end)")
}

/// One row of tiles as a client has it, with shut doors as walls.
fn row(table: &mut Table, seat: pincer_room::SeatId, row: i32) -> String {
    let ground = table.client(seat).replica.ground().unwrap();
    let surfaces = (0..ground.width()).map(|column| ground.surface(Tile::new(column, row)));
    surfaces.map(|surface| char::from(b".#~m"[usize::from(surface.0)])).collect()
}

#[test]
fn clients_and_scripts_are_told_of_terrain() {
    let script = r#"pincer.on.join(function()
        for _, x in { 0.5, 2.5, 5.5, 8.5, -1, 1e300 } do
            print(pincer.ground({ x, 2.5 }), pincer.is_wall({ x, 2.5 }))
        end
        print(pincer.game.terrain.water.data.depth, pincer.get(pincer.spawn("bat")).crosses)
    end)"#;
    let mut table = Table::with_ada(RIVER, script);
    let told = ["floor false", "mud false", "water false", "floor true", "wall true", "wall true"];
    assert_eq!(table.printed(), [&told[..], &[r#"3 ["water"]"#]].concat());
    let welcome = json!(table.client(ADA).welcome);
    let water =
        json!({ "name": "water", "blocks": ["walk"], "speed": 1.0, "look": { "color": "blue" } });
    let mud = json!({ "name": "mud", "blocks": [], "speed": 0.25 });
    assert_eq!(welcome["terrains"], json!([water, mud]));
    assert_eq!(row(&mut table, ADA, 2), "..m..~~.#...");
}

#[test]
fn a_bridge_drops_for_everyone_and_rises_again() {
    let script = on_message(
        r#"if it.name == "drop" then pincer.set_ground({ zone = "bridge" }, "floor")
        else pincer.reset_ground({ area = { 0, 0, 12, 5 } }) end"#,
    );
    let mut table = Table::with_ada(RIVER, &script);
    table.walk(ADA, [1.0, 0.0], 30);
    assert!(table.hero(ADA).at.x < to_units(5.0));
    table.send(ADA, "drop");
    table.join(BOB, entrant("bob"));
    assert_eq!([ADA, BOB].map(|seat| row(&mut table, seat, 2)), ["..m.....#..."; 2]);
    table.walk(ADA, [1.0, 0.0], 7);
    assert_eq!(Tile::at(table.hero(ADA).at), Tile::new(6, 2));

    table.send(ADA, "raise");
    assert_eq!(row(&mut table, BOB, 2), "..m..~~.#...");
    assert_eq!(Tile::at(table.hero(ADA).at), Tile::new(7, 2));
    assert!(table.printed().is_empty());
}

#[test]
fn each_sort_of_place_covers_its_own_cells_and_no_door() {
    let script = on_message(
        r#"pincer.set_ground({ at = { 10.9, 1.1 } }, "floor")
        pincer.set_ground({ at = { -3, 1.5 } }, "wall")
        pincer.set_ground({ near = it.hero, radius = 1 }, "mud")
        pincer.set_ground({ area = { 7, 2, 100, 1 } }, "water")
        print(pincer.set_ground({ near = 999 }, "wall"))
        pincer.set_door("gate", true)"#,
    );
    let mut table = Table::with_ada(RIVER, &script);
    table.send(ADA, "go");
    assert_eq!(table.printed(), ["false"]);
    assert_eq!([1, 2].map(|y| row(&mut table, ADA, y)), [".m...~~.....", "mmm..~~~.~~~"]);
}

#[test]
fn mistakes_are_named() {
    let game = format!("{RIVER}\nmaps.plain.size = [300, 300]");
    for (call, cause) in [
        (
            "set_ground({ at = { 1, 1 } }, 'lava')",
            r#"no ground "lava"; try floor, wall, water, mud"#,
        ),
        ("set_ground({ at = { 1, 1 } })", "must be a string, not nil"),
        ("set_ground({}, 'mud')", "needs `at`, `area`, `zone` or `near`"),
        ("reset_ground({ map = 'plain', area = { 0, 0, 300, 300 } })", "may cover 65536 tiles"),
        ("set(it.hero, { crosses = { 'wall' } })", r#"no terrain "wall"; try water, mud"#),
    ] {
        let mut table = Table::with_ada(&game, &on_message(&format!("pincer.{call}")));
        table.send(ADA, "go");
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn a_failed_listener_leaves_the_ground_and_those_on_it_as_they_were() {
    let script = on_message(
        r#"pincer.set_ground({ area = { 0, 0, 8, 5 } }, "mud")
        pincer.set_ground({ area = { 0, 0, 7, 5 } }, "wall")
        error("no")"#,
    );
    let mut table = Table::with_ada(RIVER, &script);
    let at = table.hero(ADA).at;
    table.send(ADA, "go");
    assert_eq!((table.errors().len(), table.hero(ADA).at), (1, at));
    assert_eq!(row(&mut table, ADA, 2), "..m..~~.#...");
}

#[test]
fn a_reload_keeps_the_scripts_changes_by_name_and_takes_the_rest_from_the_map() {
    let script = on_message(
        r#"pincer.set_ground({ zone = "bridge" }, "mud")
        pincer.set_ground({ at = { 0, 2 } }, "wall")
        pincer.teleport(it.hero, { at = { 6, 2.5 } })"#,
    );
    let mut table = Table::with_ada(RIVER, &script);
    table.send(ADA, "go");
    let game = format!("terrain.ash = {{}}\n{}", RIVER.replace("..m..~~", "...#.~~"));
    table.room.reload(blueprint(&game, &script)).unwrap();
    table.run(1);
    let client = table.client(ADA);
    let mud = client.welcome.terrains.iter().position(|it| it.name == "mud").unwrap();
    let (ground, [wall, floor]) =
        (client.replica.ground().unwrap(), [Surface::WALL, Surface::FLOOR]);
    let surfaces = [0, 2, 3, 5].map(|column| ground.surface(Tile::new(column, 2)));
    assert_eq!(surfaces, [wall, floor, wall, Surface::terrain(mud)]);
    assert_eq!(table.hero(ADA).at, Vec2::from_tiles(6.0, 2.5));
}

#[test]
fn a_reload_leaves_a_hero_in_its_boat() {
    let script = on_message(
        r#"pincer.set(it.hero, { crosses = { "water" } })
        pincer.teleport(it.hero, { at = { 6, 2.5 } })"#,
    );
    let mut table = Table::with_ada(RIVER, &script);
    table.send(ADA, "go");
    table.room.reload(blueprint(&format!("terrain.ash = {{}}\n{RIVER}"), &script)).unwrap();
    table.run(1);
    assert_eq!(table.hero(ADA).at, Vec2::from_tiles(6.0, 2.5));
    assert_eq!(table.client(ADA).replica.own_details().crosses, Some(vec!["water".into()]));
}

#[test]
fn crosses_that_the_map_has_no_room_for_are_refused() {
    let terrains = String::from_iter((0..8).map(|n| format!("terrain.t{n}.blocks = ['walk']\n")));
    let script = on_message(
        r#"for mask = 1, 255 do
            local names = {}
            for n = 0, 7 do
                if bit32.btest(mask, 2 ^ n) then table.insert(names, "t" .. n) end
            end
            pincer.set(it.hero, { crosses = names })
            assert(#pincer.get(it.hero).crosses == #names)
        end"#,
    );
    let mut table = Table::with_ada(&(terrains + RIVER), &script);
    table.send(ADA, "go");
    let errors = table.errors();
    assert!(errors.len() == 1 && errors[0].contains("different `crosses`"), "{errors:?}");
}

#[test]
fn a_replica_predicts_a_hero_through_mud_and_in_a_boat_on_every_tiling() {
    let script = on_message(r#"pincer.set(it.hero, { crosses = { "water" } })"#);
    for tiling in ["square", "hex", "triangle"] {
        let mut table =
            Table::with_ada(&format!("{RIVER}\nmaps.main.tiling = '{tiling}'"), &script);
        for has_boat in [false, true] {
            let mut has_sailed = false;
            for _ in 0..50 {
                let (replica, east) = (&table.client(ADA).replica, Vec2::from_tiles(1.0, 0.0));
                let own = replica.own_hero().unwrap();
                let step = replica.step_at(own.motion.at, own.step);
                let guess = walk(replica.plane(), own.motion, HeroGait::Free, 1434, step, east);
                table.walk(ADA, [1.0, 0.0], 1);
                let replica = &table.client(ADA).replica;
                assert_eq!(replica.own_hero().unwrap().motion, guess, "{tiling}");
                has_sailed |= replica.ground().unwrap().surface_at(guess.at) == WATER;
            }
            assert_eq!(has_sailed, has_boat, "{tiling}");
            table.apply(Command::Message {
                seat: ADA,
                name: "boat".into(),
                data: json!(null).into(),
            });
        }
    }
}

#[test]
fn zones_hear_monsters_only_through_hooks_of_their_own() {
    let script = r#"
        pincer.on.enter_zone(function() print("a hero") end)
        pincer.on.monster_enter_zone("pen", function(it) print("in", it.kind, it.zone, it.map) end)
        pincer.on.monster_leave_zone(function(it) print("out", it.kind) end)
        local wolf
        pincer.on.join(function() wolf = pincer.spawn("wolf", { at = { 0.5, 0.5 } }) end)
        pincer.on.message("in", function() pincer.go(wolf, { 4, 0.5 }) end)
        pincer.on.message("out", function() pincer.teleport(wolf, { at = { 0.5, 0.5 } }) end)
        pincer.on.message("die", function() pincer.damage(wolf, 1000) end)"#;
    let mut table = Table::with_ada(RIVER, script);
    let (entered, left) = ("in wolf pen main", "out wolf");
    for (order, heard) in [("in", entered), ("out", left), ("in", entered), ("die", left)] {
        table.send(ADA, order);
        table.run(30);
        assert_eq!(table.printed(), [heard]);
    }
}

#[test]
fn a_large_map_can_be_changed_a_tile_at_a_time() {
    let script = on_message(
        r#"for x = 1, 40 do pincer.set_ground({ at = { x, 9 } }, "wall") end
        print(pincer.ground({ 40.5, 9.5 }))"#,
    );
    let mut table =
        Table::with_ada("maps.main = { size = [256, 256], cells_per_tile = 4 }", &script);
    table.send(ADA, "build");
    assert_eq!(table.printed(), ["wall"]);
}
