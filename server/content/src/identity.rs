//! Tells another game from another version of the same one, since games that are tried from one
//! folder share its database.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Files;

const SAMPLE_SIZE: usize = 64;

/// What a game is known by. It is stored with each room, so add only fields that have a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Identity {
    /// The game file's `id`.
    id: Option<String>,
    name: String,
    title: Option<String>,
    /// The lowest hashes of its distinct lines: a MinHash sketch, of which two games share about as
    /// much as they do of their lines.
    #[serde(default)]
    lines: BTreeSet<u32>,
}

impl Identity {
    pub(crate) fn new(id: Option<&str>, title: Option<&str>, files: &Files) -> Self {
        // Other files are maps and tilesets, which can outweigh the rules, and be shared by games.
        let first = files.texts.get(&files.first).into_iter();
        let scripts = files.scripts.iter().flat_map(|scripts| scripts.sources.values());
        let mut lines = BTreeSet::new();
        for line in first.chain(scripts).flat_map(|text| text.lines()).map(str::trim) {
            if line.is_empty() {
                continue;
            }
            let hash = Sha256::digest(line);
            lines.insert(u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]));
            if lines.len() > SAMPLE_SIZE {
                lines.pop_last();
            }
        }
        let [id, title] = [id, title].map(|text| text.map(Into::into));
        Self { id, name: files.name.clone(), title, lines }
    }

    /// The name of its folder or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether both are versions of one game. Ids decide. Without them, a version keeps its name,
    /// its title or most of its lines.
    pub fn is_same_game(&self, other: &Self) -> bool {
        if let (Some(id), Some(others)) = (&self.id, &other.id) {
            return id == others;
        }
        let shared = self.lines.intersection(&other.lines).count();
        self.name == other.name
            || (self.title.is_some() && self.title == other.title)
            || 2 * shared > self.lines.len().max(other.lines.len())
    }
}
