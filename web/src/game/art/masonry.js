// Flagstones and brick walls.

/** @import { Tile } from "./ground.js" */
import { hsl, INK } from "./palette.js";
import { block, blot } from "./pen.js";
import { shade } from "./themes.js";

const ROCK = "#0e1018";
/** The share of a wall tile, from its top, that is cap. The rest is the face that looks south. */
const CAP = 0.4;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
export function paintFlagstones(ctx, { theme, isWall, chance, damp }) {
  if (isWall(0, 0)) return;
  const grout = shade(theme.floor, -4.5);
  block(ctx, grout, 0, 0, 1, 1);
  const [width, height] = [chance(1) < 0.16 ? 0.5 : 1, chance(2) < 0.16 ? 0.5 : 1];
  for (let y = 0; y < 1; y += height) {
    for (let x = 0; x < 1; x += width) {
      ctx.fillStyle = shade(theme.floor, chance(3 + x * 2 + y * 4) * 2.6, -damp * 30);
      ctx.beginPath();
      ctx.roundRect(x + 0.02, y + 0.02, width - 0.04, height - 0.04, 0.07);
      ctx.fill();
      block(ctx, "rgb(255 255 255 / 3.5%)", x + 0.07, y + 0.02, width - 0.14, 0.04);
    }
  }

  if (chance(8) < 0.06) {
    ctx.beginPath();
    ctx.moveTo(0.2 + chance(9) * 0.6, 0.02);
    for (let bend = 1; bend < 4; bend++) ctx.lineTo(0.3 + chance(9 + bend) * 0.4, bend * 0.2);
    ctx.strokeStyle = grout;
    ctx.lineWidth = 0.03;
    ctx.stroke();
  }
  const mossy = chance(13) < (damp - 0.62) * 2.4;
  if (!mossy && chance(14) > 0.04) return;
  for (let bit = 0; bit < (mossy ? 7 : 3); bit++) {
    const size = 0.03 + chance(20 + bit) * (mossy ? 0.07 : 0.03);
    const color = mossy ? hsl(140, 20, theme.floor[2] + 3 + chance(30 + bit) * 6) : "#50566b";
    const x = 0.1 + chance(15) * 0.4 + chance(40 + bit) * 0.4;
    const y = 0.1 + chance(16) * 0.4 + chance(50 + bit) * 0.4;
    blot(ctx, color, x, y, size, size * 0.7);
  }
}

/**
 * A wall, or the shadows of walls on a floor.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
export function paintBricks(ctx, tile) {
  const { theme, isWall, chance } = tile;
  if (!isWall(0, 0)) return paintShadows(ctx, tile);
  const buried = [-1, 0, 1].every((down) => [-1, 0, 1].every((across) => isWall(across, down)));
  if (buried) {
    block(ctx, ROCK, 0, 0, 1, 1);
    const [x, y] = [0.3 + chance(1) * 0.4, 0.3 + chance(2) * 0.4];
    if (chance(4) < 0.4) blot(ctx, "#141722", x, y, 0.1 + chance(3) * 0.18, 0.11);
    return;
  }

  const cap = isWall(0, 1) ? 1 : CAP;
  block(ctx, shade(theme.wall, -6), 0, 0, 1, cap);
  block(ctx, shade(theme.wall, chance(1) * 4), 0.02, 0.02, 0.96, cap - 0.04);
  block(ctx, "rgb(0 0 0 / 8%)", 0.1 + chance(2) * 0.5, (0.2 + chance(3) * 0.5) * cap, 0.22, 0.06);
  if (cap < 1) paintFace(ctx, tile);

  const rim = shade(theme.wall, 20);
  if (!isWall(0, -1)) block(ctx, rim, 0, 0, 1, 0.09);
  if (!isWall(-1, 0)) block(ctx, rim, 0, 0, 0.09, cap);
  if (!isWall(0, -1)) block(ctx, INK, 0, 0, 1, 0.04);
  if (!isWall(-1, 0)) block(ctx, INK, 0, 0, 0.04, 1);
  if (!isWall(1, 0)) block(ctx, INK, 0.96, 0, 0.04, 1);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
function paintShadows(ctx, { isWall }) {
  const shadow = "rgb(6 7 16 / 17%)";
  for (const depth of [0.12, 0.26, 0.4]) {
    if (isWall(0, -1)) block(ctx, shadow, 0, 0, 1, depth);
    if (isWall(-1, 0)) block(ctx, shadow, 0, 0, depth * 0.6, 1);
    if (isWall(-1, -1) && !isWall(0, -1) && !isWall(-1, 0))
      block(ctx, shadow, 0, 0, depth * 0.6, depth);
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
function paintFace(ctx, { theme, chance }) {
  const course = (1 - CAP) / 3;
  block(ctx, shade(theme.wall, -28), 0, CAP, 1, 1 - CAP);
  for (let level = 0; level < 3; level++) {
    const joints = level % 2 ? [0, 0.25, 0.75, 1] : [0, 0.5, 1];
    const top = CAP + level * course + 0.015;
    joints.slice(1).forEach((end, brick) => {
      const start = joints[brick] ?? 0;
      // A brick that runs on into the next tile must match its other half.
      const whole = end - start === 0.5;
      const light = -12 - level * 3.5 + (whole ? chance(5 + level * 3 + brick) * 5 : 2);
      const gap = whole || start > 0 ? 0.03 : 0;
      block(ctx, shade(theme.wall, light, 10), start + gap, top, end - start - gap, course - 0.03);
    });
  }
  block(ctx, shade(theme.wall, 25), 0, CAP - 0.05, 1, 0.05);
}
