//! Ground on the wire: the map message, and changes to it.

use pincer_protocol::encode::{Cursor, Encoder, Frame, GroundPatches, View, Viewer};
use pincer_protocol::message::{Blocks, Map, Welcome};
use pincer_protocol::{
    DoorTile, Grid, Ground, Replica, Surface, Surfaces, TILE, Tile, Tiling, Vec2, json,
};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::unhex;

pub(crate) const WATER: Surface = Surface::terrain(0);
/// Each with its cells to a tile.
pub(crate) const LAYOUTS: [(Tiling, i32); 9] = [
    (Tiling::Square, 1),
    (Tiling::Square, 2),
    (Tiling::Square, 4),
    (Tiling::Square, 8),
    (Tiling::Hex, 1),
    (Tiling::HexEven, 1),
    (Tiling::FlatHex, 1),
    (Tiling::FlatHexEven, 1),
    (Tiling::Triangle, 1),
];

/// The server's side of a map with water, mud and a road, and doors along its diagonal.
pub(crate) struct Land {
    pub(crate) random: Pcg32,
    pub(crate) welcome: Welcome,
    /// With no doors on it.
    bare: Ground,
    doors: Vec<DoorTile>,
    patches: GroundPatches,
    encoder: Encoder,
    tick: u32,
}

impl Land {
    pub(crate) fn new((tiling, cells): (Tiling, i32), side: i32, reach: i32) -> Self {
        let bare = Ground::new(tiling, side, side, cells).unwrap();
        let welcome = json!({
            "room": "", "tick": 0, "tick_rate": 20, "view": 16, "map": Map::default(),
            "abilities": [], "teams": [],
            "kinds": [{
                "name": "hero", "team": "", "radius": 0.35, "speed": 5, "health": 1,
                "abilities": [], "gait": "free",
            }],
            "terrains": [
                { "name": "water", "blocks": ["walk"], "speed": 0.6 },
                { "name": "mud", "blocks": ["sight"], "speed": 0.333 },
                { "name": "road", "blocks": [], "speed": 1.7 },
            ],
        });
        let mut land = Self {
            random: Pcg32::seed_from_u64(1),
            welcome: serde_json::from_value(welcome).unwrap(),
            encoder: Encoder::for_ground(&bare, reach, json::Writer::new(20, ["hero"], [""])),
            doors: (0..side / 4)
                .map(|n| DoorTile::new(Tile::new(4 * n + 3, 4 * n + 3), true))
                .collect(),
            patches: GroundPatches::default(),
            tick: 0,
            bare,
        };
        (0..side * side / 12).for_each(|_| drop(land.paint()));
        land.welcome.map = Map::with_ground("main", &land.bare, land.blocking());
        land
    }

    pub(crate) fn blocking(&self) -> Surfaces {
        Blocks::Walk.surfaces(&self.welcome.terrains)
    }

    pub(crate) fn ground(&self) -> Ground {
        let mut ground = self.bare.clone();
        self.doors.iter().for_each(|door| ground.set_shut(door.tile, !door.open));
        ground
    }

    pub(crate) fn below(&mut self, limit: i32) -> i32 {
        (self.random.next_u32() % limit as u32) as i32
    }

    pub(crate) fn point(&mut self) -> Vec2 {
        let Vec2 { x, y } = self.bare.extent();
        Vec2::new(self.below(x), self.below(y))
    }

    /// Lays a stroke of some surface, and moves a door.
    pub(crate) fn change(&mut self) {
        let tiles = self.paint();
        self.patches.note(&self.bare, tiles, |cell| self.bare.surface(cell));
        let door = self.below(self.doors.len() as i32) as usize;
        self.doors[door].open ^= true;
    }

    pub(crate) fn encode(&mut self, centres: &[Vec2]) -> std::sync::Arc<Frame> {
        self.tick += 1;
        let mut tick = self.encoder.begin(self.tick, centres.iter().copied().map(View::Around));
        tick.ground(&self.patches);
        tick.finish([], &[], [], self.doors.iter().copied())
    }

