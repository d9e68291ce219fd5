//! Random brawls under fog and `visible_to`, in which all that each client is sent is decoded, in
//! both forms, and compared with what a model of the rules allows it to know.
//! `PINCER_SECRECY_SEEDS` says how many to run.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pincer_protocol::encode::Cursor;
use pincer_protocol::{Angle, Entity, EntityId, EventKind, Input, Replica, State, TILE};
use pincer_room::{Command, Opening, Output, Room, SeatId, SeatView, Spectator};
use pincer_sim::World;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::table::{blueprint, entrant};

const MAP: &str = "\
    ..........####..........
    ..........####..........
    ..........####..........
    ..........####..........
    ..........####...####...
    ..........####...####...
    .................####...
    .................####...
    #######...####...####...
    #######...####..........
    #######...####..........
    #######...####..........
    ..........####..........
    ..bbbbb...##############
    ..bbbbb...##############
    ..bbbbb...##############
    ..bbbbb...##############
    ..........####..........
    ..........####..........
    ..........####..........";
const GAME: &str = r#"
    hero = { health = 60, respawn = 0.5, abilities = ["stab", "arrow", "mend", "ray", "pool", "nova"] }
    teams.red.hostile = ["blue", "monsters"]
    teams.blue.hostile = ["red", "monsters"]
    abilities.stab = { range = 2, cooldown = 0.3, effects = [{ type = "damage", amount = 6, seconds = 2 }] }
    abilities.arrow = { shape = "bolt", range = 20, speed = 9, count = 2, spread = 40, homing = 90, on_end = "nova" }
    abilities.ray = { shape = "line", range = 12, channel = 0.5, every = 0.25, damage = 2 }
    abilities.pool = { shape = "circle", origin = "aim", range = 9, radius = 2, linger = 1, damage = 2 }
    abilities.nova = { shape = "circle", radius = 1.5, delay = 0.2, damage = 2, effects = ["dazed"] }
    effects.dazed = { seconds = 1, speed = 0.8 }
    terrain.bush.blocks = ["sight"]
    maps.main.legend.b = "bush"
    abilities.mend = { shape = "circle", range = 5, affects = "allies", heal = 5, damage = 0 }
    monsters.wolf = { health = 20, wander = 6, drops = [{ item = "coin" }] }
    items.coin = { radius = 1, lifetime = 5 }
    spawns = [{ kind = "wolf", count = 8, respawn = 1 }]
"#;
const SCRIPT: &str = r#"
    local function mark(id) pincer.set_field(id, "mark", `<{id}>`) end
    pincer.on.join(function(it) mark(it.hero) end)
    pincer.on.spawn(function(it) mark(it.entity) end)
    pincer.on.message("set", function(it) pincer.set(it.data[1], it.data[2]) end)
    pincer.on.message("jump", function(it) pincer.teleport(it.data, { area = { 0, 0, 24, 20 } }) end)
"#;
const HEROES: u64 = 6;
const SPECTATOR: SeatId = SeatId(HEROES);
const TICKS: u32 = 200;
/// Ticks for which the model lets a sighting be held, and how far it lets a line be moved, in tiles.
const HOLD: usize = 10;
const MARGIN: f64 = 0.8;

#[test]
fn no_client_is_sent_anything_of_an_entity_that_is_hidden_from_it() {
    let seeds = std::env::var("PINCER_SECRECY_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let tally = Brawl::new(seed, seed != 0).play();
        let Tally { withheld, private, unnamed, in_sight } = tally;
        assert!([withheld, private, unnamed, in_sight].iter().all(|&it| it > 20), "{tally:?}");
    }
}

/// How often each thing came up, to show that the checks had work to do.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    withheld: u32,
    private: u32,
    unnamed: u32,
    in_sight: u32,
}

