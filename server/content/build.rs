//! Rebuilds the crate when a file is added to a built-in game, which the embedding macro cannot
//! notice.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
