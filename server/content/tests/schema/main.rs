//! The JSON Schema of the game file.

#[cfg(feature = "validate-schema")]
mod validator;

use pincer_content::{parse, schema};
use serde_json::Value;

#[test]
fn the_committed_copy_is_fresh() {
    let committed: Value = serde_json::from_str(include_str!("../../game.schema.json")).unwrap();
    assert!(committed == schema(), "run: cargo run -- schema > server/content/game.schema.json");
}

#[test]
fn every_key_has_a_description_and_every_value_a_type() {
    fn check(path: &str, node: &Value) {
        let is_typed = ["type", "const", "anyOf"].iter().any(|word| node.get(word).is_some());
        assert!(is_typed, "the reader never looked at {path}");
        check_keys(path, node);
        let inner = ["items", "anyOf", "additionalProperties"].map(|word| &node[word]);
        let inner = inner
            .into_iter()
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), |it| it));
        inner.filter(|it| it.is_object()).for_each(|it| check(path, it));
    }
    fn check_keys(path: &str, node: &Value) {
        let cases: Vec<_> =
            node["allOf"].as_array().into_iter().flatten().map(|it| &it["then"]).collect();
        cases.iter().for_each(|case| check_keys(path, case));
        for (key, value) in node["properties"].as_object().into_iter().flatten() {
            if *value != false {
                assert!(value["description"].as_str().is_some_and(|it| it.ends_with('.')), "{key}");
                if cases.iter().all(|case| case["properties"].get(key).is_none()) {
                    check(&format!("{path}.{key}"), value);
                }
            }
        }
    }
    check("", &schema());
}

#[test]
fn writing_a_default_out_changes_nothing() {
    let (schema, mut count) = (schema(), 0);
    let start = "maps.main.size = [9, 9]\nmonsters.rat.data = {}\nitems.key.data = {}";
    let summary = |text: &str| {
        let game = parse(text).unwrap();
        format!("{:?}", (game.rules, game.modes, game.reach, game.chat_range, game.keep_position))
    };
    for (prefix, pointer) in [
        ("", ""),
        ("rooms.", "/properties/rooms"),
        ("chat.", "/properties/chat"),
        ("hero.", "/properties/hero"),
        ("monsters.rat.", "/properties/monsters/additionalProperties"),
        ("items.key.", "/properties/items/additionalProperties"),
        ("abilities.strike.", "/properties/abilities/additionalProperties"),
    ] {
        for (key, value) in schema.pointer(pointer).unwrap()["properties"].as_object().unwrap() {
            if let Some(default) = value.get("default") {
                let line = format!("{prefix}{key} = {default}");
                assert_eq!(summary(&format!("{start}\n{line}")), summary(start), "{line}");
                count += 1;
            }
        }
    }
    assert!(count > 40, "{count}");
}
