// Forests and caves.

/** @import { Tile } from "./ground.js" */
import { INK } from "./palette.js";
import { block, blot, TAU } from "./pen.js";
import { shade } from "./themes.js";

const TUFT = new Path2D("M-.1 0L-.15-.15L-.04-.05L0-.22L.04-.05L.15-.17L.1 0Z");
const PETALS = ["#e9d98a", "#d9e2f2", "#d98ab4"];

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
export function paintEarth(ctx, tile) {
  const { theme, chance, damp } = tile;
  const light = damp * 3 + chance(0) * 0.5;
  block(ctx, shade(theme.floor, light, -damp * 14), 0, 0, 1, 1);
  for (let bit = 0; bit < 3; bit++) {
    const [x, y] = [0.22 + chance(10 + bit) * 0.56, 0.25 + chance(20 + bit) * 0.6];
    const color = shade(theme.floor, light + (chance(30 + bit) < 0.5 ? 4 : -3), -damp * 14);
    if (theme.walls === "trees" && chance(40 + bit) < 0.3) {
      ctx.translate(x, y);
      ctx.fillStyle = color;
      ctx.fill(TUFT);
      ctx.translate(-x, -y);
    } else if (chance(50 + bit) < 0.35) blot(ctx, color, x, y, 0.03 + chance(bit) * 0.07, 0.04);
  }

  const [x, y] = [0.4 + chance(4) * 0.2, 0.3 + chance(5) * 0.4];
  if (chance(6) > (damp - 0.45) * 0.5) return;
  if (theme.walls === "trees") {
    const petal = PETALS[Math.floor(chance(7) * PETALS.length)] ?? INK;
    blot(ctx, petal, x, y, 0.04);
    blot(ctx, petal, x + 0.2, y + 0.12, 0.03);
  } else {
    blot(ctx, shade(theme.floor, -4), x, y - 0.03, 0.38, 0.2);
    blot(ctx, "#2b5563", x, y, 0.35, 0.17);
    blot(ctx, "#4b8391", x - 0.08, y - 0.04, 0.12, 0.025);
  }
}

/**
 * A tree or a boulder for each wall, which darken away from the floor.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Tile} tile
 */
export function paintGrowth(ctx, { theme, isWall, chance }) {
  if (!isWall(0, 0)) return;
  const buried = [-1, 0, 1].every((down) => [-1, 0, 1].every((across) => isWall(across, down)));
  const light = chance(1) * 5 - (buried ? theme.wall[2] * 0.52 : 0);
  const turn = (chance(2) - 0.5) * (theme.walls === "trees" ? 30 : 8);
  ctx.translate(0.42 + chance(3) * 0.16, 0.36 + chance(4) * 0.1);
  if (!buried) blot(ctx, "rgb(4 8 14 / 30%)", 0.08, 0.5, 0.72, 0.42);
  ctx.strokeStyle = shade(theme.wall, 7 - theme.wall[2]);
  ctx.lineWidth = 0.07;

  /** @type {(corners: number, size: number, rise: number) => void} */
  const trace = (corners, size, rise) => {
    ctx.beginPath();
    for (let corner = 0; corner < corners; corner++) {
      const angle = ((corner + chance(5) + chance(10 + corner) * 0.4) / corners) * TAU;
      const [x, y] = [Math.cos(angle) * size, Math.sin(angle) * size * 0.92 - rise];
      if (theme.walls === "boulders") ctx.lineTo(x, y);
      else {
        ctx.moveTo(x * 0.62 + size * 0.48, y * 0.62 - rise * 0.4);
        ctx.arc(x * 0.62, y * 0.62 - rise * 0.4, size * 0.48, 0, TAU);
      }
    }
    ctx.closePath();
  };
  if (theme.walls === "trees" && !isWall(0, 1)) block(ctx, "#4a3323", -0.1, 0.4, 0.2, 0.34);
  trace(7, theme.walls === "trees" ? 0.66 : 0.76, theme.walls === "trees" ? 0.1 : 0);
  ctx.stroke();
  ctx.fillStyle = shade(theme.wall, light - (buried ? 2 : 7), turn);
  ctx.fill();
  trace(6, 0.52, 0.2);
  ctx.fillStyle = shade(theme.wall, light, turn);
  ctx.fill();
  if (buried) return;
  ctx.translate(-0.1, 0);
  trace(5, 0.25, 0.34);
  ctx.fillStyle = shade(theme.wall, light + 6, turn - 10);
  ctx.fill();
}
