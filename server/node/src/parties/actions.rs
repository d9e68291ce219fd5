//! What players do about their parties. Each error is a sentence for the player.

use pincer_protocol::message::PartyAction;
use pincer_room::{PartyNews, Target};

use super::handles::Handles;
use super::{Coordinator, Invitation, PartyId, UNAVAILABLE};

const INVITATION_SECONDS: u64 = 60;
/// Invitations that one player has yet to answer.
const MAX_RECEIVED: usize = 8;
/// Invitations of one party that have yet to expire, beyond those that would fill it.
const SPARE_INVITATIONS: usize = 8;

pub(super) type Outcome<T = ()> = Result<T, String>;

impl Coordinator {
    pub(super) fn act(
        &mut self,
        id: &str,
        action: PartyAction,
        target: Option<&Target>,
        now: u64,
    ) -> Outcome {
        use PartyAction::*;
        let party = self.players.get(id).ok_or(UNAVAILABLE)?.party;
        if matches!(action, Invite | Kick | Promote | Queue) && self.leader(party) != id {
            return Err("Only the party's leader can do that.".into());
        }
        match (action, target) {
            (Invite, Some(target)) => self.invite(party, target, now),
            (Accept, leader) => self.accept(id, self.inviter(id, leader)?),
            (Decline, leader) => self.inviter(id, leader).map(|inviter| self.decline(id, inviter)),
            (Leave, _) if self.parties[&party].members.len() > 1 => {
                self.go_alone(id);
                Ok(())
            }
            (Leave, _) => Err("You are not in a party.".into()),
            (Kick, Some(target)) => self.kick(party, target),
            (Promote, Some(target)) => {
                let index = self.pick(self.parties[&party].members.iter(), target)?;
                self.make_leader(party, index.ok_or(NO_SUCH_MEMBER)?);
                Ok(())
            }
            (Queue, Some(Target::Name(mode))) => self.enqueue(party, mode, now),
            (Queue, _) => Err("Name a mode to queue for.".into()),
            (Unqueue, _) => {
                let text = format!("{} took the party out of the queue.", self.players[id].name);
                self.cancel_ticket(party, Some(id), &text);
                Ok(())
            }
            _ => Err("Name a player.".into()),
        }
    }

    /// Leaves a player with a party of one, and nothing else.
    pub(super) fn go_alone(&mut self, id: &str) {
        let party = self.found_party(id);
        self.transfer(id, party);
    }

    pub(super) fn make_leader(&mut self, party: PartyId, index: usize) {
        self.change(party).members[..=index].rotate_right(1);
    }

    pub(super) fn withdraw_invitations(
        &mut self,
        id: PartyId,
        is_over: impl Fn(&Invitation) -> bool,
    ) {
        if self.parties.get(&id).is_some_and(|party| party.invitations.iter().any(&is_over)) {
            let over = Vec::from_iter(self.change(id).invitations.extract_if(.., |it| is_over(it)));
            over.iter().for_each(|invitation| self.forget_inviter(&invitation.to, id));
        }
    }

    /// Records an invitation on both sides, unless that would break a bound.
    pub(super) fn add_invitation(&mut self, party: PartyId, invitation: Invitation) -> Outcome {
        let (sent, to) = (&self.parties[&party].invitations, &self.players[&invitation.to]);
        if to.party == party {
            return Err(format!("{} is in your party already.", to.name));
        } else if sent.iter().any(|it| it.to == invitation.to) {
            return Err(format!("{} was invited less than a minute ago.", to.name));
        } else if sent.len() >= self.game.party_size as usize + SPARE_INVITATIONS {
            return Err("Your party has sent too many invitations. Wait a minute.".into());
        } else if invitation.is_open && to.invited_by.len() >= MAX_RECEIVED {
            return Err(format!("{} has too many invitations to answer.", to.name));
        }
        if let Some(to) = self.players.get_mut(&invitation.to).filter(|_| invitation.is_open) {
            to.invited_by.push(party);
            self.outdated.insert(invitation.to.clone());
        }
        self.change(party).invitations.push(invitation);
        Ok(())
    }

