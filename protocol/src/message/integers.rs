//! Integers that are too large for a script, whose only numbers are doubles.
//!
//! They are sought in the text, since a parser has already rounded those past 64 bits.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Refusal;
use super::client::{bad_message, parse};
use super::surrogates::mended;

/// Every integer up to this is a double.
const MAX_SAFE: u64 = 1 << 53;
/// Digits of an integer that an error repeats.
const SHOWN: usize = 40;

/// Refuses a client's message whose `data` has an integer that a script would get rounded.
pub fn check_integers(frame: &[u8]) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct WithData<'a> {
        #[serde(borrow)]
        data: Option<&'a RawValue>,
    }
    let frame = mended(frame);
    let data = parse::<WithData>("message", &frame)?.data.map_or("", RawValue::get);
    match large_integers(data).map(|place| &data[place]).find(|it| !is_a_double(it)) {
        None => Ok(()),
        Some(integer) => Err(bad_message(format!(
            "the integer {integer:.SHOWN$} in `data` is too large for a script to hold exactly; \
             send it as a string"
        ))),
    }
}

/// Reads JSON, with each integer past 2⁵³ as a string of its digits. One that happens to be a
/// double is a string too, so that all ids of one sort have one type.
pub fn parse_exactly(json: &str) -> serde_json::Result<Value> {
    let (mut quoted, mut copied) = (String::new(), 0);
    for place in large_integers(json) {
        quoted.extend([&json[copied..place.start], "\"", &json[place.clone()], "\""]);
        copied = place.end;
    }
    quoted.push_str(&json[copied..]);
    serde_json::from_slice(&mended(quoted.as_bytes()))
}

/// Whether this is how a double is written: in full, or with the fewest digits that name it and
/// then zeros, as JavaScript writes 2⁶⁰.
fn is_a_double(integer: &str) -> bool {
    let is_written_so = |it: f64| format!("{it:.0}") == integer || it.to_string() == integer;
    integer.parse().is_ok_and(is_written_so)
}

/// Where JSON has a number past 2⁵³ with no fraction or exponent.
fn large_integers(json: &str) -> impl Iterator<Item = Range<usize>> {
    numbers(json.as_bytes()).filter(|place| {
        let digits = json[place.clone()].trim_start_matches('-');
        let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_integer && !digits.parse().is_ok_and(|size: u64| size <= MAX_SAFE)
    })
}

fn numbers(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_of_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    let (mut at, mut in_string) = (0, false);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at += 1;
            match json.get(start)? {
                b'\\' => at += 1,
                b'"' => in_string = !in_string,
                b'0'..=b'9' | b'-' if !in_string => {
                    at += json[at..].iter().take_while(is_of_number).count();
                    return Some(start..at);
                }
                _ => {}
            }
        }
    })
}
