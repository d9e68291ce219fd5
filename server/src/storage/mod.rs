//! The tasks that wait on the database, so that no room does.

pub(crate) mod requests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::Character;
use pincer_store::{Ban, Entry, Error, Saved, Store};
use tokio::time::{sleep, timeout};

pub(crate) use requests::{MAX_RUNNING_REQUESTS, Requests};

use crate::desk::{Batch, CharacterId, Lease, Outcome, Save};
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
        let outcomes = join_all(batches.into_iter().map(|batch| write(&server, batch))).await;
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
            server.metrics.rollbacks.inc_by(desk.end_round(outcomes, now) as u64);
        });
        sleep(if is_failing { PAUSE_AFTER_FAILURE } else { PAUSE }).await;
    }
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
    let character = claim.saved.map(|pincer_store::Save { name, class, map, at, data }| {
        Character { name, class, map, at, data }
    });
    Ok(Lease::new(claim.epoch, character))
}

pub(crate) async fn save_batch(store: &Store, batch: &Batch) -> Outcome {
    let entry = |(id, Save { epoch, character, .. }): &(CharacterId, Save)| {
        let Character { name, class, map, at, data } = Character::clone(character);
        let save = pincer_store::Save { name, class, map, at, data };
        Entry { player: id.player.to_string(), slot: id.slot, epoch: *epoch, save }
    };
    store.save(batch.iter().map(entry).collect()).await
}

async fn write(server: &Server, batch: Batch) -> (Batch, Outcome) {
    let outcome = save_batch(server.store(), &batch).await;
    let metrics = &server.metrics;
    match &outcome {
        Ok(Saved::Written { deleted }) => {
            metrics.saves.inc_by(batch.len().saturating_sub(deleted.len()) as u64);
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
