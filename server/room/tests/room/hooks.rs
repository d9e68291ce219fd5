//! When each hook is called, and what it may change.

use pincer_room::{Command, Opening};
use serde_json::json;

use crate::table::{ADA, FIELD, Table, blueprint};

const DUMMY: &str = "spawns = [{ kind = 'dummy', at = [6.5, 5.5] }]";

#[test]
fn a_room_starts_then_its_map_then_its_spawns() {
    let script = r#"
        pincer.on.spawn("dummy", function(it) print("spawn", pincer.get(it.entity).x) end)
        pincer.on.map_start(function(it) print("map", it.map) end)
        pincer.on.start("duel", function(it) print("start", it.mode, it.data, pincer.room().code) end)
        pincer.on.start("default", function() print("not this one") end)"#;
    let game = blueprint(&format!("{FIELD}{DUMMY}\nmodes.duel = {{}}"), script);
    let opening =
        Opening { code: "ABC".into(), mode: "duel".into(), data: json!([1]), ..Opening::default() };
    assert_eq!(
        Table::open(game, opening).printed(),
        ["start duel [1] ABC", "map main", "spawn 6.5"]
    );
}

#[test]
fn a_hit_can_be_changed_or_cancelled_before_it_lands() {
    let script = r#"
        local blows = 0
        pincer.on.before_hit("dummy", function(hit)
            blows += 1
            hit.cancel = blows == 1
            hit.damage *= 1.5
        end)
        pincer.on.before_hit(function(hit) hit.damage *= 2 end)
        pincer.on.hit(function(hit) print("hit", hit.ability, hit.damage, pincer.get(hit.target).health) end)
        pincer.on.death(function(it) print("death", it.kind, pincer.get(it.by).name, pincer.get(it.target).alive) end)"#;
    let mut table = Table::with_ada(&format!("{FIELD}{DUMMY}"), script);
    (0..3).for_each(|_| table.strike(ADA));
    assert_eq!(table.printed(), ["hit strike 15 15", "hit strike 15 0", "death dummy ada false"]);
}

#[test]
fn a_target_can_be_spared_its_knock_back() {
    for (spare, has_moved) in [("false", false), ("nil", true)] {
        let script = format!("pincer.on.before_hit(function(hit) hit.stagger = {spare} end)");
        let mut table =
            Table::with_ada(&format!("{FIELD}{DUMMY}\nabilities.strike.knockback = 2"), &script);
        table.strike(ADA);
        let dummy = table.seen("dummy")[0];
        assert_eq!((dummy.health, dummy.at.to_tiles()[0] > 7.0), (25, has_moved));
    }
}

#[test]
fn zones_pickups_and_respawns_are_told_once_each() {
    let game = format!(
        "{FIELD}zones = [{{ name = 'trap', area = [8, 4, 2, 3], data.bite = 1000 }}]
         spawns = [{{ kind = 'coin', at = [7, 5.5] }}]"
    );
    let script = r#"
        pincer.on.pickup(function(it) print("refused", it.kind) it.cancel = true end)
        pincer.on.enter_zone("trap", function(it) print("in", it.map) pincer.damage(it.hero, it.data.bite) end)
        pincer.on.death("hero", function(it) print("dead", it.by) end)
        pincer.on.respawn(function() print("risen") end)
        pincer.on.leave_zone(function(it) print("out", it.zone) end)"#;
    let mut table = Table::with_ada(&game, script);
    table.walk(ADA, [1.0, 0.0], 15);
    table.run(70);
    let mut printed = table.printed();
    printed[3..].sort();
    assert_eq!(printed, ["refused coin", "in main", "dead nil", "out trap", "risen"]);
    assert_eq!(table.seen("coin").len(), 1);
}

#[test]
fn a_hero_interacts_only_with_what_it_can_reach() {
    let game = r#"
        maps.main.grid = ".#.........."
        hero.at = [2.5, 0.5]
        monsters.keeper = { speed = 0, abilities = [] }
        items.key.pickup = "interact"
        spawns = [
            { kind = "keeper", at = [0.5, 0.5] },
            { kind = "keeper", at = [4.5, 0.5] },
            { kind = "keeper", at = [9.5, 0.5] },
            { kind = "key", at = [2.5, 0.5] },
        ]"#;
    let script = "pincer.on.interact('keeper', function(it) print(pincer.get(it.target).x) end)";
    let mut table = Table::with_ada(game, script);
    for entity in [table.seen("keeper"), table.seen("key"), table.seen("hero")].concat() {
        table.apply(Command::Interact { seat: ADA, target: entity.id });
    }
    assert_eq!((table.printed(), table.seen("key")), (vec!["4.5".to_owned()], vec![]));
}

