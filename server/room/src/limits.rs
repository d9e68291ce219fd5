//! What a room's script may use. No game file or flag changes these.

/// Steps that one call of a listener may take.
pub const MAX_SCRIPT_STEPS: u64 = 500_000;
/// Bytes of memory for one room's script, besides what its heroes' saved tables take.
pub const MAX_SCRIPT_MEMORY: usize = 64 << 20;
/// Listeners to one hook.
pub const MAX_LISTENERS: usize = 256;
/// Bytes of data in a script's message or reply, or in a value for the store.
pub const MAX_SCRIPT_MESSAGE: usize = 64 << 10;
/// Bytes in the table that is saved with a character.
pub const MAX_SAVED_BYTES: usize = 512 << 10;
/// Bytes of data that a timer, or a call to the store, keeps for its script.
pub const MAX_KEPT_BYTES: usize = 4 << 10;
/// Bytes in one monster's memory.
pub const MAX_MONSTER_MEMORY: usize = 4 << 10;
/// Bytes in the memories of all of a room's monsters.
pub const MAX_ROOM_MONSTER_MEMORY: usize = 16 << 20;
/// Bytes of custom fields on one entity for one audience, and likewise on the room.
pub const MAX_FIELD_BYTES: usize = 16 << 10;
/// Bytes of custom fields on all of a room's entities, with each field's overhead.
pub const MAX_ROOM_FIELD_BYTES: usize = 16 << 20;
/// Messages, requests, lines of chat and interactions of one player that wait for the script.
pub const MAX_WAITING_MESSAGES: usize = 1024;
/// Bytes in those.
pub const MAX_WAITING_BYTES: usize = 256 << 10;
/// Cells of the ground that one call may cover.
pub const MAX_CHANGED_CELLS: usize = 65_536;
/// Timers in one room.
pub const MAX_TIMERS: usize = 16_384;
/// Clients' requests that one room's script has put off. Past it, the oldest gets an error.
pub const MAX_OPEN_REQUESTS: usize = 16_384;
/// Reads of the store that one room may be waiting for.
pub const MAX_STORE_READS: usize = 1024;
/// Bytes of one room's writes that the store has yet to take, with each write's overhead.
pub const MAX_UNWRITTEN_BYTES: usize = 16 << 20;
/// Bytes of writes that a hero's `leave` may make even so.
pub const MAX_PARTING_BYTES: usize = 128 << 10;
/// Bytes in a key of the store or of mail, or in the name of a leaderboard.
pub const MAX_STORE_KEY: usize = 256;
/// One room's calls that endpoints have yet to answer. The answer to any more is an error.
pub const MAX_HTTP_CALLS: usize = 64;
/// Calls whose answers the script has yet to hear, those errors included.
pub const MAX_UNANSWERED_HTTP_CALLS: usize = 1024;
/// Seconds after which a room looks for mail of which it has had no news.
pub const MAIL_POLL_SECONDS: u32 = 30;
/// Bytes of data on a topic, or in a tell.
pub const MAX_ENVELOPE_BYTES: usize = 4 << 10;
/// Publishes by one room.
pub const PUBLISHES_PER_SECOND: u32 = 5;
/// Publishes by all the rooms of one node, and by its admin API.
pub const NODE_PUBLISHES_PER_SECOND: u32 = 100;
/// Tells by one room.
pub const TELLS_PER_SECOND: u32 = 50;
/// Topics and tells that wait for one room's script.
pub const MAX_WAITING_ENVELOPES: usize = 1024;
/// Bytes in a room's image. A larger room does not outlive a restart.
pub const MAX_IMAGE_BYTES: usize = 64 << 20;
/// Seconds that an endpoint has to answer.
pub const MAX_HTTP_SECONDS: u64 = 5;
/// Seconds of play in one test.
pub const MAX_TEST_SECONDS: u64 = 24 * 3600;
/// Calls of `pincer`, `server` and players that a test may make while no time passes.
pub const MAX_TEST_CALLS: u32 = 100_000;
/// Steps that one test may take, besides the room's.
pub const MAX_TEST_STEPS: u64 = 100_000_000;
