//! End-to-end tests of the real binaries, on loopback.

mod admin;
mod api;
#[cfg(unix)]
mod assets;
#[cfg(unix)]
mod backend;
mod bot_rooms;
mod bots;
mod clients;
mod data;
mod deploy;
#[cfg(target_os = "linux")]
mod exhaustion;
mod guard;
mod http;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod listeners;
#[cfg(target_os = "linux")]
mod memory;
mod process;
#[cfg(target_os = "linux")]
mod proxy;
mod public;
mod reload;
mod replays;
mod replication;
#[cfg(unix)]
mod restarts;
mod rooms;
mod saves;
mod scripts;
mod seats;
mod sign_in;
mod spectators;
#[cfg(unix)]
mod store;
mod text;
mod tls;
#[cfg(unix)]
mod versions;
mod visit;

use pincer_tests::{Client, FORMS, Form, Server, as_player, in_both_forms, market};
use serde_json::Value;

/// An empty field, on which an input moves a hero a quarter of a tile.
const FIELD: &str = "maps.main.size = [512, 32]\nhero.at = [8.5, 8.5]\n";

/// So many monsters in view that snapshots soon fill the buffers of a client that does not read.
const CROWD: &str = r#"
    tick_rate = 60
    view = 64
    maps.main.size = [64, 64]
    hero.health = 1000000
    monsters.grunt = { wander = 20, hearing = 100, speed = 8 }
    spawns = [{ kind = "grunt", count = 1000 }]
"#;

/// The code with which a join is refused.
fn refusal(server: &Server, form: Form, fields: Value) -> String {
    Client::try_join(server, form, fields).err().expect("the join is refused")
}

/// Joins with each of these at one moment, in the two forms by turns.
fn join_at_once(server: &Server, joins: Vec<Value>) -> Vec<Result<Client, String>> {
    std::thread::scope(|scope| {
        let join = |(fields, form)| scope.spawn(move || Client::try_join(server, form, fields));
        let joins = Vec::from_iter(joins.into_iter().zip(FORMS.into_iter().cycle()).map(join));
        joins.into_iter().map(|join| join.join().unwrap()).collect()
    })
}
