//! Puts a map's markers into a level, as hero entries, spawns, patrols, doors, portals and zones.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::limits::{MAX_DOOR_TILES, MAX_KINDS, MAX_MONSTERS};
use pincer_protocol::{Angle, Vec2, to_units};
use pincer_sim::level::{Door, DoorTrigger, Place, Spawn};
use pincer_sim::rules::{self, HERO, KindId, Rules};

use super::{Floor, LevelBuilder, OFF_THE_MAP, doors, place_of, point_on};
use crate::Clock;
use crate::map::{Marker, Role, has_any, kinds_named, words};
use crate::names::same;
use crate::problem::quoted;

/// Tiles within which a hero opens a door that says nothing else.
const DOOR_REACH: f64 = 1.5;
/// Points in one patrol line.
const MAX_PATROL: usize = 1000;
/// The most that a property's seconds or tiles may be.
const MAX_AMOUNT: f64 = 10_000.0;

impl LevelBuilder {
    /// Adds the markers to the level. Monsters of a kind that `rules` lacks become `stand_in`.
    pub(crate) fn place_markers(&mut self, rules: &mut Rules, stand_in: Option<KindId>) {
        if self.report.markers.is_empty() {
            return;
        }
        let markers: Vec<_> = self.report.markers.drain(..).map(|(marker, _)| marker).collect();
        // Backwards, so that a kind wins over the copies of it that other maps have made.
        let kinds = (0..rules.kinds.len() as KindId).rev().map(|id| (id, rules.kind(id)));
        let spawnable = kinds.filter(|(_, kind)| kind.hero().is_none());
        let mut lines = BTreeMap::new();
        for marker in markers.iter().filter(|marker| !marker.path.is_empty()) {
            lines.extend([marker.id.clone(), marker.name.to_lowercase()].map(|key| (key, marker)));
        }
        let walked = markers.iter().filter_map(|marker| lines.get(&patrol_name(marker)?));
        let mut placer = MarkerPlacer {
            kinds: spawnable.map(|(id, kind)| (words(&kind.name).concat(), id)).collect(),
            walked: walked.map(|line| (line.line, line.id.clone())).collect(),
            lines,
            floor: Floor::default(),
            takes_entries: self.level.entries.is_empty(),
            monsters: self.level.spawns.iter().map(|it| it.count).fold(0, u32::saturating_add),
            builder: self,
            rules,
            stand_in,
        };
        // Markers that are left out for one reason share a warning.
        let mut left_out = BTreeMap::new();
        let mut roles = Vec::new();
        for marker in &markers {
            let (role, kind) = placer.identify(marker);
            if let Err(why) = placer.add(marker, role, kind) {
                left_out.entry(why).or_insert((marker.line, 0)).1 += 1;
            }
            roles.push(role);
        }
        for (why, (line, count)) in left_out {
            let more = if count > 1 { format!(" ({count} in all)") } else { String::new() };
            self.report.warn(line, why + &more);
        }
        self.report.markers = markers.into_iter().zip(roles).collect();
    }
}

struct MarkerPlacer<'a> {
    builder: &'a mut LevelBuilder,
    rules: &'a mut Rules,
    stand_in: Option<KindId>,
    /// Each kind of monster or item, by the words of its name run together.
    kinds: BTreeMap<String, KindId>,
    /// The markers that have a line, by id and by name.
    lines: BTreeMap<String, &'a Marker>,
    /// The file line and id of those that some marker names as its patrol.
    walked: BTreeSet<(usize, String)>,
    floor: Floor,
    takes_entries: bool,
    monsters: u32,
}

