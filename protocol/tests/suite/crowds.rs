//! Frames with many views and entities, which are cropped and are encoded in several jobs.

use pincer_protocol::encode::{Cursor, Encoder, Job, Secrets, View};
use pincer_protocol::*;
use proptest::prelude::*;

use crate::replication::Client;
use crate::seeded;
use crate::toy::{Seen, Toy, entity, writer};

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_cropped_view_is_exact_and_holds_all_within_reach(seed: u64, reach in 0..12 * TILE) {
        let mut toy = Toy::new(seed, [24, 21], reach, 150, 0);
        let mut clients = [(); 5].map(|()| Client::new(&toy.grid, Vec2::ZERO));
        let mut left_out = 0;
        for tick in 0..80 {
            toy.step();
            clients.iter_mut().for_each(|client| client.wander(&mut toy));
            // The crowd of viewers comes and goes.
            let others = Vec::from_iter((0..if tick % 40 < 35 { 80 } else { 0 }).map(|_| toy.point()));
            let frame = toy.encode(&Vec::from_iter(clients.iter().map(|it| it.centre).chain(others)));
            for client in &mut clients {
                if toy.one_in(15) {
                    continue;
                }
                client.receive(&frame);
                let (centre, sees) = (client.centre, |at| frame.sees(client.viewer.view, at));
                let seen = Seen::of(&client.replica);
                assert_eq!(seen, toy.view_where(centre, sees));
                for [x, y] in [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]] {
                    assert!(sees(toy.on_map(centre + Vec2::new(x, y) * reach)));
                }
                left_out += toy.view(centre).entities.len() - seen.entities.len();
            }
        }
        assert!(left_out > 100);
    }
}

#[test]
fn a_secret_in_a_cropped_cell_is_told_to_its_player_alone() {
    let grid = Grid::new(16, 8).unwrap();
    let mut encoder = Encoder::new(&grid, 8 * TILE, writer());
    let crowd = (10..30).map(|id| entity(id, 1, 1.0, 1.0));
    let [mut told, mut other] = [(); 2].map(|()| Client::new(&grid, Vec2::from_tiles(2.0, 4.0)));
    told.viewer.hero = Some(EntityId(1));
    for (tick, x) in (1..).zip([7.5, 8.5, 11.5, 12.5, 13.0, 11.9]) {
        let secret = entity(2, 1, x, 4.0);
        let mut next = encoder.begin(tick, [told.viewer.view; 8]);
        next.confide(
            EntityId(1),
            told.viewer.view,
            Secrets { entities: vec![secret], ..Secrets::default() },
        );
        let frame = next.finish(crowd.clone(), &[], [], []);
        told.receive(&frame);
        other.receive(&frame);
        assert_eq!(told.replica.entity(secret.id).is_some(), x < 12.0);
        assert_eq!(other.replica.entities().count(), 20);
        assert!(tick == 1 || other.message == [2, 1, 0]);
    }
}

#[test]
fn a_move_may_change_every_field() {
    let grid = Grid::new(8, 8).unwrap();
    let (mut encoder, mut client) =
        (Encoder::new(&grid, TILE, writer()), Client::new(&grid, Vec2::ZERO));
    for tick in 1..10 {
        let crowd = (1..6).map(|id| {
            let (mut it, large) = (entity(id, 1, f64::from(tick * id % 8), 1.0), (1 << 30) + tick);
            (it.health, it.target, it.effects) = (large, Some(EntityId(large)), Effects(large));
            (it.z, it.facing) = (tick as i32 * 100 * TILE, Angle(((tick * id) << 10) as u16));
            it
        });
        client.receive(&encoder.begin(tick, [View::default()]).finish(crowd.clone(), &[], [], []));
        assert!(client.replica.entities().eq(crowd));
    }
}

#[test]
fn the_bytes_are_the_same_however_the_jobs_are_run() {
    let [mut alone, mut shared] = [(); 2].map(|()| Toy::new(1, [48, 48], 16 * TILE, 7000, 0));
    shared.encoder = shared.encoder.sharing(|jobs: &mut [Job]| {
        assert!(jobs.len() > 2);
        std::thread::scope(|scope| {
            jobs.iter_mut().rev().for_each(|job| _ = scope.spawn(|| job.run()))
        });
    });
    let centres = Vec::from_iter((0..25).map(|n| Vec2::new(n % 5, n / 5) * (11 * TILE)));
    let (mut client, mut cursor) = (Client::new(&alone.grid, centres[12]), Cursor::default());
    let mut message = Vec::new();
    for _ in 0..4 {
        alone.step();
        shared.step();
        let frame = shared.encode(&centres);
        client.receive(&frame);
        cursor.write(&alone.encode(&centres), &client.viewer, &mut message).unwrap();
        assert_eq!(message, client.message);
        let sees = |at| frame.sees(client.viewer.view, at);
        assert_eq!(Seen::of(&client.replica), shared.view_where(client.centre, sees));
    }
}
