//! Rooms that outlive the process, drains, and reloads of running rooms.

use pincer_tests::{Client, Database, Folder, Form, Server, as_player, binary, eventually};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::refusal;

const TOKEN: &str = "the-token-of-the-restart-tests";
const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [16, 16]
    rooms = { mode = "run", persist = true }
    modes = { run = {}, duel = { persist = false } }
"#;
/// Each hero starts with two coins, and may put one on the room's table.
const SCRIPT: &str = r#"
local state = pincer.state
pincer.on.start(function()
	state.heard, state.table, state.clock = { "start" }, 0, 0
	pincer.every(0.05, "clock")
end)
pincer.on.timer("clock", function() state.clock += 1 end)
pincer.on.reload(function() table.insert(state.heard, "reload") end)
pincer.on.leave(function() table.insert(state.heard, "leave") end)
pincer.on.join(function(event)
	if event.new then pincer.saved(event.hero).coins = 2 end
end)
pincer.on.request("put", function(event)
	pincer.saved(event.hero).coins -= 1
	state.table += 1
end)
pincer.on.request("look", function(event)
	local coins = pincer.saved(event.hero).coins
	event.reply = { heard = state.heard, coins = { coins, state.table }, clock = state.clock, edition = 1 }
end)
"#;

struct Site {
    game: Folder,
    data: Database,
}

impl Site {
    fn new() -> Self {
        let game = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]);
        Self { game, data: Database::default() }
    }

    fn serve(&self, flags: &[&str]) -> Server {
        self.game.serve(&[&["--data", self.data.path(), "--admin-token", TOKEN], flags].concat())
    }

    /// Two players in a private room, the first of whom has put down a coin.
    fn begin(&self, flags: &[&str]) -> (Server, [Client; 2]) {
        let server = self.serve(flags);
        let room = json!({"room": api(&server, "POST", "/api/rooms", "{}").1["code"]});
        let mut players = [Form::Binary, Form::Json]
            .map(|form| Client::try_join(&server, form, room.clone()).unwrap());
        players[0].ask("put", Value::Null);
        (server, players)
    }
}

fn api(server: &Server, method: &str, path: &str, body: &str) -> (u16, Value) {
    server.api(method, path, if path.contains("admin") { TOKEN } else { "" }, body)
}

fn stop(mut server: Server) {
    server.signal(Signal::TERM);
    assert!(server.exit_status().success());
}

fn resume(server: &Server, client: &Client) -> Client {
    Client::try_join(server, Form::Binary, json!({"resume": client.welcome.resume})).unwrap()
}

fn look(client: &mut Client, at: &str) -> Value {
    client.ask("look", Value::Null)[at].take()
}

fn await_play(client: &mut Client) {
    let before = look(client, "clock");
    eventually("the room to run", || (look(client, "clock") != before).then_some(()));
}

#[test]
fn a_room_comes_back_in_a_changed_game_and_waits_for_its_players() {
    let site = Site::new();
    let (server, [mut ada, bob]) = site.begin(&[]);
    ada.play(3, &json!({"move": [1, 0]}));
    ada.idle(1);
    stop(server);
    site.game.write("main.luau", &SCRIPT.replace("edition = 1", "edition = 2"));

    let server = site.serve(&["--grace", "600"]);
    let (_, listing) = api(&server, "GET", &format!("/api/rooms/{}", ada.welcome.room), "");
    assert_eq!([&listing["private"], &listing["persist"]], [true, true]);
    let mut back = resume(&server, &ada);
    let [old, new] = [&ada, &back].map(|it| (&it.welcome.room, it.welcome.hero, &it.welcome.token));
    assert_eq!((new, back.hero().x), (old, ada.hero().x));
    assert_eq!(back.expect("notice")["code"], "waiting");
    let seen = back.ask("look", Value::Null);
    assert_eq!((&seen["heard"], &seen["coins"]), (&json!(["start", "reload"]), &json!([1, 1])));
    back.idle(1);
    assert_eq!(
        (look(&mut back, "clock"), look(&mut back, "edition")),
        (seen["clock"].clone(), 2.into())
    );

    let _bob = resume(&server, &bob);
    await_play(&mut back);
    assert_eq!(ada.ending(), ("shutting_down".into(), 1001));
}

