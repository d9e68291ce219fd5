//! Starting and stopping.

use pincer_tests::{Client, Form, Server, binary};

use crate::FIELD;

/// The exit status and stderr of a `pincer` that does not get as far as serving.
fn failure(args: &[&str]) -> (Option<i32>, String) {
    let output = binary("pincer").args(args).output().unwrap();
    assert_eq!(output.stdout, b"");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn pincer_alone_serves_the_built_in_game_and_reads_the_environment() {
    let variables = [("PINCER_LISTEN", "127.0.0.1:0"), ("PINCER_ALLOW_INSPECT", "1")];
    let server = Server::run(binary("pincer").envs(variables));
    assert!(Client::join(&server, Form::Json).welcome.inspect);
    assert_eq!(server.metric("pincer_heroes"), Some(1.0));
}

#[test]
fn a_port_in_use_gets_a_plain_message() {
    let server = Server::start(FIELD, &[]);
    let (status, message) = failure(&["serve", "--listen", &server.address.to_string()]);
    assert_eq!(status, Some(1));
    assert!(message.contains(&format!("{} is already in use", server.address)), "{message}");
}

#[test]
fn bad_usage_names_the_cause() {
    for (args, cause) in [
        (&["serve", "no-such-game"][..], "no-such-game"),
        (&["serve", "--listen", "7777"], "127.0.0.1:7777"),
        (&["--threads", "0"], "--threads"),
        (&["--empty-room-timeout", "NaN"], "seconds"),
        (&["--save-interval", "11"], "to 10"),
        (&["--watch"], "built in"),
        (&["serv"], "serve"),
    ] {
        let (status, message) = failure(args);
        assert!(status == Some(2) && message.contains(cause), "{args:?}: {status:?} {message}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly_even_with_a_stalled_client() {
    use pincer_tests::FORMS;
    use rustix::process::Signal;

    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start(crate::CROWD, &["--threads", "1"]);
        let _stalled = Client::join(&server, Form::Json);
        server.await_metric("pincer_skipped_snapshots_total", |skipped| skipped > 0.0);
        let player = Client::join(&server, Form::Binary);
        let yet_to_join = FORMS.map(|form| Client::connect(&server, form));

        server.signal(signal);
        for client in yet_to_join.into_iter().chain([player]) {
            assert_eq!(client.ending(), ("shutting_down".into(), 1001));
        }
        assert!(server.exit_status().success());
        let log = server.log();
        assert!(log.contains("room closed") && !log.contains("before everything"), "{log}");
    }
}

#[test]
fn a_cluster_on_sqlite_is_warned_of() {
    let folder = pincer_tests::Folder::with(&[]);
    let database = format!("sqlite:{}", folder.path().join("saves.db").display());
    let node = ["--listen", "127.0.0.1:0", "--public-url", "ws://127.0.0.1/ws"];
    // A bad URL ends it before it connects to anything.
    let (_, message) = failure(&[&node[..], &["--redis", "?", "--database", &database]].concat());
    assert!(message.contains("must be Postgres"), "{message}");
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let mut command = binary("pincer");
    for name in ["GAME", "DATABASE", "REDIS", "JWT_SECRET", "RECORD", "WATCH", "MAX_ROOMS"] {
        command.env(format!("PINCER_{name}"), "");
    }
    let server = Server::run(command.args(["--listen", "127.0.0.1:0"]));
    assert!(server.get("/readyz", "").starts_with("HTTP/1.1 200"));
}

#[test]
fn completions_know_the_commands_and_flags() {
    let script = binary("pincer").args(["completions", "bash"]).output().unwrap().stdout;
    let script = String::from_utf8(script).unwrap();
    assert!(script.contains("replay") && script.contains("--save-interval"), "{script}");
}
