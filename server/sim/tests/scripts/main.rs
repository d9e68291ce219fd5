//! Drives worlds part by part, as a room and its scripts do.

mod changes;
mod chaos;
mod effects;
mod ground;
mod hazards;
mod hidden;
mod hits;
mod inputs;
mod lag;
mod luck;
mod orders;
mod rig;
mod spells;
mod time;
mod travel;
