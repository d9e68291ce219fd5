use pincer_bot::{Client, Connection, Endpoint, Error, Incoming, Update};
use pincer_protocol::message::{Chat, ChatReach, ClientMessage, ErrorCode, Join, ServerMessage};
use pincer_protocol::{DecodeError, EntityId, Input, TILE, Vec2};
use serde_json::json;

use crate::mock::{MONSTER, Manner, Mock};

/// The error that ends a session.
fn fate(manner: Manner, join: Join) -> Error {
    let mock = Mock::start(manner);
    let session = async {
        let mut client = Client::connect(&mock.url, join).await?;
        for _ in 0..10 {
            client.next_snapshot().await?;
        }
        Ok(())
    };
    mock.runtime.block_on(session).unwrap_err()
}

/// The next update that is not a snapshot.
async fn news(client: &mut Client) -> Update {
    loop {
        match client.next_update().await.unwrap() {
            Update::Snapshot => {}
            other => return other,
        }
    }
}

#[test]
fn a_client_joins_walks_and_sees() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let mut client = Client::connect(&mock.url, Join::new("ada")).await.unwrap();
        assert_eq!((client.ability("strike"), client.ability("fly")), (Some(1), None));
        for expected in 1..=2 {
            assert_eq!(
                client.send_input(Input::new(0, Vec2::new(0, TILE))).await.unwrap(),
                expected
            );
        }
        while client.next_snapshot().await.unwrap().ack() < 2 {}
        assert_eq!(client.hero().unwrap().at, Vec2::from_tiles(3.0, 4.5));
        assert_eq!(client.replica().name(client.welcome().hero.unwrap()), Some("ada"));
        assert_eq!(client.replica().entity(MONSTER).unwrap().kind, 1);

        client.inspect(true).await.unwrap();
        assert!(matches!(news(&mut client).await, Update::Inspection(_)));
        client.leave().await;
    });
}

#[test]
fn bytes_are_counted_with_their_framing() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let url = mock.url.parse().unwrap();
        let (mut connection, welcome) = Connection::open(&url, Join::new("ada")).await.unwrap();
        let welcome = ServerMessage::Welcome(welcome.into()).to_json();
        let greeting = (2 + 2) + (2 + 18) + (4 + welcome.len());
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
    assert!(matches!(fate(Manner::Redirects(2), ada()), Error::Redirect(_)));
}

#[test]
fn a_client_talks_to_the_game_and_outlives_its_own_mistakes() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let mut client = Client::connect(&mock.url, Join::new("ada")).await.unwrap();
        let too_long = "a".repeat(5000);
        assert!(matches!(client.chat(&too_long, ChatReach::Room).await, Err(Error::NotSent(_))));
        assert!(matches!(client.message("a", json!(too_long)).await, Err(Error::NotSent(_))));

        client.message("ready", json!(1)).await.unwrap();
        let Update::Message { name, data, .. } = news(&mut client).await else { panic!() };
        assert_eq!((name.as_str(), data), ("ready", json!(1)));
        client.chat("hi", ChatReach::Near).await.unwrap();
        assert_eq!(
            news(&mut client).await,
            Update::Chat(Chat::new(EntityId(1), "ada", "hi", ChatReach::Near))
        );
        client.request("buy", json!("hat")).await.unwrap();
        let second = client.request("buy", json!("boots")).await.unwrap();
        assert_eq!(client.wait_for_reply(second).await.unwrap().into_result(), Ok(json!("boots")));
        client.interact(MONSTER).await.unwrap();
        assert!(matches!(news(&mut client).await, Update::Notice(_)));
    });
    assert_eq!(mock.log().messages.last(), Some(&ClientMessage::Interact { target: MONSTER }));
}

#[test]
fn a_client_starts_afresh_on_another_map_and_at_another_welcome() {
    let mock = Mock::start(Manner::Travels);
    mock.runtime.block_on(async {
        let mut client = Client::connect(&mock.url, Join::new("ada")).await.unwrap();
        for (update, map, hero, seq) in
            [(Update::Map, "crypt", 1, 1), (Update::Welcome, "arena", 5, 2)]
        {
            assert_eq!(news(&mut client).await, update);
            assert_eq!((client.welcome().map.name.as_str(), client.hero()), (map, None));
            assert!(client.next_snapshot().await.unwrap().is_verified());
            assert_eq!(client.hero().unwrap().id, EntityId(hero));
            assert_eq!(client.send_input(Input::default()).await.unwrap(), seq);
        }
    });
}

#[test]
fn only_a_close_is_a_leave_and_a_resume_starts_seq_again() {
    let mock = Mock::start(Manner::Honest);
    mock.runtime.block_on(async {
        let mut client = Client::connect(&mock.url, Join::new("ada")).await.unwrap();
        client.send_input(Input::default()).await.unwrap();
        client.resume().await.unwrap();
        assert_eq!(client.send_input(Input::default()).await.unwrap(), 1);
        while client.next_snapshot().await.unwrap().ack() < 1 {}
        assert_eq!(mock.log().leaves, 0);
        client.leave().await;
    });
    let log = mock.log();
    assert_eq!((log.joins[1].resume.as_deref(), log.leaves), (Some("player-1"), 1));
}

#[test]
fn tls_trusts_the_given_authority_through_a_redirect_and_no_other() {
    let (mock, pem) = Mock::secure(Manner::Redirects(1));
    let (_, other_pem) = Mock::secure(Manner::Honest);
    let endpoint: Endpoint = mock.url.parse().unwrap();
    let trusting = |pem: &str| endpoint.clone().trusting(pem.as_bytes());
    let open =
        |endpoint: &Endpoint| mock.runtime.block_on(Connection::open(endpoint, Join::new("ada")));
    assert!(open(&trusting(&pem).unwrap()).unwrap().0.was_redirected());
    for untrusting in [&endpoint, &trusting(&other_pem).unwrap()] {
        let error = open(untrusting).unwrap_err().to_string();
        assert!(error.contains("certificate"), "{error}");
    }
    assert!(matches!(trusting("hello"), Err(Error::Authority(_))));
    assert_eq!(mock.log().joins, [Join::new("ada")]);
}
