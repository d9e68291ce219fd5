//! What a designer puts on a map, and what it is for.

use std::collections::BTreeMap;

use super::role::{Role, is_bare, is_creature, is_spawn};
use super::vocabulary::{has_word, is_alike};

/// Layers and classes whose objects are named for what happens there, such as `Door locked`.
const EVENTS: &str = "event script cutscene dialog dialogue message interact interaction";
/// What moves or is picked up, so that its shape is a hit box.
const LOOSE_THINGS: &str = "item pickup collectable collectible loot powerup coin gem key potion \
    heart npc character actor";

/// Custom properties, by their names in lower case.
pub(super) type Properties = BTreeMap<String, String>;

/// An object, an entity, or a block of a spawn layer. Positions are in tiles.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Marker {
    /// Its own name; may be empty.
    pub name: String,
    /// Its class in Tiled, or its entity in LDtk; may be empty.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// What properties of other markers refer to it by.
    pub id: String,
    /// Its line in the file.
    pub line: usize,
    /// Where it stands.
    pub at: [f64; 2],
    /// The `[x, y, width, height]` that it covers.
    pub bounds: [f64; 4],
    /// Whether it was drawn to cover an area, rather than to stand somewhere.
    pub is_area: bool,
    /// The points of its line; empty if it has none.
    pub path: Vec<[f64; 2]>,
    /// Its custom properties, by their names in lower case.
    pub properties: BTreeMap<String, String>,
}

impl Marker {
    /// The names that may say what it is, the most telling first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let keys = ["kind", "monster", "enemy", "monstertype", "enemytype", "item", "type"];
        let stated = keys.into_iter().filter_map(|key| self.property(key));
        let all = stated.chain([&self.class, &self.name, &self.layer].map(String::as_str));
        all.filter(|label| !label.is_empty())
    }

    /// What it is for, as far as that can be told without a game.
    pub fn role(&self) -> Option<Role> {
        let has = |key: &str| self.properties.contains_key(key);
        let spawn = self.labels().find(|label| is_spawn(label));
        let is_of_monsters =
            |key: &String| ["monster", "enemy", "mob_"].iter().any(|it| key.starts_with(it));
        let is_monster = spawn.is_some()
            && (has("kind") || self.properties.keys().any(is_of_monsters))
            || self.labels().any(is_creature);
        let is_entry = spawn.is_some_and(is_bare) && !has("item");
        let said = self.labels().find_map(|label| self.role_in(label));
        said.or(is_monster.then_some(Role::Monster)).or(is_entry.then_some(Role::Entry))
    }

    /// The role that one of its labels states.
    pub(crate) fn role_in(&self, label: &str) -> Option<Role> {
        let role = Role::named(label)?;
        let is_event = label == self.name
            && label != self.class
            && (has_word(&self.layer, EVENTS) || has_word(&self.class, EVENTS));
        let is_clear = match role {
            Role::Door => false,
            Role::Entry => has_word(label, "player hero") || is_spawn(label),
            Role::Monster => is_spawn(label),
            _ => true,
        };
        (is_clear || !is_event).then_some(role)
    }

    /// Whether it is plainly an item or a character, even if of no kind that the game has.
    pub(super) fn is_loose(&self) -> bool {
        ["item", "monster"].iter().any(|&key| self.properties.contains_key(key))
            || self.labels().any(|label| has_word(label, LOOSE_THINGS))
    }

    /// A property, however the words of its name are joined.
    pub fn property(&self, name: &str) -> Option<&str> {
        property(&self.properties, name)
    }

    /// About how many bytes it takes, with what a level makes of it.
    pub(super) fn footprint(&self) -> usize {
        let texts = [&self.name, &self.class, &self.layer, &self.id].map(String::len);
        let own = texts.iter().sum::<usize>() + size_of_val(&self.path[..]);
        2 * size_of::<Self>() + own + properties_footprint(&self.properties)
    }

    /// Whether a property is set to true.
    pub fn is(&self, property: &str) -> bool {
        self.property(property).is_some_and(is_true)
    }
}

pub(super) fn is_true(value: &str) -> bool {
    value.eq_ignore_ascii_case("true") || value == "1"
}

pub(super) fn is_false(value: &str) -> bool {
    value.eq_ignore_ascii_case("false")
}

pub(super) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    let alike = || Some(properties.iter().find(|(key, _)| is_alike(key, name))?.1);
    properties.get(name).or_else(alike).map(String::as_str)
}

/// About how many bytes properties take, even if their values are then parsed as JSON.
pub(super) fn properties_footprint(properties: &Properties) -> usize {
    let parsed = |byte| match byte {
        b'{' => 640,
        b'[' => 128,
        b',' => 32,
        _ => 1,
    };
    let property = |(name, value): (&String, &String)| {
        2 * size_of::<String>() + name.len() + value.bytes().map(parsed).sum::<usize>()
    };
    properties.iter().map(property).sum()
}
