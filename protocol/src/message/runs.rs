//! A long list of small numbers as a short text.
//!
//! The text is itself a list of numbers, each written five bits to a character, lowest first. The
//! characters are those of base 64, and 32 is added to all but a number's last. The first number
//! is a `base` above every value. Each of the others is a run: `(length - 1) * base + value`.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MORE: u64 = 32;

pub(super) fn pack(values: &[u32]) -> String {
    let base = values.iter().max().map_or(1, |&most| u64::from(most) + 1);
    let runs =
        values.chunk_by(u32::eq).map(|run| (run.len() as u64 - 1) * base + u64::from(run[0]));
    let mut text = String::new();
    for mut number in [base].into_iter().chain(runs) {
        while number >= MORE {
            text.push(DIGITS[(MORE + number % MORE) as usize].into());
            number /= MORE;
        }
        text.push(DIGITS[number as usize].into());
    }
    text
}

/// `None` if the text is malformed, or holds more than `most` values.
pub(super) fn unpack(text: &str, most: usize) -> Option<Vec<u32>> {
    let mut rest = text.bytes();
    let base = number(&mut rest).filter(|&base| base > 0)?;
    let mut values = Vec::new();
    while rest.len() > 0 {
        let run = number(&mut rest)?;
        let end = (run / base + 1 + values.len() as u64).try_into().ok();
        values.resize(end.filter(|&end| end <= most)?, (run % base).try_into().ok()?);
    }
    Some(values)
}

/// Of at most 50 bits, which a double holds.
fn number(text: &mut impl Iterator<Item = u8>) -> Option<u64> {
    let mut number = 0;
    for place in 0..10 {
        let character = text.next()?;
        let digit = DIGITS.iter().position(|&digit| digit == character)? as u64;
        number += digit % MORE * MORE.pow(place);
        if digit < MORE {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_read_back() {
        let values = [vec![0; 20], vec![2, 1, 1]].concat();
        assert_eq!(pack(&values), "D5BCE");
        assert_eq!(unpack("D5BCE", 23), Some(values));
    }

    #[test]
    fn bad_texts_are_refused() {
        for text in ["", "AB", "D5", "D!", "D5BCE", "B/////////A", "B//////////A"] {
            assert_eq!(unpack(text, 22), None, "{text}");
        }
    }
}
