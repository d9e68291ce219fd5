// The integer scales of the binary form.

export const UNITS_PER_TILE = 4096;
export const DOTS_PER_TILE = 32;
export const TILES_PER_CELL = 8;
export const DOTS_PER_CELL = DOTS_PER_TILE * TILES_PER_CELL;
export const AIM_STEPS = 65536;
export const FACING_STEPS = 64;
