//! The folder of recordings, kept within its size.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use pincer_replay::SIGNATURE;

pub(super) const EXTENSION: &str = "pincerec";

pub(super) struct Folder {
    path: PathBuf,
    most_bytes: u64,
    bytes: u64,
    /// Sizes by name. A name begins with its time, so the oldest is first.
    open: BTreeMap<String, u64>,
    closed: BTreeMap<String, u64>,
}

impl Folder {
    pub(super) fn open(path: &Path, most_bytes: u64) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let mut closed = BTreeMap::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_str().filter(|name| is_ours(name)) {
                closed.insert(name.to_owned(), entry.metadata()?.len());
            }
        }
        let bytes = closed.values().sum();
        Ok(Self { path: path.into(), most_bytes, bytes, open: BTreeMap::new(), closed })
    }

    /// The file is opened each time, so that a thousand rooms do not hold a thousand descriptors.
    pub(super) fn append(&mut self, name: &str, chunk: &[u8]) -> io::Result<()> {
        let is_new = !self.open.contains_key(name);
        let bytes = [if is_new { &SIGNATURE[..] } else { &[] }, chunk].concat();
        self.make_room(bytes.len() as u64)?;
        let path = self.path.join(name);
        let mut options = OpenOptions::new();
        // A recording holds its players' chat and saves.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.append(true).create_new(is_new).open(&path)?;
        let written = file.write_all(&bytes);
        if written.is_err() && is_new {
            // On a full disk, each new room would leave a file that holds nothing to play.
            let _ = fs::remove_file(path);
            return written;
        }
        *self.open.entry(name.to_owned()).or_default() += bytes.len() as u64;
        self.bytes += bytes.len() as u64;
        written
    }

    /// From now on it may be deleted.
    pub(super) fn close(&mut self, name: &str) {
        self.closed.extend(self.open.remove_entry(name));
    }

    fn make_room(&mut self, needed: u64) -> io::Result<()> {
        // Deleting must not begin unless it would be enough.
        if self.bytes + needed > self.most_bytes
            && self.open.values().sum::<u64>() + needed > self.most_bytes
        {
            return Err(io::Error::other("the rooms that are open have filled --record-max-mib"));
        }
        while self.bytes + needed > self.most_bytes
            && let Some(oldest) = self.closed.first_entry()
        {
            match fs::remove_file(self.path.join(oldest.key())) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => self.bytes -= oldest.remove(),
            }
        }
        Ok(())
    }
}

/// Renaming a recording keeps it from being counted or deleted.
fn is_ours(name: &str) -> bool {
    let parts = name.strip_suffix(EXTENSION).and_then(|it| it.strip_suffix('.')?.split_once('-'));
    parts.is_some_and(|(time, code)| {
        time.parse::<u64>().is_ok()
            && code.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_closed_recording_makes_room_and_nothing_else_is_touched() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["1-A.pincerec", "2-B.pincerec", "0-best-run.pincerec", "notes.txt"] {
            fs::write(folder.path().join(name), [0; 400]).unwrap();
        }
        let names = || {
            let entries = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name());
            let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
            names.sort();
            names.join(" ")
        };
        let mut recordings = Folder::open(folder.path(), 1000).unwrap();
        recordings.append("3-C.pincerec", &[1; 400]).unwrap();
        let after_one = "0-best-run.pincerec 2-B.pincerec 3-C.pincerec notes.txt";
        assert_eq!(names(), after_one);

        assert!(recordings.append("4-D.pincerec", &[1; 600]).is_err());
        assert_eq!(names(), after_one);
        recordings.close("3-C.pincerec");
        recordings.append("4-D.pincerec", &[1; 600]).unwrap();
        assert_eq!(names(), "0-best-run.pincerec 4-D.pincerec notes.txt");
    }

    #[test]
    #[cfg(unix)]
    fn only_its_owner_may_read_a_recording() {
        use std::os::unix::fs::MetadataExt;
        let folder = tempfile::tempdir().unwrap();
        Folder::open(folder.path(), 1000).unwrap().append("1-A.pincerec", &[1]).unwrap();
        assert_eq!(fs::metadata(folder.path().join("1-A.pincerec")).unwrap().mode() & 0o77, 0);
    }
}
