// What is drawn over a body: health and names.

/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { textOf } from "../fields.js";
import { FROST, INK, SIDE_COLORS, WHITE } from "./palette.js";
import { crownOf } from "./sprites.js";

const MAX_LABEL = 60;

/**
 * A hero's name and health; a monster's health once it is hurt, and its kind under the mouse;
 * and the label that a script gave either.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {{x: number, y: number} | null} pointed Where the mouse is on the map.
 */
export function drawTags(pen, actor, pointed) {
  const { entity, look, side } = actor;
  const top = crownOf(actor) + (actor.dead ? 6 : -8) * pen.pixel;
  const hovered =
    pointed !== null &&
    !actor.dead &&
    Math.abs(pointed.x - entity.x) < entity.radius * 1.3 &&
    pointed.y > top &&
    pointed.y < entity.y + entity.radius;
  const name = entity.name ?? (hovered ? look.label : undefined);

  const hurt = entity.health < entity.max_health && entity.fields.boss !== true;
  if (!actor.dead && !actor.isItem && (entity.kind === "hero" || hurt)) drawHealth(pen, actor, top);
  const label = textOf(entity.fields.label, MAX_LABEL);
  // A fallen hero's goes below, clear of the name of whoever stands over it.
  const above = top - (name === undefined ? 6 : 24) * pen.pixel;
  if (label) pen.write(label, entity.x, actor.dead ? entity.y + 0.65 : above, 12, FROST);
  if (name !== undefined) {
    const color = side === "friend" ? WHITE : SIDE_COLORS[side];
    pen.write(name, entity.x, top - 9 * pen.pixel, 12, color);
  }
}

/**
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {number} top
 */
function drawHealth({ ctx, pixel }, { entity, side, laggingHealth }, top) {
  const width = Math.max(entity.radius * 2.2, 22 * pixel);
  const left = entity.x - width / 2;
  ctx.fillStyle = INK;
  ctx.fillRect(left - pixel, top - pixel, width + 2 * pixel, 6 * pixel);
  ctx.fillStyle = WHITE;
  ctx.fillRect(left, top, width * Math.min(laggingHealth / entity.max_health, 1), 4 * pixel);
  ctx.fillStyle = SIDE_COLORS[side === "self" ? "friend" : side];
  ctx.fillRect(left, top, width * Math.min(entity.health / entity.max_health, 1), 4 * pixel);
}
