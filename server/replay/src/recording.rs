//! A recording to read. Opening one reads only the labels of its chunks.

use std::fmt::Display;
use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom};

use serde::Serialize;

use crate::Error;
use crate::chunk::{ChunkLabel, FORMAT, Header, MAGIC, SIGNATURE, kind};
use crate::entry::Entry;

/// Half a year of segments.
const MAX_CHUNKS: usize = 1 << 24;
/// More than a second of the fastest game with the most maps has.
const MAX_FRAMES: usize = 1 << 16;

/// An open recording.
pub struct Recording<R> {
    file: R,
    header: Header,
    /// Every chunk that is there in full.
    pub(crate) chunks: Vec<StoredChunk>,
    /// Indices into `chunks`.
    scenes: Vec<u32>,
    /// Likewise, for the segments that have frames.
    segments: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct StoredChunk {
    pub(crate) label: ChunkLabel,
    /// Of the label.
    offset: u64,
}

/// The ticks of one segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    /// Its first.
    pub first: u32,
    /// Its last.
    pub last: u32,
}

/// One map in one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The tick.
    pub tick: u32,
    /// The [scene](Recording::scene) that it belongs to.
    pub scene: u64,
    /// A snapshot in the binary protocol. A scene's first in each segment is whole.
    pub snapshot: Vec<u8>,
}

impl<R: Read + Seek> Recording<R> {
    /// A file that was cut off opens as far as it goes.
    pub fn open(mut file: R) -> Result<Self, Error> {
        let mut signature = [0; SIGNATURE.len()];
        file.read_exact(&mut signature).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Error::NotARecording,
            _ => error.into(),
        })?;
        let format = signature.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok());
        match format.map(u32::from_le_bytes) {
            None | Some(0) => return Err(Error::NotARecording),
            Some(format) if format > FORMAT => return Err(Error::TooNew(format)),
            Some(_) => {}
        }

        let chunks = list_chunks(&mut file)?;
        let of_kind = |kind| {
            let numbered = (0..).zip(&chunks);
            numbered.filter(|(_, it)| it.label.kind == kind).map(|(index, _)| index).collect()
        };
        let (scenes, segments) = (of_kind(kind::SCENE), of_kind(kind::SEGMENT));
        let first = chunks.first().copied().filter(|first| first.label.kind == kind::HEADER);
        let first = first.ok_or_else(|| damaged(SIGNATURE.len() as u64, "it has no header"))?;
        let mut recording = Self { file, header: Header::default(), chunks, scenes, segments };
        let header = serde_json::from_slice(&recording.read(first)?);
        recording.header = header.map_err(|error| first.damaged(error))?;
        Ok(recording)
    }

    /// What it says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether it ends before its room did.
    pub fn is_cut(&self) -> bool {
        self.chunks.last().is_none_or(|last| last.label.kind != kind::END)
    }

    /// The segments that have something to show, in order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let ticks = self.segments.iter().map(|&index| self.chunks[index as usize].label.ticks);
        ticks.map(|[first, last]| Span { first, last })
    }

    /// A spectator's welcome to one map of one version of the game, as JSON.
    pub fn scene(&mut self, number: usize) -> Result<Option<Vec<u8>>, Error> {
        let Some(&index) = self.scenes.get(number) else { return Ok(None) };
        self.read(self.chunks[index as usize]).map(Some)
    }

    /// The frames of the segment with this place among the [spans](Self::spans).
    pub fn frames(&mut self, segment: usize) -> Result<Option<Vec<Frame>>, Error> {
        let Some(&index) = self.segments.get(segment) else { return Ok(None) };
        let stored = self.chunks[index as usize];
        let (bytes, mut frames) = (self.read(stored)?, Vec::new());
        let (mut rest, mut tick) = (&bytes[..], stored.label.ticks[0].wrapping_sub(1));
        while let Some(entry) = Entry::read(&mut rest).map_err(|cause| stored.damaged(cause))? {
            match entry {
                Entry::Step => tick = tick.wrapping_add(1),
                Entry::Frame { .. } if frames.len() == MAX_FRAMES => {
                    return Err(stored.damaged(format!("a segment has over {MAX_FRAMES} frames")));
                }
                Entry::Frame { scene, snapshot } => {
                    frames.push(Frame { tick, scene, snapshot: snapshot.to_vec() });
                }
                _ => {}
            }
        }
        Ok(Some(frames))
    }

    pub(crate) fn read(&mut self, stored: StoredChunk) -> Result<Vec<u8>, Error> {
        self.file.seek(SeekFrom::Start(stored.offset + ChunkLabel::SIZE as u64))?;
        stored.label.inflate(&mut self.file).map_err(|error| stored.damaged(error))
    }
}

impl StoredChunk {
    pub(crate) fn damaged(self, cause: impl Display) -> Error {
        damaged(self.offset, cause)
    }
}

fn list_chunks(file: &mut (impl Read + Seek)) -> Result<Vec<StoredChunk>, Error> {
    let size = file.seek(SeekFrom::End(0))?;
    let (mut chunks, mut offset) = (Vec::new(), SIGNATURE.len() as u64);
    file.seek(SeekFrom::Start(offset))?;
    let mut file = BufReader::new(file);
    while offset + ChunkLabel::SIZE as u64 <= size {
        let label = ChunkLabel::read(&mut file)?;
        let end = offset + ChunkLabel::SIZE as u64 + u64::from(label.length);
        if label.kind == 0 || end > size {
            break;
        }
        if chunks.len() == MAX_CHUNKS {
            return Err(damaged(offset, format!("it has over {MAX_CHUNKS} chunks")));
        }
        chunks.push(StoredChunk { label, offset });
        file.seek_relative(label.length.into())?;
        offset = end;
    }
    Ok(chunks)
}

fn damaged(offset: u64, cause: impl Display) -> Error {
    Error::Damaged { offset, cause: cause.to_string() }
}
