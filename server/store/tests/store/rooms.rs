//! Rooms that are stored at a stop, and taken by the next server.

use futures_util::future::join_all;
use pincer_store::{
    Batch, Epoch, Saved, Store, StoredRoom, StoredSeat, TakenRoom, Wanted, Whereabouts, backup,
    journal, restore,
};

use crate::{Fixture, ODD_TEXT, claim, entry, gold, purse, write};

crate::on_both!(
    one_server_takes_a_room_with_its_characters,
    a_room_that_is_sent_again_does_not_come_back,
    a_later_claim_outdates_the_image,
    a_stale_batch_stores_no_room,
    a_deleted_player_is_in_no_image,
    export_and_deletion_cover_seats,
    an_image_that_fails_is_kept_until_it_expires,
    a_room_survives_the_journal_and_a_backup,
);

const IMAGE: &str = r#"{"version":1}"#;
const IMAGES: &str = "SELECT count(*) FROM pincer_rooms WHERE image <> ''";

/// The last batch of a room whose players have five gold each.
fn last_batch(players: &[(&str, Epoch)]) -> Batch {
    let seat = |&(player, epoch): &(&str, Epoch)| StoredSeat {
        player: player.into(),
        slot: 0,
        epoch,
        request: "{}".into(),
    };
    let room = StoredRoom {
        id: "id".into(),
        code: "K7QF2M".into(),
        listing: "{}".into(),
        image: IMAGE.into(),
        seats: players.iter().map(seat).collect(),
    };
    let entries = players.iter().map(|&(player, epoch)| entry(player, epoch, 5)).collect();
    Batch { entries, rooms: vec![room], ..Batch::default() }
}

async fn stop(store: &Store, players: &[(&str, Epoch)]) {
    assert!(matches!(store.save(last_batch(players)).await, Ok(Saved::Written { .. })));
}

async fn take(store: &Store) -> TakenRoom {
    store.take_room("id").await.unwrap().unwrap()
}

fn players(room: &TakenRoom) -> Vec<&str> {
    room.seats.iter().map(|seat| seat.player.as_str()).collect()
}

async fn one_server_takes_a_room_with_its_characters(fixture: &Fixture) {
    let old = fixture.open().await;
    let epoch = claim(&old, ODD_TEXT).await;
    stop(&old, &[(ODD_TEXT, epoch), ("bob", Epoch::NEW)]).await;
    old.ban("bob", &Default::default()).await.unwrap();
    let find = async |wanted| old.find_room(wanted).await.unwrap();
    for wanted in [Wanted::Code("K7QF2M"), Wanted::Player(ODD_TEXT)] {
        assert_eq!(find(wanted).await, Some(Whereabouts::Waiting("id".into())));
    }
    assert_eq!(find(Wanted::Player("cy")).await, None);

    let servers = join_all((0..4).map(|_| fixture.open())).await;
    let taken = join_all(servers.iter().map(|it| it.take_room("id"))).await;
    let [room] = &Vec::from_iter(taken.into_iter().filter_map(Result::unwrap))[..] else {
        panic!("it is taken once");
    };
    assert_eq!((room.image.as_deref(), players(room)), (Ok(IMAGE), vec![ODD_TEXT, "bob"]));
    assert_eq!(room.seats[0].claim.saved, Some(purse(5)));
    assert_eq!([room.seats[0].is_banned, room.seats[1].is_banned], [false, true]);
    assert!(matches!(old.save(vec![entry(ODD_TEXT, epoch, 1)]).await, Ok(Saved::Stale { .. })));
    write(&servers[0], vec![entry(ODD_TEXT, room.seats[0].claim.epoch, 6)]).await;

    assert_eq!(find(Wanted::Player("bob")).await, Some(Whereabouts::Moving));
    servers[0].settle_room("id", None).await.unwrap();
    assert_eq!(find(Wanted::Player("bob")).await, Some(Whereabouts::Arrived));
    assert_eq!(fixture.count(IMAGES).await, 0);
}

/// An empty one has no character whose claim would refuse the batch.
async fn a_room_that_is_sent_again_does_not_come_back(fixture: &Fixture) {
    let store = fixture.open().await;
    stop(&store, &[]).await;
    assert_eq!(store.waiting_rooms().await.unwrap(), ["id"]);
    take(&store).await;
    store.settle_room("id", None).await.unwrap();
    stop(&store, &[]).await;
    assert_eq!(store.waiting_rooms().await.unwrap(), [""; 0]);
    assert_eq!(store.take_room("id").await, Ok(None));
}

