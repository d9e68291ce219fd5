// Paints squares of the map. Every detail follows from a tile's place and its neighbours, so
// squares that are painted apart meet with no seam.

/** @import { Rect, GameMap } from "../../sdk/index.js" */
/** @import { Prop } from "./props.js" */
/** @import { Theme } from "./themes.js" */
import { paintBricks, paintFlagstones } from "./masonry.js";
import { outline, pathOf, tilesIn } from "./outline.js";
import { INK, noise } from "./palette.js";
import { block, glow } from "./pen.js";
import { paintRamparts } from "./ramparts.js";
import { designOf, isDrawn, paintSurface } from "./surfaces.js";
import { shade } from "./themes.js";
import { paintEarth, paintGrowth } from "./wilds.js";

const LAMP_SPACING = 6;
const LAMP_REACH = 4;
/** How far off a change to the ground may alter the picture, in tiles. */
export const REACH = LAMP_REACH + 3;
/** Edges are traced this far past the square, so that the ends of them are not seen. */
const OVERLAP = 3;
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
  /** Whether every wall is a whole square tile. */
  #isBlocky;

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
    this.#isBlocky = map.tiling === "square" && map.cells_per_tile === 1;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  lampAt(column, row) {
    const fits =
      this.#map.tiling === "square" &&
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

    /** @type {Rect} */
    const area = [left - OVERLAP, top - OVERLAP, side + 2 * OVERLAP, side + 2 * OVERLAP];
    const built = this.#theme.walls === "bricks";
    if (!this.#isBlocky) block(ctx, shade(this.#theme.floor), ...area);
    if (!built) eachTile(0, (tile) => paintEarth(ctx, tile));
    else if (this.#map.tiling === "square") eachTile(0, (tile) => paintFlagstones(ctx, tile));
    this.#paintTerrain(ctx, area);
    if (this.#map.tiling !== "square") this.#paintSeams(ctx, area, built);
    paintProps("floor");
    if (this.#isBlocky)
      eachTile(built ? 0 : 1, (tile) => (built ? paintBricks : paintGrowth)(ctx, tile));
    else this.#paintShapedWalls(ctx, area, built);
    paintProps("standing");
    eachTile(LAMP_REACH + 1, (_, column, row) => {
      const lamp = this.lampAt(column, row);
      if (lamp) (lamp === "torch" ? paintTorch : paintCrystal)(ctx);
    });
  }

  /**
   * Whether {@link paintExtras} would paint anything.
   * @param {[left: number, top: number, side: number]} square
   */
  hasExtras(...square) {
    const [left, top, side] = square;
    const hasProp = this.#props.some((prop) => prop.reaches([left, top, side, side]));
    return hasProp || this.#changedTiles(...square).length > 0;
  }

  /**
   * Paints what a map's own art cannot show: the ground that has changed, and the zones' props.
   * @param {CanvasRenderingContext2D} ctx In tiles.
   * @param {number} left
   * @param {number} top
   * @param {number} side
   */
  paintExtras(ctx, left, top, side) {
    const changed = pathOf(this.#changedTiles(left, top, side));
    for (const layer of /** @type {const} */ (["floor", "standing"]))
      for (const prop of this.#props) prop.paint(ctx, layer, [left, top, side, side]);
    ctx.clip(changed);
    this.paint(ctx, left, top, side);
  }

  /**
   * The corners of each.
   * @param {number} left
   * @param {number} top
   * @param {number} side
   */
  #changedTiles(left, top, side) {
    const tiles = [...tilesIn(this.#map, [left, top, side, side])];
    return tiles.filter((it) => this.#map.isChanged(...it)).map((it) => this.#map.corners(...it));
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Rect} area
   */
  #paintTerrain(ctx, area) {
    const map = this.#map;
    for (const terrain of new Set(Array.from(map.shapes(area), (shape) => shape.terrain))) {
      if (!isDrawn(terrain)) continue;
      const loops = outline(map, area, (other) => other === terrain);
      const isSharp = designOf(terrain).isBuilt || map.tiling !== "square";
      paintSurface(ctx, terrain, pathOf(loops, isSharp ? 0 : 0.2), area);
    }
  }

  /**
   * The lines between hexagons or triangles.
   * @param {CanvasRenderingContext2D} ctx
   * @param {Rect} area
   * @param {boolean} built
   */
  #paintSeams(ctx, area, built) {
    ctx.strokeStyle = `rgb(6 7 16 / ${built ? 14 : 8}%)`;
    ctx.lineWidth = 0.045;
    for (const tile of tilesIn(this.#map, area)) {
      const path = pathOf([this.#map.corners(...tile)]);
      ctx.fillStyle = `rgb(255 255 255 / ${noise(...tile) * 3.5}%)`;
      ctx.fill(path);
      ctx.stroke(path);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Rect} area
   * @param {boolean} built
   */
  #paintShapedWalls(ctx, area, built) {
    const map = this.#map;
    const loops = outline(map, area, ({ name }, { x, y }) => name === "wall" && !this.#hides(x, y));
    paintRamparts(ctx, this.#theme, pathOf(loops, built ? 0 : 0.15), area);
    if (built) return;
    for (const [column, row] of tilesIn(map, area)) {
      const { x, y } = map.centre(column, row);
      ctx.save();
      ctx.translate(x - 0.5, y - 0.5);
      paintGrowth(ctx, this.#tile(column, row));
      ctx.restore();
    }
  }

  /**
   * Whether a tile is wall all over.
   * @param {number} column
   * @param {number} row
   */
  #isWall(column, row) {
    const map = this.#map;
    const { x, y } = map.centre(column, row);
    const side = 1 / map.cells_per_tile;
    for (let down = (side - 1) / 2; down < 0.5; down += side) {
      for (let across = (side - 1) / 2; across < 0.5; across += side)
        if (map.groundAt(x + across, y + down).name !== "wall") return false;
    }
    return !this.#hides(x, y);
  }

  /**
   * A prop such as a tent is the picture of the walls that it covers.
   * @param {number} x
   * @param {number} y
   */
  #hides(x, y) {
    return this.#standing.some((prop) => prop.hides(Math.floor(x), Math.floor(y)));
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
