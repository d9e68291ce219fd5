/** @import { Ability, GameMap, Point } from "../sdk/index.js" */

/** In tiles. */
const STEP = 0.125;
const FARTHEST = 64;

/**
 * About how far a shot, or the eye, gets before the ground stops it.
 * @param {GameMap} map
 * @param {Point} from
 * @param {number} angle In radians.
 * @param {number} most
 * @param {"shots" | "sight"} [what]
 */
export function clearance(map, { x, y }, angle, most, what = "shots") {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  for (let far = STEP; far < Math.min(most, FARTHEST); far += STEP) {
    if (map.groundAt(x + across * far, y + down * far).blocks.includes(what)) return far;
  }
  return most;
}

/**
 * @param {GameMap} map
 * @param {Point} from
 * @param {Point} to
 */
export function isClear(map, from, to) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const distance = Math.hypot(across, down);
  return clearance(map, from, Math.atan2(down, across), distance) === distance;
}

/**
 * The ways that an ability's bolts go, in degrees from its aim.
 * @param {Pick<Ability, "count" | "spread">} ability
 */
export function lanesOf({ count = 1, spread = 0 }) {
  // A full circle has as many gaps as bolts, and its first goes straight ahead.
  const gap = spread < 360 ? spread / (count - 1 || 1) : 360 / count;
  const first = spread < 360 ? (gap * (1 - count)) / 2 : 0;
  return Array.from({ length: count }, (_, lane) => first + lane * gap);
}
