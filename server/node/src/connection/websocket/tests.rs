use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tungstenite::protocol::CloseFrame;

use super::*;
use crate::pipe::{End, ends};

pub(crate) type Peer = tungstenite::WebSocket<End>;

/// The server's end of a connection, and a real client at the other.
pub(crate) fn connect() -> (End, Peer) {
    let (server, client) = ends();
    let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER));
    (server, Peer::from_raw_socket(client, Role::Client, config))
}

fn pair() -> (Box<WebSocket>, Peer) {
    let (server, client) = connect();
    (WebSocket::new(server, Vec::new()), client)
}

/// Every whole message that has reached a client.
pub(crate) fn arrived(client: &mut Peer) -> Vec<Message> {
    let next = || match client.read() {
        Err(Error::Io(error)) if is_not_ready(&error) => None,
        outcome => Some(outcome.unwrap()),
    };
    std::iter::from_fn(next).collect()
}

fn turn(socket: &mut WebSocket) -> Vec<Message> {
    std::iter::from_fn(|| socket.receive().unwrap()).collect()
}

#[test]
fn a_message_is_one_write() {
    let (mut socket, client) = pair();
    for (length, calls) in [(300, 1), (100_000, 2)] {
        socket.send(Encoding::Binary, &vec![2; length]).unwrap();
        assert_eq!(client.get_ref().incoming.lock().unwrap().calls, calls);
    }
}

#[test]
fn pings_from_a_client_that_does_not_read_are_not_hoarded() {
    let (mut socket, mut client) = pair();
    client.get_ref().incoming.lock().unwrap().capacity = 0;
    for _ in 0..500 {
        client.send(Message::Ping(vec![0; 100].into())).unwrap();
        turn(&mut socket);
    }
    assert_eq!(socket.outbox.pieces(), MAX_PIECES);
}

#[test]
fn the_ways_to_end_are_told_apart() {
    let reason_after = |act: fn(&mut Peer)| {
        let (mut socket, mut client) = pair();
        act(&mut client);
        socket.receive().err()
    };
    let code_after = |act| match reason_after(act) {
        Some(CloseReason::Refused(why)) => Some(why.code),
        _ => None,
    };
    assert_eq!(reason_after(|it| it.send(vec![0; MAX_JOIN_MESSAGE].into()).unwrap()), None);
    let too_large = code_after(|it| it.send(vec![0; MAX_JOIN_MESSAGE + 1].into()).unwrap());
    assert_eq!(too_large, Some(ErrorCode::TooLarge));
    assert_eq!(reason_after(|it| it.close(None).unwrap()), Some(CloseReason::Closed));
    let leave = |it: &mut Peer| {
        it.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap()
    };
    assert_eq!(reason_after(leave), Some(CloseReason::Left));
    let unmasked = code_after(|it| it.get_mut().write_all(b"\x81\x01a").unwrap());
    assert_eq!(unmasked, Some(ErrorCode::BadMessage));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Lengths span the three sizes of header, and the pipe cuts frames anywhere.
    #[test]
    fn frames_arrive_whole_and_in_order_however_little_the_kernel_takes(
        capacity in prop_oneof![1..20_usize, 20..100_000_usize],
        steps in prop::collection::vec(
            (prop_oneof![9 => 0..200_usize, 1 => 65_530..65_540_usize], 0..3_u8, any::<bool>()),
            1..10,
        ),
    ) {
        let (mut socket, mut client) = pair();
        client.get_ref().incoming.lock().unwrap().capacity = capacity;
        let (mut expected, mut got) = (Vec::new(), Vec::new());
        for (length, how, then_read) in steps {
            let payload: Bytes = (0..length).map(|index| index as u8).collect();
            expected.push(match how {
                0 => {
                    socket.send(Encoding::Binary, &payload).unwrap();
                    Message::Binary(payload)
                }
                1 => {
                    let parts = [payload.slice(..length / 2), payload.slice(length / 2..)];
                    socket.queue(Encoding::Binary, &parts);
                    Message::Binary(payload)
                }
                _ => {
                    client.send(Message::Ping("hello".into())).unwrap();
                    turn(&mut socket);
                    Message::Pong("hello".into())
                }
            });
            if then_read {
                got.extend(arrived(&mut client));
                socket.flush().unwrap();
            }
        }
        got.extend(arrived(&mut client));
        while socket.flush().unwrap() {
            got.extend(arrived(&mut client));
        }
        prop_assert!(got == expected);
    }
}
