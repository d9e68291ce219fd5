//! Reads what a brain returns. It runs hundreds of times a tick, so it goes by no JSON.

use std::collections::HashMap;

use mlua::{FromLua, Lua, Value};
use pincer_content::MapId;
use pincer_protocol::{Angle, EntityId, TILE, Vec2};
use pincer_sim::rules::{AbilityId, Tactic};
use pincer_sim::{Anchor, Bearing, Movement, StandingIntent};

use crate::script::calls::arguments::{Flag, Id, Name, Point, number, wrong};
use crate::script::data::Keys;
use crate::script::error::describe;
use crate::script::json::{each_pair, parse, to_json};
use crate::state::units::{distance, within};
use crate::state::{Checked, RoomState};

const KEYS: [&str; 11] =
    ["go", "keep", "orbit", "hold", "tactic", "around", "clockwise", "pace", "face", "use", "aim"];
/// The first so many are movements.
const MOVEMENTS: usize = 5;
/// How far either side of a single `keep` distance will do.
const LEEWAY: i32 = TILE / 2;
const MAX_TACTIC_BYTES: usize = 256;
const MAX_TACTICS: usize = 256;
const STEPS_PER_NEW_TACTIC: u64 = 500;

/// The tactics that have been read lately, by their JSON. It is never iterated.
#[derive(Default)]
pub(super) struct Tactics(HashMap<String, Tactic>);

pub(super) struct IntentReader<'a> {
    pub(super) lua: &'a Lua,
    pub(super) state: &'a RoomState,
    pub(super) map: MapId,
    pub(super) id: EntityId,
    pub(super) tactics: &'a mut Tactics,
    pub(super) steps: &'a mut u64,
}

/// One key of an intent, and its value.
struct Entry {
    key: &'static str,
    value: Value,
}

