//! Runs the real binaries on loopback, and plays against them. Internal to Pincer's tests.

mod binary;
mod client;
mod database;
mod folder;
mod nginx;
mod server;

use std::time::{Duration, Instant};

pub use binary::binary;
pub use client::{Client, FORMS, Form, Seen, View};
pub use database::Database;
pub use folder::Folder;
pub use nginx::{Nginx, free_address};
pub use server::Server;

/// How long anything may take. It is a limit for broken code, not a measure of speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// Calls `poll` until it gives a value, and panics if that takes too long.
#[track_caller]
pub fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}
