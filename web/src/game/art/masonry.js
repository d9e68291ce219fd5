// Flagstones, walls and torchlight. Every detail follows from a tile's place and its neighbours,
// so chunks that are painted apart meet with no seam.

/** @import { TileMap } from "../../sdk/index.js" */
import { hsl, INK, noise } from "./palette.js";
import { ellipse } from "./pen.js";

const ROCK = "#0e1018";
const GROUT = "#262a38";
/** The share of a wall tile, from its top, that is cap. The rest is the face that looks south. */
const CAP = 0.4;
const TORCH_SPACING = 6;
const TORCH_REACH = 4;

/**
 * @param {TileMap} map
 * @param {number} column
 * @param {number} row
 */
export const hasTorch = (map, column, row) =>
  (column + row * 2) % TORCH_SPACING === 0 &&
  map.isWall(column, row) &&
  !map.isWall(column, row + 1) &&
  !map.isWall(column, row + 2);

/**
 * Paints a square of tiles.
 * @param {CanvasRenderingContext2D} ctx In tiles.
 * @param {TileMap} map
 * @param {number} left
 * @param {number} top
 * @param {number} side
 */
export function paintTiles(ctx, map, left, top, side) {
  /**
   * @param {number} margin
   * @param {(column: number, row: number) => void} paint With the origin at the tile's corner.
   */
  const eachTile = (margin, paint) => {
    for (let row = top - margin; row < top + side + margin; row++) {
      for (let column = left - margin; column < left + side + margin; column++) {
        ctx.save();
        ctx.translate(column, row);
        paint(column, row);
        ctx.restore();
      }
    }
  };

  eachTile(0, (column, row) => {
    /** @type {IsWall} */
    const isWall = (across, down) => map.isWall(column + across, row + down);
    /** @type {Chance} */
    const chance = (salt) => noise(column, row, salt);
    if (isWall(0, 0)) return paintWall(ctx, isWall, chance);
    paintFloor(ctx, chance, patchiness(column / 5, row / 5));
    paintShadows(ctx, isWall);
  });
  eachTile(TORCH_REACH + 1, (column, row) => {
    if (hasTorch(map, column, row)) paintTorch(ctx);
  });
}

/** @typedef {(across: number, down: number) => boolean} IsWall Of a neighbouring tile. */
/** @typedef {(salt: number) => number} Chance One of this tile's fixed numbers from 0 up to 1. */

/**
 * Noise that changes smoothly from place to place.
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
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} color
 * @param {[number, number, number, number]} box
 */
function block(ctx, color, ...box) {
  ctx.fillStyle = color;
  ctx.fillRect(...box);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Chance} chance
 * @param {number} damp From 0 to 1. Moss grows where it is high.
 */
