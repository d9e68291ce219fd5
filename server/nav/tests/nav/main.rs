//! Seeded checks against the `pathfinding` crate and brute force.

mod allocations;
mod baseline;
mod fields;
mod ground;
mod layers;
mod lines;
mod maps;
mod searches;

use std::thread;

use maps::{Dice, Layered};
use pincer_protocol::{Grid, Tile};

/// Checks a property on maps of many kinds, with sides on both sides of a word's length.
fn on_random_maps(count: u64, check: impl Fn(Grid, &mut Dice)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if thread::panicking() {
                eprintln!("failed on the map of seed {}", self.0);
            }
        }
    }
    for seed in (0..count).map(Seed) {
        let mut dice = Dice::new(seed.0);
        let long = [1, 7, 20, 40, 63, 64, 65, 128, 140][dice.between(0, 8) as usize];
        let short = dice.between(1, 40);
        let (width, height) = if seed.0 % 2 == 0 { (long, short) } else { (short, long) };
        let (side, percent) = (dice.between(3, 9), dice.between(0, 40));
        let grid = match seed.0 % 3 {
            0 => dice.blocks(width, height, 1, percent),
            1 => dice.blocks(width, height, side, percent),
            _ => dice.rooms(width, height, side),
        };
        check(grid, &mut dice);
    }
}

fn plain(grid: Grid) -> Layered {
    Layered::new(grid, &[], 1)
}

/// From rows of `.` and `#`.
fn drawn(rows: &[&str]) -> Grid {
    let mut grid = Grid::new(rows[0].len() as i32, rows.len() as i32).unwrap();
    for tile in maps::all_tiles(&grid) {
        grid.set_wall(tile, rows[tile.row as usize].as_bytes()[tile.column as usize] == b'#');
    }
    grid
}

/// One corridor that runs along every even row in turn.
fn winding(width: i32, height: i32) -> Grid {
    let mut grid = Grid::new(width, height).unwrap();
    for tile in maps::all_tiles(&grid).filter(|tile| tile.row % 2 == 1) {
        grid.set_wall(tile, tile.column != if tile.row % 4 == 1 { width - 1 } else { 0 });
    }
    grid
}

const FAR_OFF: [Tile; 2] = [Tile::new(i32::MIN, i32::MIN), Tile::new(i32::MAX, i32::MAX)];
