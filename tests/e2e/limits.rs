//! Past each limit comes a clear refusal, on a server under a memory cap, while a bystander plays.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};
use pincer_tests::{Client, Folder, Form, Server, binary, eventually};
use rustix::process::{Resource, Signal};
use serde_json::{Value, json};

use crate::visit::{self, Certificate, Headers};

/// On all that the server allocates, stacks included. A cap on its address space would also count
/// what the allocator only reserves.
const MEMORY_CAP: u64 = 256 << 20;
const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [32, 32]
    rooms = { mode = "town", spectators = true }
    modes = { town = { max_heroes = 64 }, cell = { max_heroes = 1 } }
    items.coin = {}
"#;
const JWT_SECRET: &str = "a shared secret of thirty-two bytes";
const ADMIN_TOKEN: &str = "an-admin-token-for-the-tests";

/// A limit, a way past it that gives the server's answer, and what that answer must contain.
type Row = (&'static str, fn(&Server) -> String, &'static str);

/// Runs `trial` against a capped server, whose first player must be served all along and after.
fn with_a_bystander(script: &str, flags: &[&str], trial: impl FnOnce(&Server) + Send) {
    let game = Folder::with(&[("game.toml", GAME), ("main.luau", script)]);
    let server = game.serve(&[&["--threads", "2"], flags].concat());
    server.set_limit(Resource::Data, Some(MEMORY_CAP));
    let mut bystander = Client::join(&server, Form::Binary);
    thread::scope(|scope| {
        let trial = scope.spawn(|| trial(&server));
        while !trial.is_finished() {
            bystander.play(1, &json!({}));
        }
    });
    bystander.play(2, &json!({"move": [1, 0]}));
    assert_eq!(server.metric("pincer_room_failures_total"), Some(0.0));
}

fn check(server: &Server, (limit, go_past, expected): &Row) {
    let answer = go_past(server);
    assert!(answer.contains(expected), "{limit}: expected {expected:?}, and got {answer:?}");
}

fn check_in_turn(flags: &[&str], rows: &[Row]) {
    with_a_bystander("", flags, |server| rows.iter().for_each(|row| check(server, row)));
}

fn check_at_once(flags: &[&str], rows: &[Row]) {
    with_a_bystander("", flags, |server| {
        thread::scope(|scope| rows.iter().for_each(|row| drop(scope.spawn(|| check(server, row)))));
    });
}

/// The code that refuses a join with these fields, or `welcome`.
fn join(server: &Server, fields: Value) -> String {
    Client::try_join(server, Form::Json, fields).err().unwrap_or("welcome".into())
}

/// The next error or notice that a player gets after sending these messages at once.
fn send(server: &Server, messages: impl IntoIterator<Item = Value>) -> String {
    let mut client = Client::join(server, Form::Json);
    for message in messages {
        client.socket.write(message.to_string().into()).unwrap();
    }
    client.socket.flush().unwrap();
    eventually("an answer", || client.message()["code"].as_str().map(String::from))
}

fn message(name: &str, data: Value) -> Value {
    json!({"type": "message", "name": name, "data": data})
}

fn chat(length: usize) -> Value {
    json!({"type": "chat", "text": "a".repeat(length)})
}

/// All that the server says to these bytes before it hangs up.
fn say_raw(mut stream: TcpStream, bytes: &str) -> String {
    let mut answer = Vec::new();
    // It need not read all of what it refuses, and then the connection ends with a reset.
    let _ = stream.write_all(bytes.as_bytes());
    match stream.read_to_end(&mut answer) {
        Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => "still open".into(),
        _ if answer.is_empty() => "closed unanswered".into(),
        _ => String::from_utf8_lossy(&answer).into(),
    }
}

/// The status and the code of an answer, with its message.
fn call(server: &Server, line: &str, headers: Headers, body: &str) -> String {
    let (status, response) = visit::request(server.connect(), line, headers, body);
    let body: Value = serde_json::from_str(crate::http::body(&response)).unwrap();
    let text = |key| body[key].as_str().unwrap_or_default();
    format!("{status} {}: {}", text("code"), text("message"))
}

fn call_as_admin(server: &Server, line: &str, body: Value) -> String {
    call(server, line, &[("Authorization", &format!("Bearer {ADMIN_TOKEN}"))], &body.to_string())
}

