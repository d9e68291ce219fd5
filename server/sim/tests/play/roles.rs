//! Healers, and who goes in front.

use pincer_protocol::{Entity, State};

use crate::trace::{HERO, Trace, about_turns, gap, play};

const FIELD: &str = "maps.main.size = [44, 21]";
const MEND: &str =
    "abilities.mend = { shape = 'circle', affects = 'allies', range = 4, damage = 0, heal = 10 }";

/// Two brutes and a shaman against a hero.
fn band(map: &str, shaman: &str, hero: &str) -> Trace {
    play(&format!(
        "{map}\nhero.health = 1000000\n{MEND}\n\
         monsters.brute = {{ hearing = 100, health = 60 }}\n\
         monsters.shaman = {{ tactic = 'support', hearing = 100, abilities = ['mend'], {shaman} }}\n\
         spawns = [{{ kind = 'shaman', at = [7.5, 10.5] }}, {{ kind = 'brute', at = [3.5, 10.5], count = 2 }}]\n\
         scenario = {{ seconds = 30, heroes = [{{ at = [24.5, 10.5], {hero} }}] }}"
    ))
}

fn gaps(trace: &Trace, track: &[Entity]) -> Vec<f64> {
    track.iter().zip(trace.track(HERO)).map(|(it, hero)| gap(it.at, hero.at)).collect()
}

#[test]
fn a_healer_keeps_its_friends_alive_from_behind_them() {
    for gait in ["free", "four_way", "tile", "hop"] {
        let trace = band(FIELD, &format!("gait = '{gait}'"), "use = 'strike'");
        let shaman = trace.track_of("shaman");
        assert!(trace.ids("brute").iter().all(|id| trace.last().contains_key(id)), "{gait}");
        assert!(gaps(&trace, &shaman).iter().all(|&gap| gap > 2.5), "{gait}");
        assert!(about_turns(&shaman) < 0.3, "{gait}");
    }
    let unaided = band(FIELD, "speed = 0", "use = 'strike'");
    assert!(unaided.ids("brute").iter().any(|id| !unaided.last().contains_key(id)));
}

#[test]
fn a_healer_that_starts_in_front_in_a_corridor_lets_its_friends_by() {
    let corridor =
        format!("{FIELD}\ndoors = [{{ area = [0, 0, 44, 10] }}, {{ area = [0, 11, 44, 10] }}]");
    let trace = band(&corridor, "speed = 3", "");
    assert!(!trace.hitters_of(HERO).is_empty());
    let hero = trace.last()[&HERO].at;
    let gaps = |kind| trace.ids(kind).into_iter().map(|id| gap(trace.last()[&id].at, hero));
    let [front, shaman] = ["brute", "shaman"].map(|kind| gaps(kind).fold(f64::MAX, f64::min));
    assert!((2.0..4.8).contains(&(shaman - front)), "{front} {shaman}");
}

#[test]
fn a_healer_alone_runs_unless_it_is_armed() {
    let alone = |abilities: &str| {
        play(&format!(
            "{FIELD}\n{MEND}\nhero.health = 1000\n\
             monsters.shaman = {{ tactic = 'support', abilities = {abilities} }}\n\
             spawns = [{{ kind = 'shaman', at = [18.5, 10.5], count = 2 }}]\n\
             scenario = {{ seconds = 4, heroes = [{{ at = [24.5, 10.5] }}] }}"
        ))
    };
    assert_eq!(alone("['mend']").track_of("shaman")[20].state, State::Flee);
    assert_eq!(alone("['mend', 'strike']").hitters_of(HERO).len(), 2);
}

#[test]
fn archers_let_the_melee_go_first() {
    for tactic in ["kite", "chase", "surround", "pincer"] {
        let trace = play(&format!(
            "{FIELD}\nhero.health = 1000000\nabilities.bow = {{ shape = 'bolt', range = 6 }}\n\
             monsters.archer = {{ tactic = '{tactic}', speed = 4, hearing = 100, abilities = ['bow'] }}\n\
             monsters.brute = {{ tactic = '{tactic}', speed = 2.5, hearing = 100 }}\n\
             spawns = [{{ kind = 'archer', area = [5, 9, 2, 3], count = 3 }}, {{ kind = 'brute', area = [3, 9, 2, 3], count = 3 }}]\n\
             scenario = {{ seconds = 20, heroes = [{{ at = [30.5, 10.5] }}] }}"
        ));
        let arrival = |kind| {
            let near = |id| gaps(&trace, &trace.track(id)).iter().position(|&gap| gap < 9.0);
            trace.ids(kind).into_iter().filter_map(near).min().unwrap()
        };
        assert!(arrival("brute") < arrival("archer"), "{tactic}");
        assert_eq!(trace.hitters_of(HERO).len(), 6, "{tactic}");
    }
}

#[test]
fn an_archer_that_hangs_back_does_not_hold_up_a_brute_in_a_corridor() {
    let trace = play(&format!(
        "{FIELD}\ndoors = [{{ area = [0, 0, 44, 10] }}, {{ area = [0, 11, 44, 10] }}]\n\
         hero.health = 1000000\nabilities.bow = {{ shape = 'bolt', range = 9 }}\n\
         monsters.archer = {{ tactic = 'kite', hearing = 100, abilities = ['bow'] }}\n\
         monsters.brute.hearing = 100\n\
         spawns = [{{ kind = 'archer', at = [4.5, 10.5] }}, {{ kind = 'brute', at = [0.5, 10.5] }}]\n\
         scenario = {{ seconds = 12, heroes = [{{ at = [20.5, 10.5] }}] }}"
    ));
    assert_eq!(trace.hitters_of(HERO).len(), 2);
}

#[test]
fn a_drummer_hastens_its_friends() {
    let first_hit = |abilities: &str| {
        let trace = play(&format!(
            "{FIELD}\nhero.health = 1000\neffects.haste = {{ seconds = 3, speed = 2 }}\n\
             abilities.drum = {{ shape = 'circle', affects = 'allies', range = 5, damage = 0, effects = ['haste'] }}\n\
             monsters.brute.hearing = 100\n\
             monsters.drummer = {{ tactic = 'support', hearing = 100, abilities = {abilities} }}\n\
             spawns = [{{ kind = 'drummer', at = [2.5, 10.5] }}, {{ kind = 'brute', at = [4.5, 10.5] }}]\n\
             scenario = {{ seconds = 12, heroes = [{{ at = [34.5, 10.5] }}] }}"
        ));
        trace.hits().iter().find(|hit| hit.target == HERO).unwrap().tick
    };
    assert!(first_hit("['drum']") + 40 < first_hit("[]"));
}
