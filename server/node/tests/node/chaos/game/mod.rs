//! The game that is played, and the edits that reloads bring.

use std::sync::Arc;

use pincer_room::{Blueprint, Options};

const GAME: &str = include_str!("game.toml");
const SCRIPT: &str = include_str!("main.luau");

/// Each replaces text in the game file or the script.
const EDITS: [&[(&str, &str)]; 6] = [
    &[],
    &[("pincer.every(0.2", "pincer.every(0.3")],
    &[
        ("radius = 0.35", "radius = 0.45"),
        ("................................", "#######.......#########.......##"),
    ],
    &[("tick_rate = 20", "tick_rate = 30"), ("speed = 5", "speed = 4"), ("view = 5", "view = 9")],
    &[(r#", "nova"]"#, "]"), ("nova = {", "# {"), ("archer = {", "# {")],
    &[("cell = {", "# {"), ("max_heroes = 4", "max_heroes = 3")],
];

pub(super) const EDITIONS: usize = EDITS.len();
/// In any edition.
pub(super) const MOST_HEROES: usize = 4;

pub(super) fn edition(number: usize) -> Arc<Blueprint> {
    let (mut game, mut script) = (GAME.to_owned(), SCRIPT.to_owned());
    for (old, new) in EDITS[number] {
        assert!(game.contains(old) || script.contains(old), "there is no {old:?} to edit");
        (game, script) = (game.replace(old, new), script.replace(old, new));
    }
    let game = pincer_content::parse_with(&game, &[("main.luau", &script)]).unwrap();
    Arc::new(Blueprint::new(Arc::new(game), Options::default()).unwrap())
}
