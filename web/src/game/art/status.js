// What is drawn on and over a body: timed effects, health and names.

/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { textOf } from "../fields.js";
import { EMBER, FROST, GOLD, HEALING, INK, noise, SIDE_COLORS, WHITE } from "./palette.js";
import { TAU } from "./pen.js";
import { crownOf, FEET, unitOf } from "./sprites.js";

const MAX_LABEL = 60;

const FLAME = new Path2D("M0-4C1-2 2.5-1 2.5 1A2.5 2.5 0 0 1-2.5 1C-2.5-1-0.5-2 0-4Z");
const CROSS = new Path2D("M-1-3H1V-1H3V1H1V3H-1V1H-3V-1H-1Z");
const STAR = new Path2D("M0-3L0.9-0.9L3 0L0.9 0.9L0 3L-0.9 0.9L-3 0L-0.9-0.9Z");
const ICE = new Path2D("M-11 1L-10-7L-6 0L-4-4L-1 2L2-3L5 1L9-8L11 1Q0 6-11 1Z");

/**
 * @param {Pen} pen
 * @param {Actor} actor
 */
export function drawAilments(pen, actor) {
  const { x, y, z, id, state, effects = [] } = actor.entity;
  const unit = unitOf(actor);
  /**
   * @param {Path2D} shape
   * @param {string} color
   * @param {number} across
   * @param {number} down
   */
  const stamp = (shape, color, across, down, alpha = 1) =>
    pen.at({ x: x + across * unit, y: y - z + down * unit }, (ctx) => {
      ctx.scale(unit, unit);
      ctx.globalAlpha = alpha;
      ctx.fillStyle = color;
      ctx.fill(shape);
    });
  /**
   * @param {Path2D} shape
   * @param {string} color
   */
  const rise = (shape, color) => {
    for (let mote = 0; mote < 3; mote++) {
      const age = pen.now / 800 + mote / 3;
      const across = (noise(id, Math.floor(age), mote) - 0.5) * 20;
      stamp(shape, color, across, -22 * (age % 1), Math.min(3 * (1 - (age % 1)), 1));
    }
  };

  if (effects.includes("slow")) stamp(ICE, FROST, 0, FEET - 1);
  if (effects.includes("damage")) rise(FLAME, EMBER);
  if (effects.includes("heal")) rise(CROSS, HEALING);
  if (state === "stagger") {
    const head = (crownOf(actor) - y + z) / unit;
    for (let star = 0; star < 3; star++) {
      const turn = pen.now / 130 + (star * TAU) / 3;
      stamp(STAR, GOLD, 8 * Math.cos(turn), head + 2 + 2.5 * Math.sin(turn));
    }
  }
}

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
