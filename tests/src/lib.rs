//! Runs the real binaries on loopback, and plays against them. Internal to Pincer's tests.

mod binary;
mod bots;
mod client;
mod database;
mod folder;
mod market;
mod nginx;
mod post_office;
mod server;
mod view;

use std::time::{Duration, Instant};

pub use binary::binary;
pub use bots::BotRun;
pub use client::{Client, FORMS, Form, as_player, in_both_forms};
pub use database::Database;
pub use folder::Folder;
pub use market::market;
pub use nginx::{Nginx, free_address};
pub use post_office::{LOGIN, jwt, post_office};
pub use server::Server;
pub use view::{Seen, View};

/// Has the manual's example of the Rust client compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bots.md")]
struct BotsManual;

/// How long anything may take. It is a limit for broken code, not a measure of speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// Calls `poll` until it gives a value, and panics if that takes too long.
#[track_caller]
pub fn eventually<T>(what: &str, poll: impl FnMut() -> Option<T>) -> T {
    retry(what, Duration::from_millis(1), poll)
}

/// With no `pause`, for a `poll` that blocks. On a busy machine even a short sleep is long, and a
/// client that slept between snapshots would fall ever further behind.
#[track_caller]
fn retry<T>(what: &str, pause: Duration, mut poll: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(pause);
    }
}
