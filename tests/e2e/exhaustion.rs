//! A server that runs out of file descriptors or of disk, and gets them back.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::process::Command;

use pincer_tests::{Client, Database, FORMS, Folder, Form, Server, binary, eventually};
use rustix::process::Resource;
use serde_json::{Value, json};

use crate::http::status;
use crate::{as_player, market, refusal};

/// Half of them are for websockets.
const DESCRIPTORS: usize = 96;
const SHORTAGE: &str = "closing old HTTP connections";

/// A server of the market that saves often and records, with a player who has been saved once.
struct Trial {
    server: Server,
    player: Client,
    game: Folder,
    data: Database,
    recordings: Folder,
}

impl Trial {
    fn begin() -> Self {
        let (game, data, recordings) = (market(), Database::default(), Folder::with(&[]));
        game.write("public/notes.txt", "some notes");
        // The server raises its soft limit, so the hard one must be low before it starts.
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!(r#"ulimit -n {DESCRIPTORS} && exec "$0" "$@""#));
        command.arg(binary("pincer").get_program()).arg("serve").arg(game.path()).env_clear();
        command.args(["--listen", "127.0.0.1:0", "--save-interval", "0.1", "--data", data.path()]);
        let server = Server::run(command.arg("--record").arg(recordings.path()));
        let player = Client::join(&server, Form::Binary);
        let mut trial = Self { server, player, game, data, recordings };
        trial.player.ask("earn", 1.into());
        trial.await_saved(1);
        trial
    }

    fn saved_coins(&self) -> Value {
        self.data.saved(self.player.welcome.player.as_ref().unwrap())["coins"].take()
    }

    #[track_caller]
    fn await_saved(&self, coins: u32) {
        eventually("the save", || (self.saved_coins() == coins).then_some(()));
    }

    fn recorded_bytes(&self) -> Vec<u64> {
        let files = fs::read_dir(self.recordings.path()).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).collect()
    }

    fn times_logged(&self, text: &str) -> usize {
        self.server.log().matches(text).count()
    }

    /// How often the main thread has waited. One that spins never does.
    fn main_thread_waits(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        let waits = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        waits.unwrap().trim().parse().unwrap()
    }
}

