//! Changing the game while it runs.

use pincer_tests::{Client, FORMS, Folder, Form};
use serde_json::{Value, json};

const GAME: &str = "script = 'main.luau'\nmaps.main.size = [16, 16]\nrooms.max_heroes = 3\n";
const MAIN: &str = r#"
    local version = require("./lib/version")
    pincer.on.request("version", function(event) event.reply = version end)
    pincer.on.message("fail", function() error("on purpose") end)
"#;

fn game() -> Folder {
    Folder::with(&[("game.toml", GAME), ("main.luau", MAIN), ("lib/version.luau", "return 1")])
}

/// The text of the next notice, which must have this code.
#[track_caller]
fn notice(client: &mut Client, code: &str) -> String {
    let notice = client.expect("notice");
    assert_eq!(notice["code"], code, "{notice}");
    notice["text"].as_str().unwrap().to_owned()
}

#[test]
fn saving_a_script_or_the_rules_changes_the_running_room() {
    let game = game();
    let data = game.path().join("data");
    let server = game.serve(&["--watch", "--data", data.to_str().unwrap()]);
    let mut clients = FORMS.map(|form| Client::join(&server, form));
    let hero = clients[0].welcome.hero;

    game.write("lib/version.luau", "return 2");
    for client in &mut clients {
        notice(client, "reloaded");
        assert_eq!(client.ask("version", Value::Null), 2);
    }

    let rules = "tick_rate = 40\nhero.abilities = ['zap']\nabilities.zap.shape = 'circle'";
    game.write("game.toml", &format!("{GAME}{rules}"));
    for client in &mut clients {
        assert_eq!(client.expect("welcome")["tick_rate"], 40);
        client.input(json!({"use": "zap"}));
        client.until("the new ability", |view| view.attacks > 0);
    }
    assert_eq!(clients[0].welcome.hero, hero);

    clients[0].mail.clear();
    clients[0].tell("fail", Value::Null);
    assert!(notice(&mut clients[0], "script_error").contains("main.luau:4"));
}

#[test]
fn a_bad_edit_keeps_the_old_version_and_is_shown_to_all_until_it_is_mended() {
    let game = game();
    let server = game.serve(&["--watch"]);
    let mut early = Client::join(&server, Form::Binary);
    game.write("game.toml", &format!("{GAME}tick_rat = 30"));
    assert!(notice(&mut early, "reload_failed").contains("game.toml:4"));
    server.await_log("tick_rat");

    // The third of these opens a room.
    for mut late in [(); 3].map(|()| Client::join(&server, Form::Json)) {
        assert!(notice(&mut late, "reload_failed").contains("tick_rat"));
        assert_eq!(late.ask("version", Value::Null), 1);
    }

    game.write("game.toml", GAME);
    notice(&mut early, "reloaded");
    game.write("lib/version.luau", "return +");
    assert!(notice(&mut early, "reload_failed").contains("version.luau:1"));
    game.write("lib/version.luau", "return 3");
    notice(&mut early, "reloaded");
    let mut after = Client::join(&server, Form::Json);
    after.play(2, &json!({}));
    assert!(after.mail.iter().all(|message| message["code"] != "reload_failed"));
}

#[test]
fn a_map_outside_the_games_folder_is_watched_and_so_is_one_that_is_yet_to_be_made() {
    let files = Folder::with(&[
        ("game/game.toml", "maps.main.file = '../maps/field.txt'"),
        ("maps/field.txt", "...\n...\n"),
    ]);
    let server = pincer_tests::Server::serve(&files.path().join("game"), &["--watch"]);
    let mut client = Client::join(&server, Form::Json);
    files.write("maps/field.txt", "....\n....\n");
    assert_eq!(client.expect("welcome")["map"]["width"], 4);
    notice(&mut client, "reloaded");

    files.write("game/game.toml", "maps.main.file = 'new.txt'");
    assert!(notice(&mut client, "reload_failed").contains("new.txt"));
    files.write("game/new.txt", ".....\n.....\n");
    assert_eq!(client.expect("welcome")["map"]["width"], 5);
}

#[cfg(unix)]
#[test]
fn the_games_folder_may_be_replaced_and_is_still_watched() {
    use std::fs;

    let sized = |side: u32| format!("maps.main.size = [{side}, {side}]");
    for (working_folder, name) in [(".", "game"), ("game", "."), (".", "link")] {
        let files = Folder::with(&[("game/game.toml", &sized(4)), ("next/game.toml", &sized(5))]);
        let path = |name| files.path().join(name);
        std::os::unix::fs::symlink("game", path("link")).unwrap();
        let mut command = pincer_tests::binary("pincer");
        command.args(["serve", name, "--watch", "--listen", "127.0.0.1:0"]);
        let server = pincer_tests::Server::run(command.current_dir(path(working_folder)));
        let mut client = Client::join(&server, Form::Json);
        let mut expect_side = |side: u32| while client.expect("welcome")["map"]["width"] != side {};

        if name == "link" {
            std::os::unix::fs::symlink("next", path("new link")).unwrap();
            fs::rename(path("new link"), path("link")).unwrap();
        } else {
            fs::remove_dir_all(path("game")).unwrap();
            server.await_log("cannot reload");
            fs::rename(path("next"), path("game")).unwrap();
        }
        expect_side(5);
        files.write("link/game.toml", &sized(6));
        expect_side(6);
    }
}

#[cfg(unix)]
#[test]
fn a_link_on_the_way_to_the_games_folder_may_be_turned_to_another_release() {
    let sized = |side: u32| format!("maps.main.size = [{side}, {side}]");
    let files = Folder::with(&[("1/game/game.toml", &sized(4)), ("2/game/game.toml", &sized(5))]);
    let path = |name| files.path().join(name);
    std::os::unix::fs::symlink("1", path("current")).unwrap();
    std::os::unix::fs::symlink("2", path("next")).unwrap();
    let server = pincer_tests::Server::serve(&path("current/game"), &["--watch"]);
    let mut client = Client::join(&server, Form::Json);
    std::fs::rename(path("next"), path("current")).unwrap();
    assert_eq!(client.expect("welcome")["map"]["width"], 5);
    files.write("2/game/game.toml", &sized(6));
    assert_eq!(client.expect("welcome")["map"]["width"], 6);
}

#[cfg(unix)]
#[test]
fn without_watch_sighup_changes_new_rooms_only_and_each_reads_its_own_abilities() {
    use rustix::process::Signal;

    let game = Folder::with(&[("game.toml", "maps.main.size = [8, 8]\nrooms.max_heroes = 1")]);
    let server = game.serve(&[]);
    let mut old = Client::join(&server, Form::Json);
    game.write("game.toml", "maps.main.size = ");
    server.signal(Signal::HUP);
    server.await_log("cannot reload");

    let rules = "maps.main.size = [9, 9]\nhero.abilities = ['zap']\nabilities.zap.shape = 'circle'";
    game.write("game.toml", rules);
    server.signal(Signal::HUP);
    server.await_log("reloaded the game for new rooms");
    let mut new = Client::join(&server, Form::Json);
    new.play(1, &json!({"use": "zap"}));
    old.play(1, &json!({"use": "strike"}));
    assert_eq!((old.welcome.map.width, new.welcome.map.width, old.mail.len()), (8, 9, 0));
    old.input(json!({"use": "zap"}));
    assert_eq!(old.ending().0, "bad_message");
}
