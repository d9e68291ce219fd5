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

/// Refuses lists and objects that lie within each other more than [`MAX_DATA_DEPTH`] deep.
pub(super) fn check_depth(data: &Value) -> Result<(), Refusal> {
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

fn breaks_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Unicode's embeddings, overrides and isolates, whose effect lasts until they are closed. The
/// marks that right-to-left writing needs, and the joiner of emoji, are not among them.
fn sets_direction(character: char) -> bool {
    matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
