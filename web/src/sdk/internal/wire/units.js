// The integer scales of the binary form.

export const UNITS_PER_TILE = 4096;
export const DOTS_PER_TILE = 32;
export const TILES_PER_CELL = 8;
export const DOTS_PER_CELL = DOTS_PER_TILE * TILES_PER_CELL;
export const AIM_STEPS = 65536;
export const FACING_STEPS = 64;

/**
 * Rounds as the server does: halves away from zero, NaN to zero, and what is too large to the end
 * of the range.
 * @param {number} tiles
 */
export function toUnits(tiles) {
  const size = Math.min(Math.round(Math.abs(tiles) * UNITS_PER_TILE), 2 ** 31 - 1);
  return (Math.sign(tiles) * size) | 0;
}

/** @param {number} degrees */
export const toAimSteps = (degrees) => Math.round((degrees / 360) * AIM_STEPS) & (AIM_STEPS - 1);
