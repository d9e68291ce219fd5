//! The `think` hook.

use pincer_protocol::{Entity, State, TILE, Vec2, to_tiles};

use crate::table::{ADA, Table, blueprint, compile, entrant};

const GAITS: [&str; 4] = ["free", "four_way", "tile", "hop"];
const HERO: Vec2 = Vec2::new(TILE * 31 / 2, TILE * 21 / 2);
/// It takes little time, and counts as 400,000 steps.
const COSTLY: &str = "string.find(string.rep('x', 40000), string.rep('y', 40960), 1, true)";

/// Ada, and an imp seven tiles to her right.
fn game(imp: &str) -> String {
    format!(
        "maps.main.size = [60, 21]\nhero = {{ at = [15.5, 10.5], health = 100000 }}\n\
         abilities.spit = {{ shape = 'bolt', range = 12, damage = 1 }}\n\
         spawns = [{{ kind = 'imp', at = [22.5, 10.5] }}]\n\
         [monsters.imp]\ntactic = 'chase'\nhearing = 12\n{imp}"
    )
}

fn brain(body: &str) -> String {
    format!("pincer.on.think('imp', function(me) {body} end)")
}

fn start(imp: &str, body: &str) -> Table {
    Table::with_ada(&game(imp), &brain(body))
}

fn monsters(table: &Table, kind: &str) -> Vec<Entity> {
    let (_, world) = table.room.worlds().next().unwrap();
    world.entities().filter(|it| world.stage().rules().kind(it.kind).name == kind).collect()
}

fn imp(table: &Table) -> Entity {
    monsters(table, "imp")[0]
}

/// The imp in each of the next ticks.
fn follow(table: &mut Table, ticks: u32) -> Vec<Entity> {
    Vec::from_iter((0..ticks).map(|_| {
        table.run(1);
        imp(table)
    }))
}

fn gap(entity: &Entity, point: Vec2) -> f64 {
    to_tiles(entity.at.distance(point))
}

/// How far a trail goes round a point, clockwise.
fn laps(trail: &[Entity], centre: Vec2) -> f64 {
    let turn =
        |pair: &[Entity]| (pair[0].at - centre).angle().turn_to((pair[1].at - centre).angle());
    f64::from(trail.windows(2).map(turn).sum::<i32>()) / 65_536.0
}

fn is_hurt(table: &mut Table) -> bool {
    table.hero(ADA).health < 100_000
}

#[test]
fn a_brain_is_called_four_times_a_second_spread_over_the_ticks_and_not_for_sleepers() {
    let game = "maps.main.size = [200, 20]\nhero.at = [5.5, 5.5]\n\
        monsters.imp = { sight = 0, hearing = 0 }\nmonsters.rat = { sight = 0, hearing = 0 }\n\
        spawns = [{ kind = 'imp', count = 10, at = [9, 9] }, { kind = 'imp', at = [190, 9] }, \
        { kind = 'rat', at = [12, 12] }]";
    let mut table = Table::with_ada(game, &brain("print(me.kind, me.x < 100, me.target)"));
    table.printed();
    for _ in 0..20 {
        table.run(1);
        assert_eq!(table.printed(), ["imp true nil"; 2]);
    }
}

#[test]
fn every_gait_goes_keeps_and_orbits() {
    for gait in GAITS {
        let kind = format!("gait = '{gait}'\nspeed = 4");
        let body = "if me.arrived and not me.memory.told then me.memory.told = true print('there') end \
                    return { go = { 20.5, 4.5 } }";
        let mut table = start(&kind, body);
        table.run(150);
        assert!(gap(&imp(&table), Vec2::from_tiles(20.5, 4.5)) < 0.1, "{gait}");
        assert_eq!(table.printed(), ["there"], "{gait}");

        for distance in [3.0, 9.0] {
            let mut table = start(&kind, &format!("return {{ keep = {distance} }}"));
            table.run(100);
            let trail = follow(&mut table, 40);
            assert!(trail.iter().all(|it| it.at == trail[0].at), "{gait} never settles");
            assert!((gap(&trail[0], HERO) - distance).abs() <= 0.8, "{gait}: {trail:?}");
        }

        for (clockwise, way) in [(true, 1.0), (false, -1.0)] {
            let mut table =
                start(&kind, &format!("return {{ orbit = 4, clockwise = {clockwise} }}"));
            table.run(80);
            let trail = follow(&mut table, 400);
            let worst = trail.iter().map(|it| (gap(it, HERO) - 4.0).abs()).fold(0.0, f64::max);
            let laps = laps(&trail, HERO) * way;
            assert!(worst < 1.3 && laps > 1.2, "{gait}: {worst} off, {laps} laps");
            assert!(!is_hurt(&mut table));
        }
    }
}

