//! What scripts do with abilities, effects and mana.

use pincer_protocol::{Effects, Vec2};
use pincer_room::Entrant;

use crate::table::{ADA, Table, blueprint, entrant};

const GAME: &str = r#"
    maps.main.size = [20, 20]
    maps.cave.size = [20, 20]
    hero = { at = [5.5, 5.5], mana = 50, abilities = ["strike", "blink", "arrow"] }
    classes.brute = { mana = 0, abilities = [] }
    monsters.dummy = { speed = 0, health = 100, abilities = [] }
    spawns = [{ kind = "dummy", at = [5.5, 1.5] }]
    [abilities]
    blink = { affects = "self", range = 4, cost = 10 }
    arrow = { shape = "bolt", range = 9 }
    blast = { shape = "circle", radius = 2, damage = 10 }
    [effects]
    silenced.seconds = 60
    thorns.seconds = false
    stunned = { seconds = 1, stun = true }
    ward = { seconds = 60, shield = 4, damage_taken = 0.5, stacking = "stack" }
"#;
const BLINK: u16 = 1;
const ARROW: u16 = 2;

/// Each message runs the function of its name, with the hero and the dummy.
fn script(functions: &str) -> String {
    format!(
        "local run = {{ {functions},
            show = function(hero)
                local ward = pincer.effects(hero).ward
                print(pincer.get(hero).mana, ward and ward.stacks, ward and math.ceil(ward.seconds))
            end,
        }}
        pincer.on.message(function(it) run[it.name](it.hero, pincer.find({{ kind = 'dummy' }})[1]) end)\n"
    )
}

fn cast(table: &mut Table, ability: u16, [x, y]: [f64; 2]) {
    let at = Some(Vec2::from_tiles(x, y));
    table.queue_input(ADA, |input| (input.ability, input.at) = (Some(ability), at));
    table.run(30);
}

fn show(table: &mut Table) -> String {
    table.send(ADA, "show");
    table.printed().concat()
}

#[test]
fn the_script_in_the_docs_blinks_bursts_and_pricks() {
    let (_, rest) = include_str!("../../../../docs/abilities.md").split_once("```lua").unwrap();
    let own = script(
        "silence = function(hero) pincer.add_effect(hero, 'silenced') end,
        thorns = function(hero, dummy)
            pincer.add_effect(hero, 'thorns')
            pincer.use(dummy, 'arrow', { target = hero })
        end",
    );
    let mut table = Table::with_ada(GAME, &(own + rest.split_once("```").unwrap().0));
    cast(&mut table, BLINK, [5.5, 100.0]);
    assert!(table.hero(ADA).at.is_within(Vec2::from_tiles(5.5, 9.85), 200));
    cast(&mut table, BLINK, [5.5, 7.0]);
    table.send(ADA, "silence");
    cast(&mut table, BLINK, [9.0, 7.0]);
    assert!(table.hero(ADA).at.is_within(Vec2::from_tiles(5.5, 7.0), 200));
    assert_eq!(show(&mut table), "30 nil nil");

    cast(&mut table, ARROW, [6.5, 0.0]);
    assert_eq!(table.seen("dummy")[0].health, 90);
    table.send(ADA, "thorns");
    table.run(30);
    assert_eq!((table.hero(ADA).health, table.seen("dummy")[0].health), (95, 87));
}

#[test]
fn a_bolt_tells_why_it_ended_and_a_scripts_use_is_vetted_too() {
    let hooks =
        "pincer.on.bolt_end(function(it) print(it.reason, it.target, math.round(it.at[2])) end)
        pincer.on.before_use(function(it) it.cancel = it.by ~= pincer.heroes()[1] end)";
    let shoot =
        script("shoot = function(hero, dummy) pincer.use(dummy, 'arrow', { target = hero }) end");
    let mut table = Table::with_ada(GAME, &(shoot + hooks));
    for aim in [[5.5, 0.0], [0.0, 5.5], [5.5, 19.0]] {
        cast(&mut table, ARROW, aim);
    }
    table.send(ADA, "shoot");
    table.run(30);
    assert_eq!(table.printed(), ["hit 1 2", "wall nil 6", "range nil 15"]);
}

#[test]
fn a_scripts_hit_meets_effects_then_before_hit_then_shields() {
    let hooks = "pincer.on.before_hit(function(it) print(it.damage, it.ability) it.damage += 1 end)
        pincer.on.hit(function(it) print(it.damage) end)";
    let hit = script(
        "hit = function(hero, dummy)
            pincer.add_effect(hero, 'ward')
            pincer.hit(hero, 20, dummy, 'arrow')
        end",
    );
    let mut table = Table::with_ada(GAME, &(hit + hooks));
    table.send(ADA, "hit");
    assert_eq!(table.printed(), ["10 arrow", "7"]);
    assert_eq!(table.hero(ADA).health, 93);
}

