//! Limits that no game file or flag changes. A later release may raise them, so use them by
//! name. A client of an earlier release may then refuse a game that goes past the limits it knows.

/// Tiles along one side of a map.
pub const MAX_MAP_SIDE: i32 = 4096;
/// Cells in one [plane](crate::Ground::plane) of a map.
pub const MAX_CELLS: i32 = MAX_MAP_SIDE * MAX_MAP_SIDE;
/// Terrains in a game.
pub const MAX_TERRAINS: usize = 62;
/// Ticks a second.
pub const MAX_TICK_RATE: u32 = 120;
/// Tiles that a client sees each way.
pub const MAX_VIEW: i32 = 256;
/// Heroes in one room.
pub const MAX_HEROES: u32 = 10_000;
/// Monsters that a game's spawns put on one map.
pub const MAX_MONSTERS: u32 = 200_000;
/// Health of one entity, and damage of one blow.
pub const MAX_HEALTH: u32 = 1_000_000;
/// Kinds of entity in a game, and likewise abilities.
pub const MAX_KINDS: usize = 1024;
/// Teams in a game.
pub const MAX_TEAMS: usize = 64;
/// Abilities of one kind.
pub const MAX_ABILITIES_PER_KIND: usize = 32;
/// Bolts in flight on one map. A shot past it is not fired.
pub const MAX_BOLTS: usize = 50_000;
/// Areas on one map: warnings, pools, bursts and beams.
pub const MAX_AREAS: usize = 50_000;
/// Door tiles on one map.
pub const MAX_DOOR_TILES: usize = 4096;

/// Bytes in one message from a client, other than its join.
pub const MAX_CLIENT_MESSAGE: usize = 4096;
/// Bytes in a join, whose token may list many roles.
pub const MAX_JOIN_MESSAGE: usize = 16 << 10;
/// Bytes that a client should allow for one message from the server.
pub const MAX_SERVER_MESSAGE: usize = 64 << 20;
/// Entities that a replica will hold, which is more than a map can.
pub const MAX_ENTITIES_IN_VIEW: usize = 1 << 20;
/// Characters in a player's name.
pub const MAX_NAME: usize = 32;
/// Character slots of one player, counted from 0.
pub const MAX_SLOTS: u8 = 16;
/// Characters in a line of chat. A longer one is not said, and its writer gets a notice.
pub const MAX_CHAT: usize = 280;
/// Characters in the name of a client's message or request.
pub const MAX_MESSAGE_NAME: usize = 64;
/// Levels of lists and objects in a client's `data`.
pub const MAX_DATA_DEPTH: usize = 16;
