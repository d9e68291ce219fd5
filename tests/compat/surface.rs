//! What operators' scripts rely on: flags, variables, the commands' JSON, routes and metrics.

use pincer_tests::{Client, Form, Server, binary, eventually};
use serde_json::{Value, json};

use crate::facts::{Detail, Facts};
use crate::{Release, call, http, output, parse, pincer};

pub(crate) fn freeze(release: &Release) {
    flags().freeze(release, "flags.txt");
    outputs(release).freeze(release, "outputs.txt");
    let (routes, metrics) = routes_and_metrics(release);
    for route in listed_routes(&release.serve(&[])) {
        assert!(routes.has_any(&format!("{route} ")), "add {route} to `routes_and_metrics`");
    }
    routes.freeze(release, "routes.txt");
    metrics.freeze(release, "metrics.txt");
}

#[test]
fn every_command_flag_and_variable_remains() {
    let flags = flags();
    Release::all().iter().for_each(|release| flags.assert_keeps(release, "flags.txt"));
}

#[test]
fn commands_print_all_that_they_did() {
    for release in Release::all() {
        outputs(&release).assert_keeps(&release, "outputs.txt");
    }
}

#[test]
fn every_route_and_metric_remains() {
    for release in Release::all() {
        let (routes, metrics) = routes_and_metrics(&release);
        routes.assert_keeps(&release, "routes.txt");
        metrics.assert_keeps(&release, "metrics.txt");
    }
}

fn flags() -> Facts {
    let mut facts = Facts::default();
    note_help(&["pincer"], &mut facts);
    note_help(&["pincer-bot"], &mut facts);
    facts
}

/// Reads the help of a command, and of each that is under it.
fn note_help(words: &[&str], facts: &mut Facts) {
    let help = output(binary(words[0]).args(&words[1..]).arg("--help"));
    let command = words.join(" ");
    facts.note(&command);
    let (mut heading, mut argument) = ("", "");
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        let mut parts = line.split_whitespace().skip_while(|part| part.ends_with(','));
        let first = parts.next().unwrap_or_default();
        // What is indented further describes the entry above it.
        let is_entry = line.len() - line.trim_start().len() <= 6;
        if !line.starts_with(' ') {
            heading = line;
        } else if is_entry && heading == "Commands:" && first != "help" {
            note_help(&[words, &[first]].concat(), facts);
        } else if is_entry && heading == "Arguments:" {
            argument = "ARGUMENT";
        } else if is_entry && first.starts_with("--") && heading != "Examples:" {
            argument = first;
            let takes_value = parts.next().is_some_and(|next| next.starts_with('<'));
            facts.note(format!("{command} {first}{}", if takes_value { " VALUE" } else { "" }));
        }
        if let Some((_, rest)) = line.split_once("[env: ") {
            let variable = rest.split(['=', ']']).next().unwrap();
            facts.note(format!("{command} {argument} is also {variable}"));
        }
    }
}

fn outputs(release: &Release) -> Facts {
    let mut facts = Facts::default();
    let mut note = |name, command: &mut std::process::Command, detail| {
        let printed = output(command.current_dir(release.file("game")));
        for value in serde_json::Deserializer::from_str(&printed).into_iter() {
            facts.note_json(name, &value.unwrap(), detail);
        }
    };
    note("check", &mut pincer(&["check", ".", "--json"]), Detail::Types(&[]));
    note("sim", &mut pincer(&["sim", ".", "--trace", "-"]), Detail::Types(&[]));
    let path = ["path", "maps/wood.map", "--scen", "maps/wood.map.scen"];
    note("path", &mut pincer(&path), Detail::Types(&["length"]));
    let server = release.serve(&[]);
    let play = ["--bots", "1", "--duration", "1", "--timeout", "60", "--style", "wander", "--json"];
    // Its speed, and which of its figures are null, depend on the machine.
    let play = play.into_iter().chain(["--min-snapshots", "0", "--max-ack-p99", "60000"]);
    note("pincer-bot", binary("pincer-bot").arg(server.url()).args(play), Detail::Names);
    facts.retain(|fact| !fact.starts_with("check.warnings["));
    facts
}

