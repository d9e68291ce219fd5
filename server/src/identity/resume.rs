//! What lets a client take its hero back.

use std::time::Duration;

use pincer_node::JoinRequest;
use pincer_room::Credentials;
use serde::{Deserialize, Serialize};

use super::{GUEST, GuestToken, Identity, Signed};

/// What a `resume` holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct Resume {
    /// In a cluster, the node that issued it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<String>,
    pub(crate) player: String,
    pub(crate) join: u64,
}

impl Signed for Resume {
    const PURPOSE: &'static str = "resume";
}

impl Identity {
    /// For the welcomes of a join whose hero is on `node`. Only a guest's `token` can be made here.
    pub(crate) fn credentials(
        &self,
        join: &JoinRequest,
        node: Option<&str>,
        grace: Duration,
    ) -> Credentials {
        let player = &*join.character.player;
        let guest = player.split_once(':').filter(|(kind, _)| *kind == GUEST);
        let resume = Resume { node: node.map(Into::into), player: player.into(), join: join.id };
        Credentials {
            player: Some(player.into()),
            token: guest.map(|(_, id)| self.sign(&GuestToken(id.into()))),
            resume: Some(self.sign(&resume)),
            grace: grace.as_secs_f64(),
        }
    }
}
