// The reference world's numbers, which are Pincer's defaults. Distances are tiles.

export const TICK_RATE = 20;
export const VIEW = 16;
/** Views change only when something crosses the border of a cell. */
export const CELL = 2;
/** Positions are sent as 16 bits, which is enough for a field of 256. */
export const STEPS_PER_TILE = 256;

export const HERO_SPEED = 5;
export const MONSTER_SPEED = 3;
export const STROLL_SPEED = 1.5;
export const SIGHT = 10;
export const WANDER = 8;
/** Two radii and the range of a strike. */
export const REACH = 1.2;
export const REST_SECONDS = { least: 0.5, most: 2.5 };

export const ROOM = "world";
/** The type of the two-byte message that holds a direction. */
export const INPUT = 0;
/** An input's parts are signed bytes, with this for 1. */
export const INPUT_SCALE = 127;
/** The type of the message that asks what a view should hold, and of its answer. */
export const AUDIT = "audit";
