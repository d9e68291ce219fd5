//! `pincer new`: writes a small working game to start from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Error, offline, schema};

/// Each file's path in a new game, and its bytes. Those that would be hidden here are renamed.
const FILES: [(&str, &[u8]); 16] = [
    ("main.luau", include_bytes!("game/main.luau")),
    ("main.test.luau", include_bytes!("game/main.test.luau")),
    ("maps/cellar.tmx", include_bytes!("game/maps/cellar.tmx")),
    ("maps/tiles.tsx", include_bytes!("game/maps/tiles.tsx")),
    ("maps/tiles.png", include_bytes!("game/maps/tiles.png")),
    ("art/hero.png", include_bytes!("game/art/hero.png")),
    ("art/items.png", include_bytes!("game/art/items.png")),
    ("art/slime.json", include_bytes!("game/art/slime.json")),
    ("art/slime.png", include_bytes!("game/art/slime.png")),
    ("art/wolf.png", include_bytes!("game/art/wolf.png")),
    ("README.md", include_bytes!("game/README.md")),
    ("pincer.d.luau", pincer_room::TYPE_DEFINITIONS.as_bytes()),
    (".gitignore", include_bytes!("game/gitignore")),
    (".luaurc", include_bytes!("game/luaurc")),
    (".vscode/settings.json", include_bytes!("game/vscode/settings.json")),
    (".vscode/extensions.json", include_bytes!("game/vscode/extensions.json")),
];
const GAME: &str = include_str!("game/game.toml");

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game's folder, which must be new or empty
    dir: PathBuf,
}

pub(super) fn run(Args { dir }: Args) -> Result<(), Error> {
    let shown = dir.display();
    match fs::read_dir(&dir).map(|mut entries| entries.next()) {
        Ok(None) => {}
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Ok(Some(_)) => {
            return Err(Error::bad_input(format!("{shown} is not empty; name a new folder")));
        }
        Err(error) => return Err(Error::bad_input(format!("cannot use {shown}: {error}"))),
    }
    let schema = schema::json();
    let game = GAME.replacen("new-game", &format!("{:016x}", rand::random::<u64>()), 1);
    let made = [("game.toml", game.as_bytes()), ("game.schema.json", schema.as_bytes())];
    for (name, bytes) in made.into_iter().chain(FILES) {
        let path = dir.join(name);
        create(&path, bytes)
            .map_err(|error| Error::failed(format!("cannot write {}: {error}", path.display())))?;
    }
    offline::print(|out| {
        let quote = if dir.to_string_lossy().contains(' ') { "\"" } else { "" };
        writeln!(out, "Wrote a game in {shown}. To play it, and see each change that you save:")?;
        writeln!(out, "\n    cd {quote}{shown}{quote}\n    pincer serve . --watch")
    })
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}
