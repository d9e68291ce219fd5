//! Monsters and the heroes who are hidden from them.

use pincer_protocol::{EntityId, TILE};
use pincer_sim::{Aim, VisibleTo};

use crate::rig::{Rig, at, point};

/// A hidden hero, and a wolf ten tiles to its right.
fn ambush(wolf: &str) -> (Rig, EntityId, EntityId) {
    let mut rig = Rig::new(&format!(
        "maps.main.size = [40, 40]
        monsters.wolf = {{ health = 100, sight = 30, {wolf} }}
        abilities.shot = {{ shape = 'line', range = 30, damage = 10, windup = 0 }}
        abilities.bomb = {{ shape = 'circle', origin = 'aim', range = 30, windup = 0 }}"
    ));
    let (hero, wolf) = (rig.spawn("hero", 10.5, 20.5), rig.spawn("wolf", 20.5, 20.5));
    rig.set_visible_to(hero, VisibleTo::Team);
    (rig, hero, wolf)
}

fn attack(rig: &mut Rig, hero: EntityId, ability: &str, wolf: EntityId) {
    let ability = rig.ability(ability);
    assert!(rig.use_ability(hero, ability, Aim::Target(wolf)));
    rig.run(2);
}

#[test]
fn a_monster_searches_where_a_hidden_blow_came_from_and_then_goes_home() {
    for (ability, shows_spot) in [("shot", true), ("bomb", false)] {
        let (mut rig, hero, wolf) = ambush("");
        attack(&mut rig, hero, ability, wolf);
        rig.teleport(hero, at(20.5, 35.5));
        let (mut has_been, mut has_stirred) = (false, false);
        for _ in 0..600 {
            rig.run(1);
            let it = rig.get(wolf);
            assert!(it.target.is_none() && it.at.y < 25 * TILE);
            has_been |= it.at.is_within(point(10.5, 20.5), TILE);
            has_stirred |= !it.at.is_within(point(20.5, 20.5), TILE);
        }
        assert_eq!((has_stirred, has_been), (true, shows_spot), "{ability}");
        assert!(rig.get(wolf).health == 100 && rig.gap(wolf, point(20.5, 20.5)) < 1.0);
    }
}

#[test]
fn a_hidden_hero_cannot_wear_a_monster_down() {
    let (mut rig, hero, wolf) = ambush("");
    let mut least = 100;
    for _ in 0..100 {
        attack(&mut rig, hero, "shot", wolf);
        least = least.min(rig.get(wolf).health);
        rig.run(8);
    }
    assert_eq!((least, rig.get(hero).health), (70, 100));
}

#[test]
fn a_hero_who_has_bled_a_monster_in_the_open_can_vanish_and_strike_again() {
    let (mut rig, hero, wolf) = ambush("");
    rig.set_visible_to(hero, VisibleTo::All);
    (0..4).for_each(|_| attack(&mut rig, hero, "shot", wolf));
    rig.set_visible_to(hero, VisibleTo::Team);
    attack(&mut rig, hero, "shot", wolf);
    assert_eq!(rig.get(wolf).health, 50);
}

#[test]
fn a_runaway_does_not_steer_clear_of_a_hidden_hero() {
    let [near, far] = [(26.5, 20.5), (0.5, 0.5)].map(|(x, y)| {
        let (mut rig, hidden, wolf) = ambush("tactic = 'evade'");
        rig.teleport(hidden, at(x, y));
        rig.spawn("hero", 14.5, 20.5);
        rig.run(20);
        rig.get(wolf).at
    });
    assert!(near == far && near.x > 21 * TILE);
}
