//! A listener that fails leaves no half of a trade, and a guard that fails lets nothing through.

use pincer_room::{Command, Output};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, FIELD, Table, entrant};

const FAILURES: [&str; 3] =
    ["error('no')", "while true do end", "local s = 'x' while true do s ..= s end"];

fn saves(table: &mut Table) -> Vec<Value> {
    let characters = table.room.characters().into_iter();
    characters.map(|(_, it)| serde_json::from_str(&it.data).unwrap()).collect()
}

#[test]
fn each_hook_that_a_player_sets_off_is_undone_whole() {
    let game = format!(
        "{FIELD}spawns = [{{ kind = 'dummy', at = [6.5, 5.5], respawn = 1 }},
                          {{ kind = 'key', at = [5.5, 6.5], respawn = 1 }}]
         items.key.pickup = 'interact'"
    );
    for (hook, failure) in
        ["request", "message", "interact", "pickup"].iter().zip(FAILURES.iter().cycle())
    {
        let script = format!(
            r#"local bags = {{}}
            pincer.on.join(function(it)
                pincer.saved(it.hero).bag = {{ {{ kind = it.name }} }}
                bags[it.hero] = pincer.saved(it.hero).bag
                pincer.set_field(it.hero, "gold", 5, "owner")
                pincer.state.timer = pincer.after(1, "kept")
            end)
            pincer.on.{hook}(function(it)
                local ada, bob = unpack(pincer.heroes())
                table.insert(pincer.saved(bob).bag, table.remove(pincer.saved(ada).bag))
                pincer.saved(bob).bag[1].kind, pincer.saved(ada).bag = "spoilt", nil
                table.freeze(pincer.saved(bob).bag)
                pincer.store.add("sold", 1)
                pincer.store.set("last", "ada", "told")
                pincer.spawn("coin", {{ at = {{ 9, 9 }} }})
                pincer.remove(pincer.spawn("wolf"))
                for _, id in pincer.find({{}}) do
                    if not pincer.player(id) then assert(pincer.remove(id) and not pincer.get(id)) end
                end
                pincer.spawn("wolf", {{ at = {{ 9, 9 }} }})
                pincer.set_field(ada, "gold", 0)
                pincer.set_room_field("sale", true)
                pincer.send_all("sold")
                pincer.cancel(pincer.state.timer)
                pincer.after(0, "deliver")
                pincer.send_party({{ ada }}, "default")
                {failure}
            end)
            pincer.on.spawn(function(it) if pincer.time() > 0 then print(it.kind) end end)
            pincer.on.timer(function(it)
                local ada = pincer.heroes()[1]
                print(it.name, bags[ada] == pincer.saved(ada).bag, pincer.field(ada, "gold"), pincer.room_field("sale"))
            end)"#
        );
        let mut table = Table::with_ada(&game, &script);
        table.join(BOB, entrant("bob"));
        let before = (saves(&mut table), table.seen("dummy"), table.seen("key"));
        let (name, data) = ("go".to_owned(), Value::Null.into());
        table.apply(match *hook {
            "request" => Command::Request { seat: ADA, id: 1, name, data },
            "message" => Command::Message { seat: ADA, name, data },
            "interact" => Command::Interact { seat: ADA, target: before.1[0].id },
            _ => Command::Interact { seat: ADA, target: before.2[0].id },
        });
        table.run(40);
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].starts_with("main.luau:27: "), "{errors:?}");
        assert_eq!((saves(&mut table), table.seen("dummy"), table.seen("key")), before, "{hook}");
        assert_eq!((table.seen("wolf"), table.seen("coin")), (vec![], vec![]));
        assert_eq!(table.outputs(), []);
        assert_eq!(table.printed(), ["kept true 5 nil"; 2]);
        assert!(table.inbox(BOB).iter().all(|it| it["type"] == "notice"));
    }
}

#[test]
fn listeners_that_share_an_outcome_are_undone_together_and_others_apart() {
    let script = r#"
        local function pay(it) pincer.saved(it.hero)[it.name or it.kind] = true end
        for _, hook in { "pickup", "request", "message" } do
            pincer.on[hook](pay)
            pincer.on[hook](function(it) pincer.saved(it.hero).half = true error("no") end)
        end
        pincer.on.join(function(it) pincer.spawn("coin", { near = it.hero }) end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.apply(Command::Request {
        seat: ADA,
        id: 1,
        name: "ask".into(),
        data: Value::Null.into(),
    });
    table.send(ADA, "tell");
    assert_eq!((saves(&mut table), table.seen("coin").len()), (vec![json!({"tell": true})], 1));
}

#[test]
fn a_change_through_a_kept_reference_outlives_a_later_call_that_fails() {
    let script = r#"local saved
        pincer.on.join(function(it) saved = pincer.saved(it.hero) end)
        pincer.on.message("earn", function() saved.gold = 5 end)
        pincer.on.message("spend", function(it) pincer.saved(it.hero).gold = 0 error("no") end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.send(ADA, "earn");
    table.send(ADA, "spend");
    assert_eq!(saves(&mut table), [json!({"gold": 5})]);
}

#[test]
fn a_reply_from_a_call_that_fails_is_replaced_by_the_error() {
    let script =
        r#"pincer.on.request(function(it) pincer.reply(it.request, "sold") error("no") end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.apply(Command::Request {
        seat: ADA,
        id: 1,
        name: "buy".into(),
        data: Value::Null.into(),
    });
    let inbox = table.inbox(ADA);
    assert_eq!((inbox.len(), &inbox[1]["error"]), (2, &json!("the game's script failed")));
}

#[test]
fn a_join_that_fails_takes_nothing_from_the_store() {
    let script = "pincer.on.join(function() pincer.store.set('gift', nil) error('no') end)";
    let outputs = Table::with_ada(FIELD, script).outputs();
    assert!(matches!(outputs[..], [Output::Gone { character: None, .. }]), "{outputs:?}");
}

#[test]
fn a_blow_does_not_land_if_its_guard_fails() {
    let game = format!("{FIELD}spawns = [{{ kind = 'dummy', at = [6.5, 5.5] }}]");
    for (failure, lands) in FAILURES.map(|it| (it, false)).into_iter().chain([("", true)]) {
        let mut table =
            Table::with_ada(&game, &format!("pincer.on.before_hit(function() {failure} end)"));
        let health = table.seen("dummy")[0].health;
        table.strike(ADA);
        assert_eq!(table.seen("dummy")[0].health < health, lands, "{failure}");
    }
}
