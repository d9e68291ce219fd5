//! The tasks that wait on the database, so that no room does.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{join, join_all, maybe_done};
use pincer_node::{Batch, CharacterId, Outcome, refusal};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::{Ban, Claim, Epoch, Error, Saved, Store};
use tokio::time::{sleep, timeout};

use crate::cluster::Cluster;
use crate::identity::Verified;
use crate::logging::Throttle;
use crate::metrics::Metrics;
use crate::node::Node;

/// Between rounds of writes, so that a stream of leaves shares commits.
const PAUSE: Duration = Duration::from_millis(20);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
/// How long a player waits to hear of a ban. Loading its character asks again, and does insist.
const PATIENCE_FOR_BANS: Duration = Duration::from_secs(1);
/// How long reads wait for other rooms' earlier writes, such as those of a room that sent a party.
const PATIENCE_FOR_WRITES: Duration = Duration::from_millis(500);
const LOOK_FOR_FILE_EVERY: Duration = Duration::from_millis(500);
const TIDY_EVERY: Duration = Duration::from_secs(3600);

/// Refuses a player who is banned, or of whom storage cannot say.
pub(crate) async fn check_ban(store: &Store, verified: &Verified) -> Result<(), Refusal> {
    if verified.is_new {
        return Ok(());
    }
    let ban = store.ban_of(&verified.player).await;
    ban.map_err(|_| refusal(ErrorCode::SaveUnavailable))?.map(refusal_for).map_or(Ok(()), Err)
}

/// Refuses only for a ban, so that a player whose hero is here can rejoin during an outage.
pub(crate) async fn check_ban_best_effort(
    store: &Store,
    verified: &Verified,
) -> Result<(), Refusal> {
    match timeout(PATIENCE_FOR_BANS, check_ban(store, verified)).await {
        Ok(Err(why)) if why.code == ErrorCode::Banned => Err(why),
        _ => Ok(()),
    }
}

/// Claims a character, and tells the matchmaker.
pub(crate) async fn load(
    node: Arc<Node>,
    store: Store,
    cluster: Option<Arc<Cluster>>,
    id: CharacterId,
) {
    let claim = claim(&store, cluster.as_deref(), &id).await.unwrap_or_else(|error| {
        node.metrics.load_failures.inc();
        // An outage fails every join alike, but each unreadable character is news.
        static OUTAGES: Throttle = Throttle::new();
        if !error.is_transient() || OUTAGES.is_due() {
            let (player, error) = (&*id.player, error.to_string());
            tracing::warn!(player, error, "cannot load a character");
        }
        Err(refusal(ErrorCode::SaveUnavailable))
    });
    node.update(|matchmaker, now| matchmaker.loaded(&id, claim, now));
}

/// If this fails, [`tidy`] sees to it.
pub(crate) async fn release(store: Store, id: CharacterId, epoch: Epoch) {
    let _ = store.release(&id.player, id.slot, epoch).await;
}

/// Removes abandoned claims and expired rooms, for as long as the process lives.
pub(crate) async fn tidy(store: Store) {
    loop {
        let _ = store.release_abandoned().await;
        let _ = store.expire_rooms().await;
        let _ = store.forget_taken_mail().await;
        sleep(TIDY_EVERY).await;
    }
}

/// Waits until the database's file has been deleted or replaced.
pub(crate) async fn until_file_is_lost(store: Store) {
    while store.lost_file().is_none() {
        sleep(LOOK_FOR_FILE_EVERY).await;
    }
}

fn refusal_for(ban: Ban) -> Refusal {
    let reason = Some(ban.reason).filter(|reason| !reason.is_empty());
    let reason = reason.unwrap_or("you are banned from this server".into());
    Refusal::new(ErrorCode::Banned, reason).until(ban.ends_at)
}

/// Writes what the save queue holds, for as long as the process lives.
pub(crate) async fn write_saves(node: Arc<Node>, store: Store) {
    let mut is_failing = false;
    loop {
        let batches = node.update(|matchmaker, _| matchmaker.begin_round());
        if batches.is_empty() {
            node.has_saves.notified().await;
            continue;
        }
        let began = Instant::now();
        let outcomes = run_round(&store, &node.metrics, batches).await;
        node.metrics.save_seconds.observe(began.elapsed().as_secs_f64());

        let outage =
            outcomes.iter().find_map(|(_, it)| it.as_ref().err().filter(|it| it.is_transient));
        match (outage, is_failing) {
            (Some(error), false) => {
                tracing::error!(error = error.message, "cannot save; play goes on, and saves wait");
            }
            (None, true) => tracing::info!("saving works again"),
            _ => {}
        }
        is_failing = outage.is_some();
        node.update(|matchmaker, now| {
            let stats = matchmaker.end_round(outcomes, now);
            node.metrics.rollbacks.inc_by(stats.rollbacks);
            node.metrics.store_requests.inc_by(stats.answers);
            node.metrics.store_request_failures.inc_by(stats.failed_answers);
        });
        sleep(if is_failing { PAUSE_AFTER_FAILURE } else { PAUSE }).await;
    }
}

async fn run_round(store: &Store, metrics: &Metrics, batches: Vec<Batch>) -> Vec<(Batch, Outcome)> {
    let run =
        |batches: Vec<_>| join_all(batches.into_iter().map(|batch| write(store, metrics, batch)));
    let (reads, writes) = batches.into_iter().partition(Batch::only_reads);
    let mut writes = pin!(maybe_done(run(writes)));
    let _ = timeout(PATIENCE_FOR_WRITES, &mut writes).await;
    let ((), reads) = join(&mut writes, run(reads)).await;
    writes.take_output().into_iter().flatten().chain(reads).collect()
}

async fn claim(
    store: &Store,
    cluster: Option<&Cluster>,
    id: &CharacterId,
) -> Result<Result<Claim, Refusal>, Error> {
    if let Some(ban) = store.ban_of(&id.player).await? {
        return Ok(Err(refusal_for(ban)));
    }
    if let Some(cluster) = cluster
        && let Err(why) = cluster.take_player(&id.player).await
    {
        return Ok(Err(why));
    }
    match store.claim(&id.player, id.slot).await {
        Err(Error::Refused(why)) => Ok(Err(Refusal::new(ErrorCode::BadToken, why))),
        claim => claim.map(Ok),
    }
}

async fn write(store: &Store, metrics: &Metrics, batch: Batch) -> (Batch, Outcome) {
    let transaction = batch.transaction();
    let saves = transaction.entries.len();
    let outcome = store.save(transaction).await;
    match &outcome {
        Ok(Saved::Written { deleted, .. }) => {
            metrics.saves.inc_by(saves.saturating_sub(deleted.len()) as u64);
        }
        Ok(Saved::Stale { players }) => {
            metrics.stale_saves.inc_by(players.len() as u64);
            tracing::warn!(?players, "another server has claimed characters that are here");
        }
        Err(error) => {
            metrics.save_failures.inc();
            if !error.is_transient() {
                tracing::error!(error = error.to_string(), "storage refuses a room's saves");
            }
        }
    }
    (batch, outcome.map_err(Into::into))
}
