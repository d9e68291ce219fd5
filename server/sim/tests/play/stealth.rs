//! Fields of view, searches, noises and threat.

use pincer_protocol::{Angle, Entity, EntityId, State, TILE};
use pincer_sim::level::Place;
use pincer_sim::rules::HERO as PLAIN_HERO;
use pincer_sim::{Activity, World};

use crate::trace::{HERO, gap, passes, play, point, world};

/// A wall from the top edge down to row 11, in column 14.
const SCREEN: &str =
    "maps.main.size = [40, 16]\ndoors = [{ area = [14, 0, 1, 12] }]\nhero.health = 1000000\n";

/// A world with one monster at (5.5, 5.5), and heroes.
fn post(keys: &str, heroes: &[[f64; 2]]) -> (World, EntityId, Vec<EntityId>) {
    let mut world = world(&format!(
        "{SCREEN}monsters.it = {{ {keys} }}\nspawns = [{{ kind = 'it', at = [5.5, 5.5], facing = 90 }}]"
    ));
    let it = world.entities().next().unwrap().id;
    let add = |&[x, y]: &[f64; 2]| world.add(PLAIN_HERO, Some(Place::At(point(x, y))), None);
    let heroes = heroes.iter().filter_map(add).collect();
    (world, it, heroes)
}

fn run(world: &mut World, id: EntityId, seconds: u32) -> Vec<Entity> {
    let step = |_| {
        world.step(|_| {});
        world.entity(id).unwrap()
    };
    (0..seconds * 20).map(step).collect()
}

fn target_after(world: &mut World, id: EntityId, seconds: u32) -> Option<EntityId> {
    run(world, id, seconds).pop().unwrap().target
}

fn activity(world: &World) -> Option<Activity> {
    world.inspect(|_| true).next().unwrap().activity
}

#[test]
fn it_sees_only_within_its_field_of_view_and_hears_all_round() {
    let notices = |at| {
        let (mut world, it, _) = post("field_of_view = 90, hearing = 2", &[at]);
        target_after(&mut world, it, 1).is_some()
    };
    assert!(notices([9.3, 9.5]) && notices([1.7, 9.5]) && notices([5.5, 3.6]));
    assert!(!notices([9.7, 9.5]) && !notices([1.3, 9.5]) && !notices([5.5, 3.4]));
}

#[test]
fn a_sentry_notices_the_hero_who_walks_round_to_its_front() {
    let trace = play(
        "maps.main.size = [24, 13]\nhero = { health = 1000000, speed = 3 }\n\
         monsters.sentry = { field_of_view = 90, hearing = 0 }\n\
         spawns = [{ kind = 'sentry', at = [10.5, 6.5], facing = 0 }]\n\
         scenario = { seconds = 9, heroes = [{ at = [5.5, 6.5], walk = [[5.5, 3.5], [16.5, 3.5]] }] }",
    );
    assert!(trace.track_of("sentry")[..60].iter().all(|it| it.target.is_none()));
    assert_eq!(trace.hitters_of(HERO).len(), 1);
}

#[test]
fn a_script_turns_a_sentry_for_good() {
    let (mut world, it, heroes) = post("field_of_view = 60, hearing = 0", &[[11.5, 5.5]]);
    assert_eq!(target_after(&mut world, it, 1), None);
    assert!(world.set_facing(it, Angle(0)));
    assert_eq!(target_after(&mut world, it, 1), Some(heroes[0]));
    world.remove(heroes[0]);
    let last = run(&mut world, it, 3).pop().unwrap();
    assert_eq!((last.state, last.facing), (State::Idle, Angle(0)));
    let cone = world.inspect(|_| true).next().unwrap().cone.unwrap();
    assert_eq!((cone.facing, cone.half_angle, cone.range), (Angle(0), 65_536 / 12, 10 * TILE));
}

