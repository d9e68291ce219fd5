// The hero's movement step. It mirrors protocol/src/movement/, but for a shortcut that only a
// server needs, and vectors that Rust generates hold the two together.

/** @import { Vector } from "./vector.js" */
/** @import { Plane } from "../ground/plane.js" */
import { pointOf, SQUARES } from "../ground/tiling.js";
import { UNITS_PER_TILE as TILE } from "../wire/units.js";
import { alongSlant, cellsUnder } from "./slant.js";
import { atMost, dot, length, majorAxis, minus, plus, same, scaled } from "./vector.js";
import { squared, vector, withLength, ZERO } from "./vector.js";

/** Two walls of a corner, and a second try at each. */
const PUSHES = 4;

/**
 * @typedef {"free" | "four_way" | "tile" | "tile_four_way"} Gait
 * @typedef {{walls: Plane, radius: number}} Body A round body among walls.
 * @typedef {{at: Vector, boundFor: Vector | null}} Motion On tiles, it is bound for a centre.
 * @typedef {{left: Vector, ticks: number}} Rush A dash or a knock-back under way.
 */

/** @param {number} units */
const tileAt = (units) => Math.floor(units / TILE);

/**
 * Applies one input's `movement` to a hero that covers `pace` units a tick on floor.
 * @param {Body} body
 * @param {Motion} from
 * @param {Gait} gait
 * @param {number} pace
 * @param {Vector} movement
 * @returns {Motion}
 */
export function walk(body, from, gait, pace, movement) {
  const [step, onSquares] = [body.walls.stepAt(from.at, pace), body.walls.tiling === SQUARES];
  const way = atMost(movement, TILE);
  if (gait === "free") return { at: slide(body, from.at, scaled(way, step, TILE)), boundFor: null };
  if (gait === "four_way") {
    const [major, distance] = [majorAxis(way), Math.floor((length(way) * step) / TILE)];
    // Among hexagons and triangles passages run aslant, and it must slide to get through them.
    /** @param {Vector} axis */
    const along = (axis) =>
      (onSquares ? advance : slide)(body, from.at, withLength(axis, distance));
    const to = along(major);
    return { at: same(to, from.at) ? along(minus(way, major)) : to, boundFor: null };
  }

  /** @type {(start: Motion, distance: number) => Motion} */
  const onTiles = (start, distance) => {
    const centre =
      start.boundFor ??
      (onSquares ? nextSquare : nextNeighbour)(body, start.at, way, gait === "tile");
    if (!centre) return start;
    const stride = atMost(minus(centre, start.at), distance);
    const at = advance(body, start.at, stride);
    return { at, boundFor: !same(at, centre) && same(at, plus(start.at, stride)) ? centre : null };
  };
  const to = onTiles(from, step);
  // Running straight on, it does not pause on a centre, which would cost it speed.
  const walked = minus(to.at, from.at);
  const left = step - length(walked) - 1;
  if (to.boundFor || left <= 0 || length(way) <= (TILE * 15) / 16) return to;
  const on = onTiles(to, left);
  const further = minus(on.at, to.at);
  return !onSquares || further.x * walked.y === further.y * walked.x ? on : to;
}

/**
 * Carries a body one tick further on its rush. A wall stops the body, but the rush runs its time.
 * @param {Body} body
 * @param {Vector} at
 * @param {Rush} rush
 * @returns {{at: Vector, rush: Rush}}
 */
export function carry(body, at, rush) {
  if (rush.ticks === 0) return { at, rush };
  const part = scaled(rush.left, 1, rush.ticks);
  return {
    at: advance(body, at, part),
    rush: { left: minus(rush.left, part), ticks: rush.ticks - 1 },
  };
}

/**
 * The neighbouring tile that `movement` points to, or failing that the one along a wall.
 * @param {Body} body
 * @param {Vector} at
 * @param {Vector} movement
 * @param {boolean} diagonals
 */
function nextSquare(body, at, movement, diagonals) {
  const major = majorAxis(movement);
  const rest = minus(movement, major);
  const minor = length(rest) * 5 > length(major) * 2 ? rest : ZERO;
  /** @type {(from: number, way: number) => number} */
  const next = (from, way) => (tileAt(from) + Math.sign(way) + 0.5) * TILE;
  return [diagonals ? plus(major, minor) : major, major, minor]
    .filter((way) => !same(way, ZERO))
    .map((way) => vector(next(at.x, way.x), next(at.y, way.y)))
    .find((centre) => reaches(body, at, centre));
}

