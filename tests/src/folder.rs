//! A game folder that lasts as long as a test.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::Server;

/// A temporary folder.
pub struct Folder(TempDir);

impl Folder {
    /// From the path and the text of each file.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("pincer-").unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file as editors do, by putting a new one in its place.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let draft = path.with_file_name(".draft");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, path).unwrap();
    }

    /// Serves it, with these flags.
    pub fn serve(&self, flags: &[&str]) -> Server {
        Server::serve(self.path(), flags)
    }
}
