//! The tactic `sidestep`: after an attack, move to the target's left or right.

use pincer_protocol::{State, TILE, Vec2};

use super::approach::close_in;
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::monster::intent::{Goal, Intent};
use crate::rules::Gait;

#[derive(Default)]
pub(super) struct Sidestep {
    /// Attacks begun up to this tick have had their roll.
    settled: Option<u32>,
    under_way: Option<Manoeuvre>,
}

#[derive(Clone, Copy)]
struct Manoeuvre {
    /// From the target to the place that it will attack from.
    side: Vec2,
    /// The end of the first leg, until it gets there.
    out: Option<Vec2>,
    deadline: u32,
}

impl Behaviour for Sidestep {
    fn read(options: &mut dyn TacticOptions) -> Params {
        let chance = options.ratio("chance", "How often it moves after an attack.", 0.0..=1.0, 0.5);
        let give_up = options.time("give_up", "Seconds that it tries to line up.", 0.8);
        [chance as i32, give_up as i32, 0, 0]
    }

    fn interrupt(&mut self, tick: u32) {
        *self = Self { settled: Some(tick), under_way: None };
    }

    fn intent(&mut self, params: Params, hunt: &mut Hunt) -> Intent {
        let [chance, give_up, ..] = params.map(i32::cast_unsigned);
        let Hunt { actor, target, .. } = *hunt;
        let tick = actor.world.tick;
        if hunt.last_attack > *self.settled.get_or_insert(hunt.last_attack) {
            self.settled = Some(hunt.last_attack);
            self.under_way = hunt.rng.chance(chance).then(|| choose_side(hunt)).flatten();
        }
        let Some(sidestep) = &mut self.under_way else { return close_in(hunt) };
        if sidestep.out.take_if(|out| actor.has_reached(*out)).is_some() {
            sidestep.deadline = tick + give_up;
        }
        let next = sidestep.out.unwrap_or(target.at + sidestep.side);
        let is_lined_up = sidestep.out.is_none() && actor.has_reached(next);
        if is_lined_up || tick >= sidestep.deadline || !actor.can_walk(actor.origin(), next) {
            self.under_way = None;
            return close_in(hunt);
        }
        Intent::go(State::Flank, Goal::plain(next)).without_attacking()
    }
}

fn choose_side(hunt: &mut Hunt) -> Option<Manoeuvre> {
    let Hunt { actor, target, .. } = *hunt;
    let (origin, offset) = (actor.origin(), target.at - actor.origin());
    let facing = if matches!(actor.brain.gait, Gait::FourWay { .. } | Gait::Tile { .. }) {
        offset.major_axis()
    } else {
        offset
    };
    let left_first = if hunt.rng.chance(500) { [1, -1] } else { [-1, 1] };
    left_first.into_iter().find_map(|sign| {
        let across = facing.with_length(TILE).perpendicular() * sign;
        let clear_of_the_body = actor.contact(target) + TILE / 16;
        let side = across.with_length(if actor.is_on_tiles() {
            clear_of_the_body.max(TILE)
        } else {
            actor.standoff(target, across).max(clear_of_the_body)
        });
        let out = target.at + side - facing;
        let is_open = actor.would_stand(out)
            && actor.can_walk(origin, out)
            && actor.can_walk(out, target.at + side);
        // Generous, since a hopper rests on the way.
        let deadline =
            actor.world.after(2000) + (origin.distance(out) / actor.body.step.max(1)) as u32;
        is_open.then_some(Manoeuvre { side, out: Some(out), deadline })
    })
}
