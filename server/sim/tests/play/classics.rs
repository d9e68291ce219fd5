//! The classic behaviours, each by its signature.

use pincer_protocol::{Entity, State, TILE};

use crate::trace::{HERO, Trace, gap, passes, play, point};

const FIELD: &str = "maps.main.size = [24, 24]";
const SHORT_WALL: &str = "maps.main.size = [14, 12]\ndoors = [{ area = [7, 3, 1, 5] }]";

fn duel(map: &str, monster: &str, at: &str, hero: &str, seed: u32) -> Trace {
    play(&format!(
        "{map}\nhero.health = 1000000\nmonsters.it = {{ hearing = 100, {monster} }}\nspawns = [{{ kind = 'it', at = {at} }}]\n\
         scenario = {{ seconds = 12, seed = {seed}, heroes = [{{ {hero} }}] }}"
    ))
}

#[test]
fn four_way_closes_its_first_axis_and_then_the_other() {
    let corner_taken = |first: &str, seed| {
        let it = duel(
            FIELD,
            &format!("tactic = 'chase', gait = {{ type = 'four_way', first = '{first}' }}"),
            "[2.5, 2.5]",
            "at = [10.5, 9.5]",
            seed,
        )
        .track_of("it");
        assert!(
            it.windows(2).all(|pair| pair[0].at.x == pair[1].at.x || pair[0].at.y == pair[1].at.y)
        );
        [[10.5, 2.5], [2.5, 9.5]].iter().position(|&corner| passes(&it, &[corner], 0.16)).unwrap()
    };
    assert_eq!([corner_taken("x", 1), corner_taken("y", 1)], [0, 1]);
    assert!((4..=16).contains(&(1..=20).map(|seed| corner_taken("random", seed)).sum::<usize>()));
}

#[test]
fn tiles_are_chased_and_evaded_by_the_sign_of_the_difference() {
    let run = |tactic| {
        duel(
            FIELD,
            &format!("tactic = '{tactic}', route = 'direct', gait = 'tile'"),
            "[8.5, 8.5]",
            "at = [14.5, 10.5]",
            1,
        )
        .track_of("it")
    };
    assert!(passes(&run("chase"), &[[9.5, 9.5], [10.5, 10.5], [11.5, 10.5], [13.5, 10.5]], 0.0));
    assert!(passes(&run("evade"), &[[7.5, 7.5], [6.5, 6.5], [5.5, 5.5]], 0.0));
}

#[test]
fn free_evasion_mirrors_the_chase() {
    let it =
        duel(FIELD, "tactic = 'evade', route = 'direct'", "[8.5, 8.5]", "at = [12.5, 11.5]", 1)
            .track_of("it");
    assert!(gap(it[20].at, point(8.5 - 2.4, 8.5 - 1.8)) < 0.02);
}

#[test]
fn a_sidestep_goes_either_way_as_often_as_its_chance() {
    let side = |chance: f64, seed| {
        let trace = duel(
            FIELD,
            &format!("tactic = {{ type = 'sidestep', chance = {chance} }}"),
            "[5.5, 10.5]",
            "at = [10.5, 10.5]",
            seed,
        );
        let second =
            trace.frames[trace.hits()[1].tick].entities[&trace.ids("it")[0]].at - point(10.5, 10.5);
        (second.y * 2 / TILE).signum()
    };
    let count = |chance, wanted| (1..=40).filter(|&seed| side(chance, seed) == wanted).count();
    assert_eq!((count(0.0, 0), count(1.0, 0)), (40, 0));
    assert!((12..=28).contains(&count(1.0, 1)) && (12..=28).contains(&count(0.5, 0)));
}

#[test]
fn the_direct_route_rubs_the_wall_and_the_survey_never_does() {
    let nearest_approach = |route| {
        let trace = duel(
            SHORT_WALL,
            &format!("tactic = 'chase', route = '{route}'"),
            "[2.5, 6.5]",
            "at = [10.5, 8.5]",
            1,
        );
        assert!(!trace.hits().is_empty());
        let to_wall = |it: &Entity| {
            gap(
                it.at,
                pincer_protocol::Vec2::new(
                    it.at.x.clamp(7 * TILE, 8 * TILE),
                    it.at.y.clamp(3 * TILE, 8 * TILE),
                ),
            )
        };
        trace.track_of("it").iter().map(to_wall).fold(f64::MAX, f64::min)
    };
    assert!(nearest_approach("direct") < 0.36 && nearest_approach("survey") >= 0.5);
}

#[test]
fn a_survey_walks_three_legs_round_the_nearer_end() {
    let run = |at| {
        duel(SHORT_WALL, "tactic = 'chase', route = 'survey'", at, "at = [11.5, 5.5]", 1)
            .track_of("it")
    };
    assert!(passes(&run("[2.5, 5.5]"), &[[2.5, 2.5], [11.5, 2.5], [11.5, 4.4]], 0.1));
    assert!(passes(&run("[2.5, 6.5]"), &[[2.5, 8.5], [11.5, 8.5], [11.5, 6.6]], 0.1));
}

#[test]
fn a_hopper_rests_flies_a_parabola_and_attacks_only_from_the_ground() {
    let trace = duel(
        FIELD,
        "tactic = 'chase', gait = { type = 'hop', height = 2, air = 1 }",
        "[2.5, 10.5]",
        "at = [10.5, 10.5]",
        1,
    );
    let it = trace.track_of("it");
    let take_off = it.iter().position(|it| it.z > 0).unwrap();
    assert!((14..=25).contains(&take_off) && it[take_off - 1].at == it[0].at);
    assert_eq!([4, 9, 19].map(|tick| it[take_off + tick].z), [TILE * 3 / 2, 2 * TILE, 0]);
    assert!((gap(it[0].at, it[take_off + 25].at) - 3.0).abs() < 0.01);
    assert!(it.iter().all(|it| it.z == 0 || it.state != State::Attack) && !trace.hits().is_empty());
}

