use std::io::{ErrorKind, Read, Write};
use std::sync::Arc;

use pincer_node::pipe::{End, ends};
use rustls::{
    ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection, StreamOwned,
};

use super::stream::{MAX_ENCRYPTED, READ_PER_TURN, Stream};

trait Client: Read + Write {}
impl<T: Read + Write> Client for T {}

/// A server's stream and its client's, in plain text and then after a TLS handshake.
fn pairs() -> [(Stream<End>, Box<dyn Client>); 2] {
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
    let (plain, plain_client) = ends();
    [
        (Stream::new(plain, None), Box::new(plain_client)),
        (
            Stream::new(server_end, Some(Box::new(server))),
            Box::new(StreamOwned::new(client, client_end)),
        ),
    ]
}

/// All that can be read before a read would wait.
fn turn(stream: &mut impl Read) -> Vec<u8> {
    let (mut all, mut buffer) = (Vec::new(), [0; 512]);
    loop {
        match stream.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return all,
            read => all.extend(&buffer[..read.unwrap()]),
        }
    }
}

#[test]
fn a_tick_costs_one_read_and_one_write() {
    for (mut stream, mut client) in pairs() {
        let end = stream.socket().clone();
        let calls = || end.incoming.lock().unwrap().calls + end.outgoing.lock().unwrap().calls;
        for _ in 0..100 {
            client.write_all(&[1; 8]).unwrap();
            let before = calls();
            assert_eq!(turn(&mut stream), [1; 8]);
            stream.write_all(&[2; 300]).unwrap();
            assert_eq!(calls() - before, 2);
        }
    }
}

#[test]
fn a_turn_reads_a_bounded_amount_and_later_turns_read_the_rest() {
    for (mut stream, mut client) in pairs() {
        (0..1000).for_each(|_| client.write_all(&[1; 100]).unwrap());
        let first = turn(&mut stream).len();
        let received = stream.traffic().received;
        // Nothing that has been decrypted is left behind, and TLS adds 22 bytes to each write.
        assert!(received < 2 * READ_PER_TURN && first >= received / 122 * 100);
        assert_eq!(first + (0..9).map(|_| turn(&mut stream).len()).sum::<usize>(), 100_000);
    }
}

#[test]
fn tls_holds_a_bounded_amount_for_a_client_that_does_not_read_and_loses_none() {
    let [_, (mut stream, mut client)] = pairs();
    let pipe = stream.socket().outgoing.clone();
    pipe.lock().unwrap().capacity = 0;
    let payload = Vec::from_iter((0..200_000).map(|index| index as u8));
    let accepted = stream.write(&payload).unwrap();
    assert!(stream.holds_bytes() && (1..=MAX_ENCRYPTED).contains(&accepted));
    assert_eq!(stream.write(&payload).unwrap_err().kind(), ErrorKind::WouldBlock);

    pipe.lock().unwrap().capacity = 777;
    let mut got = Vec::new();
    while stream.holds_bytes() {
        stream.flush().unwrap();
        got.extend(turn(&mut client));
    }
    assert!(got == payload[..accepted]);
}

#[test]
fn bytes_that_are_not_tls_end_the_connection() {
    let [_, (mut stream, _)] = pairs();
    let mut client = stream.socket().clone();
    std::mem::swap(&mut client.incoming, &mut client.outgoing);
    client.write_all(b"\x82\x80\0\0\0\0").unwrap();
    assert_eq!(stream.read(&mut [0; 8]).unwrap_err().kind(), ErrorKind::Other);
}
