//! What each kind of ground does, from a game file.

use pincer_protocol::{EventKind, Input, Surface, TILE, Vec2};
use pincer_sim::level::{Area, Place};
use pincer_sim::rules::HERO as HERO_KIND;

use crate::trace::{HERO, RATE, Trace, play, point, world};

const TERRAINS: &str = "
terrain.water.blocks = ['walk']
terrain.mud.speed = 0.25
terrain.grass.blocks = ['sight']
terrain.reeds.blocks = ['shots']
terrain.lava.effects = [{ type = 'damage', amount = 10, seconds = 1 }]
maps.main.legend = { '~' = 'water', m = 'mud', g = 'grass', r = 'reeds', L = 'lava' }
";

/// A band of one terrain, two tiles wide, across all but the last rows of a field of 16 × 9.
fn band(character: char, rows: usize) -> String {
    let row = |nth| format!(".......{0}{0}.......\n", if nth < rows { character } else { '.' });
    format!("{TERRAINS}maps.main.grid = '''\n{}'''\n", (0..9).map(row).collect::<String>())
}

fn duel(map: &str, beast: &str, hero: &str) -> Trace {
    play(&format!(
        "{map}hero.health = 1000\nspawns = [{{ kind = 'beast', at = [3.5, 2.5] }}]\n\
         abilities.arrow = {{ shape = 'bolt', range = 12 }}\nabilities.shove.knockback = 5\n\
         monsters.beast = {{ memory = 20, {beast} }}\nscenario = {{ seconds = 12, heroes = [{{ {hero} }}] }}"
    ))
}

fn first_hit(trace: &Trace) -> Option<f64> {
    trace.hits().iter().find(|hit| hit.target == HERO).map(|hit| hit.tick as f64 / RATE)
}

fn stands_on(trace: &Trace, name: &str) -> bool {
    let (ground, rules) = (&trace.stage.level().ground, trace.stage.rules());
    let terrain = |at| rules.terrain(ground.surface_at(at));
    trace.track_of("beast").iter().any(|it| terrain(it.at).is_some_and(|it| it.name == name))
}

#[test]
fn one_goes_round_what_another_crosses() {
    for (character, name) in [('~', "water"), ('m', "mud"), ('L', "lava")] {
        let map = band(character, 5);
        let walker = duel(&map, "hearing = 50", "at = [12.5, 2.5]");
        let flier = duel(&map, &format!("hearing = 50, crosses = ['{name}']"), "at = [12.5, 2.5]");
        assert!(first_hit(&flier).unwrap() < first_hit(&walker).unwrap(), "{name}");
        assert!(stands_on(&flier, name) && (name == "mud" || !stands_on(&walker, name)), "{name}");
        assert!(!flier.events().any(|(_, it)| matches!(it, EventKind::Hurt { .. })), "{name}");
    }
}

#[test]
fn no_way_round_lava_clips_its_corner() {
    let (gaits, mut burnt) = (["free", "four_way", "tile", "hop"], Vec::new());
    for (nth, gait) in (0..24).zip(gaits.into_iter().cycle()) {
        let hero =
            format!("at = [{}, {}]", 9.5 + f64::from(nth % 5) * 1.3, 0.5 + f64::from(nth) / 6.0);
        let trace = duel(&band('L', 5), &format!("hearing = 50, gait = '{gait}'"), &hero);
        burnt.extend(stands_on(&trace, "lava").then_some((gait, hero)));
    }
    assert_eq!(burnt, []);
}

#[test]
fn mud_that_cannot_be_avoided_slows_heroes_and_monsters_alike() {
    let delay = |beast| {
        let time = |map| first_hit(&duel(map, beast, "at = [12.5, 2.5]")).unwrap();
        time(&band('m', 9)) - time(&band('.', 9))
    };
    // Two tiles at a quarter of three tiles a second.
    for beast in ["hearing = 50", "hearing = 50, gait = 'tile'", "hearing = 50, route = 'direct'"] {
        assert!((delay(beast) - 2.0).abs() <= 0.2, "{beast}: {}", delay(beast));
    }
    let trace = duel(&band('m', 9), "speed = 0", "at = [7.1, 6.5], walk = [[12, 6.5]]");
    assert_eq!(trace.at(1.0)[&HERO].at - point(7.1, 6.5), Vec2::new(TILE * 5 / 4, 0));
}

#[test]
fn lava_burns_for_as_long_as_one_stands_on_it_and_a_little_longer() {
    let health = |hero| duel(&band('L', 9), "speed = 0, sight = 0", hero).last()[&HERO].health;
    assert!((880..=890).contains(&health("at = [7.5, 6.5]")));
    assert!((985..=990).contains(&health("at = [5.5, 6.5], walk = [[12, 6.5]]")));
}

