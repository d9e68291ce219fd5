//! Files elsewhere in the repository that these tests write.

use std::path::Path;

/// Fails unless the file at `path`, from the repository's root, holds `text`. With
/// `UPDATE_VECTORS` set, it is written first.
pub(crate) fn check(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    if std::env::var_os("UPDATE_VECTORS").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    let is_current = std::fs::read_to_string(&file).is_ok_and(|held| held == text);
    assert!(is_current, "{path} is stale: run this test with `UPDATE_VECTORS=1`");
}
