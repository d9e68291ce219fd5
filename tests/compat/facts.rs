//! What a release was seen to do, as lines of text. A later one may add lines, but must lose none.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Release;

/// Lines such as `welcome.map.width: number` and `reply.data.x = 2.5`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts(BTreeSet<String>);

/// How much of some JSON is promised.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    /// Its fields.
    Names,
    /// Those and their types, and the values under these keys.
    Types(&'static [&'static str]),
    /// Its values.
    Values,
}

impl Facts {
    pub(crate) fn note(&mut self, fact: impl Into<String>) {
        self.0.insert(fact.into());
    }

    pub(crate) fn note_json(&mut self, path: &str, value: &Value, detail: Detail) {
        match (value, detail) {
            (Value::Object(members), _) => {
                for (key, member) in members {
                    let detail = match detail {
                        Detail::Types(exact) if exact.contains(&key.as_str()) => Detail::Values,
                        _ => detail,
                    };
                    let path = format!("{path}.{key}");
                    if matches!(detail, Detail::Names) || member.is_null() || member.is_array() {
                        self.note(&path);
                    }
                    self.note_json(&path, member, detail);
                }
            }
            (Value::Null, _) | (_, Detail::Names) => {}
            (Value::Array(items), Detail::Values) => {
                for (index, item) in items.iter().enumerate() {
                    self.note_json(&format!("{path}[{index}]"), item, detail);
                }
            }
            (Value::Array(items), _) => {
                for item in items {
                    let sort = item["type"].as_str().unwrap_or_default();
                    self.note_json(&format!("{path}[{sort}]"), item, detail);
                }
            }
            // 2 and 2.0 are the same.
            (Value::Number(number), Detail::Values) => {
                self.note(format!("{path} = {}", number.as_f64().unwrap()));
            }
            (_, Detail::Values) => self.note(format!("{path} = {value}")),
            (Value::Number(_), _) => self.note(format!("{path}: number")),
            (Value::String(_), _) => self.note(format!("{path}: string")),
            (Value::Bool(_), _) => self.note(format!("{path}: boolean")),
        }
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0.retain(|fact| is_kept(fact));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn has_any(&self, prefix: &str) -> bool {
        self.0.iter().any(|fact| fact.starts_with(prefix))
    }

    /// Those that `now` lacks. A field that was null is kept by a value of any type.
    pub(crate) fn lost_in(&self, now: &Self) -> Vec<&str> {
        let has_value =
            |path: &str| [":", " =", "."].iter().any(|end| now.has_any(&format!("{path}{end}")));
        let is_lost = |fact: &&String| !now.0.contains(*fact) && !has_value(fact);
        self.0.iter().filter(is_lost).map(String::as_str).collect()
    }

    pub(crate) fn freeze(&self, release: &Release, file: &str) {
        release.write(file, &String::from_iter(self.0.iter().flat_map(|fact| [fact, "\n"])));
    }

    /// Fails unless these include all of a release's file.
    #[track_caller]
    pub(crate) fn assert_keeps(&self, release: &Release, file: &str) {
        let frozen = Self(release.read(file).lines().map(String::from).collect());
        assert!(frozen.len() > 0);
        let lost = frozen.lost_in(self);
        assert!(
            lost.is_empty(),
            "{} has what is now lost: {lost:#?}",
            release.file(file).display()
        );
    }
}

#[test]
fn a_field_may_be_added_but_not_dropped_retyped_or_changed() {
    let facts = |json| {
        let mut facts = Facts::default();
        facts.note_json("it", &crate::parse(json), Detail::Types(&["code"]));
        facts
    };
    let old = facts(r#"{"a": [{"b": 1}], "code": 2, "none": null}"#);
    let lost = |json| old.lost_in(&facts(json));
    assert_eq!(lost(r#"{"a": [{"b": 7, "c": 1}], "code": 2.0, "none": 3}"#), [""; 0]);
    assert_eq!(lost(r#"{"a": [{"b": "1"}], "code": 2, "none": null}"#), ["it.a[].b: number"]);
    assert_eq!(lost(r#"{"a": [{"b": 1}], "code": 3}"#), ["it.code = 2", "it.none"]);
}
