//! Mail takes effect exactly once.

use std::collections::BTreeSet;

use pincer_store::Export;

/// Checks one moment of a player's data. `sent` has the keys of letters that must have come.
pub(crate) fn check(export: &Export, sent: &BTreeSet<String>) {
    let player = &export.player;
    let lists = export.characters.iter().filter_map(|it| it.data["letters"].as_array());
    let mut read = BTreeSet::new();
    for key in lists.flatten().filter_map(|key| key.as_str()) {
        assert!(read.insert(key), "mail takes effect once: {player} has read {key} twice");
    }
    let delivered = export.mail.iter().filter(|it| it.delivered_at.is_some());
    let delivered = BTreeSet::from_iter(delivered.filter_map(|it| it.key.as_deref()));
    assert_eq!(read, delivered, "mail takes effect once, with {player}'s save");
    for key in sent {
        let has_come = export.mail.iter().any(|it| it.key.as_ref() == Some(key));
        assert!(has_come, "no mail is lost: {player} was sent {key}");
    }
}

/// The addressee and the key of each letter that a saved table says it has sent.
pub(crate) fn sent_in(data: &str) -> impl Iterator<Item = (&str, &str)> {
    data.split('"').filter_map(|text| text.split_once(" gets "))
}