impl MarkerPlacer<'_> {
    fn identify(&self, marker: &Marker) -> (Option<Role>, Option<KindId>) {
        // A player on the layer "Wolves" is no wolf, and a wolf named "gate keeper" is no door.
        let is_other =
            |label| !matches!(marker.role_in(label), None | Some(Role::Monster | Role::Patrol));
        let telling =
            marker.labels().find(|&label| self.kind_named(label).is_some() || is_other(label));
        let kind = telling.and_then(|label| self.kind_named(label));
        let role = match marker.role() {
            _ if self.is_walked(marker) => Some(Role::Patrol),
            _ if kind.is_some_and(|id| self.rules.kind(id).item().is_some()) => Some(Role::Item),
            _ if kind.is_some() => Some(Role::Monster),
            role => role,
        };
        (role, kind)
    }

    fn is_walked(&self, marker: &Marker) -> bool {
        !marker.path.is_empty() && self.walked.contains(&(marker.line, marker.id.clone()))
    }

    /// The kind that a label such as "wolf", "Wolves" or "WolfSpawn2" names.
    fn kind_named(&self, label: &str) -> Option<KindId> {
        kinds_named(label).iter().find_map(|name| self.kinds.get(name).copied())
    }

    /// Uses a marker, or says why not.
    fn add(
        &mut self,
        marker: &Marker,
        role: Option<Role>,
        kind: Option<KindId>,
    ) -> Result<(), String> {
        match role {
            Some(Role::Entry) if !self.takes_entries => return Ok(()),
            Some(Role::Entry) => {
                let place = self.place(marker)?;
                let LevelBuilder { level, report, .. } = self.builder;
                report.entry_lines.push((level.entries.len(), marker.line));
                level.entries.push(place);
            }
            Some(Role::Monster | Role::Item) => self.add_spawn(marker, kind)?,
            Some(Role::Door) => return self.add_door(marker),
            Some(Role::Patrol) if self.is_walked(marker) => return Ok(()),
            Some(Role::Patrol) => return Err("ignored a patrol that no monster names".into()),
            Some(Role::Portal) => return self.builder.add_portal(marker),
            Some(Role::Zone) => return self.builder.add_zone(marker),
            None => {
                // A name that only mentions a role is the likeliest to have been meant as one.
                let is_suggestive = words(&marker.name).iter().any(|it| Role::named(it).is_some());
                let what = match marker.class.as_str() {
                    "" if is_suggestive => {
                        format!("{}, whose class could say what it is,", quoted(&marker.name))
                    }
                    "" => "an object".into(),
                    class => quoted(class),
                };
                return Err(format!("ignored {what} on the layer {}", quoted(&marker.layer)));
            }
        }
        self.builder.report.spawns_from.insert(format!("layer {}", quoted(&marker.layer)));
        Ok(())
    }

    fn add_spawn(&mut self, marker: &Marker, kind: Option<KindId>) -> Result<(), String> {
        let label = || quoted(marker.labels().next().unwrap_or_default());
        let id = kind.or(self.stand_in).ok_or_else(|| {
            format!("ignored the spawn {}: the game has no such kind of monster", label())
        })?;
        let clock = Clock { tick_rate: self.rules.tick_rate };
        let respawn = amount(marker, "respawn")?.map(|seconds| clock.ticks(seconds));
        let count = amount(marker, "count")?.map_or(1, |count| count as u32);
        if self.monsters.saturating_add(count) > MAX_MONSTERS {
            return Err(format!("ignored a spawn: one map may have {MAX_MONSTERS} monsters"));
        }
        if !self.floor.has_room(&self.builder.level.ground, self.rules, id) {
            return Err(format!("ignored the spawn {}: it fits nowhere on the map", label()));
        }
        let (place, kind, facing) =
            (self.place(marker)?, self.patroller(marker, id)?, facing(marker));
        let spawn = Spawn { place, kind, count, respawn, facing: facing.clone().unwrap_or(None) };
        self.monsters += count;
        self.builder.report.spawn_lines.push((self.builder.level.spawns.len(), marker.line));
        self.builder.level.spawns.push(spawn);
        facing.map(drop)
    }

    /// A patrol belongs to a kind, so a monster with its own gets a copy of its kind.
    fn patroller(&mut self, marker: &Marker, id: KindId) -> Result<KindId, String> {
        let path = match patrol_name(marker) {
            Some(name) => match self.lines.get(&name) {
                Some(line) => &line.path[..],
                None => return Err(format!("ignored a spawn: there is no line {}", quoted(&name))),
            },
            None if marker.is_area && marker.role() != Some(Role::Patrol) => &[],
            None => &marker.path[..],
        };
        if path.len() > MAX_PATROL {
            return Err(format!("ignored a spawn: a patrol may have {MAX_PATROL} points"));
        }
        let mut kind = self.rules.kind(id).clone();
        let rules::Role::Monster(brain) = &mut kind.role else { return Ok(id) };
        let own = path.iter().map(|&point| self.point(point)).collect::<Result<Vec<_>, _>>()?;
        if own.is_empty() {
            let is_on_map = |point: &Vec2| self.point(point.to_tiles()).is_ok();
            let refusal = "ignored a spawn whose kind patrols off the map";
            return brain.patrol.iter().all(is_on_map).then_some(id).ok_or(refusal.into());
        }
        if self.rules.kinds.len() >= MAX_KINDS {
            return Err(format!("ignored a spawn: kinds and patrols may total {MAX_KINDS}"));
        }
        brain.patrol = own;
        self.rules.kinds.push(kind);
        Ok((self.rules.kinds.len() - 1) as KindId)
    }

    fn add_door(&mut self, marker: &Marker) -> Result<(), String> {
        let [first, last] =
            doors::corners(&self.builder.level.ground, marker.bounds).ok_or(OFF_THE_MAP)?;
        let trigger = match amount(marker, "opens_within")? {
            None if marker.is("locked") || marker.is("open") => DoorTrigger::Command,
            within => DoorTrigger::HeroWithin(to_units(within.unwrap_or(DOOR_REACH))),
        };
        let others = &mut self.builder.level.doors;
        let is_new = others.iter().all(|other| !same(&other.name, &marker.name));
        let name = if is_new { marker.name.clone() } else { String::new() };
        let door = Door { name, first, last, open: marker.is("open"), trigger };
        if doors::overlap(others, &door) {
            return Err("ignored a door that shares a tile with another".into());
        }
        if !doors::have_room(others, &door) {
            return Err(format!(
                "ignored a door: those of one map may cover {MAX_DOOR_TILES} tiles"
            ));
        }
        let (ground, blocking) =
            (&mut self.builder.level.ground, self.rules.walker(self.rules.kind(HERO)).blocked_by);
        self.builder.report.walls_under_doors +=
            door.tiles().filter(|&tile| has_any(ground, tile, blocking)).count();
        doors::clear(ground, &door);
        others.push(door);
        Ok(())
    }

    fn place(&self, marker: &Marker) -> Result<Place, String> {
        place_of(marker, &self.builder.level.ground).ok_or(OFF_THE_MAP.into())
    }

    fn point(&self, point: [f64; 2]) -> Result<Vec2, String> {
        point_on(&self.builder.level.ground, point).ok_or(OFF_THE_MAP.into())
    }
}

