//! Scripts' writes to the store across outages, stops and crashes, and what leaves no row.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use pincer_tests::{Client, Database, Folder, Form, Server, eventually};
use rustix::process::Signal;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use crate::as_player;

const GAME: &str = r#"
    script = "main.luau"
    rooms.mode = "town"
    modes = { town.max_heroes = 600, cell.max_heroes = 1 }
    maps.main.size = [64, 64]
    hero = { at = [2.5, 2.5], keep_position = true }
    classes.mage = {}
"#;

const SCRIPT: &str = r#"
    local function deposit(hero, coins)
        local saved = pincer.saved(hero)
        saved.coins = (saved.coins or 0) - coins
        pincer.store.add("vault", coins)
        return saved.coins
    end
    pincer.on.request("deposit", function(event)
        event.reply = deposit(event.hero, event.data)
    end)
    pincer.on.request("churn", function(event) pincer.every(0.05, "churn", event.hero) end)
    pincer.on.timer("churn", function(event) deposit(event.data, 1) end)
    pincer.on.request("call", function(event)
        for _, call in event.data do
            if call[1] == "get" then
                pincer.store.get(call[2], "answer")
            elseif call[1] == "submit" then
                pincer.store.submit(call[2], event.hero, call[3], "answer")
            else
                pincer.store[call[1]](call[2], call[3], "answer")
            end
        end
    end)
    pincer.on.store("answer", function(event)
        pincer.send_all("answer", { value = event.value, error = event.error })
    end)
"#;

const SCORES_AT_LEAVE: &str = r#"
    pincer.on.leave(function(event)
        for _, board in { "a", "b", "c" } do pincer.store.submit(board, event.hero, event.hero) end
    end)
"#;

const VAULT: &str = "SELECT coalesce(sum(value), 0) FROM pincer_values WHERE name = 'vault'";
const CHARACTERS: &str = "SELECT count(*) FROM pincer_characters";
const SCORES: &str = "SELECT count(*) FROM pincer_scores";

fn serve(script: &str, data: &str, flags: &[&str]) -> Server {
    let game = Folder::with(&[("game.toml", GAME), ("main.luau", script)]);
    game.serve(&[&["--data", data], flags].concat())
}

fn id(client: &Client) -> String {
    client.welcome.player.clone().unwrap()
}

fn answer(client: &mut Client) -> Value {
    client.expect("message")["data"].take()
}

/// Makes calls, and gives each one's answer.
fn call<const N: usize>(client: &mut Client, calls: [Value; N]) -> [Value; N] {
    client.ask("call", json!(calls[..]));
    calls.map(|_| answer(client))
}

fn stop(server: &mut Server) -> Option<i32> {
    server.signal(Signal::TERM);
    server.exit_status().code()
}

fn journals(data: &Database) -> Vec<PathBuf> {
    let paths = fs::read_dir(data.path()).unwrap().map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "journal")).collect()
}

/// Each player deposits 5 coins in a room of its own, and the server stops with the database held.
fn stop_during_an_outage<const N: usize>(data: &Database) -> [(String, Value); N] {
    let mut server = serve(SCRIPT, data.path(), &["--stop-timeout", "4"]);
    let join = |()| Client::try_join(&server, Form::Json, json!({"mode": "cell"})).unwrap();
    let mut clients = [(); N].map(join);
    data.hold();
    clients.iter_mut().for_each(|client| drop(client.ask("deposit", 5.into())));
    let players = clients.each_ref().map(|client| (id(client), as_player(client)));
    assert_eq!(stop(&mut server), Some(1));
    clients.into_iter().for_each(|client| assert_eq!(client.ending().0, "shutting_down"));
    data.release();
    assert!(server.log().contains(journals(data)[0].to_str().unwrap()));
    players
}

