//! Monsters that have spells, and monsters that face them.

use pincer_protocol::{EntityId, EventKind, State};
use pincer_sim::{Aim, Dose};

use crate::rig::{Rig, point};
use crate::spells::example;

const POOL: &str = "hero.health = 10000
    abilities.pool = { shape = 'circle', radius = 2, linger = 60, damage = 1 }\n";
const GAITS: [&str; 4] = ["free", "four_way", "tile", "hop"];

/// A hero at (5.5, y) and a wolf ten tiles to its right.
fn duel(height: u32, wolf: &str, rest: &str) -> (Rig, EntityId, EntityId) {
    let map = format!("maps.main.size = [30, {height}]");
    let wolf = format!("monsters.wolf = {{ health = 1000, sight = 20, {wolf} }}");
    let (mut rig, y) = (Rig::new(&format!("{map}\n{wolf}\n{rest}")), f64::from(height) / 2.0);
    let (hero, wolf) = (rig.spawn("hero", 5.5, y), rig.spawn("wolf", 15.5, y));
    (rig, hero, wolf)
}

fn land(rig: &mut Rig, owner: EntityId, ability: &str, x: f64, y: f64) {
    let landing = rig.landing(owner, rig.ability(ability)).unwrap();
    assert!(rig.land_at(landing, point(x, y), None));
}

/// The names of the abilities that a body strikes with in so many ticks.
fn uses(rig: &mut Rig, user: EntityId, ticks: u32) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..ticks {
        rig.run(1);
        for event in rig.events() {
            if let EventKind::Attack { by, ability, .. } = event.kind
                && by == user
            {
                names.push(rig.stage().rules().ability(ability).name.clone());
            }
        }
    }
    names
}

#[test]
fn every_gait_walks_round_a_pool() {
    for gait in GAITS {
        let (mut rig, hero, wolf) = duel(21, &format!("gait = '{gait}'"), POOL);
        land(&mut rig, hero, "pool", 10.5, 10.5);
        rig.run(300);
        assert_eq!(rig.get(wolf).health, 1000, "{gait}");
        assert!(rig.get(hero).health < 10_000, "{gait} never arrived");
    }
}

#[test]
fn a_pool_neither_bars_a_corridor_nor_shelters_a_hero_for_long() {
    for gait in GAITS {
        for (height, x) in [(3, 10.5), (21, 5.5)] {
            let (mut rig, hero, _) = duel(height, &format!("gait = '{gait}'"), POOL);
            land(&mut rig, hero, "pool", x, f64::from(height) / 2.0);
            rig.run(400);
            assert!(rig.get(hero).health <= 10_000 - 15, "{gait} in {height}");
        }
    }
}

#[test]
fn a_monster_steps_out_of_a_warning_unless_it_is_blind_or_the_warning_is_a_friends() {
    let meteor = example("A meteor").replace("delay = 1", "delay = 1.5");
    for (sight, is_friends, moves) in [(4, false, true), (0, false, false), (4, true, false)] {
        let (mut rig, hero, wolf) = duel(21, "hearing = 0", &meteor);
        rig.change_kind(wolf, |kind| crate::rig::brain(kind).sight = sight * pincer_protocol::TILE);
        let friend = rig.spawn("wolf", 28.0, 2.0);
        land(&mut rig, if is_friends { friend } else { hero }, "meteor", 15.5, 10.5);
        rig.run(31);
        assert_eq!(rig.gap(wolf, point(15.5, 10.5)) > 2.35, moves);
        assert_eq!(rig.get(wolf).health, if moves || is_friends { 1000 } else { 960 });
    }
}

#[test]
fn a_caster_out_of_mana_closes_in_with_what_it_has_left() {
    let zap = "abilities.zap = { shape = 'bolt', range = 12, cost = 5 }";
    let (mut rig, _, wolf) = duel(21, "mana = 10, abilities = ['zap', 'strike']", zap);
    assert_eq!(uses(&mut rig, wolf, 200)[..4], ["zap", "zap", "strike", "strike"]);
}

#[test]
fn a_caster_with_nothing_left_runs_unless_its_mana_comes_back() {
    let zap = "abilities.zap = { shape = 'bolt', range = 12, cost = 5 }";
    for (regen, runs) in [(0.0, true), (0.1, false)] {
        let kind = format!("mana = 10, mana_regen = {regen}, abilities = ['zap']");
        let (mut rig, _, wolf) = duel(21, &kind, zap);
        assert_eq!(uses(&mut rig, wolf, 60), ["zap", "zap"]);
        assert_eq!(rig.get(wolf).state == State::Flee, runs);
    }
}

