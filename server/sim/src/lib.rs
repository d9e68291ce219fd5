//! The world: heroes, monsters and combat on one map, stepped one tick at a time.
//!
//! The same stage, seed and commands always give the same world. Start reading at
//! [`World::step`]. This crate is internal to the Pincer server, and its API may change in any
//! release.

mod body;
mod buckets;
mod census;
mod combat;
mod crowd;
mod dice;
mod doors;
mod hero;
pub mod level;
mod monster;
mod placement;
pub mod rules;
pub mod scenario;
mod scene;
mod stage;
mod world;

pub use stage::Stage;
pub use world::{HeroStatus, Inspection, Phase, World};
