//! How the server stops.

use std::path::Path;

use pincer_store::{Store, journal};
use tokio::task::AbortHandle;
use tokio::time::{Instant, timeout_at};

use crate::node::Node;

/// Ends the rooms and saves them, and says what could not be saved.
pub(super) async fn stop(
    node: &Node,
    store: &Store,
    data_folder: &Path,
    http: AbortHandle,
) -> Result<(), String> {
    let (tasks, rollbacks) = (&node.tasks, node.metrics.rollbacks.get());
    node.stop();
    let deadline = tasks.stop_deadline(1.0).expect("the stop has begun").into();
    tasks.rooms.close();
    tasks.others.close();
    let everything = async {
        tasks.rooms.wait().await;
        node.until_saves_settle().await;
        tasks.others.wait().await;
    };
    if timeout_at(deadline, everything).await.is_err() {
        tracing::warn!(tasks = tasks.others.len(), "stopped before everything had ended");
    }
    http.abort();

    let rooms = tasks.rooms.len() as u64 + node.metrics.rollbacks.get() - rollbacks;
    let unsaved_rooms = (rooms > 0).then(|| format!("stopped without saving some rooms: {rooms}"));
    let faults = [
        keep_the_rest(node, store, data_folder),
        close_store(store, deadline).await,
        unsaved_rooms,
    ];
    match Vec::from_iter(faults.into_iter().flatten()).join("; ") {
        faults if faults.is_empty() => Ok(()),
        faults => Err(faults),
    }
}

/// Puts what the database has not taken in a journal, and tells of it.
fn keep_the_rest(node: &Node, store: &Store, folder: &Path) -> Option<String> {
    let batches = node.update(|matchmaker, _| matchmaker.close_save_queue());
    let batches = Some(Vec::from_iter(batches.iter().map(|it| it.transaction())))
        .filter(|it| !it.is_empty())?;
    let saves: usize = batches.iter().map(|batch| batch.entries.len()).sum();
    let writes: usize = batches.iter().map(|batch| batch.calls.len()).sum();
    let fate = match journal::keep(folder, store, &batches) {
        Ok(file) => format!("they are in {}, for the next start to write", file.display()),
        Err(cause) => format!("they are lost: {}: {cause}", folder.display()),
    };
    let rooms = match batches.iter().map(|batch| batch.rooms.len()).sum() {
        0_usize => String::new(),
        rooms => format!("{rooms} rooms, "),
    };
    Some(format!(
        "the database did not take {rooms}{saves} saves and {writes} store writes; {fate}"
    ))
}

/// Closes the database, and tells of it if its file was lost.
async fn close_store(store: &Store, deadline: Instant) -> Option<String> {
    let Some(path) = store.lost_file() else {
        let _ = timeout_at(deadline, store.close()).await;
        return None;
    };
    // However long it takes: the only copy ends with the process.
    let fate = match store.rescue().await {
        Ok(copy) => format!("all that it held is now in {}", copy.display()),
        Err(cause) => format!("what it held is lost: {cause}"),
    };
    Some(format!("{} was deleted or replaced while in use; {fate}", path.display()))
}
