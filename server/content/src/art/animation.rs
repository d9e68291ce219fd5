//! Frames, and the names by which clients find their animations.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::problem::quoted;

/// In one file, and likewise in all the animations of one sprite.
pub(super) const MAX_FRAMES: usize = 4096;

/// By a state, and then a direction if it has one: `idle`, `walk_left`, `attack_up_right`.
pub(super) type Animations = BTreeMap<String, Vec<Frame>>;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Frame {
    /// Its x, y, width and height in the image.
    pub(super) area: [u32; 4],
    /// Where that goes in the whole frame, if its empty edges were trimmed.
    pub(super) offset: [u32; 2],
    pub(super) seconds: f64,
}

/// The states that clients play unasked, with other words that artists have for them.
const STATES: [(&str, &[&str]); 6] = [
    ("idle", &["stand", "standing"]),
    ("walk", &["walking", "run", "running", "move", "moving"]),
    ("attack", &["attacking", "atk"]),
    ("hurt", &["hit", "damage"]),
    ("jump", &["hop"]),
    ("dead", &["die", "dying", "death"]),
];

/// The vertical ones are first, as in `up_left`.
const WAYS: [(&str, &[&str]); 4] = [
    ("up", &["north", "n", "back"]),
    ("down", &["south", "s", "front"]),
    ("left", &["west", "w"]),
    ("right", &["east", "e", "side"]),
];

/// A name, taken apart. Either part may be empty.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Name {
    pub(super) state: String,
    pub(super) direction: String,
}

impl Name {
    /// `Walk Down`, `walkDown`, `down-walk` and `walk_south` are alike.
    pub(super) fn parse(text: &str) -> Self {
        let words = words(text);
        let means =
            |&(way, others): &(&str, &[&str]), word: &str| way == word || others.contains(&word);
        let ways = WAYS.iter().filter(|way| words.iter().any(|word| means(way, word)));
        let others = words.iter().filter(|word| !WAYS.iter().any(|way| means(way, word)));
        Self {
            direction: Vec::from_iter(ways.map(|way| way.0)).join("_"),
            state: Vec::from_iter(others.map(String::as_str)).join("_"),
        }
    }

    /// That of the animation which a look's key gives, if it gives one.
    pub(super) fn of_key(key: &str) -> Option<Self> {
        let own = key.strip_prefix("anim_");
        let name = Self::parse(own.unwrap_or(key));
        (own.is_some() || STATES.iter().any(|it| it.0 == name.state)).then_some(name)
    }

    /// The same, in the word that clients look for. A direction alone is a walk.
    pub(super) fn usual(&self) -> Option<Self> {
        let meant = STATES.iter().find(|(_, others)| others.contains(&self.state.as_str()));
        let state = if self.state.is_empty() { "walk" } else { meant?.0 };
        Some(Self { state: state.into(), ..self.clone() })
    }

    pub(super) fn towards(&self, direction: &str) -> Self {
        Self { direction: direction.into(), ..self.clone() }
    }

    pub(super) fn key(&self) -> String {
        format!("{}_{}", self.state, self.direction).trim_matches('_').into()
    }
}

fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for character in text.chars() {
        spaced.extend((was_lower && character.is_uppercase()).then_some(' '));
        spaced.extend(character.to_lowercase());
        was_lower = character.is_lowercase();
    }
    let words = spaced.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let diagonal = |word: &str| match word {
        "ne" | "northeast" | "upright" => vec!["up".into(), "right".into()],
        "nw" | "northwest" | "upleft" => vec!["up".into(), "left".into()],
        "se" | "southeast" | "downright" => vec!["down".into(), "right".into()],
        "sw" | "southwest" | "downleft" => vec!["down".into(), "left".into()],
        _ => vec![word.into()],
    };
    words.flat_map(diagonal).collect()
}

/// The frames that a text such as `0-3` or `1 0 1 2` picks.
pub(super) fn pick(text: &str, frames: &[Frame]) -> Result<Vec<Frame>, String> {
    let mut picked = Vec::new();
    for part in text.split([' ', ',']).filter(|part| !part.is_empty()) {
        let frame = |number: &str| match number.parse::<usize>() {
            Ok(number) if number < frames.len() => Ok(number),
            Ok(number) => {
                Err(format!("there is no frame {number}: the last is {}", frames.len() - 1))
            }
            Err(_) => Err(format!("{} is not frames, such as \"0-3\" or \"0 2\"", quoted(text))),
        };
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last, start) = (frame(first)?, frame(last)?, picked.len());
        picked.extend(&frames[first.min(last)..=first.max(last)]);
        if first > last {
            picked[start..].reverse();
        }
        if picked.len() > MAX_FRAMES {
            return Err(too_many());
        }
    }
    if picked.is_empty() { Err("it has no frames".into()) } else { Ok(picked) }
}

/// Adds one, unless the sprite would then have too many frames.
pub(super) fn add(all: &mut Animations, name: &Name, frames: Vec<Frame>) -> Result<(), String> {
    if all.values().map(Vec::len).sum::<usize>() + frames.len() > MAX_FRAMES {
        return Err(too_many());
    }
    all.insert(name.key(), frames);
    Ok(())
}

pub(super) fn too_many() -> String {
    format!("a sprite may have {MAX_FRAMES} frames")
}