/**
 * The same, for hexagons and triangles.
 * @param {Body} body
 * @param {Vector} at
 * @param {Vector} movement
 */
function nextNeighbour(body, at, movement) {
  const { tiling } = body.walls;
  const here = tiling.tileAt(at.x, at.y);
  const choices = tiling.neighbours(...here).map(([column, row]) => {
    const centre = pointOf(tiling.centre(column, row));
    const lead = dot(minus(centre, pointOf(tiling.centre(...here))), movement);
    // Between two that are equally good it keeps to its column or row, and so does not drift.
    return { centre, lead, drift: Math.abs((column ^ here[0]) + (row ^ here[1])) };
  });
  return choices
    .filter(({ lead }) => lead * 4 > length(movement) * TILE)
    .sort((a, b) => b.lead - a.lead || a.drift - b.drift)
    .find(({ centre }) => reaches(body, at, centre))?.centre;
}

/** @type {(body: Body, from: Vector, to: Vector) => boolean} */
const reaches = (body, from, to) => same(advance(body, from, minus(to, from)), to);

/**
 * Moves a body by `offset`, sliding along the walls that it meets. It never goes farther.
 * @param {Body} body
 * @param {Vector} from
 * @param {Vector} offset
 */
function slide(body, from, offset) {
  /** @param {Vector} to */
  const isTooFar = (to) => squared(minus(to, from)) > squared(offset);
  let at = from;
  for (const straight of parts(offset, body.radius)) {
    const part = body.walls.cell < TILE ? alongSlant(body, at, straight) : straight;
    let clear = pushedClear(body, plus(at, part));
    // The push off an outside corner can add a tenth to a move.
    if (clear && isTooFar(clear)) clear = pushedClear(body, plus(at, scaled(part, 7, 8)));
    if (!clear || isTooFar(clear)) break;
    at = clear;
  }
  return at;
}

/**
 * Moves a body by `offset` in a straight line, and stops it at the first wall.
 * @param {Body} body
 * @param {Vector} from
 * @param {Vector} offset
 */
function advance(body, from, offset) {
  let at = from;
  for (let part of parts(offset, body.radius)) {
    if (nearestWall(body, plus(at, part))) {
      while (!same(part, ZERO)) {
        part = scaled(part, 1, 2);
        if (!nearestWall(body, plus(at, part))) at = plus(at, part);
      }
      break;
    }
    at = plus(at, part);
  }
  return at;
}

/**
 * The nearest point of any wall that the body would overlap at `at`.
 * @param {Body} body
 * @param {Vector} at
 */
function nearestWall(body, at) {
  const { walls, radius } = body;
  /** @type {(units: number, cell: number) => number} */
  const within = (units, cell) =>
    Math.min(Math.max(units, cell * walls.cell), (cell + 1) * walls.cell);
  let nearest = null;
  let least = radius * radius;
  for (const { x, y } of cellsUnder(body, at)) {
    if (!walls.isWall(x, y)) continue;
    const point = vector(within(at.x, x), within(at.y, y));
    const distance = squared(minus(at, point));
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

/**
 * Cuts a move into parts too short to carry a body's centre into a wall.
 * @param {Vector} offset
 * @param {number} radius
 */
function* parts(offset, radius) {
  const count = Math.floor(length(offset) / Math.max(Math.floor((radius * 3) / 4), 1)) + 1;
  for (let part = 0; part < count; part++) {
    yield minus(scaled(offset, part + 1, count), scaled(offset, part, count));
  }
}

/**
 * Pushes a body out of walls, the nearest first so that it does not catch on seams.
 * @param {Body} body
 * @param {Vector} from
 */
function pushedClear(body, from) {
  let at = from;
  for (let push = 0; push < PUSHES; push++) {
    const wall = nearestWall(body, at);
    if (!wall) return at;
    const away = minus(at, wall);
    // Off a corner, both parts round toward the wall.
    const rounding = away.x === 0 || away.y === 0 ? 0 : 2;
    at = plus(wall, withLength(away, body.radius + rounding));
  }
  return nearestWall(body, at) ? null : at;
}
