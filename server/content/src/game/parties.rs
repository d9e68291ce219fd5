//! `[parties]`, and a mode's `queue`.

use crate::Queue;
use crate::reader::Table;

const MAX_PARTY_SIZE: u32 = 40;
const MAX_MATCH_SIZE: u32 = 128;
const MAX_PATIENCE_SECONDS: u32 = 3600;
const MAX_RATING_GAP: u32 = 1_000_000_000;

/// The most players in one party, which is 1 in a game that has no parties.
pub(super) fn size(top: &mut Table<'_>) -> u32 {
    let parties = top.get("parties", "Lets players invite each other to parties, across rooms.");
    let size = parties.table(|table| {
        table.get("size", "The most players in one party.").whole_or(1..=MAX_PARTY_SIZE, 4)
    });
    if parties.is_present() { size } else { 1 }
}

pub(super) fn queue(mode: &mut Table<'_>, max_heroes: u32) -> Option<Queue> {
    let queue = mode.get("queue", "Lets players and parties wait to be matched into a new room.");
    let read = queue.table(|table| {
        let full = table.get("size", "The players in a full match; by default `max_heroes`.");
        let size = full.whole(1..=MAX_MATCH_SIZE).unwrap_or(max_heroes.min(MAX_MATCH_SIZE));
        if size > max_heroes {
            full.error(format!("a match of {size} does not fit: `max_heroes` is {max_heroes}"));
        }
        let least =
            table.get("min_size", "The fewest in a match, after `patience`; by default `size`.");
        let min_size = least.whole(1..=MAX_MATCH_SIZE).unwrap_or(size);
        if min_size > size {
            least.error(format!("`min_size` may be at most the queue's `size`, which is {size}"));
        }
        let patience = table.get("patience", "Seconds that a party waits for a full match.");
        let spread = table.get("spread", "How far apart the ratings in a match may be at first.");
        let widen = table.get("widen", "How much `spread` grows for each second of waiting.");
        Queue {
            size,
            min_size,
            patience: patience.whole_or(0..=MAX_PATIENCE_SECONDS, 30),
            spread: spread.number_or(0.0..=MAX_RATING_GAP.into(), 100.0),
            widen: widen.number_or(0.0..=MAX_RATING_GAP.into(), 10.0),
        }
    });
    queue.is_present().then_some(read)
}
