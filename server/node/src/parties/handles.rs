//! Handles, such as `ada#48210`. They tell players of one name apart without giving away their ids.

use std::collections::BTreeSet;
use std::hash::Hasher;

use pincer_sim::StableHasher;

/// Players by their name in lower case, and then by their tag.
#[derive(Default)]
pub(super) struct Handles(BTreeSet<(String, u32, String)>);

impl Handles {
    pub(super) fn insert(&mut self, id: &str, name: &str) {
        self.0.insert((folded(name), tag(id), id.into()));
    }

    pub(super) fn remove(&mut self, id: &str, name: &str) {
        self.0.remove(&(folded(name), tag(id), id.into()));
    }

    /// The ids of those who have this handle, or if there are none, this name.
    pub(super) fn find(&self, text: &str) -> impl Iterator<Item = &String> {
        let handle = text.rsplit_once('#').and_then(|(name, tag)| Some((name, tag.parse().ok()?)));
        let by_handle = handle.filter(|&(name, tag)| self.named(name, Some(tag)).next().is_some());
        let (name, tag) = by_handle.map_or((text, None), |(name, tag)| (name, Some(tag)));
        self.named(name, tag)
    }

    fn named(&self, name: &str, tag: Option<u32>) -> impl Iterator<Item = &String> + use<'_> {
        let name = folded(name);
        (self.0.range((name.clone(), tag.unwrap_or(0), String::new())..))
            .take_while(move |it| it.0 == name && tag.is_none_or(|tag| it.1 == tag))
            .map(|(.., id)| id)
    }
}

pub(super) fn handle(id: &str, name: &str) -> String {
    format!("{name}#{}", tag(id))
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

/// Five digits, which are the same in every session and on every node.
fn tag(id: &str) -> u32 {
    let mut hasher = StableHasher::default();
    hasher.write(id.as_bytes());
    (10_000 + hasher.finish() % 90_000) as u32
}