struct Brawl {
    room: Room,
    random: Pcg32,
    has_fog: bool,
    heroes: Vec<EntityId>,
    clients: Vec<(Cursor, Replica)>,
    /// Of the heroes. All other bodies are of the monsters' team.
    teams: BTreeMap<EntityId, &'static str>,
    /// What the script was last told, unless that was "all".
    visible_to: BTreeMap<EntityId, Value>,
    /// The last few ticks, the newest first: what each team may have seen.
    glimpses: VecDeque<BTreeSet<(&'static str, EntityId)>>,
    /// All that lived to the end of a tick. A coin may be dropped and taken within one.
    ever: BTreeSet<EntityId>,
    tally: Tally,
}

impl Brawl {
    fn new(seed: u64, has_fog: bool) -> Self {
        let game = format!("rooms.fog = {has_fog}\nmaps.main.grid = '''{MAP}'''\n{GAME}");
        let mut room = Room::new(blueprint(&game, SCRIPT), Opening { seed, ..Opening::default() });
        for seat in 0..HEROES {
            let entrant = Box::new(entrant(&format!("hero-{seat}")));
            room.apply(Command::Join { seat: SeatId(seat), entrant });
        }
        let spectator = Some(Box::new(Spectator::default()));
        room.apply(Command::Spectate { seat: SPECTATOR, spectator });
        let joined =
            |output| if let Output::Joined { hero, .. } = output { Some(hero) } else { None };
        let heroes = Vec::from_iter(room.take_outputs().into_iter().filter_map(joined));
        let walls = room.blueprint().game().stage.level().ground.walls().clone();
        let (teams, visible_to, glimpses, ever, tally) = Default::default();
        let (random, clients) =
            (Pcg32::seed_from_u64(seed), vec![(Cursor::default(), Replica::new(walls)); 7]);
        let mut brawl = Self {
            room,
            random,
            has_fog,
            heroes,
            clients,
            teams,
            visible_to,
            glimpses,
            ever,
            tally,
        };
        for (index, hero) in brawl.heroes.clone().into_iter().enumerate() {
            brawl.enlist(hero, index);
        }
        brawl
    }

    fn play(mut self) -> Tally {
        let mut courses = [Angle(0); HEROES as usize];
        for seq in 1..=TICKS {
            for (seat, course) in courses.iter_mut().enumerate() {
                if self.below(12) == 0 {
                    *course = Angle(self.below(1 << 16) as u16);
                }
                let mut input = Input::new(seq, course.offset(TILE));
                input.ability = Some(self.below(8) as u16);
                input.target = Some(self.any_entity().id);
                self.room.apply(Command::Input { seat: SeatId(seat as u64), input });
            }
            self.meddle();
            let tick = self.room.step(|_| {});
            let entities = Vec::from_iter(self.world().entities());
            self.note_glimpses(&entities);
            for seat in (0..=HEROES).map(SeatId) {
                // A slow client skips ticks.
                if self.below(25) > 0 {
                    self.check(seat, tick.seat(seat).unwrap(), &entities);
                }
            }
        }
        let is_error = |it: &Output| matches!(it, Output::Log { is_error: true, .. });
        assert_eq!(self.room.take_outputs().into_iter().find(is_error), None);
        self.tally
    }

    fn meddle(&mut self) {
        let [hero, other] = [(); 2].map(|()| self.below(HEROES as u32) as usize);
        let (hero, other) = (self.heroes[hero], self.heroes[other]);
        let any = self.any_entity();
        let subject = if self.below(2) == 0 { hero } else { any.id };
        let visible_to = match self.below(24) {
            0 | 1 => return self.send("jump", json!(subject.0)),
            2 if self.below(4) == 0 => return self.enlist(hero, other.0 as usize),
            3 if self.team_of(subject).is_some() => json!("team"),
            4 => json!([other.0]),
            5 => json!([hero.0, other.0]),
            6..10 => json!("all"),
            _ => return,
        };
        self.send("set", json!([subject.0, { "visible_to": visible_to }]));
        self.visible_to.insert(subject, visible_to);
        self.visible_to.retain(|_, it| it != "all");
    }

    fn enlist(&mut self, hero: EntityId, number: usize) {
        let team = ["red", "blue"][number % 2];
        self.teams.insert(hero, team);
        self.send("set", json!([hero.0, { "team": team }]));
    }

