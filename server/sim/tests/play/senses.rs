//! Noticing, choosing, giving up, and what monsters do meanwhile.

use pincer_protocol::{EntityId, Input, State, TILE, Vec2};

use crate::trace::{HERO, gap, passes, play, point, states, world};

/// A wall from the top edge down to row 16, in column 10.
const SCREEN: &str =
    "maps.main.size = [40, 20]\ndoors = [{ area = [10, 0, 1, 17] }]\nhero.health = 1000000\n";
const FIELD: &str = "maps.main.size = [60, 20]\nhero.health = 1000000\n";
const BOW: &str =
    "hero.abilities = ['bow']\nabilities.bow = { shape = 'bolt', range = 30, cooldown = 0.5 }\n";

fn one(map: &str, monster: &str, at: &str, seconds: u32, heroes: &str) -> crate::trace::Trace {
    play(&format!(
        "{map}monsters.it = {{ {monster} }}\nspawns = [{{ kind = 'it', at = {at} }}]\nscenario = {{ seconds = {seconds}, heroes = [{heroes}] }}"
    ))
}

#[test]
fn sight_needs_a_line_and_hearing_does_not() {
    let notices = |senses| {
        one(SCREEN, senses, "[7.5, 2.5]", 1, "{ at = [12.5, 2.5] }").track_of("it")[20]
            .target
            .is_some()
    };
    assert!(!notices("sight = 30, hearing = 4.9"));
    assert!(notices("sight = 0, hearing = 5"));
}

#[test]
fn it_hunts_the_hero_that_is_nearer_on_foot() {
    let trace =
        one(SCREEN, "hearing = 100", "[8.5, 2.5]", 1, "{ at = [12.5, 2.5] }, { at = [2.5, 16.5] }");
    assert_eq!(trace.track_of("it")[1].target, Some(EntityId(2)));
}

#[test]
fn damage_draws_it_from_a_nearer_hero() {
    let trace = one(
        &format!("{FIELD}{BOW}"),
        "health = 1000",
        "[10.5, 10.5]",
        8,
        "{ at = [9.5, 10.5] }, { at = [22.5, 10.5], use = 'bow' }",
    );
    let mut targets: Vec<_> = trace.track_of("it").iter().filter_map(|it| it.target).collect();
    targets.dedup();
    assert_eq!(targets, [HERO, EntityId(2)]);
}

#[test]
fn it_forgets_a_hero_that_outruns_it_and_goes_home() {
    let trace = one(
        FIELD,
        "sight = 5, memory = 2",
        "[2.5, 10.5]",
        14,
        "{ at = [5.5, 10.5], walk = [[58.5, 10.5]] }",
    );
    let it = trace.track_of("it");
    assert_eq!(states(&it), [State::Idle, State::Chase, State::Return, State::Idle]);
    assert!(gap(it[it.len() - 1].at, point(2.5, 10.5)) < 0.1);
}

#[test]
fn there_is_no_safe_spot_beyond_its_leash() {
    let trace = one(
        &format!("{FIELD}{BOW}"),
        "health = 100, leash = 6",
        "[2.5, 10.5]",
        40,
        "{ at = [20.5, 10.5], use = 'bow' }",
    );
    let it = trace.track_of("it");
    assert_eq!(states(&it), [State::Idle, State::Chase, State::Return, State::Idle]);
    assert!(it.iter().all(|it| it.at.x < 9 * TILE));
    assert_eq!(it[800].health, 100);
}

#[test]
fn there_is_no_safe_spot_where_it_does_not_fit() {
    let map = format!(
        "{FIELD}{BOW}doors = [{{ area = [14, 0, 12, 10] }}, {{ area = [14, 11, 12, 9] }}]\n"
    );
    let trace = one(
        &map,
        "health = 200, radius = 0.9",
        "[5.5, 10.5]",
        60,
        "{ at = [20.5, 10.5], use = 'bow' }",
    );
    let it = trace.track_of("it");
    assert_eq!((it[1200].health, it[1200].state), (200, State::Idle));
}

#[test]
fn a_way_that_leads_past_the_leash_is_tried_once() {
    let trace = one(SCREEN, "hearing = 10, leash = 9", "[7.5, 2.5]", 30, "{ at = [12.5, 2.5] }");
    assert_eq!(
        states(&trace.track_of("it")),
        [State::Idle, State::Chase, State::Return, State::Idle]
    );
}

#[test]
fn a_call_brings_those_in_earshot_and_no_more() {
    let trace = play(&format!(
        "{FIELD}monsters.scout = {{ call = 12, speed = 0 }}\nmonsters.near = {{ sight = 2, call = 12 }}\nmonsters.far = {{ sight = 2 }}\n\
         spawns = [{{ kind = 'scout', at = [8.5, 10.5] }}, {{ kind = 'near', at = [19.5, 10.5] }}, {{ kind = 'far', at = [29.5, 10.5] }}]\n\
         scenario = {{ seconds = 9, heroes = [{{ at = [2.5, 10.5] }}] }}"
    ));
    assert_eq!(trace.kinds_hit_by(trace.ids("near")[0]), ["hero"]);
    assert_eq!(states(&trace.track_of("far")), [State::Idle]);
}

#[test]
fn it_turns_to_flee_when_badly_hurt() {
    let trace =
        one(FIELD, "flee_below = 0.6", "[12.5, 10.5]", 8, "{ at = [9.5, 10.5], use = 'strike' }");
    let it = trace.track_of("it");
    assert!(it.iter().all(|it| it.state != State::Flee || it.health < 18));
    assert!(it.iter().any(|it| it.state == State::Flee && gap(it.at, point(9.5, 10.5)) > 6.0));
}

#[test]
fn it_patrols_round_walls_in_every_gait() {
    for gait in ["free", "four_way", "tile", "hop"] {
        let monster =
            format!("sight = 0, speed = 6, gait = '{gait}', patrol = [[5.5, 12.5], [15.5, 12.5]]");
        let trace = one(SCREEN, &monster, "[2.5, 12.5]", 16, "{ at = [38.5, 1.5] }");
        assert!(
            passes(&trace.track_of("it"), &[[5.5, 12.5], [15.5, 12.5], [5.5, 12.5]], 0.1),
            "{gait}"
        );
    }
}

#[test]
fn it_strolls_within_its_range() {
    let it = one(FIELD, "sight = 0, wander = 4", "[10.5, 10.5]", 60, "{ at = [58.5, 1.5] }")
        .track_of("it");
    let farthest = it.iter().map(|it| gap(it.at, point(10.5, 10.5))).fold(0.0, f64::max);
    assert!((2.0..=4.0).contains(&farthest), "{farthest}");
}

#[test]
fn it_sleeps_until_a_hero_comes_and_wakes_before_it_is_seen() {
    let mut world = world(
        "maps.main.size = [120, 9]\nhero.at = [1.5, 4.5]\nmonsters.it = { sight = 0, patrol = [[110.5, 1.5], [110.5, 7.5]] }\nspawns = [{ kind = 'it', at = [110.5, 4.5] }]",
    );
    let hero = world.add_hero();
    let mut first_move = None;
    for seq in 1..=400 {
        world.push_input(hero, Input::new(seq, Vec2::new(TILE, 0)));
        world.step(|_| {});
        let it = world.entities().find(|entity| entity.kind == 1).unwrap();
        first_move = first_move.or((it.at != point(110.5, 4.5))
            .then(|| gap(it.at, world.hero(hero).unwrap().own.motion.at)));
    }
    assert!((24.0..32.0).contains(&first_move.unwrap()), "{first_move:?}");
}