    fn paint(&mut self) -> Vec<Tile> {
        let from = self.point();
        let to =
            from + Vec2::new(self.below(6 * TILE), self.below(6 * TILE)) - Vec2::new(3, 3) * TILE;
        let (surface, width) =
            (Surface([0, 1, 1, 2, 3, 4][self.below(6) as usize]), self.below(TILE / 2));
        let near = self.bare.tiling().tile_at(from);
        let mut tiles = Vec::from_iter((0..81).map(|n| near.offset(n % 9 - 4, n / 9 - 4)));
        tiles.retain(|&tile| {
            let is_door = self.doors.iter().any(|door| door.tile == tile);
            let cells = Vec::from_iter(self.bare.cells_of(tile).filter(|&cell| {
                let at = self.bare.centre(cell);
                let is_covered = at.is_within(at.nearest_between(from, to), TILE / 5 + width);
                is_covered && !is_door && self.bare.walls().contains(cell)
            }));
            cells.iter().for_each(|&cell| self.bare.set(cell, surface));
            !cells.is_empty()
        });
        tiles
    }
}

fn surfaces(ground: &Ground) -> impl Iterator<Item = (Tile, Surface)> {
    let width = ground.width();
    let cells = (0..width * ground.height()).map(move |n| Tile::new(n % width, n / width));
    cells.map(|cell| (cell, ground.surface(cell)))
}

#[test]
fn a_map_reads_back_on_every_tiling() {
    for layout in LAYOUTS {
        let land = Land::new(layout, 20, TILE);
        let map: Map = serde_json::from_value(json!(land.welcome.map)).unwrap();
        let ground = map.ground().unwrap();
        assert_eq!((ground.tiling(), ground.cells_per_tile()), layout);
        assert!(surfaces(&ground).eq(surfaces(&land.ground())), "{layout:?}");
    }
}

#[test]
fn a_map_says_only_what_is_more_than_plain() {
    let keys = |map: &Map| ["tiling", "ground"].map(|key| json!(map).get(key).is_some());
    assert_eq!(keys(&Map::new("", &Grid::new(2, 2).unwrap())), [false, false]);
    let hexagons = Ground::new(Tiling::Hex, 2, 2, 1).unwrap();
    assert_eq!(keys(&Map::with_ground("", &hexagons, Surfaces::WALL)), [true, false]);

    // The example in the manual: a tile of floor, one half water, and one with a corner of wall.
    let mut ground = Ground::new(Tiling::Square, 4, 1, 2).unwrap();
    [(4, 0, WATER), (5, 0, WATER), (7, 1, Surface::WALL)]
        .into_iter()
        .for_each(|(column, row, surface)| ground.set(Tile::new(column, row), surface));
    let map = json!(Map::with_ground("", &ground, Surfaces::WALL.with(WATER)));
    assert_eq!(map["walls"], json!([2, 1, 1]));
    assert_eq!(map["ground"], json!({ "cells_per_tile": 2, "patterns": "DJFMB", "tiles": "DDBC" }));
}

#[test]
fn ground_that_does_not_add_up_is_refused() {
    for (cells_per_tile, patterns, tiles) in [
        (3, "DJFMB", "DDBC"),
        (2, "DJFMB", "DDB"),
        (2, "DJFMB", "DDBCC"),
        (2, "DJFM", "DDBC"),
        (2, "hCgC", "BD"),
        (1 << 30, "", ""),
    ] {
        let ground =
            json!({ "cells_per_tile": cells_per_tile, "patterns": patterns, "tiles": tiles });
        let map = json!({ "name": "", "width": 4, "height": 1, "walls": [4], "ground": ground });
        assert_eq!(serde_json::from_value::<Map>(map).unwrap().ground(), None, "{ground}");
    }
}

