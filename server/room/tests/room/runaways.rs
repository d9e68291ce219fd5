//! Scripts that fail, loop, eat memory or reach for what they may not have.

use crate::table::{ADA, BOB, FIELD, Table, compile, entrant};

fn load_error(modules: &[(&str, &str)]) -> String {
    compile(FIELD, modules).err().expect("the script must not load").to_string()
}

#[test]
fn a_script_that_cannot_load_is_refused_with_its_file_and_line() {
    for (module, expected) in [
        ("\nlocal x = = 1", "lib.luau:2: Expected identifier"),
        ("\nerror('no')", "lib.luau:2: no (called from main.luau:1)"),
        ("\nwhile true do end", "lib.luau:2: stopped for running too long"),
        ("\nlocal s = string.rep('x', 1e9)", "lib.luau:2: not enough memory"),
        (
            "\nrequire('./main')",
            "lib.luau:2: modules require each other: main.luau > lib.luau > main.luau",
        ),
        ("\nrequire('../secrets')", r#"lib.luau:2: "../secrets" is outside the game's folder"#),
        ("\nrequire('/secrets')", r#"lib.luau:2: "/secrets" is outside the game's folder"#),
        ("\nrequire('./nope')", r#"lib.luau:2: there is no module "nope.luau""#),
        ("\npincer.on.jion(print)", r#"lib.luau:2: there is no hook "jion"; try start,"#),
        ("\npincer.spawn('wolf')", "lib.luau:2: pincer.spawn: there is no room yet"),
    ] {
        let error = load_error(&[("main.luau", "require('./lib')"), ("lib.luau", module)]);
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn there_is_no_way_to_files_the_clock_or_other_code() {
    let script = r#"
        for _, name in { "os", "io", "debug", "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo" } do
            assert(_G[name] == nil, name)
        end
        assert(math.randomseed == nil and math.random == pincer.random and _G.require == nil)
        assert(not pcall(function() pincer.spawn = print end))
        assert(not pcall(function() string.rep = print end))
        error("all held", 0)"#;
    assert_eq!(load_error(&[("main.luau", script)]), "main.luau:8: all held");
}

#[test]
fn a_hook_that_runs_away_is_stopped_at_its_line_and_the_room_goes_on() {
    for (body, cause) in [
        ("while true do end", "running too long"),
        ("while true do pcall(function() while true do end end) end", "running too long"),
        ("coroutine.wrap(function() while true do end end)()", "running too long"),
        ("while true do pincer.spawn('coin') end", "running too long"),
        ("string.find(string.rep('a', 200), string.rep('a*', 20) .. 'b')", "running too long"),
        ("string.rep('a', 8e6):find(string.rep('a', 4e5) .. 'b', 1, true)", "running too long"),
        ("table.move({}, 1, 2 ^ 30, 2)", "running too long"),
        ("table.sort({ 1, 'two' })", "attempt to compare"),
        ("string.find({})", "invalid argument #1"),
        ("local t = table.create(2e6, 0) while true do table.find(t, 1) end", "running too long"),
        ("local t = {} while true do table.insert(t, buffer.create(1e6)) end", "not enough memory"),
        ("local s = 'x' while true do s ..= s end", "not enough memory"),
        ("local function deep() return 1 + deep() end deep()", "stack overflow"),
        ("local none return none.x", "attempt to index nil"),
        ("error({})", "a table for its message"),
    ] {
        let script = format!(
            "pincer.on.message(function()\n{body}\nend) pincer.on.message(function() print('next') end)"
        );
        let mut table = Table::with_ada(FIELD, &script);
        table.send(ADA, "go");
        let errors = table.errors();
        let is_named = errors.len() == 1 && errors[0].starts_with("main.luau:2: ");
        assert!(is_named && errors[0].contains(cause), "{body}: {errors:?}");
        assert_eq!(table.printed(), ["next"]);
        assert_eq!(table.inbox(ADA)[0]["code"], "script_error");
    }
}

#[test]
fn hooks_that_set_each_other_off_are_stopped() {
    let script = r#"
        pincer.on.message(function(it) pincer.damage(it.hero, 1) end)
        pincer.on.hit(function(hit) pincer.heal(hit.target, 1) pincer.damage(hit.target, 1) end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.send(ADA, "go");
    assert!(table.errors().concat().starts_with("main.luau:3: "));
}

#[test]
fn a_runaway_rests_longer_each_time_and_an_error_is_not_repeated_every_tick() {
    let script = r#"
        pincer.on.start(function() pincer.every(0, "tick") end)
        pincer.on.timer(function() while true do pincer.cancel(0) end end)
        pincer.on.timer(function() error("again") end)"#;
    let mut table = Table::new(FIELD, script);
    table.run(3 * 20);
    let errors = table.errors();
    let rests: Vec<_> =
        errors.iter().filter_map(|it| Some(it.split_once("rests for ")?.1)).collect();
    assert_eq!((rests, errors.len()), (vec!["0.25 s", "0.5 s", "1 s", "2 s"], 4 + 2));

    table.join(BOB, entrant("bob"));
    assert_eq!(table.inbox(BOB)[0]["code"], "script_error", "a latecomer is shown the last error");
}

#[test]
fn a_timer_waits_for_a_listener_that_is_resting() {
    let script = r#"
        pincer.on.start(function() for n = 1, 4 do pincer.after(0, "wave", n) end end)
        pincer.on.timer(function(it)
            while it.data < 4 do end
            print(it.data, pincer.time())
        end)"#;
    let mut table = Table::new(FIELD, script);
    table.run(20);
    assert_eq!((table.errors().len(), table.printed()), (2, vec!["4 0.4".to_owned()]));
}

#[test]
fn require_follows_luaus_rules_for_init_files_and_self() {
    let modules = [
        ("main.luau", "error(require('./lib') .. require('@self/part') .. require('util'), 0)"),
        ("main/part.luau", "return ' part '"),
        ("util.luau", "return 'outer'"),
        ("lib/init.luau", "return require('./util') .. require('@self/util')"),
        ("lib/util.luau", "return ' inner'"),
    ];
    assert_eq!(load_error(&modules), "main.luau:1: outer inner part outer");
    assert!(load_error(&[("main.luau", "require('@lib/x')")]).contains(r#"no alias "@lib""#));
}

#[test]
fn a_join_whose_hook_fails_is_refused_and_saves_nothing() {
    let mut table = Table::with_ada(FIELD, "pincer.on.join(function() error('oops') end)");
    let outputs = format!("{:?}", table.outputs());
    assert!(
        outputs.contains("character: None") && outputs.contains("main.luau:1: oops"),
        "{outputs}"
    );
    assert_eq!(table.room.hero_count(), 0);
}
