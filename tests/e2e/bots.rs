//! `pincer-bot` against the real server.

use pincer_tests::{BotRun, Server};

const GAME: &str = r#"
    rooms.max_heroes = 4
    maps.main.size = [48, 48]
    hero = { health = 10, respawn = 0.2 }
    monsters.grunt = { wander = 8, health = 5, hearing = 20 }
    spawns = [{ kind = "grunt", count = 40, respawn = 0.2 }]
"#;

#[test]
fn bots_of_both_styles_play_and_stay_in_sync() {
    for style in ["fight", "wander"] {
        let server = Server::start(GAME, &[]);
        let run = BotRun::against(&server.url(), &format!("--bots 6 --duration 2 --style {style}"));
        assert_eq!(run.counts(), (Some(0), [6, 0, 0, 0]), "{run:?}");
        for figure in
            ["/snapshots_per_second", "/bytes_per_second", "/input_ack_ms/p50", "/input_ack_ms/p99"]
        {
            assert!(
                run.report.pointer(figure).unwrap().as_f64().unwrap() > 0.0,
                "{figure}: {run:?}"
            );
        }
    }
}

#[test]
fn bots_that_are_refused_fail_the_run() {
    let server = Server::start(GAME, &["--max-rooms", "1"]);
    let run = BotRun::against(&server.url(), "--bots 6 --duration 1");
    assert_eq!(run.counts(), (Some(1), [4, 2, 0, 0]), "{run:?}");
}

#[test]
fn bots_that_lose_their_server_fail_the_run() {
    let server = Server::start(GAME, &[]);
    let url = server.url();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            server.await_metric("pincer_heroes", |heroes| heroes == 6.0);
            let ticks = server.metric("pincer_ticks_total").unwrap();
            // By now each has been sent its welcome. Dropping the server kills it.
            server.await_metric("pincer_ticks_total", |now| now > ticks + 10.0);
        });
        let run = BotRun::against(&url, "--bots 6 --duration 60");
        assert_eq!(run.counts(), (Some(1), [6, 0, 6, 0]), "{run:?}");
    });
}

#[cfg(unix)]
#[test]
fn a_server_that_freezes_fails_the_run_by_default() {
    let server = Server::start(GAME, &[]);
    std::thread::scope(|scope| {
        let flags = "--bots 4 --duration 4 --timeout 600";
        let bots = scope.spawn(|| BotRun::judging(&server.url(), flags));
        server.await_metric("pincer_heroes", |heroes| heroes == 4.0);
        let ticks = server.metric("pincer_ticks_total").unwrap();
        server.await_metric("pincer_ticks_total", |now| now > ticks + 10.0);
        server.signal(rustix::process::Signal::STOP);
        let run = bots.join().unwrap();
        assert_eq!(run.counts(), (Some(1), [4, 0, 0, 0]), "{run:?}");
        assert!(run.report["faults"].to_string().contains("snapshot"), "{run:?}");
    });
}