    fn note_glimpses(&mut self, entities: &[Entity]) {
        self.ever.extend(entities.iter().map(|it| it.id));
        let mut glimpses = BTreeSet::new();
        for (eye, team) in self.eyes(entities) {
            let is_glimpsed = |it: &&Entity| {
                let is_in_bush =
                    ground(it.at.to_tiles()) == b'b' && !eye.at.is_within(it.at, 2 * TILE + 8);
                !is_in_bush && !crosses(eye, it, |at| is_wall_all_round(at, it))
            };
            glimpses.extend(entities.iter().filter(is_glimpsed).map(|it| (team, it.id)));
        }
        self.glimpses.push_front(glimpses);
        self.glimpses.truncate(HOLD);
    }

    fn check(&mut self, seat: SeatId, view: &SeatView, entities: &[Entity]) {
        let (mut bytes, mut text) = (Vec::new(), String::new());
        let (cursor, replica) = &mut self.clients[seat.0 as usize];
        cursor.write(&view.frame, &view.viewer, &mut bytes).unwrap();
        replica.apply(&bytes).unwrap();
        view.frame.write_json(&view.viewer, &mut text).unwrap();
        let (named, sent) =
            (ids_in_replica(replica), BTreeSet::from_iter(replica.entities().map(|it| it.id)));
        let snapshot: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(ids_in_json(&snapshot), named, "{text}");
        assert_eq!(snapshot["bolts"].as_array().unwrap().len(), replica.bolts().len(), "{text}");

        let areas = snapshot["areas"].as_array().map_or(0, Vec::len);
        assert_eq!(areas, replica.areas().count(), "{text}");
        let hero = self.heroes.get(seat.0 as usize).copied();
        self.tally.unnamed += u32::from(named.contains(&EntityId(0)));
        for &id in named.intersection(&self.ever) {
            assert!(self.may_know(hero, id), "{hero:?} was told of {id:?}: {text}");
        }
        for entity in entities {
            if !self.may_know(hero, entity.id) {
                self.tally.withheld += 1;
                let name = self.heroes.iter().position(|&it| it == entity.id);
                for word in name
                    .map(|it| format!("hero-{it}"))
                    .into_iter()
                    .chain([format!("<{}>", entity.id.0)])
                {
                    let is_in_bytes = bytes.windows(word.len()).any(|it| it == word.as_bytes());
                    assert!(!is_in_bytes && !text.contains(&word), "{word} in {text}");
                }
            } else if let Some(hero) = hero
                && view.frame.sees(view.viewer.view, entity.at)
                && self.must_know(hero, entity, entities)
            {
                self.tally.in_sight += 1;
                self.tally.private += u32::from(self.visible_to.contains_key(&entity.id));
                assert!(sent.contains(&entity.id), "{hero:?} lacks {entity:?}: {text}");
            }
        }
    }

