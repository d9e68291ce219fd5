//! The world as JSON, for traces and for snapshots in the JSON form. **It is outside this crate's
//! compatibility promise**, and exists only with the `encode` feature.
//!
//! It is written by hand because it is hot: every number is an integer or a fixed number of
//! decimals, and every name but a hero's is quoted in advance.

use crate::codec::{EventPart, Patch, bits, describe_event};
use crate::limits::MAX_TICK_RATE;
use crate::message::Kind;
use crate::{Angle, Area, Bolt, DoorTile, Effects, Entity, Event, Mana, Status, TILE, Vec2};

/// In the order of their bits in [`Effects`].
const EFFECTS: [&str; 10] =
    ["slow", "damage", "heal", "haste", "stun", "root", "shield", "taunt", "dodge", "channel"];

/// What one line of a trace shows. Each list may be in any order.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is what its name says")]
pub struct TraceLine<'a> {
    pub tick: u32,
    pub entities: Vec<Entity>,
    pub statuses: Vec<Status>,
    pub events: &'a [Event],
    pub bolts: Vec<Bolt>,
    pub doors: Vec<DoorTile>,
    pub areas: Vec<Area>,
}

/// What JSON calls the entities of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindLabel<'a> {
    /// `hero`, `item`, or a monster's name.
    pub name: &'a str,
    /// A hero's class, unless it is the plain hero.
    pub class: Option<&'a str>,
    /// Which item it is.
    pub item: Option<&'a str>,
}

impl<'a> From<&'a str> for KindLabel<'a> {
    fn from(name: &'a str) -> Self {
        Self { name, class: None, item: None }
    }
}

impl<'a> From<&'a Kind> for KindLabel<'a> {
    fn from(kind: &'a Kind) -> Self {
        Self { name: &kind.name, class: kind.class.as_deref(), item: kind.item.as_deref() }
    }
}

impl KindLabel<'_> {
    /// The value of `kind`, and the members that follow it.
    fn quoted(self) -> String {
        let mut text = quoted(self.name);
        for (key, value) in [(r#","class":"#, self.class), (r#","item":"#, self.item)] {
            text.extend(value.map(|value| format!("{key}{}", quoted(value))));
        }
        text
    }
}

/// Writes one game's entities, events, bolts, areas and doors.
#[derive(Clone, Debug)]
pub struct Writer {
    pub(crate) tick_rate: u32,
    quoted_kinds: Vec<String>,
    /// For each kind, whether it is the plain hero or a class.
    heroes: Vec<bool>,
    quoted_abilities: Vec<String>,
    quoted_effects: Vec<String>,
}

