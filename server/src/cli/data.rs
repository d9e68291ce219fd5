//! `pincer data`, and the flags that say where the database is.

use std::path::PathBuf;

use pincer_store::{Location, Store};

use super::offline::{counted, print};
use super::{Error, examples};

/// Where the database is.
#[derive(clap::Args)]
#[command(next_help_heading = "Storage")]
pub(super) struct Storage {
    /// The folder for what the server keeps
    #[arg(long, env = "PINCER_DATA", value_name = "DIR", default_value = "pincer-data")]
    #[arg(global = true)]
    pub(super) data: PathBuf,

    /// Keep saves in postgres://USER:PASSWORD@HOST/NAME, and not in SQLite under --data
    // Parsed later, since clap would repeat a bad value, password and all.
    #[arg(long, env = "PINCER_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(global = true)]
    database: Option<String>,
}

impl Storage {
    pub(super) fn location(&self) -> Result<Location, Error> {
        match &self.database {
            Some(url) => Location::url(url).map_err(Error::bad_input),
            None => Ok(Location::folder(&self.data)),
        }
    }

    /// Opens the database, which is created if need be.
    pub(super) async fn open(&self) -> Result<Store, Error> {
        let location = self.location()?;
        Store::open(&location).await.map_err(|error| failure(Some(&location), error))
    }
}

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print all that is kept about a player, as JSON
    #[command(after_help = examples::EXPORT)]
    Export {
        /// The player's id, such as guest:… or user:…
        player: String,
    },
    /// Delete all that is kept about a player but a ban, even while they play
    #[command(after_help = examples::DELETE)]
    Delete {
        /// The player's id, such as guest:… or user:…
        player: String,
    },
    /// Copy the database to a new file, even while servers use it
    #[command(after_help = examples::BACKUP)]
    Backup {
        /// The file to write
        file: PathBuf,
    },
    /// Fill an empty database, SQLite or Postgres, from a backup of either
    #[command(after_help = examples::RESTORE)]
    Restore {
        /// The backup
        file: PathBuf,
    },
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let location = args.storage.location()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let report = runtime.map_err(Error::failed)?.block_on(act(args.action, &location))?;
    print(|out| writeln!(out, "{report}"))
}

async fn act(action: Action, location: &Location) -> Result<String, Error> {
    let in_database = |error| failure(Some(location), error);
    let characters = |copied: Result<u64, _>| match copied {
        Ok(count) => Ok(counted(count, "character", "characters")),
        Err(error) => Err(failure(None, error)),
    };
    let unknown = |player| Error::failed(format!("{location} has nothing of player {player:?}"));
    match action {
        Action::Export { player } => {
            let store = Store::open_existing(location).await.map_err(in_database)?;
            let export = store.export(&player).await;
            store.close().await;
            match export.map_err(in_database)? {
                export if export.is_empty() => Err(unknown(player)),
                export => serde_json::to_string_pretty(&export).map_err(Error::failed),
            }
        }
        Action::Delete { player } => {
            let store = Store::open_existing(location).await.map_err(in_database)?;
            let deleted = store.delete(&player).await;
            store.close().await;
            match deleted.map_err(in_database)? {
                true => Ok(format!("Deleted the data of {player}.")),
                false => Err(unknown(player)),
            }
        }
        Action::Backup { file } => {
            let copied = characters(pincer_store::backup(location, &file).await)?;
            Ok(format!("Backed up {copied} to {}.", file.display()))
        }
        Action::Restore { file } => {
            let copied = characters(pincer_store::restore(&file, location).await)?;
            Ok(format!("Restored {copied} to {location}."))
        }
    }
}

fn failure(location: Option<&Location>, error: pincer_store::Error) -> Error {
    let message = location.map_or_else(|| error.to_string(), |at| format!("{at}: {error}"));
    if error.is_transient() { Error::Failed(message) } else { Error::BadInput(message) }
}