/// Repeats a call from one address until it gets 429, which must not be among the first `allowed`.
fn repeat_call(allowed: usize, mut call: impl FnMut() -> String) -> String {
    (0..allowed).map(|_| call()).for_each(|answer| assert!(!answer.starts_with("429"), "{answer}"));
    eventually("a refusal", || Some(call()).filter(|answer| answer.starts_with("429")))
}

fn jwt(claim: &str, value: Value) -> Value {
    let expiry = get_current_timestamp() + 3600;
    let mut claims = json!({"iss": "login", "aud": "game", "sub": "ada", "exp": expiry});
    claims[claim] = value;
    let key = EncodingKey::from_secret(JWT_SECRET.as_bytes()).unwrap();
    json!({"token": jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()})
}

#[test]
fn what_a_connection_may_send_and_how_long_it_may_take() {
    #[rustfmt::skip]
    let rows: &[Row] = &[
        ("a header's size", |s| {
            say_raw(s.connect(), &format!("GET / HTTP/1.1\r\nX: {}\r\n\r\n", "a".repeat(80 << 10)))
        }, "431"),
        ("a header's time", |s| say_raw(s.connect(), "GET / HT"), "closed unanswered"),
        ("a body's time", |s| {
            say_raw(s.connect(), "POST /api/rooms HTTP/1.1\r\nContent-Length: 9\r\n\r\n{")
        }, "did not come in time"),
        ("the time to join", |s| Client::connect(s, Form::Json).ending().0, "timeout"),
        ("a message's size", |s| send(s, [message("a", "a".repeat(4096).into())]), "too_large"),
        ("a frame that claims a terabyte", |s| {
            let mut client = Client::join(s, Form::Json);
            let head = [&[0x81, 0xff][..], &(1_u64 << 40).to_be_bytes(), &[0; 4]].concat();
            client.socket.get_mut().write_all(&head).unwrap();
            client.ending().0
        }, "too_large"),
        ("a join's size", |s| join(s, json!({"token": "a".repeat(16 << 10)})), "too_large"),
        ("the depth of data", |s| {
            send(s, [message("a", (0..17).fold(json!(1), |inner, _| json!([inner])))])
        }, "bad_message"),
        ("a player's name", |s| join(s, json!({"name": "a".repeat(33)})), "bad_name"),
        ("character slots", |s| join(s, json!({"slot": 16})), "bad_message"),
        ("a message's name", |s| send(s, [message(&"a".repeat(65), 1.into())]), "bad_message"),
        ("a line of chat", |s| send(s, [chat(281)]), "chat_limited"),
        ("the rate of chat", |s| send(s, vec![chat(1); 12]), "chat_limited"),
        ("the rate of inputs", |s| {
            send(s, vec![json!({"type": "input", "seq": 1}); 10_000])
        }, "rate_limited"),
        ("the rate of messages", |s| send(s, vec![message("a", 1.into()); 1500]), "rate_limited"),
    ];
    check_at_once(&[], rows);
}

#[test]
fn what_one_address_may_do() {
    #[rustfmt::skip]
    let rows: &[Row] = &[
        ("open websockets", |s| {
            let from = &[("X-Forwarded-For", "192.0.2.1")];
            let _open = [(); 3].map(|()| visit::join(s.connect(), from).unwrap());
            visit::next(&mut visit::open(s.connect(), from).unwrap()).to_string()
        }, "too many connections"),
        ("new websockets", |s| {
            let from = &[("X-Forwarded-For", "192.0.2.2")];
            eventually("a refusal", || {
                let mut socket = visit::open(s.connect(), from).unwrap();
                socket.send("not a join".into()).unwrap();
                Some(visit::next(&mut socket).to_string()).filter(|it| it.contains("many joins"))
            })
        }, "too_many"),
        ("HTTP connections", |s| {
            let _open = [(); 32].map(|()| visit::connect_from(2, s.address));
            say_raw(visit::connect_from(2, s.address), "GET /healthz HTTP/1.0\r\n\r\n")
        }, "closed unanswered"),
        ("calls to /api", |s| {
            repeat_call(20, || call(s, "GET /api/game", &[("X-Forwarded-For", "192.0.2.3")], ""))
        }, "429 too_many"),
        ("rooms opened", |s| {
            repeat_call(2, || call(s, "POST /api/rooms", &[("X-Forwarded-For", "192.0.2.4")], ""))
        }, "429 too_many"),
        ("wrong admin tokens", |s| {
            let guess = &[("X-Forwarded-For", "192.0.2.5"), ("Authorization", "Bearer wrong")];
            repeat_call(30, || call(s, "GET /admin/api", guess, ""))
        }, "429 too_many"),
    ];
    let flags = "--trusted-proxies 127.0.0.1 --exempt 127.0.0.1 --connections-per-address 3 \
                 --joins-per-minute 6 --api-calls-per-minute 20 --rooms-per-minute 2";
    let flags = Vec::from_iter(flags.split(' ').chain(["--admin-token", ADMIN_TOKEN]));
    check_at_once(&flags, rows);
}