#[test]
fn buffs_and_curses_are_not_wasted_on_those_who_have_them() {
    let spells = "hero.health = 1000
        abilities.rage = { affects = 'self', effects = ['fury'] }
        abilities.hex = { shape = 'line', range = 12, damage = 0, effects = ['frail'] }
        effects.fury = { seconds = 30, damage_dealt = 2 }
        effects.frail = { seconds = 30, damage_taken = 2 }";
    let (mut rig, hero, wolf) = duel(21, "abilities = ['rage', 'hex', 'strike']", spells);
    let used = uses(&mut rig, wolf, 200);
    assert!(used[..2] == ["rage", "hex"] && used[2..].iter().all(|it| it == "strike"), "{used:?}");
    assert_eq!(rig.get(hero).health, 1000 - 20 * (used.len() as u32 - 2));
}

#[test]
fn a_monster_keeps_its_roll_for_a_blow_that_would_hit_it() {
    let (mut rig, hero, wolf) = duel(21, "abilities = ['roll']", example("A dodge roll"));
    assert_eq!(uses(&mut rig, wolf, 100), [""; 0]);
    rig.change_ability(hero, 0, |strike| strike.range = 2 * pincer_protocol::TILE);
    rig.use_ability(hero, 0, Aim::Target(wolf));
    assert_eq!(uses(&mut rig, wolf, 10), ["roll"]);
    assert_eq!(rig.get(wolf).health, 1000);
}

#[test]
fn being_held_up_by_a_stun_a_root_or_a_pool_is_no_reason_to_give_up() {
    let zap = "abilities.zap = { shape = 'line', range = 12, damage = 60, cooldown = 0.5 }";
    for hold in ["stun = true,", "root = true,", ""] {
        let game = format!("{POOL}{zap}\neffects.held = {{ {hold} seconds = 5 }}");
        let (mut rig, hero, wolf) = duel(3, "speed = 2", &game);
        rig.change_kind(hero, |kind| kind.abilities = vec![2]);
        rig.change_kind(wolf, |kind| kind.health = 2000);
        rig.set_health(wolf, 2000);
        rig.run(10);
        rig.add_effect(wolf, 0, Dose { ticks: 100, stacks: 1 }, None);
        if hold.is_empty() {
            land(&mut rig, hero, "pool", 11.5, 1.5);
        }
        for _ in 0..300 {
            rig.press(hero, |input| (input.ability, input.target) = (Some(2), Some(wolf)));
            rig.run(1);
            assert_eq!(rig.get(wolf).target, Some(hero), "{hold:?} at {}", rig.tick());
        }
        assert!(rig.get(hero).health < 10_000, "{hold:?}");
    }
}

#[test]
fn a_monster_that_has_rested_has_its_mana_back() {
    let zap = "abilities.zap = { shape = 'bolt', range = 12, cost = 5 }";
    let (mut rig, hero, wolf) = duel(21, "mana = 10, abilities = ['zap']", zap);
    rig.run(60);
    assert_eq!(rig.mana(wolf), Some(0));
    rig.remove(hero);
    rig.keep_awake();
    rig.run(300);
    assert_eq!(rig.mana(wolf), Some(10_000));
}

#[test]
fn a_monster_that_is_pressed_against_a_hero_still_leaves_a_pool() {
    for tiling in ["square", "hex"] {
        for gait in GAITS {
            let game = format!("maps.main.tiling = '{tiling}'\n{POOL}");
            let (mut rig, hero, wolf) =
                duel(21, &format!("gait = '{gait}', tactic = 'chase'"), &game);
            rig.teleport(hero, crate::rig::at(5.0, 8.0));
            rig.change_ability(wolf, 0, |strike| strike.range = 0);
            rig.run(200);
            let at = rig.get(wolf).at;
            let [x, y] = at.to_tiles();
            land(&mut rig, hero, "pool", x, y);
            let has_left = (0..70).any(|_| {
                rig.run(1);
                rig.gap(wolf, at) > 2.35
            });
            assert!(has_left, "{gait} on {tiling}");
        }
    }
}
