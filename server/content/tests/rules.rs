//! What a good game file turns into.

use pincer_content::{Game, parse};
use pincer_protocol::movement::HeroGait;
use pincer_protocol::{TILE, Tile, Vec2, to_units};
use pincer_sim::level::{Area, DoorTrigger, Place};
use pincer_sim::rules::*;

fn game(text: &str) -> Game {
    parse(&format!("maps.main.size = [20, 10]\n{text}")).unwrap()
}

fn rules(text: &str) -> Rules {
    game(text).stage.rules().clone()
}

fn brain(keys: &str) -> Brain {
    rules(&format!("[monsters.grunt]\n{keys}")).kinds[1].brain().cloned().unwrap()
}

fn ability(keys: &str) -> Ability {
    rules(&format!("[abilities.strike]\n{keys}")).abilities[0].clone()
}

/// Each team, with those that it is hostile to.
fn hostility(text: &str) -> Vec<String> {
    let rules = rules(text);
    let teams = || (0..).zip(&rules.teams);
    let foes =
        |team| teams().filter(|&(other, _)| rules.is_hostile(team, other)).collect::<Vec<_>>();
    let names =
        |team| foes(team).iter().map(|(_, foe)| format!(" {}", foe.name)).collect::<String>();
    teams().map(|(id, team)| format!("{}:{}", team.name, names(id))).collect()
}

#[test]
fn only_a_map_is_required() {
    let game = game("");
    let rules = game.stage.rules();
    let hero = rules.kind(HERO);
    assert_eq!((rules.tick_rate, rules.view, game.modes[0].max_heroes), (20, 16 * TILE, 64));
    assert_eq!((hero.step, hero.radius, hero.health), (TILE / 4, to_units(0.35), 100));
    assert_eq!(
        (hero.hero().unwrap().gait, hero.hero().unwrap().respawn),
        (HeroGait::Free, Some(60))
    );
    let strike = rules.ability(hero.abilities[0]);
    assert_eq!((strike.range, strike.damage, strike.windup, strike.cooldown), (TILE / 2, 5, 4, 20));
    assert_eq!(strike.shape, Shape::Arc { half_angle: 10_923 });
    assert!(game.scenario.is_none() && game.warnings.is_empty());
}

#[test]
fn a_monster_has_defaults() {
    let grunt = rules("monsters.grunt = {}").kinds[1].clone();
    assert_eq!((grunt.step, grunt.health, grunt.team, grunt.abilities), (614, 30, 1, vec![0]));
    let pincer_sim::rules::Role::Monster(brain) = grunt.role else { panic!("not a monster") };
    assert_eq!((brain.sight, brain.hearing, brain.memory), (10 * TILE, 3 * TILE, 100));
    assert_eq!((brain.wander, brain.leash, brain.flee_below, brain.call), (0, None, 0, 0));
    assert_eq!(Ok(brain.tactic), pincer_content::tactic(&"surround".into(), 20));
    assert_eq!((brain.route, brain.gait), (Route::Shortest, Gait::Free));
}

#[test]
fn tactics_take_their_options() {
    for (text, tactic) in [
        ("'chase'", "chase [0, 0, 0, 0]"),
        ("{ type = 'chase', lead = true }", "chase [1, 0, 0, 0]"),
        ("'sidestep'", "sidestep [500, 16, 0, 0]"),
        ("{ type = 'sidestep', chance = 1, give_up = 2 }", "sidestep [1000, 40, 0, 0]"),
        ("'pincer'", "pincer [2000, 0, 0, 0]"),
        ("{ type = 'pincer', detour = 1.5 }", "pincer [1500, 0, 0, 0]"),
        ("'kite'", "kite [16384, 28672, 0, 0]"),
        ("{ type = 'kite', distance = [1, 2] }", "kite [4096, 8192, 0, 0]"),
        ("{ type = 'evade' }", "evade [0, 0, 0, 0]"),
    ] {
        // A tactic's options are private, so that none can be out of range.
        assert_eq!(format!("{:?}", brain(&format!("tactic = {text}")).tactic), tactic, "{text}");
    }
}