    /// A spectator has no hero.
    fn may_know(&self, hero: Option<EntityId>, id: EntityId) -> bool {
        let is_unveiled = match (self.visible_to.get(&id), hero) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(Value::Array(list)), Some(hero)) => hero == id || list.contains(&json!(hero.0)),
            (Some(_), Some(hero)) => self.teams.get(&id) == self.teams.get(&hero),
        };
        // One that has gone was seen to go, or else was glimpsed a moment ago.
        let may_see = |team: &&'static str| {
            self.teams.get(&id) == Some(team)
                || self.glimpses.iter().any(|it| it.contains(&(*team, id)))
        };
        let mut teams = self.teams.iter().filter(|&(&it, _)| hero.is_none_or(|hero| hero == it));
        is_unveiled && (!self.has_fog || teams.all(|(_, team)| may_see(team)))
    }

    /// Given that it may.
    fn must_know(&self, hero: EntityId, entity: &Entity, entities: &[Entity]) -> bool {
        let team = self.teams[&hero];
        let is_clear = |eye: &Entity| {
            eye.at.is_within(entity.at, 16 * TILE) && !crosses(eye, entity, is_beside_a_block)
        };
        !self.has_fog
            || self.teams.get(&entity.id) == Some(&team)
            || self.eyes(entities).any(|(eye, its)| its == team && is_clear(eye))
    }

    fn eyes<'a>(&self, entities: &'a [Entity]) -> impl Iterator<Item = (&'a Entity, &'static str)> {
        let living = entities.iter().filter(|it| it.state != State::Dead);
        living.filter_map(|it| Some((it, *self.teams.get(&it.id)?)))
    }

    fn team_of(&self, id: EntityId) -> Option<u8> {
        self.world().kind_of(id).filter(|kind| kind.item().is_none()).map(|kind| kind.team)
    }

    fn any_entity(&mut self) -> Entity {
        let entities = Vec::from_iter(self.world().entities());
        entities[self.below(entities.len() as u32) as usize]
    }

    fn world(&self) -> &World {
        self.room.worlds().next().unwrap().1
    }

    fn send(&mut self, name: &str, data: Value) {
        self.room.apply(Command::Message { seat: SeatId(0), name: name.into(), data: data.into() });
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }
}

/// Whether the line between two entities has a point that passes a test.
fn crosses(from: &Entity, to: &Entity, test: impl Fn([f64; 2]) -> bool) -> bool {
    let steps = (from.at.distance(to.at) * 5 / TILE).max(1);
    (0..=steps).any(|step| test((from.at + (to.at - from.at).scaled(step, steps)).to_tiles()))
}

/// So deep in a wall that no margin lets a line to this entity pass.
fn is_wall_all_round(at: [f64; 2], entity: &Entity) -> bool {
    let is_item = entity.health == 0 && entity.state != State::Dead;
    corners(at, if is_item { 1.3 } else { MARGIN }).all(|at| ground(at) == b'#')
}

fn is_beside_a_block(at: [f64; 2]) -> bool {
    corners(at, 0.15).any(|at| ground(at) != b'.')
}

fn corners([x, y]: [f64; 2], reach: f64) -> impl Iterator<Item = [f64; 2]> {
    let ways = [[0.0, 0.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    ways.into_iter().map(move |[across, down]| [x + across * reach, y + down * reach])
}

fn ground([x, y]: [f64; 2]) -> u8 {
    const ROW: usize = "    ..........####..........\n".len();
    let is_inside = (0.0..24.0).contains(&x) && (0.0..20.0).contains(&y);
    if is_inside { MAP.as_bytes()[y as usize * ROW + x as usize] } else { b'#' }
}

fn ids_in_replica(replica: &Replica) -> BTreeSet<EntityId> {
    let mut ids = BTreeSet::new();
    ids.extend(replica.entities().flat_map(|it| [Some(it.id), it.target]).flatten());
    ids.extend(replica.bolts().iter().map(|bolt| bolt.by));
    ids.extend(replica.areas().filter_map(|area| area.by));
    for event in replica.events() {
        match event.kind {
            EventKind::Attack { by, .. } => ids.extend([by]),
            EventKind::Hit { by, target, .. } | EventKind::Pickup { by, target, .. } => {
                ids.extend([by, target]);
            }
            EventKind::Hurt { by, target, .. }
            | EventKind::Heal { by, target, .. }
            | EventKind::Death { by, target } => ids.extend(by.into_iter().chain([target])),
            EventKind::BoltEnd { .. } => {}
            other => panic!("{other:?} may name an entity"),
        }
    }
    ids
}

fn ids_in_json(snapshot: &Value) -> BTreeSet<EntityId> {
    let mut ids = BTreeSet::new();
    for (list, items) in snapshot.as_object().unwrap() {
        let keys = ["by", "target"].into_iter().chain((list == "entities").then_some("id"));
        for item in items.as_array().into_iter().flatten() {
            ids.extend(keys.clone().filter_map(|key| Some(EntityId(item[key].as_u64()? as u32))));
        }
    }
    ids
}
