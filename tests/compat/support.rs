//! Runs this version's commands and server, and reaches Postgres.

use std::path::Path;
use std::process::Command;

use pincer_tests::{Server, binary};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

pub(crate) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/compat");
pub(crate) const ADMIN_TOKEN: &str = "the-console-token-of-these-tests";

/// Serves `game/`, with the console open.
pub(crate) fn serve(flags: &[&str]) -> Server {
    let game = Path::new(FOLDER).join("game");
    Server::serve(&game, &[&["--admin-token", ADMIN_TOKEN], flags].concat())
}

pub(crate) fn pincer(arguments: &[&str]) -> Command {
    let mut command = binary("pincer");
    command.args(arguments);
    command
}

/// What a command prints. It must succeed.
#[track_caller]
pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub(crate) fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json:?}"))
}

/// The JSON at a path, asked for as the operator.
#[track_caller]
pub(crate) fn get(server: &Server, path: &str) -> Value {
    let (status, answer) = server.api("GET", path, ADMIN_TOKEN, "");
    assert_eq!(status, 200, "{path}: {answer}");
    answer
}

/// The JSON that a POST gives. It must succeed.
#[track_caller]
pub(crate) fn post(server: &Server, path: &str, token: &str, body: Value) -> Value {
    let (status, answer) = server.api("POST", path, token, &body.to_string());
    assert_eq!(status / 100, 2, "{path}: {answer}");
    answer
}

/// An action of the admin API.
#[track_caller]
pub(crate) fn admin(server: &Server, action: &str, body: Value) -> Value {
    post(server, &format!("/admin/api/{action}"), ADMIN_TOKEN, body)
}

/// The URL of a new, empty database.
pub(crate) fn new_postgres(label: &str) -> String {
    let server = std::env::var("PINCER_TEST_POSTGRES").expect("run this under .ci/services");
    let name = format!("compat_{}_{}", std::process::id(), label.replace('.', "_"));
    execute::<PgConnection>(&server, format!("CREATE DATABASE {name}"));
    format!("{}/{name}", server.rsplit_once('/').unwrap().0)
}

pub(crate) fn execute<C: Connection>(url: &str, sql: String)
where
    for<'c> &'c mut C: Executor<'c>,
{
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut connection = C::connect(url).await.unwrap();
        connection.execute(AssertSqlSafe(sql)).await.unwrap();
        connection.close().await.unwrap();
    });
}
