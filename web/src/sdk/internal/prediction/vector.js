// Points and offsets in whole units, rounded exactly as the server rounds them. On any map their
// products stay below 2⁵³, so doubles hold them without loss.

/** @import { Point } from "../../types.js" */
import { AIM_STEPS, toAimSteps, toUnits, UNITS_PER_TILE } from "../wire/units.js";

/** @typedef {Readonly<Point>} Vector */

/**
 * Rounds each part toward zero.
 * @type {(x: number, y: number) => Vector}
 */
export const vector = (x, y) => ({ x: x | 0, y: y | 0 });

export const ZERO = vector(0, 0);

/** @type {(x: number, y: number) => Vector} */
export const fromTiles = (x, y) => vector(toUnits(x), toUnits(y));

/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => vector(a.x + b.x, a.y + b.y);

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => vector(a.x - b.x, a.y - b.y);

/** @type {(a: Vector, b: Vector) => boolean} */
export const same = (a, b) => a.x === b.x && a.y === b.y;

/** @type {(a: Vector) => number} */
export const squared = ({ x, y }) => x * x + y * y;

/** @type {(a: Vector) => number} */
export const length = (a) => Math.floor(Math.sqrt(squared(a)));

/** @type {(a: Vector, numerator: number, denominator: number) => Vector} */
export const scaled = ({ x, y }, numerator, denominator) =>
  vector((x * numerator) / denominator, (y * numerator) / denominator);

/** @type {(a: Vector, wanted: number) => Vector} */
export const withLength = (a, wanted) => scaled(a, wanted, Math.sqrt(squared(a)) || 1);

/** @type {(a: Vector, most: number) => Vector} */
export const atMost = (a, most) => (squared(a) <= most * most ? a : withLength(a, most));

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.x * b.x + a.y * b.y;

/**
 * The nearest point on the segment from `a` to `b`, rounded toward `a`.
 * @type {(point: Vector, a: Vector, b: Vector) => Vector}
 */
export function nearestBetween(point, a, b) {
  const span = minus(b, a);
  const whole = squared(span) || 1;
  return plus(a, scaled(span, Math.min(Math.max(dot(minus(point, a), span), 0), whole), whole));
}

/**
 * The larger part alone; x on a tie.
 * @type {(a: Vector) => Vector}
 */
export const majorAxis = ({ x, y }) => (Math.abs(x) >= Math.abs(y) ? vector(x, 0) : vector(0, y));

/** @type {(a: Vector) => number} */
export const toDegrees = ({ x, y }) => ((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;

/**
 * An offset of one tile. The server's trigonometry is in single precision.
 * @param {number} degrees
 */
export function fromDegrees(degrees) {
  const radians = Math.fround(toAimSteps(degrees) * Math.fround((2 * Math.PI) / AIM_STEPS));
  return fromTiles(Math.fround(Math.cos(radians)), Math.fround(Math.sin(radians)));
}

/** @type {(a: Vector) => [number, number]} */
export const toTiles = ({ x, y }) => [x / UNITS_PER_TILE, y / UNITS_PER_TILE];
