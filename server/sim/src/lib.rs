//! The world: heroes, monsters, items and combat on one map, stepped one tick at a time.
//!
//! The same stage, seed and commands always give the same world. Start reading at
//! [`World::step`]. This crate is internal to the Pincer server, and its API may change in any
//! release.

mod area_index;
mod bodies;
mod body;
mod buttons;
mod clock;
mod combat;
mod crowd;
mod doors;
mod events;
mod hero;
mod ids;
mod image;
mod items;
pub mod level;
mod monster;
mod placement;
pub mod pool;
mod profile;
mod rng;
pub mod rules;
pub mod scenario;
mod sightings;
mod sparse_grid;
mod spatial_hash;
mod spatial_index;
mod stable_hasher;
mod stage;
mod veils;
mod visibility;
mod world;
mod world_view;

pub use body::Dose;
pub use combat::{Hit, Use};
pub use events::{BoltEnd, HitReport, ScriptEvent, Stop};
pub use ids::Ids;
pub use image::{CombatImage, EntityImage, WorldImage};
pub use monster::think::{Anchor, Bearing, Movement, Situation, StandingIntent, Turn};
pub use monster::{Activity, MonsterOrder};
pub use sightings::Observer;
pub use stable_hasher::StableHasher;
pub use stage::Stage;
pub use veils::VisibleTo;
pub use visibility::Perspective;
pub use world::{
    Aim, CombatState, Condition, Cone, EffectReport, Guidance, HeroStatus, Inspection, Landing,
    Phase, Removed, Traveller, World,
};
