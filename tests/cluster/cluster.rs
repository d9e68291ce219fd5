//! Nodes that share a new database and a Redis, and a client that follows their redirects.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, Ordering};

use pincer_store::{Location, Store};
use pincer_tests::{Client, Folder, Form, Server, binary, eventually, free_address, market};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tokio::runtime::Runtime;

use crate::redis::Redis;

pub(crate) const ADMIN_TOKEN: &str = "the-token-of-the-cluster-tests";
/// So that whatever a test finds saved was saved by a handover, and not by chance.
const RARE_SAVES: [&str; 2] = ["--save-interval", "10"];

pub(crate) struct Cluster {
    pub(crate) nodes: Vec<Server>,
    pub(crate) redis: Redis,
    pub(crate) game: Folder,
    flags: Vec<String>,
    store: Store,
    runtime: Runtime,
}

impl Cluster {
    /// This many nodes of the market, whose default mode has rooms of four.
    pub(crate) fn start(nodes: usize) -> Self {
        Self::start_with(nodes, &RARE_SAVES)
    }

    pub(crate) fn start_with(nodes: usize, flags: &[&str]) -> Self {
        let mut cluster = Self::with_no_nodes(market(), flags);
        for _ in 0..nodes {
            let address = free_address();
            cluster.nodes.push(cluster.start_node(address, &format!("ws://{address}/ws")));
        }
        cluster.await_nodes(nodes);
        cluster
    }

    pub(crate) fn with_no_nodes(game: Folder, flags: &[&str]) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (database, redis) = (runtime.block_on(new_database()), Redis::start());
        let store = runtime.block_on(Store::open(&Location::url(&database).unwrap())).unwrap();
        let shared =
            ["--database", &database, "--redis", &redis.url(), "--admin-token", ADMIN_TOKEN];
        let flags = shared.iter().chain(flags).map(|flag| flag.to_string()).collect();
        Self { nodes: Vec::new(), redis, game, flags, store, runtime }
    }

    pub(crate) fn start_node(&self, address: SocketAddr, public_url: &str) -> Server {
        let mut command = binary("pincer");
        command.arg("serve").arg(self.game.path()).args(&self.flags);
        Server::run(command.args(["--listen", &address.to_string(), "--public-url", public_url]))
    }

    /// Waits until every node sees this many.
    #[track_caller]
    pub(crate) fn await_nodes(&self, count: usize) {
        for node in &self.nodes {
            node.await_metric("pincer_cluster_nodes", |seen| seen == count as f64);
        }
    }

    /// A gauge or a counter of each node.
    pub(crate) fn metric(&self, series: &str) -> Vec<usize> {
        self.nodes.iter().map(|node| node.metric(series).unwrap() as usize).collect()
    }

    #[track_caller]
    pub(crate) fn await_total(&self, series: &str, total: usize) {
        let is_reached = || self.metric(series).iter().sum::<usize>() == total;
        eventually(&format!("{total} of {series}"), || is_reached().then_some(()));
    }

    /// The script's table in a player's first slot.
    pub(crate) fn saved(&self, player: &str) -> Value {
        let export = self.runtime.block_on(self.store.export(player)).unwrap();
        export.characters.first().map(|character| character.data.clone()).unwrap_or_default()
    }

    /// Joins by way of a node, and returns the client and the node that took it, or the code of
    /// the error.
    pub(crate) fn try_join(&self, node: usize, fields: Value) -> Result<(Client, usize), String> {
        let (mut client, mut answer) = knock(&self.nodes[node], &self.nodes[node].url(), &fields);
        let mut landed = node;
        if let Some(url) = answer["url"].as_str().filter(|_| answer["type"] == "redirect") {
            let is_meant = |node: &Server| url.starts_with(&node.url());
            landed = self.nodes.iter().position(is_meant).ok_or("redirected to a dead node")?;
            (client, answer) = knock(&self.nodes[landed], url, &fields);
        }
        match answer["type"].as_str().unwrap() {
            "welcome" => Ok((client, landed)),
            "error" => Err(answer["code"].as_str().unwrap().into()),
            other => panic!("a {other} answered a join that had been redirected"),
        }
    }

    #[track_caller]
    pub(crate) fn join(&self, node: usize, fields: Value) -> (Client, usize) {
        self.try_join(node, fields).unwrap()
    }

    #[track_caller]
    pub(crate) fn refusal(&self, node: usize, fields: Value) -> String {
        self.try_join(node, fields).err().expect("the join is refused")
    }

    /// The code of a new, private room on this node.
    pub(crate) fn room_on(&self, node: usize) -> String {
        eventually("a room on that node", || {
            let code = crate::create(&self.nodes[node], json!({}));
            let (_, answer) = knock(&self.nodes[node], &self.nodes[node].url(), &watching(&code));
            (answer["type"] == "welcome").then_some(code)
        })
    }
}

fn watching(code: &str) -> Value {
    json!({"room": code, "spectate": true})
}

/// Sends a join, and returns the first answer.
pub(crate) fn knock(node: &Server, url: &str, fields: &Value) -> (Client, Value) {
    let mut client = Client::connect_to(node, url, Form::Json);
    let answer = client.send_join(fields);
    (client, answer)
}

async fn new_database() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let server = std::env::var("PINCER_TEST_POSTGRES").expect("run this under .ci/services");
    let name = format!("cluster_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let mut connection = PgConnection::connect(&server).await.unwrap();
    connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
    format!("{}/{name}", server.rsplit_once('/').unwrap().0)
}
