//! A run of `pincer-bot`.

use serde_json::Value;

use crate::binary;

/// What a run of `pincer-bot` came to.
#[derive(Debug)]
pub struct BotRun {
    /// Its exit status.
    pub status: Option<i32>,
    /// What `--json` printed.
    pub report: Value,
}

impl BotRun {
    /// Runs bots to the end, with flags that are split at spaces. Speed is not judged, since a
    /// debug build on a busy machine has none to count on.
    pub fn against(url: &str, flags: &str) -> Self {
        Self::judging(url, &format!("{flags} --min-snapshots 0 --max-ack-p99 600000"))
    }

    /// As [`against`](Self::against), with the default thresholds.
    pub fn judging(url: &str, flags: &str) -> Self {
        let mut command = binary("pincer-bot");
        let output = command.args([url, "--json"]).args(flags.split(' ')).output().unwrap();
        let report = serde_json::from_slice(&output.stdout);
        let report = report.unwrap_or_else(|error| panic!("{error} in {output:?}"));
        Self { status: output.status.code(), report }
    }

    /// The exit status, and the bots that connected, failed, were dropped and lost sync.
    pub fn counts(&self) -> (Option<i32>, [u64; 4]) {
        let keys = ["connected", "failed", "dropped", "desyncs"];
        (self.status, keys.map(|key| self.report[key].as_u64().unwrap()))
    }
}
