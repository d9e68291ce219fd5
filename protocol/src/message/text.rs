//! The rules for what players write.

use serde_json::Value;

use super::Refusal;
use super::client::bad_message;
use crate::limits::MAX_DATA_DEPTH;

/// Makes text safe to show on one line beside other text: each control character or line break
/// becomes a space, what would turn later text round is dropped, and the ends are trimmed.
pub fn plain_line(text: &str) -> String {
    let kept = text.chars().filter(|&it| !sets_direction(it));
    let line: String = kept.map(|it| if breaks_line(it) { ' ' } else { it }).collect();
    line.trim().to_owned()
}

/// Says how a name breaks the rules, as the end of a sentence about it.
#[cfg_attr(not(feature = "encode"), expect(unreachable_pub))]
pub fn check_name(name: &str, most: usize) -> Result<(), String> {
    match name.chars().count() {
        length if length > most => Err(format!("has {length} characters, and the most is {most}")),
        _ if name.contains(|it| breaks_line(it) || sets_direction(it)) => {
            Err("has a control character".to_owned())
        }
        _ if name.trim().is_empty() => Err("is empty".to_owned()),
        _ => Ok(()),
    }
}

/// Whether text shows nothing.
pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|it| it.is_whitespace() || is_ignorable(it) || is_drawn_empty(it))
}

/// Refuses lists and objects that lie within each other more than [`MAX_DATA_DEPTH`] deep.
#[cfg_attr(not(feature = "encode"), expect(unreachable_pub))]
pub fn check_depth(data: &Value) -> Result<(), Refusal> {
    fn exceeds(data: &Value, levels: usize) -> bool {
        match data {
            Value::Array(_) | Value::Object(_) if levels == 0 => true,
            Value::Array(items) => items.iter().any(|item| exceeds(item, levels - 1)),
            Value::Object(members) => members.values().any(|item| exceeds(item, levels - 1)),
            _ => false,
        }
    }
    if exceeds(data, MAX_DATA_DEPTH) {
        return Err(bad_message(format!("data may be nested at most {MAX_DATA_DEPTH} deep")));
    }
    Ok(())
}

/// Unicode's `Default_Ignorable_Code_Point`: joiners, fillers, selectors and tags.
fn is_ignorable(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F
            | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F
            | 0xFEFF | 0xFFA0 | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A
            | 0xE0000..=0xE0FFF
    )
}

/// The blanks and layout controls of braille, annotations, hieroglyphs, Khitan and music.
fn is_drawn_empty(character: char) -> bool {
    matches!(u32::from(character), 0x2800 | 0xFFF9..=0xFFFC | 0x13430..=0x13442 | 0x16FE4 | 0x1D159)
}

fn breaks_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Unicode's embeddings, overrides and isolates, whose effect lasts until they are closed. The
/// marks that right-to-left writing needs, and the joiner of emoji, are not among them.
fn sets_direction(character: char) -> bool {
    matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
