//! A replay matches.

use std::io::Cursor;

use pincer_replay::{Chunk, Recording, SIGNATURE, Verdict, verify};

use crate::chaos::faults::Fate;

/// Writes a room's recording as a file would have it, and simulates that again.
pub(crate) fn check(chunks: &[Chunk], fate: &mut Fate) {
    let mut file = SIGNATURE.to_vec();
    chunks.iter().for_each(|chunk| file.extend(chunk.encode().unwrap()));
    match Recording::open(Cursor::new(file)).and_then(|mut recording| verify(&mut recording)) {
        Ok(Verdict::Same { ticks }) => fate.add("ticks replayed", ticks.into()),
        other => panic!("a replay matches: {other:?}"),
    }
}
