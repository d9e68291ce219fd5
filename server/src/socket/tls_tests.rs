use std::sync::Arc;

use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, StreamOwned};
use tungstenite::WebSocket;

use super::link::{MAX_ENCRYPTED, READ_PER_TURN};
use super::tests::{End, arrived, ends, turn};
use super::*;

type Client = WebSocket<StreamOwned<ClientConnection, End>>;

/// A server's socket and a real client's, after their handshake.
fn pair() -> (Socket<End>, Client) {
    let made = rcgen::generate_simple_self_signed(["game.test".into()]).unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let mut roots = RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    let client = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let server = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], made.signing_key.into())
        .unwrap();
    let mut client = ClientConnection::new(client.into(), "game.test".try_into().unwrap()).unwrap();
    let mut server = ServerConnection::new(server.into()).unwrap();
    let (mut server_end, mut client_end) = ends();
    for _ in 0..4 {
        // Each goes on until it would have to wait for the other.
        let _ = (client.complete_io(&mut client_end), server.complete_io(&mut server_end));
    }
    assert!(!server.is_handshaking() && !server.wants_write());
    let client = StreamOwned::new(client, client_end);
    let socket = Socket::new(server_end, Some(Box::new(server)), Vec::new());
    (socket, WebSocket::from_raw_socket(client, Role::Client, None))
}

#[test]
fn a_tick_still_costs_one_read_and_one_write() {
    let (mut socket, mut client) = pair();
    let calls = |socket: &Socket<End>| socket.link.wire.stream.calls();
    for _ in 0..100 {
        client.send(Message::binary(vec![1; 8])).unwrap();
        let before = calls(&socket);
        assert_eq!(turn(&mut socket).len(), 1);
        socket.send(Form::Binary, &[2; 300]).unwrap();
        assert_eq!(calls(&socket) - before, 2);
    }
}

#[test]
fn a_client_that_does_not_read_backs_the_socket_up_and_later_gets_every_byte() {
    for length in [10, 200_000] {
        let (mut socket, mut client) = pair();
        let pipe = client.get_ref().sock.incoming.clone();
        pipe.borrow_mut().capacity = 0;
        let payload: Vec<u8> = (0..length).map(|index| index as u8).collect();
        socket.send(Form::Binary, &payload).unwrap();
        assert!(socket.is_backed_up() && !socket.flush().unwrap());
        assert!(socket.outbox.bytes() + MAX_ENCRYPTED >= length);
        socket.ping().unwrap();

        pipe.borrow_mut().capacity = 777;
        let mut got = Vec::new();
        while socket.flush().unwrap() {
            got.extend(arrived(&mut client));
        }
        assert!(!socket.is_backed_up());
        assert!(got == [Message::binary(payload), Message::Ping(Bytes::new())]);
    }
}

#[test]
fn a_turn_reads_a_bounded_amount_and_leaves_nothing_decrypted_behind() {
    let (mut socket, mut client) = pair();
    for _ in 0..1000 {
        client.send(Message::binary(vec![1; 100])).unwrap();
    }
    let first = turn(&mut socket).len();
    let received = socket.traffic().received;
    assert!(received < 2 * READ_PER_TURN);
    // A frame is 106 bytes, and TLS adds 22.
    assert_eq!(first, received / 128);
    assert_eq!(first + (0..9).map(|_| turn(&mut socket).len()).sum::<usize>(), 1000);
}

#[test]
fn bytes_that_are_not_tls_end_the_connection() {
    let (mut socket, mut client) = pair();
    client.get_mut().sock.write_all(b"\x82\x80\0\0\0\0").unwrap();
    assert_eq!(socket.receive(), Err(Fault::Lost));
}
