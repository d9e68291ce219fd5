//! Being one node of several. Each room runs wholly on one node, and nodes only tell each other
//! where things are. With no `--redis`, none of this runs.

mod hand_over;
mod heartbeat;
mod messages;
mod parties;
mod relay;
mod rooms;
mod route;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aws_lc_rs::hmac;
use axum::http::Uri;
use pincer_cluster::{Directory, Node as Peer, Reservation};
use pincer_node::Relay;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::Location;
use tokio::sync::mpsc;

use self::messages::{Message, Questions};
pub(crate) use self::route::Ticket;
use crate::identity::Identity;
use crate::node::Node;

/// How long a node outlives its last heartbeat.
const LEASE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
#[group(id = "cluster")]
pub(crate) struct Args {
    /// Be a node of the cluster that shares this Redis or Valkey, and --database
    // Parsed later, since clap would repeat a bad value, password and all.
    #[arg(long, env = "PINCER_REDIS", value_name = "URL", hide_env_values = true)]
    #[arg(requires_all = ["database", "public_url"])]
    redis: Option<String>,

    /// Where players reach this node and no other, such as wss://play.example.com/n1/ws
    #[arg(long, env = "PINCER_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    public_url: Option<String>,
}

fn public_url(text: &str) -> Result<String, &'static str> {
    match text.parse::<Uri>() {
        Ok(url) if matches!(url.scheme_str(), Some("ws" | "wss")) && !text.contains('#') => {
            Ok(text.into())
        }
        _ => Err("expected ws://HOST/ws or wss://HOST/ws"),
    }
}

/// Nodes on one machine can share a SQLite file, so this is no error.
pub(crate) fn warn_if_unshared(args: &Args, database: &Location) {
    if args.redis.is_some() && !database.is_shared() {
        tracing::warn!(
            %database,
            "only nodes that open this same SQLite file are in this cluster; \
             across machines, --database must be Postgres"
        );
    }
}

pub(crate) struct Cluster {
    node: Arc<Node>,
    identity: Arc<Identity>,
    directory: Directory,
    name: String,
    /// As of the last heartbeat that Redis answered.
    peers: Mutex<Vec<Peer>>,
    arrived: Mutex<Vec<Reservation>>,
    questions: Questions,
    relays: mpsc::Sender<Relay>,
    waiting_relays: tokio::sync::Mutex<mpsc::Receiver<Relay>>,
}

impl Cluster {
    /// None if the flags ask for no cluster. Nothing connects until [`Self::join`].
    pub(crate) fn new(
        args: &Args,
        signing_key: &[u8],
        node: &Arc<Node>,
        identity: &Arc<Identity>,
    ) -> Result<Option<Arc<Self>>, String> {
        let (Some(redis), Some(url)) = (&args.redis, args.public_url.clone()) else {
            return Ok(None);
        };
        // The Redis client uses the default, and two are compiled in.
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let name = cluster_name(signing_key);
        let directory = Directory::new(redis, &name, Peer { id: unique_id(), url }, LEASE);
        let (relays, waiting_relays) = mpsc::channel(relay::MAX_WAITING);
        Ok(Some(Arc::new(Self {
            node: node.clone(),
            identity: identity.clone(),
            directory: directory.map_err(|error| error.to_string())?,
            name,
            peers: Mutex::default(),
            arrived: Mutex::default(),
            questions: Questions::default(),
            relays,
            waiting_relays: waiting_relays.into(),
        })))
    }

    /// This process, among the nodes.
    pub(crate) fn node_id(&self) -> &str {
        &self.directory.me().id
    }

    /// Whether its last heartbeat failed.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.node.metrics.cluster_nodes.get() == 0
    }

    /// Waits until no other node has a hero or an unwritten save of this player.
    pub(crate) async fn take_player(&self, player: &str) -> Result<(), Refusal> {
        let plea = Message::LetGo { player: player.into() }.to_json();
        match self.directory.take_player(player, &plea).await {
            Err(pincer_cluster::Error::Held) => Err(Refusal::new(
                ErrorCode::SaveUnavailable,
                "another server has yet to save this player; try again later",
            )),
            // With Redis down nobody can be asked, and the claim fences off any other hero.
            Ok(()) | Err(_) => Ok(()),
        }
    }

    /// A node at this one's URL can only be its predecessor, whose lease has yet to end.
    fn is_elsewhere(&self, peer: &Peer) -> bool {
        peer.url != self.directory.me().url
    }
}

/// It comes from the database, so that games can share a Redis and never mix.
fn cluster_name(signing_key: &[u8]) -> String {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, signing_key), b"cluster");
    tag.as_ref()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn unique_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}

/// The cause is in the operator's log, and is not for players.
fn unavailable(_: pincer_cluster::Error) -> Refusal {
    Refusal::new(ErrorCode::Internal, "the other servers cannot be asked now; try again soon")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
