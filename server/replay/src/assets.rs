//! The art in a recording, so that it looks the same when the game's folder has changed or gone.

use std::collections::BTreeSet;
use std::io::{Read, Seek};

use pincer_content::{Asset, Assets};

use crate::chunk::{Body, Chunk, kind, label_of_asset};
use crate::{Error, Recording};

/// All the assets of one recording. Past this, its viewer falls back on drawn art.
const MAX_BYTES: usize = 32 << 20;
/// Music would be most of every file.
const MAX_SOUND_BYTES: usize = 128 << 10;

/// The assets that a recording has so far.
#[derive(Default)]
pub(crate) struct Recorded {
    ids: BTreeSet<String>,
    bytes: usize,
}

impl Recorded {
    /// A chunk for each that is new and fits, the smallest first.
    pub(crate) fn add(&mut self, assets: &Assets) -> Vec<Chunk> {
        let mut wanted = Vec::from_iter(assets.iter().filter(|asset| is_replayed(asset)));
        wanted.sort_by_key(|asset| asset.bytes().len());
        let chunks = wanted.into_iter().filter_map(|asset| {
            let bytes = self.bytes + asset.bytes().len();
            let is_new = bytes <= MAX_BYTES && self.ids.insert(asset.id().into());
            let ticks = label_of_asset(asset.id()).filter(|_| is_new)?;
            self.bytes = bytes;
            Some(Chunk { kind: kind::ASSET, ticks, body: Body::Asset(asset.clone()) })
        });
        chunks.collect()
    }
}

impl<R: Read + Seek> Recording<R> {
    /// The asset with this id.
    pub fn asset(&mut self, id: &str) -> Result<Option<Asset>, Error> {
        let (label, extension) = (label_of_asset(id), id.rsplit('.').next().unwrap_or_default());
        let mut assets = self.chunks.iter().copied().filter(|it| it.label.kind == kind::ASSET);
        let Some(stored) = assets.find(|it| Some(it.label.ticks) == label) else { return Ok(None) };
        let asset = Asset::new(self.read(stored)?, extension);
        Ok(asset.filter(|asset| asset.id() == id && is_replayed(asset)))
    }
}

/// Never code, since a recording may come from anyone.
fn is_replayed(asset: &Asset) -> bool {
    match asset.content_type().split_once('/') {
        Some(("image", _) | (_, "json")) => true,
        Some(("audio", _)) => asset.bytes().len() <= MAX_SOUND_BYTES,
        _ => false,
    }
}
