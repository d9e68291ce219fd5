//! Ticks against the clock on the wall.

use std::time::{Duration, Instant};

use pincer_tests::{BotRun, Client, Form, Server, eventually};
use rustix::process::Signal;

/// A period that is no whole number of milliseconds, which a timer would round.
const TICK_RATE: u32 = 30;
const GAME: &str = r#"
    tick_rate = 30
    view = 32
    maps.main.size = [32, 32]
    hero.health = 1000000
    monsters.grunt = { hearing = 50 }
    spawns = [{ kind = "grunt", count = 50, respawn = 1 }]
"#;

/// The room's clock, at a moment when it is up to date.
struct Reading {
    /// The ticks that the server has given up for being over a second late.
    skipped: Duration,
    /// When tick 0 was due, if those are counted in.
    tick_zero: Instant,
}

impl Reading {
    fn take(server: &Server, client: &mut Client) -> Self {
        let skipped = || {
            Duration::from_secs_f64(server.metric("pincer_skipped_ticks_total").unwrap())
                / TICK_RATE
        };
        eventually("five seconds with no tick given up", || {
            let (before, tick_zero) = (skipped(), client.tick_zero(5));
            (skipped() == before).then(|| Self { skipped: before, tick_zero: tick_zero - before })
        })
    }

    fn drift_since(&self, earlier: &Self) -> Duration {
        self.tick_zero.max(earlier.tick_zero) - self.tick_zero.min(earlier.tick_zero)
    }
}

/// Reads this many seconds of ticks, and gives the most time that the room made up after a delay.
fn largest_catch_up(client: &mut Client, seconds: u32) -> Duration {
    let (mut latest, mut largest) = (None, Duration::ZERO);
    for _ in 0..seconds * TICK_RATE {
        let since_zero = Duration::from_secs(client.snapshot().tick.into()) / TICK_RATE;
        let tick_zero = Instant::now() - since_zero;
        latest = latest.max(Some(tick_zero));
        largest = largest.max(latest.unwrap() - tick_zero);
    }
    largest
}

#[test]
fn ticks_under_load_are_within_half_a_percent_and_a_stop_is_made_up_by_one_second() {
    const NEARLY_A_SECOND: Duration = Duration::from_millis(800);
    let server = Server::start(GAME, &[]);
    let mut client = Client::join(&server, Form::Binary);
    std::thread::scope(|scope| {
        let flags = "--bots 8 --duration 240 --timeout 60 --threads 1";
        let bots = scope.spawn(|| BotRun::against(&server.url(), flags));
        client.until("the bots", |view| {
            view.entities.values().any(|it| it.name.as_deref() == Some("bot-8"))
        });

        let first = Reading::take(&server, &mut client);
        let catch_up = largest_catch_up(&mut client, 200);
        let second = Reading::take(&server, &mut client);
        let drift = second.drift_since(&first);
        assert!(drift < Duration::from_secs(200).mul_f64(0.005), "{drift:?} in 200 s");
        // Only a machine so busy that it held the server up for a second excuses a skipped tick.
        assert!(second.skipped == first.skipped || catch_up > NEARLY_A_SECOND, "{catch_up:?}");

        server.signal(Signal::STOP);
        std::thread::sleep(Duration::from_secs(2));
        server.signal(Signal::CONT);
        let made_up = largest_catch_up(&mut client, 10);
        let third = Reading::take(&server, &mut client);
        let given_up = third.skipped - second.skipped;
        assert!(
            made_up > NEARLY_A_SECOND && given_up > NEARLY_A_SECOND,
            "{made_up:?} {given_up:?}"
        );
        assert!(
            third.drift_since(&second) < Duration::from_millis(250),
            "every tick is accounted for"
        );

        let run = bots.join().unwrap();
        assert_eq!(run.counts(), (Some(0), [8, 0, 0, 0]), "{}", run.report["errors"]);
        assert!(run.report["hits"].as_u64() > Some(0));
    });
}