#[test]
fn a_failed_listener_leaves_no_effect_hit_or_landing_and_interrupts_nothing() {
    let fail = script(
        "ward = function(hero) pincer.add_effect(hero, 'ward', { stacks = 2 }) end,
        fail = function(hero, dummy)
            pincer.clear_effects(hero)
            pincer.add_effect(hero, 'stunned')
            pincer.set(hero, { mana = 1 })
            pincer.hit(dummy, 50)
            pincer.land(hero, 'blast', { at = { 5.5, 1.5 } })
            error('no')
        end",
    );
    let mut table = Table::with_ada(GAME, &fail);
    table.send(ADA, "ward");
    let at = Some(Vec2::from_tiles(5.5, 0.0));
    table.queue_input(ADA, |input| (input.ability, input.at) = (Some(ARROW), at));
    table.run(1);
    table.send(ADA, "fail");
    table.run(20);
    assert_eq!((table.errors().len(), table.seen("dummy")[0].health), (1, 95));
    assert_eq!(show(&mut table), "50 2 59");
}

#[test]
fn neither_travel_nor_rejoining_nor_a_reload_refills_or_cleanses() {
    let source = script(
        "drain = function(hero)
            pincer.set(hero, { mana = 10 })
            pincer.add_effect(hero, 'ward', { stacks = 3, seconds = 30 })
            pincer.teleport(hero, { map = 'cave' })
        end",
    );
    let mut table = Table::with_ada(GAME, &source);
    table.send(ADA, "drain");
    assert_eq!(show(&mut table), "10 3 30");
    for class in ["hero", "brute", "hero"] {
        table.leave(ADA);
        table.run(100);
        table.join(ADA, Entrant { class: Some(class.into()), ..entrant("ada") });
    }
    assert_eq!(show(&mut table), "10 3 30");

    let game = format!("tick_rate = 40\n{GAME}").replace("mana = 50", "mana = 100");
    table.room.reload(blueprint(&game.replace("silenced.seconds = 60", ""), &source)).unwrap();
    assert_eq!(show(&mut table), "20 3 30");
}

#[test]
fn an_effect_that_join_lays_is_kept_beside_those_that_come_back() {
    let source = script("hurt = function(hero) pincer.damage(hero, 1) end")
        + "pincer.on.join(function(it) pincer.add_effect(it.hero, 'ward', { seconds = 0.5 }) end)";
    let mut table = Table::with_ada(GAME, &source);
    table.send(ADA, "hurt");
    table.run(20);
    table.leave(ADA);
    table.join(ADA, entrant("ada"));
    assert_eq!((table.hero(ADA).health, table.hero(ADA).effects), (99, Effects::SHIELD));
}

#[test]
fn bad_calls_name_their_cause() {
    for (call, cause) in [
        ("add_effect(hero, 'wart')", "there is no effect \"wart\"; try silenced"),
        ("add_effect(hero, 'ward', { stacks = 0 })", "`stacks` must be from 1 to 100"),
        ("land(hero, 'blast', {})", "missing field `at`"),
        ("set_ability(hero, 'blast', { radius = 65 })", "`radius` must be from 0.01 to 64"),
        ("set_ability(hero, 'blink', { linger = 1 })", "stays with its user"),
    ] {
        let mut table =
            Table::with_ada(GAME, &script(&format!("go = function(hero) pincer.{call} end")));
        table.send(ADA, "go");
        let errors = table.errors().concat();
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_channel_that_a_journey_or_a_leave_cuts_short_cools_down_from_then() {
    let game = GAME.replace("range = 9 }", "range = 9, channel = 600, every = 60 }");
    let source = script("go = function(hero) pincer.teleport(hero, { map = 'cave' }) end");
    for leaves in [false, true] {
        let mut table = Table::with_ada(&game, &source);
        cast(&mut table, ARROW, [9.0, 9.0]);
        if leaves {
            table.leave(ADA);
            table.join(ADA, entrant("ada"));
        } else {
            table.send(ADA, "go");
        }
        for effects in [Effects::default(), Effects::CHANNEL] {
            cast(&mut table, ARROW, [9.0, 9.0]);
            assert_eq!(table.hero(ADA).effects, effects, "{leaves}");
        }
    }
}
