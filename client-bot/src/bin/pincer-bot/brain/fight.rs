//! A bot that hunts the nearest enemy, and explores when it sees none.

use pincer_protocol::movement::advance;
use pincer_protocol::{Entity, EntityId, Grid, Input, Replica, TILE, Tile, Vec2};

use super::survey::Survey;
use crate::dice::Dice;
use crate::game::Game;

/// How far along its way it looks for a short cut.
const LOOK_AHEAD: i32 = 3 * TILE;
/// Stands in for a line of sight.
const THIN: i32 = TILE / 4;

pub(super) struct Fighter {
    hero: EntityId,
    target: Option<EntityId>,
    /// The points still to walk through, last first. With none, it walks straight at its target.
    way: Vec<Vec2>,
    /// Where it explores.
    heading: Vec2,
    plan_at: u32,
}

impl Fighter {
    pub(super) fn new(hero: EntityId) -> Self {
        Self { hero, target: None, way: Vec::new(), heading: Vec2::ZERO, plan_at: 0 }
    }

    pub(super) fn input(
        &mut self,
        seq: u32,
        game: &Game,
        seen: &Replica,
        dice: &mut Dice,
    ) -> Input {
        let mut input = Input::new(seq, Vec2::ZERO);
        let Some(at) = seen.own_hero().map(|own| own.motion.at) else { return input };
        if seq >= self.plan_at {
            self.plan(at, game, seen, dice);
            self.plan_at = seq + dice.about(game.tick_rate);
        }
        let target = self.target.and_then(|id| seen.entity(id));
        let target = target.and_then(|entity| Some((entity, game.enemy_radius(&entity)?)));
        if let Some((enemy, radius)) = target {
            let gap = at.distance(enemy.at) - radius;
            let in_reach = game.weapons.iter().filter(|weapon| gap <= weapon.reach);
            let count = in_reach.clone().count();
            if count > 0 && is_clear(seen.grid(), at, enemy.at, THIN.min(game.hero_radius)) {
                // The server passes over what is not ready, so each takes its turn.
                input.ability = in_reach.map(|weapon| weapon.ability).nth(seq as usize % count);
                input.target = Some(enemy.id);
                if game.weapons.iter().all(|weapon| gap <= weapon.reach * 7 / 8) {
                    return input;
                }
            }
        }
        let next = self.next_point(at, seen.grid(), game.hero_radius);
        if let Some(point) = next.or(target.map(|(enemy, _)| enemy.at)) {
            input.movement = (point - at).with_length(TILE);
        }
        input
    }

    fn plan(&mut self, at: Vec2, game: &Game, seen: &Replica, dice: &mut Dice) {
        let is_enemy = |it: &Entity| it.id != self.hero && game.enemy_radius(it).is_some();
        let enemies = || seen.entities().filter(is_enemy);
        let nearest = enemies().min_by_key(|enemy| (enemy.at - at).dot(enemy.at - at));
        self.way.clear();
        // Most fights are in the open, and need no search.
        if let Some(enemy) = nearest
            && is_clear(seen.grid(), at, enemy.at, game.hero_radius)
        {
            self.target = Some(enemy.id);
            return;
        }

        let survey = Survey::new(seen.grid(), Tile::at(at), game.hero_radius);
        let walk_to = |enemy: Entity| Some((survey.steps_to(Tile::at(enemy.at))?, enemy));
        let nearest = enemies().filter_map(walk_to).min_by_key(|&(steps, _)| steps);
        self.target = nearest.map(|(_, enemy)| enemy.id);
        let goal = match nearest {
            Some((_, enemy)) => Tile::at(enemy.at),
            None => self.explore(at, &survey, dice),
        };
        self.way.extend(survey.way_to(goal));
    }

    /// Keeps its heading for as long as that leads somewhere.
    fn explore(&mut self, at: Vec2, survey: &Survey, dice: &mut Dice) -> Tile {
        const TRIES: usize = 4;
        const WORTH_WALKING: i64 = 4 * TILE as i64 * TILE as i64;
        for _ in 0..TRIES {
            let goal = survey.farthest(self.heading);
            if (goal.centre() - at).dot(self.heading) >= WORTH_WALKING {
                return goal;
            }
            self.heading = dice.angle().offset(TILE);
        }
        survey.farthest(self.heading)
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

fn is_clear(grid: &Grid, from: Vec2, to: Vec2, radius: i32) -> bool {
    advance(grid, from, radius, to - from) == to
}
