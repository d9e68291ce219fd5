/** @import { Ability, Effect } from "../../sdk/index.js" */
import { colorOf } from "../fields.js";
import { FROST, HEALING } from "./palette.js";

/** By name, which for most is that of a shape, in a square 32 wide. */
export const ICONS = new Map([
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
  ["line", "M4 25L22 9L24 11L7 28Z M23 3L24.5 7.5L29 9L24.5 10.5L23 15L21.5 10.5L17 9L21.5 7.5Z"],
  ["fan", "M6 26L20 9L26 6L23 12Z M6 25L10 9L14 4L14 10Z M7 26L23 22L28 18L22 18Z"],
  ["aid", "M13 7H19V13H25V19H19V25H13V19H7V13H13Z"],
  ["meteor", "M6 4L21 13A5 5 0 1 1 14 20Z M15 4L22 9L21 10Z M5 13L11 20L10 21Z M9 26H28V28H9Z"],
  [
    "pool",
    "M4 22A12 5 0 1 0 28 22A12 5 0 1 0 4 22Z M9 12A2.5 2.5 0 1 0 9 11.9Z M17 8A3.2 3.2 0 1 0 17 7.9Z M15 14.5A1.5 1.5 0 1 0 15 14.4Z",
  ],
  ["fireball", "M27 4L24 12L28 10L22 22A8 8 0 1 1 10 11L20 5L18 9Z"],
  ["missile", "M5 27C5 15 11 9 20 9V5L28 11L20 17V13C13 13 8 17 5 27Z"],
  ["roll", "M16 5A11 11 0 1 0 27 16H23.5A7.5 7.5 0 1 1 16 8.5V12L23 7L16 2Z"],
  [
    "spiral",
    "M16 13Q17 4 27 6Q20 7 18 14Z M19 16Q28 17 26 27Q25 20 18 18Z M16 19Q15 28 5 26Q12 25 14 18Z M13 16Q4 15 6 5Q7 12 14 14Z",
  ],
  ["shield", "M16 4L26 8C26 18 23 24 16 28C9 24 6 18 6 8Z"],
  ["boost", "M16 4L26 13V18L16 9L6 18V13Z M16 14L26 23V28L16 19L6 28V23Z"],
]);

/**
 * @param {Ability} ability
 * @param {Effect[]} effects The game's.
 */
function usualIcon(ability, effects) {
  const { shape, affects, count = 1 } = ability;
  const shields = effects.some(({ name, shield }) => shield && ability.effects?.includes(name));
  if (affects !== "enemies") return shields ? "shield" : affects === "self" ? "boost" : "aid";
  if (ability.dodge) return "roll";
  if (ability.turn) return "spiral";
  if (shape === "bolt")
    return ability.homing ? "missile" : ability.on_end ? "fireball" : count > 2 ? "fan" : shape;
  if (shape === "circle" && ability.linger) return "pool";
  return shape === "circle" && ability.origin === "aim" && ability.delay ? "meteor" : shape;
}

/**
 * Fills a canvas with an ability's icon.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Ability} ability
 * @param {Effect[]} effects The game's.
 */
export function paintIcon(ctx, ability, effects) {
  const { affects, look } = ability;
  ctx.scale(ctx.canvas.width / 32, ctx.canvas.height / 32);
  ctx.fillStyle = colorOf(look?.color) ?? (affects === "allies" ? HEALING : FROST);
  const icon = ICONS.get(String(look?.icon)) ?? ICONS.get(usualIcon(ability, effects));
  ctx.fill(new Path2D(icon));
}
