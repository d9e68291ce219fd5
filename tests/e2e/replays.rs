//! `--record` and `pincer replay`.

use std::path::{Path, PathBuf};

use pincer_tests::{Client, Folder, Form, Server, binary, eventually};
use serde_json::json;

use crate::{CROWD, market};

fn recordings(folder: &Folder) -> Vec<PathBuf> {
    std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The exit status, and all that was printed.
fn verify(file: &Path) -> (Option<i32>, String) {
    let output = binary("pincer").arg("replay").arg(file).arg("--verify").output().unwrap();
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[cfg(unix)]
#[test]
fn a_recording_verifies_after_a_stop_and_as_far_as_it_goes_after_a_crash() {
    use rustix::process::Signal;
    for (signal, is_cut) in [(Signal::TERM, false), (Signal::KILL, true)] {
        let (game, folder) = (market(), Folder::with(&[]));
        let mut server = game.serve(&["--watch", "--record", folder.path().to_str().unwrap()]);
        let mut client = Client::join(&server, Form::Binary);
        client.play(10, &json!({ "move": [1, 0.3], "use": "strike" }));
        game.write("unused.luau", "return 'this reloads the room'");
        client.expect("welcome");
        client.play(40, &json!({ "move": [-0.3, 1] }));
        let ticks = |text: &str| text.split(' ').rev().nth(1)?.parse::<u32>().ok();
        eventually("a second after the reload to be written", || {
            ticks(&verify(recordings(&folder).first()?).1).filter(|&ticks| ticks > 30)
        });
        server.signal(signal);
        server.exit_status();

        let (status, text) = verify(&recordings(&folder)[0]);
        assert_eq!((status, text.contains("ends before its room")), (Some(0), is_cut), "{text}");
        let token = client.welcome.token.as_ref().unwrap();
        let mut viewer = binary("pincer");
        viewer.arg("replay").arg(&recordings(&folder)[0]).args(["--listen", "127.0.0.1:0"]);
        let viewer = Server::run(&mut viewer);
        let scene = viewer.get("/recording/scenes/1", "");
        assert!(scene.contains(r#""type":"welcome""#) && !scene.contains(token), "{scene}");
        assert!(viewer.get("/recording/segments/0", "").contains(r#""snapshot":"#));
        assert!(viewer.get("/recording/segments/9999", "").starts_with("HTTP/1.1 404"));
    }
}

#[test]
fn a_room_that_fills_the_cap_plays_on_unrecorded() {
    let folder = Folder::with(&[]);
    let flags = ["--record", folder.path().to_str().unwrap(), "--record-max-mib", "1"];
    let server = Server::start(CROWD, &flags);
    let mut client = Client::join(&server, Form::Binary);
    for turn in 0.. {
        client.play(20, &json!({ "move": [if turn % 8 < 4 { 1 } else { -1 }, 0] }));
        if server.log().contains("a recording has stopped early") {
            break;
        }
        assert!(turn < 1000, "the cap was never reached");
    }
    client.play(20, &json!({}));
    assert!(recordings(&folder)[0].metadata().unwrap().len() <= 1 << 20);
}

#[test]
fn a_file_that_is_no_recording_is_refused_by_name() {
    let folder = Folder::with(&[("notes.txt", "a few words about the game")]);
    let (status, text) = verify(&folder.path().join("notes.txt"));
    assert!(status == Some(2) && text.contains("notes.txt: this is not a Pincer"), "{text}");
}