impl IntentReader<'_> {
    pub(super) fn read(mut self, returned: &Value) -> Checked<Option<StandingIntent>> {
        if returned.is_nil() {
            return Ok(None);
        }
        let entries = entries(returned)?;
        let mut movements = entries[..MOVEMENTS].iter().flatten().filter(|it| !it.is_false());
        let movement = movements.next();
        if let Some((first, second)) = movement.zip(movements.next()) {
            return Err(format!("it has both `{}` and `{}`", first.key, second.key));
        }
        let [.., around, clockwise, pace, face, abilities, aim] = &entries;
        let key = movement.map_or("", |it| it.key);
        let needs = [
            (around, matches!(key, "keep" | "orbit"), "`keep` or `orbit`"),
            (clockwise, key == "orbit", "`orbit`"),
            (pace, matches!(key, "go" | "keep" | "orbit"), "`go`, `keep` or `orbit`"),
            (aim, abilities.is_some(), "`use`"),
        ];
        if let Some((Some(entry), _, other)) = needs.iter().find(|it| it.0.is_some() && !it.1) {
            return Err(format!("`{}` needs {other}", entry.key));
        }
        let pace = pace.as_ref().map(|it| within("pace", it.number()?, 0.01..=1.0)).transpose()?;
        Ok(Some(StandingIntent {
            movement: movement
                .map_or(Ok(Movement::Own), |it| self.movement(it, around, clockwise))?,
            pace: pace.map(|share| (share * 1000.0).round() as u32),
            face: face.as_ref().map(|it| self.bearing(it)).transpose()?,
            abilities: abilities.as_ref().map(|it| self.abilities(it)).transpose()?,
            aim: aim.as_ref().map(|it| self.bearing(it)).transpose()?,
        }))
    }

    fn movement(
        &mut self,
        entry: &Entry,
        around: &Option<Entry>,
        clockwise: &Option<Entry>,
    ) -> Checked<Movement> {
        let anchor = match around {
            None => Anchor::Target,
            Some(it) if it.value.is_table() => Anchor::Point(self.point(it)?),
            Some(it) => Anchor::Body(self.get::<Id>(it, "an entity's id or a point")?.0),
        };
        let flag = |it| self.get::<Flag>(it, "true or false").map(|flag| flag.0);
        Ok(match entry.key {
            "go" => Movement::Go(self.point(entry)?),
            "keep" => Movement::Keep { from: anchor, band: self.band(entry)? },
            "orbit" => Movement::Orbit {
                centre: anchor,
                radius: distance("orbit", entry.number()?)?.max(TILE / 2),
                clockwise: clockwise.as_ref().map_or(Ok(true), flag)?,
            },
            "hold" => flag(entry).map(|_| Movement::Hold)?,
            _ => Movement::Tactic(self.tactic(&entry.value)?),
        })
    }

    fn band(&self, entry: &Entry) -> Checked<[i32; 2]> {
        let [near, far] = match number(&entry.value) {
            Some(tiles) => [tiles; 2],
            None => self.get::<Point>(entry, "a distance, or { nearest, farthest }")?.0,
        };
        let (near, far) = (distance("keep", near)?, distance("keep", far)?);
        if near > far {
            return Err("`keep` must have the nearer distance first".into());
        }
        // It would never stand still in a narrower band.
        let lack = (LEEWAY - (far - near) / 2).max(0);
        Ok([(near - lack).max(0), far + lack])
    }

    fn tactic(&mut self, value: &Value) -> Checked<Tactic> {
        let json = to_json(value, Keys::Text, MAX_TACTIC_BYTES)
            .map_err(|cause| format!("`tactic` cannot be read: {cause}"))?;
        if let Some(&tactic) = self.tactics.0.get(&json) {
            return Ok(tactic);
        }
        *self.steps += STEPS_PER_NEW_TACTIC;
        let tactic = pincer_content::tactic(&parse(&json), self.state.rules().tick_rate)?;
        if self.tactics.0.len() >= MAX_TACTICS {
            self.tactics.0.clear();
        }
        self.tactics.0.insert(json, tactic);
        Ok(tactic)
    }

    fn abilities(&self, entry: &Entry) -> Checked<Vec<AbilityId>> {
        let mut abilities = Vec::new();
        let mut add = |value| {
            let name = Entry { key: entry.key, value };
            let Name(name) = self.get(&name, "an ability's name, a list of them, or false")?;
            let ability = self.own_ability(&name)?;
            if abilities.contains(&ability) {
                return Err(format!("`use` lists {name:?} twice"));
            }
            abilities.push(ability);
            Ok(())
        };
        match &entry.value {
            Value::Boolean(false) => {}
            Value::Table(list) => each_pair(list, |index, name| match index {
                Value::Integer(_) => add(name),
                _ => Err("`use` must be a list, with no named keys".into()),
            })?,
            other => add(other.clone())?,
        }
        Ok(abilities)
    }

    /// Any other would have no cooldown.
    fn own_ability(&self, name: &str) -> Checked<AbilityId> {
        let ability = self.state.ability_named(name)?;
        let kind = self.state.maps.get(self.map).and_then(|world| world.kind_of(self.id));
        if kind.is_some_and(|kind| !kind.abilities.contains(&ability)) {
            return Err(format!("`use` names {name:?}, which is not among its `abilities`"));
        }
        Ok(ability)
    }

    fn bearing(&self, entry: &Entry) -> Checked<Bearing> {
        match (&entry.value, number(&entry.value)) {
            (_, Some(degrees)) if degrees.is_finite() => {
                Ok(Bearing::Angle(Angle::from_degrees(degrees)))
            }
            (Value::Table(_), _) => self.point(entry).map(Bearing::Point),
            (Value::String(text), _) if text == "target" => Ok(Bearing::Target),
            _ => Err(entry.is_not("degrees, a point or \"target\"")),
        }
    }

    fn point(&self, entry: &Entry) -> Checked<Vec2> {
        let Point(point) = self.get(entry, "a list of two numbers, { x, y }")?;
        Ok(self.state.point_on(self.map, point))
    }

    fn get<T: FromLua>(&self, entry: &Entry, wanted: &str) -> Checked<T> {
        T::from_lua(entry.value.clone(), self.lua).map_err(|_| entry.is_not(wanted))
    }
}

impl Entry {
    /// As from `go = is_hurt and home`.
    fn is_false(&self) -> bool {
        self.value == Value::Boolean(false)
    }

    fn number(&self) -> Checked<f64> {
        number(&self.value).ok_or_else(|| self.is_not("a number"))
    }

    fn is_not(&self, wanted: &str) -> String {
        format!("`{}` {}", self.key, describe(&wrong(wanted, &self.value)))
    }
}

/// In the order of [`KEYS`].
fn entries(returned: &Value) -> Checked<[Option<Entry>; KEYS.len()]> {
    let table = returned.as_table().ok_or_else(|| {
        format!("it {}", describe(&wrong("a table such as { orbit = 4 }, or nil", returned)))
    })?;
    let mut entries = [const { None }; KEYS.len()];
    each_pair(table, |key, value| {
        let name = key.as_string().ok_or("it must have named keys, as in { go = { 4, 7 } }")?;
        let index = KEYS.iter().position(|known| name == known).ok_or_else(|| {
            let name = name.to_string_lossy();
            let name = &name[..name.floor_char_boundary(64)];
            format!("there is no key {name:?}; try {}", KEYS.join(", "))
        })?;
        entries[index] = Some(Entry { key: KEYS[index], value });
        Checked::Ok(())
    })?;
    Ok(entries)
}
