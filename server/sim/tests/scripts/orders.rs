//! Follow, go and attack.

use pincer_protocol::State;
use pincer_sim::MonsterOrder::{Attack, Follow, Go};
use pincer_sim::ScriptEvent;

use crate::rig::{FIELD, POST, Rig, point};

#[test]
fn it_goes_past_enemies_and_stays_in_every_gait() {
    for gait in ["free", "four_way", "tile", "hop"] {
        let mut rig = Rig::new(&format!(
            "{FIELD}monsters.rat = {{ gait = '{gait}', sight = 4, leash = 5, patrol = [[3, 3], [6, 3]] }}"
        ));
        let (hero, rat) = (rig.spawn("hero", 15.0, 7.0), rig.spawn("rat", 5.5, 5.5));
        let (goal, kind) = (point(70.5, 5.5), rig.kind("rat"));
        rig.damage(rat, 10, Some(hero));
        rig.run(0);
        assert!(rig.order(rat, Some(Go(goal))));
        assert_eq!(rig.run(2000), [ScriptEvent::Arrived { id: rat, kind }], "{gait}");
        assert!(rig.gap(rat, goal) < 0.1, "{gait}");
        assert_eq!((rig.get(rat).state, rig.get(rat).health), (State::Idle, 20));
    }
}

#[test]
fn all_of_a_crowd_arrive_at_one_spot_and_a_repeated_order_delays_nobody() {
    let mut rig = Rig::new(&format!(
        "{FIELD}monsters.rat = {{}}\nspawns = [{{ kind = 'rat', count = 60, at = [5, 10] }}]"
    ));
    let (mut marching, goal) = (rig.all("rat"), point(40.0, 10.0));
    for _ in 0..600 {
        marching.iter().for_each(|&rat| assert!(rig.order(rat, Some(Go(goal)))));
        for event in rig.run(1) {
            marching.retain(|&rat| !matches!(event, ScriptEvent::Arrived { id, .. } if id == rat));
        }
    }
    assert_eq!(marching, []);
    assert!(rig.all("rat").iter().all(|&rat| rig.gap(rat, goal) < 6.0));
}

#[test]
fn it_waits_for_a_door_and_takes_the_floor_nearest_to_a_goal_off_the_map() {
    let mut rig = Rig::new(&format!(
        "{FIELD}monsters.rat = {{}}\nhero.at = [2, 2]\ndoors = [{{ area = [70, 0, 1, 21], open = false }}]"
    ));
    let (rat, kind) = (rig.spawn("rat", 65.0, 5.0), rig.kind("rat"));
    rig.run(0);
    rig.order(rat, Some(Go(point(1e9, 5.0))));
    assert_eq!(rig.run(200), []);
    rig.set_door(0, true);
    assert_eq!(rig.run(200), [ScriptEvent::Arrived { id: rat, kind }]);
    assert!(rig.door_tiles().all(|door| door.open) && rig.gap(rat, point(80.0, 5.0)) < 1.0);
}

#[test]
fn it_attacks_whom_it_is_told_whatever_its_team_senses_and_leash() {
    let mut rig = Rig::new(&format!("{FIELD}{POST}monsters.rat = {{ leash = 3, memory = 0 }}"));
    let (rat, post) = (rig.spawn("rat", 5.0, 5.0), rig.spawn("post", 60.0, 5.0));
    let (bystander, hero) = (rig.spawn("post", 60.0, 5.75), rig.spawn("hero", 30.0, 7.0));
    rig.set_health(post, 10);
    assert!(rig.order(rat, Some(Attack(post))));
    let death = ScriptEvent::Death { by: Some(rat), target: post, kind: rig.kind("post") };
    assert!(rig.run(450).contains(&death));
    assert_eq!([bystander, hero].map(|id| rig.get(id).health), [100, 100]);
    rig.run(450);
    assert!(rig.gap(rat, point(5.0, 5.0)) < 0.1);
}

#[test]
fn it_follows_until_it_is_dismissed_or_its_leader_goes() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.dog = {{ team = 'heroes', speed = 5 }}"));
    let hero = rig.spawn("hero", 5.0, 5.0);
    let dogs = [7.0, 9.0].map(|y| rig.spawn("dog", 5.0, y));
    assert!(dogs.iter().all(|&dog| rig.order(dog, Some(Follow(hero)))));
    rig.walk(hero, point(1.0, 0.0), 80);
    rig.order(dogs[0], None);
    rig.walk(hero, point(1.0, 0.0), 80);
    rig.remove(hero);
    rig.run(200);
    assert!(rig.gap(dogs[0], point(25.0, 5.0)) < 4.0 && rig.gap(dogs[1], point(45.0, 5.0)) < 4.0);
}

#[test]
fn a_sleeper_follows_a_monster_that_is_sent_away() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}"));
    let [leader, follower] = [5.0, 6.0].map(|y| rig.spawn("rat", 5.0, y));
    rig.order(follower, Some(Follow(leader)));
    rig.run(40);
    rig.order(leader, Some(Go(point(50.0, 5.0))));
    rig.run(400);
    assert!(rig.gap(follower, point(50.0, 5.0)) < 4.0);
}

#[test]
fn an_order_that_makes_no_sense_is_refused() {
    let mut rig = Rig::new(&format!("{FIELD}monsters.rat = {{}}\nitems.coin = {{}}"));
    let [hero, rat, dead, coin] = ["hero", "rat", "rat", "coin"].map(|it| rig.spawn(it, 5.0, 5.0));
    rig.damage(dead, 99, None);
    let orders = [Follow(rat), Attack(rat), Attack(dead), Follow(coin)];
    assert!(orders.into_iter().all(|order| !rig.order(rat, Some(order))));
    assert!([hero, dead, coin].into_iter().all(|id| !rig.order(id, Some(Follow(rat)))));
}
