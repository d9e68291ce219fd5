//! Portals, from what they say of where they lead to the maps and places that they mean.

use std::collections::BTreeMap;
use std::path::Path;

use pincer_sim::level::{Area, Place, Portal};

use super::{LevelBuilder, place_of, point_on};
use crate::names::{position, same};
use crate::problem::{choices, quoted};

/// A portal whose other end is not known yet.
pub(crate) struct UnlinkedPortal {
    /// If empty, the portal takes the name of the map that it leads to.
    pub(crate) name: String,
    pub(crate) area: Area,
    /// The name of a map, of its LDtk level or of its file; or else an object.
    pub(crate) to: Option<String>,
    pub(crate) arrival: Option<Arrival>,
    pub(crate) origin: Origin,
}

pub(crate) enum Arrival {
    At([f64; 2]),
    Named(Landmark, String),
}

/// What a portal can lead to by name. The name or id of an object serves for any of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Landmark {
    Zone,
    Portal,
    Object,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// An index into the game file's `[[portals]]`.
    Table(usize),
    /// A line of the map's file. It is `borrowed` if its properties are not Pincer's own.
    Object { line: usize, borrowed: bool },
}

/// A portal that leads nowhere.
pub(crate) struct Dangling {
    pub(crate) map: usize,
    pub(crate) origin: Origin,
    pub(crate) cause: String,
}

/// Turns every map's unlinked portals into the level's own, and returns those that it cannot.
pub(crate) fn link(builders: &mut [&mut LevelBuilder]) -> Vec<Dangling> {
    if builders.iter().all(|builder| builder.unlinked.is_empty()) {
        return Vec::new();
    }
    let (mut portals, mut dangling) = (Vec::new(), Vec::new());
    let landmarks = Landmarks::new(builders);
    for (map, builder) in builders.iter().enumerate() {
        for portal in &builder.unlinked {
            match landmarks.follow(map, portal) {
                Ok((to, arrival)) => {
                    let names = [&portal.name, &builders[to].level.name];
                    let name = names[usize::from(portal.name.is_empty())].clone();
                    portals.push((map, Portal { name, area: portal.area, to, arrival }));
                }
                Err(cause) => dangling.push(Dangling { map, origin: portal.origin, cause }),
            }
        }
    }
    for (map, portal) in portals {
        builders[portal.to].arrivals.extend(portal.arrival);
        builders[map].level.portals.push(portal);
    }
    dangling
}

struct Landmarks<'a> {
    builders: &'a [&'a mut LevelBuilder],
    /// By name in lower case, and then by map, the first two places that have that name.
    places: BTreeMap<(Landmark, String), BTreeMap<usize, Vec<Place>>>,
}

impl<'a> Landmarks<'a> {
    fn new(builders: &'a [&'a mut LevelBuilder]) -> Self {
        let mut places = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (map, builder) in builders.iter().enumerate() {
            let mut add = |landmark, name: &str, place| {
                let known = places.entry((landmark, name.to_lowercase())).or_default();
                let known = known.entry(map).or_default();
                known.extend(Some(place).filter(|_| known.len() < 2));
            };
            for zone in &builder.level.zones {
                add(Landmark::Zone, &zone.name, Place::Area(zone.area));
            }
            for portal in &builder.unlinked {
                add(Landmark::Portal, &portal.name, middle(portal.area));
            }
            for (marker, _) in &builder.report.markers {
                let Some(place) = place_of(marker, &builder.level.ground) else { continue };
                add(Landmark::Object, &marker.id, place);
                add(Landmark::Object, &marker.name, place);
            }
        }
        Self { builders, places }
    }

    fn follow(
        &self,
        from: usize,
        portal: &UnlinkedPortal,
    ) -> Result<(usize, Option<Place>), String> {
        let map = portal.to.as_deref().and_then(|name| self.map(name));
        let find = |landmark, name| self.find(landmark, name, map, from, portal.area);
        if let (Some(name), None) = (&portal.to, map) {
            let object = portal.arrival.is_none().then(|| find(Landmark::Object, name));
            return object.and_then(Result::ok).ok_or_else(|| {
                let valid =
                    choices(self.builders.iter().map(|builder| builder.level.name.as_str()));
                format!("{} is no map of this game, and no object on one ({valid})", quoted(name))
            });
        }
        let to = map.unwrap_or(from);
        match &portal.arrival {
            None => Ok((to, None)),
            Some(Arrival::Named(landmark, name)) => find(*landmark, name),
            Some(Arrival::At(point @ [x, y])) => {
                let level = &self.builders[to].level;
                let (width, height) = (level.ground.columns(), level.ground.rows());
                let at = point_on(&level.ground, *point).ok_or_else(|| {
                    let name = quoted(&level.name);
                    format!("[{x}, {y}] is off the {width} x {height} map {name}")
                })?;
                Ok((to, Some(Place::At(at))))
            }
        }
    }

    fn map(&self, name: &str) -> Option<usize> {
        let names: Vec<_> = self.builders.iter().map(|builder| &builder.level.name).collect();
        let stem = |path: &str| {
            let path = path.replace('\\', "/");
            Some(Path::new(&path).file_stem()?.to_string_lossy().to_lowercase())
        };
        let is_level =
            |it: &&mut LevelBuilder| it.report.level.as_ref().is_some_and(|it| same(it, name));
        let is_file =
            |it: &&mut LevelBuilder| stem(&it.report.file).is_some_and(|it| Some(it) == stem(name));
        position(&names, name)
            .or_else(|| self.builders.iter().position(is_level))
            .or_else(|| self.builders.iter().position(is_file))
    }

    /// Looks on `map`; or, with none, on the portal's own map and then on all the others.
    fn find(
        &self,
        landmark: Landmark,
        name: &str,
        map: Option<usize>,
        from: usize,
        own_area: Area,
    ) -> Result<(usize, Option<Place>), String> {
        let is_itself = |on, place| {
            let is_own_area = place == middle(own_area) || place == Place::Area(own_area);
            on == from && landmark != Landmark::Zone && is_own_area
        };
        for sought in [landmark, Landmark::Object] {
            // Tiled's ids are numbers, which start again in each file.
            let is_local = sought == Landmark::Object && name.parse::<u32>().is_ok();
            let map = map.or(is_local.then_some(from));
            let maps = self.places.get(&(sought, name.to_lowercase())).into_iter().flatten();
            let found: Vec<_> = (maps.filter(|&(&on, _)| map.is_none_or(|map| map == on)))
                .filter_map(|(&on, all)| Some((on, *all.iter().find(|&&it| !is_itself(on, it))?)))
                .collect();
            match (found.iter().find(|(on, _)| *on == from), &found[..]) {
                (Some(&(on, place)), _) | (None, &[(on, place)]) => return Ok((on, Some(place))),
                (None, []) => {}
                _ => return Err(format!("several maps have {}; `to` picks one", quoted(name))),
            }
        }
        let what = if landmark == Landmark::Zone { "zone" } else { "other portal" };
        let on = map.map_or("any map".into(), |map| quoted(&self.builders[map].level.name));
        Err(format!("there is no {what} {} on {on}", quoted(name)))
    }
}

fn middle(area: Area) -> Place {
    Place::At(area.corner + area.size.scaled(1, 2))
}
