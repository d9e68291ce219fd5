//! Abilities from wind-up to blow, the same for heroes and monsters.

mod bolt;
mod cast;
mod hit;
mod lag_compensation;
mod over_time;
mod reach;
pub(crate) mod shape;

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Bolt, TILE};

use self::bolt::Bolts;
use self::cast::Cast;
pub(crate) use self::cast::Target;
pub use self::hit::Hit;
pub(crate) use self::hit::{Cause, heal, hurt};
use self::lag_compensation::History;
pub(crate) use self::lag_compensation::Viewpoint;
pub(crate) use self::reach::nearest_in_reach;
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::events::EventQueue;
use crate::ids::Ids;
use crate::rules::limits::MAX_CASTS;
use crate::rules::{AbilityId, Rules};
use crate::world_view::{TickContext, WorldView};

pub(crate) struct Combat {
    by_heroes: Vec<Cast>,
    by_monsters: Vec<Cast>,
    bolts: Bolts,
    pub(crate) history: History,
    /// The round that comes next in this tick.
    round: Option<Round>,
    /// What is left of the present round, the next last.
    hits: Vec<Hit>,
}

/// A tick's hits come in three rounds, so a hero wins a clash. Within a round they are all found
/// before any lands, so that no hero is quicker for having joined earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Effects,
    BoltsAndHeroes,
    Monsters,
}

/// Damage that a body will remember.
pub(crate) struct Wound {
    pub(crate) by: Handle,
    pub(crate) target: Handle,
    pub(crate) damage: u32,
    pub(crate) is_over_time: bool,
}

impl Combat {
    pub(crate) fn new(ids: Ids) -> Self {
        let (by_heroes, by_monsters, history, hits) = Default::default();
        Self { by_heroes, by_monsters, bolts: Bolts::new(ids), history, round: None, hits }
    }

    /// Starts a wind-up, whose blow will be judged `lag` ticks in the past.
    pub(crate) fn begin(
        &mut self,
        user: &mut Body,
        id: AbilityId,
        aim_at: Target,
        lag: u32,
        rules: &Rules,
        tick: u32,
    ) {
        let weapon = user.profile.weapon(id);
        let ability = weapon.ability(rules);
        let falls = tick + ability.windup;
        user.set_ready_at(id, falls + ability.cooldown.max(1));
        // A hero's automatic abilities leave its hands free.
        if !(user.is_hero() && ability.auto) {
            user.winding_up.get_or_insert(id);
        }
        self.casts_of(user).push(Cast::new(user, weapon, aim_at, lag, falls));
    }

    /// Whether a script may begin another use of an ability.
    pub(crate) fn has_room(&self) -> bool {
        self.by_heroes.len() + self.by_monsters.len() < MAX_CASTS
    }

    /// Ends all that a body has begun, but for its bolts.
    pub(crate) fn disarm(&mut self, user: &mut Body) {
        self.casts_of(user).retain(|cast| cast.user != user.handle);
        user.winding_up = None;
    }

    fn casts_of(&mut self, user: &Body) -> &mut Vec<Cast> {
        if user.is_hero() { &mut self.by_heroes } else { &mut self.by_monsters }
    }

    /// The target of each attack that a monster is winding up.
    pub(crate) fn monster_targets(&self, rules: &Rules) -> impl Iterator<Item = Handle> {
        self.by_monsters.iter().filter_map(|cast| cast.threatens(rules))
    }

    pub(crate) fn bolts(&self) -> impl Iterator<Item = Bolt> {
        self.bolts.iter()
    }

    /// Call when ticks have passed unseen, in which a bolt might have met a wall.
    pub(crate) fn drop_bolts(&mut self) {
        self.bolts.clear();
    }

    /// Call once a tick, when everyone has moved.
    pub(crate) fn open(&mut self) {
        self.hits.clear();
        self.round = Some(Round::Effects);
    }

    /// The next of this tick's hits whose target is still alive. `is_immune` is asked of each.
    pub(crate) fn next_hit(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        events: &mut EventQueue,
        mut is_immune: impl FnMut(&WorldView, &Hit) -> bool,
    ) -> Option<Hit> {
        loop {
            while let Some(mut hit) = self.hits.pop() {
                if bodies.living(hit.victim).is_some() {
                    hit.scale(bodies);
                    return Some(hit);
                }
            }
            self.round = self.find_hits(self.round?, context, bodies, events);
            let world = context.with(bodies);
            self.hits.retain(|hit| !is_immune(&world, hit));
            self.hits.reverse();
        }
    }

    /// Finds a round's hits, and returns the round after it.
    fn find_hits(
        &mut self,
        round: Round,
        context: TickContext,
        bodies: &mut Bodies,
        events: &mut EventQueue,
    ) -> Option<Round> {
        let Self { by_heroes, by_monsters, bolts, history, hits, .. } = self;
        let (casts, next) = match round {
            Round::Effects => {
                over_time::run_effects(bodies, context.stage.rules(), context.tick, hits);
                return Some(Round::BoltsAndHeroes);
            }
            Round::BoltsAndHeroes => {
                bolts.fly(&context.with(bodies), history, hits, events);
                (by_heroes, Some(Round::Monsters))
            }
            Round::Monsters => (by_monsters, None),
        };
        let mut cx = cast::CastContext { context, bodies, bolts, history, hits, events };
        casts.retain_mut(|cast| cast.carry_on(&mut cx));
        next
    }
}

/// No rush is longer than a map, which clients rely on.
fn limit_rush(length: i32) -> i32 {
    length.min(MAX_MAP_SIDE * TILE)
}
