//! A scenario's ticks, and questions to ask of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pincer_protocol::movement::fits;
use pincer_protocol::{Bolt, Entity, EntityId, Event, EventKind, State, TILE, Vec2, to_tiles};
use pincer_sim::scenario::Playback;
use pincer_sim::{Stage, World};

pub(crate) const RATE: f64 = 20.0;
/// The first scenario hero.
pub(crate) const HERO: EntityId = EntityId(1);

#[derive(PartialEq)]
pub(crate) struct Frame {
    pub(crate) entities: BTreeMap<EntityId, Entity>,
    pub(crate) events: Vec<Event>,
    pub(crate) bolts: Vec<Bolt>,
}

pub(crate) struct Trace {
    pub(crate) stage: Arc<Stage>,
    pub(crate) frames: Vec<Frame>,
    /// The game file, for failures to show.
    pub(crate) source: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) tick: usize,
    pub(crate) by: EntityId,
    pub(crate) target: EntityId,
}

pub(crate) fn world(source: &str) -> World {
    World::new(pincer_content::parse(source).unwrap_or_else(|error| panic!("{error}")).stage, 1)
}

pub(crate) fn point(x: f64, y: f64) -> Vec2 {
    Vec2::from_tiles(x, y)
}

pub(crate) fn gap(a: Vec2, b: Vec2) -> f64 {
    to_tiles(a.distance(b))
}

/// Plays a scenario, and checks on every tick that no body is in a wall or a shut door.
pub(crate) fn play(source: &str) -> Trace {
    let game = pincer_content::parse(source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    let scenario = game.scenario.expect("a [scenario] table");
    let seed = scenario.seed;
    let mut playback = Playback::new(game.stage.clone(), scenario, seed);
    let mut frames = Vec::new();
    loop {
        let world = playback.world();
        for entity in world.entities() {
            let radius = game.stage.rules().kind(entity.kind).radius;
            assert!(
                world.walls_for(entity.id).is_none_or(|walls| fits(walls, entity.at, radius)),
                "tick {}: {entity:?} is in a wall\n{source}",
                world.tick()
            );
        }
        let entities = world.entities().map(|entity| (entity.id, entity)).collect();
        frames.push(Frame {
            entities,
            events: world.events().to_vec(),
            bolts: world.bolts().collect(),
        });
        if !playback.step() {
            return Trace { stage: game.stage, frames, source: source.into() };
        }
    }
}

impl Trace {
    pub(crate) fn at(&self, seconds: f64) -> &BTreeMap<EntityId, Entity> {
        &self.frames[(seconds * RATE).round() as usize].entities
    }

    pub(crate) fn last(&self) -> &BTreeMap<EntityId, Entity> {
        &self.frames[self.frames.len() - 1].entities
    }

    /// Everyone of that kind who is ever there.
    pub(crate) fn ids(&self, kind: &str) -> Vec<EntityId> {
        let entities = self.frames.iter().flat_map(|frame| frame.entities.values());
        let of_kind = entities.filter(|entity| self.stage.rules().kind(entity.kind).name == kind);
        of_kind.map(|entity| entity.id).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(crate) fn track(&self, id: EntityId) -> Vec<Entity> {
        self.frames.iter().filter_map(|frame| frame.entities.get(&id).copied()).collect()
    }

    /// The track of the first of that kind.
    pub(crate) fn track_of(&self, kind: &str) -> Vec<Entity> {
        self.track(self.ids(kind)[0])
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = (usize, EventKind)> {
        self.frames
            .iter()
            .enumerate()
            .flat_map(|(tick, frame)| frame.events.iter().map(move |event| (tick, event.kind)))
    }

    pub(crate) fn hits(&self) -> Vec<Hit> {
        let hit = |(tick, event)| match event {
            EventKind::Hit { by, target, .. } => Some(Hit { tick, by, target }),
            _ => None,
        };
        self.events().filter_map(hit).collect()
    }

    pub(crate) fn hitters_of(&self, target: EntityId) -> BTreeSet<EntityId> {
        self.hits().iter().filter(|hit| hit.target == target).map(|hit| hit.by).collect()
    }

    /// The kinds that `by` hit, in alphabetical order.
    pub(crate) fn kinds_hit_by(&self, by: EntityId) -> Vec<&str> {
        let kind = |hit: &Hit| {
            self.stage.rules().kind(self.frames[hit.tick].entities[&hit.target].kind).name.as_str()
        };
        self.hits()
            .iter()
            .filter(|hit| hit.by == by)
            .map(kind)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The share of ticks in which two living bodies are nearer than `share` of their radii.
    pub(crate) fn crowding(&self, share: f64) -> f64 {
        let radius = |entity: &Entity| to_tiles(self.stage.rules().kind(entity.kind).radius);
        let is_crowded = |frame: &&Frame| {
            let living: Vec<_> =
                frame.entities.values().filter(|entity| entity.state != State::Dead).collect();
            let mut pairs = living
                .iter()
                .enumerate()
                .flat_map(|(n, a)| living[..n].iter().map(move |b| (a, b)));
            pairs.any(|(a, b)| gap(a.at, b.at) < share * (radius(a) + radius(b)))
        };
        self.frames.iter().filter(is_crowded).count() as f64 / self.frames.len() as f64
    }
}

/// How often a second a body turns about. A pause of up to two ticks does not hide a turn.
pub(crate) fn about_turns(track: &[Entity]) -> f64 {
    let moves = track.windows(2).map(|pair| pair[1].at - pair[0].at).enumerate();
    let visible: Vec<_> = moves.filter(|(_, step)| step.length() > TILE * 3 / 100).collect();
    let is_about_turn = |pair: &&[(usize, Vec2)]| {
        pair[1].0 - pair[0].0 <= 3
            && pair[0].1.angle().turn_to(pair[1].1.angle()).abs() > 65_536 / 3
    };
    visible.windows(2).filter(is_about_turn).count() as f64 * RATE / track.len() as f64
}

/// Whether a track comes near these points, in this order.
pub(crate) fn passes(track: &[Entity], points: &[[f64; 2]], within: f64) -> bool {
    let mut track = track.iter();
    points.iter().all(|&[x, y]| track.any(|entity| gap(entity.at, point(x, y)) <= within))
}

/// The states that a track goes through.
pub(crate) fn states(track: &[Entity]) -> Vec<State> {
    let mut states: Vec<State> = track.iter().map(|entity| entity.state).collect();
    states.dedup();
    states
}
