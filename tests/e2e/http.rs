//! The routes.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use pincer_tests::{Client, Form, Server};
use tungstenite::ClientRequestBuilder;

use crate::FIELD;

pub(crate) fn status(response: &str) -> &str {
    &response[9..12]
}

pub(crate) fn header<'a>(response: &'a str, name: &str) -> &'a str {
    let value = response.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    value.unwrap_or_else(|| panic!("no {name} in {response}"))
}

pub(crate) fn body(response: &str) -> &str {
    response.split_once("\r\n\r\n").unwrap().1
}

/// Whether a request is answered, on a connection that is then left open.
pub(crate) fn is_served(stream: &mut TcpStream) -> bool {
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n").is_ok()
        && BufReader::new(stream).lines().map_while(Result::ok).any(|line| line == "ok")
}

#[test]
fn routes_answer_and_nothing_else_is_served() {
    let server = Server::start(FIELD, &[]);
    for (path, expected) in [
        ("/healthz", "200"),
        ("/readyz", "200"),
        ("/?name=ada&room=K7QF2M", "200"),
        ("/ws", "400"),
        ("/nothing", "404"),
        ("/../Cargo.toml", "404"),
        ("/game/%2e%2e/index.html", "404"),
    ] {
        let response = server.get(path, "");
        assert_eq!(status(&response), expected, "{path}");
        assert_eq!(header(&response, "x-content-type-options"), "nosniff");
    }
}

#[test]
fn the_page_has_a_policy_and_is_sent_again_only_if_it_changed() {
    let server = Server::start(FIELD, &[]);
    let page = server.get("/", "");
    assert_eq!(header(&page, "content-type"), "text/html; charset=utf-8");
    assert!(header(&page, "content-security-policy").starts_with("default-src 'self';"));

    let cached = format!("If-None-Match: {}\r\n", header(&page, "etag"));
    assert_eq!(status(&server.get("/", &cached)), "304");
    let script = server.get("/game/main.js", &cached);
    assert_eq!(status(&script), "200");
    assert_eq!(header(&script, "content-type"), "text/javascript; charset=utf-8");
}

#[test]
fn the_first_known_subprotocol_is_chosen() {
    let server = Server::start(FIELD, &[]);
    let chosen = |offers: &[&str]| {
        let request = ClientRequestBuilder::new(server.url().parse().unwrap());
        let request = offers.iter().fold(request, |it, &offer| it.with_sub_protocol(offer));
        let (_, response) = tungstenite::client(request, server.connect()).ok()?;
        Some(response.headers()["sec-websocket-protocol"].clone())
    };
    assert_eq!(chosen(&["pincer.v2", "pincer.v1.json", "pincer.v1"]).unwrap(), "pincer.v1.json");
    assert_eq!(chosen(&["pincer.v2"]), None);
}

#[test]
fn metrics_count_ticks_phases_and_bytes() {
    let server = Server::start(FIELD, &[]);
    Client::join(&server, Form::Json).until("some ticks", |view| view.tick >= 3);
    for series in [
        "pincer_ticks_total",
        "pincer_tick_seconds_count",
        r#"pincer_tick_phase_seconds_total{phase="heroes"}"#,
        r#"pincer_tick_phase_seconds_total{phase="encode"}"#,
        r#"pincer_socket_seconds_total{direction="read"}"#,
        r#"pincer_socket_seconds_total{direction="write"}"#,
        "pincer_snapshots_total",
        "pincer_received_bytes_total",
        "pincer_sent_bytes_total",
    ] {
        assert!(server.metric(series).is_some_and(|value| value > 0.0), "{series}");
    }
    assert!(server.metric(r#"pincer_tick_seconds_bucket{le="0.05"}"#).is_some());
}
