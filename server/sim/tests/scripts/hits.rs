//! Hits that scripts change, drop and cause.

use pincer_protocol::{Angle, EventKind, State};
use pincer_sim::rules::limits::MAX_CASTS;
use pincer_sim::{Aim, ScriptEvent};

use crate::rig::{FIELD, POST, Rig, at, point};

const ARMS: &str = "
    abilities.strike = { windup = 0 }
    abilities.shove = { windup = 0, knockback = 3 }
    abilities.poison = { windup = 0, damage = 0, effects = [{ type = 'damage', amount = 20, seconds = 1 }] }
    abilities.shot = { shape = 'bolt', range = 20, windup = 0 }
    abilities.dash = { shape = 'dash', range = 10, windup = 0 }
    monsters.rat = { speed = 0 }
";

fn rig() -> Rig {
    Rig::new(&format!("{FIELD}{POST}{ARMS}"))
}

#[test]
fn a_hit_may_be_changed_or_dropped() {
    let mut rig = rig();
    let hero = rig.spawn("hero", 5.0, 5.0);
    let posts = [4.6, 5.4].map(|y| rig.spawn("post", 5.9, y));
    let shove = rig.ability("shove");
    assert!(rig.use_ability(hero, shove, Aim::At(point(9.0, 5.0))));
    rig.begin_tick();
    let mut first = rig.next_hit().unwrap();
    assert_eq!(
        (first.report().by.unwrap(), first.target, first.report().ability.unwrap(), first.damage),
        (hero, posts[0], shove, 5)
    );
    (first.damage, first.staggers) = (40, false);
    rig.land(first);
    assert_eq!(rig.next_hit().unwrap().target, posts[1]);
    rig.finish_tick(|_| {});
    assert!(rig.events().iter().any(|it| matches!(it.kind, EventKind::Hit { damage: 40, .. })));
    rig.run(5);
    assert_eq!(posts.map(|post| rig.get(post).health), [60, 100]);
    assert_eq!(rig.get(posts[0]).at, point(5.9, 4.6));
}

#[test]
fn a_hit_outlives_its_attacker_but_not_its_target() {
    let mut rig = rig();
    let hero = rig.spawn("hero", 5.0, 5.0);
    let posts = [4.6, 5.4].map(|y| rig.spawn("post", 5.9, y));
    rig.use_ability(hero, 0, Aim::Angle(Angle(0)));
    rig.begin_tick();
    let hit = rig.next_hit().unwrap();
    assert!(rig.remove(hero) && rig.remove(posts[1]));
    let heir = rig.spawn("post", 5.9, 5.4);
    rig.land(hit);
    assert!(rig.next_hit().is_none());
    assert_eq!([posts[0], heir].map(|post| rig.get(post).health), [95, 100]);
}

#[test]
fn monsters_strike_where_heroes_are_after_the_scripts_have_run() {
    let mut rig = rig();
    let (near, far) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("hero", 70.0, 15.0));
    rig.spawn("rat", 4.1, 5.0);
    rig.begin_tick();
    rig.teleport(near, at(60.0, 5.0));
    rig.teleport(far, at(5.0, 5.0));
    assert_eq!(rig.next_hit().unwrap().target, far);
    assert!(rig.next_hit().is_none());
}

#[test]
fn damage_over_time_comes_as_hits() {
    let mut rig = rig();
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 5.9, 5.0));
    let poison = rig.ability("poison");
    rig.use_ability(hero, poison, Aim::Target(post));
    rig.run(10);
    rig.begin_tick();
    let pulse = rig.next_hit().unwrap();
    assert_eq!(
        (pulse.report().over_time, pulse.damage, pulse.report().ability.unwrap()),
        (true, 10, poison)
    );
    rig.finish_tick(|_| {});
    rig.run(40);
    assert_eq!(rig.get(post).health, 90);
}

#[test]
fn a_bolt_keeps_the_numbers_that_it_was_shot_with() {
    let mut rig = rig();
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 15.0, 5.0));
    let shot = rig.ability("shot");
    rig.change_ability(hero, shot, |shot| shot.damage = 33);
    rig.use_ability(hero, shot, Aim::Target(post));
    rig.run(2);
    rig.change_ability(hero, shot, |shot| shot.damage = 1);
    rig.remove(hero);
    rig.run(20);
    assert_eq!(rig.get(post).health, 67);
}

#[test]
fn a_teleport_ends_a_dash() {
    let mut rig = rig();
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 40.72, 15.0));
    let dash = rig.ability("dash");
    rig.use_ability(hero, dash, Aim::Facing);
    rig.run(4);
    assert!(rig.hero(hero).unwrap().own.rush.is_some());
    rig.teleport(hero, at(40.0, 15.0));
    rig.run(20);
    assert_eq!((rig.get(hero).at, rig.get(post).health), (point(40.0, 15.0), 100));
}

#[test]
fn scripts_hurt_heal_kill_and_revive() {
    let mut rig = rig();
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 9.0, 5.0));
    rig.run(0);
    assert!(rig.damage(hero, 30, None) && rig.heal(hero, 1000, Some(post)));
    assert!(matches!(rig.events()[1].kind, EventKind::Heal { amount: 30, ability: None, .. }));
    assert!(rig.set_health(hero, 0) && !rig.revive(hero, None));
    assert_eq!(rig.get(hero).health, 1);
    assert!(rig.damage(hero, u32::MAX, Some(post)));
    assert!(!rig.damage(hero, 1, None) && !rig.heal(hero, 1, None) && !rig.set_health(hero, 9));
    assert_eq!(rig.run(30)[2], ScriptEvent::Death { by: Some(post), target: hero, kind: 0 });
    assert!(rig.revive(hero, None));
    assert_eq!((rig.get(hero).at, rig.get(hero).health), (point(5.0, 5.0), 100));

    // The first death's respawn is due in the middle of the second's wait.
    rig.damage(hero, 100, None);
    rig.run(59);
    assert_eq!(rig.get(hero).state, State::Dead);
    assert_eq!(rig.run(1), [ScriptEvent::Revived { hero }]);
}

#[test]
fn own_abilities_must_be_ready_and_others_are_bounded() {
    let mut rig = rig();
    let hero = rig.spawn("hero", 5.0, 5.0);
    assert!(rig.use_ability(hero, 0, Aim::Facing) && !rig.use_ability(hero, 0, Aim::Facing));
    assert!(!rig.use_ability(hero, 999, Aim::Facing));
    let shove = rig.ability("shove");
    let begun = (0..70_000).filter(|_| rig.use_ability(hero, shove, Aim::Facing)).count();
    assert_eq!(begun, MAX_CASTS - 1);
    rig.run(1);
    assert!(rig.get(hero).state == State::Idle && rig.use_ability(hero, shove, Aim::Facing));
}