#[test]
fn five_hundred_heroes_each_submit_three_scores_at_a_stop_and_none_is_lost() {
    let data = Database::default();
    let mut server = serve(SCORES_AT_LEAVE, data.path(), &["--stop-timeout", "50"]);
    let crowd = Vec::from_iter((0..500).map(|_| {
        let mut client = Client::connect(&server, Form::Binary);
        client.say(r#"{"type":"join","name":"ada"}"#);
        client
    }));
    server.await_metric("pincer_heroes", |heroes| heroes == 500.0);
    server.signal(Signal::TERM);
    eventually("the scores", || (data.number(SCORES) == 1500).then_some(()));
    drop(crowd);
    assert!(server.exit_status().success());
    assert_eq!(data.number(CHARACTERS), 500, "a guest with a score is kept");
}

#[test]
fn writes_outlast_a_lock_and_count_once_and_a_read_behind_them_gets_an_error() {
    let data = Database::default();
    let server = serve(SCRIPT, data.path(), &[]);
    let mut client = Client::join(&server, Form::Json);
    data.hold();
    let calls =
        json!([["set", "vault", 1], ["add", "vault", 2], ["submit", "b", 9], ["get", "vault"]]);
    client.ask("call", calls);
    assert!(answer(&mut client)["error"].as_str().unwrap().contains("unavailable"));
    assert!(server.metric("pincer_save_failures_total") >= Some(1.0));
    assert_eq!(server.metric("pincer_unsaved_store_writes"), Some(3.0));
    client.ask("call", json!([["add", "vault", 4], ["get", "vault"]]));
    data.release();
    let values = [(); 5].map(|()| answer(&mut client)["value"].as_i64());
    assert_eq!(values, [Some(1), Some(3), None, Some(7), Some(7)]);
    assert_eq!((data.number(VAULT), data.number(SCORES)), (7, 1));
}

#[test]
fn an_add_to_text_or_past_two_to_the_53_fails_alone() {
    let data = Database::default();
    let server = serve(SCRIPT, data.path(), &[]);
    let mut client = Client::join(&server, Form::Json);
    let most = 1_i64 << 53;
    client.ask("deposit", 1.into());
    let [_, text, full, past, after] = call(
        &mut client,
        [
            json!(["set", "word", "x"]),
            json!(["add", "word", 1]),
            json!(["add", "vault", most - 1]),
            json!(["add", "vault", 1]),
            json!(["get", "vault"]),
        ],
    );
    assert_eq!(text["error"], "\"word\" is not a whole number");
    assert!(past["error"].as_str().unwrap().contains("2^53"));
    assert_eq!([full, after].map(|it| it["value"].as_f64()), [Some(most as f64); 2]);
    assert_eq!((data.number(VAULT), &data.saved(&id(&client))["coins"]), (most, &json!(-1)));
}

#[test]
fn coins_on_their_way_to_the_store_are_neither_lost_nor_doubled_by_a_kill() {
    let data = Database::default();
    let server = serve(SCRIPT, data.path(), &["--save-interval", "10"]);
    let mut client = Client::join(&server, Form::Json);
    client.ask("churn", Value::Null);
    eventually("deposits", || (data.number(VAULT) >= 10).then_some(()));
    drop(server);
    assert_eq!(data.saved(&id(&client))["coins"], -data.number(VAULT));
}

#[test]
fn the_manuals_example_gives_one_gem_to_one_of_two_rooms() {
    let manual = include_str!("../../docs/saves.md");
    let example = manual.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let data = Database::default();
    data.execute("INSERT INTO pincer_values VALUES ('gems', '1')");
    let server = serve(example, data.path(), &[]);
    let players = [(); 2].map(|()| {
        let mut client = Client::try_join(&server, Form::Json, json!({"mode": "cell"})).unwrap();
        client.ask("take", Value::Null);
        client
    });
    let saves = eventually("both answers", || {
        let saves = players.each_ref().map(|client| data.saved(&id(client)));
        saves.iter().all(|save| save["promised"] == 0).then_some(saves)
    });
    assert_eq!(saves.iter().filter(|save| save["gems"] == 1).count(), 1);
    assert_eq!(data.number("SELECT sum(value) FROM pincer_values"), 0);
}

#[test]
fn a_stale_claim_rolls_back_the_store_with_the_character() {
    let data = Database::default();
    let [mut old, new] = [(); 2].map(|()| serve(SCRIPT, data.path(), &[]));
    let mut stale = Client::join(&old, Form::Json);
    let player = id(&stale);
    stale.ask("deposit", 1.into());
    eventually("the deposit", || (data.number(VAULT) == 1).then_some(()));
    let _newer = Client::try_join(&new, Form::Json, as_player(&stale)).unwrap();
    stale.ask("deposit", 100.into());
    assert_eq!(stale.ending().0, "replaced");
    stop(&mut old);
    assert_eq!((data.number(VAULT), &data.saved(&player)["coins"]), (1, &json!(-1)));
}

#[test]
fn what_a_stop_cannot_write_is_written_once_at_the_next_start_unless_claimed_since() {
    let data = Database::default();
    let [(patient, _), (moved, comeback)] = stop_during_an_outage(&data);
    let journal = journals(&data).remove(0);
    let kept = fs::read(&journal).unwrap();
    assert_eq!(fs::metadata(&journal).unwrap().permissions().mode() & 0o777, 0o600);

    let (folder, url) = (Folder::with(&[]), format!("sqlite:{}/pincer.db", data.path()));
    let other_node = serve(SCRIPT, folder.path().to_str().unwrap(), &["--database", &url]);
    let _playing = Client::try_join(&other_node, Form::Json, comeback).unwrap();
    for _ in 0..2 {
        fs::write(&journal, &kept).unwrap();
        serve(SCRIPT, data.path(), &[]).await_log(&moved);
        assert_eq!((data.number(VAULT), journals(&data)), (5, vec![]));
        assert_eq!(
            [&patient, &moved].map(|it| data.saved(it)),
            [json!({"coins": -5}), Value::Null]
        );
    }
}

#[test]
#[ignore = "needs Postgres"]
fn with_postgres_too_a_stop_during_an_outage_loses_nothing() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let run = |url: &str, sql: String| {
        let mut connection = runtime.block_on(PgConnection::connect(url)).unwrap();
        runtime.block_on(connection.execute(AssertSqlSafe(sql))).unwrap();
        connection
    };
    let postgres = std::env::var("PINCER_TEST_POSTGRES").expect("run this under .ci/services");
    let name = format!("journal_{}", std::process::id());
    run(&postgres, format!("CREATE DATABASE {name}"));
    let url = format!("{}/{name}", postgres.rsplit_once('/').unwrap().0);
    let scratch = Folder::with(&[]);
    let data = scratch.path().join("data");
    let start =
        || serve(SCRIPT, data.to_str().unwrap(), &["--database", &url, "--stop-timeout", "4"]);

    let mut server = start();
    let mut client = Client::join(&server, Form::Json);
    let lock = run(&url, "BEGIN; LOCK pincer_values".into());
    client.ask("deposit", 5.into());
    assert_eq!(stop(&mut server), Some(1));
    drop(lock);
    let server = start();
    let mut client = Client::try_join(&server, Form::Json, as_player(&client)).unwrap();
    assert_eq!(client.ask("deposit", 1.into()), -6);
    assert_eq!(call(&mut client, [json!(["get", "vault"])])[0]["value"], 6);
}

