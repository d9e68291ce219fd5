/** @import { MapData, Terrain as TerrainData } from "../../messages.js" */
/** @import { Rect, Door, Terrain } from "../../types.js" */
/** @import { Patch } from "../wire/patch.js" */
/** @import { Pair } from "./tiling.js" */
import { badFrame } from "../errors.js";
import { MAX_TERRAIN_SPEED } from "../limits.js";
import { UNITS_PER_TILE as TILE } from "../wire/units.js";
import { SQUARES, TILINGS } from "./tiling.js";
import { surfacesOf } from "./unpack.js";

/** @type {Terrain} */
const FLOOR = { name: "floor", blocks: [], speed: 1, look: {} };
/** @type {Terrain} */
const WALL = { ...FLOOR, name: "wall", blocks: ["walk", "sight", "shots"] };
/** Added to the surface of a cell under a door that was shut when last seen. */
const SHUT = 0x80;

/** What each cell of a map is. A hexagon or a triangle is one cell, and a square may be many. */
export class Ground {
  /** Counts its changes. */
  version = 0;
  #cells;
  /**
   * The cells as the map was sent, from the first patch on.
   * @type {Uint8Array | undefined}
   */
  #original;
  #terrains;

  /**
   * @param {Pick<MapData, "width" | "height" | "walls" | "tiling" | "ground">} map
   * @param {TerrainData[]} terrains
   */
  constructor(map, terrains = []) {
    const tiling = TILINGS.get(map.tiling);
    /** The cells along a tile's side. */
    this.side = map.ground?.cells_per_tile ?? 1;
    if (!tiling || (tiling !== SQUARES && this.side > 1)) throw badFrame();
    if (!terrains.every(({ blocks, speed }) => Array.isArray(blocks) && speed <= MAX_TERRAIN_SPEED))
      throw badFrame();
    this.tiling = tiling;
    this.width = map.width * this.side;
    this.height = map.height * this.side;
    this.#cells = surfacesOf(map);
    this.#terrains = [FLOOR, WALL, ...terrains.map((terrain) => ({ look: {}, ...terrain }))];
    /** The most by which any of it multiplies a body's speed. */
    this.topSpeed = Math.max(...this.#terrains.map(({ speed }) => speed));
  }

  /**
   * The cell that covers a point, which is in units.
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    return this.tiling.tileAt(x * this.side, y * this.side);
  }

  /**
   * What a cell is, with no door on it. All outside the map is wall.
   * @param {number} column
   * @param {number} row
   */
  beneath(column, row) {
    return this.#terrains[this.#code(column, row) & ~SHUT] ?? FLOOR;
  }

  /**
   * The same, but a shut door is wall.
   * @param {number} column
   * @param {number} row
   */
  surface(column, row) {
    return this.#terrains[this.#code(column, row)] ?? WALL;
  }

  /**
   * Whether a point, in tiles, stops shots.
   * @param {number} x
   * @param {number} y
   */
  stopsShots(x, y) {
    return this.surface(...this.cellAt(x * TILE, y * TILE)).blocks.includes("shots");
  }

  /**
   * Each cell of a rectangle of tiles, row by row.
   * @param {Rect} tiles
   * @returns {Generator<Pair>}
   */
  *cellsOf([left, top, columns, rows]) {
    const { side } = this;
    for (let row = top * side; row < (top + rows) * side; row++) {
      for (let column = left * side; column < (left + columns) * side; column++)
        yield [column, row];
    }
  }

  /**
   * Whether a patch has left a cell other than it was.
   * @param {Pair} cell
   */
  isChanged([column, row]) {
    const was = column >= 0 && column < this.width && this.#original?.[row * this.width + column];
    return typeof was === "number" && ((was ^ this.#code(column, row)) & ~SHUT) !== 0;
  }

  /** @param {Door} door */
  setDoor({ column, row, open }) {
    for (const cell of this.cellsOf([column, row, 1, 1])) {
      const code = this.#code(...cell);
      this.#set(cell, open ? code & ~SHUT : code | SHUT);
    }
  }

  /**
   * Gives the rectangle of the tiles that this changed, if any.
   * @param {Patch} patch
   * @returns {Rect[]}
   */
  apply({ tiles, surfaces }) {
    this.#original ??= this.#cells.slice();
    const changed = [...this.cellsOf(tiles)].filter((cell, index) =>
      this.#set(cell, (this.#code(...cell) & SHUT) | (surfaces[index] ?? 0)),
    );
    /** @type {(axis: 0 | 1) => Pair} */
    const span = (axis) => {
      const lines = changed.map((cell) => Math.floor(cell[axis] / this.side));
      return [Math.min(...lines), Math.max(...lines) - Math.min(...lines) + 1];
    };
    const [[left, columns], [top, rows]] = [span(0), span(1)];
    return changed.length ? [[left, top, columns, rows]] : [];
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #code(column, row) {
    return column >= 0 && column < this.width ? (this.#cells[row * this.width + column] ?? 1) : 1;
  }

  /**
   * Returns whether that changed it.
   * @param {Pair} cell
   * @param {number} code
   */
  #set([column, row], code) {
    if (column >= this.width || row >= this.height || this.#code(column, row) === code)
      return false;
    this.#cells[row * this.width + column] = code;
    this.version++;
    return true;
  }
}
