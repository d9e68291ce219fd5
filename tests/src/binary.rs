//! The workspace's binaries. Cargo builds only a package's own for its tests, so it is asked again.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

pub(crate) const DATA: &str = "PINCER_DATA";

/// The messages of a build that brings every binary up to date.
static BUILD: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    // Cargo sets these for a test, and some build scripts run again whenever they differ.
    for prefix in ["CARGO_PKG_", "CARGO_MANIFEST_"] {
        hide_variables(&mut cargo, prefix);
    }
    // With a test among the targets, dependencies get the features of `cargo test --workspace`,
    // and so are not built a second time.
    let output = cargo
        .args(["build", "--workspace", "--bins", "--test", "e2e"])
        .arg("--message-format=json-render-diagnostics")
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    messages.collect::<Result<_, _>>().expect("cargo prints JSON")
});

/// A command for the binary with this name, which no `PINCER_*` variable of the caller's reaches.
/// `PINCER_TEST_BINARIES` may name a folder that has it already, such as a release build's.
pub fn binary(name: &str) -> Command {
    let given =
        std::env::var_os("PINCER_TEST_BINARIES").map(|folder| Path::new(&folder).join(name));
    let mut command = Command::new(given.unwrap_or_else(|| built(name)));
    hide_variables(&mut command, "PINCER_");
    command.env(DATA, spare_data(&command));
    command
}

fn built(name: &str) -> PathBuf {
    let mut built = BUILD.iter().filter(|message| message["target"]["name"] == name);
    let path = built.find_map(|message| message["executable"].as_str());
    path.unwrap_or_else(|| panic!("cargo built no {name}")).into()
}

fn hide_variables(command: &mut Command, prefix: &str) {
    for (variable, _) in std::env::vars_os() {
        if variable.as_encoded_bytes().starts_with(prefix.as_bytes()) {
            command.env_remove(variable);
        }
    }
}

/// The data folder of a command that is given none. It is among the build's files, not the sources.
pub(crate) fn spare_data(command: &Command) -> PathBuf {
    Path::new(command.get_program()).with_file_name("test-data")
}
