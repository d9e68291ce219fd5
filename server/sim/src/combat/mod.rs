//! Abilities from wind-up to blow, the same for heroes and monsters.

mod aim;
mod area;
mod blow;
mod bolt;
mod cast;
mod fray;
mod hit;
mod image;
mod lag_compensation;
mod over_time;
mod reach;
pub(crate) mod shape;

use std::hash::Hasher;

use pincer_protocol::limits::{MAX_AREAS, MAX_MAP_SIDE};
use pincer_protocol::{Area, Bolt, EntityId, TILE, Vec2};

pub(crate) use self::aim::Target;
pub(crate) use self::area::Areas;
pub(crate) use self::blow::Blow;
use self::bolt::Bolts;
use self::cast::Cast;
pub use self::cast::Use;
use self::fray::Fray;
pub use self::hit::Hit;
pub(crate) use self::hit::{Cause, heal, hurt};
pub(crate) use self::image::BlowsImage;
use self::lag_compensation::History;
pub(crate) use self::lag_compensation::Viewpoint;
pub(crate) use self::reach::{is_worthwhile, nearest_in_reach};
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::events::EventQueue;
use crate::ids::Ids;
use crate::rules::limits::MAX_CASTS;
use crate::rules::{AbilityId, Rules};
use crate::world_view::{TickContext, WorldView};

pub(crate) struct Combat {
    ids: Ids,
    /// Each in order of serial.
    by_heroes: Vec<Cast>,
    by_monsters: Vec<Cast>,
    last_serial: u64,
    /// Whether a script has taken this tick's uses, and so must see a later one before it falls.
    is_vetted: bool,
    bolts: Bolts,
    pub(crate) areas: Areas,
    beams: Vec<Area>,
    /// The blows that scripts have asked to land, each after the tick in which it was asked for.
    orders: Vec<(u32, Blow)>,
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
    /// See [`Hit::origin`].
    pub(crate) from: Option<Vec2>,
}

impl Combat {
    pub(crate) fn new(ids: Ids) -> Self {
        let (by_heroes, by_monsters, bolts, areas, beams, orders, history, hits) =
            Default::default();
        Self {
            ids,
            by_heroes,
            by_monsters,
            last_serial: 0,
            is_vetted: false,
            bolts,
            areas,
            beams,
            orders,
            history,
            round: None,
            hits,
        }
    }

    /// Starts a wind-up, whose blow will be judged `lag` ticks in the past. Returns its serial.
    pub(crate) fn begin(
        &mut self,
        user: &mut Body,
        id: AbilityId,
        aim_at: Target,
        lag: u32,
        rules: &Rules,
        tick: u32,
    ) -> u64 {
        self.last_serial += 1;
        user.vain_attacks = user.vain_attacks.wrapping_add(1);
        let blow = Blow::of(user, id, lag);
        let cast = Cast::begin(user, blow, aim_at, self.last_serial, rules, tick);
        self.casts_of(user).push(cast);
        self.last_serial
    }

    /// Gives a use that is still under way another target.
    pub(crate) fn aim_again(&mut self, user: &Body, serial: u64, aim_at: Target) {
        if let Some(cast) = self.find(user, serial) {
            cast.aim_at = aim_at;
        }
    }

    /// The uses that no earlier call has returned, heroes' first.
    pub(crate) fn take_uses(&mut self, world: &WorldView) -> Vec<Use> {
        self.is_vetted = true;
        let casts = self.by_heroes.iter_mut().chain(&mut self.by_monsters);
        let report = |cast: &mut Cast| {
            std::mem::take(&mut cast.is_new).then(|| cast.report(world, &self.history))?
        };
        casts.filter_map(report).collect()
    }

    pub(crate) fn cancel(&mut self, begun: &Use, user: &mut Body, rules: &Rules, tick: u32) {
        if let Some(cast) = self.find(user, begun.serial) {
            cast.cancel(user, rules, tick);
        }
    }

    /// Has a blow land among the next hits, unless too many wait.
    pub(crate) fn order(&mut self, blow: Blow, tick: u32) -> bool {
        (self.orders.len() < MAX_AREAS).then(|| self.orders.push((tick, blow))).is_some()
    }

    pub(crate) fn retract_order(&mut self) {
        self.orders.pop();
    }

