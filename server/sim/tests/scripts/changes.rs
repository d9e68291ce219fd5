//! One entity's own rules.

use pincer_protocol::movement::fits;
use pincer_protocol::{State, TILE};
use pincer_sim::Aim;
use pincer_sim::rules::{Role, Tactic};

use crate::rig::{FIELD, POST, Rig, brain, point};

#[test]
fn a_change_is_one_entitys_and_outlives_its_death() {
    let mut rig = Rig::new(FIELD);
    let [quick, plain] = [5.0, 9.0].map(|y| rig.spawn("hero", 5.0, y));
    let before = rig.state_hash();
    assert!(rig.change_kind(quick, |kind| (kind.step, kind.health) = (TILE, 40)));
    assert_eq!([quick, plain].map(|hero| rig.get(hero).health), [40, 100]);
    let changed = rig.state_hash();
    rig.change_ability(quick, 0, |strike| strike.damage = 9);
    assert!(before != changed && changed != rig.state_hash());

    rig.damage(quick, 40, None);
    rig.revive(quick, None);
    rig.walk(quick, point(1.0, 0.0), 10);
    assert_eq!((rig.get(quick).at, rig.get(quick).health), (point(15.0, 5.0), 40));
    assert_eq!([quick, plain].map(|hero| rig.ability_of(hero, 0).unwrap().damage), [9, 5]);
}

#[test]
fn what_cannot_change_does_not() {
    let mut rig = Rig::new(&format!("{FIELD}{POST}"));
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 9.0, 5.0));
    let monster = rig.kind_of(post).unwrap().role.clone();
    rig.change_kind(hero, |kind| {
        (kind.radius, kind.team, kind.health, kind.step) = (9 * TILE, 77, 0, -5);
        (kind.role, kind.abilities) = (monster, vec![0, 500, 0]);
    });
    let (kind, plain) = (rig.kind_of(hero).unwrap(), rig.stage().rules().kind(0));
    assert_eq!((kind.radius, kind.team, kind.health, kind.step), (plain.radius, plain.team, 1, 0));
    assert!(kind.hero().is_some() && kind.abilities == [0]);
}

#[test]
fn a_cooldown_stays_with_its_ability() {
    let mut rig = Rig::new(&format!("{FIELD}abilities.kick = {{}}"));
    let (hero, kick) = (rig.spawn("hero", 5.0, 5.0), rig.ability("kick"));
    rig.use_ability(hero, 0, Aim::Facing);
    rig.change_kind(hero, |kind| kind.abilities = vec![kick, 0]);
    assert_eq!(rig.hero(hero).unwrap().own.ready_at[..3], [0, 24, 0]);
}

#[test]
fn a_wind_up_ends_though_its_ability_and_its_tactic_are_taken_away() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}"));
    let (hero, rat) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("rat", 5.9, 5.0));
    rig.run(2);
    assert_eq!(rig.get(rat).state, State::Attack);
    rig.change_kind(rat, |kind| {
        kind.abilities.clear();
        brain(kind).tactic = Tactic::EVADE;
    });
    rig.run(40);
    assert_eq!((rig.get(hero).health, rig.get(rat).state), (95, State::Flee));
}

#[test]
fn a_team_that_no_kind_hunts_is_hunted_by_one_that_changes_sides() {
    let mut rig = Rig::new(&format!("{FIELD}{POST}monsters.rat = {{}}"));
    let (hero, post) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("post", 15.0, 5.0));
    let rats = [4.0, 6.0].map(|y| rig.spawn("rat", 12.0, y));
    rig.run(5);
    assert_eq!(rats.map(|rat| rig.get(rat).target), [Some(hero); 2]);
    rig.remove(rats[1]);
    let heroes = rig.team("heroes");
    rig.change_kind(rats[0], |kind| kind.team = heroes);
    assert_eq!(rig.get(rats[0]).target, None);
    rig.run(60);
    assert_eq!((rig.get(rats[0]).target, rig.get(hero).health), (Some(post), 100));
    assert!(rig.get(post).health < 100);
}

#[test]
fn a_hero_who_changes_sides_is_let_go_however_it_has_hurt_them() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}"));
    let (hero, rat) = (rig.spawn("hero", 5.0, 5.0), rig.spawn("rat", 30.0, 5.0));
    rig.damage(rat, 10, Some(hero));
    rig.run(2);
    assert_eq!(rig.get(rat).target, Some(hero));
    let monsters = rig.team("monsters");
    rig.change_kind(hero, |kind| kind.team = monsters);
    rig.run(20);
    assert_eq!(rig.get(rat).target, None);
}

#[test]
fn longer_sight_wakes_a_sleeper() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}"));
    let (hero, rat) = (rig.spawn("hero", 2.0, 5.0), rig.spawn("rat", 78.0, 5.0));
    rig.run(21);
    rig.change_kind(rat, |kind| brain(kind).sight = 80 * TILE);
    rig.run(1);
    assert_eq!(rig.get(rat).target, Some(hero));
}

#[test]
fn respawn_may_be_changed_while_the_hero_is_down() {
    let mut rig = Rig::new(FIELD);
    let hero = rig.spawn("hero", 5.0, 5.0);
    rig.damage(hero, 100, None);
    for (respawn, state) in [(None, State::Dead), (Some(5), State::Idle)] {
        rig.change_kind(hero, |kind| {
            if let Role::Hero(hero) = &mut kind.role {
                hero.respawn = respawn;
            }
        });
        rig.run(100);
        assert_eq!(rig.get(hero).state, state);
    }
}

#[test]
fn a_new_class_keeps_the_share_of_health_and_brings_its_own_pets() {
    let mut rig = Rig::new(&format!(
        "{FIELD}classes.giant = {{ health = 1000, radius = 1.5, pets = ['dog'] }}\n\
         monsters.dog = {{ team = 'heroes' }}"
    ));
    let (hero, giant) = (rig.spawn("hero", 0.4, 0.4), rig.kind("giant"));
    rig.change_ability(hero, 0, |strike| strike.damage = 9);
    rig.damage(hero, 75, None);
    let dog = rig.kind("dog");
    assert!(!rig.set_class(hero, dog) && rig.set_class(hero, giant));
    assert_eq!((rig.get(hero).kind, rig.get(hero).health, rig.all("dog").len()), (giant, 250, 1));
    assert!(fits(rig.ground().walls(), rig.get(hero).at, TILE * 3 / 2));
    assert_eq!(rig.ability_of(hero, 0).unwrap().damage, 5);
    assert!(rig.set_class(hero, 0) && rig.all("dog").is_empty());
}

#[test]
fn monsters_that_are_changed_alike_share_their_rules_until_one_is_changed_again() {
    let mut rig = Rig::new(&format!("{FIELD}{POST}"));
    let posts = [5.0, 7.0, 9.0].map(|y| rig.spawn("post", 5.0, y));
    for post in posts {
        rig.change_kind(post, |kind| kind.health = 77);
    }
    assert!(std::ptr::eq(rig.kind_of(posts[0]).unwrap(), rig.kind_of(posts[2]).unwrap()));
    rig.change_kind(posts[0], |kind| kind.health = 78);
    rig.change_ability(posts[1], 0, |strike| strike.damage = 9);
    assert_eq!(posts.map(|post| rig.kind_of(post).unwrap().health), [78, 77, 77]);
    assert_eq!(posts.map(|post| rig.ability_of(post, 0).unwrap().damage), [5, 9, 5]);
}
