/** @import { Pen } from "./pen.js" */
/** @import { Area } from "./props.js" */
import { sees } from "../camera.js";
import { INK, noise } from "./palette.js";
import { blot, TAU } from "./pen.js";

export const PORTAL_COLOR = "#b98cff";
const POOL = ["#6a3fd0", "#4a2aa0", "#2c1868", "#150b38"];

/**
 * A whirlpool that fills the portal's area, with its name above.
 * @param {Pen} pen
 * @param {Area} area
 * @param {string} name
 */
export function drawPortal(pen, [left, top, width, height], name) {
  const centre = { x: left + width / 2, y: top + height / 2 };
  if (!sees(pen.camera, centre, Math.max(width, height) + 2)) return;
  const turn = pen.now / 700;
  pen.at(centre, (ctx) => {
    ctx.scale(width / 2, height / 2);
    blot(ctx, `${PORTAL_COLOR}22`, 0, 0, 1.3 + 0.05 * Math.sin(turn * 2));
    blot(ctx, INK, 0, 0, 1.06);
    blot(ctx, PORTAL_COLOR, 0, 0, 1);
    POOL.forEach((color, ring) => blot(ctx, color, 0, 0, 0.93 - ring * 0.2));
    ctx.strokeStyle = "#dcc7ff";
    ctx.lineWidth = 0.035;
    for (let arm = 0; arm < 6; arm++) {
      const depth = (turn / 4 + arm / 6) % 1;
      const start = turn * 2 + arm * 2.4;
      ctx.globalAlpha = Math.sin((depth * TAU) / 2);
      ctx.beginPath();
      ctx.arc(0, 0, 0.92 * (1 - depth), start, start + 1.9);
      ctx.stroke();
    }
  });
  for (let mote = 0; mote < 7; mote++) {
    const age = pen.now / 1600 + mote / 7;
    const x = left + width * (0.1 + 0.8 * noise(mote, Math.floor(age)));
    blot(pen.ctx, "#dcc7ff", x, centre.y - (age % 1) * 1.6, 0.07 * (1 - (age % 1)));
  }
  pen.write(name, centre.x, top - 0.5, 15, "#e6d8ff");
}
