//! End-to-end tests of the real binaries, on loopback.

mod bots;
mod clients;
mod guard;
mod http;
mod process;
#[cfg(target_os = "linux")]
mod proxy;
mod replication;
mod rooms;
mod tls;
mod visit;

use pincer_tests::{FORMS, Form};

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
