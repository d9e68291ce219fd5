//! From a new websocket to the matchmaker: waits for its `join`, and checks who sent it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_node::{CloseReason, Connection, Intent, JoinRequest};
use pincer_protocol::message::{ErrorCode, Join, Refusal};
use pincer_room::Credentials;
use pincer_store::Store;
use tokio::time::sleep_until;

use crate::cluster::{Cluster, Ticket};
use crate::identity::{Identity, Resume};
use crate::metrics::Share;
use crate::node::Node;
use crate::restore::Restorer;
use crate::storage;
use crate::transport::Socket;

pub(crate) struct Admission {
    pub(crate) node: Arc<Node>,
    pub(crate) identity: Arc<Identity>,
    pub(crate) store: Store,
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) grace: Duration,
}

/// What the upgrade request has told of a client.
pub(crate) struct UpgradeInfo<'a> {
    pub(crate) address: IpAddr,
    pub(crate) ticket: Option<Ticket>,
    /// Whether a join's `token` is the console's, which admits a spectator to any room.
    pub(crate) is_operators_pass: &'a (dyn Fn(&str) -> bool + Sync),
}

impl Admission {
    /// Sees a client to its seat, sends it to the node that has one, or refuses it. `held` is kept
    /// until the websocket is counted against a limit of its own.
    pub(crate) async fn admit(
        &self,
        mut connection: Connection,
        info: UpgradeInfo<'_>,
        held: impl Send + Sync + 'static,
    ) {
        let Ok(permit) = self.node.sockets.clone().try_acquire_owned() else {
            connection.transport::<Socket>().hold(held);
            return connection.close(CloseReason::because(ErrorCode::ServerFull));
        };
        connection
            .transport::<Socket>()
            .hold((permit, Share::new(&self.node.metrics.connections, 1)));
        drop(held);
        let checked = async { self.check(wait_for_join(&mut connection).await?, info).await };
        let intent = tokio::select! {
            biased;
            () = self.node.tasks.until_stopping() => Err(CloseReason::because(ErrorCode::ShuttingDown)),
            intent = checked => intent,
        };
        match intent {
            Ok(intent) => {
                self.node.update(|matchmaker, now| matchmaker.dispatch(intent, connection, now))
            }
            Err(reason) => connection.close(reason),
        }
    }

    async fn check(&self, join: Join, info: UpgradeInfo<'_>) -> Result<Intent, CloseReason> {
        let (intent, home) = self.sign_in(join, &info).await.map_err(CloseReason::Refused)?;
        match self.route(&intent, home.as_deref(), info.ticket).await {
            Ok(Some(url)) => Err(CloseReason::Redirected(url)),
            Ok(None) => Ok(intent),
            Err(why) => Err(CloseReason::Refused(why)),
        }
    }

    /// The URL of the node that a join is for, unless it is this one. Its room is running by then,
    /// if it was stored.
    async fn route(
        &self,
        intent: &Intent,
        home: Option<&str>,
        ticket: Option<Ticket>,
    ) -> Result<Option<String>, Refusal> {
        let restorer = self.restorer();
        let Some(cluster) = &self.cluster else {
            return restorer.wake_for(intent).await.map(|_| None);
        };
        let was_redirected = ticket.is_some();
        let route = cluster.route(intent, home, ticket).await;
        // Without Redis, it may lead to a node that has stopped since.
        if matches!(route, Ok(Some(_))) && !cluster.is_cut_off() {
            return route;
        }
        match restorer.wake_for(intent).await {
            Ok(true) => match cluster.route(intent, home, None).await? {
                Some(_) if was_redirected => {
                    Err(Refusal::new(ErrorCode::ShuttingDown, "the room has moved; try again"))
                }
                url => Ok(url),
            },
            Err(why) if route == Ok(None) => Err(why),
            _ => route,
        }
    }

    pub(crate) fn restorer(&self) -> Restorer {
        Restorer {
            node: self.node.clone(),
            identity: self.identity.clone(),
            store: self.store.clone(),
            cluster: self.cluster.clone(),
            grace: self.grace,
        }
    }

    /// Checks a join's signatures. For a resume, it also gives the node that issued that.
    async fn sign_in(
        &self,
        mut join: Join,
        info: &UpgradeInfo<'_>,
    ) -> Result<(Intent, Option<String>), Refusal> {
        if let Some(resume) = &join.resume {
            let forged =
                || Refusal::new(ErrorCode::BadResume, "this server did not issue that resume");
            let Resume { node, player, join } = self.identity.open(resume).ok_or_else(forged)?;
            return Ok((Intent::Resume { player, join_id: join }, node));
        }
        let (token, is_spectator) = (join.token.take(), join.spectate);
        // Before any wait, since its data takes far less memory as text.
        let mut join = JoinRequest::new(rand::random(), "", join);
        join.address = Some(info.address);
        if is_spectator && token.as_deref().is_some_and(info.is_operators_pass) {
            join.character.player = "operator".into();
            return Ok((Intent::Spectate { join, is_operator: true }, None));
        }
        let verified = self.identity.verify(token.as_deref()).await?;
        if is_spectator {
            storage::check_ban(&self.store, &verified).await?;
        } else {
            storage::check_ban_best_effort(&self.store, &verified).await?;
        }
        join.character.player = verified.player.as_str().into();
        (join.is_guest, join.claims) = (verified.is_guest, verified.claims);
        if is_spectator {
            return Ok((Intent::Spectate { join, is_operator: false }, None));
        }
        let node = self.cluster.as_ref().map(|cluster| cluster.node_id());
        let credentials = self.identity.credentials(&join, node, self.grace);
        join.credentials = Credentials { token: Some(verified.token), ..credentials };
        Ok((Intent::Play { join, is_new: verified.is_new }, None))
    }
}

async fn wait_for_join(connection: &mut Connection) -> Result<Join, CloseReason> {
    loop {
        if let Some(join) = connection.poll_join(Instant::now())? {
            connection.transport::<Socket>().deregister()?;
            return Ok(join);
        }
        // A socket that is always readable must not keep the thread to itself.
        tokio::task::consume_budget().await;
        let deadline = connection.join_deadline();
        tokio::select! {
            ready = connection.transport::<Socket>().readable() => ready?,
            () = sleep_until(deadline.into()) => {}
        }
    }
}
