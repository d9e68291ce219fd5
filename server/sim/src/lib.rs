//! The world: heroes, monsters, items and combat on one map, stepped one tick at a time.
//!
//! The same stage, seed and commands always give the same world. Start reading at
//! [`World::step`]. This crate is internal to the Pincer server, and its API may change in any
//! release.

mod areas;
mod bodies;
mod body;
mod buckets;
mod buttons;
mod census;
mod combat;
mod crowd;
mod dice;
mod doors;
mod hero;
mod ids;
mod items;
mod journal;
pub mod level;
mod monster;
mod placement;
mod profile;
pub mod rules;
mod scatter;
pub mod scenario;
mod scene;
mod stage;
mod world;

pub use combat::Hit;
pub use ids::Ids;
pub use journal::{Happening, HitReport};
pub use stage::Stage;
pub use world::{
    Aim, Condition, HeroStatus, Inspection, Order, Phase, Removed, StableHasher, Traveller, World,
};
