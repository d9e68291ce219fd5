//! What scripts do to minds.

use pincer_protocol::Vec2;

use super::Monsters;
use crate::body::{Body, Handle};

/// A `MonsterOrder` that has been checked.
#[derive(Clone, Copy)]
pub(crate) enum ResolvedOrder {
    Follow(Handle),
    Go(Vec2),
    Attack(Handle),
    /// Back to its own ways, which for a pet is to follow its owner.
    Dismiss,
}

impl Monsters {
    /// Returns false if the body is a hero's.
    pub(crate) fn assign(&mut self, body: &mut Body, order: ResolvedOrder) -> bool {
        let Some(mind) = self.minds.get_mut(body.handle) else { return false };
        let old_patron = mind.patron();
        let is_repeated = match order {
            ResolvedOrder::Follow(leader) => {
                mind.idle.leader() == Some(leader) && body.side.foe.is_none()
            }
            ResolvedOrder::Go(to) => mind.idle.is_marching_to(to),
            ResolvedOrder::Attack(foe) => body.side.foe == Some(foe),
            ResolvedOrder::Dismiss => false,
        };
        // A script may give one order in every tick, and the monster must still get on with it.
        if is_repeated {
            return true;
        }
        body.drop_target();
        match order {
            ResolvedOrder::Follow(leader) => mind.idle.reassign(body.at, Some(leader)),
            ResolvedOrder::Go(to) => mind.idle.march(to),
            ResolvedOrder::Attack(foe) => {
                mind.idle.reassign(body.at, mind.idle.leader());
                (body.target, body.side.foe) = (Some(foe), Some(foe));
            }
            ResolvedOrder::Dismiss => mind.idle.reassign(body.at, mind.origin.owner()),
        }
        mind.drop_plans();
        mind.wake(body);
        if let Some(patron) = old_patron {
            self.followers.remove(&(patron, body.handle));
        }
        self.followers.extend(mind.patron().map(|patron| (patron, body.handle)));
        true
    }

    /// Call when a body's rules have changed, or it has been made to do something.
    pub(crate) fn wake(&mut self, body: &mut Body) {
        if let Some(mind) = self.minds.get_mut(body.handle) {
            mind.wake(body);
        }
    }

    /// Call when a script has teleported a body.
    pub(crate) fn move_home(&mut self, body: &mut Body) {
        if let Some(mind) = self.minds.get_mut(body.handle) {
            mind.idle.move_home(body.at);
            mind.drop_plans();
            mind.wake(body);
        }
    }
}
