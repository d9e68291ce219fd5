//! Clients that are slow, greedy, broken or silent.

use std::io::{Read, Write};

use pincer_protocol::message::ClientMessage;
use pincer_protocol::{Input, Vec2};
use pincer_tests::{Client, FORMS, Form, Server, eventually};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::http::is_served;
use crate::{CROWD, FIELD, in_both_forms, market};

const STEP: f64 = 0.25;

#[test]
fn an_input_is_one_tick_of_movement_and_none_is_standing_still() {
    let server = Server::start(FIELD, &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        let start = client.hero();
        client.play(4, &json!({"move": [1, 0]}));
        let later = client.view.tick + 5;
        client.until("five ticks", |view| view.tick >= later);
        assert_eq!((client.hero().x, client.hero().y), (start.x + 4.0 * STEP, start.y));
    });
}

#[test]
fn an_input_sent_along_with_the_join_counts() {
    let server = Server::start(FIELD, &[]);
    let mut client = Client::connect(&server, Form::Json);
    client.socket.write(r#"{"type":"join","name":"ada"}"#.into()).unwrap();
    client.input(json!({}));
    assert_eq!(client.message()["type"], "welcome");
    client.until("the ack", |view| view.ack == 1);
}

#[test]
fn ten_times_the_inputs_at_a_hundred_times_the_length_gain_nothing() {
    in_both_forms(|form| {
        let server = Server::start(FIELD, &[]);
        let mut client = Client::join(&server, form);
        let (start, mut last, mut attacks) = (client.hero(), 0, 0);
        for round in 0..50 {
            for _ in 0..if round == 25 { 500 } else { 10 } {
                last = client.input(json!({"move": [100, 0], "use": "strike"}));
            }
            attacks += client.snapshot().attacks;
        }
        while client.view.ack < last {
            attacks += client.snapshot().attacks;
        }
        let ticks = client.view.tick - client.welcome.tick;
        let steps = (client.hero().x - start.x) / STEP;
        // An honest hero too may have banked half a second.
        assert!(steps > 0.0 && steps <= f64::from(ticks + 10), "{steps} steps in {ticks} ticks");
        // A strike takes 4 ticks to wind up and 20 to cool down.
        assert!((1..=ticks as usize / 24 + 1).contains(&attacks), "{attacks} in {ticks} ticks");
    });
}

#[test]
fn honest_inputs_that_come_late_in_a_burst_are_all_applied() {
    let server = Server::start(FIELD, &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        let start = client.hero();
        for bursts in 1..=3 {
            let later = client.view.tick + 6;
            let acked = client.until("300 ms", |view| view.tick >= later).ack;
            let last = client.burst(6, json!({"move": [1, 0]}));
            // The tick that deals with the first deals with them all, so no delay is left over.
            assert_eq!(client.until("an ack", |view| view.ack > acked).ack, last);
            assert_eq!(client.hero().x, start.x + f64::from(6 * bursts) * STEP);
        }
    });
}

