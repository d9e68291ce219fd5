//! How long a lost connection keeps a player from playing.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Default)]
pub(crate) struct Pause {
    last_played: Option<Instant>,
    /// That was on an earlier connection.
    is_on: bool,
}

impl Pause {
    pub(crate) fn since(last_played: Option<Instant>) -> Self {
        Self { last_played, is_on: last_played.is_some() }
    }

    /// Notes a snapshot of a room that runs, and gives the length of the pause that this ends.
    pub(crate) fn played(&mut self, now: Instant) -> Option<Duration> {
        let before = self.last_played.replace(now)?;
        std::mem::take(&mut self.is_on).then(|| now - before)
    }

    /// From when a pause counts, if the connection is lost now.
    pub(crate) fn began(&self) -> Option<Instant> {
        self.last_played
    }
}
