//! `pincer.find`.

use pincer_protocol::{Entity, EntityId, State, Vec2};
use pincer_sim::World;
use pincer_sim::level::Area;
use pincer_sim::rules::{KindId, TeamId};
use serde::Deserialize;

use super::places::{Extent, PlaceSpec};
use super::{Checked, EntityType, RoomState};

/// Which entities a script is looking for.
///
/// The first six keys are a [`PlaceSpec`]'s. Flattening one here would cost a script's author the
/// errors that name a bad key and list the good ones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FindQuery {
    map: Option<String>,
    at: Option<[f64; 2]>,
    area: Option<[f64; 4]>,
    zone: Option<String>,
    near: Option<EntityId>,
    radius: Option<f64>,
    r#type: Option<EntityType>,
    kind: Option<String>,
    team: Option<String>,
    #[serde(default)]
    dead: bool,
    limit: Option<usize>,
}

/// What a search asks of the entities that are in its place.
struct Filter {
    r#type: Option<EntityType>,
    kind: Option<KindId>,
    team: Option<TeamId>,
    allows_dead: bool,
    except: Option<EntityId>,
}

impl RoomState {
    /// The entities that match, the nearest first, and how many were looked at.
    pub(crate) fn find(&mut self, query: FindQuery) -> Checked<(Vec<EntityId>, usize)> {
        let filter = self.filter(&query)?;
        let FindQuery { map, at, area, zone, near, radius, limit, .. } = query;
        let place = PlaceSpec { map, at, area, zone, near, radius };
        let Some((map, extent)) = self.region(&place, self.first_map())? else {
            return Ok((Vec::new(), 0));
        };
        if let Some(map) = map {
            self.world(map);
        }
        let distance = |entity: &Entity| match extent {
            Extent::Point { centre, .. } => centre.distance(entity.at),
            Extent::Anywhere | Extent::Area(_) => 0,
        };
        let (mut found, mut considered) = (Vec::new(), 0);
        for (_, world) in self.maps.in_play().filter(|(id, _)| map.is_none_or(|map| map == *id)) {
            let candidates = entities_in(world, &extent)?;
            considered += candidates.len();
            let matches = candidates.iter().filter(|entity| self.passes(&filter, world, entity));
            found.extend(matches.map(|entity| (distance(entity), entity.id)));
        }
        found.sort_unstable();
        let nearest = found.into_iter().take(limit.unwrap_or(usize::MAX));
        Ok((nearest.map(|(_, id)| id).collect(), considered))
    }

    fn filter(&self, query: &FindQuery) -> Checked<Filter> {
        let (r#type, kind) = match query.kind.as_deref() {
            Some("hero") => (Some(EntityType::Hero), None),
            Some(name) => (query.r#type, Some(self.kind_named(name)?)),
            None => (query.r#type, None),
        };
        let team = query.team.as_deref().map(|name| self.team_named(name)).transpose()?;
        Ok(Filter { r#type, kind, team, allows_dead: query.dead, except: query.near })
    }

    fn passes(&self, filter: &Filter, world: &World, entity: &Entity) -> bool {
        // A monster with a patrol of its own has a copy of its kind.
        let name_of = |kind| self.info.kind_name(kind);
        let is_on_team = |team| {
            world.kind_of(entity.id).is_some_and(|kind| kind.item().is_none() && kind.team == team)
        };
        Some(entity.id) != filter.except
            && (filter.allows_dead || entity.state != State::Dead)
            && filter.r#type.is_none_or(|wanted| self.type_of(entity.kind) == wanted)
            && filter.kind.is_none_or(|kind| name_of(entity.kind) == name_of(kind))
            && filter.team.is_none_or(is_on_team)
    }
}

fn entities_in(world: &World, extent: &Extent) -> Checked<Vec<Entity>> {
    Ok(match *extent {
        Extent::Anywhere => world.entities().collect(),
        Extent::Area(Area { corner, size }) => world.within(corner, corner + size),
        Extent::Point { centre, radius } => {
            let radius = radius.ok_or("a search with `at` or `near` needs a `radius`")?;
            let corner = Vec2::new(radius, radius);
            let mut square = world.within(centre - corner, centre + corner);
            square.retain(|entity| entity.at.is_within(centre, radius));
            square
        }
    })
}
