//! Letting rooms finish before a stop.

use std::time::{Duration, Instant};

use pincer_node::Matchmaker;
use tokio::time::sleep;

use crate::node::Node;

const POLL: Duration = Duration::from_millis(50);

/// Returns once the node has been told to drain, and a stop would end nobody's run or is due.
pub(super) async fn until_drained(node: &Node) {
    node.tasks.until_draining().await;
    while node.tasks.drain_deadline() > Some(Instant::now())
        && node.read(Matchmaker::has_unfinished_rooms)
    {
        sleep(POLL).await;
    }
}
