//! From a `join` to the desk: who the client is, and where it is to go.

use std::net::IpAddr;
use std::sync::Arc;

use pincer_protocol::message::{ErrorCode, Join, Refusal};
use pincer_room::{Credentials, JsonText};
use pincer_store::Epoch;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cluster::{Goal, Ticket};
use crate::connection::{Connection, HasLine};
use crate::desk::{CharacterId, Lease, Visit, Wish};
use crate::identity::{Signed, Verified};
use crate::server::Server;
use crate::session::Ending;
use crate::storage;

/// What a `resume` holds.
#[derive(Serialize, Deserialize)]
struct Resume {
    /// In a cluster, the node that has the visit. There, the hero is found by its player.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    player: String,
    visit: u64,
}

impl Signed for Resume {
    const PURPOSE: &'static str = "resume";
}

/// A join whose signatures are good.
enum Request {
    Play { visit: Arc<Visit>, is_new_player: bool },
    Resume(Resume),
    Watch { visit: Arc<Visit>, is_operator: bool },
}

/// Sees a client to its seat, sends it to the node that has one, or refuses it.
pub(crate) async fn admit(
    server: &Arc<Server>,
    join: Join,
    ticket: Option<Ticket>,
    mut client: Connection,
) {
    let address = client.line().socket.address();
    let checked = async {
        let request = verify(server, join, address).await.map_err(Ending::Refused)?;
        match redirect(server, &request, ticket).await.map_err(Ending::Refused)? {
            Some(url) => Err(Ending::Redirected(url)),
            None => Ok(request),
        }
    };
    let request = tokio::select! {
        biased;
        () = server.until_stopping() => Err(Ending::because(ErrorCode::ShuttingDown)),
        request = checked => request,
    };
    match request {
        Ok(request) => route(server, request, client),
        Err(ending) => client.end(ending),
    }
}

/// What a room's welcomes tell a client of itself.
pub(crate) fn credentials(server: &Server, visit: &Visit, has_hero: bool) -> Credentials {
    if !has_hero {
        return Credentials::default();
    }
    let player = visit.character.player.to_string();
    let node = server.cluster.as_ref().map(|cluster| cluster.node_id().to_owned());
    let resume = Resume { node, player: player.clone(), visit: visit.id };
    Credentials {
        player: Some(player),
        token: Some(visit.token.clone()),
        resume: Some(server.identity.sign(&resume)),
        grace: server.timing.grace.as_secs_f64(),
    }
}

/// The URL of the node that a join belongs on, if that is another.
async fn redirect(
    server: &Server,
    request: &Request,
    ticket: Option<Ticket>,
) -> Result<Option<String>, Refusal> {
    let Some(cluster) = &server.cluster else { return Ok(None) };
    let goal = match request {
        Request::Play { visit, is_new_player } => {
            let new_player = is_new_player.then_some(&*visit.character.player);
            Goal::Play { wish: &visit.wish, new_player }
        }
        Request::Watch { visit, is_operator: false } => Goal::Watch(&visit.wish),
        Request::Resume(Resume { node: Some(node), .. }) => Goal::Resume { node },
        // The operator's pass is good on this node alone.
        Request::Watch { .. } | Request::Resume(_) => return Ok(None),
    };
    cluster.route(server, goal, ticket).await
}

/// Every join that is not refused or redirected passes through here on its way to a room.
fn route(server: &Arc<Server>, request: Request, client: Connection) {
    server.at_desk(|desk, now| match request {
        Request::Play { visit, is_new_player } => {
            desk.join(visit, client, is_new_player.then(|| Lease::new(Epoch::NEW, None)), now);
        }
        Request::Resume(resume) => desk.resume(&resume.player, resume.visit, client),
        Request::Watch { visit, is_operator } => desk.spectate(visit, client, is_operator),
    });
}

async fn verify(
    server: &Server,
    mut join: Join,
    address: Option<IpAddr>,
) -> Result<Request, Refusal> {
    // Before any wait, since it takes far less memory as text.
    let data = JsonText::from(join.data.take().unwrap_or_default());
    let token = join.token.as_deref();
    if let Some(resume) = &join.resume {
        let forged = || Refusal::new(ErrorCode::BadResume, "this server did not issue that resume");
        return server.identity.open(resume).map(Request::Resume).ok_or_else(forged);
    }
    if join.spectate && token.is_some_and(|token| server.admin.is_pass(token)) {
        let (player, token) = ("operator".to_owned(), String::new());
        let operator =
            Verified { player, is_guest: false, is_new: true, claims: Value::Null, token };
        return Ok(Request::Watch {
            visit: visit(operator, join, data, address),
            is_operator: true,
        });
    }
    let verified = server.identity.verify(token).await?;
    let is_new_player = verified.is_new;
    storage::check_ban(server, &verified).await?;
    Ok(match join.spectate {
        true => Request::Watch { visit: visit(verified, join, data, address), is_operator: false },
        false => Request::Play { visit: visit(verified, join, data, address), is_new_player },
    })
}

fn visit(verified: Verified, join: Join, data: JsonText, address: Option<IpAddr>) -> Arc<Visit> {
    let Verified { player, is_guest, claims, token, .. } = verified;
    let Join { name, room, mode, class, slot, .. } = join;
    Arc::new(Visit {
        id: rand::random(),
        character: CharacterId { player: player.into(), slot },
        is_guest,
        claims,
        token,
        address,
        name,
        class,
        data,
        wish: room.map_or(Wish::Any(mode), Wish::Room),
    })
}
