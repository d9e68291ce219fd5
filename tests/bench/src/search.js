// The search for the largest size that holds.

import { holds } from "./summary.js";

/** @import { Trial } from "./summary.js" */
/** @typedef {{ trials: number, step: number, most: number }} Bounds */

/** The search ends when what failed is at most this many times what held. */
const CLOSE_ENOUGH = 1.06;

/**
 * The smallest size that failed, and the largest below it that held. One that held above a failure
 * was luck, and does not count.
 * @param {Trial[]} trials
 */
export function bracket(trials) {
  const rising = trials.toSorted((a, b) => a.size - b.size);
  const failed = rising.find((trial) => !holds(trial));
  const held = rising.findLast((trial) => trial.size < (failed?.size ?? Infinity));
  return { held, failed };
}

/**
 * Doubles or halves until the answer is bracketed, then takes geometric means.
 * @param {Trial[]} trials at least one
 * @param {Bounds} bounds
 */
export function nextSize(trials, { step, most }) {
  const { held, failed } = bracket(trials);
  const [low, high] = [held?.size ?? 0, failed?.size ?? Infinity];
  if (high <= low * CLOSE_ENOUGH) return undefined;
  const guess = !failed ? low * 2 : !held ? high / 2 : Math.sqrt(low * high);
  const size = Math.min(Math.round(guess / step) * step, most);
  return size > low && size < high ? size : undefined;
}
