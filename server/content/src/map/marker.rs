//! What a designer puts on a map, and what its names say that it is for.

use std::collections::BTreeMap;

/// Characters of a name that are searched for words.
const MAX_NAME: usize = 128;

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

/// What a marker is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Heroes enter here.
    Entry,
    /// Monsters appear here.
    Monster,
    /// Items lie here.
    Item,
    /// A line for monsters to walk.
    Patrol,
    /// A door.
    Door,
    /// A way to another map.
    Portal,
    /// An area that sets something off.
    Zone,
}

/// Of the words in one name, the earliest here decides.
const WORDS: [(Role, &str); 6] = [
    (Role::Door, "door gate"),
    (Role::Portal, "portal teleport teleporter warp exit"),
    (Role::Patrol, "patrol"),
    (Role::Monster, "enemy enemies monster mob creature boss"),
    (Role::Entry, "player hero heroes start entry entrance"),
    (Role::Zone, "trigger zone"),
];
/// So that a map's monsters are found before any game defines them.
const CREATURES: &str = "bat demon dragon ghost goblin lizard ogre orc rat skeleton slime snake \
    spider troll wolf wolves zombie";
const SPAWN_WORDS: &str = "spawn spawner spawnpoint respawn";

impl Role {
    /// The role that one name states.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let (role, _) = WORDS.into_iter().find(|(_, list)| has_word(label, list))?;
        // A "spawn zone" is a spawn.
        Some(role).filter(|&role| role != Self::Zone || !is_spawn(label))
    }
}

impl Marker {
    /// The names that may say what it is, the most telling first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let stated =
            ["kind", "monster", "item", "type"].iter().filter_map(|&key| self.properties.get(key));
        let all = stated.chain([&self.class, &self.name, &self.layer]);
        all.map(String::as_str).filter(|label| !label.is_empty())
    }

    /// What it is for, as far as that can be told without a game.
    pub fn role(&self) -> Option<Role> {
        let said = self.labels().find_map(Role::named);
        let is_spawn = self.labels().any(is_spawn);
        let has_kind = ["kind", "monster"].iter().any(|&key| self.properties.contains_key(key));
        let is_monster =
            is_spawn && has_kind || self.labels().any(|label| has_word(label, CREATURES));
        said.or(is_monster.then_some(Role::Monster)).or(is_spawn.then_some(Role::Entry))
    }

    /// About how many bytes it takes, with what a level makes of it.
    pub(super) fn footprint(&self) -> usize {
        let texts = [&self.name, &self.class, &self.layer, &self.id].map(String::len);
        let own = texts.iter().sum::<usize>() + size_of_val(&self.path[..]);
        2 * size_of::<Self>() + own + properties_footprint(&self.properties)
    }

    /// Whether a property is set to true.
    pub fn is(&self, property: &str) -> bool {
        self.properties.get(property).is_some_and(|value| is_true(value))
    }
}

pub(super) fn is_true(value: &str) -> bool {
    value.eq_ignore_ascii_case("true") || value == "1"
}

pub(super) fn is_spawn(name: &str) -> bool {
    has_word(name, SPAWN_WORDS)
}

/// Whether a name has one of the words in `list`, or its plural.
pub(super) fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| {
        list.split(' ').any(|listed| word == listed || word.strip_suffix('s') == Some(listed))
    })
}

/// The words of a name, in lower case: `PlayerStart_2` has "player", "start" and "2".
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.chars().take(MAX_NAME) {
        if letter.is_uppercase() && last.is_lowercase() || letter.is_numeric() != last.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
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
