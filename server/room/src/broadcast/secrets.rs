//! What single players are told, of the entities that are visible only to a list of heroes.

use std::collections::BTreeMap;

use pincer_protocol::encode::{Secrets, View};
use pincer_protocol::{Area, Bolt, EntityId};
use pincer_sim::VisibleTo;

use super::censor::{Censor, named_in};

/// The players who share one frame, by hero, each with its view.
pub(super) type Players = BTreeMap<EntityId, View>;

/// The secrets of each of `players` that has any. `shared` is the censor of their frame.
pub(super) fn gather(
    shared: &Censor,
    players: &Players,
    bolts: &[Bolt],
    areas: &[Area],
) -> BTreeMap<EntityId, Secrets> {
    let world = shared.world;
    let mut all = BTreeMap::<_, Secrets>::new();
    if world.private_entities().next().is_none() {
        return all;
    }
    let confidants = |ids: &[Option<EntityId>]| {
        let mut heroes = Vec::new();
        for &id in ids.iter().flatten() {
            if let VisibleTo::Heroes(listed) = world.visible_to(id) {
                heroes.extend(listed.iter().chain([&id]).filter(|it| players.contains_key(it)));
            }
        }
        heroes.sort_unstable();
        heroes.dedup();
        heroes.into_iter().map(|hero| (hero, shared.with_hero(hero)))
    };

    for (id, _) in world.private_entities() {
        for (hero, own) in confidants(&[Some(id)]) {
            if let Some(entity) = world.entity_known(&own.perspective, id) {
                all.entry(hero).or_default().entities.push(entity);
            }
        }
    }
    for &event in world.events() {
        for (hero, own) in confidants(&named_in(&event)) {
            all.entry(hero).or_default().events.extend(gain(shared.event(event), own.event(event)));
        }
    }
    for &bolt in bolts {
        for (hero, own) in confidants(&[Some(bolt.by)]) {
            all.entry(hero).or_default().bolts.extend(gain(shared.bolt(bolt), own.bolt(bolt)));
        }
    }
    for &area in areas {
        for (hero, own) in confidants(&[area.by]) {
            all.entry(hero).or_default().areas.extend(gain(shared.area(area), own.area(area)));
        }
    }
    all
}

/// Both versions of a thing, if the player's own differs.
fn gain<T: PartialEq>(shared: Option<T>, own: Option<T>) -> Option<(Option<T>, T)> {
    own.filter(|own| shared.as_ref() != Some(own)).map(|own| (shared, own))
}
