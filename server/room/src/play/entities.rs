//! Finding, spawning, moving and commanding entities, across a room's maps.

use pincer_nav::can_see;
use pincer_protocol::{Entity, EntityId, State, TILE, Vec2};
use pincer_sim::Order;
use pincer_sim::level::{Area, Place};
use pincer_sim::rules::{AbilityId, KindId, Role, TeamId};
use rand_core::RngCore;
use serde::Deserialize;

use super::measures::distance;
use super::{MapId, Mistake, Play, named};

/// A place, as a script gives it.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Where {
    map: Option<String>,
    at: Option<[f64; 2]>,
    area: Option<[f64; 4]>,
    zone: Option<String>,
    near: Option<EntityId>,
    radius: Option<f64>,
}

/// Which entities a script is looking for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Search {
    map: Option<String>,
    at: Option<[f64; 2]>,
    area: Option<[f64; 4]>,
    zone: Option<String>,
    near: Option<EntityId>,
    radius: Option<f64>,
    #[serde(rename = "type")]
    sort: Option<Sort>,
    kind: Option<String>,
    team: Option<String>,
    #[serde(default)]
    dead: bool,
    limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sort {
    Hero,
    Monster,
    Item,
}

impl Sort {
    pub(crate) fn name(self) -> &'static str {
        ["hero", "monster", "item"][self as usize]
    }
}

/// A [`Where`] on one of the room's maps.
struct Site {
    map: Option<MapId>,
    extent: Extent,
}

enum Extent {
    Anywhere,
    Point { centre: Vec2, radius: Option<i32> },
    Area(Area),
}

impl Play {
    pub(crate) fn sort_of(&self, kind: KindId) -> Sort {
        match self.rules().kind(kind).role {
            Role::Hero(_) => Sort::Hero,
            Role::Monster(_) => Sort::Monster,
            Role::Item(_) => Sort::Item,
        }
    }

    /// A kind of monster or item.
    pub(crate) fn kind_named(&self, name: &str) -> Result<KindId, Mistake> {
        let kinds = (0..).zip(&self.rules().kinds).filter(|(_, kind)| kind.hero().is_none());
        named("monster or item", name, kinds.map(|(id, kind)| (id, kind.name.as_str())))
    }

    pub(crate) fn ability_named(&self, name: &str) -> Result<AbilityId, Mistake> {
        named("ability", name, (0..).zip(self.rules().abilities.iter().map(|it| it.name.as_str())))
    }

    pub(crate) fn team_named(&self, name: &str) -> Result<TeamId, Mistake> {
        named("team", name, (0..).zip(self.rules().teams.iter().map(|it| it.name.as_str())))
    }

