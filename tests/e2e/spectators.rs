//! Who may watch a room.

use pincer_tests::{Client, Database, Folder, Form, Server, binary, in_both_forms};
use serde_json::{Value, json};

use crate::refusal;

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    modes.show.spectators = true
"#;
const SCRIPT: &str = r#"
    pincer.on.request("lock", function() pincer.lock(true) end)
    pincer.on.spectate(function(event)
        if event.data == "break" then error("on purpose") end
        if event.data ~= "ticket" then event.refuse = `No ticket, {event.name}.` end
    end)
"#;
const CONSOLE: [&str; 2] = ["--admin-token", "an-admin-token-for-the-tests"];

fn game() -> Folder {
    Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)])
}

fn get(server: &Server, path: &str) -> Value {
    server.api("GET", path, CONSOLE[1], "").1
}

fn operator_in(server: &Server, room: &str) -> Client {
    let pass = &get(server, "/admin/api/pass")["pass"];
    let join = json!({"spectate": true, "room": room, "token": pass});
    Client::try_join(server, Form::Json, join).unwrap()
}

#[test]
fn only_the_operator_watches_a_mode_that_does_not_ask_for_spectators() {
    let server = game().serve(&CONSOLE);
    let mut ada = Client::join(&server, Form::Json);
    ada.ask("lock", Value::Null);
    let room = &ada.welcome.room;
    in_both_forms(|form| {
        for room in [json!(room), Value::Null] {
            let join = json!({"spectate": true, "room": room, "data": "ticket"});
            assert_eq!(refusal(&server, form, join), "refused");
        }
    });
    assert_eq!(operator_in(&server, room).view.entities.len(), 1);

    let modes = &get(&server, "/api/game")["modes"];
    assert_eq!([&modes[0]["spectators"], &modes[1]["spectators"]], [false, true]);
    assert_eq!(get(&server, "/api/rooms")["rooms"][0]["max_spectators"], 0);
}

#[test]
fn a_script_refuses_a_spectator_before_anything_is_sent_and_so_does_its_failure() {
    let server = game().serve(&["--max-spectators", "1"]);
    let _ada = Client::try_join(&server, Form::Json, json!({"mode": "show"})).unwrap();
    let join = |data| json!({"type": "join", "name": "eve", "spectate": true, "mode": "show", "data": data});
    for (data, why) in [("none", "No ticket, eve."), ("break", "The game's script failed.")] {
        let mut eve = Client::connect(&server, Form::Json);
        eve.say(&join(data).to_string());
        let first = eve.message();
        assert_eq!([&first["code"], &first["message"]], ["refused", why], "{first}");
    }
    // Those two have given the one place back.
    let eve = Client::try_join(&server, Form::Json, join("ticket")).unwrap();
    assert_eq!(eve.view.entities.len(), 1);
}

#[cfg(unix)]
#[test]
fn any_reload_that_turns_spectators_off_sends_away_all_but_the_operator() {
    for flags in [&["--watch"][..], &[]] {
        let game = game();
        let server = game.serve(&[&CONSOLE, flags].concat());
        let ada = Client::try_join(&server, Form::Json, json!({"mode": "show"})).unwrap();
        let join = json!({"spectate": true, "room": ada.welcome.room, "data": "ticket"});
        let eve = Client::try_join(&server, Form::Binary, join.clone()).unwrap();
        let mut operator = operator_in(&server, &ada.welcome.room);

        game.write("game.toml", &GAME.replace("true", "false"));
        server.signal(rustix::process::Signal::HUP);
        assert_eq!(eve.ending().0, "refused");
        assert_eq!(refusal(&server, Form::Json, join), "refused");
        ada.leave();
        operator.until("the hero to leave", |view| view.entities.is_empty());
    }
}

#[test]
fn the_built_in_games_a_bare_map_and_a_new_game_ask_for_spectators() {
    let folder = Folder::with(&[("field.txt", "....\n....\n....\n")]);
    let (map, new) = (folder.path().join("field.txt"), folder.path().join("new"));
    assert!(binary("pincer").arg("new").arg(&new).output().unwrap().status.success());
    for game in ["dungeon".into(), "classics".into(), map, new] {
        let server = Server::serve(&game, &[]);
        let _ada = Client::join(&server, Form::Binary);
        let eve = Client::try_join(&server, Form::Binary, json!({"spectate": true}));
        assert_eq!(eve.map(|eve| eve.welcome.hero), Ok(None), "{game:?}");
    }
}

#[test]
fn nobody_watches_or_opens_a_room_while_bans_cannot_be_read() {
    let data = Database::default();
    let server = game().serve(&["--data", data.path()]);
    let ada = Client::join(&server, Form::Json);
    let token = ada.welcome.token.as_ref().unwrap();
    data.execute("DROP TABLE pincer_bans");

    let join = json!({"spectate": true, "data": "ticket", "token": token});
    assert_eq!(refusal(&server, Form::Json, join), "save_unavailable");
    let bearer = format!("Authorization: Bearer {token}\r\n");
    let response = server.request("POST", "/api/rooms", &bearer, "");
    assert!(response.starts_with("HTTP/1.1 503"), "{response}");
}
