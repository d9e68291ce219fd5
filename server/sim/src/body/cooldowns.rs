//! When each of a body's abilities can next be begun.

use pincer_protocol::limits::MAX_ABILITIES_PER_KIND;

/// Most monsters have no more abilities than this.
const INLINE: usize = 2;

/// A tick for each place in a kind's abilities. Only a body that uses a later place pays for it.
#[derive(Clone, Default, Hash)]
pub(crate) struct Cooldowns {
    first: [u32; INLINE],
    rest: Option<Box<[u32; MAX_ABILITIES_PER_KIND - INLINE]>>,
}

impl Cooldowns {
    #[inline]
    pub(crate) fn get(&self, place: usize) -> u32 {
        match place.checked_sub(INLINE) {
            None => self.first[place],
            Some(place) => self.rest.as_ref().map_or(0, |rest| rest[place]),
        }
    }

    pub(crate) fn set(&mut self, place: usize, tick: u32) {
        match place.checked_sub(INLINE) {
            None => self.first[place] = tick,
            Some(place) => self.rest.get_or_insert_default()[place] = tick,
        }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        (0..MAX_ABILITIES_PER_KIND).map(|place| self.get(place))
    }

    pub(crate) fn to_array(&self) -> [u32; MAX_ABILITIES_PER_KIND] {
        let mut all = [0; MAX_ABILITIES_PER_KIND];
        all[..INLINE].copy_from_slice(&self.first);
        if let Some(rest) = &self.rest {
            all[INLINE..].copy_from_slice(&**rest);
        }
        all
    }
}
