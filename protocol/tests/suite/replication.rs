//! A replica equals its view, whatever happens.

use pincer_protocol::encode::{Cursor, Encoder, Unwatched, View, Viewer};
use pincer_protocol::movement::Rush;
use pincer_protocol::*;
use proptest::prelude::*;

use crate::seeded;
use crate::toy::{Seen, TICK_RATE, Toy, entity, parsed, writer};

const OWN_ABILITIES: &str = concat!(
    r#"{"abilities":[{"name":"strike","shape":"circle","range":1.5,"damage":9,"windup":0.25,"#,
    r#""cooldown":0.5,"active":0,"affects":"enemies","auto":false}]}"#
);

pub(crate) struct Client {
    pub(crate) centre: Vec2,
    pub(crate) viewer: Viewer,
    pub(crate) cursor: Cursor,
    pub(crate) replica: Replica,
    pub(crate) message: Vec<u8>,
}

impl Client {
    pub(crate) fn new(grid: &Grid, centre: Vec2) -> Self {
        let viewer = Viewer::new(View::Around(centre));
        let replica = Replica::new(grid.clone());
        Self { centre, viewer, cursor: Cursor::default(), replica, message: Vec::new() }
    }

    pub(crate) fn receive(&mut self, frame: &encode::Frame) {
        self.cursor.write(frame, &self.viewer, &mut self.message).unwrap();
        self.replica.apply(&self.message).unwrap();
    }