    /// `None` if there is no room for it, or the entity to put it near has gone.
    pub(crate) fn spawn(&mut self, kind: &str, place: &Where) -> Result<Option<EntityId>, Mistake> {
        let kind = self.kind_named(kind)?;
        let Some((map, place)) = self.place(place, self.first_map())? else { return Ok(None) };
        let id = self.world(map).add(kind, place, None);
        Ok(id.inspect(|&id| self.notes.edit(id).is_scripted = true))
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Result<bool, Mistake> {
        if self.seats.seat_of(id).is_some() {
            return Err("a hero cannot be removed; use `pincer.kick`".into());
        }
        Ok(self.world_of(id).is_some_and(|world| world.remove(id)))
    }

    pub(crate) fn teleport(&mut self, id: EntityId, place: &Where) -> Result<bool, Mistake> {
        let Some((from, _)) = self.maps.find(id) else { return Ok(false) };
        Ok(self.place(place, from)?.is_some_and(|(to, place)| self.carry(id, from, to, place)))
    }

    /// With no place, the hero rises where it lies.
    pub(crate) fn revive(
        &mut self,
        hero: EntityId,
        place: Option<&Where>,
    ) -> Result<bool, Mistake> {
        let Some(from) = self.seats.of_hero(hero).map(|seat| seat.map) else { return Ok(false) };
        let destination = place.map(|place| self.place(place, from)).transpose()?.flatten();
        let has_risen = self.world(from).revive(hero, None);
        if let Some((to, place)) = destination.filter(|_| has_risen) {
            self.carry(hero, from, to, place);
        }
        Ok(has_risen)
    }

    /// Moves an entity whole, within a map or to another.
    pub(crate) fn carry(
        &mut self,
        id: EntityId,
        from: MapId,
        to: MapId,
        place: Option<Place>,
    ) -> bool {
        if from == to {
            return self.world(to).teleport(id, place);
        }
        let Some(traveller) = self.world(from).take(id) else { return false };
        let has_arrived = self.world(to).put(traveller, place);
        if let Some(seat) = self.seats.of_hero_mut(id) {
            seat.map = to;
        }
        has_arrived
    }

    pub(crate) fn order(&mut self, monster: EntityId, order: Option<Order>) -> bool {
        let obeys = self.world_of(monster).is_some_and(|world| world.order(monster, order));
        if obeys {
            self.notes.edit(monster).order = order;
        }
        obeys
    }

    pub(crate) fn is_alive(&self, id: EntityId) -> bool {
        self.maps.find(id).is_some_and(|(_, entity)| entity.state != State::Dead)
    }

    /// The kind of `target`, if a living hero is near enough to it, with no wall between.
    pub(crate) fn within_reach(&self, hero: EntityId, target: EntityId) -> Option<KindId> {
        let world = self.maps.get(self.seats.of_hero(hero)?.map)?;
        let (me, it) = (world.entity(hero)?, world.entity(target)?);
        let radius = |entity: &Entity| self.rules().kind(entity.kind).radius;
        let is_near = me.at.is_within(it.at, radius(&me) + self.game().reach + radius(&it));
        let can_reach = is_near && can_see(world.walls(), me.at, it.at);
        (hero != target && me.state != State::Dead && can_reach).then_some(it.kind)
    }

    /// The entities that match, and how many were looked at.
    pub(crate) fn find(&mut self, search: Search) -> Result<(Vec<EntityId>, usize), Mistake> {
        let Search { map, at, area, zone, near, radius, sort, kind, team, dead, limit } = search;
        let is_for_heroes = kind.as_deref() == Some("hero");
        let sort = if is_for_heroes { Some(Sort::Hero) } else { sort };
        let kind =
            kind.filter(|_| !is_for_heroes).map(|name| self.kind_named(&name)).transpose()?;
        let team = team.map(|name| self.team_named(&name)).transpose()?;
        let place = Where { map, at, area, zone, near, radius };
        let Some(Site { map, extent }) = self.site(&place, self.first_map())? else {
            return Ok((Vec::new(), 0));
        };
        if let Some(map) = map {
            self.world(map);
        }

        // A monster with a patrol of its own has a copy of its kind.
        let name_of = |kind| self.blueprint.kind_name(kind);
        let (mut found, mut considered) = (Vec::new(), 0);
        for (_, world) in self.maps.in_play().filter(|(id, _)| map.is_none_or(|map| map == *id)) {
            let (candidates, centre) = match extent {
                Extent::Anywhere => (world.entities().collect(), None),
                Extent::Area(Area { corner, size }) => (world.within(corner, corner + size), None),
                Extent::Point { centre, radius } => {
                    let radius = radius.ok_or("a search with `at` or `near` needs a `radius`")?;
                    let corner = Vec2::new(radius, radius);
                    let mut square = world.within(centre - corner, centre + corner);
                    square.retain(|entity| entity.at.is_within(centre, radius));
                    (square, Some(centre))
                }
            };
            considered += candidates.len();
            let is_on_team = |id, team| {
                world.kind_of(id).is_some_and(|kind| kind.item().is_none() && kind.team == team)
            };
            let matches = candidates.into_iter().filter(|entity| {
                Some(entity.id) != near
                    && (dead || entity.state != State::Dead)
                    && sort.is_none_or(|sort| self.sort_of(entity.kind) == sort)
                    && kind.is_none_or(|kind| name_of(entity.kind) == name_of(kind))
                    && team.is_none_or(|team| is_on_team(entity.id, team))
            });
            found.extend(matches.map(|it| (centre.map_or(0, |at| at.distance(it.at)), it.id)));
        }
        found.sort_unstable();
        let nearest = found.into_iter().take(limit.unwrap_or(usize::MAX));
        Ok((nearest.map(|(_, id)| id).collect(), considered))
    }

    pub(crate) fn size_of(&self, map: MapId) -> Vec2 {
        let walls = &self.game().maps[map].stage.level().walls;
        Vec2::new(walls.width(), walls.height()) * TILE
    }

    /// The point of a map that is nearest to these tiles.
    pub(crate) fn point_on(&self, map: MapId, [x, y]: [f64; 2]) -> Vec2 {
        let [right, bottom] = (self.size_of(map) - Vec2::new(1, 1)).to_tiles();
        Vec2::from_tiles(x.clamp(0.0, right), y.clamp(0.0, bottom))
    }

    /// Where to put something. `None` if that is near an entity that has gone.
    fn place(
        &mut self,
        place: &Where,
        usual: MapId,
    ) -> Result<Option<(MapId, Option<Place>)>, Mistake> {
        let Some(Site { map, extent }) = self.site(place, usual)? else { return Ok(None) };
        let map = map.unwrap_or(usual);
        let place = match extent {
            Extent::Anywhere => None,
            Extent::Point { centre, radius: None | Some(0) } => Some(Place::At(centre)),
            Extent::Point { centre, radius: Some(radius) } => {
                Some(Place::At(self.scatter(map, centre, radius)))
            }
            Extent::Area(Area { corner, size }) => Some(Place::Area { corner, size }),
        };
        Ok(Some((map, place)))
    }

    /// A point within `radius` that can be seen from `centre`, and so is not in a sealed room.
    fn scatter(&mut self, map: MapId, centre: Vec2, radius: i32) -> Vec2 {
        const TRIES: usize = 16;
        for _ in 0..TRIES {
            let [x, y] = [(); 2].map(|()| self.dice.next_u32() % (2 * radius as u32 + 1));
            let point = centre + Vec2::new(x as i32 - radius, y as i32 - radius);
            if point.is_within(centre, radius) && can_see(self.world(map).walls(), centre, point) {
                return point;
            }
        }
        centre
    }

    /// Points and areas with no `map` are on `usual`.
    fn site(&self, place: &Where, usual: MapId) -> Result<Option<Site>, Mistake> {
        let named_map = place.map.as_deref().map(|name| self.map_named(name)).transpose()?;
        let radius = place.radius.map(|radius| distance("radius", radius)).transpose()?;
        let map = named_map.unwrap_or(usual);
        let (map, extent) = match (place.at, place.area, &place.zone, place.near) {
            (None, None, None, None) => {
                return Ok(Some(Site { map: named_map, extent: Extent::Anywhere }));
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
        Ok(Some(Site { map: Some(map), extent }))
    }

    /// With no map named, one on `usual` is preferred.
    fn zone_named(
        &self,
        name: &str,
        map: Option<MapId>,
        usual: MapId,
    ) -> Result<(MapId, Area), Mistake> {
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