#[test]
fn changes_reach_those_who_watch_who_come_late_and_who_skip_ticks() {
    const REACH: i32 = 2 * TILE;
    for layout in LAYOUTS {
        let mut land = Land::new(layout, 24, REACH);
        let fresh = Replica::for_map(&land.welcome, &land.welcome.map).unwrap();
        let (mut replica, mut cursor, mut message) = (fresh.clone(), Cursor::default(), Vec::new());
        let mut centre = Vec2::ZERO;
        for tick in 0..90 {
            land.change();
            if tick % 5 == 0 {
                centre = land.point();
            }
            let frame = land.encode(&[centre]);
            match tick % 30 {
                7 | 8 => continue,
                29 => (replica, cursor) = (fresh.clone(), Cursor::default()),
                _ => {}
            }
            cursor.write(&frame, &Viewer::new(View::Around(centre)), &mut message).unwrap();
            replica.apply(&message).unwrap();
            let (ground, held) = (land.ground(), replica.ground().unwrap());
            for offset in (0..33 * 33).map(|n| Vec2::new(n % 33 - 16, n / 33 - 16) * (REACH / 32)) {
                let at = centre + offset;
                assert_eq!(held.surface_at(at), ground.surface_at(at), "{layout:?}, tick {tick}");
            }
        }
        let held = replica.ground().unwrap();
        assert_eq!(*replica.plane(), held.plane(land.blocking(), 1434), "{layout:?}");
        assert_eq!(
            Some(replica.grid()),
            Map::with_ground("", held, land.blocking()).grid().as_ref()
        );
    }
}

#[test]
fn a_change_is_sent_once_in_binary_and_always_in_json() {
    let mut ground = Ground::new(Tiling::Square, 8, 8, 1).unwrap();
    let mut encoder = Encoder::for_ground(&ground, TILE, json::Writer::new(20, ["hero"], [""]));
    let (mut patches, mut cursor) = (GroundPatches::default(), Cursor::default());
    let mut send = |tick: u32, patches: &GroundPatches| {
        let mut tick = encoder.begin(tick, [View::default()]);
        tick.ground(patches);
        let (frame, viewer) = (tick.finish([], &[], [], []), Viewer::default());
        let (mut binary, mut text) = (Vec::new(), String::new());
        cursor.write(&frame, &viewer, &mut binary).unwrap();
        frame.write_json(&viewer, &mut text).unwrap();
        (binary, serde_json::from_str::<Value>(&text).unwrap()["ground"].take())
    };
    assert_eq!(send(1, &patches).1, Value::Null);
    let tiles = [Tile::new(2, 5), Tile::new(3, 6)];
    tiles.into_iter().for_each(|tile| ground.set(tile, WATER));
    patches.note(&ground, tiles, |cell| ground.surface(cell));
    let told =
        json!([{ "column": 2, "row": 5, "columns": 2, "rows": 2, "surfaces": [2, 1, 0, 2, 2, 1] }]);
    let record = "02 01 02 0c  06 0a  02 05 02 02  02 01 00 02 02 01";
    assert_eq!(send(2, &patches), (unhex(record), told.clone()));
    assert_eq!(send(3, &patches), (unhex("02 01 00"), told));
}

#[test]
fn a_change_that_does_not_add_up_is_refused() {
    let land = Land::new(LAYOUTS[0], 8, TILE);
    let apply = |record: &str| {
        let length = unhex(record).len();
        let frame =
            format!("02 00 01 00 00 00 01 01 03 {:02x} 06 {length:02x} {record}", length + 2);
        Replica::for_map(&land.welcome, &land.welcome.map).unwrap().apply(&unhex(&frame))
    };
    assert_eq!(apply("07 07 01 01 02 01"), Ok(()));
    for record in [
        "07 07 02 01 02 02",
        "09 00 00 00",
        "07 07 01 01 40 01",
        "07 07 01 01 02 02",
        "07 07 01 01",
    ] {
        assert!(apply(record).is_err(), "{record}");
    }
}
