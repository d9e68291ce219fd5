use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::IoSlice;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tungstenite::WebSocket;
use tungstenite::protocol::CloseFrame;

use super::link::READ_PER_TURN;
use super::*;

/// One direction of a connection.
pub(crate) struct Pipe {
    bytes: VecDeque<u8>,
    /// What it holds before a write blocks.
    pub(crate) capacity: usize,
    /// Reads and writes so far.
    calls: usize,
}

/// One end of a connection that lives in memory and never waits.
pub(crate) struct End {
    pub(crate) incoming: Rc<RefCell<Pipe>>,
    outgoing: Rc<RefCell<Pipe>>,
}

impl End {
    /// Reads and writes so far, at both ends.
    pub(super) fn calls(&self) -> usize {
        self.incoming.borrow().calls + self.outgoing.borrow().calls
    }
}

impl Read for End {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pipe = self.incoming.borrow_mut();
        pipe.calls += 1;
        pipe.bytes.make_contiguous();
        match pipe.bytes.read(buffer)? {
            0 => Err(ErrorKind::WouldBlock.into()),
            read => Ok(read),
        }
    }
}

impl Write for End {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let mut pipe = self.outgoing.borrow_mut();
        pipe.calls += 1;
        let held = pipe.bytes.len();
        let space = pipe.capacity.saturating_sub(held);
        pipe.bytes.extend(slices.iter().flat_map(|slice| slice.iter()).take(space));
        match pipe.bytes.len() - held {
            0 => Err(ErrorKind::WouldBlock.into()),
            written => Ok(written),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn ends() -> (End, End) {
    let pipe = || Pipe { bytes: VecDeque::new(), capacity: usize::MAX, calls: 0 };
    let [up, down] = [pipe(), pipe()].map(RefCell::new).map(Rc::new);
    (End { incoming: up.clone(), outgoing: down.clone() }, End { incoming: down, outgoing: up })
}

/// A server's socket, and a real client's at its other end.
pub(crate) fn pair() -> (Socket<End>, WebSocket<End>) {
    let (server, client) = ends();
    let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER));
    (
        Socket::new(server, None, Vec::new()),
        WebSocket::from_raw_socket(client, Role::Client, config),
    )
}

/// Every whole message that has reached a client.
pub(crate) fn arrived(client: &mut WebSocket<impl Read + Write>) -> Vec<Message> {
    let next = || match client.read() {
        Err(Error::Io(error)) if is_not_ready(&error) => None,
        outcome => Some(outcome.unwrap()),
    };
    std::iter::from_fn(next).collect()
}

pub(super) fn turn(socket: &mut Socket<End>) -> Vec<Message> {
    std::iter::from_fn(|| socket.receive().unwrap()).collect()
}

#[test]
fn a_tick_costs_one_read_and_one_write() {
    let (mut socket, mut client) = pair();
    let ticks = 1000;
    for _ in 0..ticks {
        client.send(Message::binary(vec![1; 8])).unwrap();
        assert_eq!(turn(&mut socket).len(), 1);
        socket.send(Form::Binary, &[2; 300]).unwrap();
    }
    let reads = socket.link.wire.stream.incoming.borrow().calls - ticks;
    // A few more, when a message straddles the end of the parser's buffer.
    assert!((ticks..ticks + ticks / 20).contains(&reads), "{reads} reads");
    assert_eq!(socket.link.wire.stream.outgoing.borrow().calls, ticks);
}

#[test]
fn a_turn_reads_a_bounded_amount_and_later_turns_read_the_rest() {
    let (mut socket, mut client) = pair();
    for _ in 0..1000 {
        client.send(Message::binary(vec![1; 100])).unwrap();
    }
    let first = turn(&mut socket).len();
    assert!(socket.traffic().received <= READ_PER_TURN + READ_BUFFER);
    assert_eq!(first + (0..9).map(|_| turn(&mut socket).len()).sum::<usize>(), 1000);
}

#[test]
fn pings_from_a_client_that_does_not_read_are_not_hoarded() {
    let (mut socket, mut client) = pair();
    client.get_ref().incoming.borrow_mut().capacity = 0;
    for _ in 0..500 {
        client.send(Message::Ping(vec![0; 100].into())).unwrap();
        turn(&mut socket);
    }
    assert_eq!(socket.outbox.pieces(), MAX_PIECES);
}

#[test]
fn faults_are_told_apart() {
    let fault_after = |act: fn(&mut WebSocket<End>)| {
        let (mut socket, mut client) = pair();
        act(&mut client);
        socket.receive().err()
    };
    assert_eq!(fault_after(|it| it.send(vec![0; MAX_JOIN_MESSAGE].into()).unwrap()), None);
    let too_large = fault_after(|it| it.send(vec![0; MAX_JOIN_MESSAGE + 1].into()).unwrap());
    assert_eq!(too_large, Some(Fault::TooLarge));
    assert_eq!(fault_after(|it| it.close(None).unwrap()), Some(Fault::Closed { code: None }));
    let close = |it: &mut WebSocket<End>| {
        it.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    };
    assert_eq!(fault_after(close), Some(Fault::Closed { code: Some(1000) }));
    let unmasked = fault_after(|it| it.get_mut().write_all(b"\x81\x01a").unwrap());
    assert!(matches!(unmasked, Some(Fault::Malformed(_))));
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
        client.get_ref().incoming.borrow_mut().capacity = capacity;
        let (mut expected, mut got) = (Vec::new(), Vec::new());
        for (length, how, then_read) in steps {
            let payload: Bytes = (0..length).map(|index| index as u8).collect();
            expected.push(match how {
                0 => {
                    socket.send(Form::Binary, &payload).unwrap();
                    Message::Binary(payload)
                }
                1 => {
                    let parts = [payload.slice(..length / 2), payload.slice(length / 2..)];
                    socket.queue(Form::Binary, &parts);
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
