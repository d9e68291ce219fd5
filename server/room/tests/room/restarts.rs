//! The games that are shipped, restarted again and again in the midst of play.

use std::path::Path;
use std::sync::Arc;

use pincer_protocol::{Angle, EntityId, Input, TILE};
use pincer_room::{Blueprint, Command, Image, Opening, Options, Output, Room, SeatId};
use serde_json::Value;

use crate::table::{ADA, BOB, entrant};

const ON_TILES: [&str; 2] = ["examples/hexes", "examples/tiles"];
const RESTARTS: u32 = 16;
/// It shares no factor with the rhythms of a game, so restarts fall at all sorts of moments.
const TICKS_BETWEEN: u32 = 37;

/// A game, and the same with a comment added to its game file.
fn versions(folder: &str) -> [Arc<Blueprint>; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let game = pincer_content::load(Some(&folder)).unwrap();
    let mut files = serde_json::to_value(&game.files).unwrap();
    let text = &mut files["texts"]["game.toml"];
    *text = format!("{}\n# Changed.", text.as_str().unwrap()).into();
    let changed = pincer_content::load_recorded(&serde_json::from_value(files).unwrap()).unwrap();
    [game, changed].map(|it| Blueprint::new(it.into(), Options::default()).unwrap().into())
}

/// Each hero wanders, presses buttons, and uses every ability.
fn play(room: &mut Room) {
    let abilities = room.blueprint().ability_names().len() as u32;
    for _ in 0..TICKS_BETWEEN {
        let seq = room.tick() + 1;
        for seat @ SeatId(number) in [ADA, BOB] {
            let turn = (seq / 25 + number as u32).wrapping_mul(25_033) as u16;
            let mut input = Input::new(seq, Angle(turn).offset(TILE));
            (input.ability, input.buttons) = (Some((seq % abilities) as u16), seq / 40 % 2);
            room.apply(Command::Input { seat, input });
        }
        room.step(|_| {});
        for output in room.take_outputs() {
            assert!(!matches!(output, Output::Log { is_error: true, .. }), "{output:?}");
        }
    }
}

/// Notes the path of each value that differs.
fn compare(before: &Value, after: &Value, path: String, differences: &mut Vec<String>) {
    match (before, after) {
        (Value::Object(one), Value::Object(other)) if one.keys().eq(other.keys()) => {
            one.iter().for_each(|(key, it)| {
                compare(it, &other[key], format!("{path}.{key}"), differences);
            });
        }
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            for (index, (one, other)) in one.iter().zip(other).enumerate() {
                compare(one, other, format!("{path}[{index}]"), differences);
            }
        }
        _ if before == after => {}
        // Bolts and areas get new ids.
        _ if path.ends_with(".last_id") && before.as_u64() < after.as_u64() => {}
        // A body that is between two tiles comes back on one.
        _ if ON_TILES.iter().any(|it| path.starts_with(it)) && path.contains(".at[") => {
            assert!((before.as_f64().unwrap() - after.as_f64().unwrap()).abs() < 0.6, "{path}");
        }
        _ => differences.push(format!("{path}: {before} became {after}")),
    }
}

/// What an image says of the room, but for its luck and the fields of dead monsters.
fn contents(room: &mut Room) -> Value {
    let mut contents = room.image().unwrap().as_str().parse::<Value>().unwrap()["room"].take();
    contents["seed"].take();
    let maps = contents["maps"].as_array().unwrap().iter();
    let entities = maps.flat_map(|it| it["world"]["entities"].as_array().unwrap());
    let ids = Vec::from_iter(entities.map(|it| it["id"].clone()));
    contents["metadata"]["entities"].as_array_mut().unwrap().retain(|it| ids.contains(&it[0]));
    contents
}

/// Each hero's id, class, map and saved table.
fn heroes(room: &mut Room) -> Vec<(EntityId, Option<String>, String, String)> {
    let (image, characters) = (room.image().unwrap(), room.characters());
    image
        .seats()
        .zip(characters)
        .map(|(seat, (_, it))| (seat.hero, it.class, it.map, it.data))
        .collect()
}

fn assert_survives(folder: &str) {
    let versions = versions(folder);
    for mode in &versions[0].game().modes {
        assert!(mode.persist, "{}", mode.name);
        let opening = Opening { mode: mode.name.clone(), seed: 1, ..Opening::default() };
        let mut room = Room::new(versions[0].clone(), opening);
        for (seat, name) in [(ADA, "ada"), (BOB, "bob")] {
            let mut classes =
                versions[0].game().rules.kinds.iter().filter(|it| it.hero().is_some());
            let mut entrant = entrant(name);
            entrant.class = classes.next_back().filter(|_| seat == BOB).map(|it| it.name.clone());
            room.apply(Command::Join { seat, entrant: entrant.into() });
        }
        for restart in 0..RESTARTS {
            play(&mut room);
            // Every fourth brings the other version.
            let next = &versions[(restart as usize + 1) / 4 % 2];
            let (is_same, before) = (Arc::ptr_eq(next, room.blueprint()), contents(&mut room));
            let (image, seated) = (room.image().unwrap(), heroes(&mut room));
            let image = Image::parse(image.as_str()).unwrap();
            room = Room::restore(next.clone(), image.opening(), &image).unwrap();

            let mut differences = Vec::new();
            if is_same {
                compare(
                    &before,
                    &contents(&mut room),
                    format!("{folder} {}", mode.name),
                    &mut differences,
                );
            }
            assert_eq!(differences, [""; 0], "at restart {restart}");
            assert_eq!(heroes(&mut room), seated);
            [ADA, BOB].into_iter().for_each(|seat| room.apply(Command::Resume { seat }));
        }
        play(&mut room);
    }
}

macro_rules! games {
    ($($game:ident in $folder:literal),*) => {$(
        #[test]
        fn $game() {
            assert_survives(concat!($folder, "/", stringify!($game)));
        }
    )*};
}

games!(arena in "examples", hexes in "examples", survivors in "examples", tiles in "examples");
games!(town in "examples", game in "server/src/cli/new");
games!(dungeon in "server/content/games", classics in "server/content/games");
