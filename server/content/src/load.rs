//! From a path, a recording or a text to a game.

use std::path::Path;

use crate::files::{self, GAME_FILE, PUBLIC_FOLDER, Texts};
use crate::map::Format;
use crate::source::{Loader, MAX_GAME_MIB, MAX_MAP_MIB, Source};
use crate::{Error, Files, Game, Problem, bare_map, built_in, game, scripts};

/// Loads a game folder, a game file, a bare map, or a built-in game by its name. `None` is the
/// default built-in game, whatever is on the disk.
pub fn load(game: Option<&Path>) -> Result<Game, Error> {
    let path = game.unwrap_or(Path::new(built_in::DEFAULT));
    let given = path.to_string_lossy();
    let file = if path.is_dir() {
        files::find_file(path, Path::new(GAME_FILE))
    } else {
        path.exists().then(|| path.into())
    };
    if let Some(file) = file.filter(|_| game.is_some()) {
        load_file(&file)
    } else if let Some((name, texts)) = built_in::game(&given) {
        let source = Loader::in_memory(Path::new(&name), texts).first(GAME_FILE, MAX_GAME_MIB)?;
        read(name, &source)
    } else if path.is_dir() {
        Err(Problem::in_file(&given, format!("this folder has no {GAME_FILE}")).into())
    } else {
        let names = Vec::from_iter(built_in::names()).join(", ");
        let message = format!("no such file, folder or built-in game ({names})");
        Err(Problem::in_file(&given, message).into())
    }
}

/// Loads a game again from the copy of its files, with no use of the disk.
pub fn load_recorded(files: &Files) -> Result<Game, Error> {
    files.scripts.iter().try_for_each(scripts::check)?;
    let mut loader = Loader::in_memory(Path::new(""), files.texts.clone());
    loader.taken.get_mut().scripts.clone_from(&files.scripts);
    loader.taken.get_mut().assets.clone_from(&files.assets);
    read(files.name.clone(), &loader.first(&files.first, max_mib(Path::new(&files.first)))?)
}

/// Reads the text of a game file. Any other files are relative to the current folder.
pub fn parse(text: &str) -> Result<Game, Error> {
    parse_with(text, &[])
}

/// As [`parse`], with some scripts or maps given as paths and texts.
pub fn parse_with(text: &str, files: &[(&str, &str)]) -> Result<Game, Error> {
    let files = files.iter().copied().chain([(GAME_FILE, text)]);
    let in_memory: Texts = files.map(|(path, text)| (path.into(), text.into())).collect();
    let loader = Loader { in_memory, ..Loader::on_disk(Path::new("")) };
    game::read("game".into(), &loader.first(GAME_FILE, MAX_GAME_MIB)?)
}

fn load_file(path: &Path) -> Result<Game, Error> {
    let source = Source::read(path, max_mib(path))?;
    let mut game = read(name_of(path), &source)?;
    if !game.is_bare_map {
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        game.public = Some(folder.join(PUBLIC_FOLDER)).filter(|public| public.is_dir());
        game.files.folder = Some(folder.into());
    }
    Ok(game)
}

fn read(name: String, source: &Source) -> Result<Game, Error> {
    // A game may come through a pipe or under another extension, and no grid has a `=`.
    let looks_like_game = || {
        Format::of(source) == Format::Text
            && source.text.contains('=')
            && source.text.len() as u64 <= MAX_GAME_MIB << 20
    };
    if is_toml(Path::new(&source.name)) || looks_like_game() {
        game::read(name, source)
    } else {
        bare_map::read(name, source)
    }
}

fn max_mib(first_file: &Path) -> u64 {
    if is_toml(first_file) { MAX_GAME_MIB } else { MAX_MAP_MIB }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// A file's name with no extension; for `game.toml`, its folder's name.
fn name_of(path: &Path) -> String {
    let is_game_file = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(GAME_FILE));
    let folder = Path::new(".").join(path).parent().and_then(|it| it.canonicalize().ok());
    let folder = folder.as_deref().and_then(Path::file_name).filter(|_| is_game_file);
    let name = folder.or(path.file_stem()).unwrap_or_default();
    name.to_string_lossy().replace(char::is_control, " ")
}
