//! The names that listeners ask for, and what each listener costs.

use crate::table::{ADA, FIELD, Table, blueprint};

const GAME: &str = r#"
    maps.main.size = [20, 20]
    maps.cave.size = [9, 9]
    modes.duel = {}
    classes.mage = {}
    abilities.zap = {}
    monsters = { wolf = {}, King = {} }
    items.coin = {}
    zones = [{ name = "well", area = [1, 1, 1, 1] }, { name = "Altar", map = "cave", area = [1, 1, 1, 1] }]
    portals = [{ name = "down", area = [5, 5, 1, 1], to = "cave" }, { area = [7, 7, 1, 1], map = "cave", to = "main" }]
"#;

fn unmatched(game: &str, hook: &str, name: &str) -> Vec<String> {
    let blueprint = blueprint(game, &format!("\npincer.on.{hook}({name:?}, print)"));
    blueprint.unmatched_listeners().iter().map(ToString::to_string).collect()
}

#[test]
fn a_listener_for_what_the_game_lacks_is_named_with_the_nearest() {
    for (hooks, right, wrong, what) in [
        ("start", "duel", "dule", "mode"),
        ("map_start", "cave", "caves", "map"),
        ("spawn", "coin", "coins", "monster or item"),
        ("before_hit hit death interact", "King", "kign", "kind of body"),
        ("death", "hero", "heroes", "kind of body"),
        ("pickup", "coin", "wolf", "item"),
        ("arrive", "wolf", "wolff", "monster"),
        ("before_use bolt_end", "zap", "zaps", "ability"),
        ("enter_zone leave_zone monster_enter_zone monster_leave_zone", "Altar", "alter", "zone"),
        ("portal", "down", "dwon", "portal"),
        ("portal", "main", "mian", "portal"),
    ] {
        for hook in hooks.split(' ') {
            assert_eq!(unmatched(GAME, hook, &right.to_uppercase()), [""; 0]);
            let error = format!(
                "main.luau:2: pincer.on.{hook}: there is no {what} {wrong:?}; the nearest is {right:?}"
            );
            assert_eq!(unmatched(GAME, hook, wrong), [error]);
        }
    }
    assert!(unmatched(GAME, "death", "mage")[0].ends_with("of every class is \"hero\""));
    assert!(unmatched(FIELD, "enter_zone", "well")[0].ends_with("\"well\", nor any other"));
    for hook in ["message", "request", "timer", "store"] {
        assert_eq!(unmatched(GAME, hook, "anything"), [""; 0]);
    }
}

#[test]
fn each_listener_has_its_own_calls_and_steps() {
    let script = r#"pincer.on.message("long", function() for _ = 1, 5000 do end end)
        pincer.on.message(function() end)
        pincer.on.chat(print)"#;
    let mut table = Table::with_ada(FIELD, script);
    ["long", "short", "long"].into_iter().for_each(|name| table.send(ADA, name));
    let [(long, heavy), (any, light)] = &table.room.take_usage()[..] else { panic!() };
    assert_eq!((long.hook, &*long.name, &*long.source), ("message", "long", "main.luau:1"));
    assert_eq!((any.hook, &*any.name, &*any.source), ("message", "", "main.luau:2"));
    assert_eq!((heavy.calls, heavy.steps / 1000, light.calls, light.steps / 1000), (2, 10, 3, 0));
    assert!(!heavy.time.is_zero());
    assert_eq!(table.room.take_usage(), []);
}
