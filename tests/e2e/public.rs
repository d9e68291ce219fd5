//! The game's own pages.

use pincer_tests::Folder;

use crate::FIELD;
use crate::http::{body, header, status};

fn game() -> Folder {
    Folder::with(&[
        ("game.toml", FIELD),
        ("secret.txt", "SECRET"),
        ("public-not/file.txt", "SECRET"),
        ("public/.env", "SECRET"),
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
        [("2-4", "234"), ("7-", "789"), ("-2", "89"), ("8-99", "89"), ("5-2", "0123456789")]
    {
        assert_eq!(body(&server.get("/sound.ogg", &format!("Range: bytes={range}\r\n"))), text);
    }
    let part = server.get("/sound.ogg", "Range: bytes=2-4\r\n");
    assert_eq!((status(&part), header(&part, "content-range")), ("206", "bytes 2-4/10"));

    let cached = format!("If-None-Match: {}\r\n", header(&part, "etag"));
    assert_eq!(status(&server.get("/sound.ogg", &cached)), "304");
    let long = "a".repeat(300_000);
    game.write("public/sound.ogg", &long);
    assert!(body(&server.get("/sound.ogg", &cached)) == long);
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
