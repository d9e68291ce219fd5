//! A slow machine can only lengthen a wait, so times are checked from below.

use std::process::Command;

use pincer_protocol::message::{ClientMessage, ErrorCode};
use serde_json::{Value, json};

use crate::mock::{Manner, Mock};

/// For tests of anything but speed, which a busy machine must not fail.
const LENIENT: &str = "--min-snapshots 0 --max-ack-p99 60000";

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    pub(crate) fn number(&self, pointer: &str) -> f64 {
        self.json().pointer(pointer).and_then(Value::as_f64).expect(&self.stdout)
    }

    fn has_some<const N: usize>(&self, keys: [&str; N]) -> [bool; N] {
        keys.map(|key| self.number(&format!("/{key}")) > 0.0)
    }

    /// The exit status, and then the bots that connected, failed, were dropped and lost sync.
    pub(crate) fn counts(&self) -> (i32, [u32; 4]) {
        let keys = ["/connected", "/failed", "/dropped", "/desyncs"];
        (self.status, keys.map(|key| self.number(key) as u32))
    }
}

fn run(url: &str, flags: &str, more: &[&str]) -> Ran {
    judged(url, &format!("{flags} {LENIENT}"), more)
}

/// With the default thresholds, unless the flags give others.
pub(crate) fn judged(url: &str, flags: &str, more: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pincer-bot"));
    let output = command.arg(url).args(flags.split_whitespace()).args(more).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Ran { status: output.status.code().unwrap(), stdout, stderr }
}

fn against(manner: Manner, flags: &str) -> Ran {
    run(&Mock::start(manner).url, flags, &["--json"])
}

#[test]
fn fighters_hold_and_land_hits() {
    let ran = against(Manner::Honest, "--bots 5 --duration 2 --room K7QF2M --threads 2");
    assert_eq!(ran.counts(), (0, [5, 0, 0, 0]));
    assert!(ran.stderr.starts_with("joined: 5 of 5 bots in "), "{}", ran.stderr);
    for key in ["snapshots_per_second", "bytes_per_second", "input_ack_ms/p50", "checksums", "hits"]
    {
        assert!(ran.number(&format!("/{key}")) > 0.0, "{key}");
    }
    assert_eq!(ran.json()["decoding"], 5);
}

