//! Cover-based pursuit: each hunter goes where it takes the most ground from the runner.
//!
//! The runner's ground is what it reaches before any hunter. A hunter's *lag* at a patch is how much
//! later than the runner it gets there. A patch is worth making for if the least lag there is
//! small, and no other hunter does better. Hunters choose in turn, each counting on the strides of
//! those before it, so that they spread over the runner's ways out.
//!
//! Times are in tiles. The weights were found by search, with the `tactics` example.

use pincer_nav::{CoarseMap, Flood, Layer, Reached};
use pincer_protocol::{TILE, Tile, Vec2};

use super::compass::{self, POINTS, Point};

/// How far a hunter is taken to have gone, once it has chosen.
const STRIDE: f32 = 2.0;
/// A hunter that lags by no more than this turns the runner back.
const REACH: f32 = 2.0;
/// How far the runner is taken to have gone on, and how much more the ground ahead of it counts.
const RUN_ON: f32 = 5.0;
const AHEAD: f32 = 0.5;
/// How much a lag may be out: at the runner's feet, and for each tile from there.
const DOUBT: f32 = 2.0;
const DOUBT_PER_TILE: f32 = 0.08;
/// How many times farther interest reaches into the runner's ground than into the pack's.
const HOPE: f32 = 4.0;
/// Ground that a hunter reaches first by so much is of no more interest.
const TAKEN: f32 = 1.3;
/// What it is worth to carry on, and for the nearest to press the runner, as shares of all at stake.
const STEADINESS: f32 = 0.1;
const PRESSURE: f32 = 0.2;
/// The largest pack in which the nearest chooses first.
const FEW: usize = 3;
/// The lag of a hunter that has no way to a patch.
const NEVER: f32 = 1000.0;
/// A patch that is nearer than this gives no direction.
const UNDERFOOT: i32 = 2 * TILE;
/// The work of weighing one patch for one hunter.
const WEIGHING_WORK: u32 = 3;

/// The runner or a hunter.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub(super) node: Tile,
    pub(super) at: Vec2,
    pub(super) course: Vec2,
    pub(super) step: i32,
}

#[derive(Default)]
pub(super) struct Cover {
    ground: Flood,
    /// For each patch of `ground`.
    stakes: Vec<Stake>,
    /// The least lag there of all but the hunter who is choosing.
    rivals: Vec<f32>,
    hunters: Vec<Hunter>,
}

#[derive(Clone, Copy)]
struct Stake {
    worth: f32,
    /// The reciprocal of the doubt.
    certainty: f32,
    /// What is added to each hunter's lag.
    handicap: f32,
}

#[derive(Default)]
struct Hunter {
    flood: Flood,
    /// For each patch of the ground, its lag and the way that it would set out.
    lags: Vec<f32>,
    ways: Vec<Point>,
    cut: Option<Reached>,
}

impl Cover {
    /// How many patches can be weighed for so many hunters with so much work.
    pub(super) fn patches_for(work: u32, hunters: usize) -> usize {
        (work / (Flood::PATCH_WORK + WEIGHING_WORK)) as usize / (hunters + 1)
    }

    /// Shares out the `patches` round the runner. `hunters` has the nearest first.
    pub(super) fn plan(
        &mut self,
        (map, layer): (&mut CoarseMap, &Layer),
        runner: Mover,
        hunters: &[Mover],
        patches: usize,
        budget: &mut u32,
    ) {
        self.ground.spread(map, layer, (runner.node, runner.at), patches, budget);
        self.set_stakes(runner.course);
        self.hunters.resize_with(hunters.len().max(self.hunters.len()), Hunter::default);
        for (hunter, mover) in self.hunters.iter_mut().zip(hunters) {
            hunter.flood.spread_within(&self.ground, map, layer, (mover.node, mover.at), budget);
            // A slower hunter plans as an equal. It would otherwise find nothing worth trying.
            let haste = (runner.step.max(1) as f32 / mover.step.max(1) as f32).min(1.0);
            hunter.measure(self.ground.reached(), &self.stakes, haste);
        }
        self.find_rivals(hunters.len(), None);
        for (stake, lag) in self.stakes.iter_mut().zip(&self.rivals) {
            stake.worth *= (1.0 + (lag - stake.handicap) / TAKEN).clamp(0.0, 1.0);
        }
        // The hindmost choose first, and leave the nearest what they cannot take. A few cannot
        // afford two on the same ground, so there the nearest stakes its claim first.
        for turn in 0..hunters.len() {
            let nth = if hunters.len() <= FEW { turn } else { hunters.len() - 1 - turn };
            self.find_rivals(hunters.len(), Some(nth));
            self.choose(nth, hunters[nth].course);
        }
        *budget = budget.saturating_sub(WEIGHING_WORK * (self.stakes.len() * hunters.len()) as u32);
    }

