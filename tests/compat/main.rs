//! Holds this version to what each release has promised. `docs/compatibility.md` has the promises.
//!
//! Each folder of `releases/` was made by that release, and is never edited afterwards.

mod database;
mod facts;
mod game;
mod recording;
mod session;
mod surface;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pincer_tests::{Server, binary};
use serde_json::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ADMIN_TOKEN: &str = "the-console-token-of-these-tests";

/// One release's folder.
struct Release(PathBuf);

impl Release {
    fn named(version: &str) -> Self {
        Self(Self::parent().join(version))
    }

    fn all() -> Vec<Self> {
        let entries = fs::read_dir(Self::parent()).unwrap().map(|entry| entry.unwrap().path());
        let releases = Vec::from_iter(entries.filter(|path| path.is_dir()).map(Self));
        assert!(!releases.is_empty());
        releases
    }

    fn parent() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("compat/releases")
    }

    fn version(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    fn numbers(&self) -> Vec<u32> {
        self.version().split('.').map(|number| number.parse().unwrap()).collect()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).unwrap();
    }

    /// Serves its game, with the console open.
    fn serve(&self, flags: &[&str]) -> Server {
        serve(&self.file("game"), flags)
    }
}

/// Makes this version's folder, and names whatever its game does not use yet:
///
/// ```sh
/// PINCER_FREEZE=VERSION cargo test --workspace --test compat freeze
/// ```
///
/// Otherwise it only checks that this version has one.
#[test]
fn freeze() {
    let release = Release::named(VERSION);
    if let Ok(version) = std::env::var("PINCER_FREEZE") {
        assert_eq!(version, VERSION, "only the workspace's own version can be frozen");
        if !release.0.exists() {
            let latest = Release::all().into_iter().max_by_key(Release::numbers).unwrap();
            copy_folder(&latest.file("game"), &release.file("game"));
        }
        game::freeze(&release);
        database::freeze(&release);
        session::freeze(&release);
        surface::freeze(&release);
    }
    let is_between_releases = VERSION.contains('-');
    assert!(is_between_releases || release.0.exists(), "{VERSION} has no fixtures");
}

fn serve(game: &Path, flags: &[&str]) -> Server {
    Server::serve(game, &[&["--admin-token", ADMIN_TOKEN], flags].concat())
}

fn pincer(arguments: &[&str]) -> Command {
    let mut command = binary("pincer");
    command.args(arguments);
    command
}

/// What a command prints. It must succeed.
#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json:?}"))
}

/// The head and the body of the answer to a request such as `GET /healthz`, made as the operator.
fn http(server: &Server, request: &str, body: &Value) -> (String, String) {
    let (method, path) = request.split_once(' ').unwrap();
    let authorization = format!("Authorization: Bearer {ADMIN_TOKEN}\r\n");
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let response = server.request(method, path, &authorization, &body);
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.into(), body.into())
}

/// The JSON that a request is answered with. It must succeed.
#[track_caller]
fn call(server: &Server, request: &str, body: &Value) -> Value {
    let (head, body) = http(server, request, body);
    assert!(head.starts_with("HTTP/1.1 20"), "{request}: {head}\n{body}");
    parse(&body)
}

/// Stops a server as its operator would, so that all is saved.
fn drain(mut server: Server) {
    call(&server, "POST /admin/api/drain", &Value::Null);
    assert!(server.exit_status().success());
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
