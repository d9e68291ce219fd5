//! The own hero, which is sent only when the client would guess wrong.

use super::{Reader, Write, private_tag};
use crate::limits::{MAX_ABILITIES_PER_KIND, MAX_MAP_SIDE};
use crate::movement::{Motion, Rush};
use crate::{DecodeError, OwnHero, TILE, Vec2};

/// The own hero's walk, as both ends of a connection hold it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnTrack {
    pub(crate) motion: Motion,
    pub(crate) step: i32,
    /// How far each input is taken to move it.
    stride: Vec2,
}

impl OwnTrack {
    /// `before` is what the client held `inputs` acks ago.
    pub(crate) fn new(hero: &OwnHero, before: Option<Self>, inputs: u32) -> Self {
        let stride = before.map_or(Vec2::ZERO, |before| match inputs as i32 {
            inputs @ 1.. => (hero.motion.at - before.motion.at) / inputs,
            _ => before.stride,
        });
        Self { motion: hero.motion, step: hero.step, stride }
    }

    /// Whether the client, holding this, has the hero's walk right.
    #[inline]
    pub(crate) fn matches(&self, hero: &OwnHero) -> bool {
        (self.motion, self.step) == (hero.motion, hero.step)
    }

    /// The guess after so many more inputs, unless that is on no map.
    #[inline]
    pub(crate) fn after(mut self, inputs: u32) -> Option<Self> {
        let along = |from: i32, stride: i32| {
            on_a_map(i64::from(from) + i64::from(stride) * i64::from(inputs as i32))
        };
        let at = &mut self.motion.at;
        *at = Vec2::new(along(at.x, self.stride.x)?, along(at.y, self.stride.y)?);
        Some(self)
    }

    /// Writes the record, which is empty for no hero.
    pub(crate) fn write(track: Option<Self>, out: &mut Vec<u8>) {
        out.record(private_tag::OWN_HERO, |out| {
            let Some(Self { motion, step, stride }) = track else { return };
            let Motion { at, bound_for } = motion;
            out.varints([at.x, at.y, step].map(|units| units as u32));
            match bound_for {
                Some(centre) => out.varints([1, centre.x as u32, centre.y as u32]),
                None => out.varint(0),
            }
            out.signed_pair(stride);
        });
    }

    pub(crate) fn read(mut record: Reader) -> Result<Option<Self>, DecodeError> {
        if record.is_empty() {
            return Ok(None);
        }
        let mut units = || on_a_map(record.varint()?.into()).ok_or(ON_NO_MAP);
        let (at, step) = (Vec2::new(units()?, units()?), units()?);
        let bound_for = if units()? == 1 { Some(Vec2::new(units()?, units()?)) } else { None };
        Ok(Some(Self { motion: Motion { at, bound_for }, step, stride: record.signed_pair()? }))
    }
}

pub(crate) fn write_rush(rush: Rush, out: &mut Vec<u8>) {
    out.record(private_tag::RUSH, |out| {
        out.signed_pair(rush.left);
        out.varint(rush.ticks);
    });
}

pub(crate) fn read_rush(mut record: Reader) -> Result<Rush, DecodeError> {
    let rush = Rush { left: record.signed_pair()?, ticks: record.varint()? };
    let fits_a_map = |part: i32| on_a_map(part.unsigned_abs().into()).is_some();
    if fits_a_map(rush.left.x) && fits_a_map(rush.left.y) { Ok(rush) } else { Err(ON_NO_MAP) }
}

/// When each of the hero's abilities is ready.
pub(crate) type ReadyAt = [u32; MAX_ABILITIES_PER_KIND];

/// Writes the record for the abilities whose bits are set in `mask`.
pub(crate) fn write_ready(ready_at: &ReadyAt, mask: u32, out: &mut Vec<u8>) {
    out.record(private_tag::READY, |out| {
        out.varint(mask);
        super::bits(mask).for_each(|index| out.varint(ready_at[index]));
    });
}

pub(crate) fn read_ready(mut record: Reader, ready_at: &mut ReadyAt) -> Result<(), DecodeError> {
    for index in super::bits(record.varint()?) {
        let tick = record.varint()?;
        if let Some(ready_at) = ready_at.get_mut(index) {
            *ready_at = tick;
        }
    }
    Ok(())
}

pub(crate) const ON_NO_MAP: DecodeError = DecodeError::Malformed("the hero is on no map");

pub(super) fn on_a_map(units: i64) -> Option<i32> {
    (0..=i64::from(MAX_MAP_SIDE * TILE)).contains(&units).then_some(units as i32)
}
