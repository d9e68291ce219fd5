//! End-to-end tests of the real binaries, on loopback.

mod admin;
mod api;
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
mod process;
#[cfg(target_os = "linux")]
mod proxy;
mod public;
mod reload;
mod replays;
mod replication;
mod rooms;
mod saves;
mod scripts;
mod seats;
mod tls;
mod visit;

use pincer_tests::{Client, FORMS, Folder, Form, Server};
use serde_json::{Value, json};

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

/// A game with modes, a portal and a script, which the tests of seats and saves play.
fn market() -> Folder {
    let files = [
        ("game.toml", include_str!("market/game.toml")),
        ("main.luau", include_str!("market/main.luau")),
    ];
    Folder::with(&files)
}

/// The fields of a join as the player whom this client was.
fn as_player(client: &Client) -> Value {
    json!({"token": client.welcome.token})
}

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

/// Runs a test in both forms at once.
fn in_both_forms(test: impl Fn(Form) + Sync) {
    std::thread::scope(|scope| {
        for form in FORMS {
            let test = &test;
            let thread = std::thread::Builder::new().name(format!("{form:?}"));
            thread.spawn_scoped(scope, move || test(form)).unwrap();
        }
    });
}
