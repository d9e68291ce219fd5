//! `/assets/`: the files that a game names, and no others.

use pincer_tests::{Client, Folder, Form};
use rustix::process::Signal;

use crate::http::{body, header, status};

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    look = { icon = "art/logo.svg", module = "page.js" }
"#;

fn svg(width: u32) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="4"/>"#)
}

fn game() -> Folder {
    Folder::with(&[
        ("game.toml", GAME),
        ("main.luau", ""),
        ("page.js", "export default () => {};"),
        ("art/logo.svg", &svg(4)),
        ("art/unnamed.svg", &svg(5)),
        ("public/assets/index.js", "bundled"),
    ])
}

fn address(client: &Client, name: &str) -> String {
    format!("/assets/{}", client.welcome.assets[name])
}

#[test]
fn what_is_named_is_served_for_ever_to_any_origin_and_nothing_else_is() {
    let game = game();
    let server = game.serve(&[]);
    let client = Client::join(&server, Form::Json);
    assert_eq!(Vec::from_iter(client.welcome.assets.keys()), ["art/logo.svg", "page.js"]);
    let logo = address(&client, "art/logo.svg");
    let response = server.get(&logo, "Origin: https://other.example\r\n");
    assert_eq!((header(&response, "content-type"), body(&response)), ("image/svg+xml", &*svg(4)));
    assert_eq!(header(&response, "access-control-allow-origin"), "*");
    assert!(header(&response, "cache-control").ends_with("immutable"));
    assert!(header(&response, "content-security-policy").starts_with("sandbox"));

    let cached = format!("If-None-Match: {}\r\n", header(&response, "etag"));
    assert_eq!(status(&server.get(&logo, &cached)), "304");
    assert_eq!(body(&server.get(&logo, "Range: bytes=1-3\r\n")), "svg");
    for beyond in ["999-", "5-2", "-0"] {
        assert_eq!(body(&server.get(&logo, &format!("Range: bytes={beyond}\r\n"))), svg(4));
    }
    let module = address(&client, "page.js");
    let packed = server.request("HEAD", &module, "Accept-Encoding: br, gzip\r\n", "");
    assert_eq!(header(&packed, "content-encoding"), "gzip");

    assert_eq!(body(&server.get("/assets/index.js", "")), "bundled");
    for path in ["art/logo.svg", "art/unnamed.svg", "main.luau", "game.toml", "../game.toml", ""] {
        assert_eq!(status(&server.get(&format!("/assets/{path}"), "")), "404", "{path}");
    }
}

#[test]
fn a_room_on_an_old_version_keeps_its_art() {
    let game = game();
    let server = game.serve(&[]);
    let old = Client::join(&server, Form::Json);
    game.write("art/logo.svg", &svg(9));
    server.signal(Signal::HUP);
    server.await_log("reloaded the game");
    let new = Client::join(&server, Form::Json);
    assert_eq!(body(&server.get(&address(&old, "art/logo.svg"), "")), svg(4));
    assert_eq!(body(&server.get(&address(&new, "art/logo.svg"), "")), svg(9));
}
