//! What one call may take and give.

use std::time::Duration;

/// How long a call may take. One that times out may still have taken effect.
pub const TIMEOUT: Duration = Duration::from_secs(5);
/// Bytes in a player's id, a value's key or a leaderboard's name.
pub const MAX_KEY: usize = 512;
/// Bytes of JSON in a character's data, or in a shared value.
pub const MAX_DATA: usize = 1 << 20;
/// Rows in one answer from a leaderboard or the list of bans.
pub const MAX_ROWS: u32 = 1000;
/// How long a stored room waits for a server.
pub const ROOM_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
