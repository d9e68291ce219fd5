/** @import { Rect } from "../../types.js" */
/** @import { Reader } from "./bytes.js" */
import { badFrame } from "../errors.js";

/** More tiles than touch one cell along a side, in any tiling. */
const MAX_SIDE = 16;
const SURFACES = 64;

/**
 * Ground that has changed: a rectangle of tiles, and its cells' surfaces row by row.
 * @typedef {{tiles: Rect, surfaces: Uint8Array}} Patch
 */

/**
 * @param {Reader} record
 * @param {{width: number, height: number, ground?: {cells_per_tile: number}}} map
 * @returns {Patch}
 */
export function readPatch(record, { width, height, ground }) {
  /** @param {number} most */
  const upTo = (most) => {
    const number = record.varint();
    if (number > most) throw badFrame();
    return number;
  };
  const [column, row] = [upTo(width), upTo(height)];
  const columns = upTo(Math.min(MAX_SIDE, width - column));
  const rows = upTo(Math.min(MAX_SIDE, height - row));
  const surfaces = new Uint8Array(columns * rows * (ground?.cells_per_tile ?? 1) ** 2);
  for (let end = 0; end < surfaces.length;)
    surfaces.fill(upTo(SURFACES - 1), end, (end += upTo(surfaces.length - end)));
  return { tiles: [column, row, columns, rows], surfaces };
}