#[test]
fn how_many_rooms_seats_and_websockets_there_may_be() {
    #[rustfmt::skip]
    let rows: &[Row] = &[
        ("heroes in a room", |s| {
            let first = Client::try_join(s, Form::Json, json!({"mode": "cell"})).unwrap();
            join(s, json!({"room": first.welcome.room}))
        }, "room_full"),
        ("spectators", |s| {
            let first = Client::try_join(s, Form::Json, json!({"spectate": true})).unwrap();
            join(s, json!({"spectate": true, "room": first.welcome.room}))
        }, "room_full"),
        ("rooms, by the API", |s| {
            let open = || call(s, "POST /api/rooms", &[], "");
            (0..100).map(|_| open()).find(|it| !it.starts_with("201")).unwrap_or_default()
        }, "503 server_full"),
        ("rooms, by a join", |s| {
            let _last_seat = Client::try_join(s, Form::Json, json!({"mode": "cell"}));
            join(s, json!({"mode": "cell"}))
        }, "server_full"),
    ];
    let flags = "--max-rooms 16 --max-spectators 1 --new-room-timeout 600 --empty-room-timeout 600";
    check_in_turn(&Vec::from_iter(flags.split(' ')), rows);

    // On a server of its own, where no earlier connection can end meanwhile and make room.
    let one_too_many = |s: &_| {
        let _open = [(); 12].map(|()| Client::connect(s, Form::Json));
        Client::connect(s, Form::Json).ending().0
    };
    check_in_turn(&["--max-connections", "8"], &[("websockets", one_too_many, "server_full")]);
}

#[test]
fn what_sign_in_the_api_and_the_console_take() {
    #[rustfmt::skip]
    let rows: &[Row] = &[
        ("the longest `sub`", |s| join(s, jwt("sub", "a".repeat(255).into())), "welcome"),
        ("`sub`", |s| join(s, jwt("sub", "a".repeat(256).into())), "bad_token"),
        ("`nbf`", |s| join(s, jwt("nbf", (get_current_timestamp() + 600).into())), "bad_token"),
        ("`exp`", |s| join(s, jwt("exp", (get_current_timestamp() - 1).into())), "bad_token"),
        ("a room's body", |s| call(s, "POST /api/rooms", &[], &" ".repeat(4097)), "413 too_large"),
        ("a room's key", |s| {
            call(s, "POST /api/rooms", &[], &json!({"key": "a".repeat(129)}).to_string())
        }, "400 bad_message: a key must have from 1 to 128"),
        ("a page of rooms", |s| call(s, "GET /api/rooms?limit=501", &[], ""), "400 bad_message"),
        ("the console's body", |s| {
            call_as_admin(s, "POST /admin/api/kick", json!({"player": "a".repeat(64 << 10)}))
        }, "400 bad_request: a body may have at most 65536"),
        ("an announcement", |s| {
            call_as_admin(s, "POST /admin/api/announce", json!({"text": "a".repeat(501)}))
        }, "400 bad_request: a text may have 500"),
        ("the console's methods", |s| {
            call_as_admin(s, "PUT /admin/api/drain", Value::Null)
        }, "405 method_not_allowed"),
    ];
    let login = ["--jwt-secret", JWT_SECRET, "--jwt-issuer", "login", "--jwt-audience", "game"];
    check_in_turn(&[&login[..], &["--admin-token", ADMIN_TOKEN]].concat(), rows);
}

