//! What scripts do to minds.

use pincer_protocol::Vec2;

use super::Monsters;
use crate::body::{Body, Handle};

/// An [`Order`](crate::Order) that has been checked.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    Follow(Handle),
    Go(Vec2),
    Attack(Handle),
    /// Back to its own ways, which for a pet is to follow its owner.
    Dismiss,
}

impl Monsters {
    /// Returns false if the body is a hero's.
    pub(crate) fn assign(&mut self, body: &mut Body, task: Task) -> bool {
        let Some(mind) = self.minds.get_mut(body.handle) else { return false };
        let old_patron = mind.patron();
        let is_repeated = match task {
            Task::Follow(leader) => mind.errand.leader() == Some(leader) && body.side.foe.is_none(),
            Task::Go(to) => mind.errand.is_marching_to(to),
            Task::Attack(foe) => body.side.foe == Some(foe),
            Task::Dismiss => false,
        };
        // A script may give one order in every tick, and the monster must still get on with it.
        if is_repeated {
            return true;
        }
        body.drop_target();
        match task {
            Task::Follow(leader) => mind.errand.reassign(body.at, Some(leader)),
            Task::Go(to) => mind.errand.march(to),
            Task::Attack(foe) => {
                mind.errand.reassign(body.at, mind.errand.leader());
                (body.target, body.side.foe) = (Some(foe), Some(foe));
            }
            Task::Dismiss => mind.errand.reassign(body.at, mind.origin.owner()),
        }
        mind.drop_plans();
        mind.wake(body);
        if let Some(patron) = old_patron {
            self.retinues.remove(&(patron, body.handle));
        }
        self.retinues.extend(mind.patron().map(|patron| (patron, body.handle)));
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
            mind.errand.move_home(body.at);
            mind.drop_plans();
            mind.wake(body);
        }
    }
}
