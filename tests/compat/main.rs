//! Holds this version to what each release stored and documented. See `README.md`.

mod database;
mod names;
mod recording;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use pincer_tests::{Server, binary};
use serde_json::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/compat");
const ADMIN_TOKEN: &str = "the-console-token-of-these-tests";

/// What is found, as lines of text. A later version may add lines, but must lose none.
type Facts = BTreeSet<String>;

/// One release's folder.
struct Release(PathBuf);

impl Release {
    fn all() -> Vec<Self> {
        let entries = fs::read_dir(Path::new(FOLDER).join("releases")).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        let releases = Vec::from_iter(paths.filter(|path| path.is_dir()).map(Self));
        assert!(!releases.is_empty());
        releases
    }

    fn version(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    /// Fails unless `found` has every line of the file.
    #[track_caller]
    fn assert_kept(&self, name: &str, found: &Facts) {
        if env::var("PINCER_FREEZE").is_ok_and(|version| version == self.version()) {
            let lines = found.iter().flat_map(|fact| [fact, "\n"]);
            fs::write(self.file(name), String::from_iter(lines)).unwrap();
        }
        let promised = self.read(name);
        assert!(!promised.is_empty());
        let lost = Vec::from_iter(promised.lines().filter(|line| !found.contains(*line)));
        assert!(lost.is_empty(), "{name} of {} has what is now lost: {lost:#?}", self.version());
    }
}

#[test]
fn a_release_has_its_fixtures() {
    let is_between_releases = VERSION.contains('-');
    assert!(is_between_releases || Release::all().iter().any(|it| it.version() == VERSION));
}

/// Serves `game/`, with the console open.
fn serve(flags: &[&str]) -> Server {
    let game = Path::new(FOLDER).join("game");
    Server::serve(&game, &[&["--admin-token", ADMIN_TOKEN], flags].concat())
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

/// The JSON at a path, asked for as the operator.
#[track_caller]
fn get(server: &Server, path: &str) -> Value {
    let response = server.get(path, &format!("Authorization: Bearer {ADMIN_TOKEN}\r\n"));
    assert!(response.starts_with("HTTP/1.1 200"), "{path}: {response}");
    parse(response.split_once("\r\n\r\n").unwrap().1)
}