fn routes_and_metrics(release: &Release) -> (Facts, Facts) {
    let server = release.serve(&[]);
    let client = Client::try_join(&server, Form::Json, json!({"class": "mage"})).unwrap();
    let (room, player) = (client.welcome.room.clone(), client.welcome.player.clone());
    eventually("the console's first sample", || {
        call(&server, "GET /admin/api/status", &Value::Null)["history"].get(0).cloned()
    });

    let mut routes = Facts::default();
    let mut visit = |route: &str, body: Value| {
        let (head, body) = http(&server, &route.replace("{code}", &room), &body);
        let status = head.split(' ').nth(1).unwrap();
        let header = head.lines().find_map(|line| line.strip_prefix("content-type: "));
        let content_type = header.unwrap_or_default().split(';').next().unwrap();
        routes.note(format!("{route} gives {status} {content_type}"));
        if content_type == "application/json" && !route.contains("openapi") {
            routes.note_json(&format!("{route} "), &parse(&body), Detail::Types(&[]));
        }
    };
    visit("POST /admin/api/ban", json!({"player": "user:eve", "reason": "why", "seconds": 600}));
    let pages = "/ /play/ /sdk/index.js /healthz /readyz /metrics /admin";
    let api = "/api/game /api/rooms /api/rooms?mode=stage&limit=1&after=0 /api/rooms/{code} \
               /api/rooms/NOSUCH /api/openapi.json";
    let admin = "/admin/api /admin/api/status /admin/api/rooms /admin/api/players \
                 /admin/api/players?room={code}&search=ada /admin/api/bans /admin/api/pass";
    for path in [pages, api, admin].into_iter().flat_map(str::split_whitespace) {
        visit(&format!("GET {path}"), Value::Null);
    }
    visit("POST /api/rooms", json!({"mode": "stage", "private": false, "key": "a long key"}));
    visit("POST /admin/api/unban", json!({"player": "user:eve"}));
    visit("POST /admin/api/announce", json!({"text": "Hello"}));
    visit("POST /admin/api/reload", Value::Null);
    visit("POST /admin/api/kick", json!({"player": player, "reason": "why"}));
    client.ending();
    let metrics = metrics(&server);
    visit("POST /admin/api/drain", Value::Null);
    (routes, metrics)
}

/// The routes that the server itself lists.
fn listed_routes(server: &Server) -> Vec<String> {
    let mut routes = Vec::new();
    let api = call(server, "GET /api/openapi.json", &Value::Null);
    for (path, methods) in api["paths"].as_object().unwrap() {
        let path = if path.starts_with("/api") { path.clone() } else { format!("/api{path}") };
        let methods = methods.as_object().unwrap().keys().filter(|key| *key != "parameters");
        routes.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
    }
    for route in call(server, "GET /admin/api", &Value::Null)["routes"].as_array().unwrap() {
        routes.push([&route["method"], &route["path"]].map(|it| it.as_str().unwrap()).join(" "));
    }
    routes
}

/// Each family's type, and each series' name and labels. A connection must have had an error.
fn metrics(server: &Server) -> Facts {
    let text = eventually("an error to be counted", || {
        Some(http(server, "GET /metrics", &Value::Null).1).filter(|it| it.contains("errors_total{"))
    });
    let mut facts = Facts::default();
    for line in text.lines() {
        if let Some((name, sort)) = line.strip_prefix("# TYPE ").and_then(|it| it.split_once(' ')) {
            facts.note(format!("{name} is a {sort}"));
        } else if line.starts_with("pincer_") {
            let series = line.split(' ').next().unwrap();
            let mut parts = series.split(['{', ',']);
            let name = parts.next().unwrap();
            facts.note(name);
            for label in parts {
                facts.note(format!("{name} has the label {}", label.split('=').next().unwrap()));
            }
        }
    }
    facts
}
