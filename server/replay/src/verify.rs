//! Plays a recording's commands into a new room, records that too, and compares the two.

use std::io::{Read, Seek};
use std::sync::Arc;

use pincer_content::Files;
use pincer_room::{Blueprint, Image, Options, Room};

use crate::chunk::{Body, kind};
use crate::entry::{self, Entry};
use crate::{Error, Header, Recorder, Recording};

/// More than a game can have, with its scripts.
const MAX_FILES: usize = 20_000;

/// What simulating a recording again has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every frame and every hash was the same.
    Same {
        /// How many ticks were run.
        ticks: u32,
    },
    /// The two runs have come apart.
    Differs {
        /// The first whose frames, or failing that whose hash, are not the same.
        tick: u32,
    },
}

struct Rerun {
    room: Room,
    recorder: Recorder,
    /// How many it has run.
    ticks: u32,
}

/// Only the version that made a recording is sure to find it the same.
pub fn verify(recording: &mut Recording<impl Read + Seek>) -> Result<Verdict, Error> {
    recording.damage().map_or(Ok(()), Err)?;
    let (mut rerun, mut image): (Option<Rerun>, _) = (None, None);
    for index in 0..recording.chunks.len() {
        let stored = recording.chunks[index];
        // Each is read, so that damage anywhere is found.
        let bytes = recording.read(stored)?;
        match (stored.label.kind, &mut rerun) {
            (kind::IMAGE, None) => {
                let read = Image::parse(&String::from_utf8_lossy(&bytes));
                image = Some(read.map_err(|cause| stored.damaged(cause))?);
            }
            (kind::GAME, _) => {
                let files = read_files(bytes).map_err(|cause| stored.damaged(cause))?;
                let game = pincer_content::load_recorded(&files).map_err(cannot_load)?;
                let game = Blueprint::new(game.into(), Options::default()).map_err(cannot_load)?;
                match &mut rerun {
                    Some(rerun) => rerun.reload(game.into())?,
                    None => {
                        rerun = Some(Rerun::new(game.into(), recording.header(), image.take())?)
                    }
                }
            }
            (kind::SEGMENT | kind::EMPTY_SEGMENT, Some(rerun)) => {
                if let Some(tick) = rerun.segment(&bytes).map_err(|cause| stored.damaged(cause))? {
                    return Ok(Verdict::Differs { tick });
                }
            }
            (kind::SEGMENT | kind::EMPTY_SEGMENT, None) => {
                return Err(stored.damaged("play begins before the game is given"));
            }
            _ => {}
        }
    }
    Ok(Verdict::Same { ticks: rerun.map_or(0, |rerun| rerun.ticks) })
}

/// It takes the bytes so as to free them before the game is loaded.
fn read_files(json: Vec<u8>) -> Result<Files, String> {
    // Millions of empty files would take many times the room of their text.
    let (mut quotes, mut is_escaped) = (0, false);
    for &byte in &json {
        quotes += usize::from(byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
    }
    if quotes > 4 * MAX_FILES {
        return Err(format!("its game has over {MAX_FILES} files"));
    }
    serde_json::from_slice(&json).map_err(|error| error.to_string())
}

fn cannot_load(error: impl ToString) -> Error {
    Error::Game(error.to_string())
}

impl Rerun {
    fn new(game: Arc<Blueprint>, header: &Header, image: Option<Image>) -> Result<Self, Error> {
        let mut room = match image {
            Some(image) => {
                Room::restore(game, header.opening.clone(), &image).map_err(cannot_load)?
            }
            None => Room::new(game, header.opening.clone()),
        };
        Ok(Self { recorder: Recorder::start(&mut room, header), room, ticks: 0 })
    }

    fn reload(&mut self, game: Arc<Blueprint>) -> Result<(), Error> {
        self.recorder.note_game(&game);
        self.room.reload(game).map_err(cannot_load)
    }

    /// Returns the first tick that differs, if one does.
    fn segment(&mut self, recorded: &[u8]) -> Result<Option<u32>, String> {
        let (mut rest, tick_before) = (recorded, self.room.tick());
        while let Some(entry) = Entry::read(&mut rest)? {
            match entry {
                Entry::Command(json) => self.room.apply(entry::read_command(json)?),
                Entry::Input { seat, frame } => {
                    let abilities = self.room.blueprint().ability_names();
                    self.room.apply(entry::read_input(seat, frame, abilities)?);
                }
                Entry::Step
                    if self.room.tick() - tick_before >= self.room.blueprint().tick_rate() =>
                {
                    return Err("a segment is over a second long".into());
                }
                Entry::Step => {
                    let tick = self.room.step(|_| {});
                    self.recorder.note_tick(&self.room, &tick);
                    self.ticks += 1;
                }
                Entry::Frame { .. } | Entry::Hash(_) => {}
            }
            self.room.take_outputs();
        }
        self.recorder.cut();
        let mut again = Vec::new();
        for chunk in self.recorder.take_chunks() {
            if let (kind::SEGMENT | kind::EMPTY_SEGMENT, Body::Bytes(bytes)) =
                (chunk.kind, chunk.body)
            {
                again.extend(bytes);
            }
        }
        first_difference(recorded, &again, tick_before)
    }
}

fn first_difference(
    mut one: &[u8],
    mut other: &[u8],
    mut tick: u32,
) -> Result<Option<u32>, String> {
    loop {
        match (next_result(&mut one)?, next_result(&mut other)?) {
            (None, None) => return Ok(None),
            (Some(Entry::Step), Some(Entry::Step)) => tick += 1,
            (one, other) if one == other => {}
            _ => return Ok(Some(tick)),
        }
    }
}

/// The next entry that came out of the room, rather than going in.
fn next_result<'a>(rest: &mut &'a [u8]) -> Result<Option<Entry<'a>>, String> {
    loop {
        match Entry::read(rest)? {
            Some(Entry::Command(_) | Entry::Input { .. }) => {}
            result => return Ok(result),
        }
    }
}
