// From a map message to the surface of each cell.

/** @import { MapData } from "../../messages.js" */
import { badFrame } from "../errors.js";
import { MAX_CELLS, MAX_MAP_SIDE } from "../limits.js";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Row by row.
 * @param {Pick<MapData, "width" | "height" | "walls" | "ground">} map
 */
export function surfacesOf({ width, height, walls, ground }) {
  const side = ground?.cells_per_tile ?? 1;
  const [tiles, area] = [width * height, side * side];
  const isSound =
    [width, height].every((length) => length >= 1 && length <= MAX_MAP_SIDE) &&
    [1, 2, 4, 8].includes(side) &&
    tiles * area <= MAX_CELLS;
  if (!isSound) throw badFrame();

  const cells = new Uint8Array(tiles * area);
  if (!ground) {
    let start = 0;
    walls.forEach((length, run) => {
      if (!(length >= 0)) throw badFrame();
      cells.fill(run % 2, start, (start += length));
    });
    return cells;
  }
  const patterns = unpack(ground.patterns, new Uint8Array(cells.length));
  const indexes = unpack(ground.tiles, new Uint32Array(tiles));
  if (indexes.length < tiles) throw badFrame();
  indexes.forEach((index, tile) => {
    if ((index + 1) * area > patterns.length) throw badFrame();
    const corner = Math.floor(tile / width) * width * area + (tile % width) * side;
    for (let cell = 0, start = corner; cell < area; start += width * side) {
      for (let column = 0; column < side; column++)
        cells[start + column] = patterns[index * area + cell++] ?? 0;
    }
  });
  return cells;
}

/**
 * Reads packed runs, and gives the part of `values` that they fill.
 * @param {string} text
 * @param {Uint8Array | Uint32Array} values
 */
function unpack(text, values) {
  let [base, number, scale, end] = [0, 0, 1, 0];
  for (const character of text) {
    const digit = DIGITS.indexOf(character);
    if (digit < 0) throw badFrame();
    number += (digit % 32) * scale;
    scale *= 32;
    if (digit >= 32) continue;
    if (base) values.fill(number % base, end, (end += Math.floor(number / base) + 1));
    else base = number;
    [number, scale] = [0, 1];
  }
  if (!(end <= values.length)) throw badFrame();
  return values.subarray(0, end);
}
