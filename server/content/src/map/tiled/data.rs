//! The tiles of a layer, in every encoding. They are streamed, and never held all at once.

use std::io::{BufReader, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::map::document::Node;
use crate::problem::quoted;

/// The bits of a tile's number that do not flip or turn it.
pub(super) const ID_BITS: u32 = 0x0fff_ffff;
/// The window that Zstandard's encoders may ask for, however short their input.
const USUAL_WINDOW: u64 = 8 << 20;

/// Calls `visit` with the index and number of each of the `count` tiles of `chunk` that is filled.
/// The number still has the bits that flip it. `format` is the node that names the encoding.
pub(super) fn read(
    format: &Node<'_>,
    chunk: &Node<'_>,
    count: usize,
    mut visit: impl FnMut(usize, u32) -> Result<(), String>,
) -> Result<(), String> {
    let mut seen = 0;
    let mut take = |tile: u32| {
        if seen == count {
            return Err(format!("the data runs past its stated size of {count} tiles"));
        }
        if tile & ID_BITS != 0 {
            visit(seen, tile)?;
        }
        seen += 1;
        Ok(())
    };
    let text = chunk.text("data").unwrap_or_else(|| chunk.content());
    match format.string("encoding").to_lowercase().as_str() {
        "" if chunk.is_xml() => {
            for tile in chunk.list(&["tile"], "").map_err(|problem| problem.message)? {
                take(tile.text("gid").map_or(Ok(0), |gid| number(&gid))?)?;
            }
        }
        "" | "csv" => numbers(&text).try_for_each(|tile| take(tile?))?,
        "base64" => unpack(&text, &format.string("compression"), count, take)?,
        other => return Err(format!("unknown encoding {} (valid: csv, base64)", quoted(other))),
    }
    if seen < count { Err(format!("the data has {seen} tiles, not {count}")) } else { Ok(()) }
}

/// The whole numbers in CSV, or in a JSON list.
pub(in crate::map) fn numbers(text: &str) -> impl Iterator<Item = Result<u32, String>> {
    let cells = text.trim_matches(['[', ']']).split([',', '\n']).map(str::trim);
    cells.filter(|cell| !cell.is_empty()).map(number)
}

fn number(text: &str) -> Result<u32, String> {
    let decimal = || {
        let number = text.parse::<f64>().ok()?;
        Some(number as u32).filter(|&whole| f64::from(whole) == number)
    };
    text.parse().ok().or_else(decimal).ok_or_else(|| format!("{} is not a tile", quoted(text)))
}

fn unpack(
    text: &str,
    compression: &str,
    count: usize,
    mut take: impl FnMut(u32) -> Result<(), String>,
) -> Result<(), String> {
    let text: String = text.trim_end().trim_end_matches('=').split_whitespace().collect();
    let packed = STANDARD_NO_PAD.decode(text).map_err(|error| format!("bad base64: {error}"))?;
    let damaged = |error: &dyn std::fmt::Display| format!("bad {compression} data: {error}");
    let stream: Box<dyn Read> = match compression.to_lowercase().as_str() {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "zstd" => {
            let mut decoder = FrameDecoder::new();
            decoder.set_max_window_size(USUAL_WINDOW.max(8 * count as u64));
            let stream = StreamingDecoder::new_with_decoder(&packed[..], decoder);
            Box::new(stream.map_err(|error| damaged(&error))?)
        }
        other => {
            return Err(format!("unknown compression {} (valid: gzip, zlib, zstd)", quoted(other)));
        }
    };
    let (mut tile, mut shift) = (0, 0);
    for byte in BufReader::new(stream).bytes() {
        tile |= u32::from(byte.map_err(|error| damaged(&error))?) << shift;
        shift = (shift + 8) % 32;
        if shift == 0 {
            take(std::mem::take(&mut tile))?;
        }
    }
    if shift == 0 { Ok(()) } else { Err("the data ends in the middle of a tile".into()) }
}
