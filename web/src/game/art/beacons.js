// Arrows at the edge of the picture, towards what matters and is out of sight.

/** @import { Pen } from "./pen.js" */
import { sees, toGround, toScreen } from "../camera.js";
import { inverse } from "../lens.js";
import { INK } from "./palette.js";

/** In CSS pixels. */
const INSET = 16;
const ARROW = new Path2D("M9 0L-6 7L-3 0L-6-7Z");

/**
 * @param {Pen} pen
 * @param {{x: number, y: number}} point
 * @param {string} color
 */
export function drawBeacon(pen, point, color, size = 1) {
  const { camera, pixel } = pen;
  if (sees(camera, point, 0.5)) return;
  const [across, down] = [camera.screen.width / 2, camera.screen.height / 2];
  const far = toScreen(camera, point);
  const [x, y] = [far.x - across, far.y - down];
  const inset = INSET * pixel * camera.scale;
  const share = Math.min((across - inset) / Math.abs(x), (down - inset) / Math.abs(y));
  pen.at(toGround(camera, { x: across + x * share, y: down + y * share }), (ctx) => {
    ctx.transform(...inverse(camera.lens), 0, 0);
    ctx.rotate(Math.atan2(y, x));
    ctx.scale(pixel * size, pixel * size);
    ctx.strokeStyle = INK;
    ctx.lineWidth = 3;
    ctx.stroke(ARROW);
    ctx.fillStyle = color;
    ctx.fill(ARROW);
  });
}
