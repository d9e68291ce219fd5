use std::collections::HashMap;
use std::iter::successors;

use pathfinding::prelude::dijkstra_reach;
use pincer_nav::{DistanceField, Layer, TileRect};
use pincer_protocol::{Grid, TILE, Tile};

use crate::baseline::steps;
use crate::maps::{Dice, all_tiles};
use crate::{FAR_OFF, drawn, on_random_maps, plain, winding};

/// Resets a field at random, and returns the distances that it should give.
fn reset(field: &mut DistanceField, layer: &Layer, dice: &mut Dice) -> HashMap<Tile, i32> {
    let (centre, reach) = (dice.tile(layer.nodes()), dice.between(0, 64));
    let sources: Vec<Tile> = (0..dice.between(1, 4)).map(|_| dice.tile(layer.nodes())).collect();
    field.reset(&sources, centre, reach);

    let window = TileRect::spanning(centre.offset(-reach, -reach), centre.offset(reach, reach));
    let is_open = |node| window.contains(node) && layer.is_open(node);
    let next = |node: &Option<Tile>| -> Vec<(Option<Tile>, i32)> {
        match *node {
            None => sources.iter().filter(|&&at| is_open(at)).map(|&at| (Some(at), 0)).collect(),
            Some(at) => steps(at, &is_open, [5, 7]).map(|(to, cost)| (Some(to), cost)).collect(),
        }
    };
    let reached = dijkstra_reach(&None, next);
    reached.filter_map(|item| Some((item.node?, item.total_cost * TILE / 5))).collect()
}

#[test]
fn distances_are_the_shortest_in_any_order_of_asking() {
    on_random_maps(200, |grid, dice| {
        let (layered, mut field) = (plain(grid), DistanceField::default());
        let layer = layered.layer(1);
        for asked in [2, usize::MAX] {
            let expected = reset(&mut field, layer, dice);
            let first: Vec<Tile> = (0..20).map(|_| dice.tile(layer.nodes())).collect();
            for node in first.into_iter().chain(all_tiles(layer.nodes())).chain(FAR_OFF).take(asked)
            {
                assert_eq!(
                    field.distance(layer, node, &mut 0),
                    expected.get(&node).copied(),
                    "{node:?}"
                );
            }
        }
    });
}

#[test]
fn downhill_walks_the_distance_to_a_source() {
    on_random_maps(200, |grid, dice| {
        let (layered, mut field) = (plain(grid), DistanceField::default());
        let layer = layered.layer(1);
        let expected = reset(&mut field, layer, dice);
        for start in (0..10).map(|_| dice.floor(layer.nodes())) {
            let distance = field.distance(layer, start, &mut 0);
            let walk: Vec<Tile> =
                successors(Some(start), |&at| field.downhill(layer, at)).collect();
            let cost_of = |pair: &[Tile]| {
                let mut legal = steps(pair[0], &|node| expected.contains_key(&node), [5, 7]);
                legal.find(|step| step.0 == pair[1]).expect("a legal step").1
            };
            assert_eq!(walk.windows(2).map(cost_of).sum::<i32>() * TILE / 5, distance.unwrap_or(0));
            assert_eq!(expected.get(walk.last().unwrap()), distance.and(Some(&0)));
        }
    });
}

#[test]
fn nodes_are_ranked_by_distance_whatever_was_asked_before() {
    on_random_maps(150, |grid, dice| {
        let (layered, mut field) = (plain(grid), DistanceField::default());
        let layer = layered.layer(1);
        let mut expected: Vec<(Tile, i32)> = reset(&mut field, layer, dice).into_iter().collect();
        expected.sort_by_key(|&(node, distance)| (distance, node.row, node.column));
        for n in 0..expected.len() + 2 {
            assert_eq!(field.nth_nearest(layer, n, &mut 0), expected.get(n).copied());
            if n % 50 == 7 {
                field.distance(layer, dice.tile(layer.nodes()), &mut 0);
            }
        }
    });
}

#[test]
fn work_is_done_only_as_needed() {
    let mut grid = Grid::new(60, 60).unwrap();
    all_tiles(&grid).for_each(|tile| grid.set_wall(tile, tile.column == 50));
    let (layered, mut field, source) = (plain(grid), DistanceField::default(), Tile::new(30, 30));
    field.reset(&[source], source, 24);
    let [near, walled_off, far, again] =
        [(32, 30), (52, 30), (6, 6), (7, 7)].map(|(column, row)| {
            let mut budget = u32::MAX;
            field.distance(layered.layer(1), Tile::new(column, row), &mut budget);
            u32::MAX - budget
        });
    assert!(0 < near && near * 10 < far, "{near} and {far}");
    assert_eq!((walled_off, again), (0, 0));
}

#[test]
fn the_longest_walk_in_a_window_is_counted() {
    let (layered, mut field) = (plain(winding(129, 129)), DistanceField::default());
    field.reset(&[Tile::new(0, 0)], Tile::new(64, 64), i32::MAX);
    let distance = field.distance(layered.layer(1), Tile::new(128, 128), &mut 0);
    assert_eq!(distance, Some(66 * 128 * TILE));
}

#[test]
fn a_window_off_the_map_is_empty() {
    let (layered, mut field, node) =
        (plain(drawn(&["..."])), DistanceField::default(), Tile::new(0, 0));
    let layer = layered.layer(1);
    assert_eq!((field.downhill(layer, node), field.distance(layer, node, &mut 0)), (None, None));
    for centre in [FAR_OFF[0], FAR_OFF[1], Tile::new(99, 0)] {
        field.reset(&[node, centre], centre, 24);
        assert_eq!(field.distance(layer, node, &mut 0), None);
        assert_eq!(field.nth_nearest(layer, 0, &mut 0), None);
    }
}
