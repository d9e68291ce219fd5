//! What `on_end` may set off: no loop, no dash, and only so much.

use pincer_sim::rules::limits::{MAX_CHAIN, MAX_FAN_OUT};
use pincer_sim::rules::{Ability, Shape};

use crate::problem::quoted;
use crate::reader::Field;

/// `links` has each ability's `on_end`.
pub(super) fn check(abilities: &[Ability], links: &[Field<'_>]) {
    for (first, link) in links.iter().enumerate() {
        let chain = follow(abilities, first);
        let names = || chain.iter().map(|&id| quoted(&abilities[id].name));
        let name = quoted(&abilities[first].name);
        let next = abilities[chain[chain.len() - 1]].on_end.map(usize::from);
        if next.is_some() {
            // A loop is told once, at its first member.
            if next == Some(first) && chain.iter().all(|&id| id >= first) {
                let names = names().chain([name]).collect::<Vec<_>>().join(" -> ");
                link.error(format!("abilities set each other off in a loop: {names}"));
            }
        } else if let Some(dash) = chain.get(1).map(|&id| &abilities[id]).filter(|it| it.is_dash())
        {
            link.error(format!("{} is a dash, which cannot land at a point", quoted(&dash.name)));
        } else if chain.len() > MAX_CHAIN {
            link.error(format!("{name} starts a chain of more than {MAX_CHAIN} abilities"));
        } else if fan_out(abilities, &chain) > MAX_FAN_OUT {
            link.error(format!("one use of {name} makes more than {MAX_FAN_OUT} bolts and areas"));
        }
    }
}

/// `first` and all that follow from it, as far as the first that would come again.
fn follow(abilities: &[Ability], first: usize) -> Vec<usize> {
    let mut is_seen = vec![false; abilities.len()];
    let chain = std::iter::successors(Some(first), |&id| abilities[id].on_end.map(usize::from));
    chain.take_while(|&id| !std::mem::replace(&mut is_seen[id], true)).collect()
}

/// The bolts and areas of one use of a chain's first ability, which alone can be channelled.
fn fan_out(abilities: &[Ability], chain: &[usize]) -> u64 {
    let repeats = |time: u32, ability: &Ability| u64::from(time.div_ceil(ability.every).max(1));
    let of_one_blow =
        chain.iter().rev().map(|&id| &abilities[id]).fold(0, |later: u64, ability| {
            let parts = match ability.shape {
                Shape::Bolt { count, .. } => u64::from(count) * repeats(ability.linger, ability),
                _ => 1,
            };
            parts.saturating_mul(later.saturating_add(1))
        });
    let first = &abilities[chain[0]];
    let leaves_user = first.is_bolt() || first.is_placed();
    of_one_blow.saturating_mul(if leaves_user { repeats(first.channel, first) } else { 1 })
}
