//! Which doors are open, and which should be.

use pincer_protocol::{DoorTile, TILE, Tiling, Vec2};

use crate::level::{Door, DoorTrigger};
use crate::veils::VisibleTo;
use crate::world_view::WorldView;

/// From a hero's edge.
const TOUCH: i32 = TILE / 4;

#[derive(Hash)]
pub(crate) struct Doors {
    states: Vec<DoorState>,
}

#[derive(Hash)]
struct DoorState {
    open: bool,
    since: u32,
}

impl Doors {
    pub(crate) fn new(doors: &[Door], tick: u32) -> Self {
        Self {
            states: doors.iter().map(|door| DoorState { open: door.open, since: tick }).collect(),
        }
    }

    pub(crate) fn is_open(&self, door: usize) -> bool {
        self.states[door].open
    }

    pub(crate) fn moved_at(&self, door: usize) -> u32 {
        self.states[door].since
    }

    pub(crate) fn backdate(&mut self, door: usize, moved_at: u32) {
        self.states[door].since = moved_at;
    }

    /// Returns whether that changed anything.
    pub(crate) fn set(&mut self, door: usize, open: bool, tick: u32) -> bool {
        let state = self.states.get_mut(door).filter(|state| state.open != open);
        state.map(|state| *state = DoorState { open, since: tick }).is_some()
    }

    /// The doors whose triggers would move them now, and to what state.
    pub(crate) fn due(&self, world: &WorldView) -> Vec<(usize, bool)> {
        let doors = world.stage.level().doors.iter().zip(&self.states).enumerate();
        let due = doors.filter(|(_, (door, state))| match door.trigger {
            DoorTrigger::Command => false,
            DoorTrigger::HeroWithin(distance) => {
                has_hero_within(world, door, distance) != state.open
            }
            DoorTrigger::Cycle { open, shut } => {
                world.tick - state.since >= if state.open { open } else { shut }
            }
        });
        due.map(|(index, (_, state))| (index, !state.open)).collect()
    }

    pub(crate) fn tiles<'a>(&'a self, doors: &'a [Door]) -> impl Iterator<Item = DoorTile> + 'a {
        doors
            .iter()
            .zip(&self.states)
            .flat_map(|(door, state)| door.tiles().map(|tile| DoorTile::new(tile, state.open)))
    }
}

/// The middle of a door, and the distance from there to its corners.
pub(crate) fn bounds(door: &Door, tiling: Tiling) -> (Vec2, i32) {
    let [first, last] = outline(door, tiling);
    ((first + last) / 2, first.distance(last) / 2 + 1)
}

/// The top left and bottom right of the box round a door.
fn outline(door: &Door, tiling: Tiling) -> [Vec2; 2] {
    let corners = || [door.first, door.last].into_iter().flat_map(|tile| tiling.corners(tile));
    let [low, high] = [i32::min, i32::max].map(|pick| {
        corners().reduce(|a, b| Vec2::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
    });
    [low, high]
}

fn has_hero_within(world: &WorldView, door: &Door, distance: i32) -> bool {
    let [first, last] = outline(door, world.ground().tiling());
    let (centre, extent) = ((first + last) / 2, first.distance(last) / 2 + 1);
    let mut found = false;
    world.spatial.near(centre, extent + distance, |proxy| {
        let nearest =
            Vec2::new(proxy.at.x.clamp(first.x, last.x), proxy.at.y.clamp(first.y, last.y));
        let body = &world.bodies[proxy.slot];
        if body.is_hero() {
            // A hidden hero must be let through, but is not given away for passing by.
            let is_hidden = *world.bodies.veils.of(body.handle.id) != VisibleTo::All;
            let distance = if is_hidden { distance.min(proxy.radius + TOUCH) } else { distance };
            found |= proxy.at.is_within(nearest, distance.max(proxy.radius));
        }
    });
    found
}
