//! The fog of one map: a [`Sight`] for each side that has a hero on it.

use std::collections::{BTreeMap, BTreeSet};

use super::eyes::Target;
use super::sight::{Round, Sight, Subject};
use crate::doors::Doors;
use crate::items::Items;
use crate::sightings::{Observer, Sightings};
use crate::world_view::WorldView;

/// The lines that all sides together may try in a second for unseen heroes, and as many for
/// unseen monsters and items.
const LINES_A_SECOND: usize = 240_000;
/// The least that one side gets of that in a round.
const LEAST_BUDGET: usize = 64;

#[derive(Default)]
pub(crate) struct Fog {
    rounds: u32,
    pub(super) sights: BTreeMap<Observer, Sight>,
    subjects: Vec<Subject>,
}

impl Fog {
    /// Lets every side look.
    pub(crate) fn update(
        &mut self,
        world: &WorldView,
        items: &Items,
        doors: &Doors,
        Sightings { seen, leaders }: &mut Sightings,
    ) {
        let (rules, mut observers) = (world.rules(), BTreeSet::new());
        self.subjects.clear();
        for body in world.bodies.iter() {
            observers.extend(body.is_hero().then(|| Observer::of(body, rules)));
            self.subjects.push(Subject {
                id: body.handle.id,
                target: Target { at: body.at, radius: body.radius },
                team: Some(body.side.team),
                eye: body.is_alive().then_some(body.handle.slot),
                is_hero: body.is_hero(),
            });
        }
        self.subjects.extend(items.iter().map(|item| {
            let target = Target { at: item.at, radius: rules.kind(item.kind).radius };
            Subject { id: item.id, target, team: None, eye: None, is_hero: false }
        }));
        self.sights.retain(|observer, _| observers.contains(observer));
        seen.retain(|observer, _| observers.contains(observer));

        self.rounds += 1;
        let share = LINES_A_SECOND / rules.tick_rate as usize / observers.len().max(1);
        let budget = share.max(LEAST_BUDGET);
        let round =
            Round { number: self.rounds, world, subjects: &self.subjects, doors, leaders, budget };
        for observer in observers {
            let open = || Sight::new(observer, &world.stage.level().doors);
            let sight = self.sights.entry(observer).or_insert_with(open);
            sight.update(&round, seen.entry(observer).or_default());
        }
    }
}
