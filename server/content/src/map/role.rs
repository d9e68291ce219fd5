//! What a name says that an object is for. It counts only where it is clear: in English the last
//! noun says what a thing is, so a `boss door` is a door, and a `boss room` is no boss. Designers also
//! sort their objects by a first word, as in `door_cellar`.

use super::vocabulary::{Collision, has_word, is_in, is_number, singulars, words};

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

const DOOR: &str = "door gate";
/// Things that go with a door, and are named after it.
const NOT_DOORS: &str = "key switch lever button plate lock sign frame mat bell knob handle guard \
    keeper house light sound text event";
const PORTAL: &str = "portal teleport teleporter warp exit";
const ZONE: &str = "trigger zone";
const ENTRY: &str = "player hero heroes start starting entry entries entrance";
const MONSTER: &str = "enemy enemies monster mob creature";
const SPAWN: &str = "spawn spawner spawnpoint respawn";
/// So that a map's monsters are found before any game defines them.
const CREATURES: &str = "bat demon dragon ghost goblin lizard ogre orc rat skeleton slime snake \
    spider troll wolf wolves zombie";
/// After `enemy`, any other word is taken for its kind.
const NOT_KINDS: &str = "room arena lair base camp bound boundary boundaries limit path route \
    waypoint target goal fight event dialog music sign";
/// Words that tell one object from others of its sort, or that say nothing.
const FILLER: &str = "point position pos location marker area layer object obj entity entities \
    character actor info main default initial generic unknown new game level lvl team one two \
    north south east west left right top bottom up down upper lower front back horizontal \
    vertical red blue green yellow locked unlocked open closed shut";
/// Words beside a kind's name that do not change what is meant.
const KIND_FILLER: &str = "point area patrol item pickup";

impl Role {
    /// The role that one name states.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let (words, is_spawn) = (telling_words(label), is_spawn(label));
        let (first, last) = (words.first()?, words.last()?);
        let is_at_an_end = |list| !is_spawn && (is_in(first, list) || is_in(last, list));
        let has = |list| words.iter().any(|word| is_in(word, list));
        let is_monster = is_in(last, MONSTER)
            || is_in(first, MONSTER) && !has(NOT_KINDS)
            || is_in(last, "boss bosses") && !has_word(label, "area")
            || is_spawn && (has(MONSTER) || has("boss"));
        Some(match () {
            _ if is_in(last, DOOR) && !is_spawn => Self::Door,
            _ if Collision::named(label).is_some() && !is_spawn && !is_in(last, ZONE) => {
                return None;
            }
            _ if is_at_an_end(PORTAL) => Self::Portal,
            _ if has("patrol") => Self::Patrol,
            _ if is_at_an_end(ZONE) => Self::Zone,
            _ if is_monster => Self::Monster,
            _ if is_in(first, DOOR) && !is_spawn && !has(NOT_DOORS) => Self::Door,
            _ if is_in(first, "player hero") && (is_spawn || has("start")) && !has(NOT_KINDS) => {
                Self::Entry
            }
            _ if words.iter().all(|word| is_in(word, ENTRY)) => Self::Entry,
            _ => return None,
        })
    }
}

pub(super) fn is_spawn(label: &str) -> bool {
    has_word(label, SPAWN)
}

/// Whether a spawn's name leaves unsaid what appears there.
pub(super) fn is_bare(label: &str) -> bool {
    telling_words(label).is_empty()
}

pub(super) fn is_creature(label: &str) -> bool {
    telling_words(label).last().is_some_and(|word| is_in(word, CREATURES))
}

/// The words that say what a thing is: of `Spawn of north door B to cellar`, "of" and "door".
fn telling_words(label: &str) -> Vec<String> {
    let is_spawn = is_spawn(label);
    let own = words(label).into_iter().take_while(|word| !matches!(word.as_str(), "to" | "from"));
    own.filter(|word| word.len() > 1 && !is_number(word) && !is_in(word, FILLER))
        .filter(|word| !(is_in(word, SPAWN) || is_spawn && is_in(word, "zone")))
        .collect()
}

/// The kinds that a label such as `wolf`, `Wolves` or `WolfSpawn2` may name, each with its words
/// run together, the likeliest first.
pub(crate) fn kinds_named(label: &str) -> Vec<String> {
    let (mut words, is_spawn) = (words(label), is_spawn(label));
    let whole = words.concat();
    words.retain(|word| {
        let is_filler = [SPAWN, MONSTER, KIND_FILLER].iter().any(|list| is_in(word, list));
        !(is_filler || is_number(word) || is_spawn && is_in(word, "zone"))
    });
    singulars(&whole).chain(singulars(&words.concat())).collect()
}
