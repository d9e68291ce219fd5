//! The words in the names that designers give to layers, classes, properties and objects.

/// Characters of a name that are searched for words.
const MAX_NAME: usize = 128;

/// Words that mean collision wherever they stand in a name.
const COLLISION: &str = "collision collider";
/// Words that mean collision, or else are only what some art shows.
const WALL: &str = "wall obstacle";
const OTHER_WALL: &str = "collide solid block blocked blocker blocking barrier";
const MONSTERS: &str = "enemy enemies monster mob npc ai creature";
const HEROES: &str = "player hero heroes";
/// What else a game may test against a layer of its own.
const OTHERS: &str = "bullet projectile shot camera light sight vision mouse boat ship air flying \
    trigger sensor event hurt damage no non not except";
/// Words that say nothing of whom a wall stops.
const FILLER: &str = "only for and layer tile object obj box boxes shape map s";

/// Whom a name says that something stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stops {
    Everyone,
    Heroes,
    Monsters,
    Nobody,
    /// Bullets or the camera, say.
    Unclear,
}

/// What a name says of collision.
#[derive(Clone, Copy)]
pub(super) struct Collision {
    pub(super) stops: Stops,
    /// It has the very word, as `tree collisions` does.
    pub(super) is_stated: bool,
    /// It is `walls` or `obstacles`, and no more.
    pub(super) is_plain_wall: bool,
}

impl Collision {
    /// `None` if the name has no word for a wall.
    pub(super) fn named(name: &str) -> Option<Self> {
        let words = words(name).join(" ").replace("collision", " collision ");
        let words: Vec<_> = words.split_whitespace().collect();
        let is_wall = |word: &str| [COLLISION, WALL, OTHER_WALL].iter().any(|it| is_in(word, it));
        let at = words.iter().position(|word| is_wall(word))?;
        let is_denied = at > 0 && is_in(words[at - 1], "no non not without ignore")
            || words.last().is_some_and(|word| is_in(word, "off none free false disabled"));
        let rest: Vec<_> = (words.iter())
            .filter(|word| !is_wall(word) && !is_in(word, FILLER) && !is_number(word))
            .collect();
        // Only if it says nothing else: `collisions-over-player` is about the order of drawing.
        let is_all =
            |lists: &[&str]| rest.iter().all(|word| lists.iter().any(|it| is_in(word, it)));
        let stops = match () {
            _ if is_denied => Stops::Nobody,
            _ if rest.is_empty() => Stops::Everyone,
            _ if is_all(&[MONSTERS]) => Stops::Monsters,
            _ if is_all(&[HEROES]) => Stops::Heroes,
            _ if is_all(&[MONSTERS, HEROES]) => Stops::Everyone,
            _ if is_all(&[MONSTERS, HEROES, OTHERS]) => Stops::Unclear,
            _ => Stops::Everyone,
        };
        let has = |list| words.iter().any(|word| is_in(word, list));
        Some(Self { stops, is_stated: has(COLLISION), is_plain_wall: rest.is_empty() && has(WALL) })
    }
}

/// Whether a name says collision and for whom, and no more. `tree collisions` shows trees.
pub(super) fn is_only_collision(name: &str) -> bool {
    let words = words(name).join(" ").replace("collision", " collision ");
    let lists = [COLLISION, WALL, OTHER_WALL, MONSTERS, HEROES, OTHERS, FILLER, "mask data grid"];
    let is_known = |word| is_number(word) || lists.iter().any(|list| is_in(word, list));
    Collision::named(name).is_some_and(|it| match it.stops {
        Stops::Nobody => false,
        Stops::Everyone => it.is_stated || has_word(name, "collide blocked blocker"),
        Stops::Heroes | Stops::Monsters | Stops::Unclear => true,
    }) && words.split_whitespace().all(is_known)
}

/// Whether a word is one of those in `list`, or its plural.
pub(super) fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| word == listed || word.strip_suffix('s') == Some(listed))
}

pub(super) fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}

/// Whether a name has one of the words in `list`, or its plural.
pub(super) fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_in(word, list))
}

/// The words of a name, in lower case: `AIStart_2` has "ai", "start" and "2".
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().take(MAX_NAME).collect();
    let (mut spaced, mut last) = (String::new(), ' ');
    for (index, &letter) in letters.iter().enumerate() {
        // Two small letters, so that `NPCs` is one word.
        let next = letters.get(index + 1..index + 3);
        let ends_initials = next.is_some_and(|next| next.iter().all(|it| it.is_lowercase()));
        if letter.is_uppercase() && (last.is_lowercase() || ends_initials)
            || letter.is_numeric() != last.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether two names differ only in case and in what parts their words, as `toMap` and `to_map` do.
pub(super) fn is_alike(one: &str, other: &str) -> bool {
    let letters = |name| {
        let letters = str::chars(name).filter(|it| !matches!(it, ' ' | '_' | '-'));
        letters.flat_map(char::to_lowercase)
    };
    letters(one).eq(letters(other))
}

/// What a word would be in the singular, by each rule that fits it, after the word itself.
pub(super) fn singulars(word: &str) -> impl Iterator<Item = String> + use<'_> {
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f")];
    let stem = move |(plural, singular)| Some(format!("{}{singular}", word.strip_suffix(plural)?));
    endings.into_iter().filter_map(stem).filter(|it| !it.is_empty())
}
