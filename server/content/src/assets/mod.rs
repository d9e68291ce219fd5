//! What a game gives to browsers: the images, sounds and styles that it names, by their content.

mod formats;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use self::formats::{Medium, identify};

/// One file, in MiB.
pub(crate) const MAX_ASSET_MIB: u64 = 16;
/// All of one game's, in MiB.
const MAX_TOTAL_MIB: usize = 256;
const MAX_PATHS: usize = 5000;

/// One file for browsers.
pub struct Asset {
    id: String,
    content_type: &'static str,
    bytes: Vec<u8>,
    gzipped: OnceLock<Vec<u8>>,
}

impl Asset {
    /// `None` if assets have no such extension.
    pub fn new(bytes: Vec<u8>, extension: &str) -> Option<Self> {
        let content_type = formats::content_type(extension)?;
        let hash = u128::from_be_bytes(*Sha256::digest(&bytes).first_chunk()?);
        let id = format!("{hash:032x}.{extension}");
        Some(Self { id, content_type, bytes, gzipped: OnceLock::new() })
    }

    /// 128 bits of its SHA-256 in hexadecimal, and an extension. Only one who was told it knows it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its media type.
    pub fn content_type(&self) -> &'static str {
        self.content_type
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it gains by being compressed.
    pub fn is_text(&self) -> bool {
        self.content_type.starts_with("text/") || self.content_type.ends_with("json")
    }

    /// Its content in gzip. The first call blocks while that is made.
    pub fn gzipped(&self) -> &[u8] {
        self.gzipped.get_or_init(|| {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
            let written = encoder.write_all(&self.bytes).and_then(|()| encoder.finish());
            written.expect("a vector takes any bytes")
        })
    }
}

/// An image that is served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub(crate) id: String,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

/// What was found at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Found {
    /// Its id, and its size if it is an image.
    Asset(String, [u32; 2]),
    /// Aseprite's JSON or a style sheet, which is read for the files that it names.
    Text(String),
    /// Why it cannot be used, to follow its name in a sentence.
    Fault(String),
}

/// A game's assets. Their contents are not serialised, but a game that is loaded from the rest
/// describes them just as before.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Assets {
    /// By the medium that was wanted and the path from the game's folder.
    found: BTreeMap<String, Found>,
    #[serde(skip)]
    by_id: BTreeMap<String, Arc<Asset>>,
    #[serde(skip)]
    bytes: usize,
}

impl Assets {
    /// The one with this id.
    pub fn get(&self, id: &str) -> Option<&Arc<Asset>> {
        self.by_id.get(id)
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Asset>> {
        self.by_id.values()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Calls `read` unless it has been called for this path, or for too many.
    pub(crate) fn find_with(
        &mut self,
        medium: Medium,
        path: &str,
        read: impl FnOnce(&mut Self) -> Result<Found, String>,
    ) -> Found {
        let key = format!("{} {path}", medium.name());
        if let Some(found) = self.found.get(&key) {
            return found.clone();
        } else if self.found.len() >= MAX_PATHS {
            return Found::Fault(format!("is one too many: a game may name {MAX_PATHS} files"));
        }
        let found = read(self).unwrap_or_else(Found::Fault);
        self.found.insert(key, found.clone());
        found
    }

    /// Returns its id.
    pub(crate) fn add(&mut self, bytes: Vec<u8>, extension: &str) -> Result<String, String> {
        let asset = Asset::new(bytes, extension).ok_or("is of no known type")?;
        let id = asset.id.clone();
        if !self.by_id.contains_key(&id) {
            self.spend(asset.bytes.len())?;
            self.by_id.insert(id.clone(), Arc::new(asset));
        }
        Ok(id)
    }

    /// Counts a file against the limits.
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), String> {
        if bytes as u64 > MAX_ASSET_MIB << 20 {
            return Err(format!("is over {MAX_ASSET_MIB} MiB"));
        } else if self.bytes + bytes > MAX_TOTAL_MIB << 20 {
            return Err(format!("does not fit: a game's assets may total {MAX_TOTAL_MIB} MiB"));
        }
        self.bytes += bytes;
        Ok(())
    }
}

impl PartialEq for Assets {
    fn eq(&self, other: &Self) -> bool {
        self.found == other.found
    }
}
