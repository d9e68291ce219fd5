// Walls of any shape: those that are finer than a tile, and those of hexagons and triangles.

/** @import { Rect } from "../../sdk/index.js" */
/** @import { Theme } from "./themes.js" */
import { INK, noise } from "./palette.js";
import { block } from "./pen.js";
import { shade } from "./themes.js";

/** How much of the side that looks south is seen, in tiles. */
const FACE = 0.2;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Theme} theme
 * @param {Path2D} path The walls' edge.
 * @param {Rect} area The part of the map that is being painted.
 */
export function paintRamparts(ctx, { wall }, path, area) {
  /** @type {(across: number, down: number) => Path2D} */
  const moved = (across, down) => {
    const copy = new Path2D();
    copy.addPath(path, { e: across, f: down });
    return copy;
  };
  /** @type {(edge: Path2D, color: string, width: number) => void} */
  const stroke = (edge, color, width) => {
    [ctx.strokeStyle, ctx.lineWidth] = [color, width];
    ctx.stroke(edge);
  };

  ctx.save();
  ctx.fillStyle = "rgb(6 7 16 / 17%)";
  for (const depth of [0.1, 0.2, 0.3]) ctx.fill(moved(depth * 0.6, depth));
  ctx.clip(path);
  block(ctx, shade(wall, -16, 10), ...area);

  const top = moved(0, -FACE);
  ctx.save();
  ctx.clip(top);
  // Away from the floor, a wall fades into the dark.
  block(ctx, "#0e1018", ...area);
  stroke(path, shade(wall, -wall[2] * 0.45), 2.4);
  stroke(path, shade(wall, 1), 1.8);
  paintJoints(ctx, area);
  stroke(top, shade(wall, 20), 0.1);
  stroke(path, shade(wall, 20), 0.18);
  ctx.restore();
  stroke(path, INK, 0.08);
  ctx.restore();
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Rect} area
 */
function paintJoints(ctx, [left, top, width, height]) {
  const joint = "rgb(6 7 16 / 16%)";
  for (let y = top; y < top + height; y += 0.5) {
    block(ctx, joint, left, y, width, 0.03);
    for (let x = left; x < left + width; x++)
      block(ctx, joint, x + noise(x, y * 2) * 0.3 + (y % 1), y, 0.03, 0.5);
  }
}