#[test]
fn it_goes_keeps_and_orbits_on_every_tiling() {
    for tiling in ["hex", "flat_hex", "triangle"] {
        for gait in ["free", "tile"] {
            let game = game(&format!("gait = '{gait}'\nspeed = 4\nradius = 0.25\nsight = 20"))
                .replace(
                    "size = [60, 21]",
                    &format!("size = [80, 25]\nmaps.main.tiling = '{tiling}'"),
                );
            let trail = |intent: &str, ticks| {
                let mut table = Table::with_ada(&game, &brain(&format!("return {{ {intent} }}")));
                table.run(100);
                (table.hero(ADA).at, follow(&mut table, ticks))
            };
            let (_, there) = trail("go = { 20.5, 4.5 }", 1);
            assert!(gap(&there[0], Vec2::from_tiles(20.5, 4.5)) <= 1.0, "{tiling} {gait}");
            let (hero, kept) = trail("keep = 9", 20);
            let is_kept = |it: &Entity| it.at == kept[0].at && (gap(it, hero) - 9.0).abs() <= 0.8;
            assert!(kept.iter().all(is_kept), "{tiling} {gait}: {kept:?}");
            let (hero, round) = trail("orbit = 4", 240);
            let worst = round.iter().map(|it| (gap(it, hero) - 4.0).abs()).fold(0.0, f64::max);
            let laps = laps(&round, hero);
            assert!(worst < 1.8 && laps > 1.0, "{tiling} {gait}: {worst} off, {laps} laps");
        }
    }
}

#[test]
fn it_keeps_its_distance_from_a_hero_who_walks_at_it_and_fights_when_its_leash_corners_it() {
    let mut table = start("speed = 6\nleash = 10", "return { keep = { 5, 7 } }");
    table.walk(ADA, [0.5, 0.0], 60);
    let hero = table.hero(ADA).at;
    assert!(hero.x > 21 * TILE && gap(&imp(&table), hero) > 4.0);

    let mut table = start("leash = 8", "return { keep = 20 }");
    let trail = follow(&mut table, 200);
    assert!(trail.iter().all(|it| it.state != State::Return) && is_hurt(&mut table));
}

#[test]
fn it_orbits_a_point_with_no_target_and_turns_back_at_a_wall() {
    let body = "return { orbit = 3, around = { 22.5, 1.5 }, pace = 0.5 }";
    let mut table = start("sight = 0", &format!("pincer.set(me.entity, {{ hearing = 0 }}) {body}"));
    table.run(400);
    let (trail, centre) = (follow(&mut table, 400), Vec2::from_tiles(22.5, 1.5));
    assert!(trail.iter().all(|it| it.state == State::Idle && gap(it, centre) < 3.5));
    let is_at = |side: i32| trail.iter().any(|it| (it.at.x - centre.x) * side > 2 * TILE);
    assert!(is_at(1) && is_at(-1));
    let longest = trail.windows(2).map(|it| gap(&it[0], it[1].at)).fold(0.0, f64::max);
    assert!(longest < 0.08, "{longest}");
}

#[test]
fn it_orbits_among_pillars_and_fights_where_there_is_no_room_to() {
    let on = |is_wall: fn(i32, i32) -> bool| {
        let row = |y| String::from_iter((0..30).map(|x| if is_wall(x, y) { '#' } else { '.' }));
        let grid = format!("grid = '''\n{}'''", Vec::from_iter((0..21).map(row)).join("\n"));
        Table::with_ada(&game("").replace("size = [60, 21]", &grid), &brain("return { orbit = 4 }"))
    };
    let mut table = on(|x, y| matches!((x, y), (15, 6) | (11, 10) | (15, 14)));
    table.run(40);
    let laps = laps(&follow(&mut table, 400), HERO);
    assert!(laps > 1.5 && !is_hurt(&mut table), "{laps}");

    let mut table = on(|_, y| y != 10);
    table.run(120);
    assert!(is_hurt(&mut table));
}

