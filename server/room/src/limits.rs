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
