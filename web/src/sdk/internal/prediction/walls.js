/** @import { MapData } from "../../messages.js" */
/** @import { Door } from "../../types.js" */
import { badFrame } from "../errors.js";
import { MAX_MAP_SIDE } from "../limits.js";

const FLOOR = 0;
const WALL = 1;
const SHUT_DOOR = 2;

/** Which tiles stop a body. Everything outside the map does. */
export class Walls {
  #width;
  #tiles;

  /** @param {Pick<MapData, "width" | "height" | "walls">} map */
  constructor({ width, height, walls }) {
    if (![width, height].every((side) => side >= 1 && side <= MAX_MAP_SIDE)) throw badFrame();
    this.#width = width;
    this.#tiles = new Uint8Array(width * height);
    let start = 0;
    walls.forEach((length, run) => {
      if (!(length >= 0)) throw badFrame();
      this.#tiles.fill(run % 2 ? WALL : FLOOR, start, (start += length));
    });
  }

  /**
   * Whether it is a fixed wall. A door is not.
   * @param {number} column
   * @param {number} row
   */
  isWall(column, row) {
    return this.#at(column, row) === WALL;
  }

  /**
   * Whether it is a wall, or a door that was shut when last seen.
   * @param {number} column
   * @param {number} row
   */
  blocks(column, row) {
    return this.#at(column, row) !== FLOOR;
  }

  /** @param {Door} door */
  setDoor({ column, row, open }) {
    if (!this.isWall(column, row))
      this.#tiles[row * this.#width + column] = open ? FLOOR : SHUT_DOOR;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #at(column, row) {
    if (column < 0 || column >= this.#width) return WALL;
    return this.#tiles[Math.floor(row) * this.#width + Math.floor(column)] ?? WALL;
  }
}
