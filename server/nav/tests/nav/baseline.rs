//! Routes by the `pathfinding` crate: the tests' oracle, and the benchmarks' baseline.

use pathfinding::prelude::astar;
use pincer_protocol::Tile;

const STRAIGHT: u64 = 1 << 32;
const DIAGONAL: u64 = (STRAIGHT as f64 * std::f64::consts::SQRT_2) as u64;

/// The steps from a tile that cut no corner, with their costs. It allocates nothing.
pub(crate) fn steps<Cost: Copy, Open: Fn(Tile) -> bool>(
    from: Tile,
    is_open: &Open,
    [straight, diagonal]: [Cost; 2],
) -> impl Iterator<Item = (Tile, Cost)> + use<Cost, Open> {
    let open = |columns, rows| is_open(from.offset(columns, rows));
    let (east, south, west, north) = (open(1, 0), open(0, 1), open(-1, 0), open(0, -1));
    let moves = [
        (east, 1, 0, straight),
        (south, 0, 1, straight),
        (west, -1, 0, straight),
        (north, 0, -1, straight),
        (east && south && open(1, 1), 1, 1, diagonal),
        (west && south && open(-1, 1), -1, 1, diagonal),
        (west && north && open(-1, -1), -1, -1, diagonal),
        (east && north && open(1, -1), 1, -1, diagonal),
    ];
    moves.into_iter().filter(|step| step.0).map(move |(_, x, y, cost)| (from.offset(x, y), cost))
}

/// In tiles, by A* with integer costs and the octile estimate.
pub(crate) fn shortest_length(from: Tile, to: Tile, is_open: impl Fn(Tile) -> bool) -> Option<f64> {
    if !is_open(from) {
        return None;
    }
    let estimate = |tile: &Tile| {
        let (x, y) = (tile.column.abs_diff(to.column), tile.row.abs_diff(to.row));
        u64::from(x.max(y)) * STRAIGHT + u64::from(x.min(y)) * (DIAGONAL - STRAIGHT)
    };
    let successors = |&tile: &Tile| steps(tile, &is_open, [STRAIGHT, DIAGONAL]);
    let (_, cost) = astar(&from, successors, estimate, |&tile| tile == to)?;
    Some(cost as f64 / STRAIGHT as f64)
}
