//! No item is doubled, and none is lost on its way to or from the store.

use std::collections::BTreeMap;

/// Who has each coin.
#[derive(Default)]
pub(crate) struct Purses(BTreeMap<String, String>);

impl Purses {
    /// Takes each owner with its saved table.
    pub(crate) fn add_all<'a>(
        &mut self,
        purses: impl Iterator<Item = (&'a str, &'a str)>,
        place: &str,
    ) {
        for (owner, data) in purses {
            for coin in in_purse(data) {
                if let Some(other) = self.0.insert(coin.clone(), owner.to_owned()) {
                    panic!("no item is doubled: in {place}, {other} and {owner} both have {coin}");
                }
            }
        }
    }
}

/// The serial numbers in a saved table, which are its only strings with a slash.
pub(crate) fn in_purse(data: &str) -> Vec<String> {
    data.split('"').filter(|text| text.contains('/')).map(String::from).collect()
}

/// Checks one moment of the database: each owner's saved table, the JSON in each box that is not
/// empty, and the script's count of those.
pub(crate) fn check_database<'a>(
    purses: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    boxes: &'a BTreeMap<String, String>,
    count: usize,
) {
    let boxed = boxes.iter().map(|(key, json)| (key.as_str(), json.as_str()));
    Purses::default().add_all(purses.clone().chain(boxed), "the database");
    for (owner, data) in purses {
        for key in data.split('"').filter(|text| is_box(text)) {
            assert!(boxes.contains_key(key), "no item is lost: {owner} has the key to {key}");
        }
    }
    assert_eq!(count, boxes.len(), "each write counts once");
}

pub(crate) fn is_box(key: &str) -> bool {
    key.starts_with("box ")
}
