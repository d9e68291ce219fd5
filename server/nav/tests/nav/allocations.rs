use pincer_nav::{DistanceField, Progress, Query, Search, Size, Terrain, first_wall, ray_end};
use pincer_protocol::{TILE, Tile};

use crate::maps::Dice;
use crate::size;

#[test]
fn nothing_allocates_once_warm() {
    let mut dice = Dice::new(1);
    let grid = dice.blocks(100, 100, 4, 15);
    let tiles: Vec<Tile> = (0..20).map(|_| dice.floor(&grid)).collect();
    let door = tiles[0];
    let mut terrain = Terrain::new(grid, &[door], &[size(2)]);
    let (mut search, mut field) = (Search::default(), DistanceField::default());
    let mut round = || {
        terrain.set_doors([door], false);
        terrain.set_doors([door], true);
        let layer = terrain.layer(Size::ONE);
        for &tile in &tiles {
            search.start(Query::new(door, tile));
            while search.advance(layer, &mut 100) == Progress::Pending {}
            field.reset(&[tile], tile, 24);
            field.nth_nearest(layer, 500, &mut 0);
            first_wall(terrain.walls(), door.centre(), tile.centre(), TILE / 3);
            ray_end(terrain.walls(), door.centre(), tile.centre());
        }
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
}
