//! The tasks that wait on the database, so that no room does.

pub(crate) mod journal;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{join, join_all, maybe_done};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::Character;
use pincer_store::{Ban, Call, Entry, Epoch, Error, Saved, Store};
use tokio::time::{sleep, timeout};

use crate::desk::{Batch, CharacterId, Lease, Outcome};
use crate::identity::Verified;
use crate::logging::Throttle;
use crate::server::Server;
use crate::session::refusal;

/// Between rounds of writes, so that a stream of leaves shares commits.
const PAUSE: Duration = Duration::from_millis(20);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
/// How long a join waits to hear of a ban. Loading a character asks again, and does insist; so
/// slow storage lets in only spectators, and players who were here a moment ago.
const PATIENCE_FOR_BANS: Duration = Duration::from_secs(1);
/// How long reads wait for other rooms' earlier writes, such as those of a room that sent a party.
const PATIENCE_FOR_WRITES: Duration = Duration::from_millis(500);
const LOOK_FOR_FILE_EVERY: Duration = Duration::from_millis(500);
const RELEASE_CLAIMS_EVERY: Duration = Duration::from_secs(3600);

/// Refuses a player who is banned, if storage says so in time.
pub(crate) async fn check_ban(server: &Server, verified: &Verified) -> Result<(), Refusal> {
    if verified.is_new {
        return Ok(());
    }
    match timeout(PATIENCE_FOR_BANS, server.store().ban_of(&verified.player)).await {
        Ok(Ok(Some(ban))) => Err(refusal_for(ban)),
        _ => Ok(()),
    }
}

/// Claims a character, and tells the desk.
pub(crate) async fn load(server: Arc<Server>, id: CharacterId) {
    let lease = claim(&server, &id).await.unwrap_or_else(|error| {
        server.metrics.load_failures.inc();
        // An outage fails every join alike, but each unreadable character is news.
        static OUTAGES: Throttle = Throttle::new();
        if !error.is_transient() || OUTAGES.is_due() {
            let (player, error) = (&*id.player, error.to_string());
            tracing::warn!(player, error, "cannot load a character");
        }
        Err(refusal(ErrorCode::SaveUnavailable))
    });
    server.at_desk(|desk, now| desk.loaded(&id, lease, now));
}

/// If this fails, [`release_abandoned_claims`] sees to it.
pub(crate) async fn release(store: Store, id: CharacterId, epoch: Epoch) {
    let _ = store.release(&id.player, id.slot, epoch).await;
}

/// Runs for as long as the process lives.
pub(crate) async fn release_abandoned_claims(store: Store) {
    loop {
        let _ = store.release_abandoned().await;
        sleep(RELEASE_CLAIMS_EVERY).await;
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
    Refusal::new(ErrorCode::Banned, reason.unwrap_or("you are banned from this server".into()))
}

/// Writes what the desk's ledger holds, for as long as the process lives.
pub(crate) async fn write_saves(server: Arc<Server>) {
    let mut is_failing = false;
    loop {
        let batches = server.at_desk(|desk, _| desk.begin_round());
        if batches.is_empty() {
            server.until_there_are_saves().await;
            continue;
        }
        let began = Instant::now();
        let outcomes = run_round(&server, batches).await;
        server.metrics.save_seconds.observe(began.elapsed().as_secs_f64());

        let outage =
            outcomes.iter().find_map(|(_, it)| it.as_ref().err().filter(|it| it.is_transient()));
        match (outage, is_failing) {
            (Some(error), false) => {
                tracing::error!(
                    error = error.to_string(),
                    "cannot save; play goes on, and saves wait"
                );
            }
            (None, true) => tracing::info!("saving works again"),
            _ => {}
        }
        is_failing = outage.is_some();
        server.at_desk(|desk, now| {
            let tally = desk.end_round(outcomes, now);
            server.metrics.rollbacks.inc_by(tally.rollbacks);
            server.metrics.store_requests.inc_by(tally.answers);
            server.metrics.store_request_failures.inc_by(tally.failed_answers);
        });
        sleep(if is_failing { PAUSE_AFTER_FAILURE } else { PAUSE }).await;
    }
}

async fn run_round(server: &Server, batches: Vec<Batch>) -> Vec<(Batch, Outcome)> {
    let run = |batches: Vec<_>| join_all(batches.into_iter().map(|batch| write(server, batch)));
    let (reads, writes) = batches.into_iter().partition(Batch::only_reads);
    let mut writes = pin!(maybe_done(run(writes)));
    let _ = timeout(PATIENCE_FOR_WRITES, &mut writes).await;
    let ((), reads) = join(&mut writes, run(reads)).await;
    writes.take_output().into_iter().flatten().chain(reads).collect()
}

async fn claim(server: &Server, id: &CharacterId) -> Result<Result<Lease, Refusal>, Error> {
    let store = server.store();
    if let Some(ban) = store.ban_of(&id.player).await? {
        return Ok(Err(refusal_for(ban)));
    }
    if let Some(cluster) = &server.cluster
        && let Err(why) = cluster.take_player(&id.player).await
    {
        return Ok(Err(why));
    }
    claim_character(store, id).await.map(Ok)
}

pub(crate) async fn claim_character(store: &Store, id: &CharacterId) -> Result<Lease, Error> {
    let claim = store.claim(&id.player, id.slot).await?;
    let character =
        claim.saved.map(|pincer_store::Save { name, class, map, at, fallbacks, data }| Character {
            name,
            class,
            map,
            at,
            fallbacks,
            data,
        });
    Ok(Lease::new(claim.epoch, character))
}

pub(crate) async fn save_batch(store: &Store, batch: &Batch) -> Outcome {
    let saves = batch.saves.iter();
    let entries = saves.map(|(id, save)| entry(&id.player, id.slot, save.epoch, &save.character));
    let calls =
        batch.calls.iter().map(|it| Call { number: it.number, request: it.request.clone() });
    let (entries, calls) = (entries.collect(), calls.collect());
    store.save(pincer_store::Batch { entries, calls, answered: batch.answered }).await
}

fn entry(player: &str, slot: u8, epoch: Epoch, character: &Character) -> Entry {
    let Character { name, class, map, at, fallbacks, data } = character.clone();
    let save = pincer_store::Save { name, class, map, at, fallbacks, data };
    Entry { player: player.to_owned(), slot, epoch, save }
}

async fn write(server: &Server, batch: Batch) -> (Batch, Outcome) {
    let outcome = save_batch(server.store(), &batch).await;
    let metrics = &server.metrics;
    match &outcome {
        Ok(Saved::Written { deleted, .. }) => {
            metrics.saves.inc_by(batch.saves.len().saturating_sub(deleted.len()) as u64);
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
    (batch, outcome)
}
