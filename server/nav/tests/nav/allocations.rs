use pincer_nav::{DistanceField, NavMap, Progress, Query, Search, Walker, first_wall, ray_end};
use pincer_protocol::{Grid, Ground, Surface, TILE, Tile};

use crate::Layered;
use crate::maps::Dice;

#[test]
fn nothing_allocates_once_warm() {
    let mut dice = Dice::new(1);
    let grid = dice.blocks(100, 100, 4, 15);
    let tiles: Vec<Tile> = (0..20).map(|_| dice.floor(&grid)).collect();
    let door = tiles[0];
    let mut layered = Layered::new(grid, &[door], 2);
    let (mut search, mut field) = (Search::default(), DistanceField::default());
    let mut round = || {
        layered.map.set_doors([door], false);
        layered.map.set_doors([door], true);
        let layer = layered.layer(1);
        for &tile in &tiles {
            search.start(Query::new(door, tile));
            while search.advance(layer, &mut 100) == Progress::Pending {}
            field.reset(&[tile], tile, 24);
            field.nth_nearest(layer, 500, &mut 0);
            first_wall(layered.walls(), door.centre(), tile.centre(), TILE / 3);
            ray_end(layered.walls(), door.centre(), tile.centre());
        }
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
}

#[test]
fn a_clone_of_a_large_map_holds_little_more_than_it_has_changed() {
    const SIDE: i32 = 1024;
    let (mud, door) = (Surface::terrain(0), Tile::new(500, 500));
    let mut ground = Ground::from(Dice::new(1).rooms(SIDE, SIDE, 16));
    (0..SIDE).for_each(|along| ground.set(Tile::new(along, along), mud));
    let mut walker = Walker::default();
    walker.weights.set_speed(mud, 500);
    let (mut map, mut layer) = (NavMap::new(Grid::new(1, 1).unwrap(), &[]), Default::default());
    let whole = allocation_counter::measure(|| {
        map = NavMap::new(ground.clone(), &[door]);
        layer = map.add_layer(&walker);
    });

    for painted in [None, Some(mud), Some(Surface::WALL)] {
        let mut clone = map.clone();
        let own = allocation_counter::measure(|| {
            match painted {
                None => clone.set_doors([door], false),
                Some(surface) => _ = clone.paint([(door.offset(1, 0), surface)]),
            }
            clone.layer(layer).largest_region();
        });
        assert_ne!(clone.ground(), map.ground());
        assert!(own.bytes_current * 25 < whole.bytes_current, "{painted:?}: {own:?} of {whole:?}");
    }
}
