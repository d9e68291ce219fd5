//! The task that writes characters. Batches that wait together share a transaction, so a thousand
//! small rooms cost a few commits and not a thousand.

use std::collections::{BTreeMap, HashMap, HashSet};

use tokio::sync::{mpsc, oneshot};

use crate::database::{Access, Database, Session, bounded, runs, with_rows};
use crate::players::digest;
use crate::{Entry, Epoch, Error, Saved, now, text};

/// Batches in the queue. Further callers wait for a place.
const QUEUE: usize = 4096;
/// Bytes after which a transaction takes on no further batch, so that claims get their turn.
const GROUP_BYTES: usize = 1 << 20;

/// An escaped player id and a slot.
type Key = (String, i64);

struct Row {
    key: Key,
    epoch: Epoch,
    hero: String,
    data: String,
}

struct Job {
    rows: Vec<Row>,
    answer: oneshot::Sender<Result<Saved, Error>>,
}

#[derive(Clone)]
pub(crate) struct Writer(mpsc::Sender<Job>);

impl Writer {
    pub(crate) fn start(database: Database) -> Self {
        let (sender, jobs) = mpsc::channel(QUEUE);
        tokio::spawn(serve(database, jobs));
        Self(sender)
    }

    pub(crate) async fn save(&self, batch: Vec<Entry>) -> Result<Saved, Error> {
        let row = |Entry { player, slot, epoch, save }| {
            let (hero, data) = save.into_columns()?;
            Ok(Row { key: (text::player(&player)?, slot.into()), epoch, hero, data })
        };
        let rows = batch.into_iter().map(row).collect::<Result<Vec<_>, Error>>()?;
        if rows.is_empty() {
            return Ok(Saved::Written { deleted: Vec::new() });
        }
        let stopped = || Error::Unavailable("it is closed".into());
        let (answer, answered) = oneshot::channel();
        bounded(async {
            self.0.send(Job { rows, answer }).await.map_err(|_| stopped())?;
            answered.await.map_err(|_| stopped())?
        })
        .await
    }
}

impl Job {
    fn bytes(&self) -> usize {
        self.rows.iter().map(|row| row.hero.len() + row.data.len()).sum()
    }
}

async fn serve(database: Database, mut jobs: mpsc::Receiver<Job>) {
    let mut revision = 0;
    while let Some(first) = jobs.recv().await {
        let mut bytes = first.bytes();
        let mut group = vec![first];
        while bytes < GROUP_BYTES
            && let Ok(job) = jobs.try_recv()
        {
            bytes += job.bytes();
            group.push(job);
        }
        // After an outage, the queue holds batches whose callers have moved on to newer ones.
        group.retain(|job| !job.answer.is_closed());
        if group.is_empty() {
            continue;
        }
        revision += 1;
        let outcomes: Vec<_> = match bounded(write(&database, &group, revision)).await {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error); group.len()],
        };
        for (job, outcome) in group.into_iter().zip(outcomes) {
            let _ = job.answer.send(outcome);
        }
    }
}

async fn write(database: &Database, group: &[Job], revision: i64) -> Result<Vec<Saved>, Error> {
    let mut session = database.begin(Access::Write).await?;
    let rows: Vec<_> = group.iter().flat_map(|job| &job.rows).collect();
    let ownership = Ownership::lock(database, &mut session, &rows).await?;
    let mut accepted = BTreeMap::new();
    let outcomes = group.iter().map(|job| ownership.judge(&job.rows, &mut accepted)).collect();
    let accepted: Vec<&Row> = accepted.into_values().collect();
    let saved_at = now();
    for run in runs(&accepted) {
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
    session.commit().await?;
    Ok(outcomes)
}

/// Who may write the characters of one transaction.
struct Ownership {
    epochs: HashMap<Key, Epoch>,
    /// The digests of deleted players, among those with no row.
    deleted: HashSet<String>,
}

#[derive(PartialEq)]
enum Standing {
    Current,
    Stale,
    Deleted,
}

impl Ownership {
    /// Reads the epochs, and holds off claims until the transaction ends.
    async fn lock(
        database: &Database,
        session: &mut Session,
        rows: &[&Row],
    ) -> Result<Self, Error> {
        let mut players: Vec<&str> = rows.iter().map(|row| row.key.0.as_str()).collect();
        players.sort_unstable();
        players.dedup();
        let select = "SELECT player, slot, life, turn FROM pincer_characters WHERE player IN";
        let lock = if database.is_postgres { "ORDER BY player, slot FOR UPDATE" } else { "" };
        let mut epochs = HashMap::new();
        for run in runs(&players) {
            let select = with_rows(select, 1, run.len(), lock);
            let select = run.iter().fold(select, |select, player| select.bind(*player));
            for (player, slot, life, turn) in session.rows(select).await? {
                epochs.insert((player, slot), Epoch { life, turn });
            }
        }

        let missing = rows.iter().filter(|row| !epochs.contains_key(&row.key));
        let digests: Vec<_> = missing.map(|row| digest(&row.key.0)).collect();
        let mut deleted = HashSet::new();
        for run in runs(&digests) {
            let select = "SELECT digest FROM pincer_deleted WHERE digest IN";
            let select = run.iter().fold(with_rows(select, 1, run.len(), ""), |s, d| s.bind(d));
            deleted.extend(session.rows(select).await?.into_iter().map(|(digest,)| digest));
        }
        Ok(Self { epochs, deleted })
    }

    fn standing(&self, row: &Row) -> Standing {
        match self.epochs.get(&row.key) {
            Some(&epoch) if epoch == row.epoch => Standing::Current,
            Some(epoch) if epoch.life == row.epoch.life => Standing::Stale,
            // A successor started blank, so nothing that this character gave away can double.
            Some(_) => Standing::Deleted,
            None if row.epoch == Epoch::NEW && !self.deleted.contains(&digest(&row.key.0)) => {
                Standing::Current
            }
            None => Standing::Deleted,
        }
    }

    /// Decides a batch, and adds the rows to write to `accepted`.
    fn judge<'a>(&self, batch: &'a [Row], accepted: &mut BTreeMap<&'a Key, &'a Row>) -> Saved {
        let latest: BTreeMap<_, _> = batch.iter().map(|row| (&row.key, row)).collect();
        let rows = |standing| latest.values().filter(move |row| self.standing(row) == standing);
        let players = |standing| rows(standing).map(|row| text::unescape(&row.key.0)).collect();
        let stale: Vec<String> = players(Standing::Stale);
        if !stale.is_empty() {
            return Saved::Stale { players: stale };
        }
        accepted.extend(rows(Standing::Current).map(|&row| (&row.key, row)));
        Saved::Written { deleted: players(Standing::Deleted) }
    }
}