impl Writer {
    /// From the names of a game's kinds and abilities, each in order.
    pub fn new<'a>(
        tick_rate: u32,
        kinds: impl IntoIterator<Item = impl Into<KindLabel<'a>>>,
        abilities: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let kinds: Vec<KindLabel> = kinds.into_iter().map(Into::into).collect();
        Self {
            heroes: kinds.iter().map(|kind| kind.name == Kind::HERO).collect(),
            tick_rate: tick_rate.clamp(1, MAX_TICK_RATE),
            quoted_kinds: kinds.into_iter().map(KindLabel::quoted).collect(),
            quoted_abilities: abilities.into_iter().map(quoted).collect(),
            quoted_effects: Vec::new(),
        }
    }

    /// Adds the names of the game's effects, in order.
    #[must_use]
    pub fn with_effects(self, effects: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { quoted_effects: effects.into_iter().map(quoted).collect(), ..self }
    }

    /// Appends one line of a trace, with its line break. Entities, bolts and areas are written by
    /// rising id. `bolts`, `doors` and `areas` are left out when there are none.
    pub fn trace_line(&self, out: &mut String, line: TraceLine) {
        let TraceLine { tick, mut entities, mut statuses, events, mut bolts, doors, mut areas } =
            line;
        entities.sort_unstable_by_key(|entity| entity.id);
        statuses.sort_unstable();
        bolts.sort_unstable_by_key(|bolt| bolt.id);
        areas.sort_unstable_by_key(|area| area.id);

        integer(out, r#"{"tick":"#, tick);
        list(out, r#","entities":"#, &entities, |out, entity| {
            self.entity(out, entity, None, None);
            self.close_entity(out, Status::on(entity.id, &statuses), tick);
        });
        list(out, r#","events":"#, events, |out, event| self.event(out, event));
        if !bolts.is_empty() {
            list(out, r#","bolts":"#, &bolts, |out, bolt| self.bolt(out, bolt, tick));
        }
        if !doors.is_empty() {
            list(out, r#","doors":"#, &doors, door);
        }
        if !areas.is_empty() {
            list(out, r#","areas":"#, &areas, |out, area| self.area(out, area, tick));
        }
        out.push_str("}\n");
    }

    pub(crate) fn is_hero(&self, kind: u16) -> bool {
        self.heroes.get(usize::from(kind)) == Some(&true)
    }

    /// `details` is a JSON object, whose members become the entity's. The entity's own object is
    /// left open for [`Self::close_entity`].
    pub(crate) fn entity(
        &self,
        out: &mut String,
        entity: &Entity,
        name: Option<&str>,
        details: Option<&str>,
    ) {
        integer(out, r#"{"id":"#, entity.id.0);
        named(out, r#","kind":"#, &self.quoted_kinds, entity.kind);
        position(out, entity.at);
        tiles(out, r#","z":"#, entity.z.into());
        degrees(out, r#","facing":"#, entity.facing);
        out.extend([r#","state":""#, entity.state.name()]);
        integer(out, r#"","health":"#, entity.health);
        match entity.target {
            Some(target) => integer(out, r#","target":"#, target.0),
            None => out.push_str(r#","target":null"#),
        }
        if let Some(name) = name {
            out.extend([r#","name":"#, &quoted(name)]);
        }
        if let Some(ability) = entity.ability {
            named(out, r#","ability":"#, &self.quoted_abilities, ability);
        }
        if entity.effects != Effects::default() {
            let held = bits(entity.effects.0).filter_map(|bit| EFFECTS.get(bit));
            list(out, r#","effects":"#, held, |out, name| out.extend(["\"", name, "\""]));
        }
        let members = details.and_then(|object| object.strip_prefix('{')?.strip_suffix('}'));
        if let Some(members) = members.filter(|members| !members.trim_ascii().is_empty()) {
            out.extend([",", members]);
        }
    }

    pub(crate) fn close_entity(&self, out: &mut String, statuses: &[Status], tick: u32) {
        if !statuses.is_empty() {
            list(out, r#","statuses":"#, statuses, |out, status| {
                named(out, r#"{"name":"#, &self.quoted_effects, status.effect);
                integer(out, r#","stacks":"#, status.stacks);
                match status.ends {
                    Status::NEVER => out.push_str(r#","left":null"#),
                    ends => self.seconds(out, r#","left":"#, ends.saturating_sub(tick)),
                }
                out.push('}');
            });
        }
        out.push('}');
    }

    pub(crate) fn event(&self, out: &mut String, event: &Event) {
        describe_event(event.kind, |_, name, fields| {
            out.extend([r#"{"type":""#, name, "\""]);
            for &(key, part) in fields {
                out.extend([",\"", key, "\""]);
                match part {
                    EventPart::Number(number) => integer(out, ":", number),
                    EventPart::Id(id) | EventPart::MaybeId(Some(id)) => integer(out, ":", id.0),
                    EventPart::Ability(index) | EventPart::MaybeAbility(Some(index)) => {
                        named(out, ":", &self.quoted_abilities, index);
                    }
                    EventPart::MaybeId(None) | EventPart::MaybeAbility(None) => {
                        out.push_str(":null")
                    }
                    EventPart::Kind(index) => named(out, ":", &self.quoted_kinds, index),
                    EventPart::Angle(angle) => degrees(out, ":", angle),
                }
            }
        });
        position(out, event.at);
        out.push('}');
    }

    pub(crate) fn bolt(&self, out: &mut String, bolt: &Bolt, tick: u32) {
        let per_second = |step: i32| i64::from(step) * i64::from(self.tick_rate);
        integer(out, r#"{"id":"#, bolt.id.0);
        integer(out, r#","by":"#, bolt.by.0);
        named(out, r#","ability":"#, &self.quoted_abilities, bolt.ability);
        position(out, bolt.at(tick));
        tiles(out, r#","velocity":["#, per_second(bolt.step.x));
        tiles(out, ",", per_second(bolt.step.y));
        out.push_str("]}");
    }

    pub(crate) fn area(&self, out: &mut String, area: &Area, tick: u32) {
        integer(out, r#"{"id":"#, area.id.0);
        match area.by {
            Some(by) => integer(out, r#","by":"#, by.0),
            None => out.push_str(r#","by":null"#),
        }
        named(out, r#","ability":"#, &self.quoted_abilities, area.ability);
        position(out, area.at);
        degrees(out, r#","aim":"#, area.aim);
        tiles(out, r#","reach":"#, area.reach.into());
        tiles(out, r#","width":"#, area.width.into());
        out.push_str(if area.follows { r#","follows":true"# } else { r#","follows":false"# });
        self.seconds(out, r#","age":"#, tick.saturating_sub(area.began));
        self.seconds(out, r#","delay":"#, area.lands.saturating_sub(area.began));
        self.seconds(out, r#","linger":"#, area.ends.saturating_sub(area.lands));
        out.push('}');
    }

    /// Writes the snapshot's `mana` member.
    pub(crate) fn mana(&self, out: &mut String, mana: &Mana, tick: u32) {
        out.push_str(r#","mana":{"amount":"#);
        decimal(out, mana.at(tick, self.tick_rate).into(), 1000);
        integer(out, r#","max":"#, mana.max);
        out.push_str(r#","regen":"#);
        decimal(out, mana.regen.into(), 1000);
        out.push('}');
    }

    /// Three decimals are enough to give back the exact tick.
    fn seconds(&self, out: &mut String, before: &str, ticks: u32) {
        let rate = u64::from(self.tick_rate);
        out.push_str(before);
        decimal(out, (u64::from(ticks) * 1000 + rate / 2) / rate, 1000);
    }
}

pub(crate) fn door(out: &mut String, door: &DoorTile) {
    integer(out, r#"{"column":"#, door.tile.column);
    integer(out, r#","row":"#, door.tile.row);
    out.push_str(if door.open { r#","open":true}"# } else { r#","open":false}"# });
}

pub(crate) fn patch(out: &mut String, patch: &Patch) {
    integer(out, r#"{"column":"#, patch.first.column);
    integer(out, r#","row":"#, patch.first.row);
    integer(out, r#","columns":"#, patch.columns);
    integer(out, r#","rows":"#, patch.rows);
    list(out, r#","surfaces":"#, &patch.runs, |out, &(surface, length)| {
        integer(out, "", surface.0);
        integer(out, ",", length);
    });
    out.push('}');
}

// Each of the following writes `before`, which is most often a key, and then a value.

pub(crate) fn list<T>(
    out: &mut String,
    before: &str,
    items: impl IntoIterator<Item = T>,
    write: impl FnMut(&mut String, T),
) {
    out.extend([before, "["]);
    separated(out, items, write);
    out.push(']');
}

pub(crate) fn integer(out: &mut String, before: &str, number: impl itoa::Integer) {
    out.push_str(before);
    out.push_str(itoa::Buffer::new().format(number));
}

fn named(out: &mut String, before: &str, quoted_names: &[String], index: u16) {
    out.extend([before, quoted_names.get(usize::from(index)).map_or("null", String::as_str)]);
}

/// Four decimals are enough to give back the exact unit.
fn tiles(out: &mut String, before: &str, units: i64) {
    out.push_str(before);
    if units < 0 {
        out.push('-');
    }
    let tile = TILE as u64;
    decimal(out, (units.unsigned_abs() * 10_000 + tile / 2) / tile, 10_000);
}

fn degrees(out: &mut String, before: &str, angle: Angle) {
    out.push_str(before);
    decimal(out, (u64::from(angle.0) * 36_000 + 32_768) / 65_536, 100);
}

fn position(out: &mut String, at: Vec2) {
    tiles(out, r#","x":"#, at.x.into());
    tiles(out, r#","y":"#, at.y.into());
}

/// Writes `scaled / scale`, where `scale` is a power of ten, with no zeros at the end.
#[inline]
fn decimal(out: &mut String, scaled: u64, scale: u64) {
    integer(out, "", scaled / scale);
    let mut rest = scaled % scale;
    if rest != 0 {
        out.push('.');
    }
    while rest != 0 {
        out.push(char::from(b'0' + (rest * 10 / scale) as u8));
        rest = rest * 10 % scale;
    }
}

/// Writes items with commas between them.
pub(crate) fn separated<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(',');
        }
        write(out, item);
    }
}

fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}