    /// Mostly walks, sometimes leaps, and now and then has no hero.
    pub(crate) fn wander(&mut self, toy: &mut Toy) {
        let walked = self.centre + toy.offset(2 * TILE);
        self.centre = if toy.one_in(30) { toy.point() } else { toy.on_map(walked) };
        self.viewer.view = View::Around(self.centre);
        self.viewer.ack = toy.tick - toy.below(2);
        let mut own = OwnHero::default();
        (own.motion.at, own.step) = (self.centre, toy.below(2000) as i32);
        own.motion.bound_for = toy.one_in(3).then(|| Tile::at(self.centre).centre());
        own.rush = toy.one_in(4).then(|| Rush::new(toy.offset(4 * TILE), toy.below(5)));
        own.ready_at = self.viewer.own.map(|own| own.ready_at).unwrap_or_default();
        if toy.one_in(3) {
            own.ready_at[toy.below(own.ready_at.len() as u32) as usize] = toy.tick + toy.below(40);
        }
        (own.mana, own.outlook) =
            self.viewer.own.map(|it| (it.mana, it.outlook)).unwrap_or_default();
        match toy.below(12) {
            0 => (own.mana.amount, own.mana.since, own.mana.max) = (toy.below(9000), toy.tick, 9),
            1 => own.mana.regen = toy.below(3000),
            2 => (own.outlook.stun_ends, own.outlook.channel_ends) = (toy.tick + 3, toy.tick + 9),
            3 => own.outlook.paces[..2].fill(Pace::new(toy.tick + 5, toy.below(2000) as i32)),
            4 => own.outlook = Outlook::default(),
            _ => {}
        }
        self.viewer.own = (!toy.one_in(10)).then_some(own);
        let Viewer { room, own_details, .. } = &mut self.viewer;
        for (object, other) in [(room, r#"{"paused":true}"#), (own_details, OWN_ABILITIES)] {
            match toy.below(16) {
                0 => *object = None,
                1 => *object = Some(other.into()),
                2..5 => *object = Some(toy.some_fields()),
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn replicas_equal_their_views(
        seed: u64,
        size in prop_oneof![[1..70, 1..70], Just([600, 20])],
        reach in 0..20 * TILE,
        count in 1..300_usize,
        start in prop::sample::select(vec![0, 65_500, 1 << 31]),
    ) {
        let mut toy = Toy::new(seed, size, reach, count, start);
        let mut clients: Vec<_> = (0..4).map(|_| Client::new(&toy.grid, Vec2::ZERO)).collect();
        let mut headers = [SnapshotHeader::default(); 4];
        for _ in 0..100 {
            toy.step();
            if toy.one_in(40) {
                continue;
            }
            let forgets = toy.one_in(30);
            if forgets {
                toy.encoder.forget();
            }
            clients.iter_mut().for_each(|client| client.wander(&mut toy));
            let frame = toy.encode(&Vec::from_iter(clients.iter().map(|it| it.centre)));
            for (client, header) in clients.iter_mut().zip(&mut headers) {
                if toy.one_in(15) {
                    continue;
                }
                let skipped = forgets || client.replica.tick() + 1 != toy.tick;
                client.receive(&frame);
                let Client { centre, replica, viewer, message, .. } = client;
                assert_eq!(Seen::of(replica), toy.view(*centre));
                assert_eq!((replica.tick(), replica.ack()), (toy.tick, viewer.ack));
                assert_eq!(replica.own_hero(), viewer.own);
                assert_eq!(*replica.room(), parsed(viewer.room.as_ref()));
                assert_eq!(*replica.own_details(), parsed(viewer.own_details.as_ref()));
                assert!(replica.doors().all(|door| replica.grid().is_wall(door.tile) != door.open));
                assert!(replica.is_verified() || !(skipped || toy.tick.is_multiple_of(TICK_RATE)));
                *header = SnapshotHeader::read(message, *header).unwrap().unwrap();
                assert_eq!((header.tick, header.ack), (toy.tick, viewer.ack));
            }
        }
    }

    #[test]
    fn json_snapshots_hold_the_same_view(seed: u64) {
        let mut toy = Toy::new(seed, [40, 40], 6 * TILE, 40, 0);
        let mut text = String::new();
        for _ in 0..10 {
            toy.step();
            let centre = toy.point();
            let viewer = Viewer { ack: 7, ..Viewer::new(View::Around(centre)) };
            let other = toy.point();
            toy.encode(&[other, centre]).write_json(&viewer, &mut text).unwrap();
            let json: serde_json::Value = serde_json::from_str(&text).unwrap();
            let view = toy.view(centre);
            let lengths = ["entities", "events", "bolts", "doors"].map(|key| json[key].as_array().unwrap().len());
            assert_eq!(lengths, [view.entities.len(), view.events.len(), view.bolts.len(), view.doors.len()]);
            assert_eq!(json["areas"].as_array().map_or(0, Vec::len), view.areas.len());
            for (held, name) in view.entities {
                let exact = toy.entities.iter().find(|it| it.0.id == held.id).unwrap().0;
                let listed = json["entities"].as_array().unwrap().iter().find(|it| it["id"] == held.id.0).unwrap();
                let [x, y] = ["x", "y"].map(|key| listed[key].as_f64().unwrap());
                assert_eq!(Vec2::from_tiles(x, y), exact.at);
                let mut details = view.details.get(&held.id).cloned().unwrap_or_default();
                details.name = details.name.or(name);
                assert_eq!(serde_json::from_value::<Details>(listed.clone()).unwrap(), details);
            }
        }
    }

    #[test]
    fn damaged_frames_never_panic_and_a_whole_view_mends_all(seed: u64) {
        let mut toy = Toy::new(seed, [30, 30], 8 * TILE, 40, 0);
        let centre = toy.point();
        let mut client = Client::new(&toy.grid, centre);
        let mut refused = 0;
        for _ in 0..10 {
            toy.step();
            client.wander(&mut toy);
            let frame = toy.encode(&[client.centre]);
            let before = client.replica.clone();
            client.receive(&frame);
            let mut whole = Vec::new();
            Cursor::default().write(&frame, &client.viewer, &mut whole).unwrap();
            for _ in 0..40 {
                let (mut replica, mut damaged) = (before.clone(), client.message.clone());
                let at = toy.below(damaged.len() as u32) as usize;
                match toy.below(4) {
                    0 => damaged.truncate(at),
                    1 => drop(damaged.splice(at..at, [0xFF, 0xFF, 0xFF, 0xFF, 0x0F])),
                    2 => damaged[at..].fill_with(|| toy.below(256) as u8),
                    _ => damaged[at] = toy.below(256) as u8,
                }
                if replica.apply(&damaged).is_err() {
                    refused += 1;
                    assert_eq!(replica.entities().count(), 0);
                }
                Seen::of(&replica);
                replica.apply(&whole).unwrap();
                assert_eq!(Seen::of(&replica), Seen::of(&client.replica));
            }
        }
        assert!(refused > 100);
    }
}

#[test]
fn a_newcomer_to_a_horde_sees_what_a_veteran_does() {
    let mut toy = Toy::new(1, [12, 12], 16 * TILE, 5000, 0);
    let [mut veteran, mut newcomer] = [(); 2].map(|()| Client::new(&toy.grid, Vec2::ZERO));
    for tick in 1..=20 {
        toy.step();
        let frame = toy.encode(&[Vec2::ZERO]);
        veteran.receive(&frame);
        if tick == 20 {
            newcomer.receive(&frame);
        }
    }
    assert_eq!(newcomer.replica.entities().count(), 5000);
    assert_eq!(Seen::of(&newcomer.replica), Seen::of(&veteran.replica));
}

#[test]
fn a_lost_frame_is_found_by_the_checksum() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    for tick in 1..=TICK_RATE {
        let walker = entity(1, 1, f64::from(tick) / 4.0, 1.0);
        let frame = encoder.begin(tick, [View::Around(Vec2::ZERO)]).finish([walker], &[], [], []);
        client.cursor.write(&frame, &client.viewer, &mut client.message).unwrap();
        if tick != 10 {
            let outcome = client.replica.apply(&client.message);
            assert_eq!(matches!(outcome, Err(DecodeError::Checksum { .. })), tick == TICK_RATE);
        }
    }
}

#[test]
fn an_entity_keeps_its_step_across_a_border() {
    let grid = Grid::new(16, 16).unwrap();
    let mut encoder = Encoder::new(&grid, 16 * TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    for (tick, along) in [(1, 7.5), (2, 7.75), (3, 8.0), (4, 8.25)] {
        let walker = entity(1, 1, along, along);
        client.receive(&encoder.begin(tick, [View::Around(Vec2::ZERO)]).finish(
            [walker],
            &[],
            [],
            [],
        ));
    }
    assert_eq!(client.message, [2, 1, 0], "nothing for any of the four cells");
    assert_eq!(client.replica.entity(EntityId(1)).unwrap().at, Vec2::from_tiles(8.25, 8.25));
}

#[test]
fn mana_that_refills_and_effects_that_last_cost_no_bytes() {
    let grid = Grid::new(8, 8).unwrap();
    let mut encoder = Encoder::new(&grid, TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    let (mut own, mut area, mut status) = <(OwnHero, Area, Status)>::default();
    (own.mana.max, own.mana.regen, own.outlook.paces[0]) = (3, 2000, Pace::new(90, 100));
    (area.id, area.ends, status.on, status.ends) = (EntityId(2), 90, EntityId(1), 90);
    client.viewer.own = Some(own);
    for tick in 1..TICK_RATE {
        let mut next = encoder.begin(tick, [client.viewer.view]);
        next.areas([area]);
        next.statuses([status]);
        client.receive(&next.finish([entity(1, 1, 1.0, 1.0)], &[], [], []));
        assert!(tick == 1 || client.message == [2, 1, 0]);
    }
    let mana = client.replica.own_hero().unwrap().mana;
    assert_eq!([19, 30, u32::MAX].map(|tick| mana.at(tick, TICK_RATE)), [1900, 3000, 3000]);
    assert_eq!(client.replica.statuses(EntityId(1)), [status]);
}

#[test]
fn the_widest_view_works_at_the_far_corner_of_the_largest_map() {
    let grid = Grid::new(limits::MAX_MAP_SIDE, limits::MAX_MAP_SIDE).unwrap();
    let mut encoder = Encoder::new(&grid, limits::MAX_VIEW * TILE, writer());
    let (near, far) = (entity(1, 1, 4095.5, 4095.5), entity(2, 1, 3000.0, 4095.5));
    let past_the_edge =
        Event::new(Vec2::from_tiles(4096.0, 4000.0), EventKind::BoltEnd { bolt: EntityId(3) });
    let mut client = Client::new(&grid, near.at);
    client.receive(&encoder.begin(1, [View::Around(near.at)]).finish(
        [far, near],
        &[past_the_edge],
        [],
        [],
    ));
    assert_eq!(Vec::from_iter(client.replica.entities()), [near]);
    assert_eq!(client.replica.events().len(), 1);
}

#[test]
fn a_spanning_view_covers_both_corners_and_all_between() {
    let grid = Grid::new(96, 96).unwrap();
    let places = [(9.0, 73.0), (40.0, 40.0), (71.0, 9.0), (71.0, 79.0), (7.0, 40.0), (40.0, 80.0)];
    let entities = (1..).zip(places).map(|(id, (x, y))| entity(id, 1, x, y));
    let view = View::Spanning(Vec2::from_tiles(12.0, 70.0), Vec2::from_tiles(66.0, 12.0));
    let mut encoder = Encoder::new(&grid, 4 * TILE, writer());
    let mut client = Client::new(&grid, Vec2::ZERO);
    client.viewer.view = view;
    client.receive(&encoder.begin(1, [view]).finish(entities, &[], [], []));
    let seen = Seen::of(&client.replica).entities;
    assert_eq!(Vec::from_iter(seen.iter().map(|(entity, _)| entity.id.0)), [1, 2, 3, 4]);
}

#[test]
fn a_client_can_start_at_any_whole_view() {
    let mut toy = Toy::new(1, [24, 24], 16 * TILE, 50, 0);
    let mut veteran = Client::new(&toy.grid, Vec2::ZERO);
    for _ in 0..50 {
        toy.step();
        toy.encoder.forget();
        veteran.wander(&mut toy);
        veteran.receive(&toy.encode(&[veteran.centre]));
        let mut newcomer = Replica::new(toy.grid.clone());
        newcomer.apply(&veteran.message).unwrap();
        let [new, old] = [&newcomer, &veteran.replica]
            .map(|it| (Seen::of(it), it.own_hero(), it.room(), it.own_details()));
        assert_eq!(new, old);
    }
}

#[test]
fn a_view_that_was_not_watched_is_refused() {
    let mut toy = Toy::new(1, [64, 64], 8 * TILE, 10, 0);
    let frame = toy.encode(&[Vec2::from_tiles(20.0, 20.0)]);
    let viewer = Viewer::new(View::Around(Vec2::from_tiles(28.0, 20.0)));
    assert_eq!(Cursor::default().write(&frame, &viewer, &mut Vec::new()), Err(Unwatched));
    assert_eq!(frame.write_json(&viewer, &mut String::new()), Err(Unwatched));
}

#[test]
fn an_old_frame_stays_good_on_another_thread() {
    let mut toy = Toy::new(1, [24, 24], 16 * TILE, 50, 0);
    let (frame, view) = (toy.encode(&[Vec2::ZERO]), toy.view(Vec2::ZERO));
    for _ in 0..5 {
        toy.step();
        toy.encode(&[Vec2::ZERO]);
    }
    let mut client = Client::new(&toy.grid, Vec2::ZERO);
    std::thread::scope(|scope| drop(scope.spawn(|| client.receive(&frame))));
    assert_eq!(Seen::of(&client.replica), view);
}
