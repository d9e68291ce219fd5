import { CELL, VIEW } from "./rules.js";

const VIEW_CELLS = VIEW / CELL;

/** @typedef {{ x: number, y: number }} Point */

/** The cells of a square field. */
export class Grid {
  /** @param {number} field its side, in tiles */
  constructor(field) {
    this.side = field / CELL;
  }

  /** @param {Point} point */
  cellOf({ x, y }) {
    return Math.floor(y / CELL) * this.side + Math.floor(x / CELL);
  }

  /**
   * Whether those in one cell see those in the other.
   * @param {number} a
   * @param {number} b
   */
  inView(a, b) {
    const { side } = this;
    return (
      Math.abs((a % side) - (b % side)) <= VIEW_CELLS &&
      Math.abs(Math.floor(a / side) - Math.floor(b / side)) <= VIEW_CELLS
    );
  }

  /**
   * @param {number} cell
   * @param {number} reach in cells
   */
  around(cell, reach) {
    const column = cell % this.side;
    const row = Math.floor(cell / this.side);
    return {
      left: Math.max(column - reach, 0),
      right: Math.min(column + reach, this.side - 1),
      top: Math.max(row - reach, 0),
      bottom: Math.min(row + reach, this.side - 1),
    };
  }
}

/**
 * Things on the field, by cell.
 * @template {Point} T
 */
export class SpatialHash {
  /** @type {T[][]} */
  #cells;
  #grid;

  /** @param {Grid} grid */
  constructor(grid) {
    this.#grid = grid;
    this.#cells = Array.from({ length: grid.side ** 2 }, () => []);
  }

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
    const grid = this.#grid;
    const { left, right, top, bottom } = grid.around(cell, VIEW_CELLS);
    const shared = other === undefined ? undefined : grid.around(other, VIEW_CELLS);
    for (let row = top; row <= bottom; row++) {
      const skip = shared && row >= shared.top && row <= shared.bottom ? shared : undefined;
      for (let column = left; column <= right; column++) {
        if (skip && column >= skip.left && column <= skip.right) column = skip.right;
        else for (const thing of this.#at(row * grid.side + column)) visit(thing);
      }
    }
  }

  /**
   * @param {Point} point
   * @param {number} range
   */
  nearest(point, range) {
    const grid = this.#grid;
    const { left, right, top, bottom } = grid.around(grid.cellOf(point), Math.ceil(range / CELL));
    let found;
    let least = range * range;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        for (const thing of this.#at(row * grid.side + column)) {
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
