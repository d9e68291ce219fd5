use pincer_bot::{Client, Connection, Error, Incoming, Update};
use pincer_protocol::message::{ErrorCode, Join};
use pincer_protocol::{DecodeError, Input, TILE, Vec2};

use crate::mock::{MONSTER, Manner, Mock};

/// The error that ends a session.
fn fate(manner: Manner, join: Join) -> Error {
    let mock = Mock::start(manner);
    let session = async {
        let mut client = Client::connect(&mock.url, join).await?;
        for _ in 0..10 {
            client.snapshot().await?;
        }
        Ok(())
    };
    mock.runtime.block_on(session).unwrap_err()
}

#[test]
fn a_client_joins_walks_and_sees() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let mut client = Client::connect(&mock.url, Join::new("ada")).await.unwrap();
        assert_eq!((client.ability("strike"), client.ability("fly")), (Some(1), None));
        for expected in 1..=2 {
            assert_eq!(client.send(Input::new(0, Vec2::new(0, TILE))).await.unwrap(), expected);
        }
        while client.snapshot().await.unwrap().ack() < 2 {}
        assert_eq!(client.hero().unwrap().at, Vec2::from_tiles(3.0, 4.5));
        assert_eq!(client.replica().name(client.welcome().hero.unwrap()), Some("ada"));
        assert_eq!(client.replica().entity(MONSTER).unwrap().kind, 1);

        client.inspect(true).await.unwrap();
        while client.update().await.unwrap() == Update::Snapshot {}
        client.close().await;
    });
}

#[test]
fn bytes_are_counted_with_their_framing() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let url = mock.url.parse().unwrap();
        let (mut connection, _) = Connection::open(&url, Join::new("ada")).await.unwrap();
        let greeting = (2 + 2) + (2 + 18) + (4 + include_str!("../welcome.json").len());
        let Ok(Incoming::Snapshot(frame)) = connection.receive().await else { panic!() };
        assert_eq!(connection.bytes_received() as usize, greeting + 2 + frame.len());
    });
}

#[test]
fn each_ending_has_its_own_error() {
    let ada = || Join::new("ada");
    let refused = fate(Manner::Seats(0), ada());
    assert!(
        matches!(&refused, Error::Refused(it) if it.code == ErrorCode::ServerFull),
        "{refused}"
    );
    assert!(matches!(fate(Manner::Corrupts, ada()), Error::Decode(DecodeError::Checksum { .. })));
    assert!(matches!(fate(Manner::HangsUp, ada()), Error::Lost(_)));
}
