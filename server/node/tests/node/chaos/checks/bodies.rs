//! No body is in a wall, and no hero outruns its speed.

use std::collections::BTreeMap;

use pincer_protocol::movement::fits;
use pincer_protocol::{EntityId, State, Vec2};
use pincer_room::Room;
use pincer_sim::rules::Role;

/// What rounding may add to a step.
const ROUNDING: f64 = 1.01;

pub(crate) fn check_walls(room: &Room) {
    for (map, world) in room.worlds() {
        for entity in world.entities() {
            let kind = world.kind_of(entity.id).unwrap();
            let is_clear = matches!(kind.role, Role::Item(_))
                || fits(world.ground().walls(), entity.at, kind.radius);
            let (name, at) = (&kind.name, entity.at.to_tiles());
            assert!(is_clear, "no body is in a wall: a {name} is at {at:?} on {map}");
        }
    }
}

/// Keeps its own account of what each hero may walk: a step a tick, and half a second's in hand.
#[derive(Default)]
pub(crate) struct Speedometer(BTreeMap<EntityId, Reading>);

struct Reading {
    map: String,
    at: Vec2,
    is_dead: bool,
    /// What is left of a dash or a knock-back, which is not walking.
    rush: i32,
    walls: usize,
    steps_in_hand: f64,
}

impl Speedometer {
    /// To be called after every tick.
    pub(crate) fn check(&mut self, room: &Room) {
        let most = f64::from(room.blueprint().tick_rate()) / 2.0;
        let before = std::mem::take(&mut self.0);
        for (map, world) in room.worlds() {
            for (hero, status) in world.entities().filter_map(|it| Some((it, world.hero(it.id)?))) {
                let mut now = Reading {
                    map: map.to_owned(),
                    at: hero.at,
                    is_dead: hero.state == State::Dead,
                    rush: status.own.rush.map_or(0, |rush| rush.left.length()),
                    walls: world.ground().walls().wall_count(),
                    steps_in_hand: most,
                };
                if let Some(before) = before.get(&hero.id) {
                    let step = f64::from(world.kind_of(hero.id).unwrap().step) * ROUNDING;
                    let steps = f64::from(before.walked_to(&now)) / step;
                    now.steps_in_hand = (before.steps_in_hand + 1.0).min(most) - steps;
                    let (id, over) = (hero.id, -now.steps_in_hand);
                    assert!(over <= 0.0, "no hero outruns its speed: {id:?} is {over} steps over");
                }
                self.0.insert(hero.id, now);
            }
        }
        assert_eq!(self.0.len(), room.hero_count(), "there is one hero per player, and no more");
    }
}

impl Reading {
    fn walked_to(&self, now: &Self) -> i32 {
        // By a portal, by rising again, or out of a door that has shut.
        let was_carried = self.map != now.map || self.is_dead || self.walls != now.walls;
        if was_carried { 0 } else { (self.at.distance(now.at) - self.rush).max(0) }
    }
}