/// The hero runs round the foot of the wall, and up its far side.
fn hide(more_spawns: &str) -> Vec<Entity> {
    let trace = play(&format!(
        "{SCREEN}monsters.it = {{ hearing = 1, sight = 6, memory = 7 }}\n\
         monsters.eye = {{ speed = 0, sight = 30 }}\n\
         spawns = [{{ kind = 'it', at = [6.5, 10.5] }}, {more_spawns}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [11.5, 12.5], walk = [[15.5, 12.5], [15.5, 0.5], [20.5, 0.5]] }}] }}"
    ));
    trace.track_of("it")
}

#[test]
fn it_searches_where_it_lost_its_target_and_then_goes_home() {
    let it = hide("");
    assert!(passes(&it, &[[13.5, 12.5], [6.5, 10.5]], 1.5));
    assert!(it.iter().all(|it| it.at.y > 7 * TILE), "it tracked the hero through the wall");
}

#[test]
fn those_who_share_a_target_share_what_they_sense() {
    let it = hide("{ kind = 'eye', at = [24.5, 15.5] }");
    assert!(it.iter().any(|it| it.state == State::Attack));
}

#[test]
fn it_does_not_follow_a_teleport() {
    let (mut world, it, heroes) = post("speed = 2", &[[5.5, 13.5]]);
    assert_eq!(target_after(&mut world, it, 1), Some(heroes[0]));
    world.teleport(heroes[0], Some(Place::At(point(38.5, 1.5))));
    run(&mut world, it, 1);
    assert_eq!(activity(&world), Some(Activity::Searching(point(5.5, 13.5))));
}

#[test]
fn a_runaway_stops_running_when_its_memory_is_out() {
    let (mut world, it, heroes) = post("tactic = 'evade', memory = 2", &[[5.5, 2.5]]);
    assert_eq!(target_after(&mut world, it, 1), Some(heroes[0]));
    world.teleport(heroes[0], Some(Place::At(point(38.5, 1.5))));
    assert_eq!(target_after(&mut world, it, 3), None);
}

#[test]
fn a_noise_draws_it_and_then_it_returns_to_its_post() {
    let (mut world, it, heroes) = post("sight = 2, hearing = 0, memory = 2", &[[30.5, 5.5]]);
    world.step(|_| {});
    let at = point(12.5, 2.5);
    assert_eq!(world.noise(at, 7 * TILE, None), 0);
    assert_eq!(world.noise(at, 8 * TILE, Some(it)), 0);
    assert_eq!(world.noise(at, 8 * TILE, Some(heroes[0])), 1);
    assert_eq!(activity(&world), Some(Activity::Searching(at)));
    let track = run(&mut world, it, 10);
    assert!(passes(&track, &[[12.5, 2.5], [5.5, 5.5]], 0.1));
    assert_eq!((track[199].facing, activity(&world)), (Angle::from_degrees(90.0), None));
}

#[test]
fn it_only_turns_to_a_noise_beyond_its_leash() {
    let (mut world, it, _) = post("leash = 3, field_of_view = 90", &[[30.5, 5.5]]);
    assert_eq!(world.noise(point(12.5, 5.5), 20 * TILE, None), 1);
    let track = run(&mut world, it, 7);
    assert!(track.iter().all(|it| gap(it.at, point(5.5, 5.5)) < 0.1));
    assert_eq!([track[20].facing, track[139].facing], [0.0, 90.0].map(Angle::from_degrees));
}

#[test]
fn threat_can_be_read_and_changed() {
    let (mut world, it, heroes) = post("health = 500, speed = 0", &[[6.5, 5.5], [39.5, 5.5]]);
    assert_eq!(target_after(&mut world, it, 1), Some(heroes[0]));
    world.damage(it, 40, Some(heroes[0]));
    assert!(world.set_threat(it, heroes[1], 5000));
    assert_eq!(world.threats(it), Some(vec![(heroes[1], 5000), (heroes[0], 40)]));
    assert_eq!(target_after(&mut world, it, 2), Some(heroes[1]));
    assert!(world.set_threat(it, heroes[1], 0));
    assert_eq!(target_after(&mut world, it, 1), Some(heroes[0]));
    assert!(!world.set_threat(it, it, 1) && !world.set_threat(heroes[0], it, 1));
    assert_eq!(world.threats(heroes[0]), None);
}