    fn invite(&mut self, party: PartyId, target: &Target, now: u64) -> Outcome {
        self.check_has_space(party)?;
        let to = match target {
            Target::Player(id) => self.players.get(id).and_then(|it| it.node()).map(|_| id),
            Target::Name(text) => only(&self.handles, text)?,
        };
        let to = to.ok_or("No such player is online.")?.clone();
        if to == *self.leader(party) {
            return Err("You cannot invite yourself.".into());
        }
        let expires = now + INVITATION_SECONDS;
        self.add_invitation(party, Invitation { to, expires, is_open: true })
    }

    fn accept(&mut self, id: &str, party: PartyId) -> Outcome {
        self.check_has_space(party)?;
        self.withdraw_invitations(party, |invitation| invitation.to == id);
        let text = format!("{} joined, so the party has left the queue.", self.players[id].name);
        self.cancel_ticket(party, None, &text);
        self.change(party).members.push(id.into());
        self.transfer(id, party);
        Ok(())
    }

    fn decline(&mut self, id: &str, party: PartyId) {
        self.close_invitation(party, id);
        self.notify(party, None, &format!("{} declined the invitation.", self.players[id].name));
    }

    fn kick(&mut self, id: PartyId, target: &Target) -> Outcome {
        let party = &self.parties[&id];
        let invited = party.invitations.iter().filter(|it| it.is_open).map(|it| &it.to);
        let mut people = party.members.iter().chain(invited);
        let index = self.pick(people.clone(), target)?.ok_or(NO_SUCH_MEMBER)?;
        let (player, members) =
            (people.nth(index).expect("it was picked").clone(), party.members.len());
        if index == 0 {
            return Err("You cannot remove yourself. Leave instead.".into());
        } else if index < members {
            self.go_alone(&player);
            self.news.push((player, PartyNews::Notice("You were removed from the party.".into())));
        } else {
            self.close_invitation(id, &player);
        }
        Ok(())
    }

    /// Takes a player out of its party, which ends if it is then empty. `to` lists it already.
    fn transfer(&mut self, id: &str, to: PartyId) {
        let player = self.players.get_mut(id).expect("a member is known");
        let from = std::mem::replace(&mut player.party, to);
        let text = format!("{} left, so the party has left the queue.", player.name);
        self.cancel_ticket(from, Some(id), &text);
        self.change(from).members.retain(|member| member != id);
        if self.parties[&from].members.is_empty() {
            self.withdraw_invitations(from, |_| true);
            self.parties.remove(&from);
        }
    }

    fn close_invitation(&mut self, party: PartyId, to: &str) {
        let sent = self.change(party).invitations.iter_mut();
        sent.filter(|it| it.to == to).for_each(|invitation| invitation.is_open = false);
        self.forget_inviter(to, party);
    }

    fn forget_inviter(&mut self, id: &str, party: PartyId) {
        if let Some(player) = self.players.get_mut(id) {
            player.invited_by.retain(|&inviter| inviter != party);
        }
    }

    fn check_has_space(&self, party: PartyId) -> Outcome {
        match self.game.party_size as usize {
            1 => Err("This game has no parties.".into()),
            most if self.parties[&party].members.len() >= most => Err("The party is full.".into()),
            _ => Ok(()),
        }
    }

    /// The party that has invited a player and has this leader, or else the latest.
    fn inviter(&self, id: &str, leader: Option<&Target>) -> Outcome<PartyId> {
        let parties = &self.players[id].invited_by;
        let index = match leader {
            Some(leader) => self.pick(parties.iter().map(|&party| self.leader(party)), leader)?,
            None => parties.len().checked_sub(1),
        };
        Ok(parties[index.ok_or("That invitation has expired, or was taken back.")?])
    }

    /// Which of a few players is meant, whether or not it is connected.
    fn pick<'a>(
        &self,
        mut people: impl Iterator<Item = &'a String> + Clone,
        target: &Target,
    ) -> Outcome<Option<usize>> {
        let mut handles = Handles::default();
        people.clone().for_each(|id| handles.insert(id, &self.players[id].name));
        let meant = match target {
            Target::Player(id) => Some(id),
            Target::Name(text) => only(&handles, text)?,
        };
        Ok(people.position(|id| Some(id) == meant))
    }
}

const NO_SUCH_MEMBER: &str = "No such player is in your party.";

fn only<'a>(handles: &'a Handles, text: &'a str) -> Outcome<Option<&'a String>> {
    let mut found = handles.find(text);
    match (found.next(), found.next()) {
        (first, None) => Ok(first),
        _ => Err("Several players have that name. Add their number, as in ada#12345.".into()),
    }
}