#[test]
fn gaits_and_routes_take_their_options() {
    let hop = |height, air, rest, ground| Gait::Hop(Hop { height, air, rest, ground });
    for (text, gait) in [
        ("'four_way'", Gait::FourWay { first: None }),
        ("{ type = 'four_way', first = 'y' }", Gait::FourWay { first: Some(Axis::Y) }),
        ("'tile'", Gait::Tile { diagonals: true }),
        ("{ type = 'tile', diagonals = false }", Gait::Tile { diagonals: false }),
        ("'hop'", hop(TILE, 22, [13, 24], 0)),
        (
            "{ type = 'hop', height = 2, air = 0.01, rest = [0, 1], ground = 1 }",
            hop(2 * TILE, 2, [0, 20], 1000),
        ),
    ] {
        assert_eq!(brain(&format!("gait = {text}")).gait, gait, "{text}");
    }
    assert_eq!(brain("route = { type = 'survey' }").route, Route::Survey);
    assert_eq!(brain("route = 'direct'").route, Route::Direct);
    let hero =
        rules("hero.gait = { type = 'tile', diagonals = false }").kinds[0].hero().cloned().unwrap();
    assert_eq!(hero.gait, HeroGait::TileFourWay);
}

#[test]
fn shapes_take_their_keys() {
    for (keys, shape) in [
        ("angle = 360", Shape::Arc { half_angle: 32_768 }),
        ("shape = 'circle'", Shape::Circle { radius: None }),
        ("shape = 'box'\nsize = [2, 0.5]", Shape::Box { size: Vec2::from_tiles(2.0, 0.5) }),
        ("shape = 'bolt'", Shape::Bolt { step: 2458, count: 1, spread: 0, pierce: 0, homing: 0 }),
        (
            "shape = 'bolt'\nspeed = 20\ncount = 3\nspread = 90\npierce = 2",
            Shape::Bolt { step: TILE, count: 3, spread: 16_384, pierce: 2, homing: 0 },
        ),
        ("shape = 'dash'", Shape::Dash { step: 2458, dodge: false }),
    ] {
        assert_eq!(ability(keys).shape, shape, "{keys}");
    }
}

#[test]
fn an_ability_for_allies_does_no_damage_unless_told_to() {
    let mend = ability(
        "affects = 'allies'\nheal = 7\ninclude_self = true\neffects = [
            { type = 'slow', speed = 0.25, seconds = 2 }, { type = 'heal', amount = 9, seconds = 1 }]",
    );
    assert_eq!((mend.damage, mend.heal, mend.include_self), (0, 7, true));
    let slow = Effect { speed: 250, ticks: 40, ..Effect::NONE };
    assert_eq!(mend.effects, [slow, Effect { heal: 9, ticks: 20, ..Effect::NONE }]);
}

#[test]
fn times_and_speeds_follow_the_tick_rate_and_never_round_to_nothing() {
    let rules = rules("tick_rate = 60\nhero.speed = 0.0001\nabilities.strike.stagger = 0.001");
    assert_eq!((rules.abilities[0].windup, rules.abilities[0].stagger), (12, 1));
    assert_eq!(rules.kind(HERO).step, 1);
}

#[test]
fn a_list_of_foes_is_exact_and_a_team_with_none_fights_back() {
    assert_eq!(hostility(""), ["heroes: monsters", "monsters: heroes"]);
    assert_eq!(
        hostility("teams.guards.hostile = ['monsters']\nteams.traders = {}"),
        ["heroes: monsters", "monsters: heroes guards", "guards: monsters", "traders:"]
    );
    assert_eq!(
        hostility("teams.heroes.hostile = ['heroes']\nteams.monsters.hostile = []"),
        ["heroes: heroes", "monsters:"]
    );
}

