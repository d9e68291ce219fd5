//! The tricks that players try first.

use pincer_protocol::State;

use crate::trace::{HERO, Trace, play};

const BOW: &str = "hero.abilities = ['bow']\nhero.health = 1000\n\
                   abilities.bow = { shape = 'bolt', range = 9, damage = 10, cooldown = 0.5 }\n";
const GAITS: [&str; 5] =
    ["'free'", "'four_way'", "'tile'", "{ type = 'tile', diagonals = false }", "'hop', speed = 6"];

fn grid(rows: &str) -> String {
    format!("maps.main.grid = '''\n{}\n'''\n", rows.replace(' ', "\n"))
}

/// When the first of that kind first hits anyone, in seconds.
fn first_blow(trace: &Trace, kind: &str) -> Option<usize> {
    let id = trace.ids(kind)[0];
    trace.hits().iter().find(|hit| hit.by == id).map(|hit| hit.tick.div_ceil(20))
}

#[track_caller]
fn assert_strikes_by(trace: &Trace, kind: &str, seconds: usize) {
    let first = first_blow(trace, kind);
    assert!(first.is_some_and(|first| first <= seconds), "{first:?}\n{}", trace.source);
}

fn heals(trace: &Trace, kind: &str) -> bool {
    trace.track_of(kind).windows(2).any(|pair| pair[1].health > pair[0].health)
}

#[test]
fn a_boss_whose_target_dies_turns_on_the_next_and_keeps_its_wounds() {
    let trace = play(
        "maps.main.size = [20, 20]\nhero = { health = 40, respawn = false }\nabilities.smash.damage = 10\n\
         monsters.boss = { tactic = 'chase', health = 900, abilities = ['smash'] }\n\
         spawns = [{ kind = 'boss', at = [10, 10] }]\n\
         scenario = { seconds = 6, heroes = [{ at = [11, 10], use = 'strike' }, { at = [9, 10], use = 'strike' }] }",
    );
    assert!(!heals(&trace, "boss"));
    assert!(trace.track_of("boss").iter().all(|it| it.state != State::Return));
    assert!(trace.hits().iter().any(|hit| hit.target.0 == 2));
}

#[test]
fn a_guard_takes_no_harm_on_its_way_home_and_does_not_heal_under_fire() {
    for effects in ["", ", effects = [{ type = 'damage', amount = 20, seconds = 4 }]"] {
        let trace = play(&format!(
            "maps.main.size = [50, 7]\nhero = {{ health = 1000, speed = 3, abilities = ['bow'] }}\n\
             abilities.bow = {{ shape = 'bolt', range = 9, damage = 10, cooldown = 0.5{effects} }}\n\
             monsters.guard = {{ health = 300, hearing = 6, leash = 12 }}\nspawns = [{{ kind = 'guard', at = [4.5, 3.5] }}]\n\
             scenario = {{ seconds = 14, heroes = [{{ at = [9.5, 3.5], walk = [[20, 3.5], [6, 3.5]], use = 'bow' }}] }}"
        ));
        let guard = trace.track_of("guard");
        let mut homeward = guard.iter().filter(|it| it.state == State::Return).map(|it| it.health);
        let first = homeward.next().unwrap();
        assert!(first < 300 && homeward.all(|health| health == first));
        assert!(!heals(&trace, "guard"));
        assert_strikes_by(&trace, "guard", 14);
    }
}

#[test]
fn a_weak_monster_gives_up_before_it_is_shot_dead_from_where_it_does_not_fit() {
    let trace = play(&format!(
        "{}{BOW}monsters.ogre.radius = 0.9\nspawns = [{{ kind = 'ogre', at = [2, 2] }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [9.5, 1.5], use = 'bow' }}] }}",
        grid("....###### .......... ....######")
    ));
    assert_eq!(trace.track_of("ogre")[400].health, 30);
}

#[test]
fn one_that_cannot_find_its_way_home_does_not_stay_out_of_harm() {
    let trace = play(&format!(
        "{}monsters.it = {{ route = 'direct', leash = 7, hearing = 5 }}\nhero.speed = 3\n\
         spawns = [{{ kind = 'it', at = [0.5, 2.5] }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [0.5, 0.5], walk = [[6.5, 0.5], [6.5, 2.5], [19.5, 2.5]] }}] }}",
        grid(".................... ..####.............. ..#................. ..####..............")
    ));
    let last = trace.track_of("it")[400];
    assert!(last.at.x > 3 * pincer_protocol::TILE && last.state == State::Idle, "{last:?}");
}

