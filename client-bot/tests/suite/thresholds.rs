//! The verdict. A slow machine can only make a server look worse, so these servers are bad ones.

use serde_json::Value;

use crate::binary::judged;
use crate::mock::{Manner, Mock};

#[test]
fn a_server_that_stalls_or_falls_short_fails_by_default() {
    let cases = [
        (Manner::Freezes, "--duration 2", "snapshot"),
        (Manner::Freezes, "--duration 5 --stall 200 --stall-every 0.5", "the server stalled"),
        (Manner::Hangs, "--duration 6 --churn 0.1 --churn-stall 0", "the server stalled"),
        (Manner::Pauses, "--duration 4", "the server stalled"),
        (Manner::Ignores, "--duration 2", "an ack p99 of"),
        (Manner::Limps, "--duration 2", "snapshots a second is below"),
        (Manner::Limps, "--duration 3 --churn 2 --churn-stall 0.2", "snapshots a second is below"),
        (Manner::Honest, "--duration 1 --min-snapshots 1e6", "is below 1000000"),
    ];
    std::thread::scope(|scope| {
        for (manner, flags, cause) in cases {
            scope.spawn(move || {
                let more = ["--bots", "3", "--timeout", "600", "--threads", "1", "--json"];
                let ran = judged(&Mock::start(manner).url, flags, &more);
                assert_eq!(ran.counts(), (1, [3, 0, 0, 0]), "{manner:?} {flags}");
                assert!(ran.stderr.contains(cause), "{manner:?} {flags}: {}", ran.stderr);
            });
        }
    });
}

#[test]
fn a_bots_own_stall_is_not_held_against_the_server() {
    // Each stalls at once, and until the end.
    let flags = "--bots 2 --warmup 1 --duration 3 --stall 60000 --stall-every 0.1 --json";
    let ran = judged(&Mock::start(Manner::Honest).url, flags, &[]);
    assert_eq!(ran.counts(), (0, [2, 0, 0, 0]), "{}", ran.stderr);
    assert!(ran.number("/input_ack_ms/max") > 3000.0, "{}", ran.stdout);
    assert_eq!(ran.number("/thresholds/min_snapshots"), 0.0);

    // Had the wait gone on through a stall, it would be as long as the ack's.
    let flags = "--bots 2 --duration 4 --stall 3000 --stall-every 0.1 --json";
    let ran = judged(&Mock::start(Manner::Honest).url, flags, &[]);
    let excused = ran.number("/input_ack_ms/max") - ran.number("/longest_wait_ms");
    assert!(excused > 1000.0, "{}", ran.stdout);
}

#[test]
fn the_page_has_the_date_the_thresholds_and_every_second_of_a_freeze() {
    let (mock, folder) = (Mock::start(Manner::Freezes), tempfile::tempdir().unwrap());
    let path = folder.path().join("report.html");
    let flags = "--bots 2 --duration 4 --timeout 600 --max-bytes 5000 --json --html";
    let ran = judged(&mock.url, flags, &[path.to_str().unwrap()]);
    let (report, page) = (ran.json(), std::fs::read_to_string(path).unwrap());
    assert!(ran.number("/input_ack_ms/p99") > 1000.0, "{report}");

    let date = report["started_at"].as_str().unwrap();
    assert!(humantime::parse_rfc3339(date).unwrap().elapsed().unwrap().as_secs() < 600);
    let least = format!("at least {} snapshots", ran.number("/thresholds/min_snapshots"));
    let others = "ack p99 within 1150 ms, no wait over 2150 ms, at most 5000 bytes";
    for text in [">Failed<", date, &least, others, "class=\"outage\""] {
        assert!(page.contains(text), "{text}");
    }

    // The first line is the median. A smaller y is higher.
    let line = page.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let height = |point: &str| point.split_once(',').unwrap().1.parse::<f64>().unwrap();
    let line = Vec::from_iter(line.split_whitespace().map(height));
    let samples = report["timeline"].as_array().unwrap();
    assert_eq!(samples.last().unwrap()["input_ack_ms"]["p50"], Value::Null);
    assert!(line.len() >= samples.len() - 1 && line[line.len() - 1] < 80.0, "{line:?}");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_by_a_signal_still_reports() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::TERM, Signal::INT] {
        let (mock, folder) = (Mock::start(Manner::Honest), tempfile::tempdir().unwrap());
        let path = folder.path().join("report.html");
        let mut bots = Command::new(env!("CARGO_BIN_EXE_pincer-bot"));
        bots.args([&mock.url, "--bots", "2", "--duration", "600", "--json", "--html"]).arg(&path);
        let mut bots = bots.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(bots.stderr.take().unwrap()).lines();
        assert!(progress.any(|line| line.unwrap().starts_with("joined:")));
        kill_process(Pid::from_child(&bots), signal).unwrap();

        let output = bots.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &report["connected"]), (Some(1), &2.into()));
        assert!(std::fs::read_to_string(path).unwrap().contains("the run was interrupted"));
    }
}
