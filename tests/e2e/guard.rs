//! Origins, limits by address, and the log. Distant clients are played by forwarded addresses.

use std::io::Read;

use pincer_tests::{Server, eventually};
use serde_json::Value;

use crate::FIELD;
use crate::http::is_served;
use crate::visit::{Headers, join, open, request};

const ADA: Headers = &[("X-Forwarded-For", "192.0.2.1")];
const BOB: Headers = &[("X-Forwarded-For", "192.0.2.2")];

fn behind_a_proxy(flags: &[&str]) -> Server {
    Server::start(FIELD, &[&["--trusted-proxies", "loopback"], flags].concat())
}

fn refusal(server: &Server, headers: Headers) -> Option<String> {
    join(server.connect(), headers).err()
}

#[test]
fn pages_are_let_in_by_their_origin() {
    let status = |server: &Server, origin| open(server.connect(), &[("Origin", origin)]).err();
    let server = Server::start(FIELD, &[]);
    assert_eq!(status(&server, "http://localhost:5173"), None);
    assert_eq!(status(&server, "https://game.test"), None);
    assert_eq!(status(&server, "https://other.test"), Some(403));
    let foreign = &[("Origin", "https://other.test")];
    assert_eq!(request(server.connect(), "POST /api/rooms", foreign, "{}").0, 403);
    assert_ne!(request(server.connect(), "GET /api/rooms", foreign, "").0, 403);
    server.await_log("is not in --allow-origin");

    let server = Server::start(FIELD, &["--allow-origin", "https://a.test,https://other.test"]);
    assert_eq!(status(&server, "https://other.test"), None);
    assert_eq!(status(&server, "http://localhost:5173"), Some(403));
    assert!(open(server.connect(), &[]).is_ok());
}

#[test]
fn an_address_has_only_so_many_connections_and_gets_them_back() {
    let server = behind_a_proxy(&["--connections-per-address", "2", "--joins-per-minute", "0"]);
    let [first, _second] = [(); 2].map(|()| join(server.connect(), ADA).unwrap());
    assert_eq!(refusal(&server, ADA).unwrap(), "too_many");
    let disguised = &[("X-Forwarded-For", "127.0.0.1, 192.0.2.1")];
    assert_eq!(refusal(&server, disguised).unwrap(), "too_many");
    assert_eq!(refusal(&server, BOB), None);
    let _local = [(); 5].map(|()| join(server.connect(), &[]).unwrap());

    drop(first);
    eventually("the connection to come back", || join(server.connect(), ADA).ok());
}

#[test]
fn a_proxy_that_is_not_named_is_not_believed_and_does_not_make_its_clients_local() {
    let server = Server::start(FIELD, &["--connections-per-address", "1"]);
    let _ada = join(server.connect(), ADA).unwrap();
    assert_eq!(refusal(&server, BOB).unwrap(), "too_many");
    assert_eq!(request(server.connect(), "GET /metrics", BOB, "").0, 403);
    server.await_log("--trusted-proxies");
}

#[test]
fn a_proxy_that_hides_its_clients_does_not_make_them_local() {
    let public: Headers = &[("Host", "play.example.com")];
    let signs: [Headers; 4] = [
        public,
        &[("Host", "192.0.2.1:7777")],
        &[("Host", "127.0.0.1:7777"), ("Origin", "https://play.example.com")],
        &[("Host", "127.0.0.1:7777"), ("X-Real-IP", "192.0.2.1")],
    ];
    let metrics =
        |server: &Server, headers| request(server.connect(), "GET /metrics", headers, "").0;
    for more in [&[][..], &["--trusted-proxies", "loopback", "--metrics-from", "private"]] {
        let flags = ["--connections-per-address", "1", "--allow-origin", "*"];
        let server = Server::start(FIELD, &[&flags, more].concat());
        let _first = join(server.connect(), public).unwrap();
        for headers in signs {
            assert_eq!(refusal(&server, headers).unwrap(), "too_many", "{headers:?}");
            assert_eq!(metrics(&server, headers), 403, "{headers:?}");
        }
        server.await_log("have it send X-Forwarded-For");
        let local: Headers = &[("Host", "127.0.0.1:7777"), ("Origin", "http://localhost:5173")];
        let _load_test = [(); 3].map(|()| join(server.connect(), local).unwrap());
        assert_eq!(metrics(&server, local), 200);
    }
    assert_eq!(metrics(&Server::start(FIELD, &["--metrics-from", "127.0.0.1"]), public), 200);
}

