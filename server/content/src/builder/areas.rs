//! The markers that become portals and zones.

use pincer_protocol::message::parse_exactly;
use pincer_protocol::{Ground, TILE, Vec2};
use pincer_sim::level::{Area, Zone};
use serde_json::Value;

use super::portals::{Arrival, Landmark, Origin, UnlinkedPortal};
use super::{LevelBuilder, OFF_THE_MAP, area_on, point_on};
use crate::Extra;
use crate::map::Marker;
use crate::names::tidied;

/// Portals on one map, and likewise zones.
pub(crate) const MAX_AREAS: usize = 1024;
/// What other engines' maps call `to`.
const BORROWED_KEYS: [&str; 11] = [
    "destination",
    "target",
    "map",
    "level",
    "to_map",
    "target_map",
    "next_map",
    "dest_map",
    "destination_map",
    "to_level",
    "target_level",
];

impl LevelBuilder {
    pub(super) fn add_portal(&mut self, marker: &Marker) -> Result<(), String> {
        // Tiled writes 0 for no object.
        let given = |key: &str| {
            marker.property(key).filter(|&value| !matches!(value, "" | "0")).map(String::from)
        };
        let named = |landmark, key| Some(Arrival::Named(landmark, given(key)?));
        let at = given("to_at").map(|text| point(&text).map(Arrival::At)).transpose()?;
        let arrival =
            at.or(named(Landmark::Zone, "to_zone")).or(named(Landmark::Portal, "to_portal"));
        let borrowed = given("to").is_none() && arrival.is_none();
        let to = given("to").or_else(|| BORROWED_KEYS.into_iter().find_map(given));
        if to.is_none() && arrival.is_none() {
            return Err("ignored a portal that leads nowhere: give it the property `to`".into());
        }
        if self.unlinked.len() == MAX_AREAS {
            return Err(format!("ignored a portal: one map may have {MAX_AREAS}"));
        }
        let (name, area) = (tidied(&marker.name), covered(marker, &self.level.ground)?);
        let origin = Origin::Object { line: marker.line, borrowed };
        self.unlinked.push(UnlinkedPortal { name, area, to, arrival, origin });
        Ok(())
    }

    pub(super) fn add_zone(&mut self, marker: &Marker) -> Result<(), String> {
        if self.zones.len() == MAX_AREAS {
            return Err(format!("ignored a zone: one map may have {MAX_AREAS}"));
        }
        let names = [&marker.name, &marker.class, &marker.layer];
        let name = names.into_iter().find(|name| !name.is_empty()).map_or("zone", |name| name);
        let area = covered(marker, &self.level.ground)?;
        let mut extra = Extra::default();
        for (key, text) in &marker.properties {
            let value = parse_exactly(text).unwrap_or_else(|_| Value::from(text.as_str()));
            match key.strip_prefix("look.").or(key.strip_prefix("look_")) {
                Some(key) if value.is_number() || value.is_boolean() => {
                    extra.look.insert(key.into(), value);
                }
                Some(key) => _ = extra.look.insert(key.into(), text.as_str().into()),
                None => match value {
                    Value::Object(mut look) if key == "look" => {
                        look.retain(|_, it| it.is_string() || it.is_number() || it.is_boolean());
                        extra.look.append(&mut look);
                    }
                    value => extra.data[key] = value,
                },
            }
        }
        self.level.zones.push(Zone { name: tidied(name), area });
        self.zones.push(extra);
        Ok(())
    }
}

/// What a marker covers; for a point or a line along an axis, its tile.
fn covered(marker: &Marker, ground: &Ground) -> Result<Area, String> {
    let (tiling, size) = (ground.tiling(), Vec2::new(TILE, TILE));
    let tile = |at| Area { corner: tiling.centre(tiling.tile_at(at)) - size / 2, size };
    let area = area_on(ground, marker.bounds).or_else(|| point_on(ground, marker.at).map(tile));
    area.ok_or(OFF_THE_MAP.into())
}

fn point(text: &str) -> Result<[f64; 2], String> {
    let numbers = text.trim_matches(['[', ']', ' ']).split([',', ' ']).filter(|it| !it.is_empty());
    let numbers: Option<Vec<f64>> =
        numbers.map(|it| it.parse().ok().filter(|it: &f64| it.is_finite())).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok());
    point.ok_or_else(|| "ignored a portal: `to_at` must be two numbers, such as `3.5, 8`".into())
}
