//! What nodes say to each other. A node ignores a message that it does not know, so that a later
//! release can add more.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pincer_cluster::Node as Peer;
use pincer_node::parties::Report;
use pincer_node::{Relay, refusal};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::rooms::{Answer, Question};
use super::{Cluster, lock, unavailable, unique_id};
use crate::node::Job;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);
const SAVE_POLL: Duration = Duration::from_millis(10);

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message {
    /// The player is joining elsewhere. The answer is that a heartbeat releases it.
    LetGo {
        player: String,
    },
    Kick {
        player: String,
        why: Refusal,
    },
    /// Does nothing. That it can be posted shows that some node has a player.
    Probe,
    Announce {
        text: String,
    },
    Relay {
        relay: Relay,
    },
    /// For the coordinator.
    Parties {
        from: String,
        reports: Vec<Report>,
    },
    Question {
        from: String,
        id: String,
        question: Question,
    },
    Answer {
        id: String,
        answer: Answer,
    },
}

impl Message {
    pub(super) fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// Those that wait for an answer, by id.
pub(super) type Questions = Mutex<HashMap<String, oneshot::Sender<Answer>>>;

impl Cluster {
    /// Has the other nodes tell everyone in their rooms.
    pub(crate) fn announce(self: &Arc<Self>, text: &str) {
        let (cluster, message) = (self.clone(), Message::Announce { text: text.into() });
        self.node.tasks.spawn(&self.node.tasks.storage, async move {
            if let Err(error) = cluster.directory.broadcast(&message.to_json()).await {
                tracing::warn!(error = error.to_string(), "cannot tell the other nodes");
            }
        });
    }

    /// Has the node that has a player remove it, and says whether there is such a node.
    pub(crate) async fn kick(&self, player: &str, why: Refusal) -> bool {
        let message = Message::Kick { player: player.into(), why }.to_json();
        self.directory.send_to_holder(player, &message).await.unwrap_or_else(|error| {
            tracing::warn!(error = error.to_string(), "cannot kick a player on another node");
            false
        })
    }

    /// Whether another node has a player, or Redis cannot say.
    pub(crate) async fn may_have(&self, player: &str) -> bool {
        self.directory.send_to_holder(player, &Message::Probe.to_json()).await.unwrap_or(true)
    }

    pub(super) async fn ask(&self, peer: &Peer, question: Question) -> Answer {
        let (id, from) = (unique_id(), self.node_id().to_owned());
        let (sender, answer) = oneshot::channel();
        {
            let mut questions = lock(&self.questions);
            questions.retain(|_, asker| !asker.is_closed());
            questions.insert(id.clone(), sender);
        }
        let message = Message::Question { from, id, question }.to_json();
        self.directory.send(&peer.id, &message).await.map_err(unavailable)?;
        let answer = timeout(ANSWER_TIMEOUT, answer).await.ok().and_then(Result::ok);
        let late = || Refusal::new(ErrorCode::Timeout, "another server did not answer; try again");
        answer.ok_or_else(late)?
    }

    /// Acts on this node's messages, for ever.
    pub(super) async fn receive(self: &Arc<Self>) {
        let mut inbox = self.directory.inbox();
        loop {
            // The heartbeat reports an outage.
            let Ok(messages) = inbox.receive().await else {
                sleep(self.directory.period()).await;
                continue;
            };
            for message in messages.iter().filter_map(|json| serde_json::from_str(json).ok()) {
                self.act(message);
            }
        }
    }

    fn act(self: &Arc<Self>, message: Message) {
        match message {
            Message::LetGo { player } => {
                self.node.update(|matchmaker, now| {
                    matchmaker.kick(&player, refusal(ErrorCode::Replaced), now)
                });
                tokio::spawn(self.clone().hurry_once_saved(player));
            }
            Message::Kick { player, why } => {
                self.node.update(|matchmaker, now| matchmaker.kick(&player, why, now));
            }
            Message::Probe => {}
            Message::Announce { text } => {
                self.node.update(|matchmaker, _| matchmaker.announce(&text))
            }
            Message::Relay { relay } => {
                self.node.update(|matchmaker, _| matchmaker.relay_here(&relay));
            }
            Message::Parties { from, reports } => {
                let from = Arc::<str>::from(from);
                reports
                    .into_iter()
                    .for_each(|it| self.node.start(Job::Party(Some(from.clone()), it)));
            }
            Message::Question { from, id, question } => {
                let cluster = self.clone();
                tokio::spawn(async move {
                    let answer = cluster.answer(question).await;
                    // If this is lost, the asker times out.
                    let _ = cluster
                        .directory
                        .send(&from, &Message::Answer { id, answer }.to_json())
                        .await;
                });
            }
            Message::Answer { id, answer } => {
                if let Some(asker) = lock(&self.questions).remove(&id) {
                    let _ = asker.send(answer);
                }
            }
        }
    }

    /// A save that takes longer than a period is left to the ordinary heartbeats.
    async fn hurry_once_saved(self: Arc<Self>, player: String) {
        let saved = async {
            while self.node.read(|matchmaker| matchmaker.has_player(&player)) {
                sleep(SAVE_POLL).await;
            }
            self.node.has_news.notify_one();
        };
        let _ = timeout(self.directory.period(), saved).await;
    }
}
