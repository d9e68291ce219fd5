//! A release's game loads as it did, and its script's calls and hooks work.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pincer_tests::{Client, Form, eventually};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::facts::{Detail, Facts};
use crate::{Release, call, copy_folder, drain, output, parse, pincer, serve};

pub(crate) fn freeze(release: &Release) {
    let game = toml::from_str(&release.read("game/game.toml")).unwrap();
    let mut unused = BTreeSet::new();
    find_unused(&parse(&output(&mut pincer(&["schema"]))), &[&game], "", &mut unused);
    assert!(unused.is_empty(), "add these to the release's game.toml: {unused:#?}");
    as_loaded(release).freeze(release, "game.txt");

    let recordings = TempDir::new().unwrap();
    let Tour { room, unused } = take_tour(release, recordings.path());
    assert_eq!(unused, json!([]), "add these to the release's tour.luau or hooks.luau");
    let mut files = fs::read_dir(&recordings).unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|file| file.to_string_lossy().contains(&room)).unwrap();
    crate::recording::freeze(release, &file);
}

#[test]
fn the_game_has_the_walls_spawns_and_modes_that_it_had() {
    for release in Release::all() {
        as_loaded(&release).assert_keeps(&release, "game.txt");
    }
}

#[test]
fn the_script_makes_every_call_and_hears_every_hook() {
    for release in Release::all() {
        take_tour(&release, TempDir::new().unwrap().path());
    }
}

fn as_loaded(release: &Release) -> Facts {
    let mut report = parse(&output(pincer(&["check", "--json"]).arg(release.file("game"))));
    let mut facts = Facts::default();
    for mut map in report["maps"].as_array().unwrap().clone() {
        // Words for people.
        map.as_object_mut().unwrap().remove("walls_from");
        facts.note_json(map["name"].as_str().unwrap(), &map, Detail::Values);
    }
    for key in ["modes", "classes", "scripts"] {
        facts.note_json(key, &report[key].take(), Detail::Values);
    }
    facts
}

/// Finds the keys of a schema that none of `values` has.
fn find_unused(schema: &Value, values: &[&Value], path: &str, unused: &mut BTreeSet<String>) {
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let members = Vec::from_iter(values.iter().filter_map(|value| value.get(key)));
        if members.is_empty() {
            unused.insert(format!("{path}.{key}"));
        }
        find_unused(inner, &members, &format!("{path}.{key}"), unused);
    }
    if let Some(inner) = schema.get("additionalProperties") {
        let tables = values.iter().filter_map(|value| value.as_object());
        let members = Vec::from_iter(tables.flat_map(|table| table.values()));
        find_unused(inner, &members, &format!("{path}.*"), unused);
    }
    if let Some(inner) = schema.get("items") {
        let items = Vec::from_iter(values.iter().filter_map(|value| value.as_array()).flatten());
        find_unused(inner, &items, &format!("{path}[]"), unused);
    }
    let lists = ["allOf", "anyOf", "oneOf"].map(|key| schema[key].as_array());
    for inner in lists.into_iter().flatten().flatten().chain(schema.get("then")) {
        find_unused(inner, values, path, unused);
    }
}

struct Tour {
    room: String,
    /// The names of the API that the script has left alone.
    unused: Value,
}

/// Plays the client's part in `tour.luau`, which does the checking.
fn take_tour(release: &Release, recordings: &Path) -> Tour {
    let game = TempDir::new().unwrap();
    copy_folder(&release.file("game"), game.path());
    let flags = ["--watch", "--grace", "600", "--record", recordings.to_str().unwrap()];
    let server = serve(game.path(), &flags);
    let join = |fields| Client::try_join(&server, Form::Json, fields).unwrap();

    let mut ada = join(json!({"mode": "tour", "class": "mage", "data": {"n": 1}}));
    let room = ada.welcome.room.clone();
    ada.say(r#"{"type": "request", "id": 1, "name": "call", "data": {"n": 1}}"#);
    let mut messages = Vec::new();
    let reply = loop {
        match ada.message() {
            message if message["type"] == "reply" => break message,
            message => messages.push(message["name"].clone()),
        }
    };
    assert_eq!(reply["error"], Value::Null);
    assert_eq!(messages, ["greeting", "one", "near", "all"]);
    let trader = &reply["data"]["trader"];
    ada.say(&json!({"type": "interact", "target": trader}).to_string());
    ada.say(r#"{"type": "chat", "text": "hello", "to": "near"}"#);
    ada.tell("wave", json!({"n": 1}));
    assert_eq!(ada.ask("fight", Value::Null), "risen");
    eventually("the portal", || {
        ada.play(1, &json!({"move": [1, 0], "buttons": 1}));
        (ada.welcome.map.name == "cellar").then_some(())
    });

    let guest = join(json!({"room": room, "class": "ranger"}));
    ada.ask("dismiss the guest", Value::Null);
    assert_eq!(guest.ending().0, "kicked");

    let resume = json!({"resume": ada.welcome.resume});
    drop(ada);
    eventually("the hero to be away", || {
        let players = call(&server, "GET /admin/api/players", &Value::Null);
        (players["players"][0]["away"] == true).then_some(())
    });
    let mut ada = join(resume);
    fs::write(game.path().join("new.luau"), "").unwrap();
    ada.expect("welcome");

    let mut unheard = Value::Null;
    for _ in 0..600 {
        unheard = ada.ask("unheard", Value::Null);
        if unheard == json!([]) {
            break;
        }
    }
    assert_eq!(unheard, json!([]), "these hooks, or fields of their events, never came");
    let unused = ada.ask("unused", Value::Null);

    ada.tell("move on", Value::Null);
    assert_eq!(ada.expect("welcome")["mode"], "museum");
    assert_eq!(ada.ending().0, "room_closed");
    let log = server.log();
    assert!(log.contains("on tour") && !log.contains(".luau"), "a listener has failed:\n{log}");
    drain(server);
    Tour { room, unused }
}
