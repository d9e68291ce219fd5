//! The built-in games keep their promises when they are played. `dungeon` has scripts, so it is
//! played in the tests of `pincer-room`.

use pincer_protocol::{Vec2, to_tiles};
use pincer_sim::level::Label;
use pincer_sim::rules::HERO;
use pincer_sim::scenario::{Playback, Scenario, ScriptedHero};
use pincer_sim::{Activity, World};

const CLASSICS: &str = include_str!("../games/classics/game.toml");
const FILES: &[(&str, &str)] = &[
    ("maps/fences.tmx", include_str!("../games/classics/maps/fences.tmx")),
    ("brains.luau", include_str!("../games/classics/brains.luau")),
];

fn play(game: &str, scenario: &str, mut watch: impl FnMut(&World)) {
    let game =
        pincer_content::parse_with(&format!("{game}\n[scenario]\n{scenario}"), FILES).unwrap();
    let mut playback = Playback::new(game.stage, game.scenario.unwrap(), 1);
    while playback.step() {
        watch(playback.world());
    }
}

#[test]
fn in_classics_no_monster_follows_a_hero_out_into_the_halls() {
    const HALLS: [f64; 2] = [17.0, 51.0];
    let visit = |label: &Label| {
        let [x, y] = label.at.to_tiles();
        let hall = HALLS[usize::from(y > 34.0)];
        let inside = hall + (y - hall).signum() * 8.0;
        // It lingers until the monsters are at its heels.
        let pacing = format!("[{x}, {inside}], [{x}, {}], ", inside + 0.5).repeat(20);
        format!("{{ at = [{x}, {hall}], walk = [{pacing}[{x}, {hall}]] }},")
    };
    let labels = pincer_content::parse_with(CLASSICS, FILES).unwrap().stage.level().labels.clone();
    let heroes: String = labels.iter().map(visit).collect();
    let mut most_hunting = 0;
    play(CLASSICS, &format!("seconds = 15\nheroes = [{heroes}]"), |world| {
        let pets = &world.stage().rules().kind(HERO).hero().unwrap().pets;
        let monsters = || world.entities().filter(|it| it.kind != HERO && !pets.contains(&it.kind));
        most_hunting = most_hunting.max(monsters().filter(|it| it.target.is_some()).count());
        for monster in monsters() {
            let y = to_tiles(monster.at.y);
            assert!(HALLS.iter().all(|hall| (y - hall).abs() > 2.0), "{monster:?}");
        }
    });
    assert!(most_hunting > 50, "{most_hunting}");
}

#[test]
fn in_classics_each_ground_has_monsters_that_get_to_the_hero_and_keep_to_their_own_ways() {
    let game = pincer_content::parse_with(CLASSICS, FILES).unwrap();
    assert_eq!(game.warnings, [""; 0]);
    for (name, x, y, hunters) in [
        ("grounds", 8.5, 8.5, 2),
        ("grounds", 25.5, 9.0, 1),
        ("grounds", 42.5, 6.5, 1),
        ("grounds", 59.5, 8.5, 1),
        ("fences", 10.0, 9.5, 3),
        ("hexagons", 7.0, 4.9, 3),
        ("triangles", 7.8, 5.5, 2),
    ] {
        let map = game.maps.iter().find(|map| map.stage.level().name == name).unwrap();
        let (at, ground) = (Vec2::from_tiles(x, y), &map.stage.level().ground);
        let heroes = vec![ScriptedHero { at, ..Default::default() }];
        let scenario = Scenario { ticks: 200, seed: 1, heroes, doors: Vec::new() };
        let mut playback = Playback::new(map.stage.clone(), scenario, 1);
        let monsters = |world: &World| {
            let all = world.entities().map(|it| (game.rules.kind(it.kind).name.as_str(), it.at));
            all.filter(|(kind, _)| !["hero", "dog"].contains(kind)).collect::<Vec<_>>()
        };
        while playback.step() {
            for (kind, at) in monsters(playback.world()) {
                let terrain = |at| game.rules.terrain(ground.surface_at(at)).map(|it| &*it.name);
                assert!(kind == "bat" || !matches!(terrain(at), Some("water" | "lava")), "{kind}");
            }
        }
        let near = monsters(playback.world()).into_iter();
        let near = near.filter(|(_, other)| other.distance(at) < pincer_protocol::to_units(2.5));
        assert_eq!(near.count(), hunters, "{name} at {x}");
    }
}

/// Plays classics' map `hunts` with one hero, who walks through `points`.
fn hunt(points: &[[f64; 2]], ticks: u32, mut watch: impl FnMut(&World)) {
    let game = pincer_content::parse_with(CLASSICS, FILES).unwrap();
    let map = game.maps.iter().find(|map| map.stage.level().name == "hunts").unwrap();
    let walk = Vec::from_iter(points.iter().map(|&[x, y]| Vec2::from_tiles(x, y)));
    let heroes = vec![ScriptedHero { at: walk[0], walk, ..Default::default() }];
    let scenario = Scenario { ticks, seed: 1, heroes, doors: Vec::new() };
    let mut playback = Playback::new(map.stage.clone(), scenario, 1);
    while playback.step() {
        watch(playback.world());
    }
}

#[test]
fn in_classics_the_sentry_sees_only_what_is_ahead_of_it() {
    // It sets off to the right. The hero passes three tiles behind it, or in front.
    for (x, is_noticed) in [(2.0, false), (9.5, true)] {
        let mut has_noticed = false;
        hunt(&[[x, 16.0], [x, 2.0]], 50, |world| {
            has_noticed |= world.entities().any(|it| it.target.is_some());
        });
        assert_eq!(has_noticed, is_noticed, "{x}");
    }
}

#[test]
fn in_classics_the_pack_cuts_off_a_hero_who_runs_round_the_building() {
    let lap = [[23.5, 15.5], [41.5, 15.5], [41.5, 3.5], [23.5, 3.5]];
    let mut has_cut_off = false;
    hunt(&lap.repeat(3), 500, |world| {
        let mut plans = world.inspect(|_| true);
        has_cut_off |= plans.any(|it| matches!(it.activity, Some(Activity::CuttingOff(_))));
    });
    assert!(has_cut_off);
}
