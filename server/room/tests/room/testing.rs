//! What a game's own tests can do, and what they are told when they fail.

use std::collections::BTreeMap;

use pincer_room::testing::Suite;

use crate::table::FIELD;

const FILE: &str = "a.test.luau";

fn suite(script: &str, tests: &str, seed: u64) -> Suite {
    let game = format!("script = 'main.luau'\n{FIELD}");
    let modules = [("main.luau", script), ("prices.luau", "return { sword = 7 }")];
    let game = pincer_content::parse_with(&game, &modules).unwrap();
    Suite::new(game, &BTreeMap::from([(FILE.into(), tests.into())]), seed).unwrap()
}

fn failures(script: &str, body: &str) -> Vec<String> {
    suite(script, &format!("test('it', function()\n{body}\nend)"), 1).run(FILE, "it").failures
}

#[test]
fn the_library_passes_its_own_tests() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/room/tested");
    crate::examples::assert_passes(&folder);
}

#[test]
fn a_failure_has_its_file_its_line_and_its_values() {
    for (body, error) in [
        ("expect(1 + 1, 'sum').to_be(3)", "sum: expected 3, but got 2"),
        ("expect('3').to_be(3)", r#"expected 3, but got "3""#),
        (
            "expect({ a = { 1, 2 } }).to_be({ a = { 1 } })",
            "expected { a = { 1 } }, but got { a = { 1, 2 } }; .a[2] is 2, not nil",
        ),
        ("expect({}).not_to_be({})", "expected anything but {}, but got {}"),
        ("expect(1.2).to_be_near(1)", "expected within 0.1 of 1, but got 1.2"),
        ("expect(nil).to_be_above(1)", "expected more than 1, but got nil"),
        ("expect(1).to_be_below(1)", "expected less than 1, but got 1"),
        ("expect({ a = 1 }).to_match({ b = 2 })", ".b is nil, not 2"),
        ("expect({ 'ab' }).to_contain('a')", r#"contains "a", but got { "ab" }"#),
        ("expect(function() end).to_fail()", "expected an error, but there was none"),
        ("expect(function() error('x', 0) end).to_fail('y')", r#"an error with "y", but got "x""#),
        ("expect(1):to_be(1)", "call `to_be` with a dot"),
        ("expect(false)", "this `expect` checks nothing"),
        ("server.join('ada', { clas = 'x' })", "join: unknown field `clas`"),
        ("server.join('ada', { class = 'x' })", "ada was refused: there is no class"),
        ("server.join('ada').use('fly')", r#"there is no ability "fly"; try strike"#),
        ("server.join('ada').walk_to({ 99, 1 })", "ada has no way to { 99.00, 1.00 }"),
        ("server.join('ada'):send('hi')", "with a dot"),
        ("server.advance('long')", "expected a number of seconds, not long"),
        ("server.advance_until(function() end, 2)", "it did not happen within 2 seconds"),
        ("server.open({ mode = 'duel' })", r#"there is no mode "duel""#),
        ("pincer.spawn('dragon')", r#"pincer.spawn: there is no monster or item "dragon""#),
        ("pincer.state.wave = 1", "attempt to modify a readonly table"),
        ("pincer.on.join(print)", "is for the game's script"),
        ("expect(1).to_equal(1)", "`expect(…)` has no `to_equal`; it has not_to_be, to_be,"),
        ("server.join('ada').wlak()", "a player has no `wlak`; it has chat,"),
        ("server.wait(1)", "`server` has no `wait`; it has advance,"),
        ("server.set_date(1.9e12)", "expected a date in seconds since 1970, not 19"),
        ("while pincer.time() < 1 do end", "a loop that waits needs server.advance"),
        ("test('inner', print)", "a test cannot be inside another"),
        ("pincer.http('shop', 1) server.advance(1)", "give it one with server.endpoint"),
    ] {
        let failures = failures("", body);
        let [failure] = &failures[..] else { panic!("{body}: {failures:?}") };
        assert!(failure.starts_with("a.test.luau:2: ") && failure.contains(error), "{failure}");
    }
}

#[test]
fn the_scripts_errors_fail_a_test_that_does_not_take_them() {
    let script = "pincer.on.message(function() error('oops') end)";
    assert_eq!(failures(script, "server.join('ada').send('x')"), ["main.luau:1: oops"]);
    let taken = "server.join('ada').send('x') expect(server.errors()[1]).to_contain('oops')";
    assert_eq!(failures(script, taken), [""; 0]);
    let again =
        "local ada = server.join('ada') ada.send('x') server.errors() ada.send('x') ada.send('x')";
    assert_eq!(failures(script, again), ["main.luau:1: oops"]);
}

#[test]
fn a_test_hears_all_that_the_script_prints() {
    let script = "pincer.on.join(function() for line = 1, 500 do print(line) end end)";
    assert_eq!(
        failures(script, "server.join('ada') expect(#server.printed()).to_be(500)"),
        [""; 0]
    );
}

#[test]
fn a_file_that_does_not_load_says_where() {
    for (tests, error) in [
        ("\ntest('a', function(", "a.test.luau:2: Expected"),
        ("test('a', print)\ntest('a', print)", "a.test.luau:2: two tests are called \"a\""),
        ("test('a', print)\n\0test('b', print)", "a.test.luau:2: this line has a NUL"),
        ("require('./main')", "main.luau:1: `pincer.on` is for the game's script"),
    ] {
        let found = suite("pincer.on.join(print)", tests, 1).names(FILE).unwrap_err().to_string();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn the_seed_decides_all_luck_and_no_test_affects_another() {
    let tests = "local runs = require('./prices').sword
        test('it', function() runs += 1 print(runs) print(math.random()) print(pincer.random()) end)";
    let [one, other] = [1, 2].map(|seed| suite("", tests, seed));
    let [first, again, other] = [&one, &one, &other].map(|it| it.run(FILE, "it").printed);
    assert!(first == again && first[0] == "8" && first[1] != other[1] && first[2] != other[2]);
}