#[test]
fn an_archer_that_is_shot_round_a_corner_steps_to_a_clear_line() {
    let map = grid(
        "..........#..... ..........#..... ..........#.##.. ............#... \
         ..........###.#. ....#.....#..#.. ..........#.....",
    );
    for tactic in ["surround", "pincer", "chase", "sidestep", "kite"] {
        let trace = play(&format!(
            "{map}{BOW}monsters.archer = {{ health = 300, hearing = 30, abilities = ['bow'], tactic = '{tactic}' }}\n\
             spawns = [{{ kind = 'archer', at = [4.5, 1.5] }}]\n\
             scenario = {{ seconds = 8, heroes = [{{ at = [11.65, 3.35], use = 'bow' }}] }}"
        ));
        assert_strikes_by(&trace, "archer", 4);
    }
}

const WATER: &str = "maps.main.legend = { '~' = 'water' }\nterrain.water.blocks = ['walk']\n";

#[test]
fn a_shooter_walks_to_the_bank_and_goes_on_shooting_across_water() {
    let river = grid(&["..........~~~......"; 5].join(" "));
    for gait in GAITS {
        for tactic in ["surround", "chase", "kite"] {
            let trace = play(&format!(
                "{river}{WATER}{BOW}monsters.archer = {{ health = 1000, hearing = 30, abilities = ['bow'], tactic = '{tactic}', gait = {gait} }}\n\
                 spawns = [{{ kind = 'archer', at = [0.5, 2.5] }}]\n\
                 scenario = {{ seconds = 14, heroes = [{{ at = [15.5, 2.5], use = 'bow' }}] }}"
            ));
            assert_strikes_by(&trace, "archer", 4);
            let last = trace.track_of("archer")[280];
            assert!(last.target == Some(HERO) && last.health < 900, "{tactic} {gait}: {last:?}");
        }
    }
}

#[test]
fn a_caster_with_no_mana_left_gives_up_at_a_bank() {
    let trace = play(&format!(
        "{}{WATER}{BOW}abilities.spell = {{ shape = 'bolt', range = 9, cost = 10 }}\n\
         monsters.caster = {{ health = 100, mana = 10, abilities = ['spell'] }}\n\
         spawns = [{{ kind = 'caster', at = [1.5, 0.5] }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [7.5, 0.5], use = 'bow' }}] }}",
        grid("...~~~... ...~~~...")
    ));
    // Rested, it has its mana back and tries again.
    let health = Vec::from_iter(trace.track_of("caster").iter().map(|it| it.health));
    assert!(health.iter().all(|&it| it > 50), "{health:?}");
    assert!(health.windows(2).any(|pair| pair[0] < 100 && pair[1] == 100), "{health:?}");
}

#[test]
fn a_dim_monster_that_is_shot_at_a_bank_gives_up() {
    let trace = play(&format!(
        "{}{WATER}{BOW}monsters.zombie = {{ health = 80, route = 'direct' }}\n\
         spawns = [{{ kind = 'zombie', at = [1.5, 0.5] }}]\n\
         scenario = {{ seconds = 20, heroes = [{{ at = [7.5, 0.5], use = 'bow' }}] }}",
        grid("...~~~... ...~~~... .........")
    ));
    assert_eq!(trace.track_of("zombie")[400].health, 80);
}

#[test]
fn a_guard_is_not_worn_down_by_a_hero_who_steps_over_its_leash_and_back() {
    let trace = play(&format!(
        "maps.main.size = [40, 7]\n{BOW}monsters.guard = {{ health = 120, hearing = 30, leash = 12 }}\n\
         spawns = [{{ kind = 'guard', at = [2.5, 3.5] }}]\n\
         scenario = {{ seconds = 60, heroes = [{{ at = [13, 3.5], walk = [[20, 3.5], [13, 3.5]], loop = true, use = 'bow' }}] }}"
    ));
    let has_struck = first_blow(&trace, "guard").is_some();
    assert!(has_struck || trace.track_of("guard").iter().all(|it| it.health > 0));
}

#[test]
fn an_archer_hits_a_hero_who_sways_from_side_to_side() {
    for sway in [0.8, 1.5, 2.0] {
        let trace = play(&format!(
            "maps.main.size = [20, 20]\n{BOW}monsters.archer = {{ speed = 0, abilities = ['bow'] }}\n\
             spawns = [{{ kind = 'archer', at = [2, 10] }}]\n\
             scenario = {{ seconds = 10, heroes = [{{ at = [9, 10], walk = [[9, {}], [9, 10]], loop = true }}] }}",
            10.0 + sway
        ));
        assert_strikes_by(&trace, "archer", 10);
    }
}

#[test]
fn an_archer_that_is_shot_by_a_swaying_hero_closes_the_range() {
    for (tactic, gait) in ["chase", "kite", "support"].iter().flat_map(|it| GAITS.map(|g| (it, g)))
    {
        for sway in [1.0, 2.0, 3.0] {
            let trace = play(&format!(
                "maps.main.size = [22, 13]\n{BOW}abilities.arrow = {{ shape = 'bolt', range = 9, cooldown = 1 }}\n\
                 monsters.archer = {{ health = 200, abilities = ['arrow'], tactic = '{tactic}', gait = {gait} }}\n\
                 spawns = [{{ kind = 'archer', at = [7.5, 5.5] }}]\n\
                 scenario = {{ seconds = 14, heroes = [{{ at = [16.5, 4.5], walk = [[16.5, {}], [16.5, 4.5]], loop = true, use = 'bow' }}] }}",
                4.5 + sway
            ));
            assert_strikes_by(&trace, "archer", 14);
        }
    }
}

