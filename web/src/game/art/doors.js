/** @import { Door, GameMap } from "../../sdk/index.js" */
/** @import { Figure } from "../scenery/scenery.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { pathOf } from "./outline.js";
import { INK } from "./palette.js";

const SLIDE_MILLISECONDS = 160;

/** Doors are gates that sink into the floor, which looks right in a wall of any direction. */
export class Doors {
  /**
   * How far each door in view has risen, from 0 to 1.
   * @type {Map<string, number>}
   */
  #risen = new Map();
  #drawnAt = 0;

  /**
   * @param {Pen} pen
   * @param {GameMap} map
   * @param {Door[]} doors
   * @returns {Figure[]} They lie flat, behind all else.
   */
  figures(pen, map, doors) {
    const slide = (pen.now - this.#drawnAt) / SLIDE_MILLISECONDS;
    const before = this.#risen;
    this.#risen = new Map();
    this.#drawnAt = pen.now;
    return doors.flatMap(({ column, row, open }) => {
      const at = map.centre(column, row);
      if (!sees(pen.camera, at, 1)) return [];
      const key = `${column} ${row}`;
      const moved = (before.get(key) ?? Number(!open)) + (open ? -slide : slide);
      const risen = Math.min(Math.max(moved, 0), 1);
      this.#risen.set(key, risen);
      const corners = map.corners(column, row);
      const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
      const [left, top] = [Math.min(...xs), Math.min(...ys)];
      const draw = () =>
        pen.at({ x: 0, y: 0 }, (ctx) => {
          if (map.tiling !== "square") ctx.clip(pathOf([corners]));
          ctx.transform(Math.max(...xs) - left, 0, 0, Math.max(...ys) - top, left, top);
          paintGate(ctx, risen);
        });
      return { at, reach: 1, depth: -Number.MAX_VALUE, draw };
    });
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} risen
 */
function paintGate(ctx, risen) {
  ctx.fillStyle = "#4d4238";
  ctx.fillRect(0.03, 0.03, 0.94, 0.94);
  ctx.fillStyle = "#2b2622";
  for (let slot = 0; slot < 4; slot++) ctx.fillRect(0.09 + slot * 0.22, 0.12, 0.16, 0.76);
  if (risen === 0) return;

  ctx.translate(0, 1 - risen);
  ctx.scale(1, risen);
  ctx.fillStyle = INK;
  ctx.fillRect(0, 0, 1, 1);
  for (let plank = 0; plank < 4; plank++) {
    ctx.fillStyle = plank % 2 ? "#96602f" : "#a66d38";
    ctx.fillRect(0.015 + plank * 0.25, 0.03, 0.22, 0.94);
  }
  for (const band of [0.18, 0.68]) {
    ctx.fillStyle = "#3b3f52";
    ctx.fillRect(0, band, 1, 0.14);
    ctx.fillStyle = "#c3c9dc";
    for (let nail = 0; nail < 4; nail++) ctx.fillRect(0.1 + nail * 0.25, band + 0.045, 0.05, 0.05);
  }
}