#[test]
fn data_that_is_small_on_the_wire_and_large_as_a_tree_does_not_fill_the_memory() {
    // Each of these objects takes 7 bytes as text, and over 600 in a tree.
    let objects = |count| Value::from(vec![json!({"": 1}); count]);
    let join = json!({"type": "join", "name": "ada", "data": objects(2300)}).to_string();
    let message = message("a", objects(570)).to_string();
    with_a_bystander("", &[], |server| {
        server.set_limit(Resource::Data, Some(MEMORY_CAP / 4));
        let mut clients = [(); 40].map(|()| Client::connect(server, Form::Binary));
        for client in &mut clients {
            client.say(&join);
        }
        clients.iter_mut().for_each(|client| drop(client.expect("welcome")));
        // So that they are all read in one tick.
        server.signal(Signal::STOP);
        for client in &mut clients {
            (0..8).for_each(|_| client.say(&message));
        }
        server.signal(Signal::CONT);
        clients.iter_mut().for_each(|client| client.play(1, &json!({})));
    });
}

#[test]
fn what_a_script_may_use() {
    // Each is run again until it fails, since some limits are not reached in one tick's steps.
    let rows = [
        ("while true do end", "running too long"),
        ("local t = {} while true do table.insert(t, buffer.create(1e6)) end", "not enough memory"),
        ("local _ = string.rep('a', 1e9)", "not enough memory"),
        ("local t = {} for _ = 1, 33 do t = { t } end pincer.send_all('a', t)", "32 deep"),
        ("pincer.send_all('a', text(65536))", "over 65536 bytes"),
        ("pincer.store.set('a', text(65536))", "over 65536 bytes"),
        ("pincer.send_all(text(65))", "64"),
        ("pincer.set(it.hero, { name = text(33) })", "32"),
        ("pincer.spawn('coin', { zone = text(4096) })", "over 4096 bytes"),
        ("pincer.set_room_field('a', text(16384))", "over 16384 bytes"),
        ("for key = 1, 20 do pincer.set_field(it.hero, `{key}`, text(1000)) end", "may have 16384"),
        (
            "for _ = 1, 100 do pincer.set_field(pincer.spawn('coin', FAR), 'a', text(16000)) end",
            "may have 16777216 bytes",
        ),
        ("for _ = 1, 2000 do pincer.after(600, 'a') end", "16384 timers"),
        ("pincer.after(1, 'a', text(4096))", "over 4096 bytes"),
        ("pincer.store.get(text(257), 'a')", "256"),
        ("pincer.store.top('a', 101, 'a')", "from 1 to 100"),
        ("for _ = 1, 1025 do pincer.store.get('a', 'a') end", "1024"),
    ];
    let listener = |(row, (code, _)): (usize, &(&str, &str))| {
        format!("pincer.on.request('{row}', function(it) {code} end)\n")
    };
    let script = "local FAR, text = { at = { 30, 30 } }, function(n) return ('a'):rep(n) end\n";
    let script = script.to_owned() + &String::from_iter(rows.iter().enumerate().map(listener));

    let flags = ["--empty-room-timeout", "0"];
    with_a_bystander(&script, &flags, |server| {
        for (row, (code, expected)) in rows.iter().enumerate() {
            let mut client =
                Client::try_join(server, Form::Binary, json!({"mode": "cell"})).unwrap();
            eventually(code, || {
                client
                    .say(&json!({"type": "request", "id": 1, "name": row.to_string()}).to_string());
                client.expect("reply")["error"].is_string().then_some(())
            });
            let line = format!("main.luau:{}: ", row + 2);
            let report =
                |log: String| Some(log.split_once(&line)?.1.split_once('\n')?.0.to_owned());
            let report = eventually(code, || report(server.log()));
            assert!(report.contains(expected), "{code}: {report}");
            client.play(1, &json!({}));
            client.leave();
        }
    });
}

#[test]
fn files_that_are_too_large_keep_the_server_from_starting() {
    let (files, certificate) = (Folder::with(&[]), Certificate::new());
    files.write("large", &" ".repeat((1 << 20) + 1));
    let key = certificate.key();
    for (flags, cause) in [
        (&["--jwks", "large", "--jwt-issuer", "a", "--jwt-audience", "a"][..], "over 262144 bytes"),
        (&["--tls-cert", "large", "--tls-key", key.to_str().unwrap()], "over 1048576 bytes"),
    ] {
        let mut command = binary("pincer");
        command.args(["--listen", "127.0.0.1:0", "--data", "data"]).args(flags);
        let output = command.current_dir(files.path()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
    }
}