#[test]
fn play_goes_on_once_the_missing_have_had_their_grace() {
    let site = Site::new();
    let (server, [ada, _bob]) = site.begin(&[]);
    stop(server);
    // A server that nobody comes back to stores the room again.
    stop(site.serve(&["--grace", "600"]));
    let server = site.serve(&["--grace", "3"]);
    let mut ada = resume(&server, &ada);
    await_play(&mut ada);
    assert_eq!(look(&mut ada, "heard"), json!(["start", "reload", "reload", "leave"]));
}

#[test]
fn a_server_that_was_already_running_restores_a_room_for_whoever_asks() {
    for way in ["resume", "code", "token"] {
        let site = Site::new();
        let (old, [ada, bob]) = site.begin(&[]);
        let new = site.serve(&[]);
        stop(old);
        let fields = match way {
            "resume" => json!({"resume": bob.welcome.resume}),
            "code" => json!({"room": ada.welcome.room.to_lowercase()}),
            _ => as_player(&bob),
        };
        let _first = Client::try_join(&new, Form::Json, fields).unwrap();
        assert_eq!(look(&mut resume(&new, &ada), "coins"), json!([1, 1]), "{way}");
    }
}

#[test]
fn an_image_is_not_used_again_after_a_crash() {
    let site = Site::new();
    let (server, [ada, _bob]) = site.begin(&[]);
    stop(server);
    let server = site.serve(&["--save-interval", "0.1"]);
    resume(&server, &ada).ask("put", Value::Null);
    let player = ada.welcome.player.as_deref().unwrap();
    eventually("the save", || (site.data.saved(player)["coins"] == 0).then_some(()));
    drop(server);

    let server = site.serve(&[]);
    assert_eq!(refusal(&server, Form::Json, json!({"resume": ada.welcome.resume})), "bad_resume");
    let mut ada = Client::try_join(&server, Form::Json, as_player(&ada)).unwrap();
    assert_eq!(look(&mut ada, "coins"), json!([0, 0]));
}

#[test]
fn the_players_of_an_image_that_cannot_be_used_share_a_new_private_room() {
    for (damage, cause) in [
        ("UPDATE pincer_rooms SET image = substr(image, 1, 99), listing = '?'", "set aside"),
        ("UPDATE pincer_rooms SET code = 'K7QF2M'", "not of the room"),
        ("SELECT 1", "mode"),
    ] {
        let site = Site::new();
        let (server, players) = site.begin(&[]);
        stop(server);
        site.data.execute(damage);
        if cause == "mode" {
            site.game.write("game.toml", &GAME.replace("run", "raid"));
        }
        let server = site.serve(&[]);
        let [mut ada, bob] = players.each_ref().map(|it| resume(&server, it));
        assert_eq!(ada.welcome.room, bob.welcome.room);
        assert_ne!(ada.welcome.room, players[0].welcome.room);
        assert_eq!(look(&mut ada, "coins"), json!([1, 0]));
        assert_eq!(api(&server, "GET", "/api/rooms", "").1["rooms"], json!([]));
        server.await_log(cause);
        let kept = "SELECT count(*) FROM pincer_rooms WHERE image <> '' AND outcome <> ''";
        eventually("the image to be set aside", || (site.data.number(kept) == 1).then_some(()));
    }
}

#[test]
fn a_room_follows_its_game_to_a_new_folder_but_enters_no_other_game() {
    let edited = SCRIPT.replace("edition = 1", "edition = 2");
    let other = r#"pincer.on.request("look", function() end)"#;
    for (script, comes_back) in [(&*edited, true), (other, false)] {
        let mut site = Site::new();
        let (server, [ada, _bob]) = site.begin(&[]);
        stop(server);
        site.game = Folder::with(&[("game.toml", GAME), ("main.luau", script)]);
        let server = site.serve(&[]);
        let mut back = resume(&server, &ada);
        assert_eq!(back.welcome.room == ada.welcome.room, comes_back);
        if comes_back {
            assert_eq!(look(&mut back, "coins"), json!([1, 1]));
        } else {
            server.await_log("another game");
        }
    }
}

