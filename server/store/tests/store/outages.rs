//! A database that stops answering, and comes back.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use pincer_store::{Location, Store};
use sqlx::{Connection, Executor};
use tokio::net::{TcpListener, TcpStream};

use crate::{Calls, Fixture, claim, connect, entry, gold, write};

crate::on_both!(calls_give_up_on_a_lock_and_work_once_it_is_gone);

async fn calls_give_up_on_a_lock_and_work_once_it_is_gone(fixture: &Fixture) {
    let store = fixture.open().await;
    let epoch = claim(&store, "a").await;
    let mut hog = connect(&fixture.url).await;
    let is_postgres = fixture.location.is_shared();
    let lock = if is_postgres { "BEGIN; LOCK pincer_characters" } else { "BEGIN IMMEDIATE" };
    hog.execute(lock).await.unwrap();
    let (saved, claimed) =
        tokio::join!(store.save(vec![entry("a", epoch, 1)]), store.claim("a", 0));
    assert!(saved.unwrap_err().is_transient() && claimed.unwrap_err().is_transient());
    hog.close().await.unwrap();
    // The claim that was given up on must not land now, and fence this.
    write(&store, vec![entry("a", epoch, 2)]).await;
    assert_eq!(gold(&store, "a").await, Some(2));
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn connections_that_go_silent_for_ever_are_replaced() {
    let fixture = Fixture::postgres().await;
    let mut url = url::Url::parse(&fixture.url).unwrap();
    let upstream = url.socket_addrs(|| None).unwrap()[0];
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let (cut, _) = tokio::sync::broadcast::channel::<()>(1);
    let accepted = Arc::new(AtomicU32::new(0));
    let proxy = {
        let (cut, accepted) = (cut.clone(), Arc::clone(&accepted));
        async move {
            while let Ok((mut client, _)) = listener.accept().await {
                accepted.fetch_add(1, Ordering::Relaxed);
                let mut cut = cut.subscribe();
                tokio::spawn(async move {
                    let mut server = TcpStream::connect(upstream).await.unwrap();
                    tokio::select! {
                        _ = tokio::io::copy_bidirectional(&mut client, &mut server) => {}
                        _ = cut.recv() => std::future::pending().await,
                    }
                });
            }
        }
    };
    tokio::spawn(proxy);

    let store = Store::open(&Location::url(url.as_str()).unwrap()).await.unwrap();
    let epoch = claim(&store, "a").await;
    futures_util::future::join_all((0..32).map(|_| store.add("fill the pool", 1))).await;
    let before = accepted.load(Ordering::Relaxed);
    cut.send(()).unwrap();
    let mut failures = 0;
    while let Err(error) = store.save(vec![entry("a", epoch, 1)]).await {
        failures += 1;
        assert!(error.is_transient() && failures <= 3, "{error}");
    }
    assert!(accepted.load(Ordering::Relaxed) > before);
    assert_eq!(gold(&fixture.open().await, "a").await, Some(1));
}
