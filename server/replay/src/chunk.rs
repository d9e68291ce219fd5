//! The outer layer of a recording: a signature, and then chunks that are each compressed alone.

use std::io::{self, Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use pincer_content::{Asset, Game};
use pincer_room::Opening;
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT: u32 = 1;
pub(crate) const MAGIC: &[u8; 8] = b"PINCEREC";
/// The first bytes of a recording: a word, and the version of the format.
pub const SIGNATURE: &[u8; 12] = b"PINCEREC\x01\0\0\0";

/// The most that each type of chunk may be once it is inflated, in MiB. None is written larger.
const MAX_HEADER_MIB: u64 = 1;
const MAX_GAME_MIB: u64 = 256;
const MAX_OTHER_MIB: u64 = 64;

/// The types of chunk. No type is 0, which is what a crash can leave at the end of a file.
pub(crate) mod kind {
    pub(crate) const HEADER: u8 = 1;
    pub(crate) const GAME: u8 = 2;
    pub(crate) const SCENE: u8 = 3;
    pub(crate) const SEGMENT: u8 = 4;
    /// A segment in which the room had no hero, and so no frames.
    pub(crate) const EMPTY_SEGMENT: u8 = 5;
    pub(crate) const END: u8 = 6;
    /// The image that the room was restored from, if it was. It comes before the first game.
    pub(crate) const IMAGE: u8 = 7;
    pub(crate) const ASSET: u8 = 8;
}

/// What a recording says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of Pincer that made it.
    pub version: String,
    /// When the room opened, in seconds since 1970.
    pub opened: u64,
    /// What the room was opened with.
    pub opening: Opening,
}

/// A part of a recording, not yet compressed.
pub struct Chunk {
    pub(crate) kind: u8,
    pub(crate) ticks: [u32; 2],
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Bytes(Vec<u8>),
    /// Written out only with the chunk, since a room's thread has no time for that.
    Game(Arc<Game>),
    Asset(Arc<Asset>),
}

/// What stands before each chunk's compressed bytes.
#[derive(Clone, Copy)]
pub(crate) struct ChunkLabel {
    pub(crate) kind: u8,
    /// A segment's first and last tick, or the start of an asset's id.
    pub(crate) ticks: [u32; 2],
    pub(crate) length: u32,
}

impl Chunk {
    pub(crate) fn new(kind: u8, bytes: Vec<u8>) -> Self {
        Self { kind, ticks: [0, 0], body: Body::Bytes(bytes) }
    }

    /// The memory that it holds, besides what it shares with its room.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match &self.body {
                Body::Bytes(bytes) => bytes.capacity(),
                Body::Game(_) | Body::Asset(_) => 0,
            }
    }

    /// Its bytes in the file.
    pub fn encode(&self) -> io::Result<Vec<u8>> {
        let (plain, level): (&[u8], _) = match &self.body {
            Body::Bytes(bytes) => (bytes, Compression::default()),
            Body::Game(game) => (&serde_json::to_vec(&game.files)?, Compression::default()),
            Body::Asset(asset) => (asset.bytes(), Compression::fast()),
        };
        check_size(self.kind, plain)?;
        let mut deflater = ZlibEncoder::new(vec![0; ChunkLabel::SIZE], level);
        deflater.write_all(plain)?;
        let mut bytes = deflater.finish()?;
        let length = u32::try_from(bytes.len() - ChunkLabel::SIZE).map_err(io::Error::other)?;
        let numbers = [self.ticks[0], self.ticks[1], length].map(u32::to_le_bytes);
        bytes[0] = self.kind;
        bytes[1..ChunkLabel::SIZE].copy_from_slice(numbers.as_flattened());
        Ok(bytes)
    }
}

impl ChunkLabel {
    pub(crate) const SIZE: usize = 13;

    pub(crate) fn read(from: &mut impl Read) -> io::Result<Self> {
        let mut bytes = [0; Self::SIZE];
        from.read_exact(&mut bytes)?;
        let number = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|index| bytes[at + index]));
        Ok(Self { kind: bytes[0], ticks: [number(1), number(5)], length: number(9) })
    }

    /// Reads the bytes that follow it, and checks their sum.
    pub(crate) fn inflate(self, from: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let inflater = ZlibDecoder::new(from.take(self.length.into()));
        inflater.take(max_mib(self.kind) << 20).read_to_end(&mut bytes)?;
        check_size(self.kind, &bytes)?;
        Ok(bytes)
    }
}

/// The first 64 bits of an id, by which its chunk is found without being read.
pub(crate) fn label_of_asset(id: &str) -> Option<[u32; 2]> {
    let bits = u64::from_str_radix(id.get(..16)?, 16).ok()?;
    Some([(bits >> 32) as u32, bits as u32])
}

fn max_mib(kind: u8) -> u64 {
    match kind {
        kind::HEADER => MAX_HEADER_MIB,
        kind::GAME => MAX_GAME_MIB,
        _ => MAX_OTHER_MIB,
    }
}

fn check_size(kind: u8, inflated: &[u8]) -> io::Result<()> {
    let most = max_mib(kind);
    if inflated.len() as u64 >= most << 20 {
        return Err(io::Error::other(format!("a chunk of this type must be under {most} MiB")));
    }
    Ok(())
}
