use std::collections::HashSet;

use pathfinding::prelude::bfs_reach;
use pincer_nav::{Layer, TileRect, Walker};
use pincer_protocol::{Grid, TILE, Tile, Vec2};

use crate::baseline::steps;
use crate::maps::all_tiles;
use crate::{FAR_OFF, Layered, drawn, on_random_maps};

/// Checks a layer's nodes and regions from scratch, and returns the size of its largest region.
fn assert_matches(layer: &Layer, size: i32, walls: &Grid) -> usize {
    let extent = size - 1;
    let fits = |first: Tile| {
        TileRect { first, last: first.offset(extent, extent) }
            .tiles()
            .all(|tile| !walls.is_wall(tile))
    };
    let (mut seen, mut regions, mut largest) = (HashSet::new(), HashSet::new(), 0);
    for node in all_tiles(walls) {
        assert_eq!((layer.is_open(node), layer.region(node).is_some()), (fits(node), fits(node)));
        if fits(node) && !seen.contains(&node) {
            assert!(regions.insert(layer.region(node)), "{node:?} is wrongly joined");
            let before = seen.len();
            for other in bfs_reach(node, |&at| steps(at, &fits, [(); 2]).map(|step| step.0)) {
                assert_eq!(layer.region(other), layer.region(node), "{other:?} and {node:?}");
                seen.insert(other);
            }
            largest = largest.max(seen.len() - before);
        }
    }
    largest
}

#[test]
fn layers_follow_doors_as_if_built_afresh() {
    on_random_maps(90, |mut walls, dice| {
        let doors: Vec<Tile> = (0..dice.between(0, 15))
            .map(|_| dice.tile(&walls))
            .flat_map(|first| TileRect { first, last: first.offset(2, 0) }.tiles())
            .collect();
        let sizes = [1, 2, 3];
        let mut layered = Layered::new(walls.clone(), &doors, 3);
        doors.iter().for_each(|&door| walls.set_wall(door, false));
        for (layer, size) in sizes.map(|size| (layered.layer(size), size)) {
            let is_in_largest =
                |&node: &Tile| layer.is_open(node) && layer.region(node) == layer.largest_region();
            assert_eq!(
                all_tiles(&walls).filter(is_in_largest).count(),
                assert_matches(layer, size, &walls)
            );
        }
        for open in [false, false, true, false] {
            let some: Vec<Tile> =
                doors.iter().copied().filter(|_| dice.between(0, 2) > 0).collect();
            some.iter().for_each(|&door| walls.set_wall(door, !open));
            layered.map.set_doors(some, open);
            assert_eq!(layered.walls(), &walls);
            sizes.iter().for_each(|&size| _ = assert_matches(layered.layer(size), size, &walls));
        }
    });
}

#[test]
fn a_clone_shares_its_grids_until_a_door_changes() {
    let door = Tile::new(1, 0);
    let original = Layered::new(drawn(&[".#.."]), &[door], 1);
    let mut clone = original.clone();
    clone.map.set_doors([door], true);
    clone.map.set_doors([Tile::new(3, 0), FAR_OFF[0]], false);
    assert!(std::ptr::eq(original.walls(), clone.walls()), "nothing has changed");

    clone.map.set_doors([door], false);
    assert_eq!((original.walls(), clone.walls()), (&drawn(&["...."]), &drawn(&[".#.."])));
    let layer = clone.layer(1);
    assert_eq!(layer.largest_region(), layer.region(Tile::new(3, 0)));
}

#[test]
fn a_body_larger_than_the_map_has_no_region() {
    let layered = Layered::new(drawn(&["..", ".."]), &FAR_OFF, 16);
    assert_eq!(layered.layer(16).largest_region(), None);
}

#[test]
fn sizes_round_up() {
    let ground = Grid::new(20, 1).unwrap().into();
    let side = |radius| Layer::new(&ground, &Walker::new(radius)).point_of(Tile::new(0, 0)).x * 2;
    let radii = [i32::MIN, 0, TILE / 2, TILE / 2 + 1, TILE, 8 * TILE, i32::MAX];
    assert_eq!(radii.map(|radius| side(radius) / TILE), [1, 1, 1, 2, 2, 16, 16]);
}

#[test]
fn a_point_belongs_to_the_nearest_node() {
    let layered = Layered::new(Grid::new(9, 9).unwrap(), &[], 3);
    let (node, almost_half) = (Tile::new(3, 4), Vec2::new(TILE / 2 - 1, TILE / 2 - 1));
    for (tiles, x, y) in [(1, 3.5, 4.5), (2, 4.0, 5.0), (3, 4.5, 5.5)] {
        let (layer, point) = (layered.layer(tiles), Vec2::from_tiles(x, y));
        assert_eq!(layer.point_of(node), point);
        assert_eq!(
            [point - almost_half, point + almost_half].map(|at| layer.node_at(at)),
            [node; 2]
        );
    }
}
