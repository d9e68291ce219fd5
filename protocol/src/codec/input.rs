//! The binary input.

use super::{Reader, Write, frame_type};
use crate::{Angle, DecodeError, EntityId, Input};

pub(crate) fn input_frame(input: &Input) -> Vec<u8> {
    let Input { seq, movement, aim, ability, at, target, buttons, seen } = *input;
    let buttons = (buttons != 0).then_some(buttons);
    let present = [
        aim.is_some(),
        ability.is_some(),
        at.is_some(),
        target.is_some(),
        buttons.is_some(),
        seen.is_some(),
    ];
    let mut out = Vec::with_capacity(24);
    out.push(frame_type::INPUT);
    out.varint(seq);
    out.signed_pair(movement);
    let mask = present.into_iter().rfold(0, |mask, bit| mask << 1 | u32::from(bit));
    if mask != 0 {
        out.varint(mask);
    }
    for number in [aim.map(|aim| aim.0), ability].into_iter().flatten() {
        out.varint(number.into());
    }
    if let Some(at) = at {
        out.signed_pair(at);
    }
    for number in [target.map(|id| id.0), buttons, seen].into_iter().flatten() {
        out.varint(number);
    }
    out
}

/// Reads what follows the frame's type. The numbers may be anything.
pub(crate) fn read_input(body: &[u8]) -> Result<Input, DecodeError> {
    let mut reader = Reader(body);
    let (seq, movement) = (reader.varint()?, reader.signed_pair()?);
    let mask = if reader.is_empty() { 0 } else { reader.varint()? };
    let has = |bit: u32| mask >> bit & 1 == 1;
    Ok(Input {
        seq,
        movement,
        aim: has(0).then(|| reader.varint()).transpose()?.map(|steps| Angle(steps as u16)),
        ability: has(1).then(|| reader.index()).transpose()?,
        at: has(2).then(|| reader.signed_pair()).transpose()?,
        target: has(3).then(|| reader.varint()).transpose()?.map(EntityId),
        buttons: has(4).then(|| reader.varint()).transpose()?.unwrap_or(0),
        seen: has(5).then(|| reader.varint()).transpose()?,
    })
}
