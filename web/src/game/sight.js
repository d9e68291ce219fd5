/** @import { GameMap, Point } from "../sdk/index.js" */

/** In tiles. */
const STEP = 0.25;
const FARTHEST = 64;

/**
 * About how far a line runs before it meets a wall.
 * @param {GameMap} map
 * @param {Point} from
 * @param {number} angle In radians.
 * @param {number} most
 */
export function clearance(map, { x, y }, angle, most) {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  for (let far = STEP; far < Math.min(most, FARTHEST); far += STEP) {
    if (map.isWall(Math.floor(x + across * far), Math.floor(y + down * far))) return far;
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
