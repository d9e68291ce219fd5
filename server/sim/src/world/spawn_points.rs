//! Where a newcomer or a traveller is put.

use pincer_protocol::Vec2;
use pincer_protocol::limits::MAX_MONSTERS;

use super::{World, context};
use crate::body::Handle;
use crate::level::{Door, Place};
use crate::placement::{confine, nearest_floor};
use crate::rules::limits::MAX_ITEMS;
use crate::rules::{KindId, Role};
use crate::world_view::WorldView;

impl World {
    /// Whether one of a kind fits anywhere, with the doors as they are now.
    pub fn has_floor_for(&self, kind: KindId) -> bool {
        if usize::from(kind) >= self.stage.rules().kinds.len() {
            return false;
        }
        let nodes = self.map.layer(self.stage.layer(kind)).nodes();
        nodes.wall_count() < (nodes.width() * nodes.height()) as usize
    }

    /// Where one more of a kind goes, if there is room for one more.
    pub(super) fn admit(&mut self, kind: KindId, place: Option<Place>) -> Option<Vec2> {
        let has_room = match self.stage.rules().kind(kind).role {
            Role::Hero(_) => {
                return self.find_spot(kind, place, None).or_else(|| self.doorway(kind));
            }
            Role::Monster(_) => self.monster_count() < MAX_MONSTERS as usize,
            Role::Item(_) => self.items.len() < MAX_ITEMS,
        };
        has_room.then(|| self.find_spot(kind, place, None)).flatten()
    }

    /// A spot where one of a kind would fit if the doors were open.
    fn doorway(&self, kind: KindId) -> Option<Vec2> {
        let (mut map, doors) = (self.map.clone(), &self.stage.level().doors);
        map.set_doors(doors.iter().flat_map(Door::tiles), true);
        let opened = WorldView { map: &map, ..self.view() };
        nearest_floor(&opened, kind, map.ground().tiling().centre(doors.first()?.first))
    }

    /// As [`World::place`], for a place that nobody has checked, or for none.
    pub(super) fn find_spot(
        &mut self,
        kind: KindId,
        place: Option<Place>,
        mover: Option<Handle>,
    ) -> Option<Vec2> {
        let place = match place {
            Some(place) => confine(place, self.ground()),
            None if self.stage.rules().kind(kind).hero().is_some() => self.draw_entry(),
            None => Place::Anywhere,
        };
        self.place(kind, place, mover)
    }

    pub(super) fn draw_entry(&mut self) -> Place {
        let entries = &self.stage.level().entries;
        entries
            .get(self.population.rng.below(entries.len() as u32) as usize)
            .copied()
            .unwrap_or(Place::Anywhere)
    }

    /// Free floor in or near `place`, where `mover` itself is not in the way.
    pub(super) fn place(
        &mut self,
        kind: KindId,
        place: Place,
        mover: Option<Handle>,
    ) -> Option<Vec2> {
        let (placement, rng) = self.population.placement_for(self.stage.rules().kind(kind));
        placement.place(&context!(self).with(&self.bodies), kind, place, mover, rng)
    }
}
