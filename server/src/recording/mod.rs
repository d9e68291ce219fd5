//! `--record`: rooms hand chunks to one thread, which compresses and writes them.
//!
//! A room never waits for it. If the disk is slow or full, a recording ends and its room goes on.

mod shelf;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use clap::value_parser;
use pincer_replay::{Chunk, Header, Recorder};
use pincer_room::{Blueprint, Command, Opening, Room, Tick};

use shelf::{EXTENSION, Shelf};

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
pub(crate) struct Studio {
    /// Bounded by `backlog`.
    jobs: mpsc::Sender<Job>,
    backlog: Arc<AtomicUsize>,
}

/// One room's recording, which ends when this is dropped.
pub(crate) struct Tape {
    studio: Studio,
    reel: Arc<Reel>,
    recorder: Recorder,
}

/// What a tape shares with the thread.
struct Reel {
    file_name: String,
    /// Nothing may follow a chunk that was lost.
    has_stopped: AtomicBool,
}

enum Job {
    Write(Arc<Reel>, Chunk),
    Close(Arc<Reel>),
    Tell(mpsc::Sender<()>),
}

impl Studio {
    pub(crate) fn open(args: Args) -> Result<Option<Self>, String> {
        let Some(folder) = args.record else { return Ok(None) };
        let cannot = |error| format!("cannot record in {}: {error}", folder.display());
        let shelf = Shelf::open(&folder, u64::from(args.record_max_mib) << 20).map_err(cannot)?;
        let ((jobs, queue), backlog) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
        let studio = Self { jobs, backlog: backlog.clone() };
        let thread = std::thread::Builder::new().name("pincer-record".into());
        thread.spawn(move || work(shelf, queue, &backlog)).map_err(cannot)?;
        Ok(Some(studio))
    }

    /// `room` must have been given nothing yet.
    pub(crate) fn tape(&self, room: &mut Room, opening: Opening) -> Tape {
        let opened = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let file_name = format!("{opened}-{}.{EXTENSION}", opening.code);
        let header = Header { version: env!("CARGO_PKG_VERSION").into(), opened, opening };
        let reel = Arc::new(Reel { file_name, has_stopped: AtomicBool::new(false) });
        Tape { studio: self.clone(), reel, recorder: Recorder::start(room, &header) }
    }

    /// Gives what has been handed over a moment to reach the disk.
    pub(crate) fn wait(&self) {
        let (done, has_finished) = mpsc::channel();
        if self.jobs.send(Job::Tell(done)).is_ok() {
            let _ = has_finished.recv_timeout(LAST_WRITES);
        }
    }
}

impl Tape {
    pub(crate) fn has_stopped(&self) -> bool {
        self.reel.has_stopped.load(Ordering::Relaxed)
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
            if self.studio.backlog.load(Ordering::Relaxed) > MAX_BACKLOG {
                self.reel.stop("the disk cannot keep up");
            }
            if !self.has_stopped() {
                self.studio.backlog.fetch_add(chunk.size(), Ordering::Relaxed);
                let _ = self.studio.jobs.send(Job::Write(self.reel.clone(), chunk));
            }
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.recorder.finish();
        self.hand_over();
        let _ = self.studio.jobs.send(Job::Close(self.reel.clone()));
    }
}

impl Reel {
    fn stop(&self, cause: impl std::fmt::Display) {
        if !self.has_stopped.swap(true, Ordering::Relaxed) {
            tracing::warn!(file = %self.file_name, %cause, "a recording has stopped early");
        }
    }
}

fn work(mut shelf: Shelf, jobs: mpsc::Receiver<Job>, backlog: &AtomicUsize) {
    for job in jobs {
        match job {
            Job::Write(reel, chunk) => {
                if !reel.has_stopped.load(Ordering::Relaxed)
                    && let Err(error) =
                        chunk.encode().and_then(|it| shelf.append(&reel.file_name, &it))
                {
                    reel.stop(error);
                }
                backlog.fetch_sub(chunk.size(), Ordering::Relaxed);
            }
            Job::Close(reel) => shelf.close(&reel.file_name),
            Job::Tell(done) => drop(done.send(())),
        }
    }
}
