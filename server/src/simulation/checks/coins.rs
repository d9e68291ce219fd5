//! No item is doubled.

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
