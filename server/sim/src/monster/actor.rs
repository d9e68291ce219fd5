//! One monster in its world, and the questions that every part of its mind asks.

use pincer_nav::{Layer, is_clear};
use pincer_protocol::movement::fits;
use pincer_protocol::{Grid, TILE, Vec2};

use super::gait;
use crate::body::{Body, Handle};
use crate::combat::shape::{self, Pose};
use crate::rules::{Ability, AbilityId, Brain, Gait, Kind, Shape, Tactic};
use crate::world_view::WorldView;

/// How much room a monster with no attack leaves between itself and its target.
const UNARMED_GAP: i32 = TILE / 2;

pub(super) struct Actor<'a> {
    pub(super) world: &'a WorldView<'a>,
    pub(super) body: &'a Body,
    pub(super) brain: &'a Brain,
}

impl<'a> Actor<'a> {
    /// `None` unless that is a living monster.
    pub(super) fn new(world: &'a WorldView<'a>, monster: Handle) -> Option<Self> {
        let body = world.bodies.living(monster)?;
        Some(Self { world, body, brain: body.stats().brain()? })
    }

    pub(super) fn kind(&self) -> &'a Kind {
        self.body.stats()
    }

    pub(super) fn layer(&self) -> &'a Layer {
        self.world.layer(self.body)
    }

    /// What stops its walk.
    pub(super) fn walls(&self) -> &'a Grid {
        self.world.walls_for(self.body)
    }

    pub(super) fn target(&self) -> Option<&'a Body> {
        self.world.bodies.living(self.body.target?)
    }

    /// The enemy that a taunt makes it hunt.
    pub(super) fn taunter(&self) -> Option<Handle> {
        let living = self.body.taunters().filter_map(|by| self.world.bodies.living(by));
        living.filter(|by| self.is_hostile_to(by)).map(|by| by.handle).next()
    }

    /// Its brain's tactic or else its kind's, unless it has cause to run.
    pub(super) fn tactic(&self) -> Tactic {
        let own = if self.is_spent() { Tactic::EVADE } else { self.brain.tactic };
        if self.is_beaten() {
            Tactic::EVADE
        } else {
            self.body.profile.choices.tactic.unwrap_or(own)
        }
    }

    /// Whether it will never again have the mana for any of its attacks, or for a heal.
    #[inline]
    fn is_spent(&self) -> bool {
        let profile = &self.body.profile;
        let is_of_use = |it: &Ability| (it.is_attack() || it.heals()) && self.can_sustain(it);
        self.kind().mana > 0
            && profile.farthest_attack.is_some()
            && !profile.repertoire().iter().any(|&id| is_of_use(self.ability(id)))
    }

    pub(super) fn is_beaten(&self) -> bool {
        self.body.health * 1000 < self.kind().health * self.brain.flee_below
    }

    pub(super) fn is_hostile_to(&self, other: &Body) -> bool {
        other.handle != self.body.handle && self.body.side.is_hostile_to(other, self.world.rules())
    }

    pub(super) fn is_on_tiles(&self) -> bool {
        matches!(self.brain.gait, Gait::Tile { .. })
    }

    /// Where its next choice of direction starts from.
    pub(super) fn origin(&self) -> Vec2 {
        self.body.steering.bound_for.unwrap_or(self.body.at)
    }

    pub(super) fn fits(&self, at: Vec2) -> bool {
        fits(self.walls(), at, self.body.radius)
    }

    /// Whether it fits at a point, and would come to no harm there.
    pub(super) fn would_stand(&self, at: Vec2) -> bool {
        self.fits(at) && !self.layer().is_harmful(at)
    }

    /// Whether its gait gets it from one point to the other with no route.
    pub(super) fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        gait::can_walk(self, from, to)
    }

    /// Whether it is as near to a point as it can be expected to get.
    pub(super) fn has_reached(&self, point: Vec2) -> bool {
        let at = self.body.at;
        if self.is_on_tiles() {
            return self.body.steering.bound_for.is_none()
                && self.layer().node_at(at) == self.layer().node_at(point);
        }
        at.is_within(point, TILE / 16)
            || (at.is_within(point, self.body.radius + TILE) && !self.fits(point))
    }

    pub(super) fn has_been_stalled(&self, milliseconds: u32) -> bool {
        self.body.steering.stalled >= self.world.rules().ticks(milliseconds)
    }

    pub(super) fn can_see(&self, other: &Body) -> bool {
        self.world.can_see(self.body.at, other.at)
    }

    /// Whether nothing between the two would stop a blow.
    pub(super) fn can_hit(&self, other: &Body) -> bool {
        self.world.can_hit(self.body.at, other.at)
    }

    /// Whether it would see or hear `other` if it faced that way. All sensing comes through here.
    pub(super) fn senses(&self, other: &Body) -> bool {
        let sees = || self.body.at.is_within(other.at, self.brain.sight) && self.can_see(other);
        !self.is_blind_to(other) && (self.hears(other) || sees())
    }

    /// Whether a script has hidden `other` from it.
    #[inline]
    pub(super) fn is_blind_to(&self, other: &Body) -> bool {
        self.world.bodies.is_hidden_from(other, self.body)
    }

    /// Whether it senses `other` as it faces now.
    pub(super) fn notices(&self, other: &Body) -> bool {
        let is_in_view = |half_view| {
            self.body.facing.angle().turn_to((other.at - self.body.at).angle()).abs() <= half_view
        };
        (self.brain.half_view.is_none_or(is_in_view) || self.hears(other)) && self.senses(other)
    }

    /// However deaf it is, it does not lose a target that is within arm's length.
    fn hears(&self, other: &Body) -> bool {
        let is_hunted = self.body.target == Some(other.handle);
        let touch = if is_hunted { self.contact(other) + TILE / 2 } else { 0 };
        self.body.at.is_within(other.at, self.brain.hearing.max(touch))
    }

    pub(super) fn ability(&self, id: AbilityId) -> &'a Ability {
        self.body.profile.ability(id, self.world.rules())
    }

    /// Whether one of its abilities is ready, and it has the mana and the legs for it.
    pub(super) fn can_begin(&self, id: AbilityId) -> bool {
        let Self { world, body, .. } = self;
        body.is_ready(id, world.tick) && body.can_begin(self.ability(id), world.rules(), world.tick)
    }

    #[inline]
    pub(super) fn closest_attack(&self) -> Option<&'a Ability> {
        self.body.profile.closest_attack.map(|id| self.sustainable(self.ability(id)))
    }

    #[inline]
    pub(super) fn farthest_attack(&self) -> Option<&'a Ability> {
        self.body.profile.farthest_attack.map(|id| self.sustainable(self.ability(id)))
    }

    /// Whether it has the mana for an ability, or will have.
    #[inline]
    pub(super) fn can_sustain(&self, ability: &Ability) -> bool {
        let (world, body) = (self.world, self.body);
        ability.cost == 0
            || body.can_afford(ability.cost, world.rules(), world.tick)
            || (body.stats().mana_regen > 0 && ability.cost <= body.stats().mana)
    }

    /// The attack to plan a fight by: `preferred`, unless the mana for it will never come back.
    #[inline]
    fn sustainable(&self, preferred: &'a Ability) -> &'a Ability {
        if self.can_sustain(preferred) { preferred } else { self.substitute_for(preferred) }
    }

    #[cold]
    fn substitute_for(&self, preferred: &'a Ability) -> &'a Ability {
        let (world, body) = (self.world, self.body);
        let can_afford = |it: &Ability| body.can_afford(it.cost, world.rules(), world.tick);
        let all = body.profile.repertoire().iter().map(|&id| self.ability(id));
        all.filter(|it| it.is_attack() && can_afford(it))
            .min_by_key(|it| it.range.abs_diff(preferred.range))
            .unwrap_or(preferred)
    }

    /// Whether `attack` would land from here; with none, whether it is beside the target.
    pub(super) fn can_strike(&self, attack: Option<&Ability>, target: &Body) -> bool {
        self.can_strike_from(self.body.at, attack, target)
    }

    pub(super) fn can_strike_from(
        &self,
        at: Vec2,
        attack: Option<&Ability>,
        target: &Body,
    ) -> bool {
        let is_near = match attack {
            Some(attack) => {
                shape::is_in_reach(attack, self.body, &Pose::of(target).moved(self.body.at - at))
            }
            None => at.is_within(target.at, self.contact(target) + UNARMED_GAP),
        };
        is_near
            && match attack.map(|attack| attack.shape) {
                _ if attack.is_some_and(Ability::flies) => self.has_clear_shot(at, target),
                Some(Shape::Dash { .. }) => {
                    self.world.can_hit(at, target.at) && self.can_rush_at(at, target)
                }
                _ => self.world.can_hit(at, target.at),
            }
    }

    /// A bolt's course is rounded, so a line that grazes a corner will not do.
    pub(super) fn has_clear_shot(&self, from: Vec2, target: &Body) -> bool {
        is_clear(self.world.shots(), from, target.at, TILE / 20)
    }

    /// Whether it fights with bolts, and has no clear line from there.
    pub(super) fn would_shoot_a_wall(&self, from: Vec2, target: &Body) -> bool {
        self.closest_attack().is_some_and(Ability::flies) && !self.has_clear_shot(from, target)
    }

    fn can_rush_at(&self, from: Vec2, target: &Body) -> bool {
        let offset = target.at - from;
        let to = from + offset.with_length((offset.length() - self.contact(target)).max(0));
        is_clear(self.walls(), from, to, self.body.radius)
    }

    /// How much farther off, along `direction` from it, the target will be after a wind-up.
    pub(super) fn retreat(&self, attack: &Ability, target: &Body, direction: Vec2) -> i32 {
        if target.drift == Vec2::ZERO {
            return 0;
        }
        let per_tick = -target.drift.dot(direction.with_length(TILE)) / i64::from(TILE);
        (per_tick * i64::from(attack.windup)).clamp(0, i64::from(64 * TILE)) as i32
    }

    /// The distance between centres at which the two bodies touch.
    pub(super) fn contact(&self, other: &Body) -> i32 {
        self.body.radius + other.radius
    }

    /// The farthest from `target` along `direction` that `attack` lands from.
    pub(super) fn reach(&self, attack: Option<&Ability>, target: &Body, direction: Vec2) -> i32 {
        attack.map_or(self.contact(target) + UNARMED_GAP, |attack| {
            shape::reach(attack, self.body, target.radius, direction)
        })
    }

    /// How far from `target` it likes to fight: well within reach, so that a small step by the
    /// target does not spoil the blow.
    pub(super) fn standoff(&self, target: &Body, direction: Vec2) -> i32 {
        let contact = self.contact(target);
        let attack = self.closest_attack();
        let retreat = attack.map_or(0, |attack| self.retreat(attack, target, direction));
        contact + ((self.reach(attack, target, direction) - contact) * 7 / 10 - retreat).max(0)
    }
}
