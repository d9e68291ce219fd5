//! The world: heroes, monsters and combat on one map, stepped one tick at a time.
//!
//! The same stage, seed and commands always give the same world. This crate is internal to the
//! Pincer server, and its API may change in any release.

pub mod level;
pub mod rules;
pub mod scenario;
mod world;

pub use world::{HeroStatus, Inspection, Phase, Stage, World};