#[test]
fn no_two_new_games_are_taken_for_each_other() {
    let [one, other] = [(); 2].map(|()| {
        let folder = Folder::with(&[]);
        assert!(binary("pincer").arg("new").arg(folder.path()).output().unwrap().status.success());
        folder
    });
    let data = Database::default();
    let server = one.serve(&["--data", data.path()]);
    let _ada = Client::join(&server, Form::Json);
    stop(server);
    other.serve(&["--data", data.path()]).await_log("another game");
}

#[test]
fn a_room_goes_through_the_journal_while_the_database_is_down() {
    let site = Site::new();
    let (mut server, [mut ada, _bob]) = site.begin(&["--stop-timeout", "4"]);
    site.data.hold();
    ada.ask("put", Value::Null);
    server.signal(Signal::TERM);
    assert_eq!(server.exit_status().code(), Some(1));
    site.data.release();
    let server = site.serve(&[]);
    assert_eq!(look(&mut resume(&server, &ada), "coins"), json!([0, 2]));
}

#[test]
fn a_drain_waits_for_the_rooms_that_a_stop_would_end() {
    let site = Site::new();
    let (mut server, [ada, _bob]) = site.begin(&[]);
    let duellist = Client::try_join(&server, Form::Json, json!({"mode": "duel"})).unwrap();
    for bad in [r#"{"seconds": -1}"#, r#"{"seconds": 1e99}"#, r#"{"minutes": 1}"#] {
        assert_eq!(api(&server, "POST", "/admin/api/drain", bad).0, 400);
    }
    assert_eq!(api(&server, "POST", "/admin/api/drain", r#"{"seconds": 3600}"#).0, 200);
    assert_eq!(api(&server, "GET", "/readyz", "").0, 503);
    assert_eq!(api(&server, "POST", "/api/rooms", "{}").0, 503);
    assert_eq!(refusal(&server, Form::Json, json!({"mode": "duel"})), "shutting_down");
    let (_, status) = api(&server, "GET", "/admin/api/status", "");
    assert!(status["draining"] == true && status["drain_seconds"].as_f64() > Some(3000.0));

    let mut duellist = resume(&server, &duellist);
    await_play(&mut duellist);
    duellist.leave();
    assert!(server.exit_status().success());
    assert_eq!(look(&mut resume(&site.serve(&[]), &ada), "coins"), json!([1, 1]));
}

#[test]
fn a_drain_ends_at_its_deadline_or_at_a_second_signal() {
    for timeout in ["0.5", "3600"] {
        let site = Site::new();
        let mut server = site.serve(&["--drain-timeout", timeout]);
        let duellist = Client::try_join(&server, Form::Json, json!({"mode": "duel"})).unwrap();
        server.signal(Signal::TERM);
        server.await_log("draining");
        if timeout == "3600" {
            server.signal(Signal::TERM);
        }
        assert_eq!(duellist.ending().0, "shutting_down");
        assert!(server.exit_status().success());
        assert_eq!(site.data.number("SELECT count(*) FROM pincer_rooms"), 0);
    }
}

#[test]
fn a_reload_reaches_the_rooms_that_persist_if_the_operator_asks() {
    let site = Site::new();
    let (server, [mut ada, _bob]) = site.begin(&[]);
    let mut duellist = Client::try_join(&server, Form::Json, json!({"mode": "duel"})).unwrap();
    site.game.write("main.luau", &SCRIPT.replace("edition = 1", "edition = 2"));
    assert_eq!(api(&server, "POST", "/admin/api/reload", ""), (200, json!({"rooms": 0})));
    let running = || api(&server, "POST", "/admin/api/reload", r#"{"running": true}"#);
    assert_eq!(running(), (200, json!({"rooms": 1})));
    assert_eq!(ada.expect("notice")["code"], "reloaded");
    assert_eq!([look(&mut ada, "edition"), look(&mut duellist, "edition")], [2, 1]);
    assert_eq!(look(&mut ada, "coins"), json!([1, 1]));
    assert_eq!(running(), (200, json!({"rooms": 0})), "it has that version already");
}
