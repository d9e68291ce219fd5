//! Named effects: how they stack, and what they do to a body.

use pincer_protocol::{EntityId, State, TILE, Vec2};
use pincer_sim::{Aim, Dose, ScriptEvent};

use crate::rig::{FIELD, POST, Rig};

/// A hero beside a post, in a game whose first effect has these keys.
fn scene(keys: &str, rest: &str) -> (Rig, EntityId, EntityId) {
    let strike = "abilities.strike = { damage = 10, windup = 0.1, cooldown = 0 }";
    let mut rig = Rig::new(&format!("{FIELD}{POST}{strike}\neffects.it = {{ {keys} }}\n{rest}"));
    let (hero, post) = (rig.spawn("hero", 10.0, 10.0), rig.spawn("post", 11.0, 10.0));
    (rig, hero, post)
}

fn lay(rig: &mut Rig, on: EntityId, effect: u16, by: Option<EntityId>) -> bool {
    let dose = Dose::of(&rig.stage().rules().effects[usize::from(effect)].effect);
    rig.add_effect(on, effect, dose, by)
}

/// The health that one strike takes.
fn strike(rig: &mut Rig, hero: EntityId, post: EntityId) -> u32 {
    let before = rig.get(post).health;
    assert!(rig.use_ability(hero, 0, Aim::Target(post)));
    rig.run(3);
    before - rig.get(post).health
}

#[test]
fn a_second_dose_counts_by_the_rule_of_stacking() {
    // Four doses, half a second apart, of 10 damage a second for two seconds.
    for (rule, damage) in [
        ("'refresh'", 35),
        ("'ignore'", 20),
        ("'extend'", 80),
        ("'extend', max_stacks = 2", 55),
        ("'stack'", 5 + 10 + 15 + 4 * 20),
        ("'stack', max_stacks = 2", 5 + 10 + 10 + 2 * 20),
    ] {
        let (mut rig, _, post) = scene(&format!("seconds = 2, damage = 20, stacking = {rule}"), "");
        rig.change_kind(post, |kind| kind.health = 1000);
        rig.set_health(post, 1000);
        for _ in 0..4 {
            lay(&mut rig, post, 0, None);
            rig.run(10);
        }
        rig.run(200);
        assert_eq!(1000 - rig.get(post).health, damage, "{rule}");
    }
}

#[test]
fn an_effect_needs_neither_a_caster_nor_an_ability() {
    let (mut rig, _, post) = scene("seconds = 0.5, damage = 100", "");
    rig.run(0);
    lay(&mut rig, post, 0, None);
    let events = rig.run(10);
    let [ScriptEvent::Hit(hit), ScriptEvent::Death { by: None, .. }] = events[..] else {
        panic!("{events:?}")
    };
    assert_eq!((hit.by, hit.ability, hit.effect, hit.over_time), (None, None, Some(0), true));
}

#[test]
fn the_strongest_slow_and_the_strongest_haste_decide_the_speed() {
    let others = "effects.jog = { seconds = 9, speed = 1.2 }
        effects.mud = { seconds = 9, speed = 0.25 }
        effects.vine = { seconds = 9, root = true }";
    let (mut rig, hero, _) = scene("seconds = 1, speed = 2", others);
    let steps = [0, 1, 2, 3].map(|effect| {
        lay(&mut rig, hero, effect, None);
        rig.hero(hero).unwrap().own.step
    });
    assert_eq!(steps, [2048, 2048, 512, 0]);

    rig.remove_effect(hero, None);
    lay(&mut rig, hero, 0, None);
    rig.walk(hero, Vec2::new(TILE, 0), 40);
    assert_eq!(rig.get(hero).at.x, (10 + 10 + 5) * TILE);
}

#[test]
fn a_stun_voids_a_wind_up_and_ends_when_it_is_removed() {
    let (mut rig, hero, post) = scene("seconds = 9, stun = true", "");
    rig.use_ability(hero, 0, Aim::Target(post));
    lay(&mut rig, hero, 0, None);
    rig.walk(hero, Vec2::new(0, TILE), 5);
    assert_eq!((rig.get(hero).state, rig.get(hero).at.y), (State::Stagger, 10 * TILE));
    assert!(rig.get(post).health == 100 && !rig.use_ability(hero, 0, Aim::Facing));
    assert!(rig.remove_effect(hero, Some(0)));
    assert_eq!(strike(&mut rig, hero, post), 10);
}

#[test]
fn damage_is_scaled_by_both_sides_and_then_meets_shields() {
    let others = "effects.frail = { seconds = 9, damage_taken = 1.25, stacking = 'stack' }
        effects.ward = { seconds = 9, shield = 40 }";
    let (mut rig, hero, post) = scene("seconds = 9, damage_dealt = 2", others);
    lay(&mut rig, hero, 0, None);
    assert_eq!(strike(&mut rig, hero, post), 20);
    for effect in [1, 1, 2] {
        lay(&mut rig, post, effect, None);
    }
    assert_eq!([(); 2].map(|()| strike(&mut rig, hero, post)), [0, 20]);
    assert!(!rig.remove_effect(post, Some(2)), "a spent shield ends");
}

#[test]
fn small_pulses_are_scaled_without_rounding_away() {
    let hide = "effects.hide = { seconds = false, damage_taken = 0.7 }";
    let (mut rig, _, post) = scene("seconds = 5, damage = 10", hide);
    lay(&mut rig, post, 1, None);
    lay(&mut rig, post, 0, None);
    rig.run(120);
    assert_eq!(rig.get(post).health, 93);
}

#[test]
fn a_taunt_draws_a_monster_from_a_nearer_enemy_while_it_lasts() {
    let (mut rig, near, post) = scene("seconds = 2, taunt = true", "");
    let far = rig.spawn("hero", 19.0, 10.0);
    rig.run(10);
    lay(&mut rig, post, 0, Some(far));
    let targets = [0, 1, 38, 10].map(|ticks| {
        rig.run(ticks);
        rig.get(post).target
    });
    assert_eq!(targets, [near, far, far, near].map(Some));
}
