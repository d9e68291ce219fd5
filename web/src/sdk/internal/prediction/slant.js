// Sliding along a slanted wall, whose stairs are given ramps. It mirrors
// protocol/src/movement/slant.rs.

/** @import { Plane } from "../ground/plane.js" */
/** @import { Body } from "./movement.js" */
/** @import { Vector } from "./vector.js" */
import { atMost, length, minus, nearestBetween, plus, scaled } from "./vector.js";
import { same, squared, vector, withLength } from "./vector.js";

/** The longest ramp, in cells. */
const MAX_RUN = 8;
const SIDES = [vector(1, 0), vector(0, 1), vector(-1, 0), vector(0, -1)];

/**
 * `part`, turned along the nearest ramp that it runs into.
 * @param {Body} body
 * @param {Vector} at
 * @param {Vector} part
 */
export function alongSlant(body, at, part) {
  const to = plus(at, part);
  const ends = nearestRamp(body, to);
  if (!ends) return part;
  // A body that is already on a ramp is not thrown off it, but goes no deeper.
  const kept = Math.min(body.radius, length(minus(at, nearestBetween(at, ...ends))));
  const contact = nearestBetween(to, ...ends);
  const away = minus(to, contact);
  if (length(away) >= kept) return part;
  const turned = atMost(minus(plus(contact, withLength(away, kept)), at), length(part));
  // One that heads straight in is let in, or it could never reach a spot between two steps.
  return length(turned) * 8 < length(part) ? part : turned;
}

/**
 * The cells of the box round a body, row by row.
 * @param {Body} body
 * @param {Vector} at
 */
export function* cellsUnder({ walls, radius }, { x, y }) {
  /** @param {number} units */
  const cellAt = (units) => Math.floor(units / walls.cell);
  for (let row = cellAt(y - radius); row <= cellAt(y + radius); row++) {
    for (let column = cellAt(x - radius); column <= cellAt(x + radius); column++)
      yield vector(column, row);
  }
}

/**
 * @param {Body} body
 * @param {Vector} at
 */
function nearestRamp(body, at) {
  const { walls, radius } = body;
  let nearest = null;
  let least = radius * radius;
  for (const cell of cellsUnder(body, at)) {
    if (walls.isWall(cell.x, cell.y)) continue;
    for (const down of SIDES) {
      if (!walls.isWall(cell.x + down.x, cell.y + down.y)) continue;
      for (const ahead of [vector(-down.y, down.x), vector(down.y, -down.x)]) {
        const ends = ramp(walls, cell, down, ahead);
        if (!ends) continue;
        const contact = nearestBetween(at, ...ends);
        const distance = squared(minus(at, contact));
        // Its ends are on the wall, which turns a body there by itself.
        if (distance < least && !ends.some((end) => same(end, contact)))
          [nearest, least] = [ends, distance];
      }
    }
  }
  return nearest;
}

/**
 * The ends of the ramp over a floor cell that has wall on its `down` side, if a step lies `ahead`.
 * @param {Plane} walls
 * @param {Vector} cell
 * @param {Vector} down
 * @param {Vector} ahead
 * @returns {[top: Vector, foot: Vector] | null}
 */
function ramp(walls, cell, down, ahead) {
  /** @type {(from: Vector, forward: number, downward: number) => Vector} */
  const moved = (from, forward, downward) =>
    plus(from, plus(scaled(ahead, forward, 1), scaled(down, downward, 1)));
  /** @type {(forward: number, downward: number) => boolean} */
  const isWall = (forward, downward) => {
    const { x, y } = moved(cell, forward, downward);
    return walls.isWall(x, y);
  };
  /** @param {number} forward */
  const isTread = (forward) => !isWall(forward, 0) && isWall(forward, 1);

  let [riser, run] = [1, 0];
  while (riser <= MAX_RUN && isTread(riser)) riser++;
  if (riser > MAX_RUN || !isWall(riser, 0) || isWall(riser, -1) || isWall(riser - 1, -1))
    return null;
  while (run < MAX_RUN && isTread(riser - run - 1)) run++;
  const side = walls.cell;
  const centre = vector((cell.x + 0.5) * side, (cell.y + 0.5) * side);
  const top = moved(centre, (riser - 0.5) * side, -side / 2);
  return [top, moved(top, -run * side, side)];
}
