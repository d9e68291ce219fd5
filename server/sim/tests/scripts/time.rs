//! Ticks that are skipped, and pauses.

use pincer_protocol::{EntityId, State};
use pincer_sim::Aim;

use crate::rig::{FIELD, POST, Rig};

/// A hero who has poisoned one post and shot at another, and winds up on the first.
fn skirmish() -> (Rig, EntityId, [EntityId; 2]) {
    let mut rig = Rig::new(&format!(
        "{FIELD}{POST}items.coin.lifetime = 2\nabilities.strike.windup = 0.5\n\
         abilities.poison = {{ windup = 0, damage = 0, effects = [{{ type = 'damage', amount = 20, seconds = 2 }}] }}\n\
         abilities.shot = {{ shape = 'bolt', range = 20, windup = 0 }}"
    ));
    let hero = rig.spawn("hero", 5.0, 5.0);
    let posts = [rig.spawn("post", 5.9, 5.0), rig.spawn("post", 5.0, 15.0)];
    rig.spawn("coin", 50.0, 5.0);
    for (name, target) in [("poison", posts[0]), ("shot", posts[1]), ("strike", posts[0])] {
        let ability = rig.ability(name);
        rig.use_ability(hero, ability, Aim::Target(target));
    }
    rig.run(3);
    (rig, hero, posts)
}

fn run_at(rig: &mut Rig, tick: u32) {
    rig.advance(tick, |_| {});
    rig.finish_tick(|_| {});
}

#[test]
fn after_a_jump_all_that_was_due_has_happened_once() {
    let (mut rig, hero, posts) = skirmish();
    run_at(&mut rig, 1_000_000);
    assert_eq!(posts.map(|post| rig.get(post).health), [75, 100]);
    assert_eq!((rig.get(hero).state, rig.bolts().count()), (State::Idle, 0));
    assert!(rig.all("coin").is_empty() && rig.run(1).len() == 3 && rig.run(100).is_empty());
}

#[test]
fn no_time_passes_in_a_pause() {
    let story = |paused: u32| {
        let (mut rig, ..) = skirmish();
        (0..paused).for_each(|_| rig.idle());
        (0..60).map(|_| rig.run(1)).collect::<Vec<_>>()
    };
    assert_eq!(story(0).concat().len(), 8);
    assert_eq!(story(500), story(0));
}

#[test]
fn on_a_map_that_is_not_stepped_times_count_from_the_rooms_tick() {
    let mut rig = Rig::new(&format!("{FIELD}items.coin.lifetime = 2"));
    rig.skip_to(5000);
    let coin = rig.spawn("coin", 5.0, 5.0);
    run_at(&mut rig, 5039);
    assert_eq!(rig.all("coin"), [coin]);
}