#[test]
fn a_short_memory_lasts_from_one_shot_to_the_next() {
    for memory in [0.0, 0.2, 0.5] {
        let trace = play(&format!(
            "maps.main.size = [24, 13]\nhero.abilities = ['bow']\n\
             abilities.bow = {{ shape = 'bolt', range = 15, damage = 20, cooldown = 1.5 }}\n\
             monsters.guard = {{ health = 200, sight = 3, hearing = 0, memory = {memory} }}\n\
             spawns = [{{ kind = 'guard', at = [2.5, 1.5] }}]\n\
             scenario = {{ seconds = 15, heroes = [{{ at = [15.5, 6.5], use = 'bow' }}] }}"
        ));
        assert_strikes_by(&trace, "guard", 15);
    }
}

#[test]
fn a_brute_passes_its_own_archer_in_a_corridor() {
    let map = grid(
        "......################ ......################ .....................# \
         ......################ ......################",
    );
    for gait in GAITS {
        let trace = play(&format!(
            "{map}{BOW}monsters.archer = {{ tactic = 'kite', abilities = ['bow'], hearing = 40, gait = {gait} }}\n\
             monsters.brute = {{ hearing = 40, gait = {gait} }}\n\
             spawns = [{{ kind = 'archer', at = [7.5, 2.5] }}, {{ kind = 'brute', at = [0.5, 2.5] }}]\n\
             scenario = {{ seconds = 12, heroes = [{{ at = [20.5, 2.5] }}] }}"
        ));
        assert_strikes_by(&trace, "brute", 12);
    }
}

const DEAD_END: &str =
    ".............. .............. ........###### .............# ........###### ..............";

#[test]
fn a_pet_or_a_trader_in_a_corridor_is_no_shield() {
    let shields = [("'cat'", ""), ("", "{ kind = 'trader', at = [9.5, 3.5] }")];
    for (gait, (pets, trader)) in GAITS.iter().flat_map(|gait| shields.map(|it| (gait, it))) {
        let trace = play(&format!(
            "{}{BOW}teams.pets.hostile = []\nhero.pets = [{pets}]\nmonsters.cat = {{ team = 'pets', speed = 5 }}\n\
             monsters.trader = {{ team = 'pets', speed = 0 }}\nmonsters.brute = {{ health = 300, hearing = 30, gait = {gait} }}\n\
             spawns = [{{ kind = 'brute', at = [0.5, 0.5] }}, {trader}]\n\
             scenario = {{ seconds = 12, heroes = [{{ at = [8.5, 3.5], walk = [[12.5, 3.5]], use = 'bow' }}] }}",
            grid(DEAD_END)
        ));
        assert_strikes_by(&trace, "brute", 10);
    }
}

#[test]
fn a_hero_holds_a_doorway_and_is_struck_for_it() {
    for gait in GAITS {
        let trace = play(&format!(
            "{}{BOW}monsters.brute = {{ health = 900, hearing = 30, gait = {gait} }}\n\
             spawns = [{{ kind = 'brute', at = [4.5, 3.5] }}]\n\
             scenario = {{ seconds = 15, heroes = [{{ at = [12.5, 3.5], use = 'bow' }}, {{ at = [9.5, 3.5] }}] }}",
            grid(DEAD_END)
        ));
        assert!(trace.hitters_of(HERO).is_empty(), "{gait}");
        let blows = trace.hits().iter().filter(|hit| hit.target.0 == 2).count();
        assert!(blows >= 4, "{gait}: {blows}");
    }
}

#[test]
fn every_size_and_gait_reaches_a_hero_in_a_corner() {
    for gait in GAITS {
        for radius in [0.05, 0.35, 0.55, 0.9, 1.05, 1.6, 2.3, 4.1, 8.0] {
            for (tactic, range) in [("surround", 0.6), ("chase", 0.1)] {
                let trace = play(&format!(
                    "maps.main.size = [30, 30]\nabilities.strike.range = {range}\n\
                     monsters.it = {{ radius = {radius}, tactic = '{tactic}', hearing = 50, gait = {gait} }}\n\
                     spawns = [{{ kind = 'it', at = [14.5, 9.5] }}]\n\
                     scenario = {{ seconds = 14, heroes = [{{ at = [0.35, 0.35] }}] }}"
                ));
                assert_strikes_by(&trace, "it", 14);
            }
        }
    }
}
