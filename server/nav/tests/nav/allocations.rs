use pincer_nav::{DistanceField, Progress, Query, Search, first_wall, ray_end};
use pincer_protocol::{TILE, Tile};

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
