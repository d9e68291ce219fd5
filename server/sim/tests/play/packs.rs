//! Rings, turns and pincers.

use pincer_protocol::{Entity, State, TILE};

use crate::trace::{HERO, Trace, gap, play};

fn pack(map: &str, monster: &str, count: u32, hero: &str) -> Trace {
    play(&format!(
        "{map}\nhero.health = 1000000\nmonsters.wolf = {{ hearing = 100, {monster} }}\n\
         spawns = [{{ kind = 'wolf', area = [1, 5, 4, 6], count = {count} }}]\nscenario = {{ seconds = 20, heroes = [{{ {hero} }}] }}"
    ))
}

/// The degrees between neighbours among the wolves at these distances from the hero, at the end.
fn openings(trace: &Trace, distances: std::ops::Range<f64>) -> Vec<f64> {
    let hero = trace.last()[&HERO].at;
    let wolves = trace
        .last()
        .values()
        .filter(|entity| entity.id != HERO && distances.contains(&gap(entity.at, hero)));
    let mut bearings: Vec<f64> = wolves.map(|wolf| (wolf.at - hero).angle().to_degrees()).collect();
    bearings.sort_by(f64::total_cmp);
    bearings.push(bearings[0] + 360.0);
    bearings.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

const FIELD: &str = "maps.main.size = [30, 21]";

#[test]
fn places_are_evenly_spread_for_the_number_present() {
    for count in 2..=8 {
        let trace = pack(FIELD, "tactic = 'surround'", count, "at = [15.5, 10.5]");
        let openings = openings(&trace, 0.0..1.25);
        assert_eq!(openings.len(), count as usize);
        assert!(
            openings.iter().all(|opening| (opening - 360.0 / f64::from(count)).abs() < 20.0),
            "{openings:?}"
        );
        assert_eq!((trace.hitters_of(HERO).len(), trace.crowding(0.8)), (count as usize, 0.0));
    }
}

#[test]
fn every_gait_closes_a_ring() {
    for gait in ["four_way", "tile", "hop"] {
        let trace = pack(FIELD, &format!("gait = '{gait}'"), 4, "at = [15.5, 10.5]");
        let openings = openings(&trace, 0.0..1.25);
        assert!(
            openings.len() == 4 && openings.iter().all(|&opening| opening < 125.0),
            "{gait}: {openings:?}"
        );
    }
}

#[test]
fn latecomers_wait_on_an_outer_ring_and_step_in() {
    let waiting = pack(FIELD, "health = 30", 14, "at = [15.5, 10.5]");
    assert_eq!([0.0..1.25, 2.0..3.0].map(|ring| openings(&waiting, ring).len()), [8, 6]);

    let fighting = pack(
        &format!(
            "{FIELD}\nhero.abilities = ['stab']\nabilities.stab = {{ angle = 1, damage = 30, cooldown = 5 }}"
        ),
        "health = 30",
        14,
        "at = [15.5, 10.5], use = 'stab'",
    );
    assert!(fighting.last().len() < 14);
    assert_eq!(openings(&fighting, 0.0..1.25).len(), 8);
}

#[test]
fn a_hero_in_a_corridor_is_fought_from_the_side_that_the_pack_is_on() {
    let trace = pack(
        &format!("{FIELD}\ndoors = [{{ area = [10, 0, 12, 10] }}, {{ area = [10, 11, 12, 10] }}]"),
        "speed = 3",
        5,
        "at = [17.5, 10.5]",
    );
    assert!(trace.hits().len() > 8);
    assert_eq!(trace.crowding(0.75), 0.0);
}

#[test]
fn attackers_take_turns() {
    let trace = pack(
        &format!(
            "{FIELD}\nhero.max_attackers = 2\nabilities.strike = {{ windup = 0.6, cooldown = 0.1 }}"
        ),
        "speed = 3",
        6,
        "at = [12.5, 10.5]",
    );
    let winding_up = trace
        .frames
        .iter()
        .map(|frame| frame.entities.values().filter(|wolf| wolf.state == State::Attack).count());
    assert_eq!(winding_up.max(), Some(2));
    let blows = |id| trace.hits().iter().filter(|hit| hit.by == id).count();
    assert!(trace.ids("wolf").into_iter().all(|id| blows(id) >= 6));
}

const BLOCK: &str = "maps.main.size = [28, 19]\ndoors = [{ area = [9, 4, 10, 11] }]";

/// The ticks at which wolves that went over the block, and under it, came near the hero.
fn arrivals(trace: &Trace) -> [Vec<usize>; 2] {
    let hero = trace.last()[&HERO].at;
    let is_under = |track: &[Entity]| track.iter().any(|wolf| wolf.at.y > 15 * TILE);
    let tracks: Vec<_> = trace.ids("wolf").into_iter().map(|id| trace.track(id)).collect();
    let arrival = |track: &Vec<Entity>| track.iter().position(|wolf| gap(wolf.at, hero) < 2.5);
    [false, true].map(|under| {
        tracks.iter().filter(|track| is_under(track) == under).filter_map(arrival).collect()
    })
}

#[test]
fn a_pincer_splits_and_arrives_together() {
    for gait in ["free", "four_way", "tile"] {
        let [over, under] = arrivals(&pack(
            BLOCK,
            &format!("tactic = 'pincer', gait = '{gait}'"),
            6,
            "at = [22.5, 5.5]",
        ));
        assert!(over.len() >= 2 && under.len() >= 2, "{gait}: {over:?} {under:?}");
        assert!(
            over.iter().min().unwrap().abs_diff(*under.iter().min().unwrap()) <= 25,
            "{gait}: {over:?} {under:?}"
        );
    }
}

#[test]
fn a_pincer_takes_no_way_longer_than_its_detour() {
    let [over, under] = arrivals(&pack(
        BLOCK,
        "tactic = { type = 'pincer', detour = 1.05 }",
        6,
        "at = [22.5, 1.5]",
    ));
    assert!(over.len() >= 5 && under.is_empty());
}

#[test]
fn a_pincer_holds_to_its_plan_while_the_hero_paces() {
    let hero = "at = [22.5, 5.5], walk = [[23.5, 5.5], [22.5, 5.5]], loop = true";
    let [over, under] = arrivals(&pack(BLOCK, "tactic = 'pincer'", 6, hero));
    assert!(over.len() >= 2 && under.len() >= 2, "{over:?} {under:?}");
}

#[test]
fn flankers_keep_the_hero_in_mind_while_out_of_its_sight() {
    let trace = play(&format!(
        "{BLOCK}\nhero.health = 1000000\nmonsters.wolf = {{ tactic = {{ type = 'pincer', detour = 3 }}, sight = 20 }}\n\
         spawns = [{{ kind = 'wolf', area = [3, 1, 3, 2], count = 4 }}]\nscenario = {{ seconds = 20, heroes = [{{ at = [22.5, 3.5] }}] }}"
    ));
    assert_eq!(arrivals(&trace).map(|group| group.len()), [2, 2]);
}
