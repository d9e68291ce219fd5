//! A recording to read. Opening one reads only the labels of its chunks.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read, Seek, SeekFrom};

use serde::Serialize;

use crate::Error;
use crate::chunk::{ChunkLabel, FORMAT, Header, MAGIC, SIGNATURE, kind};
use crate::entry::Entry;
use crate::index::{Index, StoredChunk};

/// More than a second of the fastest game with the most maps has.
const MAX_FRAMES: usize = 1 << 16;

/// An open recording.
pub struct Recording<R> {
    file: R,
    header: Header,
    /// Every chunk that is there in full.
    pub(crate) chunks: Vec<StoredChunk>,
    broken_at: Option<StoredChunk>,
    /// By number.
    scenes: BTreeMap<usize, StoredChunk>,
    /// Indices into `chunks`, of the segments that have frames.
    segments: Vec<u32>,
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
    /// A file that was cut off opens as far as it goes, and a damaged one with what is left.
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

        let Index { chunks, broken_at } = Index::read(&mut file)?;
        let first = chunks.first().copied().filter(|first| first.label.kind == kind::HEADER);
        let offset = SIGNATURE.len() as u64;
        let first = first.ok_or(Error::Damaged { offset, cause: "it has no header".into() })?;
        let segments = (0..).zip(&chunks).filter(|(_, it)| it.label.kind == kind::SEGMENT);
        let (sound, unsound): (Vec<_>, Vec<_>) = segments.partition(|(_, it)| it.has_sound_ticks());
        let mut recording = Self {
            file,
            header: Header::default(),
            broken_at: broken_at.or(unsound.first().map(|(_, it)| **it)),
            scenes: BTreeMap::new(),
            segments: sound.into_iter().map(|(index, _)| index).collect(),
            chunks,
        };
        recording.number_scenes();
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

    /// What is wrong with its labels. Damage inside a chunk is found only when that is read.
    pub fn damage(&self) -> Option<Error> {
        Some(self.broken_at?.damaged("a chunk's label makes no sense"))
    }

    /// The segments that have something to show, in order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let ticks = self.segments.iter().map(|&index| self.chunks[index as usize].label.ticks);
        ticks.map(|[first, last]| Span { first, last })
    }

    /// A spectator's welcome to one map of one version of the game, as JSON.
    pub fn scene(&mut self, number: usize) -> Result<Option<Vec<u8>>, Error> {
        self.scenes.get(&number).copied().map(|stored| self.read(stored)).transpose()
    }

    /// The frames of the segment with this place among the [spans](Self::spans).
    pub fn frames(&mut self, segment: usize) -> Result<Option<Vec<Frame>>, Error> {
        let stored = self.segments.get(segment).map(|&index| self.chunks[index as usize]);
        stored.map(|stored| self.frames_in(stored)).transpose()
    }

    /// A scene's number is its place, unless some have been lost. The segment after a scene is the
    /// first to show it, so the highest number there is that scene's.
    fn number_scenes(&mut self) {
        let (mut count, mut fresh) = (0_usize, Vec::new());
        for index in 0..self.chunks.len() {
            let stored = self.chunks[index];
            fresh.extend((stored.label.kind == kind::SCENE).then_some(stored));
            if stored.label.kind != kind::SEGMENT && index + 1 < self.chunks.len() {
                continue;
            }
            if self.broken_at.is_some() && !fresh.is_empty() {
                let frames = self.frames_in(stored).unwrap_or_default();
                let shown = frames.iter().filter_map(|it| u32::try_from(it.scene).ok()).max();
                let shown = shown.map_or(0, |highest| highest as usize + 1);
                count = count.max(shown.saturating_sub(fresh.len()));
            }
            let first = count;
            count += fresh.len();
            self.scenes.extend((first..).zip(fresh.drain(..)));
        }
    }

    fn frames_in(&mut self, stored: StoredChunk) -> Result<Vec<Frame>, Error> {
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
        Ok(frames)
    }

    pub(crate) fn read(&mut self, stored: StoredChunk) -> Result<Vec<u8>, Error> {
        self.file.seek(SeekFrom::Start(stored.offset + ChunkLabel::SIZE as u64))?;
        stored.label.inflate(&mut self.file).map_err(|error| stored.damaged(error))
    }
}
