//! The parties, as one coordinator leaves them for the next. It is a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Every party that is more than one player who is alone. Times are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredParties {
    /// Of this format.
    pub version: u32,
    /// By player, for all who are mentioned.
    pub names: BTreeMap<String, String>,
    /// No player is a member of two.
    pub parties: Vec<StoredParty>,
}

/// One of the [`StoredParties`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredParty {
    /// The leader, and then the others as they joined.
    pub members: Vec<String>,
    /// Those that it has sent.
    pub invitations: Vec<Invitation>,
    /// Its place in a queue.
    pub ticket: Option<Ticket>,
}

/// A party's invitation to one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    /// That player.
    pub to: String,
    /// When it ends.
    pub expires: u64,
    /// One that is declined is kept until it expires, so that it cannot be sent again at once.
    pub is_open: bool,
}

/// A party's place in a queue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// Tells it from the party's earlier ones.
    pub id: u64,
    /// The mode that it waits for.
    pub mode: String,
    /// When it began to.
    pub since: u64,
    /// Of each member whose room has answered.
    pub ratings: BTreeMap<String, Option<f64>>,
    /// It is in a match that waits for its room.
    #[serde(skip)]
    pub is_matched: bool,
}

impl StoredParties {
    /// The version that this release writes.
    pub const VERSION: u32 = 1;

    /// Takes a player out as if they had left, and says whether they were mentioned.
    pub fn forget(&mut self, player: &str) -> bool {
        for party in &mut self.parties {
            party.invitations.retain(|invitation| invitation.to != player);
            if party.members.iter().any(|member| member == player) {
                party.members.retain(|member| member != player);
                party.ticket = None;
            }
        }
        self.parties.retain(|party| !party.members.is_empty());
        self.names.remove(player).is_some()
    }
}

impl Ticket {
    /// The mean of the members who have one.
    pub fn rating(&self) -> Option<f64> {
        let ratings = || self.ratings.values().flatten();
        ratings().next().map(|_| ratings().sum::<f64>() / ratings().count() as f64)
    }
}