#[test]
fn wild_numbers_are_clamped_or_refused() {
    let server = Server::start(FIELD, &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        let start = client.hero();
        for number in [1e39, -1e308, 5e-324, 0.0] {
            let pair = [number; 2];
            client.play(1, &json!({"move": pair, "aim": number, "at": pair, "use": "strike"}));
            assert!((client.hero().x - start.x).abs() <= STEP);
        }
        client.play(1, &json!({"target": u32::MAX, "buttons": u32::MAX, "seen": u32::MAX}));
    });
    let fields = [
        r#""input", "seq": N"#,
        r#""input", "seq": 1, "move": [N, 0]"#,
        r#""input", "seq": 1, "at": [0, N]"#,
        r#""input", "seq": 1, "aim": N"#,
        r#""input", "seq": 1, "target": N"#,
        r#""input", "seq": 1, "buttons": N"#,
        r#""input", "seq": 1, "seen": N"#,
        r#""look", "at": [N, 0]"#,
        r#""message", "name": "a", "data": N"#,
    ];
    std::thread::scope(|scope| {
        for number in ["NaN", "Infinity", "-Infinity", "1e999"] {
            let server = &server;
            scope.spawn(move || {
                for fields in fields {
                    let mut client = Client::join(server, Form::Json);
                    client.say(&format!(r#"{{"type": {}}}"#, fields.replace('N', number)));
                    assert_eq!(client.ending(), ("bad_message".into(), 1008), "{fields}");
                }
            });
        }
    });
}

#[test]
fn wild_numbers_leave_a_save_finite() {
    let server = market().serve(&[]);
    in_both_forms(|form| {
        let mut client = Client::try_join(&server, form, json!({"mode": "cell"})).unwrap();
        client.play(2, &json!({"move": [1e39, 0], "aim": -1e308, "at": [1e308, -1e39]}));
        let (before, again) =
            (client.hero(), json!({"token": client.welcome.token, "mode": "cell"}));
        // The second takes the script's own sum to infinity.
        assert_eq!(client.ask("earn", 1e308.into()), 1e308);
        client.say(r#"{"type": "request", "id": 1, "name": "earn", "data": 1e308}"#);
        assert_ne!(client.expect("reply")["error"], Value::Null);
        client.leave();
        server.await_metric("pincer_unsaved_characters", |unsaved| unsaved == 0.0);

        let mut client = Client::try_join(&server, form, again).unwrap();
        assert_eq!((client.hero().x, client.hero().y), (before.x, before.y));
        assert!(client.ask("earn", 0.into()).as_f64().is_some_and(f64::is_finite));
    });
}

#[test]
fn a_bad_frame_ends_its_sender_alone() {
    let server = Server::start(FIELD, &["--grace", "0"]);
    let mut bystander = Client::join(&server, Form::Binary);
    in_both_forms(|form| {
        let (truncated, wrong_type) = match form {
            Form::Binary => (Message::binary(vec![1, 0x80]), Message::text("{}")),
            Form::Json => (Message::text(r#"{"type":"inp"#), Message::binary(vec![1, 1, 0, 0, 0])),
        };
        let raw = |client: &mut Client, bytes: &[u8]| client.socket.get_mut().write_all(bytes);
        let faults: [&dyn Fn(&mut Client); 7] = [
            &|client| client.socket.send(truncated.clone()).unwrap(),
            &|client| client.socket.send(wrong_type.clone()).unwrap(),
            &|client| client.say(""),
            &|client| client.say(r#"{"type":"teleport"}"#),
            &|client| client.say(&"[".repeat(4000)),
            &|client| raw(client, b"\x81\x82\0\0\0\0\xff\xfe").expect("text that is not UTF-8"),
            &|client| raw(client, b"\x83\x80\0\0\0\0").expect("a reserved opcode"),
        ];
        for fault in faults {
            for mut client in [Client::connect(&server, form), Client::join(&server, form)] {
                fault(&mut client);
                assert_eq!(client.ending(), ("bad_message".into(), 1008));
            }
        }
    });
    assert_eq!(server.metric(r#"pincer_errors_total{code="bad_message"}"#), Some(28.0));
    let seq = bystander.input(json!({}));
    bystander.until("the others to be gone", |view| view.ack == seq && view.entities.len() == 1);
}

#[test]
fn the_sender_of_an_oversized_frame_is_told_so() {
    let server = Server::start(FIELD, &[]);
    in_both_forms(|form| {
        // The last is more than the kernel's buffers hold, so it is refused while being sent.
        for size in [4097, 70_000, 8 << 20] {
            for mut client in [Client::connect(&server, form), Client::join(&server, form)] {
                client.say(&" ".repeat(size));
                assert_eq!(client.ending(), ("too_large".into(), 1009));
            }
        }
    });
}

#[test]
fn a_real_flood_is_cut_off() {
    let server = Server::start(FIELD, &[]);
    in_both_forms(|form| {
        let mut client = Client::join(&server, form);
        let input = match form {
            Form::Binary => {
                Message::binary(ClientMessage::Input(Input::new(1, Vec2::ZERO)).to_binary())
            }
            Form::Json => Message::text(r#"{"type":"input","seq":1}"#),
        };
        // Buffered, so that it is a flood however slow this machine is.
        (0..10_000).for_each(|_| client.socket.write(input.clone()).unwrap());
        client.socket.flush().unwrap();
        assert_eq!(client.ending(), ("rate_limited".into(), 1008));
    });
}

#[test]
fn connections_that_say_nothing_or_half_a_request_are_closed_in_ten_seconds_unlike_idle_ones() {
    let server = Server::start(FIELD, &[]);
    let (silent, mut half) = (server.connect(), server.connect());
    half.write_all(b"GET /ws HTTP/1.1\r\nHost: te").unwrap();
    let (mut idle, mut second_half) = (server.connect(), server.connect());
    assert!(is_served(&mut idle) && is_served(&mut second_half));
    second_half.write_all(b"GET /ws HTTP/1.1\r\nHost: te").unwrap();
    let upgraded = FORMS.map(|form| Client::connect(&server, form));

    // Timed by the server's ticks, which a busy machine holds up as it does the timeouts.
    Client::join(&server, Form::Binary).idle(10);
    assert!(is_served(&mut idle));
    for mut stream in [silent, half, second_half] {
        stream.set_nonblocking(true).unwrap();
        stream.read_to_end(&mut Vec::new()).expect("the server has closed it");
    }
    for client in upgraded {
        client.socket.get_ref().set_nonblocking(true).unwrap();
        assert_eq!(client.ending(), ("timeout".into(), 1008));
    }
}

#[test]
fn the_server_pings_and_answers_pings() {
    let server = Server::start(FIELD, &[]);
    let mut client = Client::join(&server, Form::Binary);
    client.socket.send(Message::Ping("there?".into())).unwrap();
    let pong = eventually("a pong", || client.socket.read().ok().filter(Message::is_pong));
    assert_eq!(pong.into_data(), "there?");
    eventually("a ping", || client.socket.read().ok().filter(Message::is_ping));
}

#[test]
fn a_client_that_stops_reading_skips_to_a_fresh_view_and_the_others_lose_no_tick() {
    in_both_forms(|form| {
        let server = Server::start(CROWD, &[]);
        let mut stalled = Client::join(&server, form);
        let mut other = Client::join(&server, Form::Binary);
        let (mut expected, mut seq) = (other.view.tick, 0);
        eventually("the buffers to fill", || {
            for _ in 0..20 {
                seq = stalled.input(json!({"move": [1, 0]}));
                expected += 1;
                assert_eq!(other.snapshot().tick, expected);
            }
            server.metric("pincer_skipped_snapshots_total").filter(|&skipped| skipped > 5.0)
        });
        eventually("a gap", || {
            let before = stalled.view.tick;
            (stalled.snapshot().tick > before + 1).then_some(())
        });
        let view = stalled.until("the last ack", |view| view.ack == seq);
        assert_eq!(view.entities.len(), 1002);
    });
}

#[cfg(target_os = "linux")]
#[test]
fn memory_levels_off_while_a_client_goes_on_sending_and_does_not_read() {
    let server = Server::start(CROWD, &[]);
    let mut stalled = Client::join(&server, Form::Json);
    let snapshot_bytes = eventually("a snapshot", || {
        stalled.socket.read().ok().filter(Message::is_text).map(|snapshot| snapshot.len() as u64)
    });
    let mut memory_after = |snapshots: u64| {
        eventually("snapshots to be skipped", || {
            stalled.input(json!({"move": [1, 0]}));
            std::thread::sleep(std::time::Duration::from_millis(15));
            server.metric("pincer_skipped_snapshots_total").filter(|&it| it >= snapshots as f64)
        });
        server.resident_kib()
    };
    let (early, late) = (memory_after(30), memory_after(330));
    let unsent_kib = 300 * snapshot_bytes / 1024;
    assert!(late < early + unsent_kib / 4, "{early} KiB, then {late}, with {unsent_kib} unsent");
}

#[test]
fn inspections_need_the_operators_leave() {
    let game =
        format!("{FIELD}monsters.grunt = {{}}\nspawns = [{{ kind = 'grunt', at = [12, 8] }}]");
    let (closed, open) = (Server::start(&game, &[]), Server::start(&game, &["--allow-inspect"]));
    in_both_forms(|form| {
        let [mut refused, mut allowed] = [&closed, &open].map(|server| Client::join(server, form));
        assert_eq!((refused.welcome.inspect, allowed.welcome.inspect), (false, true));
        for client in [&mut refused, &mut allowed] {
            client.say(r#"{"type":"inspect","on":true}"#);
        }
        refused.play(3, &json!({}));
        assert!(refused.mail.is_empty());
        assert_eq!(allowed.message()["monsters"].as_array().unwrap().len(), 1);
    });
}