#[test]
fn a_pet_keeps_its_brain_and_its_memory_on_another_map() {
    let game = "maps.main.size = [20, 20]\nmaps.moon.size = [30, 30]\n\
                hero = { at = [5.5, 5.5], pets = ['imp'] }\nmonsters.imp.team = 'heroes'";
    let script = brain(
        "me.memory.from = me.memory.from or pincer.get(me.entity).map \
         if me.time > 9.7 then print(me.memory.from, pincer.get(me.entity).map) end \
         return { orbit = 2, around = pincer.heroes()[1] }",
    ) + "pincer.on.message(function(it) pincer.teleport(it.hero, { map = 'moon', at = { 15, 15 } }) end)";
    let mut table = Table::with_ada(game, &script);
    table.send(ADA, "go");
    let trail = Vec::from_iter((0..200).map(|_| {
        table.run(1);
        table.seen("imp")[0]
    }));
    assert!(laps(&trail, table.hero(ADA).at) > 1.5);
    assert_eq!(table.printed()[0], "main moon");
}

#[test]
fn it_faces_and_uses_only_what_it_is_told_from_its_first_tick() {
    let armed = "abilities = ['spit', 'strike']";
    let used = |body: &str| {
        let mut table = start(armed, body);
        let mut trail = vec![imp(&table)];
        trail.extend(follow(&mut table, 120));
        let names = table.room.blueprint().ability_names();
        let used = trail.iter().filter_map(|it| Some(names[usize::from(it.ability?)].clone()));
        (Vec::from_iter(std::collections::BTreeSet::from_iter(used)), trail[120])
    };
    assert_eq!(used("return nil").0, ["spit", "strike"]);
    assert_eq!(used("if me.target then return { use = 'strike' } end").0, ["strike"]);
    let (abilities, imp) = used("return { use = { 'spit' } }");
    assert!(abilities == ["spit"] && gap(&imp, HERO) > 5.0);
    let (abilities, imp) = used("return { hold = true, face = 90, use = false }");
    assert!(abilities.is_empty() && imp.facing.to_degrees() == 90.0 && gap(&imp, HERO) == 7.0);
    assert_eq!(used("return { hold = true, use = 'strike' }").0, [""; 0]);
    assert_eq!(used("return { hold = true, use = 'strike', aim = { 1, 1 } }").0, ["strike"]);
}

#[test]
fn it_hands_over_to_a_tactic_and_takes_over_again() {
    let body =
        "if me.time < 3 then return { tactic = { type = 'kite', distance = { 9, 11 } } } end";
    let mut table = start("abilities = ['spit', 'strike']", body);
    table.run(58);
    assert!(gap(&imp(&table), HERO) > 8.5);
    table.run(200);
    assert!(gap(&imp(&table), HERO) < 2.0);
}

#[test]
fn a_failure_is_reported_once_and_leaves_the_monster_to_its_tactic() {
    let ignored = |cause| format!("main.luau:1: imp's intent is ignored: {cause}");
    let cases = [
        ("error('oops')", "main.luau:1: oops".into()),
        (
            "return 'kite'",
            ignored("it must be a table such as { orbit = 4 }, or nil, not this string"),
        ),
        ("return { 4, 7 }", ignored("it must have named keys")),
        ("return { orbt = 4 }", ignored("there is no key \"orbt\"; try go, keep, orbit")),
        ("return { orbit = '4' }", ignored("`orbit` must be a number, not this string")),
        ("return { orbit = -1 }", ignored("`orbit` must be from 0 to")),
        ("return { go = { x = 1, y = 2 } }", ignored("`go` must be a list of two numbers")),
        ("return { go = { 0 / 0, 1 } }", ignored("`go` must be a list of two numbers")),
        ("return { keep = { 7, 4 } }", ignored("`keep` must have the nearer distance first")),
        ("return { keep = 4, hold = true }", ignored("it has both `keep` and `hold`")),
        ("return { around = 1 }", ignored("`around` needs `keep` or `orbit`")),
        ("return { face = math.huge }", ignored("`face` must be degrees, a point or")),
        (
            "return { hold = true, use = 'spit' }",
            ignored("`use` names \"spit\", which is not among"),
        ),
        ("return { use = 'spat' }", ignored("there is no ability \"spat\"")),
        ("return { tactic = 'dance' }", ignored("")),
        (
            "me.memory.f = print return { hold = true }",
            "main.luau:1: this call is undone, since imp's memory cannot be kept: a function"
                .into(),
        ),
    ];
    for (body, error) in cases {
        let script = format!("if me.time < 0.5 then return {{ keep = 7, use = false }} end {body}");
        let mut table = start("", &script);
        table.run(90);
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].starts_with(&error), "{body}: {errors:?}");
        assert!(is_hurt(&mut table), "{body}");
    }
    let error = compile(&game(""), &[("main.luau", "\npincer.on.think('imps', print)")]).err();
    let expected =
        "main.luau:2: pincer.on.think: there is no monster \"imps\"; the nearest is \"imp\"";
    assert_eq!(error.unwrap().to_string(), expected);
}

