//! The part of a hero or a monster that others can see and touch.

mod cooldowns;
mod effects;
mod mana;
pub(crate) mod passing;
pub(crate) mod steering;

use std::sync::Arc;

use pincer_nav::LayerId;
pub(crate) use pincer_protocol::movement::Rush;
use pincer_protocol::{Angle, EntityId, State, Surface, TILE, Vec2};

use self::cooldowns::Cooldowns;
pub use self::effects::Dose;
pub(crate) use self::effects::{ActiveEffect, Source};
pub(crate) use self::mana::ManaPool;
use self::steering::Steering;
use crate::profile::{Choices, Profile};
use crate::rules::{Ability, AbilityId, Kind, KindId, Rules, TeamId};

/// The length of a facing that is made from an angle, and gives that angle back.
pub(crate) const FACING_LENGTH: i32 = 64 * TILE;

/// A body's place in `Bodies`. Slots are used again; ids are not.
pub(crate) type Slot = u32;

/// Refers to a body, and to nothing once that body has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub(crate) id: EntityId,
    pub(crate) slot: Slot,
}

impl Handle {
    /// For the start of a range.
    pub(crate) const LEAST: Self = Self { id: EntityId(0), slot: 0 };

    /// Names a body that is not in this world.
    pub(crate) fn absent(id: EntityId) -> Self {
        Self { id, slot: Slot::MAX }
    }
}

/// Whom a body fights.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Side {
    pub(crate) team: TeamId,
    /// One that it has been ordered to attack, whatever that one's team. It is also its target.
    pub(crate) foe: Option<Handle>,
}

impl Side {
    #[inline]
    pub(crate) fn is_hostile_to(&self, other: &Body, rules: &Rules) -> bool {
        rules.is_hostile(self.team, other.side.team) || self.foe == Some(other.handle)
    }
}

/// The fields are in order of use: a pass that only looks for a body reads one cache line of it.
/// That line has `effects` because an `Option<Body>` keeps its tag there.
#[repr(C, align(64))]
pub(crate) struct Body {
    pub(crate) handle: Handle,
    pub(crate) effects: Vec<ActiveEffect>,
    pub(crate) at: Vec2,
    pub(crate) health: u32,
    pub(crate) radius: i32,
    pub(crate) target: Option<Handle>,
    pub(crate) kind: KindId,
    is_hero: bool,
    pub(crate) asleep: bool,
    pub(crate) profile: Arc<Profile>,
    pub(crate) side: Side,
    /// Its recent movement in a tick, smoothed because a player's inputs come in bursts.
    pub(crate) drift: Vec2,
    /// Where it was when this tick began.
    pub(crate) was_at: Vec2,
    /// A direction, of any length.
    pub(crate) facing: Vec2,
    /// The map as it finds it, which the world that it is in chooses.
    pub(crate) layer: LayerId,
    /// How far it walks in a tick, timed effects and `footing` included.
    pub(crate) step: i32,
    pub(crate) z: i32,
    /// What takes its hands: a wind-up, or a channel.
    pub(crate) winding_up: Option<AbilityId>,
    pub(crate) rush: Option<Rush>,
    /// For each of its kind's abilities, the first tick in which it can be begun.
    pub(crate) ready_at: Cooldowns,
    /// The first tick in which it can act again.
    pub(crate) staggered_until: u32,
    /// Whether that was after the spatial index was last built.
    pub(crate) is_unindexed: bool,
    /// Whether one of its effects stuns it.
    pub(crate) is_stunned: bool,
    /// What its mind last chose to do; see [`Body::state`].
    pub(crate) stance: State,
    /// Whether its latest rush was a dodge; see [`Body::is_dodging`].
    pub(crate) is_rolling: bool,
    pub(crate) steering: Steering,
    /// The thousandths of its speed that a monster keeps on the ground where it is.
    pub(crate) footing: u16,
    /// What it last stood on, if its map has any terrain.
    pub(crate) surface: Surface,
    /// The tick in which it appeared or was last teleported.
    pub(crate) placed: u32,
    /// The last tick of that channel, or 0 with none.
    pub(crate) channel_ends: u32,
    /// Counts staggers, stuns and deaths, each of which voids what it had begun.
    pub(crate) interruptions: u32,
    /// How many abilities it has begun since one last landed.
    pub(crate) vain_attacks: u8,
    pub(crate) mana: ManaPool,
}

impl Body {
    /// A body that has no slot and no position yet.
    pub(crate) fn new(id: EntityId, kind: KindId, profile: &Arc<Profile>) -> Self {
        let stats = &profile.kind;
        Self {
            handle: Handle::absent(id),
            kind,
            profile: profile.clone(),
            is_hero: stats.hero().is_some(),
            side: Side { team: stats.team, foe: None },
            radius: stats.radius,
            layer: LayerId::default(),
            step: stats.step,
            footing: 1000,
            surface: Surface::FLOOR,
            health: stats.health,
            at: Vec2::ZERO,
            was_at: Vec2::ZERO,
            placed: 0,
            is_unindexed: false,
            drift: Vec2::ZERO,
            z: 0,
            facing: Vec2::new(TILE, 0),
            target: None,
            stance: State::Idle,
            asleep: false,
            winding_up: None,
            channel_ends: 0,
            staggered_until: 0,
            is_stunned: false,
            interruptions: 0,
            vain_attacks: 0,
            rush: None,
            is_rolling: false,
            steering: Steering::default(),
            ready_at: Cooldowns::default(),
            mana: ManaPool::full(stats),
            effects: Vec::new(),
        }
    }

