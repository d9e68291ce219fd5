//! Packs against a target that runs.

use pincer_protocol::{State, TILE};

use crate::trace::{HERO, RATE, Trace, about_turns, play};

/// A grid with `inside` everywhere but on a lane round its edge.
fn building(width: usize, height: usize, lane: usize, inside: &str) -> String {
    let (open, side) = (".".repeat(width + 2 * lane), ".".repeat(lane));
    let mut rows = vec![open; lane];
    rows.extend(vec![format!("{side}{}{side}", inside.repeat(width)); height]);
    rows.extend_from_within(..lane);
    format!("maps.main.grid = '''\n{}\n'''", rows.join("\n"))
}

/// A hero runs laps, three tiles ahead of a pack that is as fast as it is.
fn laps([width, height]: [usize; 2], map: &str, wolf: &str, count: u32, turned: bool) -> Trace {
    let (right, bottom) = (width + 3, height + 3);
    let mut corners = vec![[right, 1], [right, bottom], [1, bottom], [1, 1]];
    if turned {
        corners[..3].reverse();
    }
    let at = if turned { [1, 5] } else { [5, 1] };
    let seconds = 3 * (right + bottom - 2) / 5 + 1;
    play(&format!(
        "{map}\nhero.health = 1000000\nmonsters.wolf = {{ speed = 5, {wolf} }}\n\
         spawns = [{{ kind = 'wolf', at = [1, 1], count = {count} }}]\n\
         scenario = {{ seconds = {seconds}, heroes = [{{ at = {at:?}, walk = {corners:?}, loop = true }}] }}"
    ))
}

fn first_hit(trace: &Trace) -> Option<f64> {
    trace.hits().first().map(|hit| hit.tick as f64 / RATE)
}

const PINCER: &str = "tactic = 'pincer', hearing = 100";

#[test]
fn a_pack_meets_a_runner_round_a_building_within_a_lap_and_a_half() {
    for size @ [width, height] in [[3, 3], [12, 8], [30, 4], [40, 30]] {
        let map = building(width, height, 2, "#");
        for (count, turned) in [(2, false), (3, true), (4, false), (6, true), (12, false)] {
            let trace = laps(size, &map, PINCER, count, turned);
            assert!(first_hit(&trace).is_some(), "{}", trace.source);
            let turns = trace.ids("wolf").into_iter().map(|id| about_turns(&trace.track(id)));
            // Round a pillar, meeting the runner takes an about-turn every other second.
            let most = if width == 3 { 1.0 } else { 0.4 };
            assert!(turns.sum::<f64>() < most * f64::from(count), "{}", trace.source);
        }
    }
    let chase =
        laps([25, 25], &building(25, 25, 2, "#"), "tactic = 'chase', hearing = 100", 4, false);
    assert_eq!(first_hit(&chase), None);
}

#[test]
fn every_gait_meets_a_runner() {
    for gait in ["four_way", "tile", "hop"] {
        let wolf = format!("{PINCER}, gait = '{gait}'");
        let trace = laps([20, 14], &building(20, 14, 2, "#"), &wolf, 4, false);
        assert!(first_hit(&trace).is_some(), "{gait}");
    }
}

#[test]
fn those_sent_out_of_sight_keep_on_while_the_rest_see_the_runner() {
    let trace =
        laps([25, 25], &building(25, 25, 2, "#"), "tactic = 'pincer', memory = 2", 4, false);
    assert!(first_hit(&trace).is_some());
}

/// Seconds until four wolves hit a hare that is as fast as they are, up to 40.
fn course(map: &str, tactic: &str, hare: [f64; 2], pack: [f64; 2]) -> f64 {
    let trace = play(&format!(
        "{map}\nmonsters.wolf = {{ tactic = '{tactic}', hearing = 100 }}\n\
         monsters.hare = {{ team = 'heroes', tactic = 'evade', hearing = 100, abilities = [] }}\n\
         spawns = [{{ kind = 'hare', at = {hare:?} }}, {{ kind = 'wolf', at = {pack:?}, count = 4 }}]\n\
         scenario.seconds = 40"
    ));
    first_hit(&trace).unwrap_or(40.0)
}

#[test]
fn a_pack_cuts_off_on_any_ground() {
    let terrain = "maps.main.legend = { '~' = 'water', m = 'mud' }\n\
                   terrain = { water.blocks = ['walk'], mud.speed = 0.1 }";
    for (inside, ground) in [
        ("#", "maps.main.tiling = 'hex'"),
        ("#", "maps.main.tiling = 'flat_hex_even'"),
        ("#", "maps.main.tiling = 'triangle'"),
        ("#", "maps.main.cells_per_tile = 2"),
        ("#", "maps.main.cells_per_tile = 8"),
        ("~", terrain),
        ("m", terrain),
    ] {
        let map = format!("{}\n{ground}", building(18, 14, 3, inside));
        let [chase, pincer] =
            ["chase", "pincer"].map(|it| course(&map, it, [14.0, 1.5], [2.0, 1.5]));
        // The hare wades into mud, where any pack catches it.
        let to_beat = if inside == "m" { 15.0 } else { chase.min(25.0) };
        assert!(pincer < to_beat, "{ground} {inside}: {pincer} against {chase}");
    }
}

const HOUSE: &str = "maps.main.grid = '''
..............................
..............................
..............................
.........############.........
.........#..........#.........
.........#..........#.........
.........#..........#.........
.........#..........#.........
..............................
.........#..........#.........
.........#..........#.........
.........#..........#.........
.........#..........#.........
.........############.........
..............................
..............................
..............................
'''";

#[test]
fn a_pack_comes_in_by_both_doors_of_a_runners_room() {
    let trace = play(&format!(
        "{HOUSE}\nhero.health = 1000000\nmonsters.wolf = {{ {PINCER} }}\n\
         spawns = [{{ kind = 'wolf', area = [1, 6, 3, 5], count = 6 }}]\n\
         scenario = {{ seconds = 25, heroes = [{{ at = [12, 6], walk = [[18, 6], [18, 11], [12, 11], [12, 6]], loop = true }}] }}"
    ));
    let door_of = |id| {
        let track = trace.track(id);
        let is_inside = |x: i32, y: i32| (10..20).contains(&x) && (4..13).contains(&y);
        let entry = track.iter().find(|it| is_inside(it.at.x / TILE, it.at.y / TILE));
        entry.map(|it| it.at.x / TILE)
    };
    let doors: Vec<_> = trace.ids("wolf").into_iter().map(door_of).collect();
    assert!(doors.contains(&Some(10)) && doors.contains(&Some(19)), "{doors:?}");
    assert!(!doors.contains(&None) && first_hit(&trace).is_some(), "{doors:?}");
}

#[test]
fn a_hare_that_bolts_by_the_back_door_is_caught() {
    let [chase, pincer] = ["chase", "pincer"].map(|it| course(HOUSE, it, [14.5, 8.5], [1.5, 8.5]));
    assert!(pincer < 15.0 && pincer <= chase, "{pincer} against {chase}");
}

#[test]
fn a_pack_surrounds_a_runner_who_stops() {
    let trace = play(&format!(
        "maps.main.size = [50, 21]\nhero.health = 1000000\nmonsters.wolf = {{ {PINCER} }}\n\
         spawns = [{{ kind = 'wolf', area = [1, 8, 3, 5], count = 6 }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [8, 10], walk = [[35, 10]] }}] }}"
    ));
    assert_eq!(trace.hitters_of(HERO).len(), 6);
    assert!(trace.last().values().all(|it| it.state != State::Flank));
}
