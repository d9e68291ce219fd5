//! Scripts that leak, under each kind of limit on the whole process.

use std::process::Command;

use pincer_tests::{Client, Folder, Form, Server, as_player, binary, eventually};
use rustix::process::Resource;
use serde_json::{Value, json};

use crate::refusal;

const GAME: &str = "script = 'main.luau'\nmaps.main.size = [8, 8]\nrooms.max_heroes = 1";
/// A leak stops short of the room's own limit, so only the whole server's can end it.
const SCRIPT: &str = r#"
    local hoard, step = {}, 0
    pincer.on.request("gold", function(event) event.reply = pincer.saved(event.hero).gold end)
    pincer.on.request("leak", function(event)
        pincer.saved(event.hero).gold = 7
        step = event.data
        pincer.every(0.05, "leak")
    end)
    local function grow(mib)
        for _ = 1, math.min(mib, 60 - #hoard) do table.insert(hoard, buffer.create(2 ^ 20)) end
    end
    pincer.on.timer("leak", function() grow(step) end)
    pincer.on.request("grow", function(event) grow(event.data) end)
"#;
const FLAGS: [&str; 6] = ["--save-interval", "10", "--empty-room-timeout", "0", "--threads", "2"];
const CAP: u64 = 1536 << 20;

fn game() -> Folder {
    Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)])
}

/// Has `count` rooms each grow by `step` MiB a tick, beside one that does not.
fn survives_leaks(server: &Server, count: usize, step: u32) {
    let mut healthy = Client::join(server, Form::Binary);
    let mut leakers = Vec::from_iter((0..count).map(|_| Client::join(server, Form::Json)));
    let leak = json!({"type": "request", "id": 1, "name": "leak", "data": step}).to_string();
    leakers.iter_mut().for_each(|leaker| leaker.say(&leak));

    let settled = |closed: f64| (count as f64 - closed) * f64::from(60 << 20);
    eventually("each leak to end or to be closed", || {
        healthy.play(1, &json!({}));
        let closed = server.metric("pincer_memory_closures_total")?;
        let is_settled = server.metric("pincer_memory_in_rooms_bytes")? >= settled(closed);
        (closed > 0.0 && is_settled).then_some(())
    });
    let closed = server.metric("pincer_memory_closures_total").unwrap();
    assert!(closed < count as f64, "not every room needs to go");

    let log = server.log();
    let is_closed = |leaker: &Client| {
        log.contains(&format!("closing a room to free memory room={}", leaker.welcome.room))
    };
    let victim = leakers.swap_remove(leakers.iter().position(is_closed).unwrap());
    let player = as_player(&victim);
    assert_eq!(victim.ending().0, "room_closed");

    leakers.iter_mut().filter(|it| !is_closed(it)).for_each(|it| it.say(r#"{"type":"leave"}"#));
    let mut back = eventually("a room to open again", || {
        healthy.play(2, &json!({}));
        Client::try_join(server, Form::Json, player.clone()).ok()
    });
    assert_eq!(back.ask("gold", Value::Null), 7);
}

#[test]
fn thirty_leaking_rooms_do_not_exhaust_a_limited_address_space() {
    let (game, pincer) = (game(), binary("pincer"));
    let mut command = Command::new("sh");
    command.envs(pincer.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.args(["-c", &format!("ulimit -v {} && exec \"$@\"", CAP >> 10), "sh"]);
    command.arg(pincer.get_program()).arg("serve").arg(game.path()).args(FLAGS);
    let data = game.path().join("data");
    let server = Server::run(command.args(["--listen", "127.0.0.1:0", "--data"]).arg(data));
    assert_eq!(server.metric("pincer_memory_limit_bytes"), Some(CAP as f64));
    survives_leaks(&server, 30, 2);
}

#[test]
fn a_limit_that_is_set_later_holds_though_every_room_grows_at_once() {
    for resource in [Resource::As, Resource::Data] {
        let game = game();
        let server = game.serve(&FLAGS);
        server.set_limit(resource, Some(CAP));
        survives_leaks(&server, 30, 30);
    }
}

#[test]
fn near_the_operators_limit_no_room_opens_until_there_is_memory_again() {
    let game = game();
    let server = game.serve(&[&FLAGS[..], &["--max-memory-mib", "300"]].concat());
    assert_eq!(server.metric("pincer_memory_limit_bytes"), Some(f64::from(300 << 20)));
    let mut rooms = [(); 5].map(|()| Client::join(&server, Form::Json));
    let is_full = (0..75).any(|turn| {
        rooms[turn % 5].ask("grow", json!(4));
        server.metric("pincer_memory_full") == Some(1.0)
    });
    assert!(is_full);
    assert_eq!(refusal(&server, Form::Json, json!({})), "server_full");
    assert!(server.request("POST", "/api/rooms", "", "").contains("short of memory"));
    server.await_log("memory is short, so no room opens");

    rooms.into_iter().for_each(Client::leave);
    server.await_metric("pincer_memory_full", |is_full| is_full == 0.0);
    Client::join(&server, Form::Json);
    assert_eq!(server.metric("pincer_memory_closures_total"), Some(0.0));
}
