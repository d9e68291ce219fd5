//! Puts a running server together from its parts, and stops it.

mod drain;
mod stop;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pincer_node::HostSettings;
use pincer_store::Wanted;
use tokio::net::TcpListener;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::endpoints::Endpoints;
use crate::http::{self, App};
use crate::node::Job;
use crate::recording::Recordings;
use crate::{parties, rooms, storage};

/// How long the first requests wait for stored rooms to come back. Any others follow meanwhile.
const RESTORE_FIRST: Duration = Duration::from_secs(2);

pub(crate) struct Server {
    pub(crate) app: Arc<App>,
    pub(crate) jobs: UnboundedReceiver<Job>,
    pub(crate) rooms: HostSettings,
    pub(crate) recordings: Option<Recordings>,
    pub(crate) endpoints: Arc<Endpoints>,
    /// Where a stop leaves what the database has not taken.
    pub(crate) data_folder: PathBuf,
}

impl Server {
    /// Serves until `stop`, a drain or the loss of the database's file, and says what could not be
    /// saved. It goes on answering while it stops, so that `/readyz` and late joins say so.
    pub(crate) async fn run(self, listener: TcpListener, stop: impl Future) -> Result<(), String> {
        let Self { app, jobs, rooms, recordings, endpoints, data_folder } = self;
        let (node, store, tasks) = (&app.node, &app.admission.store, &app.node.tasks);
        tasks.storage.spawn(storage::write_saves(node.clone(), store.clone()));
        tasks.storage.spawn(storage::tidy(store.clone()));
        let watched = node.clone();
        tokio::spawn(async move { watched.memory.keep_watch().await });
        tokio::spawn(start_jobs(app.clone(), jobs, rooms, recordings, endpoints));
        let restoring = tasks.storage.spawn(app.admission.restorer().restore_all());
        let _ = tokio::time::timeout(RESTORE_FIRST, restoring).await;
        let http = tokio::spawn(http::serve(listener, app.clone()));
        tokio::select! {
            _ = stop => {}
            _ = tasks.storage.spawn(storage::until_file_is_lost(store.clone())) => {
                tracing::error!("the database's file has been deleted or replaced");
            }
            () = drain::until_drained(node) => {}
        }
        stop::stop(node, store, &data_folder, http.abort_handle()).await
    }
}

async fn start_jobs(
    app: Arc<App>,
    mut jobs: UnboundedReceiver<Job>,
    settings: HostSettings,
    recordings: Option<Recordings>,
    endpoints: Arc<Endpoints>,
) {
    let tasks = &app.node.tasks;
    let (reports, waiting) = tokio::sync::mpsc::channel(parties::MAX_WAITING);
    let (store, cluster) = (app.admission.store.clone(), &app.admission.cluster);
    tasks.spawn(&tasks.storage, parties::run(app.node.clone(), store, cluster.clone(), waiting));
    while let Some(job) = jobs.recv().await {
        let (node, store) = (app.node.clone(), app.admission.store.clone());
        match job {
            Job::Open(room) => {
                let cluster = app.admission.cluster.clone();
                tasks.pool.spawn(rooms::run(node, room, settings, recordings.clone(), cluster));
            }
            Job::Restore(code, tell) => {
                let restorer = app.admission.restorer();
                tasks
                    .storage
                    .spawn(async move { tell.send(restorer.wake(Wanted::Code(&code)).await) });
            }
            Job::Load(id) => {
                tasks.storage.spawn(storage::load(node, store, app.admission.cluster.clone(), id));
            }
            Job::Party(from, report) => drop(reports.try_send((from, report))),
            Job::Book(booking) => {
                tasks.storage.spawn(parties::send_away(node, cluster.clone(), booking));
            }
            Job::Release(id, epoch) => {
                tasks.spawn(&tasks.storage, storage::release(store, id, epoch))
            }
            Job::Http(room, call) => {
                tasks.spawn(&tasks.storage, endpoints.clone().serve(node, room, call));
            }
            Job::Relay(relay) => {
                if let Some(cluster) = &app.admission.cluster {
                    cluster.relay(relay);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
