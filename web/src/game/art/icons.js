/** @import { Ability } from "../../sdk/index.js" */
import { colorOf } from "../fields.js";
import { FROST, HEALING } from "./palette.js";

/** By shape, in a square 32 wide. */
const ICONS = new Map([
  [
    "arc",
    "M7 6C20 4 29 14 25 27C23 17 17 10 7 6Z M6 24L16 14L19 13L18 16L8 26Z M6 19L13 26L12 27L5 20Z",
  ],
  [
    "circle",
    "M5 16A11 11 0 1 0 27 16A11 11 0 1 0 5 16Z M7.5 16A8.5 8.5 0 1 1 24.5 16A8.5 8.5 0 1 1 7.5 16Z M16 10L18 14L22 16L18 18L16 22L14 18L10 16L14 14Z",
  ],
  ["box", "M5 9V23H27V9Z M7.5 11.5H24.5V20.5H7.5Z M16 13L19 16L16 19L13 16Z"],
  ["bolt", "M5 27L17 9A5 5 0 1 1 23 15Z M6 17L11 10L12 11Z M15 26L21 20L22 21Z"],
  ["dash", "M15 8H20L27 16L20 24H15L22 16Z M8 10H11.5L17 16L11.5 22H8L13.5 16Z M4 15H9V17H4Z"],
]);
const FAN = "M6 26L20 9L26 6L23 12Z M6 25L10 9L14 4L14 10Z M7 26L23 22L28 18L22 18Z";
const AID = "M13 7H19V13H25V19H19V25H13V19H7V13H13Z";

/**
 * Fills a canvas with an ability's icon.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Ability} ability
 */
export function paintIcon(ctx, { shape, affects, count = 1, look }) {
  ctx.scale(ctx.canvas.width / 32, ctx.canvas.height / 32);
  ctx.fillStyle = colorOf(look?.color) ?? (affects === "allies" ? HEALING : FROST);
  const icon = affects === "allies" ? AID : count > 2 ? FAN : ICONS.get(shape);
  ctx.fill(new Path2D(icon));
}
