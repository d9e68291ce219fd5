//! Every name that a release documented remains.

use pincer_tests::{Server, binary};
use serde_json::Value;

use crate::support::{get, output, parse, pincer, serve};
use crate::{Facts, Release};

#[test]
fn every_documented_name_remains() {
    let (mut names, server) = (Facts::new(), serve(&[]));
    commands(&["pincer"], &mut names);
    commands(&["pincer-bot"], &mut names);
    routes(&server, &mut names);
    for line in server.get("/metrics", "").lines() {
        names.extend(line.strip_prefix("# TYPE ").map(|metric| format!("metric {metric}")));
    }
    game_keys(&parse(&output(&mut pincer(&["schema"]))), &mut names);
    declared("script", &output(&mut pincer(&["schema", "--luau"])), &mut names);
    let response = server.get("/sdk/messages.d.ts", "");
    declared("protocol", response.split_once("\r\n\r\n").unwrap().1, &mut names);
    Release::all().iter().for_each(|release| release.assert_kept("names.txt", &names));
}

/// A command's flags and variables, and those of each command under it.
fn commands(words: &[&str], names: &mut Facts) {
    let help = output(binary(words[0]).args(&words[1..]).arg("--help"));
    let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
    let flags = options.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
    let variables = help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next());
    names.extend(flags.chain(variables).map(|name| format!("{} {name}", words.join(" "))));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for command in listed.map_while(|line| line.split_whitespace().next()) {
        if command != "help" {
            commands(&[words, &[command]].concat(), names);
        }
    }
}

fn routes(server: &Server, names: &mut Facts) {
    for (path, methods) in get(server, "/api/openapi.json")["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys().filter(|key| *key != "parameters");
        names.extend(methods.map(|method| format!("route {} {path}", method.to_uppercase())));
    }
    for route in get(server, "/admin/api")["routes"].as_array().unwrap() {
        let [method, path] = ["method", "path"].map(|key| route[key].as_str().unwrap());
        names.insert(format!("route {method} {path}"));
    }
}

fn game_keys(schema: &Value, names: &mut Facts) {
    let keys = schema["properties"].as_object().into_iter().flatten();
    names.extend(keys.map(|(key, _)| format!("game {key}")));
    match schema {
        Value::Object(members) => members.values().for_each(|inner| game_keys(inner, names)),
        Value::Array(items) => items.iter().for_each(|inner| game_keys(inner, names)),
        _ => {}
    }
}

/// The members and the quoted words of a file of Luau or TypeScript types.
fn declared(sort: &str, types: &str, names: &mut Facts) {
    let is_code = |line: &&str| !line.trim_start().starts_with(['/', '*']);
    for line in types.lines().filter(is_code) {
        let code = line.split("--").next().unwrap();
        let words = code.split([' ', '\t', '(', ')', '{', ',', ';']);
        let words = words.filter(|word| word.ends_with(':') || word.starts_with('"'));
        let words = words.map(|word| word.trim_matches(['"', '?', ':']));
        names.extend(words.filter(|it| !it.contains(']')).map(|word| format!("{sort} {word}")));
    }
}
