//! Which of the waiting parties play together.
//!
//! Each party in turn, the longest-waiting first, looks among those nearest in rating for some
//! whose sizes fill its match. That is a subset sum, so that a party of three finds a lone player
//! even when a pair has waited longer.

use std::collections::BTreeSet;

use pincer_content::Queue;

/// Parties that one considers on each side of its rating, beyond a match's worth.
const SPARE_CANDIDATES: usize = 32;
/// Steps in one pass over one queue. The parties that it does not reach may still be chosen.
const MAX_WORK: usize = 2_000_000;

/// A party that waits.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) size: usize,
    /// One that has none fits any match.
    pub(super) rating: Option<f64>,
    pub(super) waited: u64,
}

/// The first way that was found to gather some number of players.
#[derive(Clone, Copy)]
struct Gathering {
    /// The last entry added. The rest are the gathering that is smaller by its size.
    last: usize,
    lowest: f64,
    highest: f64,
}

/// Up to `most` matches, as indices into `entries`, of which the longest-waiting is first.
pub(super) fn matches(entries: &[Entry], queue: &Queue, most: usize) -> Vec<Vec<usize>> {
    let mut pool = Pool::new(entries);
    let (size, mut work, mut found) = (queue.size as usize, 0, Vec::new());
    for anchor in 0..entries.len() {
        if found.len() == most || work > MAX_WORK {
            break;
        } else if pool.all.contains(&anchor) {
            let candidates = pool.near(anchor, size + SPARE_CANDIDATES);
            work += candidates.len() * size;
            if let Some(group) = gather(entries, anchor, &candidates, queue) {
                group.iter().for_each(|&index| pool.remove(index));
                found.push(group);
            }
        }
    }
    found
}

fn gather(entries: &[Entry], anchor: usize, others: &[usize], queue: &Queue) -> Option<Vec<usize>> {
    let Entry { size: own, waited, .. } = entries[anchor];
    let (full, spread) = (queue.size as usize, queue.spread + queue.widen * waited as f64);
    let nobody = Gathering { last: anchor, lowest: f64::INFINITY, highest: f64::NEG_INFINITY };
    let with = |before: Gathering, last: usize| {
        let rating = entries[last].rating;
        let lowest = before.lowest.min(rating.unwrap_or(before.lowest));
        Gathering { last, lowest, highest: before.highest.max(rating.unwrap_or(before.highest)) }
    };
    let mut by_size = vec![None; full + 1];
    *by_size.get_mut(own)? = Some(with(nobody, anchor));
    for &other in others {
        let size = entries[other].size;
        for total in (own + size..=full).rev() {
            let grown = by_size[total - size].map(|before| with(before, other));
            by_size[total] = by_size[total].or(grown.filter(|it| it.highest - it.lowest <= spread));
        }
    }
    let least = if waited < queue.patience.into() { full } else { queue.min_size as usize };
    let mut total = (least..=full).rev().find(|&total| by_size[total].is_some())?;
    let mut group = Vec::new();
    while let Some(Gathering { last, .. }) = by_size[total] {
        group.push(last);
        total -= entries[last].size;
    }
    group.sort_unstable();
    Some(group)
}

/// The entries that have no match yet.
struct Pool<'a> {
    entries: &'a [Entry],
    all: BTreeSet<usize>,
    unrated: BTreeSet<usize>,
    /// By rank, which is an entry's place among the ratings.
    rated: BTreeSet<(usize, usize)>,
    ranks: Vec<usize>,
}

impl<'a> Pool<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        let (mut rated, unrated): (Vec<_>, Vec<_>) =
            (0..entries.len()).partition(|&index| entries[index].rating.is_some());
        let rating = |index: usize| entries[index].rating.unwrap_or_default();
        rated.sort_by(|&a, &b| rating(a).total_cmp(&rating(b)));
        let mut ranks = vec![0; entries.len()];
        rated.iter().enumerate().for_each(|(rank, &index)| ranks[index] = rank);
        let (all, rated) = ((0..entries.len()).collect(), rated.into_iter().enumerate().collect());
        Self { entries, all, unrated: unrated.into_iter().collect(), rated, ranks }
    }

    fn remove(&mut self, index: usize) {
        self.all.remove(&index);
        self.unrated.remove(&index);
        self.rated.remove(&(self.ranks[index], index));
    }

    /// Others for an anchor to choose from: the nearest in rating first, and then the oldest.
    fn near(&self, anchor: usize, each: usize) -> Vec<usize> {
        let Some(own) = self.entries[anchor].rating else {
            return self.all.iter().copied().filter(|&it| it != anchor).take(each).collect();
        };
        let place = (self.ranks[anchor], anchor);
        let below = self.rated.range(..place).rev().take(each);
        let rated = below.chain(self.rated.range(place..).skip(1).take(each)).map(|it| it.1);
        let mut near = Vec::from_iter(rated.chain(self.unrated.iter().copied().take(each)));
        let gap = |index: usize| self.entries[index].rating.map_or(0.0, |it| (it - own).abs());
        near.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)).then(a.cmp(&b)));
        near
    }
}
