//! A coarse map, for questions about a lot of ground that need no exact answer.

mod flood;
mod patches;

pub use self::flood::{Flood, Reached};
pub use self::patches::CoarseMap;
