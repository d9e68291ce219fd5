//! Adding, removing, teleporting, and going to another map.

use std::collections::HashSet;

use pincer_protocol::{Effects, EntityId, State};
use pincer_sim::{Aim, MonsterOrder, ScriptEvent};

use crate::rig::{FIELD, POST, Rig, at, point};

const KENNEL: &str = "
    hero.pets = ['dog', 'dog']
    monsters.dog = { team = 'heroes' }
    abilities.hex = { windup = 0, damage = 0, include_self = true, effects = [{ type = 'damage', amount = 40, seconds = 2 }] }
";

#[test]
fn a_hero_travels_whole_with_its_pets_and_followers() {
    let mut here = Rig::new(&format!("{FIELD}{KENNEL}"));
    let mut there = here.sibling();
    let hero = here.spawn("hero", 5.0, 5.0);
    let (pets, stray) = (here.all("dog"), here.spawn("dog", 9.0, 9.0));
    here.order(stray, Some(MonsterOrder::Follow(hero)));
    here.change_kind(hero, |kind| kind.step *= 2);
    here.damage(pets[1], 99, None);
    let hex = here.ability("hex");
    here.use_ability(hero, hex, Aim::Facing);
    here.use_ability(hero, 0, Aim::Facing);
    here.walk(hero, point(0.0, 1.0), 15);
    let before = here.hero(hero).unwrap();

    let traveller = here.take(hero).unwrap();
    assert_eq!(traveller.ids().collect::<Vec<_>>(), [hero, pets[0], stray]);
    assert!(here.run(100).is_empty() && here.entities().count() == 0);
    assert!(there.put(traveller, at(50.0, 10.0)));
    let after = there.hero(hero).unwrap();
    assert_eq!((after.ack, after.own.step), (15, before.own.step));
    assert_eq!((after.own.ready_at[0], after.own.motion.at), (24, point(50.0, 10.0)));
    assert_eq!((there.get(hero).health, there.get(hero).effects), (90, Effects::DAMAGE));

    there.walk(hero, point(1.0, 0.0), 10);
    there.run(100);
    assert_eq!((there.get(hero).health, there.all("dog").len()), (60, 3));
    assert!(there.all("dog").iter().all(|&dog| there.gap(dog, point(55.0, 10.0)) < 3.0));
    there.remove(hero);
    assert_eq!(there.all("dog"), [stray]);
}

#[test]
fn a_dead_hero_respawns_on_time_on_its_new_map() {
    let mut here = Rig::new(FIELD);
    let (mut there, hero) = (here.sibling(), here.spawn("hero", 5.0, 5.0));
    here.damage(hero, 100, None);
    here.run(20);
    there.put(here.take(hero).unwrap(), None);
    assert!(there.run(39).is_empty() && here.run(99).is_empty());
    assert_eq!(there.run(1), [ScriptEvent::Revived { hero }]);
}

#[test]
fn a_teleport_finds_free_floor_and_brings_only_pets_that_would_be_lost() {
    let mut rig = Rig::new(&format!("{FIELD}{KENNEL}{POST}"));
    let hero = rig.spawn("hero", 5.0, 5.0);
    let (dog, post) = (rig.all("dog")[0], rig.spawn("post", 70.0, 10.0));
    let dog_at = rig.get(dog).at;
    assert!(rig.teleport(hero, at(5.1, 5.1)) && rig.teleport(hero, at(8.0, 5.0)));
    assert_eq!((rig.get(hero).at, rig.get(dog).at), (point(8.0, 5.0), dog_at));
    rig.teleport(hero, at(70.0, 10.0));
    assert!((0.7..1.0).contains(&rig.gap(hero, rig.get(post).at)));
    assert!(rig.gap(dog, point(70.0, 10.0)) < 2.0);
}

#[test]
fn a_teleported_monster_is_at_home() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}"));
    rig.keep_awake();
    let rat = rig.spawn("rat", 5.0, 5.0);
    rig.teleport(rat, at(20.0, 5.0));
    rig.run(100);
    assert_eq!((rig.get(rat).at, rig.get(rat).state), (point(20.0, 5.0), State::Idle));
}

#[test]
fn only_the_levels_spawns_are_replaced() {
    let spawns = "spawns = [{ kind = 'post', count = 2, respawn = 1 }]";
    let mut rig = Rig::new(&format!("{FIELD}{POST}{spawns}"));
    let (own, added) = (rig.all("post"), rig.spawn("post", 5.0, 5.0));
    rig.damage(own[1], 100, None);
    assert!([own[0], own[1], added].into_iter().all(|id| rig.remove(id) && !rig.remove(id)));
    rig.run(19);
    assert_eq!(rig.monster_count(), 0);
    rig.run(100);
    assert_eq!(rig.monster_count(), 2);
}

#[test]
fn an_old_id_can_be_brought_back_and_is_never_given_to_another() {
    let mut rig = Rig::new(FIELD);
    assert_eq!(rig.add(0, None, Some(EntityId(50))), Some(EntityId(50)));
    assert_eq!((rig.add(0, None, Some(EntityId(50))), rig.add(99, None, None)), (None, None));
    assert_eq!(rig.sibling().add_hero(), EntityId(51));
}

#[test]
fn seventy_thousand_come_and_go_within_a_tick_and_leave_no_trace() {
    let mut rig = Rig::new(&format!("{FIELD}{POST}items.coin.lifetime = 60"));
    rig.begin_tick();
    let hero = rig.spawn("hero", 9.0, 9.0);
    let (corner, far_corner) = (point(4.0, 4.0), point(6.0, 6.0));
    for _ in 0..70_000 {
        let post = rig.spawn("post", 5.0, 5.0);
        assert_eq!(rig.within(corner, far_corner), [rig.get(post)]);
        assert_eq!((rig.get(post).at, rig.get(post).health), (point(5.0, 5.0), 100));
        assert!(rig.order(post, Some(MonsterOrder::Follow(hero))) && rig.teleport(post, None));
        assert!(rig.damage(post, post.0 % 2 * 100, Some(hero)) && rig.remove(post));
        let coin = rig.spawn("coin", 5.0, 5.0);
        assert!(rig.teleport(coin, None) && rig.pick_up(hero, coin));
    }
    assert!(rig.record_count() < 10);
    rig.finish_tick(|_| {});
    rig.run(0);
    assert!(rig.run(100).is_empty() && rig.within(corner, far_corner).is_empty());
}

#[test]
fn a_mixed_horde_packs_round_one_point_and_a_gap_in_it_is_filled() {
    let mut rig = Rig::new(&format!("maps.main.size = [80, 80]\n{POST}"));
    let horde: Vec<_> =
        (0..2000).map(|nth| rig.spawn(["hero", "post"][nth % 2], 40.0, 40.0)).collect();
    let spots: HashSet<_> = horde.iter().map(|&id| rig.get(id).at).collect();
    assert!(spots.len() == 2000 && horde.iter().all(|&id| rig.gap(id, point(40.0, 40.0)) < 19.0));
    let gap = rig.get(horde[700]).at;
    rig.teleport(horde[700], at(2.0, 2.0));
    let late = rig.spawn("post", 40.0, 40.0);
    assert_eq!(rig.get(late).at, gap);
}
