//! Items, zones and portals.

use pincer_protocol::{EventKind, Input, Tile};
use pincer_sim::ScriptEvent::{Appeared, EnteredPortal, EnteredZone, Gone, LeftZone, Touched};
use pincer_sim::rules::limits::MAX_ITEMS;
use pincer_sim::{Aim, World};

use crate::rig::{FIELD, Rig, at, point, stage};

const ITEMS: &str = "
    items.coin = {}
    items.potion = { heal = 30, lifetime = 2 }
    items.chest = { pickup = 'interact' }
";
const AREAS: &str = "
    zones = [{ name = 'shop', area = [10, 0, 5, 21] }, { name = 'mat', area = [12, 4, 1, 2] }]
    portals = [{ name = 'gate', area = [30, 0, 1, 21], to = 'main', to_at = [2, 2] }]
";

#[test]
fn a_touch_is_told_once_and_the_nearest_hero_first() {
    let mut rig = Rig::new(&format!("{FIELD}{ITEMS}"));
    let [far, near] = [4.5, 5.3].map(|x| rig.spawn("hero", x, 5.0));
    let (item, kind) = (rig.spawn("coin", 5.0, 5.0), rig.kind("coin"));
    let chest = rig.spawn("chest", 5.0, 5.0);
    assert_eq!(rig.run(9)[2..], [near, far].map(|hero| Touched { hero, item, kind }));
    rig.walk(far, point(-1.0, 0.0), 4);
    assert_eq!(rig.walk(far, point(1.0, 0.0), 4), [Touched { hero: far, item, kind }]);

    assert!(rig.pick_up(far, item) && !rig.pick_up(near, item));
    assert_eq!(rig.events()[0].kind, EventKind::Pickup { by: far, target: item, kind });
    assert_eq!(rig.run(0), [Gone { id: item }]);
    rig.damage(near, 100, None);
    assert!(!rig.pick_up(near, chest) && rig.pick_up(far, chest));
}

#[test]
fn nothing_bumps_into_hits_or_hunts_an_item() {
    let mut rig = Rig::new(&format!("{FIELD}{ITEMS}monsters.rat = {{}}"));
    let (chest, rat) = (rig.spawn("chest", 5.0, 5.0), rig.spawn("rat", 5.0, 5.0));
    rig.use_ability(rat, 0, Aim::Target(chest));
    assert!(!rig.damage(chest, 1, None) && !rig.change_kind(chest, |_| {}));
    assert_eq!(rig.run(40).len(), 2);
    assert_eq!((rig.get(rat).at, rig.get(rat).target), (rig.get(chest).at, None));
}

#[test]
fn with_no_room_a_touch_takes_an_item_and_its_spawn_replaces_it() {
    let spawns = "hero.at = [5, 5]\nspawns = [{ kind = 'potion', at = [6, 5], respawn = 1 }]";
    let mut world = World::new(stage(&format!("{FIELD}{ITEMS}{spawns}")), 1);
    let hero = world.add_hero();
    world.set_health(hero, 50);
    let mut counts = Vec::new();
    for seq in 1..=22 {
        world.push_input(hero, Input::new(seq, point(1.0, 0.0)));
        world.step(|_| {});
        counts.push(world.entities().count());
    }
    assert_eq!(counts, [&[2][..], &[1; 20], &[2]].concat());
    assert_eq!(world.entity(hero).unwrap().health, 80);
}

#[test]
fn drops_fall_by_their_chances_and_lie_for_their_lifetime() {
    let drops = "[{ item = 'coin', chance = 0.25 }, { item = 'potion', count = 2 }]";
    let mut rig = Rig::new(&format!("{FIELD}{ITEMS}monsters.rat.drops = {drops}"));
    for _ in 0..400 {
        let rat = rig.spawn("rat", 0.4, 0.4);
        rig.damage(rat, 30, None);
    }
    assert!((70..130).contains(&rig.all("coin").len()));
    assert!(rig.all("potion").iter().all(|&potion| rig.gap(potion, point(0.4, 0.4)) < 0.8));
    rig.run(39);
    assert_eq!(rig.all("potion").len(), 800);
    rig.run(1);
    assert_eq!(rig.all("potion"), []);
}

#[test]
fn a_map_holds_only_so_many_items() {
    let mut rig = Rig::new(&format!("{FIELD}{ITEMS}"));
    let coin = rig.kind("coin");
    assert_eq!((0..MAX_ITEMS + 9).filter_map(|_| rig.add(coin, None, None)).count(), MAX_ITEMS);
}

#[test]
fn a_door_sweeps_items_aside_and_none_is_touched_through_it() {
    let door = "doors = [{ area = [10, 0, 1, 21], open = true }]\nitems.pile.radius = 2";
    let mut rig = Rig::new(&format!("{FIELD}hero.at = [2, 2]\n{door}"));
    let (id, kind) = (rig.spawn("pile", 10.5, 5.5), rig.kind("pile"));
    rig.set_door(0, false);
    assert_eq!(Tile::at(rig.get(id).at), Tile::new(9, 5));
    rig.spawn("hero", 11.4, 5.5);
    assert_eq!(rig.run(5), [Appeared { id, kind }]);
}

#[test]
fn zones_are_entered_and_left_by_every_means() {
    let mut rig = Rig::new(&format!("{FIELD}{AREAS}"));
    let hero = rig.spawn("hero", 9.0, 5.0);
    let (entered, left) = (|zone| EnteredZone { hero, zone }, |zone| LeftZone { hero, zone });
    assert_eq!(rig.walk(hero, point(1.0, 0.0), 30), [entered(0), entered(1), left(1), left(0)]);
    rig.teleport(hero, at(12.5, 5.0));
    assert_eq!(rig.run(0), [entered(0), entered(1)]);
    let traveller = rig.take(hero).unwrap();
    rig.put(traveller, at(11.0, 5.0));
    assert_eq!(rig.run(5), [left(0), left(1), entered(0)]);
}

#[test]
fn a_portal_counts_when_walked_into_and_not_on_arrival() {
    let mut rig = Rig::new(&format!("{FIELD}{AREAS}"));
    let hero = rig.spawn("hero", 30.5, 5.0);
    assert_eq!(rig.walk(hero, point(1.0, 0.0), 4), []);
    assert_eq!(rig.walk(hero, point(-1.0, 0.0), 5), [EnteredPortal { hero, portal: 0 }]);
}

#[test]
fn a_burst_of_late_inputs_skips_nothing() {
    let mut rig = Rig::new(&format!("{FIELD}{ITEMS}{AREAS}"));
    let (hero, item) = (rig.spawn("hero", 29.0, 5.0), rig.spawn("coin", 30.2, 5.0));
    rig.run(1);
    (0..10).for_each(|_| rig.press(hero, |input| input.movement = point(1.0, 0.0)));
    let touched = Touched { hero, item, kind: rig.kind("coin") };
    assert_eq!(rig.run(1), [EnteredPortal { hero, portal: 0 }, touched]);
    assert_eq!(rig.get(hero).at, point(31.5, 5.0));
}
