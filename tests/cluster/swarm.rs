//! Bots that play, and come back, until a test has done with them.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

use pincer_tests::binary;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// Kills the bots if the test fails.
pub(crate) struct Swarm(Child);

impl Drop for Swarm {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Swarm {
    /// Returns once all have joined.
    pub(crate) fn start(url: &str, bots: usize, flags: &[&str]) -> Self {
        let mut command = binary("pincer-bot");
        command.args([url, "--bots", &bots.to_string(), "--duration", "3600", "--reconnect"]);
        command.args(["--timeout", "30", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut swarm = Self(command.args(flags).spawn().unwrap());
        let mut progress = BufReader::new(swarm.0.stderr.take().unwrap()).lines();
        let joined = progress.find_map(|line| line.ok().filter(|line| line.starts_with("joined:")));
        assert!(joined.unwrap().starts_with(&format!("joined: {bots} of")));
        std::thread::spawn(|| progress.count());
        swarm
    }

    pub(crate) fn report(mut self) -> Value {
        kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
        let mut json = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut json).unwrap();
        serde_json::from_str(&json).unwrap()
    }
}
