//! The own hero, which is sent only when the client would guess wrong.

use super::{Reader, Write, private_tag};
use crate::limits::MAX_MAP_SIDE;
use crate::movement::Motion;
use crate::{DecodeError, OwnHero, TILE, Vec2};

/// The own hero as both ends of a connection hold it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnTrack {
    pub(crate) hero: OwnHero,
    /// How far each input is taken to move it.
    stride: Vec2,
}

impl OwnTrack {
    /// `before` is what the client held `inputs` acks ago.
    pub(crate) fn new(hero: OwnHero, before: Option<Self>, inputs: u32) -> Self {
        let stride = before.map_or(Vec2::ZERO, |before| match inputs as i32 {
            inputs @ 1.. => (hero.motion.at - before.hero.motion.at) / inputs,
            _ => before.stride,
        });
        Self { hero, stride }
    }

    /// The guess after so many more inputs, unless that is on no map.
    #[inline]
    pub(crate) fn after(mut self, inputs: u32) -> Option<Self> {
        let along = |from: i32, stride: i32| {
            on_a_map(i64::from(from) + i64::from(stride) * i64::from(inputs as i32))
        };
        let at = &mut self.hero.motion.at;
        *at = Vec2::new(along(at.x, self.stride.x)?, along(at.y, self.stride.y)?);
        Some(self)
    }

    /// Writes the record, which is empty for no hero.
    pub(crate) fn write(track: Option<Self>, out: &mut Vec<u8>) {
        out.record(private_tag::OWN_HERO, |out| {
            let Some(Self { hero, stride }) = track else { return };
            let Motion { at, bound_for } = hero.motion;
            out.varints([at.x, at.y, hero.step].map(|units| units as u32));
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
        let hero = OwnHero { motion: Motion { at, bound_for }, step };
        Ok(Some(Self { hero, stride: record.signed_pair()? }))
    }
}

pub(crate) const ON_NO_MAP: DecodeError = DecodeError::Malformed("the hero is on no map");

fn on_a_map(units: i64) -> Option<i32> {
    (0..=i64::from(MAX_MAP_SIDE * TILE)).contains(&units).then_some(units as i32)
}