#[test]
fn a_box_too_low_to_reach_from_above_strikes_from_the_side() {
    let map = format!("{FIELD}\nabilities.strike = {{ shape = 'box', size = [0.9, 0.4] }}");
    for monster in
        ["tactic = 'chase'", "tactic = 'surround'", "tactic = 'chase', gait = 'four_way'"]
    {
        assert!(
            !duel(&map, monster, "[10.5, 4.5]", "at = [10.5, 10.5]", 1).hits().is_empty(),
            "{monster}"
        );
    }
}

#[test]
fn only_a_leading_monster_cuts_off_a_faster_hero() {
    let map = "maps.main.size = [64, 16]\nabilities.strike.windup = 0";
    let hits = |lead| {
        duel(
            map,
            &format!("tactic = {{ type = 'chase', lead = {lead} }}"),
            "[22.5, 2.5]",
            "at = [2.5, 13.5], walk = [[62.5, 13.5]]",
            1,
        )
        .hits()
        .len()
    };
    assert_eq!((hits(false), hits(true)), (0, 1));
}

#[test]
fn a_kiter_keeps_its_distance_and_its_shot() {
    let map = "maps.main.size = [50, 24]\nhero.speed = 1.5\ndoors = [{ area = [12, 9, 1, 4] }]\nabilities.bow = { shape = 'bolt', range = 9 }";
    let trace = duel(
        map,
        "tactic = 'kite', abilities = ['bow']",
        "[16.5, 10.5]",
        "at = [9.5, 10.5], walk = [[9.5, 6.5], [30.5, 6.5]]",
        1,
    );
    let gaps = trace
        .track_of("it")
        .into_iter()
        .zip(trace.track(HERO))
        .map(|(it, hero)| gap(it.at, hero.at));
    assert!(gaps.skip(60).all(|gap| (3.0..8.0).contains(&gap)));
    assert!(trace.hits().len() >= 5);
}

#[test]
fn a_fugitive_passes_up_a_dead_end() {
    let map = "maps.main.size = [30, 20]\nhero.speed = 2\ndoors = [{ area = [0, 1, 10, 4] }, { area = [11, 1, 19, 4] }]";
    let it =
        duel(map, "tactic = 'evade'", "[7.5, 0.5]", "at = [1.5, 0.5], walk = [[10.5, 0.5]]", 1)
            .track_of("it");
    assert!(
        passes(&it, &[[10.5, 5.5]], 1.0)
            && it.iter().all(|it| it.at.y > TILE || it.at.x < 12 * TILE)
    );
}

#[test]
fn a_large_body_takes_the_gap_that_it_fits() {
    let map = "maps.main.size = [20, 16]\ndoors = [{ area = [9, 0, 1, 2] }, { area = [9, 3, 1, 8] }, { area = [9, 13, 1, 3] }]";
    for gait in ["free", "four_way", "tile", "hop"] {
        let trace = duel(
            map,
            &format!("radius = 0.9, speed = 6, gait = '{gait}'"),
            "[4.5, 2.5]",
            "at = [14.5, 0.5]",
            1,
        );
        assert!(
            passes(&trace.track_of("it"), &[[9.5, 12.0]], 0.5) && !trace.hits().is_empty(),
            "{gait}"
        );
    }
}

#[test]
fn a_slower_hero_cannot_walk_out_of_every_blow() {
    let map = "maps.main.size = [40, 9]\nhero.speed = 1.5\nabilities.rush = { shape = 'dash', range = 4 }";
    for monster in
        ["tactic = 'chase'", "tactic = 'surround'", "tactic = 'chase', abilities = ['rush']"]
    {
        let trace = duel(map, monster, "[1.5, 4.5]", "at = [4.5, 4.5], walk = [[38.5, 4.5]]", 1);
        assert!(trace.hits().len() >= 5, "{monster}");
    }
}

#[test]
fn the_tile_gait_keeps_its_speed() {
    for speed in [3.0, 6.0, 9.0] {
        let map = format!(
            "maps.main.size = [200, 9]\nhero = {{ gait = 'tile', speed = {speed}, health = 1000000 }}"
        );
        let trace = play(&format!(
            "{map}\nmonsters.it = {{ hearing = 100, gait = 'tile', speed = {speed} }}\nspawns = [{{ kind = 'it', at = [0.5, 4.5] }}]\n\
             scenario = {{ seconds = 10, heroes = [{{ at = [30.5, 4.5], walk = [[199.5, 4.5]] }}] }}"
        ));
        for track in [trace.track(HERO), trace.track_of("it")] {
            assert!((gap(track[0].at, track[200].at) - 10.0 * speed).abs() < 0.5, "{speed}");
        }
    }
}

#[test]
fn a_kiter_leaves_a_corner_along_a_wall() {
    let map = format!("{FIELD}\nhero.speed = 1\nabilities.bow = {{ shape = 'bolt', range = 9 }}");
    let trace = duel(
        &map,
        "tactic = 'kite', abilities = ['bow']",
        "[3.5, 3.5]",
        "at = [8.5, 8.5], walk = [[1.0, 1.0]]",
        1,
    );
    assert!(
        trace
            .track_of("it")
            .into_iter()
            .zip(trace.track(HERO))
            .all(|(it, hero)| gap(it.at, hero.at) > 1.5)
    );
}