#[test]
fn a_journal_that_is_damaged_foreign_or_newer_is_named_and_left() {
    let (data, other) = (Database::default(), Database::default());
    stop_during_an_outage::<1>(&data);
    let journal = journals(&data).remove(0);
    let kept = fs::read_to_string(&journal).unwrap();
    fs::remove_file(&journal).unwrap();
    let cases = [
        (&other, kept.clone(), "another database"),
        (&data, kept.replace("\"amount\":5", "\"amount\":6"), "damaged"),
        (&data, kept[..20].to_owned(), "damaged"),
        (&data, kept.replace("\"format\":1", "\"format\":2"), "format 2"),
    ];
    for (database, text, why) in cases {
        let path = PathBuf::from(database.path()).join(journal.file_name().unwrap());
        fs::write(&path, &text).unwrap();
        let server = serve(SCRIPT, database.path(), &[]);
        server.await_log(why);
        assert!(server.log().contains(path.to_str().unwrap()));
        assert_eq!((fs::read_to_string(path).unwrap(), database.number(VAULT)), (text, 0));
    }
}

#[test]
fn a_server_whose_data_folder_is_deleted_puts_it_back_and_ends_with_status_1() {
    let scratch = Folder::with(&[]);
    let data = scratch.path().join("data");
    let mut server = serve(SCRIPT, data.to_str().unwrap(), &[]);
    let mut client = Client::join(&server, Form::Json);
    let comeback = as_player(&client);
    client.ask("deposit", 3.into());
    fs::remove_dir_all(&data).unwrap();
    assert_eq!(client.ending().0, "shutting_down");
    assert_eq!(server.exit_status().code(), Some(1));
    assert!(server.log().contains("pincer.db was deleted"));

    let server = serve(SCRIPT, data.to_str().unwrap(), &[]);
    let mut client = Client::try_join(&server, Form::Json, comeback).unwrap();
    assert_eq!(call(&mut client, [json!(["get", "vault"])])[0]["value"], 3);
}

#[test]
fn a_guest_leaves_a_row_only_if_it_has_something_to_keep() {
    let data = Database::default();
    let mut server = serve(SCRIPT, data.path(), &["--save-interval", "0.1"]);
    let visit = |fields: &Value, play: &dyn Fn(&mut Client)| {
        let mut client = Client::try_join(&server, Form::Json, fields.clone()).unwrap();
        play(&mut client);
        let player = (id(&client), as_player(&client));
        client.leave();
        player
    };
    let anybody = json!({});
    let idlers = [(); 6].map(|()| visit(&anybody, &|client| client.play(3, &json!({}))));
    for (player, comeback) in &idlers {
        assert_eq!(&visit(comeback, &|_| ()).0, player, "its token still works");
    }
    let kept = [
        visit(&json!({"class": "mage"}), &|_| ()),
        visit(&anybody, &|client| client.play(1, &json!({"move": [1, 0]}))),
        visit(&anybody, &|client| drop(call(client, [json!(["submit", "b", 1])]))),
        visit(&idlers[0].1, &|client| drop(client.ask("deposit", 1.into()))),
    ];
    assert_eq!(stop(&mut server), Some(0));
    assert_eq!(data.number(CHARACTERS), 4);
    assert!(kept.iter().all(|(player, _)| data.saved(player).is_object()));
}

#[test]
fn guests_who_look_in_on_the_built_in_game_leave_no_row() {
    let data = Database::default();
    let mut server = Server::serve(Path::new("dungeon"), &["--data", data.path()]);
    (0..20).for_each(|_| Client::join(&server, Form::Binary).leave());
    assert_eq!((stop(&mut server), data.number(CHARACTERS)), (Some(0), 0));
}
