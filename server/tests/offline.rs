//! The commands that work on files, run as a user runs them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const MAP: &str = "type octile\nheight 3\nwidth 6\nmap\n....@.\n.@@.@.\n....@.\n";

const SCENARIO: &str = r#"
maps.main.grid = """
........
...#....
...#....
........
"""
monsters."<rat>" = { tactic = "chase", hearing = 20 }
spawns = [{ kind = "<rat>", area = [0, 0, 2, 4], count = 2 }]
labels = [{ at = [4, 0.5], text = "</text> & co" }]
scenario = { seconds = 4, heroes = [{ at = [6.5, 1.5] }] }
"#;

/// A folder with some files, in which to run the binary.
struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pincer"));
        command.args(args.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, args: &str) -> Run {
        let output = self.command(args).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code(), out, errors }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

impl Run {
    fn json_lines(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn check_describes_a_map() {
    let report = Folder::with(&[("a.map", MAP)]).run("check a.map --json").json_lines();
    let expected = json!({
        "name": "a", "width": 6, "height": 3, "blocked": 5,
        "walls_from": ["terrain"], "spawns": [], "warnings": [],
    });
    assert_eq!(report, [expected]);
}

#[test]
fn check_passes_a_game_with_a_warning() {
    let game =
        "maps.main.file = 'a.map'\nmonsters.rat = {}\nspawns = [{ kind = 'rat', at = [5.5, 1] }]";
    let folder = Folder::with(&[("a.map", MAP), ("game.toml", game)]);
    let run = folder.run("check game.toml --json");
    let report = &run.json_lines()[0];
    assert_eq!(report["spawns"], json!([{ "kind": "rat", "count": 1, "at": [5.5, 1.0] }]));
    assert_eq!(run.errors, format!("warning: {}\n", report["warnings"][0].as_str().unwrap()));
    assert!(folder.run("check .").out.contains("ok, with 1 warning\n"));
}

#[test]
fn bad_input_has_status_2_and_a_cause() {
    let files =
        [("a.map", MAP), ("bad.toml", "\nveiw = 3"), ("a.toml", SCENARIO), ("a.scen", "1 2")];
    let folder = Folder::with(&files);
    for (args, cause) in [
        ("check bad.toml", "bad.toml:2: unknown key `veiw`; the nearest known key is `view`"),
        ("sim bad.toml", "bad.toml:2: "),
        ("sim dungeon", "there is no [scenario] table"),
        ("sim a.toml --svg no/such.svg", "cannot write to no/such.svg"),
        ("sim a.toml --trace a.toml", "it is the input itself"),
        ("sim a.toml --trace - --svg -", "different places"),
        ("sim a.toml --threads 0", "'--threads <N>': 0 is not in 1..=1024"),
        ("sim a.toml --threads -2", "'--threads <N>': -2 is not in 1..=1024"),
        ("sim a.toml --threads many", "invalid value 'many' for '--threads <N>'"),
        ("path a.map --scen a.scen", "a.scen:1: a row has 9 fields"),
        ("path b.map --scen a.scen", "b.map: no such file"),
    ] {
        let run = folder.run(args);
        assert_eq!((run.status, run.out.as_str()), (Some(2), ""), "{args}");
        assert!(run.errors.contains(cause), "{args}: {}", run.errors);
    }
}

#[test]
fn path_answers_every_row() {
    let trips = ["0 1 3 0", "3 2 3 2", "0 0 5 0", "1 1 0 0", "0 0 -1 0", "99999999999 0 0 0"];
    let scen: String = trips.map(|trip| format!("0 a.map 6 3 {trip} 0\n")).concat();
    let run = Folder::with(&[("a.map", MAP), ("a.scen", &scen)]).run("path a.map --scen a.scen");
    let answers = run.json_lines();
    assert_eq!(answers[0], json!({ "length": 4.0, "path": [[0, 1], [0, 0], [3, 0]] }));
    assert_eq!(answers[1], json!({ "length": 0.0, "path": [[3, 2]] }));
    assert_eq!(answers[2..], vec![json!({ "length": null, "path": [] }); 4]);
}

#[test]
fn a_large_worlds_trace_is_the_same_on_any_number_of_threads() {
    let horde = "maps.main.size = [100, 100]\nmonsters.rat.hearing = 40\n\
                 spawns = [{ kind = 'rat', count = 4200 }]\n\
                 scenario = { seconds = 0.5, heroes = [{ at = [50.5, 50.5] }] }";
    let folder = Folder::with(&[("a.toml", horde)]);
    let [one, three] = [1, 3].map(|n| folder.run(&format!("sim a.toml --trace - --threads {n}")));
    assert!(one.out.lines().count() == 11 && one.out == three.out, "{}", three.errors);
}

#[test]
fn a_trace_has_every_tick_and_depends_on_the_seed_alone() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    let run = folder.run("sim a.toml --trace -");
    let ticks = run.json_lines();
    assert!(ticks.iter().map(|line| line["tick"].as_u64().unwrap()).eq(0..=80));
    assert_eq!(
        (&ticks[0]["entities"][0]["kind"], &ticks[0]["entities"][0]["x"]),
        (&json!("hero"), &json!(6.5))
    );
    assert_ne!(folder.run("sim a.toml --trace - --seed 2").out, run.out);

    let summary = folder.run("sim a.toml --trace a.jsonl --seed 1").out;
    assert_eq!(folder.read("a.jsonl"), run.out);
    let hits = run.out.matches(r#""type":"hit""#).count();
    assert!(
        summary.starts_with(&format!(
            "a: 4 s, 80 ticks, seed 1\n1 hero took {hits} hits, the first at"
        ))
    );
}

#[test]
fn a_reader_may_stop_early() {
    let folder = Folder::with(&[("a.toml", &SCENARIO.replace("seconds = 4", "seconds = 86400"))]);
    let mut command = folder.command("sim a.toml --trace -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(first.starts_with(r#"{"tick":0,"#));
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_picture_shows_what_happened_and_keeps_text_as_text() {
    let folder = Folder::with(&[("a.toml", SCENARIO)]);
    assert_eq!(folder.run("sim a.toml --svg a.svg").status, Some(0));
    let text = folder.read("a.svg");
    let picture = roxmltree::Document::parse(&text).unwrap();
    let words: Vec<_> = picture.descendants().filter_map(|node| node.text()).collect();
    for word in ["</text> & co", "<rat> 2", "hero 1", "chase", "hit", "4 s"] {
        assert!(words.contains(&word), "{word} is missing");
    }
    assert!(!words.contains(&"flee"));
    let walls = picture.descendants().find(|node| node.attribute("class") == Some("wall"));
    assert_eq!(walls.unwrap().attribute("d"), Some("M3 1h1v2h-1z"));
}

#[test]
fn check_says_what_it_took_from_a_tiled_map_and_draws_it() {
    let map = r#"<map width="3" height="1" tilewidth="8" tileheight="8">
        <layer name="collision"><data encoding="csv">0,0,1</data></layer>
        <objectgroup name="spawns"><object x="4" y="4"/></objectgroup></map>"#;
    let folder = Folder::with(&[("a.tmx", map)]);
    let report: Value = serde_json::from_str(&folder.run("check a.tmx --json").out).unwrap();
    assert_eq!(report["walls_from"], json!(["tile layer `collision`"]));
    assert_eq!(report["spawns"], json!([{"kind": "hero", "count": 1, "at": [0.5, 0.5]}]));
    let picture = folder.run("check a.tmx --svg -").out;
    assert!(picture.contains("M2 0h1v1h-1z") && picture.contains("<title>hero"), "{picture}");
}

const TWO_MAPS: &str = r#"
maps.main.size = [8, 4]
maps."<cave>".grid = "..#"
modes.duel = { maps = ["<cave>"], max_heroes = 2, keep_alive = true }
classes.mage = {}
items.coin = {}
spawns = [{ kind = "coin", at = [3.5, 1.5] }, { kind = "coin", map = "<cave>" }]
zones = [{ name = "pool & co", area = [0, 0, 2, 2] }]
portals = [{ name = "down", area = [7, 0, 1, 1], to = "<cave>" }]
scenario = { seconds = 2, heroes = [{ at = [1.5, 1.5], walk = [[5, 1.5]] }] }
"#;

#[test]
fn check_reports_and_draws_every_map() {
    let folder = Folder::with(&[("a.toml", TWO_MAPS)]);
    let report = &folder.run("check a.toml --json").json_lines()[0];
    assert_eq!((&report["width"], &report["maps"][1]["blocked"]), (&json!(8), &json!(1)));
    let portal = json!({ "name": "down", "area": [7.0, 0.0, 1.0, 1.0], "to": "<cave>" });
    assert_eq!(report["maps"][0]["portals"], json!([portal]));
    assert_eq!(report["modes"][1], json!({ "name": "duel", "maps": ["<cave>"], "max_heroes": 2 }));

    let text = folder.run("check a.toml --svg a.svg").out;
    for row in [
        "mode      duel: up to 2 heroes, on <cave>; stays open when empty\n",
        "classes   mage\n",
        "portals   down to <cave>\nzones     pool & co\n",
        "map       <cave>: 3 x 1, 1 wall tile, 0 doors\n",
        "monsters  none\nitems     1 coin\n",
    ] {
        assert!(text.contains(row), "{text}");
    }
    let picture = folder.read("a.svg");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let words: Vec<_> = picture.descendants().filter_map(|node| node.text()).collect();
    for word in ["main", "<cave>", "to <cave>", "pool & co", "coin", "portal", "zone"] {
        assert!(words.contains(&word), "{word} is missing");
    }
}

#[test]
fn a_new_game_is_valid_and_nothing_is_ever_overwritten() {
    let folder = Folder::with(&[("notes.txt", "mine")]);
    assert_eq!(folder.run("new games/one").status, Some(0));
    let check = folder.run("check games/one");
    assert!(check.out.starts_with("one: ok\n") && check.errors.is_empty(), "{}", check.errors);
    assert!(folder.read("games/one/game.toml").starts_with("#:schema ./game.schema.json\n"));
    assert_eq!(folder.read("games/one/game.schema.json"), folder.run("schema").out);
    assert_eq!(folder.read("games/one/pincer.d.luau"), folder.run("schema --luau").out);

    fs::write(folder.0.path().join("games/one/main.luau"), "-- Mine.").unwrap();
    for (args, cause) in [("new games/one", "is not empty"), ("new notes.txt", "cannot use")] {
        let run = folder.run(args);
        assert!(run.status == Some(2) && run.errors.contains(cause), "{}", run.errors);
    }
    assert_eq!(folder.read("games/one/main.luau"), "-- Mine.");
    fs::create_dir(folder.0.path().join("empty")).unwrap();
    assert_eq!(folder.run("new empty").status, Some(0));
}

#[test]
fn a_scenario_runs_on_the_heroes_map_with_its_items() {
    let ticks = Folder::with(&[("a.toml", TWO_MAPS)]).run("sim a.toml --trace -").json_lines();
    let coin = &ticks[0]["entities"][1];
    assert_eq!((&coin["kind"], &coin["item"]), (&json!("item"), &json!("coin")));
    assert_eq!(ticks[40]["entities"].as_array().unwrap().len(), 1);
}

#[test]
fn check_compiles_and_tries_the_scripts() {
    let game = "script = 'main.luau'\nmaps.main.size = [4, 4]";
    let run = |module: &str| {
        let files = [("game.toml", game), ("main.luau", "require('./a')"), ("a.luau", module)];
        Folder::with(&files).run("check .")
    };
    assert!(
        run("\u{feff}-- Fine.\r\nreturn {}\r\n").out.contains("script    main.luau, 1 module\n")
    );
    for module in ["\nlocal = 1", "\nerror('no')", "\npincer.on.dath(print)", "\nwhile true do end"]
    {
        let Run { status, out, errors } = run(module);
        assert_eq!((status, out.as_str()), (Some(2), ""), "{module}");
        assert!(errors.contains("a.luau:2"), "{errors}");
    }
}

#[test]
fn check_refuses_each_listener_that_could_never_be_called() {
    let game = "script = 'main.luau'\nmaps.main.size = [4, 4]\nmonsters.wolf = {}";
    let script = "pincer.on.death('wofl', print)\npincer.on.portal('down', print)";
    let run = Folder::with(&[("game.toml", game), ("main.luau", script)]).run("check .");
    assert_eq!((run.status, run.out.as_str()), (Some(2), ""));
    for part in ["main.luau:1", "the nearest is \"wolf\"", "main.luau:2", "no portal \"down\""] {
        assert!(run.errors.contains(part), "{}", run.errors);
    }
}

const POND: &str = r#"<map width="6" height="4" tilewidth="16" tileheight="16">
<objectgroup name="Walls"><object x="32" width="4" height="32"/></objectgroup>
<objectgroup name="Water"><object x="64" width="16" height="48"/></objectgroup></map>"#;

#[test]
fn check_lists_what_it_left_and_draws_terrain_and_fine_walls() {
    let game =
        "maps.main.file = 'a.tmx'\n[terrain.water]\nlook.color = '\"><script>'\nblocks = ['walk']";
    let folder = Folder::with(&[("a.tmx", POND), ("a.toml", game)]);
    let (bare, advice) = (folder.run("check a.tmx").out, "[terrain.water]\nblocks = [\"walk\"]");
    assert!(
        bare.contains("unused    object layer `Water`, on line 3")
            && bare.contains("[terrain.water]")
    );
    let bare = &folder.run("check a.tmx --json").json_lines()[0];
    assert_eq!(
        bare["unused"],
        json!([{ "what": "object layer `Water`", "line": 3, "use": advice }])
    );
    assert_eq!((&bare["blocked"], &bare["cells_per_tile"]), (&json!(2), &json!(4)));

    let whole = &folder.run("check a.toml --json --svg a.svg").json_lines()[0];
    assert_eq!((&whole["blocked"], &whole["unused"]), (&json!(5), &Value::Null));
    assert_eq!(
        whole["terrain"],
        json!([{ "name": "water", "tiles": 3, "from": ["object layer `Water`"] }])
    );
    let picture = folder.read("a.svg");
    for part in [r#"scale(25)" d="M8 0h1v8h-1z""#, r#"scale(100)" d="M4 0h1v3h-1z""#, ">water<"] {
        assert!(picture.contains(part) && !picture.contains("<script"), "{part} in {picture}");
    }
}

#[test]
fn path_knows_terrain_fine_walls_and_hexagons() {
    let mud = "terrain.mud.speed = 0.1\nmonsters.bat.crosses = ['mud']\n\
        maps.main = { legend.m = 'mud', grid = \".m.\\n...\" }";
    let hex = "maps.main = { tiling = 'hex', grid = \".#.\\n...\" }";
    let scen = "0 a.map 3 2 0 0 2 0 0\n";
    let folder =
        Folder::with(&[("mud.toml", mud), ("hex.toml", hex), ("a.tmx", POND), ("a.scen", scen)]);
    let answer =
        |map: &str| folder.run(&format!("path {map} --scen a.scen")).json_lines().remove(0);
    assert_eq!(answer("mud.toml")["path"], json!([[0, 0], [1, 1], [2, 0]]));
    assert_eq!(answer("mud.toml --kind bat"), json!({ "length": 2.0, "path": [[0, 0], [2, 0]] }));
    assert_eq!(
        answer("hex.toml"),
        json!({ "length": 3.0, "path": [[0, 0], [0, 1], [1, 1], [2, 0]] })
    );
    let round_the_post = answer("a.tmx")["length"].as_f64().unwrap();
    assert!((4.5..6.0).contains(&round_the_post), "{round_the_post}");
    assert!(
        folder.run("path mud.toml --scen a.scen --kind cat").errors.contains("valid: hero, bat")
    );
}

#[test]
fn a_new_games_tests_pass_until_its_script_is_broken() {
    let folder = Folder::with(&[("a.map", MAP)]);
    folder.run("new game");
    let write = |name: &str, text: &str| fs::write(folder.0.path().join(name), text).unwrap();
    let run = folder.run("test game");
    assert!(run.status == Some(0) && run.out.contains("3 passed, 0 failed"), "{}", run.out);

    write("game/main.luau", &folder.read("game/main.luau").replace("+ worth", "+ 2 * worth"));
    let run = folder.run("test game");
    let failure = "main.test.luau:12: gold: expected 1, but got 2";
    assert!(run.status == Some(1) && run.out.contains(failure), "{}", run.out);
    assert_eq!(folder.run("test game --only WELL").status, Some(0));
    write("game/broken.test.luau", "\u{feff}-- Half written.\r\ntest(");
    let run = folder.run("test game --only well");
    assert!(run.status == Some(1) && run.out.contains("broken.test.luau:2:"), "{}", run.out);

    write("game/main.luau", "require('./main.test')");
    for (args, cause) in [("check game", "there is no module"), ("test a.map", "has no tests")] {
        let run = folder.run(args);
        assert!(run.status == Some(2) && run.errors.contains(cause), "{}", run.errors);
    }
}
