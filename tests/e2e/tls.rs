//! Built-in TLS.

use std::fs;
use std::io::Read;
use std::path::Path;

use pincer_tests::{Server, binary, eventually};

use crate::visit::{Certificate, join, next, request, step};
use crate::{CROWD, FIELD};

fn flags<'a>(chain: &'a Path, key: &'a Path) -> [&'a str; 4] {
    ["--tls-cert", chain.to_str().unwrap(), "--tls-key", key.to_str().unwrap()]
}

fn start(game: &str) -> (Server, Certificate) {
    let certificate = Certificate::new();
    (Server::start(game, &flags(&certificate.chain(), &certificate.key())), certificate)
}

#[test]
fn a_session_lasts_from_the_handshake_through_play_to_a_clean_end() {
    let (server, certificate) = start(FIELD);
    let connect = || certificate.secure(server.connect()).unwrap();
    assert_eq!(request(connect(), "GET /", &[], "").0, 200);

    let mut player = join(connect(), &[]).unwrap();
    (1..=5).for_each(|seq| step(&mut player, seq));
    player.send("nonsense".into()).unwrap();
    eventually("the error", || (next(&mut player)["code"] == "bad_message").then_some(()));
    assert!(player.read().unwrap().is_close());
    // Without TLS's own goodbye, this would be an error.
    assert_eq!(player.get_mut().read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_client_that_stops_reading_skips_ticks_and_then_plays_on() {
    let (server, certificate) = start(CROWD);
    let connect = || certificate.secure(server.connect()).unwrap();
    let mut player = join(connect(), &[]).unwrap();
    eventually("skipped snapshots", || {
        let (_, metrics) = request(connect(), "GET /metrics", &[], "");
        let skipped = metrics.split("\npincer_skipped_snapshots_total ").nth(1).unwrap();
        (!skipped.starts_with('0')).then_some(())
    });
    step(&mut player, 1);
}

#[test]
fn a_renewed_certificate_is_taken_up_and_half_of_one_is_not() {
    let (server, old) = start(FIELD);
    let mut player = join(old.secure(server.connect()).unwrap(), &[]).unwrap();
    let new = Certificate::new();

    fs::rename(new.chain(), old.chain()).unwrap();
    server.await_log("is not the key of");
    assert!(old.secure(server.connect()).is_ok() && new.secure(server.connect()).is_err());

    fs::rename(new.key(), old.key()).unwrap();
    server.await_log("renewed");
    assert!(new.secure(server.connect()).is_ok() && old.secure(server.connect()).is_err());
    step(&mut player, 1);
}

#[test]
fn plain_http_is_told_what_is_wrong_and_silence_is_cut_off() {
    let (server, _certificate) = start(FIELD);
    let mut silent = server.connect();
    let (status, response) = request(server.connect(), "GET /", &[], "");
    assert!(status == 400 && response.contains("use https://"), "{response}");
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn bad_files_are_named() {
    let (one, other) = (Certificate::new(), Certificate::new());
    for (chain, key, cause) in [
        (one.folder.path().join("absent.pem"), one.key(), "absent.pem"),
        (one.key(), one.key(), "privkey.pem has no PEM certificate"),
        (one.chain(), one.chain(), "fullchain.pem has no unencrypted PEM private key"),
        (one.chain(), other.key(), "privkey.pem is not the key of"),
    ] {
        let mut command = binary("pincer");
        command.current_dir(&one.folder).args(["--listen", "127.0.0.1:0"]);
        let output = command.args(flags(&chain, &key)).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
    }
}
