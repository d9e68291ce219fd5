//! The JSON that Aseprite exports beside a sprite sheet, as a hash or as an array.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::animation::{self, Animations, Frame, MAX_FRAMES, Name};
use super::find::{Reach, beside};
use super::sheet::{Sheet, USUAL_FRAME};
use crate::problem::quoted;
use crate::source::Source;

#[derive(Deserialize)]
struct Export {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Cel>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: String,
    #[serde(default)]
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cel {
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Rect>,
    /// In milliseconds.
    duration: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Rect {
    x: u16,
    y: u16,
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
}

/// `path` is where the game file says that this `json` is.
pub(super) fn read(source: &Source, path: &str, json: &str) -> Result<Sheet, String> {
    let Export { frames: cels, meta } = serde_json::from_str(json)
        .map_err(|error| format!("it is not JSON from Aseprite's Export Sprite Sheet: {error}"))?;
    // Aseprite may write where the image was on the artist's machine.
    let written = meta.image.replace('\\', "/");
    let is_absolute = written.starts_with('/') || written.contains(':');
    let written = written.rsplit('/').next().filter(|_| is_absolute).unwrap_or(&written);
    let image = source.image_within(Reach::Game, &beside(path, written))?;

    let first = cels.first().ok_or("it has no frames")?;
    let Rect { w, h, .. } = first.source_size.unwrap_or(first.frame);
    let frame = |(number, cel): (usize, &Cel)| {
        let area @ [x, y, w, h] =
            [cel.frame.x, cel.frame.y, cel.frame.w, cel.frame.h].map(u32::from);
        if cel.rotated {
            return Err(format!("frame {number} is rotated; export it without rotation"));
        } else if x + w > image.width || y + h > image.height {
            return Err(format!("frame {number} lies outside its image; export both again"));
        }
        let Rect { x, y, .. } = cel.sprite_source_size.unwrap_or_default();
        let seconds = cel.duration.map_or(USUAL_FRAME, |it| f64::from(it.max(1)) / 1000.0);
        Ok(Frame { area, offset: [x.into(), y.into()], seconds })
    };
    let frames = cels.iter().enumerate().map(frame).collect::<Result<Vec<_>, _>>()?;

    let mut tags = Animations::new();
    for tag in meta.frame_tags.iter().take(MAX_FRAMES) {
        let outside = || format!("the tag {} has frames that were not exported", quoted(&tag.name));
        let played = tag.played(&frames).ok_or_else(outside)?;
        animation::add(&mut tags, &Name::parse(&tag.name), played)?;
    }
    Ok(Sheet { image, size: [w.max(1).into(), h.max(1).into()], frames, lines: Vec::new(), tags })
}

impl Tag {
    fn played(&self, frames: &[Frame]) -> Option<Vec<Frame>> {
        let mut played = frames.get(self.from..=self.to).filter(|it| !it.is_empty())?.to_vec();
        if self.direction.ends_with("reverse") {
            played.reverse();
        }
        if self.direction.starts_with("pingpong") {
            let back = played.iter().skip(1).rev().skip(1).copied();
            played.extend(Vec::from_iter(back));
        }
        Some(played)
    }
}

/// Tags count frames in the file's order, which sorting a hash by its names would lose.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Cel>, D::Error> {
    struct Cels;

    impl<'de> Visitor<'de> for Cels {
        type Value = Vec<Cel>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a hash or an array of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Vec<Cel>, A::Error> {
            std::iter::from_fn(|| array.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut hash: A) -> Result<Vec<Cel>, A::Error> {
            let entries = std::iter::from_fn(|| hash.next_entry::<IgnoredAny, _>().transpose());
            entries.map(|entry| entry.map(|(_, cel)| cel)).collect()
        }
    }

    deserializer.deserialize_any(Cels)
}
