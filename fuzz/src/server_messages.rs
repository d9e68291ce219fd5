//! Frames from a server, one to a part, taken as a client of the binary form takes them. A JSON
//! message must survive a round trip, and so must the view that the snapshots leave.

use pincer_protocol::encode::{Cursor, Encoder, View, Viewer};
use pincer_protocol::limits::MAX_VIEW;
use pincer_protocol::message::{Map, ServerMessage, Welcome};
use pincer_protocol::movement::{self, HeroGait};
use pincer_protocol::{Entity, Grid, Replica, SnapshotHeader, TILE, Vec2, json};

use crate::Refused;

/// A larger map has no more to show, and is slow.
const MAX_SIDE: i32 = 200;

/// Tries one input.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let mut replica = Replica::new(Grid::new(16, 8).expect("the size is in range"));
    let (mut header, mut game) = (SnapshotHeader::default(), Welcome::default());
    for frame in crate::parts(input) {
        if frame.starts_with(b"{") {
            let message = ServerMessage::from_json(frame)?;
            assert_eq!(
                ServerMessage::from_json(message.to_json().as_bytes()).as_ref(),
                Ok(&message)
            );
            match message {
                ServerMessage::Welcome(welcome) => game = *welcome,
                ServerMessage::Map { map } => game.map = *map,
                _ => continue,
            }
            check_walls(&game.map)?;
            (replica, header) = (Replica::for_map(&game, &game.map)?, SnapshotHeader::default());
        } else {
            replica.apply(frame).inspect_err(|_| assert_eq!(replica.entities().count(), 0))?;
            header = SnapshotHeader::read(frame, header).ok().flatten().expect("it has a header");
            assert_eq!((header.tick, header.ack), (replica.tick(), replica.ack()));
        }
    }
    predict(&replica);
    send_on(&replica);
    Ok(())
}

fn check_walls(map: &Map) -> Result<(), Refused> {
    let grid = map.grid().filter(|grid| grid.width().max(grid.height()) <= MAX_SIDE);
    let grid = grid.ok_or("the map is bad, or large")?;
    assert_eq!(Map::new("", &grid).grid().as_ref(), Some(&grid));
    Ok(())
}

/// Whatever the server says of the hero, the client can walk on from it.
fn predict(replica: &Replica) {
    let Some(hero) = replica.own_hero() else { return };
    let (grid, radius) = (replica.plane(), TILE / 2);
    for gait in [HeroGait::Free, HeroGait::FourWay, HeroGait::Tile] {
        movement::walk(grid, hero.motion, gait, radius, hero.step, Vec2::new(TILE, TILE / 2));
    }
    if let Some(mut rush) = hero.rush {
        movement::rush(grid, hero.motion.at, radius, &mut rush);
    }
}

/// Encodes what the replica holds, and reads it into another.
fn send_on(replica: &Replica) {
    let writer = json::Writer::new(20, ["hero"], ["strike"]);
    let ground = replica.ground().cloned().unwrap_or_else(|| replica.grid().clone().into());
    let mut encoder = Encoder::for_ground(&ground, MAX_VIEW * TILE, writer);
    let (bolts, viewer) = (replica.bolts().iter().copied(), Viewer::new(View::default()));
    let tick = encoder.begin(replica.tick(), [viewer.view]);
    let frame = tick.finish(replica.entities(), replica.events(), bolts, replica.doors());
    let mut snapshot = Vec::new();
    Cursor::default().write(&frame, &viewer, &mut snapshot).expect("the view is watched");

    let mut copy = replica.empty_for(None);
    copy.apply(&snapshot).expect("a snapshot applies");
    assert!(copy.entities().map(grounded).eq(replica.entities().map(grounded)));
    assert_eq!((copy.events(), copy.bolts()), (replica.events(), replica.bolts()));
}

/// A height that no server would send is not kept.
fn grounded(mut entity: Entity) -> Entity {
    entity.z = entity.z.clamp(0, 1000 * TILE);
    entity
}