function paintFloor(ctx, chance, damp) {
  block(ctx, GROUT, 0, 0, 1, 1);
  const [width, height] = [chance(1) < 0.16 ? 0.5 : 1, chance(2) < 0.16 ? 0.5 : 1];
  for (let y = 0; y < 1; y += height) {
    for (let x = 0; x < 1; x += width) {
      const lightness = 22.5 + chance(3 + x * 2 + y * 4) * 2.6;
      ctx.fillStyle = hsl(232 - damp * 30, 15, lightness);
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
    ctx.strokeStyle = GROUT;
    ctx.lineWidth = 0.03;
    ctx.stroke();
  }
  const mossy = chance(13) < (damp - 0.62) * 2.4;
  if (!mossy && chance(14) > 0.04) return;
  const [x, y] = [0.3 + chance(15) * 0.4, 0.3 + chance(16) * 0.4];
  for (let bit = 0; bit < (mossy ? 7 : 3); bit++) {
    const size = 0.03 + chance(20 + bit) * (mossy ? 0.07 : 0.03);
    ctx.fillStyle = mossy ? hsl(140, 20, 26 + chance(30 + bit) * 6) : "#50566b";
    ellipse(
      ctx,
      x + (chance(40 + bit) - 0.5) * 0.4,
      y + (chance(50 + bit) - 0.5) * 0.4,
      size,
      size * 0.7,
    );
    ctx.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {IsWall} isWall
 */
function paintShadows(ctx, isWall) {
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
 * @param {IsWall} isWall
 * @param {Chance} chance
 */
function paintWall(ctx, isWall, chance) {
  const buried = [-1, 0, 1].every((down) => [-1, 0, 1].every((across) => isWall(across, down)));
  if (buried) {
    block(ctx, ROCK, 0, 0, 1, 1);
    ctx.fillStyle = "#141722";
    ellipse(ctx, 0.3 + chance(1) * 0.4, 0.3 + chance(2) * 0.4, 0.1 + chance(3) * 0.18, 0.11);
    if (chance(4) < 0.4) ctx.fill();
    return;
  }

  const cap = isWall(0, 1) ? 1 : CAP;
  block(ctx, "#4b4e66", 0, 0, 1, cap);
  block(ctx, hsl(234, 13, 41 + chance(1) * 4), 0.02, 0.02, 0.96, cap - 0.04);
  block(ctx, "rgb(0 0 0 / 8%)", 0.1 + chance(2) * 0.5, (0.2 + chance(3) * 0.5) * cap, 0.22, 0.06);
  if (cap < 1) paintFace(ctx, chance);

  const rim = "#8e92ad";
  if (!isWall(0, -1)) block(ctx, rim, 0, 0, 1, 0.09);
  if (!isWall(-1, 0)) block(ctx, rim, 0, 0, 0.09, cap);
  if (!isWall(0, -1)) block(ctx, INK, 0, 0, 1, 0.04);
  if (!isWall(-1, 0)) block(ctx, INK, 0, 0, 0.04, 1);
  if (!isWall(1, 0)) block(ctx, INK, 0.96, 0, 0.04, 1);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Chance} chance
 */
function paintFace(ctx, chance) {
  const course = (1 - CAP) / 3;
  block(ctx, "#1b1c29", 0, CAP, 1, 1 - CAP);
  for (let level = 0; level < 3; level++) {
    const joints = level % 2 ? [0, 0.25, 0.75, 1] : [0, 0.5, 1];
    joints.slice(1).forEach((end, brick) => {
      const start = joints[brick] ?? 0;
      // A brick that runs on into the next tile must match its other half.
      const whole = end - start === 0.5;
      const color = hsl(
        246,
        15,
        29 - level * 3.5 + (whole ? chance(5 + level * 3 + brick) * 5 : 2),
      );
      const gap = whole || start > 0 ? 0.03 : 0;
      block(
        ctx,
        color,
        start + gap,
        CAP + level * course + 0.015,
        end - start - gap,
        course - 0.03,
      );
    });
  }
  block(ctx, "#9a9eb8", 0, CAP - 0.05, 1, 0.05);
}

/**
 * The bracket and its light. The flame moves, so it is drawn on each frame.
 * @param {CanvasRenderingContext2D} ctx
 */
function paintTorch(ctx) {
  block(ctx, INK, 0.44, 0.56, 0.12, 0.3);
  block(ctx, "#8a5a36", 0.38, 0.55, 0.24, 0.1);
  const glow = ctx.createRadialGradient(0.5, 0.7, 0, 0.5, 1.6, TORCH_REACH);
  glow.addColorStop(0, "rgb(255 150 60 / 34%)");
  glow.addColorStop(0.35, "rgb(255 130 50 / 12%)");
  glow.addColorStop(1, "rgb(255 120 40 / 0%)");
  ctx.globalCompositeOperation = "lighter";
  ctx.fillStyle = glow;
  ctx.fillRect(0.5 - TORCH_REACH, 1.6 - TORCH_REACH, 2 * TORCH_REACH, 2 * TORCH_REACH);
}
