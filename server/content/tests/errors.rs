//! What a bad game file is told.

use pincer_content::parse;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn headlines(text: &str) -> Vec<String> {
    parse(text).unwrap_err().problems.iter().map(|problem| problem.headline()).collect()
}

/// Each case is one bad line in a good game, and the start of the only error that it gets.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (line, cause) in cases {
        let found = headlines(&format!("maps.main.size = [9, 9]\nmonsters.rat.wander = 1\n{line}"));
        let is_right =
            matches!(&found[..], [only] if only.starts_with(&format!("game.toml:3: {cause}")));
        assert!(is_right, "{line} gave {found:#?}");
    }
}

#[test]
fn an_integer_that_a_script_would_get_rounded_is_refused() {
    assert_refused(&[
        ("data.owner = 76561190000000001", "`owner` must be in quotes"),
        ("hero.data.deep = { id = -9007199254740993 }", "`id` must be in quotes"),
        ("look.id = 0x7fffffffffffffff", "`id` must be in quotes"),
    ]);
    let exact = "maps.main.size = [9, 9]\ndata.a = [9007199254740992, 1000000000000000000, 1e30]";
    assert!(parse(exact).is_ok());
}

#[test]
fn an_error_shows_its_file_line_and_text() {
    let error = parse("[maps.main]\nsize = [4, 4]\n[hero]\n  speed = 500").unwrap_err();
    let shown =
        "game.toml:4: `speed` must be a number from 0 to 100, not 500\n     4 | speed = 500";
    assert_eq!(error.to_string(), shown);
}

#[test]
fn one_run_reports_every_problem_in_order() {
    let text = "view = 0\n[[spawns]]\n[maps.main]\ngrid = '''\n\n  ...\n  .x.\n  ..\n'''\n[hero]\nteam = 1";
    let lines: Vec<_> = parse(text).unwrap_err().problems.iter().map(|it| it.line).collect();
    assert_eq!(lines, [1, 2, 7, 8, 11].map(Some));
}

#[test]
fn an_unknown_key_names_the_nearest() {
    assert_refused(&[
        ("tickrate = 30", "unknown key `tickrate`; the nearest known key is `tick_rate`"),
        ("monsters.rat.sped = 3", "unknown key `sped`; the nearest known key is `speed`"),
        ("monsters.rat.helth = 3", "unknown key `helth`; the nearest known key is `health`"),
        ("monsters.rat.Tactics = 3", "unknown key `Tactics`; the nearest known key is `tactic`"),
        ("[[spawn]]", "unknown key `spawn`; the nearest known key is `spawns`"),
        (
            "rooms.max_players = 4",
            "unknown key `max_players`; the nearest known key is `max_heroes`",
        ),
        (
            "monsters.rat.tactic = { type = 'chase', led = true }",
            "unknown key `led`; the nearest known key is `lead` (valid: type, lead)",
        ),
    ]);
}

#[test]
fn an_unknown_name_lists_the_valid_ones() {
    assert_refused(&[
        (
            "monsters.rat.tactic = { type = 'flank', lead = true }",
            "unknown tactic `flank` (valid: chase, sidestep, surround, pincer, kite, evade",
        ),
        ("monsters.rat.route = 'a*'", "unknown route `a*` (valid: shortest, survey, direct)"),
        ("monsters.rat.gait = 'fly'", "unknown gait `fly` (valid: free, four_way, tile, hop)"),
        ("hero.gait = 'hop'", "unknown hero gait `hop` (valid: free, four_way, tile)"),
        (
            "abilities.zap = { shape = 'ray', speed = 3 }",
            "unknown shape `ray` (valid: arc, circle, box, line, bolt, dash)",
        ),
        ("monsters.rat.team = 'orcs'", "unknown team `orcs` (valid: heroes, monsters)"),
        ("hero.abilities = ['zap']", "unknown ability `zap` (valid: strike)"),
        ("hero.pets = ['dog']", "unknown monster `dog` (valid: rat)"),
        ("spawns = [{ kind = 'rat', map = 'cave' }]", "unknown map `cave` (valid: main)"),
        (
            "scenario.doors = [{ name = 'a', time = 1, open = true }]",
            "unknown door `a` (there are none)",
        ),
    ]);
}

#[test]
fn a_number_out_of_range_gives_the_range() {
    assert_refused(&[
        ("tick_rate = 0", "`tick_rate` must be a whole number from 1 to 120, not 0"),
        ("hero.radius = nan", "`radius` must be a number from 0.05 to 8, not nan"),
        ("hero.health = 2.5", "`health` must be a whole number from 1 to 1000000, not 2.5"),
        ("hero.health = 1e99", "`health` must be a whole number from 1 to 1000000, not 1e99"),
        ("hero.speed = '5'", "`speed` must be a number from 0 to 100, not the text `5`"),
        ("monsters.rat.flee_below = 30", "`flee_below` must be a number from 0 to 1, not 30"),
        ("hero.at = [9.5, 1]", "[9.5, 1] is off the map: x must be from 0 to 9"),
        (
            "hero = { gait = 'tile', radius = 0.6 }",
            "a hero on the `tile` gait must have a `radius`",
        ),
        ("monsters.rat.gait = { type = 'hop', rest = [2, 1] }", "`rest` must give the smaller"),
        (
            "spawns = [{ kind = 'rat', count = 200000 }, { kind = 'rat' }]",
            "the spawns of one map may total 200000",
        ),
    ]);
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    assert_refused(&[
        ("abilities.strike.pierce = 1", "`pierce` belongs to the shape `bolt`, but this is `arc`"),
        ("abilities.strike.shape = 'box'", "`strike` needs `size`"),
        ("spawns = [{ kind = 'rat', at = [1, 1], area = [1, 1, 1, 1] }]", "give `at` or `area`"),
        ("[spawns]", "`spawns` must be a list, such as [[spawns]], not a table"),
        ("monsters.bolt = {}", "`bolt` is reserved"),
        ("hero.respawn = true", "`respawn` must be seconds or false"),
        ("hero.abilities = ['strike', 'strike']", "`strike` is listed twice"),
        ("doors = [{ area = [8, 0, 2, 1] }]", "the door runs off the 9 x 9 map"),
        ("doors = [{ area = [0, 0, 2, 2] }, { area = [1, 1, 1, 1] }]", "this door shares a tile"),
        (
            "doors = [{ area = [0, 0, 1, 1], opens_within = 1, cycle = [1, 1] }]",
            "give `opens_within`",
        ),
        ("monsters.rat.wander = 2", "bad TOML: duplicate key"),
    ]);
}