    /// The patch that a hunter is to make for, and the flood that has its way there. `None` if it
    /// can take no ground.
    pub(super) fn cut(&self, nth: usize) -> Option<(&Reached, &Flood)> {
        let hunter = &self.hunters[nth];
        Some((hunter.cut.as_ref()?, &hunter.flood))
    }

    fn set_stakes(&mut self, course: Vec2) {
        let along = compass::along(course);
        self.stakes.clear();
        self.stakes.extend(self.ground.reached().iter().map(|patch| {
            let ahead = along[Point::of(patch.first_leg).index()];
            Stake {
                worth: patch.nodes as f32 * (1.0 + AHEAD * ahead),
                certainty: 1.0 / (DOUBT + DOUBT_PER_TILE * tiles(patch.time)),
                handicap: RUN_ON * ahead - REACH,
            }
        }));
    }

    fn find_rivals(&mut self, count: usize, chooser: Option<usize>) {
        self.rivals.clear();
        self.rivals.resize(self.stakes.len(), NEVER);
        for nth in (0..count).filter(|&nth| Some(nth) != chooser) {
            for (least, lag) in self.rivals.iter_mut().zip(&self.hunters[nth].lags) {
                *least = least.min(*lag);
            }
        }
    }

    /// Gives a hunter the best patch in the best direction, and counts its stride that way.
    fn choose(&mut self, nth: usize, course: Vec2) {
        let (hunter, ground) = (&mut self.hunters[nth], self.ground.reached());
        let mut gains = [0.0; POINTS];
        let mut best: [(f32, Option<&Reached>); POINTS] = [(0.0, None); POINTS];
        for (n, stake) in self.stakes.iter().enumerate().filter(|(_, stake)| stake.worth > 0.0) {
            let (gain, way) = (stake.gain(hunter.lags[n], self.rivals[n]), hunter.ways[n].index());
            gains[way] += gain;
            if gain > best[way].0
                && let Some(patch) = hunter.flood.find(&ground[n]).filter(|it| it.time > UNDERFOOT)
            {
                best[way] = (gain, Some(patch));
            }
        }

        let (total, onward): (f32, _) = (gains.iter().sum(), compass::along(course));
        let pressure = if nth == 0 { PRESSURE } else { 0.0 };
        let score = |patch: &Reached| {
            let way = Point::of(patch.first_leg);
            let cosines = way.cosines();
            let gain: f32 = gains.iter().zip(cosines).map(|(gain, cos)| gain * cos.max(0.0)).sum();
            let at_runner = cosines[hunter.ways[0].index()];
            gain + total * (STEADINESS * onward[way.index()] + pressure * at_runner)
        };
        let choices = best.iter().filter_map(|&(_, patch)| Some((score(patch?), *patch?)));
        hunter.cut = choices.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, patch)| patch);
        if let Some(cut) = hunter.cut {
            let cosines = Point::of(cut.first_leg).cosines();
            for (lag, way) in hunter.lags.iter_mut().zip(&hunter.ways) {
                *lag -= STRIDE * cosines[way.index()];
            }
        }
    }
}

impl Hunter {
    fn measure(&mut self, ground: &[Reached], stakes: &[Stake], haste: f32) {
        self.lags.clear();
        self.ways.clear();
        for (patch, stake) in ground.iter().zip(stakes) {
            let own = self.flood.find(patch);
            let lag = |own: &Reached| tiles(own.time) * haste - tiles(patch.time) + stake.handicap;
            self.lags.push(own.map_or(NEVER, lag));
            self.ways.push(own.map_or_else(Point::default, |own| Point::of(own.first_leg)));
        }
    }
}

impl Stake {
    /// What a step toward the patch is worth to a hunter with this lag.
    fn gain(&self, lag: f32, rival: f32) -> f32 {
        let least = lag.min(rival) * self.certainty;
        let least = if least > 0.0 { least / HOPE } else { least };
        let closeness = 1.0 / (1.0 + least * least);
        // From 0 to 1, and a little under half for two that are level.
        let lead = rival - lag - 0.5;
        let share = 0.5 + 0.5 * lead / (1.0 + lead * lead).sqrt();
        self.worth * closeness * closeness * share
    }
}

fn tiles(time: i32) -> f32 {
    time as f32 / TILE as f32
}
