//! A long welcome on a slow link, in virtual time.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::Message;

use super::websocket::tests::{Peer, arrived, connect};
use super::{Connection, Encoding};
use crate::close::CloseReason;

const WELCOME: usize = 6_600_000;
const KERNEL_QUEUE: usize = 200_000;

/// A client that has joined, with a welcome waiting, over a link that buffers so many bytes.
fn welcomed(join: Value, buffered: usize, now: Instant) -> (Connection, Peer) {
    let (end, mut client) = connect();
    client.get_ref().incoming.lock().unwrap().capacity = buffered;
    let mut connection = Connection::new(end, Vec::new(), Encoding::Json, now);
    client.send(Message::text(join.to_string())).unwrap();
    while connection.receive(now).unwrap().is_some() {}
    connection.post(vec![vec![b' '; WELCOME].into()]);
    connection.queue_mail();
    (connection, client)
}

/// The second at which a client that says nothing is dropped, if its link takes `rate` bytes in each.
fn dropped_at(buffered: usize, rate: usize) -> usize {
    let start = Instant::now();
    let (mut connection, client) =
        welcomed(json!({"type": "join", "name": "ada"}), buffered, start);
    let mut second_passes = |second| -> Result<(), CloseReason> {
        connection.receive(start + Duration::from_secs(second as u64))?;
        connection.drain()?;
        client.get_ref().incoming.lock().unwrap().capacity += rate;
        Ok(())
    };
    (0..10_000).find(|&second| second_passes(second).is_err()).expect("it is dropped in the end")
}

#[test]
fn a_client_that_is_reading_a_long_welcome_is_alive() {
    for rate in [200_000, 10_000] {
        assert!(dropped_at(KERNEL_QUEUE, rate) > WELCOME / rate, "{rate}");
    }
}

#[test]
fn a_welcome_that_a_proxy_has_swallowed_is_given_time_to_arrive() {
    assert_eq!(dropped_at(2 * WELCOME, 0), 230);
}

#[test]
fn a_client_that_reads_none_of_a_long_welcome_is_dropped_as_soon_as_any() {
    assert_eq!(dropped_at(KERNEL_QUEUE, 0), 30);
}

#[test]
fn a_long_message_is_announced_only_to_a_client_that_asks() {
    let announcement = Message::text(format!(r#"{{"type":"incoming","bytes":{WELCOME}}}"#));
    for (incoming, expected) in [(true, vec![announcement]), (false, vec![])] {
        let join = json!({"type": "join", "name": "ada", "incoming": incoming});
        let (mut connection, mut client) = welcomed(join, 1000, Instant::now());
        connection.drain().unwrap();
        assert_eq!(arrived(&mut client), expected);
    }
}