#[test]
fn an_interaction_waits_briefly_for_the_inputs_that_walk_into_reach() {
    let game = r#"
        maps.main.size = [12, 1]
        hero.at = [2.5, 0.5]
        monsters.keeper = { speed = 0, abilities = [] }
        spawns = [{ kind = "keeper", at = [5, 0.5] }]"#;
    let script = r#"
        pincer.on.interact(function() print("talked") end)
        pincer.on.message(function(it) pincer.teleport(it.hero, { at = { 4, 0.5 } }) end)"#;
    let start = || {
        let mut table = Table::with_ada(game, script);
        let target = table.seen("keeper")[0].id;
        (table, Command::Interact { seat: ADA, target })
    };

    let (mut table, interact) = start();
    (0..2).for_each(|_| table.queue_input(ADA, |it| it.movement.x = pincer_protocol::TILE));
    table.apply(interact);
    assert_eq!(table.printed(), ["talked"], "in one burst with its inputs");

    for (delay, talks) in [(3, 1), (4, 0)] {
        let (mut table, interact) = start();
        [interact.clone(), interact].into_iter().for_each(|command| table.apply(command));
        table.run(delay);
        table.walk(ADA, [1.0, 0.0], 4);
        assert_eq!(table.printed().len(), talks, "{delay} ticks before its inputs");
    }

    let (mut table, interact) = start();
    table.apply(interact);
    table.send(ADA, "jump");
    table.run(20);
    assert!(table.printed().is_empty(), "a teleport is no walk");
}

#[test]
fn timers_ring_in_order_until_cancelled() {
    let script = r#"
        pincer.on.start(function()
            pincer.after(0.5, "once", { [2] = "kept" })
            pincer.every(0.25, "often")
            pincer.cancel(pincer.after(0.1, "never"))
        end)
        pincer.on.timer(function(it)
            print(it.name, pincer.time(), it.data and it.data[2])
            if pincer.time() > 0.7 then pincer.cancel(it.timer) end
        end)"#;
    let mut table = Table::new(FIELD, script);
    table.run(40);
    assert_eq!(
        table.printed(),
        ["often 0.25 nil", "once 0.5 kept", "often 0.5 nil", "often 0.75 nil"]
    );
}

#[test]
fn a_pause_stops_bodies_bolts_cooldowns_and_timers_but_not_buttons() {
    let game = format!(
        "{FIELD}abilities.strike = {{ shape = 'bolt', range = 10, speed = 5, windup = 0 }}"
    );
    let script = r#"
        pincer.on.buttons(function(it)
            pincer.pause(it.buttons == 2)
            if it.pressed == 2 then pincer.after(0.1, "later") end
        end)
        pincer.on.timer(function() print("rang") end)"#;
    let mut table = Table::with_ada(&game, script);
    let state = |table: &mut Table| {
        let replica = &table.client(ADA).replica;
        let (own, now) = (replica.own_hero().unwrap(), replica.tick());
        (own.motion.at, own.ready_at[0] - now, replica.bolts().first().map(|bolt| bolt.at(now)))
    };
    table.queue_input(ADA, |input| input.ability = Some(0));
    table.run(4);
    let (at, cooldown, bolt) = state(&mut table);
    for _ in 0..100 {
        table.queue_input(ADA, |input| input.buttons = 2);
        table.run(1);
    }
    assert_eq!((state(&mut table), table.printed()), ((at, cooldown - 1, None), vec![]));
    let client = table.client(ADA);
    assert!(client.replica.room().paused && client.replica.ack() == client.seq);

    table.walk(ADA, [1.0, 0.0], 1);
    let (still_at, _, flying) = state(&mut table);
    assert_eq!((still_at, flying.unwrap().distance(bolt.unwrap()) / 100), (at, 10));
    table.run(2);
    assert_eq!(table.printed(), ["rang"]);
}
