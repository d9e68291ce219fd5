//! Many bodies in little room.

use pincer_protocol::{EntityId, State, TILE};

use crate::trace::{HERO, Trace, about_turns, play};

/// Two rooms joined by a passage one tile wide and `length` long.
fn rooms(length: usize) -> String {
    let row =
        |row| format!("{0}{1}{0}", ".".repeat(12), if row == 7 { "." } else { "#" }.repeat(length));
    format!(
        "maps.main.grid = '''\n{}\n'''\nhero.health = 1000000\n",
        (0..15).map(row).collect::<Vec<_>>().join("\n")
    )
}

fn mean_about_turns(trace: &Trace, ids: &[EntityId]) -> f64 {
    ids.iter().map(|&id| about_turns(&trace.track(id))).sum::<f64>() / ids.len() as f64
}

/// When the last of a kind has first been in the room on that side.
fn seconds_to_cross(trace: &Trace, kind: &str, is_across: impl Fn(i32) -> bool) -> Option<usize> {
    let crossed = |id| trace.track(id).iter().position(|entity| is_across(entity.at.x / TILE));
    trace
        .ids(kind)
        .into_iter()
        .map(crossed)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max()
        .map(|tick| tick / 20)
}

#[test]
fn a_crowd_flows_through_a_door() {
    for gait in ["free", "four_way", "tile", "hop"] {
        let trace = play(&format!(
            "{}monsters.rat = {{ hearing = 100, gait = '{gait}' }}\nspawns = [{{ kind = 'rat', area = [1, 1, 10, 13], count = 40 }}]\n\
             scenario = {{ seconds = 60, heroes = [{{ at = [21.5, 7.5] }}] }}",
            rooms(1)
        ));
        let seconds = seconds_to_cross(&trace, "rat", |column| column > 12);
        assert!(seconds.is_some(), "{gait}");
        assert!(
            trace.crowding(0.7) < 0.05 && mean_about_turns(&trace, &trace.ids("rat")) < 0.5,
            "{gait}"
        );
    }
}

#[test]
fn two_crowds_pass_each_other_in_a_door_and_in_a_corridor() {
    for (gait, length, count) in [
        ("free", 1, 1),
        ("free", 6, 1),
        ("free", 1, 20),
        ("free", 6, 10),
        ("four_way", 1, 10),
        ("tile", 1, 10),
        ("hop", 1, 10),
    ] {
        for seed in 1..=3 {
            let right = 12 + length;
            let trace = play(&format!(
                "{}teams = {{ left.hostile = [], right.hostile = [], a.hostile = ['right'], b.hostile = ['left'] }}\n\
                 monsters.a = {{ team = 'a', hearing = 100, gait = '{gait}' }}\nmonsters.b = {{ team = 'b', hearing = 100, gait = '{gait}' }}\n\
                 monsters.left = {{ team = 'left', health = 1000000 }}\nmonsters.right = {{ team = 'right', health = 1000000 }}\n\
                 spawns = [{{ kind = 'left', at = [2.5, 7.5] }}, {{ kind = 'right', at = [{}.5, 7.5] }},\n\
                 {{ kind = 'a', area = [5, 3, 6, 9], count = {count} }}, {{ kind = 'b', area = [{}, 3, 6, 9], count = {count} }}]\n\
                 scenario = {{ seconds = 60, seed = {seed}, heroes = [{{ at = [0.5, 0.5] }}] }}",
                rooms(length),
                right + 9,
                right + 1,
            ));
            let east = seconds_to_cross(&trace, "a", |column| column >= right as i32);
            let west = seconds_to_cross(&trace, "b", |column| column < 12);
            let case = format!(
                "{count} a side on {gait}, {length} long, seed {seed}: {east:?} and {west:?} s"
            );
            assert!(east.is_some() && west.is_some(), "{case}");
            assert!(mean_about_turns(&trace, &trace.ids("a")) < 0.5, "{case}");
            // On tiles there is no room to give way, so they squeeze past each other.
            assert!(gait == "tile" || trace.crowding(0.7) < 0.05, "{case}");
        }
    }
}

