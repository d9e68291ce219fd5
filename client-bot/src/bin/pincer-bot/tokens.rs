//! Who the bots are to the server, and the file that keeps that between runs.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use pincer_protocol::message::Welcome;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

pub(crate) struct TokenStore {
    path: Option<PathBuf>,
    file: Mutex<TokenFile>,
}

#[derive(Serialize, Deserialize)]
struct TokenFile {
    version: u32,
    /// By the bot's name.
    players: BTreeMap<String, Player>,
}

#[derive(Serialize, Deserialize)]
struct Player {
    /// Unknown for a token that someone else wrote into the file.
    player: Option<String>,
    token: String,
}

impl TokenStore {
    /// Reads the file if there is one, and makes sure that it can be written.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self, String> {
        let named =
            |path| read(path).map_err(|fault| format!("cannot use {}: {fault}", path.display()));
        let file = path.map(named).transpose()?.flatten();
        let file = file.unwrap_or(TokenFile { version: VERSION, players: BTreeMap::new() });
        let players = Self { path: path.map(Path::to_owned), file: Mutex::new(file) };
        players.save()?;
        Ok(players)
    }

    pub(crate) fn token(&self, name: &str) -> Option<String> {
        self.file.lock().players.get(name).map(|known| known.token.clone())
    }

    /// Keeps a welcome's token. Returns whether the server now takes the bot for another player.
    pub(crate) fn note(&self, name: String, welcome: &Welcome) -> bool {
        let players = &mut self.file.lock().players;
        let (player, token) =
            players.remove(&name).map(|known| (known.player, known.token)).unzip();
        let player = player.flatten();
        let is_another = player.is_some() && welcome.player.is_some() && player != welcome.player;
        if let Some(token) = welcome.token.clone().or(token) {
            players.insert(name, Player { player: welcome.player.clone().or(player), token });
        }
        is_another
    }

    pub(crate) fn save(&self) -> Result<(), String> {
        let Some(path) = &self.path else { return Ok(()) };
        let text = serde_json::to_string_pretty(&*self.file.lock()).expect("names are strings");
        replace(path, &text).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
}

fn read(path: &Path) -> Result<Option<TokenFile>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // It is about to be replaced, which a device or a pipe must not be.
        Ok(found) if !found.is_file() => return Err("it is not a plain file".into()),
        _ => std::fs::read(path).map_err(|error| error.to_string())?,
    };
    if text.is_empty() {
        return Ok(None);
    }
    let not_tokens = |error| format!("it is not a file of tokens: {error}");
    match serde_json::from_slice::<Versioned>(&text).map_err(not_tokens)?.version {
        VERSION => serde_json::from_slice(&text).map(Some).map_err(not_tokens),
        other => Err(format!("it has version {other}, and this pincer-bot reads {VERSION}")),
    }
}

/// The file is never half written, and only its owner can read it.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new("")))?;
    writeln!(file, "{text}")?;
    file.persist(path)?;
    Ok(())
}