    /// Makes it as good as new, where it lies. What a script has changed stays.
    pub(crate) fn revive(&mut self) {
        let Self { handle, at, layer, interruptions, .. } = *self;
        *self = Self {
            handle,
            at,
            layer,
            interruptions,
            ..Self::new(handle.id, self.kind, &self.profile)
        };
    }

    /// Fills its health and its mana.
    pub(crate) fn recover(&mut self) {
        (self.health, self.mana) = (self.stats().health, ManaPool::full(self.stats()));
    }

    /// Its kind's rules, with any changes of its own.
    pub(crate) fn stats(&self) -> &Kind {
        &self.profile.kind
    }

    /// The state that the world shows. It is derived here and stored nowhere, so it cannot
    /// disagree with what the body does.
    pub(crate) fn state(&self, tick: u32) -> State {
        match self.stance {
            _ if !self.is_alive() => State::Dead,
            _ if self.is_staggered(tick) => State::Stagger,
            _ if self.winding_up.is_some() => State::Attack,
            State::Chase | State::Flank | State::Flee if self.target.is_none() => State::Idle,
            stance => stance,
        }
    }

    pub(crate) fn is_hero(&self) -> bool {
        self.is_hero
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub(crate) fn is_staggered(&self, tick: u32) -> bool {
        tick < self.staggered_until || self.is_stunned
    }

    /// Voids what it has begun.
    pub(crate) fn interrupt(&mut self) {
        self.interruptions = self.interruptions.wrapping_add(1);
        (self.winding_up, self.channel_ends) = (None, 0);
        (self.rush, self.is_rolling) = (None, false);
    }

    pub(crate) fn is_channelling(&self) -> bool {
        self.channel_ends > 0
    }

    pub(crate) fn channels(&self, ability: AbilityId) -> bool {
        self.is_channelling() && self.winding_up == Some(ability)
    }

    pub(crate) fn stop_channel(&mut self) {
        if self.is_channelling() {
            (self.winding_up, self.channel_ends) = (None, 0);
        }
    }

    /// Whether enemies' blows and bolts pass through it.
    #[inline]
    pub(crate) fn is_dodging(&self) -> bool {
        self.is_rolling && self.rush.is_some()
    }

    /// Whether it is in command of its legs and arms.
    pub(crate) fn can_act(&self, tick: u32) -> bool {
        self.is_alive() && !self.is_staggered(tick) && self.rush.is_none()
    }

    pub(crate) fn face(&mut self, direction: Vec2) {
        if direction != Vec2::ZERO {
            self.facing = direction;
        }
    }

    pub(crate) fn face_angle(&mut self, angle: Angle) {
        self.facing = angle.offset(FACING_LENGTH);
    }

    /// Whether it has this ability, and has waited out its cooldown.
    pub(crate) fn is_ready(&self, ability: AbilityId, tick: u32) -> bool {
        self.place_of(ability).is_some_and(|index| self.ready_at.get(index) <= tick)
    }

    /// Whether it has the mana for an ability, and the legs.
    #[inline]
    pub(crate) fn can_begin(&self, ability: &Ability, rules: &Rules, tick: u32) -> bool {
        self.can_afford(ability.cost, rules, tick) && !(ability.is_dash() && self.is_rooted())
    }

    pub(crate) fn has_ability(&self, ability: AbilityId) -> bool {
        self.place_of(ability).is_some()
    }

    pub(crate) fn set_ready_at(&mut self, ability: AbilityId, tick: u32) {
        if let Some(index) = self.place_of(ability) {
            self.ready_at.set(index, tick);
        }
    }

    /// When each of its abilities would be ready, if its channels ended in `tick`.
    pub(crate) fn ready_if_cut_short(&self, rules: &Rules, tick: u32) -> Vec<(AbilityId, u32)> {
        let cut = |(&id, ready_at): (&AbilityId, u32)| match self.profile.ability(id, rules) {
            it if it.channel > 0 => (id, ready_at.min(tick + it.cooldown.max(1))),
            _ => (id, ready_at),
        };
        self.stats().abilities.iter().zip(self.ready_at.iter()).map(cut).collect()
    }

    fn place_of(&self, ability: AbilityId) -> Option<usize> {
        self.stats().abilities.iter().position(|&own| own == ability)
    }

    /// Forgets its target, and with it any order to attack.
    pub(crate) fn drop_target(&mut self) {
        (self.target, self.side.foe) = (None, None);
    }

    /// Takes on its brain's choices. It shares its kind's profile until they first differ.
    pub(crate) fn adopt(&mut self, choices: Choices, rules: &Rules) {
        if self.profile.choices != choices {
            Arc::make_mut(&mut self.profile).choose(choices, rules);
        }
    }

    /// Changes its profile, and brings the rest into line. A cooldown stays with its ability.
    pub(crate) fn refit(&mut self, change: impl FnOnce(&mut Arc<Profile>)) {
        let abilities = self.stats().abilities.iter().copied();
        let cooldowns: Vec<(AbilityId, u32)> = abilities.zip(self.ready_at.iter()).collect();
        change(&mut self.profile);
        self.ready_at = Cooldowns::default();
        for (ability, tick) in cooldowns {
            self.set_ready_at(ability, tick);
        }
        let Kind { team, radius, health, .. } = *self.stats();
        (self.side.team, self.radius, self.health) = (team, radius, self.health.min(health));
        self.update_speed();
    }
}
