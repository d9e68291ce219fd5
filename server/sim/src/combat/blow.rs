//! One fall of an ability, from its user or from a point, and whom that touches.

use pincer_nav::ray_end;
use pincer_protocol::{Angle, Area, EntityId, TILE, Vec2};
use serde::{Deserialize, Serialize};

use super::Hit;
use super::lag_compensation::History;
use super::reach::affects;
use super::shape::{Footprint, Pose};
use crate::bodies::Bodies;
use crate::body::{Body, FACING_LENGTH, Handle, Side};
use crate::placement::on_map;
use crate::profile::Weapon;
use crate::rules::{Ability, AbilityId, Rules, Shape};
use crate::world_view::WorldView;

/// It has all that it needs of its owner, who may have changed or gone by the time that it hits.
#[derive(Clone)]
pub(crate) struct Blow {
    pub(super) owner: Handle,
    pub(super) side: Side,
    pub(super) weapon: Weapon,
    /// How many ticks in the past it is judged.
    pub(super) lag: u32,
    /// Its user, or a point with no radius.
    pub(super) from: Pose,
    /// A direction, of any length.
    pub(super) aim: Vec2,
    /// The body that it was aimed at.
    pub(super) prey: Option<Handle>,
}

/// A stored [`Blow`]. Its numbers are its owner's present ones, or else the game file's.
#[derive(Serialize, Deserialize)]
pub(super) struct BlowImage {
    by: EntityId,
    team: String,
    foe: Option<EntityId>,
    ability: String,
    at: [f64; 2],
    /// Of its user, in the protocol's units.
    radius: i32,
    aim: Angle,
    prey: Option<EntityId>,
}

impl BlowImage {
    pub(super) fn read(&self, world: &WorldView) -> Option<Blow> {
        let (rules, find) = (world.rules(), |id| world.bodies.handle_of(id));
        let (id, team) = (rules.ability_named(&self.ability)?, rules.team_named(&self.team)?);
        let owner = find(self.by).unwrap_or(Handle::absent(self.by));
        let at = on_map(Vec2::from_tiles(self.at[0], self.at[1]), world.ground());
        Some(Blow {
            owner,
            side: Side { team, foe: self.foe.and_then(find) },
            weapon: weapon_of(owner, id, world.bodies),
            lag: 0,
            from: Pose::still(at, self.radius.clamp(0, world.stage.largest_body)),
            aim: self.aim.offset(FACING_LENGTH),
            prey: self.prey.and_then(find),
        })
    }
}

impl Blow {
    /// From where its user stands, the way that it faces.
    pub(crate) fn of(user: &Body, ability: AbilityId, lag: u32) -> Self {
        let (weapon, from) = (user.profile.weapon(ability), Pose::of(user));
        Self {
            owner: user.handle,
            side: user.side,
            weapon,
            lag,
            from,
            aim: user.facing,
            prey: None,
        }
    }

    /// The same, from a point.
    pub(crate) fn moved(self, at: Vec2, aim: Vec2) -> Self {
        Self { from: Pose::still(at, 0), aim, ..self }
    }

    pub(crate) fn aim(&self) -> Vec2 {
        self.aim
    }

    pub(super) fn ability<'a>(&'a self, rules: &'a Rules) -> &'a Ability {
        self.weapon.ability(rules)
    }

    /// What its `on_end` sets off at a point, with the owner's own numbers while the owner is here.
    pub(super) fn sequel(&self, at: Vec2, bodies: &Bodies, rules: &Rules) -> Option<Self> {
        let id = self.ability(rules).on_end?;
        let weapon = weapon_of(self.owner, id, bodies);
        Some(Self { weapon, from: Pose::still(at, 0), prey: None, ..*self })
    }

    /// `first` turned as for the `nth` repeat.
    pub(super) fn turn_from(&mut self, first: Vec2, nth: u32, rules: &Rules) {
        let turn = self.ability(rules).turn.wrapping_mul(nth as i32) % (1 << 16);
        self.aim = if turn == 0 { first } else { first.angle().turned(turn).offset(16 * TILE) };
    }

    pub(super) fn footprint(&self, world: &WorldView) -> Footprint {
        let (ability, from, aim) = (self.ability(world.rules()), self.from, self.aim);
        let mut reach = ability.size(from.radius);
        if matches!(ability.shape, Shape::Line { .. }) {
            let end = ray_end(world.shots(), from.at, from.at + aim.with_length(reach));
            reach = from.at.distance(end);
        }
        Footprint { shape: ability.shape, from, aim, reach }
    }

    /// Whether the ability would do anything to this body. Its owner is left out.
    #[inline]
    pub(super) fn affects(&self, body: &Body, rules: &Rules) -> bool {
        body.handle.id != self.owner.id && affects(rules, self.ability(rules), self.side, body)
    }

    pub(super) fn hit(&self, target: &Body, direction: Vec2, rules: &Rules) -> Hit {
        let from = (self.from.radius > 0).then_some(self.from.at);
        Hit::blow(self.owner, target, &self.weapon, direction, from, rules)
    }

    /// Adds a hit, in order of id, for each body that it touches and that `is_due` one.
    pub(super) fn sweep(
        &self,
        world: &WorldView,
        history: &History,
        is_due: impl Fn(&Body) -> bool,
        hits: &mut Vec<Hit>,
    ) {
        let (first, footprint, at) = (hits.len(), self.footprint(world), self.from.at);
        let extent = footprint.extent(world.stage.largest_body);
        history.viewpoint(world.tick, self.lag).for_each_near(
            world,
            at,
            extent,
            |target, poses| {
                let touches = |pose: &&Pose| footprint.touches(pose) && world.can_hit(at, pose.at);
                if is_due(target)
                    && let Some(pose) = poses.iter().find(touches)
                {
                    let direction = if pose.at == at { self.aim } else { pose.at - at };
                    hits.push(self.hit(target, direction, world.rules()));
                }
            },
        );
        hits[first..].sort_unstable_by_key(|hit| hit.target);
    }

    pub(super) fn image(&self, rules: &Rules) -> BlowImage {
        BlowImage {
            by: self.owner.id,
            team: rules.teams[usize::from(self.side.team)].name.clone(),
            foe: self.side.foe.map(|it| it.id),
            ability: rules.ability(self.weapon.id).name.clone(),
            at: self.from.at.to_tiles(),
            radius: self.from.radius,
            aim: self.aim.angle(),
            prey: self.prey.map(|it| it.id),
        }
    }

    /// As clients see it, but for its times.
    pub(super) fn show(&self, id: EntityId, world: &WorldView) -> Area {
        let (mut area, footprint) = (Area::default(), self.footprint(world));
        (area.id, area.by, area.ability) = (id, Some(self.owner.id), self.weapon.id);
        (area.at, area.aim, area.reach) = (self.from.at, self.aim.angle(), footprint.reach);
        if let Shape::Line { width } = footprint.shape {
            area.width = width;
        }
        area
    }
}

fn weapon_of(owner: Handle, id: AbilityId, bodies: &Bodies) -> Weapon {
    bodies.get(owner).map_or(Weapon::plain(id), |it| it.profile.weapon(id))
}

/// Those whom a blow that goes on hitting has hit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Struck(Vec<EntityId>);

impl Struck {
    pub(super) fn has(&self, body: &Body) -> bool {
        self.0.binary_search(&body.handle.id).is_ok()
    }

    pub(super) fn add(&mut self, hits: &[Hit]) {
        self.0.extend(hits.iter().map(|hit| hit.target));
        self.0.sort_unstable();
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