#[test]
fn the_hero_takes_its_own_keys() {
    let game = game(
        "data.any = [1]\nmonsters.dog.data.tricks = 2\n[hero]\nrespawn = false\npets = ['dog']
         max_attackers = 2\nat = [20, 2.5]\nhealth = 1e3\nabilities = []\nkeep_position = false",
    );
    let hero = game.stage.rules().kind(HERO);
    assert_eq!((hero.hero().unwrap().respawn, &hero.hero().unwrap().pets[..]), (None, &[1][..]));
    assert_eq!((hero.max_attackers, hero.health, hero.abilities.len()), (Some(2), 1000, 0));
    // A point on the far edge is moved just inside it.
    assert_eq!(game.stage.level().entries, [Place::At(Vec2::new(20 * TILE - 1, 5 * TILE / 2))]);
}

#[test]
fn an_area_is_cut_to_the_map_with_a_warning() {
    let game =
        game("monsters.rat = {}\nspawns = [{ kind = 'rat', area = [18, 1, 5, 2], respawn = 2 }]");
    let spawn = game.stage.level().spawns[0];
    let (corner, size) = (Vec2::from_tiles(18.0, 1.0), Vec2::from_tiles(2.0, 2.0));
    assert_eq!(
        (spawn.place, spawn.count, spawn.respawn),
        (Place::Area(Area { corner, size }), 1, Some(40))
    );
    assert_eq!(
        game.warnings,
        ["game.toml:3: the area runs off the 20 x 10 map, and is cut to fit"]
    );
}

#[test]
fn doors_are_floor_and_scenarios_name_them() {
    let game = parse(
        "maps.cave.grid = '''\n.#.\n.#.\n.#.'''
         doors = [{ area = [1, 0, 1, 1], cycle = [1, 2] }, { area = [1, 1, 1, 1], name = 'gate' }]
         labels = [{ at = [1, 1], text = 'Cave' }]
         [scenario]\nseconds = 2\nseed = 7\ndoors = [{ name = 'gate', time = 1.5, open = true }]
         heroes = [{ at = [0.5, 0.5], walk = [[0.5, 2]], loop = true, use = 'strike', leave = 1 }]",
    )
    .unwrap();
    let (level, scenario) = (game.stage.level(), game.scenario.unwrap());
    assert_eq!(
        [0, 1, 2].map(|row| level.ground.walls().is_wall(Tile::new(1, row))),
        [false, false, true]
    );
    assert_eq!(level.doors[0].trigger, DoorTrigger::Cycle { open: 20, shut: 40 });
    assert_eq!((level.name.as_str(), level.labels[0].text.as_str()), ("cave", "Cave"));
    let (change, hero) = (scenario.doors[0], &scenario.heroes[0]);
    assert_eq!((scenario.ticks, scenario.seed, change.door, change.tick), (40, 7, 1, 30));
    assert_eq!(
        (hero.walk.len(), hero.looped, hero.ability, hero.leave),
        (1, true, Some(0), Some(20))
    );
}

#[test]
fn heroes_enter_the_map_that_they_name() {
    let game = game(
        "maps.cellar.size = [3, 3]\nhero.map = 'cellar'\nmonsters.rat = {}
         spawns = [{ kind = 'rat', count = 5 }, { kind = 'rat', count = 2, map = 'cellar' }]",
    );
    let level = game.stage.level();
    assert_eq!(
        (level.ground.walls().width(), level.spawns.len(), level.spawns[0].count),
        (3, 1, 2)
    );
    assert_eq!(
        (&game.modes[0].maps[..], game.maps[0].stage.level().spawns[0].count),
        (&[1, 0][..], 5)
    );
}

#[test]
fn a_spawn_is_sealed_off_unless_a_door_leads_to_it() {
    let text =
        "maps.main.grid = '...#.'\nmonsters.rat = {}\nspawns = [{ kind = 'rat', at = [4.5, 0.5] }]";
    assert!(parse(text).unwrap().warnings[0].starts_with("game.toml:3: this `rat` is sealed off"));
    for way_in in ["doors = [{ area = [3, 0, 1, 1] }]", "hero.at = [4.5, 0.5]"] {
        assert_eq!(parse(&format!("{text}\n{way_in}")).unwrap().warnings, [""; 0]);
    }
}
