//! Recordings. A change to a compressed chunk only breaks its checksum, so an input has one of
//! three forms, by how it begins:
//!
//! - `PINCEREC`: a file as it is.
//! - `unpacked`: the later parts are chunks, each a byte for its type and then its plain bytes.
//! - Anything else: a room's life, which is recorded and must then verify. Each part is a command
//!   as JSON, `step` or `reload`.

use std::io::{Cursor, Write};
use std::sync::{Arc, LazyLock};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pincer_replay::{Header, Recorder, Recording, SIGNATURE, Verdict, verify};
use pincer_room::{Blueprint, Room};

use crate::{Refused, folder};

const MAX_PARTS: usize = 64;

/// Two versions of a game, whose segments are short.
static GAMES: LazyLock<[Arc<Blueprint>; 2]> = LazyLock::new(|| {
    let (game, script) = (include_str!("arena.txt"), include_str!("arena.luau"));
    [4, 6].map(|rate| {
        let rest = format!("tick_rate = {rate}\nscript = 'main.luau'\n--\nmain.luau\n{script}");
        folder::blueprint(&format!("{game}{rest}"))
    })
});

/// Tries one input.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let parts = crate::parts(input).take(MAX_PARTS);
    if input.starts_with(b"PINCEREC") {
        read(input)?;
    } else if input.starts_with(b"unpacked") {
        read(&pack(parts.skip(1))?)?;
    } else {
        let (file, ticks) = record(parts)?;
        assert_eq!(read(&file).expect("it can be read"), Verdict::Same { ticks });
    }
    Ok(())
}

/// Does what a viewer does, and then `--verify`.
fn read(file: &[u8]) -> Result<Verdict, pincer_replay::Error> {
    let mut recording = Recording::open(Cursor::new(file))?;
    for segment in 0..recording.spans().count() {
        if let Some(frame) = recording.frames(segment)?.expect("a span has a segment").first() {
            recording.scene(frame.scene as usize)?;
        }
    }
    verify(&mut recording)
}

fn pack<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> Result<Vec<u8>, Refused> {
    let mut file = SIGNATURE.to_vec();
    for chunk in chunks {
        let (&kind, body) = chunk.split_first().ok_or("a chunk has no type")?;
        let mut deflater = ZlibEncoder::new(Vec::new(), Compression::none());
        deflater.write_all(body)?;
        let packed = deflater.finish()?;
        file.push(kind);
        file.extend([1, 1, packed.len() as u32].map(u32::to_le_bytes).as_flattened());
        file.extend(packed);
    }
    Ok(file)
}

/// Returns the file, and how many ticks it holds.
fn record<'a>(life: impl Iterator<Item = &'a [u8]>) -> Result<(Vec<u8>, u32), Refused> {
    let life = life.map(Action::parse).collect::<Result<Vec<_>, _>>()?;
    let (header, mut version, mut ticks) = (Header::default(), 0, 0);
    let mut room = Room::new(GAMES[version].clone(), header.opening.clone());
    let mut recorder = Recorder::start(&mut room, &header);
    for action in life {
        match action {
            Action::Command(command) => {
                recorder.note_command(&room, &command);
                room.apply(command);
            }
            Action::Step => {
                let tick = room.step(|_| {});
                recorder.note_tick(&room, &tick);
                ticks += 1;
            }
            Action::Reload => {
                version = 1 - version;
                room.reload(GAMES[version].clone()).expect("the script loads");
                recorder.note_game(room.blueprint());
            }
        }
    }
    recorder.finish();
    let mut file = SIGNATURE.to_vec();
    for chunk in recorder.take_chunks() {
        file.extend(chunk.encode()?);
    }
    Ok((file, ticks))
}

enum Action {
    Command(pincer_room::Command),
    Step,
    Reload,
}

impl Action {
    fn parse(part: &[u8]) -> Result<Self, Refused> {
        Ok(match part.trim_ascii() {
            b"step" => Self::Step,
            b"reload" => Self::Reload,
            json => Self::Command(serde_json::from_slice(json)?),
        })
    }
}