#[test]
fn each_terrain_stops_only_what_it_names() {
    let archer = "speed = 0, sight = 20, hearing = 0, abilities = ['arrow']";
    let outcome = |character| {
        let trace = duel(&band(character, 9), archer, "at = [12.5, 2.5]");
        (trace.track_of("beast").iter().any(|it| it.target.is_some()), first_hit(&trace).is_some())
    };
    assert_eq!(['~', 'g', 'r'].map(outcome), [(true, true), (false, false), (true, false)]);
}

#[test]
fn ground_that_stops_only_shots_is_no_refuge_from_blows() {
    assert!(first_hit(&duel(&band('r', 9), "sight = 20", "at = [8.0, 2.5]")).is_some());
}

#[test]
fn one_in_cover_sees_out_and_is_seen_from_close_by() {
    let world = world(&band('g', 9));
    let (inside, far, near) = (point(7.5, 2.5), point(1.5, 2.5), point(6.0, 2.5));
    assert!(world.can_see(inside, far) && !world.can_see(far, inside));
    assert!(world.can_see(near, inside) && !world.can_see(near, point(9.5, 2.5)));
}

#[test]
fn a_knock_back_stops_at_the_shore() {
    let trace = duel(&band('~', 9), "abilities = ['shove']", "at = [5.5, 2.5]");
    assert!((6.6..=6.651).contains(&trace.last()[&HERO].at.to_tiles()[0]));
}

#[test]
fn a_hero_with_a_boat_crosses_and_is_put_ashore_without_it() {
    let mut world = world(&band('~', 9));
    let hero = world.add(HERO_KIND, Some(Place::At(point(6.5, 2.5))), None).unwrap();
    let water = world.ground().surface_at(point(7.5, 2.5));
    for (has_boat, x) in [(false, 6.65), (true, 7.65)] {
        world.change_kind(hero, |kind| {
            kind.crosses = has_boat.then_some(water).into_iter().collect()
        });
        for _ in 0..4 {
            world.push_input(hero, Input::new(world.tick() + 1, Vec2::new(TILE, 0)));
            world.step(|_| {});
        }
        assert!(world.entity(hero).unwrap().at.is_within(point(x, 2.5), 8));
    }
    world.change_kind(hero, |kind| kind.crosses = Default::default());
    assert_eq!(world.ground().surface_at(world.entity(hero).unwrap().at), Surface::FLOOR);
}

#[test]
fn a_monster_that_has_given_up_comes_over_a_new_bridge() {
    let mut world = world(&format!(
        "{}monsters.wolf = {{ sight = 20, memory = 1 }}\nspawns = [{{ kind = 'wolf', at = [3.5, 2.5] }}]",
        band('~', 9)
    ));
    let hero = world.add(HERO_KIND, Some(Place::At(point(12.5, 2.5))), None).unwrap();
    let is_hurt_soon = |world: &mut pincer_sim::World| {
        (0..160).for_each(|_| world.step(|_| {}));
        world.entity(hero).unwrap().health < 100
    };
    assert!(!is_hurt_soon(&mut world));
    let bridge = world.cells_in(Area { corner: point(7.0, 4.0), size: point(2.0, 1.0) });
    let bridge: Vec<_> = bridge.map(|cell| (cell, Surface::FLOOR)).collect();
    assert!(bridge.len() == 2 && world.set_ground(bridge));
    assert!(is_hurt_soon(&mut world));
}

#[test]
fn a_door_that_cycles_starves_no_long_search() {
    // Pillars make the search long, and a wall with one far gap makes it wide.
    let is_wall = |x, y| (x % 2 == 1 && y % 3 == 1) || (x == 200 && y < 398);
    let row =
        |y| (0..400).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect::<String>() + "\n";
    let mut world = world(&format!(
        "tick_rate = 120\nmaps.main.grid = '''\n{}'''\nmonsters.wolf.hearing = 1000\n\
         doors = [{{ area = [100, 100, 1, 1], open = true }}]\nspawns = [{{ kind = 'wolf', at = [2.5, 2.5] }}]",
        (0..400).map(row).collect::<String>()
    ));
    world.add(HERO_KIND, Some(Place::At(point(396.5, 2.5))), None);
    for tick in 0..240 {
        world.set_door(0, tick % 2 == 1);
        world.step(|_| {});
    }
    let wolf = world.entities().find(|it| it.kind != HERO_KIND).unwrap();
    assert!(!wolf.at.is_within(point(2.5, 2.5), TILE), "it has not set off");
}