#[test]
fn a_runaway_brain_rests_while_its_monsters_fight_and_other_brains_go_on() {
    let spawns =
        "spawns = [{ kind = 'imp', count = 30, at = [22, 10] }, { kind = 'owl', at = [9, 9] }]";
    let game = format!(
        "maps.main.size = [40, 20]\nhero = {{ at = [15.5, 10.5], health = 100000 }}\n\
         monsters = {{ imp = {{}}, owl = {{}} }}\n{spawns}"
    );
    let owl = "pincer.on.think('owl', function() return { hold = true } end)";
    let script = format!("{}\n{owl}", brain(&format!("while true do {COSTLY} end")));
    let mut table = Table::with_ada(&game, &script);
    table.run(100);
    let errors = table.errors();
    assert!(errors[0].contains("running too long") && errors[1].contains("rests"), "{errors:?}");
    let owls_line = format!("main.luau:{}:", script.lines().count());
    assert!(
        !errors.iter().any(|it| it.contains(&owls_line) && it.contains("too long")),
        "{errors:?}"
    );
    assert!(is_hurt(&mut table));
    assert!(gap(&monsters(&table, "owl")[0], HERO) > 6.0);
}

#[test]
fn brains_that_overrun_the_tick_take_turns_and_say_so() {
    let game = game("").replace("at = [22.5, 10.5]", "count = 30, at = [22.5, 10.5]");
    let once = "if not me.memory.seen then me.memory.seen = true print('first') end";
    let mut table = Table::with_ada(&game, &brain(&format!("{COSTLY} {once}")));
    table.run(32);
    let errors = table.errors();
    assert!(errors.len() == 1 && errors[0].contains("think too seldom"), "{errors:?}");
    assert_eq!(table.printed().len(), 30);
}

