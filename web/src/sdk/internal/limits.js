// What the SDK will send, and what it will take from a server.

// The server refuses more.
/** A join has room for a large token. */
export const MAX_JOIN_BYTES = 16_384;
export const MAX_MESSAGE_BYTES = 4096;
export const MAX_CHAT = 280;

/** Of one hero: as many as the wire has room for, whatever a server allows today. */
export const MAX_ABILITIES = 32;

// More is a `bad_frame`, since it could hang the page or use up its memory.
export const MAX_MAP_SIDE = 4096;
export const MAX_CELLS = MAX_MAP_SIDE ** 2;
export const MAX_DOORS_IN_CELL = 256;
export const MAX_TERRAIN_SPEED = 100;
export const MAX_TICK_RATE = 1000;
export const MAX_RADIUS = 64;
export const MAX_BOLTS_IN_SHOT = 1024;
/** Entities and bolts together. */
export const MAX_IN_VIEW = 2e6;
/** Messages with no snapshot between them. */
export const MAX_LETTERS = 1e5;