#[test]
fn http_connections_that_take_every_descriptor_make_way_for_players_and_files() {
    let mut trial = Trial::begin();
    // Each has begun a download that it will never finish, or a request that it will never end.
    trial.game.write("public/large.txt", &"a".repeat(4 << 20));
    let hog = |request: &&str| {
        let mut stream = trial.server.connect();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let requests = ["GET /large.txt HTTP/1.1\r\nHost: test\r\n\r\n", "GET / HT"];
    let hogs = Vec::from_iter(requests.iter().cycle().take(2 * DESCRIPTORS).map(hog));
    trial.server.await_log(SHORTAGE);

    trial.server.signal(rustix::process::Signal::HUP);
    trial.server.await_log("reloaded the game");
    let recorded = trial.recorded_bytes();
    trial.player.ask("earn", 1.into());
    trial.await_saved(2);
    trial.player.play(30, &json!({}));
    eventually("more to be recorded", || (trial.recorded_bytes() > recorded).then_some(()));
    Client::join(&trial.server, Form::Json).play(2, &json!({}));
    assert_eq!(status(&trial.server.get("/healthz", "")), "200");

    drop(hogs);
    let notes = || trial.server.get("/notes.txt", "");
    eventually("pages to be served", || notes().ends_with("some notes").then_some(()));
    assert_eq!(trial.times_logged("stopped early"), 0);
    assert!(trial.times_logged(SHORTAGE) <= 6, "{}", trial.server.log());
}

#[test]
fn websockets_past_what_the_descriptors_allow_are_told_that_the_server_is_full() {
    let mut trial = Trial::begin();
    trial.server.await_log(&format!("leaves room for {} connections", DESCRIPTORS / 2));
    let join = || Client::try_join(&trial.server, Form::Binary, json!({"mode": "raid"}));
    let mut crowd = Vec::from_iter((1..DESCRIPTORS / 2).map(|_| join().unwrap()));
    for form in FORMS {
        assert_eq!(Client::connect(&trial.server, form).ending(), ("server_full".into(), 1013));
    }
    assert_eq!(status(&trial.server.get("/healthz", "")), "200");

    crowd.pop().unwrap().leave();
    eventually("a place to come free", || join().ok());
    trial.player.ask("earn", 1.into());
    trial.await_saved(2);
}

#[test]
fn with_no_descriptor_at_all_the_server_plays_on_and_waits_without_spinning() {
    let mut trial = Trial::begin();
    // As when the whole system has run out. Those that are open stay so.
    trial.server.set_limit(Resource::Nofile, Some(3));
    let mut waiting = trial.server.connect();
    waiting.write_all(b"GET /healthz HTTP/1.1\r\nHost: t\r\nConnection: close\r\n\r\n").unwrap();
    trial.server.await_log(SHORTAGE);

    let waits = trial.main_thread_waits();
    trial.player.ask("earn", 1.into());
    trial.await_saved(2);
    trial.player.play(40, &json!({}));
    assert!(trial.main_thread_waits() >= waits + 20);
    assert!(trial.times_logged(SHORTAGE) <= 6, "{}", trial.server.log());

    trial.server.set_limit(Resource::Nofile, None);
    let mut response = String::new();
    waiting.read_to_string(&mut response).unwrap();
    assert_eq!(status(&response), "200");
    Client::join(&trial.server, Form::Json).play(2, &json!({}));
}

#[test]
fn on_a_full_disk_play_goes_on_and_saves_are_written_once_there_is_room() {
    let mut trial = Trial::begin();
    // This server has never had that player, and so must claim the character in the database.
    let elsewhere = trial.game.serve(&["--data", trial.data.path()]);
    let comeback = as_player(&Client::join(&elsewhere, Form::Json));
    drop(elsewhere);

    // Under a page of the database, and enough for a log that does not repeat itself.
    trial.server.set_limit(Resource::Fsize, Some(4096));
    trial.player.ask("earn", 4.into());
    trial.server.await_metric("pincer_save_failures_total", |failures| failures >= 3.0);
    assert_eq!(refusal(&trial.server, Form::Binary, comeback.clone()), "save_unavailable");
    eventually("the recording to stop", || {
        let noise = Vec::from_iter((0..50).map(|_| RandomState::new().hash_one(0) as u32));
        trial.player.tell("noise", noise.into());
        trial.player.play(5, &json!({}));
        (trial.times_logged("a recording has stopped early") == 1).then_some(())
    });
    assert_eq!((trial.times_logged("cannot save"), trial.saved_coins()), (1, 1.into()));

    trial.server.set_limit(Resource::Fsize, None);
    trial.await_saved(5);
    trial.server.await_log("saving works again");
    assert!(Client::try_join(&trial.server, Form::Json, comeback).is_ok());
    let _new_room = Client::try_join(&trial.server, Form::Json, json!({"mode": "cell"})).unwrap();
    eventually("its recording", || (trial.recorded_bytes().len() == 2).then_some(()));
}

#[test]
fn a_log_that_cannot_be_written_says_afterwards_how_much_was_lost() {
    let server = market().serve(&["--log-format", "json"]);
    let mut player = Client::join(&server, Form::Binary);
    player.ask("print", "before".into());
    server.await_log("before");

    let full = server.log().len() + 10;
    server.set_limit(Resource::Fsize, Some(full as u64));
    player.ask("print", "during".into());
    eventually("a line to be cut short", || (server.log().len() == full).then_some(()));
    player.play(5, &json!({}));

    server.set_limit(Resource::Fsize, None);
    player.ask("print", "after".into());
    server.await_log("could not be written");
    let has_all = |log: &String| log.contains("after") && log.ends_with('\n');
    let log = eventually("the last line", || Some(server.log()).filter(has_all));
    let lines = Vec::from_iter(log.lines().map(serde_json::from_str::<Value>));
    assert_eq!(lines.iter().filter(|line| line.is_err()).count(), 1, "{log}");
    assert!(lines.iter().flatten().any(|line| line["text"] == "after"), "{log}");
    assert!(lines.iter().flatten().any(|line| line["lost"].as_u64() >= Some(1)), "{log}");
}
