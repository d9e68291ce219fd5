import { CELL, FIELD, VIEW } from "./rules.js";

const SIDE = FIELD / CELL;
const VIEW_CELLS = VIEW / CELL;

/** @typedef {{ x: number, y: number }} Point */

/** @param {Point} point */
export function cellOf({ x, y }) {
  return Math.floor(y / CELL) * SIDE + Math.floor(x / CELL);
}

/**
 * Whether those in one cell see those in the other.
 * @param {number} a
 * @param {number} b
 */
export function inView(a, b) {
  return (
    Math.abs((a % SIDE) - (b % SIDE)) <= VIEW_CELLS &&
    Math.abs(Math.floor(a / SIDE) - Math.floor(b / SIDE)) <= VIEW_CELLS
  );
}

/**
 * Things on the field, by cell.
 * @template {Point} T
 */
export class SpatialHash {
  /** @type {T[][]} */
  #cells = Array.from({ length: SIDE * SIDE }, () => []);

  /**
   * @param {T} thing
   * @param {number} cell
   */
  add(thing, cell) {
    this.#at(cell).push(thing);
  }

  /**
   * @param {T} thing
   * @param {number} cell
   */
  remove(thing, cell) {
    const things = this.#at(cell);
    things.splice(things.indexOf(thing), 1);
  }

  /**
   * Visits what is in view of `cell` but not of `other`. After a step that is one strip of cells.
   * @param {number} cell
   * @param {number | undefined} other
   * @param {(thing: T) => void} visit
   */
  eachOnlyInView(cell, other, visit) {
    const { left, right, top, bottom } = around(cell, VIEW_CELLS);
    const shared = other === undefined ? undefined : around(other, VIEW_CELLS);
    for (let row = top; row <= bottom; row++) {
      const skip = shared && row >= shared.top && row <= shared.bottom ? shared : undefined;
      for (let column = left; column <= right; column++) {
        if (skip && column >= skip.left && column <= skip.right) column = skip.right;
        else for (const thing of this.#at(row * SIDE + column)) visit(thing);
      }
    }
  }

  /**
   * @param {Point} point
   * @param {number} range
   */
  nearest(point, range) {
    const { left, right, top, bottom } = around(cellOf(point), Math.ceil(range / CELL));
    let found;
    let least = range * range;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        for (const thing of this.#at(row * SIDE + column)) {
          const squared = (thing.x - point.x) ** 2 + (thing.y - point.y) ** 2;
          if (squared > least) continue;
          found = thing;
          least = squared;
        }
      }
    }
    return found;
  }

  /** @param {number} cell */
  #at(cell) {
    return /** @type {T[]} */ (this.#cells[cell]);
  }
}

/**
 * @param {number} cell
 * @param {number} reach in cells
 */
function around(cell, reach) {
  const column = cell % SIDE;
  const row = Math.floor(cell / SIDE);
  return {
    left: Math.max(column - reach, 0),
    right: Math.min(column + reach, SIDE - 1),
    top: Math.max(row - reach, 0),
    bottom: Math.min(row + reach, SIDE - 1),
  };
}
