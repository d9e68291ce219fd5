//! A bot that hunts the nearest enemy, and when it sees none explores or takes a portal.

use pincer_protocol::{Entity, EntityId, Grid, Input, Replica, TILE, Tile, Vec2};

use super::distance_field::DistanceField;
use crate::game::{Build, Game};
use crate::rng::Rng;
use crate::site::{Site, is_clear};

/// How far along its way it looks for a short cut.
const LOOK_AHEAD: i32 = 3 * TILE;
/// The seconds for which it seeks an enemy before it gives up on a map.
const PATIENCE: u32 = 15;
/// The seconds for which it backs off from a portal that did not carry it.
const RUN_UP: u32 = 2;

pub(super) struct Fighter {
    hero: EntityId,
    build: Build,
    target: Option<EntityId>,
    /// The points still to walk through, last first. With none, it walks straight at its target.
    way: Vec<Vec2>,
    /// Where it explores.
    heading: Vec2,
    plan_at: u32,
    /// The `seq` from which it makes for a portal. It is set at the first plan.
    move_on_at: Option<u32>,
}

impl Fighter {
    pub(super) fn new(hero: EntityId) -> Self {
        Self {
            hero,
            build: Build::default(),
            target: None,
            way: Vec::new(),
            heading: Vec2::ZERO,
            plan_at: 0,
            move_on_at: None,
        }
    }

    pub(super) fn input(
        &mut self,
        seq: u32,
        game: &Game,
        site: &Site,
        seen: &Replica,
        rng: &mut Rng,
    ) -> Input {
        let mut input = Input::new(seq, Vec2::ZERO);
        let Some(own) = seen.own_hero() else { return input };
        let at = own.motion.at;
        input.seen = Some(seen.tick());
        if seq >= self.plan_at {
            self.build = game.build(self.hero, seen);
            let field = self.choose_enemy(at, game, site, seen);
            let may_move_on = self.may_move_on(seq, at, game, site);
            if let Some(field) = field.filter(|_| self.target.is_none()) {
                self.roam(at, &field, may_move_on.then_some(site), rng);
            }
            self.plan_at = seq + rng.about(game.tick_rate);
        }
        let target = self.target.and_then(|id| seen.entity(id));
        let build = &self.build;
        let target =
            target.and_then(|it| Some((it, game.enemy_radius(build, &it, seen.details(it.id))?)));
        if let Some((enemy, radius)) = target {
            let gap = at.distance(enemy.at) - radius;
            let mana = own.mana.at(seen.tick(), game.tick_rate);
            let mut weapons = build
                .weapons
                .iter()
                .filter(|weapon| weapon.cost <= mana || own.outlook.channel_ends > 0);
            let mut in_reach = weapons.clone().filter(|weapon| gap <= weapon.reach);
            let count = in_reach.clone().count();
            if count > 0 && site.can_shoot(seen, at, enemy.at) {
                // The server passes over what is not ready, so each takes its turn.
                // A channel that is held would end at the first input that named another.
                let held = in_reach.clone().find(|it| it.wants_holding(self.hero, &own, seen));
                input.ability = held.or(in_reach.nth(seq as usize % count)).map(|it| it.ability);
                input.target = Some(enemy.id);
                if weapons.all(|weapon| gap <= weapon.reach * 7 / 8) {
                    return input;
                }
            }
        }
        let next = self.next_point(at, seen.plane(), self.build.radius);
        if let Some(point) = next.or(target.map(|(enemy, _)| enemy.at)) {
            input.movement = (point - at).with_length(TILE);
        }
        input
    }

    /// Sets its target and the way there. Gives the distance field, if that took one.
    fn choose_enemy(
        &mut self,
        at: Vec2,
        game: &Game,
        site: &Site,
        seen: &Replica,
    ) -> Option<DistanceField> {
        let enemy = |(it, details): (Entity, _)| {
            (it.id != self.hero && game.enemy_radius(&self.build, &it, details).is_some())
                .then_some(it)
        };
        let enemies = || seen.entities_with_details().filter_map(enemy);
        let nearest = enemies().min_by_key(|enemy| (enemy.at - at).dot(enemy.at - at));
        self.way.clear();
        // Most fights are in the open, and need no search.
        if let Some(enemy) = nearest
            && is_clear(seen.plane(), at, enemy.at, self.build.radius)
        {
            self.target = Some(enemy.id);
            return None;
        }

        let field = DistanceField::new(seen.plane(), at, self.build.radius);
        let walk_to = |enemy: Entity| Some((field.tile_for(enemy.at)?, enemy.id));
        let reachable = enemies().filter_map(walk_to).min_by_key(|&((steps, _), _)| steps);
        self.way.extend(reachable.into_iter().flat_map(|((_, tile), _)| field.way_to(tile)));
        // One that is across water cannot be walked to, but may be in range.
        let is_in_range = |enemy: &Entity| {
            self.build.weapons.iter().any(|weapon| at.is_within(enemy.at, weapon.reach))
                && site.can_shoot(seen, at, enemy.at)
        };
        self.target = reachable.map(|(_, id)| id).or(nearest.filter(is_in_range).map(|it| it.id));
        Some(field)
    }

    /// A first map with no enemy is taken for a safe camp, and left at once. Elsewhere the next
    /// enemies may be round the corner, or about to appear.
    fn may_move_on(&mut self, seq: u32, at: Vec2, game: &Game, site: &Site) -> bool {
        let after = |seconds: u32| seq.saturating_add(seconds * game.tick_rate);
        let due = self.move_on_at.get_or_insert(if site.is_first { seq } else { after(PATIENCE) });
        if self.target.is_some() {
            *due = after(PATIENCE);
        } else if *due <= seq && site.exit_near(at, 0).is_some() {
            *due = after(RUN_UP);
        }
        *due <= seq
    }

    /// Sets out for a portal if it is given a site that has one, and otherwise explores.
    fn roam(&mut self, at: Vec2, field: &DistanceField, site: Option<&Site>, rng: &mut Rng) {
        let toward_exit = site.and_then(|it| field.cheapest(|tile| it.steps_to_exit(tile)));
        let goal = toward_exit.unwrap_or_else(|| self.explore(at, field, rng));
        // An exit may cover only a sliver of the tile at which the way ends.
        self.way.extend(site.and_then(|it| it.exit_near(field.centre(goal), TILE / 2)));
        self.way.extend(field.way_to(goal));
    }

    /// Keeps its heading for as long as that leads somewhere.
    fn explore(&mut self, at: Vec2, field: &DistanceField, rng: &mut Rng) -> Tile {
        const TRIES: usize = 4;
        const WORTH_WALKING: i64 = 4 * TILE as i64 * TILE as i64;
        for _ in 0..TRIES {
            let goal = field.farthest(self.heading);
            if (field.centre(goal) - at).dot(self.heading) >= WORTH_WALKING {
                return goal;
            }
            self.heading = rng.angle().offset(TILE);
        }
        field.farthest(self.heading)
    }

    fn next_point(&mut self, at: Vec2, grid: &Grid, radius: i32) -> Option<Vec2> {
        while let [.., after, _] = self.way[..]
            && at.is_within(after, LOOK_AHEAD)
            && is_clear(grid, at, after, radius)
        {
            self.way.pop();
        }
        self.way.pop_if(|point| at.is_within(*point, TILE / 3));
        self.way.last().copied()
    }
}