#[test]
fn an_idle_monster_is_moved_out_of_a_door() {
    for gait in ["free", "four_way", "tile", "hop"] {
        let trace = play(&format!(
            "{}monsters = {{ rat = {{ hearing = 100, gait = '{gait}' }}, lump = {{ sight = 0, gait = '{gait}' }} }}\n\
             spawns = [{{ kind = 'rat', at = [8.5, 7.5] }}, {{ kind = 'lump', at = [13.5, 7.5] }}]\n\
             scenario = {{ seconds = 15, heroes = [{{ at = [22.5, 7.5] }}] }}",
            rooms(3)
        ));
        assert!(!trace.hits().is_empty(), "{gait}");
    }
}

#[test]
fn a_packed_crowd_comes_to_rest() {
    for tactic in ["chase", "surround"] {
        let trace = play(&format!(
            "maps.main.size = [40, 40]\nhero.health = 1000000\nmonsters.rat = {{ hearing = 100, tactic = '{tactic}' }}\n\
             spawns = [{{ kind = 'rat', count = 150 }}]\nscenario = {{ seconds = 30, heroes = [{{ at = [20.5, 20.5] }}] }}"
        ));
        let ids = trace.ids("rat");
        let moved = |id| {
            trace.track(id)[400..]
                .windows(2)
                .map(|pair| f64::from(pair[0].at.distance(pair[1].at)))
                .sum::<f64>()
        };
        let speed = ids.iter().map(|&id| moved(id)).sum::<f64>()
            / f64::from(TILE)
            / 10.0
            / ids.len() as f64;
        assert!(speed < 0.3, "{tactic}: {speed:.2} tiles a second");
        assert!(trace.crowding(0.75) < 0.05 && trace.hitters_of(HERO).len() >= 6, "{tactic}");
    }
}

#[test]
fn removing_a_monster_disturbs_no_other() {
    let hopper = |damage| {
        let trace = play(&format!(
            "maps.main.size = [40, 20]\nabilities.strike.damage = {damage}\nmonsters.slime = {{ gait = 'hop', wander = 3, sight = 0 }}\n\
             spawns = [{{ kind = 'slime', at = [2.5, 2.5], respawn = 1 }}, {{ kind = 'slime', at = [30.5, 10.5] }}]\n\
             scenario = {{ seconds = 10, heroes = [{{ at = [1.5, 2.5], use = 'strike' }}] }}"
        ));
        (
            trace.track(EntityId(2)).iter().any(|slime| slime.state == State::Dead),
            trace.track(EntityId(3)),
        )
    };
    let ((died, with_deaths), (_, without)) = (hopper(30), hopper(0));
    assert!(died && with_deaths == without);
}

#[test]
fn bodies_as_wide_as_a_door_get_through_it() {
    let trace = play(&format!(
        "{}monsters.rat = {{ hearing = 100, radius = 0.5 }}\nspawns = [{{ kind = 'rat', area = [5, 3, 6, 9], count = 8 }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [21.5, 7.5] }}] }}",
        rooms(1)
    ));
    assert!(seconds_to_cross(&trace, "rat", |column| column > 12).is_some());
}

#[test]
fn an_archer_in_a_door_lets_a_brawler_by() {
    let trace = play(&format!(
        "{}abilities.bow = {{ shape = 'bolt', range = 9 }}\n\
         monsters = {{ rat.hearing = 100, archer = {{ tactic = 'kite', abilities = ['bow'] }} }}\n\
         spawns = [{{ kind = 'rat', at = [8.5, 7.5] }}, {{ kind = 'archer', at = [12.5, 7.5] }}]\n\
         scenario = {{ seconds = 10, heroes = [{{ at = [18.5, 7.5] }}] }}",
        rooms(1)
    ));
    assert_eq!(trace.hitters_of(HERO).len(), 2);
}

#[test]
fn a_queue_spreads_round_the_hero_and_does_not_reach_back_to_the_door() {
    for seed in 1..=12 {
        let trace = play(&format!(
            "{}monsters.rat = {{ hearing = 100, tactic = 'chase' }}\n\
             spawns = [{{ kind = 'rat', area = [1, 1, 10, 13], count = 60 }}]\n\
             scenario = {{ seconds = 35, seed = {seed}, heroes = [{{ at = [22.5, 7.5] }}] }}",
            rooms(1)
        ));
        assert!(trace.last().values().all(|entity| entity.at.x > 16 * TILE), "seed {seed}");
    }
}