/// The id or name of the line that a marker's `patrol` names. Tiled writes 0 for no object.
fn patrol_name(marker: &Marker) -> Option<String> {
    let name = marker.properties.get("patrol")?.to_lowercase();
    (!matches!(name.as_str(), "" | "0" | "true" | "false")).then_some(name)
}

/// A marker's `facing`, in degrees or as the name of a direction.
fn facing(marker: &Marker) -> Result<Option<Angle>, String> {
    let Some(text) = marker.properties.get("facing").filter(|it| !it.is_empty()) else {
        return Ok(None);
    };
    let degrees = match text.to_lowercase().as_str() {
        "right" | "east" => Some(0.0),
        "down" | "south" => Some(90.0),
        "left" | "west" => Some(180.0),
        "up" | "north" => Some(270.0),
        number => number.parse().ok().filter(|degrees: &f64| degrees.is_finite()),
    };
    degrees.map(|degrees| Some(Angle::from_degrees(degrees))).ok_or_else(|| {
        format!("ignored the `facing` {}: it must be degrees, or a word like `left`", quoted(text))
    })
}

fn amount(marker: &Marker, key: &str) -> Result<Option<f64>, String> {
    let Some(text) = marker.property(key).filter(|&it| !it.is_empty() && it != "false") else {
        return Ok(None);
    };
    let number = text.parse().ok().filter(|number| (0.0..=MAX_AMOUNT).contains(number));
    number.map(Some).ok_or_else(|| {
        format!("ignored an object: `{key}` must be from 0 to {MAX_AMOUNT}, not {}", quoted(text))
    })
}
