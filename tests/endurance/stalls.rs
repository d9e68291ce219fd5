//! Clients that neither read nor write for longer than the server waits.

use pincer_tests::{BotRun, Server};

#[test]
fn a_bot_that_stalls_for_long_is_dropped_and_takes_its_hero_back() {
    let server = Server::start("maps.main.size = [16, 16]", &["--grace", "600"]);
    let flags = "--bots 2 --stall 40000 --stall-every 10 --duration 65 --timeout 30";
    let run = BotRun::against(&server.url(), flags);
    assert_eq!(run.counts(), (Some(0), [2, 0, 0, 0]), "{}", run.report["errors"]);
    assert_eq!([&run.report["stall_drops"], &run.report["resumes"]], [2, 2]);
    assert!(server.metric(r#"pincer_errors_total{code="timeout"}"#) >= Some(2.0));
}
