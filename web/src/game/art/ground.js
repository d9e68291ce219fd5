// Paints squares of the map. Every detail follows from a tile's place and its neighbours, so
// squares that are painted apart meet with no seam.

/** @import { GameMap } from "../../sdk/index.js" */
/** @import { Prop } from "./props.js" */
/** @import { Theme } from "./themes.js" */
import { paintBricks, paintFlagstones } from "./masonry.js";
import { INK, noise } from "./palette.js";
import { block, glow } from "./pen.js";
import { paintEarth, paintGrowth } from "./wilds.js";

const LAMP_SPACING = 6;
const LAMP_REACH = 4;
const CRYSTAL = new Path2D("M.3.9L.2.55L.33.4L.43.6L.48.15L.62.05L.68.55L.82.42L.86.62L.72.9Z");
const CRYSTAL_EDGE = new Path2D("M.48.15L.62.05L.56.9H.46Z M.2.55L.33.4L.38.9H.3Z");

/**
 * One tile, for a painter whose origin is at its corner.
 * @typedef {object} Tile
 * @property {Theme} theme
 * @property {(across: number, down: number) => boolean} isWall Of a neighbour.
 * @property {(salt: number) => number} chance One of its fixed numbers from 0 up to 1.
 * @property {number} damp From 0 to 1, changing smoothly from place to place.
 */

export class Ground {
  #map;
  #theme;
  #props;
  #standing;

  /**
   * @param {GameMap} map
   * @param {Theme} theme
   * @param {Prop[]} props
   */
  constructor(map, theme, props) {
    this.#map = map;
    this.#theme = theme;
    this.#props = props;
    this.#standing = props.filter((prop) => prop.stands);
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  lampAt(column, row) {
    const fits =
      (column + row * 2) % LAMP_SPACING === 0 &&
      this.#isWall(column, row) &&
      !this.#isWall(column, row + 1) &&
      !this.#isWall(column, row + 2);
    return fits ? this.#theme.lamp : null;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx In tiles.
   * @param {number} left
   * @param {number} top
   * @param {number} side
   */
  paint(ctx, left, top, side) {
    /**
     * @param {number} margin How far a tile's paint may run over its neighbours.
     * @param {(tile: Tile, column: number, row: number) => void} paint
     */
    const eachTile = (margin, paint) => {
      for (let row = top - margin; row < top + side + margin; row++) {
        for (let column = left - margin; column < left + side + margin; column++) {
          ctx.save();
          ctx.translate(column, row);
          paint(this.#tile(column, row), column, row);
          ctx.restore();
        }
      }
    };
    /** @param {"floor" | "standing"} layer */
    const paintProps = (layer) => {
      for (const prop of this.#props) prop.paint(ctx, layer, [left, top, side, side]);
    };

    const built = this.#theme.walls === "bricks";
    eachTile(0, (tile) => (built ? paintFlagstones : paintEarth)(ctx, tile));
    paintProps("floor");
    eachTile(built ? 0 : 1, (tile) => (built ? paintBricks : paintGrowth)(ctx, tile));
    paintProps("standing");
    eachTile(LAMP_REACH + 1, (_, column, row) => {
      const lamp = this.lampAt(column, row);
      if (lamp) (lamp === "torch" ? paintTorch : paintCrystal)(ctx);
    });
  }

  /**
   * A prop such as a tent is the picture of the walls that it covers.
   * @param {number} column
   * @param {number} row
   */
  #isWall(column, row) {
    return this.#map.isWall(column, row) && !this.#standing.some((prop) => prop.hides(column, row));
  }

  /**
   * @param {number} column
   * @param {number} row
   * @returns {Tile}
   */
  #tile(column, row) {
    return {
      theme: this.#theme,
      isWall: (across, down) => this.#isWall(column + across, row + down),
      chance: (salt) => noise(column, row, salt),
      damp: patchiness(column / 5, row / 5),
    };
  }
}

/**
 * @param {number} x
 * @param {number} y
 */
function patchiness(x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  /** @param {number} at */
  const along = (at) => noise(column, at) * (column + 1 - x) + noise(column + 1, at) * (x - column);
  return along(row) * (row + 1 - y) + along(row + 1) * (y - row);
}

/**
 * The bracket and its light. The flame moves, so it is drawn on each frame.
 * @param {CanvasRenderingContext2D} ctx
 */
function paintTorch(ctx) {
  block(ctx, INK, 0.44, 0.56, 0.12, 0.3);
  block(ctx, "#8a5a36", 0.38, 0.55, 0.24, 0.1);
  glow(ctx, 0.5, 1.2, LAMP_REACH, "#ff8c38", 0.3);
}

/** @param {CanvasRenderingContext2D} ctx */
function paintCrystal(ctx) {
  ctx.strokeStyle = INK;
  ctx.lineWidth = 0.07;
  ctx.stroke(CRYSTAL);
  ctx.fillStyle = "#3aa9b8";
  ctx.fill(CRYSTAL);
  ctx.fillStyle = "#a9f0ee";
  ctx.fill(CRYSTAL_EDGE);
  glow(ctx, 0.5, 1, LAMP_REACH, "#30c8e0", 0.22);
}
