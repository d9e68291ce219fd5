//! Varints, and runs of bytes with a stated length.

use crate::{DecodeError, Vec2};

#[inline]
pub(super) fn zigzag(number: i32) -> u32 {
    (number << 1 ^ number >> 31) as u32
}

#[inline]
pub(super) fn unzigzag(number: u32) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}

/// Appends the binary form's values to a buffer.
pub(crate) trait Write {
    fn varint(&mut self, number: u32);

    /// Writes `body`, and before it its length.
    fn sized(&mut self, body: impl FnOnce(&mut Self));

    #[inline]
    fn varints<const N: usize>(&mut self, numbers: [u32; N]) {
        numbers.into_iter().for_each(|number| self.varint(number));
    }

    fn signed_pair(&mut self, pair: Vec2) {
        self.varints([zigzag(pair.x), zigzag(pair.y)]);
    }

    fn record(&mut self, tag: u32, body: impl FnOnce(&mut Self)) {
        self.varint(tag);
        self.sized(body);
    }
}

impl Write for Vec<u8> {
    #[inline]
    fn varint(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    fn sized(&mut self, body: impl FnOnce(&mut Self)) {
        // Most prefixes are one byte, so that is the room left. A longer one moves the body up.
        let start = self.len();
        self.push(0);
        body(self);
        let end = self.len();
        let prefix = (end - start - 1) as u32;
        if prefix < 0x80 {
            self[start] = prefix as u8;
        } else {
            self[start] = prefix as u8 | 0x80;
            self.varint(prefix >> 7);
            let rest = self.len() - end;
            self[start + 1..].rotate_right(rest);
        }
    }
}

/// The bytes of a frame, or of a part of one, that are still to be read.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let Some((first, rest)) = self.0.split_first_chunk() else {
            return Err(DecodeError::Truncated);
        };
        self.0 = rest;
        Ok(*first)
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8, DecodeError> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub(crate) fn bytes(&mut self, length: usize) -> Result<&'a [u8], DecodeError> {
        let Some((first, rest)) = self.0.split_at_checked(length) else {
            return Err(DecodeError::Truncated);
        };
        self.0 = rest;
        Ok(first)
    }

    #[inline]
    pub(crate) fn varint(&mut self) -> Result<u32, DecodeError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        match self.byte()? {
            last @ 0..16 => Ok(number | u32::from(last) << 28),
            _ => Err(DecodeError::Malformed("a varint is over 32 bits")),
        }
    }

    /// An index into the welcome's kinds or abilities.
    pub(crate) fn index(&mut self) -> Result<u16, DecodeError> {
        u16::try_from(self.varint()?).map_err(|_| DecodeError::Malformed("an index is too large"))
    }

    pub(crate) fn signed_pair(&mut self) -> Result<Vec2, DecodeError> {
        Ok(Vec2::new(unzigzag(self.varint()?), unzigzag(self.varint()?)))
    }

    /// A record's tag and bytes.
    #[inline]
    pub(crate) fn record(&mut self) -> Result<(u32, Self), DecodeError> {
        Ok((self.varint()?, self.sized()?))
    }

    /// A length, and that many bytes.
    #[inline]
    pub(crate) fn sized(&mut self) -> Result<Self, DecodeError> {
        let length = self.varint()?;
        self.bytes(length as usize).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_are_lowest_first() {
        let cases: [(u32, &[u8]); 4] = [
            (127, &[0x7F]),
            (128, &[0x80, 0x01]),
            (65_536, &[0x80, 0x80, 0x04]),
            (u32::MAX, &[0xFF, 0xFF, 0xFF, 0xFF, 0x0F]),
        ];
        for (number, bytes) in cases {
            let mut written = Vec::new();
            written.varint(number);
            assert_eq!(written, bytes);
            assert_eq!(Reader(bytes).varint(), Ok(number));
        }
        assert!(Reader(&[0xFF, 0xFF, 0xFF, 0xFF, 0x10]).varint().is_err());
        assert_eq!(Reader(&[0x80]).varint(), Err(DecodeError::Truncated));
    }

    #[test]
    fn signs_take_turns() {
        let numbers = [0, -1, 1, i32::MAX, i32::MIN];
        assert_eq!(numbers.map(zigzag), [0, 1, 2, u32::MAX - 1, u32::MAX]);
        assert_eq!(numbers.map(zigzag).map(unzigzag), numbers);
    }

    #[test]
    fn records_of_any_length_read_back() {
        for length in [0, 127, 128, 16_383, 16_384] {
            let body: Vec<u8> = (0..length).map(|index| index as u8).collect();
            let mut written = Vec::new();
            written.record(9, |out| out.extend(&body));
            let mut reader = Reader(&written);
            let (tag, read) = reader.record().unwrap();
            assert_eq!((tag, read.0, reader.is_empty()), (9, &body[..], true));
        }
    }
}