#[test]
fn players_behind_fly_or_googles_balancer_are_told_apart() {
    // Both put their own public address last.
    let from = |server: &Server, client: &str| {
        let chain = format!("192.0.2.99, {client}, 198.51.100.1");
        join(server.connect(), &[("X-Forwarded-For", &chain), ("Fly-Client-IP", client)])
    };
    for (flags, second) in [
        (&["--trusted-proxies", "private", "--client-ip-header", "Fly-Client-IP"][..], None),
        (&["--trusted-proxies", "loopback,198.51.100.1"], None),
        (
            &["--trusted-proxies", "10.0.0.1", "--client-ip-header", "Fly-Client-IP"],
            Some("too_many"),
        ),
    ] {
        let server = Server::start(FIELD, &[flags, &["--connections-per-address", "1"]].concat());
        let _first = from(&server, "192.0.2.1").unwrap();
        assert_eq!(from(&server, "192.0.2.1").err().unwrap(), "too_many");
        assert_eq!(from(&server, "192.0.2.2").err().as_deref(), second, "{flags:?}");
    }
}

#[test]
fn an_address_at_its_limit_gives_up_an_idle_connection_for_a_new_one() {
    let server = Server::start(FIELD, &["--exempt", "none", "--connections-per-address", "8"]);
    let mut idle = [(); 32].map(|()| server.connect());
    assert!(idle.iter_mut().all(is_served));
    eventually("one to make way", || is_served(&mut server.connect()).then_some(()));
    assert_eq!(idle.iter_mut().map(is_served).filter(|&served| !served).count(), 1);
}

#[test]
fn joins_are_counted_for_a_whole_ipv6_network() {
    let server = behind_a_proxy(&["--joins-per-minute", "1"]);
    let from = |address| refusal(&server, &[("X-Forwarded-For", address)]);
    assert_eq!(from("2001:db8::1"), None);
    assert_eq!(from("2001:db8::2").unwrap(), "too_many");
    assert_eq!(from("2001:db8:0:1::1"), None);
}

#[test]
fn api_calls_and_new_rooms_are_limited() {
    for (flag, line) in
        [("--api-calls-per-minute", "GET /api/rooms"), ("--rooms-per-minute", "POST /api/rooms")]
    {
        let server = behind_a_proxy(&[flag, "1"]);
        let call = |headers| request(server.connect(), line, headers, "");
        assert_ne!(call(ADA).0, 429);
        let (status, response) = call(ADA);
        assert_eq!(status, 429);
        for part in ["retry-after: ", "access-control-allow-origin: *", r#""code":"too_many""#] {
            assert!(response.contains(part), "{response}");
        }
        assert!([BOB, &[], &[]].into_iter().all(|headers| call(headers).0 != 429));
    }
}

#[test]
fn one_address_cannot_take_every_http_connection() {
    let server = Server::start(FIELD, &["--exempt", "none", "--connections-per-address", "8"]);
    let mut idle: Vec<_> = (0..33).map(|_| server.connect()).collect();
    assert_eq!(idle.pop().unwrap().read(&mut [0]).unwrap(), 0);
    server.await_log("too many HTTP");
}

#[test]
fn metrics_are_for_this_machine_unless_the_operator_says_otherwise() {
    let statuses = |flags| {
        let server = behind_a_proxy(flags);
        let scrapers: [Headers; 3] = [&[], &[("X-Forwarded-For", "10.1.2.3")], ADA];
        scrapers.map(|headers| request(server.connect(), "GET /metrics", headers, "").0)
    };
    assert_eq!(statuses(&[]), [200, 403, 403]);
    assert_eq!(statuses(&["--metrics-from", "private"]), [200, 200, 403]);
    assert_eq!(statuses(&["--metrics-from", "192.0.2.0/24"]), [403, 403, 200]);
    assert_eq!(statuses(&["--metrics-from", "none"]), [403, 403, 403]);
}

#[test]
fn a_json_log_has_one_object_on_each_line() {
    let server = Server::start(FIELD, &["--log-format", "json", "--log", "debug"]);
    assert_eq!(open(server.connect(), &[("Origin", r#"a"}{\n"#)]).err(), Some(403));
    let is_written = |log: &String| log.contains("--allow-origin") && log.ends_with('\n');
    let log = eventually("the warning", || Some(server.log()).filter(is_written));
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().all(|line| line["timestamp"].is_string() && line["message"].is_string()));
    assert!(lines.iter().any(|line| line["level"] == "WARN" && line["address"] == "127.0.0.1"));
}
