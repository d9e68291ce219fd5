//! Inputs, death and coming back.

use std::collections::BTreeSet;

use pincer_protocol::{EntityId, EventKind, Input, State, TILE, Vec2, to_tiles};
use pincer_sim::World;

use crate::trace::{HERO, passes, play, point, states, world};

const FIELD: &str = "maps.main.size = [400, 9]\nhero.at = [1.5, 4.5]\n";

/// Sends so many inputs in each tick, and returns how far the hero got and the last ack.
fn run(world: &mut World, hero: EntityId, inputs_per_tick: &[u32], movement: Vec2) -> (f64, u32) {
    let before = world.hero(hero).unwrap();
    let mut seq = before.ack;
    for &count in inputs_per_tick {
        for _ in 0..count {
            seq += 1;
            world.push_input(hero, Input::new(seq, movement));
        }
        world.step(|_| {});
    }
    let after = world.hero(hero).unwrap();
    (to_tiles(after.own.motion.at.distance(before.own.motion.at)), after.ack)
}

#[test]
fn a_flood_gains_only_the_bank() {
    let mut world = world(FIELD);
    let hero = world.add_hero();
    let too_long = Vec2::new(100 * TILE, 0);
    assert_eq!(run(&mut world, hero, &[10; 20], too_long), ((10.0 + 19.0) * 0.25, 200));
    assert_eq!(run(&mut world, hero, &[10; 20], too_long), (5.0, 400));
    assert_eq!(run(&mut world, hero, &[0; 20], too_long), (0.0, 400));
}

#[test]
fn late_inputs_are_all_applied_at_once() {
    let mut world = world(FIELD);
    let hero = world.add_hero();
    assert_eq!(
        run(&mut world, hero, &[0, 0, 0, 0, 0, 0, 7].repeat(10), Vec2::new(TILE, 0)),
        (17.5, 70)
    );
}

#[test]
fn a_step_between_tiles_is_finished_with_no_more_input() {
    let mut world = world(&format!("{FIELD}hero.gait = 'tile'"));
    let hero = world.add_hero();
    run(&mut world, hero, &[1, 0, 0, 0, 0, 0, 0, 0], Vec2::new(TILE, TILE));
    assert_eq!(world.hero(hero).unwrap().own.motion.at, point(2.5, 5.5));
}

#[test]
fn scripted_heroes_walk_in_every_gait() {
    for gait in ["free", "four_way", "tile"] {
        let trace = play(&format!(
            "{FIELD}hero.gait = '{gait}'\nscenario = {{ seconds = 5, heroes = [{{ at = [1.5, 1.5], walk = [[7.5, 4.5], [2.5, 7.5]] }}] }}"
        ));
        assert!(passes(&trace.track(HERO), &[[7.5, 4.5], [2.5, 7.5]], 0.01), "{gait}");
    }
}

#[test]
fn a_dead_hero_is_dropped_at_once_and_comes_back_whole() {
    let game = |respawn| {
        format!(
            "maps.main.size = [60, 5]\nhero = {{ health = 5, at = [55.5, 2.5], respawn = {respawn} }}\nmonsters.rat = {{}}\n\
             spawns = [{{ kind = 'rat', at = [3.5, 2.5], count = 3 }}]\nscenario = {{ seconds = 6, heroes = [{{ at = [1.5, 2.5] }}] }}"
        )
    };
    let trace = play(&game("2"));
    let (death, _) =
        trace.events().find(|(_, event)| matches!(event, EventKind::Death { .. })).unwrap();
    assert!(trace.frames[death].entities.values().all(|entity| entity.target.is_none()));
    let hero = trace.track(HERO);
    assert_eq!(
        (hero[death + 39].state, hero[death + 40].health, hero[death + 40].at),
        (State::Dead, 5, point(55.5, 2.5))
    );
    assert_eq!(states(&play(&game("false")).track(HERO)), [State::Idle, State::Dead]);
}

#[test]
fn no_id_comes_back_in_seventy_thousand_respawns() {
    let mut world = world(
        "maps.main.size = [16, 16]\nhero.abilities = ['doom']\n\
         abilities.doom = { shape = 'circle', auto = true, range = 30, damage = 99, windup = 0, cooldown = 0 }\n\
         monsters.rat = {}\nspawns = [{ kind = 'rat', count = 100, respawn = 0 }]",
    );
    world.add_hero();
    let mut seen = BTreeSet::new();
    for _ in 0..700 {
        world.step(|_| {});
        let born: Vec<_> = world
            .entities()
            .filter(|entity| entity.kind == 1 && entity.state != State::Dead)
            .collect();
        assert_eq!(born.len(), 100);
        assert!(
            born.iter().all(|rat| seen.insert(rat.id) && rat.health == 30 && rat.target.is_none())
        );
    }
}

#[test]
fn a_map_too_small_for_its_monsters_still_runs() {
    let trace = play(
        "maps.main.size = [3, 3]\nmonsters.rat = {}\nspawns = [{ kind = 'rat', count = 200 }]\nscenario = { seconds = 2, heroes = [{ at = [1.5, 1.5] }] }",
    );
    assert_eq!(trace.last().len(), 201);
}
