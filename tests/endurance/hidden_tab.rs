//! A browser tab in the background answers pings, and does nothing else.

use pincer_tests::{Client, Server, in_both_forms};
use serde_json::json;

const STEP: f64 = 0.25;
/// The half second of inputs that a hero may bank.
const BANKED_INPUTS: u32 = 10;

#[test]
fn a_hero_whose_player_sends_nothing_for_three_minutes_stands_still_and_plays_no_backlog() {
    let server = Server::start("maps.main.size = [512, 32]\nhero.at = [8.5, 8.5]", &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        // It is hidden with the key still down.
        client.play(4, &json!({"move": [1, 0]}));
        let hidden = client.hero();
        let end = client.view.tick + 180 * client.welcome.tick_rate;
        while client.snapshot().tick < end {
            assert_eq!(client.hero(), hidden);
        }

        client.play(1, &json!({"move": [1, 0]}));
        client.idle(1);
        assert_eq!(client.hero().x, hidden.x + STEP);

        // A careless client sends the inputs that its timer missed.
        let (before, tick) = (client.hero(), client.view.tick);
        let last = client.burst(1000, json!({"move": [1, 0]}));
        let ticks = client.until("the last ack", |view| view.ack == last).tick - tick;
        let after = client.hero();
        let steps = (after.x - before.x) / STEP;
        assert!(steps <= f64::from(BANKED_INPUTS + ticks), "{steps} steps in {ticks} ticks");
        client.idle(1);
        assert_eq!(client.hero(), after);
    });
}
