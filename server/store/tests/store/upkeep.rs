//! Migrations, deleting players, and backups.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use futures_util::future::join_all;
use pincer_store::{BanTerms, Epoch, Error, Location, Score, Store, backup, restore};
use serde_json::json;
use sqlx::Executor;

use crate::{Calls, Fixture, ODD_TEXT, claim, connect, entry, gold, purse, write, written};

crate::on_both!(
    servers_that_start_at_once_agree_on_the_key,
    a_newer_database_is_refused_untouched,
    a_deleted_player_does_not_come_back_from_a_room,
    a_backup_restores_everything_to_either_database,
    a_backup_amid_trades_holds_each_item_once,
    nothing_is_overwritten_or_made_up,
);

const FROM_THE_FUTURE: &str = "UPDATE pincer_meta SET value = '99' WHERE name = 'format'";

fn files(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let read = |file: fs::DirEntry| (file.file_name(), fs::read(file.path()).unwrap());
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
}

fn score(player: &str) -> Score {
    Score { player: player.into(), name: "ada".into(), score: 3 }
}

async fn servers_that_start_at_once_agree_on_the_key(fixture: &Fixture) {
    let mut keys = Vec::new();
    for _ in 0..5 {
        let fixture = fixture.sibling().await;
        let stores = join_all((0..6).map(|_| fixture.open())).await;
        let key = *fixture.open().await.signing_key();
        assert!(stores.iter().all(|store| *store.signing_key() == key));
        assert!(!keys.contains(&key));
        keys.push(key);
    }
}

async fn a_newer_database_is_refused_untouched(fixture: &Fixture) {
    fixture.open().await.close().await;
    fixture.sql(FROM_THE_FUTURE).await;
    let before = files(fixture.scratch.path());
    for _ in 0..2 {
        let refusal = Store::open(&fixture.location).await.err();
        assert_eq!(refusal, Some(Error::Newer { found: 99, known: 3 }));
    }
    assert!(files(fixture.scratch.path()) == before);
}

#[tokio::test]
async fn a_newer_database_that_crashed_keeps_its_log() {
    let (running, crashed) = (Fixture::sqlite(), Fixture::sqlite());
    running.open().await.close().await;
    let mut newer = connect(&running.url).await;
    newer.execute(FROM_THE_FUTURE).await.unwrap();
    let mut left = files(running.scratch.path());
    left.remove(&OsString::from("pincer.db-shm"));
    assert_eq!(left.len(), 2);
    for (name, bytes) in &left {
        fs::write(crashed.scratch.path().join(name), bytes).unwrap();
    }
    assert!(matches!(Store::open(&crashed.location).await, Err(Error::Newer { .. })));
    let after = files(crashed.scratch.path());
    assert!(left.iter().all(|(name, bytes)| after[name] == *bytes));
}

#[tokio::test]
async fn a_file_that_is_no_database_is_left_alone() {
    let fixture = Fixture::sqlite();
    fs::write(fixture.scratch.path().join("pincer.db"), "notes ".repeat(999)).unwrap();
    let before = files(fixture.scratch.path());
    let error = Store::open(&fixture.location).await.err().unwrap();
    assert!(error.to_string().contains("not a database"), "{error}");
    assert!(files(fixture.scratch.path()) == before);
}

