// The shapes of tiles, in whole units. It mirrors protocol/src/tiling.rs.

/** @import { Tiling as Name } from "../../messages.js" */
/** @import { Point } from "../../types.js" */
import { UNITS_PER_TILE as TILE } from "../wire/units.js";

/** √3/2 of a tile: between rows of hexagons, and between columns of triangles. */
const PITCH = 3547.240053901061;
/** From a hexagon's centre to its corners. */
const HEX_RADIUS = (PITCH * 2) / 3;

/** @typedef {[number, number]} Pair */

/**
 * @typedef {object} Tiling
 * @property {(column: number, row: number) => Pair} centre
 * @property {(x: number, y: number) => Pair} tileAt
 * @property {(column: number, row: number) => Pair[]} neighbours Those that share an edge.
 * @property {(column: number, row: number) => Pair[]} corners From its centre, in order round it.
 * @property {(columns: number, rows: number) => Pair} extent The box round a map.
 */

/**
 * Offsets that are listed as x, y, x, y and so on.
 * @type {(numbers: number[], x: number, y: number, across?: number, down?: number) => Pair[]}
 */
const pairs = (numbers, x, y, across = 1, down = across) =>
  numbers.flatMap((number, index) =>
    index % 2 ? [] : [[x + number * across, y + (numbers[index + 1] ?? 0) * down]],
  );

/**
 * Of two tiles, the one whose centre is nearer to a point; the first on a tie.
 * @type {(tiling: Tiling, x: number, y: number, first: Pair, second: Pair) => Pair}
 */
function nearer(tiling, x, y, first, second) {
  /** @param {Pair} tile */
  const squared = (tile) => {
    const [centreX, centreY] = tiling.centre(...tile);
    return (centreX - x) * (centreX - x) + (centreY - y) * (centreY - y);
  };
  return squared(second) < squared(first) ? second : first;
}

/** @type {Tiling} */
export const SQUARES = {
  centre: (column, row) => [(column + 0.5) * TILE, (row + 0.5) * TILE],
  tileAt: (x, y) => [Math.floor(x / TILE), Math.floor(y / TILE)],
  neighbours: (column, row) => pairs([1, 0, 0, 1, -1, 0, 0, -1], column, row),
  corners: () => pairs([-1, -1, 1, -1, 1, 1, -1, 1], 0, 0, TILE / 2),
  extent: (columns, rows) => [columns * TILE, rows * TILE],
};

/** @type {(column: number, row: number) => boolean} */
const pointsUp = (column, row) => ((column ^ row) & 1) === 0;

/** @type {Tiling} */
const TRIANGLES = {
  centre: (column, row) => [
    Math.round((column + 1) * PITCH),
    (row * 1.5 + (pointsUp(column, row) ? 1 : 0.5)) * TILE,
  ],
  tileAt(x, y) {
    const [column, row] = [Math.floor(x / PITCH), Math.floor(y / (TILE * 1.5))];
    return nearer(TRIANGLES, x, y, [column - 1, row], [column, row]);
  },
  neighbours: (column, row) =>
    pairs(pointsUp(column, row) ? [1, 0, 0, 1, -1, 0] : [1, 0, -1, 0, 0, -1], column, row),
  corners: (column, row) =>
    pairs(
      pointsUp(column, row) ? [0, -2, 1, 1, -1, 1] : [-1, -1, 1, -1, 0, 2],
      0,
      0,
      PITCH,
      TILE / 2,
    ),
  extent: (columns, rows) => [(columns + 1) * PITCH, rows * TILE * 1.5],
};

/**
 * Hexagons that point up.
 * @param {number} parity Of the rows that are moved right.
 */
function hexagons(parity) {
  /** @param {number} row */
  const indent = (row) => ((row & 1) === parity ? TILE / 2 : 0);
  /** @type {Tiling} */
  const tiling = {
    centre: (column, row) => [
      (column + 0.5) * TILE + indent(row),
      Math.round(HEX_RADIUS + row * PITCH),
    ],
    tileAt(x, y) {
      /** @type {(row: number) => Pair} */
      const inRow = (row) => [Math.floor((x - indent(row)) / TILE), row];
      const above = Math.floor((y - HEX_RADIUS) / PITCH);
      return nearer(tiling, x, y, inRow(above), inRow(above + 1));
    },
    neighbours: (column, row) =>
      pairs(
        indent(row)
          ? [1, 0, 1, 1, 0, 1, -1, 0, 0, -1, 1, -1]
          : [1, 0, 0, 1, -1, 1, -1, 0, -1, -1, 0, -1],
        column,
        row,
      ),
    corners: () => pairs([0, -2, 1, -1, 1, 1, 0, 2, -1, 1, -1, -1], 0, 0, TILE / 2, HEX_RADIUS / 2),
    extent: (columns, rows) => [(columns + 0.5) * TILE, (rows - 1) * PITCH + 2 * HEX_RADIUS],
  };
  return tiling;
}

/** @type {(pair: Pair) => Pair} */
const swapped = ([x, y]) => [y, x];

/**
 * With the axes exchanged.
 * @type {(tiling: Tiling) => Tiling}
 */
const transposed = (tiling) => ({
  centre: (column, row) => swapped(tiling.centre(row, column)),
  tileAt: (x, y) => swapped(tiling.tileAt(y, x)),
  neighbours: (column, row) => tiling.neighbours(row, column).map(swapped),
  corners: (column, row) => tiling.corners(row, column).map(swapped),
  extent: (columns, rows) => swapped(tiling.extent(rows, columns)),
});

/** @type {Map<Name | undefined, Tiling>} */
export const TILINGS = new Map([
  [undefined, SQUARES],
  ["square", SQUARES],
  ["hex", hexagons(1)],
  ["hex_even", hexagons(0)],
  ["flat_hex", transposed(hexagons(1))],
  ["flat_hex_even", transposed(hexagons(0))],
  ["triangle", TRIANGLES],
]);

/**
 * A map's width and height in tiles' lengths.
 * @param {{tiling?: Name, width: number, height: number}} map
 * @returns {Pair}
 */
export function extentOf({ tiling, width, height }) {
  const [x, y] = (TILINGS.get(tiling) ?? SQUARES).extent(width, height);
  return [Math.ceil(x) / TILE, Math.ceil(y) / TILE];
}

/** @type {(pair: Pair) => Point} */
export const pointOf = ([x, y]) => ({ x, y });
