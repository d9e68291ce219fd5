//! What one coordinator leaves for the next.

use std::sync::Arc;

use pincer_content::Game;
use pincer_records::{StoredParties, StoredParty};
use serde::Deserialize;

use super::Coordinator;

const VERSION: u32 = StoredParties::VERSION;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Coordinator {
    /// The parties, if they have changed since this was last called. The queue is left out, since
    /// after a crash it would pull players out of the matches that they have got since.
    pub fn take_snapshot(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_unsaved).then(|| self.snapshot(false))
    }

    /// The last snapshot was not stored.
    pub fn snapshot_failed(&mut self) {
        self.is_unsaved = true;
    }

    /// Everything, the queue too, unless the last snapshot says it all.
    pub fn into_snapshot(self) -> Option<String> {
        let has_queue = self.parties.values().any(|party| party.ticket.is_some());
        (self.is_unsaved || has_queue).then(|| self.snapshot(true))
    }

    /// Goes on from a snapshot. Everyone counts as disconnected from `now`, until a node has them.
    pub fn restore(game: Arc<Game>, json: &str, now: u64) -> Result<Self, String> {
        let Versioned { version } = serde_json::from_str(json).map_err(|it| it.to_string())?;
        if version != VERSION {
            return Err(format!("they have version {version}, and this release reads {VERSION}"));
        }
        let StoredParties { names, parties, .. } =
            serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        let mut coordinator = Self::new(game, now);
        for (id, name) in &names {
            coordinator.admit(id, name, now);
        }
        let parties = parties.into_iter().map(|party| Ok((coordinator.gather(&party)?, party)));
        for (id, saved) in parties.collect::<Result<Vec<_>, String>>()? {
            if !coordinator.parties.contains_key(&id) {
                return Err(MISFIT.into());
            }
            if let Some(mut ticket) = saved.ticket {
                ticket.id = coordinator.next_id();
                coordinator.change(id).ticket = Some(ticket);
            }
            for invitation in saved.invitations {
                // One that no longer fits is as good as expired.
                if coordinator.players.contains_key(&invitation.to) {
                    let _ = coordinator.add_invitation(id, invitation);
                }
            }
        }
        Ok(coordinator)
    }

    /// Puts a party's members, who must be alone so far, in its leader's.
    fn gather(&mut self, saved: &StoredParty) -> Result<u64, String> {
        let leader = saved.members.first().and_then(|leader| self.players.get(leader));
        let id = leader.ok_or(MISFIT)?.party;
        for (index, member) in saved.members.iter().enumerate() {
            let player = self.players.get_mut(member).ok_or(MISFIT)?;
            let own = std::mem::replace(&mut player.party, id);
            if self.parties[&own].members.len() > 1 || index > 0 && own == id {
                return Err(MISFIT.into());
            } else if index > 0 {
                self.parties.remove(&own);
                self.change(id).members.push(member.clone());
            }
        }
        Ok(id)
    }

    fn snapshot(&self, has_queue: bool) -> String {
        let parties = self.parties.values().filter(|party| !party.is_trivial());
        let mentioned = parties.clone().flat_map(|party| {
            party.members.iter().chain(party.invitations.iter().map(|it| &it.to))
        });
        let names =
            mentioned.filter_map(|id| Some((id.clone(), self.players.get(id)?.name.clone())));
        let parties = parties.map(|party| StoredParty {
            members: party.members.clone(),
            invitations: party.invitations.clone(),
            ticket: party.ticket.clone().filter(|_| has_queue),
        });
        let snapshot =
            StoredParties { version: VERSION, names: names.collect(), parties: parties.collect() };
        serde_json::to_string(&snapshot).expect("its keys are strings")
    }
}

const MISFIT: &str = "a player is missing, or is in two parties";