async fn a_later_claim_outdates_the_image(fixture: &Fixture) {
    let store = fixture.open().await;
    stop(&store, &[("ada", Epoch::NEW), ("bob", Epoch::NEW)]).await;
    let elsewhere = claim(&store, "ada").await;
    let room = take(&store).await;
    assert_eq!(room.image, Err("the save of ada has changed since".into()));
    assert_eq!(players(&room), ["bob"]);
    write(&store, vec![entry("ada", elsewhere, 0)]).await;
}

async fn a_stale_batch_stores_no_room(fixture: &Fixture) {
    let store = fixture.open().await;
    let epoch = claim(&store, "ada").await;
    claim(&store, "ada").await;
    assert!(matches!(store.save(last_batch(&[("ada", epoch)])).await, Ok(Saved::Stale { .. })));
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_rooms").await, 0);
}

async fn a_deleted_player_is_in_no_image(fixture: &Fixture) {
    for is_deleted_first in [false, true] {
        let fixture = fixture.sibling().await;
        let store = fixture.open().await;
        if is_deleted_first {
            store.delete("ada").await.unwrap();
        }
        stop(&store, &[("ada", Epoch::NEW), ("bob", Epoch::NEW)]).await;
        if !is_deleted_first {
            store.delete("ada").await.unwrap();
        }
        assert_eq!(fixture.count(IMAGES).await, 0);
        assert_eq!(fixture.count("SELECT count(*) FROM pincer_seats").await, 1);
        let room = take(&store).await;
        assert_eq!((room.image.is_err(), players(&room)), (true, vec!["bob"]));
    }
}

async fn export_and_deletion_cover_seats(fixture: &Fixture) {
    for is_taken_first in [false, true] {
        let fixture = fixture.sibling().await;
        let store = fixture.open().await;
        stop(&store, &[("ada", Epoch::NEW), ("bob", Epoch::NEW)]).await;
        let seats = async |player| {
            let seats = store.export(player).await.unwrap().rooms.into_iter();
            Vec::from_iter(seats.map(|it| format!("{} {}", it.code, it.join)))
        };
        assert_eq!(seats("ada").await, ["K7QF2M {}"]);
        let set_aside = async || {
            assert_eq!(take(&store).await.listing, "{}");
            store.settle_room("id", Some("damaged")).await.unwrap();
        };
        if is_taken_first {
            set_aside().await;
        }
        store.delete("ada").await.unwrap();
        if !is_taken_first {
            set_aside().await;
        }
        assert!(store.export("ada").await.unwrap().is_empty());
        assert_eq!(seats("bob").await, ["K7QF2M null"]);
        let contents = "SELECT count(*) FROM pincer_rooms WHERE listing <> '' OR image <> ''";
        assert_eq!(fixture.count(contents).await, 0);
    }
}

async fn an_image_that_fails_is_kept_until_it_expires(fixture: &Fixture) {
    let store = fixture.open().await;
    stop(&store, &[("ada", Epoch::NEW)]).await;
    take(&store).await;
    store.settle_room("id", Some(ODD_TEXT)).await.unwrap();
    store.expire_rooms().await.unwrap();
    assert_eq!(fixture.count(IMAGES).await, 1);

    let a_week_later = "UPDATE pincer_rooms SET taken_at = 0, stored_at = stored_at - 604800000";
    fixture.sql(a_week_later).await;
    assert_eq!(store.take_room("id").await, Ok(None));
    store.expire_rooms().await.unwrap();
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_rooms").await, 0);
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_seats").await, 0);
    assert_eq!(gold(&store, "ada").await, Some(5));
}

async fn a_room_survives_the_journal_and_a_backup(fixture: &Fixture) {
    let (old, folder) = (fixture.open().await, fixture.scratch.path());
    journal::keep(folder, &old, &[last_batch(&[("ada", Epoch::NEW)])]).unwrap();
    journal::replay(folder, &fixture.open().await).await.unwrap();

    let (file, target) = (folder.join("backup.db"), fixture.sibling().await);
    backup(&fixture.location, &file).await.unwrap();
    restore(&file, &target.location).await.unwrap();
    let room = take(&target.open().await).await;
    assert_eq!((room.image.as_deref(), players(&room)), (Ok(IMAGE), vec!["ada"]));
}
