// The ground as games are shown it.

/** @import { MapData } from "../../messages.js" */
/** @import { Rect, GameMap, Point, Polygon } from "../../types.js" */
/** @import { Ground } from "./ground.js" */
/** @import { Pair } from "./tiling.js" */
import { UNITS_PER_TILE as TILE } from "../wire/units.js";
import { Plane } from "./plane.js";
import { extentOf, SQUARES } from "./tiling.js";

/** @type {(pair: Pair) => Point} */
const inTiles = ([x, y]) => ({ x: x / TILE, y: y / TILE });

/**
 * @param {MapData} data
 * @param {Ground} ground
 * @param {string[]} [crosses] Those of the plain hero.
 * @returns {GameMap}
 */
export function gameMap(data, ground, crosses) {
  const { tiling, side } = ground;
  const plain = new Plane(ground, 0, crosses);
  /** @type {GameMap["corners"]} */
  const corners = (column, row) => {
    const [x, y] = tiling.centre(column, row);
    return tiling.corners(column, row).map(([right, down]) => inTiles([x + right, y + down]));
  };

  return {
    ...data,
    tiling: data.tiling ?? "square",
    cells_per_tile: side,
    extent: extentOf(data),
    isWall(column, row) {
      const cells = [...ground.cellsOf([Math.floor(column), Math.floor(row), 1, 1])];
      return cells.filter((cell) => plain.stops(ground.beneath(...cell))).length * 2 >= side * side;
    },
    isChanged: (column, row) =>
      [...ground.cellsOf([column, row, 1, 1])].some((cell) => ground.isChanged(cell)),
    groundAt: (x, y) => ground.beneath(...ground.cellAt(x * TILE, y * TILE)),
    tileAt: (x, y) => tiling.tileAt(x * TILE, y * TILE),
    centre: (column, row) => inTiles(tiling.centre(column, row)),
    corners,
    neighbours: tiling.neighbours,
    *shapes([x, y, width, height]) {
      // The tiles at two corners of a box are not the outermost hexagons or triangles in it.
      const margin = tiling === SQUARES ? 0 : 1;
      const [left, top] = ground.cellAt(x * TILE, y * TILE);
      const [right, bottom] = ground.cellAt((x + width) * TILE, (y + height) * TILE);
      const end = Math.min(right + margin + 1, ground.width);
      for (
        let row = Math.max(top - margin, 0);
        row <= bottom + margin && row < ground.height;
        row++
      ) {
        for (let column = Math.max(left - margin, 0); column < end;) {
          const [start, terrain] = [column++, ground.beneath(column - 1, row)];
          while (!margin && column < end && ground.beneath(column, row) === terrain) column++;
          yield {
            terrain,
            corners: margin ? corners(start, row) : strip(start, column, row, side),
          };
        }
      }
    },
  };
}

/**
 * The corners of a run of square cells.
 * @type {(start: number, end: number, row: number, side: number) => Polygon["corners"]}
 */
const strip = (start, end, row, side) =>
  [start, end, end, start].map((x, index) => ({ x: x / side, y: (row + (index >> 1)) / side }));

/**
 * A box that holds a rectangle of tiles.
 * @param {GameMap} map
 * @param {Rect} tiles
 * @returns {Rect}
 */
export function boxOf(map, [column, row, columns, rows]) {
  const [first, last] = [map.centre(column, row), map.centre(column + columns - 1, row + rows - 1)];
  const reach = map.tiling === "square" ? 0.5 : 1.5;
  const [x, y] = [first.x - reach, first.y - reach];
  return [x, y, last.x + reach - x, last.y + reach - y];
}
