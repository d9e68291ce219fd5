use pincer_nav::{Layer, Progress, Query, Search, TileRect};
use pincer_protocol::{Grid, Tile, to_units};

use crate::baseline::{shortest_length, steps};
use crate::maps::Dice;
use crate::{FAR_OFF, Layered, drawn, on_random_maps, plain, winding};

/// Runs a query to its end, and returns the work that it took.
fn run(search: &mut Search, layer: &Layer, query: Query) -> (Progress, u32) {
    let mut budget = u32::MAX;
    search.start(query);
    (search.advance(layer, &mut budget), u32::MAX - budget)
}

fn random_query(layer: &Layer, dice: &mut Dice) -> Query {
    Query::new(dice.floor(layer.nodes()), dice.floor(layer.nodes()))
}

fn assert_is_shortest(search: &mut Search, layer: &Layer, query: Query) {
    let is_open =
        |node| layer.is_open(node) && !query.avoid.is_some_and(|rect| rect.contains(node));
    let (progress, _) = run(search, layer, query);
    let Some(length) = shortest_length(query.from, query.to, is_open) else {
        assert_eq!((progress, search.path()), (Progress::NoPath, &[][..]), "{query:?}");
        return;
    };
    assert_eq!(progress, Progress::Found, "{query:?}");
    assert!((search.length() - length).abs() < 1e-6, "{query:?}: {:?}", search.path());

    let (mut at, mut last_step) = (query.from, (0, 0));
    assert_eq!(search.path()[0], at);
    for &point in &search.path()[1..] {
        let (columns, rows) = (point.column - at.column, point.row - at.row);
        let step = (columns.signum(), rows.signum());
        assert!(step != last_step && step != (0, 0), "no turn: {:?}", search.path());
        for _ in 0..columns.abs().max(rows.abs()) {
            let next = at.offset(step.0, step.1);
            assert!(steps(at, &is_open, [(); 2]).any(|(tile, ())| tile == next), "{query:?}");
            at = next;
        }
        assert_eq!(at, point, "a crooked leg");
        last_step = step;
    }
    assert_eq!(at, query.to);
}

#[test]
fn routes_are_the_shortest_for_each_size() {
    on_random_maps(300, |grid, dice| {
        let (layered, mut search) = (Layered::new(grid, &[], 2), Search::default());
        for layer in [layered.layer(1), layered.layer(2)] {
            (0..12).for_each(|_| assert_is_shortest(&mut search, layer, random_query(layer, dice)));
        }
    });
}

#[test]
fn routes_are_the_shortest_round_a_barrier() {
    on_random_maps(400, |grid, dice| {
        let (layered, mut search) = (plain(grid), Search::default());
        let layer = layered.layer(1);
        for round in 0..18 {
            let first = dice.tile(layer.nodes()).offset(-2, -2);
            let (long, short) = (dice.between(0, 25), dice.between(0, 1));
            let last =
                if round % 2 == 0 { first.offset(long, short) } else { first.offset(short, long) };
            let avoid = Some(TileRect { first, last });
            assert_is_shortest(&mut search, layer, Query { avoid, ..random_query(layer, dice) });
        }
    });
}

#[test]
fn routes_follow_doors() {
    on_random_maps(150, |grid, dice| {
        let doors: Vec<Tile> = (0..40).map(|_| dice.tile(&grid)).collect();
        let (mut layered, mut search) = (Layered::new(grid, &doors, 2), Search::default());
        for round in 0..12 {
            layered.map.set_doors(
                doors.iter().copied().filter(|_| dice.between(0, 1) == 0),
                round % 3 == 2,
            );
            for layer in [layered.layer(1), layered.layer(2)] {
                assert_is_shortest(&mut search, layer, random_query(layer, dice));
            }
        }
    });
}

#[test]
fn the_smallest_budget_finds_the_same_route() {
    on_random_maps(100, |grid, dice| {
        let layered = plain(grid);
        let layer = layered.layer(1);
        let (mut whole, mut sliced) = (Search::default(), Search::default());
        let query = random_query(layer, dice);
        let (expected, work) = run(&mut whole, layer, query);
        sliced.start(query);
        let mut slices = (0..=work).map(|_| sliced.advance(layer, &mut 1));
        assert_eq!(slices.find(|&progress| progress != Progress::Pending), Some(expected));
        assert_eq!(sliced.advance(layer, &mut 0), expected, "the answer stays");
        assert_eq!(sliced.path(), whole.path());
    });
}

#[test]
fn max_length_admits_just_the_routes_within_it() {
    on_random_maps(150, |grid, dice| {
        let (layered, mut search) = (plain(grid), Search::default());
        let layer = layered.layer(1);
        let query = random_query(layer, dice);
        if run(&mut search, layer, query).0 == Progress::Found {
            let length = to_units(search.length());
            let mut within =
                |most| run(&mut search, layer, Query { max_length: Some(most), ..query }).0;
            assert_eq!(
                (within(length + 1), within(length - 1)),
                (Progress::Found, Progress::NoPath)
            );
        }
    });
}

#[test]
fn hopeless_queries_take_no_work() {
    let (layered, mut search) = (plain(drawn(&["..#..", "...#."])), Search::default());
    let (layer, from) = (layered.layer(1), Tile::new(0, 0));
    let everywhere = Some(TileRect { first: FAR_OFF[0], last: FAR_OFF[1] });
    for query in [
        Query::new(from, Tile::new(3, 0)),
        Query::new(from, Tile::new(2, 0)),
        Query::new(FAR_OFF[0], FAR_OFF[1]),
        Query { avoid: everywhere, ..Query::new(from, Tile::new(1, 0)) },
        Query { max_length: Some(-1), ..Query::new(from, from) },
    ] {
        assert_eq!(run(&mut search, layer, query), (Progress::NoPath, 0), "{query:?}");
    }
}

#[test]
fn a_barrier_may_reach_off_the_map_or_be_empty() {
    let (layered, mut search) = (plain(Grid::new(9, 9).unwrap()), Search::default());
    let (first, last) = (Tile::new(4, i32::MIN), Tile::new(4, 6));
    for avoid in [TileRect { first, last }, TileRect { first: last, last: first }] {
        let query = Query { avoid: Some(avoid), ..Query::new(Tile::new(0, 0), Tile::new(8, 0)) };
        assert_is_shortest(&mut search, layered.layer(1), query);
    }
}

#[test]
fn a_short_trip_does_not_sweep_a_large_field() {
    let (layered, mut search) = (plain(Grid::new(2048, 2048).unwrap()), Search::default());
    let query = Query::new(Tile::new(1000, 1000), Tile::new(1030, 1050));
    let (progress, work) = run(&mut search, layered.layer(1), query);
    assert_eq!((progress, search.path().len()), (Progress::Found, 3));
    assert!(work < 1000, "{work}");
}

#[test]
fn a_winding_route_of_half_a_million_tiles_is_exact() {
    let (layered, mut search) = (plain(winding(1000, 999)), Search::default());
    run(&mut search, layered.layer(1), Query::new(Tile::new(0, 0), Tile::new(0, 998)));
    assert_eq!(search.length(), 500.0 * 999.0 + 998.0);
}
