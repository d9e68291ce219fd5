//! What scripts do to minds.

use pincer_protocol::{EntityId, Vec2};
use serde::{Deserialize, Serialize};

use self::MonsterOrder::{Attack, Follow, Go};
use super::Monsters;
use crate::body::{Body, Handle};
use crate::image::PostImage;

/// What a script tells a monster to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonsterOrder<Id = EntityId> {
    /// Keep by a hero or a monster, as a pet does.
    Follow(Id),
    /// Walk to the floor nearest to a point, heeding no enemy, and make that home. It raises
    /// `Arrived`.
    Go(Vec2),
    /// Hunt one until it dies or goes, whatever its team and the monster's senses and leash. A
    /// follower then follows again.
    Attack(Id),
}

impl Monsters {
    /// With no order it goes back to its own ways. Returns false if the body is a hero's.
    pub(crate) fn assign(&mut self, body: &mut Body, order: Option<MonsterOrder<Handle>>) -> bool {
        let Some(mind) = self.minds.get_mut(body.handle) else { return false };
        let old_patron = mind.patron();
        let is_repeated = match order {
            Some(Follow(leader)) => mind.idle.leader() == Some(leader) && body.side.foe.is_none(),
            Some(Go(to)) => mind.idle.is_marching_to(to),
            Some(Attack(foe)) => body.side.foe == Some(foe),
            None => false,
        };
        // A script may give one order in every tick, and the monster must still get on with it.
        if is_repeated {
            return true;
        }
        body.drop_target();
        match order {
            Some(Follow(leader)) => mind.idle.reassign(body.at, Some(leader)),
            Some(Go(to)) => mind.idle.march(to),
            Some(Attack(foe)) => {
                mind.idle.reassign(body.at, mind.idle.leader());
                (body.target, body.side.foe) = (Some(foe), Some(foe));
            }
            None => mind.idle.reassign(body.at, mind.origin.owner()),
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

    /// Where a monster belongs, and whom it follows.
    pub(crate) fn post(&self, monster: Handle) -> Option<(PostImage, Option<Handle>)> {
        self.minds.get(monster).map(|mind| (mind.idle.image(), mind.idle.leader()))
    }

    /// `at` is the image's post, on this map.
    pub(crate) fn resume_post(&mut self, monster: Handle, at: Vec2, image: &PostImage) {
        if let Some(mind) = self.minds.get_mut(monster) {
            mind.idle.resume(at, image);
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