#[cfg(unix)]
#[tokio::test]
async fn any_folder_will_do_and_only_its_owner_reads_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let fixture = Fixture::sqlite();
    let folder = fixture.scratch.path().join("new/a b?mode=ro#%41é");
    let store = Store::open(&Location::folder(&folder)).await.unwrap();
    write(&store, vec![entry("a", Epoch::NEW, 1)]).await;
    for name in ["pincer.db", "pincer.db-wal"] {
        assert_eq!(fs::metadata(folder.join(name)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

async fn a_deleted_player_does_not_come_back_from_a_room(fixture: &Fixture) {
    let (server, operator) = (fixture.open().await, fixture.open().await);
    let (veteran, friend) = (claim(&server, "veteran").await, claim(&server, "friend").await);
    let room = |gold| {
        let epochs = [("friend", friend), ("unsaved", Epoch::NEW), ("veteran", veteran)];
        epochs.map(|(player, epoch)| entry(player, epoch, gold)).to_vec()
    };
    write(&server, vec![entry("veteran", veteran, 1)]).await;
    server.submit("best", &score("veteran")).await.unwrap();
    assert!(operator.delete("veteran").await.unwrap());
    assert!(!operator.delete("unsaved").await.unwrap());

    let without_them = written(&["unsaved", "veteran"]);
    assert_eq!(server.save(room(2)).await.unwrap(), without_them);
    for player in ["veteran", "unsaved"] {
        server.submit("best", &score(player)).await.unwrap();
        assert!(operator.export(player).await.unwrap().is_empty());
    }

    let afresh = operator.claim("veteran", 0).await.unwrap();
    assert_eq!(afresh.saved, None);
    write(&operator, vec![entry("veteran", afresh.epoch, 0)]).await;
    operator.submit("best", &score("veteran")).await.unwrap();
    assert_eq!(server.save(room(3)).await.unwrap(), without_them);
    assert_eq!((gold(&server, "veteran").await, gold(&server, "friend").await), (Some(0), Some(3)));
    assert_eq!(server.top("best", 9).await.unwrap(), [score("veteran")]);
}

async fn a_backup_restores_everything_to_either_database(fixture: &Fixture) {
    let store = fixture.open().await;
    let players = (0..150).map(|n| format!("{n}")).chain([ODD_TEXT.into()]);
    write(&store, players.map(|player| entry(&player, Epoch::NEW, 5)).collect()).await;
    store.set("42", &json!(42)).await.unwrap();
    store.submit("best", &score(ODD_TEXT)).await.unwrap();
    let terms = BanTerms { name: Some("ada".into()), ..BanTerms::default() };
    store.ban(ODD_TEXT, &terms).await.unwrap();
    let file = fixture.scratch.path().join("backups/today.db");
    assert_eq!(backup(&fixture.location, &file).await.unwrap(), 151);
    assert_eq!(files(file.parent().unwrap()).len(), 1);

    for target in [Fixture::sqlite(), fixture.sibling().await] {
        assert_eq!(restore(&file, &target.location).await.unwrap(), 151);
        let restored = target.open().await;
        assert_eq!(restored.signing_key(), store.signing_key());
        assert_eq!(restored.export(ODD_TEXT).await, store.export(ODD_TEXT).await);
        assert_eq!(restored.claim("149", 0).await.unwrap().saved, Some(purse(5)));
        assert_eq!(restored.get("42").await.unwrap(), 42);
    }
}

async fn a_backup_amid_trades_holds_each_item_once(fixture: &Fixture) {
    let store = fixture.open().await;
    let trade = |n: u32| vec![entry("a", Epoch::NEW, n % 2), entry("z", Epoch::NEW, 1 - n % 2)];
    let crowd = (0..300).map(|n| entry(&format!("m{n}"), Epoch::NEW, 0));
    write(&store, crowd.chain(trade(0)).collect()).await;
    let file = fixture.scratch.path().join("busy.db");
    let trading = async {
        for n in 1.. {
            write(&store, trade(n)).await;
        }
    };
    tokio::select! {
        copied = backup(&fixture.location, &file) => assert_eq!(copied.unwrap(), 302),
        () = trading => {}
    }
    let copy = Store::open(&Location::file(file)).await.unwrap();
    assert_eq!(gold(&copy, "a").await.unwrap() + gold(&copy, "z").await.unwrap(), 1);
}

async fn nothing_is_overwritten_or_made_up(fixture: &Fixture) {
    let file = fixture.scratch.path().join("backup.db");
    assert!(matches!(backup(&fixture.location, &file).await, Err(Error::Invalid(_))));
    assert!(matches!(restore(&file, &fixture.location).await, Err(Error::Invalid(_))));
    assert!(matches!(Store::open_existing(&fixture.location).await, Err(Error::Invalid(_))));
    assert!(files(fixture.scratch.path()).is_empty());

    let store = fixture.open().await;
    backup(&fixture.location, &file).await.unwrap();
    write(&store, vec![entry("a", Epoch::NEW, 1)]).await;
    assert!(matches!(backup(&fixture.location, &file).await, Err(Error::Invalid(_))));
    assert!(matches!(restore(&file, &fixture.location).await, Err(Error::Invalid(_))));
    assert_eq!(gold(&store, "a").await, Some(1));
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_is_deleted_or_replaced_while_open_is_rescued_whole() {
    for case in ["folder", "file", "replaced"] {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, path) = (scratch.path().join("data"), scratch.path().join("data/pincer.db"));
        let store = Store::open(&Location::file(&path)).await.unwrap();
        write(&store, vec![entry("before", Epoch::NEW, 1)]).await;
        assert_eq!(store.lost_file(), None);
        if case == "file" { fs::remove_file(&path) } else { fs::remove_dir_all(&folder) }.unwrap();
        if case == "replaced" {
            Store::open(&Location::file(&path)).await.unwrap().close().await;
        }
        write(&store, vec![entry("after", Epoch::NEW, 2)]).await;
        assert_eq!(store.lost_file(), Some(&*path));

        let copy = store.rescue().await.unwrap();
        assert_eq!(copy == path, case != "replaced");
        let rescued = Store::open_existing(&Location::file(copy)).await.unwrap();
        assert_eq!(rescued.signing_key(), store.signing_key());
        assert_eq!(
            [gold(&rescued, "before").await, gold(&rescued, "after").await],
            [1, 2].map(Some)
        );
    }
}
