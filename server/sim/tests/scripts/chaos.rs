//! Random calls, with live and stale ids and wild numbers, between all the parts of a tick.
//!
//! `PINCER_TEST_SEEDS` sets how many runs there are.

use std::collections::BTreeSet;

use pincer_protocol::movement::fits;
use pincer_protocol::{Entity, EntityId, Input, State, TILE, Vec2};
use pincer_sim::MonsterOrder::{Attack, Follow, Go};
use pincer_sim::{Aim, Hit, Ids, ScriptEvent, World};
use rand_core::SeedableRng;
use rand_pcg::Pcg32;

use crate::luck::Luck;

const GAME: &str = include_str!("chaos.toml");
const TICKS: u32 = 500;
/// Past this many entities in a world, removals outnumber additions.
const CROWD: usize = 50;

#[test]
fn no_order_of_calls_breaks_a_world() {
    let seeds = std::env::var("PINCER_TEST_SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    let mut kinds_of_happening = BTreeSet::new();
    for seed in 0..seeds {
        println!("seed {seed}");
        kinds_of_happening.append(&mut Chaos::run(seed).kinds_of_happening);
    }
    assert_eq!(kinds_of_happening.len(), 12, "the calls are too tame: {kinds_of_happening:?}");
}

#[test]
fn the_same_calls_give_the_same_hashes() {
    let [first, again, other] = [100, 100, 101].map(|seed| Chaos::run(seed).hashes);
    assert_eq!(first, again);
    assert!(first.iter().zip(&other).all(|(first, other)| first != other));
}

struct Chaos {
    luck: Luck,
    worlds: Vec<World>,
    /// Every id so far, the latest last.
    ids: Vec<EntityId>,
    /// A hit that is landed late, perhaps in another world.
    held: Option<Hit>,
    /// By what has been told: the monsters and items, and each hero in each zone of each world.
    existing: BTreeSet<EntityId>,
    in_zones: BTreeSet<(usize, EntityId, usize)>,
    kinds_of_happening: BTreeSet<String>,
    hashes: Vec<u64>,
    /// The most that each world has held.
    most_bodies: [usize; 2],
}

impl Chaos {
    fn run(seed: u64) -> Self {
        let (game, ids) = (pincer_content::parse(GAME).unwrap(), Ids::default());
        let open =
            |map: &pincer_content::GameMap| World::in_room(map.stage.clone(), seed, ids.clone(), 0);
        let (existing, in_zones, kinds_of_happening, hashes) = Default::default();
        let mut chaos = Self {
            luck: Luck(Pcg32::seed_from_u64(seed)),
            worlds: game.maps.iter().map(open).collect(),
            ids: vec![EntityId(0), EntityId(u32::MAX)],
            held: None,
            existing,
            in_zones,
            kinds_of_happening,
            hashes,
            most_bodies: [0; 2],
        };
        let mut tick = 0;
        for _ in 0..TICKS {
            tick += if chaos.luck.one_in(100) { chaos.luck.below(100_000) } else { 1 };
            for map in 0..chaos.worlds.len() {
                chaos.tick(map, tick);
            }
        }
        for (world, most_bodies) in chaos.worlds.iter_mut().zip(chaos.most_bodies) {
            check_for_leaks(world, most_bodies);
        }
        chaos
    }

    fn tick(&mut self, map: usize, tick: u32) {
        self.meddle(map);
        match self.luck.below(20) {
            0 => return,
            1 => return self.worlds[map].idle(),
            2..=9 => self.worlds[map].skip_to(tick),
            _ => {}
        }
        let heroes =
            self.worlds[map].entities().filter(|it| self.worlds[map].hero(it.id).is_some());
        for hero in heroes.collect::<Vec<_>>() {
            for _ in 0..self.luck.below(3) {
                let input = self.input(map, tick);
                self.worlds[map].push_input(hero.id, input);
            }
        }
        self.worlds[map].advance(tick, |_| {});
        self.meddle(map);
        while let Some(mut hit) = self.worlds[map].next_hit() {
            assert_ne!(self.worlds[map].entity(hit.target).unwrap().state, State::Dead);
            if self.luck.one_in(4) {
                hit.damage = self.luck.count(20);
                self.ids.extend(hit.report().by.into_iter().chain([hit.target]));
                self.meddle(map);
            }
            let hit = if self.luck.one_in(10) { self.held.replace(hit) } else { Some(hit) };
            hit.into_iter().for_each(|hit| self.worlds[map].land(hit));
        }
        self.worlds[map].finish_tick(|_| {});
        self.check(map);
        self.worlds[map].clear_events();
        self.hashes.push(self.worlds[map].state_hash());
    }

    fn meddle(&mut self, map: usize) {
        for _ in 0..self.luck.below(3) {
            self.call(map);
            self.check(map);
        }
    }

    fn call(&mut self, map: usize) {
        let (id, other) = (self.id(map), self.id(map));
        let (world, luck) = (&mut self.worlds[map], &mut self.luck);
        let rules = world.stage().rules();
        let kind = luck.below(rules.kinds.len() as u32 + 1) as u16;
        let ability = luck.below(rules.abilities.len() as u32 + 1) as u16;
        let (place, point, amount) = (luck.place(), luck.point(), luck.count(40));
        let by = luck.pick([Some(other), None]);
        match luck.below(21) {
            0..=3 if world.entities().count() < CROWD => {
                self.ids.extend(world.add(kind, place, None))
            }
            0..=4 => _ = world.remove(id),
            5 => _ = world.teleport(id, place),
            6 => _ = world.damage(id, amount, by),
            7 => _ = (world.heal(id, amount, by), world.set_health(other, amount)),
            8 => _ = world.revive(id, place),
            9 => _ = (world.pick_up(id, other), world.restart_inputs(other)),
            10 | 11 => {
                let aims =
                    [Aim::Target(other), Aim::At(point), Aim::Angle(luck.angle()), Aim::Facing];
                world.use_ability(id, ability, luck.pick(aims));
            }
            12 | 13 => {
                let orders = [Follow(other), Attack(other), Go(point)];
                world.order(id, Some(luck.pick(orders)).filter(|_| !luck.one_in(4)));
            }
            14 | 15 => _ = world.change_kind(id, |kind| luck.change_kind(kind)),
            16 => _ = world.change_ability(id, ability, |ability| luck.change_ability(ability)),
            17 => _ = world.set_class(id, kind),
            18 => world.set_door(luck.below(4) as usize, luck.one_in(2)),
            _ => {
                let to = luck.below(2) as usize;
                if let Some(traveller) = world.take(id) {
                    let ids: Vec<EntityId> = traveller.ids().collect();
                    assert!(ids.iter().all(|&id| world.entity(id).is_none()));
                    self.listen(map);
                    assert!(self.worlds[to].put(traveller, place));
                    assert!(ids.iter().all(|&id| self.worlds[to].entity(id).is_some()));
                    self.check(to);
                }
            }
        }
    }

    /// Mostly one that is there; else one of the latest, or one of any age.
    fn id(&mut self, map: usize) -> EntityId {
        let live = self.worlds[map].entities().count() as u32;
        let there = self.worlds[map].entities().nth(self.luck.below(live * 3 / 2) as usize);
        let age = self.luck.pick([2, self.ids.len() as u32]);
        there.map_or(self.ids[self.ids.len() - 1 - self.luck.below(age) as usize], |it| it.id)
    }

    fn input(&mut self, map: usize, tick: u32) -> Input {
        let (target, luck) = (self.id(map), &mut self.luck);
        let mut input = Input::new(tick, luck.angle().offset(TILE));
        input.ability = Some(luck.below(12) as u16);
        input.target = luck.one_in(2).then_some(target);
        input.at = luck.one_in(2).then(|| luck.point());
        input.seen = (!luck.one_in(20)).then(|| tick.wrapping_sub(luck.count(15)));
        input.buttons = luck.below(4);
        input
    }

    fn listen(&mut self, map: usize) {
        let mut script_events = Vec::new();
        self.worlds[map].take_script_events(&mut script_events);
        for event in script_events {
            let is_news = match event {
                ScriptEvent::Appeared { id, .. } => self.existing.insert(id),
                ScriptEvent::Gone { id } => self.existing.remove(&id),
                ScriptEvent::EnteredZone { hero, zone } => self.in_zones.insert((map, hero, zone)),
                ScriptEvent::LeftZone { hero, zone } => self.in_zones.remove(&(map, hero, zone)),
                _ => true,
            };
            assert!(is_news, "{event:?} was told twice");
            let text = format!("{event:?}");
            self.kinds_of_happening.extend(text.split(' ').next().map(String::from));
        }
    }

    fn check(&mut self, map: usize) {
        (0..self.worlds.len()).for_each(|map| self.listen(map));
        let (world, most_bodies) = (&self.worlds[map], &mut self.most_bodies[map]);
        *most_bodies = (world.hero_count() + world.monster_count()).max(*most_bodies);
        let mut entities: Vec<Entity> = world.entities().collect();
        entities.sort_unstable_by_key(|entity| entity.id);
        entities.iter().for_each(|entity| check_entity(world, entity));

        let (a, b) = (self.luck.point(), self.luck.point());
        let (xs, ys) = (a.x.min(b.x)..=a.x.max(b.x), a.y.min(b.y)..=a.y.max(b.y));
        let found =
            world.within(Vec2::new(*xs.start(), *ys.start()), Vec2::new(*xs.end(), *ys.end()));
        entities.retain(|it| xs.contains(&it.at.x) && ys.contains(&it.at.y));
        assert_eq!(found, entities);

        let others = self.worlds.iter().flat_map(|world| {
            world.entities().map(|entity| entity.id).filter(|&id| world.hero(id).is_none())
        });
        let mut others: Vec<EntityId> = others.collect();
        others.sort_unstable();
        assert!(others.iter().eq(&self.existing), "{others:?} are not {:?}", self.existing);
        assert!(self.in_zones.iter().all(|&(map, hero, _)| self.worlds[map].hero(hero).is_some()));
    }
}

/// An emptied world keeps its bodies' and minds' slots and its plans to replace the level's spawns, and nothing else.
fn check_for_leaks(world: &mut World, most_bodies: usize) {
    world.finish_tick(|_| {});
    for entity in world.entities().collect::<Vec<_>>() {
        world.remove(entity.id);
    }
    let spawns: u32 = world.stage().level().spawns.iter().map(|spawn| spawn.count).sum();
    let records = world.record_count() - spawns as usize;
    assert!(records <= 2 * most_bodies, "{records} records for {most_bodies} bodies");
}

fn check_entity(world: &World, entity: &Entity) {
    let kind = world.kind_of(entity.id).unwrap();
    assert_eq!(world.entity(entity.id).as_ref(), Some(entity));
    assert!(fits(world.ground().walls(), entity.at, kind.radius), "{entity:?} is in a wall");
    assert!(kind.item().is_some() || entity.health <= kind.health, "{entity:?}");
    if let Some(target) = entity.target {
        assert!(world.entity(target).is_some_and(|it| it.health > 0), "{entity:?}");
    }
}
