//! Doors that move while the game runs. `play` checks that no body is ever inside a shut one.

use pincer_protocol::{State, TILE};

use crate::trace::{HERO, Trace, passes, play, states};

/// A wall down column 10, with doors at rows 2 and 12, between a monster and a hero.
fn two_doors(monster: &str, top: &str, bottom: &str, changes: &str) -> Trace {
    let row = |row| {
        if row == 2 || row == 12 { ".".repeat(21) } else { format!("{0}#{0}", ".".repeat(10)) }
    };
    let grid: Vec<String> = (0..15).map(row).collect();
    play(&format!(
        "maps.main.grid = '''\n{}\n'''\nhero.health = 1000000\nmonsters.it = {{ hearing = 100, memory = 1, {monster} }}\n\
         spawns = [{{ kind = 'it', at = [2.5, 2.5] }}]\n\
         doors = [{{ name = 'top', area = [10, 2, 1, 1], {top} }}, {{ name = 'bottom', area = [10, 12, 1, 1], {bottom} }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [18.5, 2.5] }}], doors = [{changes}] }}",
        grid.join("\n")
    ))
}

#[test]
fn a_route_turns_aside_as_soon_as_its_door_shuts() {
    for monster in ["gait = 'free'", "gait = 'four_way'", "gait = 'tile'", "route = 'survey'"] {
        let trace = two_doors(
            monster,
            "open = true",
            "open = true",
            "{ name = 'top', time = 1, open = false }",
        );
        let it = trace.track_of("it");
        assert!(passes(&it, &[[10.5, 12.5]], 0.3) && !trace.hits().is_empty(), "{monster}");
        assert!(it[40].at.y > 3 * TILE, "{monster}");
    }
}

#[test]
fn a_route_takes_a_shorter_way_that_opens() {
    let trace = two_doors(
        "speed = 3",
        "open = false",
        "open = true",
        "{ name = 'top', time = 0.5, open = true }",
    );
    assert!(passes(&trace.track_of("it"), &[[10.5, 2.5]], 0.3));
}

#[test]
fn a_monster_that_gave_up_comes_when_a_way_opens() {
    let trace = two_doors(
        "tactic = 'chase'",
        "open = false",
        "open = false",
        "{ name = 'top', time = 8, open = true }",
    );
    let it = trace.track_of("it");
    assert_eq!(states(&it[..160]), [State::Idle, State::Chase, State::Return, State::Idle]);
    assert_eq!(it[166].target, Some(HERO));
    assert!(!trace.hits().is_empty());
}

#[test]
fn a_door_that_shuts_on_a_monster_puts_it_to_one_side() {
    for time in [2.55, 2.65, 2.7, 2.75, 2.85] {
        let trace = two_doors(
            "speed = 3",
            "open = true",
            "open = true",
            &format!("{{ name = 'top', time = {time}, open = false }}"),
        );
        assert!(
            trace.track_of("it").windows(2).all(|pair| pair[0].at.distance(pair[1].at) < 2 * TILE)
        );
        assert!(!trace.hits().is_empty());
    }
}

#[test]
fn a_door_on_a_cycle_lets_a_patient_monster_through() {
    let trace = two_doors("speed = 6", "cycle = [2, 3]", "open = false", "");
    assert!(trace.hits()[0].tick > 60);
}

#[test]
fn a_door_opens_for_a_hero_and_shuts_behind_it() {
    let trace = play(
        "maps.main.size = [30, 1]\ndoors = [{ area = [10, 0, 1, 1], opens_within = 1 }]\nmonsters.it = { hearing = 100, speed = 1 }\n\
         spawns = [{ kind = 'it', at = [0.5, 0.5] }]\nscenario = { seconds = 20, heroes = [{ at = [5.5, 0.5], walk = [[20.5, 0.5]] }] }",
    );
    assert!(trace.last()[&HERO].at.x > 20 * TILE);
    assert!(trace.track_of("it").iter().all(|it| it.at.x < 10 * TILE));
}