#[test]
fn a_later_format_is_refused_plainly() {
    assert_refused(&[("format = 2", "`format = 2` is not supported by this version")]);
}

#[test]
fn what_is_put_on_a_map_must_fit_it() {
    assert_eq!(
        headlines("maps.main.grid = '##'"),
        ["game.toml:1: the map has no floor for heroes"]
    );
    let ogre = |grid| {
        format!(
            "monsters.ogre.radius = 0.9\nspawns = [{{ kind = 'ogre' }}]\nmaps.main.grid = \"{grid}\""
        )
    };
    assert!(headlines(&ogre("...\\n.#.\\n..."))[0].starts_with("game.toml:2: `ogre` fits nowhere"));
    assert!(parse(&ogre("#..\\n...\\n.#.")).is_ok());
    let patrol =
        "maps.a.size = [4, 4]\nmonsters.rat.patrol = [[5, 1]]\nspawns = [{ kind = 'rat' }]";
    assert!(headlines(patrol)[0].starts_with("game.toml:2: [5, 1] is off the map"));
}

#[test]
fn a_report_is_bounded_and_cannot_command_a_terminal() {
    let keys: String =
        (0..500).map(|n| format!("\"\\u001b[2J{n}{}\" = 1\n", "x".repeat(999))).collect();
    let report = parse(&keys).unwrap_err().to_string();
    assert!(report.starts_with("stopped after 100 problems"));
    assert!(report.len() < 50_000 && !report.contains('\x1b'));
}

const ODD_VALUES: [&str; 12] = [
    "0",
    "-1",
    "1e39",
    "nan",
    "99999999999999999999",
    "''",
    "'hero'",
    "true",
    "[]",
    "[[], 0]",
    "{}",
    "2026-01-01",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_game_loads_or_gets_a_placed_error(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..=ODD_VALUES.len()), 1..4),
    ) {
        let mut lines: Vec<String> =
            include_str!("sample.toml").lines().map(String::from).collect();
        for (index, value) in edits {
            let line = index.get_mut(&mut lines);
            *line = match (line.split_once('='), ODD_VALUES.get(value)) {
                (Some((key, _)), Some(value)) => format!("{key}= {value}"),
                _ => line[..line.len() / 2].into(),
            };
        }
        if let Err(error) = parse(&lines.join("\n")) {
            prop_assert!(!error.problems.is_empty());
            prop_assert!(error.problems.iter().all(|it| it.line.is_some_and(|n| n <= lines.len())));
        }
    }
}

#[test]
fn abilities_that_set_off_too_much_are_refused_by_name() {
    let chain: String = (0..8).map(|nth| format!("a{nth}.on_end = 'a{}', ", nth + 1)).collect();
    let volley = "shape = 'bolt', range = 9, count = 64";
    assert_refused(&[
        ("abilities.a.on_end = 'a'", "abilities set each other off in a loop: `a` -> `a`"),
        (
            "abilities = { c.on_end = 'a', a.on_end = 'b', b.on_end = 'A' }",
            "abilities set each other off in a loop: `a` -> `b` -> `a`",
        ),
        ("abilities.a.on_end = 'b'", "unknown ability `b`"),
        ("abilities = { a.on_end = 'b', b = { shape = 'dash', range = 2 } }", "`b` is a dash"),
        (&format!("abilities = {{ {chain} a8 = {{}} }}"), "`a0` starts a chain of more than 8"),
        (
            &format!(
                "abilities = {{ a = {{ {volley}, on_end = 'b' }}, b = {{ {volley}, linger = 2 }} }}"
            ),
            "one use of `a` makes more than 10000 bolts and areas",
        ),
    ]);
}

#[test]
fn areas_and_effects_keep_to_their_bounds() {
    assert_refused(&[
        (
            "abilities.a = { shape = 'circle', radius = 65 }",
            "`radius` must be a number from 0.01 to 64",
        ),
        ("abilities.a.linger = 601", "`linger` must be a number from 0 to 600"),
        ("abilities.a = { linger = 1, every = 0 }", "`every` must be a number from 0.001"),
        ("abilities.a.homing = 90", "`homing` belongs to the shape `bolt`"),
        ("abilities.a = { shape = 'dash', range = 2, delay = 1 }", "a dash stays with its user"),
        ("abilities.a.effects = ['burning']", "unknown effect `burning`"),
        ("effects.a.stun = true", "`a` needs `seconds`"),
        ("effects.a = { seconds = 1, speed = 5 }", "`speed` must be a number from 0 to 4"),
        ("effects.a = { seconds = 1, max_stacks = 3 }", "`max_stacks` needs a `stacking`"),
        ("effects.a = { seconds = false, damage = 3 }", "`damage` and `heal` are spread over"),
    ]);
}
