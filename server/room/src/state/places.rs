//! From a script's way of saying where, to ground on one of the room's maps.

use pincer_protocol::{EntityId, Vec2};
use pincer_sim::level::{Area, Place};
use rand_core::RngCore;
use serde::Deserialize;

use super::units::distance;
use super::{Checked, MapId, RoomState, named};

/// A place, as a script gives it.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlaceSpec {
    pub(super) map: Option<String>,
    pub(super) at: Option<[f64; 2]>,
    pub(super) area: Option<[f64; 4]>,
    pub(super) zone: Option<String>,
    pub(super) near: Option<EntityId>,
    pub(super) radius: Option<f64>,
}

/// A [`PlaceSpec`] on one of the room's maps, or on any.
pub(super) type Region = (Option<MapId>, Extent);

pub(super) enum Extent {
    Anywhere,
    Point { centre: Vec2, radius: Option<i32> },
    Area(Area),
}

impl RoomState {
    pub(crate) fn size_of(&self, map: MapId) -> Vec2 {
        self.game().maps[map].stage.level().ground.extent()
    }

    /// The point of a map that is nearest to these tiles.
    pub(crate) fn point_on(&self, map: MapId, [x, y]: [f64; 2]) -> Vec2 {
        let [right, bottom] = (self.size_of(map) - Vec2::new(1, 1)).to_tiles();
        Vec2::from_tiles(x.clamp(0.0, right), y.clamp(0.0, bottom))
    }

    /// Where to put something. `None` if that is near an entity that has gone.
    pub(super) fn place(
        &mut self,
        place: &PlaceSpec,
        usual: MapId,
    ) -> Checked<Option<(MapId, Option<Place>)>> {
        let Some((map, extent)) = self.region(place, usual)? else { return Ok(None) };
        let map = map.unwrap_or(usual);
        let place = match extent {
            Extent::Anywhere => None,
            Extent::Point { centre, radius: None | Some(0) } => Some(Place::At(centre)),
            Extent::Point { centre, radius: Some(radius) } => {
                Some(Place::At(self.scatter(map, centre, radius)))
            }
            Extent::Area(area) => Some(Place::Area(area)),
        };
        Ok(Some((map, place)))
    }

    /// A point within `radius` that can be seen from `centre`, and so is not in a sealed room.
    fn scatter(&mut self, map: MapId, centre: Vec2, radius: i32) -> Vec2 {
        const TRIES: usize = 16;
        for _ in 0..TRIES {
            let [x, y] = [(); 2].map(|()| self.rng.next_u32() % (2 * radius as u32 + 1));
            let point = centre + Vec2::new(x as i32 - radius, y as i32 - radius);
            if point.is_within(centre, radius) && self.world(map).can_hit(centre, point) {
                return point;
            }
        }
        centre
    }

    /// Points and areas with no `map` are on `usual`.
    pub(super) fn region(&self, place: &PlaceSpec, usual: MapId) -> Checked<Option<Region>> {
        let named_map = place.map.as_deref().map(|name| self.map_named(name)).transpose()?;
        let radius = place.radius.map(|radius| distance("radius", radius)).transpose()?;
        if radius.is_some() && place.at.is_none() && place.near.is_none() {
            return Err("a `radius` needs `at` or `near`".into());
        }
        let map = named_map.unwrap_or(usual);
        let (map, extent) = match (place.at, place.area, &place.zone, place.near) {
            (None, None, None, None) => {
                return Ok(Some((named_map, Extent::Anywhere)));
            }
            (Some(at), None, None, None) => {
                (map, Extent::Point { centre: self.point_on(map, at), radius })
            }
            (None, Some([x, y, width, height]), None, None) => {
                (map, Extent::Area(self.area_on(map, [x, y], [x + width, y + height])))
            }
            (None, None, Some(zone), None) => {
                let (map, area) = self.zone_named(zone, named_map, usual)?;
                (map, Extent::Area(area))
            }
            (None, None, None, Some(near)) => match self.maps.find(near) {
                Some((map, entity)) => (map, Extent::Point { centre: entity.at, radius }),
                None => return Ok(None),
            },
            _ => return Err("give only one of `at`, `area`, `zone` and `near`".into()),
        };
        Ok(Some((Some(map), extent)))
    }

    /// With no map named, one on `usual` is preferred.
    fn zone_named(&self, name: &str, map: Option<MapId>, usual: MapId) -> Checked<(MapId, Area)> {
        let others = self.mode().maps.iter().copied().filter(|&it| map.is_none() && it != usual);
        let zones = [map.unwrap_or(usual)].into_iter().chain(others).flat_map(|map| {
            let zones = &self.game().maps[map].stage.level().zones;
            zones.iter().map(move |zone| ((map, zone.area), zone.name.as_str()))
        });
        named("zone", name, zones)
    }

    /// The part of a rectangle that is on the map, and never quite empty.
    fn area_on(&self, map: MapId, from: [f64; 2], to: [f64; 2]) -> Area {
        let (corner, far) = (self.point_on(map, from), self.point_on(map, to));
        Area { corner, size: Vec2::new((far.x - corner.x).max(1), (far.y - corner.y).max(1)) }
    }
}
