//! The task that writes batches. Those that wait together share a transaction, so a thousand
//! small rooms cost a few commits and not a thousand.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use pincer_records::{Batch, Call, Replied, Saved, StoredRoom};
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::calls::{self, Caller};
use crate::database::{Access, Database, Session, bounded, now, runs, with_rows, within};
use crate::deliveries::Deliveries;
use crate::ownership::{Ownership, Row};
use crate::{Error, TIMEOUT, room_rows};

/// Batches in the queue. Further callers wait for a place.
const QUEUE: usize = 4096;
/// Bytes after which a transaction takes on no further batch, so that claims get their turn.
const GROUP_BYTES: usize = 1 << 20;
/// Batches that only read, at one time, so that scripts leave connections free for saves.
const READERS: usize = 4;

/// A batch whose characters have been checked.
struct Job {
    rows: Vec<Row>,
    calls: Vec<Call>,
    rooms: Vec<StoredRoom>,
    answered: u64,
}

type Answer = oneshot::Sender<Result<Saved, Error>>;

#[derive(Clone)]
pub(crate) struct Writer {
    database: Database,
    jobs: mpsc::Sender<(Job, Answer)>,
    readers: Arc<Semaphore>,
}

impl Writer {
    pub(crate) fn start(database: Database, run: String) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE);
        tokio::spawn(serve(database.clone(), Caller { run, scored_at: 0 }, queue));
        Self { database, jobs, readers: Arc::new(Semaphore::new(READERS)) }
    }

    pub(crate) async fn save(&self, batch: Batch) -> Result<Saved, Error> {
        let job = Job::new(batch)?;
        if job.only_reads() {
            let replies = bounded(self.read(&job.calls)).await?;
            return Ok(Saved::Written { deleted: Vec::new(), replies });
        }
        let stopped = || Error::Unavailable("it is closed".into());
        let (answer, answered) = oneshot::channel();
        within(timeout_for(job.bytes()), async {
            self.jobs.send((job, answer)).await.map_err(|_| stopped())?;
            answered.await.map_err(|_| stopped())?
        })
        .await
    }

    pub(crate) async fn save_for(&self, run: &str, batch: Batch) -> Result<Saved, Error> {
        let (job, mut caller) = (Job::new(batch)?, Caller { run: run.into(), scored_at: 0 });
        let limit = timeout_for(job.bytes());
        let outcomes = within(limit, write(&self.database, &mut caller, &[job], i64::MAX)).await;
        Ok(outcomes?.remove(0))
    }

    async fn read(&self, calls: &[Call]) -> Result<Vec<Replied>, Error> {
        let _turn = self.readers.acquire().await;
        let mut session = self.database.begin(Access::Snapshot).await?;
        let replies = calls::read(&mut session, calls).await?;
        session.commit().await?;
        Ok(replies)
    }
}

impl Job {
    fn new(Batch { entries, calls, rooms, answered }: Batch) -> Result<Self, Error> {
        let rows = entries.into_iter().map(Row::new).collect::<Result<_, _>>()?;
        Ok(Self { rows, calls, rooms, answered })
    }

    fn only_reads(&self) -> bool {
        let has_writes = self.calls.iter().any(|call| call.request.is_write());
        self.rows.is_empty() && self.rooms.is_empty() && !has_writes
    }

    fn bytes(&self) -> usize {
        let rows = self.rows.iter().map(|row| row.hero.len() + row.data.len());
        let images = self.rooms.iter().map(|room| room.image.len());
        rows.chain(images).chain(self.calls.iter().map(|call| call.request.bytes())).sum()
    }
}

/// A batch cannot be split. One that grew during an outage must have the time that it needs, or
/// it would never be written.
fn timeout_for(bytes: usize) -> Duration {
    TIMEOUT * (1 + bytes / (2 * GROUP_BYTES)) as u32
}

async fn serve(database: Database, mut caller: Caller, mut queue: mpsc::Receiver<(Job, Answer)>) {
    let mut revision = 0;
    while let Some(first) = queue.recv().await {
        let mut bytes = first.0.bytes();
        let mut group = vec![first];
        while bytes < GROUP_BYTES
            && let Ok(next) = queue.try_recv()
        {
            bytes += next.0.bytes();
            group.push(next);
        }
        // After an outage, the queue holds batches whose callers have moved on to newer ones.
        group.retain(|(_, answer)| !answer.is_closed());
        if group.is_empty() {
            continue;
        }
        let (jobs, answers): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        revision += 1;
        let written = within(timeout_for(bytes), write(&database, &mut caller, &jobs, revision));
        let outcomes: Vec<_> = match written.await {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error); jobs.len()],
        };
        for (answer, outcome) in answers.into_iter().zip(outcomes) {
            let _ = answer.send(outcome);
        }
    }
}

async fn write(
    database: &Database,
    caller: &mut Caller,
    jobs: &[Job],
    revision: i64,
) -> Result<Vec<Saved>, Error> {
    let mut session = database.begin(Access::Write).await?;
    let rows: Vec<_> = jobs.iter().flat_map(|job| &job.rows).collect();
    let ownership = Ownership::lock(database, &mut session, &rows).await?;
    let mut accepted = BTreeMap::new();
    let calls = Vec::from_iter(jobs.iter().flat_map(|job| &job.calls));
    let mut deliveries = Deliveries::lock(database, &mut session, &caller.run, &calls).await?;
    let mut outcomes = Vec::new();
    for job in jobs {
        outcomes.push(deliveries.judge(&job.calls, || ownership.judge(&job.rows, &mut accepted)));
    }
    deliveries.write(&mut session).await?;
    write_rows(&mut session, &Vec::from_iter(accepted.into_values()), revision).await?;

    let mut written = Vec::new();
    for (job, outcome) in jobs.iter().zip(&mut outcomes) {
        if let Saved::Written { deleted, replies } = outcome {
            for room in &job.rooms {
                room_rows::write(&mut session, room, deleted).await?;
            }
            written.push((&job.calls, replies));
        }
    }
    let calls = Vec::from_iter(written.iter().flat_map(|&(calls, _)| calls));
    let answered = jobs.iter().map(|job| job.answered).min().unwrap_or_default();
    let mut all_replies = caller.call(&mut session, &calls, answered).await?.into_iter();
    for (calls, replies) in written {
        replies.extend(all_replies.by_ref().take(calls.len()));
    }
    session.commit().await?;
    Ok(outcomes)
}

async fn write_rows(session: &mut Session, rows: &[&Row], revision: i64) -> Result<(), Error> {
    let saved_at = now();
    for run in runs(rows) {
        // The condition guards rows that did not exist to be locked, and against late commits.
        let mut upsert = with_rows(
            "INSERT INTO pincer_characters VALUES",
            run.len(),
            8,
            "ON CONFLICT (player, slot) DO UPDATE SET revision = excluded.revision, \
             saved_at = excluded.saved_at, hero = excluded.hero, data = excluded.data \
             WHERE pincer_characters.life = excluded.life \
             AND pincer_characters.turn = excluded.turn \
             AND pincer_characters.revision <= excluded.revision",
        );
        for Row { key: (player, slot), epoch, hero, data } in run {
            upsert = upsert.bind(player).bind(slot).bind(epoch.life).bind(epoch.turn);
            upsert = upsert.bind(revision).bind(saved_at).bind(hero).bind(data);
        }
        session.run(upsert).await?;
    }
    Ok(())
}
