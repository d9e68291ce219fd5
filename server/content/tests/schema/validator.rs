//! The JSON Schema agrees with the reader, as an independent validator sees it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pincer_content::{load, parse, schema};
use serde_json::Value;

/// Has every sort of table, and every way of writing a value that has several.
const SAMPLE: &str = include_str!("../sample.toml");

fn validate(game: &str) -> Result<(), String> {
    static COMPILED: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("urn:game", schema()).unwrap();
        // This also checks it against the meta-schema of its draft.
        let index = compiler.compile("urn:game", &mut schemas).unwrap();
        (schemas, index)
    });
    let game: Value = toml::from_str(game).map_err(|error| error.to_string())?;
    COMPILED.0.validate(&game, COMPILED.1).map_err(|error| format!("{error:#}"))
}

fn game_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir()
            && !name.starts_with(['.'])
            && !["target", "node_modules"].contains(&&*name)
        {
            game_files(&path, found);
        } else if name.ends_with(".toml")
            && toml::from_str::<toml::Table>(&fs::read_to_string(&path).unwrap())
                .is_ok_and(|table| table.contains_key("maps"))
        {
            found.push(path);
        }
    }
}

#[test]
fn every_game_file_in_the_repository_is_valid() {
    let mut files = Vec::new();
    game_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), &mut files);
    assert!(files.len() > 20, "{files:?}");
    for file in files {
        load(Some(&file)).unwrap();
        let outcome = validate(&fs::read_to_string(&file).unwrap());
        outcome.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    }
}

#[test]
fn what_the_reader_refuses_for_its_form_the_schema_refuses() {
    for line in [
        "veiw = 3",
        "tick_rate = 121",
        "tick_rate = 2.5",
        "rewind = 2",
        "script = 1",
        "hero.respawn = true",
        "hero.at = [1]",
        "hero.gait = 'hop'",
        "hero.abilities = ['strike', 'strike']",
        "classes.mage.sight = 3",
        "look.color = [1]",
        "data = 1",
        "monsters.rat.tactic = 'flank'",
        "monsters.rat.tactic = { lead = true }",
        "monsters.rat.tactic = { type = 'kite', lead = true }",
        "monsters.rat.gait = { type = 'hop', height = 17 }",
        "monsters.rat.drops = [{ chance = 1 }]",
        "abilities.strike.pierce = 1",
        "abilities.strike.shape = 'box'",
        "abilities.strike = { shape = 'dash', speed = 101 }",
        "abilities.strike.effects = [{ type = 'slow', amount = 1, seconds = 1 }]",
        "items.key.pickup = 'grab'",
        "modes.arena.keep_alive = 'yes'",
        "modes.arena.maps = 3",
        "modes.arena.maps.pit.size = [0, 1]",
        "maps.cave = { size = [1, 1], grid = '.' }",
        "zones = [{ area = [0, 0, 1, 1] }]",
        "portals = [{ area = [0, 0, 1, 1], to_at = [1, 1], to_zone = 'a' }]",
        "scenario.heroes = [{ at = [1, 1], loop = 1 }]",
    ] {
        let game = format!("maps.main.size = [9, 9]\n{line}");
        assert!(parse(&game).is_err(), "the reader accepts {line}");
        assert!(validate(&game).is_err(), "the schema accepts {line}");
    }
}

/// Gives each value of the sample in turn many odd values.
#[test]
fn the_two_agree_on_each_change_to_a_sample() {
    const VALUES: &str = "0 -1 0.5 7 361 1e39 true false '' 'main' [] [1,2] [[],0] {} {a=1}";
    /// How the messages start for what a schema can tell with no knowledge of the rest of the game.
    const FAULTS_OF_FORM: [&str; 4] = ["must be", "unknown key", "needs `", "not both"];
    let lines: Vec<_> = SAMPLE.lines().collect();
    let (mut accepted, mut refused) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        let Some((key, _)) = line.split_once(" = ") else { continue };
        for value in VALUES.split(' ') {
            let changed = format!("{key} = {value}");
            let game = [&lines[..index], &[&changed], &lines[index + 1..]].concat().join("\n");
            match parse(&game) {
                Ok(_) => {
                    validate(&game).unwrap_or_else(|error| panic!("{changed}: {error}"));
                    accepted += 1;
                }
                Err(error) => {
                    assert!(error.problems.iter().all(|it| it.line.is_some()), "{error}");
                    let message = &error.problems[0].message;
                    let is_of_form = FAULTS_OF_FORM.iter().any(|words| message.contains(words));
                    if is_of_form && !message.contains("off the map") && !message.contains("mode") {
                        assert!(validate(&game).is_err(), "{changed}: {error}");
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 100 && refused > 500, "{accepted} and {refused}");
}
