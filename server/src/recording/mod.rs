//! `--record`: rooms hand chunks to one thread, which compresses and writes them.
//!
//! A room never waits for it. If the disk is slow or full, a recording ends and its room goes on.

mod folder;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use clap::value_parser;
use pincer_replay::{Chunk, Header, Recorder};
use pincer_room::{Blueprint, Command, Opening, Room, Tick};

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

/// One room's recording, which ends when this is dropped.
pub(crate) struct RoomRecording {
    recordings: Recordings,
    output: Arc<Output>,
    recorder: Recorder,
}

/// What a recording shares with the thread.
struct Output {
    file_name: String,
    /// Nothing may follow a chunk that was lost.
    has_stopped: AtomicBool,
}

enum Job {
    Write(Arc<Output>, Chunk),
    Close(Arc<Output>),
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

    /// `room` must have been given nothing yet.
    pub(crate) fn begin(&self, room: &mut Room, opening: Opening) -> RoomRecording {
        let opened = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let file_name = format!("{opened}-{}.{EXTENSION}", opening.code);
        let header = Header { version: env!("CARGO_PKG_VERSION").into(), opened, opening };
        let output = Arc::new(Output { file_name, has_stopped: AtomicBool::new(false) });
        RoomRecording { recordings: self.clone(), output, recorder: Recorder::start(room, &header) }
    }

    /// Gives what has been handed over a moment to reach the disk.
    pub(crate) fn wait(&self) {
        let (done, has_finished) = mpsc::channel();
        if self.jobs.send(Job::Tell(done)).is_ok() {
            let _ = has_finished.recv_timeout(LAST_WRITES);
        }
    }
}

impl RoomRecording {
    pub(crate) fn has_stopped(&self) -> bool {
        self.output.has_stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn note_command(&mut self, room: &Room, command: &Command) {
        self.recorder.note_command(room, command);
    }

    pub(crate) fn note_reload(&mut self, game: &Blueprint) {
        self.recorder.note_game(game);
    }

    pub(crate) fn note_tick(&mut self, room: &Room, tick: &Tick) {
        self.recorder.note_tick(room, tick);
        self.hand_over();
    }

    fn hand_over(&mut self) {
        for chunk in self.recorder.take_chunks() {
            if self.recordings.backlog.load(Ordering::Relaxed) > MAX_BACKLOG {
                self.output.stop("the disk cannot keep up");
            }
            if !self.has_stopped() {
                self.recordings.backlog.fetch_add(chunk.size(), Ordering::Relaxed);
                let _ = self.recordings.jobs.send(Job::Write(self.output.clone(), chunk));
            }
        }
    }
}

impl Drop for RoomRecording {
    fn drop(&mut self) {
        self.recorder.finish();
        self.hand_over();
        let _ = self.recordings.jobs.send(Job::Close(self.output.clone()));
    }
}

impl Output {
    fn stop(&self, cause: impl std::fmt::Display) {
        if !self.has_stopped.swap(true, Ordering::Relaxed) {
            tracing::warn!(file = %self.file_name, %cause, "a recording has stopped early");
        }
    }
}

fn work(mut folder: Folder, jobs: mpsc::Receiver<Job>, backlog: &AtomicUsize) {
    for job in jobs {
        match job {
            Job::Write(output, chunk) => {
                if !output.has_stopped.load(Ordering::Relaxed)
                    && let Err(error) =
                        chunk.encode().and_then(|it| folder.append(&output.file_name, &it))
                {
                    output.stop(error);
                }
                backlog.fetch_sub(chunk.size(), Ordering::Relaxed);
            }
            Job::Close(output) => folder.close(&output.file_name),
            Job::Tell(done) => drop(done.send(())),
        }
    }
}
