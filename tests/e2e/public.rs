//! The game's own pages.

use std::fs::File;
use std::io::{Read, Write};
use std::time::{Duration, UNIX_EPOCH};

use pincer_tests::Folder;

use crate::FIELD;
use crate::http::{body, header, status};

fn game() -> Folder {
    Folder::with(&[
        ("game.toml", FIELD),
        ("secret.txt", "SECRET"),
        ("public-not/file.txt", "SECRET"),
        ("public/.env", "SECRET"),
        ("public/shop.Test.luau", "SECRET"),
        ("public/.git/config", "SECRET"),
        ("public/sdk/index.js", "not the SDK"),
        ("public/index.html", "<p>mine"),
        ("public/shop/index.html", "<p>shop"),
        ("public/app.js", "1"),
        ("public/Été 1.PNG", "2"),
        ("public/engine.wasm", "3"),
        ("public/map.tmj", "{}"),
        ("public/sound.ogg", "0123456789"),
        ("public/notes", "4"),
    ])
}

#[test]
fn the_games_page_is_at_the_root_and_the_built_in_one_stays_at_play() {
    let game = game();
    let server = game.serve(&[]);
    for (path, content_type, text) in [
        ("/?name=ada", "text/html; charset=utf-8", "<p>mine"),
        ("/shop/", "text/html; charset=utf-8", "<p>shop"),
        ("/app.js", "text/javascript; charset=utf-8", "1"),
        ("/%C3%89t%C3%A9%201.PNG", "image/png", "2"),
        ("/engine.wasm", "application/wasm", "3"),
        ("/map.tmj", "application/json", "{}"),
        ("/notes", "application/octet-stream", "4"),
    ] {
        let response = server.get(path, "");
        assert_eq!((header(&response, "content-type"), body(&response)), (content_type, text));
    }
    assert_eq!(header(&server.get("/shop?a=1", ""), "location"), "./shop/?a=1");
    assert_eq!(header(&server.get("/play?name=ada", ""), "location"), "./play/?name=ada");
    assert!(body(&server.get("/play/", "")).starts_with("<!doctype html>"));
    assert_eq!(status(&server.get("/play/game/main.js", "")), "200");
    let sdk = server.get("/sdk/index.js", "");
    assert!(body(&sdk).contains("export") && header(&sdk, "access-control-allow-origin") == "*");
}

#[test]
fn a_file_is_sent_in_parts_and_again_only_if_it_changed() {
    let game = game();
    let server = game.serve(&[]);
    for (range, text) in
        [("2-4", "234"), ("7-", "789"), ("-2", "89"), ("8-99", "89"), ("0-1,4-5", "0123456789")]
    {
        assert_eq!(body(&server.get("/sound.ogg", &format!("Range: bytes={range}\r\n"))), text);
    }
    let part = server.get("/sound.ogg", "Range: bytes=2-4\r\n");
    assert_eq!((status(&part), header(&part, "content-range")), ("206", "bytes 2-4/10"));

    let cached = format!("If-None-Match: {}\r\n", header(&part, "etag"));
    assert_eq!(status(&server.get("/sound.ogg", &cached)), "304");
    let resumed = format!("Range: bytes=7-\r\nIf-Range: {}\r\n", header(&part, "etag"));
    assert_eq!(body(&server.get("/sound.ogg", &resumed)), "789");
    let long = "a".repeat(300_000);
    game.write("public/sound.ogg", &long);
    assert!(body(&server.get("/sound.ogg", &cached)) == long);
    assert!(body(&server.get("/sound.ogg", &resumed)) == long);
}

#[test]
fn a_file_from_before_1970_is_served() {
    let game = game();
    let file = File::options().write(true).open(game.path().join("public/index.html")).unwrap();
    file.set_modified(UNIX_EPOCH - Duration::from_secs(3600)).unwrap();
    assert!(body(&game.serve(&[]).get("/", "")).contains("<p>mine"));
}

#[test]
fn pages_the_sdk_and_small_text_files_are_compressed() {
    let (game, text) = (game(), "1,".repeat(1000));
    game.write("public/map.tmj", &text);
    game.write("public/sound.ogg", &text);
    game.write("public/app.js", &text.repeat(1000));
    let server = game.serve(&["--admin-token", "a-token-for-this-test"]);
    for (path, is_compressed) in [
        ("/play/", true),
        ("/sdk/index.js", true),
        ("/admin", true),
        ("/map.tmj", true),
        ("/sound.ogg", false),
        ("/app.js", false),
        ("/api/openapi.json", false),
    ] {
        // HTTP/1.0 has no chunks to take apart.
        let (mut stream, mut response) = (server.connect(), Vec::new());
        write!(stream, "GET {path} HTTP/1.0\r\nAccept-Encoding: gzip, br\r\n\r\n").unwrap();
        stream.read_to_end(&mut response).unwrap();
        let start = response.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4;
        let (head, sent) = response.split_at(start);
        let head = str::from_utf8(head).unwrap();
        assert_eq!(head.contains("content-encoding: gzip"), is_compressed, "{path}");
        if is_compressed {
            let text = std::io::read_to_string(flate2::read::GzDecoder::new(sent)).unwrap();
            assert_eq!(text, body(&server.get(path, "")));
            assert_eq!(header(head, "vary"), "accept-encoding");
        }
    }
}

#[test]
fn nothing_outside_the_folder_or_hidden_in_it_is_served() {
    let game = game();
    let secret = game.path().join("secret.txt");
    #[cfg(unix)]
    for (target, link) in
        [("../secret.txt", "out.txt"), ("..", "up"), (".env", "env.txt"), ("app.js", "in.js")]
    {
        std::os::unix::fs::symlink(target, game.path().join("public").join(link)).unwrap();
    }
    let server = game.serve(&[]);
    for path in [
        "/game.toml",
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/..%2fsecret.txt",
        "/%252e%252e/secret.txt",
        "/shop/../../secret.txt",
        "/..%5csecret.txt",
        "/%c0%ae%c0%ae/secret.txt",
        "/../public-not/file.txt",
        "/app.js%00",
        "/.env",
        "/shop.Test.luau",
        "/%2eenv",
        "/.git/config",
        "/out.txt",
        "/up/secret.txt",
        "/env.txt",
        "/play/../secret.txt",
        "/sdk/../../secret.txt",
        &format!("/{}", secret.display()),
    ] {
        let response = server.get(path, "");
        assert_eq!((status(&response), body(&response)), ("404", "not found\n"), "{path}");
    }
    #[cfg(unix)]
    assert_eq!(body(&server.get("/in.js", "")), "1");
}
