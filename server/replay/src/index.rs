//! Finds a recording's chunks. Each label says where the next is, and where that chain is broken,
//! the file is searched for the next thing that looks like a chunk.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use pincer_protocol::limits::MAX_TICK_RATE;

use crate::Error;
use crate::chunk::{ChunkLabel, SIGNATURE, kind};

/// Half a year of segments.
const MAX_CHUNKS: usize = 1 << 24;
const LABEL: u64 = ChunkLabel::SIZE as u64;

#[derive(Clone, Copy)]
pub(crate) struct StoredChunk {
    pub(crate) label: ChunkLabel,
    /// Of the label.
    pub(crate) offset: u64,
}

#[derive(Default)]
pub(crate) struct Index {
    /// Every chunk that is there in full.
    pub(crate) chunks: Vec<StoredChunk>,
    /// The first after which the chain is broken.
    pub(crate) broken_at: Option<StoredChunk>,
}

impl StoredChunk {
    pub(crate) fn damaged(self, cause: impl Display) -> Error {
        Error::Damaged { offset: self.offset, cause: cause.to_string() }
    }

    /// No checksum covers them. A segment with no tick ends one before it begins.
    pub(crate) fn has_sound_ticks(self) -> bool {
        let [first, last] = self.label.ticks;
        last.wrapping_add(1).wrapping_sub(first) <= MAX_TICK_RATE
    }

    fn end(self) -> u64 {
        self.offset + LABEL + u64::from(self.label.length)
    }
}

impl Index {
    pub(crate) fn read(file: &mut (impl Read + Seek)) -> Result<Self, Error> {
        let size = file.seek(SeekFrom::End(0))?;
        let mut file = Labels { file: BufReader::new(file), position: size, size };
        let (mut index, mut next) = (Self::default(), file.at(SIGNATURE.len() as u64)?);
        while let Some(mut chunk) = next {
            next = file.at(chunk.end())?;
            if next.is_none() {
                next = file.search(chunk.offset + LABEL)?;
                if let Some(next) = next {
                    index.broken_at.get_or_insert(chunk);
                    // Its own length may be what is damaged, and zlib stops by itself.
                    let length = next.offset - chunk.offset - LABEL;
                    chunk.label.length = length.try_into().unwrap_or(u32::MAX);
                }
            }
            if index.chunks.len() == MAX_CHUNKS {
                return Err(chunk.damaged(format!("it has over {MAX_CHUNKS} chunks")));
            }
            index.chunks.extend((chunk.end() <= size).then_some(chunk));
        }
        Ok(index)
    }
}

struct Labels<R> {
    file: BufReader<R>,
    position: u64,
    size: u64,
}

impl<R: Read + Seek> Labels<R> {
    /// The chunk that begins here, if there is a label with the start of zlib data after it.
    fn at(&mut self, offset: u64) -> io::Result<Option<StoredChunk>> {
        let mut zlib = [0; 2];
        let end = offset + LABEL + zlib.len() as u64;
        if end > self.size {
            return Ok(None);
        }
        self.file.seek_relative(offset as i64 - self.position as i64)?;
        let label = ChunkLabel::read(&mut self.file)?;
        self.file.read_exact(&mut zlib)?;
        self.position = end;
        let is_zlib = zlib[0] == 0x78 && u16::from_be_bytes(zlib).is_multiple_of(31);
        Ok((label.kind != 0 && is_zlib).then_some(StoredChunk { label, offset }))
    }

    /// It asks more of a chunk than the chain does, since compressed bytes may hold anything.
    fn search(&mut self, from: u64) -> io::Result<Option<StoredChunk>> {
        for offset in from..self.size {
            let Some(chunk) = self.at(offset)? else { continue };
            if chunk.label.kind <= kind::END && chunk.end() <= self.size && chunk.has_sound_ticks()
            {
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }
}
