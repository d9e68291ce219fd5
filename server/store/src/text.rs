//! Any string as a column's text. Postgres refuses NUL, and SQLite's tools cut text off at it.

use serde::de::IgnoredAny;

use crate::{Error, MAX_DATA, MAX_KEY};

pub(crate) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('\0', r"\0")
}

pub(crate) fn unescape(text: &str) -> String {
    let parts: Vec<_> = text.split(r"\\").map(|part| part.replace(r"\0", "\0")).collect();
    parts.join(r"\")
}

/// Escapes text that goes into an index, whose entries Postgres limits.
pub(crate) fn key(what: &str, text: &str) -> Result<String, Error> {
    if text.len() > MAX_KEY {
        return Err(Error::Invalid(format!("{what} is over {MAX_KEY} bytes")));
    }
    Ok(escape(text))
}

pub(crate) fn player(id: &str) -> Result<String, Error> {
    key("a player's id", id)
}

/// JSON needs no escaping, since it writes NUL as `\u0000`.
pub(crate) fn check_json(what: &str, json: &str) -> Result<(), Error> {
    if json.len() > MAX_DATA {
        return Err(Error::Invalid(format!("{what} is over {MAX_DATA} bytes")));
    }
    let parsed = serde_json::from_str::<IgnoredAny>(json);
    parsed.map(drop).map_err(|cause| Error::Invalid(format!("{what} is not JSON: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mix_of_the_escapes_characters_comes_back() {
        for number in 0..3_usize.pow(6) {
            let digit = |place| ['\\', '0', '\0'][number / 3_usize.pow(place) % 3];
            let text: String = (0..6).map(digit).collect();
            assert!(!escape(&text).contains('\0'));
            assert_eq!(unescape(&escape(&text)), text);
        }
    }
}
