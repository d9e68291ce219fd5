//! A world, its players, and the encoding of what they see.

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::encode::{Encoder, Frame, View, Viewer};
use pincer_protocol::message::{Inspection, MonsterPlan, ServerMessage};
use pincer_protocol::{EntityId, Input};
use pincer_sim::World;

use crate::{Blueprint, SeatView, Tick, Welcome};

/// All that can change a room from outside. One for a hero who has left is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields explain themselves")]
pub enum Command {
    /// Adds a hero. Counting seats is the caller's job.
    Join { name: String },
    /// Removes a hero.
    Leave { hero: EntityId },
    /// Queues one tick of a hero's controls.
    Input { hero: EntityId, input: Input },
    /// Starts or stops a player's inspections, if the blueprint allows them.
    Inspect { hero: EntityId, on: bool },
}

/// The parts of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Applying commands, which ends when [`Room::step`] begins.
    Commands,
    /// One of the simulation's passes.
    World(pincer_sim::Phase),
    /// Encoding the watched cells, and the inspections.
    Encode,
}

impl Phase {
    /// Every phase, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        let world = pincer_sim::Phase::ALL.map(Self::World);
        [Self::Commands].into_iter().chain(world).chain([Self::Encode])
    }

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commands => "commands",
            Self::World(phase) => phase.name(),
            Self::Encode => "encode",
        }
    }
}

/// One running game.
pub struct Room {
    blueprint: Arc<Blueprint>,
    code: String,
    world: World,
    encoder: Encoder,
    players: BTreeMap<EntityId, Player>,
}

struct Player {
    name: String,
    is_inspecting: bool,
}

impl Room {
    /// A room with its monsters and no heroes.
    pub fn new(blueprint: Arc<Blueprint>, code: String, seed: u64) -> Self {
        let (world, encoder) = (World::new(blueprint.stage.clone(), seed), blueprint.encoder());
        Self { blueprint, code, world, encoder, players: BTreeMap::new() }
    }

    /// Applies a command before the next step. A join, and nothing else, is answered.
    pub fn apply(&mut self, command: Command) -> Option<Welcome> {
        match command {
            Command::Join { name } => {
                let hero = self.world.add_hero();
                self.players.insert(hero, Player { name, is_inspecting: false });
                return Some(self.blueprint.welcome(hero, &self.code, self.world.tick()));
            }
            Command::Leave { hero } => {
                self.players.remove(&hero)?;
                self.world.remove_hero(hero);
            }
            Command::Input { hero, input } => self.world.push_input(hero, input),
            Command::Inspect { hero, on } => {
                self.players.get_mut(&hero)?.is_inspecting = on && self.blueprint.allows_inspect;
            }
        }
        None
    }

    /// Runs a tick, calling `finished` after each phase so that the caller can time it.
    pub fn step(&mut self, mut finished: impl FnMut(Phase)) -> Tick {
        finished(Phase::Commands);
        self.world.step(|phase| finished(Phase::World(phase)));

        let mut seats: Vec<_> = self.players.keys().map(|&hero| self.seat_view(hero)).collect();
        let frame = self.encode(&seats);
        for (seat, player) in seats.iter_mut().zip(self.players.values()) {
            if player.is_inspecting {
                seat.inspection = Some(self.inspect(&frame, seat.viewer.view).into());
            }
        }
        finished(Phase::Encode);
        Tick { frame, seats }
    }

    /// The heroes in it.
    pub fn hero_count(&self) -> usize {
        self.players.len()
    }

    /// The monsters in it.
    pub fn monster_count(&self) -> usize {
        self.world.monster_count()
    }

    fn seat_view(&self, hero: EntityId) -> SeatView {
        let status = self.world.hero(hero).expect("a hero stays until its player leaves");
        let viewer = Viewer {
            ack: status.ack,
            own: Some(status.own),
            ..Viewer::new(View::Around(status.own.motion.at))
        };
        SeatView { hero, viewer, inspection: None }
    }

    fn encode(&mut self, seats: &[SeatView]) -> Arc<Frame> {
        let world = &self.world;
        let tick = self.encoder.begin(world.tick(), seats.iter().map(|seat| seat.viewer.view));
        let watched = tick.watched();
        tick.finish(
            world.entities_where(|at| watched.contains(at)),
            self.players.iter().map(|(&hero, player)| (hero, player.name.as_str())),
            [],
            world.events(),
            world.bolts(),
            world.door_tiles(),
        )
    }

    fn inspect(&self, frame: &Frame, view: View) -> String {
        let in_view = self.world.inspect(|at| frame.sees(view, at));
        let plans =
            in_view.map(|it| MonsterPlan::new(it.id, it.state, it.target, &it.route, it.place));
        ServerMessage::Inspection(Inspection::new(frame.tick(), plans.collect())).to_json()
    }
}
