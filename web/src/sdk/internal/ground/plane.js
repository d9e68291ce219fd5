/** @import { Terrain } from "../../types.js" */
/** @import { Vector } from "../prediction/vector.js" */
/** @import { Ground } from "./ground.js" */
/** @import { Pair } from "./tiling.js" */
import { minus, nearestBetween, squared } from "../prediction/vector.js";
import { UNITS_PER_TILE as TILE } from "../wire/units.js";
import { pointOf, SQUARES } from "./tiling.js";

/** How finely hexagons and triangles are drawn, in cells to a tile. */
const RASTER = 8;
/** Half the diagonal of such a cell, with a little for rounding. */
const RASTER_ERROR = 368;
const RADIUS_STEP = TILE / 32;
/** Such cells that are remembered. */
const MAX_DRAWN = 20_000;

/** The square cells that stop one body. It mirrors `Ground::plane` in protocol/src/ground.rs. */
export class Plane {
  #ground;
  #crosses;
  #clearance;
  /** @type {Map<number, boolean>} */
  #drawn = new Map();
  #version = 0;

  /**
   * @param {Ground} ground
   * @param {number} radius
   * @param {readonly string[]} crosses The terrains that neither block nor slow the body.
   */
  constructor(ground, radius, crosses = []) {
    this.#ground = ground;
    this.#crosses = crosses;
    const reach = Math.ceil(Math.min(radius, TILE / 2) / RADIUS_STEP) * RADIUS_STEP;
    this.#clearance = reach + RASTER_ERROR;
    this.tiling = ground.tiling;
    /** A cell's side, in units. */
    this.cell = TILE / (ground.tiling === SQUARES ? ground.side : RASTER);
  }

  /**
   * A plane that may be `old`, if that is for the same, since it remembers the cells it has drawn.
   * @param {Ground} ground
   * @param {number} radius
   * @param {readonly string[]} [crosses]
   * @param {Plane} [old]
   */
  static of(ground, radius, crosses, old) {
    const plane = new Plane(ground, radius, crosses);
    /** @param {Plane} it */
    const keyOf = (it) => JSON.stringify([it.#clearance, it.#crosses]);
    return old && old.#ground === ground && keyOf(old) === keyOf(plane) ? old : plane;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  isWall(column, row) {
    if (this.tiling === SQUARES) return this.stops(this.#ground.surface(column, row));
    if (this.#version !== this.#ground.version || this.#drawn.size > MAX_DRAWN) this.#drawn.clear();
    this.#version = this.#ground.version;
    const key = row * 0x10000 + column;
    const isWall = this.#drawn.get(key) ?? this.#draw(column, row);
    this.#drawn.set(key, isWall);
    return isWall;
  }

  /** @param {Terrain} terrain */
  stops({ name, blocks }) {
    return blocks.includes("walk") && !this.#crosses.includes(name);
  }

  /**
   * How far one input takes the body from a point, if on floor that would be `step`.
   * @param {Vector} at
   * @param {number} step
   */
  stepAt({ x, y }, step) {
    const { name, speed } = this.#ground.surface(...this.#ground.cellAt(x, y));
    return this.#crosses.includes(name)
      ? step
      : Math.floor((step * Math.round(speed * 1000)) / 1000);
  }

  /**
   * The corners of walls give way, so that a body which fits on a tile can step to the next.
   * @param {number} column
   * @param {number} row
   */
  #draw(column, row) {
    const { tiling, cell } = this;
    const ground = this.#ground;
    const [width, height] = tiling.extent(ground.width, ground.height);
    if (column < 0 || row < 0 || column * cell >= width || row * cell >= height) return true;

    const point = { x: (column + 0.5) * cell, y: (row + 0.5) * cell };
    /** @param {Pair} tile */
    const isOpen = (tile) => !this.stops(ground.surface(...tile));
    /** @param {Pair} tile */
    const exits = (tile) => tiling.neighbours(...tile).filter(isOpen);
    /** @param {Pair} tile */
    const centre = (tile) => pointOf(tiling.centre(...tile));
    /** @param {Pair} from */
    const isOnAWay = (from) =>
      [from, ...exits(from)].some((to) => {
        const nearest = nearestBetween(point, centre(from), centre(to));
        return squared(minus(point, nearest)) <= this.#clearance ** 2;
      });
    const tile = tiling.tileAt(point.x, point.y);
    return !isOpen(tile) && !exits(tile).some(isOnAWay);
  }
}