    /// Whether a script may begin another use of an ability.
    pub(crate) fn has_room(&self) -> bool {
        self.by_heroes.len() + self.by_monsters.len() < MAX_CASTS
    }

    /// Ends all that a body has begun, but for its bolts and areas.
    pub(crate) fn disarm(&mut self, user: &mut Body, rules: &Rules, tick: u32) {
        for (id, ready_at) in user.ready_if_cut_short(rules, tick) {
            user.set_ready_at(id, ready_at);
        }
        self.casts_of(user).retain(|cast| cast.user() != user.handle);
        (user.winding_up, user.channel_ends) = (None, 0);
    }

    fn find(&mut self, user: &Body, serial: u64) -> Option<&mut Cast> {
        let casts = self.casts_of(user);
        let index = casts.binary_search_by_key(&serial, |cast| cast.serial).ok()?;
        Some(&mut casts[index]).filter(|cast| cast.user() == user.handle)
    }

    fn casts_of(&mut self, user: &Body) -> &mut Vec<Cast> {
        if user.is_hero() { &mut self.by_heroes } else { &mut self.by_monsters }
    }

    /// The abilities that a body is winding up, each with the mana that it has taken.
    pub(crate) fn wind_ups(&self, user: &Body) -> Vec<(AbilityId, u32)> {
        let casts = match user.winding_up {
            _ if user.is_hero() => &self.by_heroes,
            Some(_) => &self.by_monsters,
            None => return Vec::new(),
        };
        casts.iter().filter(|cast| cast.user() == user.handle).filter_map(Cast::wind_up).collect()
    }

    /// The target of each attack that a monster is winding up.
    pub(crate) fn monster_targets(&self, rules: &Rules) -> impl Iterator<Item = Handle> {
        self.by_monsters.iter().filter_map(|cast| cast.threatens(rules))
    }

    pub(crate) fn bolts(&self) -> impl Iterator<Item = Bolt> {
        self.bolts.iter()
    }

    pub(crate) fn areas(&self) -> impl Iterator<Item = Area> {
        self.areas.iter().map(|patch| patch.shown).chain(self.beams.iter().copied()).take(MAX_AREAS)
    }

    /// Of all its bolts and areas, and of the blows that wait to land.
    pub(crate) fn owners(&self) -> impl Iterator<Item = EntityId> {
        let orders = self.orders.iter().map(|(_, blow)| blow.owner.id);
        self.bolts().map(|it| it.by).chain(self.areas().filter_map(|it| it.by)).chain(orders)
    }

    pub(crate) fn hash_into(&self, state: &mut impl Hasher) {
        self.areas.hash_into(state);
    }

    /// Call when the ticks before `tick` have passed unseen. A bolt might have met a wall in them,
    /// and what was to land in them is stale.
    pub(crate) fn skip_to(&mut self, tick: u32) {
        self.bolts.clear();
        self.orders.retain(|&(ordered, _)| ordered + 1 >= tick);
    }

    /// Call once a tick, when everyone has moved.
    pub(crate) fn open(&mut self) {
        self.hits.clear();
        self.beams.clear();
        self.is_vetted = false;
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
                let target = bodies.living(hit.victim);
                if target.is_some_and(|target| !hit.is_dodged(target, context.stage.rules())) {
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
        let Self { ids, bolts, beams, history, hits, .. } = self;
        if round == Round::Effects {
            over_time::run_effects(bodies, context.stage.rules(), context.tick, hits);
            return Some(Round::BoltsAndHeroes);
        }
        let landings = &mut self.orders.drain(..).map(|(_, blow)| blow).collect();
        if round == Round::BoltsAndHeroes {
            bolts.fly(&context.with(bodies), history, hits, events, landings);
        }
        let fray =
            &mut Fray { context, bodies, ids, bolts, history, hits, events, landings, beams };
        let (casts, next) = if round == Round::BoltsAndHeroes {
            self.areas.run(fray);
            (&mut self.by_heroes, Some(Round::Monsters))
        } else {
            (&mut self.by_monsters, None)
        };
        casts.retain_mut(|cast| {
            cast.is_new &= self.is_vetted;
            cast.is_new || cast.carry_on(fray)
        });
        self.areas.settle(fray);
        next
    }
}

/// No rush is longer than a map, which clients rely on.
fn limit_rush(length: i32) -> i32 {
    length.min(MAX_MAP_SIDE * TILE)
}