#[test]
fn every_mishap_fails_the_run_and_is_explained() {
    for (manner, flags, counts, cause) in [
        (Manner::Seats(3), "--duration 0.2", [3, 1, 0, 0], "full (server_full) (1 bot)"),
        (Manner::HangsUp, "--duration 600", [4, 0, 4, 0], "the connection was lost"),
        (
            Manner::Freezes,
            "--duration 600 --timeout 3",
            [4, 0, 4, 0],
            "no snapshot for 3s (4 bots)",
        ),
        (Manner::Corrupts, "--duration 600", [4, 0, 0, 4], "the replica's checksum is"),
    ] {
        let ran = against(manner, &format!("--bots 4 {flags}"));
        assert_eq!(ran.counts(), (1, counts), "{manner:?}");
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn only_the_sample_decodes() {
    let ran = against(Manner::Corrupts, "--bots 5 --decode 2 --duration 3 --style wander");
    assert_eq!((ran.counts(), ran.number("/decoding")), ((1, [5, 0, 0, 2]), 2.0));
}

#[test]
fn added_latency_and_stalls_show_in_the_latencies() {
    let late = against(Manner::Honest, "--bots 2 --duration 1.5 --latency 300 --jitter 40");
    assert!(late.status == 0 && late.number("/input_ack_ms/p50") >= 300.0, "{}", late.stdout);
    let stalled = against(Manner::Honest, "--bots 2 --duration 2 --stall 700 --stall-every 0.2");
    assert!(
        stalled.status == 0 && stalled.number("/input_ack_ms/max") > 500.0,
        "{}",
        stalled.stdout
    );
}

#[test]
fn joins_ramp_up_and_churn() {
    let ran = against(Manner::Honest, "--bots 20 --ramp 1 --duration 2 --churn 0.2");
    assert_eq!(ran.counts(), (0, [20, 0, 0, 0]));
    assert!(ran.number("/measured_from") >= 0.95);
    assert_eq!(ran.has_some(["resumes", "rejoins", "leaves", "stalls"]), [true; 4]);
    assert_eq!(ran.has_some(["changed_players", "stall_drops"]), [false; 2]);
}

#[test]
fn bots_follow_redirects_maps_and_welcomes() {
    let redirected = against(Manner::Redirects(1), "--bots 3 --duration 0.5");
    assert_eq!((redirected.counts(), redirected.number("/redirects")), ((0, [3, 0, 0, 0]), 3.0));
    let travelled = against(Manner::Travels, "--bots 3 --warmup 1 --duration 1.5");
    assert_eq!((travelled.counts(), travelled.number("/tick_rate")), ((0, [3, 0, 0, 0]), 10.0));
    assert_eq!(travelled.has_some(["hits"]), [true], "they know their new heroes");
}

#[test]
fn a_lost_bot_resumes_or_rejoins_as_the_cause_allows() {
    let keys = ["resumes", "refused_resumes", "rejoins", "changed_players"];
    for (manner, expected) in [
        (Manner::HangsUp, [true, false, false, false]),
        (Manner::Ends(ErrorCode::TooSlow), [true, false, false, false]),
        (Manner::Ends(ErrorCode::ShuttingDown), [true, false, false, false]),
        (Manner::Ends(ErrorCode::Internal), [false, false, true, false]),
        (Manner::Forgets, [false, true, true, true]),
        (Manner::Ends(ErrorCode::Replaced), [false; 4]),
        (Manner::Ends(ErrorCode::Kicked), [false; 4]),
    ] {
        let ran = against(manner, "--bots 2 --duration 2 --reconnect");
        assert_eq!(ran.has_some(keys), expected, "{manner:?}: {}", ran.stderr);
        assert_eq!(ran.stderr.contains("another player"), manner == Manner::Forgets);
    }
}

#[test]
fn a_bot_that_never_gets_back_in_is_dropped() {
    let ran = against(Manner::Dies, "--bots 3 --duration 2 --reconnect");
    assert_eq!(ran.counts(), (1, [3, 0, 3, 0]));
    assert!(ran.stderr.contains("not back by the end"), "{}", ran.stderr);
}

#[test]
fn a_file_of_tokens_brings_the_same_players_back() {
    let (mock, folder) = (Mock::start(Manner::Honest), tempfile::tempdir().unwrap());
    let path = folder.path().join("tokens.json");
    let play = |url: &str, flags| {
        run(url, flags, &["--duration", "0.1", "--json", "--tokens", path.to_str().unwrap()])
    };
    assert_eq!(play(&mock.url, "--bots 3").status, 0);
    let saved = std::fs::read_to_string(&path).unwrap();
    assert_eq!(play(&mock.url, "--bots 2").status, 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), saved, "the third is kept too");
    let players = &serde_json::from_str::<Value>(&saved).unwrap()["players"];
    let joins = mock.log().joins.split_off(3);
    assert_eq!(joins.len(), 2);
    for join in joins {
        assert_eq!(players[&join.name]["token"], join.token.unwrap());
    }

    std::fs::write(&path, saved.replace("player-", "earlier-")).unwrap();
    let forgotten = play(&Mock::start(Manner::Forgets).url, "--bots 3");
    assert_eq!((forgotten.status, forgotten.number("/changed_players")), (1, 3.0));

    for (text, cause) in [("[1", "not a file of tokens"), (r#"{"version":2}"#, "has version 2")] {
        std::fs::write(&path, text).unwrap();
        let ran = play(&mock.url, "--bots 1");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn spectators_follow_a_bot_over_tls_and_everyone_leaves_cleanly() {
    let ((mock, pem), folder) = (Mock::secure(Manner::Honest), tempfile::tempdir().unwrap());
    let path = folder.path().join("ca.pem");
    std::fs::write(&path, pem).unwrap();
    let flags = "--bots 2 --spectators 3 --mode arena --class mage --duration 1 --json";
    let ran = run(&mock.url, flags, &["--ca-file", path.to_str().unwrap()]);
    assert_eq!((ran.counts(), ran.number("/spectators")), ((0, [2, 0, 0, 0]), 3.0));

    let log = mock.log();
    let (players, spectators) = log.joins.split_at(2);
    for join in players {
        assert_eq!((join.mode.as_deref(), join.class.as_deref()), (Some("arena"), Some("mage")));
    }
    assert!(spectators.iter().all(|join| join.spectate && join.room.as_deref() == Some("K7QF2M")));
    let follows =
        |it: &&ClientMessage| matches!(it, ClientMessage::Look(look) if look.follow.is_some());
    assert_eq!((log.messages.iter().filter(follows).count(), log.leaves), (3, 5));
}

#[test]
fn the_search_finds_the_number_of_seats() {
    let flags = "--find-max --bots 2 --warmup 0 --duration 1";
    let ran = against(Manner::Seats(3), flags);
    let steps = ran.json()["find_max"]["steps"].as_array().unwrap().clone();
    assert_eq!(Value::from_iter(steps.iter().map(|step| step["bots"].clone())), json!([2, 4, 3]));
    assert_eq!((ran.counts(), ran.number("/find_max/largest")), ((0, [3, 0, 0, 0]), 3.0));
}

#[test]
fn a_servers_words_stay_text_in_the_report() {
    let (mock, folder) = (Mock::start(Manner::Honest), tempfile::tempdir().unwrap());
    let path = folder.path().join("report.html");
    let report = |flags, room| {
        let ran = run(&mock.url, flags, &["--html", path.to_str().unwrap(), "--room", room]);
        (ran, std::fs::read_to_string(&path).unwrap())
    };
    let (ran, page) = report("--bots 1", "<script>\x1b[2J");
    assert!(page.contains("no room &lt;script&gt; [2J") && !page.contains("<script"));
    assert!(ran.status == 1 && !ran.stderr.contains('\x1b'));

    let (ran, page) = report("--bots 1 --duration 1", "K7QF2M");
    assert!(ran.stdout.contains("1 connected, 0 failed, 0 dropped"), "{}", ran.stdout);
    assert_eq!(page.matches("<svg").count(), 6);
}

#[test]
fn a_missing_server_is_named_at_once() {
    // Bound but not listening, so that nothing else can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let down =
        run(&format!("ws://{address}/ws"), "--bots 500 --ramp 60 --duration 600 --json", &[]);
    assert_eq!(down.counts(), (1, [0, 500, 0, 0]));
    assert!(down.stderr.contains(&format!("cannot connect to {address}")), "{}", down.stderr);

    let mock = Mock::start(Manner::Honest);
    let elsewhere = run(&format!("{}x", mock.url), "--find-max", &[]);
    assert!(elsewhere.status == 1 && elsewhere.stderr.contains("HTTP 404"), "{}", elsewhere.stderr);
}

#[test]
fn it_prints_its_version_its_examples_and_completions() {
    for (first, rest, expected) in [
        ("--version", "", concat!("pincer-bot ", env!("CARGO_PKG_VERSION"))),
        ("--help", "", "Examples:\n  pincer-bot ws://"),
        ("completions", "bash", "--churn-stall"),
        ("completions", "zsh", "#compdef pincer-bot"),
    ] {
        let ran = judged(first, rest, &[]);
        assert!(ran.status == 0 && ran.stdout.contains(expected), "{first}: {}", ran.stderr);
    }
    assert!(run("--json", "", &[]).stderr.contains("<URL>"));
}

#[test]
fn bad_usage_exits_with_2() {
    let mock = Mock::start(Manner::Honest);
    for (url, flags, cause) in [
        (mock.url.replace("ws:", "http:"), "", "does not start with ws://"),
        (mock.url.clone(), "--bots 0", "is not in 1..="),
        (mock.url.clone(), "--duration NaN", "from 0.1 to 86400"),
        (mock.url.clone(), "--stall-every 2", "--stall <MS>"),
        (mock.url.clone(), "--churn-stall 20", "--churn <SECONDS>"),
        (mock.url.clone(), "--find-max --bots 9 --max-bots 8", "is above --max-bots"),
        (mock.url.clone(), "--private --room K7QF2M", "cannot be used with"),
        (mock.url.clone(), "--ca-file Cargo.toml", "Cargo.toml: not a certificate authority"),
        (mock.url.clone(), "--tokens no/such/folder/tokens.json", "cannot write no/such"),
        (mock.url.clone(), "--html no/such/folder/report.html", "cannot write no/such"),
    ] {
        let ran = run(&url, flags, &[]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
}
