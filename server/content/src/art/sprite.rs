//! From a look's `sprite` to the one description that clients read, whatever file it was made from.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Map, Value};

use super::animation::{self, Animations, Frame, MAX_FRAMES, Name};
use super::aseprite;
use super::find::Reach;
use super::sheet::{self, Sheet};
use crate::assets::Medium;
use crate::problem::{choices, quoted};
use crate::source::Source;

const FACES: [&str; 5] = ["right", "left", "up", "down", "none"];

type Look = Map<String, Value>;
/// Each with the key of the look that is at fault.
type Faults = Vec<(String, String)>;

#[derive(Serialize)]
struct Sprite<'a> {
    image: &'a str,
    frame: [u32; 2],
    size: f64,
    feet: f64,
    faces: &'a str,
    animations: Animations,
}

/// Returns the description's id. What it can do without goes in `faults`.
pub(super) fn describe(
    source: &Source,
    path: &str,
    look: &Look,
    faults: &mut Faults,
) -> Result<String, String> {
    let sheet = if Medium::of(path) == Some(Medium::Atlas) {
        aseprite::read(source, path, &source.description(Medium::Atlas, path)?)
    } else if [".ase", ".aseprite"].iter().any(|it| path.to_lowercase().ends_with(it)) {
        Err("use Aseprite's Export Sprite Sheet with JSON Data, and name that .json file".into())
    } else {
        sheet::cut(source.image_within(Reach::Game, path)?, look)
    };
    let sheet =
        sheet.map_err(|cause| format!("the sprite {} is not used: {cause}", quoted(path)))?;

    let mut animations = animations(&sheet, look, faults);
    let mut number = |key: &str, range: RangeInclusive<f64>| {
        let number = look.get(key)?.as_f64().filter(|number| range.contains(number));
        let fault = format!("`{key}` must be a number from {} to {}", range.start(), range.end());
        faults.extend(number.is_none().then(|| (key.into(), fault)));
        number
    };
    if let Some(fps) = number("fps", 0.1..=120.0) {
        animations.values_mut().flatten().for_each(|frame| frame.seconds = 1.0 / fps);
    }
    let size = number("size", 0.05..=16.0).unwrap_or(1.0);
    let feet = number("feet", -1024.0..=1024.0).unwrap_or(0.0);
    let faces = look.get("faces").map_or(Some(FACES[0]), Value::as_str);
    let faces = faces.filter(|it| FACES.contains(it)).unwrap_or_else(|| {
        faults.push(("faces".into(), format!("unknown way for `faces` ({})", choices(FACES))));
        FACES[0]
    });
    let (image, frame) = (&sheet.image.id, sheet.size);
    source.generate(&Sprite { image, frame, size, feet, faces, animations })
}

/// The file's own, and over them the look's. There is always an `idle`.
fn animations(sheet: &Sheet, look: &Look, faults: &mut Faults) -> Animations {
    let mut all = sheet.tags.clone();
    for (tag, frames) in &sheet.tags {
        if let Some(usual) = Name::parse(tag).usual() {
            all.entry(usual.key()).or_insert_with(|| frames.clone());
        }
    }
    // `walk` before `walk_left`, which is to replace a part of it.
    let mut given = Vec::from_iter(look.iter().filter_map(|it| Some((Name::of_key(it.0)?, it))));
    given.sort_by_key(|(name, _)| !name.direction.is_empty());
    for (name, (key, value)) in given {
        let text = match value {
            Value::Bool(false) => continue,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let added = chosen(sheet, &name, &text).and_then(|chosen| {
            if name.direction.is_empty() {
                all.retain(|key, _| Name::parse(key).state != name.state);
            }
            chosen
                .into_iter()
                .try_for_each(|(name, frames)| animation::add(&mut all, &name, frames))
        });
        faults
            .extend(added.err().map(|cause| (key.clone(), format!("in {}, {cause}", quoted(key)))));
    }
    fill_in(&mut all, sheet);
    all
}

/// What `text` gives the animation `name`, for each direction: frames by number, or tags.
fn chosen(sheet: &Sheet, name: &Name, text: &str) -> Result<Vec<(Name, Vec<Frame>)>, String> {
    let is_numbers = !text.contains(char::is_alphabetic);
    if !is_numbers && !sheet.tags.is_empty() {
        let wanted = Name::parse(text);
        let tags = sheet.tags.iter().map(|(tag, frames)| (Name::parse(tag), frames));
        let found = tags.filter_map(|(tag, frames)| match name.direction.is_empty() {
            _ if tag == wanted => Some((name.clone(), frames.clone())),
            true if tag.towards("") == wanted => {
                Some((name.towards(&tag.direction), frames.clone()))
            }
            _ => None,
        });
        let valid = choices(sheet.tags.keys().map(String::as_str));
        let found = Some(Vec::from_iter(found)).filter(|found| !found.is_empty());
        return found.ok_or(format!("there is no tag {} ({valid})", quoted(text)));
    }
    let fits = |direction: &String| name.direction.is_empty() || name.direction == *direction;
    let lines = Vec::from_iter(sheet.lines.iter().filter(|(direction, _)| fits(direction)));
    if lines.is_empty() {
        return Ok(vec![(name.clone(), animation::pick(text, &sheet.frames)?)]);
    }
    let picked =
        lines.iter().map(|(way, line)| Ok((name.towards(way), animation::pick(text, line)?)));
    picked.collect()
}

/// With no `idle`, it stands in the first frame of its walk. With neither, it plays all that it has.
fn fill_in(all: &mut Animations, sheet: &Sheet) {
    let of_state = |all: &Animations, state: &str| {
        let named = all.iter().map(|(key, frames)| (Name::parse(key), frames.clone()));
        Vec::from_iter(named.filter(|(name, _)| name.state == state))
    };
    if !of_state(all, "idle").is_empty() {
        return;
    }
    let most = |frames: &[Frame]| Vec::from_iter(frames.iter().copied().take(MAX_FRAMES / 8));
    if of_state(all, "walk").is_empty() {
        all.extend(sheet.lines.iter().map(|(way, line)| (format!("walk_{way}"), most(line))));
    }
    let (idle, walks) = (Name::parse("idle"), of_state(all, "walk"));
    if walks.is_empty() {
        let frames = if all.is_empty() { &sheet.frames[..] } else { &sheet.frames[..1] };
        all.insert(idle.key(), most(frames));
    }
    all.extend(
        walks.iter().map(|(it, frames)| (idle.towards(&it.direction).key(), vec![frames[0]])),
    );
}
