//! `--record`: rooms hand chunks to one thread, which compresses and writes them.
//!
//! A room never waits for it. If the disk is slow or full, a recording ends and its room goes on.

mod folder;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use clap::value_parser;
use pincer_replay::{Chunk, Header};
use pincer_room::Opening;

use folder::{EXTENSION, Folder};

/// Bytes of chunks that may wait for the disk.
const MAX_BACKLOG: usize = 64 << 20;
const LAST_WRITES: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "recording")]
#[command(next_help_heading = "Recordings")]
pub(crate) struct Args {
    /// Record every room in this folder, for `pincer replay`
    #[arg(long, env = "PINCER_RECORD", value_name = "DIR")]
    record: Option<PathBuf>,

    /// The most that recordings may fill; the oldest are deleted to keep within it
    #[arg(long, env = "PINCER_RECORD_MAX_MIB", value_name = "MIB", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    record_max_mib: u32,
}

/// The way to the thread that writes.
#[derive(Clone)]
pub(crate) struct Recordings {
    /// Bounded by `backlog`.
    jobs: mpsc::Sender<Job>,
    backlog: Arc<AtomicUsize>,
}

/// One room's file, which is closed when this is dropped.
pub(crate) struct RecordingFile {
    recordings: Recordings,
    state: Arc<FileState>,
}

/// What a room shares with the thread.
struct FileState {
    name: String,
    /// Nothing may follow a chunk that was lost.
    has_stopped: AtomicBool,
}

enum Job {
    Write(Arc<FileState>, Chunk),
    Close(Arc<FileState>),
    Tell(mpsc::Sender<()>),
}

impl Recordings {
    pub(crate) fn open(args: Args) -> Result<Option<Self>, String> {
        let Some(path) = args.record else { return Ok(None) };
        let cannot = |error| format!("cannot record in {}: {error}", path.display());
        let folder = Folder::open(&path, u64::from(args.record_max_mib) << 20).map_err(cannot)?;
        let ((jobs, queue), backlog) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
        let recordings = Self { jobs, backlog: backlog.clone() };
        let thread = std::thread::Builder::new().name("pincer-record".into());
        thread.spawn(move || work(folder, queue, &backlog)).map_err(cannot)?;
        Ok(Some(recordings))
    }

    pub(crate) fn create(&self, header: &Header) -> RecordingFile {
        let name = format!("{}-{}.{EXTENSION}", header.opened, header.opening.code);
        let state = Arc::new(FileState { name, has_stopped: AtomicBool::new(false) });
        RecordingFile { recordings: self.clone(), state }
    }

    /// Gives what has been handed over a moment to reach the disk.
    pub(crate) fn wait(&self) {
        let (done, has_finished) = mpsc::channel();
        if self.jobs.send(Job::Tell(done)).is_ok() {
            let _ = has_finished.recv_timeout(LAST_WRITES);
        }
    }
}

impl RecordingFile {
    pub(crate) fn has_stopped(&self) -> bool {
        self.state.has_stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn write(&self, chunks: Vec<Chunk>) {
        for chunk in chunks {
            if self.recordings.backlog.load(Ordering::Relaxed) > MAX_BACKLOG {
                self.state.stop("the disk cannot keep up");
            }
            if !self.has_stopped() {
                self.recordings.backlog.fetch_add(chunk.size(), Ordering::Relaxed);
                let _ = self.recordings.jobs.send(Job::Write(self.state.clone(), chunk));
            }
        }
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        let _ = self.recordings.jobs.send(Job::Close(self.state.clone()));
    }
}

impl FileState {
    fn stop(&self, cause: impl std::fmt::Display) {
        if !self.has_stopped.swap(true, Ordering::Relaxed) {
            tracing::warn!(file = %self.name, %cause, "a recording has stopped early");
        }
    }
}

/// For a room that opens now.
pub(crate) fn header(opening: Opening) -> Header {
    let opened = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Header { version: env!("CARGO_PKG_VERSION").into(), opened, opening }
}

fn work(mut folder: Folder, jobs: mpsc::Receiver<Job>, backlog: &AtomicUsize) {
    for job in jobs {
        match job {
            Job::Write(file, chunk) => {
                if !file.has_stopped.load(Ordering::Relaxed)
                    && let Err(error) = chunk.encode().and_then(|it| folder.append(&file.name, &it))
                {
                    file.stop(error);
                }
                backlog.fetch_sub(chunk.size(), Ordering::Relaxed);
            }
            Job::Close(file) => folder.close(&file.name),
            Job::Tell(done) => drop(done.send(())),
        }
    }
}
