/** @import { Door, MapData } from "../../types.js" */
import { badFrame } from "../errors.js";
import { MAX_MAP_SIDE } from "../wire/units.js";

/** Which tiles stop a body. Everything outside the map does. */
export class Walls {
  #width;
  #height;
  /** The fixed walls, at one bit a tile. */
  #bits;
  /** @type {Set<number>} */
  #shutDoors = new Set();

  /** @param {Pick<MapData, "width" | "height" | "walls">} map */
  constructor({ width, height, walls }) {
    if (![width, height].every((side) => side >= 1 && side <= MAX_MAP_SIDE)) throw badFrame();
    this.#width = width;
    this.#height = height;
    const bits = (this.#bits = new Uint8Array(Math.ceil((width * height) / 8)));
    let start = 0;
    walls.forEach((length, run) => {
      const end = Math.min(start + length, width * height);
      if (run % 2 === 1) {
        for (let tile = start; tile < end; tile++) {
          bits[tile >> 3] = (bits[tile >> 3] ?? 0) | (1 << (tile & 7));
        }
      }
      start = end;
    });
  }

  /**
   * Whether it is a fixed wall. A door is not.
   * @param {number} column
   * @param {number} row
   */
  isWall(column, row) {
    if (column < 0 || row < 0 || column >= this.#width || row >= this.#height) return true;
    const tile = row * this.#width + column;
    return (((this.#bits[tile >> 3] ?? 0) >> (tile & 7)) & 1) === 1;
  }

  /**
   * Whether it is a wall, or a door that was shut when last seen.
   * @param {number} column
   * @param {number} row
   */
  blocks(column, row) {
    return this.isWall(column, row) || this.#shutDoors.has(row * this.#width + column);
  }

  /** @param {Door} door */
  setDoor({ column, row, open }) {
    if (open) this.#shutDoors.delete(row * this.#width + column);
    else this.#shutDoors.add(row * this.#width + column);
  }
}
