/** @import { MapData } from "./types.js" */

/** A map's fixed walls, at one bit a tile. Doors are floor here: snapshots say which are shut. */
export class TileMap {
  #bits;

  /** @param {MapData} map */
  constructor({ width, height, walls }) {
    /** @readonly */
    this.width = width;
    /** @readonly */
    this.height = height;
    const bits = new Uint8Array(Math.ceil((width * height) / 8));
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
    this.#bits = bits;
  }

  /**
   * Everything outside the map is wall.
   * @param {number} column
   * @param {number} row
   */
  isWall(column, row) {
    if (column < 0 || row < 0 || column >= this.width || row >= this.height) return true;
    const tile = row * this.width + column;
    return (((this.#bits[tile >> 3] ?? 0) >> (tile & 7)) & 1) === 1;
  }
}
