//! A stored room. What is restored must play on, and be fit to store again.

use std::sync::{Arc, LazyLock};

use pincer_room::{Blueprint, Command, Image, Room};

use crate::{Refused, folder};

const GAME: &str = include_str!("../../server/room/tests/room/images/game.toml");
const SCRIPT: &str = include_str!("../../server/room/tests/room/images/main.luau");

/// The game that the seed was stored under, and a changed one.
static GAMES: LazyLock<[Arc<Blueprint>; 2]> = LazyLock::new(|| {
    ["", "tick_rate = 30\n"].map(|change| {
        let game = format!("game.toml\nscript = \"main.luau\"\n{change}{GAME}");
        folder::blueprint(&format!("{game}\n--\nmain.luau\n{SCRIPT}"))
    })
});

/// Tries one input, which is an image's JSON.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let image = Image::parse(str::from_utf8(input)?)?;
    for game in GAMES.iter() {
        let mut room = Room::restore(game.clone(), image.opening(), &image)?;
        image.seats().for_each(|it| room.apply(Command::Resume { seat: it.seat }));
        (0..3).for_each(|_| drop(room.step(|_| {})));
        Image::parse(room.image()?.as_str()).expect("it reads what it writes");
    }
    Ok(())
}