#[test]
fn memory_is_each_monsters_own_is_bounded_outlives_a_reload_and_goes_with_the_monster() {
    let hooks = r#"
        pincer.on.message("spawn", function() pincer.state.imp = pincer.spawn("imp", { at = { 9, 9 } }) end)
        pincer.on.message("note", function() pincer.memory(pincer.state.imp)[7] = "noted" end)
        pincer.on.message("show", function() print(pincer.memory(pincer.state.imp)) end)
        pincer.on.message("remove", function() pincer.remove(pincer.state.imp) end)
    "#;
    let script = |body| format!("{hooks}{}", brain(body));
    let mut table = Table::with_ada(&game(""), &script("me.memory.x = me.memory.x or me.x"));
    table.send(ADA, "spawn");
    table.send(ADA, "note");
    table.room.reload(blueprint(&game("speed = 1"), &script(""))).unwrap();
    table.send(ADA, "show");
    let kept = [r#"{"7":"noted","x":9}"#];
    assert_eq!(table.printed(), kept);

    let greedy = "pincer.spawn('imp') me.memory.x = string.rep('x', 5000)";
    table.room.reload(blueprint(&game("speed = 1"), &script(greedy))).unwrap();
    table.run(10);
    assert!(table.errors()[0].ends_with("the data is over 4096 bytes, at `x`"));
    table.send(ADA, "show");
    assert_eq!(
        (table.printed(), monsters(&table, "imp").len()),
        (kept.map(String::from).into(), 2)
    );

    let fill = "me.memory.x = string.rep('x', 4000) .. me.entity";
    table.room.reload(blueprint(&game("speed = 1"), &script(fill))).unwrap();
    let mut churn = || {
        for name in ["spawn", "remove"].repeat(500) {
            table.send(ADA, name);
        }
        table.room.memory()
    };
    assert!(churn().abs_diff(churn()) < 1 << 20);
}

#[test]
fn a_reload_gives_and_takes_a_brain() {
    let mut table = Table::with_ada(&game(""), "-- nothing");
    let meek = brain("return { tactic = 'evade', use = false }");
    table.room.reload(blueprint(&game(""), &meek)).unwrap();
    table.run(20);
    assert_eq!(imp(&table).state, State::Flee);
    table.room.reload(blueprint(&game(""), "-- nothing")).unwrap();
    table.run(120);
    assert!(is_hurt(&mut table));
}

#[test]
fn a_point_past_its_leash_is_refused_and_it_fights() {
    let mut table =
        start("leash = 9", "if me.blocked then print('no') end return { go = { 50, 10 } }");
    table.run(80);
    assert!(is_hurt(&mut table) && !table.printed().is_empty());
}

/// Ada shoots without end from past its leash, in range of a bolt that its brain forbids.
#[test]
fn no_intent_lets_a_hero_kill_it_from_where_it_cannot_fight_back() {
    let kind = "leash = 3\nmemory = 1\nhealth = 8\nabilities = ['spit', 'strike']";
    let game = game(kind).replace("health = 100000", "health = 100000, abilities = ['spit']");
    for movement in
        ["", "hold = true,", "orbit = 2,", "keep = 6,", "go = { 21.5, 10.5 },", "go = { 1, 1 },"]
    {
        let body = format!("if me.target then return {{ {movement} use = 'strike' }} end");
        let mut table = Table::with_ada(&game, &brain(&body));
        let spit = table.room.blueprint().ability_names().iter().position(|it| it == "spit");
        let (id, mut least) = (imp(&table).id, 8);
        for _ in 0..600 {
            table.queue_input(ADA, |input| {
                (input.ability, input.target) = (spit.map(|it| it as u16), Some(id))
            });
            least = least.min(follow(&mut table, 1)[0].health);
        }
        assert!((1..8).contains(&least) && imp(&table).health == 8, "{movement} {least}");
    }
}

#[test]
fn orders_and_flee_below_come_before_an_intent() {
    let order = "pincer.on.message(function() pincer.go(pincer.find({ kind = 'imp' })[1], { 25.5, 3.5 }) end)";
    let mut table = Table::with_ada(&game(""), &(brain("return { hold = true }") + order));
    table.send(ADA, "go");
    table.run(80);
    assert!(gap(&imp(&table), Vec2::from_tiles(25.5, 3.5)) < 0.1);

    let mut table =
        start("flee_below = 0.5", "pincer.set(me.entity, { health = 1 }) return { hold = true }");
    table.run(10);
    assert_eq!(imp(&table).state, State::Flee);
}

#[test]
fn a_slow_walk_under_fire_is_not_taken_for_being_stuck() {
    let body = "if me.target then pincer.damage(me.entity, 1, me.target.id) end \
                return { go = { 22.5, 3.5 }, pace = 0.05 }";
    let trail = follow(&mut start("health = 100", body), 200);
    assert!(trail[10..].iter().all(|it| it.target.is_some()) && trail[199].health < 70);
}

#[test]
fn two_rooms_with_one_seed_think_alike() {
    let run = |body: &str| {
        let game = game("").replace("at = [22.5, 10.5]", "count = 12, at = [22.5, 10.5]");
        let mut table = Table::with_ada(&game, &brain(body));
        table.walk(ADA, [0.3, 0.1], 100);
        table.room.state_hash()
    };
    let body = "return { orbit = math.random(2, 6), clockwise = math.random() < 0.8 }";
    assert_eq!(run(body), run(body));
    assert_ne!(run(body), run(&body.replace("0.8", "0.5")));
}

#[test]
fn the_manuals_examples_do_what_it_says() {
    let blocks = |language: &str| -> String {
        let blocks = include_str!("../../../../docs/brains.md").split(language).skip(1);
        blocks.map(|block| block.split("```").next().unwrap()).collect()
    };
    let game = "maps.main.size = [40, 30]\nhero = { at = [28.5, 10.5], health = 100000 }\n\
        spawns = [{ kind = 'lich', at = [31.5, 10.5] }, { kind = 'guard', at = [8.5, 14.5] }, \
        { kind = 'turret', at = [20.5, 27.5] }]\n";
    let hurt =
        "pincer.on.message(function() pincer.damage(pincer.find({ kind = 'lich' })[1], 310) end)";
    let mut table = Table::new(&(game.to_owned() + &blocks("```toml")), &(blocks("```lua") + hurt));
    table.join(ADA, entrant("ada"));
    let (hero, mut guard, mut shots) = (table.hero(ADA).at, Vec::new(), Vec::new());
    for (band, ghouls) in [(5.0..7.0, 0), (2.0..4.0, 2), (0.0..2.5, 2)] {
        for _ in 0..200 {
            table.run(1);
            guard.push(to_tiles(monsters(&table, "guard")[0].at.x));
            shots.extend(monsters(&table, "turret")[0].ability);
        }
        let distance = gap(&monsters(&table, "lich")[0], hero);
        assert!(band.contains(&distance), "{distance}");
        assert_eq!(monsters(&table, "ghoul").len(), ghouls);
        table.send(ADA, "hurt");
    }
    let turns =
        guard.chunk_by(|a, b| a == b).filter(|it| it.len() > 1 && (it[0] - 8.5).abs() > 3.9);
    assert!(turns.count() >= 3 && !shots.is_empty());
    assert_eq!(table.errors(), [""; 0]);
}
